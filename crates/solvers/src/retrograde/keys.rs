//! Numbers for the positions of a game that has no ranking.

use plyscope_core::{Loopy, Monitor, Result};
use xxhash_rust::xxh3::xxh3_64;

use super::check_at;

/// Keys in the order in which they were found, and a hash index with linear probing. Both are
/// bytes, so that they are stored as they stand.
#[derive(Default)]
pub(super) struct Keys {
    /// The bytes of one key.
    pub width: usize,
    /// Every key, as little-endian words.
    pub bytes: Vec<u8>,
    /// A power of two of little-endian `u32`s, at most half of them in use: a key's number plus 1.
    pub slots: Vec<u8>,
}

/// Makes keys without allocating for each.
#[derive(Default)]
pub(super) struct Packer {
    words: Vec<u64>,
    bytes: Vec<u8>,
}

impl Packer {
    /// The key of `position`, filled up to at least `width` bytes.
    pub fn key<G: Loopy>(&mut self, game: &G, position: &G::Position, width: usize) -> &[u8] {
        self.words.clear();
        game.pack(&game.canonical(position), &mut self.words);
        self.bytes.clear();
        self.words.iter().for_each(|word| self.bytes.extend_from_slice(&word.to_le_bytes()));
        self.bytes.resize(self.bytes.len().max(width), 0);
        &self.bytes
    }
}

impl Keys {
    /// Holds `first`, whose length every key will have.
    pub fn new(first: &[u8]) -> Self {
        let mut keys = Self { width: first.len(), bytes: first.into(), slots: vec![0; 64] };
        keys.index(0);
        keys
    }

    pub fn count(&self) -> usize {
        self.bytes.len() / self.width
    }

    /// The most memory that it takes while it grows, as the slots double.
    pub fn peak_bytes(&self) -> usize {
        self.bytes.len() + self.slots.len().max(16 * self.count())
    }

    pub fn find(&self, key: &[u8]) -> Option<usize> {
        self.probe(key).ok()
    }

    /// The number of `key`, which is the next one if it is new.
    pub fn insert(&mut self, key: &[u8], monitor: &Monitor) -> Result<usize> {
        let free = match self.probe(key) {
            Ok(number) => return Ok(number),
            Err(free) => free,
        };
        let number = self.count();
        self.bytes.extend_from_slice(key);
        self.set(free, number);
        if 8 * self.count() > self.slots.len() {
            self.slots = vec![0; 2 * self.slots.len()];
            for number in 0..self.count() {
                check_at(number, monitor)?;
                self.index(number);
            }
        }
        Ok(number)
    }

    /// Gives a slot to the key with this number.
    fn index(&mut self, number: usize) {
        if let Err(free) = self.probe(&self.bytes[number * self.width..][..self.width]) {
            self.set(free, number);
        }
    }

    fn set(&mut self, slot: usize, number: usize) {
        self.slots.as_chunks_mut().0[slot] = (number as u32 + 1).to_le_bytes();
    }

    /// The key's number, or else the free slot where it belongs.
    fn probe(&self, key: &[u8]) -> std::result::Result<usize, usize> {
        let slots = self.slots.as_chunks().0;
        let mut slot = xxh3_64(key) as usize;
        loop {
            slot &= slots.len() - 1;
            let number = (u32::from_le_bytes(slots[slot]) as usize).checked_sub(1).ok_or(slot)?;
            if &self.bytes[number * self.width..][..self.width] == key {
                return Ok(number);
            }
            slot += 1;
        }
    }
}
