//! From a spec, such as `hex:5x5,misere`, to a game and its abilities.
//!
//! The game is chosen once, here. An [`AnyGame`] implements [`Game`](plyscope_core::Game) through
//! virtual calls for work that need not be fast, and carries what is compiled for the game inside:
//! its engine, max-n, players and learner. Users add a [`Family`] of their own to a [`Catalog`].

mod abilities;
mod any_game;
mod any_loopy;
mod any_position;
mod catalog;
mod erased;
pub mod foreign;
mod games;
mod history;
pub mod measuring;
mod playing;
mod proving;
mod retrograde;
mod spec;
mod swap;
mod wrap;

pub use any_game::AnyGame;
pub use any_loopy::AnyLoopy;
pub use any_position::AnyPosition;
pub use catalog::{Catalog, Family, GameOption, open, option};
pub use history::{FirstMove, Onward};
pub use plyscope_shogi::Mate;
pub use plyscope_store::Inputs;
pub use retrograde::AnyTablebase;
pub use spec::Spec;
pub use wrap::EngineRequest;
