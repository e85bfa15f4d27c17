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

const PITS: usize = 6;
const TABLE_BYTES: usize = 512 << 20;
/// Building this many entries of the database takes about as long as a node.
const ENTRIES_A_NODE: f64 = 50.0;

/// What one set of numbers is fitted on.
struct Family {
    /// What the names of its constants start with.
    prefix: &'static str,
    rule: Rule,
    /// The ordering's boards: how many, their seeds, and those of the database.
    ordered: (usize, u8, usize),
    /// The sizing's boards: how many have each number of seeds.
    sized: [(usize, u8); 4],
    start: Sizing,
}

/// Without captures a game is longer, so Simple-Kalah's boards have fewer seeds.
const FAMILIES: [Family; 2] = [
    Family {
        prefix: "",
        rule: Rule::CaptureEmpty,
        ordered: (24, 42, 14),
        sized: [(24, 34), (12, 40), (6, 46), (3, 52)],
        start: Sizing { for_48_seeds: 16, twelfths_a_seed: 6 },
    },
    Family {
        prefix: "SIMPLE_",
        rule: Rule::Simple,
        ordered: (24, 34, 12),
        sized: [(24, 26), (12, 31), (6, 36), (3, 41)],
        start: Sizing { for_48_seeds: 18, twelfths_a_seed: 8 },
    },
];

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
    let mut source = String::from("use super::ordering::Tuning;\nuse super::sizing::Sizing;\n");
    for family in &FAMILIES {
        let (tuning, sizing) = match Avx2::detect() {
            Some(cpu) => fit(cpu, family, seed, monitor),
            None => fit(Portable, family, seed, monitor),
        }?;
        source += &constant(&format!("{}TUNING", family.prefix), &tuning);
        source += &constant(&format!("{}SIZING", family.prefix), &sizing);
    }
    Ok(source)
}

fn fit<C: Cpu>(cpu: C, family: &Family, seed: u64, monitor: &Monitor) -> Result<(Tuning, Sizing)> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let variant = Variant { pits: PITS, rule: family.rule, misere: false };
    let (game, index) = (Kalah::new(PITS, 1, family.rule)?, Arc::new(Index::new(PITS)));
    let mut boards = |count: usize, seeds: u8| -> Result<Vec<Position>> {
        (0..count).map(|_| board(&game, seeds, &mut random)).collect()
    };
    // The work of solving one of `boards` with a database of `seeds`, without building it.
    let work = |boards: &[Position], seeds: usize, tuning: Tuning| {
        let database = Database::build(variant, &index, seeds, monitor)?;
        let tree = Tree::<u64>::new(variant, Arc::clone(&index), database);
        let guide = Guide { tuning, look_ahead_nodes: 1, ..Guide::new(tree, variant, seeds, cpu) };
        let solver = Solver::with_engine(&game, Box::new(AlphaBeta::new(guide, TABLE_BYTES)?))?;
        mean_nodes(boards, monitor, |board| solver.value(board, monitor).map(drop))
    };

    monitor.report(Event::Stage("the ordering"));
    let (count, seeds, stored) = family.ordered;
    let ordered = boards(count, seeds)?;
    let cost = |tuning: &Tuning| work(&ordered, stored, *tuning);
    let tuning = descend(Tuning::START, &ORDERING_KNOBS, 2, cost, monitor)?;

    monitor.report(Event::Stage("the size of the database"));
    let sized = family.sized.map(|(count, seeds)| boards(count, seeds));
    let sized = sized.into_iter().collect::<Result<Vec<_>>>()?;
    let known = RefCell::new(FxHashMap::default());
    let cost = |sizing: &Sizing| {
        let mut product = 1.0;
        for (boards, (_, seeds)) in sized.iter().zip(family.sized) {
            let stored = sizing.wanted(seeds);
            if !known.borrow().contains_key(&(seeds, stored)) {
                let building = index.end(stored) as f64 / ENTRIES_A_NODE;
                known
                    .borrow_mut()
                    .insert((seeds, stored), building + work(boards, stored, tuning)?);
            }
            product *= known.borrow()[&(seeds, stored)];
        }
        Ok(product.powf(1.0 / sized.len() as f64))
    };
    Ok((tuning, descend(family.start, &SIZING_KNOBS, 2, cost, monitor)?))
}

/// A board with each of its `seeds` in a random pit.
fn board(game: &Kalah, seeds: u8, random: &mut ChaCha8Rng) -> Result<Position> {
    let mut rows = [[0_u8; PITS + 1]; 2];
    for _ in 0..seeds {
        rows[usize::from(random.random::<bool>())][random.random_range(0..PITS as u32) as usize] +=
            1;
    }
    game.parse_position(&rows.map(|row| row.map(|pit| pit.to_string()).join(",")).join("/"))
}
