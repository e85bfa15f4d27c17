//! Proves draws under a rule that blames one player for a repetition, as that on perpetual check does.
//!
//! A player is safe who can keep to drawn positions and either end the game or be
//! [acquitted](Loopy::acquits) again and again. That is a Büchi game, so he can do it without
//! memory. Every cycle of his play then acquits him, and no repetition can lose for him.

use std::collections::VecDeque;
use std::sync::{Arc, PoisonError};

use plyscope_core::loopy::Acquittal;
use plyscope_core::{Bounds, Error, Event, Loopy, Monitor, Result};

use super::keys::{Keys, Packer};
use super::listed::MAX_NODES;
use super::{Tablebase, check_at};

/// The drawn positions that follow one by drawing moves.
pub(super) struct Draws {
    keys: Keys,
    /// Whether the player to move is safe, and whether the other is.
    safe: Vec<[bool; 2]>,
}

/// A move from one draw to another.
struct Drawing {
    target: u32,
    keeps_turn: bool,
    acquits: Acquittal,
}

/// The moves of node `n` are `moves[starts[n]..starts[n + 1]]`.
struct DrawGraph {
    starts: Vec<usize>,
    moves: Vec<Drawing>,
}

impl<G: Loopy> Tablebase<G> {
    /// What is proven of the value under the game's whole rule on repetition, if no moves came
    /// before. A win or a loss is exact. So is a draw, unless the game has an
    /// [`assumption`](Loopy::assumption): each player who is not shown to be safe from that rule,
    /// within `memory` bytes in all, may then lose.
    pub fn proven(
        &self,
        position: &G::Position,
        memory: usize,
        monitor: &Monitor,
    ) -> Result<Bounds> {
        let score = self.value(position)?.score;
        if score != 0 || self.game.assumption().is_none() || self.game.score(position).is_some() {
            return Ok(Bounds::exact(score));
        }
        let held = || self.draws.lock().unwrap_or_else(PoisonError::into_inner);
        let known = held().clone().and_then(|draws| draws.safety(&self.game, position));
        let [mover, other] = match known {
            Some(safe) => safe,
            None => {
                *held() = None;
                match self.list_draws(position, memory.saturating_sub(self.bytes()), monitor) {
                    Err(Error::Limit(_)) => [false; 2],
                    listed => {
                        let (keys, graph) = listed?;
                        let draws = Arc::new(Draws { keys, safe: graph.safe_players(monitor)? });
                        held().insert(draws).safe[0]
                    }
                }
            }
        };
        let at_stake = |is_safe| if is_safe { 0 } else { self.game.max_score() };
        Ok(Bounds { lower: -at_stake(mover), upper: at_stake(other) })
    }

    /// Any other move loses, so that a player never needs it and never fears it.
    fn list_draws(
        &self,
        root: &G::Position,
        memory: usize,
        monitor: &Monitor,
    ) -> Result<(Keys, DrawGraph)> {
        monitor.report(Event::Stage("trying the draws against the rule on repetition"));
        let (game, mut packer) = (&self.game, Packer::default());
        let mut keys = Keys::new(packer.key(game, root, 8));
        let mut graph = DrawGraph { starts: vec![0], moves: Vec::new() };
        let queued_bytes = 2 * size_of::<G::Position>() + game.heap_bytes(root) * 5 / 4;
        let mut queue = VecDeque::from([root.clone()]);
        while let Some(position) = queue.pop_front() {
            monitor.check()?;
            for (legal, next, keeps_turn) in self.children(&position) {
                if self.value(&next)?.score != 0 {
                    continue;
                }
                let next_number = keys.count();
                let target = keys.insert(packer.key(game, &next, keys.width), monitor)?;
                if target == next_number {
                    queue.push_back(next);
                }
                let acquits = game.acquits(&position, legal);
                graph.moves.push(Drawing { target: target as u32, keeps_turn, acquits });
            }
            graph.starts.push(graph.moves.len());
            // A node has its start, its flags, and two places in the list of those undecided.
            let used = keys.peak_bytes()
                + keys.count() * 20
                + size_of_val(&graph.moves[..])
                + queue.len() * queued_bytes;
            if used > memory || keys.count() > MAX_NODES {
                return Err(Error::limit("the draws do not fit in the memory"));
            }
        }
        Ok((keys, graph))
    }
}

impl Draws {
    fn safety<G: Loopy>(&self, game: &G, position: &G::Position) -> Option<[bool; 2]> {
        let number = self.keys.find(Packer::default().key(game, position, self.keys.width))?;
        Some(self.safe[number])
    }
}

impl DrawGraph {
    /// The greatest set from which a player can force an acquittal that leads back into the set.
    /// A member is twice a node, plus 1 for the player who is not to move there.
    fn safe_players(&self, monitor: &Monitor) -> Result<Vec<[bool; 2]>> {
        let mut safe = vec![[true; 2]; self.starts.len() - 1];
        loop {
            let mut forcing = vec![[false; 2]; safe.len()];
            let members = (0..2 * safe.len() as u32).rev();
            let mut undecided: Vec<u32> =
                members.filter(|&member| safe.as_flattened()[member as usize]).collect();
            loop {
                let mut kept = 0;
                for index in 0..undecided.len() {
                    check_at(index, monitor)?;
                    let member = undecided[index] as usize;
                    if self.forces(member, &safe, &forcing) {
                        forcing.as_flattened_mut()[member] = true;
                    } else {
                        undecided[kept] = member as u32;
                        kept += 1;
                    }
                }
                if kept == undecided.len() {
                    break;
                }
                undecided.truncate(kept);
            }
            if undecided.is_empty() {
                return Ok(safe);
            }
            safe = forcing;
        }
    }

    fn forces(&self, member: usize, safe: &[[bool; 2]], forcing: &[[bool; 2]]) -> bool {
        let (node, waits) = (member / 2, member % 2 == 1);
        let moves = &self.moves[self.starts[node]..self.starts[node + 1]];
        let serves = |drawing: &Drawing| {
            let Acquittal { mover, opponent } = drawing.acquits;
            let goal = if (waits && opponent) || (!waits && mover) { safe } else { forcing };
            goal[drawing.target as usize][usize::from(waits == drawing.keeps_turn)]
        };
        if waits || moves.is_empty() { moves.iter().all(serves) } else { moves.iter().any(serves) }
    }
}
