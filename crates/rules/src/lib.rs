//! The rules of m,n,k games, Hex, Othello, Kalah and the Voronoi game, one module a game.
//! Nothing here knows of solvers, files or terminals.

mod features;
pub mod hex;
pub mod kalah;
pub mod mnk;
pub mod othello;
mod urn;
pub mod voronoi;
