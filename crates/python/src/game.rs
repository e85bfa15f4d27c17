//! `plyscope.Game`.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use plyscope_catalog::{AnyGame, AnyPosition, Catalog, Inputs};
use plyscope_core::{Game as _, Line, Move, Result, Score, move_list};
use plyscope_lab::{Lab, Setup};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::error::{call, catch};
use crate::position::Position;
use crate::rules::{self, Rules};
use crate::task::Task;

pub(crate) const FIXED_HASHER: BuildHasherDefault<DefaultHasher> = BuildHasherDefault::new();

/// The rules of a game, from `plyscope.open`. Games are immutable and hashable, and they pickle.
#[pyclass(frozen, module = "plyscope")]
pub(crate) struct Game {
    pub(crate) any: AnyGame,
    /// The `plyscope.Rules` object of a game that is written in Python, or else `None`.
    #[pyo3(get)]
    pub(crate) rules: Option<Py<PyAny>>,
    digest: String,
    is_prepared: AtomicBool,
}

impl Game {
    pub(crate) fn new(any: AnyGame, rules: Option<Py<PyAny>>) -> Result<Self> {
        Ok(Self { digest: any.digest()?, any, rules, is_prepared: AtomicBool::new(false) })
    }

    /// A legal move from its name, or from the object that Python's rules have for it.
    pub(crate) fn find_move(&self, at: &AnyPosition, legal: &Bound<'_, PyAny>) -> Result<Move> {
        if let (Some(rules), Some(own)) = (&self.rules, at.downcast::<rules::Position>())
            && self.any.score(at).is_none()
            && let Some(index) = call(|py| {
                let moves = rules.bind(py).call_method1("moves", (own.state(),))?;
                for (index, other) in (0..).zip(moves.try_iter()?) {
                    if other?.eq(legal)? {
                        return Ok(Some(index));
                    }
                }
                Ok(None)
            })
            && (index as usize) < self.any.legal_moves(at).len()
        {
            return Ok(Move(index));
        }
        let name = legal.str().unwrap_or_else(|raised| call(|_| Err(raised)));
        self.any.parse_move(at, &name.to_string_lossy())
    }

    fn line(&self, position: Option<String>, moves: Option<String>) -> PyResult<Line<AnyPosition>> {
        let setup = Setup { game: self.any.clone().into(), position, moves };
        catch(|| Ok(Lab::default().start(&setup)?.line))
    }

    pub(crate) fn equals(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        match (&self.rules, &other.rules) {
            (Some(own), Some(theirs)) if self.digest != other.digest => {
                Ok(self.any.name() == other.any.name() && own.bind(py).eq(theirs)?)
            }
            _ => Ok(self.digest == other.digest),
        }
    }

    /// Builds slow tables as a task, before a position's methods would build them unstoppably.
    fn prepare(&self, py: Python<'_>) -> PyResult<()> {
        if !self.is_prepared.load(Relaxed) {
            let any = self.any.clone();
            let task = Task::start(0, false, move |monitor| any.prepare(monitor).map(|()| true))?;
            py.import("plyscope._work")?.call_method1("wait", (task,))?;
            self.is_prepared.store(true, Relaxed);
        }
        Ok(())
    }
}

#[pymethods]
impl Game {
    #[staticmethod]
    fn _of_rules(rules: Bound<'_, PyAny>) -> PyResult<Self> {
        let (description, own) = (Rules::describe(&rules)?, Rules(rules.clone().unbind()));
        catch(|| Self::new(AnyGame::foreign(own, description)?, Some(rules.unbind())))
    }

    /// Moves as a request takes them, from a text or else one object a move.
    fn _move_list(&self, position: Option<String>, moves: &Bound<'_, PyAny>) -> PyResult<String> {
        if let Ok(text) = moves.cast::<PyString>() {
            return Ok(text.to_str()?.into());
        }
        // Only rules in Python have moves that are not their own names.
        let mut at = self.rules.is_some().then(|| self.line(position, None)).transpose()?;
        let mut names = Vec::new();
        for legal in moves.try_iter()? {
            let legal = legal?;
            names.push(match &mut at {
                None => legal.str()?.to_str()?.into(),
                Some(line) => catch(|| {
                    let found = self.find_move(line.last(), &legal)?;
                    let name = self.any.move_name(line.last(), found);
                    line.push(&self.any, found);
                    Ok(name)
                })?,
            });
        }
        Ok(move_list(&names))
    }

    /// The game's name, with its parameters.
    #[getter]
    fn name(&self) -> String {
        self.any.name()
    }

    /// How many play it.
    #[getter]
    fn players(&self) -> usize {
        self.any.players()
    }

    /// No final score is greater than this, or less than its negation.
    #[getter]
    fn max_score(&self) -> Score {
        self.any.max_score()
    }

    /// How its files were read, a sentence each.
    #[getter]
    fn notes(&self) -> Vec<String> {
        self.any.notes().into()
    }

    /// The position before the first move.
    #[getter]
    fn start(slf: &Bound<'_, Self>) -> PyResult<Position> {
        Self::position(slf, None, None)
    }

    /// The position that `text` gives in the game's notation, or else the start, after `moves`.
    #[pyo3(signature = (text = None, *, moves = None))]
    fn position<'py>(
        slf: &Bound<'py, Self>,
        text: Option<String>,
        moves: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Position> {
        slf.get().prepare(slf.py())?;
        let moves = moves.map(|moves| slf.get()._move_list(text.clone(), &moves)).transpose()?;
        Ok(Position::new(slf, slf.get().line(text, moves)?.last().clone()))
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        self.equals(py, other)
    }

    fn __hash__(&self) -> u64 {
        FIXED_HASHER.hash_one(self.any.name())
    }

    fn __repr__(&self) -> String {
        format!("<Game {}>", self.any.name())
    }

    /// A pickle holds the text of the game's files, so it outlives them.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let module = py.import("plyscope._games")?;
        let inputs: &Inputs = &self.any.provenance().inputs;
        match &self.rules {
            Some(rules) => (module.getattr("open")?, (rules,)).into_pyobject(py),
            None => (module.getattr("open_kept")?, (self.any.spec(), inputs)).into_pyobject(py),
        }
    }
}

/// The name, example and summary of a family of games, and its options.
type Family<'a> = ((&'a str, &'a str, &'a str), Vec<(&'a str, &'a str)>);

#[pyfunction]
pub(crate) fn families() -> Vec<Family<'static>> {
    let describe = |family: &plyscope_catalog::Family| {
        let options = family.options().map(|option| (option.syntax, option.help));
        ((family.name, family.example, family.summary), options.collect())
    };
    Catalog::default().families().map(describe).collect()
}
