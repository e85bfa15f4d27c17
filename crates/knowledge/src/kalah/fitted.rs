use super::ordering::Tuning;
use super::sizing::Sizing;
pub(super) const TUNING: Tuning = Tuning { look_from: 4.5, plies_a_log_cost: 1.6, ..Tuning::START };
pub(super) const SIZING: Sizing = Sizing { for_48_seeds: 18, twelfths_a_seed: 7 };
