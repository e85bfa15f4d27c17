//! Portable Game Notation, in which Othello's games and Little Golem's are passed around.

use plyscope_core::{Error, Game, Line, Result};

use super::Record;
use super::lines::Notation;
use super::results::Ending;

/// The name and value of the tag, such as `[Black "Tastet"]`, that `text` starts with, and the rest.
fn tag(text: &str) -> Option<((&str, &str), &str)> {
    let (name, quoted) = text.trim_start().strip_prefix('[')?.split_once('"')?;
    let mut ends = quoted.match_indices('"').filter_map(|(at, _)| {
        Some((&quoted[..at], quoted[at + 1..].trim_start().strip_prefix(']')?))
    });
    let (value, rest) =
        ends.clone().find(|(value, _)| !value.ends_with('\\')).or_else(|| ends.next())?;
    Some(((name.trim(), value), rest))
}

pub(super) fn has_tag(line: &str) -> bool {
    tag(line).is_some()
}

/// The tags that a line starts with, and the rest of it.
fn split_tags(mut line: &str) -> (Vec<(&str, &str)>, &str) {
    let mut tags = Vec::new();
    while let Some((found, rest)) = tag(line) {
        tags.push(found);
        line = rest;
    }
    (tags, line)
}

/// The length of the game that `text` starts with. The next begins with a tag after moves, or with
/// the first tag again.
pub(super) fn length(text: &str) -> usize {
    let (mut length, mut first, mut has_moves) = (0, None, false);
    for line in text.split_inclusive('\n') {
        let (tags, rest) = split_tags(line);
        if let Some(&(name, _)) = tags.first() {
            if has_moves || first == Some(name) {
                break;
            }
            first = first.or(Some(name));
        }
        has_moves |= !rest.trim().is_empty() && !rest.trim_start().starts_with(['%', ';', '#']);
        length += line.len();
    }
    length
}

pub(super) fn replay<G: Game>(notation: &Notation<G>, text: &str) -> Result<Record<G::Position>> {
    let tags: Vec<_> = text.lines().flat_map(|line| split_tags(line).0).collect();
    let value = |wanted: &str| {
        tags.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|&(_, value)| value)
    };
    let start = match value("FEN") {
        Some(board) => notation.position(board).map_err(|error| error.at("FEN"))?,
        None => notation.start.clone(),
    };
    let record = notation.moves(Line::new(start), &main_line(text)?)?;
    let result = value("Result").and_then(|result| Ending::parse(result.trim())?.stated());
    Ok(Record { stated: result.or(record.stated), ..record })
}

/// The moves without tags, comments, variations and marks of praise or blame.
fn main_line(text: &str) -> Result<String> {
    let (mut moves, mut depth, mut in_comment) = (String::new(), 0, false);
    for line in text.lines().filter(|line| !line.starts_with(['%', '#'])) {
        for mark in split_tags(line).1.chars() {
            let is_main = !in_comment && depth == 0 && !"{(!?".contains(mark);
            match mark {
                _ if in_comment => in_comment = mark != '}',
                '{' => in_comment = true,
                ';' => break,
                '(' => depth += 1,
                ')' if depth > 0 => depth -= 1,
                _ => {}
            }
            moves.push(if is_main { mark } else { ' ' });
        }
        moves.push(' ');
    }
    if in_comment || depth > 0 {
        return Err(Error::invalid("a comment or a variation is not closed"));
    }
    let words = moves.split_whitespace().filter(|word| !word.starts_with('$') && *word != "*");
    Ok(words.collect::<Vec<_>>().join(" "))
}
