//! Requests that play games, or measure games that were played.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use plyscope_play::{MAX_PLIES, Strategy};
use plyscope_report::Style;
use serde::{Deserialize, Serialize};

use super::limits::time;
use super::{MAX_POSITIONS, SEED, Setup, Source, parse_duration};
use crate::Target;

/// Uniformly random games.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Playouts {
    /// Where each starts.
    #[command(flatten)]
    pub setup: Setup,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    pub games: u64,
    /// Cut a game off after this many plies
    #[arg(long, value_name = "N", default_value_t = MAX_PLIES)]
    pub max_plies: u32,
    /// Another seed plays other games
    #[arg(long, value_name = "S", default_value_t = SEED)]
    pub seed: u64,
}

/// A run of self-play.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Play {
    /// Where each game starts.
    #[command(flatten)]
    pub setup: Setup,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 100)]
    pub games: u64,
    /// The player, such as effort=N, random, depth=N, playouts=N or perfect (by default the game's usual one)
    #[arg(long, value_name = "PLAYER")]
    pub player: Option<Strategy>,
    /// A second player, who takes each seat in turn
    #[arg(long, value_name = "PLAYER")]
    pub challenger: Option<Strategy>,
    /// Each game's seed follows from this and the game's number
    #[arg(long, value_name = "S", default_value_t = SEED)]
    pub seed: u64,
    /// Cut a game off as a draw after this many plies
    #[arg(long, value_name = "N", default_value_t = MAX_PLIES)]
    pub max_plies: u32,
    /// A folder for the games and a checkpoint, from which the same request resumes.
    #[arg(skip)]
    pub out: Option<PathBuf>,
}

/// Files of games to measure.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Measure {
    /// The game, and where records begin that give no position of their own.
    #[command(flatten)]
    pub setup: Setup,
    /// Files of games: one a line (our records.txt, USI or Othello transcripts), SGF or PGN
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Leave out the games that stop without a result, in place of counting them as resigned
    #[arg(long = "finished")]
    pub finished_only: bool,
}

/// A player to grade.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grade {
    /// The positions are those that can follow this one.
    #[command(flatten)]
    pub setup: Setup,
    /// The player
    #[arg(long, default_value = "random")]
    pub player: Strategy,
    /// A game of at most this many positions is graded on all, and any other on a sample of as many
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    pub positions: usize,
    /// Sample only from this ply on, where a large game can be solved
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub from_ply: usize,
    /// Positions to use instead, in the game's notation.
    #[arg(skip)]
    pub given: Vec<String>,
    /// The seed of the sample, and of the player's choices
    #[arg(long, value_name = "S", default_value_t = SEED)]
    pub seed: u64,
}

/// What to learn and try in a match: piece values in the shogi family, and else an evaluation.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Learn {
    /// The game, such as hex:7x7 or chu:rules=2
    pub game: Source,
    /// Games to learn from (by default 100000, or 500 in each run for piece values)
    #[arg(long, value_name = "N")]
    pub games: Option<u64>,
    /// For piece values: independent runs, whose mean is the result and whose spread is its uncertainty
    #[arg(long, value_name = "N", default_value_t = 3)]
    pub runs: u32,
    /// Each run's seed follows from this
    #[arg(long, value_name = "S", default_value_t = SEED)]
    pub seed: u64,
    /// How much of an error is passed back at each step, from 0 to 1
    #[arg(long, default_value_t = 0.7)]
    pub lambda: f64,
    /// For piece values: the players' look-ahead
    #[arg(long, value_name = "D", default_value_t = 1)]
    pub depth: u32,
    /// In quiescence, the players try only the moves that take the piece that has just moved
    #[arg(long)]
    pub recaptures: bool,
    /// Games with what was learnt against without; 0 plays none
    #[arg(long, value_name = "N", default_value_t = 200)]
    pub match_games: u64,
    /// Where to write it (the command's default is evaluation.json, or values.toml for piece values)
    #[arg(long, value_name = "FILE")]
    pub out: Option<Target>,
    /// Also draw the learning curves: .svg, .pdf or .png
    #[arg(long, value_name = "FILE")]
    pub figure: Option<PathBuf>,
    /// How they look.
    #[arg(skip)]
    pub style: Style,
}

/// Games to compare. The first is the one that the others are set against.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Compare {
    /// The games, such as hex:4x4 hex:4x4,misere
    #[arg(required = true, value_name = "GAME", num_args = 1..=64)]
    pub games: Vec<Source>,
    /// Games of self-play for each, and as many again against the stronger player
    #[arg(long = "games", value_name = "N", default_value_t = 200)]
    pub plays: u64,
    /// The player, such as effort=N, random, depth=N, playouts=N or perfect (by default the games' usual one)
    #[arg(long, value_name = "PLAYER")]
    pub player: Option<Strategy>,
    /// The stronger player (by default it has 4 times the effort, or looks a ply deeper)
    #[arg(long, value_name = "PLAYER")]
    pub stronger: Option<Strategy>,
    /// The seed of self-play
    #[arg(long, value_name = "S", default_value_t = SEED)]
    pub seed: u64,
    /// Cut a game off as a draw after this many plies
    #[arg(long, value_name = "N", default_value_t = MAX_PLIES)]
    pub max_plies: u32,
    /// Leave out the exact measures of a game with more positions than this
    #[arg(long, value_name = "N", default_value_t = MAX_POSITIONS)]
    pub max_positions: usize,
    /// Search this long for the value of such a game
    #[arg(id = "solve-time", long, value_name = "TIME", default_value = "5s")]
    #[arg(value_parser = parse_duration)]
    #[serde(with = "time", rename = "solve_time")]
    pub timeout: Duration,
    /// Where to write the table: .csv, .md, .tex or .txt (the command's default is compare.csv)
    #[arg(long, value_name = "FILE")]
    pub table: Option<Target>,
    /// Where to write the figure: .svg, .pdf or .png (the command's default is compare.svg)
    #[arg(long, value_name = "FILE")]
    pub figure: Option<Target>,
    /// How both look.
    #[arg(skip)]
    pub style: Style,
}

impl Play {
    /// By the usual player, with no file written.
    pub fn new(setup: Setup) -> Self {
        Self { setup, ..Self::default() }
    }
}

impl Measure {
    /// Every game of these files.
    pub fn new(setup: Setup, files: Vec<PathBuf>) -> Self {
        Self { setup, files, ..Self::default() }
    }
}

impl Grade {
    /// On the usual number of positions.
    pub fn new(setup: Setup, player: Strategy) -> Self {
        Self { setup, player, ..Self::default() }
    }
}

impl Learn {
    /// With no file written.
    pub fn new(game: impl Into<Source>) -> Self {
        Self { game: game.into(), ..Self::default() }
    }
}

impl Compare {
    /// By the usual players, with no file written.
    pub fn new(games: Vec<impl Into<Source>>) -> Self {
        Self { games: games.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}
