//! What a change of the rules did: each game against the first.

use plyscope_core::Game;
use plyscope_metrics::statistics::Estimate;
use plyscope_report::{Block, Cell, Table};

use super::GameReport;
use crate::Reading;

/// Each measure's name, what it is multiplied by, and its digits.
const MEASURES: [(&str, f64, usize); 7] = [
    ("First seat's wins, %", 100.0, 0),
    ("Draws, %", 100.0, 0),
    ("Plies", 1.0, 1),
    ("Legal moves", 1.0, 1),
    ("Wins against the next weaker, %", 100.0, 0),
    ("Drama, points", 100.0, 0),
    ("Left once decided, %", 100.0, 0),
];

/// The game's [`MEASURES`], by its strongest player.
fn readings(report: &GameReport) -> [Option<Reading>; 7] {
    let Some((top, course)) = report.ladder.last().zip(report.course.as_ref()) else {
        return Default::default();
    };
    let of = |found: Option<Estimate>| Reading::sampled(("", found));
    let first = Some(top.seats[0].reading(""));
    [
        first,
        of(top.draws),
        of(top.length),
        of(top.branching),
        of(top.against_previous),
        of(course.drama),
        of(course.decisiveness),
    ]
}

pub(super) fn blocks(reports: &[GameReport], names: &[String]) -> Vec<Block> {
    let mut blocks = vec![Block::Chapter("What the change did".into())];
    let all: Vec<_> = reports.iter().map(readings).collect();
    let cell = |reading: &Reading, (_, scale, digits): (&str, f64, usize)| {
        Cell::estimate(
            scale * reading.value,
            reading.interval.map(|(low, high)| (scale * low, scale * high)),
            digits,
        )
    };
    let first = &reports[0];
    for ((report, name), readings) in reports
        .iter()
        .zip(names)
        .zip(&all)
        .skip(1)
        .filter(|((report, _), _)| report.course.is_some())
    {
        let change = |index: usize| {
            let (old, new) = (all[0][index].as_ref()?, readings[index].as_ref()?);
            let (low, high) = new.minus(old).interval?;
            let [old, new] = [old, new]
                .map(|at| cell(&Reading { interval: None, ..at.clone() }, MEASURES[index]));
            (low > 0.0 || high < 0.0).then(|| {
                let name = MEASURES[index].0.to_lowercase();
                let (name, unit) = name.split_once(", ").unwrap_or((&name, ""));
                let unit = if unit == "%" { unit } else { "" };
                format!("{name} from {old}{unit} to {new}{unit}")
            })
        };
        let changes: Vec<String> = (0..MEASURES.len()).filter_map(change).collect();
        let changes = if changes.is_empty() {
            "no measure clearly changes".into()
        } else {
            changes.join("; ")
        };
        blocks.push(Block::Finding(format!("Estimate, from {} to {name}: {changes}.", names[0])));
        let are_pairs = [first, report].iter().all(|each| each.rules().players() == 2);
        if let Some((old, new)) =
            first.start.proven.value.zip(report.start.proven.value).filter(|_| are_pairs)
        {
            let change = if old == new {
                format!("stays {old}")
            } else {
                format!("goes from {old} to {new}")
            };
            blocks.push(Block::Finding(format!("Exact: the value for the first player {change}.")));
        }
    }
    if reports.iter().any(|report| report.players_too_weak) {
        blocks.push(Block::Caution("In some of these games the players are too weak to tell who wins under best play, as their chapters say. The changes hold for these players.".into()));
    }
    let mut table = Table::new([""].into_iter().chain(names.iter().map(String::as_str)));
    let values = reports.iter().map(|report| report.start.proven.value.into());
    table.push(["Exact value".into()].into_iter().chain(values).collect());
    for (index, measure) in MEASURES.into_iter().enumerate() {
        let cells =
            all.iter().map(|readings| readings[index].as_ref().map(|at| cell(at, measure)).into());
        table.push([measure.0.into()].into_iter().chain(cells).collect());
    }
    blocks.push(Block::Table("change".into(), table));
    blocks.push(Block::Note("A change is named where the 95% interval of the difference leaves out 0. Of seven measures, one does so by chance in about three reports of ten.".into()));
    blocks
}
