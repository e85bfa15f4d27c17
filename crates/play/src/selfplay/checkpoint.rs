//! The file that keeps a run's finished games: a document with the [`Run`], and then its games as
//! a [`Store`], in the order in which they ended.

use std::ops::Range;
use std::path::Path;

use plyscope_core::{Error, Event, Monitor, Result};
use plyscope_store::{
    Store, claim_document, decode, digest, encode, read_document, replace_document,
};
use serde_json::{Value, json};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Batch, Prefix, Record, Run, SelfPlay};
use crate::{Players, Strategy};

const RUN: &str = "selfplay";
const GAME: &str = "selfplay-game";

/// A run's file, with the games that it held when it was opened.
pub struct Checkpoint<'a> {
    self_play: &'a SelfPlay,
    store: Store,
    games: Vec<Record>,
}

impl Checkpoint<'_> {
    /// Plays those of `games` that are not in the file yet, and adds each as it ends.
    pub fn play(self, games: Range<u64>, monitor: &Monitor) -> Result<Batch> {
        self.complete(games, monitor)?.whole()
    }

    /// As [`SelfPlay::play_until_stopped`].
    pub fn play_until_stopped(self, games: Range<u64>, monitor: &Monitor) -> Result<Batch> {
        self.complete(games, monitor)?.any()
    }

    fn complete(self, games: Range<u64>, monitor: &Monitor) -> Result<Prefix> {
        self.self_play.complete(games, self.games, monitor, &|game| self.store.append(json!(game)))
    }
}

impl Players {
    /// Who plays when nobody is named: the usual player, or the one of the run that is stored at
    /// `checkpoint` if an earlier release had that as its usual one.
    pub fn of_checkpoint(&self, checkpoint: &Path) -> Strategy {
        // Whatever is wrong with the file is said when it is opened for its games.
        let run = read_document(checkpoint, RUN).ok().flatten();
        let run = run.or_else(|| Some(read_header_1(checkpoint).ok()?.0["run"].take()));
        let is_stored = |former: &Strategy| {
            let names = [former.to_string(), (self.in_detail)(former).to_string()];
            run.as_ref().is_some_and(|run| names.iter().any(|name| run["player"] == *name))
        };
        let former = [Strategy::Playouts(200), Strategy::Depth(1)];
        former.into_iter().find(is_stored).unwrap_or_else(|| self.usual.clone())
    }
}

impl SelfPlay {
    /// Opens or starts the file. That of another run is refused and left alone.
    pub fn checkpoint(&self, path: &Path, monitor: &Monitor) -> Result<Checkpoint<'_>> {
        let (store, games) = self.open(path, monitor)?;
        Ok(Checkpoint { self_play: self, store, games })
    }

    fn open(&self, path: &Path, monitor: &Monitor) -> Result<(Store, Vec<Record>)> {
        let store = |run: &Value| Store::new(path.into(), GAME, &digest(run));
        let own = encode(&self.run)?;
        let (old, games) = match claim_document(path, RUN, &own)? {
            Some(found) if found == own => return Ok((store(&own), store(&own).read(monitor)?)),
            Some(found) => (decode(&found)?, store(&found).read(monitor)?),
            None => self.read_version_1(path).map_err(|error| error.at(path.display()))?,
        };
        let games = self.migrate(old, games, monitor).map_err(|error| error.at(path.display()))?;
        let store = store(&own);
        replace_document(path, RUN, &own, &mut games.iter().map(|game| store.line(json!(game))))?;
        Ok((store, games))
    }

    /// The games of `old` that are games of this run too, if only the code has changed since.
    fn migrate(&self, old: Run, games: Vec<Record>, monitor: &Monitor) -> Result<Vec<Record>> {
        let (run, count) = (&self.run, games.len());
        let refusal = |difference: String| {
            Error::invalid(format!(
                "this is the checkpoint of another run ({difference}); remove its folder or write elsewhere"
            ))
        };
        let is_same_code = (old.method, &old.revision) == (run.method, &run.revision);
        // A digest of the texts alone does not tell their roles, but the replay below tests those.
        let inputs = if old.inputs == run.texts_digest { &run.inputs } else { &old.inputs }.clone();
        let today = Run {
            method: old.method.max(run.method),
            revision: run.revision.clone(),
            inputs,
            ..old
        };
        today.difference(run).map_or(Ok(()), |difference| Err(refusal(difference)))?;
        let kept: Vec<Record> = if run.keep_moves {
            self.replayed(&games, monitor)?
        } else {
            // Without moves, only a name that says all of the rules can vouch for a game.
            games.into_iter().filter(|_| self.is_built_in && is_same_code).collect()
        };
        match count - kept.len() {
            0 => {}
            _ if run.keep_moves && !self.is_built_in => {
                return Err(refusal("the rules have changed".into()));
            }
            lost => monitor.report(Event::Warning(&format!(
                "{lost} stored games do not replay under today's rules, and are played again"
            ))),
        }
        Ok(kept)
    }

    /// Version 1 knew the rules only by a sample, so their files are taken to be today's, for
    /// [`migrate`](Self::migrate) to test. Its lines were:
    ///
    /// ```text
    /// {"format":"plyscope-selfplay","version":1,"run":{...}}
    /// CHECKSUM {one game's record}
    /// ```
    fn read_version_1(&self, path: &Path) -> Result<(Run, Vec<Record>)> {
        let (header, bytes) = read_header_1(path)?;
        let lines = bytes.split(|&byte| byte == b'\n').skip(1);
        let key =
            xxh3_64(format!("{:016x}", xxh3_64(header["run"].to_string().as_bytes())).as_bytes());
        let game = |line: &[u8]| {
            let (checksum, text) = str::from_utf8(line).ok()?.trim_end().split_once(' ')?;
            let sound =
                u64::from_str_radix(checksum, 16) == Ok(xxh3_64_with_seed(text.as_bytes(), key));
            sound.then(|| serde_json::from_str(text).ok())?
        };
        let mut run = Run { inputs: self.run.inputs.clone(), ..decode(&header["run"])? };
        for name in [&mut run.player].into_iter().chain(&mut run.challenger) {
            if let Ok(strategy) = name.parse::<Strategy>() {
                *name = (self.referee.players.in_detail)(&strategy).to_string();
            }
        }
        Ok((run, lines.filter_map(game).collect()))
    }
}

/// The first line of a file of version 1, and all its bytes.
fn read_header_1(path: &Path) -> Result<(Value, Vec<u8>)> {
    let bytes = plyscope_store::read_bytes(path, u64::MAX)?;
    let line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let header: Value = serde_json::from_slice(line).unwrap_or_default();
    if header["format"] != "plyscope-selfplay" || header["version"] != 1 {
        return Err(Error::invalid("this is not a checkpoint of self-play"));
    }
    Ok((header, bytes))
}
