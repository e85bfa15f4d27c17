//! Written by the example `fit-search`, for kalah with seed 1.

use super::ordering::Tuning;
use super::sizing::Sizing;

#[rustfmt::skip]
pub(super) const TUNING: Tuning = Tuning {
    cost_weight: 0.35,
    odds_weight: 0.11,
    unshared: 0.95,
    look_from: 3.0,
    plies_a_log_cost: 0.75,
    close_ranks: 600,
    least_refined: 1.0,
    hopeless: -2.0,
};

#[rustfmt::skip]
pub(super) const SIZING: Sizing = Sizing {
    for_48_seeds: 17,
    twelfths_a_seed: 8,
};
