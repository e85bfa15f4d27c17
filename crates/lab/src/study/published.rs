//! The published figures that a study is compared with.
//!
//! Their CSV file has a column for each parameter, and one for each measure that was published.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use plyscope_core::{Error, Result};
use plyscope_formats::rows::{Header, Row, Table};
use plyscope_report::{Style, markdown_text};
use serde::Deserialize;

use super::parameter::Parameter;
use super::results::{self, Mark};
use super::{CellResult, MAX_FILE_BYTES, Plan, games};
use crate::verdict::{Computed, Printed, Verdict, Verdicts};
use crate::{Play, Request};

pub(super) const FILES: [&str; 4] = ["verdicts.csv", "compared.csv", "compared.tex", "summary.md"];
/// The words for a value's sign: a loss, a draw and a win for the player to move.
const SIGNS: [&[&str]; 3] = [&["loss", "l", "-", "−"], &["draw", "d", "="], &["win", "w", "+"]];
/// The measures of self-play that are shares of the games, and so may be near 0.
const SHARES: [&str; 3] = ["draw_rate", "first_player_advantage", "challenger_gain"];

/// A study file's `[published]`.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields, expecting = "a table, [published]")]
pub(super) struct Keys {
    file: PathBuf,
    #[serde(default)]
    citation: String,
    tolerance: Option<f64>,
}

#[derive(Debug, PartialEq)]
pub(super) struct Published {
    citation: String,
    tolerance: f64,
    verdicts: Verdicts,
    /// For each of those: its measure, and its cell if the study has that one.
    places: Vec<(&'static str, Option<usize>)>,
}

impl Plan {
    /// Reads the published figures that the study in `file` names, and returns their text.
    pub(crate) fn load_published(&mut self, file: &Path) -> Result<Option<String>> {
        let Some(keys) = &self.published_keys else { return Ok(None) };
        let path = file.with_file_name("").join(&keys.file);
        let text = plyscope_store::read_text(&path, MAX_FILE_BYTES)?;
        self.set_published(&text).map(|()| Some(text))
    }

    pub(crate) fn set_published(&mut self, text: &str) -> Result<()> {
        let Some(keys) = &self.published_keys else { return Ok(()) };
        let tolerance = keys.tolerance.unwrap_or(0.05);
        if !(tolerance > 0.0 && tolerance < 1.0) {
            let cause = format!("published.tolerance is a share such as 0.05, not {tolerance}");
            return Err(Error::invalid(cause));
        }
        let published = read(self, text, keys.citation.clone(), tolerance);
        self.published = Some(published.map_err(|error| error.at(keys.file.display()))?);
        Ok(())
    }
}

fn read(plan: &Plan, text: &str, citation: String, tolerance: f64) -> Result<Published> {
    let names: Vec<&str> = plan.parameters.iter().map(|parameter| &*parameter.name).collect();
    let mut table = Table::parse(text)?;
    let header = table.take_header(&names)?;
    let exact = |name: &str| header.headings.iter().position(|heading| heading == name);
    let keys: Vec<usize> =
        names.iter().filter_map(|name| exact(name).or(header.column(name))).collect();
    let measures = measure_columns(plan, &table, &header, &keys)?;
    let plain = |labels: Vec<&str>| labels.into_iter().map(plain_level).collect::<Vec<_>>();
    let cells: HashMap<_, _> =
        (0..plan.cells.len()).map(|cell| (plain(plan.labels(cell)), cell)).collect();

    let is_whole = |label: &str| plain_level(label).parse::<i64>().is_ok();
    let is_numeric = |own: &Parameter| own.levels.iter().all(|level| is_whole(&level.label));
    let is_numeric: Vec<bool> = plan.parameters.iter().map(is_numeric).collect();

    let (mut figures, mut places, mut lines) = (Vec::new(), Vec::new(), HashMap::new());
    for row in table.rows() {
        let labels: Vec<&str> = keys.iter().map(|&column| row.get(column).unwrap_or("")).collect();
        let mut levels = labels.iter().zip(&is_numeric).zip(&names);
        if let Some(((label, _), name)) =
            levels.find(|((label, numeric), _)| **numeric && !is_whole(label))
        {
            return Err(row.error(format!("`{name}` is `{label}`, which is not a whole number")));
        }
        let cell = cells.get(&plain(labels.clone())).copied();
        let typed = || names.iter().zip(&labels).map(|(name, label)| format!("{name}={label}"));
        let name =
            cell.map_or_else(|| typed().collect::<Vec<_>>().join(", "), |at| plan.describe(at));
        for &(column, measure) in &measures {
            let Some(text) = row.get(column).filter(|text| !["?", "NA"].contains(text)) else {
                continue;
            };
            if let Some(earlier) = lines.insert((name.clone(), measure), row.line) {
                return Err(row.error(format!("line {earlier} has given `{measure}` for {name}")));
            }
            let printed = match plan.cells[0].request {
                Request::Cgt(_) => {
                    games::as_we_write(measure, text).map(|_| text.to_owned()).map_err(|kind| {
                        row.error(format!("`{measure}` is `{text}`, which is not {kind}"))
                    })
                }
                _ => figure(row, measure, text),
            };
            figures.push([measure.to_owned(), name.clone(), printed?]);
            places.push((measure, cell));
        }
    }
    if places.iter().all(|place| place.1.is_none()) {
        let example = plan.describe(0);
        return Err(Error::invalid(format!(
            "it has no figure for a cell of the study, such as {example}"
        )));
    }
    let figures = figures.iter().map(|figure| figure.each_ref().map(String::as_str));
    let verdicts = Verdicts::new(figures, "the study has no such cell")?;
    Ok(Published { citation, tolerance, verdicts, places })
}

/// A level as spreadsheets may have rewritten it: `FALSE`, or `4.0`.
fn plain_level(label: &str) -> String {
    let number = label.replace(',', ".").parse::<f64>();
    number.map_or_else(|_| label.to_lowercase(), |number| number.to_string())
}

fn measure_columns(
    plan: &Plan,
    table: &Table,
    header: &Header,
    keys: &[usize],
) -> Result<Vec<(usize, &'static str)>> {
    let known = results::measures(&plan.cells[0].request);
    let mut columns = Vec::new();
    for (column, heading) in header.headings.iter().enumerate() {
        let is_index = column == 0 && ["", "#"].contains(&&**heading);
        if is_index || keys.contains(&column) || heading.eq_ignore_ascii_case("note") {
            continue;
        }
        let name = heading.replace([' ', '-'], "_");
        let measure = known.iter().find(|measure| measure.eq_ignore_ascii_case(&name));
        let is_figure =
            |text: &str| sign(text).is_some() || Printed::parse(&text.replace(',', "")).is_some();
        if measure.is_none() && table.column(column).any(is_figure) {
            let known = known.join(", ");
            let cause =
                format!("the heading `{heading}` is not a parameter, `note` or one of {known}");
            return Err(Error::invalid(cause));
        }
        columns.extend(measure.map(|&measure| (column, measure)));
    }
    Ok(columns)
}

fn sign(word: &str) -> Option<usize> {
    SIGNS.iter().position(|words| words.contains(&&*word.to_lowercase()))
}

/// The figure in the form that verdicts read: a word for a sign, or a number with a decimal point.
fn figure(row: Row<'_>, measure: &str, text: &str) -> Result<String> {
    if let Some(sign) = sign(text).filter(|_| measure == "value") {
        return Ok(SIGNS[sign][0].into());
    }
    let is_whole = ["value", "positions"].contains(&measure) || measure.ends_with("_moves");
    let mut groups = text.trim_start_matches(['+', '-', '−']).split(',');
    let may_be_thousands = text.contains(',')
        && groups.next().is_some_and(|first| first.len() <= 3 && !first.starts_with('0'))
        && groups.all(|group| group.split('.').next().is_some_and(|digits| digits.len() == 3));
    let plain = match (may_be_thousands, is_whole || text.contains('.')) {
        (true, true) => text.replace(',', ""),
        (true, false) => {
            let fault =
                "may have a decimal comma or a mark of thousands; write it with a point or no mark";
            return Err(row.error(format!("`{text}` {fault}")));
        }
        (false, _) => text.replace(',', "."),
    };
    let kind = match measure {
        "value" => "a whole number, win, draw or loss",
        _ if is_whole => "a whole number",
        _ => "a number",
    };
    let is_fit = |number: Printed| !is_whole || number.value.fract() == 0.0;
    match Printed::parse(&plain).is_some_and(is_fit) {
        true => Ok(plain),
        false => Err(row.error(format!("`{measure}` is `{text}`, which is not {kind}"))),
    }
}

impl Published {
    pub(super) fn judge(&self, plan: &Plan, results: &[CellResult]) -> Verdicts {
        let mut verdicts = self.verdicts.clone();
        for (row, &(measure, cell)) in verdicts.0.iter_mut().zip(&self.places) {
            if let Some(cell) = cell {
                let task = &plan.cells[cell].request;
                self.computed(task, &results[cell], measure, &row.published).judge(row);
            }
        }
        verdicts
    }

    fn computed(
        &self,
        task: &Request,
        result: &CellResult,
        measure: &str,
        published: &str,
    ) -> Computed {
        let Mark { value, span, label } = Mark::of(result, measure);
        if let CellResult::Valued(_) = result {
            let agrees = games::as_we_write(measure, published).is_ok_and(|ours| ours == label);
            let label = if label.is_empty() { "none" } else { &label };
            return Computed::compared(label, agrees);
        }
        let decimals = label.split_once('.').map_or(0, |(_, digits)| digits.len() + 1);
        let sign_of = |value: f64| usize::from(value >= 0.0) + usize::from(value > 0.0);
        let bounds = value.map(|value| (value, value)).or(span);
        match (task, value, bounds) {
            (_, _, Some((low, high)))
                if sign(published).is_some() && sign_of(low) == sign_of(high) =>
            {
                Computed::text(SIGNS[sign_of(low)][0]).note(format!("the value is {label}"))
            }
            (Request::Selfplay(Play { games, .. }), Some(value), _) => {
                let scale = if SHARES.contains(&measure) { 1.0 } else { value.abs() };
                let estimate = Computed::estimate(value, span, self.tolerance * scale, decimals);
                estimate.note(format!("{games} games"))
            }
            (Request::Selfplay(Play { games, .. }), None, _) if result.is_finished() => {
                Computed::inconclusive("").note(format!("none of the {games} games bears on it"))
            }
            (_, Some(value), _) => {
                let exact = Computed::number(value, decimals);
                let Some((low, high)) = span else { return exact };
                // Only the mean and the range of the optimal lines are kept, not each line's figure.
                let may_be_a_line = exact.verdict(published) == Verdict::Differs
                    && Printed::parse(published).is_some_and(|own| own.is_rounded_from(low, high));
                let computed = if may_be_a_line {
                    Computed::inconclusive(format!("{value:.decimals$}"))
                } else {
                    exact
                };
                computed.note(format!(
                    "the mean of the optimal lines, which range from {low:.4} to {high:.4}"
                ))
            }
            _ => Computed::not_run(match result.refusal().or(result.reason()) {
                Some(cause) => cause.into(),
                None if span.is_some() => format!("stopped at {label}"),
                None => format!("the cell is {}, without this measure", result.status()),
            }),
        }
    }

    /// The contents of the [`FILES`].
    pub(super) fn files(&self, plan: &Plan, verdicts: &Verdicts) -> Result<[String; 4]> {
        let mut named = verdicts.clone();
        if self.places.iter().any(|place| place.0 != self.places[0].0) {
            named.0.iter_mut().for_each(|row| row.cell = format!("{}: {}", row.cell, row.table));
        }
        let style = Style { width: plan.style.width, ..Style::default() };
        let comparison = named.comparison().styled(&style)?;
        let title = plan.style.title.as_deref().filter(|title| !title.is_empty());
        let blocks = [
            format!("# {}", markdown_text(title.unwrap_or("The study"))),
            markdown_text(&self.citation),
            format!("**{}**", markdown_text(&sentence(verdicts))),
            Verdict::LEGEND.into(),
            verdicts.table().markdown(),
            "![The study's figure](figure.svg)\n".into(),
        ];
        let blocks = blocks.iter().filter(|block| !block.is_empty()).map(|block| block.trim_end());
        let summary = blocks.collect::<Vec<_>>().join("\n\n") + "\n";
        Ok([verdicts.table().csv(), comparison.csv(), comparison.latex(), summary])
    }
}

/// Each measure is a finding.
pub(crate) fn sentence(verdicts: &Verdicts) -> String {
    verdicts.sentence(|row| if row.table == "value" { "the values" } else { &row.table })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Lab;

    const BOARDS: &str =
        "game = 'mnk:3x{n},k=3,{misere}'\nparameters = {n = '3..4', misere = [false, true]}";

    fn verdicts(study: &str, figures: &str) -> Result<Vec<&'static str>> {
        let mut plan = Plan::parse(&format!("{study}\npublished.file = 'figures.csv'"))?;
        plan.set_published(figures)?;
        let lab = Lab::default();
        let results = plan.cells.iter().map(|cell| lab.run_cell(cell, &lab.open(&cell.spec)?));
        let results = results.collect::<Result<Vec<_>>>()?;
        let judged = plan.published.as_ref().unwrap().judge(&plan, &results);
        Ok(judged.0.iter().map(|row| row.verdict.name()).collect())
    }

    #[test]
    fn values_are_judged_however_the_file_is_saved() {
        for figures in [
            "n,misere,value\n3,false,0\n4,false,+1\n3,true,-1\n9,false,1\n4,true,?\n",
            "Known values\r\n\r\nValue;Misere;N\r\n=;FALSE;3\r\nWin;FALSE;4,0\r\nL;TRUE;3\r\n+;FALSE;9\r\n",
            ",n,misere,value,Remarks\n0,3,False,0.0,a\n1,4,False,1.0,\n2,3,True,−1,\n3,9,False,1,\n",
        ] {
            assert_eq!(
                verdicts(BOARDS, figures).unwrap(),
                ["match", "match", "differs", "not-run"]
            );
        }
    }

    #[test]
    fn a_sample_agrees_only_if_it_is_large_enough() {
        // Random tic-tac-toe draws 8 games in 63.
        let study = "game = 'tic-tac-toe'\ntask = 'selfplay'\nparameters.n = [20, 1000]\n\
                     selfplay = {games = '{n}', player = 'random'}";
        let found = verdicts(study, "n;draw rate;D\n20;0,127;\n1000;12.7%;9,0").unwrap();
        assert_eq!(found, ["inconclusive", "consistent", "differs"]);
    }

    #[test]
    fn what_is_not_a_figure_is_refused_by_its_line() {
        for (figures, named) in [
            ("n,value\n3,0", "no heading `misere`"),
            ("n,misere,vaule\n3,false,0", "`vaule`"),
            ("n,misere,value\n3,false,0\nabout 4,false,1", "line 3: `n` is `about 4`"),
            ("n,misere,value\n3,false,yes", "line 2"),
            ("n,misere,value\n3,false,0.5", "not a whole number"),
            ("n,misere,value\n3,false,0\n3,FALSE,1", "line 2 has given"),
            ("n,misere,value\n3,no,0", "such as n=3, misere=false"),
        ] {
            let refusal = verdicts(BOARDS, figures).unwrap_err().to_string();
            assert!(refusal.contains(named) && refusal.contains("figures.csv"), "{refusal}");
        }
        let exact = format!("task = 'exact'\n{BOARDS}");
        let refusal = verdicts(&exact, "n;misere;sigma\n3;false;4,527").unwrap_err().to_string();
        assert!(refusal.contains("decimal comma"), "{refusal}");
    }
}
