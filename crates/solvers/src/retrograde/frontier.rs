//! A set of nodes that threads fill and empty together.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use plyscope_core::bits::Bits;
use plyscope_core::table::Pages;
use plyscope_core::{Monitor, Result};
use rayon::prelude::*;

/// The words that a thread takes at a time.
const TASK_WORDS: usize = 1 << 10;
/// The nodes handed over at a time: few enough that their moves stay in the cache.
const BATCH: usize = 256;

/// One bit a node. Walking it in order keeps the memory that neighbours touch close together.
pub(super) struct Frontier(Pages);

impl Frontier {
    pub fn new(nodes: usize) -> Result<Self> {
        Pages::new(nodes / 64 + 1).map(Self)
    }

    /// Adds `node`, and says whether it is new.
    #[inline]
    pub fn insert(&self, node: usize) -> bool {
        let (word, bit) = (&self.0.words()[node / 64], 1 << (node % 64));
        word.load(Relaxed) & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0
    }

    #[inline]
    pub fn has(&self, node: usize) -> bool {
        self.0.words()[node / 64].load(Relaxed).has(node % 64)
    }

    /// Empties the set into `visit`, in rising batches on every thread, and counts what it held.
    pub fn drain(
        &self,
        monitor: &Monitor,
        visit: &(dyn Fn(&[usize]) -> Result<()> + Sync),
    ) -> Result<u64> {
        let drain_task = |(task, words): (usize, &[AtomicU64])| {
            let mut nodes = Vec::new();
            for (index, word) in (task * TASK_WORDS..).zip(words) {
                let members = word.load(Relaxed);
                if members != 0 {
                    word.store(0, Relaxed);
                    nodes.extend(members.cells().map(|bit| 64 * index + bit));
                }
            }
            monitor.check()?;
            for batch in nodes.chunks(BATCH) {
                visit(batch)?;
                monitor.check()?;
            }
            Ok(nodes.len() as u64)
        };
        self.0.words().par_chunks(TASK_WORDS).enumerate().map(drain_task).sum()
    }
}
