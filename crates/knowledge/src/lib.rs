//! What is known of particular games, as plug-ins of the searches in `plyscope_solvers`.
//!
//! Each module has a function `engine`, which gives the best search for its game, but for
//! [`shogi`], which has a player.
//!
//! The feature `train` adds what makes the weights and fitted numbers. The examples run it.

#[cfg(any(test, feature = "train"))]
mod fitting;
pub mod hex;
pub mod kalah;
pub mod othello;
mod rough;
pub mod shogi;
pub mod voronoi;

#[cfg(any(test, feature = "train"))]
pub use fitting::fit_search;
