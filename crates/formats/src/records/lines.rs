//! An entry on one line: a position, moves, or a position and the moves played from it.

use plyscope_core::view::Layout;
use plyscope_core::{Error, Game, Line, Move, Result, split_moves, split_names};

use super::Record;
use super::columns::{Columns, Scores, is_digits};
use super::results::{Ending, agreed};
use crate::{CELL_ERRORS, quote};

/// How transcripts write a pass, where they do.
const PASSES: [&str; 4] = ["pass", "pa", "ps", "--"];
/// Room for a long game of Chu Shogi.
const MAX_BYTES: usize = 64 << 10;

/// How a game's positions and moves may be written.
pub(crate) struct Notation<'a, G: Game> {
    pub(super) game: &'a G,
    /// Where moves begin if no position is given.
    pub(super) start: G::Position,
    /// Whether the game is on cells, whose names hold no comment's mark and may be run together.
    has_cells: bool,
    /// Whether a result such as `34-30` cannot be a mistaken move.
    has_results: bool,
    pub(super) columns: Option<Columns>,
}

pub(super) fn is_separator(mark: char) -> bool {
    mark.is_whitespace() || ",;".contains(mark)
}

impl<'a, G: Game> Notation<'a, G> {
    pub(crate) fn new(game: &'a G, start: G::Position) -> Self {
        let view = game.view(&start);
        let has_cells = matches!(view.layout, Layout::Squares { .. } | Layout::Hexagons { .. });
        let first = game.start();
        let moves = if has_cells { game.legal_moves(&first) } else { Vec::new() };
        let names: Vec<_> = moves.into_iter().map(|legal| game.move_name(&first, legal)).collect();
        let has_results = has_cells && names.iter().all(|name| Ending::parse(name).is_none());
        let columns = Columns::of(&names, view.places.len()).filter(|_| has_cells);
        Self { game, start, has_cells, has_results, columns }
    }

    /// A line without its comment and its empty fields. A vertex's name may hold a comment's marks,
    /// so without cells only a whole line is a comment, and not if it starts with a move.
    pub(crate) fn content<'t>(&self, line: &'t str) -> &'t str {
        let line = line.trim_matches(is_separator);
        let is_comment = |&start: &usize| {
            let is_broken = CELL_ERRORS.iter().any(|error| line[start..].starts_with(error));
            !is_broken && (self.has_cells || start == 0 && !self.is_opening(line))
        };
        let end = line.find(['#', '%']).filter(is_comment).unwrap_or(line.len());
        line[..end].trim_matches(is_separator)
    }

    /// Whether the text begins with a legal first move.
    fn is_opening(&self, text: &str) -> bool {
        let word = text.split(is_separator).find(|word| !unnumbered(word).is_empty());
        let word = unnumbered(word.unwrap_or_default());
        [word, &word[..first_name_length(word)]]
            .iter()
            .any(|name| self.parse_move(&self.start, name).is_ok())
    }

    /// Reads the [`content`](Self::content) of a line.
    pub(crate) fn entry(&self, text: &str, scores: Scores) -> Result<Record<G::Position>> {
        if text.len() > MAX_BYTES {
            return Err(Error::limit(format!("the line is past the limit of {MAX_BYTES} bytes")));
        }
        let text =
            self.columns.as_ref().map_or(Ok(text), |columns| columns.unscored(text, scores))?;
        let as_position = match self.position(text) {
            Ok(position) => return self.moves(Line::new(position), ""),
            Err(error) => error,
        };
        let as_moves = match self.moves(Line::new(self.start.clone()), text) {
            Ok(record) if record.play.moves().is_empty() => Error::invalid("there is no move"),
            // The rest of a game from the line above must not pass for a new one.
            Ok(_)
                if self.has_cells
                    && text.split_once('.').is_some_and(|(number, _)| {
                        number.parse().is_ok_and(|number: u32| number > 1)
                    }) =>
            {
                return Err(Error::invalid(
                    "the moves are not numbered from 1; put a game on one line, or give it PGN's tags",
                ));
            }
            Ok(record) => return Ok(record),
            Err(error) => error,
        };
        if let Some(record) = self.position_and_moves(text) {
            return record;
        }
        let is_opening = self.is_opening(text);
        let is_board = text.contains('/')
            || self.has_cells
                && text.chars().take(4).all(|mark| "xo-.*\"".contains(mark.to_ascii_lowercase()));
        Err(match () {
            () if text.contains('\u{fffd}') => {
                Error::invalid("this is not UTF-8 text; save the file as UTF-8")
            }
            () if is_opening && (self.has_cells || !is_board) => as_moves,
            () if is_board => as_position,
            () => {
                Error::invalid(format!("neither a position ({as_position}) nor moves ({as_moves})"))
            }
        })
    }

    /// Reads USI's `POSITION moves MOVES`, or fields of which the first or first two are a position.
    fn position_and_moves(&self, text: &str) -> Option<Result<Record<G::Position>>> {
        let is_keyword = |(board, moves): &(&str, &str)| {
            board.ends_with(is_separator) && moves.chars().take(1).all(is_separator)
        };
        if let Some((board, moves)) = text.split_once("moves").filter(is_keyword) {
            return Some(
                self.position(board).and_then(|start| self.moves(Line::new(start), moves)),
            );
        }
        let others = text.match_indices(is_separator).take(if self.has_cells { 4 } else { 0 });
        let mut ends = text.match_indices(';').take(2).chain(others);
        let (start, rest) =
            ends.find_map(|(end, _)| Some((self.position(&text[..end]).ok()?, &text[end..])))?;
        // OBF lists moves with their scores, as `A1:+10`. They are not played.
        let is_score = |field: &str| match field.split_once(':') {
            Some((name, score)) => {
                !name.contains(is_separator)
                    && score.trim().parse::<f64>().is_ok()
                    && self.game.parse_move(&start, field).is_err()
            }
            None => field.starts_with(['+', '-']) && field.parse::<i32>().is_ok(),
        };
        let fields = rest.split(';').map(|field| {
            field.trim_matches(|mark| is_separator(mark) || self.has_cells && mark == '"')
        });
        let moves: Vec<&str> = fields.filter(|field| !self.has_cells || !is_score(field)).collect();
        Some(self.moves(Line::new(start), &moves.join(";")))
    }

    /// A position in the game's own notation, or as other programs spell it.
    pub(super) fn position(&self, text: &str) -> Result<G::Position> {
        let text = text.replace(|mark: char| mark == '"' || mark.is_whitespace(), " ");
        let text = text.trim_matches(is_separator);
        let text = ["position ", "sfen "]
            .iter()
            .fold(text, |text, word| text.strip_prefix(word).unwrap_or(text).trim_start());
        if text == "startpos" {
            return Ok(self.game.start());
        }
        let stone = |mark: char| match mark.to_ascii_lowercase() {
            'x' | 'b' | '*' => Some('X'),
            'o' | 'w' => Some('O'),
            '-' | '.' | '/' => Some(mark),
            _ => is_separator(mark).then_some(' '),
        };
        let respelt: Option<String> = text.chars().map(stone).collect();
        self.game.parse_position(text).or_else(|error| match respelt {
            Some(text) if self.has_cells && self.game.players() == 2 => {
                self.game.parse_position(&text)
            }
            _ if self.has_cells => {
                self.game.parse_position(&text.replace(',', " ")).map_err(|_| error)
            }
            _ => Err(error),
        })
    }

    /// Plays on through a list of moves, which may end in a result.
    pub(crate) fn moves(
        &self,
        mut play: Line<G::Position>,
        text: &str,
    ) -> Result<Record<G::Position>> {
        let mut words = if self.has_cells {
            // A spreadsheet quotes a cell that holds several moves.
            let words = split_names(text)?;
            words.iter().flat_map(|word| word.split(is_separator)).map(Into::into).collect()
        } else {
            split_moves(self.game, play.last(), text)?
        };
        let mut endings = Vec::new();
        while let Some(ending) = words.last().filter(|_| self.has_results).and_then(|word| {
            // The number of the move that was not made may stand before `resign`.
            Ending::parse(word).or_else(|| Ending::parse(unnumbered(word)))
        }) {
            endings.push(ending);
            words.pop();
        }
        // Columns are run together as `4453`, but only alone: a number after them may be a score.
        if let [only] = &words[..]
            && self.columns.is_some()
            && is_digits(only)
        {
            words = only.chars().map(Into::into).collect();
        }
        let mut number = 0;
        for word in &words {
            let mut rest = word.as_str();
            while !rest.is_empty() {
                let Err(error) = self.push(&mut play, rest) else {
                    number += 1;
                    break;
                };
                if self.has_cells && unnumbered(rest).len() < rest.len() {
                    rest = unnumbered(rest);
                    continue;
                }
                let (name, after) =
                    rest.split_at(if self.has_cells { first_name_length(rest) } else { 0 });
                number += 1;
                // A word is run together only if it starts with a move, or is a row of cells.
                let is_row = name.starts_with(char::is_alphabetic)
                    && name.chars().all(char::is_alphanumeric)
                    && name.ends_with(char::is_numeric)
                    && after.starts_with(char::is_alphabetic);
                let played = match name.is_empty() || after.is_empty() {
                    true => Err(error),
                    false => self
                        .push(&mut play, name)
                        .map_err(|first| if is_row { first } else { error }),
                };
                played.map_err(|error| error.at(format_args!("move {number} of the list")))?;
                rest = after;
            }
        }
        Ok(Record { play, stated: agreed(&endings)? })
    }

    /// A move by its name, or with other marks between its cells.
    fn parse_move(&self, position: &G::Position, name: &str) -> Result<Move> {
        self.game.parse_move(position, name).or_else(|error| match with_hyphens(name) {
            plain if self.has_cells && plain != name => {
                self.game.parse_move(position, &plain).map_err(|_| error)
            }
            _ => Err(error),
        })
    }

    /// Plays a move, and before it a forced pass that has been left out.
    pub(super) fn push(&self, play: &mut Line<G::Position>, name: &str) -> Result<()> {
        let game = self.game;
        if play.score(game).is_some() {
            return Err(Error::invalid(format!(
                "{} is played after the game is over",
                quote(name)
            )));
        }
        let legal = match self.parse_move(play.last(), name) {
            Ok(legal) => legal,
            Err(error) => match game.legal_moves(play.last())[..] {
                [only] if game.move_name(play.last(), only) != "pass" => return Err(error),
                [only] if PASSES.iter().any(|pass| name.eq_ignore_ascii_case(pass)) => only,
                [only] => {
                    let legal = self.parse_move(&game.play(play.last(), only), name)?;
                    play.push(game, only);
                    legal
                }
                _ => return Err(error),
            },
        };
        play.push(game, legal);
        Ok(())
    }
}

/// A move with a hyphen for each `x` or `/` between two cells, as in a capture `b3xa4` and an amazon's
/// `b1-b3/c3`.
fn with_hyphens(name: &str) -> String {
    let mark = |(at, mark): (usize, char)| {
        let is_between = name[..at].ends_with(|last: char| last.is_ascii_digit())
            && name[at + mark.len_utf8()..].starts_with(|next: char| next.is_ascii_alphabetic());
        if is_between && "xX×/".contains(mark) { '-' } else { mark }
    };
    name.char_indices().map(mark).collect()
}

/// A word without the move's number, as in `12.` or `12...f5`.
fn unnumbered(word: &str) -> &str {
    let rest = word.trim_start_matches(|mark: char| mark.is_ascii_digit());
    if rest.len() < word.len() && rest.starts_with('.') {
        rest.trim_start_matches('.')
    } else {
        word
    }
}

/// The length of the first move of `f5d6passc3`.
fn first_name_length(text: &str) -> usize {
    // `pa1` is a slip or a cell of a very wide board, not a pass.
    let is_word = |word: &&str| {
        text.split_at_checked(word.len()).is_some_and(|(head, tail)| {
            head.eq_ignore_ascii_case(word) && !tail.starts_with(|mark: char| mark.is_ascii_digit())
        })
    };
    if let Some(word) = PASSES.into_iter().chain(["swap"]).find(is_word) {
        return word.len();
    }
    let digits = text.trim_start_matches(|mark: char| !mark.is_ascii_digit());
    text.len() - digits.trim_start_matches(|mark: char| mark.is_ascii_digit()).len()
}
