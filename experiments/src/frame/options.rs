//! The command line of `reproduce-tables`.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use plyscope_lab::{parse_duration, parse_memory, usual_cache_dir};
use plyscope_report::{Length, Style};
use plyscope_solvers::Resources;
use serde::{Deserialize, Serialize};

const MIB: usize = 1 << 20;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub(super) enum Profile {
    /// What a few minutes allow
    Quick,
    /// Larger boards and more games, which take hours
    Full,
    /// The full profile, the openings of Hex 8x8, and Kalah 6x6, which needs 16 GiB
    Largest,
}

impl Profile {
    pub fn name(self) -> &'static str {
        ["quick", "full", "largest"][self as usize]
    }
}

/// Recomputes five papers on board games, and gives a verdict on every published figure.
#[derive(Clone, Debug, clap::Parser)]
#[command(name = "reproduce-tables", version)]
pub(super) struct Options {
    /// How much to compute
    #[arg(long, value_enum, default_value = "quick", ignore_case = true)]
    pub profile: Profile,
    /// Run only these papers, and keep the results of the others
    #[arg(long, value_name = "PAPER", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(crate::PAPERS.map(|paper| paper.name)))]
    only: Vec<String>,
    /// The folder for the results [default: results/PROFILE]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many threads to use [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Memory for the solvers' tables, such as 512M or 4G [default: 512M quick, 2G full, 16G largest]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<usize>,
    /// Stop after this long, such as 90s or 2h; the papers that are finished are kept
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub timeout: Option<Duration>,
    /// Where endgame databases are kept [default: the user's cache folder]
    #[arg(long, value_name = "DIR")]
    cache_dir: Option<PathBuf>,
    /// Print one JSON object in place of the table of verdicts
    #[arg(long)]
    pub json: bool,
    /// Compute nothing: redraw the figures, verdicts and summary from the papers' CSV files
    #[arg(long, conflicts_with = "only")]
    pub assemble: bool,
    /// The width of figures and LaTeX tables: one-column, two-columns, or such as 88mm
    #[arg(long, help_heading = "Style")]
    width: Option<Length>,
    /// The size of the figures' titles, in points
    #[arg(long, value_name = "POINTS", help_heading = "Style")]
    font_size: Option<f64>,
    /// Draw in shades of grey
    #[arg(long, help_heading = "Style")]
    greyscale: bool,
    /// The commit that the program was built from.
    #[arg(skip)]
    pub commit: Option<&'static str>,
    #[command(flatten)]
    pub sasaki: crate::sasaki_chu_shogi::options::Options,
}

impl Options {
    pub fn includes(&self, paper: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|name| name.eq_ignore_ascii_case(paper))
    }

    pub fn out(&self) -> PathBuf {
        self.out.clone().unwrap_or_else(|| Path::new("results").join(self.profile.name()))
    }

    pub fn style(&self) -> Style {
        let Self { width, font_size, greyscale, .. } = *self;
        Style { width, font_size, greyscale, ..Style::default() }
    }

    pub fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        self.threads.map_or_else(cores, usize::from)
    }

    pub fn resources(&self) -> Resources {
        let memory = self.memory.unwrap_or([512, 2 << 10, 16 << 10][self.profile as usize] * MIB);
        Resources::new(memory).with_cache_dir(self.cache_dir.clone().or_else(usual_cache_dir))
    }
}
