//! The one call that asks a question: a request as a dictionary, and a [`Task`] that answers it.

use std::ffi::OsString;
use std::path::PathBuf;

use plyscope_catalog::Inputs;
use plyscope_core::Error;
use plyscope_lab::request::Shards;
use plyscope_lab::{self as lab, Lab, Limits, Request, Split, parse_duration, parse_memory};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};
use serde_json::{Value, json};

use crate::answers::for_python;
use crate::error::{InputError, exception};
use crate::game::Game;
use crate::player::{Player, seated};
use crate::task::Task;

/// A solver's table between calls, for one game.
#[pyclass(frozen, module = "plyscope._native")]
#[derive(Default)]
pub(crate) struct WarmSolver(lab::WarmSolver);

#[pymethods]
impl WarmSolver {
    #[new]
    fn new() -> Self {
        Self::default()
    }
}

/// What a request holds that is not plain data.
#[derive(Default)]
struct Live<'py> {
    games: Vec<Bound<'py, Game>>,
    players: Vec<Player>,
}

impl<'py> Live<'py> {
    /// The object as JSON, with a handle for each game. A key whose value is `None` is left out.
    fn plain(&mut self, given: &Bound<'py, PyAny>) -> PyResult<Value> {
        if let Ok(game) = given.cast::<Game>() {
            self.games.push(game.clone());
            return Ok(json!({"handle": self.games.len() - 1}));
        }
        if let Ok(fields) = given.cast::<PyDict>() {
            let mut json = json!({});
            for (key, field) in fields.iter().filter(|(_, field)| !field.is_none()) {
                let key: String = key.extract()?;
                json[&key] = match &*key {
                    "player" | "challenger" | "stronger" => {
                        json!(self.players.push_mut(field.extract()?).strategy)
                    }
                    // It comes as JSON, since its labels are any text.
                    "style" => {
                        crate::report::parse(&field.extract::<String>()?).map_err(exception)?
                    }
                    _ => self.plain(&field)?,
                };
            }
            return Ok(json);
        }
        Ok(if given.is_instance_of::<PyList>() || given.is_instance_of::<PyTuple>() {
            given.try_iter()?.map(|item| self.plain(&item?)).collect::<PyResult<_>>()?
        } else if given.is_instance_of::<PyString>() || given.hasattr("__fspath__")? {
            plyscope_store::encode(&given.extract::<PathBuf>()?).map_err(exception)?
        } else if let Ok(flag) = given.extract::<bool>() {
            flag.into()
        } else if given.hasattr("__index__")? {
            given
                .extract::<u64>()
                .map(Value::from)
                .or_else(|_| given.extract::<i64>().map(Value::from))?
        } else {
            given.extract::<f64>()?.into()
        })
    }
}

fn parse(json: Value) -> PyResult<Request> {
    serde_path_to_error::deserialize(json).map_err(|cause| InputError::new_err(cause.to_string()))
}

/// With `cache` off nothing is kept, and without a `cache_dir` the user's cache folder is used.
#[pyfunction]
pub(crate) fn ask(
    request: Bound<'_, PyDict>,
    threads: Option<u16>,
    memory: Option<&str>,
    timeout: Option<&str>,
    cache: bool,
    cache_dir: Option<PathBuf>,
    warm: Option<&WarmSolver>,
) -> PyResult<Task> {
    let refusal = |name| move |error: Error| exception(error.at(name));
    let memory = memory.map(parse_memory).transpose().map_err(refusal("memory"))?;
    let timeout = timeout.map(parse_duration).transpose().map_err(refusal("timeout"))?;
    let mut live = Live::default();
    let mut request = parse(live.plain(&request)?)?;
    let has_python_rules = live.games.iter().any(|game| game.get().rules.is_some());
    let calls_python = has_python_rules || live.players.iter().any(|own| own.function.is_some());
    if calls_python && matches!(request, Request::Job(_)) {
        return Err(InputError::new_err(
            "a job's folder holds all that its workers need, so its game and players cannot be \
             written in Python",
        ));
    }
    let handles = live.games.iter().map(|game| seated(game, &live.players)).collect();
    let lab = Lab { handles, warm: warm.map(|warm| warm.0.clone()), ..Lab::default() };
    Task::start(threads.map_or(0, usize::from), calls_python, move |monitor| {
        let limits = Limits { threads, memory, timeout, cache_dir };
        let mut lab = limits.apply(&lab.watched_by(monitor.clone()), Some(&mut request));
        // What is stored for rules in Python could never be used again.
        lab.resources.cache_dir.take_if(|_| !cache || has_python_rules);
        for_python(lab.ask(&request)?, &request)
    })
}

/// The fields of a request that gives none, as JSON.
#[pyfunction]
pub(crate) fn usual(question: &str) -> PyResult<String> {
    Ok(match question {
        "job" => json!({"split": Split::default(), "shards": Shards::default()}).to_string(),
        _ => json!(parse(json!({question: {}}))?)[question].to_string(),
    })
}

/// Opens a spec, with these texts in place of the disk if there are any.
#[pyfunction]
pub(crate) fn open(spec: String, files: Option<Inputs>) -> PyResult<Task> {
    Task::start(0, false, move |monitor| {
        let source = match files {
            Some(files) => lab::Source::Kept { spec, files },
            None => lab::Source::Spec(spec),
        };
        Game::new(Lab::default().watched_by(monitor.clone()).game(&source)?, None)
    })
}

/// Runs `reproduce-tables` with these arguments.
#[pyfunction]
pub(crate) fn reproduce(arguments: Vec<OsString>) -> PyResult<Task> {
    Task::start(0, false, move |monitor| {
        Ok(plyscope_experiments::run_silently(&arguments, crate::COMMIT, monitor)?.to_string())
    })
}
