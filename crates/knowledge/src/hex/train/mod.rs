//! Training the network, from random weights, on the nodes that its own searches settle.
//!
//! Each round searches positions of random stones with the weights so far, and then learns from
//! them. No opening of 8x8, on which speed is quoted, is among them.

mod gradient;
mod samples;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::sync::Arc;

use gradient::Gradient;
use plyscope_core::conformance::random_line;
use plyscope_core::cpu::{Avx2, Cpu, Portable};
use plyscope_core::{Event, Monitor, Result};
use plyscope_rules::hex::Hex;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use samples::{Sample, gather};

use super::graph::FEATURES;
use super::network::{FIRST_OUTPUT, Network, ROWS, WIDTH};
use super::normal::Normal;
use super::tune::START;

struct Round {
    /// The sides of the boards, each with the numbers of stones. Each search takes one at random.
    starts: &'static [(usize, RangeInclusive<usize>)],
    samples: usize,
    /// See [`gather`].
    small: f32,
    /// The passes over the samples of this round and the last.
    epochs: usize,
    /// The size of Adam's steps, from which they fall to 0.
    rate: f32,
}

const LARGE: &[(usize, RangeInclusive<usize>)] = &[(7, 1..=3), (8, 3..=5), (8, 4..=8)];
const LATE: Round = Round { starts: LARGE, samples: 250_000, small: 14.0, epochs: 4, rate: 0.003 };
const ROUNDS: [Round; 7] = [
    Round { starts: &[(6, 1..=4)], samples: 10_000, small: 2.0, epochs: 6, rate: 0.004 },
    Round { starts: &[(7, 1..=6)], samples: 40_000, small: 6.0, epochs: 4, rate: 0.004 },
    Round { samples: 120_000, small: 10.0, rate: 0.004, ..LATE },
    LATE,
    LATE,
    Round { rate: 0.002, ..LATE },
    Round { rate: 0.0015, ..LATE },
];
/// Most positions of random stones are easy, so a search takes the hardest-looking of this many.
const DRAWS: usize = 4;
const BATCH: usize = 64;
const DECAY: f32 = 0.02;

/// The bytes of `network.bin`. Seed 1 gives those that are compiled in.
pub fn train(seed: u64, monitor: &Monitor) -> Result<Vec<u8>> {
    match Avx2::detect() {
        Some(cpu) => run(cpu, &ROUNDS, seed, monitor),
        None => run(Portable, &ROUNDS, seed, monitor),
    }
    .map(|network| network.to_bytes())
}

fn run(cpu: impl Cpu, rounds: &[Round], seed: u64, monitor: &Monitor) -> Result<Network> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut network = untrained(&mut random);
    let mut samples = Vec::new();
    for round in rounds {
        let (old, shared) = (samples.len(), Arc::new(network.clone()));
        monitor.report(Event::Stage(&format!("searching for {} samples", round.samples)));
        while samples.len() < old + round.samples {
            let (side, stones) = round.starts.choose(&mut random).expect("a round has starts");
            let game = Hex::new(*side, *side)?;
            let prover = Normal::new(&game, cpu).steered_by(shared.clone(), START);
            let drawn = [(); DRAWS].map(|()| {
                let plies = random.random_range(stones.clone());
                *random_line(&game, random.random(), plies).last()
            });
            let hardest = drawn.iter().max_by_key(|position| prover.hardness(position).to_bits());
            let hardest = hardest.expect("there are draws");
            samples.extend(gather(prover, hardest, round.small, &mut random, monitor)?);
        }
        learn(cpu, &mut network, &mut samples, round, &mut random, monitor)?;
        samples.drain(..old);
    }
    Ok(network)
}

fn untrained(random: &mut ChaCha8Rng) -> Network {
    let reach = |row| match row {
        0..FEATURES => 0.3,
        FIRST_OUTPUT.. => 0.0,
        _ => 0.1,
    };
    let rows = (0..ROWS).map(|row| [0; WIDTH].map(|_| reach(row) * random.random_range(-1.0..1.0)));
    Network { rows: rows.collect() }
}

/// Adam, with decay of the weights.
fn learn(
    cpu: impl Cpu,
    network: &mut Network,
    samples: &mut [Sample],
    &Round { epochs, rate, .. }: &Round,
    random: &mut ChaCha8Rng,
    monitor: &Monitor,
) -> Result<()> {
    let mut moments = vec![(0.0_f32, 0.0_f32); ROWS * WIDTH];
    let mut order: Vec<usize> = (0..samples.len()).collect();
    let (mut step, steps) = (0.0_f32, (epochs * samples.len().div_ceil(BATCH)) as f32);
    let total: f32 = samples.iter().map(|sample| sample.weight).sum();
    for _ in 0..epochs {
        order.shuffle(random);
        let mut losses = [0.0; 3];
        for batch in order.chunks(BATCH) {
            monitor.check()?;
            let mut gradient = Gradient::new(network);
            for &at in batch {
                samples[at].graph.swap_edges(random.random_range(0..2));
                cpu.run(
                    #[inline(always)]
                    || gradient.add(&samples[at]),
                );
            }
            (0..3).for_each(|part| losses[part] += gradient.losses[part] / total);
            step += 1.0;
            // The first steps are short, while the moments are unknown.
            let (slopes, rate) = (gradient.rows, rate * (1.0 - step / steps).min(step / 200.0));
            let weights = network.rows.as_flattened_mut().iter_mut();
            for ((weight, slope), (mean, square)) in
                weights.zip(slopes.as_flattened()).zip(&mut moments)
            {
                // A slope of 0 would let the moments sink to subnormal numbers, which are slow.
                let slope = slope + 1e-12;
                *mean += 0.1 * (slope - *mean);
                *square += 0.005 * (slope * slope - *square);
                *weight -= rate * (*mean / (square.sqrt() + 1e-6) + DECAY * *weight);
            }
        }
        let [moves, outcomes, sizes] = losses;
        let stage = format!("losses: moves {moves:.3}, outcomes {outcomes:.3}, sizes {sizes:.3}");
        monitor.report(Event::Stage(&stage));
    }
    Ok(())
}
