//! Requests for exact values and counts.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::limits::time;
use super::{MAX_POSITIONS, SEED, Setup, Source};

/// A position to solve.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Solve {
    /// The position.
    #[command(flatten)]
    pub setup: Setup,
    /// Also find the plies to the end when the winner hurries, and best play
    #[arg(long)]
    pub distance: bool,
    /// The time for one position, after which its answer has the bounds proven.
    #[arg(skip)]
    #[serde(with = "time")]
    pub timeout: Option<Duration>,
}

impl Solve {
    /// The position, for a question that shows no distance.
    pub(crate) fn without_distance(&self) -> plyscope_core::Result<&Setup> {
        let refusal = || plyscope_core::Error::invalid("`distance` is for solve and analyze");
        (!self.distance).then_some(&self.setup).ok_or_else(refusal)
    }

    /// Without a time limit of its own.
    pub fn new(setup: Setup) -> Self {
        Self { setup, ..Self::default() }
    }
}

/// Rules to check.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Check {
    /// The game, such as my-game.toml:5x5
    pub game: Source,
    /// How many random games to check
    #[arg(long, value_name = "N", default_value_t = 20)]
    pub games: u64,
    /// Another seed prints another sample game
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
}

/// A proof to check.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Verify {
    /// A proof, as `solve --proof` writes
    pub file: PathBuf,
    /// Check it against this game in place of the one that it names, as when a graph's file has moved
    #[arg(long)]
    pub game: Option<Source>,
}

/// All the positions that can follow one.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Enumerate {
    /// The first.
    #[command(flatten)]
    pub setup: Setup,
    /// Refuse a game of more positions than this
    #[arg(long, value_name = "N", default_value_t = MAX_POSITIONS)]
    pub max_positions: usize,
}

/// Positions to draw from sensible play, and to solve.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sample {
    /// Where play starts.
    #[command(flatten)]
    pub setup: Setup,
    /// How many different positions
    #[arg(long, value_name = "N", default_value_t = 1000)]
    pub positions: usize,
    /// Only from this ply on, where a large game can be solved
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub from_ply: usize,
    /// Another seed draws other positions
    #[arg(long, value_name = "S", default_value_t = SEED)]
    pub seed: u64,
}

/// Move sequences to count.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Perft {
    /// Where they start.
    #[command(flatten)]
    pub setup: Setup,
    /// The length of the sequences in plies; a pass is a ply
    #[arg(long)]
    pub depth: u32,
    /// Give the count for each first move too
    #[arg(long)]
    pub divide: bool,
}
