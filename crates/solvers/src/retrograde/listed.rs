//! The graph of a game whose moves were listed, as it cannot undo them.

use std::ops::Range;

use plyscope_core::loopy::{Edge, Graph, Node, Value};
use plyscope_core::{Monitor, Result};
use rustc_hash::FxHashSet;

use super::check_at;

/// These leave room for the moves of one more position.
pub(super) const MAX_NODES: usize = 2_000_000_000;
pub(super) const MAX_LINKS: usize = 4_000_000_000;

/// One end of a move.
///
/// ```text
///  31 ... 1        0
///    node     keeps the turn
/// ```
#[derive(Clone, Copy)]
pub(super) struct Link(u32);

impl Link {
    pub fn new(node: usize, keeps_turn: bool) -> Self {
        Self((node as u32) << 1 | u32::from(keeps_turn))
    }

    fn node(self) -> usize {
        self.0 as usize >> 1
    }

    fn keeps_turn(self) -> bool {
        self.0 & 1 != 0
    }
}

/// The moves to node `n` come from `sources[starts[n]..starts[n + 1]]`.
pub(super) struct ListedGraph {
    nodes: Vec<Node>,
    seeds: FxHashSet<Value>,
    starts: Vec<u32>,
    /// Each is a [`Link`].
    sources: Vec<u32>,
}

impl ListedGraph {
    /// `targets` holds the moves of each open node in turn. A counting sort turns them round.
    pub fn new(nodes: Vec<Node>, targets: &[Link], monitor: &Monitor) -> Result<Self> {
        let mut starts = vec![0; nodes.len() + 1];
        for (index, target) in targets.iter().enumerate() {
            check_at(index, monitor)?;
            starts[target.node()] += 1;
        }
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }
        // Zeroed integers come from the system untouched, so this takes no time at any size.
        let mut sources = vec![0; targets.len()];
        let mut seeds = FxHashSet::default();
        let mut targets = targets.iter().enumerate();
        for (source, node) in nodes.iter().enumerate() {
            check_at(source, monitor)?;
            let moves = match *node {
                Node::Open(moves) => moves as usize,
                Node::Seed(value) => {
                    seeds.insert(value);
                    continue;
                }
            };
            for (index, target) in targets.by_ref().take(moves) {
                check_at(index, monitor)?;
                starts[target.node()] -= 1;
                sources[starts[target.node()] as usize] = Link::new(source, target.keeps_turn()).0;
            }
        }
        Ok(Self { nodes, seeds, starts, sources })
    }
}

impl Graph for ListedGraph {
    fn nodes(&self) -> usize {
        self.nodes.len()
    }

    fn seed_values(&self) -> Vec<Value> {
        self.seeds.iter().copied().collect()
    }

    fn describe(&self, nodes: Range<usize>, described: &mut Vec<Node>) {
        described.extend_from_slice(&self.nodes[nodes]);
    }

    fn predecessors(&self, nodes: &[usize], edges: &mut Vec<Edge>) {
        for &node in nodes {
            let sources = &self.sources[self.starts[node] as usize..self.starts[node + 1] as usize];
            let edge = |link: Link| Edge { from: link.node(), keeps_turn: link.keeps_turn() };
            edges.extend(sources.iter().copied().map(Link).map(edge));
        }
    }
}
