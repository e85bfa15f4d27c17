//! What a command says to its user: the result, warnings, progress and the exit status.

use std::io::Write;
use std::sync::Arc;

use indicatif::HumanCount;
use plyscope_catalog::Catalog;
use plyscope_core::{Error, Result};
use plyscope_lab::{INTERRUPTED, Lab, stop_on_ctrl_c};
use serde::Serialize;

use crate::progress::Progress;

const BAD_INPUT: u8 = 2;

pub(crate) struct Console {
    pub(crate) lab: Lab,
    pub(crate) json: bool,
    progress: Arc<Progress>,
}

impl Console {
    /// From now on progress is shown, and Ctrl-C stops the work.
    pub(crate) fn new(catalog: Catalog, json: bool) -> Self {
        let (progress, monitor) = Progress::start(json);
        stop_on_ctrl_c(&monitor);
        Self { lab: Lab { catalog, monitor, ..Lab::default() }, json, progress }
    }

    /// Shows no more progress, as a prompt or the result comes next.
    pub(crate) fn hide_progress(&self) {
        self.progress.finish();
    }

    /// Prints the command's result: `answer` as JSON under `--json`, and `text` otherwise.
    pub(crate) fn answer(
        &self,
        answer: &impl Serialize,
        text: impl FnOnce() -> Result<String>,
    ) -> Result<()> {
        self.hide_progress();
        self.print(&if self.json { plyscope_store::encode(answer)?.to_string() } else { text()? })
    }

    /// Prints lines ahead of the result, unless `--json` is on.
    pub(crate) fn say(&self, text: &str) -> Result<()> {
        if self.json { Ok(()) } else { self.print(text) }
    }

    pub(crate) fn close(&self, result: Result<()>) -> u8 {
        self.hide_progress();
        if let Err(error) = &result {
            self.progress.print_line(&format!("error: {error}"));
        }
        match result {
            _ if self.lab.monitor.is_interrupted() => INTERRUPTED,
            Ok(()) => 0,
            Err(_) => BAD_INPUT,
        }
    }

    fn print(&self, text: &str) -> Result<()> {
        let text = if self.json { text.into() } else { printable(text.trim_end()) };
        match self.progress.suspend(|| writeln!(std::io::stdout(), "{text}")) {
            // A reader such as `head` has had all that it wants.
            Err(cause) if cause.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
            written => written.map_err(|cause| Error::io("write to", "standard output", cause)),
        }
    }
}

/// Users' text must not steer the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && !"\n\t".contains(letter), "\u{fffd}")
}

/// A number with its regular noun, such as `1 node` or `1,024 nodes`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}
