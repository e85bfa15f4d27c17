//! Random games, in which a move is drawn without visiting the rest.
//!
//! Where an ending that holds is sure to go on holding, as a chain in Hex does, many moves are
//! played between tests, and a binary search finds the move that ended the game.

use plyscope_core::bits::Bits;
use plyscope_core::{Move, Random};
use rustc_hash::FxHashMap;

use super::Word;
use super::machine::Machine;
use super::plan::Plans;
use crate::game::Position;
use crate::model::Model;
use crate::model::terms::{Id, NONE, Op, Term, Terms};
use crate::read::PLANES;

impl<B: Word> Machine<'_, B> {
    /// As [`Game::playout`](plyscope_core::Game::playout). It takes one random number a ply.
    #[inline(always)]
    pub(crate) fn playout(
        &mut self,
        start: &Position<B>,
        limit: usize,
        random: &mut Random,
    ) -> (Position<B>, usize) {
        if self.program.untested_plies > 0 {
            return self.playout_by_stretches(start, limit, random);
        }
        let mut both = [*start; 2];
        let [mut position, mut next] = both.each_mut();
        for ply in 0..limit {
            let Some(legal) = self.draw(position, random) else { return (*position, ply) };
            match self.program.is_direct(legal) {
                true => self.program.play_direct_into(position, legal, true, next),
                false => *next = self.play_indirect(position, legal),
            }
            std::mem::swap(&mut position, &mut next);
        }
        (*position, limit)
    }

    #[inline(always)]
    fn draw(&mut self, position: &Position<B>, random: &mut Random) -> Option<Move> {
        let batches = self.generate(position).frame.lists.batches();
        let index = random.below(batches.last()?.end as usize);
        let batch = &batches[batches.partition_point(|batch| batch.end as usize <= index)];
        Some(batch.at(batch.cells.nth(index + batch.cells.count() - batch.end as usize)))
    }

    #[inline(always)]
    fn playout_by_stretches(
        &mut self,
        start: &Position<B>,
        limit: usize,
        random: &mut Random,
    ) -> (Position<B>, usize) {
        let stretch = self.program.untested_plies;
        let mut trail = std::mem::take(&mut self.frame.trail);
        trail.resize(stretch + 1, *start);
        trail[0] = *start;
        let mut plies = 0;
        let last = loop {
            let before = random.clone();
            let mut length = 0;
            while length < stretch.min(limit - plies)
                && let Some(legal) = self.draw(&trail[length], random)
            {
                length += 1;
                let (played, rest) = trail.split_at_mut(length);
                self.program.play_direct_into(&played[length - 1], legal, false, &mut rest[0]);
            }
            if let Some((length, ended)) = self.first_ended(&trail[..=length]) {
                *random = before;
                (0..length).for_each(|_| _ = random.bits());
                break (ended, plies + length);
            }
            plies += length;
            trail[0] = trail[length];
            if length < stretch {
                break (trail[0], plies);
            }
        };
        self.frame.trail = trail;
        last
    }

    /// The earliest position after the first in which an ending holds, with its index. Each player's
    /// endings are tested after that player's moves, so each has a search of its own.
    fn first_ended(&self, trail: &[Position<B>]) -> Option<(usize, Position<B>)> {
        let mut first = None;
        for parity in [1, 2] {
            // The player's positions are at `parity + 2 * turn`.
            let end = first.map_or(trail.len(), |(index, _)| index);
            let mut turns = 0..(end + 1).saturating_sub(parity) / 2;
            // Most stretches end nothing, so the last is tested first.
            let mut turn = turns.end.saturating_sub(1);
            while !turns.is_empty() {
                let index = parity + 2 * turn;
                match self.program.ending(&trail[index]) {
                    None => turns.start = turn + 1,
                    ending => {
                        turns.end = turn;
                        first = Some((index, trail[index].ended(ending)));
                    }
                }
                turn = turns.start.midpoint(turns.end);
            }
        }
        first
    }
}

/// How a set or a number may change from one position to a later one.
#[derive(Clone, Copy, Default)]
struct Trend {
    rises: bool,
    falls: bool,
}

impl Trend {
    const ANY: Self = Self { rises: true, falls: true };

    fn or(self, other: Self) -> Self {
        Self { rises: self.rises || other.rises, falls: self.falls || other.falls }
    }

    fn reversed(self) -> Self {
        Self { rises: self.falls, falls: self.rises }
    }
}

/// How many plies a playout leaves untested, or 0 unless the endings last and are dear to test.
pub(super) fn untested_plies(model: &Model, plans: &mut Plans) -> usize {
    // Moves that are played past the end must be direct, take turns and meet no limit.
    let leaves = Vec::from_iter(model.sides.iter().flat_map(|side| side.moves.leaves()));
    if model.forced_pass
        || leaves.iter().any(|leaf| leaf.again)
        || plans.has_numbered_moves()
        || plans.sides.iter().any(|side| side.may_pass_limit)
    {
        return 0;
    }
    let mut planes = [Trend::default(); PLANES];
    for leaf in leaves {
        for (plane, (&before, after)) in planes.iter_mut().zip(plans.inputs.iter().zip(leaf.slots))
        {
            let rises = !plans.terms.is_within(after, before);
            *plane = plane.or(Trend { rises, falls: !plans.terms.is_within(before, after) });
        }
    }
    // The other player's moves see the first two planes exchanged.
    let stones = planes[0].or(planes[1]);
    planes[..2].fill(stones);
    let known = plans.inputs.into_iter().zip(planes).filter(|(input, _)| *input != NONE).collect();
    let cells = plans.terms.board.count();
    let mut trends = Trends { terms: &plans.terms, known, cells, is_dear: false };
    let mut tests = plans.sides.iter().flat_map(|side| &side.tests);
    if tests.all(|&test| !trends.of(test).falls) && trends.is_dear { cells / 4 } else { 0 }
}

struct Trends<'a> {
    terms: &'a Terms,
    known: FxHashMap<Id, Trend>,
    cells: usize,
    /// Whether some term costs more than a move.
    is_dear: bool,
}

impl Trends<'_> {
    fn of(&mut self, id: Id) -> Trend {
        if let Some(&known) = self.known.get(&id) {
            return known;
        }
        let trend = match self.terms.term(id) {
            Term::Set(_) | Term::Number(_) => Trend::default(),
            Term::Apply(op, operands) => {
                let [a, b, _] = operands.map(|operand| self.of(operand));
                self.is_dear |= matches!(op, Op::Flood(_) | Op::Largest(_))
                    || matches!(op, Op::Match(_)) && self.cells > u64::CAPACITY;
                match op {
                    Op::And | Op::Or | Op::Any | Op::Add | Op::Count | Op::Largest(_) => a.or(b),
                    Op::Step(_) | Op::Ray(_) | Op::Flood(_) | Op::Match(_) => a.or(b),
                    Op::Without | Op::Subtract => a.or(b.reversed()),
                    Op::Less => a.reversed().or(b),
                    _ => Trend::ANY,
                }
            }
            _ => Trend::ANY,
        };
        self.known.insert(id, trend);
        trend
    }
}
