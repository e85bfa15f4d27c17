//! Random games, in which a move is drawn without visiting the rest.
//!
//! Where an ending that holds is sure to go on holding, as a chain in Hex does, many moves are
//! played between tests, and a binary search finds the move that ended the game.

use plyscope_core::{Move, Random};

use super::Word;
use super::lower::Batch;
use super::machine::Machine;
use super::select::Selector;
use crate::game::Position;

impl<B: Word> Machine<'_, B> {
    /// As [`Game::playout`](plyscope_core::Game::playout). It takes one random number a ply.
    #[inline(always)]
    pub(crate) fn playout(
        &mut self,
        start: &Position<B>,
        limit: usize,
        random: &mut Random,
    ) -> (Position<B>, usize) {
        if self.shortcuts.untested_plies > 0 {
            return self.playout_by_stretches(start, limit, random);
        }
        let selector = Selector::detect();
        let mut both = [*start; 2];
        let [mut position, mut next] = both.each_mut();
        for ply in 0..limit {
            let Some(legal) = self.draw(position, selector, random) else {
                return (*position, ply);
            };
            if self.is_direct(legal) {
                self.play_direct_into(position, legal, true, next);
            } else {
                *next = self.judged(self.frame.lists.indirect_child(self.program, position, legal));
            }
            std::mem::swap(&mut position, &mut next);
        }
        (*position, limit)
    }

    #[inline(always)]
    fn draw(
        &mut self,
        position: &Position<B>,
        selector: Selector,
        random: &mut Random,
    ) -> Option<Move> {
        self.find(position);
        let batches = self.frame.lists.batches();
        let index = random.below(batches.last()?.end as usize);
        let batch = &batches[batches.partition_point(|batch| batch.end as usize <= index)];
        Some(batch.at(selector.nth(batch.cells, index + batch.cells.count() - batch.end as usize)))
    }

    #[inline(always)]
    fn playout_by_stretches(
        &mut self,
        start: &Position<B>,
        limit: usize,
        random: &mut Random,
    ) -> (Position<B>, usize) {
        let stretch = self.shortcuts.untested_plies;
        let mut trail = std::mem::take(&mut self.frame.positions);
        trail.resize(stretch + 1, *start);
        trail[0] = *start;
        let selector = Selector::detect();
        let mut urn = self.urn(start);
        let mut plies = 0;
        let last = loop {
            let before = random.clone();
            let mut length = 0;
            while length < stretch.min(limit - plies)
                && let Some(legal) = match &mut urn {
                    Some(urn) => urn.draw(selector, random),
                    None => self.draw(&trail[length], selector, random),
                }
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
        self.frame.positions = trail;
        last
    }

    /// The moves of a whole game, if they can be drawn without looking at its positions.
    #[inline(always)]
    fn urn(&mut self, start: &Position<B>) -> Option<Urn<B>> {
        if !self.shortcuts.picks_without_replacement {
            return None;
        }
        let other_base = self.side(start.to_move.opponent()).0.branches.start;
        Some(Urn { batch: *self.generate(start).frame.lists.batches().first()?, other_base })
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

/// The cells that are left to pick, as the moves of the player whose turn it is.
struct Urn<B> {
    batch: Batch<B>,
    other_base: u32,
}

impl<B: Word> Urn<B> {
    #[inline(always)]
    fn draw(&mut self, selector: Selector, random: &mut Random) -> Option<Move> {
        let batch = &mut self.batch;
        let count = batch.end as usize;
        batch.end = batch.end.checked_sub(1)?;
        let cell = selector.nth(batch.cells, random.below(count));
        let legal = batch.at(cell);
        batch.cells = batch.cells ^ B::bit(cell);
        std::mem::swap(&mut batch.base, &mut self.other_base);
        Some(legal)
    }
}
