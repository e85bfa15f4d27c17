//! The one way in for long calls: work on threads of its own, which Python waits for.
//!
//! Each task starts its own pool, and nothing uses rayon's global one, so a forked process inherits
//! no pool whose threads are gone.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use plyscope_catalog::foreign;
use plyscope_core::{Event, Monitor, Result};
use plyscope_lab::thread_pool;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::error::{catch, exception};

type Answer = Box<dyn FnOnce(Python<'_>) -> PyResult<Py<PyAny>> + Send>;

/// Work in progress. Dropping it stops the work.
#[pyclass(frozen, module = "plyscope._native")]
pub(crate) struct Task {
    monitor: Monitor,
    heard: Arc<Mutex<Heard>>,
    end: Mutex<Receiver<std::thread::Result<PyResult<Answer>>>>,
}

#[derive(Default)]
struct Heard {
    stage: String,
    share: Option<(u64, u64)>,
    /// Each with whether it is a warning.
    messages: Vec<(bool, String)>,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Task {
    /// Work that `calls_python` gets one thread: more would only fight over the interpreter's lock.
    pub(crate) fn start<T>(
        threads: usize,
        calls_python: bool,
        work: impl FnOnce(&Monitor) -> Result<T> + Send + 'static,
    ) -> PyResult<Self>
    where
        T: for<'py> IntoPyObject<'py> + Send + 'static,
    {
        let answer = |found: T| Box::new(|py: Python<'_>| found.into_py_any(py)) as Answer;
        let threads = if calls_python { 1 } else { threads };
        let (heard, (sender, end)) = (Arc::<Mutex<Heard>>::default(), sync_channel(1));
        let listener = Arc::clone(&heard);
        let monitor = Monitor::default().with_listener(move |event| lock(&listener).hear(event));
        let own = monitor.clone();
        let run = move || {
            let watched = || catch(|| foreign::watch(&own, || work(&own).map(answer)));
            // Python may have stopped listening.
            let _ = sender.send(catch_unwind(AssertUnwindSafe(watched)));
        };
        thread_pool(threads).map_err(exception)?.spawn(move || match calls_python {
            // The thread keeps one Python state, in place of a new one for every call.
            true => Python::attach(|py| py.detach(run)),
            false => run(),
        });
        Ok(Self { monitor, heard, end: Mutex::new(end) })
    }
}

impl Heard {
    fn hear(&mut self, event: Event<'_>) {
        match event {
            Event::Stage(stage) => (self.stage, self.share) = (stage.into(), None),
            Event::Progress(done, total) => self.share = Some((done, total)),
            Event::Warning(text) => self.messages.push((true, text.into())),
            Event::Note(text) => self.messages.push((false, text.into())),
            _ => {}
        }
    }
}

#[pymethods]
impl Task {
    /// The answer, or `None` if it has not come within `seconds`.
    fn wait(&self, py: Python<'_>, seconds: f64) -> PyResult<Option<Py<PyAny>>> {
        match py.detach(|| lock(&self.end).recv_timeout(Duration::from_secs_f64(seconds))) {
            Ok(end) => end.unwrap_or_else(|panic| resume_unwind(panic))?(py).map(Some),
            Err(std::sync::mpsc::RecvTimeoutError::Timeout) => Ok(None),
            // An interrupt came between the answer and its use.
            Err(_) => Err(exception(plyscope_core::Error::Stopped)),
        }
    }

    fn stop(&self) {
        self.monitor.stop();
    }

    /// The stage, how much of it is done and of how much, and the nodes searched.
    fn progress(&self) -> (String, Option<(u64, u64)>, u64) {
        let heard = lock(&self.heard);
        (heard.stage.clone(), heard.share, self.monitor.nodes())
    }

    /// The notes and warnings since the last call, each with whether it is a warning.
    fn messages(&self) -> Vec<(bool, String)> {
        std::mem::take(&mut lock(&self.heard).messages)
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.monitor.stop();
    }
}
