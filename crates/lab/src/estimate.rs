//! The chances of the moves that have no exact value, by self-play from each.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use plyscope_core::{Error, Event, Game, Move, Player, Result};
use plyscope_metrics::statistics::Estimate;
use plyscope_play::{
    Record, SelfPlay, Settings, Strategy, Stretch, Training, check_count, win_share,
};
use rayon::prelude::*;
use serde::Serialize;

use crate::request::Estimating;
use crate::{Lab, Learn, Reading, Solve, Start, Valuation, until_stopped};

/// The games that each move gets before any gets more, so that a stop leaves them level.
const ROUND: u64 = 10;
/// In `estimated_by`, before the number of a learner's games.
const LEARNER: &str = "learn=";

/// A move's share of the wins when a computer player takes every seat, or as a learner expects it.
/// It is no value: better players may fare otherwise, and the interval does not cover that.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Chance {
    /// From 0 to 1. Tied players divide a win.
    pub chance: f64,
    /// Its 95% interval.
    pub interval: (f64, f64),
    /// The size of the sample.
    pub games: u64,
}

impl Chance {
    /// The seat's share of these games, in which one that was cut off is a draw.
    pub(crate) fn of(games: &[Record], seat: Player, seats: usize) -> Option<Self> {
        let share = |game: &Record| match game.scores.as_slice() {
            [] => 1.0 / seats as f64,
            scores => win_share(scores, seat.index()),
        };
        let mean = Estimate::share(games.iter().map(share).sum(), games.len() as u64)?;
        Some(Self { chance: mean.value, interval: mean.interval?, games: games.len() as u64 })
    }

    /// The mean of what a learner made of these moves, with the interval from its drift.
    fn of_stretches(stretches: &[Stretch], moves: &[Move]) -> Option<Self> {
        let total = |stretch: &Stretch| {
            let found = moves.iter().filter_map(|legal| stretch.get(legal));
            found.fold((0.0, 0), |all, own| (all.0 + own.0, all.1 + own.1))
        };
        let totals = Vec::from_iter(stretches.iter().map(total).filter(|total| total.1 > 0));
        let mean =
            Estimate::mean(&Vec::from_iter(totals.iter().map(|&(sum, games)| sum / games as f64)))?;
        let (low, high) = mean.interval.unwrap_or((0.0, 1.0));
        let games = totals.iter().map(|total| total.1).sum();
        Some(Self {
            chance: mean.value.clamp(0.0, 1.0),
            interval: (low.max(0.0), high.min(1.0)),
            games,
        })
    }

    pub(crate) fn reading(self, name: &str) -> Reading {
        Reading { name: name.into(), value: self.chance, interval: Some(self.interval) }
    }
}

impl std::fmt::Display for Chance {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [chance, low, high] =
            [self.chance, self.interval.0, self.interval.1].map(|share| 100.0 * share);
        write!(formatter, "{chance:.0}% [{low:.0}, {high:.0}]")
    }
}

impl Valuation {
    /// What the moves' estimates are, in words for a caption, if there are any.
    pub fn estimated_as(&self) -> Option<String> {
        let estimates = self.moves.iter().flatten().filter_map(|entry| entry.estimate);
        let (games, by) = (estimates.map(|found| found.games).min()?, self.estimated_by.as_ref()?);
        Some(match by.strip_prefix(LEARNER) {
            Some(all) => format!("the share of the wins that a learner expects after {all} games"),
            None => format!("the share of the wins in {games} games by {by}"),
        })
    }
}

impl Lab {
    /// As [`analyze`](Self::analyze) for a limited time, and then estimates the unsolved moves.
    pub fn estimate(&self, request: &Solve, how: &Estimating) -> Result<Valuation> {
        self.within(request.timeout).estimated(&self.start(&request.setup)?, how, request.distance)
    }

    pub(crate) fn estimated(
        &self,
        start: &Start,
        how: &Estimating,
        distance: bool,
    ) -> Result<Valuation> {
        check_count(&(0..how.games))?;
        if how.learn.is_some() && how.player.is_some() {
            return Err(Error::invalid(
                "a learner plays its own games, so give `learn` or `player`",
            ));
        }
        if how.player == Some(Strategy::Perfect) {
            return Err(Error::invalid(
                "the perfect player needs the values that are to be estimated",
            ));
        }
        let mut valuation = self.solved_within(start, how.solve_time, distance)?;
        until_stopped(|| self.add_estimates(start, &mut valuation, how))?;
        Ok(valuation)
    }

    /// What the solver proves of each move in this time, which is nothing if it has none.
    pub(crate) fn solved_within(
        &self,
        start: &Start,
        time: std::time::Duration,
        distance: bool,
    ) -> Result<Valuation> {
        if time.is_zero() || !start.game.has_values() {
            return Ok(Valuation::unsolved(start, true));
        }
        self.stage("solving");
        match self.valuate_as(
            &Solve { distance, timeout: Some(time), ..Solve::default() },
            start,
            true,
            &mut None,
        ) {
            Err(Error::Limit(_)) => Ok(Valuation::unsolved(start, true)),
            solved => solved,
        }
    }

    /// Gives an estimate to each move that lacks a value. A stop leaves those made so far.
    pub(crate) fn add_estimates(
        &self,
        start: &Start,
        valuation: &mut Valuation,
        how: &Estimating,
    ) -> Result<()> {
        let Start { game, line } = start;
        let player = how.player.as_ref().unwrap_or(&game.own_players().usual);
        let (mover, has_history) =
            (game.to_move(line.last()), game.can_repeat() && !line.moves().is_empty());
        let moves = valuation.moves.iter_mut().flatten();
        let mut unsolved: Vec<_> = moves.filter(|entry| entry.proven.value.is_none()).collect();

        // Moves that lead to images of one position share their games.
        let (mut lines, mut images, mut samples) = (Vec::new(), HashMap::new(), Vec::new());
        for entry in &mut unsolved {
            let mut next = line.clone();
            next.push(game, entry.legal);
            let keeps_turn = game.to_move(next.last()) == mover;
            if let Some(score) = next.score(game) {
                let score = game.payoff(next.last(), mover).unwrap_or(if keeps_turn {
                    score
                } else {
                    -score
                });
                entry.proven = plyscope_core::Bounds::exact(score).into();
                samples.push(None);
                continue;
            }
            let image = if has_history { next.last().clone() } else { game.canonical(next.last()) };
            samples.push(Some(*images.entry((image, keeps_turn)).or_insert_with(|| {
                lines.push(next);
                lines.len() - 1
            })));
        }
        if lines.is_empty() {
            return Ok(());
        }
        self.stage("estimating by self-play");
        game.prepare(&self.monitor)?;
        if let Some(games) = how.learn {
            // A stop may come before any game is played.
            valuation.estimated_by = Some(format!("{LEARNER}0"));
            let training =
                Training { games, lambda: Learn::default().lambda as f32, seed: how.seed };
            let (stretches, played) = training.first_moves(&*game.cursor(line), &self.monitor)?;
            valuation.estimated_by = Some(format!("{LEARNER}{played}"));
            let mut images = vec![Vec::new(); lines.len()];
            for (entry, sample) in unsolved.iter().zip(&samples) {
                sample.inspect(|&sample| images[sample].push(entry.legal));
            }
            for (entry, sample) in unsolved.into_iter().zip(samples) {
                entry.estimate =
                    sample.and_then(|at| Chance::of_stretches(&stretches, &images[at]));
            }
            return self.monitor.check();
        }
        valuation.estimated_by = Some(player.to_string());
        let quiet = self.monitor.clone().with_listener(|_| {});
        let run = |line| {
            // A move's games follow from its name, whichever others are solved.
            let name = plyscope_core::Line::names(line, game).pop().unwrap_or_default();
            let seed = name
                .bytes()
                .fold(how.seed, |seed, byte| plyscope_play::derive_seed(seed, byte.into()));
            let settings = Settings::new(player.clone(), seed);
            Ok((game.self_play(&settings)?.starting_at(game.cursor(line)), Vec::new()))
        };
        let mut runs: Vec<(SelfPlay, Vec<Record>)> =
            lines.iter().map(run).collect::<Result<_>>()?;
        let (done, total) = (AtomicU64::new(0), how.games * runs.len() as u64);
        let played = (0..how.games).step_by(ROUND as usize).try_for_each(|first| {
            let games = first..how.games.min(first + ROUND);
            runs.par_iter_mut().try_for_each(|(run, records)| {
                records.extend(run.play(games.clone(), &quiet)?.into_records());
                let count = games.end - games.start;
                self.monitor.report(Event::Progress(done.fetch_add(count, Relaxed) + count, total));
                Ok(())
            })
        });
        for (entry, sample) in unsolved.into_iter().zip(samples) {
            entry.estimate =
                sample.and_then(|sample| Chance::of(&runs[sample].1, mover, game.players()));
        }
        played
    }
}
