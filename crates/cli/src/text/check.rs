//! `plyscope check`.

use std::collections::BTreeMap;

use plyscope_core::move_list;
use plyscope_lab::Checked;

use super::if_stopped;
use crate::console::counted;

/// How many of the first position's moves are shown.
const SHOWN_MOVES: usize = 40;

pub(super) fn text(checked: &Checked) -> String {
    let Checked { game, sample, .. } = checked;
    let (stop, games) = (if_stopped(checked.stopped), counted(checked.games, "random game"));
    let mut lines = vec![format!("{stop}{game} passes the checks on {games}")];
    lines.extend(checked.findings.iter().cloned());
    lines.extend(tally("Rules applied", &checked.rules_applied));
    lines.extend(tally("Endings", &checked.endings));
    let Some(sample) = sample else { return lines.join("\n") };
    let first = &sample.first_moves;
    let (shown, hidden) = first.split_at(first.len().min(SHOWN_MOVES));
    let score =
        sample.score.map_or(String::new(), |score| format!("; the first player scores {score:+}"));
    lines.extend([
        format!("\n{}", sample.start.trim_end()),
        format!(
            "{}: {}{}",
            counted(first.len() as u64, "legal move"),
            move_list(shown),
            if hidden.is_empty() { "" } else { " ..." }
        ),
        format!("\nA sample game: {}", move_list(&sample.moves)),
        sample.end.trim_end().into(),
        format!("Ending: {}{score}", sample.ending),
    ]);
    lines.join("\n")
}

fn tally(title: &str, counts: &BTreeMap<&str, u64>) -> Option<String> {
    let counts: Vec<String> =
        counts.iter().map(|(name, count)| format!("{name} {count}")).collect();
    (!counts.is_empty()).then(|| format!("{title}: {}", counts.join(", ")))
}
