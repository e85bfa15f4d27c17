//! `plyscope solve` and `plyscope analyze`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indicatif::HumanCount;
use plyscope_core::loopy::Value;
use plyscope_core::{Game, move_list};
use plyscope_lab::{BestPlay, MoveValue, Proved, Valuation};
use plyscope_report::board_text;

use super::several_players;
use crate::console::counted;

pub(super) fn proved(proved: &Proved) -> String {
    let details = proved.proof.as_ref().map(|proof| {
        let (positions, bytes) =
            (counted(proof.positions as u64, "position"), HumanCount(proof.bytes as u64));
        format!("Proof: {} ({positions}, {bytes} bytes)\n", proof.file)
    });
    text(&proved.valuation, &details.unwrap_or_default())
}

/// The board and the value, then the moves and `details`, then the cost.
pub(super) fn text(valuation: &Valuation, details: &str) -> String {
    let ((game, position), bounds) = (&valuation.root, valuation.proven.bounds());
    let head = format!("{}\n{}", valuation.game, board_text(game, position));
    if let Some(max_n) = &valuation.max_n {
        return head + &several_players::text(valuation, max_n);
    }
    let side = game.view(position).side_name(game.to_move(position));
    let result = match bounds.lower.signum() + bounds.upper.signum() {
        2 => " (a win)",
        -2 => " (a loss)",
        0 if bounds.value().is_some() => " (a draw)",
        _ => "",
    };
    if valuation.finished {
        return format!("{head}Final score for {side}: {bounds}{result}\n{details}");
    }
    let title = match (bounds.value(), &valuation.reason) {
        (Some(_), _) => "Value",
        (None, Some(_)) => "Proven bounds",
        (None, None) if valuation.estimated_by.is_some() => "Proven bounds",
        (None, None) => "Stopped early. Proven bounds",
    };
    let moves = match (&valuation.moves, &valuation.best_move) {
        (Some(moves), _) => by_value(moves) + &super::estimates::moves(valuation),
        (None, best) => best.iter().map(|name| format!("Best move: {name}\n")).collect(),
    };
    let (nodes, seconds) = (counted(valuation.nodes, "node"), valuation.seconds);
    let way = valuation
        .best_play
        .as_ref()
        .filter(|_| bounds.value().is_some())
        .map(|play| best_play(play, game.can_repeat()));
    let reason =
        valuation.reason.as_ref().map(|reason| format!("Not all is proven, as {reason}.\n"));
    let way: String = way.into_iter().chain(reason).collect();
    format!(
        "{head}{title} for {side}: {bounds}{result}\n{moves}{way}{details}{nodes} in {seconds:.2} s"
    )
}

fn best_play(play: &BestPlay, can_repeat: bool) -> String {
    let (length, line) = (plies(play.line.len() as u32), move_list(&play.line));
    match (play.by_mate, play.distance) {
        (true, _) => format!(
            "Mate by checks, which ends the game in {length}: {line}\nA quiet move might win sooner.\n"
        ),
        (false, Some(_)) => format!("Best play ends in {length}: {line}\n"),
        (false, None) if !can_repeat => String::new(),
        (false, None) => {
            let remark = play.remark.map(|remark| format!(", and {remark}")).unwrap_or_default();
            format!("Neither side can force a win. Endless play counts as a draw{remark}.\n")
        }
    }
}

pub(super) fn plies(count: u32) -> String {
    format!("{count} {}", if count == 1 { "ply" } else { "plies" })
}

/// A line for each value, the best first.
fn by_value(moves: &[MoveValue]) -> String {
    let mut groups: BTreeMap<_, (String, Vec<&str>)> = BTreeMap::new();
    for MoveValue { name, proven, distance, .. } in
        moves.iter().filter(|entry| entry.estimate.is_none())
    {
        let best_first = Reverse((Value::new(proven.lower, distance.unwrap_or(0)), proven.upper));
        let length = distance.map(|count| format!(" in {count}")).unwrap_or_default();
        let group = groups.entry(best_first);
        group.or_insert_with(|| (format!("{}{length}", proven.bounds()), Vec::new())).1.push(name);
    }
    let width = groups.values().map(|(value, _)| value.len()).max().unwrap_or(0);
    let separator = if moves.iter().any(|own| own.name.contains(' ')) { ", " } else { " " };
    groups
        .values()
        .map(|(value, names)| format!("  {value:>width$}  {}\n", names.join(separator)))
        .collect()
}
