//! The order of moves in the shared search, and the first guess at a value.

use std::cmp::Reverse;

use plyscope_core::Score;
use plyscope_core::cpu::Cpu;
use smallvec::SmallVec;

use super::lookahead::{BEYOND, Evaluated, Lookahead};
use super::network::{DISC, FIRST_STAGE};
use super::tuning::{Reach, Weighing};
use super::{Node, priority};
use plyscope_solvers::alpha_beta::Child;

const MAX_DEPTH: i32 = 13;
/// Margins beyond this are not worth telling apart.
const WINDOW: i32 = 256;
/// The most moves whose proofs are weighed.
const MAX_WEIGHED: usize = 4;
/// Puts the moves that were weighed before the rest.
const WEIGHED: i32 = 1 << 24;
/// A guess stops deepening past 2 to this power of evaluations, or fewer in a small ending.
const GUESS_BITS: u32 = 17;

impl<C: Cpu> Lookahead<'_, C> {
    /// Sets each child's rank to its [`priority`], and notes its estimate.
    #[inline(always)]
    pub(super) fn rank(&mut self, node: &Node, threshold: Score, children: &mut [Child<Node>]) {
        let (weights, pivot) = (&self.rules.tuning.priority, priority::pivot(threshold));
        let mut evaluated = SmallVec::<[(usize, Evaluated); 16]>::new();
        let mut best_margin = -BEYOND;
        for (at, child) in children.iter_mut().enumerate() {
            let found = self.evaluate(child.node.discs);
            let margin = -found.estimate.value - pivot;
            child.rank = weights.of_move(found.moves, found.estimate, pivot);
            child.node.estimate = Some(found.estimate.value);
            best_margin = best_margin.max(margin);
            evaluated.push((at, found));
        }
        let margin = node.estimate.map_or(best_margin, |value| value - pivot);
        let Reach { shallowest, deepening, short_step, ahead_step, .. } = self.reach;
        let spared = if margin < 0 { -margin / short_step } else { margin / ahead_step };
        let empties = self.rules.empty(node.discs).count_ones() as i32;
        let full_depth = ((empties - shallowest) * deepening / 16).min(MAX_DEPTH);
        let deepest = (full_depth.min(empties - 1 - FIRST_STAGE as i32) - spared).max(0) as u32;
        // Each pass leaves hints for the next.
        for depth in (deepest.clamp(1, 3)..deepest + 1).rev().step_by(3).rev() {
            evaluated.sort_by_key(|&(at, _)| Reverse(children[at].rank));
            let mut best = None;
            for (at, found) in &evaluated {
                let child = &mut children[*at];
                let choice = weights.of_mobility(found.moves, found.estimate);
                // A later child is asked only whether it has a higher priority than the best so far.
                let floor = best.map(|best| weights.margin_within(best - choice, WINDOW));
                let margin = self.margin(found, depth, pivot, floor);
                child.node.estimate = Some(-margin - pivot);
                child.rank = weights.of_margin(margin) + choice;
                best = best.max(Some(child.rank));
            }
        }

        let Weighing { from, gap, .. } = self.rules.tuning.weighing;
        if empties >= from && margin > 0 {
            evaluated.sort_by_key(|&(at, _)| Reverse(children[at].rank));
            let least = children[evaluated[0].0].rank - gap;
            evaluated.truncate(MAX_WEIGHED);
            evaluated.retain(|(at, _)| children[*at].rank > least);
            if evaluated.len() > 1 {
                for (at, found) in &evaluated {
                    children[*at].rank += WEIGHED + self.proof_size_correction(found, pivot);
                }
            }
        }
    }

    /// The margin of the move to `child`. Where the search gives only a bound, as it does at
    /// `floor` and below, the network's estimate fills in.
    #[inline(always)]
    fn margin(&mut self, child: &Evaluated, depth: u32, pivot: i32, floor: Option<i32>) -> i32 {
        let static_margin = -child.estimate.value - pivot;
        let low = floor.unwrap_or(-WINDOW);
        if low >= WINDOW {
            return static_margin;
        }
        let mut within =
            |high: i32| -self.search(child, depth, -pivot - high, -pivot - low) - pivot;
        let scouted = floor.map(|_| within(low + 1)).filter(|&bound| bound <= low);
        match scouted.unwrap_or_else(|| within(WINDOW)) {
            bound if bound <= low => static_margin.min(bound),
            bound if bound >= WINDOW => static_margin.max(bound),
            margin => margin,
        }
    }

    /// The threshold whose test is likeliest to be one of the two that fix the value.
    #[inline(always)]
    pub(super) fn guess(&mut self, node: &Node) -> Score {
        let empties = self.rules.empty(node.discs).count_ones();
        let Some(room) = empties.checked_sub(FIRST_STAGE as u32) else { return 0 };
        let root = self.evaluate(node.discs);
        // A wrong guess costs a whole test, so this search prunes less, and goes to the last stage.
        self.reach = Reach {
            doubt: 6 * DISC,
            doubt_a_ply: 3 * DISC / 2,
            probe_doubt: 4 * DISC,
            ..self.reach
        };
        let limit = *self.nodes + (1 << room.min(GUESS_BITS));
        let mut value = root.estimate.value;
        for depth in (1..room + 1).rev().step_by(2).rev() {
            if *self.nodes > limit {
                break;
            }
            value = self.search(&root, depth, -BEYOND, BEYOND);
        }
        2 * (value.div_euclid(2 * DISC) + 1)
    }
}
