//! The file that keeps a run's finished games: a document with the [`Run`], and then its games as
//! a [`Store`], in the order in which they ended.

use std::ops::Range;
use std::path::Path;

use plyscope_core::{Error, Event, Monitor, Result};
use plyscope_store::{
    Store, claim_document, decode, digest, encode, older, read_document, replace_document,
};
use serde_json::{Value, json};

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
        let run = run.or_else(|| older::first_checkpoint_run(checkpoint));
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
    /// [`migrate`](Self::migrate) to test.
    fn read_version_1(&self, path: &Path) -> Result<(Run, Vec<Record>)> {
        let (run, games) = older::first_checkpoint(path)?;
        let mut run = Run { inputs: self.run.inputs.clone(), ..decode(&run)? };
        for name in [&mut run.player].into_iter().chain(&mut run.challenger) {
            if let Ok(strategy) = name.parse::<Strategy>() {
                *name = (self.referee.players.in_detail)(&strategy).to_string();
            }
        }
        Ok((run, games.iter().flat_map(decode).collect()))
    }
}
