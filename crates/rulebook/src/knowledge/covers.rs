//! Writes a condition as sets of cells, of which a player must hold one whole: its disjunctive
//! normal form. That fits `line` and `shape`, a goal such as `mine & row(1)`, and any union,
//! intersection or step of those.

use std::cell::Cell;
use std::rc::Rc;

use plyscope_core::bits::{Bits, Wide};
use rustc_hash::FxHashMap;

use crate::model::Model;
use crate::model::terms::{Id, Op, Term};

/// No condition is written as more sets than this.
const MAX_SETS: usize = 4096;
/// The limit on all the sets that are written on the way, each list counted with its comparisons.
const MAX_WORK: usize = 1 << 21;

/// For each cell, the sets that put it into a term.
type Covers = Rc<[Rc<[Wide]>]>;

/// The sets of which the player to move, or else the other, holds one exactly if `test` holds.
pub(super) fn covers(model: &Model, test: Id, theirs: bool) -> Option<Vec<Wide>> {
    let mut writer = Writer { model, theirs, known: FxHashMap::default(), work: Cell::new(0) };
    Some(writer.truth(test)?.to_vec())
}

/// Whether whoever holds one of `sets` holds one of `others`.
pub(super) fn imply(sets: &[Wide], others: &[Wide]) -> bool {
    sets.iter().all(|&set| others.iter().any(|&other| !(other & !set).any()))
}

/// The sets that contain no other.
pub(super) fn minimal(mut sets: Vec<Wide>) -> Vec<Wide> {
    sets.sort_by_cached_key(|set| (set.count(), *set));
    sets.dedup();
    let mut kept: Vec<Wide> = Vec::new();
    for equally_large in sets.chunk_by(|a, b| a.count() == b.count()) {
        let smaller = kept.len();
        for &set in equally_large {
            if !imply(&[set], &kept[..smaller]) {
                kept.push(set);
            }
        }
    }
    kept
}

struct Writer<'a> {
    model: &'a Model,
    theirs: bool,
    known: FxHashMap<Id, Covers>,
    work: Cell<usize>,
}

impl Writer<'_> {
    fn bounded(&self, sets: Vec<Wide>) -> Option<Rc<[Wide]>> {
        self.work.set(self.work.get() + sets.len() * (1 + sets.len() / 32));
        (sets.len() <= MAX_SETS && self.work.get() <= MAX_WORK).then(|| minimal(sets).into())
    }

    fn product(&self, sets: &[Wide], others: &[Wide]) -> Option<Rc<[Wide]>> {
        let unions = sets.iter().flat_map(|&set| others.iter().map(move |&other| set | other));
        self.bounded(unions.take(MAX_SETS + 1).collect())
    }

    fn by_cell(&self, sets: impl Fn(usize) -> Option<Rc<[Wide]>>) -> Option<Covers> {
        let board = &self.model.board;
        (0..board.names.len())
            .map(|cell| if board.cells.has(cell) { sets(cell) } else { Some(Rc::default()) })
            .collect()
    }

    /// As [`term`](Self::term), but once for all cells, as a truth is the same in each.
    fn truth(&mut self, id: Id) -> Option<Rc<[Wide]>> {
        let terms = &self.model.terms;
        let is_any = |id| matches!(terms.term(id), Term::Apply(Op::Any, _));
        match *terms.term(id) {
            Term::Apply(Op::Or, [a, b, _]) if is_any(a) || is_any(b) => {
                let both = [self.truth(a)?, self.truth(b)?].concat();
                self.bounded(both)
            }
            _ => Some(self.term(id)?[self.model.board.cells.cells().next()?].clone()),
        }
    }

    fn term(&mut self, id: Id) -> Option<Covers> {
        if let Some(known) = self.known.get(&id) {
            return Some(known.clone());
        }
        let always_if = |holds: bool| Some(Rc::from_iter(holds.then_some(Wide::EMPTY)));
        let terms = &self.model.terms;
        let covers = match terms.term(id) {
            _ if self.model.is_stones(id, self.theirs) => {
                self.by_cell(|cell| Some([Wide::bit(cell)].into()))?
            }
            Term::Set(cells) => self.by_cell(|cell| always_if(cells.has(cell)))?,
            Term::Apply(op, [a, b, _]) => {
                let (first, second) = (self.term(*a)?, self.term(*b)?);
                match op {
                    Op::And => self.by_cell(|cell| self.product(&first[cell], &second[cell]))?,
                    Op::Or => {
                        self.by_cell(|cell| self.bounded([&*first[cell], &second[cell]].concat()))?
                    }
                    Op::Without => {
                        let dropped = terms.fixed_set(*b)?;
                        let kept = |cell| if dropped.has(cell) { &[][..] } else { &first[cell] };
                        self.by_cell(|cell| Some(kept(cell).into()))?
                    }
                    Op::Any => {
                        let mut all = first.concat();
                        all.sort();
                        all.dedup();
                        let all = self.bounded(all)?;
                        self.by_cell(|_| Some(all.clone()))?
                    }
                    Op::Step(ways) => {
                        let mut reached = vec![Vec::new(); first.len()];
                        for &(from, to) in ways.iter().flat_map(|way| way.0.iter()) {
                            reached[to].extend(&*first[from]);
                        }
                        reached.into_iter().map(|sets| self.bounded(sets)).collect::<Option<_>>()?
                    }
                    Op::Match(sets) => {
                        let mut matched = vec![Vec::new(); first.len()];
                        for set in sets.iter() {
                            let whole =
                                set.cells().try_fold(Rc::from([Wide::EMPTY]), |all, cell| {
                                    self.product(&all, &first[cell])
                                })?;
                            set.cells().for_each(|cell| matched[cell].extend(&*whole));
                        }
                        matched.into_iter().map(|sets| self.bounded(sets)).collect::<Option<_>>()?
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        self.known.insert(id, covers.clone());
        Some(covers)
    }
}
