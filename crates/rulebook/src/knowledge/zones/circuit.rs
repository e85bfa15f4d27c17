//! A condition on one player's stones, evaluated on 256 boards at once: bit `i` of every value
//! belongs to board `i`, and a set of cells is one such value for each cell.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use plyscope_core::bits::{Bits, Wide};
use rustc_hash::FxHashMap;

use super::links::Links;
use crate::board::Directions;
use crate::model::Model;
use crate::model::terms::{Id, Op, Term};
use crate::program::Word;

/// One truth for each board.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub(super) struct Lanes(pub(super) [u64; 4]);

impl Lanes {
    pub(super) const COUNT: usize = 256;
    pub(super) const NONE: Self = Self([0; 4]);
    pub(super) const ALL: Self = Self([!0; 4]);

    #[inline(always)]
    pub(super) fn has(&self, lane: usize) -> bool {
        self.0[lane / 64].has(lane % 64)
    }

    #[inline(always)]
    pub(super) fn any(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] != 0
    }

    #[inline(always)]
    pub(super) fn count(self) -> i32 {
        let [a, b, c, d] = self.0;
        (a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()) as i32
    }
}

macro_rules! lanewise {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}
lanewise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Lanes {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

/// For each cell, the cells from which a step leads to it, in threes. The last three is filled up
/// with the cell past the end, which is in no set.
type Sources = Vec<Vec<[u16; 3]>>;

/// How a set follows from earlier ones, which are named by their places. The first is the stones.
#[derive(Clone, Debug)]
enum Gate {
    Fixed(Vec<Lanes>),
    And(usize, usize),
    Or(usize, usize),
    Without(usize, usize),
    Any(usize),
    Step(Sources, usize),
    Flood(Sources, usize, usize),
    Match(Vec<Vec<usize>>, usize),
}

#[derive(Clone, Debug)]
pub(super) struct Circuit {
    /// The board's cells. The circuit numbers them by their places here.
    pub(super) cells: Vec<usize>,
    gates: Vec<Gate>,
    /// The sets of which any may hold.
    results: Vec<usize>,
}

/// Whether one more stone may add cells to a set, and whether it may take any away.
#[derive(Clone, Copy)]
struct Trend {
    grows: bool,
    shrinks: bool,
}

impl Circuit {
    /// A condition that never holds.
    pub(super) fn new(model: &Model) -> Self {
        Self { cells: model.board.cells.cells().collect(), gates: Vec::new(), results: Vec::new() }
    }

    /// Makes the condition hold also where `test` does, if that reads only the stones of the player
    /// to move, and one more of them cannot make it fail.
    pub(super) fn add(&mut self, model: &Model, test: Id) -> Option<()> {
        let (place, trend) = self.set(model, test, &mut FxHashMap::default())?;
        (!trend.shrinks).then(|| self.results.push(place))
    }

    fn place_of(&self, cell: usize) -> usize {
        self.cells.partition_point(|&other| other < cell)
    }

    fn sources(&self, ways: &Directions) -> Sources {
        let mut sources = vec![Vec::new(); self.cells.len()];
        for &(from, to) in ways.iter().flat_map(|way| way.0.iter()) {
            sources[self.place_of(to)].push(self.place_of(from) as u16);
        }
        let three =
            |some: &[u16]| from_fn(|at| *some.get(at).unwrap_or(&(self.cells.len() as u16)));
        sources.iter().map(|sources| sources.chunks(3).map(three).collect()).collect()
    }

    fn set(
        &mut self,
        model: &Model,
        id: Id,
        known: &mut FxHashMap<Id, (usize, Trend)>,
    ) -> Option<(usize, Trend)> {
        if model.is_stones(id, false) {
            return Some((0, Trend { grows: true, shrinks: false }));
        }
        if let Some(&found) = known.get(&id) {
            return Some(found);
        }
        let (gate, trend) = match model.terms.term(id) {
            Term::Set(set) => {
                let lanes = |&cell| if set.has(cell) { Lanes::ALL } else { Lanes::NONE };
                let lanes = self.cells.iter().map(lanes).collect();
                (Gate::Fixed(lanes), Trend { grows: false, shrinks: false })
            }
            Term::Apply(op, [a, b, _]) => {
                let (a, first) = self.set(model, *a, known)?;
                let (b, mut second) = self.set(model, *b, known)?;
                let places = |set: &Wide| set.cells().map(|cell| self.place_of(cell)).collect();
                let gate = match op {
                    Op::And => Gate::And(a, b),
                    Op::Or => Gate::Or(a, b),
                    Op::Without => {
                        second = Trend { grows: second.shrinks, shrinks: second.grows };
                        Gate::Without(a, b)
                    }
                    Op::Any => Gate::Any(a),
                    Op::Step(ways) => Gate::Step(self.sources(ways), a),
                    Op::Flood(ways) => Gate::Flood(self.sources(ways), a, b),
                    Op::Match(sets) => Gate::Match(sets.iter().map(places).collect(), a),
                    _ => return None,
                };
                let (grows, shrinks) = (first.grows | second.grows, first.shrinks | second.shrinks);
                (gate, Trend { grows, shrinks })
            }
            _ => return None,
        };
        self.gates.push(gate);
        known.insert(id, (self.gates.len(), trend));
        Some((self.gates.len(), trend))
    }

    /// The steps and the fixed seeds of the floods within the stones.
    pub(super) fn links<B: Word>(&self) -> Links<B> {
        let mut links = Links { neighbours: vec![B::EMPTY; self.cells.len()], edges: Vec::new() };
        for gate in &self.gates {
            if let Gate::Flood(sources, seeds @ 1.., 0) = gate
                && let Gate::Fixed(seeds) = &self.gates[seeds - 1]
            {
                links.edges.push(B::from_cells((0..seeds.len()).filter(|&cell| seeds[cell].any())));
                for (neighbours, sources) in links.neighbours.iter_mut().zip(sources) {
                    let sources = sources.as_flattened().iter().map(|&cell| usize::from(cell));
                    *neighbours = B::from_cells(sources.filter(|&cell| cell < seeds.len()));
                }
            }
        }
        links
    }

    /// Room for every set. The caller writes the stones at its start.
    pub(super) fn new_values(&self) -> Vec<Lanes> {
        let width = self.cells.len() + 1;
        let mut values = vec![Lanes::NONE; width * (self.gates.len() + 1)];
        for (gate, set) in self.gates.iter().zip(values.chunks_mut(width).skip(1)) {
            if let Gate::Fixed(lanes) = gate {
                set[..lanes.len()].copy_from_slice(lanes);
            }
        }
        values
    }

    /// The boards on which the condition holds.
    #[inline(always)]
    pub(super) fn run(&self, values: &mut [Lanes]) -> Lanes {
        let (count, width) = (self.cells.len(), self.cells.len() + 1);
        for (gate, place) in self.gates.iter().zip(1..) {
            let (earlier, rest) = values.split_at_mut(place * width);
            let set = |place: usize| &earlier[place * width..][..width];
            let out = &mut rest[..width];
            match *gate {
                Gate::Fixed(_) => {}
                Gate::And(a, b) => join(out, set(a), set(b), |a, b| a & b),
                Gate::Or(a, b) => join(out, set(a), set(b), |a, b| a | b),
                Gate::Without(a, b) => join(out, set(a), set(b), |a, b| a & !b),
                Gate::Any(a) => {
                    let mut any = Lanes::NONE;
                    for &lanes in set(a) {
                        any = any | lanes;
                    }
                    out[..count].fill(any);
                }
                Gate::Step(ref sources, a) => {
                    for (out, sources) in out.iter_mut().zip(sources) {
                        *out = gather(set(a), sources);
                    }
                }
                Gate::Flood(ref sources, seeds, within) => {
                    join(out, set(seeds), set(within), |a, b| a & b);
                    flood(out, set(within), sources);
                }
                Gate::Match(ref sets, a) => {
                    out.fill(Lanes::NONE);
                    for cells in sets {
                        let whole = cells.iter().fold(Lanes::ALL, |all, &cell| all & set(a)[cell]);
                        cells.iter().for_each(|&cell| out[cell] = out[cell] | whole);
                    }
                }
            }
        }
        self.results.iter().fold(Lanes::NONE, |any, &place| any | values[place * width])
    }
}

#[inline(always)]
fn join(out: &mut [Lanes], a: &[Lanes], b: &[Lanes], op: impl Fn(Lanes, Lanes) -> Lanes) {
    for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
        *out = op(a, b);
    }
}

#[inline(always)]
fn gather(set: &[Lanes], sources: &[[u16; 3]]) -> Lanes {
    let mut any = Lanes::NONE;
    for &[a, b, c] in sources {
        any = any | set[usize::from(a)] | set[usize::from(b)] | set[usize::from(c)];
    }
    any
}

/// Sweeps to and fro until a sweep reaches no more.
#[inline(always)]
fn flood(reached: &mut [Lanes], within: &[Lanes], sources: &Sources) {
    for sweep in 0.. {
        let mut added = Lanes::NONE;
        for step in 0..sources.len() {
            let cell = if sweep % 2 == 0 { step } else { sources.len() - 1 - step };
            let fresh = gather(reached, &sources[cell]) & within[cell] & !reached[cell];
            reached[cell] = reached[cell] | fresh;
            added = added | fresh;
        }
        if !added.any() {
            return;
        }
    }
}
