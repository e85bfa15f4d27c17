//! Shallow searches over the network's estimates. They only order moves, so they may prune freely.

use arrayvec::ArrayVec;
use plyscope_core::cpu::Cpu;

use super::board::{Discs, Rules, cells_of};
use super::codes::Codes;
use super::local_table::{Entry, LocalTable, NO_CELL};
use super::network::{DISC, Estimate, Network};
use super::tuning::Reach;
use plyscope_solvers::Bounds;

/// Beyond any estimate, and within an [`Entry`].
pub(super) const BEYOND: i32 = 1000 * DISC;
/// From this depth on, a search of half the depth may settle a node.
const PROBED: u32 = 5;

/// A position with all that the network made of it.
#[derive(Clone, Copy)]
pub(super) struct Evaluated {
    codes: Codes,
    discs: Discs,
    pub(super) moves: u64,
    pub(super) estimate: Estimate,
    /// The move that led here, if any.
    cell: u32,
}

pub(super) struct Lookahead<'a, C> {
    pub(super) rules: &'a Rules<C>,
    pub(super) network: &'a Network,
    pub(super) table: &'a mut LocalTable,
    pub(super) nodes: &'a mut u64,
    pub(super) reach: Reach,
}

impl<C: Cpu> Lookahead<'_, C> {
    #[inline(always)]
    pub(super) fn evaluate(&mut self, discs: Discs) -> Evaluated {
        self.evaluate_coded(discs, self.network.patterns.codes(self.rules.cpu, discs), NO_CELL)
    }

    #[inline(always)]
    fn evaluate_coded(&mut self, discs: Discs, codes: Codes, cell: u32) -> Evaluated {
        *self.nodes += self.rules.evaluation_nodes;
        let moves = self.rules.moves(discs);
        let estimate = self.network.estimate(self.rules, discs, &codes, moves);
        Evaluated { codes, discs, moves, estimate, cell }
    }

    #[inline(always)]
    pub(super) fn child(&mut self, node: &Evaluated, cell: u32) -> Evaluated {
        let flips = self.rules.flips(node.discs, cell);
        let codes = self.network.patterns.played(self.rules.cpu, &node.codes, cell, flips);
        self.evaluate_coded(node.discs.played(cell, flips), codes, cell)
    }

    /// The child by a move on `cell`, or else by a pass.
    #[inline(always)]
    pub(super) fn after(&mut self, node: &Evaluated, cell: Option<u32>) -> Evaluated {
        match cell {
            Some(cell) => self.child(node, cell),
            None => self.evaluate(node.discs.passed()),
        }
    }

    /// The node's value by a search of `depth` moves, which must leave a stage of the network.
    /// A result outside `alpha..beta`, or at `alpha`, is only a bound.
    #[inline(always)]
    pub(super) fn search(&mut self, node: &Evaluated, depth: u32, alpha: i32, beta: i32) -> i32 {
        let (value, doubt) =
            (node.estimate.value, self.reach.doubt + self.reach.doubt_a_ply * depth as i32);
        if depth == 0 {
            value
        } else if value - doubt >= beta {
            value - doubt
        } else if value + doubt <= alpha {
            value + doubt
        } else {
            self.expand(node, depth, alpha, beta)
        }
    }

    fn expand(&mut self, node: &Evaluated, depth: u32, alpha: i32, beta: i32) -> i32 {
        self.rules.cpu.run(
            #[inline(always)]
            move || match (node.moves, depth) {
                (0, _) => self.pass(node, depth, alpha, beta),
                (_, 1) => self.last_ply(node, beta),
                _ => self.interior(node, depth, alpha, beta),
            },
        )
    }

    #[inline(always)]
    fn pass(&mut self, node: &Evaluated, depth: u32, alpha: i32, beta: i32) -> i32 {
        let child = self.after(node, None);
        if child.moves == 0 {
            node.estimate.value
        } else {
            -self.search(&child, depth, -beta, -alpha)
        }
    }

    #[inline(always)]
    fn last_ply(&mut self, node: &Evaluated, beta: i32) -> i32 {
        let mut best = -BEYOND;
        for cell in cells_of(node.moves) {
            best = best.max(-self.child(node, cell).estimate.value);
            if best >= beta {
                break;
            }
        }
        best
    }

    #[inline(always)]
    fn interior(&mut self, node: &Evaluated, depth: u32, alpha: i32, beta: i32) -> i32 {
        if let Some(Entry { bounds, depth: seen, .. }) = self.table.read(node.discs)
            && seen >= depth
        {
            if bounds.lower >= beta || bounds.lower == bounds.upper {
                return bounds.lower;
            } else if bounds.upper <= alpha {
                return bounds.upper;
            }
        }
        if depth >= PROBED && beta - alpha == 1 {
            let (high, low) = (beta + self.reach.probe_doubt, alpha - self.reach.probe_doubt);
            if node.estimate.value >= beta && self.search(node, depth / 2, high - 1, high) >= high {
                return beta;
            }
            if node.estimate.value <= alpha && self.search(node, depth / 2, low, low + 1) <= low {
                return alpha;
            }
        }

        let hint = self.table.read(node.discs).map_or(NO_CELL, |entry| entry.cell);
        let hinted = 1_u64.unbounded_shl(hint) & node.moves;
        let (mut best, mut cell) = (-BEYOND, hint);
        // The other moves are evaluated only if the hinted one is not enough.
        let mut children = ArrayVec::<Evaluated, 34>::new();
        'moves: for moves in [hinted, node.moves ^ hinted] {
            let mut order = ArrayVec::<i32, 34>::new();
            children.clear();
            for (at, cell) in cells_of(moves).take(34).enumerate() {
                let child = self.child(node, cell);
                order.push(
                    (child.estimate.value + 4 * child.moves.count_ones() as i32) * 64 + at as i32,
                );
                children.push(child);
            }
            order.sort_unstable();
            for at in order {
                let child = &children[at as usize % 64];
                let floor = alpha.max(best);
                let mut value = floor + 1;
                let is_scouted = best > -BEYOND && depth > 2 && beta - floor > 1;
                if is_scouted {
                    value = -self.search(child, depth - 1, -floor - 1, -floor);
                }
                if !is_scouted || (floor < value && value < beta) {
                    value = -self.search(child, depth - 1, -beta, -floor);
                }
                if value > floor {
                    cell = child.cell;
                }
                best = best.max(value);
                if best >= beta {
                    break 'moves;
                }
            }
        }
        let bounds = Bounds {
            lower: if best > alpha { best } else { -BEYOND },
            upper: if best < beta { best } else { BEYOND },
        };
        self.table.write(node.discs, Entry { bounds, cell, depth });
        best
    }
}
