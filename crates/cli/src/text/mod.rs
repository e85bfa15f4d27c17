//! Answers as text.

mod cgt;
mod check;
mod estimates;
pub(crate) mod games;
mod job;
mod measure;
pub(crate) mod positions;
mod selfplay;
mod several_players;
mod short;
mod solve;

use plyscope_core::{Error, Result};
use plyscope_lab::{Answer, Request};

use crate::console::counted;

pub(crate) fn of(answer: &Answer, request: &Request) -> Result<String> {
    Ok(match (answer, request) {
        (Answer::Checked(checked), _) => check::text(checked),
        (Answer::Valuation(valuation), _) => solve::text(valuation, ""),
        (Answer::Proved(proved), _) => solve::proved(proved),
        (Answer::Positions(all), _) => positions::text(all),
        (Answer::Verified(verified), _) => short::verified(verified),
        (Answer::Census(census), _) => short::census(census),
        (Answer::Sum(found), _) => cgt::text(found),
        (Answer::Perft(count), _) => short::perft(count),
        (Answer::Playouts(played), _) => short::playouts(played),
        (Answer::Played(played), _) => selfplay::text(played),
        (Answer::Measured(measured), _) => measure::text(measured),
        (Answer::Learnt(learnt), Request::Learn(request)) => short::learnt(learnt, &request.style)?,
        (Answer::Comparison(found), Request::Compare(request)) => {
            short::comparison(found, request)?
        }
        (Answer::Evaluation(learnt), _) => estimates::evaluation(learnt),
        (Answer::Reported(report), _) => estimates::report(report),
        (Answer::Study(study), _) => short::study(study),
        (Answer::Drawn(drawn), _) => format!("{}\nWrote {}", drawn.caption, named(&drawn.file)),
        (Answer::Explorer(page), _) => short::explorer(page),
        (Answer::Territories(found), _) => short::territories(found),
        (Answer::Job(status), _) => job::text(status),
        (Answer::Shard(done), _) => {
            format!("Shard {}: {} nodes in {:.2} s", done.shard, done.nodes, done.seconds)
        }
        (Answer::Cached(cached), _) => short::cached(cached),
        // No command asks for the others.
        _ => plyscope_store::encode(answer)?.to_string(),
    })
}

/// What makes a command fail although it has an answer.
pub(crate) fn shortfall(answer: Answer, request: &Request) -> Option<Error> {
    match (answer, request) {
        (Answer::Proved(proved), _) => proved.failure,
        (Answer::Positions(all), Request::SolvePositions(_, file)) if !all.errors.is_empty() => {
            let cause = format!("{} of its entries could not be read or solved", all.errors.len());
            Some(Error::invalid(cause).at(file.display()))
        }
        (Answer::Measured(measured), _) if !measured.errors.is_empty() => {
            let records = counted(measured.errors.len() as u64, "record");
            Some(Error::invalid(format!("{records} could not be read")))
        }
        _ => None,
    }
}

fn named(file: &Option<String>) -> &str {
    file.as_deref().unwrap_or_default()
}

/// What goes before the text of an answer that a stop has cut short.
fn if_stopped(stopped: bool) -> &'static str {
    if stopped { "Stopped early. " } else { "" }
}
