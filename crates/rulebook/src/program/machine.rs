//! Runs a program: lists moves in batches, plays them and scores the end.

use plyscope_core::{Move, Result, Score};

use super::lower::{Batch, Event, Mode};
use super::routines::{Lists, past_limit};
use super::{PASS, Program, Word};
use crate::game::Position;

/// The frames that a thread is not using. A visitor of moves plays them, so it needs a second.
/// They are boxed as one is lent out at each call, which must be cheap.
#[derive(Debug)]
pub struct Frames<B>(Vec<Box<Frame<B>>>);

impl<B> Frames<B> {
    pub(super) const fn new() -> Self {
        Self(Vec::new())
    }
}

#[derive(Debug, Default)]
pub(super) struct Frame<B> {
    pub(super) lists: Lists<B>,
    /// The serial number of the program, and the position, that the lists' children are of.
    listed: Option<(u64, Position<B>)>,
    moves: Vec<Move>,
    /// Room for successors, or for a stretch of a playout.
    pub(super) positions: Vec<Position<B>>,
}

impl<B: Word> Batch<B> {
    #[inline(always)]
    pub(super) fn at(&self, cell: usize) -> Move {
        Move(self.base.wrapping_add((cell as u32).wrapping_mul(self.stride)))
    }
}

/// A program with a frame to run in.
///
/// At a position that is past a limit of the rules, whatever needs its moves unwinds with the
/// [`Error`](plyscope_core::Error) as its payload.
pub(crate) struct Machine<'a, B> {
    pub(super) program: &'a Program<B>,
    pub(super) frame: &'a mut Frame<B>,
}

impl<B: Word> Program<B> {
    #[inline(always)]
    pub(crate) fn run<R>(&self, work: impl FnOnce(&mut Machine<'_, B>) -> R) -> R {
        let mut frame = B::with_frames(|frames| frames.0.pop()).unwrap_or_else(Self::frame);
        let result = work(&mut Machine { program: self, frame: &mut frame });
        B::with_frames(|frames| frames.0.push(frame));
        result
    }

    #[cold]
    fn frame() -> Box<Frame<B>> {
        Box::new(Frame { lists: Lists::new(), ..Frame::default() })
    }

    /// False if no position is past a limit.
    pub(crate) fn may_pass_limits(&self) -> bool {
        self.plans.sides.iter().any(|side| side.may_pass_limit)
    }

    /// An error that calls the position `name`, if it is past a limit.
    pub(crate) fn check_limits(&self, position: &Position<B>, name: &str) -> Result<()> {
        let listed = self.try_list(position, Mode::List, &mut Lists::new());
        listed.map(drop).map_err(|stop| past_limit(name, stop))
    }

    #[inline(always)]
    pub(crate) fn is_within_limits(&self, position: &Position<B>) -> bool {
        !self.may_pass_limits() || self.try_count(position, Mode::Count).is_ok()
    }

    /// Whether a player who has no other move must pass.
    #[inline(always)]
    fn must_pass(&self, position: &Position<B>) -> bool {
        self.forced_pass && self.another_can_move(position)
    }

    fn another_can_move(&self, position: &Position<B>) -> bool {
        let mut seen = *position;
        (1..self.players()).any(|_| {
            seen = self.passed(&seen);
            self.count(&seen, Mode::Any) > 0
        })
    }

    /// The number of legal moves, or for [`Mode::Any`] at most 1.
    #[inline(always)]
    fn count_legal(&self, position: &Position<B>, mode: Mode) -> usize {
        if position.ending().is_some() {
            return 0;
        }
        match self.count(position, mode) {
            0 => self.must_pass(position).into(),
            count => count,
        }
    }

    #[inline]
    pub(crate) fn count_moves(&self, position: &Position<B>) -> usize {
        match self.least {
            None => self.count_legal(position, Mode::Count),
            Some(_) => self.run(|machine| machine.generate(position).count()),
        }
    }

    #[inline]
    pub(crate) fn play(&self, position: &Position<B>, legal: Move) -> Position<B> {
        match self.is_direct(legal) {
            true => self.play_direct(position, legal, true),
            false => self.run(|machine| machine.play_indirect(position, legal)),
        }
    }

    /// The position with the first ending that holds, as the last player to move sees it.
    #[inline(always)]
    pub(crate) fn judged(&self, position: Position<B>) -> Position<B> {
        position.ended(self.ending(&position))
    }

    #[inline]
    pub(crate) fn score(&self, position: &Position<B>) -> Option<Score> {
        (self.count_legal(position, Mode::Any) == 0).then(|| self.final_score(position))
    }

    /// The cells that each numbered move picks, in the order of the moves.
    pub(crate) fn numbered_picks(&self, position: &Position<B>) -> Vec<Vec<usize>> {
        if !self.has_numbered_moves {
            return Vec::new();
        }
        let mut events = Lists::new();
        self.list(position, Mode::Trace, &mut events);
        let mut paths = Vec::new();
        let mut path = Vec::new();
        for event in events.batches() {
            match event.base {
                Event::MOVE => paths.push(path.clone()),
                Event::UNPICK => _ = path.pop(),
                cell => path.push(cell as usize),
            }
        }
        paths
    }
}

impl<B: Word> Machine<'_, B> {
    /// Finds the legal moves, for [`count`](Self::count) and [`visit`](Self::visit).
    #[inline(never)]
    pub(crate) fn generate(&mut self, position: &Position<B>) -> &mut Self {
        self.find(position);
        if self.program.has_numbered_moves && position.ending().is_none() {
            self.frame.listed = Some((self.program.serial, *position));
        }
        self
    }

    #[inline(always)]
    pub(super) fn find(&mut self, position: &Position<B>) {
        let Self { program, frame } = self;
        frame.listed = None;
        if position.ending().is_some() {
            return frame.lists.clear();
        }
        let count = program.list(position, Mode::List, &mut frame.lists);
        if count == 0 && program.must_pass(position) {
            frame.lists.set_moves([PASS].into_iter());
        } else if let Some(least) = program.least.as_ref().filter(|_| count > 1) {
            self.keep_least(least, position);
        }
    }

    #[inline(always)]
    pub(crate) fn count(&self) -> usize {
        self.frame.lists.batches().last().map_or(0, |batch| batch.end as usize)
    }

    #[inline(always)]
    pub(crate) fn visit(&self, mut visit: impl FnMut(Move)) {
        for batch in self.frame.lists.batches() {
            batch.cells.for_each_cell(|cell| visit(batch.at(cell)));
        }
    }

    /// The position after each move that was generated for `position`.
    #[inline(always)]
    pub(crate) fn visit_children(
        &self,
        position: &Position<B>,
        mut visit: impl FnMut(&Self, Position<B>),
    ) {
        let Self { program, frame } = self;
        self.visit(|legal| match program.is_direct(legal) {
            true => visit(self, program.play_direct(position, legal, true)),
            false => {
                visit(self, program.judged(frame.lists.indirect_child(program, position, legal)))
            }
        });
    }

    /// The legal moves and the position after each, whose ending is not yet [judged].
    ///
    /// [judged]: Program::judged
    #[inline(always)]
    pub(crate) fn successors(&mut self, position: &Position<B>) -> (&[Move], &[Position<B>]) {
        let count = self.generate(position).count();
        let Frame { lists, moves, positions, .. } = &mut *self.frame;
        if positions.len() < count {
            positions.resize(count, *position);
        }
        moves.clear();
        for batch in lists.batches() {
            batch.cells.for_each_cell(|cell| {
                let legal = batch.at(cell);
                let next = &mut positions[moves.len()];
                moves.push(legal);
                if self.program.is_direct(legal) {
                    self.program.play_direct_into(position, legal, false, next);
                } else {
                    *next = lists.indirect_child(self.program, position, legal);
                }
            });
        }
        (moves, &positions[..count])
    }

    /// A numbered move is looked up if the last moves generated were this position's. Otherwise
    /// they are generated again.
    #[inline(always)]
    pub(crate) fn play(&mut self, position: &Position<B>, legal: Move) -> Position<B> {
        match self.program.is_direct(legal) {
            true => self.program.play_direct(position, legal, true),
            false => self.play_indirect(position, legal),
        }
    }

    #[inline(never)]
    fn play_indirect(&mut self, position: &Position<B>, legal: Move) -> Position<B> {
        if legal != PASS && self.frame.listed != Some((self.program.serial, *position)) {
            self.generate(position);
        }
        self.judged(self.frame.lists.indirect_child(self.program, position, legal))
    }
}

/// What needs no frame, for callers that hold a machine.
impl<B> std::ops::Deref for Machine<'_, B> {
    type Target = Program<B>;

    fn deref(&self) -> &Program<B> {
        self.program
    }
}
