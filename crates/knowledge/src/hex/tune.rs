//! Fitting the [`Tuning`], by coordinate descent on the nodes that seeded positions take.

use std::ops::Range;

use plyscope_core::conformance::random_line;
use plyscope_core::cpu::{Avx2, Cpu, Portable};
use plyscope_core::{Monitor, Result};
use plyscope_rules::hex::{Hex, Position};
use plyscope_solvers::Engine;
use plyscope_solvers::proof_number::{Finding, ProofNumber, Prover};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::network::TRAINED;
use super::normal::Normal;
use super::ranking::Tuning;
use crate::fitting::{Knob, constant, descend, mean_nodes};

/// Where the descent starts, and what the network is trained with.
pub(super) const START: Tuning =
    Tuning { size: 1.0, doubt: 0.75, untried: 0.5, handicap: 0.125, reluctance: -1.0, slack: 1.5 };

const KNOBS: [Knob<Tuning>; 6] = [
    |it, way| it.reluctance += 1.0 * way as f32,
    |it, way| it.doubt = (it.doubt + 0.25 * way as f32).max(0.25),
    |it, way| it.size += 0.25 * way as f32,
    |it, way| it.handicap = (it.handicap + 0.125 * way as f32).max(0.0),
    |it, way| it.untried += 0.25 * way as f32,
    |it, way| it.slack = (it.slack + 0.25 * way as f32).max(1.0),
];

/// The positions have one of these numbers of random stones on 7x7, and the smaller of their first
/// numbers is at least this.
const STONES: Range<usize> = 2..4;
const LEAST_NUMBER: f32 = 100.0;
const POSITIONS: usize = 50;
const TABLE_BYTES: usize = 16 << 20;

pub(crate) fn source(seed: u64, monitor: &Monitor) -> Result<String> {
    let tuning = match Avx2::detect() {
        Some(cpu) => fit(cpu, seed, monitor),
        None => fit(Portable, seed, monitor),
    }?;
    Ok(format!("use super::ranking::Tuning;\n{}", constant("TUNING", &tuning)))
}

fn fit(cpu: impl Cpu, seed: u64, monitor: &Monitor) -> Result<Tuning> {
    // Another stream than the network's, which has the same seed.
    let mut random = ChaCha8Rng::seed_from_u64(!seed);
    let game = Hex::<u64>::new(7, 7)?;
    let prover = |tuning| Normal::new(&game, cpu).steered_by(TRAINED.clone(), tuning);
    let solve = |tuning, position: &Position<u64>| {
        ProofNumber::new(prover(tuning), TABLE_BYTES)?.test(position, 1, monitor).map(drop)
    };
    let drawn = std::iter::repeat_with(|| {
        let stones = random.random_range(STONES);
        *random_line(&game, random.random(), stones).last()
    });
    let judge = prover(START);
    let is_fit = |position: &Position<u64>| {
        let finding = judge.examine(&mut judge.new_memory(), &judge.enter(position, 1));
        matches!(finding, Finding::Open(_, it) if it.proof.min(it.disproof) >= LEAST_NUMBER)
    };
    let positions: Vec<_> = drawn.filter(is_fit).take(POSITIONS).collect();
    let cost =
        |&tuning: &Tuning| mean_nodes(&positions, monitor, |position| solve(tuning, position));
    descend(START, &KNOBS, 1, cost, monitor)
}
