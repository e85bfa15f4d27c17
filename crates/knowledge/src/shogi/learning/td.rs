//! Least-squares TD(lambda) for a logistic prediction from material.
//!
//! The first player's chance of winning is `sigmoid(values . balance)`. Every game played so far is
//! replayed until the TD(lambda) updates cancel out, so there is no step size to choose. The
//! logarithm of a value is a weighted sum of the piece's traits, so that every piece is worth
//! something, and pieces which move alike learn from each other.

/// Passes over the games at each fit. Each fit starts where the last one ended.
const PASSES: usize = 30;
/// The balances of a game share one result, so together they count as so many samples. Counted one
/// by one, they outweigh all that the traits say, and a rare piece gets the value of a few accidents.
const SAMPLES_A_GAME: f64 = 5.0;
/// The most that one pass changes a weight.
const LONGEST_STEP: f64 = 0.25;
/// Lopsided positions count for at least this much curvature, which keeps the steps short.
const LEAST_CURVATURE: f64 = 0.05;

/// One game, as the learner sees it.
pub(super) struct Episode {
    /// For each material balance that stood, in order: each piece's surplus for the first player.
    pub(super) balances: Vec<Vec<i8>>,
    /// The first player's share of the win.
    pub(super) result: f64,
}

impl Episode {
    /// What each of its balances counts for.
    fn share(&self) -> f64 {
        (SAMPLES_A_GAME / self.balances.len() as f64).min(1.0)
    }
}

pub(super) struct Learner {
    lambda: f64,
    /// What every piece is worth before any game.
    start: f64,
    /// For each trait, how much of it each piece has, scaled so that a weight near 1 is plausible.
    traits: Vec<Vec<f64>>,
    weights: Vec<f64>,
    episodes: Vec<Episode>,
}

impl Learner {
    pub(super) fn new(lambda: f64, start: f64, traits: Vec<Vec<f64>>) -> Self {
        Self { lambda, start, weights: vec![0.0; traits.len()], traits, episodes: Vec::new() }
    }

    /// Each piece's value, in log odds.
    pub(super) fn values(&self) -> Vec<f64> {
        let learnt = |piece: usize| {
            self.traits.iter().zip(&self.weights).map(move |(has, weight)| has[piece] * weight)
        };
        (0..self.traits[0].len())
            .map(|piece| self.start * learnt(piece).sum::<f64>().exp())
            .collect()
    }

    /// Adds games, and fits the weights to all the games so far.
    pub(super) fn learn(&mut self, episodes: Vec<Episode>) {
        self.episodes.extend(episodes);
        let by_piece = self.curvature();
        for _ in 0..PASSES {
            // How fast each value grows with each weight.
            let values = self.values();
            let slopes: Vec<Vec<f64>> = (self.traits.iter())
                .map(|has| has.iter().zip(&values).map(|(has, value)| has * value).collect())
                .collect();
            let row = |(index, slope): (usize, &Vec<f64>)| {
                let image: Vec<f64> = by_piece.iter().map(|row| dot(row, slope)).collect();
                let mut row: Vec<f64> = slopes.iter().map(|other| dot(other, &image)).collect();
                // The pull towards zero.
                row[index] += 1.0;
                row
            };
            let inverse = invert(slopes.iter().enumerate().map(row).collect());
            let update = self.update();
            let pull = |(slope, weight): (&Vec<f64>, &f64)| dot(slope, &update) - weight;
            let pulls: Vec<f64> = slopes.iter().zip(&self.weights).map(pull).collect();
            let steps: Vec<f64> = inverse.iter().map(|row| dot(row, &pulls)).collect();
            let longest = steps.iter().fold(LONGEST_STEP, |longest, step| step.abs().max(longest));
            for (weight, step) in self.weights.iter_mut().zip(steps) {
                *weight += step * LONGEST_STEP / longest;
            }
        }
    }

    /// The sum of the TD(lambda) updates to each value, in the forward view.
    fn update(&self) -> Vec<f64> {
        let values = self.values();
        let mut update = vec![0.0; values.len()];
        for episode in &self.episodes {
            let (mut target, share) = (episode.result, episode.share());
            for balance in episode.balances.iter().rev() {
                let prediction = predict(&values, balance);
                let error = target - prediction;
                update
                    .iter_mut()
                    .zip(balance)
                    .for_each(|(sum, &n)| *sum += share * error * f64::from(n));
                target = prediction + self.lambda * error;
            }
        }
        update
    }

    /// How fast the update falls as the values move.
    fn curvature(&self) -> Vec<Vec<f64>> {
        let values = self.values();
        let mut by_piece = vec![vec![0.0; values.len()]; values.len()];
        for (balance, share) in self
            .episodes
            .iter()
            .flat_map(|it| it.balances.iter().zip(std::iter::repeat(it.share())))
        {
            let prediction = predict(&values, balance);
            let slope = share * (prediction * (1.0 - prediction)).max(LEAST_CURVATURE);
            for (row, &own) in by_piece.iter_mut().zip(balance).filter(|(_, own)| **own != 0) {
                let own = slope * f64::from(own);
                row.iter_mut().zip(balance).for_each(|(sum, &n)| *sum += own * f64::from(n));
            }
        }
        by_piece
    }
}

fn predict(values: &[f64], balance: &[i8]) -> f64 {
    let lead: f64 = values.iter().zip(balance).map(|(value, &n)| value * f64::from(n)).sum();
    1.0 / (1.0 + (-lead).exp())
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Gauss-Jordan elimination in place. A positive definite matrix needs no pivoting.
fn invert(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for step in 0..matrix.len() {
        let pivot = std::mem::replace(&mut matrix[step][step], 1.0);
        let scaled: Vec<f64> = matrix[step].iter().map(|each| each / pivot).collect();
        for row in &mut matrix {
            let factor = std::mem::take(&mut row[step]);
            row.iter_mut().zip(&scaled).for_each(|(each, by)| *each -= factor * by);
        }
        matrix[step] = scaled;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Each game holds one balance for a while, and is won with the chance that `truth` gives it.
    #[test]
    fn known_values_are_recovered_for_any_lambda() {
        let truth = [0.2, 0.5, 1.1];
        for lambda in [0.0, 0.8, 1.0] {
            let mut random = ChaCha8Rng::seed_from_u64(5);
            let mut episode = || {
                let balance: Vec<i8> = truth.iter().map(|_| random.random_range(-2..=2)).collect();
                let result = f64::from(random.random_bool(predict(&truth, &balance)));
                Episode { balances: vec![balance; 3], result }
            };
            let own = (0..3).map(|piece| (0..3).map(|other| f64::from(piece == other)).collect());
            let mut learner = Learner::new(lambda, 0.3, own.chain([vec![1.0; 3]]).collect());
            for _ in 0..4 {
                learner.learn((0..2000).map(|_| episode()).collect());
            }
            for (learnt, truth) in learner.values().iter().zip(truth) {
                assert!((learnt - truth).abs() < 0.06, "{learnt} for {truth} at {lambda}");
            }
        }
    }
}
