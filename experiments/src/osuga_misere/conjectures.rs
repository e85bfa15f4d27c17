//! The verdicts on the paper's conjectures, from our tables.

use plyscope_core::Result;

use super::larger_boards::FAMILIES;
use super::measure::Measure;
use super::{random_play, shogi};
use crate::frame::{Cause, Computed, Results, Row, having};

/// How optimal lines may be weighted, which the paper leaves open.
const WEIGHTINGS: [&str; 2] = ["the mean over all optimal lines", "random optimal play"];

/// Boards, and the rule under which a measure is smaller on each. The paper's own board is first.
type Orders = Vec<(String, String)>;

pub(super) fn present(results: &mut Results<'_>) -> Result<()> {
    let exact = results.rows("conjecture")?;
    let has_samples = results.has(random_play::TABLE);
    let sampled = if has_samples { results.rows(random_play::TABLE)? } else { Vec::new() };
    for (family, measure) in FAMILIES.iter().flat_map(|family| Measure::BOTH.map(|by| (family, by)))
    {
        let cell = format!("{} keeps its order of {}", family.name, measure.name());
        let order = |row: &Row, board: &str, column: &str| (board.into(), row.text(column).into());
        let column = format!("smaller_{}", measure.name());
        let by_mean = having(&exact, "family", family.name).into_iter();
        let by_mean = by_mean.map(|row| order(row, row.text("board"), &column)).collect();
        let by_play = having(&sampled, "measure", measure.name()).into_iter();
        let by_play =
            by_play.filter_map(|row| Some(order(row, &family.label(row.text("game"))?, "smaller")));
        if results.verdicts.find("section 7", &cell).is_some() {
            results.verdicts.judge(
                "section 7",
                &cell,
                keeps_order([by_mean, by_play.collect()]),
            )?;
        }
    }
    for (cell, telling, is_counted) in [
        ("P tells the rules apart where a pattern wins", Measure::P, false),
        ("sigma tells the rules apart where a count wins", Measure::Sigma, true),
    ] {
        let boards = exact.iter().filter(|row| (row.text("family") == "Othello") == is_counted);
        results.verdicts.judge("section 5", cell, tells_apart(boards, telling)?)?;
    }
    shogi::present(results)
}

/// Some boards cannot prove a claim about all, but one can refute it, if every weighting agrees.
fn keeps_order(weightings: [Orders; 2]) -> Computed {
    let (mut notes, mut findings) = (Vec::new(), Vec::new());
    for (name, orders) in WEIGHTINGS.iter().zip(&weightings) {
        let Some(((smallest, order), larger)) = orders.split_first() else { continue };
        let boards = |keeps: bool| -> Vec<&str> {
            let clear = larger.iter().filter(|(_, found)| found != "unclear");
            clear
                .filter(|(_, found)| (found == order) == keeps)
                .map(|(board, _)| &**board)
                .collect()
        };
        let (kept, changed) = (boards(true), boards(false));
        let listed = [(&kept, "and"), (&changed, "but not")].map(|(boards, word)| {
            if boards.is_empty() {
                String::new()
            } else {
                format!(", {word} on {}", boards.join(", "))
            }
        });
        notes.push(format!("by {name}, {order} is smaller on {smallest}{}", listed.concat()));
        findings.push((kept, changed));
    }
    let failures = || findings.iter().flat_map(|(_, changed)| changed);
    let holding: Vec<_> = findings.iter().filter(|(_, changed)| changed.is_empty()).collect();
    let computed = match holding[..] {
        [] => Computed::holds(false).if_it_differs(
            Some(Cause::Refuted),
            "some larger board reverses the order under every weighting tried",
        ),
        _ if failures().next().is_none() => Computed::holds(true).sampled(),
        [(kept, _)] if failures().all(|board| kept.contains(board)) => {
            Computed::text("depends on the weighting")
                .or_any_of(vec!["holds".into()], "one weighting gives")
        }
        _ => Computed::inconclusive("depends on the weighting and the board"),
    };
    notes.into_iter().fold(computed, Computed::note)
}

/// The paper gives no test. Ours is that `telling` has the wider gap between the rules' means, either
/// as it stands or as a share of the larger mean.
fn tells_apart<'a>(boards: impl Iterator<Item = &'a Row>, telling: Measure) -> Result<Computed> {
    let (mut count, mut against) = (0, Vec::new());
    for row in boards {
        let gaps = |measure: Measure| -> Result<[f64; 2]> {
            let mean = |rule: &str| row.get::<f64>(&format!("{}_{rule}", measure.name()));
            let (normal, misere) = (mean("normal")?, mean("misere")?);
            Ok([1.0, normal.max(misere)].map(|scale| (normal - misere).abs() / scale))
        };
        let (ours, other) = (gaps(telling)?, gaps(telling.other())?);
        if ours[0] < other[0] && ours[1] < other[1] {
            against.push(format!("{} {}", row.text("family"), row.text("board")));
        }
        count += 1;
    }
    let (other, boards) = (telling.other().symbol(), against.join(", "));
    let note = format!("by the mean over all optimal lines, on {count} boards");
    let cause = format!("{other} has the wider gap, both as it stands and as a share, on {boards}");
    Ok(Computed::holds(against.is_empty())
        .sampled()
        .note(note)
        .if_it_differs(Some(Cause::Refuted), cause))
}

#[cfg(test)]
mod tests {
    use plyscope_lab::verdict::Verdict;

    use super::*;

    #[test]
    fn a_conjecture_is_refuted_only_under_every_weighting() {
        let orders = |rules: &str| -> Orders {
            rules
                .split(' ')
                .zip(0..)
                .map(|(rule, board)| (board.to_string(), rule.into()))
                .collect()
        };
        for (exact, sampled, expected) in [
            ("normal normal", "normal unclear", Verdict::Consistent),
            ("normal misere", "normal normal", Verdict::Consistent),
            ("normal normal misere", "normal normal", Verdict::Inconclusive),
            ("normal normal misere", "normal misere normal", Verdict::Differs),
        ] {
            assert_eq!(keeps_order([exact, sampled].map(orders)).verdict("holds"), expected);
        }
    }
}
