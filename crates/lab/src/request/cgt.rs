//! Requests for the values of combinatorial game theory.

use clap::{Args, ValueEnum};
use plyscope_report::Style;
use serde::{Deserialize, Serialize};

use super::Setup;
use crate::Target;

/// What to find of a combinatorial game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Quantity {
    /// Who wins with each player to begin, which is the quickest to find
    Outcome,
    /// The nim-heap that an impartial game equals
    NimValue,
    /// The canonical form, and all that follows from it
    Form,
}

/// A position, or a sum of several, as a combinatorial game.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cgt {
    /// The position. `X` is Left, and the side to move is ignored.
    #[command(flatten)]
    pub setup: Setup,
    /// Positions to add, which may be of other games.
    #[arg(skip)]
    pub plus: Vec<Setup>,
    /// What to find
    #[arg(long, value_enum, default_value_t = Quantity::Form)]
    pub ask: Quantity,
    /// Refuse a canonical form that takes more regions, forms and sums than this to find
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    pub max_size: usize,
    /// How the figure looks.
    #[arg(skip)]
    pub style: Style,
    /// Draw the regions and the thermograph here: .svg, .pdf or .png
    #[arg(long, short, value_name = "FILE")]
    pub out: Option<Target>,
}
