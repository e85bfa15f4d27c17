//! Writes a condition as sets of cells, of which a player must hold one whole: its disjunctive
//! normal form. That fits `line` and `shape`, a goal such as `mine & row(1)`, and any union,
//! intersection or step of those.

use std::rc::Rc;

use plyscope_core::bits::{Bits, Wide};
use rustc_hash::FxHashMap;

use crate::model::Model;
use crate::model::terms::{Id, Op, Term};

/// No condition is written as more sets than this.
const MAX_SETS: usize = 4096;
/// Nor does one intersection join more pairs of them, in all its cells.
const MAX_PAIRS: usize = 1 << 15;

/// For each cell, the sets that put it into a term.
type Covers = Rc<[Rc<[Wide]>]>;

/// The sets of which the player to move, or else the other, holds one exactly if `test` holds.
pub(super) fn covers(model: &Model, test: Id, theirs: bool) -> Option<Vec<Wide>> {
    let mut writer = Writer { model, theirs, known: FxHashMap::default() };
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

fn bounded(sets: Vec<Wide>) -> Option<Rc<[Wide]>> {
    (sets.len() <= MAX_SETS).then(|| minimal(sets).into())
}

fn product(sets: &[Wide], others: &[Wide]) -> Option<Rc<[Wide]>> {
    let unions = sets.iter().flat_map(|&set| others.iter().map(move |&other| set | other));
    bounded(unions.take(MAX_SETS + 1).collect())
}

struct Writer<'a> {
    model: &'a Model,
    theirs: bool,
    known: FxHashMap<Id, Covers>,
}

impl Writer<'_> {
    fn is_stones(&self, id: Id) -> bool {
        let slots = &self.model.position.slots;
        let (own, other) = (slots[usize::from(self.theirs)], slots[usize::from(!self.theirs)]);
        match self.model.parsed.names.neutral.is_empty() {
            true => id == own,
            false => {
                matches!(*self.model.terms.term(id), Term::Apply(Op::Without, [a, b, _]) if (a, b) == (own, other))
            }
        }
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
                bounded([self.truth(a)?, self.truth(b)?].concat())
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
            _ if self.is_stones(id) => self.by_cell(|cell| Some([Wide::bit(cell)].into()))?,
            Term::Set(cells) => self.by_cell(|cell| always_if(cells.has(cell)))?,
            Term::Apply(op, [a, b, _]) => {
                let (first, second) = (self.term(*a)?, self.term(*b)?);
                match op {
                    Op::And => {
                        let pairs = (0..first.len()).map(|at| first[at].len() * second[at].len());
                        (pairs.sum::<usize>() <= MAX_PAIRS).then_some(())?;
                        self.by_cell(|cell| product(&first[cell], &second[cell]))?
                    }
                    Op::Or => {
                        self.by_cell(|cell| bounded([&*first[cell], &second[cell]].concat()))?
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
                        let all = bounded(all)?;
                        self.by_cell(|_| Some(all.clone()))?
                    }
                    Op::Step(ways) => {
                        let mut reached = vec![Vec::new(); first.len()];
                        for &(from, to) in ways.iter().flat_map(|way| way.0.iter()) {
                            reached[to].extend(&*first[from]);
                        }
                        reached.into_iter().map(bounded).collect::<Option<_>>()?
                    }
                    Op::Match(sets) => {
                        let mut matched = vec![Vec::new(); first.len()];
                        for set in sets.iter() {
                            let whole =
                                set.cells().try_fold(Rc::from([Wide::EMPTY]), |all, cell| {
                                    product(&all, &first[cell])
                                })?;
                            set.cells().for_each(|cell| matched[cell].extend(&*whole));
                        }
                        matched.into_iter().map(bounded).collect::<Option<_>>()?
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
