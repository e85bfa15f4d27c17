//! The pattern evaluation: a small integer network over the rows that a position selects.
//!
//! ```text
//! view   = max(0, view_bias + the view's nine rows)            four times, 16 wide
//! pooled = the sum of the views
//! mixed  = max(0, bias + mix × pooled + a row for each side's number of moves)
//! value  = outputs[0] · (pooled, mixed)      effort = outputs[1] · (pooled, mixed)
//! ```
//!
//! The rows serve the whole game. The rest is a [`Stage`], one for each number of empty cells.

#[cfg(target_arch = "x86_64")]
mod avx2;

use std::sync::OnceLock;

use plyscope_core::cpu::Cpu;
use plyscope_core::grid::Grid;

use super::architectures::{ARCHITECTURES, Architecture};
use super::board::{Discs, Rules};
use super::codes::Codes;
use super::patterns::{Inputs, Patterns, SLOTS, VIEWS, filled};

pub(super) const WIDTH: usize = 16;
/// 1.0 in a row, a bias or a layer.
pub(super) const UNIT: i32 = 64;
/// 1.0 in a weight that multiplies is `1 << WEIGHT_BITS`.
pub(super) const WEIGHT_BITS: i32 = 10;
/// 1.0 in an output. For a value, that is 16 discs.
pub(super) const OUTPUT_UNIT: i32 = 256;
/// One disc in an [`Estimate::value`].
pub(super) const DISC: i32 = OUTPUT_UNIT / 16;
const OUTPUT_SHIFT: i32 = ((UNIT << WEIGHT_BITS) / OUTPUT_UNIT).ilog2() as i32;
/// Positions with fewer empty cells are solved, not evaluated.
pub(super) const FIRST_STAGE: usize = 6;
/// How a file of weights begins. The last byte is the version of the format.
const MAGIC: &[u8; 8] = b"PLYOTHW\x01";

pub(super) type Lanes<T> = [T; WIDTH];

/// What a network makes of a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Estimate {
    /// The value for the player to move, in units of [`DISC`].
    pub(super) value: i32,
    /// How much choice the player to move will have at later turns, and so how dear it will be to
    /// refute them: a discounted sum of log2(moves), with 64 for a doubling.
    pub(super) effort: i32,
}

/// 16 × log2 of the number of `moves`, a pass being one move.
#[inline(always)]
pub(super) fn log_moves(moves: u64) -> i32 {
    const LOGS: [u8; 16] = [0, 0, 16, 25, 32, 37, 41, 45, 48, 51, 53, 55, 57, 59, 61, 63];
    LOGS[moves.count_ones().min(15) as usize].into()
}

/// The weights for one number of empty cells, as 22 lines of 16.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Stage<T>(pub(super) [Lanes<T>; 22]);

/// The lines of a [`Stage`].
pub(super) mod line {
    /// 16 lines. For integers, see [`mix_place`](super::mix_place).
    pub(in crate::othello) const MIX: usize = 0;
    pub(in crate::othello) const VIEW_BIAS: usize = 16;
    pub(in crate::othello) const BIAS: usize = 17;
    /// 4 lines: for the value and then the effort, on `pooled` and then on `mixed`.
    pub(in crate::othello) const OUTPUTS: usize = 18;
}

/// The line and lane of the weight from `pooled[from]` to `mixed[to]`. Inputs go in pairs and
/// outputs in fours, which is the order that AVX2 multiplies and packs in.
pub(super) const fn mix_place(from: usize, to: usize) -> (usize, usize) {
    (line::MIX + from / 2 * 2 + to / 4 % 2, to / 8 * 8 + to % 4 * 2 + from % 2)
}

pub(super) struct Network {
    pub(super) patterns: Patterns,
    /// As many as a `u16` can name, so that no index needs a check.
    pub(super) rows: Box<[Lanes<i8>; 1 << 16]>,
    /// For the mover and the other, by their number of moves.
    pub(super) by_moves: [[Lanes<i16>; Inputs::MAX_MOVES + 1]; 2],
    pub(super) stages: Box<[Stage<i16>; 65]>,
    /// The last stage that is stored: the start of the game.
    last_stage: usize,
}

impl Network {
    /// The network that is compiled in for a board and a goal. It is unpacked on first use.
    pub(super) fn built_in(board: Grid, misere: bool) -> &'static Self {
        static UNPACKED: [[OnceLock<Network>; 2]; ARCHITECTURES.len()] =
            [const { [const { OnceLock::new() }; 2] }; _];
        let index = Architecture::index_for(board, misere);
        UNPACKED[index][usize::from(board.rows > board.columns)].get_or_init(|| {
            let architecture = &ARCHITECTURES[index];
            Self::from_bytes(architecture, board, architecture.weights)
                .expect("built-in weights fit their architecture")
        })
    }

    /// A network for `board` whose weights are all zero.
    pub(super) fn blank(architecture: &Architecture, board: Grid) -> Self {
        Self {
            patterns: Patterns::new(architecture, board),
            rows: filled([0; WIDTH]),
            by_moves: Default::default(),
            stages: filled(Stage::default()),
            last_stage: architecture.grid.cells() - 4,
        }
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote for this architecture.
    pub(super) fn from_bytes(
        architecture: &Architecture,
        board: Grid,
        bytes: &[u8],
    ) -> Option<Self> {
        let mut network = Self::blank(architecture, board);
        let count = network.patterns.rows;
        let (rows, rest) = bytes.strip_prefix(MAGIC)?.split_at_checked(count * WIDTH)?;
        network.rows[..count].as_flattened_mut().copy_from_slice(bytemuck::cast_slice(rows));
        let mut words = rest.as_chunks().0.iter();
        let stages = network.stages[FIRST_STAGE..=network.last_stage].iter_mut();
        let lines = network.by_moves.iter_mut().flatten().chain(stages.flat_map(|it| &mut it.0));
        for weight in lines.flatten() {
            *weight = i16::from_le_bytes(*words.next()?);
        }
        words.next().is_none().then_some(network)
    }

    /// The magic, the rows a byte a weight, and then `by_moves` and the stages in little-endian.
    #[cfg(any(test, feature = "train"))]
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let rows = bytemuck::cast_slice(self.rows[..self.patterns.rows].as_flattened());
        let stages = self.stages[FIRST_STAGE..=self.last_stage].iter();
        let lines = self.by_moves.iter().flatten().chain(stages.flat_map(|stage| &stage.0));
        let words = lines.flatten().flat_map(|weight| weight.to_le_bytes());
        MAGIC.iter().chain(rows).copied().chain(words).collect()
    }

    /// The value of a position whose codes are not at hand.
    #[inline(always)]
    pub(super) fn value<C: Cpu>(&self, rules: &Rules<C>, discs: Discs, moves: u64) -> i32 {
        self.estimate(rules, discs, &self.patterns.codes(rules.cpu, discs), moves).value
    }

    /// Judges a position with these `codes`, in which the mover can play on `moves`.
    #[inline(always)]
    pub(super) fn estimate<C: Cpu>(
        &self,
        rules: &Rules<C>,
        discs: Discs,
        codes: &Codes,
        moves: u64,
    ) -> Estimate {
        let moves = [moves, rules.moves(discs.passed())];
        if moves == [0, 0] {
            return Estimate { value: DISC * rules.final_score(discs), effort: 0 };
        }
        let inputs = self.patterns.inputs(rules.cpu, codes, rules.empty(discs), moves);
        let [value, effort] = match rules.cpu.avx2() {
            #[cfg(target_arch = "x86_64")]
            Some(proof) => avx2::outputs(proof, self, &inputs),
            _ => self.outputs(&inputs),
        };
        Estimate { value: value >> OUTPUT_SHIFT, effort: effort >> OUTPUT_SHIFT }
    }

    fn outputs(&self, inputs: &Inputs) -> [i32; 2] {
        let Stage(stage) = &self.stages[inputs.empties];
        let mut pooled = [0; WIDTH];
        for view in 0..VIEWS {
            let mut sum = stage[line::VIEW_BIAS];
            for row in (0..=SLOTS).map(|slot| &self.rows[inputs.row(view, slot)]) {
                sum = std::array::from_fn(|lane| sum[lane] + i16::from(row[lane]));
            }
            pooled = std::array::from_fn(|lane| pooled[lane] + sum[lane].max(0));
        }
        let dot = |left: &Lanes<i16>, right: &Lanes<i16>| -> i32 {
            left.iter().zip(right).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum()
        };
        let mixed = std::array::from_fn(|to| {
            let weights = std::array::from_fn(|from| {
                let (line, lane) = mix_place(from, to);
                stage[line][lane]
            });
            let product = (dot(&weights, &pooled) >> WEIGHT_BITS) as i16;
            let [mine, theirs] = [0, 1].map(|side| self.by_moves[side][inputs.moves[side]][to]);
            (product + stage[line::BIAS][to] + mine + theirs).max(0)
        });
        [line::OUTPUTS, line::OUTPUTS + 2]
            .map(|at| dot(&stage[at], &pooled) + dot(&stage[at + 1], &mixed))
    }
}
