//! The network that ranks moves and estimates proofs. It bears on the time of a search only.
//!
//! Each empty cell has a state of [`WIDTH`] numbers, made from its features. A layer adds to it what
//! it makes of the state itself, of the mean state in each of its relations, and of the mean and the
//! largest states on the board. The weights are rows of `WIDTH` numbers:
//!
//! ```text
//! | FEATURES | layer: NEAR * WIDTH, 2 * WIDTH, a bias | ... LAYERS in all | OUTPUTS |
//! ```
//!
//! Sums have a fixed order and nothing is fused, so every processor gives the same numbers.

use std::array::from_fn;
use std::sync::{Arc, LazyLock};

use super::graph::{FEATURES, Graph, RELATIONS};

pub(super) const WIDTH: usize = 24;
pub(super) const LAYERS: usize = 4;
/// The states that a layer reads for one cell: its own, and a mean for each relation.
pub(super) const NEAR: usize = 1 + RELATIONS;
pub(super) const LAYER_ROWS: usize = (NEAR + 2) * WIDTH + 1;
pub(super) const FIRST_OUTPUT: usize = FEATURES + LAYERS * LAYER_ROWS;
#[cfg(any(test, feature = "train"))]
pub(super) const ROWS: usize = FIRST_OUTPUT + 5;

pub(super) type Row = [f32; WIDTH];

/// The outputs, as rows after the layers. The first two are read from a move's state, and the rest
/// from the mean state.
#[derive(Clone, Copy)]
pub(super) enum Output {
    /// The logit that the move is the one that wins.
    Wins,
    /// The logit of its share in the proof of a loss.
    Resists,
    /// The log-odds that the mover wins.
    LogOdds,
    /// The log of the size of the proof, if the mover wins and if not.
    SizeOfWin,
    SizeOfLoss,
}

#[derive(Clone)]
pub(super) struct Network {
    pub(super) rows: Vec<Row>,
}

/// The weights that the example `train-hex` writes.
pub(super) static TRAINED: LazyLock<Arc<Network>> = LazyLock::new(|| {
    let numbers = include_bytes!("network.bin").as_chunks().0;
    let rows = numbers.as_chunks().0.iter().map(|row| row.map(f32::from_le_bytes));
    Arc::new(Network { rows: rows.collect() })
});

/// What a layer read, which training needs again.
#[derive(Default)]
pub(super) struct Reading {
    pub(super) near: Vec<[Row; NEAR]>,
    /// The mean and the largest.
    pub(super) pooled: [Row; 2],
}

/// The network's states for one graph.
#[derive(Default)]
pub(super) struct Pass {
    pub(super) readings: [Reading; LAYERS],
    /// The cells' states after the last layer, and their mean.
    pub(super) states: Vec<Row>,
    pub(super) mean: Row,
}

#[inline(always)]
pub(super) fn add_scaled(sum: &mut Row, factor: f32, row: &Row) {
    *sum = from_fn(|at| sum[at] + factor * row[at]);
}

/// For each list of `factors`, `start` plus each of `rows` times its factor. Lists that go together
/// share the loads of the rows, and their additions need not wait for each other.
#[inline(always)]
pub(super) fn combine<const N: usize, const K: usize>(
    start: Row,
    factors: [&[f32; K]; N],
    rows: &[Row],
) -> [Row; N] {
    let mut sums = [start; N];
    for (at, row) in rows[..K].iter().enumerate() {
        for list in 0..N {
            add_scaled(&mut sums[list], factors[list][at], row);
        }
    }
    sums
}

/// Calls `each` with every index of `inputs` and its [`combine`].
#[inline(always)]
pub(super) fn combine_each<const K: usize>(
    start: Row,
    inputs: &[[f32; K]],
    rows: &[Row],
    mut each: impl FnMut(usize, &Row),
) {
    const TOGETHER: usize = 3;
    for first in (0..inputs.len()).step_by(TOGETHER) {
        let lists = from_fn::<_, TOGETHER, _>(|at| &inputs[(first + at).min(inputs.len() - 1)]);
        let sums = combine(start, lists, rows);
        (first..inputs.len()).zip(&sums).for_each(|(at, sum)| each(at, sum));
    }
}

#[inline(always)]
fn larger(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}

#[inline(always)]
fn add_positive(state: &mut Row, sum: &Row) {
    *state = from_fn(|at| state[at] + larger(sum[at], 0.0));
}

#[inline(always)]
fn mean<'a>(states: impl ExactSizeIterator<Item = &'a Row>) -> Row {
    let (mut sum, share) = ([0.0; WIDTH], 1.0 / states.len().max(1) as f32);
    for state in states {
        sum = from_fn(|at| sum[at] + state[at]);
    }
    from_fn(|at| sum[at] * share)
}

impl Network {
    #[cfg(any(test, feature = "train"))]
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        self.rows.as_flattened().iter().flat_map(|weight| weight.to_le_bytes()).collect()
    }

    #[inline(always)]
    pub(super) fn run(&self, graph: &Graph, pass: &mut Pass) {
        let (first, layers) = self.rows[..FIRST_OUTPUT].split_at(FEATURES);
        let states = &mut pass.states;
        states.clear();
        states.resize(graph.cells.len(), [0.0; WIDTH]);
        combine_each(
            [0.0; WIDTH],
            &graph.features,
            first,
            #[inline(always)]
            |place, sum| add_positive(&mut states[place], sum),
        );
        for (rows, reading) in layers.as_chunks::<LAYER_ROWS>().0.iter().zip(&mut pass.readings) {
            reading.near.resize(states.len(), [[0.0; WIDTH]; NEAR]);
            let mut largest = [0.0; WIDTH];
            for (place, (near, state)) in reading.near.iter_mut().zip(&*states).enumerate() {
                near[0] = *state;
                for (relation, heard) in near[1..].iter_mut().enumerate() {
                    let related = graph.related(place, relation).iter();
                    *heard = mean(related.map(|&other| &states[usize::from(other)]));
                }
                largest = from_fn(|at| larger(state[at], largest[at]));
            }
            reading.pooled = [mean(states.iter()), largest];
            let (of_near, of_pooled) = rows.split_at(NEAR * WIDTH);
            let pooled = &reading.pooled.as_flattened().as_chunks::<{ 2 * WIDTH }>().0[0];
            let [shared] = combine(rows[LAYER_ROWS - 1], [pooled], of_pooled);
            let near = reading.near.as_flattened().as_flattened().as_chunks::<{ NEAR * WIDTH }>().0;
            combine_each(
                shared,
                near,
                of_near,
                #[inline(always)]
                |place, sum| add_positive(&mut states[place], sum),
            );
        }
        pass.mean = mean(states.iter());
    }

    #[inline(always)]
    pub(super) fn read(&self, output: Output, state: &Row) -> f32 {
        let weights = &self.rows[FIRST_OUTPUT + output as usize];
        weights.iter().zip(state).map(|(weight, number)| weight * number).sum()
    }
}
