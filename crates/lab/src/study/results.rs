//! A study's files: the tidy table, and one measure as a figure and as a table for LaTeX.

use std::path::Path;

use plyscope_catalog::AnyGame;
use plyscope_core::Result;
use plyscope_report::{Cell, Table, row};
use plyscope_solvers::Bounds;
use plyscope_store::{Output, Owner};

use super::cell::{CellResult, KeptBounds};
use super::parameter::Parameter;
use super::{Plan, StudyResults, games, parameter, published};
use crate::{Lab, Reading, Request};

pub(super) const FILES: [&str; 4] = ["results.csv", "table.tex", "figure.svg", "figure.pdf"];
const DECIMALS: usize = 6;

const SELF_PLAY_MEASURES: [&str; 13] = [
    "B",
    "D",
    "refinement",
    "draw_rate",
    "first_player_advantage",
    "first_player_score",
    "lead_changes",
    "challenger_gain",
    "B_with_draws",
    "D_with_draws",
    "refinement_with_draws",
    "B_paths",
    "B_safe",
];

/// What a figure can show. The first is the default.
pub(super) fn measures(task: &Request) -> &'static [&'static str] {
    match task {
        Request::Analyze(_) => {
            &["value", "optimal_moves", "optimal_share", "winning_moves", "winning_share"]
        }
        Request::Exact(_) => &["P", "sigma", "optimal_length", "positions", "value"],
        Request::Selfplay(_) => &SELF_PLAY_MEASURES,
        Request::Cgt(request) => games::measures(request.ask),
        _ => &["value"],
    }
}

/// The tidy table's columns after those of the parameters.
pub(super) fn columns(task: &Request) -> Vec<String> {
    let own: &[&str] = match task {
        Request::Analyze(_) => &["move", "value", "lower", "upper", "optimal"],
        Request::Exact(_) => &["measure", "value", "least", "greatest"],
        Request::Selfplay(_) => &["played", "decided", "measure", "value", "low", "high"],
        Request::Cgt(request) => games::measures(request.ask),
        _ => &["value", "lower", "upper", "best_move"],
    };
    [&["spec", "status"], own, &["note"]].concat().into_iter().map(String::from).collect()
}

/// The files named in [`FILES`], and then those of a comparison with published figures.
pub(crate) struct Files(Vec<Output>);

impl Files {
    pub(crate) fn claim(folder: &Path, owner: Owner, plan: &Plan) -> Result<Self> {
        // Only the first files can be older than the notes on who wrote them.
        let noted =
            if let Owner::Unnoted(run) = &owner { Owner::Run(run.clone()) } else { owner.clone() };
        let mut files = Vec::new();
        for name in FILES {
            files.push(Output::claim(folder.join(name), owner.clone())?);
        }
        for path in published::FILES.map(|name| folder.join(name)) {
            let is_written = plan.published.is_some();
            files.push(match is_written {
                true => Output::claim(path, noted.clone())?,
                false => Output::unclaimed(path, noted.clone()),
            });
        }
        Ok(Self(files))
    }

    pub(super) fn check_inputs(&self, game: &AnyGame) -> Result<()> {
        self.0.iter().try_for_each(|output| game.provenance().check_output(output.path()))
    }

    pub(super) fn write(&self, lab: &Lab, plan: &Plan, study: &StudyResults) -> Result<()> {
        self.0[0].write(study.tidy.csv())?;
        self.0[1].write(study.grid.latex())?;
        if let Some((published, verdicts)) = plan.published.as_ref().zip(study.verdicts.as_ref()) {
            let mut texts = self.0[FILES.len()..].iter().zip(published.files(plan, verdicts)?);
            texts.try_for_each(|(output, text)| output.write(text))?;
        } else {
            // An earlier run's verdicts would pass for those of these results.
            for output in &self.0[FILES.len()..] {
                if !output.remove()? {
                    lab.warn(&format!("{} is not of this run", output.path().display()));
                }
            }
        }
        self.0[2..FILES.len()].iter().try_for_each(|output| lab.save_figure(&study.figure, output))
    }
}

pub(super) fn tidy(plan: &Plan, results: &[CellResult]) -> Table {
    let columns = columns(&plan.cells[0].request);
    let names = plan.parameters.iter().map(|parameter| &parameter.name);
    let mut table = Table::new(names.chain(&columns));
    for (index, (cell, result)) in plan.cells.iter().zip(results).enumerate() {
        let labels: Vec<Cell> = plan.labels(index).into_iter().map(Cell::from).collect();
        for findings in findings(&cell.request, result) {
            let mut cells = [row![&cell.spec, result.status()], findings].concat();
            cells.resize(columns.len() - 1, Cell::default());
            table
                .push([labels.clone(), cells, row![result.refusal().or(result.reason())]].concat());
        }
    }
    table
}

/// The task's own columns, for each row of one cell.
fn findings(task: &Request, result: &CellResult) -> Vec<Vec<Cell>> {
    let proven =
        |own: &KeptBounds| row![own.bounds().value(), own.bounds().lower, own.bounds().upper];
    let reading = |own: &Reading| {
        let (low, high) = own.interval.unzip();
        let fixed = |number| Cell::fixed(number, decimals(own).map_or(0, |_| DECIMALS));
        row![&own.name, fixed(own.value), low.map(fixed), high.map(fixed)]
    };
    let rows: Vec<Vec<Cell>> = match result {
        CellResult::Solved { value, best_move, .. } => {
            vec![[proven(value), row![best_move.as_ref()]].concat()]
        }
        CellResult::Analyzed { value, moves, .. } if moves.is_empty() => {
            vec![[row![""], proven(value)].concat()]
        }
        CellResult::Analyzed { value, moves, .. } => {
            let each = |(name, own): &(String, KeptBounds)| {
                [row![name], proven(own), row![is_optimal(own, value)]].concat()
            };
            moves.iter().map(each).collect()
        }
        CellResult::Measured(measures) => measures.iter().map(reading).collect(),
        CellResult::Valued(value) => {
            vec![measures(task).iter().map(|name| games::mark(value, name).cell()).collect()]
        }
        CellResult::Played { games, decided, measures } => {
            measures.iter().map(|own| [row![*games, *decided], reading(own)].concat()).collect()
        }
        CellResult::NotRun | CellResult::Refused(_) | CellResult::Stopped => Vec::new(),
    };
    if rows.is_empty() { vec![Vec::new()] } else { rows }
}

/// The decimals that a figure gives a measure, unless it is a whole number by nature.
fn decimals(reading: &Reading) -> Option<usize> {
    let is_whole = ["value", "positions"].contains(&&*reading.name);
    (!is_whole).then_some(if reading.value.abs() < 10.0 { 3 } else { 1 })
}

/// Whether a move keeps the position's value, if that is proven either way.
fn is_optimal(own: &KeptBounds, best: &KeptBounds) -> Option<bool> {
    let (own, best) = (own.bounds(), best.bounds());
    (own.lower >= best.upper || own.upper < best.lower).then_some(own.lower >= best.upper)
}

/// The chosen measure of one cell.
#[derive(Clone, Default)]
pub(super) struct Mark {
    /// `None` unless it is known: a stopped cell has only a span.
    pub(super) value: Option<f64>,
    /// Proven bounds, or a 95% interval.
    pub(super) span: Option<(f64, f64)>,
    pub(super) label: String,
}

impl Mark {
    pub(super) fn of(result: &CellResult, measure: &str) -> Self {
        match result {
            CellResult::Solved { value, .. } | CellResult::Analyzed { value, .. }
                if measure == "value" =>
            {
                let bounds @ Bounds { lower, upper } = value.bounds();
                Self { label: bounds.to_string(), ..Self::between(lower.into(), upper.into(), 0) }
            }
            CellResult::Analyzed { value, moves, .. } if !moves.is_empty() => {
                let is_winning = |own: &KeptBounds| own.bounds().decide(1).map(|bound| bound >= 1);
                let by_optimal = measure.starts_with("optimal");
                let test = |own| if by_optimal { is_optimal(own, value) } else { is_winning(own) };
                let count =
                    |holds| moves.iter().filter(|(_, own)| test(own) == Some(holds)).count() as f64;
                let all = moves.len() as f64;
                // Some move is optimal, even before one is proven to be.
                let (least, most) = (count(true).max(f64::from(by_optimal)), all - count(false));
                match measure.ends_with("moves") {
                    true => Self::between(least, most, 0),
                    false => Self::between(least / all, most / all, 3),
                }
            }
            CellResult::Measured(measures) | CellResult::Played { measures, .. } => {
                let mark = |own: &Reading| Self {
                    span: own.interval,
                    ..Self::between(own.value, own.value, decimals(own).unwrap_or(0))
                };
                measures.iter().find(|own| own.name == measure).map(mark).unwrap_or_default()
            }
            CellResult::Valued(value) => games::mark(value, measure),
            CellResult::NotRun | CellResult::Stopped => {
                Self { label: "?".into(), ..Self::default() }
            }
            _ => Self::default(),
        }
    }

    fn between(low: f64, high: f64, decimals: usize) -> Self {
        let [from, to] = [low, high].map(|end| Cell::fixed(end, decimals));
        match low == high {
            true => Self { value: Some(low), span: None, label: from.to_string() },
            false => Self { value: None, span: Some((low, high)), label: format!("{from}..{to}") },
        }
    }

    fn cell(&self) -> Cell {
        match (self.value, self.label.split_once('.')) {
            (Some(value), Some((_, digits))) => {
                Cell::estimate(value, self.span.filter(|(low, high)| low < high), digits.len())
            }
            (Some(value), None) if value.fract() == 0.0 => (value as i64).into(),
            _ => self.label.as_str().into(),
        }
    }
}

/// The cells that differ only in the parameter that runs across.
pub(super) struct Row<'a> {
    /// The levels of the other parameters.
    pub(super) labels: Vec<&'a str>,
    pub(super) marks: Vec<Mark>,
}

pub(super) fn rows<'a>(plan: &'a Plan, results: &[CellResult]) -> Vec<Row<'a>> {
    let sizes = || plan.parameters.iter().map(|parameter| parameter.levels.len());
    let stride: usize = sizes().skip(plan.across + 1).product();
    let row = |first: usize| {
        let mut labels = plan.labels(first);
        labels.remove(plan.across);
        let own =
            results[first..].iter().step_by(stride).take(plan.parameters[plan.across].levels.len());
        Row { labels, marks: own.map(|result| Mark::of(result, plan.measure)).collect() }
    };
    (0..results.len())
        .filter(|&cell| parameter::choice(&plan.parameters, cell)[plan.across] == 0)
        .map(row)
        .collect()
}

pub(super) fn grid(plan: &Plan, rows: &[Row<'_>]) -> Table {
    let mut others: Vec<&Parameter> = plan.parameters.iter().collect();
    let across = others.remove(plan.across);
    if others.is_empty() {
        let mut table = Table::new([across.axis_name(), plan.measure]);
        across
            .ticks()
            .zip(&rows[0].marks)
            .for_each(|(tick, mark)| table.push(row![tick, mark.cell()]));
        return table;
    }
    let heading = |tick| if across.is_switch() { tick } else { format!("{}={tick}", across.name) };
    let names = others.iter().map(|own| own.axis_name().to_owned());
    let mut table = Table::new(names.chain(across.ticks().map(heading)));
    for Row { labels, marks } in rows {
        let levels = others.iter().zip(labels).map(|(own, label)| own.tick(label).into());
        table.push(levels.chain(marks.iter().map(Mark::cell)).collect());
    }
    table.with_stub(others.len())
}
