//! The rules in the form that the searches use: two bitboards, and no record of whose turn it is.

use plyscope_core::Score;
use plyscope_core::cpu::Cpu;
use plyscope_rules::othello::{Empties, Othello, Position, bitboard};

use super::fitted;
use super::tuning::Tuning;

/// The four 4x4 corners of the frame.
pub(super) const QUADRANTS: [u64; 4] =
    [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];

pub(super) const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;

/// The falling and the rising diagonal through each cell.
pub(super) static DIAGONALS: [[u64; 2]; 64] = {
    let mut diagonals = [[0; 2]; 64];
    let mut index = 0;
    while index < 64 * 64 {
        let (cell, other) = (index / 64, index % 64);
        diagonals[cell][0] |= ((cell / 8 + other % 8 == other / 8 + cell % 8) as u64) << other;
        diagonals[cell][1] |= ((cell / 8 + cell % 8 == other / 8 + other % 8) as u64) << other;
        index += 1;
    }
    diagonals
};

/// The discs of the player to move and of the other, laid out as [`bitboard`] draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Discs {
    pub(super) mine: u64,
    pub(super) theirs: u64,
}

impl Discs {
    #[inline(always)]
    pub(super) fn of(position: &Position) -> Self {
        let (mine, theirs) = position.discs();
        Self { mine, theirs }
    }

    #[inline(always)]
    pub(super) fn passed(self) -> Self {
        Self { mine: self.theirs, theirs: self.mine }
    }

    /// The discs after a move on `cell` that turns `flips`.
    #[inline(always)]
    pub(super) fn played(self, cell: u32, flips: u64) -> Self {
        Self { mine: self.theirs ^ flips, theirs: self.mine ^ flips ^ 1 << cell }
    }
}

/// One board, goal and way of scoring, on one instruction set.
#[derive(Clone, Copy)]
pub(super) struct Rules<C> {
    pub(super) cpu: C,
    pub(super) board: u64,
    /// The board's outer columns, and its outer rows.
    pub(super) edges: [u64; 2],
    pub(super) cells: Score,
    pub(super) misere: bool,
    pub(super) empties: Empties,
    pub(super) tuning: Tuning,
    /// The nodes that an evaluation by the network counts as: one, unless a fitter weighs its time.
    pub(super) evaluation_nodes: u64,
}

impl<C: Cpu> Rules<C> {
    pub(super) fn new(cpu: C, game: &Othello, misere: bool) -> Self {
        let cells = game.grid().cells() as Score;
        let board = game.board();
        let inner_columns = board & !(FIRST_COLUMN * 0x81) & board << 1 & board >> 1;
        let edges = [board ^ inner_columns, board & !(board << 8 & board >> 8)];
        let tuning = if misere { fitted::MISERE } else { fitted::NORMAL };
        Self {
            cpu,
            board,
            edges,
            cells,
            misere,
            empties: game.empties(),
            tuning,
            evaluation_nodes: 1,
        }
    }

    #[inline(always)]
    pub(super) fn empty(&self, discs: Discs) -> u64 {
        self.board ^ discs.mine ^ discs.theirs
    }

    #[inline(always)]
    pub(super) fn moves(&self, discs: Discs) -> u64 {
        bitboard::reach(self.cpu, discs.mine, discs.theirs) & self.empty(discs)
    }

    #[inline(always)]
    pub(super) fn flips(&self, discs: Discs, cell: u32) -> u64 {
        bitboard::flips(self.cpu, discs.mine, discs.theirs, cell)
    }

    #[inline(always)]
    pub(super) fn play(&self, discs: Discs, cell: u32) -> Discs {
        discs.played(cell, self.flips(discs, cell))
    }

    /// What a final score of normal play is worth.
    #[inline(always)]
    pub(super) fn worth(&self, score: Score) -> Score {
        if self.misere { -score } else { score }
    }

    /// The value of a position in which neither side can move.
    #[inline(always)]
    pub(super) fn final_score(&self, discs: Discs) -> Score {
        let lead = discs.mine.count_ones() as Score - discs.theirs.count_ones() as Score;
        self.worth(self.empties.score(lead, self.empty(discs).count_ones()))
    }
}

/// The numbers of a set's bits, lowest first.
#[inline(always)]
pub(super) fn cells_of(mut set: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let cell = (set != 0).then_some(set.trailing_zeros());
            set &= set.wrapping_sub(1);
            cell
        },
    )
}

/// The quadrants that hold an odd number of the `empty` cells.
#[inline(always)]
pub(super) fn odd_quadrants(empty: u64) -> u64 {
    let if_odd = |quadrant: u64| quadrant * u64::from((empty & quadrant).count_ones() & 1);
    if_odd(QUADRANTS[0]) | if_odd(QUADRANTS[1]) | if_odd(QUADRANTS[2]) | if_odd(QUADRANTS[3])
}

/// The quadrant that holds `cell`.
#[inline(always)]
pub(super) fn quadrant_of(cell: u32) -> u64 {
    QUADRANTS[0] << (cell & 0b100_100)
}
