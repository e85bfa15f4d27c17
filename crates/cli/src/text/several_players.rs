//! The text of `solve` and `analyze` for games of three or more players.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use plyscope_core::{Game, Score};
use plyscope_lab::{MaxN, MoveValue, Valuation};
use plyscope_report::{Table, row};
use plyscope_solvers::Bounds;

use crate::console::counted;

pub(super) fn text(valuation: &Valuation, max_n: &MaxN) -> String {
    let Some(best) = &valuation.best_move else {
        let scores =
            max_n.players.iter().map(|seat| format!("{} {}", seat.player, signed(seat.value)));
        return format!("Final scores: {}", scores.collect::<Vec<_>>().join(", "));
    };
    let (mover, value, line) = (valuation.to_move, valuation.proven.bounds(), list(&max_n.line));
    let mut text = format!("Value for {mover}: {value}\nBest move: {best}\nLine: {line}\n");
    text.extend(
        valuation.root.0.view(&max_n.end).notes.last().map(|note| format!("At its end, {note}\n")),
    );
    let mut table = Table::new(["player", "value", "over all tie-breaks"]);
    for seat in &max_n.players {
        table.push(row![seat.player, signed(seat.value), range((seat.least, seat.greatest))]);
    }
    text += &format!("\n{}\n", table.text());
    text.extend(valuation.moves.as_deref().map(|moves| format!("{}\n", by_value(moves))));
    format!("{text}Ties: {}.\n{}", max_n.tie_rule, counted(valuation.nodes, "node"))
}

/// A row for each value and range, the best first.
fn by_value(moves: &[MoveValue]) -> String {
    let mut groups: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for own in moves {
        let key = (own.proven.lower, own.least.zip(own.greatest));
        groups.entry(Reverse(key)).or_default().push(own.name.clone());
    }
    let mut table = Table::new(["value", "over all tie-breaks", "moves"]);
    for (Reverse((value, ends)), names) in groups {
        table.push(row![signed(value), ends.map(range), list(&names)]);
    }
    table.text()
}

fn signed(score: Score) -> String {
    Bounds::exact(score).to_string()
}

fn range((lower, upper): (Score, Score)) -> String {
    Bounds { lower, upper }.to_string()
}

fn list(names: &[String]) -> String {
    names.join(if names.iter().any(|name| name.contains(' ')) { ", " } else { " " })
}
