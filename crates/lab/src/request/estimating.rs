//! Requests that solve what they can in a time, and estimate the rest.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use plyscope_play::{EFFORT, Strategy};
use serde::{Deserialize, Serialize};

use super::limits::time;
use super::{SEED, Source, parse_duration};

const SOLVE_TIME: &str = "5s";
const GAMES_A_MOVE: u64 = 100;

/// How to estimate the moves that have no exact value.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Estimates")]
pub struct Estimating {
    /// Estimate the chance of each move that is not solved within --solve-time, by self-play
    #[arg(long)]
    pub estimate: bool,
    /// Search this long for exact values first; 0 solves nothing
    #[arg(long, value_name = "TIME", default_value = SOLVE_TIME, requires = "estimate")]
    #[arg(value_parser = parse_duration)]
    #[serde(with = "time")]
    pub solve_time: Duration,
    /// Games after each move
    #[arg(long, value_name = "N", default_value_t = GAMES_A_MOVE, requires = "estimate")]
    pub games: u64,
    /// Who plays them (by default the game's usual player)
    #[arg(long, value_name = "PLAYER", requires = "estimate")]
    pub player: Option<Strategy>,
    /// Estimate by a learner that plays this many games in all, such as 2000000: slower, and nearer best play
    #[arg(long, value_name = "N", requires = "estimate", conflicts_with_all = ["games", "player"])]
    pub learn: Option<u64>,
    /// Another seed plays other games
    #[arg(long, value_name = "S", default_value_t = SEED, requires = "estimate")]
    pub seed: u64,
}

/// Games to report on. The first is the one that the others are set against.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Report {
    /// The games, such as my-game.toml my-game.toml:swap
    #[arg(required = true, value_name = "GAME", num_args = 1..=16)]
    pub games: Vec<Source>,
    /// The strongest player's effort. The others have a quarter and a sixteenth of it
    #[arg(long, value_name = "N", default_value_t = EFFORT)]
    pub effort: u32,
    /// Games for each player against itself, and as many against the next weaker one
    #[arg(long = "games", value_name = "N", default_value_t = 200)]
    pub plays: u64,
    /// Games after each opening that is not solved
    #[arg(long, value_name = "N", default_value_t = GAMES_A_MOVE)]
    pub opening_games: u64,
    /// Estimate those openings by a learner that plays this many games in all, such as 2000000
    #[arg(long, value_name = "N", conflicts_with = "opening_games")]
    pub learn: Option<u64>,
    /// Search this long for the exact values, and as long to count the positions
    #[arg(long, value_name = "TIME", default_value = SOLVE_TIME, value_parser = parse_duration)]
    #[serde(with = "time")]
    pub solve_time: Duration,
    /// The seed of self-play
    #[arg(long, value_name = "S", default_value_t = SEED)]
    pub seed: u64,
    /// The folder for index.html, its figures and its tables (the command's default is report)
    #[arg(long, short, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

impl Report {
    /// With no file written.
    pub fn new(games: Vec<impl Into<Source>>) -> Self {
        Self { games: games.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}
