//! Counters and totals that run like a clock, and a test of them that never changes before the game
//! is over: a hand of stones that is large enough, or a limit of moves that is too high.
//!
//! Such a test is taken to keep its result, and the other properties are proved without it. That is
//! then checked for each position to be solved, by running the clock for the longest possible game.

use plyscope_core::Player;
use plyscope_core::bits::{Bits, Wide};

use crate::model::Model;
use crate::model::flow::Leaf;
use crate::model::state::{EXTRA_TURN, counter_slot};
use crate::model::terms::{BOARD, Id, NONE, Op, ROOT, Term};
use crate::program::fold;
use crate::read::{MAX_COUNTERS, PLANES};

/// No test of more terms than this is followed, each use of a term counted.
const MAX_TERMS: u32 = 200;

/// What a clock shows, as one player sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    /// That player's, and the other's.
    pub(super) counters: [[u8; MAX_COUNTERS]; 2],
    /// That player's pieces, the other's and the empty cells, if every move adds one stone.
    pub(super) totals: Option<[i32; 3]>,
    pub(super) player: Player,
}

impl Reading {
    /// The counters at the start of the game.
    pub(super) fn at_start(model: &Model) -> Self {
        let counter = |theirs, index| {
            model.terms.fixed_number(model.start[counter_slot(index, theirs)]).unwrap_or(0) as u8
        };
        let counters = [false, true].map(|theirs| std::array::from_fn(|at| counter(theirs, at)));
        Self { counters, totals: None, player: Player::FIRST }
    }

    pub(super) fn turned(mut self) -> Self {
        self.counters.swap(0, 1);
        self.totals.iter_mut().for_each(|totals| totals.swap(0, 1));
        Self { player: self.player.opponent(), ..self }
    }

    /// The result of a test that reads nothing else.
    pub(super) fn holds(&self, model: &Model, test: Id) -> Option<bool> {
        Some(self.value(model, test, &mut { MAX_TERMS })?.0.any())
    }

    fn value(&self, model: &Model, id: Id, budget: &mut u32) -> Option<(Wide, i32)> {
        *budget = budget.checked_sub(1)?;
        let number = match *model.terms.term(id) {
            Term::Set(cells) => return Some((cells, 0)),
            Term::Number(number) => number,
            Term::Input { scope: ROOT, index: index @ PLANES..EXTRA_TURN, .. } => {
                self.counters.as_flattened()[index - PLANES].into()
            }
            Term::Apply(Op::Count, [set, ..]) => {
                let ([mine, theirs, empty], occupied) = (self.totals?, model.position.occupied);
                match *model.terms.term(set) {
                    _ if model.is_stones(set, false) => mine,
                    _ if model.is_stones(set, true) => theirs,
                    _ if set == occupied => model.board.cells.count() as i32 - empty,
                    Term::Apply(Op::Without, [BOARD, rest, _]) if rest == occupied => empty,
                    _ => return None,
                }
            }
            Term::Apply(ref op, operands) => {
                let [a, b, c] = operands.map(|operand| self.value(model, operand, budget));
                let values = [a?, b?, c?];
                let (sets, numbers) = (values.map(|value| value.0), values.map(|value| value.1));
                return Some(fold(op, model.board.cells, sets, numbers));
            }
            _ => return None,
        };
        Some((Wide::EMPTY, number))
    }
}

/// A test in a move that is taken to keep its result.
#[derive(Clone, Debug)]
pub(super) struct Assumed {
    pub(super) test: Id,
    pub(super) holds: bool,
    pub(super) rule: usize,
}

/// An ending that is taken never to hold.
#[derive(Clone, Debug)]
pub(super) struct Unreached {
    pub(super) test: Id,
    /// Whether it may hold after the last move, where `no-move` gives the same score.
    pub(super) may_come_last: bool,
}

/// All of these are for each player.
#[derive(Clone, Debug, Default)]
pub(super) struct Clock {
    pub(super) assumed: [Vec<Assumed>; 2],
    pub(super) unreached: [Vec<Unreached>; 2],
    /// The different ways in which its moves set the counters.
    settings: [Vec<Vec<Id>>; 2],
}

impl Clock {
    pub(super) fn note(&mut self, player: Player, leaf: &Leaf) {
        let (settings, setting) =
            (&mut self.settings[player.index()], &leaf.slots[PLANES..EXTRA_TURN]);
        if settings.iter().all(|known| known != setting) {
            settings.push(setting.into());
        }
    }

    pub(super) fn is_needed(&self) -> bool {
        !self.assumed.iter().all(Vec::is_empty) || !self.unreached.iter().all(Vec::is_empty)
    }

    /// Whether every test keeps its result for so many plies, after which the game is over.
    pub(super) fn lasts(&self, model: &Model, mut reading: Reading, plies: usize) -> bool {
        let mut tick = |left: usize| {
            let side = reading.player.index();
            let is_kept = |known: &Assumed| reading.holds(model, known.test) == Some(known.holds);
            self.assumed[side].iter().all(is_kept).then_some(())?;
            let [setting] = &self.settings[side][..] else { return None };
            let before = reading;
            for (counter, &term) in reading.counters.as_flattened_mut().iter_mut().zip(setting) {
                if term != NONE {
                    *counter = before.value(model, term, &mut { MAX_TERMS })?.1.try_into().ok()?;
                }
            }
            reading.totals =
                reading.totals.map(|[mine, theirs, empty]| [mine + 1, theirs, empty - 1]);
            let is_unreached = |ending: &Unreached| {
                (left == 0 && ending.may_come_last)
                    || reading.holds(model, ending.test) == Some(false)
            };
            self.unreached[side].iter().all(is_unreached).then(|| reading = reading.turned())
        };
        // With no move left, it matters only that no test lets in a new one.
        let stays_shut = |reading: Reading| {
            let mut shut = self.assumed[reading.player.index()].iter().filter(|known| !known.holds);
            shut.all(|known| reading.holds(model, known.test) == Some(false))
        };
        (0..plies).rev().all(|left| tick(left).is_some())
            && stays_shut(reading)
            && (!model.forced_pass || stays_shut(reading.turned()))
    }
}
