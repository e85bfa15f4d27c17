//! Keeps the table and the lines being searched within one limit of memory.
//!
//! A line takes its thread's stack, and the children of each of its nodes. That is some kilobytes
//! in most games, but has no bound in a very long or very wide one.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use plyscope_core::Error;

/// What the lines of all threads may take beside a full table. More comes out of the table's part.
const ALLOWANCE: usize = 32 << 20;

pub(super) struct Room {
    table_limit: usize,
    lines: AtomicUsize,
}

impl Room {
    pub(super) fn new(table_limit: usize) -> Self {
        Self { table_limit, lines: AtomicUsize::new(0) }
    }

    pub(super) fn claim(&self, bytes: usize) {
        self.lines.fetch_add(bytes, Relaxed);
    }

    pub(super) fn release(&self, bytes: usize) {
        self.lines.fetch_sub(bytes, Relaxed);
    }

    /// Whether a table of this size fits beside the lines.
    pub(super) fn fits(&self, table_bytes: usize) -> bool {
        table_bytes + self.lines.load(Relaxed) <= self.table_limit.saturating_add(ALLOWANCE)
    }

    pub(super) fn refusal() -> Error {
        Error::limit("a line of play is too long or too wide for the memory, so allow more")
    }
}
