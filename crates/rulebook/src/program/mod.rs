//! Rules compiled for one width of bitboard, and the machine that runs them.
//!
//! The model's flows become a `plan`, which `lower` turns into `code` on 64-bit words: a routine
//! for each thing that is asked, such as to count the moves or to play one.
//!
//! A move's code names the branch of the rules that it ends in, counted from 1, and its cells:
//!
//! ```text
//!  high                                          low
//!  | ... | third pick | second pick | first pick | branch |     a direct move
//!  |     its place among the numbered moves      | branch |     where the picks do not fit, or repeat
//!  |                      0                      |   0    |     a forced pass
//! ```

mod batches;
mod code;
pub(crate) mod kernels;
mod least;
mod lower;
mod machine;
mod offsets;
mod plan;
mod playout;
mod rewrite;
mod routines;
mod scoring;
mod select;
mod shortcuts;
mod word;

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};

use plyscope_core::{Move, Score};

#[cfg(test)]
pub(crate) use self::code::COMPILE_AT_ONCE;
use self::code::Routine;
pub(crate) use self::kernels::fold;
use self::least::Least;
use self::lower::Shape;
pub use self::machine::Frames;
pub(crate) use self::machine::Machine;
use self::plan::Plans;
use self::routines::Routines;
use self::scoring::Results;
use self::shortcuts::Shortcuts;
pub use self::word::Word;
use crate::game::Position;
use crate::model::Model;
use crate::model::terms::Id;

pub(crate) const PASS: Move = Move(0);

/// The most moves of a position, and the most picks to list them. With 12 bits for the branch, a
/// numbered move has 20 of its own.
const MAX_MOVES: usize = 1 << 20;
/// The most rounds of one move, each of which is a call.
const MAX_ROUNDS: usize = 1000;

#[derive(Debug)]
pub(crate) struct Program<B> {
    /// The game's, for errors.
    name: String,
    /// Tells whose moves a frame holds.
    pub(crate) serial: u64,
    plans: Plans,
    /// For each of the plans' sides.
    routines: Vec<Routines>,
    /// For each player.
    results: Vec<Results>,
    least: Option<Least>,
    forced_pass: bool,
    has_numbered_moves: bool,
    shortcuts: Shortcuts,
    width: PhantomData<B>,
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
    fn branch(self, legal: Move) -> u32 {
        legal.0 & ((1 << self.branch_bits) - 1)
    }

    fn cell(self, legal: Move, pick: usize) -> usize {
        (legal.0 >> self.shift(pick) & ((1 << self.cell_bits) - 1)) as usize
    }
}

/// One of the model's terms.
#[derive(Debug)]
struct Formula {
    term: Id,
    routine: Routine,
}

impl Formula {
    fn new(term: Id) -> Self {
        Self { term, routine: Routine::default() }
    }

    #[inline(always)]
    fn number<B: Word>(&self, program: &Program<B>, position: &Position<B>) -> Score {
        let fixed = program.plans.terms.fixed_number(self.term);
        fixed.unwrap_or_else(|| program.evaluate(self, position).word(0) as Score)
    }
}

impl<B: Word> Program<B> {
    pub(crate) fn compile(name: &str, model: &Model) -> Self {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        let mut plans = Plans::new(model, Shape::of::<B>(model));
        Self {
            name: name.into(),
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            routines: plans.sides.iter().map(|_| Routines::default()).collect(),
            results: model.sides.iter().map(Results::new).collect(),
            least: Least::new(model, &mut plans),
            forced_pass: model.forced_pass,
            has_numbered_moves: plans.has_numbered_moves(),
            shortcuts: Shortcuts::find(model, &mut plans),
            plans,
            width: PhantomData,
        }
    }

    /// The index in `[moves]` of the rule that gives a move, unless it is a forced pass.
    pub(crate) fn rule(&self, legal: Move) -> Option<usize> {
        (legal != PASS).then(|| self.plans.branch(self.plans.layout.branch(legal)).rule)
    }

    #[inline(always)]
    fn is_direct(&self, legal: Move) -> bool {
        legal != PASS
            && (!self.has_numbered_moves
                || self.plans.branch(self.plans.layout.branch(legal)).picks.is_some())
    }

    /// A numbered move's place among those of its position.
    #[inline(always)]
    pub(crate) fn number(&self, legal: Move) -> usize {
        (legal.0 >> self.plans.layout.branch_bits) as usize
    }

    /// The cells that a move picks, unless it is a numbered one.
    pub(crate) fn direct_picks(&self, legal: Move) -> Option<impl Iterator<Item = usize>> {
        let layout = self.plans.layout;
        let count = match legal {
            PASS => 0,
            _ => self.plans.branch(layout.branch(legal)).picks.as_ref()?.len(),
        };
        Some((0..count).map(move |pick| layout.cell(legal, pick)))
    }
}
