//! The loss of the network on a sample, and its gradient by backpropagation.

use std::array::from_fn;

use super::samples::{Sample, size};
use crate::hex::graph::{FEATURES, Graph};
use crate::hex::network::{
    FIRST_OUTPUT, LAYER_ROWS, LAYERS, NEAR, Network, Output, Pass, ROWS, Row, WIDTH, add_scaled,
    combine, combine_each,
};
use crate::rough::{chance, exp, ln};

const ZERO: Row = [0.0; WIDTH];
/// What the squared error of the log of a size counts for, beside the cross-entropies.
pub(super) const SIZE_WEIGHT: f32 = 0.25;

/// The gradient of a batch of samples.
pub(super) struct Gradient<'a> {
    network: &'a Network,
    /// For each layer, the transposes of its square blocks of weights.
    transposed: [[[Row; WIDTH]; NEAR + 2]; LAYERS],
    pub(super) rows: Vec<Row>,
    /// The losses of the moves, the outcomes and the sizes.
    pub(super) losses: [f32; 3],
    pass: Pass,
    /// The gradient by each cell's state, and by the sum that a layer adds to it.
    by_state: Vec<Row>,
    by_sum: Vec<Row>,
}

/// Adds to each of `rows` the sum over the cells of one of their `inputs` times their slope.
#[inline(always)]
fn accumulate<'a>(
    rows: &mut [Row],
    inputs: impl Iterator<Item = &'a [f32]> + Clone,
    slopes: &[Row],
) {
    const TOGETHER: usize = 4;
    const { assert!(FEATURES.is_multiple_of(TOGETHER) && WIDTH.is_multiple_of(TOGETHER)) };
    for (block, rows) in rows.as_chunks_mut::<TOGETHER>().0.iter_mut().enumerate() {
        let mut sums = *rows;
        for (inputs, slope) in inputs.clone().zip(slopes) {
            let factors = inputs.as_chunks::<TOGETHER>().0[block];
            for at in 0..TOGETHER {
                add_scaled(&mut sums[at], factors[at], slope);
            }
        }
        *rows = sums;
    }
}

impl<'a> Gradient<'a> {
    pub(super) fn new(network: &'a Network) -> Self {
        let transposed = from_fn(|layer| {
            from_fn(|block| {
                let rows = &network.rows[FEATURES + layer * LAYER_ROWS + block * WIDTH..];
                from_fn(|column| from_fn(|row| rows[row][column]))
            })
        });
        let (by_state, by_sum, pass) = Default::default();
        Self {
            network,
            transposed,
            rows: vec![ZERO; ROWS],
            losses: [0.0; 3],
            pass,
            by_state,
            by_sum,
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, sample: &Sample) {
        let Sample { graph, is_won, proof, weight } = sample;
        self.network.run(graph, &mut self.pass);
        self.by_state.clear();
        self.by_state.resize(graph.cells.len(), ZERO);
        self.add_moves(sample);

        let (network, mean) = (self.network, self.pass.mean);
        let sized = if *is_won { Output::SizeOfWin } else { Output::SizeOfLoss };
        let won = chance(network.read(Output::LogOdds, &mean));
        let excess = network.read(sized, &mean) - ln(size(proof));
        self.losses[1] -= weight * ln(if *is_won { won } else { 1.0 - won }.max(1e-6));
        self.losses[2] += weight * excess * excess;
        let slopes =
            [(Output::LogOdds, won - f32::from(*is_won)), (sized, 2.0 * SIZE_WEIGHT * excess)];
        for (output, slope) in slopes {
            for place in 0..graph.cells.len() {
                self.add_output(output, place, weight * slope / graph.cells.len() as f32);
            }
        }

        for layer in (0..LAYERS).rev() {
            self.through_layer(graph, layer);
        }
        for (slope, near) in self.by_state.iter_mut().zip(&self.pass.readings[0].near) {
            *slope = from_fn(|at| if near[0][at] > 0.0 { slope[at] } else { 0.0 });
        }
        let features = graph.features.iter().map(|features| &features[..]);
        accumulate(&mut self.rows[..FEATURES], features, &self.by_state);
    }

    /// The cross-entropy of the moves against their shares in the proof.
    #[inline(always)]
    fn add_moves(&mut self, Sample { graph, is_won, proof, weight }: &Sample) {
        if proof.is_empty() {
            return;
        }
        let output = if *is_won { Output::Wins } else { Output::Resists };
        let logit = |&place: &usize| self.network.read(output, &self.pass.states[place]);
        let logits: Vec<f32> = graph.open.iter().map(logit).collect();
        let most = logits.iter().copied().fold(f32::MIN, f32::max);
        let total: f32 = logits.iter().map(|logit| exp(logit - most)).sum();
        for (&place, logit) in graph.open.iter().zip(logits) {
            let step = proof.iter().find(|(cell, _)| *cell == graph.cells[place]);
            let share = step.map_or(0.0, |(_, nodes)| nodes / (size(proof) - 1.0));
            let guessed = exp(logit - most) / total;
            self.losses[0] -= weight * share * ln(guessed);
            self.add_output(output, place, weight * (guessed - share));
        }
    }

    #[inline(always)]
    fn add_output(&mut self, output: Output, place: usize, slope: f32) {
        let row = FIRST_OUTPUT + output as usize;
        add_scaled(&mut self.rows[row], slope, &self.pass.states[place]);
        add_scaled(&mut self.by_state[place], slope, &self.network.rows[row]);
    }

    /// Turns the gradient by the states after a layer into that by the states before it.
    #[inline(always)]
    fn through_layer(&mut self, graph: &Graph, layer: usize) {
        let (reading, transposed) = (&self.pass.readings[layer], &self.transposed[layer]);
        let next = self.pass.readings.get(layer + 1);
        let mut total = ZERO;
        self.by_sum.clear();
        for (place, (near, slope)) in reading.near.iter().zip(&self.by_state).enumerate() {
            let after = next.map_or(&self.pass.states[place], |next| &next.near[place][0]);
            let slope = from_fn(|at| if after[at] > near[0][at] { slope[at] } else { 0.0 });
            add_scaled(&mut total, 1.0, &slope);
            self.by_sum.push(slope);
        }
        let rows = &mut self.rows[FEATURES + layer * LAYER_ROWS..][..LAYER_ROWS];
        let (of_near, of_pooled) = rows.split_at_mut(NEAR * WIDTH);
        accumulate(of_near, reading.near.iter().map(|near| near.as_flattened()), &self.by_sum);
        accumulate(of_pooled, [reading.pooled.as_flattened()].into_iter(), &[total]);
        add_scaled(&mut of_pooled[2 * WIDTH], 1.0, &total);

        let [by_mean] = combine(ZERO, [&total], &transposed[NEAR]);
        let [mut by_largest] = combine(ZERO, [&total], &transposed[NEAR + 1]);
        let by_state = &mut self.by_state;
        for (own, near) in by_state.iter_mut().zip(&reading.near) {
            add_scaled(own, 1.0 / reading.near.len() as f32, &by_mean);
            // The first cell that has the largest number takes its slope.
            let taken: Row =
                from_fn(
                    |at| if near[0][at] == reading.pooled[1][at] { by_largest[at] } else { 0.0 },
                );
            add_scaled(own, 1.0, &taken);
            add_scaled(&mut by_largest, -1.0, &taken);
        }
        for (block, rows) in transposed[..NEAR].iter().enumerate() {
            combine_each(
                ZERO,
                &self.by_sum,
                rows,
                #[inline(always)]
                |place, slope| {
                    let itself = [place as u16];
                    let read = if block == 0 { &itself } else { graph.related(place, block - 1) };
                    let share = slope.map(|slope| slope * (1.0 / read.len() as f32));
                    read.iter()
                        .for_each(|&at| add_scaled(&mut by_state[usize::from(at)], 1.0, &share));
                },
            );
        }
    }
}
