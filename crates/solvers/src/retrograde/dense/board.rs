//! Numbers for the sets of cells of one board, and for their classes under its symmetries.

use std::sync::Arc;

use plyscope_core::Monitor;
use plyscope_core::Result;
use plyscope_core::bits::Bits;
use plyscope_core::loopy::BitboardRules;
use plyscope_core::symmetry::BitMap;

use rustc_hash::FxHashMap;

use super::kernel::{Kernel, Plain};
use crate::retrograde::check_at;

/// With more symmetries than a word has bits, none is used.
const MAX_SYMMETRIES: usize = 64;

pub(super) struct Board {
    pub rules: Arc<dyn BitboardRules>,
    pub cells: u64,
    pub sides_play_alike: bool,
    /// The identity comes first.
    pub symmetries: Vec<BitMap<u64>>,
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
            self.orbits.values().map(|orbits| 4 * orbits.entries.len() + 16 * orbits.sets.len());
        orbits.chain(self.subsets.values().map(|subsets| 8 * subsets.len())).sum()
    }
}

/// The sets of one size, in classes of those that a symmetry maps onto one another.
pub(super) struct Orbits {
    /// For each set, by its rank:
    ///
    /// ```text
    ///  31 ... 7        6            5 ... 0
    ///   class    is symmetric   a symmetry that maps it to the class's set
    /// ```
    pub entries: Vec<u32>,
    /// Each class's first set.
    pub sets: Vec<u64>,
    /// The symmetries but the identity that leave that set as it is, a bit each.
    pub stabilisers: Vec<u64>,
}

impl Orbits {
    pub const CLASS_SHIFT: u32 = 7;
    pub const IS_SYMMETRIC: u32 = 1 << 6;
    pub const SYMMETRY: u32 = Self::IS_SYMMETRIC - 1;
}

impl Board {
    pub fn new(rules: &Arc<dyn BitboardRules>) -> Self {
        let cells = rules.cells();
        let mut maps = rules.symmetries();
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
            symmetries: maps.iter().map(|map| BitMap::new(map)).collect(),
            binomials,
            low_ranks,
            ranks,
        }
    }

    /// Bytes that differ whenever the numbering of a layer does.
    pub fn description(&self) -> Vec<u8> {
        let images = |map: &BitMap<u64>| -> Vec<u8> {
            self.cells.cells().map(|cell| map.apply(1 << cell).trailing_zeros() as u8).collect()
        };
        let mut maps: Vec<_> = self.symmetries.iter().map(images).collect();
        maps.sort();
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
        let mut orbits = Orbits { entries, sets: Vec::new(), stabilisers: Vec::new() };
        // A cell's images tell a symmetry from every other.
        let is_inverse = |a: &BitMap<u64>, b: &BitMap<u64>| {
            self.cells.cells().all(|cell| a.apply(b.apply(1 << cell)) == 1 << cell)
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
            let fixing =
                (1..self.symmetries.len()).filter(|&map| self.symmetries[map].apply(set) == set);
            let stabiliser = u64::from_cells(fixing);
            let class = (orbits.sets.len() as u32) << Orbits::CLASS_SHIFT
                | if stabiliser == 0 { 0 } else { Orbits::IS_SYMMETRIC };
            for (map, &inverse) in self.symmetries.iter().zip(&inverses) {
                let image = Plain.gather(map.apply(set), self.cells);
                orbits.entries[self.rank(image, n)] = class | inverse as u32;
            }
            orbits.sets.push(set);
            orbits.stabilisers.push(stabiliser);
        }
        Ok(orbits)
    }
}
