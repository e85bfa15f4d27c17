//! How large a database a position is worth, and how much of it the memory allows.

use plyscope_rules::kalah::Rule;

use super::database::{Database, MAX_SEEDS};
use super::index::Index;

/// The line that gives the best size for a board's seeds, which [`tune`](super::tune) fits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sizing {
    pub(super) for_48_seeds: i32,
    pub(super) twelfths_a_seed: i32,
}

impl Sizing {
    /// The seeds of the database that solves a board of `seeds` soonest, building included.
    pub(super) fn wanted(self, rule: Rule, seeds: u8) -> usize {
        // Without captures a game is longer, as if it had more seeds.
        let seeds = i32::from(seeds) * if rule == Rule::Simple { 5 } else { 4 } / 4;
        let on_the_line = self.for_48_seeds + (self.twelfths_a_seed * (seeds - 48)).div_euclid(12);
        (on_the_line.max(seeds / 4) as usize).min(MAX_SEEDS)
    }
}

/// The most seeds, up to `wanted`, that leave the table a third of `memory`. Building is over before
/// the table is touched, so it may use that third.
pub(super) fn allowed(index: &Index, wanted: usize, memory: usize) -> usize {
    let fits = |&seeds: &usize| {
        Database::bytes(index, seeds) <= memory / 3 * 2
            && Database::peak_bytes(index, seeds) <= memory
    };
    (1..=wanted.min(index.max_seeds())).take_while(fits).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_size_stays_within_the_memory() {
        for pits in 1..=15 {
            let index = Index::new(pits);
            for memory in (20..40).map(|bits| 1 << bits) {
                let seeds = allowed(&index, MAX_SEEDS, memory);
                assert!(seeds > 0 && Database::peak_bytes(&index, seeds) <= memory);
            }
        }
    }
}
