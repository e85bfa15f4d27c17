//! Routines that make positions and judge them.

use super::values::Held;
use super::{Lowering, place};
use crate::model::state::{EXTRA_TURN, SEEDS, SLOTS, counter_slot};
use crate::model::terms::{Id, NONE};
use crate::program::code::{Code, Value, Variable, Width};
use crate::program::plan::{Branch, Plans, Side};
use crate::read::{MAX_COUNTERS, PLANES};

/// `(position, result)`: stores the term's value as a bitboard, or a number in its lowest word.
pub(in crate::program) fn formula(plans: &Plans, term: Id) -> Code {
    let mut lowering = Lowering::new(&plans.terms, &plans.shape);
    let result = lowering.code.parameter(1);
    let set = match lowering.value(term) {
        Held::Number(number) => vec![number],
        _ => lowering.set(term),
    };
    lowering.store_set(result, 0, &set);
    lowering.end(result);
    lowering.finish()
}

/// `(position)`, as the last player to move sees it: one more than the index of the first ending
/// that holds, or 0.
pub(in crate::program) fn judge(plans: &Plans, side: &Side) -> Code {
    let mut lowering = Lowering::new(&plans.terms, &plans.shape);
    let ending = lowering.ending(&side.tests);
    lowering.end(ending);
    lowering.finish()
}

/// `(position, move, next, judge)`: stores the position after a direct move, with its ending
/// unless `judge` is 0.
pub(in crate::program) fn play(plans: &Plans, side: &Side) -> Code {
    let mut lowering = Lowering::new(&plans.terms, &plans.shape);
    let [legal, next, judge] = [1, 2, 3].map(|index| lowering.code.parameter(index));
    let branches = side.branches.clone().map(|number| (number, plans.branch(number)));
    let (again, turning) =
        branches.filter(|(_, branch)| branch.picks.is_some()).partition(|(_, branch)| branch.again);
    for (again, branches) in [(true, again), (false, turning)] {
        let branches: Vec<(u32, &Branch)> = branches;
        if branches.is_empty() {
            continue;
        }
        lowering.block(|this, other| {
            if again {
                let number = this.branch_number(plans);
                let is_one = branches.iter().fold(this.code.constant(0), |any, branch| {
                    let is_this = this.code.equal(number, u64::from(branch.0));
                    this.code.or(any, is_this)
                });
                this.code.leave_unless(is_one, other);
            }
            let mut slots = this.after(plans, &branches);
            let turn = this.store_position(next, &slots, again);
            let is_plain = this.code.equal(judge, 0);
            this.code.return_if(is_plain, 0);
            this.forget(0);
            slots[EXTRA_TURN] = Held::Number(this.code.constant(again.into()));
            for (&input, held) in plans.inputs.iter().zip(slots) {
                if input != NONE {
                    this.learn(input, held);
                }
            }
            let ending = this.ending(&side.tests);
            let ending = this.code.shift_left(ending, 16);
            let turn = this.code.or(turn, ending);
            this.code.store(place(next, this.shape.turn(), Width::Bits32), turn);
            if again {
                this.code.return_if(judge, 0);
            }
        });
    }
    lowering.end(legal);
    lowering.finish()
}

impl Lowering<'_> {
    fn ending(&mut self, tests: &[Id]) -> Value {
        let first = self.code.variable(0);
        self.block(|this, done| {
            for (number, &test) in (1..).zip(tests) {
                let holds = this.word(test);
                let ending = this.code.select(holds, number, 0);
                this.code.write(first, ending);
                if number < tests.len() as u64 {
                    this.code.leave_if(holds, done);
                }
            }
        });
        self.code.read(first, 0xffff)
    }

    fn branch_number(&mut self, plans: &Plans) -> Value {
        self.code.and(self.code.parameter(1), (1 << plans.layout.branch_bits) - 1)
    }

    /// The slots that a leaf gives. That of the extra turn is left at 0.
    pub(super) fn slots(&mut self, slots: &[Id; SLOTS]) -> Vec<Held> {
        let slot = |(index, &id): (usize, &Id)| match index {
            SEEDS if id == NONE => Held::Set(Vec::new()),
            ..PLANES | SEEDS => Held::Set(self.set(id)),
            EXTRA_TURN => Held::Number(self.code.constant(0)),
            _ => Held::Number(self.word(id)),
        };
        slots.iter().enumerate().map(slot).collect()
    }

    /// The same for a direct move, with its picks taken from its code.
    fn effect(&mut self, plans: &Plans, branch: &Branch) -> Vec<Held> {
        let kept = self.learnt.len();
        for (index, &pick) in branch.picks.iter().flatten().enumerate() {
            let shift = u64::from(plans.layout.shift(index));
            let cell = self.code.shift_right(self.code.parameter(1), shift);
            let cell = self.code.and(cell, (1 << plans.layout.cell_bits) - 1);
            let cell = self.only(cell);
            self.learn(pick, Held::Set(cell));
        }
        let slots = self.slots(&branch.slots);
        self.forget(kept);
        slots
    }

    /// The planes and counters after the move, which is of one of these branches.
    fn after(&mut self, plans: &Plans, branches: &[(u32, &Branch)]) -> Vec<Held> {
        // Branches often differ only in which moves they allow, as for each of some directions.
        let mut distinct = Vec::new();
        let mut last = None;
        for &(number, branch) in branches {
            let is_plain = self.looping(branch.slots.into()).is_empty();
            let effect = is_plain.then(|| self.effect(plans, branch));
            if effect.is_none() || effect != last {
                distinct.push((number, branch));
            }
            last = effect;
        }
        if let [(_, branch)] = distinct[..] {
            return self.effect(plans, branch);
        }
        let used = |slot: usize| plans.inputs[slot] != NONE;
        let words = |slot: usize| match slot {
            ..PLANES => self.board.len(),
            SEEDS => self.shape.lanes.len(),
            _ => 1,
        };
        let words: Vec<usize> = (0..SLOTS).map(words).collect();
        let variables: Vec<Vec<Variable>> = words
            .iter()
            .map(|&words| (0..words).map(|_| self.code.variable(0)).collect())
            .collect();
        self.dispatch(plans, &distinct, &variables);
        let read = |(slot, variable): (usize, &Vec<Variable>)| match (slot, used(slot)) {
            (..PLANES, true) => Held::Set(self.read_set(variable)),
            (..PLANES, false) => Held::Set(self.set(NONE)),
            (SEEDS, _) => {
                Held::Set(variable.iter().map(|&word| self.code.read(word, !0)).collect())
            }
            (_, true) => Held::Number(self.code.read(variable[0], 0xff)),
            (_, false) => Held::Number(self.code.constant(0)),
        };
        variables.iter().enumerate().map(read).collect()
    }

    /// Finds the last of the branches whose number is not above the move's, and writes its effect.
    fn dispatch(&mut self, plans: &Plans, branches: &[(u32, &Branch)], out: &[Vec<Variable>]) {
        if let [(_, branch)] = branches {
            for (variable, held) in out.iter().zip(self.effect(plans, branch)) {
                match held {
                    Held::Set(set) => self.write_set(variable, &set),
                    Held::Truth(word) | Held::Number(word) => self.code.write(variable[0], word),
                }
            }
            return;
        }
        let (low, high) = branches.split_at(branches.len() / 2);
        self.block(|this, done| {
            let number = this.branch_number(plans);
            let is_low = this.code.less(number, u64::from(high[0].0));
            this.block(|this, other| {
                this.code.leave_unless(is_low, other);
                this.dispatch(plans, low, out);
                this.code.leave_if(1, done);
            });
            this.dispatch(plans, high, out);
        });
    }

    /// Stores a position in which no ending holds, as the next player to move sees it. Gives the
    /// word of its side to move and its extra turn.
    pub(super) fn store_position(&mut self, address: Value, slots: &[Held], again: bool) -> Value {
        let mut counters = self.code.constant(0);
        let players = self.shape.players as u64;
        for (slot, held) in slots[..EXTRA_TURN].iter().enumerate() {
            let target = match slot {
                _ if again || players > 2 => slot,
                0 | 1 => 1 - slot,
                ..PLANES => slot,
                _ => counter_slot((slot - PLANES) % MAX_COUNTERS, slot < PLANES + MAX_COUNTERS),
            };
            match held {
                Held::Set(set) => self.store_set(address, target * self.shape.set, set),
                Held::Truth(word) | Held::Number(word) => {
                    let byte = self.code.shift_left(*word, 8 * (target - PLANES) as u64);
                    counters = self.code.or(counters, byte);
                }
            }
        }
        if let Held::Set(seeds) = &slots[SEEDS] {
            for (lane, &word) in self.shape.lanes.iter().zip(seeds) {
                self.code
                    .store(place(address, lane.offsets[usize::from(!again)], Width::Bits64), word);
            }
        }
        self.code.store(place(address, self.shape.counters(), Width::Bits64), counters);
        let mover = place(self.code.parameter(0), self.shape.turn(), Width::Bits8);
        let mover = self.code.load(mover, 0xff);
        let turn = if again || players == 2 {
            self.code.xor(mover, if again { 1 << 8 } else { 1 })
        } else {
            let (next, is_last) = (self.code.add(mover, 1), self.code.equal(mover, players - 1));
            self.code.select(is_last, 0, next)
        };
        self.code.store(place(address, self.shape.turn(), Width::Bits32), turn);
        turn
    }
}
