//! Written by the example `fit-search`, for hex with seed 1.

use super::ranking::Weights;

#[rustfmt::skip]
pub(super) const WEIGHTS: Weights = Weights {
    of_move: [
        2.65625,
        2.25,
        0.796875,
        0.515625,
        2.1875,
        -0.125,
        -1.078125,
        0.34375,
        -0.40625,
        -1.046875,
        -0.15625,
        -0.1875,
        0.5,
        0.546875,
        0.375,
        0.28125,
        0.453125,
        -0.421875,
        0.875,
    ],
    hint: 1.0,
    of_node: [
        2.265625,
        0.34375,
        2.09375,
        -0.65625,
        -2.890625,
        -0.84375,
        -0.53125,
        -0.5,
        0.390625,
        0.34375,
    ],
    proof: 0.125,
    disproof: 0.25,
    breadth: 1.0,
    bias: 0.0,
};
