//! Measuring games that were played elsewhere, from files of their records.

use plyscope_catalog::{AnyGame, AnyPosition};
use plyscope_core::{Error, Event, Game, Line, Result};
use plyscope_formats::records::{self, Records, Stated};
use plyscope_play::{Record, Shape};
use rayon::prelude::*;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::reading::put;
use crate::target::shown;
use crate::{Lab, Measure, Start};

/// Progress is reported after this many games.
const CHUNK: usize = 512;
/// A file of another game would otherwise fill the terminal.
const MAX_WARNINGS: usize = 20;

/// The measures of recorded games.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Measured {
    /// The game's name.
    pub game: String,
    /// How many records have a winner, by the rules or as stated.
    pub decided: usize,
    /// How many are draws.
    pub drawn: usize,
    /// How many were measured although they stop without a result. They count as resigned.
    pub unfinished: usize,
    /// How many were not measured, as they have no move or, on request, no result.
    pub left_out: usize,
    /// Whether it was stopped before the last record.
    pub stopped: bool,
    /// B and D without the draws.
    pub shape: Option<Shape>,
    /// B and D of all the games.
    pub shape_with_draws: Option<Shape>,
    /// The records that could not be read.
    pub errors: Vec<RecordError>,
}

/// A record that is no game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RecordError {
    /// Its file.
    pub file: String,
    /// The line on which it starts.
    pub line: usize,
    /// The cause.
    pub message: String,
}

impl Measured {
    /// How many games were measured.
    pub fn games(&self) -> usize {
        self.decided + self.drawn + self.unfinished
    }
}

impl Lab {
    /// Measures B, D and sqrt(B)/D as self-play does. A bad record gets a warning, and is left out.
    pub fn measure(&self, request: &Measure) -> Result<Measured> {
        let Start { game, line } = &self.start(&request.setup)?;
        game.prepare_within(&self.resources, &self.monitor)?;
        let mut measured = Measured { game: game.name(), ..Measured::default() };
        let mut games = Vec::new();
        'files: for file in &request.files {
            self.stage(&format!("replaying {}", file.display()));
            let records = Records::open(game, line.last().clone(), file)?;
            for first in (0..records.count()).step_by(CHUNK) {
                measured.stopped = self.monitor.is_stopped();
                if measured.stopped {
                    break 'files;
                }
                self.monitor.report(Event::Progress(first as u64, records.count() as u64));
                let chunk = (first..records.count().min(first + CHUNK)).into_par_iter();
                let replayed = chunk.map(|index| Ok(count(game, &records.replay(index)?)));
                for (index, replayed) in (first..).zip(replayed.collect::<Vec<Result<_>>>()) {
                    match replayed {
                        Ok((record, result))
                            if record.plies == 0 || result.is_none() && request.finished_only =>
                        {
                            measured.left_out += 1;
                        }
                        Ok(counted) => games.push(counted),
                        Err(error) => {
                            self.skip(&mut measured, shown(file), records.line(index), &error)
                        }
                    }
                }
            }
        }
        let with = |result| games.iter().filter(|(_, own)| *own == result).count();
        (measured.decided, measured.drawn, measured.unfinished) =
            (with(Some(Stated::Decided)), with(Some(Stated::Drawn)), with(None));
        let shape = |has_draws: bool| {
            let kept = games.iter().filter(|(_, own)| has_draws || *own != Some(Stated::Drawn));
            Shape::of(&kept.map(|(record, _)| record).collect::<Vec<_>>())
        };
        Ok(Measured { shape: shape(false), shape_with_draws: shape(true), ..measured })
    }

    fn skip(&self, measured: &mut Measured, file: String, line: usize, error: &Error) {
        let message = format!("{:.500}", error.to_string());
        if measured.errors.len() < MAX_WARNINGS {
            self.warn(&format!("{file}, line {line}: {message}"));
        }
        measured.errors.push(RecordError { file, line, message });
    }
}

/// A game's counts, and its result: the rules' if they end it, and otherwise the stated one.
fn count(game: &AnyGame, read: &records::Record<AnyPosition>) -> (Record, Option<Stated>) {
    let mut line = game.cursor(&Line::new(read.play.positions()[0].clone()));
    let record = Record::of_moves(&mut *line, read.play.moves(), game.own_players());
    let result = match record.winner() {
        _ if record.scores.is_empty() => read.stated,
        Some(_) => Some(Stated::Decided),
        None => Some(Stated::Drawn),
    };
    (record, result)
}

impl Serialize for Measured {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut json = json!({
            "game": self.game,
            "games": self.games(),
            "decided": self.decided,
            "drawn": self.drawn,
            "unfinished": self.unfinished,
            "left_out": self.left_out,
            "stopped": self.stopped,
        });
        for (name, estimate) in Shape::measures(self.shape, self.shape_with_draws) {
            put(&mut json, name, estimate);
        }
        json["errors"] = json!(self.errors);
        json.serialize(serializer)
    }
}
