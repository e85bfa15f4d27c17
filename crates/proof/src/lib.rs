//! Strategy proofs and their checker, which uses the rules alone.
//!
//! A proof that a position has value `v` is two strategies: one by which the player to move gets
//! at least `v`, and one by which the other holds them to at most `v`. [`prove`] asks a solver for
//! the moves. [`Proof::check`] plays every reply against them. It trusts neither a search nor the
//! game's symmetries: only its moves, its final scores and the equality of its positions. A game that
//! falls apart may have a far shorter proof [by sums](prove_by_sums).
//!
//! ```
//! use plyscope_core::{Game, Monitor};
//! use plyscope_proof::Proof;
//! use plyscope_rules::mnk::Mnk;
//!
//! // Two in a row on three cells: take the middle, and then whichever end is left.
//! let text = "plyscope-proof 1\ngame mnk:1x3,k=2\nvalue 1\n\
//!     at-least\n0 b1 a1 c1\n1 c1 a1\nat-most\nend\n";
//! let game = Mnk::<u64>::new(1, 3, 2)?;
//! assert_eq!(Proof::parse(text)?.check(&game, None, &Monitor::default())?, 4);
//! # Ok::<(), plyscope_core::Error>(())
//! ```

mod check;
mod format;
mod prove;
mod sums;
#[cfg(test)]
mod tests;

pub use format::{Claim, ENDLESS_DRAWS, MAX_BYTES, MAX_POSITIONS, Proof};
pub use prove::prove;
pub use sums::{Oracle, prove_by_sums};
