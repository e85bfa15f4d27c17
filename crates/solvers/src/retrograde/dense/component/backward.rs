//! Passes a component's values back from the ends, a magnitude at a time.

use std::ops::Range;

use plyscope_core::Result;
use plyscope_core::cpu::prefetch;
use rayon::prelude::*;

use super::edges::Edges;
use super::{Component, Member, Scratch, State, counted, tasks};
use crate::retrograde::dense::cells::{Cells, MAX_COUNT};
use crate::retrograde::dense::code::{Code, LEAST, backed_up};
use crate::retrograde::dense::kernel::{Kernel, with_kernel};
use crate::retrograde::dense::undo::Incoming;

/// The positions that a thread scans at a time.
const SCANNED: usize = 1 << 14;
/// How many undone moves are gathered while their cells are fetched.
const UNDONE: usize = 64;

/// How a position's predecessors are found.
pub(super) enum Way {
    /// For each member.
    Rewrites(Vec<Incoming>),
    Listed(Edges),
    None,
}

impl Component<'_> {
    pub(super) fn work_back(&self, way: &Way, state: &State) -> Result<()> {
        for magnitude in
            (LEAST..=Code::MAX).rev().filter(|&magnitude| state.cells.has_had(magnitude))
        {
            self.coding.code(self.coding.value(magnitude))?;
            for (place, member) in self.members.iter().enumerate() {
                tasks(member.layer.size, SCANNED).try_for_each(|indices| {
                    let nodes = member.first + indices.start..member.first + indices.end;
                    match way {
                        Way::Rewrites(incoming) => {
                            with_kernel!(self.has_only_stones, |kernel| self.pass_back(
                                kernel,
                                place,
                                nodes,
                                magnitude,
                                &incoming[place],
                                state
                            ))
                        }
                        Way::Listed(edges) => {
                            let mut found = Vec::new();
                            state.cells.find(nodes, magnitude, &mut found);
                            let suspects =
                                found.into_iter().flat_map(|node| edges.predecessors(node));
                            suspects.for_each(|node| _ = state.suspects.insert(node));
                        }
                        Way::None => nodes.for_each(|node| _ = state.suspects.insert(node)),
                    }
                    self.monitor.check()
                })?;
            }
            let cells = &state.cells;
            let examine = |nodes: &[usize]| {
                with_kernel!(self.has_only_stones, |kernel| self
                    .examine(kernel, nodes, magnitude, cells))
            };
            state.suspects.drain(self.monitor, &examine)?;
        }
        Ok(())
    }

    /// Tells the predecessors of those of `nodes` whose value has this magnitude.
    #[inline(always)]
    fn pass_back(
        &self,
        kernel: impl Kernel,
        place: usize,
        nodes: Range<usize>,
        magnitude: Code,
        incoming: &Incoming,
        state: &State,
    ) {
        let Member { layer, first, .. } = self.members[place];
        let (mut found, mut fitting, mut undone) = (Vec::new(), Vec::new(), Vec::new());
        state.cells.find(nodes, magnitude, &mut found);
        for node in found {
            let (at, code) =
                (layer.placement(kernel, self.board, node - first), state.cells.get(node));
            incoming.undo(
                &at.planes,
                &mut fitting,
                #[inline(always)]
                |before, change, is_known| {
                    let source = &self.members[usize::from(change.source)];
                    let from = source.first + source.layer.index(kernel, self.board, before);
                    prefetch(state.cells.word(from));
                    undone.push((from, backed_up(code, change.passes_turn), is_known));
                },
            );
            if undone.len() >= UNDONE {
                state.tell(&mut undone);
            }
        }
        state.tell(&mut undone);
    }

    /// Values nodes by their legal moves, when all of this magnitude or more has been passed back.
    #[inline(always)]
    fn examine(
        &self,
        kernel: impl Kernel,
        nodes: &[usize],
        magnitude: Code,
        cells: &Cells,
    ) -> Result<()> {
        let (mut scratch, mut children) = (Scratch::default(), Vec::new());
        for &node in nodes {
            if !(0..magnitude - 1).contains(&cells.get(node)) {
                continue;
            }
            let place = self.members.partition_point(|member| member.first <= node) - 1;
            let Member { layer, first, .. } = self.members[place];
            let at = layer.placement(kernel, self.board, node - first);
            if layer.is_symmetric(kernel, self.board, node - first, &at.planes).is_none() {
                continue;
            }
            let mut best = self.play(kernel, place, &at, &mut scratch)?;
            children.clear();
            for &inner in &scratch.inner {
                let child = self.node(kernel, &scratch, inner);
                prefetch(cells.word(child));
                children.push((child, scratch.steps[inner.0].next.to_move != at.to_move));
            }
            children.retain(|&(child, passes_turn)| {
                let code = cells.get(child);
                if code.abs() >= magnitude {
                    best = best.max(backed_up(code, passes_turn));
                }
                code.abs() < magnitude
            });
            if best < 0 && !children.is_empty() {
                children.sort_unstable();
                children.dedup();
                best = counted(children.len());
            }
            cells.update(node, |_| Some(best));
        }
        Ok(())
    }
}

impl State {
    /// Empties a list of undone moves: the node that each is played from, its value there, and
    /// whether the sweep compared that node's moves with it.
    #[inline(always)]
    fn tell(&self, undone: &mut Vec<(usize, Code, bool)>) {
        for (node, code, is_known) in undone.drain(..) {
            self.cells.update(node, |old| match old {
                2..=MAX_COUNT if code < 0 => Some(old - 1),
                0.. if old < code && is_known && !self.doubtful.has(node) => Some(code),
                0.. if old < code || old == 1 => {
                    self.suspects.insert(node);
                    None
                }
                _ => None,
            });
        }
    }
}
