//! Move ordering by evaluation. A null-window test needs the move with the cheapest proof, not the
//! best move.
//!
//! A move's priority estimates log(chance that it reaches the threshold ÷ size of the proof). The
//! chance follows from its *margin* over the threshold. The proof is small if the move leaves few
//! replies, now and later, and if its margin is wide.

use plyscope_core::Score;

use super::network::{DISC, Estimate, log_moves};
use super::tuning::PriorityWeights;

/// The estimate from which margins count: the odd score just under `threshold`, as most are even.
#[inline(always)]
pub(super) fn pivot(threshold: Score) -> i32 {
    ((threshold - 1) | 1) * DISC
}

impl PriorityWeights {
    /// The priority of a move that leaves the other side `replies` and this `estimate`.
    #[inline(always)]
    pub(super) fn of_move(&self, replies: u64, estimate: Estimate, pivot: i32) -> i32 {
        self.of_margin(-estimate.value - pivot) + self.of_mobility(replies, estimate)
    }

    /// The part of a move's priority that a lookahead can change.
    #[inline(always)]
    pub(super) fn of_margin(&self, margin: i32) -> i32 {
        let gap = (self.safe - margin).clamp(0, 1 << 12);
        margin * self.slope / DISC - ((gap * gap * self.risk) >> 10)
    }

    /// The rest.
    #[inline(always)]
    pub(super) fn of_mobility(&self, replies: u64, estimate: Estimate) -> i32 {
        -(log_moves(replies) * self.replies + estimate.effort * self.effort / 4)
    }

    /// The greatest margin within `limit` either way that has at most `priority`, or else `-limit`.
    pub(super) fn margin_within(&self, priority: i32, limit: i32) -> i32 {
        let (mut low, mut high) = (-limit, limit);
        while low < high {
            let middle = (low + high + 1) >> 1;
            (low, high) =
                if self.of_margin(middle) <= priority { (middle, high) } else { (low, middle - 1) };
        }
        low
    }
}
