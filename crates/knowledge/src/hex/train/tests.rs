use plyscope_core::Game;
use plyscope_solvers::Engine;
use plyscope_solvers::proof_number::ProofNumber;

use super::samples::size;
use super::*;
use crate::hex::network::{Output, Pass, TRAINED};

/// The loss by its definition, with exact powers and logarithms.
fn loss(network: &Network, sample: &Sample) -> f32 {
    let (graph, mut pass) = (&sample.graph, Pass::default());
    network.run(graph, &mut pass);
    let (moves, sized, sign) = if sample.is_won {
        (Output::Wins, Output::SizeOfWin, 1.0)
    } else {
        (Output::Resists, Output::SizeOfLoss, -1.0)
    };
    let logit = |place: usize| network.read(moves, &pass.states[place]);
    let total: f32 = graph.open.iter().map(|&place| logit(place).exp()).sum();
    let surprise = |&(cell, nodes): &(usize, f32)| {
        (total.ln() - logit(graph.cells.binary_search(&cell).unwrap())) * nodes
    };
    let of_moves = sample.proof.iter().map(surprise).sum::<f32>() / (size(&sample.proof) - 1.0);
    let of_outcome = (-sign * network.read(Output::LogOdds, &pass.mean)).exp().ln_1p();
    let excess = network.read(sized, &pass.mean) - size(&sample.proof).ln();
    sample.weight * (of_moves + of_outcome + gradient::SIZE_WEIGHT * excess * excess)
}

#[test]
fn the_gradient_is_the_slope_of_the_loss() {
    let (game, mut random) = (Hex::new(6, 6).unwrap(), ChaCha8Rng::seed_from_u64(3));
    let position = game.play(&game.start(), game.legal_moves(&game.start())[2]);
    let prover =
        Normal::new(&game, Portable).steered_by(TRAINED.clone(), crate::hex::fitted::TUNING);
    let samples = gather(prover, &position, 0.1, &mut random, &Monitor::default());
    let mut network = untrained(&mut random);
    network.rows[FIRST_OUTPUT..].fill_with(|| [0; WIDTH].map(|_| random.random_range(-0.2..0.2)));
    for is_won in [true, false] {
        let mut samples = samples.as_ref().unwrap().iter();
        let sample = samples.rfind(|it| it.is_won == is_won && !it.proof.is_empty()).unwrap();
        let mut gradient = Gradient::new(&network);
        gradient.add(sample);
        // Along the gradient of each block of rows, which the rough powers bend a little.
        for first in (0..ROWS).step_by(WIDTH) {
            let block = first..ROWS.min(first + WIDTH);
            let slopes = gradient.rows[block.clone()].as_flattened();
            let length = slopes.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
            let [ahead, behind] = [0.002, -0.002].map(|step| {
                let mut moved = network.clone();
                let weights = moved.rows[block.clone()].as_flattened_mut().iter_mut();
                weights.zip(slopes).for_each(|(weight, slope)| *weight += step * slope / length);
                loss(&moved, sample)
            });
            let ratio = (ahead - behind) / 0.004 / length;
            assert!((0.9..1.1).contains(&ratio), "{ratio} at row {first}");
        }
    }
}

#[test]
fn a_short_training_saves_nodes_and_the_built_in_network_saves_more() {
    let monitor = Monitor::default();
    let round = Round { starts: &[(5, 1..=2)], samples: 1000, small: 1.0, epochs: 12, rate: 0.01 };
    let networks = [&[][..], &[round]].map(|rounds| run(Portable, rounds, 2, &monitor).unwrap());
    let [blank, short] = networks.map(Arc::new);
    let game = Hex::<u64>::new(6, 6).unwrap();
    let nodes = [blank, short, TRAINED.clone()].map(|network| {
        let prover = Normal::new(&game, Portable).steered_by(network, START);
        let (search, own) = (ProofNumber::new(prover, 1 << 20).unwrap(), monitor.part(None));
        for opening in game.legal_moves(&game.start()).into_iter().take(18).step_by(2) {
            search.test(&game.play(&game.start(), opening), 1, &own).unwrap();
        }
        own.nodes()
    });
    assert!(nodes[0] > 2 * nodes[1] && nodes[1] > nodes[2], "{nodes:?}");
}
