//! `plyscope analyze --estimate`, `plyscope report`, and `plyscope learn` of an evaluation.

use indicatif::HumanCount;
use plyscope_core::move_list;
use plyscope_lab::{EvaluationLearnt, Reported, Valuation};

use super::{if_stopped, named};

/// A line for the moves of each estimate, the best first.
pub(super) fn moves(valuation: &Valuation) -> String {
    let Some(method) = valuation.estimated_as() else {
        let was_asked = valuation.estimated_by.is_some();
        return if was_asked { "Stopped before any estimate.\n".into() } else { String::new() };
    };
    let moves = valuation.moves.iter().flatten();
    let mut moves: Vec<_> =
        moves.filter_map(|entry| Some((entry.estimate?, &*entry.name))).collect();
    moves.sort_by(|a, b| b.0.chance.total_cmp(&a.0.chance));
    let mut text = format!("Estimates, not values: {method}, with 95% intervals\n");
    for alike in moves.chunk_by(|a, b| a.0 == b.0) {
        let names: Vec<String> = alike.iter().map(|(_, name)| (*name).into()).collect();
        text += &format!("  {:>15}  {}\n", alike[0].0.to_string(), move_list(&names));
    }
    text
}

pub(super) fn report(report: &Reported) -> String {
    let end = match report.stopped {
        true => "Stopped early, so no file is written.".into(),
        false => format!("Wrote {}, with its figures and tables beside it.", named(&report.file)),
    };
    format!("{}\nBrackets hold 95% intervals.\n{end}", report.document.text())
}

pub(super) fn evaluation(learnt: &EvaluationLearnt) -> String {
    let verdict = learnt.match_score.zip(learnt.match_score_interval).map(|(share, (low, high))| {
        format!(
            "With it, {} scores {share:.3} [{low:.3}, {high:.3}] in {} games against itself without.\n",
            learnt.match_player, learnt.match_games
        )
    });
    let (stopped, games, file) =
        (if_stopped(learnt.stopped), HumanCount(learnt.games), named(&learnt.file));
    format!(
        "{stopped}Learnt an evaluation of {} from {games} games.\n{}Wrote {file}. The player evaluation={file} uses it.",
        learnt.game,
        verdict.unwrap_or_default()
    )
}
