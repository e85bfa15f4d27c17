//! The value of a term.

use rustc_hash::FxHashSet;

use super::words::Set;
use super::{Lowering, place};
use crate::model::state::{EXTRA_TURN, SEEDS};
use crate::model::terms::{BOARD, Id, Op, Sort, Term};
use crate::program::code::{Binary, Value, Width};
use crate::program::kernels::shifts;
use crate::read::PLANES;

#[derive(Clone, PartialEq)]
pub(super) enum Held {
    /// Cells, or else seeds.
    Set(Set),
    /// The whole board if the word is not 0, and otherwise nothing.
    Truth(Value),
    /// Of 32 bits, with its sign extended.
    Number(Value),
}

impl Lowering<'_> {
    pub(super) fn set(&mut self, id: Id) -> Set {
        let held = self.value(id);
        self.as_set(held)
    }

    fn as_set(&mut self, held: Held) -> Set {
        match held {
            Held::Set(set) => set,
            Held::Truth(holds) => {
                self.by_word(|this, index| this.code.select(holds, this.board[index], 0))
            }
            Held::Number(_) => unreachable!("the model gives no number for a set"),
        }
    }

    /// The word of a number, or one that is 0 just if a set is empty.
    pub(super) fn word(&mut self, id: Id) -> Value {
        match self.value(id) {
            Held::Set(set) => self.any(&set),
            Held::Truth(word) | Held::Number(word) => word,
        }
    }

    pub(super) fn value(&mut self, id: Id) -> Held {
        if let Some(known) = self.known.get(&id) {
            return known.clone();
        }
        let held = match *self.terms.term(id) {
            Term::Set(cells) => Held::Set(self.fixed(cells)),
            Term::Number(number) => Held::Number(self.code.constant(i64::from(number) as u64)),
            Term::Input { index, .. } => self.input(index),
            Term::Apply(ref op, operands) => self.apply(id, op, operands),
            _ => unreachable!("a pick is bound before it is used"),
        };
        self.learn(id, held.clone());
        held
    }

    /// A slot of the position. The inputs of a round are bound, and never come here.
    fn input(&mut self, slot: usize) -> Held {
        let position = self.code.parameter(0);
        let offset = match slot {
            ..PLANES => {
                return Held::Set(self.by_word(|this, index| {
                    let offset = slot * this.shape.set + 8 * index;
                    this.code.load(place(position, offset, Width::Bits64), this.board[index])
                }));
            }
            SEEDS => return Held::Set(self.load_seeds()),
            EXTRA_TURN => self.shape.turn() + 1,
            _ => self.shape.counters() + slot - PLANES,
        };
        Held::Number(self.code.load(place(position, offset, Width::Bits8), 0xff))
    }

    pub(super) fn is_number_input(&self, id: Id) -> bool {
        matches!(self.terms.term(id), Term::Input { sort: Sort::Counter | Sort::Number, .. })
    }

    /// The words that a pick or an input is passed in.
    pub(super) fn words_of(&self, id: Id) -> usize {
        match self.terms.term(id) {
            _ if self.is_number_input(id) => 1,
            Term::Input { sort: Sort::Seeds, .. } => self.shape.lanes.len(),
            _ => self.board.len(),
        }
    }

    fn apply(&mut self, id: Id, op: &Op, [a, b, c]: [Id; 3]) -> Held {
        match op {
            Op::And => match self.cell_in_match(a, b).or_else(|| self.cell_in_match(b, a)) {
                Some(cell) => Held::Set(cell),
                None => self.boolean(Binary::And, a, b),
            },
            Op::Equal
                if let Some(holds) = self.one_group(a, b).or_else(|| self.one_group(b, a)) =>
            {
                Held::Truth(holds)
            }
            Op::Or => self.boolean(Binary::Or, a, b),
            Op::Xor => self.boolean(Binary::Xor, a, b),
            Op::Without => self.boolean(Binary::AndNot, a, b),
            Op::Any => Held::Truth(match self.terms.term(a) {
                &Term::Apply(Op::Match(ref sets), [cells, ..]) => {
                    let cells = self.set(cells);
                    let anchors = self.matches(&cells, sets, false);
                    self.any(&anchors)
                }
                _ => self.word(a),
            }),
            Op::Step(_) | Op::Steps(_) | Op::Ray(_) | Op::Flood(_) | Op::Match(_) => {
                Held::Set(self.geometric(op, a, b))
            }
            Op::Count | Op::Groups(_) | Op::Largest(_) => Held::Number(self.measure(op, a)),
            Op::Seeds(op) => self.seeding(op, [a, b, c]),
            Op::Choose => {
                let [test, then, otherwise] = [a, b, c].map(|id| self.word(id));
                Held::Number(self.code.select(test, then, otherwise))
            }
            _ => {
                let [a, b] = [a, b].map(|id| self.word(id));
                match op {
                    Op::Less => Held::Truth(self.code.less(a, b)),
                    Op::Equal => Held::Truth(self.code.equal(a, b)),
                    Op::Divide | Op::Remainder => Held::Number(self.division(op, a, b)),
                    Op::Add => self.saturating(id, Binary::Add, a, b),
                    Op::Subtract => self.saturating(id, Binary::Subtract, a, b),
                    Op::Multiply => self.saturating(id, Binary::Multiply, a, b),
                    _ => unreachable!("the others are above"),
                }
            }
        }
    }

    /// `cell & line(cells, k)` and the like, by the few lines through the cell.
    fn cell_in_match(&mut self, cell: Id, matched: Id) -> Option<Set> {
        let &Term::Apply(Op::Match(ref sets), [cells, ..]) = self.terms.term(matched) else {
            return None;
        };
        // Lines that do not depend on the cell are found once for a whole loop.
        if !self.terms.is_single(cell) || self.terms.scope(matched) < self.terms.scope(cell) {
            return None;
        }
        let [cell, cells] = [cell, cells].map(|id| self.set(id));
        self.matches_through(&cell, &cells, sets)
    }

    /// `groups(cells) == 1`, by one flood.
    fn one_group(&mut self, groups: Id, number: Id) -> Option<Value> {
        let &Term::Apply(Op::Groups(ref ways), [cells, ..]) = self.terms.term(groups) else {
            return None;
        };
        if self.terms.fixed_number(number) != Some(1) || self.known.contains_key(&groups) {
            return None;
        }
        let cells = self.set(cells);
        let rest = self.without_first_group(&cells, ways);
        let [any, more] = [cells, rest].map(|set| self.any(&set));
        Some(self.code.select(more, 0, any))
    }

    /// Truths stay single words for as long as they can.
    fn boolean(&mut self, op: Binary, first: Id, second: Id) -> Held {
        match (op, self.value(first), self.value(second)) {
            (Binary::AndNot, _, Held::Truth(b)) if first == BOARD => {
                Held::Truth(self.code.equal(b, 0))
            }
            (Binary::And, Held::Truth(a), Held::Truth(b)) => Held::Truth(self.code.select(a, b, 0)),
            (Binary::AndNot, Held::Truth(a), Held::Truth(b)) => {
                Held::Truth(self.code.select(b, 0, a))
            }
            (Binary::Or, Held::Truth(a), Held::Truth(b)) => Held::Truth(self.code.or(a, b)),
            (Binary::And, Held::Truth(holds), Held::Set(set))
            | (Binary::And, Held::Set(set), Held::Truth(holds)) => {
                Held::Set(self.by_word(|this, index| this.code.select(holds, set[index], 0)))
            }
            (_, a, b) => {
                let [a, b] = [a, b].map(|held| self.as_set(held));
                Held::Set(self.wordwise(op, &a, &b))
            }
        }
    }

    fn geometric(&mut self, op: &Op, first: Id, second: Id) -> Set {
        let is_cell = self.terms.is_single(first);
        let from = self.set(first);
        match op {
            Op::Step(ways) if is_cell => self.step_of_cell(&from, ways),
            Op::Step(ways) => self.step(&from, ways),
            Op::Steps(ways) => {
                let count = self.word(second);
                let looked_up = is_cell.then(|| self.steps_of_cell(&from, ways, count)).flatten();
                looked_up.unwrap_or_else(|| self.steps(&from, ways, count))
            }
            Op::Ray(ways) => {
                let through = self.set(second);
                let rays: Vec<Set> =
                    ways.iter().map(|way| self.ray(&from, is_cell, &through, way)).collect();
                self.union(&rays)
            }
            Op::Flood(ways) => {
                let within = self.set(second);
                self.flood(&from, &within, ways)
            }
            Op::Match(sets) => self.matches(&from, sets, true),
            _ => unreachable!("it follows no geometry"),
        }
    }

    fn measure(&mut self, op: &Op, cells: Id) -> Value {
        let cells = self.set(cells);
        match op {
            Op::Groups(ways) => {
                self.fold_groups(&cells, ways, |this, groups, _| this.code.add(groups, 1))
            }
            Op::Largest(ways) => self.fold_groups(&cells, ways, |this, largest, size| {
                let is_larger = this.code.less(largest, size);
                this.code.select(is_larger, size, largest)
            }),
            _ => self.count(&cells),
        }
    }

    fn saturating(&mut self, id: Id, op: Binary, a: Value, b: Value) -> Held {
        let mut result = self.code.binary(op, a, b);
        let (least, greatest) = self.terms.range(id);
        if least == i32::MIN {
            let is_below = self.code.less(result, i64::from(least) as u64);
            result = self.code.select(is_below, i64::from(least) as u64, result);
        }
        if greatest == i32::MAX {
            let is_above = self.code.less(greatest as u64, result);
            result = self.code.select(is_above, greatest as u64, result);
        }
        Held::Number(result)
    }

    /// Euclidean division, which gives 0 for a divisor of 0 and for a quotient that does not fit.
    fn division(&mut self, op: &Op, a: Value, b: Value) -> Value {
        let code = &mut self.code;
        let divisor = code.select(b, b, 1);
        let truncated = code.divide(a, divisor);
        let product = code.multiply(truncated, divisor);
        let is_over = code.less(a, product);
        let is_negative = code.less(divisor, 0);
        let sign = code.select(is_negative, u64::MAX, 1);
        let excess = code.select(is_over, sign, 0);
        let quotient = code.subtract(truncated, excess);
        if *op == Op::Remainder {
            let product = code.multiply(quotient, divisor);
            return code.subtract(a, product);
        }
        let overflows = code.less(i32::MAX as u64, quotient);
        let quotient = code.select(overflows, 0, quotient);
        code.select(b, quotient, 0)
    }

    /// The terms among these and below them that need a loop, and are not known yet. Unlike plain
    /// values, their code is placed where they are first asked for.
    pub(super) fn looping(&self, mut open: Vec<Id>) -> Vec<Id> {
        let mut seen = FxHashSet::default();
        let mut looping = Vec::new();
        while let Some(id) = open.pop() {
            if let Term::Apply(op, operands) = self.terms.term(id)
                && !self.known.contains_key(&id)
                && seen.insert(id)
            {
                open.extend(operands);
                let loops = match op {
                    Op::Ray(ways) => ways.iter().any(|way| shifts([way]).len() > 1),
                    Op::Steps(_) | Op::Flood(_) | Op::Groups(_) | Op::Largest(_) => true,
                    _ => false,
                };
                looping.extend(loops.then_some(id));
            }
        }
        looping
    }
}
