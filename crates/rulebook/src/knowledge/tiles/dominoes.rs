//! Bounds on the moves of each player, where each lays a domino of its own and the last to move wins.
//!
//! A *cover* is a least set of cells of which every domino of the opponent's takes one: every second
//! cell of each of his runs. He can lay no more dominoes than it has cells, less those that she
//! takes. She sets aside disjoint *areas*, each worth her moves in it plus its cells of the cover:
//!
//! ```text
//!   safe      protective    contested               option       o  a cell of the cover
//!   #.#       #.o           o      o      .          o           .  another empty cell
//!   #.#       #.o           o      .      .         #.#          #  no empty cell
//!                                                   #.#
//!   1 for     4: the outer  3      2      1         1 more for the safe domino,
//!   sure      one makes                             if she lays it one cell on
//!             the inner safe
//! ```
//!
//! A move of his spoils one area, or two that lie side by side. Her [share](share) of them follows
//! from their numbers alone. She wins if it and her safe moves outlast the cover.

use std::ops::{BitAnd, BitOr, Not, Shl, Shr};
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use plyscope_core::bits::Bits;

/// How many positions are judged at once, which fills a vector register.
pub(super) const LANES: usize = 4;

/// A set of cells in each of several positions.
#[derive(Clone, Copy)]
struct Sets([u64; LANES]);

impl Sets {
    #[inline(always)]
    fn any(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] != 0
    }

    #[inline(always)]
    fn count(self, lane: usize) -> i32 {
        self.0[lane].count_ones() as i32
    }
}

macro_rules! lanewise {
    ($($operator:ident $method:ident $operand:ty, |$other:ident, $lane:ident| $of_lane:expr;)*) => {$(
        impl $operator<$operand> for Sets {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, $other: $operand) -> Self {
                for $lane in 0..LANES {
                    self.0[$lane] = self.0[$lane].$method($of_lane);
                }
                self
            }
        }
    )*};
}
lanewise! {
    BitAnd bitand Sets, |other, lane| other.0[lane];
    BitOr bitor Sets, |other, lane| other.0[lane];
    Shl shl u32, |bits, lane| bits;
    Shr shr u32, |bits, lane| bits;
}

impl Not for Sets {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self([!self.0[0], !self.0[1], !self.0[2], !self.0[3]])
    }
}

/// One player's domino. Sets of dominoes are sets of their lower cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Domino {
    /// From its lower cell to its higher.
    stride: u32,
    anchors: u64,
    /// Every second cell of each run on the empty board.
    alternate: u64,
}

impl Domino {
    pub(super) fn new(stride: u32, anchors: u64) -> Self {
        let domino = Self { stride, anchors, alternate: 0 };
        Self { alternate: domino.packed(domino.everywhere()).0[0] << stride, ..domino }
    }

    /// For each place of this domino, a merit that breaks ties. It is greatest on every second line
    /// from the edge, where it sets safe moves aside, and in step with the dominoes that fill its line.
    /// As the same moves then come first in every position, many lines of the search meet.
    pub(super) fn place_merits(self, theirs: Self) -> [i8; 64] {
        let room = |domino: Self, cell: usize, back: bool| {
            let stride = domino.stride as usize;
            let lies =
                |anchor: Option<usize>| anchor.filter(|&at| at < 64 && domino.anchors.has(at));
            let step = |&at: &usize| match back {
                true => lies(at.checked_sub(stride)),
                false => lies(Some(at)).map(|at| at + stride),
            };
            std::iter::successors(Some(cell), step).count() as i32 - 1
        };
        std::array::from_fn(|cell| {
            let along = room(self, cell, true).min(room(self, cell, false) - 1);
            let across = room(theirs, cell, true).min(room(theirs, cell, false));
            (8 * (across & 1) - 4 * (along & 1) - along - across) as i8
        })
    }

    #[inline(always)]
    fn everywhere(self) -> Sets {
        Sets([self.anchors; LANES])
    }

    #[inline(always)]
    fn within(self, cells: Sets) -> Sets {
        self.everywhere() & cells & cells >> self.stride
    }

    #[inline(always)]
    fn cells(self, dominoes: Sets) -> Sets {
        dominoes | dominoes << self.stride
    }

    #[inline(always)]
    fn touching(self, dominoes: Sets, cells: Sets) -> Sets {
        dominoes & (cells | cells >> self.stride)
    }

    /// The cells that make a domino with one of these.
    #[inline(always)]
    fn partners(self, cells: Sets) -> Sets {
        (cells & self.everywhere()) << self.stride | cells >> self.stride & self.everywhere()
    }

    /// As many of these dominoes as fit side by side: every second one of each run, from its start.
    #[inline(always)]
    fn packed(self, mut dominoes: Sets) -> Sets {
        let mut chosen = Sets([0; LANES]);
        loop {
            // Two rounds to a test make the test easy to predict.
            for _ in 0..2 {
                let first = dominoes & !(dominoes << self.stride);
                chosen = chosen | first;
                dominoes = dominoes & !self.cells(first);
            }
            if !dominoes.any() {
                return chosen;
            }
        }
    }

    /// A least cover of these dominoes. Runs that leave a choice take the same lines of the board,
    /// so that the other player's dominoes lie wholly on it or wholly off.
    #[inline(always)]
    fn cover(self, dominoes: Sets) -> Sets {
        let packed = self.packed(dominoes);
        // A run of an odd number of cells ends in a domino that is not packed.
        let mut last = dominoes & !(dominoes >> self.stride) & !packed;
        let mut odd = Sets([0; LANES]);
        while last.any() {
            for _ in 0..2 {
                odd = odd | last;
                last = (last >> self.stride & dominoes) >> self.stride & dominoes;
            }
        }
        odd | self.cells(packed & !(odd >> self.stride)) & Sets([self.alternate; LANES])
    }
}

/// What the kinds of area are worth: protective, and then three that are each first beside another
/// area and then alone.
const WORTH: [u8; 7] = [4, 3, 3, 2, 2, 1, 1];
/// The kinds that one move can spoil together. No two cells of the cover lie side by side, and
/// only an area worth 1 lies beside a protective one, whose inner domino then replaces it.
const SPOILT_TOGETHER: [[usize; 2]; 5] = [[1, 3], [1, 5], [3, 3], [3, 5], [5, 5]];
/// The bits for the number of areas of each kind. More than fit are left out.
const COUNT_BITS: usize = 3;
const MOST_AREAS: usize = (1 << COUNT_BITS) - 1;

/// Each [`share`] that has been asked for, or 0. The system hands the pages over as they are used.
static SHARES: [AtomicU16; 1 << (COUNT_BITS * WORTH.len())] = [const { AtomicU16::new(0) }; _];

/// The worth that a player is sure to collect of so many areas, moving second and moving first.
#[inline(always)]
fn share(areas: usize) -> [u8; 2] {
    match SHARES[areas].load(Relaxed) {
        0 => find_share(areas),
        known => known.to_le_bytes(),
    }
}

#[cold]
fn find_share(areas: usize) -> [u8; 2] {
    let without = |areas: usize, kind: usize| {
        (areas >> (COUNT_BITS * kind) & MOST_AREAS > 0).then(|| areas - (1 << (COUNT_BITS * kind)))
    };
    let kinds = 0..WORTH.len();
    let taken =
        kinds.clone().filter_map(|kind| Some(WORTH[kind] + share(without(areas, kind)?)[0]));
    let first = taken.max().unwrap_or(0);
    let pairs = SPOILT_TOGETHER.iter().filter_map(|&[a, b]| without(without(areas, a)?, b));
    let spoilt = kinds.filter_map(|kind| without(areas, kind)).chain(pairs);
    let shares = [spoilt.map(|left| share(left)[1]).fold(first, u8::min), first];
    SHARES[areas].store(u16::from_le_bytes(shares), Relaxed);
    shares
}

/// For each position: by how many moves the player of `mine` is sure to outlast the other, and for
/// ordering, her safe moves less the dominoes that he has room for.
#[inline(always)]
fn prospects(empty: Sets, mine: Domino, theirs: Domino, moves_first: bool) -> [(i32, i32); LANES] {
    let their_moves = theirs.within(empty);
    let their_room = theirs.packed(their_moves);
    let contested = theirs.cells(their_moves);
    let safe = mine.packed(mine.within(empty & !contested));
    let mut free = empty & !mine.cells(safe);

    // 1. Protective areas, whose inner domino lies across the starts or the ends of two runs.
    let across = theirs.stride;
    let starts = their_moves & !(their_moves << across);
    let at_starts = mine.packed(mine.within(starts) & mine.within(free) >> across);
    let mut outer = mine.cells(at_starts) << across;
    free = free & !(outer | mine.cells(at_starts));
    let apart = free & !theirs.partners(outer);
    let ends = (their_moves & !(their_moves >> across)) << across;
    let at_ends = mine.packed(mine.within(ends & apart) & mine.within(apart) << across);
    outer = outer | mine.cells(at_ends) >> across;
    let protective = at_starts | at_ends;
    free = free & !(outer | mine.cells(protective));

    // 2. The cover of what they leave, and dominoes with two, one or no cells on it.
    let cover = theirs.cover(theirs.within(contested & free));
    let apart = !theirs.partners(outer);
    let threes = mine.packed(mine.within(free & apart & cover));
    free = free & !mine.cells(threes);
    let on_cover = mine.touching(mine.within(free & apart), cover);
    let half_safe = mine.packed(mine.touching(on_cover, !contested));
    let twos = half_safe | mine.packed(on_cover & mine.within(free & !mine.cells(half_safe)));
    free = free & !mine.cells(twos);
    let ones = mine.packed(mine.within(free));
    let spare = free & !mine.cells(ones) & cover;

    // 3. Options, at most one for each safe domino.
    let along = mine.stride;
    let before = safe >> along & mine.everywhere() & spare;
    let after = ((safe & !(before << along)) << along & mine.everywhere()) << along & spare;
    let options = before | after;

    let paired = theirs.cells(theirs.within(mine.cells(threes | twos | ones) | options));
    let [paired_threes, paired_twos] = [mine.touching(threes, paired), mine.touching(twos, paired)];
    let paired_ones = mine.touching(ones, paired) | options & paired;
    let areas = [
        protective,
        paired_threes,
        threes & !paired_threes,
        paired_twos,
        twos & !paired_twos,
        paired_ones,
        (ones | options) & !paired_ones,
    ];
    let mut prospects = [(0, 0); LANES];
    for (lane, prospect) in prospects.iter_mut().enumerate() {
        let mut counts = 0;
        for (kind, areas) in areas.iter().enumerate() {
            counts |= (areas.count(lane) as usize).min(MOST_AREAS) << (COUNT_BITS * kind);
        }
        let share = i32::from(share(counts)[usize::from(moves_first)]);
        let lead = safe.count(lane) - (cover | outer).count(lane);
        let merit = safe.count(lane) - their_room.count(lane);
        *prospect = (lead + share, merit);
    }
    prospects
}

/// For each set of empty cells: those that a domino can cover, the value for the player of `mine`
/// to move or else 0, and how good it looks for that player.
#[inline(always)]
pub(super) fn judge(empty: [u64; LANES], mine: Domino, theirs: Domino) -> [(u64, i8, i32); LANES] {
    let empty = mine.cells(mine.within(Sets(empty))) | theirs.cells(theirs.within(Sets(empty)));
    let mover = prospects(empty, mine, theirs, true);
    if mover.iter().all(|prospect| prospect.0 > 0) {
        return empty.0.map(|empty| (empty, 1, 0));
    }
    let other = prospects(empty, theirs, mine, false);
    let mut judged = [(0, 0, 0); LANES];
    for (lane, judged) in judged.iter_mut().enumerate() {
        let value = if mover[lane].0 > 0 { 1 } else { -i8::from(other[lane].0 >= 0) };
        *judged = (empty.0[lane], value, 32 * (mover[lane].1 - other[lane].1));
    }
    judged
}

#[cfg(test)]
mod tests {
    use plyscope_core::Random;
    use rustc_hash::FxHashMap;

    use super::*;

    fn wins(empty: u64, dominoes: [Domino; 2], known: &mut FxHashMap<(u64, u32), bool>) -> bool {
        let [mine, theirs] = dominoes;
        if let Some(&wins) = known.get(&(empty, mine.stride)) {
            return wins;
        }
        let mut moves = (mine.anchors & empty & empty >> mine.stride).cells();
        let result = moves
            .any(|cell| !wins(empty & !((1 | 1 << mine.stride) << cell), [theirs, mine], known));
        known.insert((empty, mine.stride), result);
        result
    }

    #[test]
    fn every_value_that_the_bounds_give_is_true() {
        let positions = std::env::var("RULES_SEEDS").map_or(1500, |count| count.parse().unwrap());
        let (mut random, mut decided) = (Random::new(1), 0);
        for _ in 0..positions {
            let (rows, columns) = [(5, 5), (4, 7), (8, 3), (6, 5), (7, 7)][random.below(5)];
            let anchors = |down, right| {
                let fits =
                    |cell: &usize| cell / columns + down < rows && cell % columns + right < columns;
                Domino::new(
                    (down * columns + right) as u32,
                    u64::from_cells((0..rows * columns).filter(fits)),
                )
            };
            let mut dominoes = [anchors(1, 0), anchors(usize::from(random.below(8) == 0), 1)];
            dominoes.rotate_left(random.below(2));
            let mut empty = (1 << (rows * columns)) - 1;
            while empty.count() > 21 {
                let domino = dominoes[random.below(2)];
                empty &=
                    !((1 | (random.bits() & 1) << domino.stride) << random.below(rows * columns));
            }
            let (_, value, _) = judge([empty; LANES], dominoes[0], dominoes[1])[0];
            if value != 0 {
                decided += 1;
                assert_eq!(
                    value > 0,
                    wins(empty, dominoes, &mut FxHashMap::default()),
                    "{empty:#x} {dominoes:?}"
                );
            }
        }
        assert!(decided > positions / 4, "{decided}");
    }
}
