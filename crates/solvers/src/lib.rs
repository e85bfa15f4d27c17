//! Exact solvers. The searches are generic, and a game plugs in what it knows through a trait.
//!
//! A [`Solver`] answers questions about positions by putting null-window tests to an [`Engine`].
//! [`minimax`] is the plain reference that every faster path is tested against.

pub mod alpha_beta;
mod distance;
mod engine;
pub mod max_n;
mod plain;
pub mod proof_number;
pub mod retrograde;
mod solver;
pub mod strong;
mod swap;
pub mod testing;
#[cfg(test)]
mod tests;

pub use distance::Distances;
pub use engine::{Engine, Resources};
pub use plain::plain_engine;
pub use plyscope_core::{Bounds, minimax};
pub use solver::{Analysis, Solution, Solver};
pub use swap::swap_engine;
