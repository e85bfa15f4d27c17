//! A position as terms, and what each effect does to it.
//!
//! ```text
//!  slot  0..5     5..9          9..13            13                   14
//!        planes   my counters   their counters   1 in an extra turn   the seeds
//! ```
//!
//! More than two players have two counters each, in the order of their seats.

use super::seeds::MAX_CELLS;
use super::terms::{BOARD, Id, NONE, Op, Sort, Term, Terms};
use crate::board::Directions;
use crate::read::{MAX_COUNTERS, Names, PLANES};

pub(crate) const EXTRA_TURN: usize = PLANES + 2 * MAX_COUNTERS;
pub(crate) const SEEDS: usize = EXTRA_TURN + 1;
pub(crate) const SLOTS: usize = SEEDS + 1;

pub(crate) fn counter_slot(index: usize, theirs: bool) -> usize {
    PLANES + usize::from(theirs) * MAX_COUNTERS + index
}

#[derive(Clone, Debug)]
pub(crate) struct State {
    /// A slot that the game does not use is [`NONE`].
    pub(crate) slots: [Id; SLOTS],
    /// The union of the first two planes, kept apart so that a flip leaves it as simple as it was.
    pub(crate) occupied: Id,
    piece_planes: usize,
}

impl State {
    /// An empty board, with every counter at 0.
    pub(super) fn blank(terms: &mut Terms, names: &Names) -> Self {
        let mut slots = [NONE; SLOTS];
        for index in 0..names.counters.len() {
            for holder in 0..names.players {
                slots[PLANES + names.counter_byte(index, holder)] = terms.number(0);
            }
        }
        if names.has_seeds {
            slots[SEEDS] = terms.intern(Term::Seeds([0; MAX_CELLS].into()));
        }
        slots[EXTRA_TURN] = terms.number(0);
        Self { slots, occupied: NONE, piece_planes: names.piece_planes() }
    }

    /// Any position, as the inputs of `scope`.
    pub(super) fn unknown(terms: &mut Terms, names: &Names, scope: Id) -> Self {
        let mut state = Self::blank(terms, names);
        for index in 0..SLOTS {
            let [a, b, ..] = state.slots;
            let sort = match index {
                0 | 1 if names.has_pits => continue,
                1 if names.neutral.is_empty() => Sort::Within(terms.not(a)),
                _ if (2..state.piece_planes).contains(&index) => Sort::Within(terms.or(a, b)),
                _ if index < names.planes() => Sort::Within(BOARD),
                _ if state.slots[index] == NONE => continue,
                SEEDS => Sort::Seeds,
                _ => Sort::Counter,
            };
            state.slots[index] = terms.intern(Term::Input { scope, index, sort });
        }
        Self { occupied: terms.or(state.slots[0], state.slots[1]), ..state }
    }

    /// The sets that pieces carry along as they move.
    fn layers(&mut self) -> impl Iterator<Item = &mut Id> {
        self.slots[..self.piece_planes].iter_mut().chain([&mut self.occupied])
    }

    pub(crate) fn empty(&self, terms: &mut Terms) -> Id {
        terms.not(self.occupied)
    }

    /// The pieces of the player to move, or of the other.
    pub(crate) fn pieces(&self, terms: &mut Terms, theirs: bool) -> Id {
        terms.without(self.slots[usize::from(theirs)], self.slots[usize::from(!theirs)])
    }

    pub(super) fn of_kind(&self, terms: &mut Terms, among: Id, kind: usize) -> Id {
        (2..self.piece_planes).fold(among, |left, plane| match kind >> (plane - 2) & 1 {
            1 => terms.and(left, self.slots[plane]),
            _ => terms.without(left, self.slots[plane]),
        })
    }

    /// Sets the cells to `contents`, whose bit `i` is for plane `i`. Contents of 0 clear them.
    pub(super) fn fill(&mut self, terms: &mut Terms, cells: Id, contents: usize) {
        for (index, plane) in self.slots[..self.piece_planes].iter_mut().enumerate() {
            let op = if contents >> index & 1 == 1 { Op::Or } else { Op::Without };
            *plane = terms.binary(op, *plane, cells);
        }
        self.occupied =
            terms.binary(if contents == 0 { Op::Without } else { Op::Or }, self.occupied, cells);
    }

    pub(super) fn flip(&mut self, terms: &mut Terms, cells: Id) {
        let owned = terms.binary(Op::Xor, self.slots[0], self.slots[1]);
        let turned = terms.and(cells, owned);
        for plane in &mut self.slots[..2] {
            *plane = terms.binary(Op::Xor, *plane, turned);
        }
    }

    /// Empties `from` and `to`, and gives `to` what `from` held. Neither has two cells.
    pub(super) fn carry(&mut self, terms: &mut Terms, from: Id, to: Id) {
        for plane in self.layers() {
            let lifted = terms.and(*plane, from);
            let was_there = terms.any(lifted);
            let arrived = terms.and(was_there, to);
            let left = terms.without(*plane, from);
            let cleared = terms.without(left, to);
            *plane = terms.or(cleared, arrived);
        }
    }

    /// Moves the pieces on `cells` one step, onto whatever stands there or off the board.
    pub(super) fn push(&mut self, terms: &mut Terms, cells: Id, way: &Directions) {
        let pushed = terms.and(cells, self.occupied);
        let targets = terms.step(pushed, way.clone());
        let touched = terms.or(pushed, targets);
        for plane in self.layers() {
            let lifted = terms.and(*plane, pushed);
            let arrived = terms.step(lifted, way.clone());
            let cleared = terms.without(*plane, touched);
            *plane = terms.or(cleared, arrived);
        }
    }
}
