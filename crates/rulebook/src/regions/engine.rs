//! The search by sums, as a game's engine.

use std::cmp::Reverse;

use plyscope_core::local::Facts;
use plyscope_core::{Game, Monitor, Move, Player, Result, Score};
use plyscope_solvers::{Engine, Resources};
use plyscope_sums::{Form, Side, Solver};

use super::{Split, Sums};
use crate::Position;
use crate::program::Word;

/// On narrower boards sums gain more than counting dominoes does.
const COUNTED_WIDTH: usize = 4;

impl<B: Word> Sums<B> {
    /// The split, if the game is best solved by it.
    pub(super) fn searched(&self) -> Option<&Split> {
        let split = self.split().ok().filter(|split| split.pays)?;
        let grid = self.game.0.model.board.grid;
        let is_counted = !split.regions.is_impartial()
            && grid.rows.min(grid.columns) >= COUNTED_WIDTH
            && self.game.counts_dominoes();
        (!is_counted).then_some(split)
    }

    /// The search by sums where that pays, and otherwise [the game's own](crate::Rulebook::engine).
    pub fn engine(&self, resources: &Resources) -> Result<Box<dyn Engine<Position<B>>>> {
        match self.searched() {
            Some(split) => self.engine_by(split, resources),
            None => self.game.engine(resources),
        }
    }

    pub(super) fn engine_by(
        &self,
        split: &Split,
        resources: &Resources,
    ) -> Result<Box<dyn Engine<Position<B>>>> {
        Ok(Box::new(BySums { sums: self.clone(), solver: split.regions.solver(resources.memory)? }))
    }
}

struct BySums<B> {
    sums: Sums<B>,
    solver: Solver,
}

impl<B: Word> BySums<B> {
    fn split(&self) -> &Split {
        self.sums.split().expect("the engine was made from it")
    }

    fn facts(&self, position: &Position<B>) -> Facts {
        self.sums.facts(self.split(), position)
    }
}

fn mover<B>(position: &Position<B>) -> Side {
    if position.to_move == Player::FIRST { Side::Left } else { Side::Right }
}

impl<B: Word> Engine<Position<B>> for BySums<B> {
    fn test(&self, position: &Position<B>, _: Score, monitor: &Monitor) -> Result<Score> {
        let wins = self.solver.wins(&self.facts(position), Form::ZERO, mover(position), monitor)?;
        Ok(if wins { 1 } else { -1 })
    }

    /// No game is drawn, so one test at 1 gives the value.
    fn guess(&self, _: &Position<B>, _: &Monitor) -> Score {
        1
    }

    fn candidates(&self, position: &Position<B>, _: Score, _: &Monitor) -> Result<Vec<Move>> {
        let (game, before) = (&self.sums.game, self.facts(position));
        let mut moves = game.legal_moves(position);
        moves.sort_by_cached_key(|&legal| {
            let after = self.facts(&game.play(position, legal));
            Reverse(self.split().regions.promise(&before, &after, mover(position)))
        });
        Ok(moves)
    }
}
