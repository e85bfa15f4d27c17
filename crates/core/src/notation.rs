//! Moves as users type them.

use crate::{Error, Game, Move, Repetitions, Result, Score};

/// How many legal moves an error message lists.
const LISTED_MOVES: usize = 24;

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
/// An error names the move and its place in the list.
pub fn play_moves<G: Game>(game: &G, start: G::Position, text: &str) -> Result<Line<G::Position>> {
    let mut line = Line::new(start);
    for (index, name) in split_names(text)?.iter().enumerate() {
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

/// The names in a list of moves, as [`play_moves`] reads it.
pub fn split_names(text: &str) -> Result<Vec<String>> {
    let mut names = vec![String::new()];
    let mut quoted = false;
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        let last = names.len() - 1;
        match letter {
            '"' if quoted && letters.next_if_eq(&'"').is_some() => names[last].push('"'),
            '"' => quoted = !quoted,
            _ if !quoted && (letter.is_whitespace() || ",;".contains(letter)) => {
                names.push(String::new());
            }
            _ => names[last].push(letter),
        }
    }
    if quoted {
        return Err(Error::invalid("the list of moves opens a quote and does not close it"));
    }
    names.retain(|name| !name.is_empty());
    Ok(names)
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
