//! Players as Python gives them.

use std::path::PathBuf;
use std::sync::Arc;

use plyscope_catalog::{AnyGame, AnyPosition};
use plyscope_core::{Error, Move, Result};
use plyscope_play::{Decision, Material, PieceValues, Strategy, Turn};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyMapping, PyString};

use crate::error::{call, exception};
use crate::game::Game;
use crate::position::Position;

pub(crate) struct Player {
    pub(crate) strategy: Strategy,
    pub(crate) function: Option<Arc<Py<PyAny>>>,
}

/// A `plyscope.ShogiPlayer`.
#[derive(FromPyObject)]
struct Shogi {
    depth: u32,
    quiescence: u32,
    recaptures: bool,
    mate_plies: u32,
    values: Option<PathBuf>,
}

impl Shogi {
    fn strategy(self) -> Result<Strategy> {
        let mut own = Material::new(self.depth);
        (own.quiescence, own.recaptures) = (self.quiescence, self.recaptures);
        own.mate_plies = self.mate_plies;
        own.values = self.values.as_deref().map(PieceValues::read).transpose()?;
        Ok(Strategy::Material(own))
    }
}

impl FromPyObject<'_, '_> for Player {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if given.is_callable() {
            let name = given.getattr("__name__").and_then(|name| name.extract::<String>());
            let name = name.or_else(|_| given.get_type().name()?.extract())?;
            let function = Some(Arc::new(given.to_owned().unbind()));
            return Ok(Self { strategy: Strategy::own(name), function });
        }
        let strategy = match given.extract::<String>() {
            Ok(text) => text.parse(),
            Err(_) if given.hasattr("mate_plies")? => given.extract::<Shogi>()?.strategy(),
            Err(_) => {
                return Err(PyTypeError::new_err(format!(
                    "a player is a function of a position, or a text such as 'depth=2', not {:?}",
                    *given
                )));
            }
        };
        Ok(Self { strategy: strategy.map_err(exception)?, function: None })
    }
}

/// The chance of each move in an agent's answer: a move, or else a mapping from moves to their
/// probabilities, or a sequence of one probability for each legal move.
fn odds(
    game: &Game,
    at: &AnyPosition,
    legal: &[Move],
    answer: &Bound<'_, PyAny>,
) -> PyResult<Result<Vec<(Move, f64)>>> {
    if let Ok(mapping) = answer.cast::<PyMapping>() {
        let items: Vec<(Bound<'_, PyAny>, f64)> = mapping.items()?.extract()?;
        return Ok(items
            .into_iter()
            .map(|(name, chance)| Ok((game.find_move(at, &name)?, chance)))
            .collect());
    }
    // A move of rules in Python may itself be a sequence of numbers, so that is tried first.
    let chances =
        (!answer.is_instance_of::<PyString>()).then(|| answer.extract::<Vec<f64>>().ok()).flatten();
    let chosen = (chances.is_none() || game.rules.is_some()).then(|| game.find_move(at, answer));
    Ok(match (chosen, chances.unwrap_or_default()) {
        (Some(Ok(chosen)), _) => Ok(vec![(chosen, 1.0)]),
        (_, chances) if chances.len() == legal.len() => {
            Ok(legal.iter().copied().zip(chances).collect())
        }
        (Some(Err(error)), _) => Err(error),
        (None, chances) => Err(Error::invalid(format!(
            "it gives {} probabilities for {} legal moves",
            chances.len(),
            legal.len()
        ))),
    })
}

/// The game, with those of `players` that are functions among its own.
pub(crate) fn seated(game: &Bound<'_, Game>, players: &[Player]) -> AnyGame {
    let any = game.get().any.clone();
    let mut all = any.own_players().clone();
    for Player { strategy, function } in players {
        let Some(function) = function.clone() else { continue };
        let (game, own) = (Arc::new(game.clone().unbind()), strategy.clone());
        let agent = move |turn: Turn<'_>| {
            turn.monitor.check()?;
            let at = game.get().any.position_of(turn.line);
            let odds = call(|py| {
                let answer =
                    function.bind(py).call1((Position::new(game.bind(py), at.clone()),))?;
                odds(game.get(), &at, turn.moves, &answer)
            });
            odds.and_then(|odds| Decision::by_odds(odds, turn.random))
                .map_err(|error| error.at(format_args!("the player {own}")))
        };
        let own = strategy.clone();
        all = all.with(move |wanted| (*wanted == own).then(|| Ok(Box::new(agent.clone()) as _)));
    }
    any.with_players(all)
}
