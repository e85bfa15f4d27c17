//! A network of one hidden layer, from a position's [features](plyscope_core::Game::features) to
//! each player's share of the win. Its sums have a fixed order, so every machine gets the same bits.

use plyscope_core::Random;

pub(super) const HIDDEN: usize = 64;
/// Features are taken modulo this.
pub(super) const INPUTS: usize = 1 << 13;
/// The sums that are kept apart in a dot product, so that it runs on vectors.
const LANES: usize = 8;

pub(super) type Layer = [f32; HIDDEN];

#[derive(Clone, PartialEq)]
pub(super) struct Network {
    /// What each feature adds to the hidden layer. It is zero until the feature is first met.
    pub(super) inputs: Vec<Layer>,
    /// For the player to move, the next player, and so on.
    pub(super) outputs: Vec<Layer>,
}

fn random_layer(random: &mut Random, size: f32) -> Layer {
    std::array::from_fn(|_| size * (random.below(2001) as f32 / 1000.0 - 1.0))
}

/// A curve from 0 to 1, like the logistic but with exactly rounded arithmetic.
fn squash(sum: f32) -> f32 {
    0.5 + 0.5 * sum / (4.0 + sum * sum).sqrt()
}

impl Network {
    /// With two players one output serves, as their shares add up to 1.
    pub(super) fn outputs_for(players: usize) -> usize {
        if players == 2 { 1 } else { players }
    }

    pub(super) fn new(players: usize, random: &mut Random) -> Self {
        let outputs = (0..Self::outputs_for(players)).map(|_| random_layer(random, 0.3)).collect();
        Self { inputs: vec![[0.0; HIDDEN]; INPUTS], outputs }
    }

    #[inline]
    fn hidden(&self, features: &[u32]) -> Layer {
        // Half a layer fits in the vector registers of any processor.
        let mut hidden = [0.0; HIDDEN];
        for (half, sums) in hidden.as_chunks_mut::<{ HIDDEN / 2 }>().0.iter_mut().enumerate() {
            let mut totals = [0.0_f32; HIDDEN / 2];
            for &feature in features {
                let row = &self.inputs[feature as usize % INPUTS].as_chunks::<{ HIDDEN / 2 }>().0;
                totals.iter_mut().zip(&row[half]).for_each(|(total, weight)| *total += weight);
            }
            *sums = totals.map(|total| if total > 0.0 { total } else { 0.0 });
        }
        hidden
    }

    #[inline]
    fn output(&self, hidden: &Layer, output: usize) -> f32 {
        let mut sums = [0.0; LANES];
        let weights = self.outputs[output].as_chunks::<LANES>().0;
        for (values, weights) in hidden.as_chunks::<LANES>().0.iter().zip(weights) {
            (0..LANES).for_each(|lane| sums[lane] += values[lane] * weights[lane]);
        }
        squash(sums.iter().sum())
    }

    /// The share of the player who sits `offset` seats after the one to move.
    pub(super) fn share(&self, features: &[u32], offset: usize) -> f32 {
        let hidden = self.hidden(features);
        if offset < self.outputs.len() {
            self.output(&hidden, offset)
        } else {
            1.0 - self.output(&hidden, 0)
        }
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
            if row[0] == 0.0 {
                *row = random_layer(random, 0.1);
            }
        }
        let (hidden, mut gradient) = (self.hidden(features), [0.0; HIDDEN]);
        for (output, target) in targets.iter_mut().enumerate().take(self.outputs.len()) {
            let error = *target - self.output(&hidden, output);
            *target -= (1.0 - lambda) * error;
            for ((weight, value), gradient) in
                self.outputs[output].iter_mut().zip(hidden).zip(&mut gradient)
            {
                *gradient += if value > 0.0 { rate * error * *weight } else { 0.0 };
                *weight += rate * error * value;
            }
        }
        if let [mover, other] = targets {
            *other = 1.0 - *mover;
        }
        for &feature in features {
            let row = &mut self.inputs[feature as usize % INPUTS];
            row.iter_mut().zip(gradient).for_each(|(weight, step)| *weight += step);
        }
    }
}
