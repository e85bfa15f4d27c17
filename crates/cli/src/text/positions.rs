//! `plyscope solve --positions`.

use plyscope_core::{Game, Result};
use plyscope_lab::{PositionValue, SolvedPositions};

use crate::console::{Console, counted};

/// Prints a row for each position that it is given.
pub(crate) fn rows(console: &Console) -> impl FnMut(&PositionValue) -> Result<()> {
    let mut header = Some(format!("{:>6}  to move  {:>8}  best move", "line", "value"));
    move |PositionValue { line, valuation, .. }: &PositionValue| {
        header.take().map_or(Ok(()), |header| console.say(&header))?;
        let why =
            if valuation.finished { Some("the game is over") } else { valuation.reason.as_deref() };
        let otherwise = &format!("({})", why.unwrap_or("stopped early"));
        let ((game, position), remark) =
            (&valuation.root, valuation.best_move.as_deref().unwrap_or(otherwise));
        let side = game.view(position).side_name(game.to_move(position));
        console.say(&format!("{line:>6}  {side:<7}  {:>8}  {remark}", valuation.proven.bounds()))
    }
}

pub(super) fn text(all: &SolvedPositions) -> String {
    let solved =
        all.positions.iter().filter(|entry| entry.valuation.proven.value.is_some()).count();
    let nodes = counted(all.nodes, "node");
    format!("Solved {solved} of {} in {:.2} s, {nodes}", all.entries, all.seconds)
}
