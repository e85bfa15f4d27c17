//! Fitting the [`Weights`]: the two models by their likelihood on solved positions, and the rest by
//! coordinate descent on the nodes of solves.
//!
//! The positions are those of random lines that the search might try, on 6x6 and 7x7 boards. Speed
//! is quoted on 8x8.

use plyscope_core::cpu::{Avx2, Cpu, Portable};
use plyscope_core::{Event, Game, Monitor, Move, Result};
use plyscope_rules::hex::{Hex, Position};
use plyscope_solvers::Engine;
use plyscope_solvers::proof_number::ProofNumber;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::logit::{self, Choice};
use super::normal::{Features, Normal};
use super::ranking::{MOVE_FEATURES, Weights};
use crate::fitting::{Knob, constant, descend, mean_nodes};

const TABLE_BYTES: usize = 4 << 20;
/// For each round of fitting: the board's side, the plies that are left unsolved, and the positions. A
/// round's lines and searches use the weights of the one before, so the first has small positions.
const ROUNDS: [(usize, usize, usize); 2] = [(6, 3, 1000), (7, 2, 5000)];
/// The descent's board, ply and positions, and the fewest nodes that one of those may take.
const SOLVES: (usize, usize, usize) = (7, 1, 100);
const LEAST_NODES: u64 = 100;
/// The chance that a line passes over a move for the next best.
const DEVIATION: f64 = 0.5;

/// It knows nothing, but that more moves take more refuting.
const START: Weights = Weights {
    of_move: [0.0; _],
    hint: 1.0,
    of_node: [0.0; _],
    proof: 0.25,
    disproof: 0.25,
    breadth: 1.0,
    bias: 0.0,
};

const KNOBS: [Knob<Weights>; 5] = [
    |it, way| it.breadth += 0.25 * way as f32,
    |it, way| it.disproof += 0.125 * way as f32,
    |it, way| it.proof += 0.125 * way as f32,
    |it, way| it.bias += 0.5 * way as f32,
    |it, way| it.hint += 0.5 * way as f32,
];

pub(crate) fn source(seed: u64, monitor: &Monitor) -> Result<String> {
    let weights = match Avx2::detect() {
        Some(cpu) => fit(cpu, seed, monitor),
        None => fit(Portable, seed, monitor),
    }?;
    Ok(format!("use super::ranking::Weights;\n{}", constant("WEIGHTS", &weights)))
}

fn fit<C: Cpu>(cpu: C, seed: u64, monitor: &Monitor) -> Result<Weights> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut weights = START;
    for (side, ply, count) in ROUNDS {
        monitor.report(Event::Stage(&format!("{count} positions of {side}x{side}")));
        let game = Hex::new(side, side)?;
        let prover = |weights| Normal::new(&game, cpu).with_weights(weights);
        let mut solved = Vec::new();
        while solved.len() < count {
            for (position, features) in
                line(&game, &prover(weights), &mut random).into_iter().skip(ply)
            {
                let child = |cell| solve(prover(weights), &game.play(&position, cell), monitor);
                solved.push((position, choice(features, child)?));
            }
        }
        let (positions, choices): (Vec<_>, Vec<_>) = solved.into_iter().unzip();
        weights.of_move = logit::fit(&choices);
        // One of a node's features is the score of its best move, so those come second.
        let prover = prover(weights);
        let outcome = |(position, choice): (_, &Choice<_>)| {
            let is_won = choice.right.contains(&true);
            let options = vec![prover.features(position)?.of_node, [0.0; _]];
            Some(Choice { options, right: vec![is_won, !is_won], weight: choice.weight })
        };
        let outcomes: Vec<_> = positions.iter().zip(&choices).filter_map(outcome).collect();
        weights.of_node = logit::fit(&outcomes);
    }

    let (side, ply, solves) = SOLVES;
    let game = Hex::new(side, side)?;
    let prover = |weights| Normal::new(&game, cpu).with_weights(weights);
    let mut positions = Vec::new();
    while positions.len() < solves {
        if let Some(&(position, _)) = line(&game, &prover(weights), &mut random).get(ply)
            && solve(prover(weights), &position, monitor)?.1 >= LEAST_NODES
        {
            positions.push(position);
        }
    }
    let cost = |weights: &Weights| {
        mean_nodes(&positions, monitor, |position| {
            solve(prover(*weights), position, monitor).map(drop)
        })
    };
    descend(weights, &KNOBS, 2, cost, monitor)
}

/// Whether the player to move wins, and the nodes that a fresh search takes to tell.
fn solve<C: Cpu>(
    prover: Normal<u64, C>,
    position: &Position<u64>,
    monitor: &Monitor,
) -> Result<(bool, u64)> {
    let own = monitor.part(None);
    Ok((ProofNumber::new(prover, TABLE_BYTES)?.test(position, 1, &own)? > 0, own.nodes()))
}

/// The positions of a game for as long as they need a search. Its first move is random. Each later
/// one is among the best ranked of those that keep it going.
fn line<C: Cpu>(
    game: &Hex<u64>,
    prover: &Normal<u64, C>,
    random: &mut ChaCha8Rng,
) -> Vec<(Position<u64>, Features)> {
    let open = |position: Position<u64>| Some((position, prover.features(&position)?));
    let first = game.legal_moves(&game.start()).choose(random).copied();
    let mut next = first.and_then(|cell| open(game.play(&game.start(), cell)));
    let mut line = Vec::new();
    while let Some((position, features)) = next.take() {
        for &(cell, _) in &features.of_moves {
            if let Some(child) = open(game.play(&position, cell)) {
                next = Some(child);
                if !random.random_bool(DEVIATION) {
                    break;
                }
            }
        }
        line.push((position, features));
    }
    line
}

/// A move is right if it wins, by a proof that is not much dearer than the cheapest. Large nodes are
/// few but matter more, so a choice weighs the square root of its node's proof.
fn choice(
    features: Features,
    solve_child: impl Fn(Move) -> Result<(bool, u64)>,
) -> Result<Choice<MOVE_FEATURES>> {
    let (moves, options): (Vec<Move>, _) = features.of_moves.into_iter().unzip();
    let children = moves.into_iter().map(solve_child).collect::<Result<Vec<_>>>()?;
    let cheapest = children.iter().filter(|(refutes, _)| !refutes).map(|&(_, nodes)| nodes).min();
    let proof = cheapest.unwrap_or_else(|| children.iter().map(|&(_, nodes)| nodes).sum());
    let right = children.iter().map(|&(refutes, nodes)| !refutes && nodes <= 3 * proof).collect();
    Ok(Choice { options, right, weight: (proof as f64).sqrt() })
}
