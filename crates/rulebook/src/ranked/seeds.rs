//! Seeds as one bitboard, in unary: a 1 for each seed of a cell, and a 0 between two cells.
//!
//! ```text
//!  seeds 2, 0, 3, 1      from the lowest bit:  1 1 0  0  1 1 1 0  1
//! ```
//!
//! So every choice of `n` among the lowest `n + cells - 1` bits is one way to spread `n` seeds.

use plyscope_core::bits::Bits;

use crate::Word;
use crate::model::Model;
use crate::model::flow::Flow;
use crate::model::seeds::byte_of;
use crate::read::PLANES;

pub(super) struct Unary {
    /// For each cell but the stores: its plane, and its byte there.
    bytes: Vec<(usize, usize)>,
}

impl Unary {
    /// `None` if the rules bring in seeds, or change pieces or marks.
    pub(super) fn new<B: Word>(model: &Model) -> Option<Self> {
        let (board, names) = (&model.board, &model.parsed.names);
        let mut has_only_seeds = !model.makes_seeds;
        for side in &model.sides {
            side.moves.visit(&mut |flow| {
                if let Flow::Done(leaf) = flow {
                    has_only_seeds &= leaf.slots[..PLANES] == model.position.slots[..PLANES];
                }
            });
        }
        let cells = board.cells.cells().filter(|&cell| board.stores().all(|store| store != cell));
        let bytes = cells.map(|cell| byte_of(cell, board, names, size_of::<B>()));
        let bytes = bytes.map(|byte| (byte / size_of::<B>(), byte % size_of::<B>())).collect();
        has_only_seeds.then_some(Self { bytes })
    }

    pub(super) fn gaps(&self) -> usize {
        self.bytes.len() - 1
    }

    /// Whether the planes hold nothing but seeds, and few enough for a word.
    pub(super) fn holds<B: Word>(&self, planes: &[B; PLANES]) -> bool {
        let seeds = self.bytes.iter().map(|&(plane, byte)| usize::from(planes[plane].byte(byte)));
        seeds.sum::<usize>() + self.gaps() < 64 && self.unpack::<B>(self.pack(planes)) == *planes
    }

    #[inline(always)]
    pub(super) fn pack<B: Word>(&self, planes: &[B; PLANES]) -> u64 {
        self.bytes.iter().rev().fold(0, |word, &(plane, byte)| {
            let seeds = planes[plane].byte(byte);
            word << 1 << seeds | ((1 << seeds) - 1)
        })
    }

    #[inline(always)]
    pub(super) fn unpack<B: Word>(&self, mut word: u64) -> [B; PLANES] {
        let mut planes = [B::EMPTY; PLANES];
        for &(plane, byte) in &self.bytes {
            let seeds = word.trailing_ones();
            planes[plane] = planes[plane] | B::from_word(seeds.into()) << (8 * byte);
            word = word >> seeds >> 1;
        }
        planes
    }
}
