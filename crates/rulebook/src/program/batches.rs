//! Turns loops over cells into operations on whole sets.
//!
//! `pick from in mine; pick to in step(from, up) & empty` need not visit each piece: the pieces that
//! can move are `mine & step(empty, down)`. That works for any set that is built from the picked
//! cell by steps and by `&`, `|` and `-`.

use std::collections::BTreeMap;

use plyscope_core::bits::{Bits, Wide};
use rustc_hash::FxHashMap;

use super::kernels::shifts;
use crate::board::Direction;
use crate::model::flow::{Flow, Leaf};
use crate::model::terms::{BOARD, Id, NONE, Op, Term, Terms};

/// With more offsets than this, a loop over the pieces is the faster way.
const MAX_OFFSETS: usize = 24;

/// For each offset in bits, the picks for which a set holds the cell so far from the pick.
type Offsets = BTreeMap<i32, Id>;

/// The moves that pick a cell of `cells`, and then the cell `offset` bits from it if there is one.
pub(crate) struct Group<'a> {
    pub(crate) cells: Id,
    pub(crate) offset: Option<i32>,
    pub(crate) picks: Vec<Id>,
    pub(crate) leaf: &'a Leaf,
}

/// The moves of `Flow::Pick(pick, then)` as groups, if they can be found without a loop.
pub(crate) fn groups<'a>(terms: &mut Terms, pick: Id, then: &'a Flow) -> Option<Vec<Group<'a>>> {
    let &Term::Pick { among, .. } = terms.term(pick) else { return None };
    let mut groups = Vec::new();
    Analysis::new(terms, pick).gather(among, then, &mut groups)?;
    Some(groups)
}

/// A set that holds every cell of the pick for which a truth holds, and maybe more.
pub(super) fn hopeful(terms: &mut Terms, pick: Id, test: Id) -> Id {
    Analysis::new(terms, pick).hopeful(test, &mut FxHashMap::default())
}

struct Analysis<'t> {
    terms: &'t mut Terms,
    pick: Id,
    known: FxHashMap<Id, Offsets>,
    truths: FxHashMap<Id, Id>,
}

impl<'t> Analysis<'t> {
    fn new(terms: &'t mut Terms, pick: Id) -> Self {
        Self { terms, pick, known: FxHashMap::default(), truths: FxHashMap::default() }
    }

    fn hopeful(&mut self, test: Id, known: &mut FxHashMap<Id, Id>) -> Id {
        if let Some(&cells) = known.get(&test) {
            return cells;
        }
        let cells = match self.terms.term(test).clone() {
            Term::Apply(op @ (Op::And | Op::Or), [a, b, _]) => {
                let [a, b] = [a, b].map(|part| self.hopeful(part, known));
                self.terms.binary(op, a, b)
            }
            _ => self.passing(test).unwrap_or(BOARD),
        };
        known.insert(test, cells);
        cells
    }

    fn gather<'a>(&mut self, cells: Id, flow: &'a Flow, groups: &mut Vec<Group<'a>>) -> Option<()> {
        match flow {
            Flow::Done(leaf) => {
                groups.push(Group { cells, offset: None, picks: vec![self.pick], leaf })
            }
            Flow::Require(test, then) => {
                let passing = self.passing(*test)?;
                let cells = self.terms.and(cells, passing);
                self.gather(cells, then, groups)?;
            }
            Flow::Fork(branches) => {
                branches.iter().try_for_each(|flow| self.gather(cells, flow, groups))?
            }
            Flow::Pick(second, then) => {
                let (&Term::Pick { among, .. }, Flow::Done(leaf)) =
                    (self.terms.term(*second), &**then)
                else {
                    return None;
                };
                for (offset, able) in self.offsets(among)? {
                    let cells = self.terms.and(cells, able);
                    groups.push(Group {
                        cells,
                        offset: Some(offset),
                        picks: vec![self.pick, *second],
                        leaf,
                    });
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn is_free(&self, id: Id) -> bool {
        self.terms.scope(id) != self.pick
    }

    /// The picks for which a truth holds.
    fn passing(&mut self, test: Id) -> Option<Id> {
        if self.is_free(test) {
            return Some(test);
        }
        if let Some(&known) = self.truths.get(&test) {
            return Some(known);
        }
        let passing = match self.terms.term(test).clone() {
            Term::Apply(Op::Any, [set, ..]) => {
                self.offsets(set)?.into_values().fold(NONE, |all, able| self.terms.or(all, able))
            }
            Term::Apply(op @ (Op::And | Op::Or | Op::Without), [a, b, _]) => {
                let (a, b) = (self.passing(a)?, self.passing(b)?);
                self.terms.binary(op, a, b)
            }
            _ => return None,
        };
        self.truths.insert(test, passing);
        Some(passing)
    }

    fn offsets(&mut self, set: Id) -> Option<Offsets> {
        if let Some(known) = self.known.get(&set) {
            return Some(known.clone());
        }
        let mut offsets = Offsets::new();
        match self.terms.term(set).clone() {
            _ if set == self.pick => offsets = [(0, BOARD)].into(),
            _ if self.is_free(set) => return None,
            Term::Apply(Op::Step(ways), [from, ..]) => {
                let shifts = shifts(&*ways);
                for (offset, able) in self.offsets(from)? {
                    for (by, &sources) in &shifts {
                        let sources = self.terms.set(sources);
                        let able = self.meeting(able, offset, sources);
                        self.include(&mut offsets, offset + by, able)?;
                    }
                }
            }
            Term::Apply(Op::Or, [a, b, _]) => {
                for (offset, able) in self.offsets(a)?.into_iter().chain(self.offsets(b)?) {
                    self.include(&mut offsets, offset, able)?;
                }
            }
            Term::Apply(op @ (Op::And | Op::Without), [a, b, _]) => {
                let (a, b) = if op == Op::And && self.is_free(a) { (b, a) } else { (a, b) };
                let moving = if self.is_free(b) { None } else { Some(self.offsets(b)?) };
                for (offset, able) in self.offsets(a)? {
                    let able = match &moving {
                        Some(other) => self.terms.binary(
                            op.clone(),
                            able,
                            *other.get(&offset).unwrap_or(&NONE),
                        ),
                        None => {
                            let wanted = if op == Op::And { b } else { self.terms.not(b) };
                            self.meeting(able, offset, wanted)
                        }
                    };
                    self.include(&mut offsets, offset, able)?;
                }
            }
            _ => return None,
        }
        self.known.insert(set, offsets.clone());
        Some(offsets)
    }

    fn include(&mut self, offsets: &mut Offsets, offset: i32, able: Id) -> Option<()> {
        if able != NONE {
            let all = offsets.entry(offset).or_insert(NONE);
            *all = self.terms.or(*all, able);
        }
        (offsets.len() <= MAX_OFFSETS).then_some(())
    }

    /// The cells of `able` that have a cell of `wanted` at `offset` from them.
    fn meeting(&mut self, able: Id, offset: i32, wanted: Id) -> Id {
        if offset == 0 {
            return self.terms.and(able, wanted);
        }
        // A fixed `able` becomes the mask of the shift.
        let fixed = self.terms.fixed_set(able);
        let board = self.terms.board;
        let pair = |cell: usize| {
            let far = cell.checked_add_signed(offset as isize)?;
            (far < Wide::CAPACITY && board.has(far)).then_some((far, cell))
        };
        let back = Direction::new(fixed.unwrap_or(board).cells().filter_map(pair));
        let met = self.terms.step(wanted, [back].into());
        if fixed.is_some() { met } else { self.terms.and(able, met) }
    }
}
