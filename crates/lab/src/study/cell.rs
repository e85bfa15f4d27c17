//! One cell of a study: what is asked, and what came of it.

use std::path::Path;
use std::time::Duration;

use plyscope_catalog::AnyGame;
use plyscope_core::{Error, Result, Score};
use plyscope_solvers::Bounds;
use plyscope_store::{Store, encode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::request::{Cgt, Enumerate, Play, Request, Setup, Solve, Source};
use crate::{Answer, GameValue, Lab, Reading};

/// A request, as a study makes it and as a job's shard stores it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Cell {
    pub(crate) spec: String,
    pub(crate) request: Request,
    pub(crate) timeout: Option<Duration>,
}

impl Cell {
    pub(crate) fn setup(&self) -> Setup {
        self.clone().setup_mut().clone()
    }

    fn setup_mut(&mut self) -> &mut Setup {
        match &mut self.request {
            Request::Solve(Solve { setup, .. })
            | Request::Analyze(Solve { setup, .. })
            | Request::Cgt(Cgt { setup, .. })
            | Request::Exact(Enumerate { setup, .. })
            | Request::Selfplay(Play { setup, .. }) => setup,
            other => unreachable!("no study asks {other:?}"),
        }
    }

    /// The same with its player named, as the usual one may change from release to release.
    pub(crate) fn with_player(&self, game: &AnyGame) -> Self {
        let mut cell = self.clone();
        if let Request::Selfplay(play) = &mut cell.request {
            play.player.get_or_insert_with(|| game.own_players().usual.clone());
        }
        cell
    }

    /// The revision of the method that answers it.
    pub(crate) fn method(&self) -> u32 {
        if let Request::Selfplay(_) = self.request { plyscope_play::METHOD } else { crate::METHOD }
    }

    /// Where its result is kept. That is known by all that decides it, so a study may be widened or
    /// reordered, and a changed graph is never given an old answer.
    pub(super) fn store(&self, folder: &Path, game: &AnyGame) -> Result<Store> {
        let mut cell = self.clone();
        cell.setup_mut().game = "".into();
        let question = crate::cache::question(game, without_unset(encode(&cell.request)?))?;
        Ok(Store::in_folder(folder, "study-cell", &question))
    }
}

/// Leaves out the options that are off, so that a new option changes no digest.
fn without_unset(json: Value) -> Value {
    let Value::Object(fields) = json else { return json };
    let set = fields.into_iter().filter(|(_, field)| !field.is_null() && *field != false);
    set.map(|(name, field)| (name, without_unset(field))).collect()
}

/// [`Bounds`] as they are stored: the lower, then the upper.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct KeptBounds(Score, Score);

impl KeptBounds {
    fn new(bounds: Bounds) -> Self {
        Self(bounds.lower, bounds.upper)
    }

    pub(super) fn bounds(self) -> Bounds {
        Bounds { lower: self.0, upper: self.1 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum CellResult {
    NotRun,
    /// The cell's game or position is not a valid one, for this cause.
    Refused(String),
    Solved {
        value: KeptBounds,
        best_move: Option<String>,
        game_over: bool,
        /// Why more time would not narrow the bounds, or what makes a draw hold.
        reason: Option<String>,
    },
    Analyzed {
        value: KeptBounds,
        moves: Vec<(String, KeptBounds)>,
        reason: Option<String>,
    },
    Measured(Vec<Reading>),
    Valued(Box<GameValue>),
    Played {
        games: u64,
        decided: u64,
        measures: Vec<Reading>,
    },
    /// Nothing is known, or not from as many games as the study states.
    Stopped,
}

impl CellResult {
    pub(crate) fn is_finished(&self) -> bool {
        match self {
            Self::Solved { best_move, game_over, .. } => best_move.is_some() || *game_over,
            Self::Analyzed { moves, .. } => moves.iter().all(|(_, own)| own.0 == own.1),
            Self::Measured(_) | Self::Valued(_) | Self::Played { .. } => true,
            Self::NotRun | Self::Refused(_) | Self::Stopped => false,
        }
    }

    pub(super) fn refusal(&self) -> Option<&str> {
        if let Self::Refused(cause) = self { Some(cause) } else { None }
    }

    pub(super) fn reason(&self) -> Option<&str> {
        match self {
            Self::Solved { reason, .. } | Self::Analyzed { reason, .. } => reason.as_deref(),
            _ => None,
        }
    }

    pub(super) fn status(&self) -> &'static str {
        match self {
            Self::NotRun => "not-run",
            Self::Refused(_) => "refused",
            _ if self.is_finished() => "finished",
            _ if self.reason().is_some() => "undecided",
            _ => "stopped",
        }
    }

    /// Adds the bounds that an earlier try at the same cell had proven.
    pub(super) fn and(mut self, earlier: &Self) -> Result<Self> {
        let narrow = |own: &mut KeptBounds, old: &KeptBounds| {
            own.bounds().and(old.bounds()).checked().map(|both| *own = KeptBounds::new(both))
        };
        match (&mut self, earlier) {
            (Self::Solved { value, .. }, Self::Solved { value: old, .. }) => narrow(value, old)?,
            (Self::Analyzed { value, moves, .. }, Self::Analyzed { moves: old, .. }) => {
                moves.iter_mut().zip(old).try_for_each(|((_, own), (_, old))| narrow(own, old))?;
                let best = moves.iter().map(|(_, own)| own.bounds()).reduce(Bounds::or_better);
                *value = best.map_or(*value, KeptBounds::new);
            }
            _ => {}
        }
        Ok(self)
    }
}

impl Lab {
    /// Asks the cell's request of `game`, which its spec has opened, within its time limit.
    pub(crate) fn run_cell(&self, cell: &Cell, game: &AnyGame) -> Result<CellResult> {
        let mut cell = cell.clone();
        cell.setup_mut().game = Source::Open(game.clone());
        Ok(match self.within(cell.timeout).ask(&cell.request) {
            Ok(Answer::Valuation(found)) => {
                let remark = found.best_play.and_then(|play| play.remark).map(String::from);
                let (value, reason) =
                    (KeptBounds::new(found.proven.bounds()), found.reason.or(remark));
                let (best_move, game_over) = (found.best_move, found.finished);
                let Some(moves) = found.moves else {
                    return Ok(CellResult::Solved { value, best_move, game_over, reason });
                };
                let moves =
                    moves.into_iter().map(|own| (own.name, KeptBounds::new(own.proven.bounds())));
                CellResult::Analyzed { value, moves: moves.collect(), reason }
            }
            Ok(Answer::Sum(found)) => CellResult::Valued(found.value.into()),
            Ok(Answer::Exact(readings)) => CellResult::Measured(readings),
            Ok(Answer::Played(played)) if !played.stopped => {
                let summary = played.summary;
                let measures =
                    summary.measures().into_iter().filter_map(Reading::sampled).collect();
                CellResult::Played { games: summary.games, decided: summary.decided, measures }
            }
            Ok(_) | Err(Error::Stopped) => CellResult::Stopped,
            Err(Error::Invalid(cause) | Error::Limit(cause)) => CellResult::Refused(cause),
            Err(error) => return Err(error),
        })
    }
}
