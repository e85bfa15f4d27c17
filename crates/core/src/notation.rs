//! Moves as users type them.

use std::mem::replace;
use std::ops::Range;

use crate::{Error, Game, Move, Repetitions, Result, Score};

/// How many legal moves an error message lists.
const LISTED_MOVES: usize = 24;
/// These divide names, as white space does.
const MARKS: [char; 2] = [',', ';'];

/// A stretch of play: `moves[i]` leads from `positions[i]` to `positions[i + 1]`.
#[derive(Clone, Debug)]
pub struct Line<P> {
    positions: Vec<P>,
    moves: Vec<Move>,
    repetitions: Repetitions,
}

impl<P> Line<P> {
    /// A line without moves.
    pub fn new(start: P) -> Self {
        Self { positions: vec![start], moves: Vec::new(), repetitions: Repetitions::default() }
    }

    /// The position reached.
    pub fn last(&self) -> &P {
        &self.positions[self.moves.len()]
    }

    /// Every position, the first included.
    pub fn positions(&self) -> &[P] {
        &self.positions
    }

    /// The moves played.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The names of the moves played.
    pub fn names(&self, game: &impl Game<Position = P>) -> Vec<String> {
        let played = self.positions.iter().zip(&self.moves);
        played.map(|(position, &legal)| game.move_name(position, legal)).collect()
    }

    /// Plays a legal move.
    pub fn push(&mut self, game: &impl Game<Position = P>, legal: Move) {
        self.positions.push(game.play(self.last(), legal));
        self.moves.push(legal);
        self.repetitions.extend(game, &self.positions);
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        let undone = self.moves.pop()?;
        self.positions.pop();
        self.repetitions.truncate(self.positions.len());
        Some(undone)
    }

    /// The final score for the player to move, by the last position or by the history.
    pub fn score(&self, game: &impl Game<Position = P>) -> Option<Score> {
        match game.score(self.last()) {
            None if self.repetitions.is_new(self.moves.len()) => None,
            score => score.or_else(|| game.adjudicate(&self.positions, &self.moves)),
        }
    }
}

/// Plays the moves named in `text` from `start`. Spaces, commas or semicolons separate the names,
/// and double quotes keep together one that holds such marks (`""` inside them is one quote).
/// The name of a legal move needs none for its commas, as in `x(0,0)`. An error names the move and
/// its place in the list.
pub fn play_moves<G: Game>(game: &G, start: G::Position, text: &str) -> Result<Line<G::Position>> {
    let names = split_moves(game, &start, text)?;
    let mut line = Line::new(start);
    for (index, name) in names.iter().enumerate() {
        let parsed = match line.score(game) {
            Some(_) => Err(Error::invalid(format!("`{name}` is played after the game is over"))),
            None => game.parse_move(line.last(), name),
        };
        let legal = parsed.map_err(|error| error.at(format!("move {} of the list", index + 1)))?;
        line.push(game, legal);
    }
    Ok(line)
}

/// A game's name with one more option.
pub(crate) fn with_option(name: String, option: &str) -> String {
    let separator = if name.contains(':') { ',' } else { ':' };
    format!("{name}{separator}{option}")
}

/// Names of moves as [`play_moves`] reads them.
pub fn move_list(names: &[String]) -> String {
    let quoted = |name: &String| {
        let plain =
            !name.contains(|letter: char| letter.is_whitespace() || ",;\"".contains(letter));
        if plain { name.clone() } else { format!("\"{}\"", name.replace('"', "\"\"")) }
    };
    names.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

/// The names in a list of moves, divided at every separator outside quotes.
pub fn split_names(text: &str) -> Result<Vec<String>> {
    Ok(words(text)?.into_iter().map(|word| word.name).collect())
}

/// The names in a list of moves from `start`, as [`play_moves`] reads it.
pub fn split_moves<G: Game>(game: &G, start: &G::Position, text: &str) -> Result<Vec<String>> {
    let (mut words, mut names) = (&words(text)?[..], Vec::new());
    let mut position = text.contains(MARKS).then(|| start.clone());
    while let (Some(at), Some(first)) = (&position, words.first()) {
        let named = game.legal_moves(at).into_iter().map(|legal| game.move_name(at, legal));
        let typed_whole = |name: String| {
            let end = first.bytes.start + name.len();
            let is_here = name.contains(MARKS) && text[first.bytes.start..].starts_with(&name);
            let last = is_here.then(|| words.iter().position(|word| word.bytes.end == end));
            Some((last??, name))
        };
        let (last, name) = named.filter_map(typed_whole).max().unwrap_or((0, first.name.clone()));
        position = game.parse_move(at, &name).ok().map(|legal| game.play(at, legal));
        words = &words[last + 1..];
        names.push(name);
    }
    names.extend(words.iter().map(|word| word.name.clone()));
    Ok(names)
}

#[derive(Default)]
struct Word {
    /// Without its quotes.
    name: String,
    bytes: Range<usize>,
}

fn words(text: &str) -> Result<Vec<Word>> {
    let (mut words, mut word) = (Vec::new(), Word::default());
    let mut quoted = false;
    let mut letters = text.char_indices().chain([(text.len(), ' ')]).peekable();
    while let Some((at, letter)) = letters.next() {
        match letter {
            '"' if quoted && letters.next_if(|next| next.1 == '"').is_some() => word.name.push('"'),
            '"' => quoted = !quoted,
            _ if !quoted && (letter.is_whitespace() || MARKS.contains(&letter)) => {
                word.bytes.end = at;
                let next = at + letter.len_utf8();
                words.push(replace(&mut word, Word { name: String::new(), bytes: next..next }));
            }
            _ => word.name.push(letter),
        }
    }
    if quoted {
        return Err(Error::invalid("the list of moves opens a quote and does not close it"));
    }
    words.retain(|word| !word.name.is_empty());
    Ok(words)
}

pub(crate) fn find_move<G: Game>(game: &G, position: &G::Position, text: &str) -> Result<Move> {
    let text = text.trim();
    let mut named: Vec<(Move, String)> = Vec::new();
    game.moves(position, |legal| named.push((legal, game.move_name(position, legal))));
    if let Some((legal, _)) = named.iter().find(|(_, name)| name == text) {
        return Ok(*legal);
    }
    let lower = text.to_lowercase();
    let mut alike = named.iter().filter(|(_, name)| name.to_lowercase() == lower);
    if let (Some((legal, _)), None) = (alike.next(), alike.next()) {
        return Ok(*legal);
    }
    if named.is_empty() {
        return Err(Error::invalid(format!("`{text}` is played after the game is over")));
    }
    let listed: Vec<String> =
        named.iter().take(LISTED_MOVES).map(|(_, name)| name.clone()).collect();
    let more = match named.len() - listed.len() {
        0 => String::new(),
        rest => format!(" and {rest} more"),
    };
    let listed = move_list(&listed);
    Err(Error::invalid(format!("`{text}` is illegal here; the legal moves are {listed}{more}")))
}

#[cfg(test)]
mod tests {
    use super::split_names;

    #[test]
    fn names_split_on_any_separator_outside_quotes() {
        let names = split_names(" a1,b2;\t\"New York\"  \"say \"\"hi\"\"\"\r\n").unwrap();
        assert_eq!(names, ["a1", "b2", "New York", "say \"hi\""]);
        assert!(split_names("a1 \"b2").is_err());
    }
}
