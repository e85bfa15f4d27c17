//! What the kinds of job have in common.

use std::path::Path;
use std::sync::Arc;

use plyscope_catalog::AnyGame;
use plyscope_core::{Error, Monitor, Result};
use plyscope_store::{Owner, Revision, decode, encode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::folder::Job;
use super::ledger::Ledger;
use super::{JobResult, Known, selfplay, solve, study};
use crate::Lab;

/// The body of manifest.json. It stands alone: users' files are inside it.
#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    #[serde(flatten)]
    pub(super) kind: Kind,
    /// Version 1 states none.
    pub(super) method: Option<Method>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Kind {
    Solve(solve::Stored),
    Selfplay(selfplay::Stored),
    Study(study::Stored),
}

/// The revisions of the code that decides a job's answers.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Method {
    task: u32,
    /// Those of its games' rules, but for first ones.
    rules: Vec<Revision>,
}

impl Method {
    pub(super) fn new<'a>(task: u32, games: impl IntoIterator<Item = &'a AnyGame>) -> Result<Self> {
        let mut rules = games
            .into_iter()
            .map(|game| game.provenance().revision())
            .collect::<Result<Vec<_>>>()?;
        rules.retain(|revision| *revision != Revision::first());
        rules.dedup();
        Ok(Self { task, rules })
    }

    /// Refuses a worker whose method is not the job's.
    pub(super) fn check(&self, jobs: Option<&Self>) -> Result<()> {
        if self == jobs.unwrap_or(&Self { task: 1, rules: Vec::new() }) {
            return Ok(());
        }
        Err(Error::invalid(
            "this program's rules or method differ from the job's, so their results cannot be mixed; \
             use the program that made the job, or make a new job",
        ))
    }
}

impl Manifest {
    pub(super) fn open(job: &Job, lab: &Lab) -> Result<Arc<dyn Work>> {
        let Self { kind, method } = decode(&job.work)?;
        Ok(match kind {
            Kind::Solve(stored) => Arc::new(stored.open(lab, method.as_ref())?),
            Kind::Selfplay(stored) => Arc::new(stored.open(lab, method.as_ref())?),
            Kind::Study(stored) => Arc::new(stored.open(lab, method.as_ref())?),
        })
    }
}

/// The state and the tasks of a round.
pub(super) type NewRound = (Value, Vec<Value>);

/// The plan of work whose `tasks` are all known at the start.
pub(super) fn all_at_once<T: Serialize>(
    ledger: &Ledger,
    tasks: impl Iterator<Item = T>,
) -> Result<Option<NewRound>> {
    if !ledger.rounds.is_empty() {
        return Ok(ledger.out.is_empty().then(NewRound::default));
    }
    Ok(Some((Value::Null, tasks.map(|task| encode(&task)).collect::<Result<_>>()?)))
}

pub(super) trait Work: Send + Sync {
    /// The state and tasks of a new round, if the answers heard call for one. A round without tasks
    /// ends the job. Shards run meanwhile, on `threads` if they run in this process.
    fn plan(&self, ledger: &Ledger, threads: usize) -> Result<Option<NewRound>>;

    /// Makes the tasks that follow share one table.
    fn share_table(&self) -> Result<()> {
        Err(Error::invalid("--share-table is for a solve, and this job is not one"))
    }

    /// Does one task.
    fn answer(&self, task: &Value, monitor: &Monitor) -> Result<Value>;

    /// What is known so far, and a line that says it.
    fn progress(&self, ledger: &Ledger) -> Result<(Known, String)>;

    /// Writes a finished job's files into `output`, which `owner` may replace.
    fn conclude(&self, ledger: &Ledger, output: &Path, owner: Owner) -> Result<JobResult>;
}
