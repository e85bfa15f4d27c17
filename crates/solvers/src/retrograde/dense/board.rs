//! Numbers for the sets of cells of one board, and for their classes under its symmetries.

use std::sync::Arc;

use plyscope_core::Monitor;
use plyscope_core::Result;
use plyscope_core::bits::Bits;
use plyscope_core::loopy::{BitboardRules, Placement};

use rustc_hash::FxHashMap;

use super::kernel::{Kernel, Plain};
use super::signature::Signature;
use crate::retrograde::check_at;

/// With more symmetries than a word has bits, none is used.
const MAX_SYMMETRIES: usize = 64;

pub(super) struct Board {
    pub rules: Arc<dyn BitboardRules>,
    pub cells: u64,
    pub sides_play_alike: bool,
    pub gaps: Option<usize>,
    /// The identity comes first.
    pub symmetries: Vec<Symmetry>,
    /// `binomials[k][n]` is `n` choose `k`.
    binomials: Vec<[u64; 65]>,
    /// The rank of each set of the lowest 16 bits.
    low_ranks: Box<[u16; 1 << 16]>,
    /// What each higher byte adds to it: by its place, the cells below it, and its value.
    ranks: Vec<Vec<[u64; 256]>>,
}

/// The tables that layers share.
#[derive(Default)]
pub(super) struct Tables {
    /// By the size of the sets.
    pub orbits: FxHashMap<usize, Arc<Orbits>>,
    /// For `(n, k)`, the [`Board::unrank`] of every rank.
    pub subsets: FxHashMap<(usize, usize), Arc<[u64]>>,
}

impl Tables {
    pub fn bytes(&self) -> usize {
        let orbits =
            self.orbits.values().map(|orbits| 4 * orbits.entries.len() + 16 * orbits.classes.len());
        orbits.chain(self.subsets.values().map(|subsets| 8 * subsets.len())).sum()
    }
}

/// The sets of one size, in classes of those that a symmetry maps onto one another.
pub(super) struct Orbits {
    /// For each set, by its rank:
    ///
    /// ```text
    ///  31 ... 6      5 ... 0
    ///   class     a symmetry that maps it to the class's set
    /// ```
    pub entries: Vec<u32>,
    /// Each class's first set, and the symmetries but the identity that leave it as it is, a bit each.
    pub classes: Vec<[u64; 2]>,
}

impl Orbits {
    pub const CLASS_SHIFT: u32 = MAX_SYMMETRIES.ilog2();
    pub const SYMMETRY: u32 = MAX_SYMMETRIES as u32 - 1;
}

/// The image of each value of each byte. Unlike a `BitMap` it is applied without a loop, which
/// counts where it is done for every move.
pub(super) struct Symmetry([[u64; 256]; 8]);

impl Symmetry {
    fn new(images: &[usize]) -> Self {
        let mut tables = [[0; 256]; 8];
        for (cell, image) in images.iter().enumerate() {
            let bit = 1 << (cell % 8);
            (0..bit).for_each(|byte| {
                tables[cell / 8][bit | byte] = tables[cell / 8][byte] | 1 << image
            });
        }
        Self(tables)
    }

    /// The image of a set of the `board`'s cells.
    #[inline(always)]
    pub fn apply(&self, set: u64, board: u64) -> u64 {
        let part = |byte: usize| self.0[byte][usize::from(set.byte(byte))];
        let mut image = part(0) | part(1);
        if board >> 16 != 0 {
            image |= part(2) | part(3);
            if board >> 32 != 0 {
                image |= part(4) | part(5) | part(6) | part(7);
            }
        }
        image
    }
}

impl Board {
    /// The part of the rules' board that has these cells.
    pub fn new(rules: &Arc<dyn BitboardRules>, cells: u64) -> Self {
        let mut maps = rules.symmetries();
        maps.retain(|map| cells.cells().all(|cell| cells.has(map[cell])));
        // Those that differ only outside the part are one.
        let images = |map: &Vec<usize>| Vec::from_iter(cells.cells().map(|cell| map[cell]));
        maps.retain(|map| !images(map).into_iter().eq(cells.cells()));
        maps.sort_by_key(images);
        maps.dedup_by_key(|map| images(map));
        if maps.len() >= MAX_SYMMETRIES {
            maps.clear();
        }
        maps.insert(0, (0..(u64::BITS - cells.leading_zeros()) as usize).collect());
        let mut binomials = vec![[1; 65]];
        for k in 1..=64 {
            let mut row = [0; 65];
            (1..=64).for_each(|n| row[n] = row[n - 1] + binomials[k - 1][n - 1]);
            binomials.push(row);
        }
        let table = |place: usize, below: usize| {
            std::array::from_fn(|byte| {
                let cells = (byte as u64).cells().enumerate();
                cells.map(|(index, bit)| binomials[below + index + 1][8 * place + bit]).sum()
            })
        };
        let mut low_ranks = Box::new([0; 1 << 16]);
        let mut next_ranks = [0; 17];
        for (set, rank) in low_ranks.iter_mut().enumerate() {
            *rank = next_ranks[set.count_ones() as usize];
            next_ranks[set.count_ones() as usize] += 1;
        }
        let ranks = (2..cells.count().div_ceil(8))
            .map(|place| (0..=8 * place).map(|below| table(place, below)).collect())
            .collect();
        Self {
            rules: Arc::clone(rules),
            cells,
            sides_play_alike: rules.sides_play_alike(),
            gaps: rules.gaps(),
            symmetries: maps.iter().map(|map| Symmetry::new(map)).collect(),
            binomials,
            low_ranks,
            ranks,
        }
    }

    /// The layer of a placement, unless it has a piece off these cells.
    pub fn signature(&self, placement: &Placement) -> Option<Signature> {
        let is_within = placement.planes.iter().all(|plane| plane & !self.cells == 0);
        is_within.then(|| Signature::of(placement, self.sides_play_alike))
    }

    /// Bytes that differ whenever the numbering of a layer does.
    pub fn description(&self) -> Vec<u8> {
        let images = |map: &Symmetry| -> Vec<u8> {
            self.cells.cells().map(|cell| map.apply(1 << cell, !0).trailing_zeros() as u8).collect()
        };
        let maps: Vec<_> = self.symmetries.iter().map(images).collect();
        [vec![self.sides_play_alike.into(), self.cells.count() as u8], maps.concat()].concat()
    }

    /// How many ways there are to choose `k` of `n` cells.
    pub fn choose(&self, n: usize, k: usize) -> u64 {
        self.binomials.get(k).map_or(0, |row| row[n])
    }

    /// How many sets of the same size are smaller as numbers. It lies in the lowest `n` bits.
    #[inline(always)]
    pub fn rank(&self, mut set: u64, n: usize) -> usize {
        let mut rank = usize::from(self.low_ranks[usize::from(set as u16)]);
        if n > 16 {
            let mut below = (set as u16).count_ones();
            set >>= 8;
            for tables in &self.ranks[..n.div_ceil(8) - 2] {
                set >>= 8;
                rank += tables[below as usize][usize::from(set as u8)] as usize;
                below += (set as u8).count_ones();
            }
        }
        rank
    }

    /// The set of `k` of the lowest `n` bits that has this rank.
    #[inline(always)]
    pub fn unrank(&self, rank: usize, n: usize, mut k: usize) -> u64 {
        let (mut rank, mut set) = (rank as u64, 0);
        for bit in (0..n).rev() {
            let without = self.binomials[k][bit];
            let is_in = rank >= without;
            rank -= if is_in { without } else { 0 };
            k -= usize::from(is_in);
            set |= u64::from(is_in) << bit;
        }
        set
    }

    pub fn orbits(&self, k: usize, monitor: &Monitor) -> Result<Orbits> {
        let n = self.cells.count();
        let entries = vec![u32::MAX; self.choose(n, k) as usize];
        let mut orbits = Orbits { entries, classes: Vec::new() };
        // A cell's images tell a symmetry from every other.
        let is_inverse = |a: &Symmetry, b: &Symmetry| {
            self.cells.cells().all(|cell| a.apply(b.apply(1 << cell, !0), !0) == 1 << cell)
        };
        let inverse = |map| self.symmetries.iter().position(|other| is_inverse(map, other));
        let inverses: Vec<_> =
            self.symmetries.iter().map(|map| inverse(map).unwrap_or(0)).collect();
        for rank in 0..orbits.entries.len() {
            check_at(rank, monitor)?;
            if orbits.entries[rank] != u32::MAX {
                continue;
            }
            let set = Plain.scatter(self.unrank(rank, n, k), self.cells);
            let fixing = (1..self.symmetries.len())
                .filter(|&map| self.symmetries[map].apply(set, !0) == set);
            let stabiliser = u64::from_cells(fixing);
            let class = (orbits.classes.len() as u32) << Orbits::CLASS_SHIFT;
            for (map, &inverse) in self.symmetries.iter().zip(&inverses) {
                let image = Plain.gather(map.apply(set, !0), self.cells);
                orbits.entries[self.rank(image, n)] = class | inverse as u32;
            }
            orbits.classes.push([set, stabiliser]);
        }
        Ok(orbits)
    }
}
