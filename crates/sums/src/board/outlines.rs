//! All the images of a set of cells at once, as the lanes of one vector. On a board of one word
//! and one plane, such as Cram's, that is a region's whole key.

use super::Width;
use super::motions::Motion;

const LANES: usize = 8;

pub(super) struct Outlines<B> {
    /// For each byte of a set and each value of it, its images.
    tables: Vec<[[B; LANES]; 256]>,
    /// All ones in the lanes that transpose, that reverse the lines, and that reverse the offsets.
    transposes: [usize; LANES],
    reverses: [[usize; LANES]; 2],
}

impl<B: Width> Outlines<B> {
    /// The identity, which is the first motion, fills the lanes that are left over.
    pub(super) fn new(motions: &[Motion<B>], cells: usize) -> Option<Self> {
        let keeps_players = |motion: &Motion<B>| !motion.recolourings[0].is_empty();
        if B::CAPACITY > 64 || motions.len() > LANES || !motions.iter().all(keeps_players) {
            return None;
        }
        let lanes: [_; LANES] =
            std::array::from_fn(|lane| motions.get(lane).unwrap_or(&motions[0]));
        let mut tables = vec![[[B::EMPTY; LANES]; 256]; cells.div_ceil(8)];
        for (byte, rows) in tables.iter_mut().enumerate() {
            for value in 1..256_usize {
                let cell = B::bit(8 * byte + value.trailing_zeros() as usize);
                let rest = rows[value & (value - 1)];
                rows[value] = std::array::from_fn(|lane| rest[lane] | lanes[lane].map.apply(cell));
            }
        }
        let mask = |holds: bool| usize::from(holds).wrapping_neg();
        Some(Self {
            tables,
            transposes: lanes.map(|motion| mask(motion.transposes)),
            reverses: [0, 1].map(|axis| lanes.map(|motion| mask(motion.reverses[axis]))),
        })
    }

    /// `room` is how far the board reaches beyond the set along each axis, and beyond its transpose
    /// if that lies on the board.
    #[inline(always)]
    pub(super) fn least(&self, cells: B, room: [usize; 2], transposed: Option<[usize; 2]>) -> B {
        let mut images = [B::EMPTY; LANES];
        for (byte, rows) in self.tables.iter().enumerate() {
            let row = &rows[usize::from(cells.byte(byte))];
            images = std::array::from_fn(|lane| images[lane] | row[lane]);
        }
        let (other, is_off) = (transposed.unwrap_or_default(), transposed.is_none());
        let mut least = cells;
        for (lane, image) in images.into_iter().enumerate() {
            let turns = self.transposes[lane];
            let part = |axis: usize| {
                (room[axis] & !turns | other[axis] & turns) & self.reverses[axis][lane]
            };
            let image = image >> ((part(0) + part(1)) % B::CAPACITY);
            least = least.min(std::hint::select_unpredictable(is_off & (turns != 0), cells, image));
        }
        least
    }
}
