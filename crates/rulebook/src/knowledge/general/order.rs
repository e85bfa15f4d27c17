//! An order of moves that is learnt during the solve.
//!
//! Of the moves that may settle a node, the one to try first has the best chance for the least work.
//! Two linear models of the position after a move estimate these: the log-odds that its player to
//! move reaches the threshold, and the logarithm of the nodes that it takes to find out. Each search
//! of a child is one step of gradient descent for both.

use std::collections::BTreeMap;

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::{Move, Score};

use crate::Position;
use crate::model::Model;
use crate::program::Word;
use crate::read::PLANES;

const SLOT_BITS: u32 = 15;
/// A window is so many cells of a row or a column.
const WINDOW: usize = 4;
const MAX_WINDOWS: usize = 32;
/// The features that are no window.
const NUMBERS: usize = 8;
/// Odd numbers with well-mixed bits.
const FACTORS: [u64; PLANES] = [
    0x9e37_79b9_7f4a_7c15,
    0xbf58_476d_1ce4_e5b9,
    0x94d0_49bb_1331_11eb,
    0xd6e8_feb8_6659_fd93,
    0xff51_afd7_ed55_8ccd,
];

/// A few neighbouring cells of one word, whose contents together are a feature.
#[derive(Clone, Copy, Debug)]
struct Window {
    word: usize,
    cells: u64,
    salt: u64,
}

/// What the models see of a move.
pub(super) struct Sight<'a, B> {
    pub(super) position: &'a Position<B>,
    pub(super) play: Move,
    pub(super) threshold: Score,
    /// The moves of the player to move there, and of the other.
    pub(super) mobility: [u16; 2],
}

/// The constants of the order. Logarithms are to base 2.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// What a move's rank gains by its log-odds, and loses by its estimated log-work.
    pub(crate) odds: f32,
    pub(crate) work: f32,
    /// What it loses by the logarithm of the moves that it leaves the next player.
    pub(crate) replies: f32,
    /// Where a player without a move loses: the log-odds of a doubling of one's own moves, before
    /// anything is learnt.
    pub(crate) mobility: f32,
    /// What the move gains that last settled a node as far from the root.
    pub(crate) killer: f32,
    /// The sizes of the steps.
    pub(crate) odds_rate: f32,
    pub(crate) work_rate: f32,
    /// Steps shrink with the square root of their number, counted in so many.
    pub(crate) patience: f32,
}

#[cfg(test)]
impl Tuning {
    /// Where the fit begins.
    pub(crate) const FIRST: Self = Self {
        odds: 1.0,
        work: 1.0,
        replies: 8.0,
        mobility: 1.0,
        killer: 0.25,
        odds_rate: 1.0,
        work_rate: 0.125,
        patience: 16384.0,
    };

    pub(crate) fn constants_mut(&mut self) -> [&mut f32; 8] {
        let Self { odds, work, replies, mobility, killer, odds_rate, work_rate, patience } = self;
        [odds, work, replies, mobility, killer, odds_rate, work_rate, patience]
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Estimate {
    odds: f32,
    work: f32,
}

/// The weights of the features, which features whose hashes collide share.
pub(crate) struct Weights {
    slots: Box<[Estimate; 1 << SLOT_BITS]>,
    /// For the logarithm of each player's mobility.
    slopes: [Estimate; 2],
    steps: u64,
}

#[derive(Debug)]
pub(super) struct Order {
    windows: Vec<Window>,
    /// The plane of each cell's seeds, with their byte as a window.
    heaps: Vec<(usize, Window)>,
    has_pits: bool,
    planes: usize,
    /// The score of a player without a move, as -1, 0 or 1.
    stuck: f32,
    tuning: Tuning,
}

/// Close to the logarithm to base 2, and the same on every platform.
#[inline(always)]
fn log(number: f32) -> f32 {
    (number.to_bits() as i32 - 1_f32.to_bits() as i32) as f32 / (1 << 23) as f32
}

/// The chance that log-odds stand for, by the inverse of [`log`].
#[inline(always)]
fn chance(odds: f32) -> f32 {
    let bits = 1_f32.to_bits() as i32 - (odds.clamp(-30.0, 30.0) * (1 << 23) as f32) as i32;
    1.0 / (1.0 + f32::from_bits(bits as u32))
}

impl Order {
    pub(super) fn new(model: &Model, widths: &[usize], stuck: Score, tuning: Tuning) -> Self {
        let (board, names) = (&model.board, &model.parsed.names);
        let mut blocks = BTreeMap::<_, Wide>::new();
        for cell in board.cells.cells() {
            let (row, column) = match &board.points {
                Some(points) => (points[cell].0 as usize - 1, points[cell].1 as usize - 1),
                None => board.grid.locate(cell),
            };
            for block in [(false, row, column / WINDOW), (true, column, row / WINDOW)] {
                let block = blocks.entry(block).or_default();
                *block = *block | Wide::bit(cell);
            }
        }
        let step = blocks.len().div_ceil(MAX_WINDOWS);
        let windows = blocks.values().step_by(step).zip(1_u64..).filter_map(|(block, number)| {
            let word = block.cells().next()? / 64;
            Some(Window { word, cells: block.word(word), salt: number.wrapping_mul(FACTORS[4]) })
        });
        let (has_pits, planes) = (names.has_pits, names.planes());
        let heaped = widths.iter().enumerate().skip(if has_pits { 0 } else { planes });
        let bytes = heaped.flat_map(|(plane, bits)| (0..bits / 8).map(move |byte| (plane, byte)));
        let heaps = bytes.zip(100_u64..).map(|((plane, byte), number)| {
            (
                plane,
                Window {
                    word: byte / 8,
                    cells: 0xff << (byte % 8 * 8),
                    salt: number.wrapping_mul(FACTORS[4]),
                },
            )
        });
        let windows = windows.filter(|_| !has_pits).collect();
        Self { windows, heaps: heaps.collect(), has_pits, planes, stuck: stuck as f32, tuning }
    }

    /// Whether it is a win or a loss to have no move.
    #[inline(always)]
    pub(super) fn minds_mobility(&self) -> bool {
        self.stuck != 0.0
    }

    pub(super) fn new_weights(&self) -> Weights {
        let slots = vec![Estimate::default(); 1 << SLOT_BITS].try_into().expect("it is that long");
        let odds = -self.stuck * self.tuning.mobility;
        let slopes = [odds, -odds].map(|odds| Estimate { odds, work: 0.0 });
        Weights { slots, slopes, steps: 0 }
    }

    #[inline(always)]
    fn features<B: Word>(&self, sight: &Sight<'_, B>, mut visit: impl FnMut(usize)) {
        let position = sight.position;
        let side =
            u64::from(position.to_move.0 & u8::from(!self.has_pits)).wrapping_mul(FACTORS[3]);
        let mut slot = |hash: u64| visit((hash.wrapping_add(side) >> (64 - SLOT_BITS)) as usize);
        for window in &self.windows {
            let part = |plane: usize| {
                (position.planes[plane].word(window.word) & window.cells)
                    .wrapping_mul(FACTORS[plane])
            };
            let mut hash = part(0).wrapping_add(part(1)).wrapping_add(window.salt);
            for plane in 2..self.planes.min(PLANES) {
                hash = hash.wrapping_add(part(plane));
            }
            slot(hash);
        }
        for (plane, Window { word, cells, salt }) in &self.heaps {
            let seeds = (position.planes[*plane].word(*word) & cells) >> cells.trailing_zeros();
            slot(seeds.wrapping_mul(FACTORS[0]).wrapping_add(*salt));
        }
        let [mine, theirs] = match self.has_pits {
            true => position.seeds_in_pits().map(i64::from),
            false => [0, 1].map(|plane| position.planes[plane].count() as i64),
        };
        let [moves, replies] = sight.mobility.map(i64::from);
        let threshold = i64::from(sight.threshold);
        let numbers: [i64; NUMBERS] = [
            i64::from(sight.play.0),
            threshold,
            (mine - theirs) << 20 | threshold & 0xf_ffff,
            mine + theirs,
            moves << 20 | replies,
            moves - replies,
            moves,
            i64::from_le_bytes(std::array::from_fn(|at| position.counters.as_flattened()[at])),
        ];
        for (number, kind) in numbers.into_iter().zip(1_u64..) {
            slot(
                (number as u64)
                    .wrapping_mul(FACTORS[0])
                    .wrapping_add(kind.wrapping_mul(FACTORS[2])),
            );
        }
    }

    #[inline(always)]
    fn estimate<B: Word>(&self, weights: &Weights, sight: &Sight<'_, B>) -> Estimate {
        let mut sum = Estimate::default();
        for (slope, moves) in weights.slopes.iter().zip(sight.mobility) {
            let size = log(f32::from(moves) + 1.0);
            sum =
                Estimate { odds: sum.odds + slope.odds * size, work: sum.work + slope.work * size };
        }
        self.features(
            sight,
            #[inline(always)]
            |slot| {
                let weight = weights.slots[slot];
                sum = Estimate { odds: sum.odds + weight.odds, work: sum.work + weight.work };
            },
        );
        sum
    }

    /// The rank of a move that leads to this sight.
    #[inline(always)]
    pub(super) fn rank<B: Word>(
        &self,
        weights: &Weights,
        sight: &Sight<'_, B>,
        is_killer: bool,
    ) -> i32 {
        let (estimate, tuning) = (self.estimate(weights, sight), &self.tuning);
        let odds = if sight.position.extra_turn { estimate.odds } else { -estimate.odds };
        let merit = log(chance(odds)) + tuning.odds * odds
            - tuning.work * estimate.work
            - tuning.replies * log(f32::from(sight.mobility[0]) + 1.0)
            + if is_killer { tuning.killer } else { 0.0 };
        (256.0 * merit) as i32
    }

    /// Learns that the player to move did or did not reach the threshold, in so many nodes.
    #[inline(always)]
    pub(super) fn learn<B: Word>(
        &self,
        weights: &mut Weights,
        sight: &Sight<'_, B>,
        reached: bool,
        nodes: u64,
    ) {
        let (estimate, tuning) = (self.estimate(weights, sight), &self.tuning);
        weights.steps += 1;
        let age = (1.0 + weights.steps as f32 / tuning.patience).sqrt();
        let share = 1.0 / (age * (self.windows.len() + self.heaps.len() + NUMBERS) as f32);
        let odds =
            tuning.odds_rate * share * (f32::from(u8::from(reached)) - chance(estimate.odds));
        let work = tuning.work_rate * share * (log(nodes as f32) - estimate.work);
        self.features(
            sight,
            #[inline(always)]
            |slot| {
                weights.slots[slot].odds += odds;
                weights.slots[slot].work += work;
            },
        );
        for (slope, moves) in weights.slopes.iter_mut().zip(sight.mobility) {
            // The logarithms are larger than the other features, and seldom near 0.
            let size = log(f32::from(moves) + 1.0) / 64.0;
            slope.odds += odds * size;
            slope.work += work * size;
        }
    }
}
