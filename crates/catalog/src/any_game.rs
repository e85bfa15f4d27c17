//! Any game behind one type.

use std::sync::Arc;

use plyscope_core::Game;

use crate::abilities::Abilities;
use crate::erased::{ErasedGame, Rules};

/// A game whose type is chosen at run time, with the best solver and players that are known for it.
#[derive(Clone)]
pub struct AnyGame {
    pub(crate) rules: Arc<dyn Rules>,
    pub(crate) abilities: Arc<Abilities>,
}

impl AnyGame {
    /// Wraps a game that can be played and measured, but has no solver.
    pub fn new<G: Game>(game: G) -> Self {
        Self { rules: Arc::new(ErasedGame(game)), abilities: Arc::default() }
    }
}

impl std::fmt::Debug for AnyGame {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.name())
    }
}
