//! Routines that go through a position's moves. Each `repeat` is a function that calls itself.

use std::mem::offset_of;

use super::values::Held;
use super::{Lowering, place};
use crate::model::terms::Id;
use crate::program::code::{Binary, Builder, Code, Place, Value, Variable, Width};
use crate::program::offsets::MAX_OFFSETS;
use crate::program::plan::{Batching, Plan, Plans, Side};
use crate::program::{MAX_MOVES, MAX_ROUNDS};

/// What a routine does with the moves. Each takes `(position, context)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::program) enum Mode {
    /// Gives 1 at the first move, or 0.
    Any,
    /// Gives their number.
    Count,
    /// Gives their number, writes batches, and writes the position after each numbered move.
    List,
    /// Writes an [`Event`] as the `base` of a batch, at each pick and numbered move.
    Trace,
}

/// The moves `base + cell * stride`, one for each of the cells, of which there is at least one.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(in crate::program) struct Batch<B> {
    pub(in crate::program) cells: B,
    pub(in crate::program) base: u32,
    pub(in crate::program) stride: u32,
    /// How many moves it and the batches before it have.
    pub(in crate::program) end: u64,
}

/// The addresses that a routine may write, and what its functions hand to each other.
#[derive(Default)]
#[repr(C)]
pub(in crate::program) struct Context {
    pub(in crate::program) next_batch: u64,
    pub(in crate::program) end_of_batches: u64,
    pub(in crate::program) children: u64,
    pub(in crate::program) room_for_children: u64,
    pub(in crate::program) numbered: u64,
    pub(in crate::program) picks: u64,
}

/// The results of a routine that did not finish. As signed numbers they are below 0.
pub(in crate::program) struct Stop;

impl Stop {
    pub(in crate::program) const FULL: u64 = u64::MAX;
    pub(in crate::program) const PICKS: u64 = u64::MAX - 1;
    pub(in crate::program) const ROUNDS: u64 = u64::MAX - 2;
}

/// The steps of a trace. Any other is the cell of a pick.
pub(in crate::program) struct Event;

impl Event {
    pub(in crate::program) const UNPICK: u32 = u32::MAX;
    pub(in crate::program) const MOVE: u32 = u32::MAX - 1;
}

/// A round's function takes the position, the context, the moves so far and its depth first.
const ROUND_PARAMETERS: usize = 4;

pub(in crate::program) fn listing(plans: &Plans, side: &Side, mode: Mode) -> Code {
    let mut lowering = Lowering::new(&plans.terms, &plans.shape);
    let zero = lowering.code.constant(0);
    lowering.function(plans, side, mode, &side.moves, [zero, zero]);
    for round in &side.rounds {
        let words: usize = round.parameters.iter().map(|&id| lowering.words_of(id)).sum();
        lowering.code = Builder::new(ROUND_PARAMETERS + words);
        let mut words = ROUND_PARAMETERS..;
        for &id in &round.parameters {
            let own = words.by_ref().take(lowering.words_of(id));
            let own: Vec<Value> = own.map(|index| lowering.code.parameter(index)).collect();
            let held =
                if lowering.is_number_input(id) { Held::Number(own[0]) } else { Held::Set(own) };
            lowering.learn(id, held);
        }
        let [found, depth] = [2, 3].map(|index| lowering.code.parameter(index));
        let is_deep = lowering.code.less(MAX_ROUNDS as u64, depth);
        lowering.code.return_if(is_deep, Stop::ROUNDS);
        lowering.function(plans, side, mode, &round.body, [found, depth]);
    }
    lowering.finish()
}

/// What one function keeps track of.
struct Walk<'a> {
    plans: &'a Plans,
    side: &'a Side,
    mode: Mode,
    found: Variable,
    depth: Value,
}

impl Lowering<'_> {
    fn function(&mut self, plans: &Plans, side: &Side, mode: Mode, plan: &Plan, at: [Value; 2]) {
        let walk = Walk { plans, side, mode, found: self.code.variable(at[0]), depth: at[1] };
        let code = self.code.constant(0);
        self.walk(&walk, plan, code);
        let found = self.code.read(walk.found, !0);
        self.end(found);
    }

    fn field(&self, offset: usize) -> Place {
        place(self.code.parameter(1), offset, Width::Bits64)
    }

    /// Adds to a field of the context, and gives what it was.
    fn advance(&mut self, offset: usize, by: u64) -> Value {
        let before = self.code.fetch(self.field(offset));
        let after = self.code.add(before, by);
        self.code.store(self.field(offset), after);
        before
    }

    /// Goes through the moves of a plan. `code` holds the picks so far.
    fn walk(&mut self, walk: &Walk<'_>, plan: &Plan, code: Value) {
        match plan {
            Plan::Batches(batches) => self.batches(walk, batches, code),
            Plan::Pick { counted: Some(sets), .. }
                if walk.mode == Mode::Count
                    || walk.mode == Mode::Any && sets.len() <= MAX_OFFSETS =>
            {
                let batch = |&cells: &Id| Batching { cells, base: 0, stride: 0 };
                self.batches(walk, &Vec::from_iter(sets.iter().map(batch)), code);
            }
            &Plan::Pick { pick, among, weight, ref then, .. } => {
                self.pick(walk, [pick, among], then, &|this, cell| {
                    let part = this.code.multiply(cell, u64::from(weight));
                    this.code.add(code, part)
                });
            }
            Plan::Require(test, then) => {
                let holds = self.word(*test);
                self.block(|this, fails| {
                    this.code.leave_unless(holds, fails);
                    this.walk(walk, then, code);
                });
            }
            Plan::Fork(plans) => plans.iter().for_each(|plan| self.walk(walk, plan, code)),
            Plan::First(plans) => self.block(|this, done| {
                let before = this.code.read(walk.found, !0);
                for (index, plan) in plans.iter().enumerate() {
                    if index > 0 {
                        let found = this.code.read(walk.found, !0);
                        let is_same = this.code.equal(found, before);
                        this.code.leave_unless(is_same, done);
                    }
                    this.walk(walk, plan, code);
                }
            }),
            Plan::Round(index, values) => self.round(walk, *index, values),
            Plan::Done(number) => self.done(walk, *number, code),
        }
    }

    fn batches(&mut self, walk: &Walk<'_>, batches: &[Batching], code: Value) {
        if walk.mode == Mode::Any {
            let any = batches.iter().fold(self.code.constant(0), |any, batch| {
                let cells = self.word(batch.cells);
                self.code.or(any, cells)
            });
            return self.code.return_if(any, 1);
        }
        let mut found = self.code.read(walk.found, !0);
        let mut address = (walk.mode == Mode::List).then(|| self.room(batches.len()));
        for batch in batches {
            let cells = self.set(batch.cells);
            let count = self.count(&cells);
            found = self.code.add(found, count);
            if let Some(address) = &mut address {
                let base = self.code.add(code, u64::from(batch.base));
                self.store_batch(*address, &cells, [base, found], batch.stride);
                // An empty batch is written over, as a branch here would be mispredicted.
                let size = self.code.select(count, self.shape.batch as u64, 0);
                *address = self.code.add(*address, size);
            }
        }
        if let Some(address) = address {
            self.code.store(self.field(offset_of!(Context, next_batch)), address);
        }
        self.code.write(walk.found, found);
    }

    /// The address of the next batch, with room for so many.
    fn room(&mut self, batches: usize) -> Value {
        let address = self.code.fetch(self.field(offset_of!(Context, next_batch)));
        let end = self.code.load(self.field(offset_of!(Context, end_of_batches)), !0);
        let needed = self.code.add(address, (batches * self.shape.batch) as u64);
        let is_full = self.code.less(end, needed);
        self.code.return_if(is_full, Stop::FULL);
        address
    }

    fn store_batch(
        &mut self,
        address: Value,
        cells: &Vec<Value>,
        [base, end]: [Value; 2],
        stride: u32,
    ) {
        let rest = self.shape.set;
        self.store_set(address, 0, cells);
        self.code.store(place(address, rest, Width::Bits32), base);
        self.code.store(place(address, rest + 4, Width::Bits32), u64::from(stride));
        self.code.store(place(address, rest + 8, Width::Bits64), end);
    }

    /// Writes a batch of one move or event.
    fn record(&mut self, walk: &Walk<'_>, base: Value) {
        let address = self.room(1);
        let cells = vec![self.code.constant(1)];
        let found = self.code.read(walk.found, !0);
        self.store_batch(address, &cells, [base, found], 0);
        let next = self.code.add(address, self.shape.batch as u64);
        self.code.store(self.field(offset_of!(Context, next_batch)), next);
    }

    /// Counts a pick or a round against the limit, unless the rules cannot reach that.
    fn spend(&mut self, walk: &Walk<'_>) {
        if walk.side.may_pass_limit {
            let picks = self.advance(offset_of!(Context, picks), 1);
            let is_past = self.code.equal(picks, MAX_MOVES as u64);
            self.code.return_if(is_past, Stop::PICKS);
        }
    }

    fn pick(
        &mut self,
        walk: &Walk<'_>,
        [pick, among]: [Id; 2],
        then: &Plan,
        code: &dyn Fn(&mut Self, Value) -> Value,
    ) {
        let go_on = |this: &mut Self, single: Vec<Value>| {
            let cell = this.lowest_cell(&single);
            this.learn(pick, Held::Set(single));
            this.spend(walk);
            if walk.mode == Mode::Trace {
                this.record(walk, cell);
            }
            let code = code(this, cell);
            this.walk(walk, then, code);
            if walk.mode == Mode::Trace {
                let event = this.code.constant(Event::UNPICK.into());
                this.record(walk, event);
            }
        };
        let cells = self.set(among);
        self.block(|this, done| {
            let any = this.any(&cells);
            this.code.leave_unless(any, done);
            if this.terms.is_single(among) {
                return go_on(this, cells);
            }
            for id in this.looping(then.terms()) {
                if this.terms.scope(id) < pick {
                    this.value(id);
                }
            }
            let variable = this.set_variable(&cells);
            this.repeat(|this| {
                let left = this.read_set(&variable);
                let rest = this.without_lowest(&left);
                this.write_set(&variable, &rest);
                let single = this.wordwise(Binary::Xor, &left, &rest);
                go_on(this, single);
                this.any(&rest)
            });
        });
    }

    fn round(&mut self, walk: &Walk<'_>, index: usize, values: &[Id]) {
        self.spend(walk);
        let found = self.code.read(walk.found, !0);
        let depth = self.code.add(walk.depth, 1);
        let mut arguments = vec![self.code.parameter(0), self.code.parameter(1), found, depth];
        for (&parameter, &value) in walk.side.rounds[index].parameters.iter().zip(values) {
            match self.is_number_input(parameter) {
                true => arguments.push(self.word(value)),
                false => arguments.extend(self.set(value)),
            }
        }
        let found = self.code.call(1 + index, &arguments);
        let has_stopped = if walk.mode == Mode::Any { found } else { self.code.less(found, 0) };
        self.code.return_if(has_stopped, found);
        self.code.write(walk.found, found);
    }

    fn done(&mut self, walk: &Walk<'_>, number: u32, code: Value) {
        if walk.mode == Mode::Any {
            let always = self.code.constant(1);
            return self.code.return_if(always, 1);
        }
        let found = self.code.read(walk.found, !0);
        let found = self.code.add(found, 1);
        self.code.write(walk.found, found);
        let branch = walk.plans.branch(number);
        let base = match (walk.mode, &branch.picks) {
            (Mode::List, Some(_)) => self.code.add(code, u64::from(number)),
            (Mode::List, None) => {
                let index = self.advance(offset_of!(Context, numbered), 1);
                let [children, room] =
                    [offset_of!(Context, children), offset_of!(Context, room_for_children)]
                        .map(|offset| self.code.load(self.field(offset), !0));
                let is_full = self.code.equal(index, room);
                self.code.return_if(is_full, Stop::FULL);
                let offset = self.code.multiply(index, self.shape.position as u64);
                let address = self.code.add(children, offset);
                let slots = self.slots(&branch.slots);
                self.store_position(address, &slots, branch.again);
                let high = self.code.shift_left(index, u64::from(walk.plans.layout.branch_bits));
                self.code.or(high, u64::from(number))
            }
            (Mode::Trace, None) => self.code.constant(Event::MOVE.into()),
            _ => return,
        };
        self.record(walk, base);
    }
}
