//! Finds the symmetries of the rules: the maps of the board onto itself that, applied to every fixed
//! set and direction, give back the very same terms and flows.

use std::collections::BTreeSet;
use std::sync::Arc;

use plyscope_core::bits::{Bits, Wide};
use rustc_hash::FxHashMap;

use super::flow::{Flow, Leaf};
use super::terms::{Id, Op, Sort, Term, Terms};
use super::{Ending, Side};
use crate::board::{Board, Direction, Directions};
use crate::read::Tiling;

/// A graph with more symmetries than this, or too hard a search for them, is taken to have none.
const MAX_SYMMETRIES: usize = 48;
const MAX_SEARCH: usize = 20_000;

/// The image of each bit.
pub(crate) type Map = Vec<usize>;

/// The symmetries of the rules but for the identity. With it they form a group.
pub(super) fn symmetries(board: &Board, terms: &mut Terms, sides: &[Side]) -> Vec<Map> {
    let identity: Map = (0..board.names.len()).collect();
    let mut image = |map: &Map| {
        let mut image = Image { terms, map, known: FxHashMap::default() };
        Vec::from_iter(sides.iter().map(|side| image.side(side)))
    };
    let own = image(&identity);
    let found: Vec<Map> = candidates(board).into_iter().filter(|map| image(map) == own).collect();
    // The test can miss a symmetry, but a product of symmetries is one.
    let mut group = BTreeSet::new();
    let mut open = vec![identity.clone()];
    while let Some(map) = open.pop() {
        if group.insert(map.clone()) {
            open.extend(found.iter().map(|other| map.iter().map(|&cell| other[cell]).collect()));
        }
    }
    group.remove(&identity);
    group.into_iter().collect()
}

/// The maps of the board onto itself that keep neighbours together, but for the identity.
pub(crate) fn candidates(board: &Board) -> Vec<Map> {
    let mut maps = match (board.tiling, &board.points) {
        (Tiling::Cubes, _) => board.motions_of_cubes(),
        (Tiling::Graph, _) | (_, None) => automorphisms(board).unwrap_or_default(),
        (tiling, Some(points)) => {
            let turns = if tiling == Tiling::Squares { 4 } else { 6 };
            let motion = |index: usize| {
                let mirrored =
                    points.iter().map(
                        |&(row, column)| if index < turns { (row, column) } else { (column, row) },
                    );
                let turned: Vec<_> =
                    mirrored.map(|point| board.turned(point, index as i32)).collect();
                fitted(board, points, &turned)
            };
            (0..2 * turns).filter_map(motion).collect()
        }
    };
    maps.retain(|map| map.iter().enumerate().any(|(cell, &image)| cell != image));
    maps
}

/// The map that takes each cell to its `turned` point, if a shift lays those on the board.
fn fitted(board: &Board, points: &[(i32, i32)], turned: &[(i32, i32)]) -> Option<Map> {
    let least = |points: &[(i32, i32)]| board.cells.cells().map(|cell| points[cell]).min();
    let (to, from) = (least(points)?, least(turned)?);
    let mut map: Map = (0..points.len()).collect();
    for cell in board.cells.cells() {
        let (down, right) =
            (turned[cell].0 + to.0 - from.0 - 1, turned[cell].1 + to.1 - from.1 - 1);
        map[cell] = board
            .grid
            .step(0, down as isize, right as isize)
            .filter(|&image| board.cells.has(image))?;
    }
    Some(map)
}

fn automorphisms(board: &Board) -> Option<Vec<Map>> {
    let mut near = vec![Wide::EMPTY; board.names.len()];
    for &(from, to) in board.adjacent.iter().flat_map(|way| way.0.iter()) {
        near[from] = near[from] | Wide::bit(to);
    }
    // Cells are placed next to placed ones, which leaves each few images.
    let (mut order, mut left, mut touched) = (Vec::new(), board.cells, Wide::EMPTY);
    while let Some(cell) = (touched & left).pop().or(left.cells().next()) {
        order.push(cell);
        (left, touched) = (left ^ Wide::bit(cell), touched | near[cell]);
    }
    let (mut maps, mut open) = (Vec::new(), vec![Vec::new()]);
    for _ in 0..MAX_SEARCH {
        let Some(images): Option<Vec<usize>> = open.pop() else { return Some(maps) };
        let Some(&cell) = order.get(images.len()) else {
            let mut map: Map = (0..near.len()).collect();
            order.iter().zip(images).for_each(|(&cell, image)| map[cell] = image);
            maps.push(map);
            if maps.len() > MAX_SYMMETRIES {
                return None;
            }
            continue;
        };
        let allowed = order.iter().zip(&images).fold(board.cells, |allowed, (&placed, &image)| {
            allowed
                & !Wide::bit(image)
                & if near[cell].has(placed) { near[image] } else { !near[image] }
        });
        let alike = allowed.cells().filter(|&image| near[image].count() == near[cell].count());
        open.extend(alike.map(|image| [&images[..], &[image]].concat()));
    }
    None
}

pub(crate) fn image_of(map: &Map, set: Wide) -> Wide {
    Wide::from_cells(set.cells().map(|cell| map[cell]))
}

struct Image<'a> {
    terms: &'a mut Terms,
    map: &'a Map,
    known: FxHashMap<Id, Id>,
}

impl Image<'_> {
    fn side(&mut self, side: &Side) -> (Flow, Vec<[Id; 2]>, [Id; 4]) {
        let ending = |ending: &Ending| [ending.test, ending.score].map(|id| self.term(id));
        let endings = side.endings.iter().map(ending).collect();
        let numbers = [side.no_move, side.least, side.repetition, side.running_score];
        (self.flow(&side.moves), endings, numbers.map(|id| self.term(id)))
    }

    /// The flow's image, without what only orders or names the moves.
    fn flow(&mut self, flow: &Flow) -> Flow {
        let mut pairs =
            |pairs: &[(Id, Id)]| pairs.iter().map(|&(a, b)| (self.term(a), self.term(b))).collect();
        match flow {
            Flow::Enter { round, inputs, body } => Flow::Enter {
                inputs: pairs(inputs),
                round: self.term(*round),
                body: self.flow(body).into(),
            },
            Flow::Repeat { round, inputs } => {
                Flow::Repeat { inputs: pairs(inputs), round: self.term(*round) }
            }
            Flow::Pick(pick, then) => Flow::Pick(self.term(*pick), self.flow(then).into()),
            Flow::Require(test, then) => Flow::Require(self.term(*test), self.flow(then).into()),
            Flow::First(branches) => {
                Flow::First(branches.iter().map(|flow| self.flow(flow)).collect())
            }
            Flow::Fork(branches) => {
                let mut branches: Vec<Flow> = branches.iter().map(|flow| self.flow(flow)).collect();
                branches.sort();
                Flow::Fork(branches)
            }
            Flow::Done(leaf) => {
                Flow::Done(Leaf { slots: leaf.slots.map(|id| self.term(id)), rule: 0, ..*leaf })
            }
        }
    }

    fn term(&mut self, id: Id) -> Id {
        if let Some(&image) = self.known.get(&id) {
            return image;
        }
        let term = match self.terms.term(id).clone() {
            Term::Set(cells) => Term::Set(image_of(self.map, cells)),
            Term::Pick { outer, among } => {
                Term::Pick { outer: self.term(outer), among: self.term(among) }
            }
            Term::Round { outer } => Term::Round { outer: self.term(outer) },
            Term::Input { scope, index, sort } => {
                let sort =
                    if let Sort::Within(set) = sort { Sort::Within(self.term(set)) } else { sort };
                Term::Input { scope: self.term(scope), index, sort }
            }
            Term::Apply(op, operands) => Term::Apply(self.op(op), operands.map(|id| self.term(id))),
            same @ (Term::Number(_) | Term::Seeds(_) | Term::Root) => same,
        };
        let image = match term {
            Term::Apply(op, operands) => self.terms.apply(op, operands),
            term => self.terms.intern(term),
        };
        self.known.insert(id, image);
        image
    }

    fn op(&self, mut op: Op) -> Op {
        let map = self.map;
        match &mut op {
            Op::Step(ways)
            | Op::Steps(ways)
            | Op::Ray(ways)
            | Op::Flood(ways)
            | Op::Groups(ways)
            | Op::Largest(ways) => {
                let image =
                    |way: &Direction| Direction::new(way.0.iter().map(|&(a, b)| (map[a], map[b])));
                *ways = Arc::new(ways.iter().map(image).collect::<Directions>());
            }
            Op::Match(sets) => {
                *sets = Arc::new(sets.iter().map(|&set| image_of(map, set)).collect())
            }
            _ => {}
        }
        op
    }
}
