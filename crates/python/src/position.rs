//! `plyscope.Position`.

use std::hash::BuildHasher;

use plyscope_catalog::{AnyGame, AnyPosition};
use plyscope_core::{Error, Game as _, Player, Score};
use plyscope_report::{Board, Figure, board_text};
use pyo3::prelude::*;

use crate::error::catch;
use crate::game::{FIXED_HASHER, Game};
use crate::rules;

/// A state of play, without its history. Positions are immutable and hashable, and they pickle.
#[pyclass(frozen, module = "plyscope")]
pub(crate) struct Position {
    /// The game that it belongs to.
    #[pyo3(get)]
    game: Py<Game>,
    any: AnyPosition,
}

impl Position {
    pub(crate) fn new(game: &Bound<'_, Game>, any: AnyPosition) -> Self {
        Self { game: game.clone().unbind(), any }
    }

    fn rules(&self) -> &AnyGame {
        &self.game.get().any
    }
}

#[pymethods]
impl Position {
    /// The names of the legal moves. There is none exactly when the game is over.
    #[getter]
    fn legal_moves(&self) -> PyResult<Vec<String>> {
        let name = |legal| self.rules().move_name(&self.any, legal);
        catch(|| Ok(self.rules().legal_moves(&self.any).into_iter().map(name).collect()))
    }

    /// The position after a move: its name or, for rules in Python, their own object for it.
    #[pyo3(signature = (legal, /))]
    fn play(&self, legal: &Bound<'_, PyAny>) -> PyResult<Self> {
        let found = || self.game.get().find_move(&self.any, legal);
        let any = catch(|| Ok(self.rules().play(&self.any, found()?)))?;
        Ok(Self { game: self.game.clone_ref(legal.py()), any })
    }

    /// Whose turn it is, counted from 0.
    #[getter]
    fn to_move(&self) -> usize {
        self.rules().to_move(&self.any).index()
    }

    /// Whether the game is over.
    #[getter]
    fn is_over(&self) -> bool {
        self.score().is_some()
    }

    /// The final score for the player to move, or `None` while the game goes on.
    #[getter]
    fn score(&self) -> Option<Score> {
        self.rules().score(&self.any)
    }

    /// Each player's final score, or `None` while the game goes on.
    #[getter]
    fn payoffs(&self) -> Option<Vec<Score>> {
        let seats = (0..self.rules().players() as u8).map(Player);
        seats.map(|seat| self.rules().payoff(&self.any, seat)).collect()
    }

    /// The position as one line, which `Game.position` reads back.
    #[getter]
    fn text(&self) -> PyResult<String> {
        let unwritten =
            || Error::invalid(format!("{} has no notation for this position", self.rules().name()));
        catch(|| self.rules().position_text(&self.any).ok_or_else(unwritten))
    }

    /// The position as rules in Python know it, such as OpenSpiel's state, or else `None`. It must
    /// not be changed.
    #[getter]
    fn state(&self) -> Option<&Py<PyAny>> {
        self.any.downcast().map(rules::Position::state)
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        Ok(catch(|| Ok(self.any == other.any))? && self.game.get().equals(py, other.game.get())?)
    }

    fn __hash__(&self) -> u64 {
        FIXED_HASHER.hash_one(&self.any)
    }

    fn __str__(&self) -> PyResult<String> {
        catch(|| Ok(board_text(self.rules(), &self.any).trim_end().into()))
    }

    fn __repr__(&self) -> PyResult<String> {
        let shown = match self.state() {
            Some(_) => self.__str__()?,
            None => self.text().or_else(|_| self.__str__())?,
        };
        Ok(format!("<Position of {}: {shown}>", self.rules().name()))
    }

    /// Rules in Python have only text to show.
    fn _repr_svg_(&self) -> Option<String> {
        let board = || Board::new(self.rules().view(&self.any)).sides(self.rules().players());
        self.state().is_none().then(|| Figure::from(board()).svg())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((self.game.bind(py).getattr("position")?, (self.text()?,)))
    }
}
