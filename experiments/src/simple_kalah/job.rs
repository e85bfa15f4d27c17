//! A board that takes most of an hour, as a job that resumes where it was stopped.

use std::path::Path;

use plyscope_core::{Error, Result, Score};
use plyscope_lab::{JobResult, Lab, NewJob, Proven, Setup, Split};
use serde::{Deserialize, Serialize};

/// The ply of the shards. At 6x6 it gives about two thousand, each a checkpoint.
const DEPTH: u32 = 8;

/// A finished job, and what it cost.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Solved {
    pub game: String,
    pub value: Score,
    pub best_move: Option<String>,
    pub shards: usize,
    pub nodes: u64,
    pub seconds: f64,
}

/// Solves the start of `game` from the solver's own guess, in a folder under `work`.
pub(super) fn solve(lab: &Lab, game: &str, work: &Path) -> Result<Solved> {
    // A job's memory is part of its identity.
    let folder =
        work.join(format!("{}-{}", game.replace([':', ',', '='], "-"), lab.resources.memory));
    let split = Split { depth: DEPTH, width: 1, ..Split::default() };
    lab.new_job(&folder, &NewJob::Solve(Setup::new(game), split))?;
    let status = lab.run_job(&folder, true)?;
    let Some(JobResult::Solve { proven: Proven { value: Some(value), .. }, best_move }) =
        status.result
    else {
        return Err(Error::Stopped);
    };
    let (shards, nodes, seconds) = (status.done, status.nodes, status.seconds);
    Ok(Solved { game: game.into(), value, best_move, shards, nodes, seconds })
}

#[cfg(test)]
mod tests {
    use plyscope_solvers::Resources;

    use super::*;

    #[test]
    fn a_job_gives_the_margin_and_is_not_run_twice() {
        let work = tempfile::tempdir().unwrap();
        let lab = Lab { resources: Resources::new(16 << 20), ..Lab::default() };
        for (game, value) in [("kalah:5x2", 0), ("kalah:5x2,capture=nonempty", 2)] {
            let [first, again] = [(); 2].map(|()| solve(&lab, game, work.path()).unwrap());
            assert_eq!((first.value, again.value), (value, value));
            assert_eq!((first.shards, first.seconds), (again.shards, again.seconds));
        }
    }
}
