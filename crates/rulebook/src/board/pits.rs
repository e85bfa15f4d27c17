//! Two rows of pits, each with a store at its end. The cells are those of the player to move, so
//! both players have the same rules.

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::grid::Grid;

use super::{Board, Direction};
use crate::fault::{Checked, Fault, refuse};
use crate::read::Tiling;

const MAX_PITS: usize = 31;

impl Board {
    pub(super) fn pits(sides: &[u16], size: &str) -> Checked<Self> {
        let &[pits @ 1..=u16::MAX, seeds] = sides else {
            refuse!("the size is `{size}`, not PITSxSEEDS such as 6x4")
        };
        let (pits, seeds) = (usize::from(pits), usize::from(seeds));
        if pits > MAX_PITS || 2 * pits * seeds > u8::MAX.into() {
            return Err(Fault::limit(format!(
                "a {size} board is past the limit of {MAX_PITS} pits a side and 255 seeds in all"
            )));
        }
        let side = |letter: char, store: &str| {
            (1..=pits).map(move |pit| format!("{letter}{pit}")).chain([store.to_owned()])
        };
        let grid = Grid { rows: 2, columns: pits + 1 };
        let mut board = Self {
            tiling: Tiling::Pits,
            grid,
            layers: 1,
            seeds_in_pits: seeds as u8,
            cells: Wide::from_cells(0..grid.cells()),
            names: side('p', "my_store").chain(side('q', "their_store")).collect(),
            points: None,
            adjacent: Default::default(),
            size: Some(format!("{pits}x{seeds}")),
        };
        board.adjacent = [board.around(), board.around().reversed()].into();
        Ok(board)
    }

    /// The way of sowing, through both stores.
    pub(crate) fn around(&self) -> Direction {
        let cells = self.grid.cells();
        Direction::new((0..cells).map(|cell| (cell, (cell + 1) % cells)))
    }

    pub(crate) fn across(&self) -> Direction {
        let pits = self.side_of_pits(0) | self.side_of_pits(1);
        Direction::new(pits.cells().map(|cell| (cell, self.grid.cells() - 2 - cell)))
    }

    /// The pits of the mover, who is side 0, or of the other.
    pub(crate) fn side_of_pits(&self, side: usize) -> Wide {
        let width = self.grid.columns;
        Wide::from_cells(side * width..(side + 1) * width - 1)
    }

    /// The mover's store and the other's. Only a board of pits has any.
    pub(crate) fn stores(&self) -> impl Iterator<Item = usize> + use<> {
        let width = self.grid.columns;
        (1..=2)
            .take(if self.tiling == Tiling::Pits { 2 } else { 0 })
            .map(move |side| side * width - 1)
    }
}
