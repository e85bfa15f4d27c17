//! Fits the constants of the learnt order, on seeded random rules:
//!
//! ```sh
//! cargo test -p plyscope-rulebook --lib fit_the_order -- --ignored --nocapture
//! ```

use std::time::Duration;

use plyscope_core::conformance::random_line;
use plyscope_core::{Game, Monitor, Random};
use plyscope_solvers::Solver;
use plyscope_solvers::alpha_beta::AlphaBeta;

use super::forms::Dice;
use super::{compile, narrow};
use crate::knowledge::{General, Tuning};
use crate::{Position, Rulebook};

const GAMES: usize = 24;
/// A position is taken once its solve with the first constants has this many nodes.
const NODES: u64 = 25_000;
/// A solve is given up here, and counts as this many.
const MAX_NODES: u64 = 16 * NODES;
const FITTED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/knowledge/general/fitted.rs");

impl Dice {
    fn rules(&mut self) -> String {
        let (rows, columns) = (self.among(5..=7), self.among(4..=6));
        let grid = self.one_of(&["squares", "squares", "hexagons"]);
        let ways = self.one_of(&[
            "orthogonal",
            "adjacent",
            "leap(1, 2)",
            "horizontal | forward",
            "diagonal",
        ]);
        let ahead =
            self.one_of(&["forward", "forward_diagonal", "forward | dir(by_side(1, -1), 1)"]);
        let mixed = "put(first, cells((row + column) % 2 == 0)); put(second, empty - b2 - c3)";
        let apart = "put(first, row(1) | b2 | c2); put(second, row(rows) | cell(rows - 1, 2) | cell(rows - 1, 3))";
        let (setup, play) = match self.among(0..=6) {
            0 => ("", "pick x in empty - step(theirs, W); put(mine, x)"),
            1 => ("", "pick x in empty; put(mine, x); flip(step(x, W) & theirs)"),
            2 => (
                apart,
                "pick x in empty & step(mine, W); put(mine, x); flip(step(x, orthogonal) & theirs)",
            ),
            3 => (mixed, "pick w in mine; pick x in step(w, W) & theirs; move(w, x)"),
            4 => (
                apart,
                "pick w in mine; pick x in step(w, A) & empty | step(w, W) & theirs; move(w, x)",
            ),
            5 => (apart, "pick w in mine; pick x in step(w, W) & empty; move(w, x); put(wall, w)"),
            _ => (
                mixed,
                "pick w in mine; pick x in slide(w, W) | step(w, W) & theirs; require step(x, adjacent) & theirs; pick y in step(x, adjacent) & theirs; remove(y); move(w, x)",
            ),
        };
        let pieces = if play.contains("wall") { "[pieces]\nwall = '@'" } else { "" };
        let end = self.one_of(&[
            "",
            "",
            "no-move = 'score count(mine) - count(theirs)'",
            "far = 'win if mine & edge(forward) and player < count(mine & edge(forward))'",
            "row = 'win if line(mine - border, 3)'",
            "span = 'win if connects(mine, edge(up), edge(down))'",
        ]);
        let play = play.replace('W', &format!("({ways})")).replace('A', &format!("({ahead})"));
        format!(
            "format = 1\n[board]\ngrid = '{grid}'\nsize = '{rows}x{columns}'\nsetup = '{setup}'\n\
             {pieces}\n[moves]\nplay = '{play}'\n[end]\n{end}"
        )
    }
}

fn nodes(game: &Rulebook<u64>, position: &Position<u64>, tuning: Tuning) -> u64 {
    let engine = AlphaBeta::new(General::new(game, tuning), 16 << 20).unwrap();
    let monitor = Monitor::default();
    let solver = Solver::with_engine(game, Box::new(engine)).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !monitor.is_stopped() && monitor.nodes() < MAX_NODES {
                std::thread::sleep(Duration::from_millis(2));
            }
            monitor.stop();
        });
        solver.bounds(position, &monitor).unwrap();
        monitor.stop();
    });
    monitor.nodes().min(MAX_NODES)
}

/// For each seed, the last position of a random game that is hard enough and not far harder.
fn problems(seeds: std::ops::RangeFrom<u64>) -> Vec<(Rulebook<u64>, Position<u64>)> {
    let problem = |seed| {
        let game = narrow(compile(&Dice(Random::new(seed)).rules(), seed % 3 == 0).unwrap());
        (!game.can_recur()).then_some(())?;
        let line = random_line(&game, seed, 1000);
        let sized = |position: &Position<u64>| (*position, nodes(&game, position, Tuning::FIRST));
        let (position, size) =
            line.positions().iter().rev().map(sized).find(|found| found.1 >= NODES)?;
        (2 * size < MAX_NODES && game.score(&position).is_none()).then_some((game, position))
    };
    seeds.filter_map(problem).take(GAMES).collect()
}

/// The geometric mean of the nodes.
fn cost(problems: &[(Rulebook<u64>, Position<u64>)], tuning: Tuning) -> f64 {
    let logs = problems.iter().map(|(game, position)| (nodes(game, position, tuning) as f64).ln());
    (logs.sum::<f64>() / problems.len() as f64).exp()
}

/// Doubles or halves one constant at a time, while that saves a fiftieth of the nodes.
fn fit(problems: &[(Rulebook<u64>, Position<u64>)]) -> Tuning {
    let mut best = (cost(problems, Tuning::FIRST), Tuning::FIRST);
    for index in 0..best.1.constants_mut().len() {
        for factor in [2.0, 0.5] {
            let before = best.0;
            loop {
                let mut tuning = best.1;
                *tuning.constants_mut()[index] *= factor;
                let nodes = cost(problems, tuning);
                if nodes > 0.98 * best.0 {
                    break;
                }
                best = (nodes, tuning);
                println!("{nodes:.0} nodes: {tuning:?}");
            }
            if best.0 < before {
                break;
            }
        }
    }
    best.1
}

#[test]
#[ignore = "rewrites a source file"]
fn fit_the_order() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let tuning = fit(&problems(0..));
        println!("{tuning:?}");
        let unseen = problems(1000..);
        let unlearnt = Tuning { odds_rate: 0.0, work_rate: 0.0, killer: 0.0, ..tuning };
        let (with, without) = (cost(&unseen, tuning), cost(&unseen, unlearnt));
        println!("On other rules: {with:.0} nodes, and {without:.0} by mobility alone");
        let text = format!(
            "//! Written by `fit_the_order` in `tests/fitting.rs`.\n\nuse super::order::Tuning;\n\n\
             pub(crate) const FITTED: Tuning = {tuning:#?};\n"
        );
        std::fs::write(FITTED, text).unwrap();
        assert!(with < without, "what is learnt should pay on rules that the fit never saw");
    });
}
