//! Undoes the moves between the layers of one component, with no knowledge of the rules.
//!
//! A move is seen as a rewrite: some cells with what they hold before it and after it. A sample of
//! positions shows nearly all the rewrites. The first sweep, which plays every move, checks that
//! each is one of them and adds those that are not. So read backwards they give every predecessor
//! of a position, and perhaps more, where a rewrite fits but the rules forbid the move. The sweep
//! also finds the positions of which that is never so.

use plyscope_core::bits::Bits;
use plyscope_core::loopy::PLANES;
use rustc_hash::FxHashSet;

use super::board::Board;
use super::kernel::{Kernel, Plain};
use super::signature::{Planes, turned};

/// With more rewrites than this, the moves are not undone.
pub(super) const MAX_REWRITES: usize = 1 << 16;

/// What a move does, as its player sees the board.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Change {
    /// The cells that enter or leave each plane.
    pub flipped: Planes,
    /// The places in the component of the layer that it leaves, and of the one that it enters.
    pub source: u16,
    pub target: u16,
    pub passes_turn: bool,
}

impl Change {
    /// One word that tells nearly all changes from one layer apart.
    #[inline(always)]
    fn digest<K: Kernel>(&self, _: K) -> u64 {
        let planes = &self.flipped[..if K::STONES { 2 } else { PLANES }];
        let place = u64::from(self.target) << 1 | u64::from(self.passes_turn);
        let mixed = planes.iter().rev().fold(0, |word: u64, plane| {
            (word ^ plane).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(31)
        });
        (mixed ^ place).wrapping_mul(0xbf58_476d_1ce4_e5b9)
    }

    #[inline(always)]
    fn is<K: Kernel>(&self, _: K, other: &Self) -> bool {
        let planes = 0..if K::STONES { 2 } else { PLANES };
        planes.fold(0, |differing, plane| differing | self.flipped[plane] ^ other.flipped[plane])
            == 0
            && (self.target, self.passes_turn) == (other.target, other.passes_turn)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Rewrite {
    change: Change,
    cells: u64,
    before: Planes,
}

impl Rewrite {
    /// `cells` are those that such a move may change in other positions.
    pub fn new(change: Change, planes: &Planes, cells: u64) -> Self {
        let cells = change.flipped.iter().fold(cells, |cells, flipped| cells | flipped);
        Self { change, cells, before: planes.map(|plane| plane & cells) }
    }

    /// Adds it and its images to `rewrites`.
    pub fn insert(self, board: &Board, rewrites: &mut FxHashSet<Self>) {
        if rewrites.len() > MAX_REWRITES || rewrites.contains(&self) {
            return;
        }
        rewrites.extend(board.symmetries.iter().map(|map| {
            let image = |planes: Planes| planes.map(|plane| map.apply(plane, !0));
            let change = Change { flipped: image(self.change.flipped), ..self.change };
            Self { change, cells: map.apply(self.cells, !0), before: image(self.before) }
        }));
    }

    /// What its cells hold afterwards, as the next player sees them.
    fn after(&self) -> Planes {
        turned(xor(&self.before, &self.change.flipped), self.change.passes_turn)
    }
}

#[inline(always)]
pub(super) fn xor(a: &Planes, b: &Planes) -> Planes {
    std::array::from_fn(|plane| a[plane] ^ b[plane])
}

/// Finds which of some patterns fit a position, by a table for each byte of each plane.
struct Matcher {
    /// The words of a set of patterns.
    words: usize,
    /// Each table's plane, and the lowest bit of its byte.
    bytes: Vec<(usize, u32)>,
    /// For each table and each value of its byte, the patterns that agree.
    tables: Vec<u64>,
    every: Vec<u64>,
}

impl Matcher {
    /// A pattern is some cells and what they hold. `used` is the bits that a plane may have.
    fn new(patterns: &[(u64, Planes)], used: &Planes) -> Self {
        let words = patterns.len().div_ceil(64);
        let agreeing = |agrees: &dyn Fn(&(u64, Planes)) -> bool| -> Vec<u64> {
            let word = |chunk: &[(u64, Planes)]| {
                u64::from_cells((0..chunk.len()).filter(|&at| agrees(&chunk[at])))
            };
            patterns.chunks(64).map(word).collect()
        };
        let (bytes, every) = (Self::bytes(used), agreeing(&|_| true));
        let mut tables = Vec::with_capacity(bytes.len() * 256 * words);
        for &(plane, lowest) in &bytes {
            let start = tables.len();
            tables.extend(&every);
            // Each bit doubles the table.
            for cell in lowest as usize..lowest as usize + 8 {
                let rows = tables.len() - start;
                tables.extend_from_within(start..);
                for (value, half) in tables[start..].chunks_mut(rows.max(1)).enumerate() {
                    let fitting = agreeing(&|(cells, held)| {
                        !cells.has(cell) || held[plane].has(cell) == (value == 1)
                    });
                    half.iter_mut()
                        .zip(fitting.iter().cycle())
                        .for_each(|(word, fits)| *word &= fits);
                }
            }
        }
        Self { words, bytes, tables, every }
    }

    fn bytes(used: &Planes) -> Vec<(usize, u32)> {
        let all =
            (0..PLANES).flat_map(|plane| (0..64).step_by(8).map(move |lowest| (plane, lowest)));
        all.filter(|&(plane, lowest)| (used[plane] >> lowest) as u8 != 0).collect()
    }

    /// Leaves in `fitting` a bit for each pattern that fits.
    #[inline(always)]
    fn find(&self, planes: &Planes, fitting: &mut Vec<u64>) {
        fitting.clone_from(&self.every);
        for (table, &(plane, lowest)) in self.bytes.iter().enumerate() {
            let row = 256 * table + usize::from((planes[plane] >> lowest) as u8);
            let row = &self.tables[row * self.words..][..self.words];
            fitting.iter_mut().zip(row).for_each(|(word, agreeing)| *word &= agreeing);
        }
    }
}

/// Whether tables for so many rewrites among so many layers take no more than `memory` bytes.
pub(super) fn fit(rewrites: usize, layers: usize, used: &Planes, memory: usize) -> bool {
    let tables = Matcher::bytes(used).len() * 256 * 8 * (rewrites / 64 + layers);
    rewrites <= MAX_REWRITES && tables + 4 * rewrites * size_of::<Rewrite>() <= memory
}

/// The known rewrites that leave one layer.
pub(super) struct Outgoing {
    matcher: Matcher,
    /// The number of each rewrite's change. Rewrites of different cells may make the same one.
    changes: Vec<u32>,
    /// The changes by their numbers, and a hash index of them with linear probing: a number plus 1.
    distinct: Vec<Change>,
    slots: Vec<u32>,
}

/// How one position's legal moves agree with the rewrites that fit it.
#[derive(Default)]
pub(super) struct Comparison {
    fitting: Vec<u64>,
    /// For each change, the last stamp at which a fitting rewrite made it, plus 1 if a move did too.
    stamps: Vec<u64>,
    stamp: u64,
    /// The distinct changes that fit, and those among them that are legal.
    offered: usize,
    pub confirmed: usize,
}

impl Comparison {
    /// Whether every rewrite that fits the position is a legal move.
    pub fn is_exact(&self) -> bool {
        self.offered == self.confirmed
    }
}

impl Outgoing {
    pub fn new(rewrites: &[Rewrite], source: usize, used: &Planes) -> Self {
        let leaving =
            rewrites.iter().filter(|rewrite| usize::from(rewrite.change.source) == source);
        let patterns: Vec<_> =
            leaving.clone().map(|rewrite| (rewrite.cells, rewrite.before)).collect();
        // So few are in use that a search seldom takes a second step.
        let slots = vec![0; (16 * patterns.len()).next_power_of_two()];
        let matcher = Matcher::new(&patterns, used);
        let mut outgoing = Self { matcher, changes: Vec::new(), distinct: Vec::new(), slots };
        for Rewrite { change, .. } in leaving {
            let number = outgoing.probe(Plain, change).unwrap_or_else(|free| {
                outgoing.distinct.push(*change);
                outgoing.slots[free] = outgoing.distinct.len() as u32;
                outgoing.slots[free] - 1
            });
            outgoing.changes.push(number);
        }
        outgoing
    }

    /// The change's number, or else the free slot where it belongs.
    #[inline(always)]
    fn probe(&self, kernel: impl Kernel, change: &Change) -> Result<u32, usize> {
        let mut slot = (change.digest(kernel) >> 32) as usize;
        loop {
            slot &= self.slots.len() - 1;
            let number = self.slots[slot].checked_sub(1).ok_or(slot)?;
            if self.distinct[number as usize].is(kernel, change) {
                return Ok(number);
            }
            slot += 1;
        }
    }

    /// Begins the comparison for a position.
    #[inline(always)]
    pub fn offer(&self, planes: &Planes, comparison: &mut Comparison) {
        let Comparison { fitting, stamps, stamp, offered, confirmed } = comparison;
        self.matcher.find(planes, fitting);
        stamps.resize(self.distinct.len(), 0);
        *stamp += 2;
        (*offered, *confirmed) = (0, 0);
        for (word, fitting) in fitting.iter().enumerate() {
            for bit in fitting.cells() {
                let last = &mut stamps[self.changes[64 * word + bit] as usize];
                *offered += usize::from(*last != *stamp);
                *last = *stamp;
            }
        }
    }

    /// Notes a legal move, and says whether a rewrite that fits makes it.
    #[inline(always)]
    pub fn confirm(
        &self,
        kernel: impl Kernel,
        change: &Change,
        comparison: &mut Comparison,
    ) -> bool {
        let Ok(number) = self.probe(kernel, change) else { return false };
        let last = &mut comparison.stamps[number as usize];
        if *last < comparison.stamp {
            return false;
        }
        comparison.confirmed += usize::from(*last == comparison.stamp);
        *last = comparison.stamp + 1;
        true
    }
}

/// The rewrites that enter one layer.
pub(super) struct Incoming {
    matcher: Matcher,
    changes: Vec<Change>,
    /// Those from here on were found by the sweep, so that it compared no position with them.
    first_late: usize,
}

impl Incoming {
    pub fn new(known: &[Rewrite], late: &[Rewrite], target: usize, used: &Planes) -> Self {
        let enters = |rewrite: &&Rewrite| usize::from(rewrite.change.target) == target;
        let entering = known.iter().chain(late).filter(enters);
        let patterns: Vec<_> =
            entering.clone().map(|rewrite| (rewrite.cells, rewrite.after())).collect();
        Self {
            matcher: Matcher::new(&patterns, used),
            changes: entering.map(|rewrite| rewrite.change).collect(),
            first_late: known.iter().filter(enters).count(),
        }
    }

    /// Visits each position that may lead to `planes`, with the change and whether that was known
    /// before the sweep.
    #[inline(always)]
    pub fn undo(
        &self,
        planes: &Planes,
        fitting: &mut Vec<u64>,
        mut visit: impl FnMut(&Planes, &Change, bool),
    ) {
        self.matcher.find(planes, fitting);
        for (word, fitting) in fitting.iter().enumerate() {
            for bit in fitting.cells() {
                let number = 64 * word + bit;
                let change = &self.changes[number];
                let before = xor(&turned(*planes, change.passes_turn), &change.flipped);
                visit(&before, change, number < self.first_late);
            }
        }
    }
}
