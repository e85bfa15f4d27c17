//! Fitting the [network](super::network) by temporal differences.
//!
//! A walk starts at a random board, with a test near its likely value, and goes down the tree that
//! the search would visit. At each node the forecast is moved towards the one made from the node's
//! children, so what the database and the end of the game settle works its way up.

use std::sync::Arc;

use plyscope_core::cpu::{Avx2, Cpu, Portable};
use plyscope_core::{Error, Event, Monitor, Result};
use plyscope_rules::kalah::{Board, Row};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Variant;
use super::database::{Database, MAX_SEEDS};
use super::index::Index;
use super::model::{Example, Model};
use super::network::Network;
use super::ordering::{Children, Guide, Tuning, log_odds};
use super::tree::Tree;
use super::weights::{BUILT_IN, Weights};
use crate::rough::{chance, exp};

/// Examples that are gathered with one set of weights, and then learnt.
const ROUND_EXAMPLES: usize = 10_000;
/// The most that the database behind the walks may take.
const DATABASE_BYTES: usize = 400 << 20;
/// The most seeds that a walk starts with beyond the database's.
const MAX_HEIGHT: u8 = 38;
/// The first rate of learning. It falls to zero in a straight line.
const RATE: f32 = 0.005;
/// Added to the chance that the search tries a move, so that walks see bad moves too.
const CURIOSITY: f32 = 0.25;

/// The names of the networks that order moves, such as `kalah-6` for six pits.
pub fn ordering_names() -> impl Iterator<Item = &'static str> {
    BUILT_IN.iter().map(|weights| weights.name)
}

/// Fits one of the [networks](ordering_names) afresh, and returns its file of weights. The bytes
/// depend on the name and the seed alone; seed 1 gives those that are compiled in.
pub fn fit_ordering(name: &str, seed: u64, monitor: &Monitor) -> Result<Vec<u8>> {
    let Some(&Weights { variant, rounds, .. }) =
        BUILT_IN.iter().find(|weights| weights.name == name)
    else {
        let names = ordering_names().collect::<Vec<_>>().join(", ");
        return Err(Error::invalid(format!(
            "there is no network `{name}`; the networks are {names}"
        )));
    };
    match Avx2::detect() {
        Some(cpu) => fit(variant, rounds, seed, cpu, monitor),
        None => fit(variant, rounds, seed, Portable, monitor),
    }
}

pub(super) fn fit<C: Cpu>(
    variant: Variant,
    rounds: u32,
    seed: u64,
    cpu: C,
    monitor: &Monitor,
) -> Result<Vec<u8>> {
    let index = Arc::new(Index::new(variant.pits));
    // A short run would spend its time on a large database.
    let allowed = DATABASE_BYTES.min(4 * ROUND_EXAMPLES * rounds as usize);
    let fits = (1..=MAX_SEEDS).take_while(|&seeds| Database::bytes(&index, seeds) <= allowed);
    let most = fits.count() as u8;
    let database = Database::build(variant, &index, most.into(), monitor)?;
    let tree = Tree::new(variant, index, database);
    let mut guide = Guide { tuning: Tuning::START, ..Guide::new(tree, variant, 0, cpu) };
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut model = Model::new(variant.pits, &mut random);
    let mut examples = Vec::new();
    for round in 0..rounds {
        monitor.check()?;
        monitor.report(Event::Progress(round.into(), rounds.into()));
        guide.network = Some(Network::from_bytes(&model.to_bytes()));
        while examples.len() < ROUND_EXAMPLES {
            guide.tree.horizon = random.random_range(most / 3..=most);
            guide.assumed_horizon = guide.tree.horizon;
            cpu.run(
                #[inline(always)]
                || walk(&guide, variant.pits, &mut random, &mut examples),
            );
        }
        examples.shuffle(&mut random);
        let rate = RATE * (1.0 - round as f32 / rounds as f32);
        cpu.run(
            #[inline(always)]
            || {
                for example in examples.drain(..) {
                    model.learn(&example, rate)
                }
            },
        );
    }
    Ok(model.to_bytes())
}

#[inline(always)]
fn walk<C: Cpu>(
    guide: &Guide<u64, C>,
    pits: usize,
    random: &mut ChaCha8Rng,
    examples: &mut Vec<Example>,
) {
    let seeds = guide.tree.horizon + random.random_range(4..=MAX_HEIGHT);
    let mut rows = [0; 2];
    for _ in 0..seeds {
        let place = random.random_range(0..2 * pits as u32) as usize;
        rows[place % 2] += u64::only(place / 2, 1);
    }
    let mut node = guide.tree.node(Board { mine: rows[0], theirs: rows[1] }, seeds);
    let mut threshold = guide.likely_value(&node) + random.random_range(-5..=6);
    while guide.tree.bounds(&node).decide(threshold).is_none() {
        let mut open = Children::new();
        let target = guide.look_ahead(&node, threshold, 1, &mut open, &mut 0);
        examples.push(Example { board: node.board, task: guide.task(&node, threshold), target });

        // Children are drawn by how much of the search lies behind them.
        let (mut best, mut total, mut drawn) = (f32::MIN, 0.0, None);
        for child in &open {
            let weight = (chance(-best) + CURIOSITY) * exp(0.5 * child.node.forecast.log_cost);
            total += weight;
            if random.random::<f32>() * total <= weight {
                drawn = Some(child);
            }
            best = best.max(log_odds(child));
        }
        let Some(child) = drawn else { break };
        (node, threshold) = (child.node, child.threshold(threshold));
    }
}
