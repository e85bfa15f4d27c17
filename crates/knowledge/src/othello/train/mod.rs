//! Training the networks, from nothing but the rules and a seed.

mod games;
mod learner;

use plyscope_core::cpu::{Avx2, Cpu, Portable};
use plyscope_core::{Error, Event, Game, Monitor, Result};
use plyscope_rules::othello::bitboard::image;
use plyscope_rules::othello::{Empties, Othello};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use self::games::{Player, Sample};
use self::learner::Learner;
use super::architectures::{ARCHITECTURES, Architecture};
use super::board::{Discs, Rules};
use super::network::{DISC, Network, OUTPUT_UNIT};

/// Games played between changes to the player's weights.
const GAMES_A_ROUND: u64 = 1000;

/// A network that a [`Training`] has made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trained {
    /// The file of weights.
    pub bytes: Vec<u8>,
    /// Whether these are the weights that are compiled in.
    pub is_built_in: bool,
    /// The games played.
    pub games: u64,
    /// The positions learnt from.
    pub positions: u64,
    /// In the last round, the root-mean-square gap in discs between estimates and labels.
    pub error: f64,
}

/// The training of one of the networks that order the solver's moves.
#[derive(Clone, Copy)]
pub struct Training(&'static Architecture);

impl Training {
    /// One for each network.
    pub fn all() -> impl Iterator<Item = Self> {
        ARCHITECTURES.iter().map(Self)
    }

    /// The one with this [`name`](Self::name), in any letter case.
    pub fn named(name: &str) -> Result<Self> {
        let typed = name.trim().to_lowercase().replace('×', "x").replace('è', "e");
        Self::all().find(|training| training.name() == typed).ok_or_else(|| {
            let names: Vec<String> = Self::all().map(|training| training.name()).collect();
            let names = names.join(", ");
            Error::invalid(format!("there is no network `{name}`; the networks are {names}"))
        })
    }

    /// The network's board and goal, such as `6x6` or `6x6-misere`.
    pub fn name(&self) -> String {
        self.0.name()
    }

    /// Trains for `rounds` of 1,000 games, or else for as many as the built-in network had. The
    /// weights follow from the arguments alone, and seed 1 gives the built-in ones.
    pub fn run(&self, seed: u64, rounds: Option<u32>, monitor: &Monitor) -> Result<Trained> {
        let rounds = rounds.unwrap_or(self.0.rounds);
        match Avx2::detect() {
            Some(avx2) => train_on(avx2, self.0, seed, rounds, monitor),
            None => train_on(Portable, self.0, seed, rounds, monitor),
        }
    }
}

pub(super) fn train_on<C: Cpu>(
    cpu: C,
    architecture: &Architecture,
    seed: u64,
    rounds: u32,
    monitor: &Monitor,
) -> Result<Trained> {
    // Each goal has the scoring that is usual for it. The other differs too little to matter.
    let empties = if architecture.misere { Empties::Ignored } else { Empties::Winner };
    let game = Othello::new(architecture.grid.rows, architecture.grid.columns, empties)?;
    let rules = Rules::new(cpu, &game, architecture.misere);
    let start = Discs::of(&game.start());
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut learner = Learner::new(&mut random);
    let mut network = Network::blank(architecture, architecture.grid);
    let (mut positions, mut error) = (0, 0.0);
    monitor.report(Event::Stage(&format!("training {}", architecture.name())));
    for round in 0..u64::from(rounds) {
        monitor.check()?;
        let player = Player { rules: &rules, network: &network };
        let play = |index: u64| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(1 + round * GAMES_A_ROUND + index);
            cpu.run(
                #[inline(always)]
                || player.play(start, &mut random),
            )
        };
        let mut samples: Vec<Sample> =
            (0..GAMES_A_ROUND).into_par_iter().flat_map_iter(play).collect();
        positions += samples.len() as u64;
        // A network knows the rotations of a square board, but has to learn its reflections.
        samples.extend_from_within(..);
        let half = samples.len() / 2;
        for Sample { discs, .. } in &mut samples[half..] {
            *discs = Discs { mine: image(discs.mine, 1), theirs: image(discs.theirs, 1) };
        }
        samples.shuffle(&mut random);
        let pace = 1.0 - round as f32 / rounds as f32;
        error = cpu.run(
            #[inline(always)]
            || study(&rules, &samples, pace, &mut learner, &mut network),
        );
        monitor.report(Event::Progress(round + 1, rounds.into()));
    }
    let games = u64::from(rounds) * GAMES_A_ROUND;
    let bytes = network.to_bytes();
    Ok(Trained { is_built_in: bytes == architecture.weights, bytes, games, positions, error })
}

/// Learns from each sample once and updates `network`. Returns the error in discs.
#[inline(always)]
fn study<C: Cpu>(
    rules: &Rules<C>,
    samples: &[Sample],
    pace: f32,
    learner: &mut Learner,
    network: &mut Network,
) -> f64 {
    let mut squares = 0.0;
    // Each sample waits a turn, while its rows are fetched.
    let mut waiting = None;
    for sample in samples.iter().map(Some).chain([None]) {
        let mut next = None;
        if let Some(&Sample { discs, targets }) = sample {
            let moves = [rules.moves(discs), rules.moves(discs.passed())];
            let codes = network.patterns.codes(rules.cpu, discs);
            let inputs = network.patterns.inputs(rules.cpu, &codes, rules.empty(discs), moves);
            learner.prefetch(&inputs);
            next = Some((inputs, targets));
        }
        if let Some((inputs, targets)) = std::mem::replace(&mut waiting, next) {
            let error = f64::from(learner.learn(&inputs, targets, pace));
            squares += error * error;
        }
    }
    learner.round_into(network);
    (squares / samples.len() as f64).sqrt() * f64::from(OUTPUT_UNIT / DISC)
}
