//! Counting move sequences.

use std::time::Instant;

use plyscope_core::{Error, Game, Result, perft};
use serde::Serialize;

use crate::{Lab, Start, request, until_stopped};

/// The number of move sequences of one length.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Perft {
    /// The game's name.
    pub game: String,
    /// The length in plies.
    pub depth: u32,
    /// The number, unless the count was stopped.
    pub nodes: Option<u64>,
    /// How many were counted.
    pub at_least: u64,
    /// The time taken.
    pub seconds: f64,
    /// The number by first move, if it was divided. A stopped count has the moves that it finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<MoveCount>>,
}

/// The sequences that begin with one move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveCount {
    /// The move's name.
    #[serde(rename = "move")]
    pub name: String,
    /// Their number.
    pub nodes: u64,
}

impl Lab {
    /// Counts the sequences of one length.
    pub fn perft(&self, request: &request::Perft) -> Result<Perft> {
        let (Start { game, line }, depth) = (self.start(&request.setup)?, request.depth);
        let (started, monitor, mut moves) = (Instant::now(), self.monitor.part(None), Vec::new());
        let stopped = until_stopped(|| {
            if !request.divide {
                return perft(&game, line.last(), depth, &monitor).map(drop);
            }
            let no_move = || Error::invalid("depth 0 has no first move to divide by");
            let (rest, mut first) = (depth.checked_sub(1).ok_or_else(no_move)?, Vec::new());
            game.perft_moves(line.last(), |legal| first.push(legal));
            for legal in first {
                let nodes = perft(&game, &game.play(line.last(), legal), rest, &monitor)?;
                moves.push(MoveCount { name: game.move_name(line.last(), legal), nodes });
            }
            Ok(())
        })?;
        Ok(Perft {
            game: game.name(),
            depth,
            nodes: (!stopped).then(|| monitor.nodes()),
            at_least: monitor.nodes(),
            seconds: started.elapsed().as_secs_f64(),
            moves: request.divide.then_some(moves),
        })
    }
}
