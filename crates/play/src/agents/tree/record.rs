//! What a search has learnt of each move, wherever it was played.

use plyscope_core::{Move, Player};

const SLOT_BITS: u32 = 13;
/// A move's average starts from this many level samples, and remembers about this many more.
const LEVEL_SAMPLES: f32 = 10.0;
const SPAN: u16 = 150;
/// A win pays for this many tests of the same move, up to a limit.
const TESTS_A_WIN: u16 = 16;
const MOST_TESTS: u16 = 64;

/// Where a player's move is recorded. Two moves may share one, which only blurs their statistics.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Slot(u16);

impl Slot {
    /// Fibonacci hashing, which keeps small codes apart.
    #[inline(always)]
    pub(super) fn of(player: Player, legal: Move) -> Self {
        let code = u64::from(legal.0) << 3 | u64::from(player.0);
        Self((code.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as u16)
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0) % (1 << SLOT_BITS)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    /// The move-average (MAST): by how much its player did better than usual after it.
    pub(super) gain: f32,
    samples: u16,
    /// How many more times it is worth testing for a win in one.
    pub(super) heat: u16,
    /// The last simulation that played it.
    pub(super) simulation: u32,
}

impl Entry {
    #[inline]
    pub(super) fn add(&mut self, gain: f32) {
        self.samples = (self.samples + 1).min(SPAN);
        self.gain += (gain - self.gain) / (f32::from(self.samples) + LEVEL_SAMPLES);
    }

    /// Notes that the move has just won a game.
    #[inline]
    pub(super) fn warm(&mut self) {
        self.heat = (self.heat + TESTS_A_WIN).min(MOST_TESTS);
    }
}

pub(super) struct MoveRecord(Box<[Entry; 1 << SLOT_BITS]>);

impl MoveRecord {
    pub(super) fn new() -> Self {
        let entries = vec![Entry::default(); 1 << SLOT_BITS].try_into();
        Self(entries.ok().expect("the length is that of the array"))
    }
}

impl std::ops::Index<Slot> for MoveRecord {
    type Output = Entry;

    #[inline(always)]
    fn index(&self, slot: Slot) -> &Entry {
        &self.0[slot.index()]
    }
}

impl std::ops::IndexMut<Slot> for MoveRecord {
    #[inline(always)]
    fn index_mut(&mut self, slot: Slot) -> &mut Entry {
        &mut self.0[slot.index()]
    }
}
