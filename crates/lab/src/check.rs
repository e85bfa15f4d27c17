//! Checking a game's rules while they are being written.

use std::collections::BTreeMap;

use plyscope_catalog::{AnyGame, AnyPosition};
use plyscope_core::{Error, Game, Line, Player, Random, Result, Score, conformance};
use plyscope_report::board_text;
use serde::Serialize;

use crate::request::Check;
use crate::{Lab, until_stopped};

/// A random game is left after this many plies.
const MAX_PLIES: usize = 400;

/// What random games show of rules that pass the conformance suite.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The game's name.
    pub game: String,
    /// What was derived from a rules file, a sentence each.
    pub findings: Vec<String>,
    /// How many random games were played.
    pub games: u64,
    /// Whether the check was stopped before it had played all that were asked for.
    pub stopped: bool,
    /// How often each named rule applied in them.
    pub rules_applied: BTreeMap<&'static str, u64>,
    /// How many ended in each way.
    pub endings: BTreeMap<&'static str, u64>,
    /// The first of them.
    pub sample: Option<SampleGame>,
}

/// One random game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SampleGame {
    /// The first board, as text.
    pub start: String,
    /// The legal moves there.
    pub first_moves: Vec<String>,
    /// The moves played.
    pub moves: Vec<String>,
    /// The last board, as text.
    pub end: String,
    /// How it ended.
    pub ending: &'static str,
    /// The first player's score, unless it was left unfinished.
    pub score: Option<Score>,
}

impl Lab {
    /// Puts the game through the conformance suite, and plays random games from the seed on.
    pub fn check(&self, request: &Check) -> Result<Checked> {
        let game = &self.game(&request.game)?;
        if request.games == 0 {
            return Err(Error::invalid("the number of games must be at least 1"));
        }
        let (mut rules_applied, mut endings) = (BTreeMap::new(), BTreeMap::new());
        let (mut games, mut first) = (0, None);
        let stopped = until_stopped(|| {
            game.prepare_within(&self.resources, &self.monitor)?;
            for index in 0..request.games {
                let line = self.random_game(game, request.seed.wrapping_add(index))?;
                first.get_or_insert_with(|| sample(game, &line));
                conformance::check_game(game, index, &self.monitor)?;
                for (position, &played) in line.positions().iter().zip(line.moves()) {
                    game.rules_applied(position, played, |rule| {
                        *rules_applied.entry(rule).or_default() += 1
                    });
                }
                *endings.entry(ending(game, &line)).or_default() += 1;
                games += 1;
            }
            Ok(())
        })?;
        let (game, findings) =
            (game.name(), [game.findings(), &game.findings_on_regions()].concat());
        Ok(Checked { game, findings, games, stopped, rules_applied, endings, sample: first })
    }

    /// Uniformly random moves, to the end of the game or for [`MAX_PLIES`].
    fn random_game(&self, game: &AnyGame, seed: u64) -> Result<GameLine> {
        let (mut line, mut random) = (Line::new(game.start()), Random::new(seed));
        while line.moves().len() < MAX_PLIES && line.score(game).is_none() {
            self.monitor.check()?;
            let moves = game.legal_moves(line.last());
            line.push(game, moves[random.below(moves.len())]);
        }
        Ok(line)
    }
}

type GameLine = Line<AnyPosition>;

fn ending(game: &AnyGame, line: &GameLine) -> &'static str {
    line.score(game).map_or("unfinished", |_| game.ending(line.last()))
}

fn sample(game: &AnyGame, line: &GameLine) -> SampleGame {
    let start = game.start();
    let sign = if game.to_move(line.last()) == Player::FIRST { 1 } else { -1 };
    let name = |legal| game.move_name(&start, legal);
    let by_history = line.score(game).map(|score| sign * score);
    SampleGame {
        start: board_text(game, &start),
        first_moves: game.legal_moves(&start).into_iter().map(name).collect(),
        moves: line.names(game),
        end: board_text(game, line.last()),
        ending: ending(game, line),
        score: game.payoff(line.last(), Player::FIRST).or(by_history),
    }
}
