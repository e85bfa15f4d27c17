//! Games whose positions are a few bitboards, which is all that a dense tablebase needs to know.

use std::sync::Arc;

use crate::{Move, Player, Score};

/// The bitboards of a [`Placement`].
pub const PLANES: usize = 5;

/// A whole position, as the player to move sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Placement {
    /// Sets of cells. The first two change places when the turn passes.
    pub planes: [u64; PLANES],
    /// What is not on the board, such as the pieces in hand.
    pub counters: u64,
    /// Whose turn it is.
    pub to_move: Player,
    /// Whether the same player made the last move, in a game that can tell.
    pub extra_turn: bool,
}

/// A legal move and its result.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The position after it.
    pub next: Placement,
    /// Its code, if that stands for the same cells in every position. It bears only on speed.
    pub code: Option<Move>,
}

/// The rules, for every arrangement of the pieces, whether or not play can reach it.
pub trait BitboardRules: Send + Sync {
    /// The cells of the board.
    fn cells(&self) -> u64;

    /// The image of each bit under each symmetry but the identity. With that they form a group.
    fn symmetries(&self) -> Vec<Vec<usize>>;

    /// Whether a placement has the same moves and scores whichever player is to move.
    fn sides_play_alike(&self) -> bool;

    /// `Some(gaps)` if the planes are no picture of a board, and a placement of `n` pieces always lies
    /// in the lowest `n + gaps` bits. The cells are then all bits, and have no symmetries.
    fn gaps(&self) -> Option<usize> {
        None
    }

    /// Appends the legal moves, or gives the final score for the player to move if there is none.
    fn expand(&self, placement: &Placement, steps: &mut Vec<Step>) -> Option<Score>;
}

type Place<P> = dyn Fn(&P) -> Option<Placement> + Send + Sync;

/// [`BitboardRules`] with the way into them.
pub struct Bitboards<P> {
    /// The rules.
    pub rules: Arc<dyn BitboardRules>,
    /// A position's placement. One without is valued by looking a few plies ahead.
    pub place: Box<Place<P>>,
}

impl<P: 'static> Bitboards<P> {
    /// The same rules for positions that may hold a `P`.
    pub fn through<Q: 'static>(self, inner: fn(&Q) -> Option<&P>) -> Bitboards<Q> {
        let Self { rules, place } = self;
        Bitboards { rules, place: Box::new(move |position| place(inner(position)?)) }
    }
}
