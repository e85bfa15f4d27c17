//! The least image of a position under the symmetries of its rules.

use std::sync::OnceLock;

use crate::program::Word;
use crate::read::PLANES;

/// So many images are found together, as one vector.
const LANES: usize = 4;

/// For each byte of a set and each value of it, its images.
type Table<B> = Vec<[[B; LANES]; 256]>;

#[derive(Debug)]
pub(super) struct Symmetries<B> {
    /// Each lists the image of every cell. The identity is not among them.
    maps: Vec<Vec<usize>>,
    /// The identity fills the first lane and any that are left over.
    tables: OnceLock<Vec<Table<B>>>,
}

impl<B: Word> Symmetries<B> {
    pub(super) fn new(maps: &[Vec<usize>]) -> Self {
        Self { maps: maps.into(), tables: OnceLock::new() }
    }

    /// With the identity.
    pub(super) fn count(&self) -> usize {
        self.maps.len() + 1
    }

    #[cold]
    fn tabulate(&self) -> Vec<Table<B>> {
        let cells = self.maps[0].len();
        let image = |symmetry: usize, cell: usize| match self.maps.get(symmetry.wrapping_sub(1)) {
            _ if cell >= cells => B::EMPTY,
            Some(map) => B::bit(map[cell]),
            None => B::bit(cell),
        };
        let table = |first: usize| {
            let mut table = vec![[[B::EMPTY; LANES]; 256]; cells.div_ceil(8)];
            for (byte, rows) in table.iter_mut().enumerate() {
                for value in 1..256_usize {
                    let cell = 8 * byte + value.trailing_zeros() as usize;
                    let rest = rows[value & (value - 1)];
                    rows[value] =
                        std::array::from_fn(|lane| rest[lane] | image(first + lane, cell));
                }
            }
            table
        };
        (0..self.count()).step_by(LANES).map(table).collect()
    }

    /// Replaces the first `used` planes by their least image.
    #[inline(always)]
    pub(super) fn minimise(&self, planes: &mut [B; PLANES], used: usize) {
        if self.maps.is_empty() {
            return;
        }
        let tables = self.tables.get_or_init(|| self.tabulate());
        // A bit for each symmetry whose image is the least so far. There are at most 48.
        let mut least = u64::MAX >> (64 - self.count());
        for plane in &mut planes[..used] {
            let set = *plane;
            if least.is_power_of_two() {
                // Mostly the first plane has decided.
                let symmetry = least.trailing_zeros() as usize;
                let rows = tables[symmetry / LANES].iter().enumerate();
                *plane = rows.fold(B::EMPTY, |image, (byte, rows)| {
                    image | rows[usize::from(set.byte(byte))][symmetry % LANES]
                });
                continue;
            }
            let candidates = least;
            *plane = !B::EMPTY;
            least = 0;
            for (index, table) in tables.iter().enumerate() {
                let mut images = [B::EMPTY; LANES];
                for (byte, rows) in table.iter().enumerate() {
                    let row = &rows[usize::from(set.byte(byte))];
                    images = std::array::from_fn(|lane| images[lane] | row[lane]);
                }
                for (lane, image) in images.into_iter().enumerate() {
                    let bit = candidates & 1 << (LANES * index + lane);
                    let image = std::hint::select_unpredictable(bit != 0, image, !B::EMPTY);
                    least &= u64::from(image < *plane).wrapping_sub(1);
                    least |= bit * u64::from(image <= *plane);
                    *plane = image.min(*plane);
                }
            }
        }
    }
}
