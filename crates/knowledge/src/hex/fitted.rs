//! Written by the example `fit-search`, for hex with seed 1.

use super::ranking::Tuning;

#[rustfmt::skip]
pub(super) const TUNING: Tuning = Tuning {
    size: 1.0,
    doubt: 0.5,
    untried: 0.5,
    handicap: 0.125,
    reluctance: 0.0,
    slack: 1.25,
};
