//! Players as Python gives them.

use std::path::PathBuf;
use std::sync::Arc;

use plyscope_catalog::AnyGame;
use plyscope_core::Result;
use plyscope_play::{Decision, Material, PieceValues, Strategy, Turn};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::error::{call, exception};
use crate::game::Game;
use crate::position::Position;

pub(crate) struct Player {
    pub(crate) strategy: Strategy,
    function: Option<Arc<Py<PyAny>>>,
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

impl Player {
    pub(crate) fn is_function(&self) -> bool {
        self.function.is_some()
    }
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
            let chosen = call(|py| {
                let answer =
                    function.bind(py).call1((Position::new(game.bind(py), at.clone()),))?;
                Ok(game.get().find_move(&at, &answer))
            });
            let chosen = chosen.map_err(|error| error.at(format_args!("the player {own}")))?;
            Ok(Decision { chosen: Some(chosen), ..Decision::default() })
        };
        let own = strategy.clone();
        all = all.with(move |wanted| (*wanted == own).then(|| Ok(Box::new(agent.clone()) as _)));
    }
    any.with_players(all)
}
