//! Kalah and Simple-Kalah: an endgame database, bounds from the seeds in play, and fitted ordering.

mod database;
#[cfg(any(test, feature = "train"))]
mod fit;
mod fitted;
mod index;
mod knowledge;
#[cfg(any(test, feature = "train"))]
mod model;
mod network;
mod ordering;
mod sizing;
#[cfg(test)]
mod tests;
mod tree;
#[cfg(any(test, feature = "train"))]
pub(crate) mod tune;
mod weights;

use std::sync::Arc;

use plyscope_core::cpu::{Avx2, Cpu, Portable};
use plyscope_core::{Error, Monitor, Move, Result, Score};
use plyscope_rules::kalah::{Kalah, Position, Row, Rule};

use database::Database;
#[cfg(any(test, feature = "train"))]
pub use fit::{fit_ordering, ordering_names};
use index::Index;
use ordering::Guide;
use plyscope_solvers::alpha_beta::AlphaBeta;
use plyscope_solvers::{Bounds, Engine, Resources};
use tree::Tree;

/// All that the value of a board depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Variant {
    pits: usize,
    rule: Rule,
    misere: bool,
}

impl Variant {
    /// Whether a row fits a `u64`.
    fn is_narrow(self) -> bool {
        self.pits <= 8
    }
}

/// The engine for `game`, or for its misère form. It solves any position of the game, with an
/// endgame database of the size that suits `root`.
pub fn engine(
    game: &Kalah,
    misere: bool,
    root: &Position,
    resources: &Resources,
    monitor: &Monitor,
) -> Result<Box<dyn Engine<Position>>> {
    let variant = Variant { pits: game.pits(), rule: game.rule(), misere };
    let index = Arc::new(Index::new(variant.pits));
    let wanted = fitted::SIZING.wanted(variant.rule, root.board().seeds());
    let seeds = sizing::allowed(&index, wanted, resources.memory);
    let database =
        match Database::obtain(variant, &index, seeds, resources.cache_dir.as_deref(), monitor) {
            // The caller still gets the bounds that need no search.
            Err(Error::Stopped) => Database::empty(),
            other => other,
        }?;
    let table_bytes = resources.memory.saturating_sub(Database::bytes(&index, database.seeds()));
    Parts { variant, index, database, wanted, table_bytes }.assemble_for_this_cpu()
}

struct Parts {
    variant: Variant,
    index: Arc<Index>,
    database: Database,
    /// The seeds that the database would have with memory to spare.
    wanted: usize,
    table_bytes: usize,
}

impl Parts {
    fn assemble_for_this_cpu(self) -> Result<Box<dyn Engine<Position>>> {
        match Avx2::detect() {
            _ if !self.variant.is_narrow() => self.assemble::<u128, _>(Portable),
            Some(cpu) => self.assemble::<u64, _>(cpu),
            None => self.assemble::<u64, _>(Portable),
        }
    }

    fn assemble<R: Row, C: Cpu>(self, cpu: C) -> Result<Box<dyn Engine<Position>>> {
        let Self { variant, index, database, wanted, table_bytes } = self;
        let guide = |database, assumed_horizon: usize| {
            Guide::<R, C>::new(
                Tree::new(variant, Arc::clone(&index), database),
                variant,
                assumed_horizon,
                cpu,
            )
        };
        let seeds = database.seeds();
        Ok(Box::new(Search {
            main: AlphaBeta::new(guide(database, seeds), table_bytes)?,
            chooser: AlphaBeta::new(guide(Database::empty()?, wanted), 0)?,
        }))
    }
}

struct Search<R: Row, C: Cpu> {
    main: AlphaBeta<Guide<R, C>>,
    /// Has no database, so that which of several best moves is named does not depend on the memory.
    chooser: AlphaBeta<Guide<R, C>>,
}

impl<R: Row, C: Cpu> Engine<Position> for Search<R, C> {
    fn test(&self, position: &Position, threshold: Score, monitor: &Monitor) -> Result<Score> {
        self.main.test(position, threshold, monitor)
    }

    fn known(&self, position: &Position) -> Bounds {
        // Entering the search would make a forecast too, at many times the cost.
        let tree = &self.main.knowledge().tree;
        let (node, banked) = tree.enter(position);
        tree.bounds(&node).plus(banked)
    }

    fn guess(&self, position: &Position, monitor: &Monitor) -> Score {
        self.main.guess(position, monitor)
    }

    fn candidates(
        &self,
        position: &Position,
        value: Score,
        monitor: &Monitor,
    ) -> Result<Vec<Move>> {
        self.chooser.candidates(position, value, monitor)
    }
}
