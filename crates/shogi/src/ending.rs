//! How games end.

use plyscope_core::{Move, Score};

use crate::board::square::{in_rows, relation};
use crate::board::{Action, Position, Side, Square};
use crate::movegen::stop_if;
use crate::variant::Variant;
use crate::{BareKing, Check, Repetition};

/// The occurrence of a position that ends the game.
const OCCURRENCES: usize = 4;

/// The score for the side to move, and why the game is over.
pub(crate) type Ending = (Score, &'static str);

fn lost_by(loser: Side, position: &Position) -> Score {
    if loser == position.side { -1 } else { 1 }
}

impl Variant {
    /// The ending of a position, history aside.
    pub(crate) fn ending(&self, position: &Position) -> Option<Ending> {
        let can_move = || self.visit_legal(position, &mut |_| stop_if(true)).is_break();
        match self.ending_by_material(position) {
            Some(decided) if decided.0 != 0 => Some(decided),
            drawn if can_move() => drawn,
            _ if self.in_check(position, position.side) => Some((-1, "checkmate")),
            _ => Some((-1, "no move")),
        }
    }

    /// The endings that leave the pieces their moves.
    pub(crate) fn ending_by_material(&self, position: &Position) -> Option<Ending> {
        if self.rules.check == Check::Ignored {
            let fallen = Side::BOTH.into_iter().find(|side| position.royals[side.index()] == 0);
            if let Some(loser) = fallen {
                return Some((lost_by(loser, position), "royals lost"));
            }
        }
        if let Some(score) = self.score_by_try(position) {
            return Some((score, "try"));
        }
        if self.rules.bare_king == BareKing::Off {
            return None;
        }
        let at_once = self.rules.bare_king == BareKing::Loses;
        let loser = match Side::BOTH.map(|side| self.is_bare(position, side)) {
            [false, false] => return None,
            [true, true] => {
                let quiet = !Side::BOTH.iter().any(|&side| self.royal_attacked(position, side));
                return (at_once || quiet).then_some((0, "lone royals"));
            }
            [true, false] => Side::Sente,
            [false, true] => Side::Gote,
        };
        (at_once || self.baring_stands(position, loser))
            .then_some((lost_by(loser, position), "bare king"))
    }

    /// The score for the side to move if a royal stands unattacked on its far rank. It is the
    /// mover's own where the opponent has passed up taking it, and a draw if both sides have one.
    #[inline(always)]
    fn score_by_try(&self, position: &Position) -> Option<Score> {
        let [mover, waiting] =
            [position.side, position.side.other()].map(|side| self.has_made_try(position, side));
        (mover || waiting).then_some(Score::from(mover) - Score::from(waiting))
    }

    /// Whether `side` has a royal unattacked on its far rank, under the try rule.
    #[inline(always)]
    pub(crate) fn has_made_try(&self, position: &Position, side: Side) -> bool {
        self.rules.try_rule
            && position.pieces[side.index()].squares().any(|square| {
                in_rows(self.goal_rows(side), square)
                    && self.traits(position.at(square)).royal
                    && !self.is_attacked(position, square, side.other())
            })
    }

    fn living(&self, position: &Position, side: Side) -> impl Iterator<Item = Square> {
        let squares = position.pieces[side.index()].squares();
        squares.filter(|&square| {
            let traits = self.traits(position.at(square));
            traits.royal || !in_rows(traits.dead_rows, square)
        })
    }

    fn is_bare(&self, position: &Position, side: Side) -> bool {
        position.royals[side.index()] == 1
            && position.held[side.index()] == 0
            && self.living(position, side).nth(1).is_none()
    }

    /// Whether the bare side can neither strike at a royal nor bare its opponent in turn.
    fn baring_stands(&self, position: &Position, bare: Side) -> bool {
        let living = self.living(position, bare.other());
        let majors: Vec<Square> =
            living.filter(|&at| !self.traits(position.at(at)).minor).collect();
        let royal = position.royal_squares[bare.index()];
        let within_reach = majors.iter().any(|&square| relation(royal, square).distance == 1);
        majors.len() >= 2 + usize::from(within_reach)
            && !self.royal_attacked(position, bare.other())
    }

    /// Whether any royal of `side` is attacked, though it may have another.
    fn royal_attacked(&self, position: &Position, side: Side) -> bool {
        position.pieces[side.index()].squares().any(|square| {
            self.traits(position.at(square)).royal
                && self.is_attacked(position, square, side.other())
        })
    }

    /// The score for the side to move if the last position has occurred often enough.
    pub(crate) fn repetition(&self, positions: &[Position], moves: &[Move]) -> Option<Score> {
        if self.rules.repetition == Repetition::Off {
            return None;
        }
        let last = positions.last()?;
        let same_side = (0..positions.len()).rev().step_by(2);
        let first = same_side.filter(|&ply| positions[ply].repeats(last)).nth(OCCURRENCES - 1)?;
        let perpetual = |parity: usize| {
            let mut plies = (first + parity..moves.len()).step_by(2);
            plies.all(|ply| self.is_attacking(&positions[ply], Action(moves[ply].0)))
        };
        Some(Score::from(perpetual(1)) - Score::from(perpetual(0)))
    }

    /// Whether `action` is the kind of move that must not be repeated.
    pub(crate) fn is_attacking(&self, before: &Position, action: Action) -> bool {
        let after = before.after(self, action);
        match self.rules.repetition {
            Repetition::Off | Repetition::Draw => false,
            Repetition::CheckerLoses => self.in_check(&after, after.side),
            Repetition::AttackerLoses if self.royal_attacked(&after, after.side) => true,
            Repetition::AttackerLoses => {
                // As on lishogi, the mover goes again under the bans that bound this move.
                let mut again = after;
                (again.side, again.mark) = (before.side, before.mark);
                let captures = |next: Action| next.from() == action.to() && again.is_capture(next);
                self.visit_legal(&again, &mut |next| stop_if(captures(next))).is_break()
            }
        }
    }
}
