//! Studies: one task on every combination of some parameters.

mod cell;
mod figure;
mod games;
mod parameter;
mod plan;
mod published;
mod results;
#[cfg(test)]
mod tests;

use std::path::Path;

use plyscope_core::{Error, Result};
use plyscope_report::{Figure, Table};
use plyscope_store::{Owner, encode};
use serde::Serialize;

pub(crate) use self::cell::{Cell, CellResult};
pub(crate) use self::plan::Plan;
pub(crate) use self::results::Files;
use crate::target::shown;
use crate::verdict::Verdicts;
use crate::{Lab, older, request};

pub(crate) const MAX_FILE_BYTES: u64 = 1 << 20;
const CELLS: &str = "cells";

/// What a study has found.
#[derive(Serialize)]
#[non_exhaustive]
pub struct StudyResults {
    /// How many cells it has.
    pub cells: usize,
    /// How many are finished.
    pub finished: usize,
    /// How many of those an earlier run had finished.
    pub kept: usize,
    /// How many were stopped or not begun.
    pub unfinished: usize,
    /// How many have only bounds, for the reason in their row.
    pub undecided: usize,
    /// How many name no game or position.
    pub refused: usize,
    /// Where its files are.
    pub folder: String,
    /// Their names.
    pub files: Vec<&'static str>,
    /// The verdicts on the published figures, if it names any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdicts: Option<Verdicts>,
    /// The title and the chosen measure.
    #[serde(skip)]
    pub heading: String,
    /// Every finding, as in `results.csv`.
    #[serde(skip)]
    pub tidy: Table,
    /// The chosen measure, a cell each.
    #[serde(skip)]
    pub grid: Table,
    /// The same as a figure.
    #[serde(skip)]
    pub figure: Figure,
}

impl StudyResults {
    /// One sentence on whether the published findings survive.
    pub fn finding(&self) -> Option<String> {
        self.verdicts.as_ref().map(published::sentence)
    }
}

impl Lab {
    /// Runs a study. The cells that are finished in its folder are not run again.
    pub fn study(
        &self,
        request::Study { file, out, style }: &request::Study,
    ) -> Result<StudyResults> {
        let text = plyscope_store::read_text(file, MAX_FILE_BYTES)?;
        let mut plan = Plan::parse(&text).map_err(|error| error.at(file.display()))?;
        plan.load_published(file)?;
        style.check()?;
        plan.style = style.clone().or(plan.style);
        let mut name = file.file_stem().unwrap_or_default().to_owned();
        name.push("-results");
        let folder = out.clone().unwrap_or_else(|| file.with_file_name(name));
        plyscope_store::check_folder(&folder)?;
        let files = Files::claim(&folder, owner(file, &folder), &plan)?;

        let (mut results, mut kept) = (Vec::new(), 0);
        for (index, cell) in plan.cells.iter().enumerate() {
            self.stage(&format!("cell {} of {}, {}", index + 1, plan.cells.len(), cell.spec));
            let (result, was_finished) = self.resume_cell(cell, &folder.join(CELLS), &files)?;
            results.push(result);
            kept += usize::from(was_finished);
        }
        let refusals = results
            .iter()
            .enumerate()
            .filter_map(|(index, result)| Some((index, result.refusal()?)));
        let refusals: Vec<(usize, &str)> = refusals.collect();
        if refusals.len() == results.len() {
            return Err(
                Error::invalid(format!("no cell can be run: {}", refusals[0].1)).at(file.display())
            );
        }
        for (index, cause) in &refusals {
            self.warn(&format!("{} is left out: {cause}", plan.describe(*index)));
        }
        Ok(StudyResults { kept, ..self.conclude_study(&plan, &results, &folder, &files)? })
    }

    /// Writes a study's files from a result for each cell.
    pub(crate) fn conclude_study(
        &self,
        plan: &Plan,
        results: &[CellResult],
        folder: &Path,
        files: &Files,
    ) -> Result<StudyResults> {
        let rows = results::rows(plan, results);
        let finished = results.iter().filter(|result| result.is_finished()).count();
        let refused = results.iter().filter_map(CellResult::refusal).count();
        let undecided = results.iter().filter(|result| result.status() == "undecided").count();
        let verdicts = plan.published.as_ref().map(|published| published.judge(plan, results));
        let more = published::FILES.into_iter().filter(|_| verdicts.is_some());
        let (grid, figure) = (results::grid(plan, &rows), figure::draw(plan, &rows));
        self.check_labels(&plan.style, |style| {
            Ok(grid.styled(style)?.text() + &figure.styled(style)?.to_json())
        })?;
        let study = StudyResults {
            cells: results.len(),
            finished,
            kept: 0,
            unfinished: results.len() - finished - refused - undecided,
            undecided,
            refused,
            folder: shown(folder),
            files: results::FILES.into_iter().chain(more).collect(),
            verdicts,
            heading: plan.heading(),
            tidy: results::tidy(plan, results),
            grid: grid.styled(&plan.style)?,
            figure: figure.styled(&plan.style)?,
        };
        files.write(self, plan, &study).map(|()| study)
    }

    /// A cell's result, and whether an earlier run had finished it. After a stop nothing more is
    /// computed, but what earlier runs kept is still gathered.
    fn resume_cell(&self, cell: &Cell, folder: &Path, files: &Files) -> Result<(CellResult, bool)> {
        let game = match self.open(&cell.spec) {
            Ok(game) => game,
            Err(error) => return Ok((CellResult::Refused(error.to_string()), false)),
        };
        files.check_inputs(&game)?;
        let cell = &cell.with_player(&game);
        let kept = cell.store(folder, &game)?;
        let earlier = match kept.last(&self.monitor)? {
            Some(earlier) => earlier,
            None => older::cell_result(folder, cell, &game)?.unwrap_or(CellResult::NotRun),
        };
        if earlier.is_finished() || self.monitor.is_stopped() {
            let was_finished = earlier.is_finished();
            return Ok((earlier, was_finished));
        }
        let result = self.run_cell(cell, &game)?.and(&earlier)?;
        if result.refusal().is_none() {
            kept.write(encode(&result)?)?;
        }
        Ok((result, false))
    }
}

/// A study stays the same run when its file is edited, or moved along with its results.
fn owner(file: &Path, folder: &Path) -> Owner {
    let [file, folder] = [file, folder].map(|path| path.canonicalize().unwrap_or(path.into()));
    let shared = folder.ancestors().find_map(|above| file.strip_prefix(above).ok());
    let run = format!("study {}", shared.unwrap_or(&file).display());
    if older::has_first_cells(&folder.join(CELLS)) { Owner::Unnoted(run) } else { Owner::Run(run) }
}
