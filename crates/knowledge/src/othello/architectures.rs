//! Which networks there are, and the patterns that each one sees.

use plyscope_core::grid::Grid;

use super::patterns::SLOTS;

/// One network: its board, its goal, its patterns and its training.
pub(super) struct Architecture {
    /// No more rows than columns. A taller board is served by transposing the patterns.
    pub(super) grid: Grid,
    pub(super) misere: bool,
    /// The cells of each pattern, as seen from the top left corner.
    pub(super) patterns: [&'static str; SLOTS],
    /// Rounds of training.
    #[cfg(any(test, feature = "train"))]
    pub(super) rounds: u32,
    /// The trained weights.
    pub(super) weights: &'static [u8],
}

impl Architecture {
    /// The place in [`ARCHITECTURES`] of the network for a board. 4x4 borrows that of 4x6.
    pub(super) fn index_for(grid: Grid, misere: bool) -> usize {
        let (rows, columns) = (grid.rows.min(grid.columns), grid.rows.max(grid.columns));
        let fits = |architecture: &Architecture| {
            architecture.grid == Grid { rows, columns } && architecture.misere == misere
        };
        ARCHITECTURES.iter().position(fits).unwrap_or(usize::from(misere))
    }

    /// Such as `6x6` or `6x6-misere`.
    #[cfg(any(test, feature = "train"))]
    pub(super) fn name(&self) -> String {
        format!("{}{}", self.grid, if self.misere { "-misere" } else { "" })
    }
}

macro_rules! architectures {
    ($($file:literal: $rows:literal x $columns:literal, $misere:literal, $patterns:ident, $rounds:literal;)*) => {
        [$(Architecture {
            grid: Grid { rows: $rows, columns: $columns },
            misere: $misere,
            patterns: $patterns,
            #[cfg(any(test, feature = "train"))]
            rounds: $rounds,
            weights: include_bytes!(concat!("weights/", $file, ".bin")),
        }),*]
    };
}

pub(super) static ARCHITECTURES: [Architecture; 10] = architectures! {
    "4x6": 4 x 6, false, FOUR_BY_SIX, 10;
    "4x6-misere": 4 x 6, true, FOUR_BY_SIX, 10;
    "4x8": 4 x 8, false, FOUR_BY_EIGHT, 100;
    "4x8-misere": 4 x 8, true, FOUR_BY_EIGHT, 100;
    "6x6": 6 x 6, false, SIX_BY_SIX, 1000;
    "6x6-misere": 6 x 6, true, SIX_BY_SIX, 1000;
    "6x8": 6 x 8, false, SIX_BY_EIGHT, 100;
    "6x8-misere": 6 x 8, true, SIX_BY_EIGHT, 100;
    "8x8": 8 x 8, false, EIGHT_BY_EIGHT, 1600;
    "8x8-misere": 8 x 8, true, EIGHT_BY_EIGHT_SMALL, 120;
};

const FOUR_BY_SIX: [&str; SLOTS] = [
    "a1 b1 c1 d1 e1 f1",
    "a2 b2 c2 d2 e2 f2",
    "a1 b1 c1 a2 b2 c2",
    "a1 a2 a3 a4 b2",
    "b1 b2 b3 b4",
    "c1 c2 c3 c4",
    "a1 b2 c3 d4",
    "b1 c2 d3 e4",
];

const FOUR_BY_EIGHT: [&str; SLOTS] = [
    "a1 b1 c1 d1 e1 f1 g1",
    "a2 b2 c2 d2 e2 f2 g2",
    "a1 b1 c1 a2 b2 c2 a3",
    "a1 a2 a3 a4 b2 c3 d4",
    "b1 b2 b3 b4 a2 a3",
    "c1 c2 c3 c4 d2 e3",
    "d1 d2 d3 d4 c2 b3",
    "b1 c2 d3 e4 c1 d1",
];

const SIX_BY_SIX: [&str; SLOTS] = [
    "a1 b1 c1 a2 b2 c2 a3 b3 c3",
    "a1 b1 c1 d1 e1 f1 b2 e2",
    "a2 b2 c2 d2 e2 f2 a1 f1",
    "a3 b3 c3 d3 e3 f3",
    "a1 b2 c3 d4 e5 f6 b1 a2",
    "b1 c2 d3 e4 f5 a1",
    "c1 d2 e3 f4 d1 e2 f3",
    "b1 c1 d1 e1 b2 c2 d2 e2",
];

const SIX_BY_EIGHT: [&str; SLOTS] = [
    "a1 b1 c1 d1 e1 f1 g1",
    "a1 a2 a3 a4 a5 a6 b2",
    "a1 b1 c1 a2 b2 c2 a3",
    "a2 b2 c2 d2 e2 f2",
    "b1 b2 b3 b4 b5 b6",
    "a3 b3 c3 d3 c1 c2",
    "a1 b2 c3 d4 e5 f6",
    "b1 c2 d3 d1 d2 e3",
];

const EIGHT_BY_EIGHT: [&str; SLOTS] = [
    "a1 b1 c1 a2 b2 c2 a3 b3 c3",
    "a1 b1 c1 d1 e1 f1 g1 h1",
    "a2 b2 c2 d2 e2 f2 g2 h2",
    "a3 b3 c3 d3 e3 f3 g3 h3",
    "a4 b4 c4 d4 e4 f4 g4 h4",
    "a1 b2 c3 d4 e5 f6 g7 h8",
    "b1 c2 d3 e4 f5 g6 h7",
    "c1 d1 e1 f1 c2 d2 e2 f2",
];

const EIGHT_BY_EIGHT_SMALL: [&str; SLOTS] = [
    "a1 b1 c1 a2 b2 c2 a3",
    "a1 b1 c1 d1 e1 f1 g1 h1",
    "a2 b2 c2 d2 e2 f2 g2",
    "a3 b3 c3 d3 e3 f3",
    "a4 b4 c4 d4 e4 f4",
    "a1 b2 c3 d4 e5 f6 g7",
    "b1 c2 d3 e4 f5 g6",
    "c1 d1 e1 f1 d2 e2",
];
