//! Records of games: an entry a line, SGF or PGN.

mod columns;
pub(crate) mod lines;
mod pgn;
mod results;
mod sgf;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::Path;

use columns::Scores;
use lines::Notation;
use plyscope_core::{Error, Game, Line, Result};
pub use results::Stated;

use crate::foreign;

/// A game as far as it was recorded.
#[derive(Clone, Debug)]
pub struct Record<P> {
    /// Its moves, with the forced passes that the file leaves out.
    pub play: Line<P>,
    /// How the file says that it ended, if it does.
    pub stated: Option<Stated>,
}

/// What a record is wanted for. Only SGF, which can edit the board, tells them apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    Position,
    Game,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Lines,
    Pgn,
    Sgf,
}

/// A file divided into its records, which can be replayed in any order and on any thread.
pub struct Records<'a, G: Game> {
    notation: Notation<'a, G>,
    purpose: Purpose,
    format: Format,
    scores: Scores,
    text: String,
    /// The line on which each record starts, and its place in `text`.
    spans: Vec<(usize, Range<usize>)>,
}

impl<'a, G: Game> Records<'a, G> {
    /// Reads a file of games. Those that name no position of their own begin at `start`.
    pub fn open(game: &'a G, start: G::Position, file: &Path) -> Result<Self> {
        Self::open_for(Purpose::Game, Notation::new(game, start), file)
    }

    pub(crate) fn open_for(
        purpose: Purpose,
        notation: Notation<'a, G>,
        file: &Path,
    ) -> Result<Self> {
        let (most_bytes, most_records, what) = match purpose {
            Purpose::Position => (32 << 20, 100_000, "position"),
            Purpose::Game => (1 << 30, 10_000_000, "game"),
        };
        foreign::check_name(file)?;
        // SGF and PGN keep people's names in Latin-1, so a stray byte matters only in a move.
        let bytes = plyscope_store::read_bytes(file, most_bytes)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
        foreign::check_text(&text).map_err(|error| error.at(file.display()))?;
        let is_named_sgf =
            file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("sgf"));
        let format = match () {
            () if is_named_sgf || text.lines().any(sgf::is_start) => Format::Sgf,
            () if text.lines().any(pgn::has_tag) => Format::Pgn,
            () => Format::Lines,
        };
        let is_record = |(_, span): &(usize, Range<usize>)| {
            format != Format::Lines || !notation.content(&text[span.clone()]).is_empty()
        };
        let spans: Vec<_> = format.divide(&text).filter(is_record).take(most_records + 1).collect();
        let error = match spans.len() {
            0 => Error::invalid(format!("the file holds no {what}")),
            count if count > most_records => {
                Error::limit(format!("the file is past the limit of {most_records} {what}s"))
            }
            _ => {
                let entries = spans.iter().map(|(_, span)| notation.content(&text[span.clone()]));
                let scores = notation.scores(entries);
                return Ok(Self { notation, purpose, format, scores, text, spans });
            }
        };
        Err(error.at(file.display()))
    }

    /// The number of records.
    pub fn count(&self) -> usize {
        self.spans.len()
    }

    /// The line on which a record starts.
    pub fn line(&self, index: usize) -> usize {
        self.spans[index].0
    }

    /// Plays a record through. The error names neither file nor line.
    pub fn replay(&self, index: usize) -> Result<Record<G::Position>> {
        let (notation, text) = (&self.notation, &self.text[self.spans[index].1.clone()]);
        match self.format {
            Format::Lines => notation.entry(notation.content(text), self.scores),
            Format::Pgn => pgn::replay(notation, text),
            Format::Sgf => sgf::replay(notation, text, self.purpose),
        }
    }
}

impl Format {
    fn divide(self, text: &str) -> impl Iterator<Item = (usize, Range<usize>)> {
        let (mut line, mut last) = (1, 0..0);
        std::iter::from_fn(move || {
            let start = last.end + text[last.end..].find(|mark| !lines::is_separator(mark))?;
            let rest = &text[start..];
            let length = match self {
                Self::Lines => rest.find('\n').unwrap_or(rest.len()),
                Self::Pgn => pgn::length(rest),
                Self::Sgf => sgf::delimit(rest).0,
            };
            line += text[last.start..start].matches('\n').count();
            last = start..start + length;
            Some((line, last.clone()))
        })
    }
}
