//! The figures, and the verdicts on outcomes, from the tables.

use plyscope_core::{Result, Score};
use plyscope_report::{HeatMap, Plot, Series};

use super::outcomes::outcome;
use crate::frame::{Computed, Results, Row};

pub(super) fn present(results: &mut Results<'_>) -> Result<()> {
    let outcomes = results.rows("outcomes")?;
    judge(results, &outcomes)?;
    for (name, column, title) in [
        ("margins", "margin", "Kalah"),
        (
            "margins-capture-nonempty",
            "margin_capture_nonempty",
            "Kalah, no capture opposite an empty pit",
        ),
        ("margins-simple-kalah", "margin_simple_kalah", "Simple-Kalah"),
    ] {
        results.figure(name, margins(&outcomes, column)?.title(title));
    }

    let mut bounds = results.rows("right-strategy")?;
    bounds.retain(|row| row.text("boards").starts_with("all"));
    let plot = Plot::new("Pits on a side", "Share of what best play stores")
        .categories(bounds.iter().map(|row| row.text("pits")))
        .series(shares("The bound", &bounds, "mean_bound", "mean_best")?)
        .series(shares("The right strategy", &bounds, "mean_right", "mean_best")?);
    results.figure("tightness", plot);

    let games = results.rows("detection")?;
    let plot = Plot::new("Pits × seeds", "Share of won positions")
        .categories(games.iter().map(|row| row.text("size")))
        .series(shares("Detected by the theorem", &games, "detected", "won")?)
        .series(shares("Won by the right strategy", &games, "won_by_right", "won")?);
    results.figure("detection", plot);

    let choices = results.rows("rule-choices")?;
    results.figure("rule-choices", bound_failures(&choices)?);

    let counts = results.rows("positions")?;
    let line = |name: &str, column: &str| -> Result<Series> {
        let points = counts.iter().map(|row| Ok((row.get("pits")?, row.get(column)?)));
        Ok(Series::line(name, points.collect::<Result<Vec<_>>>()?))
    };
    let plot = Plot::new("Pits on a side, m", "Positions")
        .log_y()
        .series(line("Whole game", "all_alone")?)
        .series(line("After m/4 turns", "early_alone")?)
        .series(line("C(m/2, m/4)", "binomial")?.hollow());
    results.figure("positions", plot);
    Ok(())
}

fn judge(results: &mut Results<'_>, outcomes: &[Row]) -> Result<()> {
    results.verdicts.judge("margins", "6x6", Computed::not_run("`--profile largest` solves it"))?;
    for row in outcomes {
        let cell = format!("{}x{}", row.text("pits"), row.text("seeds"));
        let margin: Score = row.get("margin")?;
        let sign = Computed::text(outcome(margin)).note(format!("margin {}", signed(margin)));
        for (table, computed) in [("outcomes", sign), ("margins", Computed::integer(margin))] {
            if results.verdicts.find(table, &cell).is_some() {
                results.verdicts.judge(table, &cell, computed)?;
            }
        }
    }
    Ok(())
}

fn signed(margin: Score) -> String {
    if margin == 0 { "0".into() } else { format!("{margin:+}") }
}

fn margins(rows: &[Row], column: &str) -> Result<HeatMap> {
    let cell = |row: &Row| Ok((row.side("pits")?, row.side("seeds")?, row.optional(column)?));
    let cells: Vec<(usize, usize, Option<Score>)> = rows.iter().map(cell).collect::<Result<_>>()?;
    let side = cells.iter().map(|cell| cell.0.max(cell.1)).max().unwrap_or(1);
    let map = HeatMap::new("Seeds in a pit", 1..=side, "Pits on a side", 1..=side);
    let mut map = map.scale("First player's margin").diverging();
    for (pits, seeds, margin) in cells {
        map.set(pits - 1, seeds - 1, margin.map(f64::from), margin.map(signed).unwrap_or_default());
    }
    Ok(map)
}

/// The rows of one size stand together, each with the choices in one order.
fn bound_failures(rows: &[Row]) -> Result<HeatMap> {
    let sizes = Vec::from_iter(rows.chunk_by(|a, b| a.text("size") == b.text("size")));
    let rules = sizes.iter().take(1).flat_map(|rows| rows.iter().map(|row| row.text("rules")));
    let map =
        HeatMap::new("Pits × seeds", sizes.iter().map(|rows| rows[0].text("size")), "Rules", rules);
    let mut map = map.scale("Positions where the bound fails (%)");
    for (size, rows) in sizes.iter().enumerate() {
        for (choice, row) in rows.iter().enumerate() {
            let share = 100.0 * row.get::<f64>("bound_fails")? / row.get::<f64>("positions")?;
            map.set(
                choice,
                size,
                Some(share),
                if share == 0.0 { "0".into() } else { format!("{share:.1}") },
            );
        }
    }
    Ok(map)
}

/// A bar for each row: one column as a share of another.
fn shares(name: &str, rows: &[Row], part: &str, whole: &str) -> Result<Series> {
    let shares = rows.iter().map(|row| Ok(row.get::<f64>(part)? / row.get::<f64>(whole)?));
    Ok(Series::bars(name, shares.collect::<Result<Vec<_>>>()?))
}
