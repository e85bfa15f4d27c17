//! Temporal-difference learning, TD(λ), by a player who looks one move ahead.

use std::array::from_fn;
use std::collections::BTreeMap;
use std::ops::Range;

use plyscope_core::{Error, Event, Monitor, Move, Player, Random, Result};
use rayon::prelude::*;

use super::network::Network;
use super::{Accumulator, Evaluation, features_of, share};
use crate::agents::{SEATS, leader};
use crate::{Cursor, Winners, derive_seed};

/// The games that are played side by side between two updates.
const ROUND: u64 = 16;
/// One move in so many is random, to meet positions that the player would avoid.
const MOVES_A_RANDOM_ONE: usize = 12;
/// In a wider position the player sees a random sample of this many moves.
const MOST_MOVES: usize = 128;
/// A game that lasts this long is judged by the running score, or drawn.
const MAX_PLIES: usize = 400;
/// The first rate of learning. It falls with the square root of the games, from about this many.
const RATE: f32 = 0.05;
const SETTLING_GAMES: f32 = 20_000.0;

/// For [`Training::first_moves`], the games fall into so many stretches, of which the last fifth count.
const STRETCHES: u64 = 50;

/// For each first move in a stretch of games: what it came to for its player, in all, and its games.
pub type Stretch = BTreeMap<Move, (f64, u64)>;

/// How to learn an [`Evaluation`]. The result does not depend on the number of threads.
#[derive(Clone, Copy, Debug)]
pub struct Training {
    /// The games to learn from.
    pub games: u64,
    /// How much of an error is passed back at each ply, from 0 to 1.
    pub lambda: f32,
    /// The games follow from this.
    pub seed: u64,
}

/// A game, ready to learn from.
struct Episode {
    first_move: Option<Move>,
    features: Vec<u32>,
    steps: Vec<Step>,
    winners: Winners,
}

struct Step {
    features: Range<usize>,
    mover: Player,
    /// If a random move was played here, what follows says nothing of the position. These are then
    /// the seats' shares after the best move.
    best: Option<[f32; SEATS]>,
}

impl Training {
    /// Learns from games that begin at the end of `start`. A stop gives what was learnt by then.
    pub fn run(&self, start: &dyn Cursor, monitor: &Monitor) -> Result<Evaluation> {
        self.learn(start, monitor, |_, _, _| {})
    }

    /// Learns likewise, and gives the λ-returns of the moves at the start in the last stretches of its
    /// games. They are better than the last network's own values, as they average over many networks.
    /// With them comes the number of games played, which a stop makes smaller.
    pub fn first_moves(
        &self,
        start: &dyn Cursor,
        monitor: &Monitor,
    ) -> Result<(Vec<Stretch>, u64)> {
        let (length, mut stretches) = (self.games.div_ceil(STRETCHES), Vec::<Stretch>::new());
        let learnt = self.learn(start, monitor, |game, legal, share| {
            stretches.resize_with((game / length) as usize + 1, Stretch::new);
            let (sum, games) = stretches[(game / length) as usize].entry(legal).or_default();
            (*sum, *games) = (*sum + f64::from(share), *games + 1);
        })?;
        Ok((stretches.split_off(stretches.len() * 4 / 5), learnt.games))
    }

    /// Tells `hear` of each game's number, its first move, and what that came to for its player.
    fn learn(
        &self,
        start: &dyn Cursor,
        monitor: &Monitor,
        mut hear: impl FnMut(u64, Move, f32),
    ) -> Result<Evaluation> {
        if !(0.0..=1.0).contains(&self.lambda) || self.games == 0 {
            return Err(Error::invalid("learning needs at least 1 game, and a lambda from 0 to 1"));
        }
        let mut random = Random::new(self.seed);
        let (mut network, mut games) = (Network::new(start.players(), &mut random), 0);
        while games < self.games {
            let round = games..self.games.min(games + ROUND);
            let play = |index| play(&network, start, derive_seed(self.seed, index), monitor);
            let episodes: Vec<Episode> = match round.into_par_iter().map(play).collect() {
                Err(Error::Stopped) if games > 0 => break,
                played => played?,
            };
            let rate = RATE / (1.0 + games as f32 / SETTLING_GAMES).sqrt();
            for episode in &episodes {
                let share =
                    episode.teach(&mut network, start.players(), [rate, self.lambda], &mut random);
                episode.first_move.inspect(|&legal| hear(games, legal, share));
                games += 1;
            }
            if games.is_multiple_of(16 * ROUND) {
                monitor.report(Event::Progress(games, self.games));
            }
        }
        Ok(Evaluation { game: start.game_name(), games, network: network.into() })
    }
}

fn play(network: &Network, start: &dyn Cursor, seed: u64, monitor: &Monitor) -> Result<Episode> {
    let (line, random) = (&mut *start.fork(), &mut Random::new(seed));
    let (mut features, mut steps, mut moves) = (Vec::new(), Vec::new(), Vec::new());
    let mut accumulator = Accumulator::default();
    let mut share_after = |line: &mut dyn Cursor, legal: Move, player: Player| {
        line.push(legal);
        let worth = match line.winners() {
            Some(winners) => winners.share(player),
            None => share(network, line, player, &mut accumulator),
        };
        line.rewind(line.ply() - 1);
        worth
    };
    let winners = loop {
        monitor.check()?;
        if let Some(winners) = Winners::of(&line.final_scores()) {
            break winners;
        } else if steps.len() == MAX_PLIES {
            break leader(line).map_or(Winners::all(line.players()), Winners::only);
        }
        let (mover, first) = (line.to_move(), features.len());
        features_of(line, &mut features);
        moves.clear();
        line.moves(&mut moves);
        let (count, mut best) = (moves.len(), (f32::MIN, moves[0]));
        for index in 0..count.min(MOST_MOVES) {
            if count > MOST_MOVES {
                moves.swap(index, index + random.below(count - index));
            }
            let worth = share_after(line, moves[index], mover);
            if worth > best.0 {
                best = (worth, moves[index]);
            }
        }
        // Random openings spread the games over the whole board.
        let is_random = steps.is_empty()
            || random.below(MOVES_A_RANDOM_ONE) == 0
            || random.below((steps.len() + 1).pow(2) + 1) == 0;
        let played = if is_random { moves[random.below(count)] } else { best.1 };
        let shares = (played != best.1).then(|| {
            let players = line.players();
            from_fn(|seat| {
                if seat < players { share_after(line, best.1, Player(seat as u8)) } else { 0.0 }
            })
        });
        steps.push(Step { features: first..features.len(), mover, best: shares });
        line.push(played);
    };
    monitor.add_nodes(steps.len() as u64);
    Ok(Episode { first_move: line.played().get(start.ply()).copied(), features, steps, winners })
}

impl Episode {
    /// Goes back from the end, and trains each position towards its λ-return. Gives that of the first
    /// move, for its player.
    fn teach(
        &self,
        network: &mut Network,
        players: usize,
        pace: [f32; 2],
        random: &mut Random,
    ) -> f32 {
        let mut targets: Vec<f32> =
            (0..players as u8).map(|seat| self.winners.share(Player(seat))).collect();
        let mut share = 0.0;
        for step in self.steps.iter().rev() {
            share = targets[step.mover.index()];
            step.best.inspect(|best| targets.copy_from_slice(&best[..players]));
            targets.rotate_left(step.mover.index());
            network.train(&self.features[step.features.clone()], &mut targets, pace, random);
            targets.rotate_right(step.mover.index());
        }
        share
    }
}
