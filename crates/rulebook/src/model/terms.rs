//! Expressions over a position, each kept once.
//!
//! Beside every set stands a Boolean formula of whether some one cell is in it, in which all but
//! `&`, `|`, `^` and `-` is unknown. Sets with equal formulas are one term, however they were
//! written, and the formulas prove that one set lies within another. A truth is a set too: the
//! whole board or nothing.

use std::collections::BTreeSet;
use std::sync::Arc;

use plyscope_core::bits::{Bits, Wide};
use rustc_hash::{FxHashMap, FxHashSet};

use super::logic::{Formula, Logic};
use super::seeds::Seeding;
use crate::board::Directions;
use crate::program::fold;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Id(u32);

pub(crate) const NONE: Id = Id(0);
pub(crate) const BOARD: Id = Id(1);
/// The scope of all that follows from the position alone.
pub(crate) const ROOT: Id = Id(2);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    Set(Wide),
    Number(i32),
    /// A count for each cell.
    Seeds(Arc<[u8]>),
    Root,
    /// A chosen cell, which is also the scope of all that depends on it.
    Pick {
        outer: Id,
        among: Id,
    },
    /// The scope of one round of a `repeat`.
    Round {
        outer: Id,
    },
    /// A value that the root or a round begins with.
    Input {
        scope: Id,
        index: usize,
        sort: Sort,
    },
    /// Operands that an operation does not take are [`NONE`].
    Apply(Op, [Id; 3]),
}

/// What is known of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sort {
    /// Cells that are all in this set.
    Within(Id),
    /// At most one cell.
    Cell,
    /// A number from 0 to 255.
    Counter,
    Number,
    Seeds,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    And,
    Or,
    Xor,
    Without,
    /// The truth that a set has a cell.
    Any,
    Step(Arc<Directions>),
    /// A number of steps that is known only in play.
    Steps(Arc<Directions>),
    /// From the first operand through the second, and one cell more.
    Ray(Arc<Directions>),
    /// From the first operand, within the second.
    Flood(Arc<Directions>),
    /// The union of those of these sets that the operand covers.
    Match(Arc<BTreeSet<Wide>>),
    Less,
    Equal,
    Count,
    Groups(Arc<Directions>),
    Largest(Arc<Directions>),
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    /// One of two numbers, by a truth.
    Choose,
    Seeds(Seeding),
}

#[derive(Clone, Debug)]
struct Facts {
    term: Term,
    /// The innermost pick or round that it depends on.
    scope: Id,
    /// The longest chain of terms below it.
    height: usize,
    formula: Formula,
    is_single: bool,
    /// The least and the greatest value, if it is a number.
    range: Option<(i32, i32)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Terms {
    facts: Vec<Facts>,
    ids: FxHashMap<Term, Id>,
    by_formula: FxHashMap<(Formula, Id), Id>,
    logic: Logic,
    pub(crate) board: Wide,
    pub(crate) greatest_height: usize,
}

impl Terms {
    pub(crate) fn new(board: Wide) -> Self {
        let mut terms = Self {
            facts: Vec::new(),
            ids: FxHashMap::default(),
            by_formula: FxHashMap::default(),
            logic: Logic::new(),
            board,
            greatest_height: 0,
        };
        terms.add(Term::Set(Wide::EMPTY), Formula::FALSE);
        terms.add(Term::Set(board), Formula::TRUE);
        terms.add(Term::Root, Formula::FALSE);
        terms
    }

    pub(crate) fn len(&self) -> usize {
        self.facts.len()
    }

    fn facts(&self, id: Id) -> &Facts {
        &self.facts[id.0 as usize]
    }

    pub(crate) fn term(&self, id: Id) -> &Term {
        &self.facts(id).term
    }

    pub(crate) fn scope(&self, id: Id) -> Id {
        self.facts(id).scope
    }

    /// Whether the set never has two cells.
    pub(crate) fn is_single(&self, id: Id) -> bool {
        self.facts(id).is_single
    }

    pub(crate) fn range(&self, id: Id) -> (i32, i32) {
        self.facts(id).range.unwrap_or_default()
    }

    pub(crate) fn fixed_set(&self, id: Id) -> Option<Wide> {
        if let Term::Set(set) = self.term(id) { Some(*set) } else { None }
    }

    pub(crate) fn fixed_number(&self, id: Id) -> Option<i32> {
        if let Term::Number(number) = self.term(id) { Some(*number) } else { None }
    }

    /// `scope` and the scopes around it, innermost first. An inner scope has the greater `Id`.
    pub(crate) fn scopes(&self, scope: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(scope), |&scope| match self.term(scope) {
            Term::Pick { outer, .. } | Term::Round { outer } => Some(*outer),
            _ => None,
        })
    }

    /// Visits each of the `roots` and all the terms that they are made of, once.
    pub(crate) fn visit(&self, roots: &[Id], mut visit: impl FnMut(Id)) {
        let (mut open, mut seen) = (roots.to_vec(), FxHashSet::default());
        while let Some(id) = open.pop() {
            if seen.insert(id) {
                visit(id);
                match self.term(id) {
                    Term::Apply(_, operands) => open.extend(operands),
                    Term::Pick { among, .. } => open.push(*among),
                    _ => {}
                }
            }
        }
    }

    /// Whether every cell of `part` is sure to be in `whole`.
    pub(crate) fn is_within(&mut self, part: Id, whole: Id) -> bool {
        let (part, whole) = (self.facts(part).formula, self.facts(whole).formula);
        self.logic.without(part, whole) == Some(Formula::FALSE)
    }

    pub(crate) fn set(&mut self, cells: Wide) -> Id {
        self.intern(Term::Set(cells))
    }

    pub(crate) fn number(&mut self, number: i32) -> Id {
        self.intern(Term::Number(number))
    }

    pub(crate) fn and(&mut self, a: Id, b: Id) -> Id {
        self.binary(Op::And, a, b)
    }

    pub(crate) fn or(&mut self, a: Id, b: Id) -> Id {
        self.binary(Op::Or, a, b)
    }

    pub(crate) fn without(&mut self, a: Id, b: Id) -> Id {
        self.binary(Op::Without, a, b)
    }

    pub(crate) fn not(&mut self, a: Id) -> Id {
        self.without(BOARD, a)
    }

    pub(crate) fn any(&mut self, a: Id) -> Id {
        self.binary(Op::Any, a, NONE)
    }

    /// The truth that a number is from 0 to 255.
    pub(crate) fn fits_counter(&mut self, number: Id) -> Id {
        let [least, greatest] = [0, u8::MAX.into()].map(|limit| self.number(limit));
        let below = self.binary(Op::Less, number, least);
        let above = self.binary(Op::Less, greatest, number);
        let outside = self.or(below, above);
        self.not(outside)
    }

    pub(crate) fn step(&mut self, from: Id, ways: Directions) -> Id {
        self.binary(Op::Step(ways.into()), from, NONE)
    }

    pub(crate) fn binary(&mut self, op: Op, a: Id, b: Id) -> Id {
        self.apply(op, [a, b, NONE])
    }

    /// The simplest known term for an operation.
    pub(crate) fn apply(&mut self, mut op: Op, mut operands: [Id; 3]) -> Id {
        if matches!(op, Op::And | Op::Or | Op::Xor | Op::Equal | Op::Add | Op::Multiply) {
            operands[..2].sort_unstable();
        }
        let [a, b, c] = operands;
        if let Some(&known) = self.ids.get(&Term::Apply(op.clone(), operands)) {
            return known;
        }
        let is_fixed = |id: Id| matches!(self.term(id), Term::Set(_) | Term::Number(_));
        if let (Op::Seeds(op), Term::Seeds(seeds)) = (&op, self.term(a))
            && let Some(cells) = self.fixed_set(b).filter(|_| is_fixed(c))
        {
            return self.intern(op.fold(seeds, self.board, cells, self.range(c).0));
        }
        if operands.into_iter().all(is_fixed) {
            let sets = operands.map(|id| self.fixed_set(id).unwrap_or_default());
            let (set, number) = fold(&op, self.board, sets, operands.map(|id| self.range(id).0));
            let is_number = self.range_of(&op, operands).is_some();
            return if is_number { self.number(number) } else { self.set(set) };
        }
        let (a_range, b_range) = (self.range(a), self.range(b));
        match op {
            Op::Any => {
                let picks: Vec<Id> = self.scopes(self.scope(a)).collect();
                let mut picks = picks.into_iter();
                if picks
                    .any(|id| matches!(self.term(id), Term::Pick { .. }) && self.is_within(id, a))
                {
                    return BOARD;
                }
            }
            Op::Steps(_) | Op::Ray(_) | Op::Flood(_) if a == NONE => return NONE,
            Op::Seeds(Seeding::Add | Seeding::Clear) if b == NONE => return a,
            Op::Seeds(Seeding::Count) if b == NONE => return self.number(0),
            Op::Choose if a == BOARD || b == c => return b,
            Op::Choose if a == NONE => return c,
            Op::Less if a_range.1 < b_range.0 => return BOARD,
            Op::Less if a_range.0 >= b_range.1 => return NONE,
            Op::And => {
                for (kept, other) in [(a, b), (b, a)] {
                    if let Term::Apply(Op::Without, [BOARD, dropped, _]) = *self.term(other) {
                        (op, operands) = (Op::Without, [kept, dropped, NONE]);
                    }
                }
            }
            _ => {}
        }
        self.intern(Term::Apply(op, operands))
    }

    pub(crate) fn intern(&mut self, term: Term) -> Id {
        if let Some(&known) = self.ids.get(&term) {
            return known;
        }
        let formula = self.formula_of(&term).unwrap_or_else(|| self.logic.unknown(Formula::TRUE));
        if let Term::Apply(Op::And | Op::Or | Op::Xor | Op::Without, [a, b, _]) = term {
            // An equal set serves only if all that it depends on is in scope here.
            let scopes = self.scopes(self.scope(a).max(self.scope(b)));
            let equal = scopes.filter_map(|scope| self.by_formula.get(&(formula, scope))).last();
            if let Some(&equal) = equal {
                self.facts[equal.0 as usize].is_single |= self.is_single_term(&term);
                self.ids.insert(term, equal);
                return equal;
            }
        }
        self.add(term, formula)
    }

    fn add(&mut self, term: Term, formula: Formula) -> Id {
        let id = Id(self.facts.len() as u32);
        let (scope, height, range) = match &term {
            Term::Set(_) | Term::Seeds(_) | Term::Root => (ROOT, 0, None),
            Term::Number(number) => (ROOT, 0, Some((*number, *number))),
            Term::Pick { among, .. } => (id, self.facts(*among).height + 1, None),
            Term::Round { .. } => (id, 0, None),
            Term::Input { scope, sort: Sort::Counter, .. } => {
                (*scope, 0, Some((0, u8::MAX.into())))
            }
            Term::Input { scope, sort: Sort::Number, .. } => {
                (*scope, 0, Some((i32::MIN, i32::MAX)))
            }
            Term::Input { scope, .. } => (*scope, 0, None),
            Term::Apply(op, operands) => (
                operands.iter().map(|&id| self.scope(id)).fold(ROOT, Id::max),
                operands.iter().map(|&id| self.facts(id).height).fold(0, usize::max) + 1,
                self.range_of(op, *operands),
            ),
        };
        self.greatest_height = self.greatest_height.max(height);
        if range.is_none() && !matches!(term, Term::Root | Term::Round { .. }) {
            self.by_formula.entry((formula, scope)).or_insert(id);
        }
        let is_single = self.is_single_term(&term);
        self.ids.insert(term.clone(), id);
        self.facts.push(Facts { term, scope, height, formula, is_single, range });
        id
    }

    fn formula_of(&mut self, term: &Term) -> Option<Formula> {
        let formula = |id: Id| self.facts[id.0 as usize].formula;
        let within = match *term {
            Term::Apply(ref op, [a, b, _]) => match op {
                Op::And => return self.logic.and(formula(a), formula(b)),
                Op::Or => return self.logic.or(formula(a), formula(b)),
                Op::Xor => return self.logic.xor(formula(a), formula(b)),
                Op::Without => return self.logic.without(formula(a), formula(b)),
                // No direction leads from a cell to itself.
                Op::Step(_) if self.is_single(a) => self.logic.not(formula(a))?,
                Op::Match(_) => formula(a),
                Op::Flood(_) => formula(b),
                _ => return None,
            },
            Term::Pick { among: set, .. } | Term::Input { sort: Sort::Within(set), .. } => {
                formula(set)
            }
            _ => return None,
        };
        Some(self.logic.unknown(within))
    }

    fn is_single_term(&self, term: &Term) -> bool {
        match term {
            Term::Set(cells) => cells.count() <= 1,
            Term::Pick { .. } | Term::Input { sort: Sort::Cell, .. } => true,
            Term::Apply(Op::Seeds(Seeding::Landing(_)), _) => true,
            Term::Apply(Op::And, [a, b, _]) => self.is_single(*a) || self.is_single(*b),
            Term::Apply(Op::Without, [a, ..]) => self.is_single(*a),
            Term::Apply(Op::Step(ways) | Op::Steps(ways), [a, ..]) => {
                ways.len() == 1 && self.is_single(*a)
            }
            _ => false,
        }
    }

    fn range_of(&self, op: &Op, operands: [Id; 3]) -> Option<(i32, i32)> {
        let [a, b, c] = operands.map(|id| self.range(id));
        let reach = |(low, high): (i32, i32)| low.saturating_abs().max(high.saturating_abs());
        Some(match op {
            Op::Count | Op::Groups(_) | Op::Largest(_) => (0, self.board.count() as i32),
            Op::Seeds(Seeding::Count) => (0, u8::MAX.into()),
            Op::Add => (a.0.saturating_add(b.0), a.1.saturating_add(b.1)),
            Op::Subtract => (a.0.saturating_sub(b.1), a.1.saturating_sub(b.0)),
            Op::Multiply => {
                let corners = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)];
                let products = corners.map(|(a, b)| a.saturating_mul(b));
                (products.into_iter().min()?, products.into_iter().max()?)
            }
            Op::Divide => (a.0.min(-reach(a)), reach(a)),
            Op::Remainder => (0, reach(b)),
            Op::Choose => (b.0.min(c.0), b.1.max(c.1)),
            _ => return None,
        })
    }
}
