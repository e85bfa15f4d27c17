//! The state of play.

use plyscope_core::Player;

use crate::program::Word;
use crate::read::{MAX_COUNTERS, PLANES};

/// A position of a game from a rules file, as the player to move sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)] // Generated code reads and writes it.
pub struct Position<B> {
    /// Laid out as `read::names` draws.
    pub(crate) planes: [B; PLANES],
    /// The mover's, then the other player's. More players have theirs by seat.
    pub(crate) counters: [[u8; MAX_COUNTERS]; 2],
    pub(crate) to_move: Player,
    /// Whether the player to move also made the last move.
    pub(crate) extra_turn: bool,
    /// One more than the index of the ending that holds, or 0. It follows from the rest.
    pub(crate) ending: u16,
}

impl<B: Word> Position<B> {
    #[inline(always)]
    pub(crate) fn ending(&self) -> Option<usize> {
        usize::from(self.ending).checked_sub(1)
    }

    #[inline(always)]
    pub(crate) fn ended(self, ending: Option<usize>) -> Self {
        Self { ending: ending.map_or(0, |index| index as u16 + 1), ..self }
    }

    /// The same pieces, with the other of two players to move.
    #[inline(always)]
    pub(crate) fn turned(mut self) -> Self {
        self.planes.swap(0, 1);
        self.counters.swap(0, 1);
        Self { to_move: self.to_move.opponent(), extra_turn: false, ..self }
    }

    /// What the first `planes` planes say of a cell, a bit each.
    pub(crate) fn contents(&self, cell: usize, planes: usize) -> usize {
        (0..planes).map(|plane| usize::from(self.planes[plane].has(cell)) << plane).sum()
    }
}
