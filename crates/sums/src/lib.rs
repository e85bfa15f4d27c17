//! Games that fall apart into independent regions, in normal play: a player without a move loses.
//!
//! [`Forms`] is the arithmetic of such games. [`Regions`] takes a game's moves as plain data, finds
//! how its positions split, and gives their canonical forms. Its [`Solver`] finds winners and
//! nim-values, which takes far less than a form.
//!
//! ```
//! use plyscope_core::Monitor;
//! use plyscope_core::bits::{Bits, Wide};
//! use plyscope_core::local::{Description, Fact, Moves, Rewrite};
//! use plyscope_sums::Regions;
//!
//! // Kayles: a move takes one pin, or two that stand side by side.
//! let pins = 40;
//! let take = |cells: std::ops::Range<u16>| {
//!     let needs: Vec<Fact> = cells.map(|cell| Fact { cell, plane: 0 }).collect();
//!     Rewrite { deletes: needs.clone(), needs, adds: Vec::new() }
//! };
//! let moves: Vec<_> = (1..=2).flat_map(|n| (n..=pins).map(move |end| take(end - n..end))).collect();
//! let moves = Moves::Rewrites([moves.clone(), moves]);
//! let game = Description { rows: 1, columns: pins.into(), moves, symmetries: Vec::new() };
//! let solver = Regions::new(&game).expect("it fits").solver(1 << 20)?;
//! let row = [Wide::from_cells(0..34), Wide::EMPTY, Wide::EMPTY, Wide::EMPTY];
//! assert_eq!(solver.nim_value(&row, &Monitor::default())?, 6);
//! # Ok::<(), plyscope_core::Error>(())
//! ```

mod board;
mod dyadic;
mod forms;
mod search;

use std::sync::Arc;

use plyscope_core::bits::Wide;
use plyscope_core::local::{Description, Fact, Facts, Moves, PLANES, Rewrite};
use plyscope_core::{Error, Monitor, Result};

use board::Board;
pub use dyadic::Dyadic;
pub use forms::{Form, Forms, MAX_DEPTH, Notation, NumberUpStar, Outcome, Side, Thermograph};
use search::{Geometry, Questions};

/// How the positions of one game fall apart.
#[derive(Clone)]
pub struct Regions(Arc<dyn Geometry>);

impl Regions {
    /// `None` if the cells times the planes are more than 736, the bits of the largest key.
    pub fn new(game: &Description) -> Option<Self> {
        Some(Self(if Board::<u64>::holds(game) {
            Arc::new(Board::<u64>::new(game))
        } else if Board::<u128>::holds(game) {
            Arc::new(Board::<u128>::new(game))
        } else {
            Arc::new(Board::<Wide>::holds(game).then(|| Board::<Wide>::new(game))?)
        }))
    }

    /// Whether both players have the same moves.
    pub fn is_impartial(&self) -> bool {
        self.0.is_impartial()
    }

    /// The regions that a position is the sum of.
    pub fn split(&self, position: &Facts) -> Vec<Facts> {
        self.0.regions(position)
    }

    /// How early the search tries the move by `mover` from one position to the other. More is earlier.
    pub fn promise(&self, before: &Facts, after: &Facts, mover: Side) -> i32 {
        self.0.promise([before, after], mover)
    }

    /// The canonical form of each position. What it takes counts towards the store's limit.
    pub fn forms(
        &self,
        positions: &[Facts],
        forms: &mut Forms,
        monitor: &Monitor,
    ) -> Result<Vec<Form>> {
        self.0.forms(positions, forms, monitor)
    }

    /// A search that takes at most `memory` bytes.
    pub fn solver(&self, memory: usize) -> Result<Solver> {
        Ok(Solver { search: self.0.clone().search(memory)?, is_impartial: self.is_impartial() })
    }
}

impl std::fmt::Debug for Regions {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Regions").finish_non_exhaustive()
    }
}

/// Solves positions by sums, on rayon's threads. What one question finds serves the next.
pub struct Solver {
    search: Box<dyn Questions>,
    is_impartial: bool,
}

impl Solver {
    /// Whether `side` wins by moving first in the sum of a position and a game, which is 0 or from
    /// [`game`](Self::game). Beside an impartial position that must be a nim-heap.
    pub fn wins(
        &self,
        position: &Facts,
        game: Form,
        side: Side,
        monitor: &Monitor,
    ) -> Result<bool> {
        self.search.wins(position, game, side, monitor)
    }

    /// The game with these options, in the solver's own store.
    pub fn game(&self, left: &[Form], right: &[Form]) -> Result<Form> {
        self.search.game(left, right)
    }

    /// The size of the nim-heap that a position of an impartial game equals.
    pub fn nim_value(&self, position: &Facts, monitor: &Monitor) -> Result<u32> {
        if !self.is_impartial {
            return Err(Error::invalid("only an impartial game has nim-values"));
        }
        self.search.nim_value(position, monitor)
    }
}
