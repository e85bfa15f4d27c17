//! Table 2 beside the paper's: the verdicts, and how near each of the two players comes.

use plyscope_core::Result;
use plyscope_lab::verdict::Verdict;
use plyscope_report::{Cell, Table, row};

use super::criteria::{FEWEST_DECIDED, TOLERANCE};
use super::grid::{LOOK_AHEADS, Scope};
use super::table_two::TABLE;
use crate::frame::{Cause, Computed, Results, Row, having};

const MEASURES: [&str; 2] = ["B", "D"];

type Interval = Option<(f64, f64)>;

/// Our value in a row of a table, and its interval.
pub(super) fn estimate(row: &Row, measure: &str) -> Result<Option<(f64, Interval)>> {
    let end = |name: &str| row.optional(&format!("{measure}_{name}"));
    let interval = end("low")?.zip(end("high")?);
    Ok(row.optional(measure)?.map(|value| (value, interval)))
}

fn cell(row: &Row, measure: &str) -> String {
    format!("{} look-ahead {} {measure}", row.text("variant"), row.text("look_ahead"))
}

/// docs/papers/sasaki-chu-shogi.md has the evidence for the first two.
fn cause(row: &Row, measure: &str) -> &'static str {
    let has_double_moves =
        matches!(row.text("variant"), "chu-2" | "chu-3" | "chu-4" | "chu-6" | "chu-7" | "chu-8");
    match (row.text("variant"), row.text("look_ahead"), measure) {
        (.., "B") if has_double_moves => {
            "the paper probably counts each path of a lion's double move, where we count those that leave the same board once"
        }
        ("heian", "0", "D") => {
            "it hangs on the rule for a bare king, which the paper does not give"
        }
        _ => "the player and the rules are partly open, and we have not found the cause",
    }
}

fn computed(row: &Row, measure: &str) -> Result<Computed> {
    let counts = format!("{} games, {} decided", row.text("games"), row.text("decided"));
    Ok(match estimate(row, measure)? {
        Some((value, interval)) if row.get::<u64>("decided")? >= FEWEST_DECIDED => {
            Computed::estimate(value, interval, TOLERANCE * value, 1)
                .note(counts)
                .if_it_differs(Some(Cause::UnstatedMethod), cause(row, measure))
        }
        _ => Computed::inconclusive(row.text(measure))
            .note(format!("{counts}; {FEWEST_DECIDED} are needed")),
    })
}

pub(super) fn present(results: &mut Results<'_>) -> Result<()> {
    let rows = results.rows(Scope::Recaptures.table())?;
    let columns = "variant,look-ahead,paper's B,our B,verdict on B,paper's D,our D,verdict on D";
    let mut beside = Table::new(columns.split(','));
    for row in &rows {
        let mut cells = row![row.text("variant"), row.get::<u32>("look_ahead")?];
        for measure in MEASURES {
            let (cell, computed) = (cell(row, measure), computed(row, measure)?);
            results.verdicts.judge(TABLE, &cell, computed)?;
            let verdict = results.verdicts.find(TABLE, &cell).map(|own| own.verdict.name());
            let published = results.verdicts.published_number(TABLE, &cell).unwrap_or(f64::NAN);
            let (value, interval) = estimate(row, measure)?.unwrap_or((f64::NAN, None));
            cells.extend(row![
                Cell::fixed(published, 1),
                Cell::estimate(value, interval, 1),
                verdict
            ]);
        }
        beside.push(cells);
    }
    results.comparison(TABLE, beside);
    if results.has(Scope::AllCaptures.table()) {
        let table = players(results)?;
        results.rewrite_section(
            TWO_PLAYERS,
            &format!("{HOW_CHOSEN}\n\n{}", table.markdown().trim_end()),
        );
        results.table("players", table);
    }
    Ok(())
}

pub(super) const TWO_PLAYERS: &str = "The two players";
pub(super) const HOW_CHOSEN: &str = "The paper searches up to three more plies where an exchange has arisen. \
    The player of *all captures* was fixed before any game was played. That of *recaptures* tries \
    only the moves that take the piece that has just moved. It was chosen afterwards from 21 \
    readings, for its fit on the four small variants, with Chu Shogi held out. No source confirms \
    it. The verdicts are this player's. Both use the same piece values. `distance` is the root mean \
    square of the distance from the paper in the plane of ln B and ln D.";

/// The verdicts that each player would get, for the variants that chose the reading and the others.
fn players(results: &Results<'_>) -> Result<Table> {
    let verdicts = [Verdict::Consistent, Verdict::Inconclusive, Verdict::Differs];
    let columns =
        ["variants", "look_ahead", "player"].into_iter().chain(verdicts.map(Verdict::name));
    let mut table = Table::new(columns.chain(["distance"]));
    for (variants, is_chu) in [("small", false), ("chu", true)] {
        for depth in LOOK_AHEADS {
            for scope in [Scope::AllCaptures, Scope::Recaptures] {
                let all = results.rows(scope.table())?;
                let mut rows = having(&all, "look_ahead", &depth.to_string());
                rows.retain(|row| row.text("variant").starts_with("chu") == is_chu);
                let (mut found, mut squares) = (Vec::new(), 0.0);
                for (row, measure) in rows.iter().flat_map(|row| MEASURES.map(|name| (row, name))) {
                    let Some(own) = results.verdicts.find(TABLE, &cell(row, measure)) else {
                        continue;
                    };
                    found.push(computed(row, measure)?.verdict(&own.published));
                    let ratio =
                        row.optional::<f64>(measure)?.zip(own.published.parse::<f64>().ok());
                    squares += ratio.map_or(f64::NAN, |(ours, paper)| (ours / paper).ln().powi(2));
                }
                if !rows.is_empty() {
                    let count =
                        |verdict| found.iter().filter(|&&own| own == verdict).count().into();
                    let distance = Cell::fixed(f64::sqrt(squares / rows.len() as f64), 3);
                    let names = row![variants, depth, scope.name()];
                    table.push([names, verdicts.map(count).into(), vec![distance]].concat());
                }
            }
        }
    }
    Ok(table)
}
