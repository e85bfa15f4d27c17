//! Random games, played as fast as the rules allow.

use std::time::Instant;

use plyscope_core::{Error, Game, Player, Random, Result};
use rayon::prelude::*;
use serde::Serialize;

use crate::{Lab, request};

/// The games that share one stream of random numbers, and so one thread.
const BATCH: u64 = 256;
/// A longer game is played in parts, so that it can be stopped.
const LEG: usize = 10_000;

/// What some uniformly random games came to. History ends none of them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Playouts {
    /// The game's name.
    pub game: String,
    /// How many were played.
    pub games: u64,
    /// Whether they were stopped before all were played.
    pub stopped: bool,
    /// Their plies, in all.
    pub plies: u64,
    /// How many were cut off.
    pub unfinished: u64,
    /// The first player's mean score, with 0 for a game that was cut off.
    pub mean_score: f64,
    /// The time taken.
    pub seconds: f64,
}

impl Lab {
    /// Plays random games. Unless they are stopped, all but the time follows from the seed.
    pub fn playouts(&self, request: &request::Playouts) -> Result<Playouts> {
        let (start, &request::Playouts { games, max_plies, seed, .. }) =
            (self.start(&request.setup)?, request);
        let (game, root) = (&start.game, start.without_history()?);
        if games == 0 {
            return Err(Error::invalid("the number of games must be at least 1"));
        }
        game.prepare_within(&self.resources, &self.monitor)?;
        let (started, first_stream) = (Instant::now(), Random::new(seed).bits());
        let limit = max_plies as usize;
        let batch = |index: u64| {
            let mut random = Random::new(first_stream.wrapping_add(index));
            let mut sums = [0_i64; 4];
            for played in 0..BATCH.min(games - index * BATCH) {
                // Reading the clock can take as long as a short game.
                let is_due = played < 2 || played.is_multiple_of(16) || sums[1] > 100 * sums[0];
                if is_due && self.monitor.is_stopped() {
                    break;
                }
                let (mut end, mut length) = game.playout(root, limit.min(LEG), &mut random);
                while length < limit && game.score(&end).is_none() {
                    if self.monitor.is_stopped() {
                        return sums;
                    }
                    let (next, more) = game.playout(&end, (limit - length).min(LEG), &mut random);
                    (end, length) = (next, length + more);
                }
                let score = game.payoff(&end, Player::FIRST);
                sums = add(
                    sums,
                    [1, length as i64, score.is_none().into(), score.unwrap_or(0).into()],
                );
            }
            self.monitor.add_nodes(sums[1] as u64);
            sums
        };
        let batches = (0..games.div_ceil(BATCH)).into_par_iter().map(batch);
        let [played, plies, unfinished, total] =
            batches.take_any_while(|sums| sums[0] > 0).reduce(|| [0; 4], add);
        if played == 0 {
            return Err(Error::Stopped);
        }
        Ok(Playouts {
            game: game.name(),
            games: played as u64,
            stopped: (played as u64) < games,
            plies: plies as u64,
            unfinished: unfinished as u64,
            mean_score: total as f64 / played as f64,
            seconds: started.elapsed().as_secs_f64(),
        })
    }
}

/// Sums of games, plies, games cut off and scores.
fn add(sums: [i64; 4], more: [i64; 4]) -> [i64; 4] {
    std::array::from_fn(|index| sums[index] + more[index])
}
