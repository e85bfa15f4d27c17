//! Evaluates terms on a position of which only some is known, and says what to ask next.
//!
//! Each cell has a set of contents that it may hold. A term's value says, for each cell and each
//! content, whether the cell must or may be in the set if it holds that content.

use std::rc::Rc;

use plyscope_core::Player;
use plyscope_core::bits::{Bits, Wide};
use rustc_hash::FxHashMap;

use crate::board::{Direction, Directions};
use crate::model::Model;
use crate::model::terms::{Id, Op, ROOT, Term};

/// A set of contents, a bit each.
pub(super) type Contents = u8;

/// Whether a cell holds one of these contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Literal {
    pub(super) cell: usize,
    pub(super) contents: Contents,
}

#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) must: Wide,
    pub(super) may: Wide,
}

impl Extent {
    fn exactly(cells: Wide) -> Self {
        Self { must: cells, may: cells }
    }

    pub(super) fn open(self) -> Wide {
        self.may & !self.must
    }
}

pub(super) struct Value {
    pub(super) by_content: Vec<Extent>,
    /// Whatever the cell holds.
    pub(super) overall: Extent,
}

pub(super) struct Partial<'a> {
    model: &'a Model,
    /// The planes of each content, as the mover sees them.
    pub(super) planes: Vec<usize>,
    /// For each content, the cells that may hold it.
    pub(super) possible: Vec<Wide>,
    picks: Vec<(Id, usize)>,
    known: FxHashMap<Id, Rc<Value>>,
    /// The terms evaluated so far.
    pub(super) work: usize,
}

/// The planes of everything that can stand on a cell, as `player` sees them. Nothing comes first.
pub(super) fn contents(model: &Model, player: Player) -> Vec<usize> {
    let names = &model.parsed.names;
    let owners = if player == Player::FIRST { [1, 2] } else { [2, 1] };
    let owned =
        (0..names.owned.len().max(1)).flat_map(|kind| owners.map(|owner| kind << 2 | owner));
    [0].into_iter().chain(owned).chain((0..names.neutral.len()).map(|kind| kind << 2 | 3)).collect()
}

fn step(way: &Direction, cells: Wide) -> Wide {
    Wide::from_cells(cells.cells().filter_map(|cell| way.next(cell)))
}

fn ray(way: &Direction, from: Wide, through: Wide) -> Wide {
    let (mut reached, mut front) = (Wide::EMPTY, from);
    while front.any() {
        let next = step(way, front) & !reached;
        (reached, front) = (reached | next, next & through);
    }
    reached
}

impl<'a> Partial<'a> {
    pub(super) fn new(model: &'a Model, player: Player) -> Self {
        let planes = contents(model, player);
        let possible = vec![model.board.cells; planes.len()];
        Self { model, planes, possible, picks: Vec::new(), known: FxHashMap::default(), work: 0 }
    }

    pub(super) fn contents_of(&self, cell: usize) -> Contents {
        self.contents_where(|content| self.possible[content].has(cell))
    }

    pub(super) fn contents_where(&self, holds: impl Fn(usize) -> bool) -> Contents {
        (0..self.planes.len()).map(|content| Contents::from(holds(content)) << content).sum()
    }

    /// Replaces what is known of a cell.
    pub(super) fn assume(&mut self, Literal { cell, contents }: Literal) {
        for (content, cells) in self.possible.iter_mut().enumerate() {
            let bit = Wide::bit(cell);
            *cells = if contents >> content & 1 == 1 { *cells | bit } else { *cells & !bit };
        }
        self.known.clear();
    }

    pub(super) fn pick(&mut self, pick: Id, cell: usize) {
        self.picks.retain(|&(other, _)| other != pick);
        self.picks.push((pick, cell));
        self.known.retain(|&id, _| self.model.terms.scope(id) < pick);
    }

    /// `None` for a term that is not followed here, such as a flood.
    pub(super) fn set(&mut self, id: Id) -> Option<Rc<Value>> {
        if let Some(known) = self.known.get(&id) {
            return Some(known.clone());
        }
        self.work += 1;
        let board = self.model.board.cells;
        let by_content: Vec<Extent> = match *self.model.terms.term(id) {
            Term::Input { scope: ROOT, index, .. } => {
                let cells =
                    |planes: &usize| if planes >> index & 1 == 1 { board } else { Wide::EMPTY };
                self.planes.iter().map(cells).map(Extent::exactly).collect()
            }
            Term::Apply(ref op @ (Op::And | Op::Or | Op::Xor | Op::Without), [a, b, _]) => {
                let join = |(a, b): (&Extent, &Extent)| match op {
                    Op::And => Extent { must: a.must & b.must, may: a.may & b.may },
                    Op::Or => Extent { must: a.must | b.must, may: a.may | b.may },
                    Op::Without => Extent { must: a.must & !b.may, may: a.may & !b.must },
                    _ => Extent {
                        must: a.must & !b.may | b.must & !a.may,
                        may: a.may & !b.must | b.may & !a.must,
                    },
                };
                self.set(a)?.by_content.iter().zip(&self.set(b)?.by_content).map(join).collect()
            }
            _ => vec![self.across_cells(id)?; self.planes.len()],
        };
        let mut overall = Extent { must: board, may: Wide::EMPTY };
        for (extent, &possible) in by_content.iter().zip(&self.possible) {
            overall = Extent {
                must: overall.must & (extent.must | !possible),
                may: overall.may | extent.may & possible,
            };
        }
        Some(self.known.entry(id).or_insert(Value { by_content, overall }.into()).clone())
    }

    /// A set that does not follow from each cell's own content.
    fn across_cells(&mut self, id: Id) -> Option<Extent> {
        let board = self.model.board.cells;
        let truth = |must, may| {
            let [must, may] = [must, may].map(|holds| if holds { board } else { Wide::EMPTY });
            Extent { must, may }
        };
        let all = |ways: &Directions, reach: &dyn Fn(&Direction) -> Wide| {
            ways.iter().fold(Wide::EMPTY, |all, way| all | reach(way))
        };
        Some(match *self.model.terms.term(id) {
            Term::Set(cells) => Extent::exactly(cells),
            Term::Pick { .. } => {
                Extent::exactly(Wide::bit(self.picks.iter().find(|pick| pick.0 == id)?.1))
            }
            Term::Apply(Op::Any, [of, ..]) => {
                let of = self.set(of)?.overall;
                truth(of.must.any(), of.may.any())
            }
            Term::Apply(Op::Step(ref ways), [from, ..]) => {
                let from = self.set(from)?.overall;
                Extent {
                    must: all(ways, &|way| step(way, from.must)),
                    may: all(ways, &|way| step(way, from.may)),
                }
            }
            Term::Apply(Op::Ray(ref ways), [from, through, _]) => {
                let (from, through) = (self.set(from)?.overall, self.set(through)?.overall);
                Extent {
                    must: all(ways, &|way| ray(way, from.must, through.must)),
                    may: all(ways, &|way| ray(way, from.may, through.may)),
                }
            }
            Term::Apply(Op::Less, [a, b, _]) => {
                let (a, b) = (self.range(a)?, self.range(b)?);
                truth(a.1 < b.0, a.0 < b.1)
            }
            Term::Apply(Op::Equal, [a, b, _]) => {
                let (a, b) = (self.range(a)?, self.range(b)?);
                truth(a.0 == b.1 && a.1 == b.0, a.0 <= b.1 && b.0 <= a.1)
            }
            _ => return None,
        })
    }

    fn range(&mut self, id: Id) -> Option<(i32, i32)> {
        match *self.model.terms.term(id) {
            Term::Number(number) => Some((number, number)),
            Term::Apply(Op::Count, [of, ..]) => self
                .set(of)
                .map(|of| (of.overall.must.count() as i32, of.overall.may.count() as i32)),
            _ => None,
        }
    }

    /// A question that brings nearer whether `cell` is in the set, which must be open.
    pub(super) fn question(&mut self, id: Id, cell: usize) -> Option<Literal> {
        let (value, possible) = (self.set(id)?, self.contents_of(cell));
        let never = self.contents_where(|content| !value.by_content[content].may.has(cell));
        let always = self.contents_where(|content| value.by_content[content].must.has(cell));
        match [never & possible, always & possible].into_iter().find(|&contents| contents != 0) {
            Some(contents) => Some(Literal { cell, contents }),
            None => self.question_given(id, cell, possible.trailing_zeros() as usize),
        }
    }

    /// The same, if it is open though the cell holds `content`.
    pub(super) fn question_given(
        &mut self,
        id: Id,
        cell: usize,
        content: usize,
    ) -> Option<Literal> {
        let Term::Apply(ref op, [a, b, _]) = *self.model.terms.term(id) else { return None };
        match op {
            Op::And | Op::Or | Op::Xor | Op::Without => {
                let is_open = self.set(a)?.by_content[content].open().has(cell);
                self.question_given(if is_open { a } else { b }, cell, content)
            }
            Op::Any | Op::Count => {
                let open = self.set(a)?.overall.open().pop()?;
                self.question(a, open)
            }
            Op::Less | Op::Equal => {
                let (low, high) = self.range(a)?;
                self.question_given(if low < high { a } else { b }, cell, content)
            }
            Op::Step(ways) => {
                let leads_there =
                    |&from: &usize| ways.iter().any(|way| way.next(from) == Some(cell));
                let open = self.set(a)?.overall.open().cells().find(leads_there)?;
                self.question(a, open)
            }
            Op::Ray(ways) => {
                let (from, through) = (self.set(a)?.overall, self.set(b)?.overall);
                let mut rays =
                    from.may.cells().flat_map(|source| ways.iter().map(move |way| (source, way)));
                let (source, way) =
                    rays.find(|&(source, way)| ray(way, Wide::bit(source), through.may).has(cell))?;
                if from.open().has(source) {
                    return self.question(a, source);
                }
                self.question(b, way.beyond(source).find(|&passed| through.open().has(passed))?)
            }
            _ => None,
        }
    }
}
