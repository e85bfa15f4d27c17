//! A self-play run as a job: each shard is a range of games.

use std::ops::Range;
use std::path::Path;

use plyscope_catalog::{AnyGame, Inputs};
use plyscope_core::{Error, Game, Monitor, Result};
use plyscope_play::{Batch, MAX_GAMES, METHOD, SelfPlay, Settings};
use plyscope_store::{Owner, decode, encode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ledger::Ledger;
use super::work::{Kind, Manifest, Method, NewRound, Work, all_at_once};
use super::{JobResult, Known};
use crate::request::portable;
use crate::selfplay::Files;
use crate::{Lab, Play, Played};

const MAX_SHARDS: u64 = 100_000;

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    game: String,
    inputs: Inputs,
    settings: Settings,
    games: u64,
    shard_games: u64,
}

pub(super) struct Run {
    game: AnyGame,
    self_play: SelfPlay,
    stored: Stored,
    /// If not, its games are replayed at the end, as an old checkpoint's are.
    is_same_method: bool,
    monitor: Monitor,
}

pub(super) fn manifest(lab: &Lab, request: &Play, shard_games: u64) -> Result<Manifest> {
    let start = lab.start(&request.setup)?;
    let (game, games) = (&start.game, request.games);
    if !(1..=MAX_GAMES.min(MAX_SHARDS.saturating_mul(shard_games))).contains(&games) {
        return Err(Error::limit(format!(
            "a job plays 1 to {MAX_GAMES} games, in at most {MAX_SHARDS} shards"
        )));
    }
    let (settings, (spec, inputs)) = (request.settings(&start, true), portable(game)?);
    game.self_play_within(&settings, &lab.resources, &lab.monitor)?;
    let kind = Kind::Selfplay(Stored { game: spec, inputs, settings, games, shard_games });
    Ok(Manifest { kind, method: Some(Method::new(METHOD, [game])?) })
}

impl Stored {
    pub(super) fn open(self, lab: &Lab, method: Option<&Method>) -> Result<Run> {
        let game = lab.catalog.open_with_inputs(&self.game, &self.inputs)?;
        if method.is_some() {
            Method::new(METHOD, [&game])?.check(method)?;
        }
        let self_play = game.self_play_within(&self.settings, &lab.resources, &lab.monitor)?;
        let (is_same_method, monitor) = (method.is_some(), lab.monitor.clone());
        Ok(Run { self_play, game, stored: self, is_same_method, monitor })
    }
}

impl Work for Run {
    fn plan(&self, ledger: &Ledger, _: usize) -> Result<Option<NewRound>> {
        let Stored { games, shard_games, .. } = self.stored;
        let firsts = (0..games).step_by(shard_games as usize);
        all_at_once(ledger, firsts.map(|first| first..games.min(first.saturating_add(shard_games))))
    }

    fn answer(&self, task: &Value, monitor: &Monitor) -> Result<Value> {
        encode(&self.self_play.play(decode(task)?, monitor)?)
    }

    fn progress(&self, ledger: &Ledger) -> Result<(Known, String)> {
        let done = ledger.shards.iter().filter(|shard| shard.result.is_some());
        let played: u64 = done
            .map(|shard| decode(&shard.task).map(|games: Range<u64>| games.end - games.start))
            .sum::<Result<_>>()?;
        let games = self.stored.games;
        Ok((
            Known::Games { played, games },
            format!("{}: {played} of {games} games played", self.game.name()),
        ))
    }

    fn conclude(&self, ledger: &Ledger, output: &Path, owner: Owner) -> Result<JobResult> {
        let mut records = Vec::new();
        for result in ledger.results() {
            records.extend(decode::<Batch>(&result.answer)?.into_records());
        }
        let games = 0..self.stored.games;
        let batch = self.self_play.gather(games, records, self.is_same_method, &self.monitor)?;
        let played = Played::new(&self.game, batch);
        let is_unnoted = matches!(owner, Owner::Unnoted(_));
        Files::claim(output, &self.game, self.self_play.run(), is_unnoted)?.write(&played)?;
        Ok(JobResult::SelfPlay(Box::new(played)))
    }
}
