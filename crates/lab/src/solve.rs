//! The value of a position, and of its moves.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use plyscope_catalog::AnyGame;
use plyscope_core::{Game, Result};
use plyscope_solvers::Solver;

use crate::{BestPlay, Lab, Solve, Start, Valuation, until_stopped};

/// A solver's table between questions about one game. Clones share it.
#[derive(Clone, Default)]
pub struct WarmSolver(Arc<Mutex<Option<Solver<AnyGame>>>>);

impl Lab {
    /// The value and a best move. A stopped search gives the bounds proven, and no error.
    pub fn solve(&self, request: &Solve) -> Result<Valuation> {
        self.valuate_warm(request, false)
    }

    /// As [`solve`](Self::solve), with the value of every legal move.
    pub fn analyze(&self, request: &Solve) -> Result<Valuation> {
        self.valuate_warm(request, true)
    }

    fn valuate_warm(&self, request: &Solve, lists_moves: bool) -> Result<Valuation> {
        let (start, warm) = (self.start(&request.setup)?, self.warm.clone().unwrap_or_default());
        let kept = || warm.0.lock().unwrap_or_else(PoisonError::into_inner);
        // A question that comes meanwhile makes a solver of its own, so nobody ever waits.
        let mut solver = kept().take();
        let found = self.valuate_as(request, &start, lists_moves, &mut solver);
        *kept() = solver;
        found
    }

    /// [`valuate_as`](Self::valuate_as), with no option.
    pub(crate) fn valuate(
        &self,
        start: &Start,
        lists_moves: bool,
        solver: &mut Option<Solver<AnyGame>>,
    ) -> Result<Valuation> {
        self.valuate_as(&Solve::default(), start, lists_moves, solver)
    }

    /// Every value comes from here. `solver` is made if there is none, and stays warm for more
    /// positions of the same game.
    pub(crate) fn valuate_as(
        &self,
        options: &Solve,
        start: &Start,
        lists_moves: bool,
        solver: &mut Option<Solver<AnyGame>>,
    ) -> Result<Valuation> {
        let (mut lab, started) = (self.within(options.timeout), Instant::now());
        if options.distance && start.game.is_solvable() {
            // The other half is for the distances.
            lab.resources.memory /= 2;
        }
        let (game, position, monitor) = (&start.game, start.line.last(), &lab.monitor);
        let mut valuation = Valuation::unsolved(start, lists_moves);
        until_stopped(|| {
            if valuation.finished && game.score(position).is_none() {
                return Ok(());
            }
            if game.can_repeat() {
                return lab.look_up(start, &mut valuation);
            }
            if game.players() > 2 && !options.distance {
                valuation.take_max_n(&game.max_n(position, &self.resources, monitor)?);
                return Ok(());
            }
            // A solver may take long to make, as with the distances of a large graph.
            if valuation.finished {
                let distance = (valuation.proven.lower != 0).then_some(0);
                valuation.best_play =
                    options.distance.then(|| BestPlay { distance, ..BestPlay::default() });
                return Ok(());
            }
            let solver = match solver {
                Some(warm) => warm,
                None => solver.insert(game.solver(position, &lab.resources, monitor)?),
            };
            if options.distance {
                lab.measure_distances(solver, &mut valuation)?;
            } else if lists_moves {
                let moves = solver.analyze(position, monitor)?.moves;
                valuation.value_moves(&Vec::from_iter(moves.into_iter().map(|(_, bounds)| bounds)));
            } else {
                let solution = solver.solve(position, monitor)?;
                valuation.proven = solution.bounds.into();
                valuation.best_move = solution.best_move.map(|best| game.move_name(position, best));
            }
            Ok(())
        })?;
        Ok(Valuation {
            nodes: monitor.nodes(),
            seconds: started.elapsed().as_secs_f64(),
            ..valuation
        })
    }
}
