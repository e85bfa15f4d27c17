//! Solve board games exactly, and measure what a rule does to them.
//!
//! # A question
//!
//! A [`lab::Lab`] answers all that the command line does, from typed requests.
//!
//! ```
//! use plyscope::lab::{Compare, Lab};
//!
//! let lab = Lab::default();
//! let games = vec![lab.open("hex:3x3")?, lab.open("hex:3x3,misere")?];
//! let found = lab.compare(&Compare { plays: 4, ..Compare::new(games) })?;
//! assert_eq!((found.games[0].value, found.games[1].value), (Some(1), Some(-1)));
//! assert!(found.draw(&Default::default())?.svg().contains("Draw rate"));
//! # Ok::<(), plyscope::Error>(())
//! ```
//!
//! # A built-in game
//!
//! [`open`] takes the same specs as the command line. Every value is for the player to move.
//!
//! ```
//! use plyscope::{Game, Monitor, Resources};
//!
//! let game = plyscope::open("hex:4x4")?;
//! let line = plyscope::play_moves(&game, game.start(), "a1")?;
//! let monitor = Monitor::default();
//! let solver = game.solver(line.last(), &Resources::default(), &monitor)?;
//! assert_eq!(solver.value(line.last(), &monitor)?, 1);
//! assert_eq!(solver.analyze(line.last(), &monitor)?.moves.len(), 15);
//! # Ok::<(), plyscope::Error>(())
//! ```
//!
//! # A game of your own
//!
//! Implement [`Game`], and [`Solvable`] if no position can recur or [`Loopy`] if one can.
//! All the rest is generic. Add
//! its [`Family`] to a [`Catalog`] and call [`main`], and it has every command. To make it faster,
//! give the search its [`Knowledge`].
//!
//! ```
//! use plyscope::{Game, Misere, Monitor, Move, Player, Resources, Score, Solvable, Solver};
//!
//! /// Take one to three counters from a heap. Whoever takes the last wins.
//! #[derive(Clone)]
//! struct Heap(u32);
//!
//! impl Game for Heap {
//!     type Position = (u32, Player);
//!
//!     fn name(&self) -> String {
//!         format!("heap:{}", self.0)
//!     }
//!     fn start(&self) -> (u32, Player) {
//!         (self.0, Player::FIRST)
//!     }
//!     fn to_move(&self, &(_, player): &(u32, Player)) -> Player {
//!         player
//!     }
//!     fn moves(&self, &(left, _): &(u32, Player), visit: impl FnMut(Move)) {
//!         (1..=left.min(3)).map(Move).for_each(visit);
//!     }
//!     fn play(&self, &(left, player): &(u32, Player), taken: Move) -> (u32, Player) {
//!         (left - taken.0, player.opponent())
//!     }
//!     fn score(&self, &(left, _): &(u32, Player)) -> Option<Score> {
//!         (left == 0).then_some(-1)
//!     }
//!     fn move_name(&self, _: &(u32, Player), taken: Move) -> String {
//!         taken.0.to_string()
//!     }
//! }
//!
//! impl Solvable for Heap {
//!     type Key = [u64; 1];
//!
//!     fn key(&self, &(left, _): &(u32, Player)) -> Option<[u64; 1]> {
//!         Some([left.into()])
//!     }
//! }
//!
//! let (game, monitor, resources) = (Heap(20), Monitor::default(), Resources::default());
//! plyscope::conformance::check(&game, 10)?;
//! assert_eq!(plyscope::minimax(&game, &game.start()), -1);
//! let solution = Solver::new(&Misere(game.clone()), &resources)?.solve(&game.start(), &monitor)?;
//! assert_eq!((solution.bounds.value(), solution.best_move), (Some(1), Some(Move(3))));
//! # Ok::<(), plyscope::Error>(())
//! ```
//!
//! # Measures
//!
//! [`StrongSolution`] values every reachable position, [`OptimalLines`] measures all lines of best
//! play without listing them, and [`SelfPlay`] measures a game that is too big for either.
//!
//! ```
//! use plyscope::{Game, Monitor, OptimalLines, Settings, Strategy, StrongOptions, StrongSolution};
//!
//! let (game, monitor) = (plyscope::open("tic-tac-toe")?, Monitor::default());
//! let all = StrongSolution::solve(&game, &game.start(), StrongOptions::positions(10_000), &monitor)?;
//! assert_eq!(all.positions(), 5478);
//! let lines = OptimalLines::of_solution(&game, &all).all(&game.start(), &monitor)?;
//! assert_eq!(lines.count.exact(), Some(3584));
//!
//! let settings = Settings::new(Strategy::Playouts(50), 1);
//! assert_eq!(game.self_play(&settings)?.play(0..20, &monitor)?.summary().games, 20);
//! # Ok::<(), plyscope::Error>(())
//! ```
//!
//! Work runs on rayon's current thread pool, and no answer depends on its size. A [`Monitor`] gives
//! it a time limit and hears its progress.

pub use plyscope_catalog::{
    AnyGame, AnyPosition, AnyTablebase, Catalog, EngineRequest, Family, GameOption, Mate, Spec,
    open, option,
};
#[cfg(feature = "cli")]
pub use plyscope_cli::main;
pub use plyscope_core::{
    Error, Event, Game, Key, Line, Loopy, Misere, Monitor, Move, Player, Random, Result, Score,
    Solvable, Swap, SwapPosition, SwapStage, bits, conformance, grid, loopy, perft, play_moves,
    view,
};
#[cfg(feature = "lab")]
pub use plyscope_lab as lab;
pub use plyscope_metrics::statistics::Estimate;
pub use plyscope_metrics::{
    AllLines, Choice, Count, Measures, OptimalLines, PlayedLine, Spread, TreeSize, tree_size,
};
pub use plyscope_play::{
    Batch, Material, PieceValues, Record, Run, SelfPlay, Settings, Shape, Strategy, Summary, Tally,
};
pub use plyscope_proof as proof;
#[cfg(feature = "lab")]
pub use plyscope_report as report;
pub use plyscope_solvers::alpha_beta::{AlphaBeta, Child, Knowledge};
pub use plyscope_solvers::strong::{Outcome, StrongOptions, StrongSolution};
pub use plyscope_solvers::{
    Analysis, Bounds, Engine, Resources, Solution, Solver, max_n, minimax, retrograde,
};
pub use plyscope_sums as sums;
