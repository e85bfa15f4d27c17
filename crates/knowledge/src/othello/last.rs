//! The last few empty cells, where any bookkeeping costs more than it saves.
//!
//! Each number of empty cells has its own copy of the code, which suits the branch predictor. All
//! are null-window tests: a result of `threshold` or more is a lower bound, any other an upper one.

use plyscope_core::Score;
use plyscope_core::cpu::Cpu;

use super::board::{DIAGONALS, Discs, FIRST_COLUMN, Rules, cells_of, odd_quadrants, quadrant_of};
use super::queue::Queue;
use super::tuning::REPLY;
use plyscope_solvers::Bounds;

/// `RUNS[place][line]`: on a full line of eight whose set bits are the mover's discs, how many
/// discs a move at `place` turns.
static RUNS: [[u8; 256]; 8] = {
    let mut runs = [[0; 256]; 8];
    let mut index = 0;
    while index < 8 * 256 {
        let (place, line) = (index / 256, (index % 256) as u32);
        let (above, below) = (line >> (place + 1), line & ((1 << place) - 1));
        let up = if above == 0 { 0 } else { above.trailing_zeros() };
        let down = if below == 0 { 0 } else { place as u32 - 1 - below.ilog2() };
        runs[place][line as usize] = (up + down) as u8;
        index += 1;
    }
    runs
};

/// How many discs `mine` turns by playing on `cell`, the only empty one.
#[inline(always)]
fn count_flips(mine: u64, cell: u32) -> Score {
    let (row, column) = (cell as usize / 8 % 8, cell as usize % 8);
    // A product gathers a line's bits in its top byte.
    let gather = |line: u64, by: u64| (line.wrapping_mul(by) >> 56) as usize;
    let [falling, rising] = DIAGONALS[cell as usize % 64];
    Score::from(
        RUNS[column][usize::from((mine >> (8 * row)) as u8)]
            + RUNS[row][gather(mine >> column & FIRST_COLUMN, 0x0102_0408_1020_4080)]
            + RUNS[column][gather(mine & falling, FIRST_COLUMN)]
            + RUNS[column][gather(mine & rising, FIRST_COLUMN)],
    )
}

/// A position near the end, with what is known of it already.
#[derive(Clone, Copy, Default)]
pub(super) struct Leaf {
    pub(super) discs: Discs,
    pub(super) moves: u64,
    /// The quadrants with an odd number of empty cells.
    pub(super) odd: u64,
}

/// Defines the test for one number of empty cells from the test for one fewer.
macro_rules! level {
    ($name:ident, $search:ident, $next:ident) => {
        fn $name(&self, mut leaf: Leaf, mut threshold: Score, nodes: &mut u64) -> Score {
            self.cpu.run(
                #[inline(always)]
                move || {
                    *nodes += 1;
                    let mut sign = 1;
                    if leaf.moves == 0 {
                        leaf.discs = leaf.discs.passed();
                        leaf.moves = self.moves(leaf.discs);
                        if leaf.moves == 0 {
                            return -self.final_score(leaf.discs);
                        }
                        (threshold, sign) = (1 - threshold, -1);
                    }
                    sign * self.$search(leaf, threshold, nodes, Self::$next)
                },
            )
        }
    };
}

/// The most empty cells that [`Rules::test_last`] takes.
pub(super) const MAX_EMPTIES: usize = 16;

impl<C: Cpu> Rules<C> {
    #[inline(always)]
    pub(super) fn leaf(&self, discs: Discs) -> Leaf {
        Leaf { discs, moves: self.moves(discs), odd: odd_quadrants(self.empty(discs)) }
    }

    #[inline(always)]
    pub(super) fn leaf_after(&self, leaf: &Leaf, cell: u32, flips: u64) -> Leaf {
        let discs = leaf.discs.played(cell, flips);
        Leaf { discs, moves: self.moves(discs), odd: leaf.odd ^ quadrant_of(cell) }
    }

    /// Tests a position of at most [`MAX_EMPTIES`] empty cells. It is quick up to about eight.
    #[inline(always)]
    pub(super) fn test_last(&self, leaf: Leaf, threshold: Score, nodes: &mut u64) -> Score {
        match self.empty(leaf.discs).count_ones() {
            0 => self.final_score(leaf.discs),
            1 => self.one(leaf.discs.mine, self.empty(leaf.discs).trailing_zeros()),
            2 => self.two(leaf, threshold, nodes),
            3 => self.three(leaf, threshold, nodes),
            4 => self.four(leaf, threshold, nodes),
            5 => self.five(leaf, threshold, nodes),
            6 => self.six(leaf, threshold, nodes),
            _ => self.many(leaf, threshold, nodes),
        }
    }

    level!(many, fastest_first, test_last);
    level!(six, fastest_first, five);
    level!(five, fastest_first, four);
    level!(four, by_parity, three);
    level!(three, by_parity, two);

    /// A cheap rank for the move on `cell`, which turns `flips` and leaves `replies`.
    #[inline(always)]
    pub(super) fn fastest_first_rank(
        &self,
        leaf: &Leaf,
        cell: u32,
        flips: u64,
        replies: u64,
    ) -> i32 {
        let (weights, [sides, ends]) = (&self.tuning.fastest_first, self.edges);
        let count = |cells: u64| cells.count_ones() as i32;
        weights.odd_quadrant * (leaf.odd >> cell & 1) as i32
            + weights.corner * ((sides & ends) >> cell & 1) as i32
            + weights.corner_reply * count(replies & sides & ends)
            + weights.flip * count(flips)
            + weights.edge_flip * count(flips & (sides | ends))
            + REPLY * count(replies)
    }

    #[inline(always)]
    fn fastest_first(
        &self,
        leaf: Leaf,
        threshold: Score,
        nodes: &mut u64,
        next: impl Fn(&Self, Leaf, Score, &mut u64) -> Score,
    ) -> Score {
        let mut children = Queue::new();
        for cell in cells_of(leaf.moves) {
            let flips = self.flips(leaf.discs, cell);
            let child = self.leaf_after(&leaf, cell, flips);
            children.push(child, self.fastest_first_rank(&leaf, cell, flips, child.moves));
        }
        let mut best = -Bounds::INFINITY;
        while best < threshold
            && let Some(&child) = children.pop()
        {
            best = best.max(-next(self, child, 1 - threshold, nodes));
        }
        best
    }

    /// The last move in a region is a gain in normal play and a loss in misère.
    #[inline(always)]
    fn by_parity(
        &self,
        leaf: Leaf,
        threshold: Score,
        nodes: &mut u64,
        next: impl Fn(&Self, Leaf, Score, &mut u64) -> Score,
    ) -> Score {
        let first = if self.misere { !leaf.odd } else { leaf.odd };
        let (mut moves, mut best) = (leaf.moves, -Bounds::INFINITY);
        while moves != 0 && best < threshold {
            let cell = if moves & first == 0 { moves } else { moves & first }.trailing_zeros();
            moves ^= 1 << cell;
            let child = self.leaf_after(&leaf, cell, self.flips(leaf.discs, cell));
            best = best.max(-next(self, child, 1 - threshold, nodes));
        }
        best
    }

    #[inline(always)]
    fn two(&self, Leaf { discs, .. }: Leaf, threshold: Score, nodes: &mut u64) -> Score {
        *nodes += 2;
        let empty = self.empty(discs);
        let cells = [empty.trailing_zeros(), 63 - empty.leading_zeros()];
        if let Some(best) = self.either(discs, cells, threshold) {
            return best;
        }
        match self.either(discs.passed(), cells, 1 - threshold) {
            Some(best) => -best,
            None => self.final_score(discs),
        }
    }

    /// The test for a player who can play on one of the last two cells.
    #[inline(always)]
    fn either(&self, discs: Discs, [a, b]: [u32; 2], threshold: Score) -> Option<Score> {
        let mut best = None;
        let flips = self.flips(discs, a);
        if flips != 0 {
            let value = -self.one(discs.theirs ^ flips, b);
            if value >= threshold {
                return Some(value);
            }
            best = Some(value);
        }
        let flips = self.flips(discs, b);
        if flips != 0 {
            best = best.max(Some(-self.one(discs.theirs ^ flips, a)));
        }
        best
    }

    /// The value for the player of `mine` when only `cell` is empty.
    #[inline(always)]
    fn one(&self, mine: u64, cell: u32) -> Score {
        let lead = 2 * mine.count_ones() as Score + 1 - self.cells;
        self.worth(match count_flips(mine, cell) {
            0 => match count_flips(self.board ^ mine, cell) {
                0 => self.empties.score(lead, 1),
                theirs => lead - 1 - 2 * theirs,
            },
            flips => lead + 1 + 2 * flips,
        })
    }
}
