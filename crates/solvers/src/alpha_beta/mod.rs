//! The one alpha-beta: null-window, fail-soft and parallel, over an exact table.
//!
//! A game joins by implementing [`Knowledge`]. `worker` searches a node on one thread, and `split`
//! shares a node's later children among threads. `room` keeps the search within its memory.

mod knowledge;
mod room;
mod split;
mod worker;

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, PoisonError};

pub use knowledge::{Child, Knowledge};
use plyscope_core::{Error, Monitor, Move, Result, Score, stack};
use room::Room;
use split::Branch;
use worker::{Local, Worker};

use crate::{Bounds, Engine};
use plyscope_core::table::Table;

/// The [`Engine`] that searches with knowledge `K`.
pub struct AlphaBeta<K: Knowledge> {
    knowledge: K,
    table: Table<K::Key>,
    room: Room,
    /// Whether a line has outgrown the room since the last test began.
    is_cramped: AtomicBool,
    /// Threads' memories between uses.
    idle: Mutex<Vec<Local<K>>>,
    /// Counts cancelled branches, so that a worker looks at its own only when one has been.
    cancellations: Padded<AtomicU64>,
}

/// The best first, and equals in their order. With cached keys, all games share one compiled sort.
fn sort_by_rank<N>(children: &mut [Child<N>]) {
    children.sort_by_cached_key(|child| Reverse(child.rank));
}

/// Keeps a value that threads write off the cache lines that they only read.
#[derive(Default)]
#[repr(align(128))]
struct Padded<T>(T);

impl<K: Knowledge> AlphaBeta<K> {
    /// A search whose table takes at most `table_bytes`. The lines being searched may take 32 MiB
    /// more, and whatever the table has not used.
    pub fn new(knowledge: K, table_bytes: usize) -> Result<Self> {
        Ok(Self {
            knowledge,
            table: Table::new(table_bytes)?,
            room: Room::new(table_bytes),
            is_cramped: AtomicBool::new(false),
            idle: Mutex::default(),
            cancellations: Padded::default(),
        })
    }

    /// The knowledge that it searches with.
    pub fn knowledge(&self) -> &K {
        &self.knowledge
    }

    /// Runs `work` on a worker of its own.
    fn with_worker<R>(&self, monitor: &Monitor, work: impl FnOnce(&mut Worker<'_, K>) -> R) -> R {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let local = idle().pop();
        let local = local.unwrap_or_else(|| Local::new(self.knowledge.new_memory()));
        let mut worker = Worker::new(self, monitor, local);
        let result = work(&mut worker);
        idle().push(worker.retire());
        result
    }
}

impl<K: Knowledge> Engine<K::Position> for AlphaBeta<K> {
    fn test(&self, position: &K::Position, threshold: Score, monitor: &Monitor) -> Result<Score> {
        monitor.check()?;
        let (node, banked) = self.knowledge.enter(position);
        self.is_cramped.store(false, Relaxed);
        let bound = stack::with_room(&|| {
            let bound = self.with_worker(monitor, |worker| {
                worker.search(&node, threshold - banked, &Branch::root())
            });
            self.table.check()?;
            bound.ok_or_else(|| match (monitor.is_stopped(), self.is_cramped.load(Relaxed)) {
                (true, _) => Error::Stopped,
                (_, true) => Room::refusal(),
                _ => Error::TooDeep,
            })
        })?;
        Ok(bound + banked)
    }

    fn known(&self, position: &K::Position) -> Bounds {
        let (node, banked) = self.knowledge.enter(position);
        self.knowledge.bounds(&node, 0).plus(banked)
    }

    fn value(&self, position: &K::Position, monitor: &Monitor) -> Option<Score> {
        let (node, banked) = self.knowledge.enter(position);
        let value = self.with_worker(monitor, |worker| {
            self.knowledge.value(&mut worker.local.memory, &node, &mut worker.nodes)
        });
        Some(value? + banked)
    }

    fn guess(&self, position: &K::Position, monitor: &Monitor) -> Score {
        let (node, banked) = self.knowledge.enter(position);
        self.knowledge.guess(&node, monitor) + banked
    }

    fn candidates(&self, position: &K::Position, value: Score, _: &Monitor) -> Result<Vec<Move>> {
        let (node, banked) = self.knowledge.enter(position);
        let mut children = Vec::new();
        self.knowledge.children(&node, value - banked, &mut children);
        if children.len() > 1 {
            // A fresh memory, as a used one depends on how the threads happened to share the work.
            let mut memory = self.knowledge.new_memory();
            self.knowledge.rank(&mut memory, &node, value - banked, &mut children, &mut 0);
        }
        sort_by_rank(&mut children);
        Ok(children.iter().map(|child| child.play).collect())
    }
}
