//! Lines of digits in a game whose moves are columns, such as Connect Four. Pons's test sets run the
//! columns together and add a score, as in `4453 -2`, so `5 2` may be two moves, or one and a score.

use plyscope_core::{Error, Game, Result};

use super::lines::{Notation, is_separator};

/// What the rest of the input says of a last number that could be a move or a score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scores {
    /// No entry needs a score, so `5 2` is two moves.
    Absent,
    /// Every entry is columns and a score.
    Everywhere,
    /// Some entries are, and others are not.
    Mixed,
}

/// The columns of a game.
pub(super) struct Columns {
    names: String,
    /// Pons's score counts the winner's stones in hand.
    max_score: u32,
}

impl Columns {
    /// The columns, if every first move is one digit.
    pub(super) fn of(first_moves: &[String], cells: usize) -> Option<Self> {
        let is_digit = |name: &String| matches!(name.as_bytes(), [b'0'..=b'9']);
        let columns = Self { names: first_moves.concat(), max_score: cells.div_ceil(2) as u32 };
        first_moves.iter().all(is_digit).then_some(columns)
    }

    /// The two words of an entry that could be columns and a score.
    fn split<'t>(&self, entry: &'t str) -> Option<[&'t str; 2]> {
        let mut words = entry.split(is_separator).map(|word| word.trim_matches('"'));
        let mut next = || words.find(|word| !word.is_empty());
        let (played, score) = (next()?, next()?);
        let is_score = score.parse::<i32>().is_ok_and(|n| n.unsigned_abs() <= self.max_score);
        (is_digits(played) && is_score && next().is_none()).then_some([played, score])
    }

    fn is_move(&self, word: &str) -> bool {
        word.len() == 1 && self.names.contains(word)
    }

    /// An entry with its score left out, if it has one.
    pub(super) fn unscored<'t>(&self, entry: &'t str, scores: Scores) -> Result<&'t str> {
        match (self.split(entry), scores) {
            (None, _) | (_, Scores::Absent) => Ok(entry),
            (Some([played, last]), Scores::Mixed) if played.len() == 1 && self.is_move(last) => {
                Err(Error::invalid(format!(
                    "`{last}` could be a move or a score, as only some entries have scores; run the \
                     moves together, and give a score to all entries or to none"
                )))
            }
            (Some([played, _]), _) => Ok(played),
        }
    }

    /// Whether `entry` ends in a number that is a move's name too.
    pub(super) fn may_end_in_move(&self, entry: &str) -> bool {
        self.split(entry).is_some_and(|[_, last]| self.is_move(last))
    }
}

pub(super) fn is_digits(word: &str) -> bool {
    word.bytes().all(|mark| mark.is_ascii_digit())
}

impl<G: Game> Notation<'_, G> {
    /// Whether these entries, which are all of one input, have scores.
    pub(crate) fn scores<'t>(&self, entries: impl Iterator<Item = &'t str>) -> Scores {
        let Some(columns) = &self.columns else { return Scores::Absent };
        let (mut is_needed, mut is_possible) = (false, true);
        for entry in entries {
            match columns.split(entry) {
                // In `4 0` or `4 9` the last number may be a mistaken move.
                Some([played, last]) => is_needed |= played.len() > 1 || !is_digits(last),
                None => is_possible = false,
            }
        }
        match (is_needed, is_possible) {
            (false, _) => Scores::Absent,
            (true, true) => Scores::Everywhere,
            (true, false) => Scores::Mixed,
        }
    }

    /// Whether a list of moves could lose its last one by being read as columns and a score.
    pub(crate) fn may_end_in_move(&self, text: &str) -> bool {
        self.columns.as_ref().is_some_and(|columns| columns.may_end_in_move(text))
    }
}
