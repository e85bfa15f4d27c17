//! `plyscope measure`.

use plyscope_lab::Measured;

use super::if_stopped;
use super::selfplay::shape_section;
use crate::console::counted;

pub(super) fn text(measured: &Measured) -> String {
    let Measured { game, decided, drawn, unfinished, left_out, .. } = measured;
    let games = counted(measured.games() as u64, "game");
    let mut text = format!(
        "{}{game}: {games}, {decided} decided, {drawn} drawn",
        if_stopped(measured.stopped)
    );
    for (count, what) in
        [(unfinished, "without a result and counted as resigned"), (left_out, "more left out")]
    {
        if *count > 0 {
            text += &format!(", {count} {what}");
        }
    }
    text + ".\nBrackets hold 95% intervals.\n"
        + &shape_section("Without the draws", measured.shape)
        + &shape_section("With the draws", measured.shape_with_draws.filter(|_| *drawn > 0))
}
