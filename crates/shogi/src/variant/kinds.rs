//! The kinds of piece, read and checked from the `[pieces]` table.

use std::collections::BTreeMap;

use plyscope_core::{Error, Result};

use super::definition::PieceDefinition;
use super::movement::Movement;

/// No piece's value is greater than this, or less than its negation.
pub const MAX_VALUE: i32 = 1_000_000;
/// The value of a royal that is given none.
const ROYAL_VALUE: i32 = 10_000;

/// A kind of piece. A promoted form is a kind of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kind {
    /// How SFEN writes Sente's, such as `P` or `+P`.
    pub symbol: String,
    /// Its name, such as `pawn`.
    pub name: String,
    /// Whether it keeps its side in the game.
    pub royal: bool,
    /// Whether it slides in some direction.
    pub slides: bool,
    /// Whether it is a promoted form.
    pub promoted: bool,
    /// How many steps, slides, jumps and lines of lion power it has.
    pub move_counts: [u32; 4],
    /// Its fixed value. A pawn's is 100 in the built-in variants.
    pub value: i32,
}

/// The kinds and Sente's movements: the unpromoted by letter, then the promoted.
pub(super) fn read(
    pieces: &BTreeMap<String, PieceDefinition>,
) -> Result<(Vec<Kind>, Vec<Movement>)> {
    if pieces.is_empty() {
        return Err(Error::invalid("there are no `pieces`: define some, or set `inherits`"));
    }
    let is_symbol = |key: &&String| matches!(key.as_bytes(), [b'A'..=b'Z'] | [b'+', b'A'..=b'Z']);
    if let Some(key) = pieces.keys().find(|key| !is_symbol(key)) {
        return Err(Error::invalid(format!(
            "piece `{key}` must be named by one letter, with `+` before it for a promoted form"
        )));
    }
    let mut symbols: Vec<&String> = pieces.keys().collect();
    symbols.sort_by_key(|symbol| symbol.starts_with('+'));
    symbols.into_iter().map(|symbol| read_kind(pieces, symbol)).collect()
}

fn read_kind(pieces: &BTreeMap<String, PieceDefinition>, symbol: &str) -> Result<(Kind, Movement)> {
    let refuse = |fault: &str| Err(Error::invalid(format!("piece `{symbol}` {fault}")));
    let letter = symbol.strip_prefix('+').unwrap_or(symbol);
    let Some(unpromoted) = pieces.get(letter) else {
        return refuse(&format!("is the promoted form of `{letter}`, which is not defined"));
    };
    let (piece, movement) = (&pieces[symbol], Movement::read(pieces, symbol)?);
    if movement.offsets().is_empty() {
        return refuse("has no `steps`, `slides`, `jumps`, `lion-power` or `moves-as`");
    }
    if unpromoted.royal && !piece.royal {
        return refuse(&format!("must be `royal`, as `{letter}` is"));
    }
    if piece.royal && movement.is_lion() {
        return refuse("cannot be both `royal` and a lion, which may be immune from capture");
    }
    if movement.lion_power != 0 && pieces.contains_key(&format!("+{symbol}")) {
        return refuse(&format!("has lion power, so it cannot promote to `+{symbol}`"));
    }
    let alias = &piece.also_written;
    if !alias.is_empty() {
        let alike = pieces.values().filter(|other| other.also_written.eq_ignore_ascii_case(alias));
        let is_letter = matches!(alias.as_bytes(), [mark] if mark.is_ascii_alphabetic());
        if letter != symbol || !is_letter || alike.count() > 1 {
            return refuse(
                "has an `also-written`, which must be one letter that no other has, on an unpromoted piece",
            );
        }
    }
    let model = pieces.get(&piece.moves_as.trim().to_uppercase()).filter(|model| !model.royal);
    let usual = match piece.royal {
        true => ROYAL_VALUE,
        false => model.and_then(|model| model.value).unwrap_or_else(|| movement.estimate()),
    };
    let value = piece.value.unwrap_or(usual);
    if !(-MAX_VALUE..=MAX_VALUE).contains(&value) {
        return refuse(&format!("has a `value` past the limit of {MAX_VALUE}"));
    }
    let kind = Kind {
        symbol: symbol.to_owned(),
        name: piece.name.clone().unwrap_or_else(|| symbol.to_owned()),
        royal: piece.royal,
        slides: movement.reach.iter().any(|&reach| reach > 1),
        promoted: letter != symbol,
        move_counts: [
            movement.reach.iter().filter(|&&reach| reach == 1).count() as u32,
            movement.reach.iter().filter(|&&reach| reach > 1).count() as u32,
            movement.jumps.count_ones(),
            movement.lion_power.count_ones(),
        ],
        value,
    };
    Ok((kind, movement))
}
