//! A network of one hidden layer, from a position's [features](plyscope_core::Game::features) to
//! each player's share of the win. Its sums have a fixed order, so every machine gets the same bits.

use std::array::from_fn;

use plyscope_core::Random;
use plyscope_core::cpu::{Avx2, accelerated};

pub(super) const HIDDEN: usize = 128;
/// Features are taken modulo this.
pub(super) const INPUTS: usize = 1 << 13;
/// The sums that are kept apart in a dot product, so that it runs on vectors.
const LANES: usize = 32;
/// The outputs learn more slowly than the inputs, as every position moves all their weights.
const OUTPUT_PACE: f32 = 0.25;

pub(super) type Layer = [f32; HIDDEN];

/// A layer that begins at a cache line, so that no vector of it lies across two.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
pub(super) struct Row(pub(super) Layer);

impl Row {
    pub(super) const ZERO: Self = Self([0.0; HIDDEN]);
}

#[derive(Clone, PartialEq)]
pub(super) struct Network {
    /// What each feature adds to the hidden layer. It is zero until the feature is first met.
    pub(super) inputs: Vec<Row>,
    /// For the player to move, the next player, and so on.
    pub(super) outputs: Vec<Row>,
}

fn random_row(random: &mut Random, size: f32) -> Row {
    Row(from_fn(|_| size * (random.below(2001) as f32 / 1000.0 - 1.0)))
}

#[inline(always)]
fn positive(sum: f32) -> f32 {
    if sum > 0.0 { sum } else { 0.0 }
}

/// A curve from 0 to 1, like the logistic but with exactly rounded arithmetic.
#[inline(always)]
fn squash(sum: f32) -> f32 {
    0.5 + 0.5 * sum / (4.0 + sum * sum).sqrt()
}

impl Network {
    /// With two players one output serves, as their shares add up to 1.
    pub(super) fn outputs_for(players: usize) -> usize {
        if players == 2 { 1 } else { players }
    }

    pub(super) fn new(players: usize, random: &mut Random) -> Self {
        let outputs = (0..Self::outputs_for(players)).map(|_| random_row(random, 0.3)).collect();
        Self { inputs: vec![Row::ZERO; INPUTS], outputs }
    }

    #[inline(always)]
    fn row(&self, feature: u32) -> &Layer {
        &self.inputs[feature as usize % INPUTS].0
    }

    /// Adds to `sums` the rows of the features that are `gained`, and takes away those that are `lost`.
    #[inline(always)]
    fn change(&self, Row(sums): &mut Row, gained: &[u32], lost: &[u32]) {
        // Half a layer fits in the vector registers.
        for half in [0, HIDDEN / 2] {
            let mut totals: [f32; HIDDEN / 2] = from_fn(|unit| sums[half + unit]);
            for &feature in gained {
                let row = self.row(feature);
                (0..HIDDEN / 2).for_each(|unit| totals[unit] += row[half + unit]);
            }
            for &feature in lost {
                let row = self.row(feature);
                (0..HIDDEN / 2).for_each(|unit| totals[unit] -= row[half + unit]);
            }
            sums[half..][..HIDDEN / 2].copy_from_slice(&totals);
        }
    }

    #[inline(always)]
    fn output(&self, Row(sums): &Row, output: usize) -> f32 {
        let mut parts = [0.0; LANES];
        let weights = self.outputs[output].0.as_chunks::<LANES>().0;
        for (sums, weights) in sums.as_chunks::<LANES>().0.iter().zip(weights) {
            (0..LANES).for_each(|lane| parts[lane] += positive(sums[lane]) * weights[lane]);
        }
        let eight: [f32; 8] =
            from_fn(|at| (parts[at] + parts[at + 8]) + (parts[at + 16] + parts[at + 24]));
        let four: [f32; 4] = from_fn(|at| eight[at] + eight[at + 4]);
        squash((four[0] + four[2]) + (four[1] + four[3]))
    }

    /// The share of the player who sits `offset` seats after the one to move, in the position whose
    /// features the accumulator has just been given.
    pub(super) fn share(&self, accumulator: &mut Accumulator, offset: usize) -> f32 {
        accumulator.compare();
        accelerated(
            accumulator.cpu,
            #[inline(always)]
            || {
                let Accumulator { sums, gained, lost, .. } = accumulator;
                self.change(sums, gained, lost);
                match offset < self.outputs.len() {
                    true => self.output(sums, offset),
                    false => 1.0 - self.output(sums, 0),
                }
            },
        )
    }

    /// One step of gradient descent towards the `targets`, by offset as in [`share`](Self::share).
    /// It then moves each target `1 - lambda` of the way to what the network had predicted.
    pub(super) fn train(
        &mut self,
        features: &[u32],
        targets: &mut [f32],
        [rate, lambda]: [f32; 2],
        random: &mut Random,
    ) {
        for &feature in features {
            let row = &mut self.inputs[feature as usize % INPUTS];
            if row.0[0] == 0.0 {
                *row = random_row(random, 0.1);
            }
        }
        accelerated(
            Avx2::detect(),
            #[inline(always)]
            || {
                let (mut sums, mut gradient) = (Row::ZERO, [0.0; HIDDEN]);
                self.change(&mut sums, features, &[]);
                for (output, target) in targets.iter_mut().enumerate().take(self.outputs.len()) {
                    let error = *target - self.output(&sums, output);
                    *target -= (1.0 - lambda) * error;
                    let (weights, step) = (&mut self.outputs[output].0, rate * error);
                    for unit in 0..HIDDEN {
                        gradient[unit] +=
                            if sums.0[unit] > 0.0 { step * weights[unit] } else { 0.0 };
                        weights[unit] += OUTPUT_PACE * step * positive(sums.0[unit]);
                    }
                }
                for &feature in features {
                    let row = &mut self.inputs[feature as usize % INPUTS];
                    row.0.iter_mut().zip(&gradient).for_each(|(weight, step)| *weight += step);
                }
            },
        );
        if let [mover, other] = targets {
            *other = 1.0 - *mover;
        }
    }
}

/// The hidden layer of the last position that was valued, before it is cut off at 0. A position that
/// differs in a few features, as a sibling does, takes only their rows.
pub(crate) struct Accumulator {
    cpu: Option<Avx2>,
    sums: Row,
    held: Vec<u32>,
    /// Those of the next position. It is quickest if they rise.
    pub(super) features: Vec<u32>,
    gained: Vec<u32>,
    lost: Vec<u32>,
}

impl Default for Accumulator {
    fn default() -> Self {
        let [held, features, gained, lost] = Default::default();
        Self { cpu: Avx2::detect(), sums: Row::ZERO, held, features, gained, lost }
    }
}

impl Accumulator {
    /// Finds what turns the features held into the next ones, or else starts afresh.
    #[inline(always)]
    fn compare(&mut self) {
        let Self { sums, held, features, gained, lost, .. } = self;
        gained.clear();
        lost.clear();
        let (mut old, mut new) = (&held[..], &features[..]);
        while let ([before, old_rest @ ..], [after, new_rest @ ..]) = (old, new) {
            if before == after {
                (old, new) = (old_rest, new_rest);
            } else if before < after {
                lost.push(*before);
                old = old_rest;
            } else {
                gained.push(*after);
                new = new_rest;
            }
        }
        if lost.len() + gained.len() + old.len() + new.len() >= features.len() {
            *sums = Row::ZERO;
            lost.clear();
            gained.clone_from(features);
        } else {
            lost.extend(old.iter().copied());
            gained.extend(new.iter().copied());
        }
        std::mem::swap(held, features);
    }
}
