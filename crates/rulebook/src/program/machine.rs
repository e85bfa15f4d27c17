//! Runs a program: lists moves in batches, plays them and scores the end.

use plyscope_core::{Error, Move, Random, Score};

use super::code::{Register, Registers};
use super::{Block, Formula, Next, PASS, Program, Word};
use crate::game::Position;
use crate::model::state::EXTRA_TURN;
use crate::read::{MAX_COUNTERS, PLANES};

/// The most moves of a position. With 12 bits for the branch, a numbered move has 20 of its own.
pub(crate) const MAX_MOVES: usize = 1 << 20;

/// The frames that a thread is not using. A visitor of moves plays them, so it needs a second.
/// They are boxed as one is lent out at each call, which must be cheap.
#[derive(Debug)]
pub struct Frames<B>(Vec<Box<Frame<B>>>);

impl<B> Frames<B> {
    pub(super) const fn new() -> Self {
        Self(Vec::new())
    }
}

/// The moves `base + cell * stride`, one for each of the cells.
#[derive(Clone, Copy, Debug)]
struct Batch<B> {
    cells: B,
    base: u32,
    stride: u32,
}

impl<B: Word> Batch<B> {
    #[inline(always)]
    fn at(&self, cell: usize) -> Move {
        Move(self.base.wrapping_add((cell as u32).wrapping_mul(self.stride)))
    }
}

#[derive(Debug, Default)]
struct Frame<B> {
    serial: u64,
    registers: Registers<B>,
    /// None is empty.
    batches: Vec<Batch<B>>,
    /// The cells picked on the way to the present block.
    path: Vec<usize>,
    /// Registers that rounds have overwritten.
    saved: Vec<(B, i32)>,
    numbered: u32,
    until: Until,
}

/// When to stop listing moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Until {
    #[default]
    Done,
    AnyMove,
    /// At this numbered move, with the registers as they are there.
    Numbered(u32),
    /// After so many more picks.
    Picks(usize),
}

/// A program with a frame to run in.
pub(crate) struct Machine<'a, B> {
    program: &'a Program<B>,
    frame: &'a mut Frame<B>,
}

impl<B: Word> Program<B> {
    #[inline(always)]
    pub(crate) fn run<R>(&self, work: impl FnOnce(&mut Machine<'_, B>) -> R) -> R {
        let mut frame = match B::with_frames(|frames| frames.0.pop()) {
            Some(frame) if frame.serial == self.serial => frame,
            _ => self.frame(),
        };
        let result = work(&mut Machine { program: self, frame: &mut frame });
        B::with_frames(|frames| frames.0.push(frame));
        result
    }

    #[cold]
    fn frame(&self) -> Box<Frame<B>> {
        let registers =
            Registers { sets: self.sets.clone(), numbers: self.numbers.clone(), board: self.board };
        Box::new(Frame { serial: self.serial, registers, ..Frame::default() })
    }
}

impl<B: Word> Machine<'_, B> {
    /// Puts a position in the registers, as the player to move sees it or as the other does.
    #[inline(always)]
    fn load(&mut self, position: &Position<B>, turned: bool) {
        let Registers { sets, numbers, .. } = &mut self.frame.registers;
        let planes = &mut sets[..PLANES];
        planes[0] = position.planes[usize::from(turned)];
        planes[1] = position.planes[usize::from(!turned)];
        planes[2..].copy_from_slice(&position.planes[2..]);
        numbers[EXTRA_TURN] = position.extra_turn.into();
        if self.program.has_counters {
            let counters =
                [usize::from(turned), usize::from(!turned)].map(|side| position.counters[side]);
            for (number, &counter) in
                numbers[PLANES..EXTRA_TURN].iter_mut().zip(counters.as_flattened())
            {
                *number = counter.into();
            }
        }
    }

    #[inline(always)]
    fn list(&mut self, position: &Position<B>, until: Until) -> bool {
        self.load(position, false);
        let frame = &mut *self.frame;
        frame.batches.clear();
        frame.path.clear();
        frame.saved.clear();
        (frame.numbered, frame.until) = (0, until);
        self.walk(&self.program.sides[position.to_move.index()].moves, 0)
    }

    /// Lists the moves from a block on. `code` holds the picks so far. True means "stop".
    #[inline(always)]
    fn walk(&mut self, block: &Block<B>, code: u32) -> bool {
        let frame = &mut *self.frame;
        frame.registers.run(&block.instructions);
        let Next::Batches(batches) = &block.next else { return self.branch(&block.next, code) };
        for batch in batches {
            let cells = frame.registers.set(batch.cells);
            if cells.any() {
                frame.batches.push(Batch {
                    cells,
                    base: code.wrapping_add(batch.base),
                    stride: batch.stride,
                });
            }
        }
        frame.until == Until::AnyMove && !frame.batches.is_empty()
    }

    #[inline(never)]
    fn descend(&mut self, block: &Block<B>, code: u32) -> bool {
        self.walk(block, code)
    }

    fn branch(&mut self, next: &Next<B>, code: u32) -> bool {
        match next {
            Next::Pick { among, cell: register, weight, then } => {
                for cell in self.frame.registers.set(*among).cells() {
                    if let Until::Picks(left) = &mut self.frame.until {
                        let Some(fewer) = left.checked_sub(1) else { return true };
                        *left = fewer;
                    }
                    self.frame.registers.sets[*register as usize] = B::bit(cell);
                    self.frame.path.push(cell);
                    if self.walk(then, code.wrapping_add((cell as u32).wrapping_mul(*weight))) {
                        return true;
                    }
                    self.frame.path.pop();
                }
                false
            }
            Next::Require(test, then) => {
                self.frame.registers.set(*test).any() && self.descend(then, code)
            }
            Next::Fork(blocks) => blocks.iter().any(|block| self.descend(block, code)),
            Next::First(blocks) => {
                let before = self.frame.batches.len();
                blocks
                    .iter()
                    .any(|block| self.frame.batches.len() == before && self.descend(block, code))
            }
            Next::Round(index, values) => self.round(*index, values),
            Next::Direct(branch) => self.one_move(code + branch),
            Next::Numbered(branch) => {
                let number = self.frame.numbered;
                if number as usize == MAX_MOVES {
                    // `Game::moves` has no error to give, so the command's guard takes it.
                    let cause = format!("a position is past the limit of {MAX_MOVES} moves");
                    std::panic::resume_unwind(Box::new(Error::limit(cause)));
                }
                self.frame.numbered += 1;
                self.one_move(number << self.program.layout.branch_bits | branch)
                    || self.frame.until == Until::Numbered(number)
            }
            Next::Batches(_) => unreachable!("`walk` lists batches"),
        }
    }

    fn one_move(&mut self, code: u32) -> bool {
        self.frame.batches.push(Batch { cells: B::bit(0), base: code, stride: 0 });
        self.frame.until == Until::AnyMove
    }

    fn round(&mut self, index: usize, values: &[Register]) -> bool {
        let round = &self.program.rounds[index];
        let Frame { registers, saved, until, .. } = &mut *self.frame;
        if let Until::Picks(left) = until {
            let Some(fewer) = left.checked_sub(1) else { return true };
            *left = fewer;
        }
        let start = saved.len();
        // The values are read before any input is written, as they may be inputs themselves.
        let read =
            |&register: &Register| (registers.set(register), registers.numbers[register as usize]);
        saved.extend(round.saved.iter().chain(values).map(read));
        self.restore(&round.inputs, start + round.saved.len());
        if self.descend(&round.body, 0) {
            return true;
        }
        self.restore(&round.saved, start);
        false
    }

    fn restore(&mut self, targets: &[Register], start: usize) {
        let Frame { registers, saved, .. } = &mut *self.frame;
        for (&target, (set, number)) in targets.iter().zip(saved.drain(start..)) {
            (registers.sets[target as usize], registers.numbers[target as usize]) = (set, number);
        }
    }

    /// Whether listing the moves takes no more picks, and gives no more moves, than the limit.
    pub(crate) fn is_within_limit(&mut self, position: &Position<B>) -> bool {
        !self.list(position, Until::Picks(MAX_MOVES / 4)) && self.count() <= MAX_MOVES
    }

    /// Finds the legal moves, or at least one of them if there is any.
    #[inline(always)]
    fn find(&mut self, position: &Position<B>, until: Until) {
        if position.ending().is_some() {
            return self.frame.batches.clear();
        }
        self.list(position, until);
        if self.frame.batches.is_empty() && self.program.forced_pass {
            self.find_pass(position);
        }
    }

    #[inline(never)]
    fn find_pass(&mut self, position: &Position<B>) {
        let other_can_move = self.list(&position.turned(), Until::AnyMove);
        self.frame.batches.clear();
        if other_can_move {
            self.one_move(PASS.0);
        }
    }

    /// Finds the legal moves, for [`count`](Self::count) and [`visit`](Self::visit).
    #[inline(never)]
    pub(crate) fn generate(&mut self, position: &Position<B>) -> &mut Self {
        self.find(position, Until::Done);
        self
    }

    /// The number of legal moves. It leaves none to [`visit`](Self::visit).
    #[inline(always)]
    pub(crate) fn count_moves(&mut self, position: &Position<B>) -> usize {
        self.generate(position).count()
    }

    #[inline(always)]
    pub(crate) fn count(&self) -> usize {
        self.frame.batches.iter().map(|batch| batch.cells.count()).sum()
    }

    #[inline(always)]
    pub(crate) fn visit(&self, mut visit: impl FnMut(Move)) {
        for batch in &self.frame.batches {
            batch.cells.cells().for_each(|cell| visit(batch.at(cell)));
        }
    }

    /// The cells that a numbered move picks, which is then ready to be played.
    #[inline(never)]
    pub(crate) fn seek(&mut self, position: &Position<B>, legal: Move) -> &[usize] {
        self.list(position, Until::Numbered(legal.0 >> self.program.layout.branch_bits));
        &self.frame.path
    }

    #[inline(never)]
    pub(crate) fn play(&mut self, position: &Position<B>, legal: Move) -> Position<B> {
        self.load(position, false);
        self.play_loaded(position, legal)
    }

    #[inline(always)]
    fn play_loaded(&mut self, position: &Position<B>, legal: Move) -> Position<B> {
        if legal == PASS {
            return self.judged(position.turned());
        }
        let layout = self.program.layout;
        let branch = &self.program.branches[layout.branch(legal)];
        match &branch.picks {
            Some(picks) => {
                for (pick, &register) in picks.iter().enumerate() {
                    self.frame.registers.sets[register as usize] = B::bit(layout.cell(legal, pick));
                }
            }
            None => _ = self.seek(position, legal),
        }
        let registers = &mut self.frame.registers;
        registers.run(&branch.effect);
        let mut next = Position {
            planes: std::array::from_fn(|plane| registers.set(branch.slots[plane])),
            extra_turn: true,
            ..*position
        };
        if self.program.has_counters {
            let slots = &branch.slots[PLANES..][..2 * MAX_COUNTERS];
            for (counter, &slot) in next.counters.as_flattened_mut().iter_mut().zip(slots) {
                *counter = registers.numbers[slot as usize] as u8;
            }
        }
        self.judged(if branch.again { next } else { next.turned() })
    }

    /// The position with the first ending that holds, as the last player to move sees it.
    #[inline(always)]
    pub(crate) fn judged(&mut self, position: Position<B>) -> Position<B> {
        let tests = &self.program.sides[position.last_mover().index()].tests;
        if !tests.is_empty() {
            self.load(&position, !position.extra_turn);
        }
        for (index, test) in tests.iter().enumerate() {
            self.frame.registers.run(&test.instructions);
            if self.frame.registers.set(test.result).any() {
                return position.ended(Some(index));
            }
        }
        position.ended(None)
    }

    #[inline(never)]
    pub(super) fn evaluate(
        &mut self,
        formula: &Formula<B>,
        position: &Position<B>,
        turned: bool,
    ) -> (B, Score) {
        self.load(position, turned);
        let registers = &mut self.frame.registers;
        registers.run(&formula.instructions);
        (registers.set(formula.result), registers.numbers[formula.result as usize])
    }

    /// The score for the player to move, in normal play, of a position without moves.
    pub(crate) fn final_score(&mut self, position: &Position<B>) -> Score {
        let sides = &self.program.sides;
        match (position.ending(), position.extra_turn) {
            (None, _) => self.evaluate(&sides[position.to_move.index()].no_move, position, false).1,
            (Some(index), own) => {
                let score = self
                    .evaluate(&sides[position.last_mover().index()].scores[index], position, !own)
                    .1;
                if own { score } else { -score }
            }
        }
    }

    #[inline(never)]
    pub(crate) fn score(&mut self, position: &Position<B>) -> Option<Score> {
        self.find(position, Until::AnyMove);
        self.frame.batches.is_empty().then(|| self.final_score(position))
    }

    /// The cells that ended the game, such as a line.
    pub(crate) fn ending_cells(&mut self, position: &Position<B>) -> B {
        let shown = &self.program.sides[position.last_mover().index()].shown;
        position.ending().map_or(B::EMPTY, |index| {
            self.evaluate(&shown[index], position, !position.extra_turn).0
        })
    }

    /// As [`Game::playout`](plyscope_core::Game::playout). A move is drawn without listing the rest.
    #[inline(always)]
    pub(crate) fn playout(
        &mut self,
        mut position: Position<B>,
        limit: usize,
        random: &mut Random,
    ) -> (Position<B>, usize) {
        for ply in 0..limit {
            self.find(&position, Until::Done);
            let mut index = match self.count() {
                0 => return (position, ply),
                count => random.below(count),
            };
            let mut batches = &self.frame.batches[..];
            while index >= batches[0].cells.count() {
                index -= batches[0].cells.count();
                batches = &batches[1..];
            }
            position = self.play_loaded(&position, batches[0].at(batches[0].cells.nth(index)));
        }
        (position, limit)
    }
}
