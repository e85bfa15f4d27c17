//! `plyscope selfplay`.

use plyscope_lab::Played;
use plyscope_metrics::statistics::Estimate;
use plyscope_play::Shape;

use super::if_stopped;
use crate::console::counted;

pub(super) fn text(Played { batch, summary, choices, sides, stopped, .. }: &Played) -> String {
    let (run, games, decided) = (batch.run(), summary.games, summary.decided);
    let against = run.challenger.as_ref().map(|name| format!(", challenger {name}"));
    let mut text = format!(
        "{}{}: player {}{}, seed {}\n{}, {decided} decided. Brackets hold 95% intervals.\n",
        if_stopped(*stopped),
        run.game,
        run.player,
        against.unwrap_or_default(),
        run.seed,
        counted(games, "game")
    );
    let with_draws = summary.shape_with_draws.filter(|_| games > decided + summary.cut_off);
    text += &shape_section("Decided games", summary.shape);
    text += &shape_section("With the draws", with_draws);
    let wins = sides
        .iter()
        .zip(&summary.wins)
        .map(|(side, &wins)| (format!("{side} wins"), Some(wins), 3));
    let others = [
        ("draws".into(), summary.draws, 3),
        ("first-player advantage".into(), summary.first_player_advantage, 3),
        ("challenger's gain".into(), summary.challenger_gain, 3),
        ("first player's score".into(), summary.first_player_score, 2),
        ("lead changes".into(), summary.lead_changes, 2),
    ];
    text += &section("Results", wins.chain(others).collect());
    let endings = summary.endings.iter().map(|end| (end.name.clone(), Some(end.share), 3));
    text += &section("Endings, as shares of the games", endings.collect());
    let rules = summary.rules.iter().map(|rule| (rule.name.clone(), Some(rule.per_game), 3));
    text += &section("Special rules, times a game", rules.collect());
    let heading = if choices.is_empty() { "" } else { "\nWhere the sources are silent:\n" };
    text + heading + &choices.iter().map(|choice| format!("  - {choice}\n")).collect::<String>()
}

/// B, D and sqrt(B)/D under a heading, if any game bears on them.
pub(super) fn shape_section(heading: &str, shape: Option<Shape>) -> String {
    let Some(shape) = shape else { return String::new() };
    let by_paths = shape.branching_by_paths.filter(|paths| *paths != shape.branching);
    let rows = vec![
        ("B, legal moves".into(), Some(shape.branching), 2),
        ("B, by lion paths".into(), by_paths, 2),
        ("D, plies".into(), Some(shape.length), 2),
        ("sqrt(B)/D".into(), Some(shape.refinement), 4),
    ];
    section(heading, rows)
}

/// The rows that have a value, each to its number of digits. Without any there is no heading.
fn section(heading: &str, rows: Vec<(String, Option<Estimate>, usize)>) -> String {
    let line = |(name, value, digits): (String, Option<Estimate>, usize)| {
        value.map(|value| format!("  {name:<28} {value:.digits$}\n"))
    };
    let lines: String = rows.into_iter().filter_map(line).collect();
    if lines.is_empty() { lines } else { format!("\n{heading}:\n{lines}") }
}
