//! The cells and shards of earlier releases as today's requests. `plyscope_store::older` reads their files.

use std::path::Path;
use std::time::Duration;

use plyscope_catalog::AnyGame;
use plyscope_core::{Game, Monitor, Result};
use plyscope_play::{MAX_PLIES, Strategy};
pub(crate) use plyscope_store::older::{has_first_cells, is_first_checkpoint};
use plyscope_store::{Revision, Store, decode, older};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::request::{Enumerate, Play, Request, Setup, Solve};
use crate::study::{Cell, CellResult};

/// The result that version 1 or 2 kept in `folder` for a cell whose players are named. They knew
/// no history, so their values of a game that can repeat are taken only where that cannot matter.
pub(crate) fn cell_result(
    folder: &Path,
    cell: &Cell,
    game: &AnyGame,
) -> Result<Option<CellResult>> {
    let Setup { position, moves, .. } = cell.setup();
    let moves = moves.as_deref().unwrap_or_default();
    let tasks = match &cell.request {
        Request::Selfplay(Play { games, player, challenger, seed, max_plies, .. }) => {
            let stated =
                [Some(max_plies)].into_iter().chain((*max_plies == MAX_PLIES).then_some(None));
            let task = |max_plies| {
                json!({"selfplay": {
                    "games": games, "player": player, "challenger": challenger, "seed": seed,
                    "max_plies": max_plies,
                }})
            };
            stated.map(task).collect()
        }
        _ if game.can_repeat() && (game.assumption().is_some() || !moves.is_empty()) => Vec::new(),
        Request::Solve(_) => vec![json!("solve")],
        Request::Analyze(_) => vec![json!("analyze")],
        Request::Exact(all) => vec![json!({"exact": {"max_positions": all.max_positions}})],
        _ => Vec::new(),
    };
    let provenance = game.provenance();
    for task in tasks {
        let method = [crate::METHOD, plyscope_play::METHOD];
        let second =
            json!({"game": game.digest()?, "method": method, "task": [position, moves, task]});
        let first = json!({
            "version": 1, "program": "0.1.0", "game": game.name(), "inputs": provenance.inputs_digest(),
            "position": position, "moves": moves, "task": task,
        });
        let is_same_method = provenance.revision()? == Revision::first() && cell.method() == 1;
        let found = Store::in_folder(folder, "study-cell", &second).last(&Monitor::default())?;
        if let Some(found) = found.or_else(|| first_cell(folder, &first).filter(|_| is_same_method))
        {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

fn first_cell(folder: &Path, question: &Value) -> Option<CellResult> {
    decode(&older::first_cell(folder, question)?).ok().filter(has_sound_intervals)
}

/// Version 1 let the interval of a length or a count go below zero, or have no width.
fn has_sound_intervals(result: &CellResult) -> bool {
    let CellResult::Played { measures, .. } = result else { return true };
    measures.iter().all(|measure| {
        let is_signed =
            measure.name.starts_with("first_player") || measure.name == "challenger_gain";
        measure.interval.is_none_or(|(low, high)| low < high && (is_signed || low >= 0.0))
    })
}

/// A study's shard, up to version 2.
#[derive(Deserialize)]
struct Shard {
    game: String,
    timeout: Option<Duration>,
    position: Option<String>,
    moves: String,
    task: Task,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Task {
    Solve,
    Analyze,
    Exact { max_positions: usize },
    SelfPlay(serde_json::Map<String, Value>),
}

/// The cell in such a shard. One that names no player had `playouts=200`, but in the shogi family.
pub(crate) fn shard_cell(task: &Value, open: impl Fn(&str) -> Result<AnyGame>) -> Result<Cell> {
    let Shard { game: spec, timeout, position, moves, task } = decode(task)?;
    let setup = Setup { game: spec.as_str().into(), position, moves: Some(moves) };
    let request = match task {
        Task::Solve => Request::Solve(Solve::new(setup)),
        Task::Analyze => Request::Analyze(Solve::new(setup)),
        Task::Exact { max_positions } => Request::Exact(Enumerate { setup, max_positions }),
        Task::SelfPlay(mut fields) => {
            fields.retain(|_, field| !field.is_null());
            let play = Play { setup, ..decode(&fields.into())? };
            let is_shogi = open(&spec).is_ok_and(|game| game.own_players().count_moves.is_some());
            let usual = if is_shogi { Strategy::Depth(1) } else { Strategy::Playouts(200) };
            Request::Selfplay(Play { player: play.player.or(Some(usual)), ..play })
        }
    };
    Ok(Cell { spec, request, timeout })
}
