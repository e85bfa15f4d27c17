//! Temporal-difference learning, TD(λ), by a player who looks one move ahead.

use std::ops::Range;

use plyscope_core::{Error, Event, Monitor, Player, Random, Result};
use rayon::prelude::*;

use super::network::Network;
use super::{Evaluation, features_of, share};
use crate::agents::leader;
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
    features: Vec<u32>,
    steps: Vec<Step>,
    winners: Winners,
}

struct Step {
    features: Range<usize>,
    mover: Player,
    /// Whether a random move led here, so that what follows says nothing of what came before.
    is_astray: bool,
}

impl Training {
    /// Learns from games that begin at the end of `start`. A stop gives what was learnt by then.
    pub fn run(&self, start: &dyn Cursor, monitor: &Monitor) -> Result<Evaluation> {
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
                episode.teach(&mut network, start.players(), [rate, self.lambda], &mut random);
            }
            games += episodes.len() as u64;
            if games.is_multiple_of(16 * ROUND) {
                monitor.report(Event::Progress(games, self.games));
            }
        }
        Ok(Evaluation { game: start.game_name(), games, network: network.into() })
    }
}

fn play(network: &Network, start: &dyn Cursor, seed: u64, monitor: &Monitor) -> Result<Episode> {
    let (line, random) = (&mut *start.fork(), &mut Random::new(seed));
    let (mut features, mut steps, mut is_astray) = (Vec::new(), Vec::new(), false);
    let (mut moves, mut scratch) = (Vec::new(), Vec::new());
    let winners = loop {
        monitor.check()?;
        if let Some(winners) = Winners::of(&line.final_scores()) {
            break winners;
        } else if steps.len() == MAX_PLIES {
            break leader(line).map_or(Winners::all(line.players()), Winners::only);
        }
        let (mover, ply, first) = (line.to_move(), line.ply(), features.len());
        features_of(line, &mut features);
        steps.push(Step { features: first..features.len(), mover, is_astray });

        moves.clear();
        line.moves(&mut moves);
        // Random openings spread the games over the whole board.
        is_astray = moves.len() > 1
            && (random.below(MOVES_A_RANDOM_ONE) == 0
                || random.below(steps.len() * steps.len() + 1) == 0);
        let mut best = (f32::MIN, moves[0]);
        for index in 0..moves.len().min(if is_astray { 1 } else { MOST_MOVES }) {
            let other = index + random.below(moves.len() - index);
            moves.swap(index, other);
            line.push(moves[index]);
            let worth = match line.winners() {
                Some(winners) => winners.share(mover),
                None => share(network, line, mover, &mut scratch),
            };
            line.rewind(ply);
            if worth > best.0 {
                best = (worth, moves[index]);
            }
        }
        line.push(best.1);
    };
    monitor.add_nodes(steps.len() as u64);
    Ok(Episode { features, steps, winners })
}

impl Episode {
    /// Goes back from the end, and trains each position towards its λ-return.
    fn teach(
        &self,
        network: &mut Network,
        players: usize,
        [rate, lambda]: [f32; 2],
        random: &mut Random,
    ) {
        let mut targets: Vec<f32> =
            (0..players as u8).map(|seat| self.winners.share(Player(seat))).collect();
        let mut is_cut = false;
        for step in self.steps.iter().rev() {
            // Before a random move the return starts again from the network's own estimate.
            let pace = if is_cut { [0.0, 0.0] } else { [rate, lambda] };
            targets.rotate_left(step.mover.index());
            network.train(&self.features[step.features.clone()], &mut targets, pace, random);
            targets.rotate_right(step.mover.index());
            is_cut = step.is_astray;
        }
    }
}
