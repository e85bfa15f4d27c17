//! Every question that Plyscope answers: a [`Request`] in, an [`Answer`] out.
//!
//! The command line, Python, a study's cell and a job's shard all call [`Lab::ask`]. Each question
//! is also a method, for an answer of its own type.
//!
//! ```
//! use plyscope_lab::{Lab, Request, Setup, Solve};
//!
//! let lab = Lab::default();
//! let setup = Setup::new(lab.open("hex:3x3")?).after("b1");
//! assert_eq!(lab.solve(&Solve::new(setup))?.proven.value, Some(1));
//!
//! let request: Request = serde_json::from_str(r#"{"solve": {"setup": {"game": "hex:3x3"}}}"#)?;
//! assert_eq!(serde_json::to_value(lab.ask(&request)?)?["value"], 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ask;
mod cache;
mod cgt;
mod check;
mod compare;
mod dataset;
mod distance;
mod draw;
mod estimate;
mod evaluation;
mod explore;
mod grade;
mod job;
mod learn;
mod measure;
mod older;
mod owners;
mod perft;
mod playouts;
mod positions;
mod proof;
mod reading;
mod report;
pub mod request;
mod retrograde;
mod sample;
mod selfplay;
mod solve;
mod study;
mod target;
mod valuation;
pub mod verdict;

use std::time::Duration;

use plyscope_catalog::{AnyGame, Catalog};
use plyscope_core::{Error, Event, Monitor, Result};
use plyscope_solvers::Resources;

pub use ask::Answer;
pub use cache::{CacheEntry, Cached};
pub use cgt::{GameValue, RegionValue, SumValue};
pub use check::{Checked, SampleGame};
pub use compare::{Comparison, Findings};
pub use dataset::Dataset;
pub use draw::Drawn;
pub use estimate::Chance;
pub use evaluation::EvaluationLearnt;
pub use explore::Explorer;
pub use grade::{Graded, GradedMove};
pub use job::{JobResult, JobStatus, Known, Projection, ShardDone};
pub use learn::{PieceWorth, ValuesLearnt};
pub use measure::{Measured, RecordError};
pub use owners::{OwnedVertex, Territories};
pub use perft::{MoveCount, Perft};
pub use playouts::Playouts;
pub use positions::{PositionError, PositionValue, SolvedPositions};
pub use proof::{ProofFile, Proved, Verified};
pub use reading::Reading;
pub use report::{Course, GameReport, Reported, RuleUse, Rung, Size};
pub use request::{
    Cgt, Compare, Draw, Estimating, Explore, Grade, INTERRUPTED, Learn, Limits, Measure, NewJob,
    Owners, Play, Quantity, Report, Request, Setup, Solve, Source, Split, Start, parse_duration,
    parse_memory, stop_on_ctrl_c, thread_pool, usual_cache_dir,
};
pub use retrograde::{BestPlay, Census};
pub use selfplay::Played;
pub use solve::WarmSolver;
pub use study::StudyResults;
pub use target::Target;
pub use valuation::{MaxN, MoveValue, Proven, SeatValue, Valuation};

/// The revision of the exact methods. Raise it when a stored value or measure could be wrong, or a
/// stored move not among the best. That of games that can repeat is one more.
const METHOD: u32 = 1;

/// What every question needs. Work runs on rayon's current thread pool.
#[derive(Clone, Default)]
pub struct Lab {
    /// The games that specs can name.
    pub catalog: Catalog,
    /// Games that no spec names, which a request gives by [their number](Source::Handle).
    pub handles: Vec<AnyGame>,
    /// What solvers may use.
    pub resources: Resources,
    /// A table to keep from one `solve` or `analyze` to the next, all of which are of one game.
    pub warm: Option<WarmSolver>,
    /// Hears of progress, and stops the work.
    pub monitor: Monitor,
}

impl Lab {
    /// Opens a game, and tells the monitor how its files were read.
    pub fn open(&self, spec: &str) -> Result<AnyGame> {
        let game = self.catalog.open(spec)?;
        game.notes().iter().for_each(|note| self.monitor.report(Event::Note(note)));
        Ok(game)
    }

    /// The same lab under another monitor.
    #[must_use]
    pub fn watched_by(&self, monitor: Monitor) -> Self {
        Self { monitor, ..self.clone() }
    }

    /// The lab for a part of the work, which has its own time limit, from now, and count of nodes.
    #[must_use]
    pub fn within(&self, timeout: Option<Duration>) -> Self {
        self.watched_by(self.monitor.part(timeout))
    }

    fn stage(&self, stage: &str) {
        self.monitor.report(Event::Stage(stage));
    }

    fn warn(&self, warning: &str) {
        self.monitor.report(Event::Warning(warning));
    }
}

/// Does `work`, and says whether it was stopped. What it has done by then stands.
fn until_stopped(work: impl FnOnce() -> Result<()>) -> Result<bool> {
    match plyscope_catalog::foreign::guard(work) {
        Err(Error::Stopped) => Ok(true),
        ended => ended.map(|()| false),
    }
}
