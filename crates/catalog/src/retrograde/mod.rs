//! Games that repeat: their tablebases, in memory and in the cache folder.

mod cache;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use plyscope_core::{Bounds, Error, Game, Loopy, Monitor, Move, Result, Score};
use plyscope_shogi::Mate;
use plyscope_solvers::retrograde::{Census, Shelf, Tablebase};
use plyscope_solvers::{Engine, Resources};

use self::cache::Cache;
use crate::any_loopy::AnyLoopy;
use crate::{AnyGame, AnyPosition};

/// The most tables that a game keeps in memory.
const MOST_HELD: usize = 64;

/// The tablebase of an [`AnyGame`].
pub type AnyTablebase = Tablebase<AnyLoopy>;

pub(crate) struct Retrograde {
    pub(crate) game: AnyLoopy,
    /// The latest last. The lock is never held during a build, whose threads may come to want it.
    held: Mutex<Vec<Arc<AnyTablebase>>>,
}

impl Retrograde {
    fn held(&self) -> MutexGuard<'_, Vec<Arc<AnyTablebase>>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Drops the oldest tables until the rest take little of `memory`, and says how much is left.
    fn make_room(&self, memory: usize) -> usize {
        let mut held = self.held();
        loop {
            let bytes: usize = held.iter().map(|table| table.bytes()).sum();
            if bytes <= memory / 16 && held.len() < MOST_HELD {
                return memory - bytes;
            }
            held.remove(0);
        }
    }
}

impl AnyGame {
    /// Wraps a game in which positions can recur, to be solved by retrograde analysis.
    pub fn loopy<G: Loopy>(game: G) -> Self {
        Self::new(game.clone()).with_retrograde(game)
    }

    /// `game` must have the positions and the moves of this one.
    pub(crate) fn with_retrograde(self, game: impl Loopy) -> Self {
        let retrograde =
            Retrograde { game: AnyLoopy::new(self.clone(), game), held: Mutex::default() };
        self.changed(|abilities| abilities.retrograde = Some(Arc::new(retrograde)))
    }

    /// Whether it is solved by a [`tablebase`](Self::tablebase), as its positions can recur.
    pub fn can_repeat(&self) -> bool {
        self.abilities.retrograde.is_some()
    }

    /// What a tablebase leaves out of the rules, besides counting endless play as a draw.
    pub fn assumption(&self) -> Option<&'static str> {
        self.abilities.retrograde.as_ref()?.game.assumption()
    }

    /// A table of `root` and all that can follow it: one that is in memory, or in the cache folder,
    /// or else a new one. What does not fit in the memory gives [`Error::Limit`].
    pub fn tablebase(
        &self,
        root: &AnyPosition,
        resources: &Resources,
        monitor: &Monitor,
    ) -> Result<Arc<AnyTablebase>> {
        let retrograde = self.retrograde()?;
        let held = retrograde.held().clone();
        if let Some(table) = held.into_iter().rfind(|table| table.covers(root)) {
            return Ok(table);
        }
        let memory = retrograde.make_room(resources.memory);
        let cache = resources.cache_dir.as_deref();
        let cache = cache.map(|folder| Cache::new(self, &retrograde.game, folder)).transpose()?;
        let cache = cache.map(Arc::new);
        let table = match cache.as_ref().and_then(|cache| cache.load(root, memory, monitor)) {
            Some(table) => table,
            None => {
                let shelf = cache.clone().map(|cache| cache as Arc<dyn Shelf>);
                let table = Tablebase::build_on(shelf, &retrograde.game, root, memory, monitor)?;
                cache.inspect(|cache| cache.save(&table, root, monitor));
                table
            }
        };
        let table = Arc::new(table);
        retrograde.held().push(Arc::clone(&table));
        Ok(table)
    }

    /// What is proven of a position's value under the whole rule on repetition, with no moves
    /// before it. It is the [`tablebase`](Self::tablebase)'s value, unless the game's
    /// [`assumption`](Self::assumption) leaves that in doubt.
    pub fn proven(
        &self,
        position: &AnyPosition,
        resources: &Resources,
        monitor: &Monitor,
    ) -> Result<Bounds> {
        self.tablebase(position, resources, monitor)?.proven(
            position,
            &[],
            resources.memory,
            monitor,
        )
    }

    /// Counts the positions that can follow `root`, by their result.
    pub fn census(
        &self,
        root: &AnyPosition,
        resources: &Resources,
        monitor: &Monitor,
    ) -> Result<Census> {
        let Some(Retrograde { game, .. }) = self.abilities.retrograde.as_deref() else {
            self.require_solver()?;
            return Census::of_finite(self, root, resources.memory, monitor);
        };
        let is_ranked = game.ranking(root).is_some_and(|ranking| (ranking.rank)(root).is_some());
        match is_ranked || game.bitboards().is_some() {
            true => {
                self.tablebase(root, resources, monitor)?.census(root, resources.memory, monitor)
            }
            false => Census::take(game, root, resources.memory, monitor),
        }
    }

    /// Looks for a forced mate, if the game is of the shogi family in normal play. The search goes
    /// on until the monitor's time limit, or for a few seconds if it has none.
    pub fn find_mate(
        &self,
        position: &AnyPosition,
        resources: &Resources,
        monitor: &Monitor,
    ) -> Result<Option<Mate>> {
        self.abilities.mate.as_ref().map(|find| find(position, resources, monitor)).transpose()
    }

    fn retrograde(&self) -> Result<&Retrograde> {
        let refusal = || {
            Error::invalid(format!(
                "this is for games that can repeat positions, and {} is not one",
                self.name()
            ))
        };
        self.abilities.retrograde.as_deref().ok_or_else(refusal)
    }
}

/// Answers from whichever table holds the position.
pub(crate) struct TablebaseEngine(pub AnyGame, pub Resources);

impl Engine<AnyPosition> for TablebaseEngine {
    fn test(&self, position: &AnyPosition, threshold: Score, monitor: &Monitor) -> Result<Score> {
        if self.0.retrograde()?.game.repetition_score(position).is_some() {
            let doubt = || Error::limit("the value hangs on which position recurs first");
            return self.0.proven(position, &self.1, monitor)?.decide(threshold).ok_or_else(doubt);
        }
        self.0.tablebase(position, &self.1, monitor)?.test(position, threshold, monitor)
    }

    fn candidates(
        &self,
        position: &AnyPosition,
        value: Score,
        monitor: &Monitor,
    ) -> Result<Vec<Move>> {
        self.0.tablebase(position, &self.1, monitor)?.candidates(position, value, monitor)
    }
}
