//! The cells of a board and the directions between them.
//!
//! A cell's number is its bit. On a grid that is its place in the enclosing rectangle, row by row,
//! so a missing cell leaves a bit unused. A graph's cells are numbered in the order of their names.
//!
//! ```text
//!   squares     hexagons, as a triangle    cubes, layer by layer    pits, as the mover sees them
//!   0 1 2       0 1 2                      0 1   4 5                7  6 5 4
//!   3 4 5        3 4 .                     2 3   6 7                   0 1 2  3
//!   6 7 8         6 . .
//! ```

mod cubes;
mod pits;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::grid::Grid;

use crate::fault::{Checked, Fault, refuse};
use crate::read::{Entry, Outline, Sheet, Tiling, is_name};

const MAX_LINES: usize = 2000;

/// A one-to-one map of some cells to others, as sorted pairs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Direction(pub(crate) Arc<[(usize, usize)]>);

pub(crate) type Directions = BTreeSet<Direction>;

impl Direction {
    pub(crate) fn new(pairs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut pairs: Vec<_> = pairs.into_iter().collect();
        pairs.sort_unstable();
        Self(pairs.into())
    }

    pub(crate) fn reversed(&self) -> Self {
        Self::new(self.0.iter().map(|&(from, to)| (to, from)))
    }

    pub(crate) fn next(&self, cell: usize) -> Option<usize> {
        self.0.binary_search_by_key(&cell, |pair| pair.0).ok().map(|index| self.0[index].1)
    }

    /// The cells beyond `start`, nearest first. On a ring the last is `start` itself.
    pub(crate) fn beyond(&self, start: usize) -> impl Iterator<Item = usize> {
        let onward = move |&cell: &usize| if cell == start { None } else { self.next(cell) };
        std::iter::successors(self.next(start), onward)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Board {
    pub(crate) tiling: Tiling,
    /// The enclosing rectangle. A graph without coordinates is one row, and the layers of cubes
    /// lie one below the other.
    pub(crate) grid: Grid,
    pub(crate) layers: usize,
    /// What each of a board of pits begins with.
    pub(crate) seeds_in_pits: u8,
    pub(crate) cells: Wide,
    /// One for each bit, in use or not.
    pub(crate) names: Vec<String>,
    /// Each bit's row and column from 1. A graph has them if its cells are named like `b3`.
    pub(crate) points: Option<Vec<(i32, i32)>>,
    pub(crate) adjacent: Directions,
    /// The size as a spec writes it. A graph has none.
    pub(crate) size: Option<String>,
}

impl Board {
    /// The board of a file, at its own size unless another is given.
    pub(crate) fn new(sheet: &Sheet, size: Option<&str>) -> Checked<Self> {
        let outline = sheet.outline.unwrap_or_default();
        match (sheet.tiling, &sheet.lines, size, &sheet.size) {
            (Some(Tiling::Graph), Some(lines), None, _) => Self::graph(lines),
            (Some(Tiling::Graph), Some(_), Some(_), _) => refuse!("a graph has no size to set"),
            (Some(Tiling::Graph), None, ..) => refuse!("a graph needs lines = [\"a b c\", ...]"),
            (_, Some(_), ..) => refuse!("`lines` needs grid = \"graph\""),
            (Some(tiling), _, Some(size), _) => Self::grid(tiling, outline, size),
            (Some(tiling), _, _, Some(size)) => {
                Self::grid(tiling, outline, &size.text).map_err(|fault| fault.at(&size.at(0)))
            }
            _ => refuse!("[board] needs a size, such as size = \"4x5\""),
        }
    }

    fn grid(tiling: Tiling, outline: Outline, size: &str) -> Checked<Self> {
        let sides: Result<Vec<u16>, _> =
            size.split(['x', 'X', '×']).map(|n| n.trim().parse()).collect();
        match tiling {
            Tiling::Cubes | Tiling::Pits if outline != Outline::Rectangle => {
                refuse!("only squares and hexagons have a `shape`")
            }
            Tiling::Cubes => return Self::cubes(sides.as_deref().unwrap_or_default(), size),
            Tiling::Pits => return Self::pits(sides.as_deref().unwrap_or_default(), size),
            _ => {}
        }
        let (rows, columns): (usize, usize) = match (sides.as_deref(), outline) {
            (Ok(&[side]), _) => (side.into(), side.into()),
            (Ok(&[rows, columns]), Outline::Rectangle) => (rows.into(), columns.into()),
            (_, Outline::Rectangle) => {
                refuse!("the size is `{size}`, not ROWSxCOLUMNS such as 4x5")
            }
            _ => refuse!("the size is `{size}`, not the length of a side such as 5"),
        };
        let (grid, size) = match outline {
            Outline::Rectangle => ((rows, columns), format!("{rows}x{columns}")),
            Outline::Triangle => ((rows, rows), rows.to_string()),
            Outline::Hexagon => (((2 * rows).max(1) - 1, (2 * rows).max(1) - 1), rows.to_string()),
        };
        let grid = Grid::new(grid.0, grid.1, Wide::CAPACITY)?;
        let points = (0..grid.cells()).map(|cell| grid.locate(cell));
        let inside = |&cell: &usize| {
            let (row, column) = grid.locate(cell);
            match outline {
                Outline::Rectangle => true,
                Outline::Triangle => row + column < rows,
                Outline::Hexagon => (rows - 1..=3 * (rows - 1)).contains(&(row + column)),
            }
        };
        let mut board = Self {
            tiling,
            grid,
            layers: 1,
            seeds_in_pits: 0,
            cells: Wide::from_cells((0..grid.cells()).filter(inside)),
            names: (0..grid.cells()).map(|cell| grid.name(cell)).collect(),
            points: Some(points.map(|(row, column)| (row as i32 + 1, column as i32 + 1)).collect()),
            adjacent: Directions::new(),
            size: Some(size),
        };
        for (down, right) in HEADINGS {
            if tiling == Tiling::Squares || down != right {
                board.adjacent.insert(board.translation(down, right, 0));
            }
        }
        Ok(board)
    }

    fn graph(lines: &[Entry]) -> Checked<Self> {
        let words = |line: &'_ Entry| -> Vec<String> {
            let words = line.text.split(|letter: char| letter.is_whitespace() || letter == ',');
            words.filter(|word| !word.is_empty()).map(Into::into).collect()
        };
        let mut names: Vec<String> = lines.iter().flat_map(words).collect();
        names.sort_by_cached_key(|name| (point(name), name.len(), name.clone()));
        names.dedup();
        if !(1..=Wide::CAPACITY).contains(&names.len()) || lines.len() > MAX_LINES {
            let cells = Wide::CAPACITY;
            return Err(Fault::limit(format!(
                "a graph has 1 to {cells} cells, on up to {MAX_LINES} lines"
            )));
        }
        let numbers: BTreeMap<&String, usize> = names.iter().zip(0..).collect();
        let mut adjacent = Directions::new();
        for line in lines {
            let words = words(line);
            let cells: Vec<usize> = words.iter().map(|word| numbers[word]).collect();
            let is_ring = cells.len() > 3 && cells.first() == cells.last();
            let fault = if let Some(word) = words.iter().find(|word| !is_name(word)) {
                format!("`{word}` is no name for a cell: begin with a letter, as in p1")
            } else if Wide::from_cells(cells.clone()).count() + usize::from(is_ring) < cells.len() {
                "a line names each cell once, though a ring ends where it began".into()
            } else {
                let onward = Direction::new(cells.windows(2).map(|pair| (pair[0], pair[1])));
                adjacent.extend([onward.reversed(), onward]);
                continue;
            };
            return Err(Fault::new(fault).at(&line.at(0)));
        }
        let points: Option<Vec<_>> = names.iter().map(|name| point(name)).collect();
        // `p1` to `p8` are a numbering, not a column.
        let points = points.filter(|points| points.iter().any(|point| point.1 != points[0].1));
        let grid = points.as_ref().map_or(Grid { rows: 1, columns: names.len() }, |points| Grid {
            rows: points.iter().map(|point| point.0 as usize).max().unwrap_or(1),
            columns: points.iter().map(|point| point.1 as usize).max().unwrap_or(1),
        });
        let cells = Wide::from_cells(0..names.len());
        Ok(Self {
            tiling: Tiling::Graph,
            grid,
            layers: 1,
            seeds_in_pits: 0,
            cells,
            names,
            points,
            adjacent,
            size: None,
        })
    }

    /// The board without the cells that are not in `kept`.
    pub(crate) fn only(self, kept: Wide) -> Self {
        let within = |way: &Direction| {
            Direction::new(
                way.0.iter().copied().filter(|&(from, to)| kept.has(from) && kept.has(to)),
            )
        };
        Self { cells: kept, adjacent: self.adjacent.iter().map(within).collect(), ..self }
    }

    pub(crate) fn cell(&self, name: &str) -> Option<usize> {
        self.cells.cells().find(|&cell| self.names[cell].eq_ignore_ascii_case(name))
    }

    pub(crate) fn points(&self) -> Checked<&[(i32, i32)]> {
        let message = match self.tiling {
            Tiling::Pits => {
                "pits have no rows or columns; their directions are `around` and `across`"
            }
            _ => "this graph has no rows or columns, as its cells are not all named like b3",
        };
        self.points.as_deref().ok_or_else(|| Fault::new(message))
    }

    /// So many rows down, columns right and layers on. On a graph, the lines that keep to that heading.
    pub(crate) fn directions(&self, down: i32, right: i32, deeper: i32) -> Checked<Directions> {
        let points = self.points()?;
        if (down, right, deeper) == (0, 0, 0) {
            refuse!("dir(0, 0) goes nowhere");
        }
        if deeper != 0 && self.tiling != Tiling::Cubes {
            return Ok(Directions::new());
        }
        if self.tiling != Tiling::Graph {
            return Ok([self.translation(down, right, deeper)].into());
        }
        if !HEADINGS.contains(&(down, right)) {
            refuse!("a graph has no leaps; take several steps");
        }
        let heads = |&(from, to): &(usize, usize)| {
            let (from, to) = (points[from], points[to]);
            ((to.0 - from.0).signum(), (to.1 - from.1).signum()) == (down, right)
        };
        let part = |way: &Direction| Direction::new(way.0.iter().copied().filter(heads));
        Ok(self.adjacent.iter().map(part).filter(|way| !way.0.is_empty()).collect())
    }

    /// The rows and columns of one layer.
    pub(crate) fn sheet(&self) -> Grid {
        Grid { rows: self.grid.rows / self.layers, ..self.grid }
    }

    /// The layer of a cell, from 0.
    pub(crate) fn layer(&self, cell: usize) -> usize {
        if self.tiling == Tiling::Cubes { cell / self.sheet().cells() } else { 0 }
    }

    fn translation(&self, down: i32, right: i32, deeper: i32) -> Direction {
        let sheet = self.sheet();
        let step = |cell: usize| {
            let layer = self.layer(cell).checked_add_signed(deeper as isize);
            let within = sheet.step(cell % sheet.cells(), down as isize, right as isize)?;
            Some((cell, layer.filter(|&layer| layer < self.layers)? * sheet.cells() + within))
        };
        Direction::new(self.cells.cells().filter_map(step).filter(|&(_, to)| self.cells.has(to)))
    }

    /// A point after so many of the least turns clockwise that keep the grid: quarters or sixths.
    pub(crate) fn turned(&self, point: (i32, i32), turns: i32) -> (i32, i32) {
        let is_hexagonal = self.tiling == Tiling::Hexagons;
        (0..turns.rem_euclid(if is_hexagonal { 6 } else { 4 }))
            .fold(point, |(row, column), _| (column + if is_hexagonal { row } else { 0 }, -row))
    }

    /// Where each cell of `part` goes that moves as it turns about its middle, if it keeps its place.
    pub(crate) fn turning(&self, part: Wide, turns: i32) -> Checked<Option<Direction>> {
        let points = self.points()?;
        let placed = |turns| {
            let place = |cell| ((self.layer(cell), self.turned(points[cell], turns)), cell);
            BTreeMap::from_iter(part.cells().map(place))
        };
        let (before, after) = (placed(0), placed(turns));
        let shifts =
            (before.keys().zip(after.keys())).map(|((_, a), (_, b))| (a.0 - b.0, a.1 - b.1));
        let pairs = after.values().copied().zip(before.values().copied());
        let fits = BTreeSet::from_iter(shifts).len() <= 1;
        Ok(fits.then(|| Direction::new(pairs.filter(|(from, to)| from != to))))
    }

    /// Every set of `length` cells in a row.
    pub(crate) fn lines(&self, length: usize, ways: &Directions) -> BTreeSet<Wide> {
        if length == 1 {
            return self.cells.cells().map(Wide::bit).collect();
        }
        let mut lines = BTreeSet::new();
        for way in ways {
            let line = |start| Wide::from_cells(way.beyond(start).take(length - 1).chain([start]));
            lines.extend(
                way.0.iter().map(|pair| line(pair.0)).filter(|line| line.count() == length),
            );
        }
        lines
    }

    /// Every copy of `shape` that lies on the board, moved but not turned.
    pub(crate) fn copies(&self, shape: Wide) -> Checked<BTreeSet<Wide>> {
        let points = self.points()?;
        let place = |cell: usize| [self.layer(cell) as i32, points[cell].0, points[cell].1];
        let cells: BTreeMap<_, _> = self.cells.cells().map(|cell| (place(cell), cell)).collect();
        let Some(anchor) = shape.cells().next() else { refuse!("the shape has no cell") };
        let copy = |to: &[i32; 3]| {
            let moved = |cell: usize| {
                cells.get(&[0, 1, 2].map(|axis| place(cell)[axis] + to[axis] - place(anchor)[axis]))
            };
            shape.cells().try_fold(Wide::EMPTY, |copy, cell| Some(copy | Wide::bit(*moved(cell)?)))
        };
        Ok(cells.keys().filter_map(copy).collect())
    }
}

/// The eight ways from a square to its neighbours, in rows down and columns right.
pub(crate) const HEADINGS: [(i32, i32); 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];

/// The row and column of a name such as `b3`.
fn point(name: &str) -> Option<(i32, i32)> {
    let row = name.strip_prefix(|letter: char| letter.is_ascii_lowercase())?;
    let row: u8 = row.parse().ok().filter(|_| !row.starts_with('0'))?;
    Some((row.into(), i32::from(name.as_bytes()[0] - b'a') + 1))
}
