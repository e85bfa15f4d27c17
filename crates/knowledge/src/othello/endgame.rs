//! Between the shared search and the [last cells](super::last): stability, a thread's own tables,
//! and the choice between a depth-first test and a sweep.

use plyscope_core::Score;
use plyscope_core::cpu::Cpu;

use super::board::{Rules, cells_of};
use super::last::Leaf;
use super::local_table::{Entry, LocalTable, NO_CELL};
use super::network::{DISC, Network};
use super::priority;
use super::queue::Queue;
use super::tuning::REPLY;
use plyscope_solvers::Bounds;

/// Nodes with this many empty cells or fewer are not worth remembering.
const LAST: u32 = 6;
/// Nodes with this many or fewer are not worth a cache miss, and have a small table to themselves.
const NEAR: u32 = 8;
/// Nodes with this many or fewer are swept if they look a disc short of their threshold. Without
/// sweeps, they are not worth the network.
const SWEPT: u32 = 11;

/// A node, and its value as the network evaluated it, if it was asked.
type Estimated = (Leaf, Option<i32>);

/// What a thread keeps.
pub(super) struct Memory {
    /// For nodes with up to [`NEAR`] empty cells, and for the rest.
    tables: [LocalTable; 2],
    #[cfg(target_arch = "x86_64")]
    pub(super) sweeps: super::sweep::Sweeps,
}

impl Memory {
    pub(super) fn new(table_bytes: [usize; 2]) -> Self {
        Self {
            tables: table_bytes.map(LocalTable::new),
            #[cfg(target_arch = "x86_64")]
            sweeps: super::sweep::Sweeps::new(),
        }
    }
}

pub(super) struct Endgame<'a, C> {
    pub(super) rules: &'a Rules<C>,
    pub(super) network: &'a Network,
    pub(super) memory: &'a mut Memory,
    pub(super) nodes: &'a mut u64,
}

impl<C: Cpu> Endgame<'_, C> {
    /// A null-window test of a node with at most [`MAX_EMPTIES`](super::last::MAX_EMPTIES).
    #[inline(always)]
    pub(super) fn test(&mut self, node: &Estimated, threshold: Score) -> Score {
        if self.rules.empty(node.0.discs).count_ones() <= LAST {
            self.rules.test_last(node.0, threshold, self.nodes)
        } else {
            self.rules.cpu.run(
                #[inline(always)]
                move || self.visit(node, threshold),
            )
        }
    }

    /// The same for a node that may have only some of its moves, and so stays out of the tables.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) fn test_moves(&mut self, leaf: &Leaf, threshold: Score) -> Score {
        if self.rules.empty(leaf.discs).count_ones() <= LAST {
            self.rules.test_last(*leaf, threshold, self.nodes)
        } else {
            self.search(leaf, true, &mut { NO_CELL }, threshold)
        }
    }

    #[inline(always)]
    fn visit(&mut self, &(leaf, mut estimate): &Estimated, threshold: Score) -> Score {
        let (rules, discs) = (self.rules, leaf.discs);
        *self.nodes += 1;
        if let Some(bound) = rules.stable_bounds(discs, threshold).decide(threshold) {
            return bound;
        }
        if leaf.moves == 0 {
            return self.pass(&(leaf, estimate), threshold);
        }
        let empties = rules.empty(discs).count_ones();
        let unknown = Entry { bounds: Bounds::within(rules.cells), cell: NO_CELL, depth: 0 };
        let mut entry = self.table(empties).read(discs).unwrap_or(unknown);
        if let Some(bound) = entry.bounds.decide(threshold) {
            return bound;
        }

        if estimate.is_none() && self.is_evaluated(empties) {
            estimate = Some(self.network.value(rules, discs, leaf.moves));
            *self.nodes += rules.evaluation_nodes;
        }
        let shortfall = estimate.map_or(0, |value| priority::pivot(threshold) - value);
        let best = match rules.cpu.avx2().filter(|_| empties <= SWEPT && shortfall > DISC) {
            #[cfg(target_arch = "x86_64")]
            Some(avx2) => self.sweep(avx2, discs, threshold),
            _ => self.search(&leaf, shortfall <= rules.tuning.hopeless, &mut entry.cell, threshold),
        };
        entry.bounds = entry.bounds.and(Bounds::from_test(best, threshold));
        debug_assert!(entry.bounds.lower <= entry.bounds.upper, "bounds have crossed");
        self.table(empties).write(discs, entry);
        best
    }

    #[inline]
    fn pass(&mut self, (leaf, estimate): &Estimated, threshold: Score) -> Score {
        self.rules.cpu.run(
            #[inline(always)]
            move || match self.rules.leaf(leaf.discs.passed()) {
                Leaf { moves: 0, .. } => self.rules.final_score(leaf.discs),
                passed => -self.test(&(passed, estimate.map(|value| -value)), 1 - threshold),
            },
        )
    }

    /// Tests the moves of `leaf` in turn. `cell` gives one to favour, and takes one that is enough.
    fn search(&mut self, leaf: &Leaf, has_hope: bool, cell: &mut u32, threshold: Score) -> Score {
        self.rules.cpu.run(
            #[inline(always)]
            move || {
                let empty = self.rules.empty(leaf.discs);
                let empties = empty.count_ones();
                let mut children = Queue::new();
                if self.is_evaluated(empties) && has_hope && !leaf.moves.is_power_of_two() {
                    self.order_by_priority(leaf, *cell, priority::pivot(threshold), &mut children);
                } else {
                    self.order_fastest_first(leaf, *cell, &mut children);
                }
                let mut best = -Bounds::INFINITY;
                if empties > LAST + 1 && has_hope {
                    // A child that is known already may settle the test at once.
                    for (child, _) in children.items() {
                        let known = self.table(empties - 1).read(child.discs);
                        if let Some(known) = known.filter(|it| -it.bounds.upper >= threshold) {
                            best = -known.bounds.upper;
                        }
                    }
                }
                while best < threshold
                    && let Some(child) = children.pop()
                {
                    best = best.max(-self.test(child, 1 - threshold));
                    if best >= threshold {
                        *cell = (empty ^ self.rules.empty(child.0.discs)).trailing_zeros();
                    }
                }
                best
            },
        )
    }

    /// With sweeps, the small nodes that come here are the close ones, which repay the network.
    #[inline(always)]
    fn is_evaluated(&self, empties: u32) -> bool {
        empties > SWEPT || self.rules.cpu.avx2().is_some()
    }

    #[inline(always)]
    fn table(&mut self, empties: u32) -> &mut LocalTable {
        &mut self.memory.tables[usize::from(empties > NEAR)]
    }

    #[inline(always)]
    fn order_by_priority(
        &mut self,
        leaf: &Leaf,
        hint: u32,
        pivot: i32,
        children: &mut Queue<Estimated>,
    ) {
        let (rules, network) = (self.rules, self.network);
        let weights = &rules.tuning.priority;
        let codes = network.patterns.codes(rules.cpu, leaf.discs);
        for cell in cells_of(leaf.moves) {
            let flips = rules.flips(leaf.discs, cell);
            let child = rules.leaf_after(leaf, cell, flips);
            self.table(rules.empty(child.discs).count_ones()).prefetch(child.discs);
            let codes = network.patterns.played(rules.cpu, &codes, cell, flips);
            let estimate = network.estimate(rules, child.discs, &codes, child.moves);
            *self.nodes += rules.evaluation_nodes;
            let priority = weights.of_move(child.moves, estimate, pivot);
            children.push(
                (child, Some(estimate.value)),
                priority + weights.hint * i32::from(cell == hint),
            );
        }
    }

    #[inline(always)]
    fn order_fastest_first(&mut self, leaf: &Leaf, hint: u32, children: &mut Queue<Estimated>) {
        let rules = self.rules;
        let is_far = rules.empty(leaf.discs).count_ones() > NEAR + 1;
        for cell in cells_of(leaf.moves) {
            let flips = rules.flips(leaf.discs, cell);
            let child = rules.leaf_after(leaf, cell, flips);
            if is_far {
                self.memory.tables[1].prefetch(child.discs);
            }
            let rank = rules.fastest_first_rank(leaf, cell, flips, child.moves);
            // A move that has reached another threshold counts as leaving two replies fewer.
            children.push((child, None), rank - 2 * REPLY * i32::from(cell == hint));
        }
    }
}
