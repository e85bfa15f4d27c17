//! Tells when a line's history needs judging, so that a long game takes linear time.

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Game;

/// A [`Game::repetition_key`] from the parts of a position that repetition compares.
pub fn repetition_key(compared: &impl Hash) -> Option<u64> {
    Some(FxBuildHasher.hash_one(compared))
}

/// The [repetition keys](Game::repetition_key) of the first positions of a line.
#[derive(Clone, Debug, Default)]
pub struct Repetitions {
    keys: Vec<u64>,
    counts: FxHashMap<u64, u32>,
}

impl Repetitions {
    /// Takes in those of the line's `positions` that it lacks.
    #[inline]
    pub fn extend<G: Game>(&mut self, game: &G, positions: &[G::Position]) {
        while let Some(key) = positions.get(self.keys.len()).and_then(|at| game.repetition_key(at))
        {
            self.keys.push(key);
            *self.counts.entry(key).or_default() += 1;
        }
    }

    /// Forgets all but the first `length` positions.
    #[inline]
    pub fn truncate(&mut self, length: usize) {
        while self.keys.len() > length {
            if let Some(Entry::Occupied(mut count)) =
                self.keys.pop().map(|key| self.counts.entry(key))
            {
                *count.get_mut() -= 1;
                if *count.get() == 0 {
                    count.remove();
                }
            }
        }
    }

    /// Whether the position after `ply` moves is known to repeat no other.
    #[inline]
    pub fn is_new(&self, ply: usize) -> bool {
        self.keys.get(ply).is_some_and(|key| self.counts[key] == 1)
    }
}
