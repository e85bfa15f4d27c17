//! Moves that are local, written out as plain data. The regions of a position follow from them.

use crate::bits::Wide;

/// The most kinds of fact that a game may have.
pub const PLANES: usize = 4;

/// A position: for each kind of fact, the cells of which it is true. Cells are numbered row by row.
pub type Facts = [Wide; PLANES];

/// Something that may be true of a cell, such as that it is empty or that Left may play there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fact {
    /// Where.
    pub cell: u16,
    /// Which kind, below [`PLANES`].
    pub plane: u8,
}

/// A move, which is legal whenever all that it needs is true.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rewrite {
    /// At least one fact. A player's freedom is estimated from the first two of each move.
    pub needs: Vec<Fact>,
    /// What it makes false.
    pub deletes: Vec<Fact>,
    /// What it makes true, each on a cell of which it needs a fact.
    pub adds: Vec<Fact>,
}

/// What the players may do.
#[derive(Clone, Debug)]
pub enum Moves {
    /// Left's moves and Right's. No position may recur, even if one player moves every time.
    Rewrites([Vec<Rewrite>; 2]),
    /// A stone goes on an empty cell, and every group must keep an empty neighbour, as it has in
    /// every position. The planes are the empty cells, Left's stones and Right's.
    Liberties {
        /// The pairs of cells that touch.
        neighbours: Vec<[u16; 2]>,
        /// Whether either player may place either colour.
        is_impartial: bool,
    },
}

/// A game that a player without a move loses.
#[derive(Clone, Debug)]
pub struct Description {
    /// The rectangle that holds the cells. A graph is one row.
    pub rows: usize,
    /// With `rows`, at most 384 cells.
    pub columns: usize,
    /// The moves.
    pub moves: Moves,
    /// Maps of the cells that may be symmetries. Each is checked, as are the rectangle's own.
    pub symmetries: Vec<Vec<usize>>,
}
