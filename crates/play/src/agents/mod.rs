//! Computer players. Each makes one game's moves, and carries nothing over to another game.

mod guard;
mod mcts;
mod search;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;

use plyscope_core::{Error, Monitor, Move, Player, Result};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub use self::search::Search;
pub use self::tree::{Endgame, appraise};
use crate::{Cursor, EFFORT, Strategy};

pub(crate) const SEATS: usize = Player::SYMBOLS.len();
/// Few enough for rules in Python, and enough to hide the reading of the clock in quick ones.
const NODES_BETWEEN_CHECKS: u64 = 64;
/// A favourite's share of the playouts exceeds every other player's by this much.
const CLEAR_MARGIN: f64 = 0.1;

/// What an [`Agent`] is asked.
pub struct Turn<'a> {
    /// The game so far, which is not over. An agent that tries moves takes them back.
    pub line: &'a mut dyn Cursor,
    /// The legal moves.
    pub moves: &'a [Move],
    /// The game's own random numbers.
    pub random: &'a mut ChaCha8Rng,
    /// Stops a long search.
    pub monitor: &'a Monitor,
}

/// A move, and what was learnt in choosing it.
#[derive(Default)]
pub struct Decision {
    /// `None` gives the game up, as a player does who is mated under rules that would go on.
    pub chosen: Option<Move>,
    /// The positions visited. The number must follow from the seed.
    pub nodes: u64,
    /// Who is clearly the likeliest winner, for agents that estimate it.
    pub favourite: Option<Player>,
    /// The probabilities that the move was drawn by, for agents that give them.
    pub odds: Vec<(Move, f64)>,
}

impl Decision {
    /// Draws a move by these weights, which need not add up to 1.
    pub fn by_odds(mut odds: Vec<(Move, f64)>, random: &mut ChaCha8Rng) -> Result<Self> {
        let total: f64 = odds.iter().map(|(_, weight)| weight).sum();
        if !(total > 0.0 && total.is_finite()) || odds.iter().any(|&(_, weight)| weight < 0.0) {
            return Err(Error::invalid(
                "probabilities must be finite, none below 0 and some above",
            ));
        }
        odds.iter_mut().for_each(|(_, weight)| *weight /= total);
        // A sure move takes no random number, so it leaves the other players' choices as they are.
        let mut left = if odds.len() > 1 { random.random::<f64>() } else { 0.0 };
        let possible = odds.iter().filter(|(_, chance)| *chance > 0.0);
        let drawn = possible.clone().find(|(_, chance)| {
            left -= chance;
            left < 0.0
        });
        let chosen = drawn.or(possible.clone().next()).map(|&(legal, _)| legal);
        Ok(Self { chosen, odds, ..Self::default() })
    }
}

/// A player at work. A function of the [`Turn`] is one.
pub trait Agent {
    /// Chooses a move.
    fn choose(&mut self, turn: Turn<'_>) -> Result<Decision>;
}

impl<F: FnMut(Turn<'_>) -> Result<Decision>> Agent for F {
    fn choose(&mut self, turn: Turn<'_>) -> Result<Decision> {
        self(turn)
    }
}

type Recruit = dyn Fn(&Strategy) -> Option<Result<Box<dyn Agent>>> + Send + Sync;
type CountMoves = dyn Fn(&dyn Cursor) -> (u64, u64) + Send + Sync;

/// The players that a game has. By default they are those that need nothing but the rules.
#[derive(Clone)]
#[non_exhaustive]
pub struct Players {
    /// Who measures the game, unless the user says otherwise.
    pub usual: Strategy,
    /// Who plays it against a person.
    pub opponent: Strategy,
    /// Spells out what a strategy means in this game.
    pub in_detail: fn(&Strategy) -> Strategy,
    /// Counts a position's moves in two more ways: by paths, and only those that are safe.
    pub count_moves: Option<Arc<CountMoves>>,
    /// What the rules and the players do where their sources are silent, a sentence each.
    pub open_choices: Vec<String>,
    /// What the default player hands over to near the end.
    pub endgame: Option<Arc<dyn Endgame>>,
    recruit: Arc<Recruit>,
}

impl Default for Players {
    fn default() -> Self {
        Self {
            usual: Strategy::Effort(EFFORT),
            opponent: Strategy::Effort(25 * EFFORT),
            in_detail: Strategy::clone,
            count_moves: None,
            open_choices: Vec::new(),
            endgame: None,
            recruit: Arc::new(|_| None),
        }
    }
}

impl Players {
    /// Adds the agents that `recruit` makes. Where it gives `None`, the others serve.
    #[must_use]
    pub fn with(
        self,
        recruit: impl Fn(&Strategy) -> Option<Result<Box<dyn Agent>>> + Send + Sync + 'static,
    ) -> Self {
        let others = self.recruit;
        Self { recruit: Arc::new(move |kind| recruit(kind).or_else(|| others(kind))), ..self }
    }

    /// Makes an agent, or says why the strategy does not suit the game.
    pub fn agent(&self, strategy: &Strategy) -> Result<Box<dyn Agent>> {
        match strategy {
            Strategy::Guarded(inner) => Ok(Box::new(guard::Guarded(self.agent(inner)?))),
            _ => {
                let strategy = &(self.in_detail)(strategy);
                (self.recruit)(strategy)
                    .unwrap_or_else(|| plain_agent(strategy, self.endgame.clone()))
            }
        }
    }

    /// The move that `strategy` makes at the end of `line`, with ties broken by `seed`. An agent
    /// that would give up makes any move instead.
    pub fn choose_move(
        &self,
        line: &mut dyn Cursor,
        strategy: &Strategy,
        seed: u64,
        monitor: &Monitor,
    ) -> Result<Move> {
        Ok(self.decide(line, strategy, seed, monitor)?.0)
    }

    /// As [`choose_move`](Self::choose_move), with the probability of each move that it might make.
    pub fn move_odds(
        &self,
        line: &mut dyn Cursor,
        strategy: &Strategy,
        seed: u64,
        monitor: &Monitor,
    ) -> Result<Vec<(Move, f64)>> {
        let (chosen, odds) = self.decide(line, strategy, seed, monitor)?;
        Ok(if odds.is_empty() { vec![(chosen, 1.0)] } else { odds })
    }

    fn decide(
        &self,
        line: &mut dyn Cursor,
        strategy: &Strategy,
        seed: u64,
        monitor: &Monitor,
    ) -> Result<(Move, Vec<(Move, f64)>)> {
        let (mut moves, mut random) = (Vec::new(), ChaCha8Rng::seed_from_u64(seed));
        line.moves(&mut moves);
        if moves.is_empty() {
            return Err(Error::invalid("the game is over, so there is no move to choose"));
        }
        let turn = Turn { line, moves: &moves, random: &mut random, monitor };
        let Decision { chosen, odds, .. } = self.agent(strategy)?.choose(turn)?;
        Ok((chosen.or_else(|| moves.choose(&mut random).copied()).unwrap_or_default(), odds))
    }
}

fn plain_agent(strategy: &Strategy, endgame: Option<Arc<dyn Endgame>>) -> Result<Box<dyn Agent>> {
    strategy.check()?;
    match *strategy {
        Strategy::Random => Ok(Box::new(Search::new(0))),
        Strategy::Depth(depth) => Ok(Box::new(Search::new(depth))),
        Strategy::Playouts(playouts) => Ok(Box::new(mcts::Mcts::new(playouts))),
        Strategy::Effort(effort) => Ok(Box::new(tree::TreeSearch::new(effort, None, endgame))),
        Strategy::Learnt(effort, ref evaluation) => {
            Ok(Box::new(tree::TreeSearch::new(effort, Some(evaluation.clone()), endgame)))
        }
        Strategy::Perfect => Err(Error::invalid("the perfect player needs a game with a solver")),
        Strategy::Own { .. } | Strategy::Guarded(_) => {
            Err(Error::invalid(format!("the game has no player {strategy}")))
        }
        Strategy::Material(_) => Err(Error::invalid(
            "piece values, quiescence and the mate search are for the shogi family alone",
        )),
    }
}

/// A player's share of the win: those with the best score divide 1 among them.
pub fn win_share(scores: &[i32], player: usize) -> f64 {
    let best = scores.iter().max();
    let winners = scores.iter().filter(|&score| Some(score) == best).count();
    if scores.get(player) == best { 1.0 / winners as f64 } else { 0.0 }
}

/// Who has clearly the greatest of these total winnings from so many playouts.
fn favourite(totals: &[f64; SEATS], playouts: f64) -> Option<Player> {
    let margin = CLEAR_MARGIN * playouts;
    let is_clear = |&seat: &usize| {
        (0..SEATS).all(|other| other == seat || totals[seat] >= totals[other] + margin)
    };
    (0..SEATS).find(is_clear).map(|seat| Player(seat as u8))
}

/// Who leads by the running score. Among more than two, only the mover can be seen to.
pub(crate) fn leader(line: &dyn Cursor) -> Option<Player> {
    match line.standing()? {
        0 => None,
        1.. => Some(line.to_move()),
        ..=-1 if line.players() == 2 => Some(line.to_move().opponent()),
        _ => None,
    }
}
