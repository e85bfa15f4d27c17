//! The figure of a study. A stopped cell shows its bounds and has no colour or point.

use plyscope_report::{Figure, HeatMap, Plot, Series};

use super::parameter::Parameter;
use super::results::Row;
use super::{Plan, games};

/// With more combinations of the further parameters, a heat map has a row for each.
const MOST_PANELS: usize = 6;

pub(super) fn draw(plan: &Plan, rows: &[Row<'_>]) -> Figure {
    let mut others: Vec<&Parameter> = plan.parameters.iter().collect();
    let across = others.remove(plan.across);
    match plan.is_heat_map {
        true => heat_maps(plan, across, &others, rows),
        false => lines(plan, across, &others, rows).into(),
    }
}

/// A measure's name for readers.
fn measure_name(measure: &str) -> String {
    match measure {
        "value" => "Value for the player to move".into(),
        "B" => "B, legal moves".into(),
        "D" => "D, plies".into(),
        "sigma" => "σ".into(),
        _ => {
            let name = measure.replace("refinement", "√B/D").replace('_', " ");
            name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
        }
    }
}

/// The levels of a row's parameters but for `skipped`, as `misere, pits = 2`.
fn describe(others: &[&Parameter], row: &Row<'_>, skipped: Option<usize>) -> String {
    let kept = others.iter().zip(&row.labels).enumerate().filter(|(at, _)| Some(*at) != skipped);
    kept.map(|(_, (own, label))| own.describe(label)).collect::<Vec<_>>().join(", ")
}

/// The parameter with the most levels runs down, and each combination of the rest has a panel.
fn heat_maps(plan: &Plan, across: &Parameter, others: &[&Parameter], rows: &[Row<'_>]) -> Figure {
    let down =
        (0..others.len()).max_by_key(|&at| (others[at].levels.len(), !others[at].is_switch()));
    let down = down.filter(|&at| rows.len() <= MOST_PANELS * others[at].levels.len());
    let mut panels: Vec<(String, Vec<&Row<'_>>)> = Vec::new();
    for row in rows {
        let title = down.map(|_| describe(others, row, down)).unwrap_or_default();
        match panels.iter_mut().find(|panel| panel.0 == title) {
            Some(panel) => panel.1.push(row),
            None => panels.push((title, vec![row])),
        }
    }
    let values = || rows.iter().flat_map(|row| &row.marks).filter_map(|mark| mark.value);
    let is_signed = plan.measure == "value" || plan.measure.ends_with("advantage");
    let map = |(title, rows): (String, Vec<&Row<'_>>)| {
        let labels = rows.iter().map(|row| match down {
            Some(at) => others[at].tick(row.labels[at]),
            None => describe(others, row, None),
        });
        let y_name = down.map_or("", |at| others[at].axis_name());
        let map = HeatMap::new(across.axis_name(), across.ticks(), y_name, labels);
        let mut map = map.title(title).scale(measure_name(plan.measure)).covering(values());
        for (y, row) in rows.iter().enumerate() {
            for (x, mark) in row.marks.iter().enumerate() {
                match games::colour(&mark.label).filter(|_| plan.measure == "outcome") {
                    Some(colour) => map.paint(y, x, colour, &mark.label),
                    None => map.set(y, x, mark.value, &mark.label),
                }
            }
        }
        if is_signed { map.diverging() } else { map }
    };
    Figure::grid(if panels.len().is_multiple_of(3) { 3 } else { 2 }, panels.into_iter().map(map))
}

fn lines(plan: &Plan, across: &Parameter, others: &[&Parameter], rows: &[Row<'_>]) -> Plot {
    let mut plot = Plot::new(across.axis_name(), measure_name(plan.measure));
    let numbers: Option<Vec<f64>> =
        across.ticks().map(|label| Some(label.parse::<i32>().ok()?.into())).collect();
    if numbers.is_none() {
        plot = plot.categories(across.ticks());
    }
    let xs = numbers.unwrap_or_else(|| (0..across.levels.len()).map(|at| at as f64).collect());
    for row in rows {
        let mut marks: Vec<_> = xs.iter().copied().zip(&row.marks).collect();
        marks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let points = marks.iter().map(|(x, mark)| (*x, mark.value.unwrap_or(f64::NAN)));
        let spans = marks.iter().map(|(_, mark)| mark.span.unwrap_or((f64::NAN, f64::NAN)));
        plot = plot.series(Series::line(describe(others, row, None), points).error_bars(spans));
    }
    plot
}
