//! Positions as text: `4,4,4,0/4,4,4,0` is the mover's pits in sowing order and store, then the
//! other player's. ` O` follows if the second player is to move.

use plyscope_core::{Error, Result};

use super::MAX_SEEDS;

/// Writes two sides, each its pits and then its store.
pub(super) fn write(sides: [Vec<u8>; 2]) -> String {
    sides.map(|side| side.iter().map(u8::to_string).collect::<Vec<_>>().join(",")).join("/")
}

/// Reads what [`write()`] writes. Spaces or semicolons may stand for the commas.
pub(super) fn read(text: &str, pits: usize) -> Result<[Vec<u8>; 2]> {
    let parts: Vec<&str> = text.split('/').collect();
    let [mine, theirs] = parts[..] else {
        let example = write([(); 2].map(|()| [vec![4; pits], vec![0]].concat()));
        return Err(Error::invalid(format!(
            "a position is two sides with one `/` between them, such as {example}"
        )));
    };
    let sides = [
        read_side(mine, pits).map_err(|error| error.at("the mover's side"))?,
        read_side(theirs, pits).map_err(|error| error.at("the other side"))?,
    ];
    let seeds: usize = sides.iter().flatten().map(|&seeds| usize::from(seeds)).sum();
    if seeds > MAX_SEEDS {
        return Err(Error::limit(format!(
            "the position has {seeds} seeds, past the limit of {MAX_SEEDS} in all"
        )));
    }
    Ok(sides)
}

fn read_side(text: &str, pits: usize) -> Result<Vec<u8>> {
    let number = |word: &str| {
        word.parse().map_err(|_| {
            Error::invalid(format!("`{word}` is not a number of seeds from 0 to {MAX_SEEDS}"))
        })
    };
    let words = text.split(|c: char| c.is_whitespace() || c == ',' || c == ';');
    let side: Vec<u8> = words.filter(|word| !word.is_empty()).map(number).collect::<Result<_>>()?;
    if side.len() != pits + 1 {
        return Err(Error::invalid(format!(
            "the pits and the store are {} numbers, but this has {}",
            pits + 1,
            side.len()
        )));
    }
    Ok(side)
}
