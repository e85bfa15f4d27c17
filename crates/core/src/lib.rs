//! The contract that every game implements, and the small types that go with it.
//!
//! Start at [`Game`]. This crate does no input or output and knows no particular game.

pub mod bits;
mod bounds;
pub mod conformance;
pub mod cpu;
mod error;
mod game;
pub mod grid;
mod key;
pub mod local;
pub mod loopy;
mod minimax;
mod misere;
mod monitor;
mod notation;
mod perft;
mod player;
mod random;
mod repetition;
pub mod stack;
mod swap;
pub mod symmetry;
pub mod table;
pub mod view;

pub use bounds::Bounds;
pub use error::{Error, Result};
pub use game::{Game, Move, Score, Solvable};
pub use key::Key;
pub use loopy::Loopy;
pub use minimax::minimax;
pub use misere::Misere;
pub use monitor::{Event, Monitor};
pub use notation::{Line, move_list, play_moves, split_moves, split_names};
pub use perft::perft;
pub use player::Player;
pub use random::Random;
pub use repetition::{Repetitions, repetition_key};
pub use swap::{Swap, SwapPosition, SwapStage};
