//! The safe calls of a program's routines.
#![allow(unsafe_code)] // It calls generated code.

use std::mem::MaybeUninit;

use plyscope_core::{Error, Move, Player};

use super::code::{Routine, address};
use super::lower::{self, Batch, Context, Mode, Stop};
use super::plan::Side;
use super::{Formula, MAX_MOVES, MAX_ROUNDS, PASS, Program, Word};
use crate::game::Position;

/// Those of one [`Side`].
#[derive(Debug, Default)]
pub(super) struct Routines {
    /// For each [`Mode`].
    listings: [Routine; 4],
    play: Routine,
    judge: Routine,
}

/// Room for what a listing writes.
#[derive(Debug, Default)]
pub(super) struct Lists<B> {
    /// Those that count are the first `length`.
    batches: Vec<Batch<B>>,
    length: usize,
    /// The position after each numbered move, without its ending.
    children: Vec<Position<B>>,
}

impl<B: Word> Lists<B> {
    #[inline(always)]
    pub(super) fn batches(&self) -> &[Batch<B>] {
        &self.batches[..self.length]
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.length = 0;
    }

    /// The position after a pass, or after a numbered move that is listed here, without its ending.
    #[inline(always)]
    pub(super) fn indirect_child(
        &self,
        program: &Program<B>,
        position: &Position<B>,
        legal: Move,
    ) -> Position<B> {
        if legal == PASS { program.passed(position) } else { self.children[program.number(legal)] }
    }

    /// Lists just these moves.
    pub(super) fn set_moves(&mut self, moves: impl ExactSizeIterator<Item = Move>) {
        self.length = moves.len();
        self.batches.resize(self.batches.len().max(self.length), Batch::default());
        for ((batch, legal), end) in self.batches.iter_mut().zip(moves).zip(1..) {
            *batch = Batch { cells: B::bit(0), base: legal.0, stride: 0, end };
        }
    }

    fn grow(&mut self, context: &Context) {
        if context.numbered > context.room_for_children {
            self.children.resize((2 * self.children.len()).max(16), Position::default());
        } else {
            self.batches.resize((2 * self.batches.len()).max(16), Batch::default());
        }
    }

    pub(super) fn new() -> Self {
        Self { batches: vec![Batch::default(); 64], ..Self::default() }
    }
}

impl<B: Word> Program<B> {
    #[inline(always)]
    pub(super) fn side(&self, player: Player) -> (&Side, &Routines) {
        let index = player.index().min(self.routines.len() - 1);
        (&self.plans.sides[index], &self.routines[index])
    }

    /// # Safety
    /// The context's addresses are those of as much room as it says.
    #[inline(always)]
    unsafe fn walk(&self, position: &Position<B>, mode: Mode, context: &mut Context) -> u64 {
        let (side, routines) = self.side(position.to_move);
        let arguments = [address(position), address(&raw mut *context), 0, 0];
        let build = || lower::listing(&self.plans, side, mode);
        // SAFETY: the code reads the position, and checks the room before it writes.
        unsafe { routines.listings[mode as usize].call(arguments, build) }
    }

    /// What a listing that needs no room gives, or the limit that it met.
    #[inline(always)]
    pub(super) fn try_count(&self, position: &Position<B>, mode: Mode) -> Result<usize, u64> {
        // SAFETY: this context has no room.
        let count = unsafe { self.walk(position, mode, &mut Context::default()) };
        if count <= MAX_MOVES as u64 { Ok(count as usize) } else { Err(count) }
    }

    /// As [`try_count`](Self::try_count), but it unwinds past a limit.
    #[inline(always)]
    pub(super) fn count(&self, position: &Position<B>, mode: Mode) -> usize {
        self.try_count(position, mode).unwrap_or_else(|stop| self.fail(stop))
    }

    /// Fills the lists, and gives the number of moves or the limit that it met.
    #[inline(always)]
    pub(super) fn try_list(
        &self,
        position: &Position<B>,
        mode: Mode,
        lists: &mut Lists<B>,
    ) -> Result<usize, u64> {
        loop {
            let batches = lists.batches.as_mut_ptr_range();
            let mut context = Context {
                next_batch: address(batches.start),
                end_of_batches: address(batches.end),
                children: address(lists.children.as_mut_ptr()),
                room_for_children: lists.children.len() as u64,
                ..Context::default()
            };
            // SAFETY: the addresses are those of the lists.
            let count = unsafe { self.walk(position, mode, &mut context) };
            if count <= MAX_MOVES as u64 {
                let written = (context.next_batch - address(batches.start)) as usize;
                lists.length = written / size_of::<Batch<B>>();
                return Ok(count as usize);
            }
            self.make_room(position, count, &context, lists)?;
        }
    }

    /// As [`try_list`](Self::try_list), but it unwinds past a limit.
    #[inline(always)]
    pub(super) fn list(&self, position: &Position<B>, mode: Mode, lists: &mut Lists<B>) -> usize {
        self.try_list(position, mode, lists).unwrap_or_else(|stop| self.fail(stop))
    }

    #[cold]
    fn make_room(
        &self,
        position: &Position<B>,
        stop: u64,
        at: &Context,
        lists: &mut Lists<B>,
    ) -> Result<(), u64> {
        lists.clear();
        if stop != Stop::FULL {
            return Err(stop);
        }
        // Counting takes no memory, so a position past the limit is refused before it takes much.
        if lists.batches.len() >= 1 << 12 {
            self.try_count(position, Mode::Count)?;
        }
        lists.grow(at);
        Ok(())
    }

    /// The rules have no way to give an error, so it leaves for the guard around the whole work.
    #[cold]
    fn fail(&self, stop: u64) -> ! {
        let error = past_limit("a position of the game", stop).at(&self.name);
        std::panic::resume_unwind(Box::new(error))
    }

    /// The position after a direct move, with its ending if `judge` is true.
    #[inline(always)]
    pub(super) fn play_direct(
        &self,
        position: &Position<B>,
        legal: Move,
        judge: bool,
    ) -> Position<B> {
        let mut next = MaybeUninit::uninit();
        // SAFETY: it is valid for writes, and is then whole.
        unsafe {
            self.write_child(position, legal, judge, next.as_mut_ptr());
            next.assume_init()
        }
    }

    /// The same, without the copy, which would wait for the stores of the code.
    #[inline(always)]
    pub(super) fn play_direct_into(
        &self,
        position: &Position<B>,
        legal: Move,
        judge: bool,
        next: &mut Position<B>,
    ) {
        // SAFETY: it is a reference.
        unsafe { self.write_child(position, legal, judge, next) }
    }

    /// # Safety
    /// `next` is valid for writes, and is not `position`.
    #[inline(always)]
    unsafe fn write_child(
        &self,
        position: &Position<B>,
        legal: Move,
        judge: bool,
        next: *mut Position<B>,
    ) {
        let (side, routines) = self.side(position.to_move);
        assert!(side.branches.contains(&self.plans.layout.branch(legal)) && self.is_direct(legal));
        let arguments = [address(position), legal.0.into(), address(next), judge.into()];
        // SAFETY: for a direct move of this side, the code writes every field of `next`.
        unsafe { routines.play.call(arguments, || lower::play(&self.plans, side)) };
    }

    /// The value of one of this program's formulas. A number is the low 32 bits of the set.
    pub(super) fn evaluate(&self, formula: &Formula, position: &Position<B>) -> B {
        let mut set = B::EMPTY;
        let arguments = [address(position), address(&raw mut set), 0, 0];
        // SAFETY: the code reads the position, and writes one set.
        unsafe { formula.routine.call(arguments, || lower::formula(&self.plans, formula.term)) };
        set
    }

    /// The first ending that holds.
    #[inline(always)]
    pub(super) fn ending(&self, position: &Position<B>) -> Option<usize> {
        let (side, routines) = self.side(self.last_mover(position));
        if side.tests.is_empty() {
            return None;
        }
        let seen = self.as_last_mover_sees(position);
        let build = || lower::judge(&self.plans, side);
        // SAFETY: the code only reads the position.
        (unsafe { routines.judge.call([address(&seen), 0, 0, 0], build) } as usize).checked_sub(1)
    }
}

/// The error for a position whose listing gave `stop`.
pub(super) fn past_limit(position: &str, stop: u64) -> Error {
    Error::limit(match stop {
        Stop::PICKS => {
            format!("{position} is past the limit of {MAX_MOVES} picks to list its moves")
        }
        Stop::ROUNDS => format!(
            "{position} is past the limit of {MAX_ROUNDS} rounds in one move, so a `repeat` may never end"
        ),
        _ => format!("{position} is past the limit of {MAX_MOVES} moves"),
    })
}
