//! Packs what a [`Reduction`] keeps of a position. From the lowest bit, with `n` bits on the board:
//!
//! ```text
//!  | each plane that is read: n | side | extra turn | counters, 8 each | totals, 9 each |
//! ```
//!
//! Where owners are left out, the first two planes are one. If that is too long for a key, the
//! game's own is used.

use plyscope_core::{Game, Solvable};

use super::reduction::{Owners, Reduction};
use crate::game::key::Writer;
use crate::model::state::{EXTRA_TURN, SEEDS, counter_slot};
use crate::program::Word;
use crate::read::MAX_COUNTERS;
use crate::{Position, Rulebook};

const TOTAL_BITS: usize = 9;

pub(super) struct Packer {
    /// Each with its bits.
    planes: Vec<(usize, usize)>,
    counters: Vec<usize>,
    keeps_side: bool,
    keeps_extra_turn: bool,
    keeps_owners: bool,
    keeps_totals: bool,
    /// The two rows are then the key as they are.
    keeps_only_pits: bool,
    /// The planes that must not sway the choice among symmetric positions.
    unread: Vec<usize>,
    bits: usize,
}

impl Packer {
    pub(super) fn new(reduction: &Reduction, widths: &[usize], has_pits: bool) -> Self {
        let is_read = reduction.is_read;
        let banked = reduction.points().map(|points| points.counter);
        let keeps_owners = reduction.owners.is_err();
        let is_kept =
            |&plane: &usize| is_read[SEEDS] || is_read[plane] && (keeps_owners || plane != 1);
        let (planes, unread) = (0..widths.len()).partition::<Vec<_>, _>(is_kept);
        let planes = Vec::from_iter(planes.into_iter().map(|plane| (plane, widths[plane])));
        let counters: Vec<_> = (0..MAX_COUNTERS)
            .filter(|&index| is_read[counter_slot(index, false)] && Some(index) != banked)
            .collect();
        let keeps_totals = matches!(reduction.owners, Ok(Owners::Totals));
        let (keeps_side, keeps_extra_turn) = (reduction.keeps_side, is_read[EXTRA_TURN]);
        let bits = planes.iter().map(|plane| plane.1).sum::<usize>()
            + usize::from(keeps_side)
            + usize::from(keeps_extra_turn)
            + 16 * counters.len()
            + 2 * TOTAL_BITS * usize::from(keeps_totals);
        let keeps_only_pits = has_pits && planes.len() == 2 && bits == 2 * planes[0].1;
        Self {
            keeps_only_pits,
            planes,
            counters,
            keeps_side,
            keeps_extra_turn,
            keeps_owners,
            keeps_totals,
            unread,
            bits,
        }
    }

    #[inline(always)]
    pub(super) fn key<B: Word>(
        &self,
        game: &Rulebook<B>,
        position: &Position<B>,
    ) -> Option<B::Pair> {
        if self.bits > 2 * B::CAPACITY {
            return game.key(position);
        }
        let [mine, theirs, ..] = position.planes;
        if self.keeps_only_pits {
            return Some(mine.pair(theirs));
        }
        let mut kept = *position;
        if !self.keeps_owners {
            kept.planes[0] = mine | theirs;
        }
        self.unread.iter().for_each(|&plane| kept.planes[plane] = B::EMPTY);
        let kept = game.canonical(&kept);
        let mut key = B::blank_key();
        let mut writer = Writer::new(B::key_words(&mut key));
        for &(plane, bits) in &self.planes {
            writer.push_set(kept.planes[plane], bits);
        }
        let side = u64::from(position.to_move.0) & u64::from(self.keeps_side);
        let extra_turn = u64::from(position.extra_turn & self.keeps_extra_turn);
        let bits = usize::from(self.keeps_side);
        writer.push(side | extra_turn << bits, bits + usize::from(self.keeps_extra_turn));
        for &index in &self.counters {
            writer.push(u16::from_le_bytes(position.counters.map(|side| side[index])).into(), 16);
        }
        if self.keeps_totals {
            let totals = (mine & !theirs).count() << TOTAL_BITS | (theirs & !mine).count();
            writer.push(totals as u64, 2 * TOTAL_BITS);
        }
        Some(key)
    }
}
