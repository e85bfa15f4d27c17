//! A study as a job: each shard is one cell.

use std::path::Path;

use plyscope_catalog::{AnyGame, Inputs};
use plyscope_core::{Monitor, Result};
use plyscope_store::{Owner, decode, encode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ledger::Ledger;
use super::work::{Kind, Manifest, Method, NewRound, Work, all_at_once};
use super::{JobResult, Known};
use crate::study::{Cell, CellResult, Files, MAX_FILE_BYTES, Plan};
use crate::{Lab, older};

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    text: String,
    inputs: Inputs,
    memory: usize,
    /// A spec for each revision of rules that the cells use. Version 1 has none, so all are tried.
    #[serde(default)]
    specs: Vec<String>,
    /// The text of the file of published figures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    published: Option<String>,
}

pub(super) struct Study {
    plan: Plan,
    inputs: Inputs,
    lab: Lab,
}

pub(super) fn manifest(lab: &Lab, file: &Path) -> Result<Manifest> {
    let text = plyscope_store::read_text(file, MAX_FILE_BYTES)?;
    let mut plan = Plan::parse(&text).map_err(|error| error.at(file.display()))?;
    let published = plan.load_published(file)?;
    let (mut inputs, mut games) = (Inputs::new(), Vec::<AnyGame>::new());
    for game in plan.cells.iter().flat_map(|cell| lab.open(&cell.spec)) {
        inputs.extend(game.provenance().inputs.clone());
        if games.iter().all(|other| other.provenance().revision != game.provenance().revision) {
            games.push(game);
        }
    }
    // A sweep may hold sizes that its game refuses, but if it holds no other, it is a mistake.
    if games.is_empty() {
        lab.open(&plan.cells[0].spec)?;
    }
    let specs = games.iter().filter_map(AnyGame::spec).map(String::from).collect();
    let kind = Kind::Study(Stored { text, inputs, memory: lab.resources.memory, specs, published });
    Ok(Manifest { kind, method: Some(Method::new(plan.cells[0].method(), &games)?) })
}

impl Stored {
    pub(super) fn open(self, lab: &Lab, method: Option<&Method>) -> Result<Study> {
        let (mut plan, mut lab) = (Plan::parse(&self.text)?, lab.clone());
        self.published.iter().try_for_each(|text| plan.set_published(text))?;
        let open = |spec: &str| lab.catalog.open_with_inputs(spec, &self.inputs);
        let games: Vec<AnyGame> = match method {
            Some(_) => self.specs.iter().map(|spec| open(spec)).collect::<Result<_>>()?,
            None => plan.cells.iter().flat_map(|cell| open(&cell.spec)).collect(),
        };
        Method::new(plan.cells[0].method(), &games)?.check(method)?;
        lab.resources.memory = self.memory;
        Ok(Study { plan, inputs: self.inputs, lab })
    }
}

impl Study {
    fn open(&self, spec: &str) -> Result<AnyGame> {
        self.lab.catalog.open_with_inputs(spec, &self.inputs)
    }
}

impl Work for Study {
    fn plan(&self, ledger: &Ledger, _: usize) -> Result<Option<NewRound>> {
        let named = |cell: &Cell| {
            self.open(&cell.spec).map_or(cell.clone(), |game| cell.with_player(&game))
        };
        all_at_once(ledger, self.plan.cells.iter().map(named))
    }

    fn answer(&self, task: &Value, monitor: &Monitor) -> Result<Value> {
        let cell: Cell =
            decode(task).or_else(|_| older::shard_cell(task, |spec| self.open(spec)))?;
        let result = match self.open(&cell.spec) {
            Ok(game) => self.lab.watched_by(monitor.clone()).run_cell(&cell, &game)?,
            Err(refusal) => CellResult::Refused(refusal.to_string()),
        };
        // A cell that was cut short by the job's end, not by its own limit, is still to do.
        monitor.check()?;
        encode(&result)
    }

    fn progress(&self, ledger: &Ledger) -> Result<(Known, String)> {
        let (done, cells) = (ledger.results().count(), self.plan.cells.len());
        Ok((Known::Cells { done, cells }, format!("{done} of {cells} cells run")))
    }

    fn conclude(&self, ledger: &Ledger, output: &Path, owner: Owner) -> Result<JobResult> {
        let results =
            ledger.results().map(|result| decode(&result.answer)).collect::<Result<Vec<_>>>()?;
        let files = Files::claim(output, owner, &self.plan)?;
        let study = self.lab.conclude_study(&self.plan, &results, output, &files)?;
        Ok(JobResult::Study { done: results.len(), study: Box::new(study) })
    }
}
