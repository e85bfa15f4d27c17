//! How the strongest player's games go: their drama, the rules and places that they use, and a
//! typical one.

use plyscope_catalog::{AnyGame, AnyPosition};
use plyscope_core::view::Token;
use plyscope_core::{Game, Line, Result, move_list, play_moves};
use plyscope_metrics::statistics::Estimate;
use plyscope_play::{Batch, Record, Settings, Strategy, Summary, Tally, appraise, win_share};
use plyscope_report::{Block, Board, Colour, Figure, Plot, Table, row};
use rayon::prelude::*;
use serde::Serialize;

use super::ladder::estimate;
use super::{GameReport, listed};
use crate::Lab;
use crate::request::Report;

/// The decided games that are gone through again for each ply's chances.
const APPRAISED_GAMES: usize = 100;
/// A game is decided once its winner's chance stays at least this.
const DECIDED: f64 = 0.9;

/// Measures of the strongest player's games.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Course {
    /// The mean gap between the leader's chance and the winner's, over the plies at which the winner
    /// was behind. A game in which that never was so counts as 0.
    pub drama: Option<Estimate>,
    /// The share of a game's plies that are left once it is decided.
    pub decisiveness: Option<Estimate>,
    /// The endings and special rules that occur.
    pub rules: Vec<RuleUse>,
    /// Those that none of these games met.
    pub unused_rules: Vec<String>,
    /// Each place, and the share of games in which a move picked it.
    pub places: Vec<(String, f64)>,
    /// The moves of a game of the median length, among those with the commonest winner and ending.
    pub typical_game: Vec<String>,
    /// Each player's chance before each of those moves.
    pub typical_chances: Vec<Vec<f64>>,
    #[serde(skip)]
    typical: (Record, Line<AnyPosition>),
}

/// The shares of games in which an ending or a special rule occurs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RuleUse {
    /// Its name.
    pub name: String,
    /// Among those of the strongest player.
    pub strongest: Option<Estimate>,
    /// Among random ones.
    pub random: Option<Estimate>,
}

/// A decided game's drama and decisiveness.
pub(super) fn tension(chances: &[Vec<f64>], winner: usize) -> (f64, f64) {
    let gap = |all: &Vec<f64>| all.iter().copied().fold(0.0, f64::max) - all[winner];
    let gaps: Vec<f64> = chances.iter().map(gap).filter(|&gap| gap > 0.0).collect();
    let decided = chances.iter().rev().take_while(|all| all[winner] >= DECIDED).count();
    (
        gaps.iter().fold(0.0, |sum, gap| sum + gap) / gaps.len().max(1) as f64,
        decided as f64 / chances.len().max(1) as f64,
    )
}

fn typical(games: &[Record]) -> usize {
    let kind = |index: usize| (games[index].winner(), &games[index].ending);
    let mut order: Vec<usize> = (0..games.len()).collect();
    order.sort_by_key(|&index| (kind(index), games[index].plies));
    let commonest = order.chunk_by(|&a, &b| kind(a) == kind(b)).max_by_key(|alike| alike.len());
    commonest.map_or(0, |alike| alike[alike.len() / 2])
}

impl Lab {
    pub(super) fn course(&self, game: &AnyGame, request: &Report, batch: &Batch) -> Result<Course> {
        self.stage(&format!("{}: the course of the games", game.name()));
        let games = batch.records();
        let replay = |record: &Record| {
            self.monitor.check()?;
            play_moves(game, game.start(), &move_list(&record.moves))
        };
        let players = game.players_for([], &game.start(), &self.resources, &self.monitor)?;
        let chances = |record: &Record| {
            let start = &mut *game.cursor(&Line::new(game.start()));
            appraise(
                &players,
                start,
                replay(record)?.moves(),
                request.effort,
                !record.seed,
                &self.monitor,
            )
        };
        let decided = games.iter().filter_map(|record| Some((record, record.winner()?)));
        let decided: Vec<_> = decided.take(APPRAISED_GAMES).collect();
        let tensions = decided
            .par_iter()
            .map(|&(record, winner)| Ok(tension(&chances(record)?, winner.into())));
        let (dramas, lefts): (Vec<f64>, Vec<f64>) =
            tensions.collect::<Result<Vec<_>>>()?.into_iter().unzip();

        let places = game.view(&game.start()).places;
        let mut uses = vec![0; places.len()];
        for record in games {
            let (line, mut is_picked) = (replay(record)?, vec![false; places.len()]);
            for (position, &legal) in line.positions().iter().zip(line.moves()) {
                game.move_view(position, legal)
                    .places
                    .into_iter()
                    .for_each(|at| is_picked[at] = true);
            }
            uses.iter_mut()
                .zip(is_picked)
                .for_each(|(count, is_picked)| *count += u32::from(is_picked));
        }
        // Nobody picks a store in Kalah.
        let is_store = |at: usize| {
            game.view(&game.start()).layout == plyscope_core::view::Layout::Pits
                && (at + 1).is_multiple_of(places.len() / 2)
        };
        let has_stores = places.len() > 1 && is_store(places.len() - 1);
        let places = places.iter().zip(uses).enumerate().filter(|(at, (place, _))| {
            place.token != Token::Missing && !(has_stores && is_store(*at))
        });

        let random = game.self_play(&Settings::new(Strategy::Random, request.seed))?;
        let (best, random) =
            (batch.summary(), random.play(0..request.plays, &self.monitor)?.summary());
        let rules = rule_uses(game, &best, &random);
        let is_unused = |rule: &&RuleUse| rule.strongest.is_some_and(|share| share.value == 0.0);
        let typical = &games[typical(games)];
        Ok(Course {
            drama: Estimate::mean(&dramas).map(Estimate::non_negative),
            decisiveness: Estimate::mean(&lefts).map(Estimate::non_negative),
            unused_rules: rules.iter().filter(is_unused).map(|rule| rule.name.clone()).collect(),
            rules,
            places: places
                .map(|(_, (place, count))| {
                    (place.name.clone(), f64::from(count) / games.len() as f64)
                })
                .collect(),
            typical_game: typical.moves.clone(),
            typical_chances: chances(typical)?,
            typical: (typical.clone(), replay(typical)?),
        })
    }
}

fn rule_uses(game: &AnyGame, best: &Summary, random: &Summary) -> Vec<RuleUse> {
    fn tallies(summary: &Summary) -> impl Iterator<Item = &Tally> {
        summary.endings.iter().chain(&summary.rules)
    }
    let mut names: Vec<&str> = game.tally_names();
    names.extend(tallies(best).chain(tallies(random)).map(|tally| &*tally.name));
    names.sort_unstable();
    names.dedup();
    let share = |summary: &Summary, name: &str| {
        let found = tallies(summary).find(|tally| tally.name == name);
        found.map(|tally| tally.share).or(Estimate::share(0.0, summary.games))
    };
    let entry = |name: &str| RuleUse {
        name: name.into(),
        strongest: share(best, name),
        random: share(random, name),
    };
    names.into_iter().map(entry).collect()
}

pub(super) fn blocks(report: &GameReport, course: &Course, stem: &str) -> Vec<Block> {
    let mut blocks = vec![Block::Section("Drama and decisiveness".into())];
    blocks.push(Block::Finding(match course.drama.zip(course.decisiveness) {
        Some((drama, left)) => format!(
            "Estimate: a winner trails by {} points of chance while behind, and {} percent of a game is left once it is decided.",
            estimate(drama, 100.0, 0), estimate(left, 100.0, 0)
        ),
        None => "No game had one winner, so there is no drama or decisiveness to measure.".into(),
    }));
    blocks.push(Block::Note(format!("The chances are those that the strongest player gives each side before each move, in up to {APPRAISED_GAMES} decided games. A game is decided once its winner's chance stays at {:.0}% or more. A stronger judge would see the end sooner.", 100.0 * DECIDED)));
    blocks.extend(unused(report, course, stem));
    blocks.extend(typical_game(report, course, stem));
    blocks
}

fn unused(report: &GameReport, course: &Course, stem: &str) -> Vec<Block> {
    let games = report.ladder.last().map_or(0, |top| top.seats[0].games);
    let mut blocks = vec![Block::Section("Rules and places that never matter".into())];
    blocks.push(Block::Finding(match course.unused_rules.as_slice() {
        [] => "Every ending and special rule in the table occurs in the strongest player's games."
            .into(),
        names => format!(
            "These endings and rules occur in none of the strongest player's {games} games: {}.",
            listed(names)
        ),
    }));
    let mut table =
        Table::new(["Ending or rule", "Strongest player's games, %", "Random games, %"]);
    for RuleUse { name, strongest, random } in &course.rules {
        let [strongest, random] =
            [strongest, random].map(|share| share.map(|share| estimate(share, 100.0, 0)));
        table.push(row![name, strongest, random]);
    }
    blocks.push(Block::Table(format!("{stem}rules"), table));
    blocks.push(Block::Note("A rule that never applies may still matter as a threat. To test that, report on the game with and without it.".into()));

    if course.places.iter().any(|(_, share)| *share > 0.0) {
        let idle: Vec<&str> =
            course.places.iter().filter(|place| place.1 == 0.0).map(|place| &*place.0).collect();
        blocks.push(Block::Finding(match idle.as_slice() {
            [] => "Every place is picked in some game.".into(),
            names => format!("No move of those games picks {}.", listed(names)),
        }));
        let mut view = report.rules().view(&report.start.root.1);
        let shares: std::collections::HashMap<&str, f64> =
            course.places.iter().map(|(name, share)| (&**name, *share)).collect();
        let marks: Vec<_> = view
            .places
            .iter()
            .enumerate()
            .filter_map(|(at, place)| Some((at, *shares.get(&*place.name)?)))
            .collect();
        for place in view.places.iter_mut().filter(|place| place.token != Token::Missing) {
            (place.owner, place.label, place.token) = Default::default();
        }
        view.notes.clear();
        let board = Board::new(view).title("Games in which a move picks the place, %");
        let mark = |board: Board, (at, share): (usize, f64)| {
            // Only a place that is never picked shows 0.
            let percent = if share > 0.0 { (100.0 * share).max(1.0) } else { 0.0 };
            board.mark(at, Colour::sequential(share), format!("{percent:.0}"))
        };
        blocks.push(Block::Figure(
            format!("{stem}places"),
            Figure::from(marks.into_iter().fold(board, mark)),
        ));
    }
    blocks
}

fn typical_game(report: &GameReport, course: &Course, stem: &str) -> Vec<Block> {
    let (game, (record, line)) = (report.rules(), &course.typical);
    let winners = (0..record.scores.len()).filter(|&seat| win_share(&record.scores, seat) > 0.0);
    let result = match &Vec::from_iter(winners.map(|seat| report.seat(seat)))[..] {
        [winner] => format!("{winner} wins"),
        some if (2..game.players()).contains(&some.len()) => {
            format!("{} share the win", some.join(" and "))
        }
        _ => "nobody wins".into(),
    };
    let end = Board::new(game.view(line.last())).title("The end").sides(game.players());
    // Numbers tell the story only where stones stay put.
    let stay = line.positions().iter().zip(line.moves()).all(|(at, &legal)| {
        let view = game.move_view(at, legal);
        view.places.len() < 2 || view.is_unordered
    });
    let end = if stay { crate::draw::with_numbers(end, game, line) } else { end };
    let series = |seat: usize| {
        let points =
            (0..).map(f64::from).zip(course.typical_chances.iter().map(|all| 100.0 * all[seat]));
        report.line(seat, points)
    };
    let plot =
        Plot::new("Plies played", "Estimated chance, %").title("Its course").y_range(0.0, 100.0);
    let plot = (0..if game.players() == 2 { 1 } else { game.players() })
        .map(series)
        .fold(plot, Plot::series);
    vec![
        Block::Section("A typical game".into()),
        Block::Finding(format!(
            "In a typical game, {result} after {} plies ({}).",
            record.plies, record.ending
        )),
        Block::Figure(
            format!("{stem}game"),
            Figure::grid(2, [plyscope_report::Panel::from(end), plot.into()]),
        ),
        Block::Note(format!("Its moves, as --moves reads them: {}", move_list(&record.moves))),
    ]
}
