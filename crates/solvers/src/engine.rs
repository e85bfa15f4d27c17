//! What a [`Solver`](crate::Solver) asks of a search, and what a search may use.

use std::path::PathBuf;

use plyscope_core::{Monitor, Move, Result, Score};

use crate::Bounds;

/// A search of a two-player game with positions `P`. It is asked only about unfinished positions,
/// and maybe about several at once.
pub trait Engine<P>: Send + Sync {
    /// Tests whether the value reaches `threshold`. A result of `threshold` or more is a lower
    /// bound on the value, and any other is an upper bound.
    fn test(&self, position: &P, threshold: Score, monitor: &Monitor) -> Result<Score>;

    /// What is known without a search.
    fn known(&self, _position: &P) -> Bounds {
        Bounds::UNKNOWN
    }

    /// The exact value, if one pass finds it faster than a series of tests would.
    fn value(&self, _position: &P, _monitor: &Monitor) -> Option<Score> {
        None
    }

    /// Where the tests should begin. A near guess saves time, and a wrong one costs only time.
    fn guess(&self, _position: &P, _monitor: &Monitor) -> Score {
        0
    }

    /// Legal moves, the likeliest to reach `value` first. The first that does becomes the best
    /// move, so the order must follow from the arguments alone. Moves left out are tried last.
    fn candidates(&self, _position: &P, _value: Score, _monitor: &Monitor) -> Result<Vec<Move>> {
        Ok(Vec::new())
    }

    /// Whether the player to move, or else the other, can win within `plies`. It is only for an
    /// engine that can search to a depth, in a game that is won, drawn or lost and no more. Its
    /// table is a second one, as large as the first.
    fn wins_within(
        &self,
        _position: &P,
        _mover_wins: bool,
        _plies: u32,
        _monitor: &Monitor,
    ) -> Option<Result<bool>> {
        None
    }
}

/// What a solver may use.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resources {
    /// Bytes for tables and databases together. A small job touches few of them.
    pub memory: usize,
    /// Where databases are kept between runs. With `None`, nothing is read or written.
    pub cache_dir: Option<PathBuf>,
}

impl Resources {
    /// `memory` bytes and no cache.
    pub fn new(memory: usize) -> Self {
        Self { memory, cache_dir: None }
    }

    /// Keeps databases in `cache_dir`.
    #[must_use]
    pub fn with_cache_dir(self, cache_dir: Option<PathBuf>) -> Self {
        Self { cache_dir, ..self }
    }
}

/// 1 GiB and no cache.
impl Default for Resources {
    fn default() -> Self {
        Self::new(1 << 30)
    }
}
