//! The value of a position as a combinatorial game.

use plyscope_lab::SumValue;
use plyscope_report::board_text;

pub(super) fn text(found: &SumValue) -> String {
    let value = &found.value;
    let mut lines = vec![found.game.clone()];
    lines.extend(
        found.terms.iter().map(|(game, position)| board_text(game, position).trim_end().into()),
    );
    let winner = match value.outcome.as_str() {
        "L" => "X wins, whoever begins",
        "R" => "O wins, whoever begins",
        "N" => "whoever begins wins",
        _ => "whoever begins loses",
    };
    lines.push(format!("Outcome: {} ({winner})", value.outcome));
    let facts = [
        ("Nim-value", &value.nim_value.map(|heap| heap.to_string())),
        ("Canonical form", &value.canonical_form),
        ("Temperature", &value.temperature),
        ("Mean", &value.mean),
        ("Left stop", &value.left_stop),
        ("Right stop", &value.right_stop),
        ("Atomic weight", &value.atomic_weight),
    ];
    lines.extend(
        facts.into_iter().filter_map(|(name, text)| Some(format!("{name}: {}", text.as_ref()?))),
    );
    for region in found.regions.iter().filter(|_| found.regions.len() > 1) {
        let form = region.canonical_form.as_deref().unwrap_or("too long to write");
        let game = if found.terms.len() > 1 {
            format!(" of game {}", region.term + 1)
        } else {
            String::new()
        };
        lines.push(format!("Region {}{game}: {form}", region.cells.join(" ")));
    }
    lines.extend(found.file.iter().map(|file| format!("Wrote {file}")));
    lines.join("\n")
}
