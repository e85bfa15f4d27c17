//! How a computer player chooses its moves.

use std::fmt;
use std::str::FromStr;

use plyscope_core::{Error, Result};
use plyscope_store::Revision;
use serde::{Deserialize, Serialize};

use crate::{Evaluation, PieceValues};

/// The deepest search, in plies.
pub(crate) const MAX_DEPTH: u32 = 64;
/// The most playouts for one move.
const MAX_PLAYOUTS: u32 = 100_000_000;
/// The default player's effort.
pub const EFFORT: u32 = 100;
/// The greatest effort.
const MAX_EFFORT: u32 = 1_000_000;

/// A kind of computer player. They read and print as `effort=N`, `random`, `depth=N`,
/// `playouts=N`, `perfect` and `guarded:PLAYER`. Each breaks ties at random, from the game's seed.
///
/// ```
/// use plyscope_play::Strategy;
///
/// assert_eq!("playouts=200".parse::<Strategy>()?, Strategy::Playouts(200));
/// # Ok::<(), plyscope_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Strategy {
    /// The default player: a tree search with proofs, shared statistics and guided playouts. It
    /// makes up to this many simulations a move, times the square root of the number of legal moves.
    Effort(u32),
    /// The default player of this effort, with what `learn` has taught it. It reads as
    /// `effort=N,evaluation=FILE`, and prints with a digest in place of the file.
    Learnt(u32, Evaluation),
    /// Another player, made to take a win in one and to stop a loss in one.
    Guarded(Box<Self>),
    /// Any legal move, with equal chances.
    Random,
    /// Alpha-beta search this many plies ahead, on the game's running score. In the shogi family
    /// it is the usual [`Material`] player of this look-ahead.
    Depth(u32),
    /// Plain Monte Carlo tree search with this many playouts a move. It needs no evaluation.
    Playouts(u32),
    /// Any optimal move, by the exact solver.
    Perfect,
    /// The player of the shogi family, in detail.
    Material(Material),
    /// A user's own player, whom [`Players::with`](crate::Players::with) adds to a game.
    Own {
        /// What to call it.
        name: String,
        /// Nothing says when its code changes, so this keeps its stored games from all others.
        instance: Revision,
    },
}

/// Sasaki's player of the shogi family: a mate search, then alpha-beta on material alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Material {
    /// Plies of full-width search. At 0, the player moves at random unless it sees a mate.
    pub depth: u32,
    /// Further plies in which only captures are tried.
    pub quiescence: u32,
    /// Whether those plies try only the moves that take the piece that has just moved.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub recaptures: bool,
    /// The length of the longest mate by checks that is looked for.
    pub mate_plies: u32,
    /// What the pieces are worth, or `None` for the variant's own fixed values.
    pub values: Option<PieceValues>,
}

impl Material {
    /// The paper's player of this look-ahead: 3 plies of quiescence and a 5-ply mate search.
    pub fn new(depth: u32) -> Self {
        Self { depth, quiescence: 3, recaptures: false, mate_plies: 5, values: None }
    }
}

impl Strategy {
    /// A new player of the user's own, who equals no other.
    pub fn own(name: impl Into<String>) -> Self {
        Self::Own { name: name.into(), instance: Revision::unique() }
    }

    /// A player of the same kind who thinks harder.
    #[must_use]
    pub fn stronger(&self) -> Self {
        match self {
            Self::Effort(effort) => Self::Effort(effort.saturating_mul(4).min(MAX_EFFORT)),
            Self::Learnt(effort, evaluation) => {
                Self::Learnt(effort.saturating_mul(4).min(MAX_EFFORT), evaluation.clone())
            }
            Self::Playouts(playouts) => Self::Playouts(playouts.saturating_mul(4)),
            Self::Depth(depth) => Self::Depth(depth + 1),
            Self::Guarded(inner) => Self::Guarded(Box::new(inner.stronger())),
            Self::Perfect => Self::Perfect,
            _ => Self::Depth(1),
        }
    }

    /// Refuses settings past the limits. The shogi family's player checks its own.
    pub(crate) fn check(&self) -> Result<()> {
        match self {
            Self::Random
            | Self::Perfect
            | Self::Material(_)
            | Self::Own { .. }
            | Self::Guarded(_)
            | Self::Effort(1..=MAX_EFFORT)
            | Self::Learnt(1..=MAX_EFFORT, _)
            | Self::Depth(0..=MAX_DEPTH)
            | Self::Playouts(1..=MAX_PLAYOUTS) => Ok(()),
            Self::Effort(effort) | Self::Learnt(effort, _) => {
                Err(Error::invalid(format!("an effort is from 1 to {MAX_EFFORT}, not {effort}")))
            }
            Self::Playouts(playouts) => Err(Error::invalid(format!(
                "a player makes 1 to {MAX_PLAYOUTS} playouts a move, not {playouts}"
            ))),
            Self::Depth(depth) => {
                Err(Error::limit(format!("a depth of {depth} is past the limit of {MAX_DEPTH}")))
            }
        }
    }
}

impl FromStr for Strategy {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some((player, file)) = text.split_once("evaluation=") {
            let effort = match player.trim().trim_end_matches(',') {
                "" => EFFORT,
                player => match player.parse()? {
                    Self::Effort(effort) => effort,
                    _ => {
                        return Err(Error::invalid("only the player effort=N takes an evaluation"));
                    }
                },
            };
            return Ok(Self::Learnt(effort, Evaluation::read(file.trim().as_ref())?));
        }
        let plain = text.split_whitespace().collect::<String>().to_lowercase();
        let inner = plain.strip_prefix("guarded:");
        let strategy = match inner
            .unwrap_or(&plain)
            .split_once('=')
            .map(|(name, count)| (name, count.parse()))
        {
            None if inner.unwrap_or(&plain) == "random" => Self::Random,
            None if plain == "perfect" => Self::Perfect,
            Some(("effort", Ok(effort))) => Self::Effort(effort),
            Some(("depth", Ok(depth))) => Self::Depth(depth),
            Some(("playouts", Ok(playouts))) => Self::Playouts(playouts),
            _ => {
                return Err(Error::invalid(format!(
                    "`{text}` is not a player; write effort=N, random, depth=N, playouts=N or perfect"
                )));
            }
        };
        strategy.check()?;
        Ok(if inner.is_some() { Self::Guarded(Box::new(strategy)) } else { strategy })
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Effort(effort) => write!(formatter, "effort={effort}"),
            Self::Learnt(effort, evaluation) => {
                write!(formatter, "effort={effort},evaluation={}", evaluation.digest())
            }
            Self::Guarded(inner) => write!(formatter, "guarded:{inner}"),
            Self::Random => write!(formatter, "random"),
            Self::Perfect => write!(formatter, "perfect"),
            Self::Own { name, .. } => formatter.write_str(name),
            Self::Depth(depth) => write!(formatter, "depth={depth}"),
            Self::Playouts(playouts) => write!(formatter, "playouts={playouts}"),
            Self::Material(Material { depth, quiescence, recaptures, mate_plies, values }) => {
                let scope = if *recaptures { "recaptures," } else { "" };
                write!(
                    formatter,
                    "depth={depth},quiescence={quiescence},{scope}mate={mate_plies},"
                )?;
                match values {
                    Some(values) => write!(formatter, "values={:016x}", values.digest()),
                    None => write!(formatter, "values=fixed"),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_player_of_recaptures_names_its_scope() {
        let stored = r#"{"Material":{"depth":1,"quiescence":3,"mate_plies":5,"values":null}}"#;
        let usual: Strategy = serde_json::from_str(stored).unwrap();
        assert_eq!(serde_json::to_string(&usual).unwrap(), stored);
        assert_eq!(usual.to_string(), "depth=1,quiescence=3,mate=5,values=fixed");
        let other = Strategy::Material(Material { recaptures: true, ..Material::new(1) });
        assert_eq!(other.to_string(), "depth=1,quiescence=3,recaptures,mate=5,values=fixed");
    }

    #[test]
    fn players_are_read_as_typed() {
        assert_eq!(" Depth = 3".parse::<Strategy>().unwrap(), Strategy::Depth(3));
        for text in ["random", "depth=0", "playouts=250", "perfect", "effort=7", "guarded:depth=1"]
        {
            assert_eq!(text.parse::<Strategy>().unwrap().to_string(), text);
        }
        for text in
            ["", "depth", "depth=-1", "depth=65", "playouts=0", "clever=3", "effort=0", "guarded:"]
        {
            assert!(text.parse::<Strategy>().is_err(), "{text}");
        }
    }
}
