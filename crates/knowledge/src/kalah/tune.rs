//! Fitting the [`Tuning`] of the ordering and the [`Sizing`] of the database, by coordinate descent
//! on the work of solving random boards of six pits.

use std::cell::RefCell;
use std::sync::Arc;

use plyscope_core::cpu::{Avx2, Cpu, Portable};
use plyscope_core::{Event, Game, Monitor, Result};
use plyscope_rules::kalah::{Kalah, Position, Rule};
use plyscope_solvers::Solver;
use plyscope_solvers::alpha_beta::AlphaBeta;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::Variant;
use super::database::Database;
use super::index::Index;
use super::ordering::{Guide, Tuning};
use super::sizing::Sizing;
use super::tree::Tree;
use crate::fitting::{Knob, constant, descend, mean_nodes};

const VARIANT: Variant = Variant { pits: 6, rule: Rule::CaptureEmpty, misere: false };
const TABLE_BYTES: usize = 512 << 20;
/// Building this many entries of the database takes about as long as a node.
const ENTRIES_A_NODE: f64 = 50.0;
/// The ordering's boards: how many, their seeds, and those of the database.
const ORDERED: (usize, u8, usize) = (24, 42, 14);
/// The sizing's boards: how many have each number of seeds.
const SIZED: [(usize, u8); 4] = [(24, 34), (12, 40), (6, 46), (3, 52)];

const ORDERING_KNOBS: [Knob<Tuning>; 8] = [
    |it, way| it.look_from += 0.5 * way as f32,
    |it, way| it.plies_a_log_cost += 0.25 * way as f32,
    |it, way| it.close_ranks += 100 * way,
    |it, way| it.least_refined += 0.5 * way as f32,
    |it, way| it.hopeless += way as f32,
    |it, way| it.cost_weight = hundredths(it.cost_weight, 10 * way),
    |it, way| it.odds_weight = hundredths(it.odds_weight, 3 * way),
    |it, way| it.unshared = hundredths(it.unshared, 10 * way),
];
const SIZING_KNOBS: [Knob<Sizing>; 2] =
    [|it, way| it.for_48_seeds += way, |it, way| it.twelfths_a_seed += way];

fn hundredths(number: f32, more: i32) -> f32 {
    ((100.0 * number).round() + more as f32) / 100.0
}

pub(crate) fn source(seed: u64, monitor: &Monitor) -> Result<String> {
    let (tuning, sizing) = match Avx2::detect() {
        Some(cpu) => fit(cpu, seed, monitor),
        None => fit(Portable, seed, monitor),
    }?;
    let uses = "use super::ordering::Tuning;\nuse super::sizing::Sizing;\n";
    Ok([uses.into(), constant("TUNING", &tuning), constant("SIZING", &sizing)].concat())
}

fn fit<C: Cpu>(cpu: C, seed: u64, monitor: &Monitor) -> Result<(Tuning, Sizing)> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (game, index) =
        (Kalah::new(VARIANT.pits, 1, VARIANT.rule)?, Arc::new(Index::new(VARIANT.pits)));
    let mut boards = |count: usize, seeds: u8| -> Result<Vec<Position>> {
        (0..count).map(|_| board(&game, seeds, &mut random)).collect()
    };
    // The work of solving one of `boards` with a database of `seeds`, without building it.
    let work = |boards: &[Position], seeds: usize, tuning: Tuning| {
        let database = Database::build(VARIANT, &index, seeds, monitor)?;
        let tree = Tree::<u64>::new(VARIANT, Arc::clone(&index), database);
        let guide = Guide { tuning, look_ahead_nodes: 1, ..Guide::new(tree, VARIANT, seeds, cpu) };
        let solver = Solver::with_engine(&game, Box::new(AlphaBeta::new(guide, TABLE_BYTES)?))?;
        mean_nodes(boards, monitor, |board| solver.value(board, monitor).map(drop))
    };

    monitor.report(Event::Stage("the ordering"));
    let (count, seeds, stored) = ORDERED;
    let ordered = boards(count, seeds)?;
    let cost = |tuning: &Tuning| work(&ordered, stored, *tuning);
    let tuning = descend(Tuning::START, &ORDERING_KNOBS, 2, cost, monitor)?;

    monitor.report(Event::Stage("the size of the database"));
    let sized = SIZED.map(|(count, seeds)| boards(count, seeds));
    let sized = sized.into_iter().collect::<Result<Vec<_>>>()?;
    let known = RefCell::new(FxHashMap::default());
    let cost = |sizing: &Sizing| {
        let mut product = 1.0;
        for (boards, (_, seeds)) in sized.iter().zip(SIZED) {
            let stored = sizing.wanted(VARIANT.rule, seeds);
            if !known.borrow().contains_key(&(seeds, stored)) {
                let building = index.end(stored) as f64 / ENTRIES_A_NODE;
                known
                    .borrow_mut()
                    .insert((seeds, stored), building + work(boards, stored, tuning)?);
            }
            product *= known.borrow()[&(seeds, stored)];
        }
        Ok(product.powf(1.0 / SIZED.len() as f64))
    };
    let start = Sizing { for_48_seeds: 16, twelfths_a_seed: 6 };
    Ok((tuning, descend(start, &SIZING_KNOBS, 2, cost, monitor)?))
}

/// A board with each of its `seeds` in a random pit.
fn board(game: &Kalah, seeds: u8, random: &mut ChaCha8Rng) -> Result<Position> {
    let mut rows = [[0_u8; VARIANT.pits + 1]; 2];
    for _ in 0..seeds {
        rows[usize::from(random.random::<bool>())]
            [random.random_range(0..VARIANT.pits as u32) as usize] += 1;
    }
    game.parse_position(&rows.map(|row| row.map(|pit| pit.to_string()).join(",")).join("/"))
}
