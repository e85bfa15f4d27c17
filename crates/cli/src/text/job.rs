//! `plyscope job`.

use std::path::Path;

use plyscope_lab::{JobResult, JobStatus};

use super::selfplay;

pub(super) fn text(status: &JobStatus) -> String {
    let mut text = status.summary.clone();
    let projections = status.projections.iter();
    text.extend(
        projections.map(|own| format!("\nProjected on {} cores: {:.1} s", own.cores, own.seconds)),
    );
    text += match (status.finished, status.pending.is_empty()) {
        (true, _) => "\nThe job is finished.",
        (false, true) => "\nNext: `plyscope job run`, or `plyscope job merge` to plan a round.",
        (false, false) => {
            "\nNext: `plyscope job run`, or `plyscope job shard` for each line of pending.txt."
        }
    };
    let details = match &status.result {
        None => return text,
        Some(JobResult::Solve { best_move, .. }) => {
            best_move.iter().map(|name| format!("Best move: {name}")).collect()
        }
        Some(JobResult::SelfPlay(played)) => selfplay::text(played),
        Some(JobResult::Study { study, .. }) => study.grid.text(),
    };
    format!(
        "{text} Its files are in {}.\n{details}",
        Path::new(&status.folder).join("output").display()
    )
}
