//! Positions, from a file or from a command's options.

use std::path::Path;

use plyscope_core::{Game, Line, Result};

use crate::records::lines::Notation;
use crate::records::{Purpose, Records};

/// The entries of a file of positions. Each is replayed alone, so a bad one spoils no other.
pub fn read<'a, G: Game>(game: &'a G, file: &Path) -> Result<Records<'a, G>> {
    Records::open_for(Purpose::Position, Notation::new(game, game.start()), file)
}

/// The play that the options `position` and `moves` describe. Each takes what a line of a file
/// takes, but after a position there can only be moves.
pub fn setup<G: Game>(
    game: &G,
    position: Option<&str>,
    moves: Option<&str>,
) -> Result<Line<G::Position>> {
    let notation = Notation::new(game, game.start());
    let entry = |text| {
        let text = notation.content(text);
        notation.entry(text, notation.scores(std::iter::once(text))).map(|record| record.play)
    };
    let play = match position {
        Some(text) => entry(text).map_err(|error| error.at("the position"))?,
        None => Line::new(game.start()),
    };
    let Some(moves) = moves else { return Ok(play) };
    match notation.moves(play, moves) {
        // In `4453 2`, typed as moves, the 2 must not be dropped as a score.
        Err(error) if position.is_none() && !notation.may_end_in_move(moves) => {
            entry(moves).map_err(|_| error)
        }
        played => Ok(played?.play),
    }
}
