//! Boards of several layers of squares.

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::grid::{Grid, column_name};

use super::{Board, Directions};
use crate::fault::{Checked, refuse};
use crate::read::Tiling;

impl Board {
    /// A cell is named by its square and then its layer's letter: `b3a`.
    pub(super) fn cubes(sides: &[u16], size: &str) -> Checked<Self> {
        let [rows, columns, layers] = match *sides {
            [side] => [side; 3],
            [rows, columns, layers] => [rows, columns, layers],
            _ => refuse!("the size is `{size}`, not ROWSxCOLUMNSxLAYERS such as 4x4x4"),
        }
        .map(usize::from);
        let (sheet, cells) = (Grid { rows, columns }, rows * columns * layers);
        if !(1..=Wide::CAPACITY).contains(&cells) {
            refuse!("a board has 1 to {} cells, and {size} has {cells}", Wide::CAPACITY);
        }
        let name = |cell| sheet.name(cell % sheet.cells()) + &column_name(cell / sheet.cells());
        let points = (0..cells).map(|cell| sheet.locate(cell % sheet.cells()));
        let mut board = Self {
            tiling: Tiling::Cubes,
            grid: Grid { rows: rows * layers, columns },
            layers,
            seeds_in_pits: 0,
            cells: Wide::from_cells(0..cells),
            names: (0..cells).map(name).collect(),
            points: Some(points.map(|(row, column)| (row as i32 + 1, column as i32 + 1)).collect()),
            adjacent: Directions::new(),
            size: Some(format!("{rows}x{columns}x{layers}")),
        };
        // The middle one of the 27 goes nowhere.
        let ways = (0..27).filter(|&way| way != 13);
        let way = |way: i32| board.translation(way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1);
        board.adjacent = ways.map(way).collect();
        Ok(board)
    }

    /// The turns and reflections that lay the board on itself, as the image of each cell.
    pub(crate) fn motions_of_cubes(&self) -> Vec<Vec<usize>> {
        let Grid { rows, columns } = self.sheet();
        let sides = [self.layers, rows, columns];
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let mut maps = Vec::new();
        for order in orders.into_iter().filter(|order| order.map(|axis| sides[axis]) == sides) {
            for mirrors in 0..8 {
                let image = |cell: usize| {
                    let place = [self.layer(cell), cell / columns % rows, cell % columns];
                    order.into_iter().fold(0, |image, axis| {
                        let is_mirrored = mirrors >> axis & 1 == 1;
                        let along =
                            if is_mirrored { sides[axis] - 1 - place[axis] } else { place[axis] };
                        image * sides[axis] + along
                    })
                };
                if self.cells.cells().all(|cell| self.cells.has(image(cell))) {
                    let kept = |cell| if self.cells.has(cell) { image(cell) } else { cell };
                    maps.push((0..self.names.len()).map(kept).collect());
                }
            }
        }
        maps
    }
}
