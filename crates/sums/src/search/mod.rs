//! The searches by sums, and what they share: the table, the database, and work on several threads.
//!
//! Every thread searches from the root. A thread puts off a move that another is at, and finds its
//! result in the table later (ABDADA).

mod database;
mod impartial;
mod partisan;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use plyscope_core::table::Table;
use plyscope_core::{Error, Monitor, Result, stack};

use self::database::{Database, Notes};
use crate::board::{Board, Region, Tidy, Width};
use crate::{Facts, Form, Forms, Side};

/// Moves made between looks at the clock and at how full the table is.
const POLL_MOVES: u64 = 1 << 13;
/// The least size of a position that threads tell each other of.
const SHARED_SIZE: u32 = 14;
const BUSY_SLOTS: usize = 1 << 12;
/// The share of the memory that is for the database, and the share for threads' notes of it.
const DATABASE_SHARE: usize = 8;

/// What [`Solver`](crate::Solver) asks, at any width of board.
pub(crate) trait Questions: Send + Sync {
    fn wins(&self, facts: &Facts, game: Form, side: Side, monitor: &Monitor) -> Result<bool>;
    fn game(&self, left: &[Form], right: &[Form]) -> Result<Form>;
    fn nim_value(&self, facts: &Facts, monitor: &Monitor) -> Result<u32>;
}

pub(crate) struct Search<B: Width> {
    board: Arc<Board<B>>,
    table: Table<B::Pair>,
    database: Mutex<Database<B>>,
    /// The size up to which regions are looked up there.
    small: AtomicU32,
    /// Threads' notes between uses.
    idle: Mutex<Vec<Notes<B>>>,
    notes_memory: usize,
    /// The digests of the positions that threads are at.
    busy: Vec<AtomicU64>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<B: Width> Search<B> {
    pub(crate) fn new(board: Arc<Board<B>>, memory: usize) -> Result<Self> {
        let share = if board.is_impartial { 0 } else { memory / DATABASE_SHARE };
        Ok(Self {
            board,
            table: Table::new(memory - 2 * share)?,
            database: Database::new(share).into(),
            small: AtomicU32::new(database::FIRST_SIZE),
            idle: Mutex::default(),
            notes_memory: share,
            busy: (0..BUSY_SLOTS).map(|_| AtomicU64::new(0)).collect(),
        })
    }

    /// The answer of whichever thread is first to find it.
    fn race(
        &self,
        monitor: &Monitor,
        work: &(dyn Fn(&mut Worker<'_, B>) -> Result<u32> + Sync),
    ) -> Result<u32> {
        monitor.check()?;
        stack::with_room(&|| {
            let (answer, is_over) = (OnceLock::new(), AtomicBool::new(false));
            let threads = rayon::current_num_threads();
            let run = || {
                if is_over.load(Relaxed) {
                    return;
                }
                let notes = lock(&self.idle).pop().unwrap_or_default();
                let mut worker = Worker {
                    search: self,
                    board: &self.board,
                    monitor,
                    is_over: &is_over,
                    threads,
                    notes,
                    nodes: 0,
                    moves: 0,
                    moved: Vec::new(),
                    split: Vec::new(),
                    parts: Vec::new(),
                    impartial: Vec::new(),
                    partisan: Vec::new(),
                };
                _ = answer.set(work(&mut worker));
                is_over.store(true, Relaxed);
                monitor.add_nodes(worker.nodes);
                lock(&self.idle).push(worker.notes);
            };
            rayon::scope(|scope| {
                (1..threads).for_each(|_| scope.spawn(|_| run()));
                run();
            });
            self.table.check()?;
            answer.into_inner().expect("some thread has run")
        })
    }
}

impl<B: Width> Questions for Search<B> {
    fn wins(&self, facts: &Facts, game: Form, side: Side, monitor: &Monitor) -> Result<bool> {
        let region = self.board.enter(facts).region;
        let heap = lock(&self.database).forms.as_nimber(game);
        let wins = |worker: &mut Worker<'_, B>| match (self.board.is_impartial, heap) {
            (true, Some(heap)) => worker.equals(&region, heap).map(|equals| !equals),
            (true, None) => Err(Error::invalid("only a nim-heap goes beside an impartial game")),
            (false, _) => worker.wins_at_root(&region, game, side),
        };
        Ok(self.race(monitor, &|worker| wins(worker).map(u32::from))? == 1)
    }

    fn game(&self, left: &[Form], right: &[Form]) -> Result<Form> {
        lock(&self.database).forms.without_limit(|forms| forms.game(left, right))
    }

    fn nim_value(&self, facts: &Facts, monitor: &Monitor) -> Result<u32> {
        let region = self.board.enter(facts).region;
        self.race(monitor, &|worker| worker.nim_value(&region))
    }
}

/// What needs no table, at any width of board.
pub(crate) trait Geometry: Send + Sync {
    fn is_impartial(&self) -> bool;
    fn regions(&self, facts: &Facts) -> Vec<Facts>;
    fn promise(&self, positions: [&Facts; 2], mover: Side) -> i32;
    fn forms(&self, positions: &[Facts], forms: &mut Forms, monitor: &Monitor)
    -> Result<Vec<Form>>;
    fn search(self: Arc<Self>, memory: usize) -> Result<Box<dyn Questions>>;
}

impl<B: Width> Geometry for Board<B> {
    fn is_impartial(&self) -> bool {
        self.is_impartial
    }

    fn regions(&self, facts: &Facts) -> Vec<Facts> {
        let mut parts = Vec::new();
        self.split(&self.enter(facts).region, &mut parts);
        parts.iter().map(|part| self.leave(part)).collect()
    }

    fn promise(&self, [before, after]: [&Facts; 2], mover: Side) -> i32 {
        let (before, left) = (self.enter(before).region, self.enter(after));
        if self.is_won_by_mirroring(&left.region) {
            return i32::MAX;
        }
        if !self.is_impartial {
            return partisan::promise(self, &before, &left, mover);
        }
        let mut parts = Vec::new();
        self.split(&left.region, &mut parts);
        let largest = parts.iter().map(|part| self.size(part)).max().unwrap_or(0);
        impartial::promise(self, &before, &left, largest)
    }

    fn forms(
        &self,
        positions: &[Facts],
        forms: &mut Forms,
        monitor: &Monitor,
    ) -> Result<Vec<Form>> {
        database::exact_forms(self, positions, forms, monitor)
    }

    fn search(self: Arc<Self>, memory: usize) -> Result<Box<dyn Questions>> {
        Ok(Box::new(Search::new(self, memory)?))
    }
}

/// One thread's search.
struct Worker<'a, B: Width> {
    search: &'a Search<B>,
    board: &'a Board<B>,
    monitor: &'a Monitor,
    is_over: &'a AtomicBool,
    threads: usize,
    notes: Notes<B>,
    /// The positions expanded and the moves made since the last poll.
    nodes: u64,
    moves: u64,
    /// What the board last gave.
    moved: Vec<Tidy<B>>,
    split: Vec<Region<B>>,
    /// The children of every position on the path, and their regions.
    parts: Vec<impartial::Part<B>>,
    impartial: Vec<impartial::Child>,
    partisan: Vec<partisan::Child<B>>,
}

impl<B: Width> Worker<'_, B> {
    /// Counts a position that has so many moves.
    #[inline(always)]
    fn count(&mut self, moves: usize) -> Result<()> {
        self.nodes += 1;
        self.notes.nodes += 1;
        self.moves += 1 + moves as u64;
        if self.moves >= POLL_MOVES { self.poll() } else { stack::check() }
    }

    #[cold]
    fn poll(&mut self) -> Result<()> {
        self.monitor.add_nodes(std::mem::take(&mut self.nodes));
        let moves = std::mem::take(&mut self.moves);
        if !self.board.is_impartial {
            let Search { database, small, .. } = self.search;
            small.store(lock(database).review(moves, small.load(Relaxed)), Relaxed);
        }
        self.search.table.grow_if_crowded();
        if self.is_over.load(Relaxed) { Err(Error::Stopped) } else { self.monitor.check() }
    }

    /// Where threads say that they are at the position with this digest, if it is worth saying.
    #[inline(always)]
    fn busy_slot(&self, digest: u64, size: u32) -> Option<&AtomicU64> {
        (self.threads > 1 && size >= SHARED_SIZE)
            .then(|| &self.search.busy[digest as usize % BUSY_SLOTS])
    }

    #[inline(always)]
    fn is_busy(&self, digest: u64, size: u32) -> bool {
        self.busy_slot(digest, size).is_some_and(|slot| slot.load(Relaxed) == digest)
    }

    #[inline(always)]
    fn set_busy(&self, digest: u64, size: u32, is_busy: bool) {
        if let Some(slot) = self.busy_slot(digest, size) {
            slot.store(if is_busy { digest } else { 0 }, Relaxed);
        }
    }
}

/// Most positions need only their first move or two, so picking beats sorting.
#[inline(always)]
fn bring_forward_best<C>(children: &mut [C], promise: impl Fn(&C) -> i32) {
    let mut best = (0, i32::MIN);
    for (at, child) in children.iter().enumerate() {
        if promise(child) > best.1 {
            best = (at, promise(child));
        }
    }
    children.swap(0, best.0);
}
