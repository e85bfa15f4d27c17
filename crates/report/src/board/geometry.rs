//! Where everything on a board lies, in units of one cell's width. Figures and the explorer both
//! draw from this.

use plyscope_core::Player;
use plyscope_core::view::{Edge, Layout, Token, View};
use serde::Serialize;

use super::dressing::Dressing;
use super::graph_layout;
use crate::figure::canvas::Point;

/// The distance between rows of hexagons, and from a hexagon's centre to a corner.
const HEX_ROW: f64 = 0.866_025_403_784_438_6;
const HEX_RADIUS: f64 = 0.5 / HEX_ROW;
/// How far coordinates stand from the centre of the nearest cell.
const LABEL_DISTANCE: f64 = 0.9;

/// A coordinate beside the board.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Coordinate {
    pub at: Point,
    pub text: String,
    /// Its row or column from 1, for where there is no room for all.
    pub number: usize,
    /// The direction away from the board.
    pub outwards: Point,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Geometry {
    pub centres: Vec<Point>,
    /// The corners of a place about its centre, or none if places are round.
    pub corners: Vec<Point>,
    /// The radius of a round place.
    pub radius: f64,
    /// A graph's edges.
    pub links: Vec<(usize, usize)>,
    /// The sides of the board that belong to a player.
    pub borders: Vec<(Player, Vec<Point>)>,
    pub dressing: Dressing,
    /// Coordinates round the board.
    pub labels: Vec<Coordinate>,
    /// The top left and bottom right of all that.
    pub bounds: (Point, Point),
    /// How far right each row is of the one above, and how far down.
    #[serde(skip)]
    row_step: Point,
}

impl Geometry {
    pub fn of(view: &View) -> Self {
        let mut geometry = match &view.layout {
            Layout::Squares { rows, columns } => {
                let corners = vec![(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
                let mut board = Self::grid(rows, columns, (0.0, 1.0), corners);
                let sides = board.sides(view, columns.len(), [&[0, 1], &[3, 2], &[0, 3], &[1, 2]]);
                board.give_out(view, &sides);
                board
            }
            Layout::Hexagons { rows, columns } => Self::hexagons(view, rows, columns),
            Layout::Pits => Self::pits(view),
            Layout::Graph { edges, points } => Self::graph(view.places.len(), edges, points),
            _ => Self::default(),
        };
        geometry.dressing = Dressing::new(view, &geometry.centres, &geometry.corners);
        let reach = match view.layout {
            Layout::Graph { .. } => 0.01,
            Layout::Pits => 0.52,
            Layout::Hexagons { .. } => 0.8,
            _ => 0.68,
        };
        let places = geometry.centres.iter().zip(&view.places);
        let places = places.filter(|(_, place)| place.token != Token::Missing);
        let places = places.map(|(&centre, _)| (centre, reach));
        let all = places.chain(geometry.labels.iter().map(|label| (label.at, 0.3)));
        geometry.bounds = all
            .map(|((x, y), reach)| ((x - reach, y - reach), (x + reach, y + reach)))
            .reduce(|(a, b), (c, d)| ((a.0.min(c.0), a.1.min(c.1)), (b.0.max(d.0), b.1.max(d.1))))
            .unwrap_or_default();
        geometry
    }

    pub fn size(&self) -> Point {
        let (least, greatest) = self.bounds;
        (greatest.0 - least.0, greatest.1 - least.1)
    }

    /// The point at a row and column of a grid, which need not be whole.
    pub fn at(&self, (row, column): (f64, f64)) -> Point {
        (column + row * self.row_step.0, row * self.row_step.1)
    }

    fn grid(rows: &[String], columns: &[String], row_step: Point, corners: Vec<Point>) -> Self {
        let mut grid = Self { row_step, corners, radius: 0.5, ..Self::default() };
        for (row, label) in rows.iter().enumerate() {
            let (number, row) = (row + 1, row as f64);
            let centres: Vec<_> = (0..columns.len()).map(|at| grid.at((row, at as f64))).collect();
            grid.centres.extend(centres);
            let at = grid.at((row, -LABEL_DISTANCE - 0.2 * row_step.0));
            grid.labels.push(Coordinate { at, text: label.clone(), number, outwards: (-1.0, 0.0) });
        }
        for (column, label) in columns.iter().enumerate() {
            let at = (column as f64 - 0.4 * row_step.0, -LABEL_DISTANCE - 0.1 * row_step.0);
            let number = column + 1;
            grid.labels.push(Coordinate { at, text: label.clone(), number, outwards: (0.0, -1.0) });
        }
        grid
    }

    /// The top, bottom, left and right of a grid, through these corners of the cells along each.
    fn sides(&self, view: &View, width: usize, corners: [&[usize]; 4]) -> [Vec<Point>; 4] {
        let cells = self.centres.len();
        let on_side: [&dyn Fn(usize) -> bool; 4] = [
            &|cell| cell < width,
            &|cell| cell + width >= cells,
            &|cell| cell % width == 0,
            &|cell| cell % width == width - 1,
        ];
        std::array::from_fn(|side| {
            let is_there =
                |&cell: &usize| on_side[side](cell) && view.places[cell].token != Token::Missing;
            let outline = |cell: usize| {
                let (x, y) = self.centres[cell];
                corners[side]
                    .iter()
                    .map(move |&at| (x + self.corners[at].0, y + self.corners[at].1))
            };
            let mut points: Vec<Point> = (0..cells).filter(is_there).flat_map(outline).collect();
            points.dedup_by(|a, b| (a.0 - b.0).hypot(a.1 - b.1) < 1e-6);
            points
        })
    }

    /// Makes borders of the [`sides`](Self::sides) that belong to a player.
    fn give_out(&mut self, view: &View, [top, bottom, left, right]: &[Vec<Point>; 4]) {
        for (seat, side) in view.sides.iter().enumerate().rev() {
            let border = |edge: &Edge| match edge {
                Edge::Top => top,
                Edge::Bottom => bottom,
                Edge::Left => left,
                Edge::Right => right,
            };
            self.borders
                .extend(side.edges.iter().map(|edge| (Player(seat as u8), border(edge).clone())));
        }
    }

    fn hexagons(view: &View, rows: &[String], columns: &[String]) -> Self {
        let (tip, side) = (HEX_RADIUS, HEX_RADIUS / 2.0);
        // Clockwise from the top.
        let corners =
            [(0.0, -tip), (0.5, -side), (0.5, side), (0.0, tip), (-0.5, side), (-0.5, -side)];
        let mut board = Self::grid(rows, columns, (0.5, HEX_ROW), corners.to_vec());
        let mut sides =
            board.sides(view, columns.len(), [&[5, 0, 1], &[4, 3, 2], &[5, 4, 3], &[0, 1, 2]]);
        // At the two blunt corners, both sides trace the same edge of a cell; each keeps half.
        let [top, bottom, left, right] = &mut sides;
        for (ending, starting) in [(top, right), (left, bottom)] {
            if let ([.., last], [first, second, ..]) = (&mut ending[..], &mut starting[..]) {
                *first = (first.0.midpoint(second.0), first.1.midpoint(second.1));
                *last = *first;
            }
        }
        board.give_out(view, &sides);
        board.bring_in_labels(view, rows.len(), columns.len());
        board
    }

    /// Where a corner of the rhombus is cut off, moves a row's label up to its first cell, and puts
    /// that of a column which only the bottom row has below it.
    fn bring_in_labels(&mut self, view: &View, rows: usize, columns: usize) {
        let has = |row: usize, column: usize| {
            view.places.get(row * columns + column).is_some_and(|at| at.token != Token::Missing)
        };
        for row in 0..rows {
            self.labels[row].at.0 += (0..columns).position(|at| has(row, at)).unwrap_or(0) as f64;
        }
        let last = rows.saturating_sub(1);
        for column in (0..columns).filter(|&column| !has(0, column) && has(last, column)) {
            let (x, y) = self.centres[last * columns + column];
            let label = &mut self.labels[rows + column];
            let above = (label.at.0 - column as f64, label.at.1);
            (label.at, label.outwards) = ((x - above.0, y - above.1), (0.0, 1.0));
        }
    }

    /// The first player's pits run left to right along the bottom, and sowing goes anticlockwise.
    fn pits(view: &View) -> Self {
        let side = (view.places.len() / 2).max(1);
        let pits = (side - 1) as f64;
        let mut board = Self { radius: 0.46, ..Self::default() };
        for (index, place) in view.places.iter().enumerate() {
            let (step, is_first) = ((index % side) as f64, index < side);
            let x = if is_first { step + 1.0 } else { pits - step };
            let outwards = if is_first { 1.0 } else { -1.0 };
            let y = if step == pits { 0.0 } else { 0.55 * outwards };
            board.centres.push((x, y));
            let text = match step == pits {
                true => view.side_name(Player(u8::from(!is_first))),
                false => place.name.clone(),
            };
            let (at, number) = ((x, y + 0.75 * outwards), index % side + 1);
            board.labels.push(Coordinate { at, text, number, outwards: (0.0, outwards) });
        }
        board
    }

    fn graph(vertices: usize, edges: &[(usize, usize)], points: &[Point]) -> Self {
        let links: Vec<_> = edges.iter().copied().filter(|&(a, b)| a.max(b) < vertices).collect();
        let mut centres =
            match points.len() == vertices && points.iter().all(|(x, y)| (x + y).is_finite()) {
                true => points.to_vec(),
                false => graph_layout::arrange(vertices, &links),
            };
        let scale = 1.0 / crowded_gap(&centres);
        centres.iter_mut().for_each(|point| *point = (point.0 * scale, point.1 * scale));
        Self { centres, links, ..Self::default() }
    }
}

/// A distance such that few points have a neighbour nearer than it.
fn crowded_gap(points: &[Point]) -> f64 {
    let nearest = |&(x, y): &Point| {
        let squares = points.iter().map(|other| (other.0 - x).powi(2) + (other.1 - y).powi(2));
        squares.filter(|&square| square > 1e-18).reduce(f64::min).map(f64::sqrt)
    };
    let sample = points.iter().step_by(points.len() / 200 + 1);
    let mut gaps: Vec<f64> = sample.filter_map(nearest).collect();
    gaps.sort_by(f64::total_cmp);
    gaps.get(gaps.len() / 10).copied().unwrap_or(1.0)
}
