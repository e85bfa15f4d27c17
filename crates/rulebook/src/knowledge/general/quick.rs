//! Settles a node near the end by a bare search: no table, no keys and only the history heuristic.
//!
//! Such a node costs a small part of a full one, but there may be far more of them. So a try has a
//! budget, and is made only where earlier tries in positions of the same kind have kept within it.

use plyscope_core::{Move, Score};
use plyscope_solvers::Bounds;

use crate::knowledge::history::History;
use crate::program::{Machine, Word};
use crate::{Position, Rulebook};

/// The nodes of one try, which cost about as much as two or three full ones.
const BUDGET: i32 = 32;
/// Positions are of one kind if they have as many pieces and as many moves, up to this many.
const MOVES: usize = 32;
/// What a kind's credit gains by a try that succeeds, loses by one that fails, and gains when none
/// is made, so that it gets another chance.
const SUCCESS: i16 = 64;
const FAILURE: i16 = 512;
const REST: i16 = 1;
const MAX_CREDIT: i16 = 1024;

pub(super) struct Quick {
    credits: Vec<i16>,
    history: History,
    /// The moves of each position on the line, with their merits.
    moves: Vec<(i32, Move)>,
    budget: i32,
}

impl Quick {
    pub(super) fn new(cells: usize) -> Self {
        let credits = vec![0; (cells + 1) * MOVES];
        Self { credits, history: History::new(), moves: Vec::new(), budget: 0 }
    }

    /// The result of a test at `threshold`, if a try is made and succeeds.
    #[inline(always)]
    pub(super) fn test<B: Word>(
        &mut self,
        game: &Rulebook<B>,
        position: &Position<B>,
        moves: usize,
        threshold: Score,
        nodes: &mut u64,
    ) -> Option<Score> {
        let pieces = (position.planes[0] | position.planes[1]).count();
        let kind = pieces * MOVES + moves.min(MOVES - 1);
        if self.credits[kind] < 0 {
            self.credits[kind] += REST;
            return None;
        }
        self.budget = BUDGET;
        self.moves.clear();
        let bound = game.0.program.run(|machine| self.search(game, machine, position, threshold));
        *nodes += (BUDGET - 1 - self.budget.max(0)) as u64;
        let change = if bound.is_some() { SUCCESS } else { -FAILURE };
        self.credits[kind] = (self.credits[kind] + change).min(MAX_CREDIT);
        bound
    }

    fn search<B: Word>(
        &mut self,
        game: &Rulebook<B>,
        machine: &mut Machine<'_, B>,
        position: &Position<B>,
        threshold: Score,
    ) -> Option<Score> {
        let (sign, first) = (game.0.sign, self.moves.len());
        self.budget -= 1;
        let count = machine.generate(position).count();
        if count == 0 {
            return Some(sign * machine.final_score(position));
        }
        if self.budget <= 0 || count > MOVES {
            return None;
        }
        machine
            .visit(|legal| self.moves.push((self.history.merit(position.to_move, legal), legal)));
        let mut best = -Bounds::INFINITY;
        if !game.0.model.parsed.ends.is_empty() {
            for at in (first..first + count).rev() {
                let next = machine.play(position, self.moves[at].1);
                if next.ending().is_some() {
                    let score = sign * machine.final_score(&next);
                    best = best.max(if next.extra_turn { score } else { -score });
                    self.moves.swap_remove(at);
                    if best >= threshold {
                        break;
                    }
                }
            }
        }
        while best < threshold
            && let Some(at) = (first..self.moves.len()).max_by_key(|&at| self.moves[at].0)
        {
            let legal = self.moves.swap_remove(at).1;
            let next = machine.play(position, legal);
            let budget = self.budget;
            best = best.max(match next.extra_turn {
                true => self.search(game, machine, &next, threshold)?,
                false => -self.search(game, machine, &next, 1 - threshold)?,
            });
            if best >= threshold {
                self.history.reward(position.to_move, legal, (budget - self.budget) as u64);
            }
        }
        self.moves.truncate(first);
        Some(best)
    }
}
