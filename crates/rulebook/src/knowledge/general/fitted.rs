//! Written by `fit_the_order` in `tests/fitting.rs`.

use super::order::Tuning;

pub(crate) const FITTED: Tuning = Tuning {
    odds: 0.5,
    work: 1.0,
    replies: 8.0,
    mobility: 1.0,
    killer: 0.25,
    odds_rate: 1.0,
    work_rate: 0.125,
    patience: 16384.0,
};
