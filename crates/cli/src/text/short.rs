//! The answers whose text is a few lines.

use indicatif::{HumanBytes, HumanCount};
use plyscope_core::{Game, Result, move_list};
use plyscope_lab::{
    Cached, Census, Compare, Comparison, Explorer, Perft, Playouts, StudyResults, Territories,
    ValuesLearnt, Verified,
};
use plyscope_report::{Style, board_text};
use plyscope_solvers::Bounds;

use super::{if_stopped, named};
use crate::console::counted;

pub(super) fn verified(verified: &Verified) -> String {
    let (game, root) = &verified.root;
    format!(
        "{}\n{}Verified: the value for {} is {} ({} checked){}",
        verified.game,
        board_text(game, root),
        game.view(root).side_name(game.to_move(root)),
        Bounds::exact(verified.value),
        counted(verified.positions as u64, "position"),
        verified
            .assumes
            .map(|what| format!("\nIt assumes that {what}, as the rules say."))
            .unwrap_or_default(),
    )
}

pub(super) fn census(census: &Census) -> String {
    let [wins, losses, draws] = [census.wins, census.losses, census.draws].map(HumanCount);
    format!(
        "{} has {} from here, up to symmetry ({:.2} s)\n\
         For the player to move: {wins} won, {losses} lost, {draws} drawn\n\
         Greatest distance to the end: {}{}",
        census.game,
        counted(census.positions, "position"),
        census.seconds,
        census.longest,
        census.assumption.map(|what| format!("\nIn this count {what}.")).unwrap_or_default(),
    )
}

pub(super) fn perft(Perft { game, depth, nodes, at_least, seconds, moves, .. }: &Perft) -> String {
    let moves = moves.iter().flatten();
    let divided: String = moves.map(|part| format!("{} {}\n", part.name, part.nodes)).collect();
    let (stop, sequences) = (if_stopped(nodes.is_none()), counted(*at_least, "sequence"));
    let has = if nodes.is_some() { "has" } else { "has at least" };
    format!(
        "{divided}{stop}{game} {has} {sequences} of {} ({seconds:.2} s)",
        super::solve::plies(*depth)
    )
}

pub(super) fn playouts(played: &Playouts) -> String {
    format!(
        "{}{}: {} in {:.2} s, {} a second\n\
         Mean length: {:.2} plies; mean score of the first player: {:+.3}; cut off: {}",
        if_stopped(played.stopped),
        played.game,
        counted(played.games, "random game"),
        played.seconds,
        HumanCount((played.games as f64 / played.seconds) as u64),
        played.plies as f64 / played.games as f64,
        played.mean_score,
        HumanCount(played.unfinished)
    )
}

pub(super) fn learnt(learnt: &ValuesLearnt, style: &Style) -> Result<String> {
    let games = learnt.match_games;
    let verdict = learnt.match_score.zip(learnt.match_score_interval).map(|(share, (low, high))| {
        format!("Against the fixed values they score {share:.3} [{low:.3}, {high:.3}] in {games} games.\n")
    });
    let table = learnt.table().styled(style)?.text();
    Ok(format!("{table}\n{}Wrote {}.", verdict.unwrap_or_default(), named(&learnt.file)))
}

pub(super) fn comparison(found: &Comparison, request: &Compare) -> Result<String> {
    let unsolved = match found.games.iter().all(|game| game.sizes.is_some()) {
        true => "",
        false => {
            "Exact measures need two players, a solver, and room in --max-positions and --memory.\n"
        }
    };
    let end = match found.stopped {
        true => "Stopped early, so no file is written. The same command goes on from here.".into(),
        false => format!("Wrote {} and {}.", named(&found.table), named(&found.figure)),
    };
    Ok(format!(
        "{}\nP and σ: the mean over all optimal lines, then the least and greatest.\n\
         {unsolved}Self-play: {} games by {}, with 95% intervals; the stronger player is {}.\n{end}",
        found.by_measure(&request.style)?.text(),
        request.plays,
        found.player,
        found.stronger,
    ))
}

pub(super) fn study(study: &StudyResults) -> String {
    let again = if study.unfinished > 0 {
        " Run it again, with a longer timeout, for the rest."
    } else {
        ""
    };
    let open =
        if study.undecided > 0 { " results.csv says why some have only bounds." } else { "" };
    let finding = study.finding().map(|sentence| sentence + "\n\n").unwrap_or_default();
    let StudyResults { heading, finished, cells, kept, folder, .. } = study;
    format!(
        "{heading}\n{}\n{finding}{finished} of {cells} cells are finished, {kept} of them kept from \
         an earlier run.{again}{open}\nWritten to {folder}: {}",
        study.grid.text(),
        study.files.join(", "),
    )
}

pub(super) fn explorer(page: &Explorer) -> String {
    let (positions, size) =
        (counted(page.positions as u64, "position"), HumanBytes(page.bytes as u64));
    format!("Wrote {} ({positions}, {size}). Open it in a browser.", named(&page.file))
}

pub(super) fn territories(found: &Territories) -> String {
    let rest =
        found.file.as_ref().map_or_else(|| found.table().text(), |file| format!("Wrote {file}"));
    match found.played.as_slice() {
        [] => rest,
        played => format!("Best play: {}\n{rest}", move_list(played)),
    }
}

pub(super) fn cached(cached: &Cached) -> String {
    let line =
        |bytes, contents: &str| format!("{:>11}  {contents}\n", HumanBytes(bytes).to_string());
    let lines: String =
        cached.entries.iter().map(|entry| line(entry.bytes, &entry.contents)).collect();
    let place = if cached.cleared { "removed from" } else { "in" };
    lines + &line(cached.bytes, &format!("{place} {}", named(&cached.folder)))
}
