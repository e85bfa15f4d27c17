//! Requests for figures, pages and tables.

use std::path::PathBuf;

use clap::{ArgAction, Args};
use plyscope_report::Style;
use serde::{Deserialize, Serialize};

use super::{Estimating, Setup, Solve};
use crate::Target;

/// A position to draw.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[command(mut_arg("distance", |option| option.hide(true)))]
pub struct Draw {
    /// The position, and the time for its values.
    #[command(flatten)]
    pub solve: Solve,
    /// Whether to show the value of each move.
    #[arg(long = "no-values", action = ArgAction::SetFalse, conflicts_with = "play_out")]
    #[arg(help = "Draw the position alone, and solve nothing")]
    pub values: bool,
    /// Draw the end of the game after best play, such as the final territories
    #[arg(long)]
    pub play_out: bool,
    /// How the figure looks. Its title is by default the game's name.
    #[arg(skip)]
    pub style: Style,
    /// The figure to write: .svg, .pdf or .png (the command's default is position.svg)
    #[arg(long, short, value_name = "FILE")]
    pub out: Option<Target>,
    /// Whether and how to estimate the moves that have no value.
    #[command(flatten)]
    pub estimating: Estimating,
}

/// A page to make.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Explore {
    /// Its first position.
    #[command(flatten)]
    pub setup: Setup,
    /// Refuse a game of more positions than this, which is at most 2000000
    #[arg(long, value_name = "N", default_value_t = 250_000)]
    pub max_positions: usize,
    /// The page to write (the command's default is explorer.html)
    #[arg(long, short, value_name = "FILE")]
    pub out: Option<Target>,
}

/// A position whose territories are wanted.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[command(mut_arg("distance", |option| option.hide(true)))]
pub struct Owners {
    /// The position, and the time for best play.
    #[command(flatten)]
    pub solve: Solve,
    /// Play on to the end of the game by best play first
    #[arg(long)]
    pub play_out: bool,
    /// Write the table here: a name that ends in .csv, .md, .tex or .txt
    #[arg(long, short, value_name = "FILE")]
    pub out: Option<Target>,
}

/// A study to run.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Study {
    /// The study, a TOML file
    pub file: PathBuf,
    /// The folder for the results and the kept cells (by default NAME-results, beside NAME.toml)
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// What overrides the file's own style.
    #[arg(skip)]
    pub style: Style,
}

impl Draw {
    /// With the values of its moves, and no file written.
    pub fn new(solve: Solve) -> Self {
        Self { solve, ..Self::default() }
    }
}

impl Explore {
    /// With no file written.
    pub fn new(setup: Setup) -> Self {
        Self { setup, ..Self::default() }
    }
}

impl Owners {
    /// The position as it stands, with no file written.
    pub fn new(solve: Solve) -> Self {
        Self { solve, ..Self::default() }
    }
}
