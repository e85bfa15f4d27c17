//! The `reproduce-tables` command: runs each paper's experiment, and writes what it found.

mod exact;
mod options;
mod output;
mod progress;
mod record;
mod results;
mod study;
mod summary;

use std::ffi::OsString;
use std::io::Write;

use clap::Parser;
pub(crate) use exact::{move_values, solve};
use options::Options;
use plyscope_core::{Error, Event, Monitor, Result};
use plyscope_lab::INTERRUPTED;
pub(crate) use plyscope_lab::verdict::{Cause, Computed, Judgement};
use progress::Progress;
use record::Record;
pub(crate) use results::{Results, Row, having};
pub(crate) use study::Study;

/// A paper, and the experiment that recomputes it.
#[derive(Clone, Copy)]
pub(crate) struct Paper {
    /// What `--only` takes, and the name of its folder of results.
    pub name: &'static str,
    pub title: &'static str,
    /// In Markdown.
    pub citation: &'static str,
    /// The text of its file of published figures.
    pub published: &'static str,
    /// Names the finding that a published figure bears on.
    pub finding: fn(&Judgement) -> &str,
    /// The name and the caption of the figure that the summary shows.
    pub figure: (&'static str, &'static str),
    /// The folder and the subject of a study that may lie beside its results.
    pub study: Option<(&'static str, &'static str)>,
    /// Raise it with any change that could alter a result, so that kept work is done again.
    pub revision: u32,
    /// Computes the tables.
    pub run: fn(&mut Study) -> Result<()>,
    /// Makes the figures from those tables, after a run and for `--assemble`.
    pub present: fn(&mut Results<'_>) -> Result<()>,
}

/// As [`run`], but it tells only `monitor`, and gives what `--json` prints.
pub fn run_silently(
    arguments: &[OsString],
    commit: Option<&'static str>,
    monitor: &Monitor,
) -> Result<serde_json::Value> {
    let mut options = Options::try_parse_from(arguments).map_err(|error| {
        let text = error.to_string();
        Error::invalid(text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default())
    })?;
    options.commit = commit;
    Ok(summary::json(&options.out(), &reproduce(&options, &crate::PAPERS, monitor, false)?))
}

/// Runs `reproduce-tables`, and gives its status: 2 after any error or the timeout, and 130 after
/// Ctrl-C. The first argument is the
/// program's name, and `commit` is the one that it was built from.
pub fn run(arguments: impl IntoIterator<Item = OsString>, commit: Option<&'static str>) -> u8 {
    let mut options = Options::parse_from(arguments);
    options.commit = commit;
    let out = options.out();
    let monitor = Monitor::default();
    plyscope_lab::stop_on_ctrl_c(&monitor);
    let printed = reproduce(&options, &crate::PAPERS, &monitor, true).and_then(|records| {
        let text = match options.json {
            true => format!("{}\n", summary::json(&out, &records)),
            false => summary::terminal(&out, &crate::PAPERS, &records),
        };
        match std::io::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                Err(Error::io("write to", "standard output", error))
            }
            _ => Ok(()),
        }
    });
    printed.map_or_else(
        |error| {
            progress::say(&format!("error: {error}"));
            if monitor.is_interrupted() { INTERRUPTED } else { 2 }
        },
        |()| 0,
    )
}

/// Runs the chosen papers, saves each as soon as it is done, and returns their records.
fn reproduce(
    options: &Options,
    papers: &[Paper],
    monitor: &Monitor,
    shows_progress: bool,
) -> Result<Vec<Record>> {
    output::check(options, papers)?;
    if options.assemble {
        papers.iter().try_for_each(|paper| output::redraw(options, paper))?;
        return output::assemble(options, papers);
    }
    let chosen: Vec<&Paper> = papers.iter().filter(|paper| options.includes(paper.name)).collect();
    let pool = plyscope_lab::thread_pool(options.threads())?;

    let (whole, mut records) = (monitor.part(options.timeout), Vec::new());
    for (index, paper) in chosen.iter().enumerate() {
        let heading = format!("[{}/{}] {}", index + 1, chosen.len(), paper.name);
        let progress = shows_progress.then(|| Progress::start(heading));
        let monitor = progress.as_ref().map_or(whole.clone(), |progress| progress.monitor(&whole));
        let mut study = Study::new(paper, options, monitor.clone())?;
        // An answer that a stop cut short must never be saved as a result.
        let ran = pool.install(|| (paper.run)(&mut study));
        if whole.is_stopped() {
            let (out, done) = (options.out(), records.len());
            let known =
                format!("{done} of {} papers are finished, in {}", chosen.len(), out.display());
            monitor.report(Event::Warning(&known));
            return Err(Error::Stopped);
        }
        ran.map_err(|error| error.at(paper.name))?;
        study.stage("writing the results");
        records.push(study.save(options)?);
        output::assemble(options, papers)?;
        progress.into_iter().for_each(Progress::finish);
    }
    Ok(records)
}

#[cfg(test)]
mod tests;
