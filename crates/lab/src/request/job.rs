//! Requests that make a job and move it on.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use plyscope_core::Score;
use serde::{Deserialize, Serialize};

use super::{Play, Setup};

/// A step of the job in a folder.
#[derive(Clone, Debug, Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Job {
    /// Make the folder.
    #[command(skip)]
    New(PathBuf, Box<NewJob>),
    /// Run the job on this machine's threads, from where it stands
    Run {
        /// The job's folder
        dir: PathBuf,
        /// Run a solve's shards one at a time on all threads, with one table: fewer nodes in all
        #[arg(long)]
        share_table: bool,
    },
    /// Take in the results, then plan more shards or write the output
    Merge {
        /// The job's folder
        dir: PathBuf,
    },
    /// Run one shard, on one thread
    Shard {
        /// The job's folder
        dir: PathBuf,
        /// The shard: a line of pending.txt
        name: String,
    },
    /// Show the progress and what is proven, and change nothing
    Status {
        /// The job's folder
        dir: PathBuf,
        /// Project the time of the finished shards on these numbers of cores, such as 16,256
        #[arg(long, value_name = "N", value_delimiter = ',')]
        cores: Vec<u32>,
    },
}

/// The work of a job. Each shard of a solve or a study gets the lab's memory.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NewJob {
    /// An exact solve.
    Solve(Setup, Split),
    /// A run of self-play, with this many games in each shard.
    SelfPlay(Play, u64),
    /// A study file.
    Study(PathBuf),
}

/// How a solve is split.
#[derive(Clone, Debug, PartialEq, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Split {
    /// Shards search from at least this many plies down
    #[arg(long, value_name = "PLIES", default_value_t = 4)]
    pub depth: u32,
    /// Keep this many shards running, at the risk of needless ones: the number of cores
    #[arg(long, value_name = "N", default_value_t = 2)]
    pub width: usize,
    /// First settle whether the value reaches each of these, such as -8,9, for bounds early on
    #[arg(
        long = "first",
        value_name = "VALUES",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    pub first_thresholds: Vec<Score>,
    /// Split a shard that passes this many nodes (by default they grow with the job)
    #[arg(long, value_name = "N")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard_nodes: Option<u64>,
}

/// How a run of self-play is split.
#[derive(Clone, Debug, Args, Serialize)]
pub struct Shards {
    /// Games in each shard
    #[arg(long, value_name = "N", default_value_t = 100)]
    pub shard_games: u64,
}
