//! Packs a position one to one. From the lowest bit, with `n` bits on the board:
//!
//! ```text
//!  dense    | side | extra turn | counters, 8 each | plane 0: n | plane 1: n | ...
//!  sparse   | side | extra turn | counters, 8 each | cells in any plane: n | what each holds ...
//! ```
//!
//! A game uses the dense form if it fits the key, and otherwise the sparse one, which fits while
//! the board is not too full. Seeds are planes with 8 bits for each cell, and have no sparse form.
//! With more than two players the side takes two bits.

use super::{Position, Rulebook};
use crate::model::Model;
use crate::program::Word;
use crate::read::{MAX_COUNTERS, PLANES};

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

/// How many bits each part of the dense form takes.
#[derive(Debug)]
pub(crate) struct Widths {
    turn: usize,
    /// How many pairs of counters there are.
    counters: usize,
    pub(crate) planes: Vec<usize>,
    dense: usize,
}

impl Widths {
    pub(crate) fn new(model: &Model, capacity: usize) -> Self {
        let (names, cells) = (&model.parsed.names, model.board.names.len());
        let mut planes = vec![if names.has_pits { 4 * cells - 8 } else { cells }; names.planes()];
        if names.has_seeds && !names.has_pits {
            planes
                .extend((0..8 * cells).step_by(capacity).map(|bit| capacity.min(8 * cells - bit)));
        }
        let (turn, counters) = match names.players {
            2 => (2, names.counters.len()),
            _ => (3, MAX_COUNTERS * usize::from(!names.counters.is_empty())),
        };
        Self { turn, counters, dense: turn + 16 * counters + planes.iter().sum::<usize>(), planes }
    }

    /// Whether bitboards of this capacity hold a position, and its key if it has seeds.
    pub(crate) fn fit(model: &Model, capacity: usize) -> bool {
        let (widths, names) = (Self::new(model, capacity), &model.parsed.names);
        model.board.names.len() <= capacity
            && widths.hold(model, capacity)
            && (!names.has_seeds || widths.dense <= 2 * capacity)
    }

    pub(crate) fn hold(&self, model: &Model, capacity: usize) -> bool {
        self.planes.len() <= PLANES
            && (!model.parsed.names.has_pits || self.planes[0] + 8 <= capacity)
    }
}

impl<B: Word> Rulebook<B> {
    /// The length of the dense form.
    #[inline(always)]
    pub(super) fn dense_bits(&self) -> usize {
        self.0.widths.dense
    }

    /// Writes a position over zeros, and tells whether it fitted.
    #[inline(always)]
    pub(super) fn write(&self, position: &Position<B>, words: &mut [u64]) -> bool {
        let (room, widths) = (64 * words.len(), &self.0.widths);
        let mut writer = Writer::new(words);
        let extra_turn = u64::from(position.extra_turn) << (widths.turn - 1);
        writer.push(u64::from(position.to_move.0) | extra_turn, widths.turn);
        for index in 0..widths.counters {
            writer.push(u16::from_le_bytes(position.counters.map(|own| own[index])).into(), 16);
        }
        if widths.dense <= room {
            let planes = position.planes.iter().zip(&widths.planes);
            planes.for_each(|(&plane, &bits)| writer.push_set(plane, bits));
            return true;
        }
        if self.0.model.parsed.names.has_seeds {
            return false;
        }
        let (planes, bits) = (&position.planes[..self.0.planes], widths.planes[0]);
        let used = planes.iter().fold(B::EMPTY, |all, &plane| all | plane);
        writer.push_set(used, bits);
        // With nothing but the players' stones, the first plane tells the second.
        let telling = if self.0.has_only_stones { 1 } else { planes.len() };
        used.cells().for_each(|cell| writer.push(position.contents(cell, telling) as u64, telling));
        writer.length <= room
    }
}
