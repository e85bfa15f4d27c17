//! Fitting the [`Tuning`] by coordinate descent on the nodes of tests.
//!
//! The positions come from games of the networks against themselves, after random openings.

use plyscope_core::cpu::Avx2;
use plyscope_core::{Error, Event, Game, Monitor, Move, Result, Score};
use plyscope_rules::othello::{Empties, Othello, Position};
use plyscope_solvers::alpha_beta::AlphaBeta;
use plyscope_solvers::{Engine, Resources};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::board::Discs;
use super::tuning::{FastestFirst, PriorityWeights, Reach, Tuning, Weighing};
use super::{OthelloKnowledge, engine};
use crate::fitting::{Knob, constant, descend, mean_nodes};

/// An evaluation by the network takes about as long as this many other nodes.
const EVALUATION_NODES: u64 = 4;
const MEMORY: usize = 64 << 20;
/// A game's first moves are random, and this share of the later ones.
const OPENING_PLIES: usize = 6;
const BLUNDERS: f64 = 0.05;

/// Where the descent starts: round numbers, and no opinion on the cheap ordering.
const START: Tuning = Tuning {
    hopeless: 64,
    priority: PriorityWeights {
        slope: 32,
        safe: 192,
        risk: 24,
        replies: 24,
        effort: 16,
        hint: 512,
    },
    fastest_first: FastestFirst {
        odd_quadrant: 0,
        isolated: 0,
        corner: 0,
        corner_reply: 0,
        flip: 0,
        edge_flip: 0,
    },
    reach: Reach {
        shallowest: 12,
        deepening: 12,
        short_step: 32,
        ahead_step: 128,
        doubt: 48,
        doubt_a_ply: 12,
        probe_doubt: 48,
    },
    weighing: Weighing { from: 17, gap: 400, scale: 512, trust: 10 },
};

/// Moves a positive number by a third or a quarter.
fn scale(number: &mut i32, way: i32) {
    *number = if way > 0 { *number + *number / 3 + 1 } else { (*number * 3 / 4).max(1) };
}

/// The numbers that bear on small nodes, and those that only large ones show.
const LOW_KNOBS: [Knob<Tuning>; 13] = [
    |it, way| it.fastest_first.isolated += 12 * way,
    |it, way| it.fastest_first.odd_quadrant += 8 * way,
    |it, way| it.fastest_first.corner += 16 * way,
    |it, way| it.fastest_first.corner_reply += 16 * way,
    |it, way| it.fastest_first.flip += 2 * way,
    |it, way| it.fastest_first.edge_flip += 4 * way,
    |it, way| it.hopeless += 32 * way,
    |it, way| scale(&mut it.priority.slope, way),
    |it, way| scale(&mut it.priority.safe, way),
    |it, way| scale(&mut it.priority.risk, way),
    |it, way| scale(&mut it.priority.replies, way),
    |it, way| scale(&mut it.priority.effort, way),
    |it, way| scale(&mut it.priority.hint, way),
];
const HIGH_KNOBS: [Knob<Tuning>; 11] = [
    |it, way| it.reach.shallowest += way,
    |it, way| scale(&mut it.reach.deepening, way),
    |it, way| scale(&mut it.reach.short_step, way),
    |it, way| scale(&mut it.reach.ahead_step, way),
    |it, way| scale(&mut it.reach.doubt, way),
    |it, way| scale(&mut it.reach.doubt_a_ply, way),
    |it, way| scale(&mut it.reach.probe_doubt, way),
    |it, way| it.weighing.from += way,
    |it, way| scale(&mut it.weighing.gap, way),
    |it, way| scale(&mut it.weighing.scale, way),
    |it, way| it.weighing.trust += 3 * way,
];

/// One descent: its knobs and passes, and its positions with their empty cells in normal play.
struct Stage {
    knobs: &'static [Knob<Tuning>],
    passes: usize,
    positions: usize,
    empties: u32,
    /// The most by which a test lies off the value, as most do in a larger search.
    spread: Score,
}

const STAGES: [Stage; 2] = [
    Stage { knobs: &LOW_KNOBS, passes: 2, positions: 160, empties: 17, spread: 12 },
    Stage { knobs: &HIGH_KNOBS, passes: 1, positions: 32, empties: 21, spread: 4 },
];

/// A position of one of the games, with a test that passes and one that fails.
struct Sample {
    game: usize,
    position: Position,
    thresholds: [Score; 2],
}

pub(crate) fn source(seed: u64, monitor: &Monitor) -> Result<String> {
    let avx2 = Avx2::detect().ok_or(Error::invalid("the nodes of sweeps need AVX2"))?;
    let mut source =
        "use super::tuning::{FastestFirst, PriorityWeights, Reach, Tuning, Weighing};\n".to_owned();
    for (name, misere, empties) in
        [("NORMAL", false, Empties::Winner), ("MISERE", true, Empties::Ignored)]
    {
        let games = [Othello::new(8, 8, empties)?, Othello::new(6, 6, empties)?];
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut tuning = START;
        for stage in &STAGES {
            monitor.report(Event::Stage(&format!("{name}: {} positions", stage.positions)));
            let draw = |at: usize| {
                sample(avx2, &games, usize::from(at % 4 == 3), misere, stage, &mut random)
            };
            let samples = (0..stage.positions).map(draw).collect::<Result<Vec<_>>>()?;
            let cost = |tuning: &Tuning| {
                let search = |game: &Othello| {
                    let mut knowledge = OthelloKnowledge::new(avx2, game, misere, MEMORY);
                    (knowledge.rules.tuning, knowledge.rules.evaluation_nodes) =
                        (*tuning, EVALUATION_NODES);
                    AlphaBeta::new(knowledge, MEMORY)
                };
                let searches = [search(&games[0])?, search(&games[1])?];
                mean_nodes(&samples, monitor, |Sample { game, position, thresholds }| {
                    thresholds
                        .iter()
                        .try_for_each(|&at| searches[*game].test(position, at, monitor).map(drop))
                })
            };
            tuning = descend(tuning, stage.knobs, stage.passes, cost, monitor)?;
        }
        source += &constant(name, &tuning);
    }
    Ok(source)
}

fn sample(
    avx2: Avx2,
    games: &[Othello],
    index: usize,
    misere: bool,
    stage: &Stage,
    random: &mut ChaCha8Rng,
) -> Result<Sample> {
    let game = &games[index];
    // Misère is the harder to solve.
    let position = self_play(avx2, game, misere, stage.empties - 2 * u32::from(misere), random);
    let search = engine(game, misere, &Resources::new(MEMORY))?;
    let (mut lower, mut upper) = (-game.max_score(), game.max_score());
    while lower < upper {
        let threshold = lower.midpoint(upper + 1).max(lower + 1);
        match search.test(&position, threshold, &Monitor::default())? {
            bound if bound >= threshold => lower = bound,
            bound => upper = bound,
        }
    }
    let off = random.random_range(0..=stage.spread);
    Ok(Sample { game: index, position, thresholds: [lower - off, lower + 1 + off] })
}

/// The first position with so many `empties` in a game that gets that far.
fn self_play(
    avx2: Avx2,
    game: &Othello,
    misere: bool,
    empties: u32,
    random: &mut ChaCha8Rng,
) -> Position {
    let knowledge = OthelloKnowledge::new(avx2, game, misere, MEMORY);
    let (rules, network) = (&knowledge.rules, knowledge.network);
    let (mut position, mut ply) = (game.start(), 0);
    while rules.empty(Discs::of(&position)).count_ones() > empties {
        let for_the_other = |&legal: &Move| {
            let child = Discs::of(&game.play(&position, legal));
            network.value(rules, child, rules.moves(child))
        };
        let moves = game.legal_moves(&position);
        let chosen = if ply < OPENING_PLIES || random.random_bool(BLUNDERS) {
            moves.choose(random).copied()
        } else {
            moves.into_iter().min_by_key(for_the_other)
        };
        (position, ply) =
            chosen.map_or((game.start(), 0), |legal| (game.play(&position, legal), ply + 1));
    }
    position
}
