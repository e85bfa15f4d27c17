//! The transposition table. An entry is found by its whole key, so it is never another position's.
//!
//! The size is fixed when the table is made, but the part in use starts small and doubles as it
//! fills. A small job so touches little memory and stays in the processor's cache.
#![allow(unexpected_cfgs)] // `loom` is set only by `scripts/check-safety`.

mod bucket;
mod entry;
#[cfg(all(test, loom))]
mod model;
mod pages;

use std::marker::PhantomData;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, fence};

use bucket::Bucket;
pub use entry::{Entry, NO_HINT};
pub use pages::Pages;

use crate::{Error, Key, Result};

/// A block has at least this many buckets and fewer than twice as many, memory allowing.
const BLOCK_BUCKETS: usize = 2048;
/// How many buckets stand for all when the table checks how full it is.
const SAMPLED_BUCKETS: usize = 32;

/// Entries by key, shared among threads without locks.
pub struct Table<K> {
    pages: Pages,
    block_buckets: usize,
    /// A power of two, as is the number in use.
    blocks: usize,
    blocks_in_use: AtomicUsize,
    growing: Mutex<()>,
    crossed: AtomicBool,
    key: PhantomData<K>,
}

impl<K: Key> Table<K> {
    /// A table of at most `bytes`, though never less than one bucket.
    pub fn new(bytes: usize) -> Result<Self> {
        let buckets = (bytes / size_of::<u64>() / Bucket::<K>::WORDS).max(1);
        let blocks = 1 << (buckets / BLOCK_BUCKETS).max(1).ilog2();
        let block_buckets = buckets / blocks;
        Ok(Self {
            pages: Pages::new(blocks * block_buckets * Bucket::<K>::WORDS)?,
            block_buckets,
            blocks,
            blocks_in_use: AtomicUsize::new(1),
            growing: Mutex::new(()),
            crossed: AtomicBool::new(false),
            key: PhantomData,
        })
    }

    /// Starts loading the key's bucket into the cache.
    #[inline(always)]
    pub fn prefetch(&self, key: &K) {
        self.home(key).prefetch();
    }

    /// The key's entry, unless it was never stored, was replaced or is being written.
    #[inline(always)]
    pub fn probe(&self, key: &K) -> Option<Entry> {
        self.home(key).read(key.as_ref())
    }

    /// Adds to what is known of the key, unless another thread is writing its bucket.
    #[inline(always)]
    pub fn store(&self, key: &K, entry: Entry) {
        self.home(key).write(key.as_ref(), entry, || self.crossed.store(true, Relaxed));
    }

    /// An error if the bounds stored for any key have crossed. No entry can be trusted then.
    pub fn check(&self) -> Result<()> {
        if self.crossed.load(Relaxed) {
            return Err(Error::contradiction("the bounds found for one key have crossed"));
        }
        Ok(())
    }

    /// The size of the part in use. The rest has not been touched.
    pub fn bytes_in_use(&self) -> usize {
        let buckets = self.blocks_in_use.load(Acquire) * self.block_buckets;
        buckets * Bucket::<K>::WORDS * size_of::<u64>()
    }

    /// Doubles the part in use if it is a third full. Other threads go on meanwhile, and at worst
    /// miss an entry that is on the move.
    pub fn grow_if_crowded(&self) {
        if self.blocks_in_use.load(Acquire) == self.blocks {
            return;
        }
        let Ok(_growing) = self.growing.try_lock() else { return };
        let blocks = self.blocks_in_use.load(Acquire);
        let used: usize = (0..SAMPLED_BUCKETS).map(|index| self.bucket(index).used_slots()).sum();
        if blocks == self.blocks || 3 * used < SAMPLED_BUCKETS * Bucket::<K>::SLOTS {
            return;
        }
        let buckets = blocks * self.block_buckets;
        for index in 0..buckets {
            let twin = self.bucket(buckets + index);
            self.bucket(index).split(&twin, |key| hash(key) as usize & blocks != 0);
        }
        self.blocks_in_use.store(2 * blocks, Release);
    }

    /// The hash's low bits pick the block, so a doubling moves an entry to its bucket's twin or
    /// not at all. Its high bits pick the bucket in the block.
    #[inline(always)]
    fn home(&self, key: &K) -> Bucket<'_, K> {
        let hash = hash(key.as_ref());
        let block = hash as usize & (self.blocks_in_use.load(Acquire) - 1);
        let within = ((hash >> 40) * self.block_buckets as u64) >> 24;
        self.bucket(block * self.block_buckets + within as usize)
    }

    #[inline(always)]
    fn bucket(&self, index: usize) -> Bucket<'_, K> {
        Bucket::at(self.pages.words(), index)
    }
}

#[inline(always)]
fn hash(key: &[u64]) -> u64 {
    key.iter().fold(0x243f_6a88_85a3_08d3, |hash, &word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Bounds;

    fn entry_of(number: u64) -> Entry {
        Entry::new(Bounds::exact((number % 500) as i32), (number % 100) as u8, number)
    }

    #[test]
    fn growing_keeps_nearly_every_entry() {
        let table = Table::<[u64; 1]>::new(10_000_000).unwrap();
        for number in 0..100_000 {
            table.store(&[number], entry_of(number));
            if number % 1000 == 0 {
                table.grow_if_crowded();
            }
        }
        let kept = (0..100_000).filter(|&n| table.probe(&[n]) == Some(entry_of(n))).count();
        assert!(kept > 97_000, "{kept}");
        assert!((2..table.blocks).contains(&table.blocks_in_use.load(Acquire)));
    }

    #[test]
    fn crossed_bounds_are_reported() {
        let table = Table::<[u64; 1]>::new(0).unwrap();
        for (bound, threshold, is_sound) in [(3, 1, true), (3, 4, true), (2, 3, false)] {
            table.store(&[7], Entry::new(Bounds::from_test(bound, threshold), NO_HINT, 1));
            assert_eq!(table.check().is_ok(), is_sound);
        }
    }

    #[test]
    fn racing_threads_never_read_another_keys_entry() {
        let table = Table::<[u64; 4]>::new(0).unwrap();
        let key = |number: u64| [number / 2, 0, 0, number % 2];
        let race = |first: u64| {
            let mut hits = 0;
            for step in 0..100_000 {
                let stored = (first + step * 7) % 5;
                table.store(&key(stored), entry_of(stored));
                // Asking for every key finds one, whether or not the threads happen to overlap.
                for number in 0..5 {
                    if let Some(entry) = table.probe(&key(number)) {
                        assert_eq!(entry, entry_of(number));
                        hits += 1;
                    }
                }
            }
            hits
        };
        let hits = std::thread::scope(|scope| {
            let other = scope.spawn(|| race(1));
            race(2) + other.join().unwrap()
        });
        assert!(hits > 0);
    }
}
