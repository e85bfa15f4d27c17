//! Handing over to the exact solver once the end is near.
//!
//! Nearness is judged by random games, and not by the solver's time or nodes, which vary with the
//! threads and with its table. As its answers are exact, the moves then follow from the seed alone.

use std::sync::Arc;
use std::time::Duration;

use plyscope_core::{Error, Monitor, Move, Random, Result, Score};

use crate::Cursor;

/// The lines of play that an effort of 1 solves. Alpha-beta takes about the square root of them, and
/// so about as long as a search.
const LINES: f32 = 1e6;
/// The random games that must all show so few.
const TRIALS: usize = 8;
/// They can miss a rare way into a large game, so a solve is given up after this, for each unit of
/// effort. That is some thousand times what it should take.
const PATIENCE: Duration = Duration::from_millis(100);
const LEAST_PATIENCE: Duration = Duration::from_secs(10);

/// An exact solver of a game of two players in which no position recurs.
pub trait Endgame: Send + Sync {
    /// Whether the player to move forces at least `goal`, by this move or else by any.
    fn reaches(
        &self,
        line: &dyn Cursor,
        legal: Option<Move>,
        goal: Score,
        monitor: &Monitor,
    ) -> Result<bool>;
}

pub(super) struct Handover {
    /// It is dropped if a solve is given up.
    solver: Option<Arc<dyn Endgame>>,
    effort: u32,
    moves: Vec<Move>,
}

impl Handover {
    pub(super) fn new(solver: Option<Arc<dyn Endgame>>, effort: u32) -> Self {
        Self { solver, effort, moves: Vec::new() }
    }

    /// Whether the player to move wins (1), draws (0) or loses (-1), if the end is near.
    pub(super) fn result(
        &mut self,
        line: &mut dyn Cursor,
        random: &mut Random,
        monitor: &Monitor,
    ) -> Result<Option<Score>> {
        if self.solver.is_none() || !(0..TRIALS).all(|_| self.is_short(line, random)) {
            return Ok(None);
        }
        self.ask(monitor, |solver, monitor| {
            let reaches = |goal| solver.reaches(line, None, goal, monitor);
            Ok(if reaches(1)? { 1 } else { Score::from(reaches(0)?) - 1 })
        })
    }

    /// Brings forward the first of `ranked` that keeps the [result](Self::result).
    pub(super) fn keep(
        &mut self,
        line: &dyn Cursor,
        result: Score,
        ranked: &mut [Move],
        monitor: &Monitor,
    ) -> Result<()> {
        let find = |solver: &dyn Endgame, monitor: &Monitor| {
            for index in 0..ranked.len() {
                if solver.reaches(line, Some(ranked[index]), result, monitor)? {
                    ranked.swap(0, index);
                    break;
                }
            }
            Ok(())
        };
        self.ask(monitor, find).map(drop)
    }

    fn ask<T>(
        &mut self,
        monitor: &Monitor,
        question: impl FnOnce(&dyn Endgame, &Monitor) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(solver) = &self.solver else { return Ok(None) };
        let patience = (PATIENCE * self.effort).max(LEAST_PATIENCE);
        match question(&**solver, &monitor.part(Some(patience))) {
            Err(Error::Stopped | Error::Limit(_)) if !monitor.is_stopped() => {
                self.solver = None;
                Ok(None)
            }
            answer => answer.map(Some),
        }
    }

    /// Whether the product of the numbers of moves stays small, along a random game that nobody ends
    /// who need not. A solver may wander down such lines, however soon good play would end.
    fn is_short(&mut self, line: &mut dyn Cursor, random: &mut Random) -> bool {
        let (root, mut room) = (line.ply(), LINES * self.effort as f32 * self.effort as f32);
        while room >= 1.0 {
            self.moves.clear();
            line.moves(&mut self.moves);
            let count = self.moves.len();
            let first = if count > 0 { random.below(count) } else { 0 };
            let mut moves = (first..first + count).map(|index| self.moves[index % count]);
            let Some(legal) = moves.find(|&legal| line.winners_after(legal).is_none()) else {
                break;
            };
            // Forced moves count a little too, so that a long chain of them ends this.
            room /= (count as f32).max(1.05);
            line.push(legal);
        }
        line.rewind(root);
        room >= 1.0
    }
}
