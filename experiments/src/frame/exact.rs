//! The lab's answers, for experiments, which have no use for the bounds of a stopped search.

use plyscope_core::{Error, Result, Score};
use plyscope_lab::{Lab, Setup, Solve};

/// The value for the player to move after `moves`, and a best move unless the game is over.
pub(crate) fn solve(lab: &Lab, spec: &str, moves: &str) -> Result<(Score, Option<String>)> {
    let found = lab.solve(&Solve::new(Setup::new(spec).after(moves)))?;
    lab.monitor.check()?;
    Ok((found.proven.value.ok_or(Error::Stopped)?, found.best_move))
}

/// The name and value of every first move, in the game's order.
pub(crate) fn move_values(lab: &Lab, spec: &str) -> Result<Vec<(String, Score)>> {
    let moves = lab.analyze(&Solve::new(Setup::new(spec)))?.moves.unwrap_or_default();
    moves.into_iter().map(|own| Ok((own.name, own.proven.value.ok_or(Error::Stopped)?))).collect()
}
