//! The planner and the shards of a solve, without a folder.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use plyscope_catalog::{AnyGame, AnyPosition};
use plyscope_core::{Game, Monitor, play_moves};
use plyscope_solvers::{Bounds, Resources, Solver, minimax};

use super::attempt::{Answer, Attempt, Opening, Test, follow};
use super::frontier::Frontier;
use super::tree::Tree;
use crate::Split;

fn solver(game: &AnyGame) -> Solver<AnyGame> {
    game.solver(&game.start(), &Resources::new(1 << 20), &Monitor::default()).unwrap()
}

fn answer(solver: &Solver<AnyGame>, root: &AnyPosition, test: &Test, depth: usize) -> Answer {
    let (is_needless, monitor) = (&AtomicBool::new(false), &Monitor::default());
    Attempt { solver, test, depth, is_needless, monitor }.answer(root).unwrap()
}

/// Answers come in an order that `stride` scrambles.
fn assert_plans_reach_the_value(game: &AnyGame, split: &Split, stride: usize) {
    let (monitor, root, solver) = (Monitor::default(), game.start(), Arc::new(solver(game)));
    let value = minimax(game, &root);
    let mut frontier =
        Frontier::new(solver.clone(), root.clone(), split.clone(), None, &monitor).unwrap();
    let (mut running, mut shards) = (Vec::new(), 0);
    while let Some(tests) = frontier.plan(split.width, &monitor).unwrap() {
        assert!(frontier.stage.lower <= value && value <= frontier.stage.upper);
        for test in tests {
            frontier.hand_out(shards, &test).unwrap();
            running.push((shards, test));
            shards += 1;
        }
        assert!((1..=split.width).contains(&running.len()));
        let (shard, test) = running.remove(shards * stride % running.len());
        let answer = answer(&solver, &root, &test, split.depth as usize);
        frontier.learn(shard, &test, &answer, 0).unwrap();
    }
    assert_eq!(frontier.stage.bounds(), Bounds::exact(value));
    let best = solver.solve(&root, &monitor).unwrap().best_move.unwrap();
    assert_eq!(frontier.stage.best_move, Some(game.move_name(&root, best)));
}

#[test]
fn any_split_and_any_order_of_answers_give_the_value_of_plain_minimax() {
    for spec in ["tic-tac-toe:misere", "othello:4x4", "kalah:3x2"] {
        let game = plyscope_catalog::open(spec).unwrap();
        for (depth, width, first_thresholds, stride) in [
            (0, 1, vec![], 0),
            (3, 1, vec![-3, 5], 0),
            (4, 64, vec![], 0),
            (4, 64, vec![], 7),
            (99, 5, vec![], 13),
        ] {
            let split = Split { depth, width, first_thresholds, shard_nodes: None };
            assert_plans_reach_the_value(&game, &split, stride);
        }
    }
}

#[test]
fn a_shard_that_gives_up_states_only_true_bounds() {
    let game = plyscope_catalog::open("othello:6x6").unwrap();
    let (judge, monitor) = (solver(&game), Monitor::default());
    let line = play_moves(&game, game.start(), "c2 b4 c5 b2 a3 a4 d5 e2 d2").unwrap();
    let root = line.last().clone();
    let threshold = judge.value(&root, &monitor).unwrap() + 1;
    let test = Test { moves: Vec::new(), threshold, budget: Some(monitor.nodes() / 50) };
    let Answer::Open(openings) = answer(&solver(&game), &root, &test, 0) else {
        panic!("the shard overran its budget many times");
    };
    assert!(openings.last().unwrap().moves.is_empty());
    for Opening { moves, children, .. } in openings {
        for (name, lower, upper) in children {
            let position = follow(&game, &root, &[&moves[..], &[name]].concat()).unwrap();
            let reaches = |threshold| judge.at_least(&position, threshold, &monitor).unwrap();
            assert!(reaches(lower) && !reaches(upper + 1));
        }
    }
}

#[test]
fn an_opening_that_leaves_out_a_move_is_refused() {
    let game = plyscope_catalog::open("tic-tac-toe").unwrap();
    let test = Test { moves: Vec::new(), threshold: 1, budget: None };
    let Answer::Open(mut openings) = answer(&solver(&game), &game.start(), &test, 1) else {
        panic!("a position above the depth is opened");
    };
    openings[0].children.pop();
    assert!(Tree::new(game.clone(), game.start()).learn(&test, &Answer::Open(openings)).is_err());
}
