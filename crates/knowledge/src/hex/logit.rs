//! The conditional logit: each option is chosen in proportion to e to the power of its score.

/// Steps of gradient ascent, by Adam, and the size of the first.
const STEPS: u32 = 1500;
const RATE: f64 = 0.1;
/// Weights are rounded to this many parts of 1, so that the last bits of `exp` do not show.
const PARTS: f64 = 64.0;
/// How hard weights are pulled to 0, against the mean log-likelihood.
const DECAY: f64 = 1e-4;

/// The features of some options, and whether each would be right to choose.
pub(super) struct Choice<const N: usize> {
    pub(super) options: Vec<[f32; N]>,
    pub(super) right: Vec<bool>,
    /// What it counts for among the choices.
    pub(super) weight: f64,
}

/// The weights of the score that makes a right choice likeliest.
pub(super) fn fit<const N: usize>(choices: &[Choice<N>]) -> [f32; N] {
    let (mut weights, mut means, mut squares) = ([0.0_f64; N], [0.0; N], [0.0; N]);
    let total: f64 = choices.iter().map(|choice| choice.weight).sum();
    for step in 0..STEPS {
        let mut gradient = [0.0; N];
        for choice in choices.iter().filter(|choice| choice.right.contains(&true)) {
            let [right, all] =
                [true, false].map(|only_right| expected(choice, &weights, only_right));
            (0..N).for_each(|at| gradient[at] += (right[at] - all[at]) * choice.weight / total);
        }
        let rate = RATE * f64::from(STEPS - step) / f64::from(STEPS);
        for at in 0..N {
            let slope = gradient[at] - DECAY * weights[at];
            means[at] += 0.1 * (slope - means[at]);
            squares[at] += 0.01 * (slope * slope - squares[at]);
            weights[at] += rate * means[at] / (squares[at].sqrt() + 1e-9);
        }
    }
    weights.map(|weight| ((weight * PARTS).round() / PARTS) as f32)
}

/// The mean features of the option that is chosen, among all or among the right ones.
fn expected<const N: usize>(choice: &Choice<N>, weights: &[f64; N], only_right: bool) -> [f64; N] {
    let (mut sums, mut total) = ([0.0; N], 0.0);
    for (features, &is_right) in choice.options.iter().zip(&choice.right) {
        if is_right || !only_right {
            let odds = (0..N).map(|at| weights[at] * f64::from(features[at])).sum::<f64>().exp();
            (0..N).for_each(|at| sums[at] += odds * f64::from(features[at]));
            total += odds;
        }
    }
    sums.map(|sum| sum / total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_comes_out_as_the_log_of_the_odds() {
        let choice =
            |first| Choice { options: vec![[1.0], [0.0]], right: vec![first, !first], weight: 1.0 };
        let [weight] = fit(&[true, true, true, false].map(choice));
        assert!((weight - 3_f32.ln()).abs() < 0.02, "{weight}");
    }
}
