//! A solve as a job: each shard is one null-window test.

use std::mem::replace;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use plyscope_catalog::{AnyGame, AnyPosition, Inputs};
use plyscope_core::{Game, Monitor, Result};
use plyscope_report::{Table, row};
use plyscope_solvers::{Bounds, Resources, Solver};
use plyscope_store::{Output, Owner, decode, encode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::attempt::{Attempt, Test};
use super::frontier::{Frontier, Stage};
use super::ledger::{Ledger, Shard};
use super::work::{Kind, Manifest, Method, NewRound, Work};
use super::{JobResult, Known, unplanned};
use crate::request::portable;
use crate::{Lab, METHOD, Setup, Source, Split, Start};

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    setup: Setup,
    inputs: Inputs,
    memory: usize,
    #[serde(rename = "shape")]
    split: Split,
}

pub(super) struct Solve {
    game: AnyGame,
    root: AnyPosition,
    resources: Resources,
    /// The coordinator's. Each shard has its own.
    monitor: Monitor,
    split: Split,
    planning: Mutex<Planning>,
    /// The solver that answers every shard. Without one, each has a table of its own.
    shared: OnceLock<Arc<Solver<AnyGame>>>,
    /// Whether the job has its answer, so that the shards still running may give up.
    is_solved: AtomicBool,
}

#[derive(Default)]
struct Planning {
    frontier: Option<Frontier>,
    /// How many of the ledger's shards the frontier knows of.
    shards: usize,
    /// How many of the ledger's answers it has.
    answers: usize,
}

pub(super) fn manifest(lab: &Lab, setup: &Setup, split: &Split) -> Result<Manifest> {
    let start = lab.start(setup)?;
    start.game.require_solver()?;
    start.without_history()?;
    let (spec, inputs) = portable(&start.game)?;
    let kind = Kind::Solve(Stored {
        setup: Setup { game: Source::Spec(spec), ..setup.in_notation(&start) },
        inputs,
        memory: lab.resources.memory,
        split: Split { width: split.width.max(1), ..split.clone() },
    });
    Ok(Manifest { kind, method: Some(Method::new(METHOD, [&start.game])?) })
}

impl Stored {
    pub(super) fn open(self, lab: &Lab, method: Option<&Method>) -> Result<Solve> {
        let Self { setup, inputs: files, memory, split } = self;
        let Source::Spec(spec) = setup.game else { return Err(unplanned()) };
        let Start { game, line } =
            lab.start(&Setup { game: Source::Kept { spec, files }, ..setup })?;
        Method::new(METHOD, [&game])?.check(method)?;
        let (root, monitor) = (line.last().clone(), lab.monitor.clone());
        let resources = Resources::new(memory).with_cache_dir(lab.resources.cache_dir.clone());
        let (planning, shared, is_solved) = Default::default();
        Ok(Solve { game, root, resources, monitor, split, planning, shared, is_solved })
    }
}

fn last_stage(ledger: &Ledger) -> Result<Option<Stage>> {
    ledger.rounds.last().map(|round| decode(&round.state)).transpose()
}

impl Solve {
    fn solver(&self, monitor: &Monitor) -> Result<Arc<Solver<AnyGame>>> {
        let new = || self.game.solver(&self.root, &self.resources, monitor).map(Arc::new);
        self.shared.get().cloned().map_or_else(new, Ok)
    }

    /// A solver for the coordinator to keep.
    fn lasting_solver(&self) -> Result<Arc<Solver<AnyGame>>> {
        // A database is surely in the cache, for shards to share, once its solver is gone.
        drop(self.solver(&self.monitor)?);
        self.solver(&self.monitor)
    }
}

impl Work for Solve {
    fn share_table(&self) -> Result<()> {
        _ = self.shared.set(self.lasting_solver()?);
        Ok(())
    }

    fn plan(&self, ledger: &Ledger, threads: usize) -> Result<Option<NewRound>> {
        let Planning { frontier, shards, answers } =
            &mut *self.planning.lock().unwrap_or_else(PoisonError::into_inner);
        let frontier = match frontier {
            Some(frontier) => frontier,
            empty => {
                let (solver, last) = (self.lasting_solver()?, last_stage(ledger)?);
                let (root, split) = (self.root.clone(), self.split.clone());
                empty.insert(Frontier::new(solver, root, split, last, &self.monitor)?)
            }
        };
        for &shard in ledger.out.range(replace(shards, ledger.shards.len())..) {
            frontier.hand_out(shard, &decode(&ledger.shards[shard].task)?)?;
        }
        for &shard in &ledger.heard[replace(answers, ledger.heard.len())..] {
            let Shard { task, result, .. } = &ledger.shards[shard];
            let result = result.as_ref().ok_or_else(unplanned)?;
            frontier.learn(shard, &decode(task)?, &decode(&result.answer)?, result.nodes)?;
        }
        let is_serial = self.shared.get().is_some() || self.split.width <= 1;
        let cores = if is_serial { 1 } else { self.split.width.max(threads) };
        let tests = frontier.plan(cores, &self.monitor)?;
        self.is_solved.store(tests.is_none(), Relaxed);
        if tests.as_ref().is_some_and(Vec::is_empty) {
            return Ok(None);
        }
        let tasks = tests.iter().flatten().map(encode).collect::<Result<_>>()?;
        Ok(Some((encode(&frontier.stage)?, tasks)))
    }

    fn answer(&self, task: &Value, monitor: &Monitor) -> Result<Value> {
        monitor.check()?;
        let (solver, test): (_, &Test) = (&self.solver(monitor)?, &decode(task)?);
        let (depth, is_needless) = (self.split.depth as usize, &self.is_solved);
        encode(&Attempt { solver, test, depth, is_needless, monitor }.answer(&self.root)?)
    }

    fn progress(&self, ledger: &Ledger) -> Result<(Known, String)> {
        let stage = last_stage(ledger)?;
        let bounds = stage.as_ref().map_or(Bounds::within(self.game.max_score()), Stage::bounds);
        let known = Known::Value {
            proven: bounds.into(),
            best_move: stage.and_then(|stage| stage.best_move),
        };
        let title = if bounds.value().is_some() { "value" } else { "proven bounds" };
        Ok((known, format!("{}: {title} {bounds}", self.game.name())))
    }

    fn conclude(&self, ledger: &Ledger, output: &Path, owner: Owner) -> Result<JobResult> {
        let stage = last_stage(ledger)?.ok_or_else(unplanned)?;
        let mut table = Table::new(["game", "position", "value", "best_move"]);
        table.push(row![
            self.game.name(),
            self.game.position_text(&self.root),
            stage.lower,
            stage.best_move.clone()
        ]);
        Output::claim(output.join("result.csv"), owner)?.write(table.csv())?;
        Ok(JobResult::Solve { proven: stage.bounds().into(), best_move: stage.best_move })
    }
}
