//! How long work reports progress and is told to stop, without knowing of terminals.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::{Error, Result};

/// Something that long work has to say.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// What is being done now.
    Stage(&'a str),
    /// How much of the stage is done, and of how much.
    Progress(u64, u64),
    /// Something that the user should know, though the work goes on.
    Warning(&'a str),
    /// How an input was understood.
    Note(&'a str),
}

type Listener = dyn Fn(Event<'_>) + Send + Sync;

/// A handle on running work. Clones share the stop flag and the node count. The default is silent
/// and has no time limit.
#[derive(Clone, Default)]
pub struct Monitor {
    stop: Arc<AtomicBool>,
    nodes: Arc<AtomicU64>,
    /// The counts of the wholes that this is a part of.
    outer_nodes: Vec<Arc<AtomicU64>>,
    deadline: Option<Instant>,
    listener: Option<Arc<Listener>>,
}

impl Monitor {
    /// Sends events to `listener`.
    #[must_use]
    pub fn with_listener(self, listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// A monitor for one part of the work. It stops when this one does or after `limit`, and
    /// counts its own nodes, which add to this one's.
    #[must_use]
    pub fn part(&self, limit: Option<Duration>) -> Self {
        let own = limit.and_then(|limit| Instant::now().checked_add(limit));
        let deadline = own.into_iter().chain(self.deadline).min();
        let mut part = Self { nodes: Arc::default(), deadline, ..self.clone() };
        part.outer_nodes.push(Arc::clone(&self.nodes));
        part
    }

    /// A monitor that stops when this one does, and whose nodes are not counted.
    #[must_use]
    pub fn uncounted(&self) -> Self {
        Self { nodes: Arc::default(), outer_nodes: Vec::new(), ..self.clone() }
    }

    /// Whether the work will be stopped by the clock.
    pub fn has_time_limit(&self) -> bool {
        self.deadline.is_some()
    }

    /// Asks the work, and all its parts, to stop.
    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    /// Whether [`stop`](Self::stop) has been called, as by Ctrl-C.
    pub fn is_interrupted(&self) -> bool {
        self.stop.load(Relaxed)
    }

    /// Whether the work should stop. This reads the clock, so inner loops ask only now and then.
    pub fn is_stopped(&self) -> bool {
        self.is_interrupted() || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    /// [`Error::Stopped`] if the work should stop.
    pub fn check(&self) -> Result<()> {
        if self.is_stopped() { Err(Error::Stopped) } else { Ok(()) }
    }

    /// Counts visited positions.
    pub fn add_nodes(&self, nodes: u64) {
        for count in self.outer_nodes.iter().chain([&self.nodes]) {
            count.fetch_add(nodes, Relaxed);
        }
    }

    /// The positions visited so far.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Tells the listener, if there is one.
    pub fn report(&self, event: Event<'_>) {
        if let Some(listener) = &self.listener {
            listener(event);
        }
    }
}
