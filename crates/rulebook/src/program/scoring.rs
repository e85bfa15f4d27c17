//! Whose turn it is, and what each player gets.

use plyscope_core::{Player, Score};

use super::{Formula, Program, Word};
use crate::game::Position;
use crate::model::Side;
use crate::model::terms::NONE;

/// What one player gets when the game is over, and has before.
#[derive(Debug)]
pub(super) struct Results {
    /// For each ending.
    scores: Vec<Formula>,
    shown: Vec<Formula>,
    no_move: Formula,
    repetition: Formula,
    running: Formula,
}

impl Results {
    pub(super) fn new(side: &Side) -> Self {
        Self {
            scores: side.endings.iter().map(|ending| Formula::new(ending.score)).collect(),
            shown: side.endings.iter().map(|ending| Formula::new(ending.cells)).collect(),
            no_move: Formula::new(side.no_move),
            repetition: Formula::new(side.repetition),
            running: Formula::new(side.running_score),
        }
    }
}

impl<B: Word> Program<B> {
    #[inline(always)]
    pub(crate) fn players(&self) -> usize {
        self.results.len()
    }

    fn seat_after(&self, player: Player, places: usize) -> Player {
        Player(((player.index() + places) % self.players()) as u8)
    }

    /// The same pieces, with the next player to move.
    #[inline(always)]
    pub(crate) fn passed(&self, position: &Position<B>) -> Position<B> {
        match self.players() {
            2 => position.turned(),
            _ => Position {
                to_move: self.seat_after(position.to_move, 1),
                extra_turn: false,
                ..*position
            },
        }
    }

    /// The start counts as the last player's doing.
    #[inline(always)]
    pub(super) fn last_mover(&self, position: &Position<B>) -> Player {
        match self.players() {
            _ if position.extra_turn => position.to_move,
            2 => position.to_move.opponent(),
            players => self.seat_after(position.to_move, players - 1),
        }
    }

    /// What the endings are tested on.
    #[inline(always)]
    pub(super) fn as_last_mover_sees(&self, position: &Position<B>) -> Position<B> {
        if position.extra_turn || self.players() > 2 { *position } else { position.turned() }
    }

    /// The score for the player to move, in normal play, of a position without moves.
    #[inline]
    pub(crate) fn final_score(&self, position: &Position<B>) -> Score {
        if self.players() > 2 {
            return self.share(position, position.to_move);
        }
        let Some(index) = position.ending() else {
            return self.results[position.to_move.index()].no_move.number(self, position);
        };
        let formula = &self.results[self.last_mover(position).index()].scores[index];
        let score = formula.number(self, &self.as_last_mover_sees(position));
        if position.extra_turn { score } else { -score }
    }

    /// The same for any one of more than two players. Each works a score out as its own, but one
    /// that is fixed, such as a win, is negated for all but the player whom it is meant for.
    #[cold]
    pub(crate) fn share(&self, position: &Position<B>, player: Player) -> Score {
        let formula = |seat: usize| match position.ending() {
            Some(index) => &self.results[seat].scores[index],
            None => &self.results[seat].no_move,
        };
        let meant = position.ending().map_or(position.to_move, |_| self.last_mover(position));
        let own = formula(player.index());
        let is_fixed = self.plans.terms.fixed_number(own.term).is_some()
            && (0..self.players()).all(|seat| formula(seat).term == own.term);
        own.number(self, position) * if is_fixed && player != meant { -1 } else { 1 }
    }

    /// The score for the player to move in a position that has recurred.
    pub(crate) fn repetition_score(&self, position: &Position<B>) -> Score {
        self.results[position.to_move.index()].repetition.number(self, position)
    }

    /// The lead of the player to move, if the rules keep one.
    pub(crate) fn running_score(&self, position: &Position<B>) -> Option<Score> {
        let running = &self.results[position.to_move.index()].running;
        (running.term != NONE).then(|| running.number(self, position))
    }

    /// The cells that ended the game, such as a line.
    pub(crate) fn ending_cells(&self, position: &Position<B>) -> B {
        let shown = &self.results[self.last_mover(position).index()].shown;
        let cells = |index: usize| self.evaluate(&shown[index], &self.as_last_mover_sees(position));
        position.ending().map_or(B::EMPTY, cells)
    }
}
