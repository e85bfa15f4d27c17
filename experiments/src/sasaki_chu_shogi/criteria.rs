//! When a sample agrees with the paper. These were fixed before the games were played.

/// The allowance for what the paper leaves open and for its own sampling, as a share of our value.
pub(super) const TOLERANCE: f64 = 0.05;
/// A cell with fewer decided games than this is not judged.
pub(super) const FEWEST_DECIDED: u64 = 8;
/// A rule "changes little" if it moves neither B nor D by a factor of more than this.
pub(super) const SMALL_FACTOR: f64 = 1.05;
/// The level of every test.
pub(super) const SIGNIFICANCE: f64 = 0.05;
/// In the full profile, a cell that its usual games leave inconclusive gets so many times as many, once.
pub(super) const ENLARGEMENT: u64 = 4;
