//! Rules compiled for one width of bitboard, and the machine that runs them.
//!
//! A move's code names the branch of the rules that it ends in, counted from 1, and its cells:
//!
//! ```text
//!  high                                          low
//!  | ... | third pick | second pick | first pick | branch |     a direct move
//!  |     its place among the numbered moves      | branch |     where the picks do not fit, or repeat
//!  |                      0                      |   0    |     a forced pass
//! ```

pub(crate) mod batches;
mod code;
pub(crate) mod kernels;
mod lower;
mod machine;
mod query;
mod word;

use std::sync::atomic::{AtomicU64, Ordering};

use plyscope_core::Move;

pub(crate) use self::code::fold;
use self::code::{Instruction, Register};
pub use self::machine::Frames;
pub(crate) use self::machine::MAX_MOVES;
#[allow(unused_imports)] // Until the search's knowledge asks.
pub(crate) use self::query::Query;
pub use self::word::Word;
use crate::model::Model;
use crate::model::state::SLOTS;

pub(crate) const PASS: Move = Move(0);

#[derive(Debug)]
pub(crate) struct Program<B> {
    /// Tells whose constants a frame holds.
    serial: u64,
    layout: Layout,
    /// The registers' first values. The position's slots come first.
    sets: Vec<B>,
    numbers: Vec<i32>,
    board: B,
    has_counters: bool,
    forced_pass: bool,
    sides: Vec<SideProgram<B>>,
    branches: Vec<Branch<B>>,
    rounds: Vec<Round<B>>,
}

#[derive(Clone, Copy, Debug)]
struct Layout {
    branch_bits: u32,
    cell_bits: u32,
}

impl Layout {
    /// The lowest bit of a pick in a move's code.
    #[inline(always)]
    fn shift(self, pick: usize) -> u32 {
        self.branch_bits + pick as u32 * self.cell_bits
    }

    #[inline(always)]
    fn branch(self, legal: Move) -> usize {
        (legal.0 & ((1 << self.branch_bits) - 1)) as usize - 1
    }

    #[inline(always)]
    fn cell(self, legal: Move, pick: usize) -> usize {
        (legal.0 >> self.shift(pick) & ((1 << self.cell_bits) - 1)) as usize
    }
}

#[derive(Debug)]
struct SideProgram<B> {
    moves: Block<B>,
    /// For each ending. A test may use what the tests before it computed.
    tests: Vec<Formula<B>>,
    scores: Vec<Formula<B>>,
    shown: Vec<Formula<B>>,
    no_move: Formula<B>,
}

#[derive(Debug)]
struct Formula<B> {
    instructions: Vec<Instruction<B>>,
    result: Register,
}

#[derive(Debug)]
struct Block<B> {
    instructions: Vec<Instruction<B>>,
    next: Next<B>,
}

/// A [`Flow`](crate::model::flow::Flow), with registers for its terms.
#[derive(Debug)]
#[repr(u8)]
enum Next<B> {
    Batches(Vec<Batching>),
    /// The cell's number times `weight` goes into the move's code.
    Pick {
        among: Register,
        cell: Register,
        weight: u32,
        then: Box<Block<B>>,
    },
    Require(Register, Box<Block<B>>),
    Fork(Vec<Block<B>>),
    First(Vec<Block<B>>),
    /// The index of a round, and the values of its inputs.
    Round(usize, Vec<Register>),
    Direct(u32),
    Numbered(u32),
}

/// A move for each of some cells, whose code is `base + cell * stride` and the picks before.
#[derive(Debug)]
struct Batching {
    cells: Register,
    base: u32,
    stride: u32,
}

#[derive(Debug)]
struct Round<B> {
    inputs: Vec<Register>,
    /// What a round overwrites, which the round before it still needs.
    saved: Vec<Register>,
    body: Block<B>,
}

/// One way for a move to end.
#[derive(Debug)]
struct Branch<B> {
    rule: usize,
    /// The registers of the picks, if its moves are direct.
    picks: Option<Vec<Register>>,
    effect: Vec<Instruction<B>>,
    slots: [Register; SLOTS],
    again: bool,
}

impl<B: Word> Program<B> {
    pub(crate) fn compile(model: &Model) -> Self {
        lower::lower(model)
    }

    fn new(layout: Layout, model: &Model) -> Self {
        static SERIALS: AtomicU64 = AtomicU64::new(1);
        Self {
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            layout,
            sets: vec![B::EMPTY; SLOTS],
            numbers: vec![0; SLOTS],
            board: B::narrowed(model.board.cells),
            has_counters: !model.parsed.names.counters.is_empty(),
            forced_pass: model.forced_pass,
            sides: Vec::new(),
            branches: Vec::new(),
            rounds: Vec::new(),
        }
    }

    /// The index in `[moves]` of the rule that gives a move, unless it is a forced pass.
    pub(crate) fn rule(&self, legal: Move) -> Option<usize> {
        (legal != PASS).then(|| self.branches[self.layout.branch(legal)].rule)
    }

    /// The cells that a direct move picks.
    pub(crate) fn direct_picks(&self, legal: Move) -> Option<impl Iterator<Item = usize>> {
        let count = match legal {
            PASS => 0,
            _ => self.branches[self.layout.branch(legal)].picks.as_ref()?.len(),
        };
        Some((0..count).map(move |pick| self.layout.cell(legal, pick)))
    }
}
