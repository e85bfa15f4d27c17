//! Progress on standard error: a live line in a terminal, and a line now and then in a log.

use std::collections::HashSet;
use std::io::{IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use plyscope_core::{Event, Monitor};

use crate::console::printable;

const TERMINAL_PERIOD: Duration = Duration::from_millis(250);
const LOG_PERIOD: Duration = Duration::from_secs(15);

pub(crate) struct Progress {
    bar: ProgressBar,
    /// Whether standard output must hold nothing but the answer.
    json: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    stage: String,
    share: Option<(u64, u64)>,
    notes: HashSet<String>,
    finished: bool,
}

impl Progress {
    /// Shows what the monitor hears until [`finish`](Self::finish). Quick work ends before anything
    /// is shown.
    pub(crate) fn start(json: bool) -> (Arc<Self>, Monitor) {
        let style = ProgressStyle::with_template("{spinner} {wide_msg}").expect("a valid template");
        let bar = ProgressBar::new_spinner().with_style(style);
        let shared = Arc::new(Self { bar, json, state: Mutex::default() });
        let (listener, progress) = (Arc::clone(&shared), Arc::clone(&shared));
        let monitor = Monitor::default().with_listener(move |event| listener.hear(event));
        let (watched, started) = (monitor.clone(), Instant::now());
        let live = std::io::stderr().is_terminal();
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(if live { TERMINAL_PERIOD } else { LOG_PERIOD });
                let state = progress.state();
                if state.finished {
                    return;
                }
                let line = state.line(started.elapsed(), watched.nodes());
                if live {
                    progress.bar.set_message(line);
                    progress.bar.tick();
                } else {
                    progress.print_line(&line);
                }
            }
        });
        (shared, monitor)
    }

    fn hear(&self, event: Event<'_>) {
        match event {
            Event::Stage(stage) => {
                let mut state = self.state();
                (state.stage, state.share) = (printable(stage), None);
            }
            Event::Progress(done, total) => self.state().share = Some((done, total)),
            Event::Warning(text) => self.print_line(&format!("warning: {text}")),
            // A study opens the same file for each of its cells.
            Event::Note(text) if !self.state().notes.insert(text.into()) => {}
            Event::Note(text) if self.json => self.print_line(text),
            Event::Note(text) => {
                drop(self.suspend(|| writeln!(std::io::stdout(), "{}", printable(text))))
            }
            _ => {}
        }
    }

    pub(crate) fn finish(&self) {
        self.state().finished = true;
        self.bar.finish_and_clear();
    }

    /// Runs `print` with the live line out of the way.
    pub(crate) fn suspend<R>(&self, print: impl FnOnce() -> R) -> R {
        if self.bar.message().is_empty() || self.bar.is_finished() {
            print()
        } else {
            self.bar.suspend(print)
        }
    }

    pub(crate) fn print_line(&self, text: &str) {
        // With standard error closed there is nowhere left to complain.
        let _ = self.suspend(|| writeln!(std::io::stderr(), "{}", printable(text)));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn line(&self, elapsed: Duration, nodes: u64) -> String {
        let parts = [
            Some(humantime::format_duration(Duration::from_secs(elapsed.as_secs())).to_string()),
            Some(self.stage.clone()).filter(|stage| !stage.is_empty()),
            self.share
                .map(|(done, total)| format!("{} of {}", HumanCount(done), HumanCount(total))),
            (nodes > 0).then(|| format!("{} nodes", HumanCount(nodes))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" | ")
    }
}
