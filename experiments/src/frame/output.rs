//! The folder of results.
//!
//! Each paper's folder stands alone, with a [`Record`] of its run. The files at the top are put
//! together from the records, so that papers can be run at different times or on different machines.

use std::fs;
use std::path::Path;

use plyscope_core::{Error, Result};
use plyscope_lab::verdict::Verdict;
use plyscope_report::Format;
use serde_json::{Value, json};

use super::options::{Options, Profile};
use super::record::{LARGEST_FILE, RECORD, Record, VERSION};
use super::results::{Files, Results, comparison_name};
use super::{Paper, summary};

const MANIFEST_FORMAT: u32 = 1;
const VERDICTS: &str = "verdicts.csv";
const SUMMARY: &str = "summary.md";
const MANIFEST: &str = "manifest.json";
/// The endings of the files that a paper writes.
const ENDINGS: [&str; 5] = ["csv", "tex", "svg", "pdf", "toml"];

fn read(path: &Path) -> Result<Vec<u8>> {
    plyscope_store::read_bytes(path, LARGEST_FILE)
}

fn foreign(path: &Path) -> Error {
    Error::invalid("Plyscope did not write this file; move it away, or choose another `--out`")
        .at(path.display())
}

/// Finds now what would otherwise stop the results from being written after the work.
pub(super) fn check(options: &Options, papers: &[Paper]) -> Result<()> {
    options.style().check()?;
    let out = options.out();
    if options.assemble && !out.exists() {
        return Ok(()); // The check below would make the folder.
    }
    for name in [VERDICTS, SUMMARY, MANIFEST] {
        let path = out.join(name);
        plyscope_store::check_file(&path)?;
        let is_ours = |bytes: Vec<u8>| match name {
            VERDICTS => bytes.starts_with(summary::VERDICT_COLUMNS.as_bytes()),
            SUMMARY => bytes.starts_with(summary::HEADING.as_bytes()),
            _ => serde_json::from_slice(&bytes).is_ok_and(|own: Value| {
                own["format"] == MANIFEST_FORMAT && own["papers"].is_object()
            }),
        };
        if path.exists() && !is_ours(read(&path)?) {
            return Err(foreign(&path));
        }
    }
    for paper in papers {
        let details = out.join(summary::details_name(paper));
        if details.exists()
            && !read(&details)?.starts_with(summary::details_heading(paper).as_bytes())
        {
            return Err(foreign(&details));
        }
        let (folder, earlier) = (out.join(paper.name), Record::read(&out, paper)?);
        if options.assemble || !options.includes(paper.name) || !folder.exists() {
            continue;
        }
        plyscope_store::check_folder(&folder)?;
        if let Some(earlier) = earlier {
            if earlier.profile > options.profile {
                let [old, new] = [earlier.profile, options.profile].map(|profile| profile.name());
                let cause = format!("a {new} run would replace these {old} results");
                return Err(Error::invalid(cause + "; choose another `--out`").at(folder.display()));
            }
            continue;
        }
        let paths = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let may_clash =
            |path: &Path| ENDINGS.iter().any(|own| path.extension() == Some(own.as_ref()));
        if let Some(path) = paths.filter(|path| may_clash(path)).min() {
            return Err(foreign(&path));
        }
    }
    Ok(())
}

/// Writes a paper's folder after a run, and removes what its last run wrote and this one does not.
pub(super) fn save(
    options: &Options,
    paper: &Paper,
    record: &mut Record,
    mut files: Files,
) -> Result<()> {
    let out = &options.out();
    let (folder, earlier) = (out.join(paper.name), Record::read(out, paper)?);
    files.extend(present(options, paper, record, &files)?);
    let earlier = earlier.unwrap_or(Record::new(paper, record.profile)?);
    write(&folder, &earlier, record, files)?;
    for name in earlier.files.iter().filter(|name| !record.files.contains(name)) {
        let path = folder.join(name);
        if path.is_file() {
            fs::remove_file(&path).map_err(|source| Error::io("remove", path, source))?;
        }
    }
    Ok(())
}

/// Makes again all that follows from the CSV files in a paper's folder, if it has one.
pub(super) fn redraw(options: &Options, paper: &Paper) -> Result<()> {
    let out = &options.out();
    let (folder, Some(earlier)) = (out.join(paper.name), Record::read(out, paper)?) else {
        return Ok(());
    };
    let tables = earlier.files.iter().filter(|name| name.ends_with(".csv"));
    let tables = tables.filter(|name| folder.join(name).exists());
    let tables = tables.map(|name| Ok((name.clone(), read(&folder.join(name))?)));
    let mut record = earlier.clone();
    record.relist(paper)?;
    let files = present(options, paper, &mut record, &tables.collect::<Result<_>>()?)?;
    write(&folder, &earlier, &mut record, files)
}

/// The files that follow from the `computed` tables. All are made before any is replaced.
fn present(
    options: &Options,
    paper: &Paper,
    record: &mut Record,
    computed: &Files,
) -> Result<Files> {
    let (folder, style) = (options.out().join(paper.name), options.style());
    let (verdicts, summary) = (&mut record.verdicts, &mut record.summary);
    let (figures, tables) = Default::default();
    let mut results = Results { verdicts, summary, computed, figures, tables };
    (paper.present)(&mut results).map_err(|error| error.at(folder.display()))?;
    let Results { figures, mut tables, .. } = results;
    for (published, rows) in record.verdicts.groups(|row| &row.table) {
        let name = comparison_name(published);
        if tables.iter().all(|table| table.0 != name) {
            tables.push((name, rows.comparison()));
        }
    }
    let mut files = vec![(VERDICTS.into(), summary::verdicts([&*record]).csv().into())];
    for (name, table) in tables {
        files.push((format!("{name}.csv"), table.csv().into()));
        files.push((format!("{name}.tex"), table.styled(&style)?.latex().into()));
    }
    for (name, figure) in figures {
        let figure = figure.styled(&style)?;
        let (svg_name, pdf_name) = (format!("{name}.svg"), format!("{name}.pdf"));
        let svg = figure.encode(Format::Svg).map_err(|error| error.at(&svg_name))?;
        // A PDF's bytes vary from run to run, so that of an unchanged figure is kept.
        let is_unchanged = read(&folder.join(&svg_name)).is_ok_and(|old| old == svg);
        let kept = read(&folder.join(&pdf_name)).ok().filter(|_| is_unchanged);
        files.push((pdf_name, kept.map_or_else(|| figure.encode(Format::Pdf), Ok)?));
        files.push((svg_name, svg));
    }
    Ok(files)
}

/// Writes `files` and the record, but replaces no file that the `earlier` record does not list.
fn write(folder: &Path, earlier: &Record, record: &mut Record, files: Files) -> Result<()> {
    let mut claim = earlier.clone();
    for (name, _) in &files {
        if !claim.files.contains(name) {
            if folder.join(name).symlink_metadata().is_ok() {
                return Err(foreign(&folder.join(name)));
            }
            claim.files.push(name.clone());
        }
        record.files.push(name.clone());
    }
    record.files.sort();
    record.files.dedup();
    // A run that finds the same results changes nothing, so they keep the commit that made them.
    let is_kept =
        |(name, bytes): &(String, Vec<u8>)| read(&folder.join(name)).is_ok_and(|old| old == *bytes);
    let same_commit = Record { commit: earlier.commit.clone(), ..record.clone() };
    if json!(same_commit) == json!(earlier) && files.iter().all(is_kept) {
        *record = same_commit;
        return Ok(());
    }
    // New names are listed first, so that after a kill the next run knows their files as its own.
    write_json(&folder.join(RECORD), &json!(claim))?;
    for (name, bytes) in files {
        plyscope_store::write(&folder.join(name), bytes)?;
    }
    write_json(&folder.join(RECORD), &json!(record))
}

/// Writes the files at the top of `out` from the records under it, and returns those.
pub(super) fn assemble(options: &Options, papers: &[Paper]) -> Result<Vec<Record>> {
    let out = &options.out();
    let records = papers.iter().filter_map(|paper| Record::read(out, paper).transpose());
    let records = records.collect::<Result<Vec<_>>>()?;
    let Some(first) = records.first() else {
        return Err(Error::invalid(format!("{} holds no paper's results", out.display())));
    };
    let is_mixed = records.iter().any(|record| record.profile != first.profile);
    let entry = |record: &Record| {
        let Record { version, commit, profile, seeds, settings, files, .. } = record;
        let entry = json!({
            "version": version, "commit": commit, "profile": profile,
            "seeds": seeds, "settings": settings, "files": files,
        });
        (record.paper.clone(), entry)
    };
    let mut manifest = json!({
        "format": MANIFEST_FORMAT,
        "version": VERSION,
        "commit": options.commit,
        "profile": if is_mixed { "mixed" } else { first.profile.name() },
        "papers": records.iter().map(entry).collect::<serde_json::Map<_, _>>(),
    });
    let earlier =
        read(&out.join(MANIFEST)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    if let Some(earlier) = earlier.filter(|earlier: &Value| earlier["papers"] == manifest["papers"])
    {
        manifest["commit"] = earlier["commit"].clone();
    }
    for (paper, record) in summary::paired(papers, &records) {
        plyscope_store::write(
            &out.join(summary::details_name(paper)),
            summary::details(paper, record),
        )?;
    }
    let complete =
        summary::paired(papers, &records).map(|(paper, record)| completed(out, paper, record));
    let complete: Vec<Record> = complete.collect();
    let folder_of = |paper: &Paper| match beside(out, paper, Profile::Largest) {
        Some(_) => format!("../{}/", Profile::Largest.name()),
        None => String::new(),
    };
    summary::verdicts(&complete).save(&out.join(VERDICTS))?;
    plyscope_store::write(
        &out.join(SUMMARY),
        summary::markdown(papers, &complete, folder_of, out),
    )?;
    write_json(&out.join(MANIFEST), &manifest)?;
    Ok(records)
}

/// For results in a folder named `full`: the paper's record in the folder of `profile` beside it.
fn beside(out: &Path, paper: &Paper, profile: Profile) -> Option<Record> {
    let other = out.ends_with(Profile::Full.name()).then(|| out.with_file_name(profile.name()))?;
    Record::read(&other, paper).ok().flatten().filter(|record| record.profile == profile)
}

/// The record, with each cell that it did not run from the largest profile that did.
fn completed(out: &Path, paper: &Paper, record: &Record) -> Record {
    let mut record = record.clone();
    for other in [Profile::Largest, Profile::Quick]
        .into_iter()
        .filter_map(|profile| beside(out, paper, profile))
    {
        for row in record.verdicts.0.iter_mut().filter(|row| row.verdict == Verdict::NotRun) {
            let found = other.verdicts.find(&row.table, &row.cell);
            let Some(found) = found.filter(|found| {
                found.published == row.published && found.verdict != Verdict::NotRun
            }) else {
                continue;
            };
            row.clone_from(found);
            let source = format!("from the {} profile", other.profile.name());
            row.note = [source, row.note.clone()].join("; ").trim_end_matches("; ").into();
        }
    }
    record
}

fn write_json(path: &Path, value: &Value) -> Result<()> {
    plyscope_store::write(path, format!("{value:#}\n"))
}
