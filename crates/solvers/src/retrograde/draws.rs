//! Bounds under a rule on repetition that the table leaves out. Both kinds of rule give a
//! [Büchi game](super::buchi), which either player wins without memory, so that every cycle of the
//! winner's play is one that the strategy foresees.
//!
//! - Where a repetition is blamed on one player, as perpetual check is, a player is safe who can keep
//!   to drawn positions and either end the game or be [acquitted](Loopy::acquits) again and again.
//! - Where the position that recurs has a [score](Loopy::repetition_score), a player can hope for no
//!   more than he can end the game with, or come back to again and again. If he cannot, the other
//!   player can see to it that no cycle has such a position.

use std::collections::VecDeque;
use std::sync::PoisonError;

use plyscope_core::{Bounds, Error, Event, Loopy, Monitor, Result, Score};
use rustc_hash::FxHashMap;

use super::buchi::{Arena, Goal, Passage, Place};
use super::keys::{Keys, Packer};
use super::listed::MAX_NODES;
use super::{Tablebase, Value};

/// What a node takes beside its key and its moves: its place and its component, and either the
/// search for those or the winners of a few games.
const NODE_BYTES: usize = size_of::<Place>() + 48;

/// The positions that follow one, as far as the rule on repetition may bear on them.
pub(super) struct Draws {
    keys: Keys,
    arena: Arena,
    /// A win of the greatest score is left out if it is nearer than this.
    horizon: u32,
    /// The nodes whose next occurrence ends the game.
    last_chances: Vec<usize>,
    /// With those: for each node, whether the player to move wins a game, and whether the other does.
    winners: FxHashMap<Goal, Vec<[bool; 2]>>,
}

impl<G: Loopy> Tablebase<G> {
    /// What is proven of the value under the game's whole rule on repetition, within `memory` bytes
    /// in all. It is the table's value, unless the game has an [`assumption`](Loopy::assumption).
    /// The game then ends at the `last_chances`, which the moves so far have repeated.
    pub fn proven(
        &self,
        position: &G::Position,
        last_chances: &[G::Position],
        memory: usize,
        monitor: &Monitor,
    ) -> Result<Bounds> {
        let (value, most) = (self.value(position)?, self.game.max_score());
        if self.game.assumption().is_none() || self.game.score(position).is_some() {
            return Ok(Bounds::exact(value.score));
        }
        let is_scored = self.game.repetition_score(position).is_some();
        let sure = Bounds::of_a_win(if last_chances.is_empty() { value.score } else { 0 }, most);
        // A shortest win comes nearer at every ply. A position that the table lacks cannot follow.
        let values = last_chances.iter().flat_map(|at| self.value(at));
        let wins = values.filter(|value| value.score.abs() == most).flat_map(Value::distance);
        let horizon = wins.min().unwrap_or(u32::MAX);
        if !self.is_open(value, is_scored, horizon) || !(is_scored || last_chances.is_empty()) {
            return Ok(if is_scored { Bounds::exact(value.score) } else { sure });
        }

        let mut held = self.draws.lock().unwrap_or_else(PoisonError::into_inner);
        let number = |draws: &Draws, at: &G::Position| self.listed(&draws.keys, at);
        held.take_if(|draws| draws.horizon > horizon || number(draws, position).is_none());
        let draws = match &mut *held {
            Some(draws) => draws,
            none => match self.list_draws(position, horizon, memory, monitor) {
                Err(Error::Limit(_)) => return Ok(sure),
                listed => none.insert(listed?),
            },
        };
        let mut ending = Vec::from_iter(last_chances.iter().flat_map(|at| number(draws, at)));
        ending.sort_unstable();
        if ending != draws.last_chances {
            draws.last_chances = ending;
            draws.winners.clear();
        }
        let node = number(draws, position).expect("it is listed");
        if is_scored {
            let lower = -draws.greatest_hope(node, 1, monitor)?;
            return Ok(Bounds { lower, upper: draws.greatest_hope(node, 0, monitor)? });
        }
        let [mover, other] = draws.winners(Goal::Acquittal, monitor)?[node];
        let at_stake = |is_safe| if is_safe { 0 } else { most };
        Ok(Bounds { lower: -at_stake(mover), upper: at_stake(other) })
    }

    /// Whether the rule on repetition is tried on an unfinished position of this value.
    fn is_open(&self, value: Value, is_scored: bool, horizon: u32) -> bool {
        let is_far = value.distance().is_none_or(|distance| distance >= horizon);
        value.score == 0 || is_scored && (value.score.abs() < self.game.max_score() || is_far)
    }

    fn list_draws(
        &self,
        root: &G::Position,
        horizon: u32,
        memory: usize,
        monitor: &Monitor,
    ) -> Result<Draws> {
        monitor.report(Event::Stage("trying the rule on repetition"));
        let (game, mut packer) = (&self.game, Packer::default());
        let mut keys = Keys::new(packer.key(game, root, 8));
        let (mut arena, memory) = (Arena::default(), memory.saturating_sub(self.bytes()));
        let queued_bytes = 2 * size_of::<G::Position>() + game.heap_bytes(root) * 5 / 4;
        let mut queue = VecDeque::from([root.clone()]);
        while let Some(position) = queue.pop_front() {
            monitor.check()?;
            let (repetition, mut exit) = (game.repetition_score(&position), None);
            for (legal, next, keeps_turn) in self.children(&position) {
                let value = self.value(&next)?;
                let is_open = self.is_open(value, repetition.is_some(), horizon);
                if !is_open || game.score(&next).is_some() {
                    exit = exit.max(Some(value.backed_up(keeps_turn).score));
                    continue;
                }
                let next_number = keys.count();
                let target = keys.insert(packer.key(game, &next, keys.width), monitor)?;
                if target == next_number {
                    queue.push_back(next);
                }
                let acquits = game.acquits(&position, legal);
                arena.passages.push(Passage { target: target as u32, keeps_turn, acquits });
            }
            arena.close_place(exit, repetition.unwrap_or(0));
            let used = keys.peak_bytes()
                + keys.count() * NODE_BYTES
                + size_of_val(&arena.passages[..])
                + queue.len() * queued_bytes;
            if used > memory || keys.count() > MAX_NODES {
                return Err(Error::limit("the draws do not fit in the memory"));
            }
        }
        arena.close(monitor)?;
        Ok(Draws { keys, arena, horizon, last_chances: Vec::new(), winners: FxHashMap::default() })
    }
}

impl Draws {
    /// The games that are kept, which [`NODE_BYTES`] has room for.
    const KEPT: usize = 14;

    fn winners(&mut self, goal: Goal, monitor: &Monitor) -> Result<&[[bool; 2]]> {
        if !self.winners.contains_key(&goal) {
            if self.winners.len() == Self::KEPT {
                self.winners.clear();
            }
            self.winners.insert(goal, self.arena.winners(goal, &self.last_chances, monitor)?);
        }
        Ok(&self.winners[&goal])
    }

    /// The most that the player to move (seat 0) or the other (seat 1) can hope for, by bisection.
    fn greatest_hope(&mut self, node: usize, seat: usize, monitor: &Monitor) -> Result<Score> {
        let scores = Vec::from_iter(self.arena.scores.iter().copied());
        let (mut reached, mut missed) = (0, scores.len());
        while reached + 1 < missed {
            let middle = reached.midpoint(missed);
            let is_hoped = self.winners(Goal::AtLeast(scores[middle]), monitor)?[node][seat];
            *(if is_hoped { &mut reached } else { &mut missed }) = middle;
        }
        Ok(scores[reached])
    }
}
