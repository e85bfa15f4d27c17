//! Draws the history that `scripts/check-budgets --accept` keeps, beside that file.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;

use plyscope::report::{Figure, Format, HeatMap, Style};

/// A smaller change gets no colour, as it would pass the budgets.
const NOISE: f64 = 0.04;

fn main() -> Result<(), Box<dyn Error>> {
    let path = PathBuf::from(std::env::args_os().nth(1).ok_or("name the history's CSV file")?);
    let mut days: Vec<String> = Vec::new();
    // A workload's first count, and its last of each day.
    let mut workloads: BTreeMap<String, (f64, BTreeMap<usize, f64>)> = BTreeMap::new();
    for row in csv::Reader::from_path(&path)?.deserialize() {
        let (date, _commit, name, _nodes, instructions): (String, String, String, u64, f64) = row?;
        let day = date.split(' ').next().unwrap_or_default().to_owned();
        if days.last() != Some(&day) {
            days.push(day);
        }
        let (_, counts) = workloads.entry(name).or_insert((instructions, BTreeMap::new()));
        counts.insert(days.len() - 1, instructions);
    }
    let map = HeatMap::new("Accepted", days, "", workloads.keys().cloned());
    let mut map = map
        .title("Speed by instructions, against each first budget")
        .scale("Doublings")
        .diverging();
    for (row, (first, counts)) in workloads.values().enumerate() {
        for (&day, instructions) in counts {
            let speed = first / instructions;
            map.set(
                row,
                day,
                Some(if (speed - 1.0).abs() < NOISE { 0.0 } else { speed.log2() }),
                format!("{speed:.2}×"),
            );
        }
    }
    // A page has no room for the name of every workload.
    let style = Style { height: Some("50cm".parse()?), ..Style::default() };
    let figure = Figure::from(map).styled(&style)?;
    if let Some(warning) = figure.warnings(Format::Svg).pop() {
        return Err(warning.into());
    }
    Ok(figure.save(&path.with_extension("svg"))?)
}
