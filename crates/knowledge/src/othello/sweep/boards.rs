//! Moves, flips and stable discs of four boards at once. A lane is laid out as
//! [`bitboard`](plyscope_rules::othello::bitboard) draws.

use super::quad::Quad;
use crate::othello::board::FIRST_COLUMN;

const LAST_COLUMN: u64 = FIRST_COLUMN << 7;
/// The distance between neighbours along a row, a column and the two diagonals.
const STEPS: [u64; 4] = [1, 8, 9, 7];

/// For each line, the other side's discs that lie in an unbroken run from one of the mover's,
/// towards the high bits and towards the low. A move at the end of a run turns it.
pub(super) struct Runs {
    up: [Quad; 4],
    down: [Quad; 4],
}

impl Runs {
    #[inline(always)]
    pub(super) fn new(mine: Quad, theirs: Quad) -> Self {
        let inner = theirs & !(FIRST_COLUMN | LAST_COLUMN);
        let mut runs = Self { up: [mine; 4], down: [mine; 4] };
        for (line, &step) in STEPS.iter().enumerate() {
            let through = if line == 1 { theirs } else { inner };
            let (mut up, mut down) = (through & mine << step, through & mine >> step);
            up = up | through & up << step;
            down = down | through & down >> step;
            let pairs = through & through << step;
            for _ in 0..2 {
                up = up | pairs & up << (2 * step);
                down = down | pairs >> step & down >> (2 * step);
            }
            (runs.up[line], runs.down[line]) = (up, down);
        }
        // Along a row, a carry does the same sooner.
        runs.up[0] = inner & !(inner + (inner & mine << 1));
        runs
    }

    /// The cells that end a run. The empty ones are the moves.
    #[inline(always)]
    pub(super) fn reach(&self) -> Quad {
        let mut ends = self.up[0].filled(0);
        for ((up, down), step) in self.up.iter().zip(&self.down).zip(STEPS) {
            ends = ends | *up << step | *down >> step;
        }
        ends
    }

    /// The discs that a move on the one cell of `played` turns. Without a cell there are none.
    #[inline(always)]
    pub(super) fn flips(&self, played: Quad) -> Quad {
        // The rays from cell 0. One that wraps round the frame has left its run by then.
        const COLUMN: u64 = 0x0101_0101_0101_0100;
        const FALLING: u64 = 0x8040_2010_0804_0200;
        const RISING: u64 = 0x8102_0408_1020_4080;
        let (up, down, cell) = (&self.up, &self.down, (played - 1).count_ones());
        let later = along(down[1], COLUMN, cell)
            | along(down[2], FALLING, cell)
            | along(down[3], RISING, cell)
            | down[0] & !(down[0] + (played << 1));
        // A borrow runs only upwards, so the rows above are mirrored.
        let mirrored = cell ^ 56;
        let earlier = along(up[1].swap_bytes(), COLUMN, mirrored)
            | along(up[2].swap_bytes(), RISING, mirrored)
            | along(up[3].swap_bytes(), FALLING, mirrored);
        let mut left = up[0] & played >> 1;
        left = left | up[0] & left >> 1;
        let pairs = up[0] & up[0] >> 1;
        for _ in 0..2 {
            left = left | pairs & left >> 2;
        }
        later | earlier.swap_bytes() | left
    }
}

/// The cells of `ray`, moved to start from `cell`, that come before the first one outside `runs`.
#[inline(always)]
fn along(runs: Quad, ray: u64, cell: Quad) -> Quad {
    let ray = cell.filled(ray) << cell;
    let stops = ray & !runs;
    ray & (stops - 1) & !stops
}

/// The quadrants that hold an odd number of the `empty` cells.
#[inline(always)]
pub(super) fn odd_quadrants(mut empty: Quad) -> Quad {
    for distance in [16, 8, 2, 1] {
        empty = empty ^ empty >> distance;
    }
    let corners = empty & 0x11_0000_0011;
    let one_row = (corners << 4) - corners;
    let two_rows = one_row | one_row << 8;
    two_rows | two_rows << 16
}

/// The `empty` cells that have no empty neighbour.
#[inline(always)]
pub(super) fn isolated(empty: Quad) -> Quad {
    let beside = empty << 1 & !FIRST_COLUMN | empty >> 1 & !LAST_COLUMN;
    empty & !(beside | (empty | beside) << 8 | (empty | beside) >> 8)
}

/// Some of the [stable](crate::othello::stability) ones among one side's `discs`: those that
/// `rounds` of growth from the `stable` ones find. `edges` are the outer columns and rows.
#[inline(always)]
pub(super) fn grow_stable(
    [sides, ends]: [u64; 2],
    discs: Quad,
    empty: Quad,
    mut stable: Quad,
    rounds: usize,
) -> Quad {
    let (mut columns, mut falling, mut rising) = (empty, empty, empty);
    for distance in [1, 2, 4] {
        columns = columns | columns << (8 * distance) | columns >> (8 * distance);
        let left = FIRST_COLUMN * (0xff >> distance);
        let right = left << distance;
        falling =
            falling | (falling & left) << (9 * distance) | (falling & right) >> (9 * distance);
        rising = rising | (rising & right) << (7 * distance) | (rising & left) >> (7 * distance);
    }
    let rim = sides | ends;
    let safe = [empty.zero_bytes() | sides, !columns | ends, !falling | rim, !rising | rim];
    for _ in 0..rounds {
        let mut grown = discs;
        for (safe, step) in safe.iter().zip(STEPS) {
            grown = grown & (*safe | stable << step | stable >> step);
        }
        stable = grown;
    }
    stable
}
