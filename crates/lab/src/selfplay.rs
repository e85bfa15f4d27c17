//! Measuring a game by self-play, and the files of a run.

use std::path::Path;

use plyscope_catalog::AnyGame;
use plyscope_core::{Error, Game, Player, Result, move_list};
use plyscope_play::{Batch, Run, Settings, Summary, Tally, check_count};
use plyscope_report::{Cell, Table};
use plyscope_store::{Output, Owner};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::reading::put;
use crate::target::claim;
use crate::{Lab, Play, Setup, Start};

const CHECKPOINT: &str = "checkpoint";
const SUMMARY: &str = "summary.json";
const MAX_SUMMARY_BYTES: u64 = 1 << 20;

/// What self-play found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Played {
    /// The games.
    pub batch: Batch,
    /// Whether the run was stopped, so that these are only its first games.
    pub stopped: bool,
    /// Their measures.
    pub summary: Summary,
    /// What the rules and the players do where their sources are silent.
    pub choices: Vec<String>,
    /// What people call each seat.
    pub sides: Vec<String>,
}

impl Play {
    pub(crate) fn settings(&self, start: &Start, keep_moves: bool) -> Settings {
        let (game, Setup { position, moves, .. }) = (&start.game, self.setup.in_notation(start));
        let player = self.player.as_ref().unwrap_or(&game.own_players().usual);
        let mut settings = Settings::new(player.clone(), self.seed);
        (settings.challenger, settings.max_plies) = (self.challenger.clone(), self.max_plies);
        (settings.positions, settings.opening) =
            (Vec::from_iter(position), moves.unwrap_or_default());
        settings.keep_moves = keep_moves;
        settings
    }
}

impl Lab {
    /// Lets computer players meet, and measures their games.
    pub fn self_play(&self, request: &Play) -> Result<Played> {
        let start = self.start(&request.setup)?;
        let (game, games, monitor) = (&start.game, 0..request.games, &self.monitor);
        check_count(&games)?;
        let mut settings = request.settings(&start, request.out.is_some());
        if let (None, Some(folder)) = (&request.player, &request.out) {
            settings.player = game.own_players().of_checkpoint(&folder.join(CHECKPOINT));
        }
        let self_play = game.self_play_within(&settings, &self.resources, monitor)?;
        self.stage(&format!("self-play of {}", game.name()));
        let conclude = |batch: Batch| {
            let stopped = (batch.records().len() as u64) < request.games;
            Played { stopped, ..Played::new(game, batch) }
        };
        let Some(folder) = &request.out else {
            return self_play.play_until_stopped(games, monitor).map(conclude);
        };
        // An earlier checkpoint says best how another run differs. A new one must wait for the claim.
        let path = folder.join(CHECKPOINT);
        let is_unnoted = crate::older::is_first_checkpoint(&path);
        let earlier = path.exists().then(|| self_play.checkpoint(&path, monitor)).transpose()?;
        let files = Files::claim(folder, game, self_play.run(), is_unnoted)?;
        let checkpoint = earlier.map_or_else(|| self_play.checkpoint(&path, monitor), Ok)?;
        let played = checkpoint.play_until_stopped(games, monitor).map(conclude);
        if matches!(played, Ok(Played { stopped: true, .. }) | Err(Error::Stopped)) {
            self.warn("finished games are kept; the same command goes on from here");
            return played;
        }
        let played = played?;
        match games_listed(folder, self_play.run()).filter(|&more| more > request.games) {
            Some(more) => self.warn(&format!(
                "the files in {} hold {more} games, and are left as they are",
                folder.display()
            )),
            None => files.write(&played)?,
        }
        Ok(played)
    }
}

/// How many games the folder's files hold, if they are those of `run`.
fn games_listed(folder: &Path, run: &Run) -> Option<u64> {
    let text = plyscope_store::read_text(&folder.join(SUMMARY), MAX_SUMMARY_BYTES).ok()?;
    let summary: Value = serde_json::from_str(&text).ok()?;
    summary["games"].as_u64().filter(|_| summary["game"] == run.game && summary["seed"] == run.seed)
}

/// The files of a run.
pub(crate) struct Files([Output; 3]);

impl Files {
    pub(crate) fn claim(
        folder: &Path,
        game: &AnyGame,
        run: &Run,
        is_unnoted: bool,
    ) -> Result<Self> {
        let owner = if is_unnoted { Owner::Unnoted } else { Owner::Run }(run.digest());
        let own = |name: &str| claim(&folder.join(name), owner.clone(), [game]);
        Ok(Self([own("games.csv")?, own("records.txt")?, own(SUMMARY)?]))
    }

    pub(crate) fn write(&self, played: &Played) -> Result<()> {
        let [games, records, summary] = &self.0;
        games.write(plyscope_report::csv(played.batch.rows()))?;
        let lines = played.batch.records().iter().map(|game| move_list(&game.moves) + "\n");
        records.write(lines.collect::<String>())?;
        summary.write(format!("{:#}\n", json!(played)))
    }
}

impl Played {
    pub(crate) fn new(game: &AnyGame, batch: Batch) -> Self {
        let view = game.view(&game.start());
        let sides = (0..game.players() as u8).map(|seat| view.side_name(Player(seat))).collect();
        Self {
            sides,
            stopped: false,
            summary: batch.summary(),
            choices: game.own_players().open_choices.clone(),
            batch,
        }
    }

    /// A row a measure, with its 95% interval.
    pub fn table(&self) -> Table {
        let mut table = Table::new(["measure", "value", "low", "high"]);
        for reading in self.summary.measures().into_iter().filter_map(crate::Reading::sampled) {
            let (low, high) = reading.interval.unzip();
            let numbers = [Some(reading.value), low, high]
                .map(|own| own.map(|own| Cell::fixed(own, 4)).into());
            table.push([reading.name.into()].into_iter().chain(numbers).collect());
        }
        table
    }
}

impl Serialize for Played {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let (run, summary) = (self.batch.run(), &self.summary);
        let mut json = json!({
            "game": run.game,
            "player": run.player,
            "challenger": run.challenger,
            "seed": run.seed,
            "max_plies": run.max_plies,
            "games": summary.games,
            "stopped": self.stopped,
            "decided": summary.decided,
            "cut_off": summary.cut_off,
            "nodes": summary.nodes,
        });
        for (name, estimate) in summary.measures() {
            put(&mut json, name, estimate);
        }
        json["win_rates"] = summary.wins.iter().map(|wins| wins.value).collect();
        json["win_rate_intervals"] = summary.wins.iter().map(|wins| json!(wins.interval)).collect();
        let entry = |tally: &Tally| {
            let mut json = json!({ "count": tally.count });
            put(&mut json, "share_of_games", Some(tally.share));
            put(&mut json, "per_game", Some(tally.per_game));
            (tally.name.clone(), json)
        };
        json["endings"] = summary.endings.iter().map(entry).collect();
        json["rules"] = summary.rules.iter().map(entry).collect();
        json["choices"] = json!(self.choices);
        json.serialize(serializer)
    }
}
