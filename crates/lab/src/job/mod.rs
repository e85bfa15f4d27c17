//! Long work as a folder of shards that can run anywhere, in any order, and resume.

mod attempt;
mod coordinator;
mod folder;
mod frontier;
mod ledger;
mod need;
mod replay;
mod selfplay;
mod solve;
mod study;
#[cfg(test)]
mod tests;
mod tree;
mod work;

use std::path::Path;

use plyscope_catalog::foreign::guard;
use plyscope_core::{Error, Result};
use plyscope_store::{decode, encode};
use serde::Serialize;

use self::coordinator::Coordinator;
use self::folder::Job;
use self::work::Manifest;
use crate::{Lab, NewJob, Played, Proven, Split, StudyResults};

/// Where a job stands.
#[derive(Serialize)]
#[non_exhaustive]
pub struct JobStatus {
    /// Where it is.
    pub folder: String,
    /// Whether nothing is left to plan or to run.
    pub finished: bool,
    /// What is known so far.
    pub known: Known,
    /// The rounds planned.
    pub rounds: usize,
    /// The shards done.
    pub done: usize,
    /// The names of those that are due.
    pub pending: Vec<String>,
    /// The positions that the shards have searched.
    pub nodes: u64,
    /// Their time on one core.
    pub seconds: f64,
    /// The coordinator's CPU time.
    pub planning_seconds: f64,
    /// Their time on more cores, by replay.
    pub projections: Vec<Projection>,
    /// All this in two lines.
    pub summary: String,
    /// The answer, once a run or a merge has written it to `output`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<JobResult>,
}

/// What a job has found so far.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[allow(missing_docs)]
pub enum Known {
    /// Of a solve.
    Value {
        #[serde(flatten)]
        proven: Proven,
        best_move: Option<String>,
    },
    /// Of self-play.
    Games { played: u64, games: u64 },
    /// Of a study.
    Cells { done: usize, cells: usize },
}

/// A finished job's answer.
#[derive(Serialize)]
#[serde(untagged)]
#[allow(missing_docs)]
pub enum JobResult {
    /// Of a solve.
    Solve {
        #[serde(flatten)]
        proven: Proven,
        best_move: Option<String>,
    },
    /// Of self-play.
    SelfPlay(Box<Played>),
    /// Of a study.
    Study {
        done: usize,
        #[serde(flatten)]
        study: Box<StudyResults>,
    },
}

/// How long the finished shards would take.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Projection {
    /// On this many cores.
    pub cores: u32,
    /// The time.
    pub seconds: f64,
}

/// The cost of a shard whose result is stored.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ShardDone {
    /// Its name.
    pub shard: String,
    /// The positions searched.
    pub nodes: u64,
    /// The time taken.
    pub seconds: f64,
}

impl Lab {
    /// Makes a job's folder. If the same job is there already, it is kept as it stands.
    pub fn new_job(&self, folder: &Path, work: &NewJob) -> Result<JobStatus> {
        let manifest = match work {
            NewJob::Solve(_, Split { depth: 0 | 41.., .. }) => {
                Err(Error::invalid("a solve's shards start 1 to 40 plies down"))
            }
            NewJob::Solve(_, Split { shard_nodes: Some(0), .. }) | NewJob::SelfPlay(_, 0) => {
                Err(Error::invalid("a shard needs at least one node or game"))
            }
            NewJob::Solve(setup, split) => solve::manifest(self, setup, split),
            NewJob::SelfPlay(request, shard_games) => {
                selfplay::manifest(self, request, *shard_games)
            }
            NewJob::Study(file) => study::manifest(self, file),
        }?;
        let job = Job::create(folder, &encode(&manifest)?, &self.monitor)?;
        if encode(&decode::<Manifest>(&job.work)?.kind)? != encode(&manifest.kind)? {
            return Err(Error::invalid(format!("{} holds another job", folder.display())));
        }
        Coordinator::new(job, self)?.status(&[])
    }

    /// Runs shards on the pool's threads, until the job is finished or stopped. With
    /// `shares_table`, those of a solve run one at a time on all threads, with one table.
    pub fn run_job(&self, folder: &Path, shares_table: bool) -> Result<JobStatus> {
        Coordinator::new(Job::open(folder, &self.monitor)?, self)?.run(shares_table)
    }

    /// Takes in the results, then plans more shards or writes the output.
    pub fn merge_job(&self, folder: &Path) -> Result<JobStatus> {
        Coordinator::new(Job::open(folder, &self.monitor)?, self)?.merge()
    }

    /// Changes nothing, and projects the job's time on each number of `cores`.
    pub fn job_status(&self, folder: &Path, cores: &[u32]) -> Result<JobStatus> {
        if cores.contains(&0) {
            return Err(Error::invalid("a projection needs at least one core"));
        }
        Coordinator::new(Job::open(folder, &self.monitor)?, self)?.status(cores)
    }

    /// Runs one shard on one thread. The folder needs only the manifest and the shard's own file.
    pub fn run_shard(&self, folder: &Path, name: &str) -> Result<ShardDone> {
        let (job, name) = (Job::open(folder, &self.monitor)?, name.trim());
        let task = job.task(name)?;
        let result = alone(|| {
            let work = Manifest::open(&job, self)?;
            job.run(name, &task, |monitor| work.answer(&task, monitor))
        })?;
        Ok(ShardDone { shard: name.into(), nodes: result.nodes, seconds: result.seconds })
    }
}

/// Runs a shard on one thread, so that its time is that of one core.
fn alone<T: Send>(shard: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    crate::thread_pool(1)?.install(|| guard(shard))
}

fn unplanned() -> Error {
    Error::invalid("the job's rounds do not fit its manifest")
}
