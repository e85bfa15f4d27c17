//! Written by the example `fit-search`, for othello with seed 1.

use super::tuning::{FastestFirst, PriorityWeights, Reach, Tuning, Weighing};

#[rustfmt::skip]
pub(super) const NORMAL: Tuning = Tuning {
    hopeless: 64,
    priority: PriorityWeights {
        slope: 43,
        safe: 144,
        risk: 24,
        replies: 24,
        effort: 16,
        hint: 512,
    },
    fastest_first: FastestFirst {
        odd_quadrant: 0,
        isolated: 0,
        corner: 16,
        corner_reply: -32,
        flip: 0,
        edge_flip: 0,
    },
    reach: Reach {
        shallowest: 12,
        deepening: 12,
        short_step: 32,
        ahead_step: 128,
        doubt: 65,
        doubt_a_ply: 17,
        probe_doubt: 36,
    },
    weighing: Weighing {
        from: 17,
        gap: 400,
        scale: 512,
        trust: 10,
    },
};

#[rustfmt::skip]
pub(super) const MISERE: Tuning = Tuning {
    hopeless: 64,
    priority: PriorityWeights {
        slope: 43,
        safe: 192,
        risk: 24,
        replies: 24,
        effort: 30,
        hint: 512,
    },
    fastest_first: FastestFirst {
        odd_quadrant: 0,
        isolated: 0,
        corner: -16,
        corner_reply: 16,
        flip: -4,
        edge_flip: -4,
    },
    reach: Reach {
        shallowest: 12,
        deepening: 12,
        short_step: 24,
        ahead_step: 128,
        doubt: 48,
        doubt_a_ply: 12,
        probe_doubt: 48,
    },
    weighing: Weighing {
        from: 17,
        gap: 400,
        scale: 512,
        trust: 10,
    },
};
