//! One paper's progress on standard error: a bar on a terminal, and a line a stage elsewhere.

use std::io::Write;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use plyscope_core::{Event, Monitor};

pub(super) struct Progress {
    bar: ProgressBar,
    started: Instant,
}

impl Progress {
    pub fn start(paper: String) -> Self {
        let bar = ProgressBar::no_length().with_style(style("")).with_prefix(paper);
        let bar = bar.with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(200));
        Self { bar, started: Instant::now() }
    }

    pub fn monitor(&self, whole: &Monitor) -> Monitor {
        let bar = self.bar.clone();
        whole.part(None).with_listener(move |event| match event {
            Event::Stage(stage) => {
                if bar.is_hidden() {
                    say(&format!("{}: {stage}", bar.prefix()));
                }
                bar.unset_length();
                bar.set_style(style(""));
                bar.set_message(stage.to_owned());
            }
            Event::Progress(done, total) => {
                if bar.length().is_none() {
                    bar.set_style(style("[{bar:20}] {pos}/{len} "));
                }
                bar.set_length(total);
                bar.set_position(done);
            }
            Event::Warning(warning) => bar.suspend(|| say(&format!("warning: {warning}"))),
            _ => {}
        })
    }

    pub fn finish(self) {
        self.bar.finish_and_clear();
        let seconds = self.started.elapsed().as_secs_f64();
        say(&format!("{}: done in {seconds:.1} s", self.bar.prefix()));
    }
}

/// Writes a line to standard error. If nobody reads that any more, the work goes on.
pub(super) fn say(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

fn style(bar: &str) -> ProgressStyle {
    let template = format!("{{spinner}} {{prefix}} {{elapsed:>3}} {bar}{{wide_msg}}");
    ProgressStyle::with_template(&template).expect("the template is valid").progress_chars("=> ")
}
