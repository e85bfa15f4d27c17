//! Solving every position of a file.

use std::path::Path;

use plyscope_core::{Error, Game, Result};
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::{Lab, Solve, Start, Valuation};

/// A message that quotes a line is cut at this many characters.
const MAX_MESSAGE: usize = 500;

/// The values of a file's positions.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct SolvedPositions {
    /// The game's name.
    pub game: String,
    /// Those that were begun before the monitor stopped.
    pub positions: Vec<PositionValue>,
    /// The entries that could not be read, or that are too large for a tablebase and have no mate.
    pub errors: Vec<PositionError>,
    /// How many entries the file has.
    pub entries: usize,
    /// The positions searched, in all.
    pub nodes: u64,
    /// The time taken.
    pub seconds: f64,
}

/// One position of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PositionValue {
    /// The line on which it starts.
    pub line: usize,
    /// Its value.
    pub valuation: Valuation,
}

/// `line` is the line's number here, so best play goes under another name.
impl Serialize for PositionValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut json = json!({"line": self.line});
        for (name, field) in json!(self.valuation).as_object().into_iter().flatten() {
            json[if name == "line" { "best_line" } else { name }] = field.clone();
        }
        json.serialize(serializer)
    }
}

/// An entry that has no value.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PositionError {
    /// The line on which it starts.
    pub line: usize,
    /// The cause.
    pub message: String,
}

impl Lab {
    /// Solves each position within the request's time, and shows it to `each` at once. A bad entry gets a
    /// warning, and the others go on.
    pub fn solve_positions(
        &self,
        request: &Solve,
        file: &Path,
        each: &mut dyn FnMut(&PositionValue) -> Result<()>,
    ) -> Result<SolvedPositions> {
        let game = &self.game(&request.setup.game)?;
        let entries = plyscope_formats::positions::read(game, file)?;
        let mut all =
            SolvedPositions { game: game.name(), entries: entries.count(), ..Default::default() };
        let report = |line, error: Error| {
            let message = format!("{:.MAX_MESSAGE$}", error.to_string());
            self.warn(&format!("{}, line {line}: {message}", file.display()));
            PositionError { line, message }
        };
        let mut positions = Vec::new();
        // Bad entries are named before the long work. Keeping every line would take much memory.
        for index in (0..entries.count()).take_while(|_| !self.monitor.is_stopped()) {
            match entries.replay(index) {
                Ok(_) => positions.push(index),
                Err(error) => all.errors.push(report(entries.line(index), error)),
            }
        }
        for &index in positions.iter().take_while(|_| !self.monitor.is_stopped()) {
            let line = entries.line(index);
            let start = &Start { game: game.clone(), line: entries.replay(index)?.play };
            let (number, count) = (all.positions.len() + 1, positions.len());
            self.stage(&format!("line {line}, position {number} of {count}"));
            let valuation = match self.valuate_as(request, start, false, &mut None) {
                Err(error @ Error::Limit(_)) if game.can_repeat() => {
                    all.errors.push(report(line, error));
                    continue;
                }
                valuation => valuation?,
            };
            (all.nodes, all.seconds) =
                (all.nodes + valuation.nodes, all.seconds + valuation.seconds);
            let solved = PositionValue { line, valuation };
            each(&solved)?;
            all.positions.push(solved);
        }
        Ok(all)
    }
}
