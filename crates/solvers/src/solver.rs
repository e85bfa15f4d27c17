//! Values and best moves, from an [`Engine`]'s null-window tests.

use plyscope_core::{Error, Game, Monitor, Move, Result, Score, Solvable};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{Bounds, Engine, Resources, plain_engine};

/// Tests that fail the same way in a row before the steps between them start to double.
const SHORT_STEPS: u32 = 4;

/// Solves positions of a two-player game exactly, on rayon's threads. What one question adds to
/// the table serves the next. Answers do not depend on the number of threads.
pub struct Solver<G: Game> {
    game: G,
    engine: Box<dyn Engine<G::Position>>,
}

/// What [`Solver::solve`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The value for the player to move: exact, unless the monitor stopped the search.
    pub bounds: Bounds,
    /// A move that reaches the value, unless the game is over or the search was stopped.
    pub best_move: Option<Move>,
}

/// What [`Solver::analyze`] found. Every value is exact unless the monitor stopped the search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The value for the player to move.
    pub bounds: Bounds,
    /// Every legal move in the game's order, with its value for the player who makes it.
    pub moves: Vec<(Move, Bounds)>,
}

impl<G: Solvable> Solver<G> {
    /// A solver that knows only the rules. It first tests the game's keys on a sample of positions,
    /// by [`check_keys`](plyscope_core::conformance::check_keys).
    pub fn new(game: &G, resources: &Resources) -> Result<Self> {
        Self::with_engine(game, plain_engine(game, resources)?)
    }
}

impl<G: Game> Solver<G> {
    /// A solver that uses `engine`, which must be one for this game.
    pub fn with_engine(game: &G, engine: Box<dyn Engine<G::Position>>) -> Result<Self> {
        if game.players() != 2 {
            let (name, players) = (game.name(), game.players());
            return Err(Error::invalid(format!(
                "this needs two players, and {name} has {players}"
            )));
        }
        if game.max_score() >= Bounds::INFINITY {
            return Err(Error::limit(format!("scores must be less than {}", Bounds::INFINITY)));
        }
        Ok(Self { game: game.clone(), engine })
    }

    /// The game being solved.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The exact value for the player to move, or [`Error::Stopped`].
    pub fn value(&self, position: &G::Position, monitor: &Monitor) -> Result<Score> {
        self.bounds(position, monitor)?.value().ok_or(Error::Stopped)
    }

    /// What one null-window test proves: enough to tell whether the value reaches `threshold`.
    pub fn test(
        &self,
        position: &G::Position,
        threshold: Score,
        monitor: &Monitor,
    ) -> Result<Bounds> {
        self.game.prepare(monitor)?;
        let known = self.known(position).checked()?;
        if known.decide(threshold).is_some() {
            return Ok(known);
        }
        let bound = self.engine.test(position, threshold, monitor)?;
        known.and(Bounds::from_test(bound, threshold)).checked()
    }

    /// Whether the player to move can force at least `threshold`.
    pub fn at_least(
        &self,
        position: &G::Position,
        threshold: Score,
        monitor: &Monitor,
    ) -> Result<bool> {
        Ok(self.test(position, threshold, monitor)?.lower >= threshold)
    }

    /// The exact value, or what was proven of it when the monitor stopped the search.
    pub fn bounds(&self, position: &G::Position, monitor: &Monitor) -> Result<Bounds> {
        // One trip to the thread pool for all the tests.
        rayon::scope(|_| self.narrow(position, monitor))
    }

    /// The value and a best move.
    pub fn solve(&self, position: &G::Position, monitor: &Monitor) -> Result<Solution> {
        let bounds = self.bounds(position, monitor)?;
        let best_move = match bounds.value() {
            Some(value) if self.game.score(position).is_none() => {
                let missing =
                    || Error::contradiction(format_args!("no move reaches the value {value}"));
                let found = self.move_reaching(position, value, monitor);
                unless_stopped(found.and_then(|found| found.ok_or_else(missing)))?
            }
            _ => None,
        };
        Ok(Solution { bounds, best_move })
    }

    /// The first move, in the order of [`ordered_moves`](Self::ordered_moves), by which the player to
    /// move forces at least `threshold`.
    pub fn move_reaching(
        &self,
        position: &G::Position,
        threshold: Score,
        monitor: &Monitor,
    ) -> Result<Option<Move>> {
        for candidate in self.ordered_moves(position, threshold, monitor)? {
            if self.reaches(position, candidate, threshold, monitor)? {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    /// Whether the player to move forces at least `threshold` by the move `legal`.
    pub fn reaches(
        &self,
        position: &G::Position,
        legal: Move,
        threshold: Score,
        monitor: &Monitor,
    ) -> Result<bool> {
        let next = self.game.play(position, legal);
        if self.keeps_turn(position, &next) {
            self.at_least(&next, threshold, monitor)
        } else {
            Ok(!self.at_least(&next, 1 - threshold, monitor)?)
        }
    }

    /// Every legal move, the likeliest to reach `threshold` first, in an order that is fixed.
    pub fn ordered_moves(
        &self,
        position: &G::Position,
        threshold: Score,
        monitor: &Monitor,
    ) -> Result<Vec<Move>> {
        self.game.prepare(monitor)?;
        let mut moves = self.game.legal_moves(position);
        if moves.len() > 1 {
            let preferred = self.engine.candidates(position, threshold, monitor)?;
            let places: FxHashMap<Move, usize> = preferred.into_iter().zip(0..).collect();
            moves.sort_by_cached_key(|legal| places.get(legal).copied().unwrap_or(usize::MAX));
        }
        Ok(moves)
    }

    /// [`ordered_moves`](Self::ordered_moves) without a time limit. If the engine fails, the order
    /// is the game's own.
    pub fn candidates(&self, position: &G::Position, threshold: Score) -> Vec<Move> {
        let ordered = self.ordered_moves(position, threshold, &Monitor::default());
        ordered.unwrap_or_else(|_| self.game.legal_moves(position))
    }

    /// The value of every legal move.
    pub fn analyze(&self, position: &G::Position, monitor: &Monitor) -> Result<Analysis> {
        if let Some(score) = self.game.score(position) {
            return Ok(Analysis { bounds: Bounds::exact(score), moves: Vec::new() });
        }
        // Moves that lead to images of one position are solved once.
        let mut distinct = Vec::new();
        let mut places = FxHashMap::default();
        let mut moves = Vec::new();
        for legal in self.game.legal_moves(position) {
            let next = self.game.play(position, legal);
            let keeps_turn = self.keeps_turn(position, &next);
            let place = *places.entry(self.game.canonical(&next)).or_insert(distinct.len());
            if place == distinct.len() {
                distinct.push(next);
            }
            moves.push((legal, keeps_turn, place));
        }
        let solved: Vec<Bounds> = distinct
            .par_iter()
            .with_max_len(1)
            .map(|next| self.narrow(next, monitor))
            .collect::<Result<_>>()?;
        let moves: Vec<(Move, Bounds)> = moves
            .into_iter()
            .map(|(legal, keeps_turn, place)| {
                (legal, if keeps_turn { solved[place] } else { solved[place].negated() })
            })
            .collect();
        let bounds = moves
            .iter()
            .map(|&(_, own)| own)
            .fold(Bounds::exact(-Bounds::INFINITY), Bounds::or_better);
        Ok(Analysis { bounds, moves })
    }

    /// As [`Engine::wins_within`].
    pub(crate) fn wins_within(
        &self,
        position: &G::Position,
        mover_wins: bool,
        plies: u32,
        monitor: &Monitor,
    ) -> Option<Result<bool>> {
        let is_open = self.game.score(position).is_none();
        is_open.then(|| self.engine.wins_within(position, mover_wins, plies, monitor))?
    }

    /// What is known of the value without a search.
    pub fn known(&self, position: &G::Position) -> Bounds {
        match self.game.score(position) {
            Some(score) => Bounds::exact(score),
            None => self.engine.known(position).and(Bounds::within(self.game.max_score())),
        }
    }

    /// An estimate of the value, which proves nothing.
    pub fn guess(&self, position: &G::Position, monitor: &Monitor) -> Score {
        let Bounds { lower, upper } = self.known(position);
        if upper - lower > 1 && !monitor.is_stopped() && self.game.prepare(monitor).is_ok() {
            self.engine.guess(position, monitor).clamp(lower, upper)
        } else {
            upper
        }
    }

    /// MTD(f): each test is next to the last result. If that drags on, the steps double until the
    /// value is bracketed and then halve, so wide ranges of scores take few tests.
    fn narrow(&self, position: &G::Position, monitor: &Monitor) -> Result<Bounds> {
        if unless_stopped(self.game.prepare(monitor))?.is_none() {
            return Ok(Bounds::within(self.game.max_score()));
        }
        let mut bounds = self.known(position).checked()?;
        if bounds.value().is_none()
            && !monitor.is_stopped()
            && let Some(value) = self.engine.value(position, monitor)
        {
            return bounds.and(Bounds::exact(value)).checked();
        }
        let mut wanted = self.guess(position, monitor);
        let (mut passed, mut failed) = (0_u32, 0_u32);
        while bounds.lower < bounds.upper {
            let threshold = wanted.clamp(bounds.lower + 1, bounds.upper);
            let Some(bound) = unless_stopped(self.engine.test(position, threshold, monitor))?
            else {
                break;
            };
            bounds = bounds.and(Bounds::from_test(bound, threshold)).checked()?;
            *(if bound >= threshold { &mut passed } else { &mut failed }) += 1;
            let leap = (1 << (passed + failed).saturating_sub(SHORT_STEPS).min(29)) - 1;
            wanted = match (passed, failed) {
                (_, 0) => bounds.lower + 1 + leap,
                (0, _) => bounds.upper - leap,
                _ => bounds.lower.midpoint(bounds.upper + 1),
            };
        }
        Ok(bounds)
    }

    fn keeps_turn(&self, position: &G::Position, next: &G::Position) -> bool {
        self.game.to_move(position) == self.game.to_move(next)
    }
}

fn unless_stopped<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Stopped) => Ok(None),
        other => other.map(Some),
    }
}
