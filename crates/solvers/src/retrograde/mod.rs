//! Retrograde analysis: the value and the distance to the end of every position of a [`Loopy`] game.
//!
//! The game's positions become a graph, by its own [`Ranking`] or else by listing them from a root.
//! Backward induction then values the graph, and knows no game. A game on [`Bitboards`] may instead
//! be solved a layer at a time. Nothing depends on the number of threads, the bytes of the stored
//! table included.

mod buchi;
mod build;
mod census;
mod components;
mod dense;
mod draws;
mod explore;
mod finite;
mod format;
mod frontier;
mod induction;
mod keys;
mod listed;
mod stored;
#[cfg(test)]
mod tests;
mod values;

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::{Arc, Mutex};

pub use plyscope_core::loopy::Value;
use plyscope_core::loopy::{Bitboards, Ranking};
use plyscope_core::{Error, Game, Line, Loopy, Monitor, Move, Result, Score};

use crate::{Bounds, Engine};
pub use census::Census;
use dense::Layers;
pub use dense::Shelf;
use draws::Draws;
use keys::{Keys, Packer};
use values::Values;

/// How far a position without a number is searched for positions that have one.
const LOOKAHEAD: u32 = 6;

/// The value of every position that can follow a root. As an [`Engine`] it lets a
/// [`Solver`](crate::Solver) answer at once, with the shortest win or longest loss as best move.
pub struct Tablebase<G: Game> {
    game: G,
    index: Index<G::Position>,
    /// The draws that were last tried against the rule on repetition.
    draws: Mutex<Option<Draws>>,
}

/// Where the positions' numbers come from, and the value of each.
enum Index<P> {
    Listed(Keys, Values),
    Ranked(Ranking<P>, Values),
    Layered(Bitboards<P>, Box<Layers>),
}

impl<G: Loopy> Tablebase<G> {
    fn new(game: &G, index: Index<G::Position>) -> Self {
        Self { game: game.clone(), index, draws: Mutex::default() }
    }

    /// Whether the table goes by the game's ranking.
    pub fn is_ranked(&self) -> bool {
        matches!(self.index, Index::Ranked(..))
    }

    /// Whether the table goes by the game's bitboards, and so is stored a layer at a time.
    pub fn is_layered(&self) -> bool {
        matches!(self.index, Index::Layered(..))
    }

    /// The memory that the table takes, and about the size of its file if it has one.
    pub fn bytes(&self) -> usize {
        match &self.index {
            Index::Listed(keys, values) => {
                values.indices.len() + keys.bytes.len() + keys.slots.len()
            }
            Index::Ranked(_, values) => values.indices.len(),
            Index::Layered(_, layers) => layers.bytes(),
        }
    }

    /// Whether the table holds `position` and all that can follow it.
    pub fn covers(&self, position: &G::Position) -> bool {
        match &self.index {
            Index::Listed(keys, _) => self.listed(keys, position).is_some(),
            Index::Ranked(ranking, _) => {
                (ranking.rank)(position).is_some()
                    || Self::scope(&self.game, position, true) == Some(ranking.graph.name())
            }
            Index::Layered(bitboards, layers) => build::placements(
                &self.game, bitboards, position, LOOKAHEAD,
            )
            .is_some_and(|placements| placements.iter().all(|placement| layers.holds(placement))),
        }
    }

    /// The value for the player to move, or an error if the table does not hold the position.
    pub fn value(&self, position: &G::Position) -> Result<Value> {
        self.look_up(position, LOOKAHEAD)
    }

    /// Every legal move with its value for the player who makes it, the best first. Equal moves
    /// keep the game's order. Whoever always plays the first of them gains the value.
    pub fn moves(&self, position: &G::Position) -> Result<Vec<(Move, Value)>> {
        let valued =
            |(legal, next, keeps_turn)| Ok((legal, self.value(&next)?.backed_up(keeps_turn)));
        let mut moves =
            self.children(position).into_iter().map(valued).collect::<Result<Vec<_>>>()?;
        moves.sort_by_key(|&(_, value)| Reverse(value));
        Ok(moves)
    }

    /// Best play from a won or lost position to the end. It has no moves for a draw.
    pub fn line(&self, position: &G::Position) -> Result<Line<G::Position>> {
        let mut line = Line::new(position.clone());
        for _ in 0..self.value(position)?.distance().unwrap_or(0) {
            let Some(&(best, _)) = self.moves(line.last())?.first() else { break };
            line.push(&self.game, best);
        }
        Ok(line)
    }

    /// Each move, its result, and whether it keeps the turn.
    fn children(&self, position: &G::Position) -> Vec<(Move, G::Position, bool)> {
        let child = |legal| {
            let next = self.game.play(position, legal);
            let keeps_turn = self.game.to_move(&next) == self.game.to_move(position);
            (legal, next, keeps_turn)
        };
        self.game.legal_moves(position).into_iter().map(child).collect()
    }

    fn listed(&self, keys: &Keys, position: &G::Position) -> Option<usize> {
        keys.find(Packer::default().key(&self.game, position, keys.width))
    }

    fn look_up(&self, position: &G::Position, plies: u32) -> Result<Value> {
        let absent = || Error::invalid("the position does not follow from the tablebase's root");
        if let Some(score) = self.game.score(position) {
            return Ok(Value::new(score, 0));
        }
        match &self.index {
            Index::Listed(keys, values) => {
                return self
                    .listed(keys, position)
                    .and_then(|node| values.get(node))
                    .ok_or_else(absent);
            }
            Index::Ranked(ranking, values) => {
                if let Some(rank) = (ranking.rank)(position) {
                    let mut trivial = Vec::new();
                    ranking.graph.trivial_values(&[rank], &mut trivial);
                    return trivial[0].or_else(|| values.get(rank)).ok_or_else(absent);
                }
            }
            Index::Layered(bitboards, layers) => {
                if let Some(placement) = (bitboards.place)(position) {
                    return layers.value(&placement).ok_or_else(absent)?;
                }
            }
        }
        if self.game.wins_at_once(position) {
            return Ok(Value::new(self.game.max_score(), 1));
        }
        let plies = plies.checked_sub(1).ok_or_else(absent)?;
        let mut best = None;
        for (_, next, keeps_turn) in self.children(position) {
            best = best.max(Some(self.look_up(&next, plies)?.backed_up(keeps_turn)));
        }
        best.ok_or_else(absent)
    }
}

impl<G: Loopy> Engine<G::Position> for Arc<Tablebase<G>> {
    fn test(&self, position: &G::Position, _threshold: Score, _: &Monitor) -> Result<Score> {
        Ok(Tablebase::value(self, position)?.score)
    }

    fn known(&self, position: &G::Position) -> Bounds {
        Tablebase::value(self, position).map_or(Bounds::UNKNOWN, |value| Bounds::exact(value.score))
    }

    fn candidates(&self, position: &G::Position, _: Score, _: &Monitor) -> Result<Vec<Move>> {
        Ok(self.moves(position)?.into_iter().map(|(legal, _)| legal).collect())
    }
}

/// The steps of a plain loop between two looks at the monitor: some milliseconds at most.
const STRETCH: usize = 1 << 16;

/// Looks at the monitor at every so many steps.
#[inline]
fn check_at(step: usize, monitor: &Monitor) -> Result<()> {
    if step.is_multiple_of(STRETCH) { monitor.check() } else { Ok(()) }
}

/// `0..count` in stretches, each after a look at the monitor.
fn stretches(count: usize, monitor: &Monitor) -> impl Iterator<Item = Result<Range<usize>>> {
    let stretch = move |start: usize| monitor.check().map(|()| start..count.min(start + STRETCH));
    (0..count).step_by(STRETCH).map(stretch)
}

fn require_two_players(game: &impl Game) -> Result<()> {
    match game.players() {
        2 => Ok(()),
        players => Err(Error::invalid(format!(
            "this needs two players, and {} has {players}",
            game.name()
        ))),
    }
}
