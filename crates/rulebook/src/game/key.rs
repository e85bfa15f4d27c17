//! Packs a position one to one. From the lowest bit, with `n` bits on the board:
//!
//! ```text
//!  dense    | side | extra turn | counters, 8 each | plane 0: n | plane 1: n | ...
//!  sparse   | side | extra turn | counters, 8 each | cells in any plane: n | what each holds ...
//! ```
//!
//! A game uses the dense form if it fits the key, and otherwise the sparse one, which fits while
//! the board is not too full.

use super::{Position, Rulebook};
use crate::program::Word;

/// Writes bits to a list of words, and counts those that it has no room for.
pub(crate) struct Writer<'a> {
    words: &'a mut [u64],
    length: usize,
}

impl<'a> Writer<'a> {
    /// The words are zeros.
    #[inline(always)]
    pub(crate) fn new(words: &'a mut [u64]) -> Self {
        Self { words, length: 0 }
    }

    /// `value` has no bit from `bits` on.
    #[inline(always)]
    pub(crate) fn push(&mut self, value: u64, bits: usize) {
        let shifted = u128::from(value) << (self.length % 64);
        for (offset, part) in [shifted as u64, (shifted >> 64) as u64].into_iter().enumerate() {
            if let Some(word) = self.words.get_mut(self.length / 64 + offset) {
                *word |= part;
            }
        }
        self.length += bits;
    }

    #[inline(always)]
    pub(crate) fn push_set<B: Word>(&mut self, set: B, bits: usize) {
        for index in 0..B::CAPACITY / 64 {
            self.push(set.word(index), bits.saturating_sub(64 * index).min(64));
        }
    }
}

impl<B: Word> Rulebook<B> {
    /// The length of the dense form.
    #[inline(always)]
    pub(super) fn dense_bits(&self) -> usize {
        2 + 16 * self.0.counters + self.0.planes * self.0.model.board.names.len()
    }

    /// Writes a position over zeros, and tells whether it fitted.
    #[inline(always)]
    pub(super) fn write(&self, position: &Position<B>, words: &mut [u64]) -> bool {
        let (room, bits) = (64 * words.len(), self.0.model.board.names.len());
        let mut writer = Writer::new(words);
        writer.push(u64::from(position.to_move.0) | u64::from(position.extra_turn) << 1, 2);
        for index in 0..self.0.counters {
            writer.push(u16::from_le_bytes(position.counters.map(|own| own[index])).into(), 16);
        }
        let planes = &position.planes[..self.0.planes];
        if self.dense_bits() <= room {
            planes.iter().for_each(|&plane| writer.push_set(plane, bits));
            return true;
        }
        let used = planes.iter().fold(B::EMPTY, |all, &plane| all | plane);
        writer.push_set(used, bits);
        // With nothing but the players' stones, the first plane tells the second.
        let telling = if self.0.has_only_stones { 1 } else { planes.len() };
        used.cells().for_each(|cell| writer.push(position.contents(cell, telling) as u64, telling));
        writer.length <= room
    }
}
