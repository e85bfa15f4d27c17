//! The distance to the end in a game that cannot repeat: the plies of best play when the winner
//! hurries and the loser delays. Neither gives up any of the score for it.
//!
//! It is the least depth at which the winner can force the value. An engine that can search to a
//! depth is asked. Otherwise the search is here, with the solver to say which moves keep the value.

use std::cmp::Reverse;

use plyscope_core::{Error, Game, Monitor, Move, Player, Result, Score, stack};
use rustc_hash::FxHashMap;

use crate::Solver;

/// With fewer plies left, a search is over sooner than the solver can say whether a move wins.
const PRUNING_PLIES: u32 = 5;
/// What a position costs in the table beside its own bytes, just after the table has doubled.
const ENTRY_BYTES: usize = 96;

/// Finds distances with a solver. What one question adds to the table serves the next.
pub struct Distances<'a, G: Game> {
    solver: &'a Solver<G>,
    monitor: &'a Monitor,
    memory: usize,
    /// The positions that may yet be searched here.
    budget: u64,
    /// For the winner and score in `goal`: a distance that is too short, and one that is enough.
    table: FxHashMap<G::Position, (u32, u32)>,
    goal: (Player, Score),
    /// The history heuristic.
    cutoffs: FxHashMap<(Player, Move), u64>,
}

impl<'a, G: Game> Distances<'a, G> {
    /// Its table takes at most `memory` bytes.
    pub fn new(solver: &'a Solver<G>, memory: usize, monitor: &'a Monitor) -> Self {
        let (table, cutoffs) = Default::default();
        Self { solver, monitor, memory, budget: u64::MAX, table, goal: (Player::FIRST, 0), cutoffs }
    }

    /// Gives up with [`Error::Limit`] after this many positions, however many threads there are.
    #[must_use]
    pub fn with_budget(self, budget: u64) -> Self {
        Self { budget, ..self }
    }

    /// The value, from the search that distances will need if the engine has one.
    pub fn value(&self, position: &G::Position) -> Result<Score> {
        let wins =
            |mover_wins| self.solver.wins_within(position, mover_wins, u32::MAX, self.monitor);
        match wins(true).transpose()? {
            Some(true) => Ok(1),
            Some(false) => Ok(-Score::from(wins(false).transpose()? == Some(true))),
            None => self.solver.value(position, self.monitor),
        }
    }

    /// The distance of a position whose value is `value`, which is not 0.
    pub fn distance(&mut self, position: &G::Position, value: Score) -> Result<u32> {
        self.aim(position, value);
        // A search that is too shallow costs a fraction of the last, so the steps are short.
        let mut plies = 0;
        while !self.reaches(position, plies)? {
            plies += 1;
        }
        Ok(plies)
    }

    /// The first of `moves` that keeps both the `value` and the `distance` of the position.
    pub fn best_move(
        &mut self,
        position: &G::Position,
        (value, distance): (Score, u32),
        moves: &[Move],
    ) -> Result<Move> {
        self.aim(position, value);
        let (game, is_wide) = (self.solver.game(), self.solver.game().max_score() > 1);
        for &legal in moves {
            let next = game.play(position, legal);
            if is_wide && !self.solver.reaches(position, legal, value, self.monitor)? {
                continue;
            }
            let is_best = match value > 0 {
                true => self.reaches(&next, distance - 1)?,
                false => distance == 1 || !self.reaches(&next, distance - 2)?,
            };
            if is_best {
                return Ok(legal);
            }
        }
        Err(Error::contradiction(format_args!("no move keeps the distance {distance}")))
    }

    fn aim(&mut self, position: &G::Position, value: Score) {
        let mover = self.solver.game().to_move(position);
        let goal = (if value > 0 { mover } else { mover.opponent() }, value.abs());
        if std::mem::replace(&mut self.goal, goal) != goal {
            self.table.clear();
        }
    }

    fn reaches(&mut self, position: &G::Position, plies: u32) -> Result<bool> {
        let mover_wins = self.solver.game().to_move(position) == self.goal.0;
        match self.solver.wins_within(position, mover_wins, plies, self.monitor) {
            Some(found) => found,
            None => self.search(position, plies),
        }
    }

    /// Whether the winner can force at least `score` from here, in any number of plies.
    fn can_force(&self, position: &G::Position, score: Score) -> Result<bool> {
        match self.solver.game().to_move(position) == self.goal.0 {
            true => self.solver.at_least(position, score, self.monitor),
            false => Ok(!self.solver.at_least(position, 1 - score, self.monitor)?),
        }
    }

    /// Whether the winner can end the game within `plies`, with the score of the goal.
    fn search(&mut self, position: &G::Position, plies: u32) -> Result<bool> {
        let (game, (winner, score)) = (self.solver.game(), self.goal);
        match game.payoff(position, winner) {
            Some(payoff) => return Ok(payoff >= score),
            None if plies == 0 => return Ok(false),
            None => {}
        }
        let key = game.canonical(position);
        // A symmetry may exchange the players.
        let key = if game.to_move(&key) == game.to_move(position) { key } else { position.clone() };
        let (short, enough) = self.table.get(&key).copied().unwrap_or((0, u32::MAX));
        if plies <= short || plies >= enough {
            return Ok(plies >= enough);
        }
        self.monitor.check().and_then(|()| stack::check())?;
        self.monitor.add_nodes(1);
        self.budget =
            self.budget.checked_sub(1).ok_or_else(|| Error::limit("the distance is too far"))?;
        let is_hopeless = plies >= PRUNING_PLIES && !self.can_force(position, score)?;
        let reaches = !is_hopeless && self.search_moves(position, plies)?;
        if self.table.len() * (ENTRY_BYTES + size_of_val(&key) + game.heap_bytes(&key))
            > self.memory
        {
            self.table.clear();
        }
        let short = if is_hopeless {
            u32::MAX
        } else if reaches {
            short
        } else {
            plies
        };
        self.table.insert(key, (short, if reaches { plies } else { enough }));
        Ok(reaches)
    }

    fn search_moves(&mut self, position: &G::Position, plies: u32) -> Result<bool> {
        let (game, (winner, score)) = (self.solver.game(), self.goal);
        let (mover, mut moves) = (game.to_move(position), game.legal_moves(position));
        moves.sort_by_cached_key(|&legal| Reverse(self.cutoffs.get(&(mover, legal)).copied()));
        for legal in moves {
            let next = game.play(position, legal);
            // A loser who gives up more of the score has not delayed this ending.
            let reaches = self.search(&next, plies - 1)?
                || mover != winner
                    && score < game.max_score()
                    && self.can_force(&next, score + 1)?;
            if reaches == (mover == winner) {
                *self.cutoffs.entry((mover, legal)).or_default() += u64::from(plies).pow(2);
                return Ok(reaches);
            }
        }
        Ok(mover != winner)
    }
}
