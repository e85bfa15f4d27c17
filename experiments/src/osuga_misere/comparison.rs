//! Tables 1 to 3 beside the paper's, from the measures of every optimal line.

use std::collections::BTreeSet;

use plyscope_core::Result;
use plyscope_lab::verdict::Verdict;
use plyscope_report::{Table, row};

use super::measure::{DECIMALS, RULES};
use super::paper_games::{GAMES, ONE_LINE, OVER_ALL};
use crate::frame::{Cause, Computed, Results, Row, having};

const MEASURES: [&str; 3] = ["length", "P", "sigma"];

/// The game of a table under one rule, as `line-measures.csv` names it.
pub(super) fn spec(table: usize, rule: &str) -> String {
    format!("{}{}", GAMES[table].1, if rule == "misere" { ",misere" } else { "" })
}

pub(super) fn present(results: &mut Results<'_>) -> Result<()> {
    let all_lines = results.rows("line-measures")?;
    let columns = "game,optimal lines,with the paper's P,with its σ,with both,and its length";
    let mut agreeing = Table::new(columns.split(','));
    for index in 0..GAMES.len() {
        let (table, ours) =
            (format!("table {}", index + 1), results.rows(&format!("table-{}", index + 1))?);
        let mut beside =
            Table::new(["rule", "measure", "published", "first line", "all lines", "verdict"]);
        for rule in RULES {
            let (ours, lines) =
                (having(&ours, "rule", rule), having(&all_lines, "game", &spec(index, rule)));
            let cell = |measure: &str| format!("{rule} {measure}");
            let published = |measure: &str| results.verdicts.find(&table, &cell(measure)).cloned();
            let printed =
                MEASURES.map(|name| published(name).map(|row| row.published).unwrap_or_default());
            let has_our_discs = published("discs").is_some_and(|row| row.verdict == Verdict::Match);

            let counts = count_lines(&lines, &printed)?;
            agreeing.push([row![spec(index, rule)], counts.map(Into::into).into()].concat());
            for row in &ours {
                let computed = match row.text("measure") {
                    "winner" => winner(row, has_our_discs),
                    "length" => length(row, &lines)?,
                    "P" => measure(row, &lines, &printed[1], counts[0])?,
                    "sigma" => measure(row, &lines, &printed[2], counts[0])?,
                    _ => continue,
                };
                results.verdicts.judge(&table, &cell(row.text("measure")), computed)?;
            }
            for name in ["winner", "discs"].into_iter().chain(MEASURES) {
                let Some(own) = results.verdicts.find(&table, &cell(name)) else { continue };
                let range =
                    ours.iter().find(|row| row.text("measure") == name).map(|row| range(row));
                beside.push(row![
                    rule,
                    name,
                    &own.published,
                    &own.computed,
                    range,
                    own.verdict.name()
                ]);
            }
        }
        results.comparison(&table, beside);
    }
    results.rewrite_section(ONE_LINE, agreeing.markdown().trim_end());
    Ok(())
}

fn range(row: &Row) -> String {
    let [least, greatest] = [row.text("least"), row.text("greatest")];
    if least == greatest { least.into() } else { format!("{least} to {greatest}") }
}

/// The optimal lines: all, those that give the paper's P, its sigma, both, and its length too.
fn count_lines(lines: &[&Row], printed: &[String; 3]) -> Result<[u64; 5]> {
    let mut counts = [0_u64; 5];
    for line in lines {
        let gives = |index: usize| -> Result<bool> {
            let own = line.get(MEASURES[index])?;
            let verdict = Computed::number(own, 0).or_among(vec![own]).verdict(&printed[index]);
            Ok(verdict != Verdict::Differs)
        };
        let (length, p, sigma) = (gives(0)?, gives(1)?, gives(2)?);
        for (count, agrees) in
            counts.iter_mut().zip([true, p, sigma, p && sigma, p && sigma && length])
        {
            *count += u64::from(agrees) * u64::from(line.get::<u32>("lines")?);
        }
    }
    Ok(counts)
}

fn winner(row: &Row, has_our_discs: bool) -> Computed {
    let computed = Computed::text(row.text("first_line"));
    match has_our_discs {
        true => computed
            .if_it_differs(Some(Cause::Misprint), "the paper's own disc counts give our winner"),
        false => computed,
    }
}

fn length(row: &Row, lines: &[&Row]) -> Result<Computed> {
    let lengths = lines.iter().map(|line| line.get("length")).collect::<Result<BTreeSet<u32>>>()?;
    let lengths = lengths.iter().map(u32::to_string).collect();
    Ok(Computed::number(row.get("first_line")?, 0).or_any_of(lengths, OVER_ALL))
}

fn measure(row: &Row, lines: &[&Row], printed: &str, count: u64) -> Result<Computed> {
    let numbers =
        lines.iter().map(|line| line.get(row.text("measure"))).collect::<Result<Vec<f64>>>()?;
    // The table has four decimals, and rounding those again could cross a half.
    let shown: f64 = row.get("first_line")?;
    let distance = |number: &f64| (number - shown).abs();
    let first =
        numbers.iter().copied().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(shown);
    let digits = |text: &str| {
        let mut digits: Vec<char> = text.chars().collect();
        digits.sort_unstable();
        digits
    };
    let mut explanation = String::from("none of the optimal lines gives it");
    let is_transposed = digits(printed) == digits(&format!("{first:.3}"));
    if is_transposed {
        explanation += ", and it has our digits in another order";
    }
    Ok(Computed::number(first, DECIMALS)
        .or_among(numbers)
        .note(format!("{OVER_ALL}, of which there are {count}: {}", range(row)))
        .if_it_differs(is_transposed.then_some(Cause::Misprint), explanation))
}
