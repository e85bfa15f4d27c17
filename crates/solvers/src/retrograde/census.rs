//! Counts the positions that play can reach, by their result.

use std::sync::Mutex;

use plyscope_core::loopy::Value;
use plyscope_core::{Event, Loopy, Monitor, Result};

use super::explore::{Extent, explore};
use super::frontier::Frontier;
use super::{Tablebase, induction, require_two_players, stretches};

/// The positions that can follow a root, the root and the finished ones included. Symmetric ones
/// count once, and none is followed past a [win at once](Loopy::wins_at_once).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// Those that the player to move wins.
    pub wins: u64,
    /// Those that he loses.
    pub losses: u64,
    /// Those that neither player can win.
    pub draws: u64,
    /// The greatest distance to the end among them.
    pub longest: u32,
}

impl Census {
    /// Counts by listing the positions, within `memory` bytes.
    pub fn take<G: Loopy>(
        game: &G,
        root: &G::Position,
        memory: usize,
        monitor: &Monitor,
    ) -> Result<Self> {
        require_two_players(game)?;
        let (keys, graph) = explore(game, root, Extent::UntilWon, memory, monitor)?;
        let values = induction::solve(&graph, monitor)?;
        let mut census = Self::default();
        for stretch in stretches(keys.count(), monitor) {
            stretch?.filter_map(|node| values.get(node)).for_each(|value| census.add(value));
        }
        Ok(census)
    }

    /// All that were counted.
    pub fn positions(&self) -> u64 {
        self.wins + self.losses + self.draws
    }

    fn add(&mut self, value: Value) {
        match value.score {
            1.. => self.wins += 1,
            0 => self.draws += 1,
            _ => self.losses += 1,
        }
        self.longest = self.longest.max(value.distance().unwrap_or(0));
    }
}

impl<G: Loopy> Tablebase<G> {
    /// As [`Census::take`]. A ranked table serves it with three more bits a rank and no lists.
    pub fn census(&self, root: &G::Position, memory: usize, monitor: &Monitor) -> Result<Census> {
        let ranked = self.ranking.as_ref().and_then(|own| Some((&own.graph, (own.rank)(root)?)));
        let left = memory.saturating_sub(self.bytes());
        let Some((graph, root)) = ranked.filter(|(graph, _)| graph.ranks() / 8 * 3 <= left) else {
            return Census::take(&self.game, root, left, monitor);
        };
        monitor.report(Event::Stage("counting the positions that play reaches"));
        let set = || Frontier::new(graph.ranks());
        let (seen, mut layer, mut next) = (set()?, set()?, set()?);
        seen.insert(root);
        layer.insert(root);
        let census = Mutex::new(Census::default());
        loop {
            let count = layer.drain(monitor, &|ranks| {
                let (mut values, mut open, mut successors) = (Vec::new(), Vec::new(), Vec::new());
                graph.trivial_values(ranks, &mut values);
                for (value, &rank) in values.iter_mut().zip(ranks).filter(|(v, _)| v.is_none()) {
                    *value = self.values.get(rank);
                    open.push(rank);
                }
                graph.successors(&open, &mut successors);
                for rank in successors.into_iter().filter(|&rank| seen.insert(rank)) {
                    next.insert(rank);
                }
                let mut census = census.lock().expect("counting does not panic");
                values.into_iter().flatten().for_each(|value| census.add(value));
            })?;
            if count == 0 {
                return Ok(census.into_inner().expect("counting does not panic"));
            }
            monitor.add_nodes(count);
            std::mem::swap(&mut layer, &mut next);
        }
    }
}
