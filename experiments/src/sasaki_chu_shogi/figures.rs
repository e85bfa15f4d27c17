//! The figures, from the tables.

use plyscope_core::Result;
use plyscope_metrics::statistics::plane_map;
use plyscope_report::{Figure, Plot, Series};

use super::comparison::estimate;
use super::grid::{LOOK_AHEADS, Scope};
use super::variants::{LABELS, chu};
use crate::frame::{Results, Row, having};

/// Each measure's column, and its name on an axis.
const MEASURES: [(&str, &str); 3] = [("B", "B"), ("D", "D"), ("refinement", "√B / D")];

/// On the map of all variants, points nearer than this share of its half width form a cluster.
const CLUSTER: f64 = 0.08;

pub(super) fn present(results: &mut Results<'_>) -> Result<()> {
    let cells = results.rows(Scope::Recaptures.table())?;
    results.figure("table-2", by_variant(&cells)?);
    let mut panels = Vec::new();
    for scope in [Scope::AllCaptures, Scope::Recaptures] {
        // An earlier version had one player, and did not name it.
        let is_named = results.has(Scope::AllCaptures.table());
        if is_named || scope == Scope::Recaptures {
            let rows = results.rows(scope.table())?;
            for measure in ["B", "D"] {
                let title =
                    if is_named { format!("{measure}, {}", scope.name()) } else { measure.into() };
                panels.push(agreement(&rows, measure)?.title(title));
            }
        }
    }
    results.figure("agreement", Figure::grid(2, panels));

    let draws = Plot::new("", "Share of games drawn").categories(LABELS);
    let draws = by_look_ahead(draws, &results.rows("outcomes")?, "draw_rate", &variant)?;
    results.figure("draw-rates", draws);
    if results.has("distances") {
        results.figure("variant-map", variant_map(&results.rows("distances")?)?);
    }
    if results.has("learning-curves") {
        results.figure("learning-curves", curves(&results.rows("learning-curves")?)?);
    }
    Ok(())
}

fn index_in(row: &Row, column: &str) -> Result<usize> {
    LABELS.iter().position(|&label| label == row.text(column)).ok_or_else(|| row.refuse(column))
}

fn variant(row: &Row) -> Result<f64> {
    Ok(index_in(row, "variant")? as f64)
}

type Axis<'a> = &'a dyn Fn(&Row) -> Result<f64>;

/// Our estimates in `column`, with their intervals.
fn estimates(name: &str, rows: &[&Row], column: &str, x: Axis<'_>) -> Result<Series> {
    let (mut points, mut bars) = (Vec::new(), Vec::new());
    for row in rows {
        if let Some((value, interval)) = estimate(row, column)? {
            points.push((x(row)?, value));
            bars.push(interval.unwrap_or((value, value)));
        }
    }
    Ok(Series::points(name, points).error_bars(bars))
}

/// Adds a series for each look-ahead.
fn by_look_ahead(mut plot: Plot, rows: &[Row], column: &str, x: Axis<'_>) -> Result<Plot> {
    for (style, depth) in LOOK_AHEADS.into_iter().enumerate() {
        let rows = having(rows, "look_ahead", &depth.to_string());
        if !rows.is_empty() {
            plot = plot
                .series(estimates(&format!("Look-ahead {depth}"), &rows, column, x)?.style(style));
        }
    }
    Ok(plot)
}

fn agreement(rows: &[Row], measure: &str) -> Result<Plot> {
    let plot = Plot::new(format!("{measure} in the paper"), format!("Our {measure}")).diagonal();
    by_look_ahead(plot, rows, measure, &|row| row.get(&format!("{measure}_paper")))
}

/// A row of panels for each look-ahead.
fn by_variant(cells: &[Row]) -> Result<Figure> {
    let mut panels = Vec::new();
    for depth in LOOK_AHEADS {
        let rows = having(cells, "look_ahead", &depth.to_string());
        for (column, name) in MEASURES.into_iter().filter(|_| !rows.is_empty()) {
            let paper =
                rows.iter().map(|row| Ok((variant(row)?, row.get(&format!("{column}_paper"))?)));
            let plot = Plot::new("", name).title(format!("Look-ahead {depth}")).categories(LABELS);
            let plot = plot.series(estimates("Ours", &rows, column, &variant)?);
            panels.push(
                plot.series(Series::points("Paper", paper.collect::<Result<Vec<_>>>()?).hollow()),
            );
        }
    }
    Ok(Figure::grid(3, panels))
}

/// Classical scaling of the distances.
fn variant_map(rows: &[Row]) -> Result<Figure> {
    let mut distances = [[0.0; LABELS.len()]; LABELS.len()];
    for row in rows {
        let (from, to) = (index_in(row, "from")?, index_in(row, "to")?);
        distances[from][to] = row.get("distance")?;
        distances[to][from] = distances[from][to];
    }
    let panel = |title: &str, first: usize| {
        let map = plane_map(LABELS.len() - first, |a, b| distances[first + a][first + b]);
        // Both axes get one range, so that the eye can compare distances.
        let reach =
            map.points.iter().map(|(x, y)| 1.15 * x.abs().max(y.abs())).fold(0.01, f64::max);
        let near = if first == 0 { CLUSTER * reach } else { 0.0 };
        let labels = cluster_labels(&map.points, &LABELS[first..], near);
        Plot::new("First axis", "Second axis")
            .title(format!("{title} ({:.0}% of the spread)", 100.0 * map.kept))
            .x_range(-reach, reach)
            .y_range(-reach, reach)
            .series(Series::points("", map.points).labels(labels))
    };
    Ok(Figure::grid(2, [panel("All variants", 0), panel("Chu Shogi", chu(1))]))
}

fn curves(rows: &[Row]) -> Result<Figure> {
    let mut panels = Vec::new();
    for (title, slides) in [("Pieces that do not slide", "false"), ("Pieces that slide", "true")] {
        let mut plot = Plot::new("Games", "Piece value").title(title).log_y();
        let rows = having(rows, "slides", slides);
        for piece in rows.chunk_by(|one, next| one.text("piece") == next.text("piece")) {
            let points = piece.iter().map(|row| Ok((row.get("games")?, row.get("value")?)));
            plot = plot
                .series(Series::line(piece[0].text("piece"), points.collect::<Result<Vec<_>>>()?));
        }
        panels.push(plot);
    }
    Ok(Figure::grid(2, panels))
}

/// Points that lie too close together for a name each are named at the first of them.
fn cluster_labels(points: &[(f64, f64)], names: &[&str], near: f64) -> Vec<String> {
    let mut clusters = vec![Vec::new(); points.len()];
    for (point, (&(x, y), &name)) in points.iter().zip(names).enumerate() {
        let is_near = |lead: usize| f64::hypot(x - points[lead].0, y - points[lead].1) < near;
        let lead = (0..point).find(|&lead| !clusters[lead].is_empty() && is_near(lead));
        clusters[lead.unwrap_or(point)].push(name);
    }
    clusters.iter().map(|names| names.join(", ").replace(", chu-", ", ")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_between_two_clusters_is_named_once() {
        let (points, names) = ([(0.0, 0.0), (2.0, 0.0), (1.0, 0.0)], ["chu-1", "chu-2", "chu-3"]);
        assert_eq!(cluster_labels(&points, &names, 1.5), ["chu-1, 3", "chu-2", ""]);
        assert_eq!(cluster_labels(&points, &names, 0.0), names);
    }
}
