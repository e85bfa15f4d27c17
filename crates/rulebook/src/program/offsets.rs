//! Sets that depend on a picked cell, asked about for every pick at once.
//!
//! The question is always "for which picks does this set hold the cell so many bits from the pick?"
//! and its answer is a term that no longer depends on the pick.

use std::collections::BTreeMap;

use plyscope_core::bits::{Bits, Wide};
use rustc_hash::FxHashMap;

use super::Word;
use super::kernels::{shapes, shifts};
use crate::board::Direction;
use crate::model::terms::{BOARD, Id, NONE, Op, Term, Terms};

/// With more offsets than this, a loop over the pieces is the faster way.
pub(super) const MAX_OFFSETS: usize = 24;
/// The same for slides, whose loop takes longer. A queen has 72 on 10x10.
const MAX_SLIDE_OFFSETS: usize = 80;
/// The most answers about single offsets, which nested steps multiply.
const MAX_ANSWERS: usize = 1000;

/// For each offset in bits, the picks for which a set holds the cell so far from the pick.
type Offsets = BTreeMap<i32, Id>;

/// How much of a move is followed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// Steps from the pick, and a last pick among them. Such moves are listed offset by offset.
    Steps,
    /// Also the board as the move has changed it, lines, more picks and rounds. Such moves are
    /// listed piece by piece, and each seed's games depend on that order.
    Whole,
    /// Also slides, cell by cell.
    Slides,
}

pub(super) struct Analysis<'t> {
    pub(super) terms: &'t mut Terms,
    pick: Id,
    reach: Reach,
    offsets: FxHashMap<Id, Option<Offsets>>,
    answers: FxHashMap<(Id, i32), Id>,
    truths: FxHashMap<Id, Option<Id>>,
    hopes: FxHashMap<Id, Id>,
    bounds: FxHashMap<Id, Wide>,
}

impl<'t> Analysis<'t> {
    pub(super) fn new(terms: &'t mut Terms, pick: Id, reach: Reach) -> Self {
        Self {
            terms,
            pick,
            reach,
            offsets: FxHashMap::default(),
            answers: FxHashMap::default(),
            truths: FxHashMap::default(),
            hopes: FxHashMap::default(),
            bounds: FxHashMap::default(),
        }
    }

    fn is_free(&self, id: Id) -> bool {
        self.terms.scope(id) != self.pick
    }

    /// The picks for which a truth holds.
    pub(super) fn passing(&mut self, test: Id) -> Option<Id> {
        if self.is_free(test) {
            return Some(test);
        }
        if let Some(&known) = self.truths.get(&test) {
            return known;
        }
        let passing = match self.terms.term(test).clone() {
            Term::Apply(Op::Any, [set, ..]) => self.offsets(set).map(|offsets| {
                offsets.into_values().fold(NONE, |all, able| self.terms.or(all, able))
            }),
            Term::Apply(op @ (Op::And | Op::Or | Op::Without), [a, b, _]) => self
                .passing(a)
                .and_then(|a| Some((a, self.passing(b)?)))
                .map(|(a, b)| self.terms.binary(op, a, b)),
            _ => None,
        };
        self.truths.insert(test, passing);
        passing
    }

    /// The picks for which a truth holds, and maybe more.
    pub(super) fn hopeful(&mut self, test: Id) -> Id {
        if let Some(&known) = self.hopes.get(&test) {
            return known;
        }
        let cells = match self.terms.term(test).clone() {
            Term::Apply(op @ (Op::And | Op::Or), [a, b, _]) => {
                let [a, b] = [a, b].map(|part| self.hopeful(part));
                self.terms.binary(op, a, b)
            }
            _ => self.passing(test).unwrap_or(BOARD),
        };
        self.hopes.insert(test, cells);
        cells
    }

    /// All that a set holds, if that lies at a few offsets.
    pub(super) fn offsets(&mut self, set: Id) -> Option<Offsets> {
        if let Some(known) = self.offsets.get(&set) {
            return known.clone();
        }
        let offsets = self.find_offsets(set);
        self.offsets.insert(set, offsets.clone());
        offsets
    }

    fn find_offsets(&mut self, set: Id) -> Option<Offsets> {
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
            Term::Apply(Op::Ray(ways), [from, through, _]) if self.reach == Reach::Slides => {
                for way in &*ways {
                    for start in self.offsets(from)? {
                        self.follow(way, start, through, &mut offsets)?;
                    }
                }
            }
            Term::Apply(Op::Or, [a, b, _]) => {
                for (offset, able) in self.offsets(a)?.into_iter().chain(self.offsets(b)?) {
                    self.include(&mut offsets, offset, able)?;
                }
            }
            Term::Apply(op @ (Op::And | Op::Without), [mut a, mut b, _]) => {
                if op == Op::And && self.offsets(a).is_none() {
                    std::mem::swap(&mut a, &mut b);
                }
                for (offset, able) in self.offsets(a)? {
                    let able = if self.is_free(b) {
                        let wanted = if op == Op::And { b } else { self.terms.not(b) };
                        self.meeting(able, offset, wanted)
                    } else {
                        let other = self.holding(b, offset)?;
                        self.terms.binary(op.clone(), able, other)
                    };
                    self.include(&mut offsets, offset, able)?;
                }
            }
            _ => return None,
        }
        Some(offsets)
    }

    /// Adds the ray that begins at an offset for some picks, if its way is one shift.
    fn follow(
        &mut self,
        way: &Direction,
        start: (i32, Id),
        through: Id,
        offsets: &mut Offsets,
    ) -> Option<()> {
        let [(by, sources)] = Vec::from_iter(shifts([way]))[..] else {
            return way.0.is_empty().then_some(());
        };
        let sources = self.terms.set(sources);
        let (mut offset, mut able) = start;
        loop {
            able = self.meeting(able, offset, sources);
            if !self.bound(able).any() {
                return Some(());
            }
            offset += by;
            self.include(offsets, offset, able)?;
            let passing = self.holding(through, offset)?;
            able = self.terms.and(able, passing);
        }
    }

    fn include(&mut self, offsets: &mut Offsets, offset: i32, able: Id) -> Option<()> {
        if able != NONE {
            let all = offsets.entry(offset).or_insert(NONE);
            *all = self.terms.or(*all, able);
        }
        let most = if self.reach == Reach::Slides { MAX_SLIDE_OFFSETS } else { MAX_OFFSETS };
        (offsets.len() <= most).then_some(())
    }

    /// The picks for which a set holds the cell at one offset. The set may be anywhere else too.
    fn holding(&mut self, set: Id, offset: i32) -> Option<Id> {
        if self.is_free(set) {
            return Some(self.meeting(BOARD, offset, set));
        }
        if let Some(offsets) = self.offsets(set) {
            return Some(*offsets.get(&offset).unwrap_or(&NONE));
        }
        if let Some(&known) = self.answers.get(&(set, offset)) {
            return Some(known);
        }
        if self.reach == Reach::Steps || self.answers.len() > MAX_ANSWERS {
            return None;
        }
        let Term::Apply(op, [a, b, _]) = self.terms.term(set).clone() else { return None };
        let mut answer = NONE;
        match op {
            Op::And | Op::Or | Op::Xor | Op::Without => {
                let first = self.holding(a, offset)?;
                let second = self.holding(b, offset)?;
                answer = self.terms.binary(op, first, second);
            }
            Op::Any => {
                let passing = self.passing(set)?;
                answer = self.meeting(passing, offset, BOARD);
            }
            Op::Step(ways) => {
                for (by, sources) in shifts(&*ways) {
                    let part = self.covering(a, offset - by, sources, &[0])?;
                    answer = self.terms.or(answer, part);
                }
            }
            Op::Match(sets) => {
                let shapes = shapes(&sets);
                if shapes.keys().map(Vec::len).sum::<usize>() > MAX_OFFSETS {
                    return None;
                }
                for (shape, anchors) in shapes {
                    for &member in &shape {
                        let part = self.covering(a, offset - member, anchors, &shape)?;
                        answer = self.terms.or(answer, part);
                    }
                }
            }
            _ => return None,
        }
        self.answers.insert((set, offset), answer);
        Some(answer)
    }

    /// The picks that have one of `anchors` at `offset`, and a set on the whole shape from there.
    fn covering(&mut self, set: Id, offset: i32, anchors: Wide, shape: &[i32]) -> Option<Id> {
        let anchors = self.terms.set(anchors);
        let mut able = self.meeting(BOARD, offset, anchors);
        for &member in shape {
            if able != NONE {
                let holding = self.holding(set, offset + member)?;
                able = self.terms.and(able, holding);
            }
        }
        Some(able)
    }

    /// Each cell of `from` with the one at `offset` from it, if the board has that.
    fn pairs(&self, from: Wide, offset: i32) -> impl Iterator<Item = (usize, usize)> + use<> {
        let board = self.terms.board;
        from.cells().filter_map(move |cell| {
            let far = cell.checked_add_signed(offset as isize)?;
            board.has(far).then_some((cell, far))
        })
    }

    /// The cell at `offset` from the pick.
    pub(super) fn cell_at(&mut self, offset: i32) -> Id {
        if offset == 0 {
            return self.pick;
        }
        let way = Direction::new(self.pairs(self.terms.board, offset));
        self.terms.step(self.pick, [way].into())
    }

    /// The cells of `able` that have a cell of `wanted` at `offset` from them.
    fn meeting(&mut self, able: Id, offset: i32, wanted: Id) -> Id {
        if offset == 0 {
            return self.terms.and(able, wanted);
        }
        // A fixed `able` becomes the mask of the shift.
        let fixed = self.terms.fixed_set(able);
        let pairs = self.pairs(fixed.unwrap_or(self.terms.board), offset);
        let back = Direction::new(pairs.map(|(cell, far)| (far, cell)));
        let met = self.terms.step(wanted, [back].into());
        if fixed.is_some() { met } else { self.terms.and(able, met) }
    }

    /// The cells that a set may have in any position.
    pub(super) fn bound(&mut self, set: Id) -> Wide {
        if let Some(&known) = self.bounds.get(&set) {
            return known;
        }
        let bound = match self.terms.term(set).clone() {
            Term::Set(cells) => cells,
            Term::Apply(Op::And, [a, b, _]) => self.bound(a) & self.bound(b),
            Term::Apply(Op::Or, [a, b, _]) => self.bound(a) | self.bound(b),
            Term::Apply(Op::Without, [a, ..]) => self.bound(a),
            Term::Apply(Op::Step(ways), [a, ..]) => {
                let from = self.bound(a);
                let shifts = shifts(&*ways).into_iter();
                shifts.fold(Wide::EMPTY, |all, (by, sources)| all | (from & sources).moved(by))
            }
            _ => self.terms.board,
        };
        self.bounds.insert(set, bound);
        bound
    }
}
