//! The verdicts, as people and scripts read them.

use std::path::Path;

use plyscope_lab::verdict::{Cause, Judgement, Verdict, Verdicts};
use plyscope_report::{Cell, Table, row};
use serde_json::{Value, json};

use super::Paper;
use super::record::Record;
use super::results::comparison_name;
use super::study::MOST_SHOWN_ROWS;

pub(super) const HEADING: &str = "# The papers, recomputed";
pub(super) const VERDICT_COLUMNS: &str = "paper,table,cell,published,computed,verdict,note";
/// How many cells of one cause are named.
const MOST_LISTED: usize = 3;

/// Every row of `verdicts.csv`.
pub(super) fn verdicts<'a>(records: impl IntoIterator<Item = &'a Record>) -> Table {
    let mut all = Table::new(VERDICT_COLUMNS.split(','));
    for record in records {
        for row in record.verdicts.table().rows() {
            all.push([&row![&record.paper][..], row].concat());
        }
    }
    all
}

fn counts(records: &[Record]) -> Table {
    let mut table =
        Table::new(["paper", "profile"].into_iter().chain(Verdict::ALL.map(Verdict::name)));
    for record in records {
        let mut row = row![&record.paper, record.profile.name()];
        row.extend(Verdict::ALL.map(|verdict| Cell::from(record.verdicts.count(verdict))));
        table.push(row);
    }
    table
}

/// The one page. `folder_of` gives the way to the results that have a paper's best figure.
pub(super) fn markdown(
    papers: &[Paper],
    records: &[Record],
    folder_of: impl Fn(&Paper) -> String,
    out: &Path,
) -> String {
    let mut blocks = vec![HEADING.to_owned(), counts(records).markdown()];
    for (paper, record) in paired(papers, records) {
        let sentence = record.verdicts.sentence(paper.finding);
        blocks.extend([format!("## {}", paper.title), format!("**{sentence}**")]);
        blocks.extend(differences(&record.verdicts));
        let (figure, caption) = paper.figure;
        blocks.push(format!("![{caption}]({}{}/{figure}.svg)", folder_of(paper), paper.name));
        let study = paper.study.filter(|(folder, _)| out.join(folder).is_dir());
        let study = study
            .map(|(folder, subject)| format!(" A study has [{subject}]({folder}/results.csv)."));
        let details = format!("[All its tables and figures]({})", details_name(paper));
        blocks.push(format!("{caption}. {details}.{}", study.unwrap_or_default()));
    }
    let legend = format!("{} [verdicts.csv](verdicts.csv) has every row.", Verdict::LEGEND);
    page(blocks.into_iter().chain(["## The verdicts".into(), legend]))
}

/// A list of what differs or hangs on a choice, with a line for each cause.
fn differences(verdicts: &Verdicts) -> Option<String> {
    fn explanation(row: &Judgement) -> &str {
        row.note.rsplit("; ").next().unwrap_or_default()
    }
    let line = |(explanation, rows): (&str, Verdicts)| {
        let cell = |row: &Judgement| match &*row.published {
            "holds" => format!("{}, *{}*", row.table, row.cell),
            published => {
                format!("{}, {} ({published}, ours {})", row.table, row.cell, row.computed)
            }
        };
        let mut cells = rows.0.iter().take(MOST_LISTED).map(cell).collect::<Vec<_>>().join("; ");
        if let more @ 1.. = rows.0.len().saturating_sub(MOST_LISTED) {
            cells += &format!("; and {more} more");
        }
        let cause =
            Cause::ALL.map(Cause::name).into_iter().find(|name| rows.0[0].note.starts_with(name));
        let why = if rows.0.len() == 1 { &rows.0[0].note } else { explanation };
        let why = cause.map_or(why, |cause| why.trim_start_matches(cause).trim_start_matches("; "));
        format!("- {cells}.\\\n  *{}:* {why}.", cause.unwrap_or("cause unknown"))
    };
    let differing = verdicts.with(Verdict::Differs);
    let open = verdicts.0.iter().filter(|row| row.computed.starts_with("depends"));
    let open =
        open.map(|row| format!("- {}, *{}*, {}: {}.", row.table, row.cell, row.computed, row.note));
    let lines: Vec<String> =
        differing.groups(explanation).into_iter().map(line).chain(open).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

pub(super) fn details_name(paper: &Paper) -> String {
    format!("{}.md", paper.name)
}

pub(super) fn details_heading(paper: &Paper) -> String {
    format!("# {}", paper.title)
}

/// All of one paper's run.
pub(super) fn details(paper: &Paper, record: &Record) -> String {
    let sentence = format!("**{}**", record.verdicts.sentence(paper.finding));
    let mut blocks = vec![details_heading(paper), paper.citation.into(), sentence];
    let differences = record.verdicts.with(Verdict::Differs);
    if !differences.0.is_empty() {
        blocks.extend(["### What differs".into(), differences.table().markdown()]);
    }
    blocks.push("### The published figures beside ours".into());
    for (table, rows) in record.verdicts.groups(|row| &row.table) {
        let stem = format!("{}/{}", paper.name, comparison_name(table));
        blocks.push(format!("*{table}* ([CSV]({stem}.csv), [LaTeX]({stem}.tex))"));
        blocks.extend((rows.0.len() <= MOST_SHOWN_ROWS).then(|| rows.comparison().markdown()));
    }
    page(blocks.into_iter().chain(record.summary.iter().cloned()))
}

fn page(blocks: impl Iterator<Item = String>) -> String {
    blocks.map(|block| block.trim_end().to_owned()).collect::<Vec<_>>().join("\n\n") + "\n"
}

pub(super) fn paired<'a>(
    papers: &'a [Paper],
    records: &'a [Record],
) -> impl Iterator<Item = (&'a Paper, &'a Record)> {
    papers.iter().filter_map(|paper| {
        Some((paper, records.iter().find(|record| record.paper == paper.name)?))
    })
}

pub(super) fn terminal(out: &Path, papers: &[Paper], records: &[Record]) -> String {
    let finding = |(paper, record): (&Paper, &Record)| {
        format!("{}\n  {}\n\n", paper.title, record.verdicts.sentence(paper.finding))
    };
    let (findings, summary) =
        (String::from_iter(paired(papers, records).map(finding)), out.join("summary.md"));
    format!(
        "{findings}{}\nWhat differs and why, with figures: {}\n",
        counts(records).text(),
        summary.display()
    )
}

pub(super) fn json(out: &Path, records: &[Record]) -> Value {
    let paper = |record: &Record| {
        let mut entry = json!({ "paper": record.paper, "profile": record.profile });
        for verdict in Verdict::ALL {
            entry[verdict.name()] = record.verdicts.count(verdict).into();
        }
        entry["verdicts"] = json!(record.verdicts);
        entry
    };
    json!({ "out": out.to_string_lossy(), "papers": records.iter().map(paper).collect::<Vec<_>>() })
}
