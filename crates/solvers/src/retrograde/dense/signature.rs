//! What the positions of one layer have in common.

use plyscope_core::Player;
use plyscope_core::loopy::{PLANES, Placement};

use super::kernel::{Kernel, Plain};

pub(super) type Planes = [u64; PLANES];

/// What a cell can hold: any choice of the planes, a bit each.
pub(super) const CONTENTS: usize = 1 << PLANES;

/// All of a placement but where its pieces stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Signature {
    pub counters: u64,
    /// Always the first player where the sides play alike.
    pub to_move: Player,
    pub extra_turn: bool,
    /// How many cells hold each of the [`CONTENTS`]. The empty ones are not counted.
    pub counts: [u8; CONTENTS],
}

impl Signature {
    pub const BYTES: usize = 10 + CONTENTS;

    pub fn of(placement: &Placement, sides_play_alike: bool) -> Self {
        let Placement { ref planes, counters, to_move, extra_turn } = *placement;
        let mut counts = [0; CONTENTS];
        let mut left = planes.iter().fold(0, |all, plane| all | plane);
        while left != 0 {
            let cell = left.trailing_zeros();
            let contents =
                (0..PLANES).map(|plane| (planes[plane] as usize >> cell & 1) << plane).sum();
            let cells = Selector::new(contents).select(Plain, planes);
            counts[contents] = cells.count_ones() as u8;
            left ^= cells;
        }
        let to_move = if sides_play_alike { Player::FIRST } else { to_move };
        Self { counters, to_move, extra_turn, counts }
    }

    /// ```text
    /// byte 0        8         9            10
    ///      | counters | to move | extra turn | counts
    /// ```
    pub fn bytes(&self) -> Vec<u8> {
        [&self.counters.to_le_bytes()[..], &[self.to_move.0, self.extra_turn.into()], &self.counts]
            .concat()
    }

    pub fn from_bytes(bytes: &[u8; Self::BYTES]) -> Self {
        Self {
            counters: u64::from_le_bytes(std::array::from_fn(|index| bytes[index])),
            to_move: Player(bytes[8]),
            extra_turn: bytes[9] != 0,
            counts: std::array::from_fn(|index| bytes[10 + index]),
        }
    }
}

/// Picks out the cells with some contents.
#[derive(Clone, Copy, Debug)]
pub(super) struct Selector(u8);

impl Selector {
    pub fn new(contents: usize) -> Self {
        Self(contents as u8)
    }

    /// All ones if the cells are not in this plane.
    #[inline(always)]
    fn absent(self, plane: usize) -> u64 {
        u64::from(self.0 >> plane & 1).wrapping_sub(1)
    }

    #[inline(always)]
    pub fn select<K: Kernel>(&self, _: K, planes: &Planes) -> u64 {
        if K::STONES {
            return if self.0 == 1 { planes[0] } else { planes[1] };
        }
        (0..PLANES).fold(!0, |cells, plane| cells & (planes[plane] ^ self.absent(plane)))
    }

    /// Gives `cells`, which are empty, these contents.
    #[inline(always)]
    pub fn fill<K: Kernel>(&self, _: K, planes: &mut Planes, cells: u64) {
        for (plane, set) in planes.iter_mut().enumerate().take(if K::STONES { 2 } else { PLANES }) {
            *set |= cells & !self.absent(plane);
        }
    }
}

/// The planes as the other player sees them if the turn passes, and else as they are.
#[inline(always)]
pub(super) fn turned(mut planes: Planes, passes: bool) -> Planes {
    let exchanged = if passes { planes[0] ^ planes[1] } else { 0 };
    planes[0] ^= exchanged;
    planes[1] ^= exchanged;
    planes
}
