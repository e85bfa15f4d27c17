//! Counts the positions that play can reach, by their result.

use std::sync::Mutex;

use plyscope_core::loopy::Value;
use plyscope_core::{Event, Loopy, Monitor, Result};

use super::explore::{Extent, explore};
use super::frontier::Frontier;
use super::values::Values;
use super::{Index, Tablebase, induction, require_two_players, stretches};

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

/// Appends the values of some ranks, and the ranks that their moves lead to.
type Expand<'a> = dyn Fn(&[usize], &mut Vec<Value>, &mut Vec<usize>) -> Result<()> + Sync + 'a;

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
        Self::of_values(&values, keys.count(), monitor)
    }

    fn of_values(values: &Values, nodes: usize, monitor: &Monitor) -> Result<Self> {
        let mut census = Self::default();
        for stretch in stretches(nodes, monitor) {
            stretch?.filter_map(|node| values.get(node)).for_each(|value| census.add(value));
        }
        Ok(census)
    }

    /// Counts what `root` reaches among numbered positions. `None` if three bits for each of the
    /// `ranks` do not fit in `memory` bytes.
    pub(super) fn of_ranks(
        ranks: usize,
        root: usize,
        memory: usize,
        monitor: &Monitor,
        expand: &Expand<'_>,
    ) -> Result<Option<Self>> {
        if ranks / 8 * 3 > memory {
            return Ok(None);
        }
        monitor.report(Event::Stage("counting the positions that play reaches"));
        let set = || Frontier::new(ranks);
        let (seen, mut layer, mut next) = (set()?, set()?, set()?);
        seen.insert(root);
        layer.insert(root);
        let census = Mutex::new(Self::default());
        loop {
            let count = layer.drain(monitor, &|ranks| {
                let (mut values, mut successors) = (Vec::new(), Vec::new());
                expand(ranks, &mut values, &mut successors)?;
                for rank in successors.into_iter().filter(|&rank| seen.insert(rank)) {
                    next.insert(rank);
                }
                let mut census = census.lock().expect("counting does not panic");
                values.into_iter().for_each(|value| census.add(value));
                Ok(())
            })?;
            if count == 0 {
                return Ok(Some(census.into_inner().expect("counting does not panic")));
            }
            monitor.add_nodes(count);
            std::mem::swap(&mut layer, &mut next);
        }
    }

    /// All that were counted.
    pub fn positions(&self) -> u64 {
        self.wins + self.losses + self.draws
    }

    pub(super) fn add(&mut self, value: Value) {
        match value.score {
            1.. => self.wins += 1,
            0 => self.draws += 1,
            _ => self.losses += 1,
        }
        self.longest = self.longest.max(value.distance().unwrap_or(0));
    }
}

impl<G: Loopy> Tablebase<G> {
    /// As [`Census::take`]. A table that numbers by arithmetic serves it with a few more bits a
    /// position and no lists.
    pub fn census(&self, root: &G::Position, memory: usize, monitor: &Monitor) -> Result<Census> {
        let left = memory.saturating_sub(self.bytes());
        let counted = match &self.index {
            Index::Ranked(ranking, values) if let Some(root) = (ranking.rank)(root) => {
                let graph = &ranking.graph;
                Census::of_ranks(
                    graph.ranks(),
                    root,
                    left,
                    monitor,
                    &|ranks, found, successors| {
                        let (mut trivial, mut open) = (Vec::new(), Vec::new());
                        graph.trivial_values(ranks, &mut trivial);
                        for (value, &rank) in trivial.into_iter().zip(ranks) {
                            open.extend(value.is_none().then_some(rank));
                            found.extend(value.or_else(|| values.get(rank)));
                        }
                        graph.successors(&open, successors);
                        Ok(())
                    },
                )?
            }
            Index::Layered(bitboards, layers) if let Some(root) = (bitboards.place)(root) => {
                layers.census(&root, left, monitor)?
            }
            // A game on bitboards is followed to its end, so its root's own list is its census.
            Index::Listed(keys, values)
                if self.game.bitboards().is_some() && self.listed(keys, root) == Some(0) =>
            {
                Some(Census::of_values(values, keys.count(), monitor)?)
            }
            _ => None,
        };
        counted.map_or_else(|| Census::take(&self.game, root, left, monitor), Ok)
    }
}
