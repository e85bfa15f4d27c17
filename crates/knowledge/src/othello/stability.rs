//! Bounds from discs that can never be turned.
//!
//! A disc is safe along a line if the line is full, or if its neighbour on the line is the edge of
//! the board or a stable disc of its own colour. It is stable if it is safe along all four.

use plyscope_core::Score;
use plyscope_core::cpu::Cpu;

use super::board::{DIAGONALS, Discs, FIRST_COLUMN, Rules, cells_of};
use plyscope_solvers::Bounds;

impl<C: Cpu> Rules<C> {
    /// Bounds on the value, where they may settle the test at `threshold`.
    #[inline(always)]
    pub(super) fn stable_bounds(&self, discs: Discs, threshold: Score) -> Bounds {
        // In misère, a stable disc is a point for the other side.
        let Discs { mine: for_me, theirs: against } =
            if self.misere { discs.passed() } else { discs };
        let empty = self.empty(discs);
        // In normal play, about a disc for each empty cell proves unstable.
        let spare = if self.misere { 0 } else { empty.count_ones() as Score };
        let secured = |count: Score| 2 * count - self.cells;
        let mut bounds = Bounds::within(self.cells);
        if -secured(against.count_ones() as Score - spare) < threshold {
            bounds.upper = -secured(self.stable(against, empty).count_ones() as Score);
        } else if secured(for_me.count_ones() as Score - spare) >= threshold {
            bounds.lower = secured(self.stable(for_me, empty).count_ones() as Score);
        }
        bounds
    }

    /// Those of one side's `discs` that are stable.
    #[inline(always)]
    pub(super) fn stable(&self, discs: u64, empty: u64) -> u64 {
        let mut rows = empty | empty >> 4;
        rows |= rows >> 2;
        rows = ((rows | rows >> 1) & FIRST_COLUMN) * 0xff;
        let mut columns = empty | empty.rotate_left(32);
        columns |= columns.rotate_left(16);
        columns |= columns.rotate_left(8);
        let (mut falling, mut rising) = (0, 0);
        for cell in cells_of(empty) {
            falling |= DIAGONALS[cell as usize % 64][0];
            rising |= DIAGONALS[cell as usize % 64][1];
        }
        let [sides, ends] = self.edges;
        let safe =
            [!rows | sides, !columns | ends, !falling | sides | ends, !rising | sides | ends];
        let mut stable = 0_u64;
        loop {
            // A shift that wraps round the frame lands on an edge, which is safe already.
            let along = |line: usize, step: u32| safe[line] | stable << step | stable >> step;
            let grown = discs & along(0, 1) & along(1, 8) & along(2, 9) & along(3, 7);
            if grown == stable {
                return stable;
            }
            stable = grown;
        }
    }
}
