//! The workloads behind every benchmark. Each is seeded, runs on one thread, and takes some tens
//! of milliseconds. `scripts/check-budgets` holds them to `budgets.toml`.

mod heaps;

use std::hint::black_box;

use plyscope_catalog::AnyGame;
use plyscope_core::conformance::random_line;
use plyscope_core::{Game, Line, Monitor, Random, Result};
use plyscope_play::{Settings, Strategy, Training};
use plyscope_solvers::{Resources, Solver};
use plyscope_sums::Forms;

const MEMORY: usize = 64 << 20;
const SEED: u64 = 1;

/// Work that is ready to run, and returns the number of nodes that it visited.
pub type Run = Box<dyn Fn() -> Result<u64>>;

/// What a workload does.
#[derive(Clone, Copy)]
enum Work {
    /// Counts move sequences of this depth.
    Perft(&'static str, u32),
    /// Solves this many positions, each after this many random moves.
    Solve(&'static str, u64, usize),
    /// Values every opening.
    Analyze(&'static str),
    /// Finds the canonical form, which in an impartial game is the nim-value.
    Form(&'static str),
    /// Solves for three or more players.
    MaxN(&'static str),
    /// Solves every position, and measures the tree and all optimal lines.
    Measures(&'static str),
    /// Builds the tablebase of this position.
    Tablebase(&'static str, &'static str),
    /// Plays this many games at this look-ahead.
    SelfPlay(&'static str, u64, u32),
    /// Plays this many games with the default player's search, at this effort.
    Effort(&'static str, u64, u32),
    /// Learns an evaluation from this many games.
    Learn(&'static str, u64),
    /// Plays this many random games.
    Playouts(&'static str, u64),
    /// Solves a game whose nodes cost next to nothing but their table entries.
    Table,
    /// Runs none of our code, to show how fast the machine is today.
    Reference,
}

/// The spec of a rules file among the examples.
macro_rules! example {
    ($spec:literal) => {
        concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/rules/", $spec)
    };
}

const WORKLOADS: &[(&str, Work)] = &[
    ("reference", Work::Reference),
    ("rules_mnk", Work::Perft("mnk:5x5,k=4", 5)),
    ("rules_hex", Work::Perft("hex:5x5", 5)),
    ("rules_othello", Work::Perft("othello:8x8", 9)),
    ("rules_kalah", Work::Perft("kalah:6x4", 9)),
    ("rules_voronoi", Work::SelfPlay("voronoi:9x9,rounds=8", 200, 0)),
    ("rules_shogi", Work::Perft("shogi", 4)),
    ("rules_chu", Work::Perft("chu", 4)),
    ("table", Work::Table),
    ("solve_mnk_misere", Work::Solve("mnk:4x5,k=4,misere", 1, 1)),
    ("solve_mnk", Work::Solve("mnk:5x5,k=4", 1, 3)),
    ("solve_hex", Work::Solve("hex:7x7", 4, 4)),
    ("solve_hex_misere", Work::Solve("hex:6x6,misere", 2, 5)),
    ("solve_othello", Work::Solve("othello:8x8", 3, 42)),
    ("solve_othello_misere", Work::Solve("othello:6x6,misere,empties=ignored", 3, 14)),
    ("solve_kalah", Work::Solve("kalah:5x4", 1, 0)),
    ("solve_simple_kalah", Work::Solve("simple-kalah:4x4", 1, 0)),
    ("solve_voronoi", Work::Analyze("voronoi:8x7,rounds=3")),
    ("solve_max_n", Work::MaxN("voronoi:4x4,rounds=2,players=3")),
    ("measures", Work::Measures("mnk:3x4,k=3")),
    ("file_connect_four", Work::Solve("connect-four:5x5", 1, 0)),
    ("file_dominoes", Work::Solve("domineering:6x8", 1, 0)),
    ("file_breakthrough", Work::Solve("breakthrough:5x4", 1, 0)),
    ("file_clobber", Work::Solve("clobber:4x5", 1, 0)),
    ("file_two_endings", Work::Solve(example!("connect-four-or-square.toml:5x6"), 1, 0)),
    ("file_stacks_misere", Work::Solve("connect-four:5x6,misere", 1, 0)),
    ("file_race_misere", Work::Solve("breakthrough:6x3,misere", 1, 0)),
    ("file_zones", Work::Solve("y:7", 1, 0)),
    ("file_scored", Work::Solve(example!("othello.toml:6x6"), 2, 18)),
    ("file_repeat", Work::Solve(example!("konane.toml:5x6"), 1, 0)),
    ("file_banked", Work::Solve(example!("dots-and-boxes.toml:5x7"), 1, 0)),
    ("file_seeds", Work::Solve("kalah-rules:5x3", 1, 0)),
    ("file_players", Work::MaxN(example!("rolit.toml:4x4"))),
    ("sums_impartial", Work::Form("cram:4x7")),
    ("sums_strip", Work::Form(example!("kayles.toml:1x150"))),
    ("sums_partisan", Work::Solve("clobber:2x13", 1, 0)),
    ("sums_liberties", Work::Solve("nogo:1x22", 1, 0)),
    ("sums_forms", Work::Form("domineering:4x6")),
    ("playouts_connect_four", Work::Playouts("connect-four", 50_000)),
    ("playouts_breakthrough", Work::Playouts("breakthrough", 5000)),
    ("playouts_amazons", Work::Playouts("amazons", 200)),
    ("playouts_slides", Work::Playouts(example!("othello.toml"), 10_000)),
    ("playouts_floods", Work::Playouts(example!("hex.toml"), 15_000)),
    ("playouts_repeat", Work::Playouts(example!("checkers.toml"), 8000)),
    ("playouts_wide", Work::Playouts(example!("mnk.toml:15x15,k=5"), 10_000)),
    ("playouts_seeds", Work::Playouts(example!("dakon.toml"), 5000)),
    ("count_least", Work::Perft(example!("international-draughts.toml"), 7)),
    ("count_repeat", Work::Perft(example!("konane.toml"), 10)),
    ("count_slides", Work::Perft("amazons:6x6", 3)),
    ("retrograde_ranked", Work::Tablebase("dobutsu", "1l1/1c1/1C1/EL1 b -")),
    ("retrograde_listed", Work::Tablebase("dobutsu:misere", "1l1/3/1C1/1L1 b -")),
    ("retrograde_layered", Work::Tablebase(example!("quixo.toml:3x4"), "------------ X")),
    ("retrograde_seeds", Work::Tablebase("oware:3x2", "2,2,2,0/2,2,2,0")),
    ("selfplay_othello", Work::SelfPlay("othello:8x8", 2000, 0)),
    ("selfplay_hex", Work::SelfPlay("hex:11x11", 2000, 0)),
    ("selfplay_chu", Work::SelfPlay("chu:rules=8", 2, 1)),
    ("selfplay_shogi", Work::SelfPlay("shogi", 1, 3)),
    ("effort_hex", Work::Effort("hex:7x7", 2, 25)),
    ("effort_breakthrough", Work::Effort("breakthrough:6x6", 2, 25)),
    ("learn_hex", Work::Learn("hex:7x7", 1000)),
];

/// The name of every workload.
pub fn names() -> impl Iterator<Item = &'static str> {
    WORKLOADS.iter().map(|&(name, _)| name)
}

/// Sets a workload up, and makes the calling thread rayon's only one.
pub fn prepare(name: &str) -> Run {
    // Only the first call can build the pool; later ones find it there.
    let _ = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global();
    let (_, work) = *WORKLOADS.iter().find(|(known, _)| *known == name).expect("a workload's name");
    match work {
        Work::Perft(spec, depth) => {
            on(spec, move |game| Ok(game.count_sequences(&game.start(), depth)))
        }
        Work::Solve(spec, count, plies) => on(spec, move |game| solve(game, count, plies)),
        Work::Analyze(spec) => on(spec, analyze),
        Work::Form(spec) => on(spec, |game| {
            let (mut forms, resources) = (Forms::new(MEMORY), Resources::new(MEMORY));
            counted(|monitor| game.regions(&game.start(), &mut forms, &resources, monitor))
        }),
        Work::MaxN(spec) => on(spec, |game| {
            counted(|monitor| game.max_n(&game.start(), &Resources::new(MEMORY), monitor))
        }),
        Work::Measures(spec) => on(spec, |game| {
            counted(|monitor| game.exact_measures(&game.start(), usize::MAX, MEMORY, monitor))
        }),
        Work::SelfPlay(spec, games, depth) => {
            on(spec, move |game| self_play(game, games, Strategy::Depth(depth)))
        }
        Work::Effort(spec, games, effort) => {
            on(spec, move |game| self_play(game, games, Strategy::Effort(effort)))
        }
        Work::Learn(spec, games) => on(spec, move |game| {
            let start = game.cursor(&Line::new(game.start()));
            counted(|monitor| Training { games, lambda: 0.7, seed: SEED }.run(&*start, monitor))
        }),
        Work::Playouts(spec, games) => on(spec, move |game| Ok(playouts(game, games))),
        Work::Tablebase(spec, root) => Box::new(move || tablebase(spec, root)),
        Work::Table => Box::new(table),
        Work::Reference => Box::new(|| Ok(reference())),
    }
}

fn on(spec: &str, work: impl Fn(&AnyGame) -> Result<u64> + 'static) -> Run {
    let game = plyscope_catalog::open(spec).expect("a valid spec");
    Box::new(move || work(&game))
}

fn counted<T>(work: impl FnOnce(&Monitor) -> Result<T>) -> Result<u64> {
    let monitor = Monitor::default();
    black_box(work(&monitor)?);
    Ok(monitor.nodes())
}

fn solve(game: &AnyGame, count: u64, plies: usize) -> Result<u64> {
    counted(|monitor| {
        (0..count).try_for_each(|index| {
            let line = random_line(game, SEED + index, plies);
            game.solver(line.last(), &Resources::new(MEMORY), monitor)?
                .solve(line.last(), monitor)
                .map(drop)
        })
    })
}

fn analyze(game: &AnyGame) -> Result<u64> {
    let start = game.start();
    counted(|monitor| {
        game.solver(&start, &Resources::new(MEMORY), monitor)?.analyze(&start, monitor)
    })
}

fn self_play(game: &AnyGame, games: u64, player: Strategy) -> Result<u64> {
    let settings = Settings::new(player, SEED);
    counted(|monitor| game.self_play(&settings)?.play(0..games, monitor))
}

fn playouts(game: &AnyGame, games: u64) -> u64 {
    let (start, mut random) = (game.start(), Random::new(SEED));
    (0..games).map(|_| game.playout(&start, usize::MAX, &mut random).1 as u64).sum()
}

/// A game holds on to its tables, so each run opens it anew.
fn tablebase(spec: &str, root: &str) -> Result<u64> {
    let game = plyscope_catalog::open(spec)?;
    counted(|monitor| game.tablebase(&game.parse_position(root)?, &Resources::new(MEMORY), monitor))
}

fn table() -> Result<u64> {
    let game = heaps::Heaps;
    counted(|monitor| Solver::new(&game, &Resources::new(MEMORY))?.value(&game.start(), monitor))
}

/// Sorts scrambled numbers: branches, arithmetic and cache misses, much as a search has.
fn reference() -> u64 {
    let scramble =
        |number: &u64| Some(number.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23) ^ 1);
    let mut numbers: Vec<u64> =
        std::iter::successors(Some(black_box(SEED)), scramble).take(1 << 20).collect();
    numbers.sort_unstable();
    black_box(&numbers).len() as u64
}
