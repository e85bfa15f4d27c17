//! The one proof-number search: depth-first, focused and parallel, over an exact table.
//!
//! It suits games in which a node is dear to examine and few moves survive the examination. A game
//! joins by implementing [`Prover`].
//!
//! Which of several winning moves such a search finds depends on its table and its threads, and a
//! best move must not. So a question starts with a *scout*: one thread, a fresh memory, a fresh
//! table of a fixed size and a fixed budget. The scout alone orders the [candidates](Engine::candidates). If it does
//! not settle the question, all threads go on from its records in the shared table.

mod prover;
mod table;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::{Mutex, OnceLock, PoisonError};

use plyscope_core::{Error, Monitor, Move, Result, Score};
pub use prover::{Finding, Guess, Numbers, Prover};
use table::Table;
use worker::Worker;

use crate::Engine;

/// The size of the scout's table, which comes on top of the shared one.
const SCOUT_BYTES: usize = 8 << 20;
/// The nodes that the scout may examine, unless [`ProofNumber::with_scout_budget`] says otherwise.
const SCOUT_BUDGET: u64 = 50_000;

/// The [`Engine`] that searches with prover `P`.
pub struct ProofNumber<P: Prover> {
    prover: P,
    table: Table<P>,
    scout_budget: u64,
    /// The last root that was scouted, and the order of its moves. The lock keeps scouts, and so
    /// their tables, to one at a time.
    scouted: Mutex<Option<(P::Key, Vec<Move>)>>,
    /// Threads' memories between uses.
    idle: Mutex<Vec<P::Memory>>,
}

impl<P: Prover> ProofNumber<P> {
    /// A search whose shared table takes at most `table_bytes`. The scout's takes up to 8 MiB more.
    pub fn new(prover: P, table_bytes: usize) -> Result<Self> {
        Ok(Self {
            prover,
            table: Table::new(table_bytes)?,
            scout_budget: SCOUT_BUDGET,
            scouted: Mutex::default(),
            idle: Mutex::default(),
        })
    }

    /// Lets the scout examine about `nodes` nodes before the threads join in.
    #[must_use]
    pub fn with_scout_budget(self, nodes: u64) -> Self {
        Self { scout_budget: nodes, ..self }
    }

    fn with_memory<R>(&self, work: impl FnOnce(&mut P::Memory) -> R) -> R {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut memory = spare.unwrap_or_else(|| self.prover.new_memory());
        let result = work(&mut memory);
        idle().push(memory);
        result
    }

    /// What the scout finds, and the root's moves with the likeliest to win first.
    fn scout(&self, root: &P::Node, monitor: &Monitor) -> Result<(Finding<P>, Vec<Move>)> {
        let table = Table::new(SCOUT_BYTES)?;
        let finding = self.with_memory(|memory| {
            // What a used memory has learnt would steer the search.
            *memory = self.prover.new_memory();
            Worker::new(&self.prover, &table, monitor, memory).within(self.scout_budget).solve(root)
        });
        let order = match &finding {
            Finding::Won(_, play) => play.iter().copied().collect(),
            Finding::Lost(_) => Vec::new(),
            Finding::Open(plan, _) => {
                // The search spends most on the move that has looked best for longest.
                let work = |&play: &Move| {
                    let child = self.prover.key(&self.prover.play(root, play));
                    table.probe(&child).map_or(0, |(record, _)| record.work)
                };
                let mut moves: Vec<Move> = self.prover.moves(plan).collect();
                moves.sort_by_cached_key(|play| std::cmp::Reverse(work(play)));
                moves
            }
        };
        self.table.absorb(table);
        if finding.verdict().is_none() {
            monitor.check()?;
        }
        Ok((finding, order))
    }

    /// Whether the root is won, by a search on every thread that is free.
    fn search(&self, root: &P::Node, monitor: &Monitor) -> Result<bool> {
        let threads = rayon::current_num_threads();
        let answer = OnceLock::new();
        let work = || {
            while answer.get().is_none() && !monitor.is_stopped() {
                let finding = self.with_memory(|memory| {
                    Worker::new(&self.prover, &self.table, monitor, memory)
                        .parallel(threads > 1)
                        .solve(root)
                });
                if let Some(won) = finding.verdict() {
                    answer.get_or_init(|| won);
                }
            }
        };
        rayon::scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(|_| work()));
            work();
        });
        answer.into_inner().ok_or(Error::Stopped)
    }

    fn wins(&self, root: &P::Node, monitor: &Monitor) -> Result<bool> {
        let key = self.prover.key(root);
        let known = self.table.probe(&key).map(|(record, _)| record.finding.verdict());
        match known {
            Some(Some(won)) => return Ok(won),
            // A fresh scout would only repeat what the shared table holds.
            Some(None) => {}
            None => {
                if let Ok(mut scouted) = self.scouted.try_lock() {
                    let (finding, order) = self.scout(root, monitor)?;
                    *scouted = Some((key, order));
                    if let Some(won) = finding.verdict() {
                        return Ok(won);
                    }
                }
            }
        }
        self.search(root, monitor)
    }
}

impl<P: Prover> Engine<P::Position> for ProofNumber<P> {
    fn test(&self, position: &P::Position, threshold: Score, monitor: &Monitor) -> Result<Score> {
        monitor.check()?;
        let won = self.wins(&self.prover.enter(position, threshold), monitor)?;
        self.table.check()?;
        Ok(if won { threshold } else { threshold - 1 })
    }

    fn candidates(
        &self,
        position: &P::Position,
        value: Score,
        monitor: &Monitor,
    ) -> Result<Vec<Move>> {
        let root = self.prover.enter(position, value);
        let scouted = self.scouted.lock().unwrap_or_else(PoisonError::into_inner);
        match &*scouted {
            Some((key, order)) if *key == self.prover.key(&root) => Ok(order.clone()),
            _ => Ok(self.scout(&root, &monitor.uncounted())?.1),
        }
    }
}
