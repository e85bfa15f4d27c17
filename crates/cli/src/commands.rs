//! The commands. Their options are the fields of the lab's requests.

use std::path::PathBuf;

use plyscope_core::Result;
use plyscope_lab::request::{self, Check, Job, NewJob, Request, Setup, Shards, Split, Verify};
use plyscope_lab::{Cgt, Compare, Draw, Explore, Learn, Measure, Owners, Play, Solve, Target};
use plyscope_play::{Material, PieceValues, Strategy};
use plyscope_report::Style;

use crate::style::{ChartStyle, FigureStyle};

/// A command that is one request.
#[derive(clap::Subcommand)]
pub(crate) enum Question {
    /// Check a rules file by random games, and print one of them
    Check(Check),
    /// Find the exact value of a position, and a best move
    Solve {
        #[command(flatten)]
        request: Solve,
        /// Solve every position of this file, each within --timeout: one a line, OBF, transcripts, PGN or SGF
        #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "moves", "proof"])]
        positions: Option<PathBuf>,
        /// Write a proof of the value, which `plyscope verify` checks
        #[arg(long, value_name = "FILE")]
        proof: Option<PathBuf>,
    },
    /// Find the exact value of every legal move, or estimate its chance
    Analyze {
        #[command(flatten)]
        request: Solve,
        #[command(flatten)]
        estimating: request::Estimating,
    },
    /// Count the won, lost and drawn positions of a game
    Census(Setup),
    /// Find the outcome class, nim-value or canonical form of a position, or of a sum
    Cgt {
        #[command(flatten)]
        request: Cgt,
        /// Add a position of any game, or with `start` its first; may be repeated
        #[arg(long, num_args = 2, value_names = ["GAME", "POSITION"], allow_hyphen_values = true)]
        plus: Vec<String>,
        #[command(flatten)]
        style: FigureStyle,
    },
    /// Count the move sequences of a given length
    Perft(request::Perft),
    /// Play uniformly random games, and time them
    Playouts(request::Playouts),
    /// Let the computer play itself, and measure the games
    Selfplay {
        /// Write games.csv, records.txt and summary.json here; the same command resumes a stopped run
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        #[command(flatten)]
        run: SelfPlay,
    },
    /// Measure B, D and sqrt(B)/D from files of recorded games
    Measure(Measure),
    /// Learn an evaluation of a game, or the piece values of a shogi variant
    Learn(Styled<Learn>),
    /// Write a designer's report on a game, or on what a change of its rules did
    Report(request::Report),
    /// Set several games side by side, by exact measures and by self-play
    Compare(Styled<Compare>),
    /// Run a study file: a sweep over game parameters
    Run(Styled<request::Study>),
    /// Write a page on which to click through a small game
    Explore(Explore),
    /// Draw a position with its move values as SVG, PDF or PNG
    Draw {
        #[command(flatten)]
        request: Draw,
        /// Write kanji on shogi pieces, in place of letters
        #[arg(long)]
        kanji: bool,
        #[command(flatten)]
        style: FigureStyle,
    },
    /// List who owns each vertex in the Voronoi game
    Owners(Owners),
    /// Check a proof from `solve --proof`, with the rules alone
    Verify(Verify),
    /// Split a solve, a self-play run or a study into shards that resume and run anywhere
    #[command(subcommand)]
    Job(JobStep),
    /// List what the cache folder holds, or clear it
    Cache {
        #[arg(value_parser = ["list", "clear"], default_value = "list")]
        action: String,
    },
}

#[derive(clap::Args)]
pub(crate) struct Styled<T: clap::Args> {
    #[command(flatten)]
    request: T,
    #[command(flatten)]
    style: ChartStyle,
}

#[derive(clap::Subcommand)]
pub(crate) enum JobStep {
    /// Make a job's folder
    New {
        /// The folder
        dir: PathBuf,
        #[command(subcommand)]
        kind: Box<JobKind>,
    },
    #[command(flatten)]
    Later(Job),
}

#[derive(clap::Subcommand)]
pub(crate) enum JobKind {
    /// An exact solve
    Solve {
        #[command(flatten)]
        setup: Setup,
        #[command(flatten)]
        split: Split,
    },
    /// A self-play run
    Selfplay {
        #[command(flatten)]
        shards: Shards,
        #[command(flatten)]
        run: SelfPlay,
    },
    /// A study file
    Study {
        /// The study file, as for `plyscope run`
        file: PathBuf,
    },
}

/// A run, with other ways to name its player.
#[derive(clap::Args)]
pub(crate) struct SelfPlay {
    #[command(flatten)]
    request: Play,
    /// Search this many plies ahead; 0 plays at random
    #[arg(long, value_name = "D", conflicts_with = "player")]
    depth: Option<u32>,
    /// Play by plain Monte Carlo tree search, with this many playouts a move
    #[arg(long, value_name = "N", conflicts_with_all = ["player", "depth", "Shogi"])]
    playouts: Option<u32>,
    #[command(flatten)]
    shogi: Option<Shogi>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Shogi family")]
#[group(conflicts_with = "player")]
struct Shogi {
    /// Piece values from `plyscope learn` [default: the variant's fixed values]
    #[arg(long, value_name = "FILE")]
    values: Option<PathBuf>,
    /// Plies of captures beyond the depth [default: 3]
    #[arg(long, value_name = "N")]
    quiescence: Option<u32>,
    /// In those plies, try only the moves that take the piece that has just moved
    #[arg(long)]
    recaptures: bool,
    /// The longest mate to look for, in plies [default: 5]
    #[arg(long, value_name = "N")]
    mate_plies: Option<u32>,
}

impl SelfPlay {
    fn request(self) -> Result<Play> {
        let short = self.playouts.map(Strategy::Playouts).or(self.depth.map(Strategy::Depth));
        let Some(shogi) = self.shogi else {
            return Ok(Play { player: self.request.player.or(short), ..self.request });
        };
        let mut material = Material::new(self.depth.unwrap_or(1));
        material.values = shogi.values.as_deref().map(PieceValues::read).transpose()?;
        material.quiescence = shogi.quiescence.unwrap_or(material.quiescence);
        material.recaptures = shogi.recaptures;
        material.mate_plies = shogi.mate_plies.unwrap_or(material.mate_plies);
        Ok(Play { player: Some(Strategy::Material(material)), ..self.request })
    }
}

/// The file that the user named, or else the default.
fn or(named: Option<Target>, default: &str) -> Option<Target> {
    named.or(Some(Target::Default(default.into())))
}

impl Question {
    pub(crate) fn request(self) -> Result<Request> {
        Ok(match self {
            Self::Check(request) => Request::Check(request),
            Self::Solve { request, positions: Some(file), .. } => {
                Request::SolvePositions(request, file)
            }
            Self::Solve { request, proof: Some(file), .. } => Request::Prove(request, file),
            Self::Solve { request, .. } => Request::Solve(request),
            Self::Analyze { request, estimating } if estimating.estimate => {
                Request::Estimate(request, estimating)
            }
            Self::Analyze { request, .. } => Request::Analyze(request),
            Self::Census(request) => Request::Census(request),
            Self::Cgt { request, plus, style } => {
                let term = |[game, position]: &[String; 2]| Setup {
                    position: Some(position.clone()).filter(|position| position != "start"),
                    ..Setup::new(game.as_str())
                };
                let plus = plus.as_chunks().0.iter().map(term).collect();
                Request::Cgt(Cgt { plus, style: style.style(), ..request })
            }
            Self::Perft(request) => Request::Perft(request),
            Self::Playouts(request) => Request::Playouts(request),
            Self::Selfplay { out, run } => Request::Selfplay(Play { out, ..run.request()? }),
            Self::Measure(request) => Request::Measure(request),
            Self::Learn(Styled { request, style }) => {
                let out = or(request.out, "values.toml");
                Request::Learn(Learn { out, style: style.style(), ..request })
            }
            Self::Report(mut request) => {
                request.out.get_or_insert("report".into());
                Request::Report(request)
            }
            Self::Compare(Styled { request, style }) => {
                let (table, figure) =
                    (or(request.table, "compare.csv"), or(request.figure, "compare.svg"));
                Request::Compare(Compare { table, figure, style: style.style(), ..request })
            }
            Self::Run(Styled { request, style }) => {
                Request::Study(request::Study { style: style.style(), ..request })
            }
            Self::Explore(request) => {
                Request::Explore(Explore { out: or(request.out, "explorer.html"), ..request })
            }
            Self::Draw { request, kanji, style } => {
                let style = Style { kanji, ..style.style() };
                Request::Draw(Draw { out: or(request.out, "position.svg"), style, ..request })
            }
            Self::Owners(request) => Request::Owners(request),
            Self::Verify(request) => Request::Verify(request),
            Self::Job(JobStep::Later(step)) => Request::Job(step),
            Self::Job(JobStep::New { dir, kind }) => {
                let work = match *kind {
                    JobKind::Solve { setup, split } => NewJob::Solve(setup, split),
                    JobKind::Selfplay { shards, run } => {
                        NewJob::SelfPlay(run.request()?, shards.shard_games)
                    }
                    JobKind::Study { file } => NewJob::Study(file),
                };
                Request::Job(Job::New(dir, work.into()))
            }
            Self::Cache { action } => Request::Cache { clear: action == "clear" },
        })
    }
}
