//! What the solvers know of Hex. docs/solvers/hex.md says why each rule is sound.
//!
//! | Module | Job |
//! |---|---|
//! | `patterns`, `geometry` | dead and captured cells |
//! | `connections` | virtual connections |
//! | `lemmas` | wins proved earlier in the search |
//! | `pairing` | the strategy of the player whose edges are closer |
//! | `graph`, `circuit`, `network` | what a node looks like, and the network that judges it |
//! | `ranking` | from that, the order of moves and the first numbers |
//! | `train`, `tune`, `fitted` | the weights of the network, and the numbers of the ranking |
//! | `normal` | all of those as a plug-in of the proof-number search |
//! | `misere` | the plug-in of the alpha-beta for misère play |
//! | `opening` | `no-centre` and `swap` |

mod circuit;
mod connections;
mod fitted;
mod geometry;
mod graph;
mod lemmas;
mod misere;
mod network;
mod normal;
mod opening;
mod pairing;
mod patterns;
mod ranking;
#[cfg(test)]
mod tests;
#[cfg(any(test, feature = "train"))]
mod train;
#[cfg(any(test, feature = "train"))]
pub(crate) mod tune;

use misere::ReverseHex;
use normal::Normal;
use opening::Opening;
use plyscope_core::Result;
use plyscope_core::bits::Bits;
use plyscope_core::cpu::{Avx2, Cpu, Portable};
use plyscope_rules::hex::{Hex, Position};

use plyscope_solvers::alpha_beta::AlphaBeta;
use plyscope_solvers::proof_number::ProofNumber;
use plyscope_solvers::{Engine, Resources};
#[cfg(any(test, feature = "train"))]
pub use train::train;

type HexEngine<B> = Box<dyn Engine<Position<B>>>;

/// The engine for `game`, or for [`Misere`](plyscope_core::Misere) of it.
///
/// ```
/// use plyscope_core::{Game, Monitor};
/// use plyscope_knowledge::hex;
/// use plyscope_rules::hex::Hex;
/// use plyscope_solvers::{Resources, Solver};
///
/// let game = Hex::<u64>::new(5, 5)?;
/// let solver = Solver::with_engine(&game, hex::engine(&game, false, &Resources::default())?)?;
/// assert_eq!(solver.value(&game.start(), &Monitor::default())?, 1);
/// # Ok::<(), plyscope_core::Error>(())
/// ```
pub fn engine<B: Bits>(game: &Hex<B>, misere: bool, resources: &Resources) -> Result<HexEngine<B>> {
    // Vector code gains little on sets of several words, and would double their build time.
    let plain = if const { B::CAPACITY == 64 }
        && let Some(cpu) = Avx2::detect()
    {
        plain_hex(game, misere, resources, cpu)?
    } else {
        plain_hex(game, misere, resources, Portable)?
    };
    Ok(Box::new(Opening::new(game, misere, plain)))
}

/// An engine that knows nothing of opening rules.
fn plain_hex<B: Bits>(
    game: &Hex<B>,
    misere: bool,
    resources: &Resources,
    cpu: impl Cpu,
) -> Result<HexEngine<B>> {
    Ok(if misere {
        Box::new(AlphaBeta::new(ReverseHex::new(game, cpu), resources.memory)?)
    } else {
        Box::new(ProofNumber::new(Normal::new(game, cpu), resources.memory)?)
    })
}
