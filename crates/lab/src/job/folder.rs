//! A job on disk:
//!
//! ```text
//! manifest.json       the work; its checksum is the job's identity
//! rounds/ROUND.json   the planner's state, the answers that were new to it, and its tasks
//! shards/NAME.json    one task: with the manifest, all that running it takes
//! results/NAME.json   its result
//! pending.txt         the names of the shards to run, as of the last merge
//! ```

use std::path::{Path, PathBuf};
use std::time::Instant;

use cpu_time::ThreadTime;
use plyscope_core::{Error, Monitor, Result};
use plyscope_store::{Store, claim_document, digest, encode, read_document};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ledger::{Ledger, Shard, ShardResult};
use super::work::NewRound;

const MANIFEST: &str = "manifest.json";
const MANIFEST_KIND: &str = "job-manifest";
/// What a job writes beside its manifest.
const OWN_NAMES: [&str; 5] = ["rounds", "shards", "results", "pending.txt", "output"];

/// A job's folder.
pub struct Job {
    pub folder: PathBuf,
    /// What the manifest says is to be done.
    pub work: Value,
    /// Hears of damaged files, and stops the shards.
    pub monitor: Monitor,
    identity: String,
}

#[derive(Serialize, Deserialize)]
struct StoredRound {
    state: Value,
    tasks: Vec<Value>,
    /// The shards, counted from the job's first, whose answers were new to the planner. Earlier
    /// releases waited for all, and state none.
    heard: Option<Vec<usize>>,
    #[serde(default)]
    seconds: f64,
}

#[derive(Serialize, Deserialize)]
struct StoredResult {
    /// The digest of the task, so that a result cannot pass for another shard's.
    task: String,
    #[serde(rename = "outcome")]
    result: ShardResult,
}

impl Job {
    /// Starts a job in `folder`, or opens whichever job is there.
    pub fn create(folder: &Path, work: &Value, monitor: &Monitor) -> Result<Self> {
        let path = folder.join(MANIFEST);
        let in_the_way = OWN_NAMES.iter().map(|name| folder.join(name)).find(|own| own.exists());
        if let Some(own) = in_the_way.filter(|_| !path.exists()) {
            return Err(Error::invalid(format!(
                "{} is in a job's way; choose another folder",
                own.display()
            )));
        }
        claim_document(&path, MANIFEST_KIND, work)?;
        Self::open(folder, monitor)
    }

    /// Opens the job in `folder`.
    pub fn open(folder: &Path, monitor: &Monitor) -> Result<Self> {
        let path = folder.join(MANIFEST);
        let work = read_document(&path, MANIFEST_KIND)?.ok_or_else(|| match path.exists() {
            true => Error::invalid("this is damaged, or no job's manifest").at(path.display()),
            false => {
                Error::invalid(format!("{} is no job: it has no {MANIFEST}", folder.display()))
            }
        })?;
        Ok(Self { folder: folder.into(), identity: digest(&work), work, monitor: monitor.clone() })
    }

    /// Checks that the folder takes files, and clears the drafts of killed runs.
    pub fn check_folders(&self) -> Result<()> {
        let inner = OWN_NAMES.iter().map(|name| self.folder.join(name)).filter(|own| own.is_dir());
        inner
            .chain([self.folder.clone()])
            .try_for_each(|folder| plyscope_store::check_folder(&folder))
    }

    /// Reads the rounds and results. What is damaged counts as not done, with a warning.
    pub fn load(&self) -> Result<Ledger> {
        let mut ledger = Ledger::default();
        while !ledger.has_ended()
            && let Some(stored) = self.store("round", &round_name(&ledger)).last(&self.monitor)?
        {
            self.enter(&mut ledger, stored)?;
        }
        Ok(ledger)
    }

    /// Records the next round, which took `seconds` to plan. One without tasks ends the job.
    pub fn add_round(&self, ledger: &mut Ledger, round: NewRound, seconds: f64) -> Result<()> {
        let ((state, tasks), heard) = (round, Some(ledger.heard[ledger.news()].to_vec()));
        let stored = StoredRound { state, tasks, heard, seconds };
        self.store("round", &round_name(ledger)).write(encode(&stored)?)?;
        self.enter(ledger, stored)
    }

    /// Writes the file of each pending shard, and the list of them.
    pub fn publish_pending(&self, ledger: &Ledger) -> Result<()> {
        let mut list = String::new();
        for Shard { name, task, .. } in ledger.pending().map(|shard| &ledger.shards[shard]) {
            if self.store("shard", name).last::<Value>(&self.monitor)?.as_ref() != Some(task) {
                self.store("shard", name).write(task.clone())?;
            }
            list += &format!("{name}\n");
        }
        plyscope_store::write(&self.folder.join("pending.txt"), list)
    }

    /// The task of a shard that [`publish_pending`](Self::publish_pending) has written.
    pub fn task(&self, name: &str) -> Result<Value> {
        let is_name = name.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        let task = if is_name { self.store("shard", name).last(&self.monitor)? } else { None };
        task.ok_or_else(|| {
            Error::invalid(format!(
                "{} has no whole shard `{name}`; a merge writes those that are due",
                self.folder.display()
            ))
        })
    }

    /// Answers a shard's task by `answer` and stores the result, unless it is stored already.
    pub fn run(
        &self,
        name: &str,
        task: &Value,
        answer: impl FnOnce(&Monitor) -> Result<Value>,
    ) -> Result<ShardResult> {
        if let Some(result) = self.result(name, task)? {
            return Ok(result);
        }
        let (monitor, started, cpu) = (self.monitor.part(None), Instant::now(), ThreadTime::now());
        let answer = answer(&monitor)?;
        let seconds = match rayon::current_num_threads() {
            1 => cpu.elapsed().as_secs_f64(),
            threads => started.elapsed().as_secs_f64() * threads as f64,
        };
        let result = ShardResult { answer, nodes: monitor.nodes(), seconds };
        let stored = StoredResult { task: digest(task), result };
        self.store("result", name).write(encode(&stored)?)?;
        Ok(stored.result)
    }

    fn enter(&self, ledger: &mut Ledger, stored: StoredRound) -> Result<()> {
        let round = round_name(ledger);
        let shard = |(index, task): (usize, Value)| {
            let name = format!("{round}-{index:05}");
            Ok(Shard { result: self.result(&name, &task)?, name, task, was_used: false })
        };
        let shards = stored.tasks.into_iter().enumerate().map(shard).collect::<Result<_>>()?;
        let heard = stored.heard.unwrap_or_else(|| ledger.out.iter().copied().collect());
        ledger.add_round(stored.state, &heard, stored.seconds, shards);
        Ok(())
    }

    fn result(&self, name: &str, task: &Value) -> Result<Option<ShardResult>> {
        let stored: Option<StoredResult> = self.store("result", name).last(&self.monitor)?;
        Ok(stored.filter(|stored| stored.task == digest(task)).map(|stored| stored.result))
    }

    /// Every file but the manifest names the job that it belongs to.
    fn store(&self, kind: &str, name: &str) -> Store {
        let path = self.folder.join(format!("{kind}s")).join(format!("{name}.json"));
        Store::new(path, &format!("job-{kind}"), &self.identity)
    }
}

/// The name of the round that comes after those of `ledger`.
fn round_name(ledger: &Ledger) -> String {
    format!("{:05}", ledger.rounds.len())
}
