//! A game and a position in it: as a request names them, and opened.

use clap::Args;
use plyscope_catalog::{AnyGame, AnyPosition, Inputs};
use plyscope_core::{Error, Game, Line, Result, move_list, play_moves};
use serde::{Deserialize, Serialize, Serializer};

use crate::Lab;

/// Where a request's game comes from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a spec, or one with the text of its files")]
#[allow(missing_docs)]
pub enum Source {
    /// A spec, whose files are read from the disk.
    Spec(String),
    /// A spec with the text of each of its files.
    Kept { spec: String, files: Inputs },
    /// One of the lab's [`handles`](Lab::handles), such as a game that is written in Python.
    Handle { handle: usize },
    /// A game that is open already. It is stored as its spec and its files.
    #[serde(skip_deserializing, serialize_with = "as_kept")]
    Open(AnyGame),
}

fn as_kept<S: Serializer>(game: &AnyGame, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    let (spec, files) = portable(game).map_err(serde::ser::Error::custom)?;
    Source::Kept { spec, files }.serialize(serializer)
}

/// All that another machine needs to open the game.
pub(crate) fn portable(game: &AnyGame) -> Result<(String, Inputs)> {
    let cause = "was not opened from a spec, so another process could not open it";
    let spec = game.spec().ok_or_else(|| Error::invalid(format!("{} {cause}", game.name())))?;
    Ok((spec.into(), game.provenance().inputs.clone()))
}

impl From<&str> for Source {
    fn from(spec: &str) -> Self {
        Self::Spec(spec.into())
    }
}

impl From<AnyGame> for Source {
    fn from(game: AnyGame) -> Self {
        Self::Open(game)
    }
}

/// A game and where to start in it.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    /// The game, such as hex:5x5 or othello:6x6,misere (see `plyscope games`)
    pub game: Source,
    /// Start from this position, in the game's notation
    #[arg(long, allow_hyphen_values = true)]
    pub position: Option<String>,
    /// Play these moves first, such as "a1 b2"
    #[arg(long, allow_hyphen_values = true)]
    pub moves: Option<String>,
}

impl Setup {
    /// The start of `game`: an open game, or a spec.
    pub fn new(game: impl Into<Source>) -> Self {
        Self { game: game.into(), position: None, moves: None }
    }

    /// The position after these moves.
    #[must_use]
    pub fn after(self, moves: &str) -> Self {
        Self { moves: Some(moves.into()), ..self }
    }

    /// The same start in the game's own notation, as proofs and checkpoints hold it.
    pub(crate) fn in_notation(&self, Start { game, line }: &Start) -> Self {
        let start =
            self.position.as_ref().map_or(Ok(game.start()), |text| game.parse_position(text));
        let plain = start
            .and_then(|start| play_moves(game, start, self.moves.as_deref().unwrap_or_default()));
        if plain.is_ok_and(|plain| plain.positions() == line.positions()) {
            return self.clone();
        }
        let first = Some(&line.positions()[0]).filter(|&first| *first != game.start());
        Self {
            game: self.game.clone(),
            position: first.and_then(|first| game.position_text(first)),
            moves: Some(move_list(&line.names(game))).filter(|moves| !moves.is_empty()),
        }
    }
}

/// A [`Setup`], opened. The line is kept whole, as repetition may bear on what follows.
#[derive(Clone, Debug)]
pub struct Start {
    /// The game.
    pub game: AnyGame,
    /// The play that ends in the position asked about.
    pub line: Line<AnyPosition>,
}

impl Start {
    /// The position alone, for work that knows no history. It is refused where that would be wrong.
    pub(crate) fn without_history(&self) -> Result<&AnyPosition> {
        let Self { game, line } = self;
        if line.score(game) != game.score(line.last()) {
            return Err(Error::invalid("the moves have ended the game by repetition"));
        }
        if !game.last_chances(line).is_empty() {
            return Err(Error::invalid(
                "the moves have repeated a position, and this is for positions without a history; \
                 give the position in place of the moves",
            ));
        }
        Ok(line.last())
    }
}

impl Lab {
    /// Opens a request's game.
    pub fn game(&self, source: &Source) -> Result<AnyGame> {
        match source {
            Source::Spec(spec) => self.open(spec),
            Source::Kept { spec, files } => self.catalog.open_with_inputs(spec, files),
            Source::Handle { handle } => (self.handles.get(*handle).cloned())
                .ok_or_else(|| Error::invalid(format!("no game has the handle {handle}"))),
            Source::Open(game) => Ok(game.clone()),
        }
    }

    /// Opens a request's game, and plays to its position.
    pub fn start(&self, Setup { game, position, moves }: &Setup) -> Result<Start> {
        let game = self.game(game)?;
        let line =
            plyscope_formats::positions::setup(&game, position.as_deref(), moves.as_deref())?;
        Ok(Start { game, line })
    }
}
