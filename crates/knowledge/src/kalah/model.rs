//! The [network](super::network) in floating point, as it is fitted.
//!
//! A feature's line here is its own for that level plus a slope that all levels share, so that rare
//! levels learn from common ones. The two are added up when the weights are written.

use plyscope_rules::kalah::Board;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::network::{
    Forecast, HIDDEN, LEVELS, LINE_UNIT, OUTPUT_UNIT, TASK_FEATURES, Task, pit_levels,
};
use crate::rough::chance;

/// How much errors in the chance and in the cost count.
const ERROR_WEIGHTS: [f32; 2] = [8.0, 0.5];
/// Weights that every example moves learn this much more slowly.
const SHARED_RATE: f32 = 0.1;

type Line = [f32; HIDDEN];

pub(super) struct Example {
    pub(super) board: Board<u64>,
    pub(super) task: Task,
    pub(super) target: Forecast,
}

pub(super) struct Model {
    lines: Vec<[Line; LEVELS]>,
    slopes: Vec<Line>,
    outputs: [Line; 2],
}

/// A level, centred and scaled to be about 1 in size.
#[inline(always)]
fn scaled(feature: usize, level: usize) -> f32 {
    let (usual, spread) = if feature < TASK_FEATURES { (10.0, 5.0) } else { (2.5, 3.0) };
    (level as f32 - usual) / spread
}

impl Model {
    pub(super) fn new(pits: usize, random: &mut ChaCha8Rng) -> Self {
        let mut line =
            |size: f32| std::array::from_fn(|_| size * (2.0 * random.random::<f32>() - 1.0));
        let features = 0..TASK_FEATURES + 2 * pits;
        // Noise in a rare level would never be unlearnt.
        let size = |level| if level < 8 { 0.15 } else { 0.0 };
        Self {
            lines: features
                .clone()
                .map(|_| std::array::from_fn(|level| line(size(level))))
                .collect(),
            slopes: features.map(|_| line(0.15)).collect(),
            outputs: [line(0.2), line(0.2)],
        }
    }

    /// One step of gradient descent: logistic loss on the chance, Huber loss on the log-cost.
    #[inline(always)]
    pub(super) fn learn(&mut self, example: &Example, rate: f32) {
        let pits: [[usize; 2]; 8] = std::array::from_fn(|pit| pit_levels(example.board, pit));
        let task = example.task.levels();
        let levels = || task.iter().chain(pits.as_flattened()).take(self.slopes.len());
        let levels: arrayvec::ArrayVec<usize, { TASK_FEATURES + 16 }> = levels().copied().collect();

        let mut sums = [0.0_f32; HIDDEN];
        for (feature, &level) in levels.iter().enumerate() {
            let (line, slope) = (&self.lines[feature][level], &self.slopes[feature]);
            let input = scaled(feature, level);
            for unit in 0..HIDDEN {
                sums[unit] += line[unit] + input * slope[unit];
            }
        }
        let active = sums.map(|sum| sum.max(0.0));
        let [log_odds, log_cost] = [dot(&active, &self.outputs[0]), dot(&active, &self.outputs[1])];
        let errors = [
            chance(example.target.log_odds) - chance(log_odds),
            (example.target.log_cost - log_cost).clamp(-2.0, 2.0),
        ];

        let mut pulls = [0.0; HIDDEN];
        for ((output, error), weight) in self.outputs.iter_mut().zip(errors).zip(ERROR_WEIGHTS) {
            let step = rate * weight * error;
            for unit in 0..HIDDEN {
                pulls[unit] += if active[unit] > 0.0 { step } else { 0.0 } * output[unit];
                output[unit] += SHARED_RATE * step * active[unit];
            }
        }
        for (feature, &level) in levels.iter().enumerate() {
            let (line, slope) = (&mut self.lines[feature][level], &mut self.slopes[feature]);
            let input = SHARED_RATE * scaled(feature, level);
            for unit in 0..HIDDEN {
                line[unit] += pulls[unit];
                slope[unit] += input * pulls[unit];
            }
        }
    }

    /// A weights file.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut weights = Vec::new();
        for (feature, (lines, slope)) in self.lines.iter().zip(&self.slopes).enumerate() {
            for (level, line) in lines.iter().enumerate() {
                let input = scaled(feature, level);
                let whole = line.iter().zip(slope).map(|(own, slope)| own + input * slope);
                weights.extend(whole.map(|weight| (weight * LINE_UNIT).round() as i16));
            }
        }
        let outputs = self.outputs.as_flattened().iter();
        weights.extend(outputs.map(|weight| (weight * OUTPUT_UNIT).round() as i16));
        weights.into_iter().flat_map(i16::to_le_bytes).collect()
    }
}

/// Sums in eight lanes, which lets vector code keep the order of the additions.
#[inline(always)]
fn dot(left: &Line, right: &Line) -> f32 {
    let mut lanes = [0.0; 8];
    for (left, right) in left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += left[lane] * right[lane];
        }
    }
    lanes.iter().sum()
}
