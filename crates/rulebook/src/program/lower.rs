//! From terms and flows to instructions. Each term has a register of its own, and is computed
//! outside every loop that it does not depend on.

use std::sync::Arc;

use plyscope_core::Player;
use rustc_hash::{FxHashMap, FxHashSet};

use super::batches::groups;
use super::code::{Code, Instruction, Register};
use super::kernels::Shapes;
use super::{Batching, Block, Branch, Formula, Layout, Next, Program, Round, SideProgram, Word};
use crate::model::Model;
use crate::model::flow::{Flow, Leaf};
use crate::model::state::SLOTS;
use crate::model::terms::{BOARD, Id, NONE, Op, Term, Terms};

/// The terms whose registers hold their values at some point of a program.
type Ready = FxHashSet<Id>;

pub(super) fn lower<B: Word>(model: &Model) -> Program<B> {
    let mut lowering = lowering(model, &model.terms);
    lowering.program.sides =
        [Player::FIRST, Player::SECOND].map(|player| lowering.side(player)).into();
    lowering.program
}

pub(super) fn query<B: Word>(
    model: &Model,
    terms: &Terms,
    results: &[Id],
) -> (Program<B>, Vec<Formula<B>>) {
    let (mut lowering, mut ready) = (lowering(model, terms), Ready::default());
    let formulas = results.iter().map(|&id| lowering.formula(id, &mut ready)).collect();
    (lowering.program, formulas)
}

fn lowering<'a, B: Word>(model: &'a Model, terms: &Terms) -> Lowering<'a, B> {
    let leaves: usize = model.sides.iter().map(|side| side.moves.leaves().len()).sum();
    let bits = |count: usize| count.next_power_of_two().ilog2();
    let mut lowering = Lowering {
        model,
        terms: terms.clone(),
        registers: FxHashMap::default(),
        codes: FxHashMap::default(),
        program: Program::new(
            Layout {
                branch_bits: bits(leaves + 1),
                cell_bits: bits(model.board.names.len().max(2)),
            },
            model,
        ),
        picks: Vec::new(),
        rounds: Vec::new(),
        written: Vec::new(),
        branches: FxHashMap::default(),
    };
    for (slot, &input) in
        model.position.slots.iter().enumerate().filter(|(_, input)| **input != NONE)
    {
        lowering.registers.insert(input, slot as Register);
    }
    lowering
}

struct Lowering<'a, B> {
    model: &'a Model,
    terms: Terms,
    registers: FxHashMap<Id, Register>,
    /// So that equal operations share their tables.
    codes: FxHashMap<(Op, bool), Code<B>>,
    program: Program<B>,
    /// The picks and the rounds around the flow being lowered.
    picks: Vec<Id>,
    rounds: Vec<(Id, usize)>,
    /// Every register that generating moves writes, in order.
    written: Vec<Register>,
    branches: FxHashMap<*const Leaf, u32>,
}

impl<B: Word> Lowering<'_, B> {
    fn side(&mut self, player: Player) -> SideProgram<B> {
        let side = &self.model.sides[player.index()];
        let mut ready = Ready::default();
        let endings = side.endings.iter();
        SideProgram {
            moves: self.block(&side.moves, Ready::default()),
            tests: endings
                .clone()
                .map(|ending| self.formula(self.witness(ending.test), &mut ready))
                .collect(),
            scores: endings
                .clone()
                .map(|ending| self.formula(ending.score, &mut Ready::default()))
                .collect(),
            shown: endings
                .map(|ending| self.formula(ending.cells, &mut Ready::default()))
                .collect(),
            no_move: self.formula(side.no_move, &mut Ready::default()),
        }
    }

    fn register(&mut self, id: Id) -> Register {
        *self.registers.entry(id).or_insert_with(|| {
            self.program.sets.push(B::narrowed(self.terms.fixed_set(id).unwrap_or_default()));
            self.program.numbers.push(self.terms.fixed_number(id).unwrap_or_default());
            self.program.sets.len() as Register - 1
        })
    }

    /// A set that is empty exactly when `test` fails, and no dearer to compute.
    fn witness(&self, test: Id) -> Id {
        match *self.terms.term(test) {
            Term::Apply(Op::Any, [set, ..])
                if !matches!(self.terms.term(set), Term::Apply(Op::Match(_), _)) =>
            {
                set
            }
            _ => test,
        }
    }

    fn formula(&mut self, id: Id, ready: &mut Ready) -> Formula<B> {
        let mut instructions = Vec::new();
        Formula { result: self.compute(id, ready, &mut instructions), instructions }
    }

    /// The code and operands of a term that is an operation. Two common pairs become one.
    fn instruction(&mut self, id: Id) -> Option<(Code<B>, [Id; 3])> {
        let Term::Apply(op, operands @ [a, b, _]) = self.terms.term(id) else { return None };
        Some(match (op, self.terms.term(*a), self.terms.term(*b)) {
            (Op::Any, Term::Apply(Op::Match(sets), inner), _) => {
                (Code::AnyMatch(Arc::new(Shapes::new(sets))), *inner)
            }
            (Op::Without, _, &Term::Apply(Op::Or, [one, other, _])) if *a == BOARD => {
                (Code::Neither, [one, other, *a])
            }
            _ => {
                let of_cell = self.terms.is_single(*a);
                let code = self
                    .codes
                    .entry((op.clone(), of_cell))
                    .or_insert_with(|| Code::new(op, of_cell));
                (code.clone(), *operands)
            }
        })
    }

    fn compute(&mut self, id: Id, ready: &mut Ready, out: &mut Vec<Instruction<B>>) -> Register {
        let result = self.register(id);
        if ready.insert(id)
            && let Some((code, operands)) = self.instruction(id)
        {
            let operands = operands.map(|operand| self.compute(operand, ready, out));
            out.push(Instruction { code, result, operands });
            self.written.push(result);
        }
        result
    }

    /// Computes all that `flow` needs and that lies outside the scope of `pick`.
    fn hoist(&mut self, flow: &Flow, pick: Id, ready: &mut Ready, out: &mut Vec<Instruction<B>>) {
        let mut open = Vec::new();
        flow.visit(&mut |flow| match flow {
            Flow::Pick(id, _) | Flow::Require(id, _) => open.push(*id),
            Flow::Enter { inputs, .. } | Flow::Repeat { inputs, .. } => {
                open.extend(inputs.iter().map(|input| input.1))
            }
            _ => {}
        });
        let mut seen = Ready::default();
        while let Some(id) = open.pop() {
            match *self.terms.term(id) {
                _ if !seen.insert(id) => {}
                _ if self.terms.scope(id) < pick => _ = self.compute(id, ready, out),
                Term::Apply(_, operands) => open.extend(operands),
                Term::Pick { among, .. } => open.push(among),
                _ => {}
            }
        }
    }

    fn block(&mut self, flow: &Flow, mut ready: Ready) -> Block<B> {
        let mut instructions = Vec::new();
        let (ready, out) = (&mut ready, &mut instructions);
        let next = match flow {
            Flow::Pick(pick, then) => self.pick(*pick, then, ready, out),
            Flow::Require(test, then) => {
                let test = self.compute(self.witness(*test), ready, out);
                Next::Require(test, self.block(then, ready.clone()).into())
            }
            Flow::Fork(flows) => {
                Next::Fork(flows.iter().map(|flow| self.block(flow, ready.clone())).collect())
            }
            Flow::First(flows) => {
                Next::First(flows.iter().map(|flow| self.block(flow, ready.clone())).collect())
            }
            Flow::Enter { round, inputs, body } => {
                let index = self.program.rounds.len();
                let values = self.values(inputs, ready, out);
                let inputs: Vec<Register> =
                    inputs.iter().map(|input| self.register(input.0)).collect();
                let (body, written) = {
                    let blank = Block { instructions: Vec::new(), next: Next::Fork(Vec::new()) };
                    self.program.rounds.push(Round {
                        inputs: inputs.clone(),
                        saved: Vec::new(),
                        body: blank,
                    });
                    self.rounds.push((*round, index));
                    let start = self.written.len();
                    self.written.extend(inputs);
                    (self.block(body, ready.clone()), self.written[start..].to_vec())
                };
                self.rounds.pop();
                let round = &mut self.program.rounds[index];
                (round.body, round.saved) = (body, written);
                round.saved.sort_unstable();
                round.saved.dedup();
                Next::Round(index, values)
            }
            Flow::Repeat { round, inputs } => {
                let open = self.rounds.iter().rfind(|open| open.0 == *round);
                Next::Round(
                    open.expect("a round repeats from within").1,
                    self.values(inputs, ready, out),
                )
            }
            Flow::Done(leaf) if self.is_direct(0) => Next::Direct(self.branch(leaf, &[])),
            Flow::Done(leaf) => Next::Numbered(self.branch(leaf, &[])),
        };
        Block { instructions, next }
    }

    fn values(
        &mut self,
        inputs: &[(Id, Id)],
        ready: &mut Ready,
        out: &mut Vec<Instruction<B>>,
    ) -> Vec<Register> {
        inputs.iter().map(|input| self.compute(input.1, ready, out)).collect()
    }

    /// Whether a move's code has room for the picks so far and `more`.
    fn is_direct(&self, more: usize) -> bool {
        self.rounds.is_empty() && self.program.layout.shift(self.picks.len() + more) <= u32::BITS
    }

    fn pick(
        &mut self,
        pick: Id,
        then: &Flow,
        ready: &mut Ready,
        out: &mut Vec<Instruction<B>>,
    ) -> Next<B> {
        let weight = |more: usize| {
            1_u32.checked_shl(self.program.layout.shift(self.picks.len() + more)).unwrap_or(0)
        };
        let (first, second) = (weight(0), weight(1));
        if let Some(groups) = groups(&mut self.terms, pick, then)
            && groups.iter().all(|group| self.is_direct(group.picks.len()))
        {
            let mut batches = Vec::new();
            for group in groups {
                let branch = self.branch(group.leaf, &group.picks);
                let (base, stride) = match group.offset {
                    Some(offset) => {
                        (branch.wrapping_add((offset as u32).wrapping_mul(second)), first + second)
                    }
                    None => (branch, first),
                };
                batches.push(Batching {
                    cells: self.compute(group.cells, ready, out),
                    base,
                    stride,
                });
            }
            return Next::Batches(batches);
        }
        let &Term::Pick { among, .. } = self.terms.term(pick) else {
            unreachable!("a flow picks a pick")
        };
        let (among, cell) = (self.compute(among, ready, out), self.register(pick));
        self.hoist(then, pick, ready, out);
        self.written.push(cell);
        self.picks.push(pick);
        let then = self.block(then, ready.clone()).into();
        self.picks.pop();
        Next::Pick { among, cell, weight: first, then }
    }

    /// The number of a leaf, after the picks so far and `more`. Its effect is lowered once.
    fn branch(&mut self, leaf: &Leaf, more: &[Id]) -> u32 {
        if let Some(&known) = self.branches.get(&std::ptr::from_ref(leaf)) {
            return known;
        }
        let picks: Vec<Register> =
            [&self.picks[..], more].concat().into_iter().map(|id| self.register(id)).collect();
        let (mut ready, mut effect, written) = (Ready::default(), Vec::new(), self.written.len());
        let slots: [Register; SLOTS] =
            leaf.slots.map(|id| self.compute(id, &mut ready, &mut effect));
        self.written.truncate(written);
        let picks = self.is_direct(more.len()).then_some(picks);
        self.program.branches.push(Branch {
            rule: leaf.rule,
            picks,
            effect,
            slots,
            again: leaf.again,
        });
        let number = self.program.branches.len() as u32;
        self.branches.insert(leaf, number);
        number
    }
}
