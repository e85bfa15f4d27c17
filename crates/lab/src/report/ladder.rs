//! A ladder of players: who is favoured at each level of skill, and how much skill gains.

use plyscope_catalog::AnyGame;
use plyscope_core::{Game, Player, Result};
use plyscope_metrics::statistics::Estimate;
use plyscope_play::{Batch, Settings, Strategy, derive_seed};
use plyscope_report::{Block, Cell, Figure, Plot, Series, Table, row};
use serde::Serialize;

use super::GameReport;
use crate::request::Report;
use crate::{Chance, Lab};

/// One level of skill.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Rung {
    /// The player.
    pub player: String,
    /// Each seat's share of the wins when it takes them all.
    pub seats: Vec<Chance>,
    /// The share of those games without one winner.
    pub draws: Option<Estimate>,
    /// How many of them were cut off.
    pub cut_off: u64,
    /// The mean plies of the others.
    pub length: Option<Estimate>,
    /// Their mean number of legal moves.
    pub branching: Option<Estimate>,
    /// Its share of the wins against the player below it, from each seat in turn.
    pub against_previous: Option<Estimate>,
    /// Its Elo rating, where the random player has 0.
    pub rating: f64,
}

impl Lab {
    /// Adds the rungs from the lowest, and gives the games of the highest.
    pub(super) fn climb(
        &self,
        game: &AnyGame,
        request: &Report,
        ladder: &mut Vec<Rung>,
    ) -> Result<Batch> {
        let mut efforts = [16, 4, 1].map(|part| request.effort.div_ceil(part)).to_vec();
        efforts.dedup();
        let (seats, mut previous) = (game.players(), None::<Strategy>);
        let mut add = |player: Strategy| {
            // Each run has a seed of its own, so that their samples are independent.
            let seed = derive_seed(request.seed, ladder.len() as u64);
            self.stage(&format!("{}: {player}", game.name()));
            let mut settings = Settings::new(player.clone(), seed);
            settings.keep_moves = true;
            let batch = game
                .self_play_within(&settings, &self.resources, &self.monitor)?
                .play(0..request.plays, &self.monitor)?;
            let against = |weaker: Strategy| {
                let mut settings = Settings::new(weaker, !seed);
                settings.challenger = Some(player.clone());
                let games = 0..request.plays.next_multiple_of(seats as u64);
                let gain = game
                    .self_play(&settings)?
                    .play(games, &self.monitor)?
                    .summary()
                    .challenger_gain;
                Result::Ok(gain.map(|gain| gain.shifted(1.0 / seats as f64)))
            };
            let against_previous =
                previous.replace(player.clone()).map(against).transpose()?.flatten();
            let gained =
                against_previous.map_or(0.0, |share| elo(share.value, seats, request.plays));
            let summary = batch.summary();
            ladder.push(Rung {
                player: player.to_string(),
                seats: (0..seats as u8)
                    .filter_map(|seat| Chance::of(batch.records(), Player(seat), seats))
                    .collect(),
                draws: summary.draws,
                cut_off: summary.cut_off,
                length: summary.shape_with_draws.map(|shape| shape.length),
                branching: summary.shape_with_draws.map(|shape| shape.branching),
                against_previous,
                rating: ladder.last().map_or(0.0, |below| below.rating) + gained,
            });
            Result::Ok(batch)
        };
        efforts
            .into_iter()
            .try_fold(add(Strategy::Random)?, |_, effort| add(Strategy::Effort(effort)))
    }
}

/// The rating by which one player leads all the others, if wins go by strength as in Bradley and
/// Terry's model. A clean sweep counts as half a game short of one.
pub(super) fn elo(share: f64, seats: usize, games: u64) -> f64 {
    let least = 0.5 / games.max(2) as f64;
    let share = share.clamp(least, 1.0 - least);
    400.0 * (share * (seats - 1) as f64 / (1.0 - share)).log10()
}

impl Rung {
    fn even(&self) -> f64 {
        1.0 / self.seats.len() as f64
    }

    /// The seat with the greatest share, if its interval lies above an equal one.
    fn favoured(&self) -> Option<usize> {
        let best = (0..self.seats.len())
            .max_by(|&a, &b| self.seats[a].chance.total_cmp(&self.seats[b].chance))?;
        (self.seats[best].interval.0 > self.even()).then_some(best)
    }

    fn beats_previous(&self) -> bool {
        self.against_previous
            .and_then(|share| share.interval)
            .is_some_and(|(low, _)| low > self.even())
    }
}

/// Whether the second share is clearly above the first (1), below it (-1) or neither (0).
fn trend(from: Chance, to: Chance) -> i32 {
    let (low, high) = to.reading("").minus(&from.reading("")).interval.unwrap_or_default();
    i32::from(low > 0.0) - i32::from(high < 0.0)
}

/// The reasons to think that the players are too weak to tell who wins under best play.
pub(super) fn doubts(report: &GameReport) -> Vec<String> {
    let [.., below, top] = report.ladder.as_slice() else { return Vec::new() };
    let winner = report.start.proven.bounds();
    let winner = (top.seats.len() == 2).then_some((winner.lower.signum(), winner.upper.signum()));
    let shown = top.favoured().map_or(0, |seat| if seat == 0 { 1 } else { -1 });
    let mut doubts = Vec::new();
    match winner {
        Some((lower, upper)) if !(lower..=upper).contains(&shown) => {
            doubts.push("their games do not show the result that is proven".to_owned());
        }
        Some((lower, upper)) if lower == upper => return doubts,
        _ => {}
    }
    if trend(below.seats[0], top.seats[0]) != 0 {
        doubts.push(format!("the balance still shifts from {} to {}", below.player, top.player));
    }
    if top.favoured().is_none() && top.beats_previous() {
        doubts.push("no seat is ahead, but more effort still wins games".into());
    }
    if !report.ladder.iter().any(Rung::beats_previous) {
        doubts.push("none of them clearly beats the one below, not even the random player".into());
    }
    if 10 * top.cut_off > top.seats[0].games {
        doubts.push(format!("{} of their games were cut off unfinished", top.cut_off));
    }
    doubts
}

pub(super) fn balance(report: &GameReport, stem: &str) -> Vec<Block> {
    let mut blocks =
        vec![Block::Section("Who is favoured".into()), Block::Finding(exact_result(report))];
    let Some(top) = report.ladder.last() else { return blocks };
    let seat = top.favoured();
    let (name, share) = (report.seat(seat.unwrap_or(0)), top.seats[seat.unwrap_or(0)]);
    let verdict = if seat.is_some() {
        format!("{name} is favoured, with")
    } else {
        format!("no seat is clearly favoured: {name} has")
    };
    blocks.push(Block::Finding(format!(
        "Estimate: at {}, {verdict} {share} of the wins.",
        top.player
    )));
    if let [_, weakest, .., _] = report.ladder.as_slice() {
        let before = weakest.seats[seat.unwrap_or(0)];
        let verb =
            ["falls", "does not clearly change", "grows"][(trend(before, share) + 1) as usize];
        blocks.push(Block::Finding(format!(
            "That share {verb} with skill: it is {before} at {}.",
            weakest.player
        )));
    }
    let doubts = doubts(report);
    if !doubts.is_empty() {
        let reasons = doubts.join("; ");
        blocks.push(Block::Caution(format!("The players are too weak to tell who wins under best play: {reasons}. A greater effort may say more.")));
    }
    let series = |seat: usize| {
        let shares = || report.ladder.iter().map(move |rung| rung.seats[seat]);
        let points = (0..).map(f64::from).zip(shares().map(|share| 100.0 * share.chance));
        let bars = shares().map(|share| (100.0 * share.interval.0, 100.0 * share.interval.1));
        report.line(seat, points).error_bars(bars)
    };
    let plot = Plot::new("Player in every seat", "Share of the wins, %").y_range(0.0, 100.0);
    let plot = plot.categories(report.ladder.iter().map(|rung| &rung.player));
    let seats = 0..if top.seats.len() == 2 { 1 } else { top.seats.len() };
    let even = [0, report.ladder.len() - 1].map(|rung| (rung as f64, 100.0 * top.even()));
    let plot = seats
        .map(series)
        .fold(plot, Plot::series)
        .series(Series::line("An equal share", even).hollow());
    blocks.push(Block::Figure(format!("{stem}balance"), Figure::from(plot)));
    blocks
}

fn exact_result(report: &GameReport) -> String {
    let bounds = report.start.proven.bounds();
    let margin = |value: i32| {
        if report.rules().max_score() > 1 { format!(" by {}", value.abs()) } else { String::new() }
    };
    match (&report.start.max_n, bounds.value()) {
        (Some(max_n), _) => {
            let scores: Vec<_> = max_n
                .players
                .iter()
                .map(|seat| format!("{} {}", seat.player, seat.value))
                .collect();
            format!(
                "Exact: best play ends with the scores {}, under the tie rule of `solve`.",
                scores.join(", ")
            )
        }
        (_, Some(0)) => "Exact: best play draws.".into(),
        (_, Some(value)) => format!(
            "Exact: {} wins{} under best play.",
            report.seat(usize::from(value < 0)),
            margin(value)
        ),
        _ if bounds.lower > 0 || bounds.upper < 0 => {
            format!(
                "Exact: {} wins under best play; the margin is not known.",
                report.seat(usize::from(bounds.upper < 0))
            )
        }
        _ => "The game was not solved in the time given.".into(),
    }
}

pub(super) fn skill(report: &GameReport, stem: &str) -> Vec<Block> {
    let Some(top) = report.ladder.last() else { return Vec::new() };
    let mut blocks = vec![Block::Section("Draws, length and skill".into())];
    if let Some(draws) = top.draws {
        let length =
            top.length.map(|plies| format!(", and a game lasts {} plies", estimate(plies, 1.0, 1)));
        let draws = estimate(draws, 100.0, 0);
        blocks.push(Block::Finding(format!(
            "At {}, the percentage of draws{} is {draws}{}.",
            top.player,
            if report.rules().players() > 2 { " and shared wins" } else { "" },
            length.unwrap_or_default()
        )));
    }
    let steps = report.ladder.iter().filter(|rung| rung.beats_previous()).count();
    blocks.push(Block::Finding(format!(
        "More effort clearly wins at {steps} of {} steps of the ladder, and {} is rated {:.0} above random play.",
        report.ladder.len() - 1, top.player, top.rating
    )));
    let mut table = Table::new([
        "Player",
        "First seat's wins, %",
        "Draws, %",
        "Plies",
        "Against the next weaker, %",
        "Rating",
    ]);
    for rung in &report.ladder {
        let Chance { chance, interval: (low, high), .. } = rung.seats[0];
        let cell = |found: Option<Estimate>, scale, digits| {
            found.map(|found| estimate(found, scale, digits))
        };
        table.push(row![
            &rung.player,
            Cell::estimate(100.0 * chance, Some((100.0 * low, 100.0 * high)), 0),
            cell(rung.draws, 100.0, 0),
            cell(rung.length, 1.0, 1),
            cell(rung.against_previous, 100.0, 0),
            Cell::fixed(rung.rating, 0),
        ]);
    }
    blocks.push(Block::Table(format!("{stem}ladder"), table));
    blocks.push(Block::Note("Ratings are Elo's, added up from each player's match against the next weaker one. A match won outright gives only a lower bound. Games that were cut off count as draws.".into()));
    blocks
}

pub(super) fn estimate(found: Estimate, scale: f64, digits: usize) -> Cell {
    Cell::estimate(
        scale * found.value,
        found.interval.map(|(low, high)| (scale * low, scale * high)),
        digits,
    )
}
