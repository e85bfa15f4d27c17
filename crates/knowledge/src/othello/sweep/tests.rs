use plyscope_core::conformance::random_line;
use plyscope_core::cpu::Portable;
use plyscope_solvers::Bounds;

use super::*;
use crate::othello::board::{self, cells_of};
use crate::othello::endgame::Memory;
use crate::othello::network::Network;
use crate::othello::tests::{ending, variants};

#[test]
fn four_boards_at_once_equal_one_at_a_time() {
    let Some(avx2) = Avx2::detect() else { return };
    for (seed, (game, _)) in (0..).zip(variants()) {
        let rules = Rules::new(Portable, &game, false);
        let line: Vec<Discs> =
            random_line(&game, seed, 200).positions().iter().map(Discs::of).collect();
        for four in line.array_windows::<LANES>() {
            let quad = |word: &dyn Fn(Discs) -> u64| Quad::new(avx2, four.map(word));
            let same = |found: Quad, word: &dyn Fn(Discs) -> u64| {
                assert_eq!(found.words(), four.map(word), "{four:?}")
            };
            let (mine, empty) = (quad(&|discs| discs.mine), quad(&|discs| rules.empty(discs)));
            let runs = Runs::new(mine, quad(&|discs| discs.theirs));
            same(runs.reach() & empty, &|discs| rules.moves(discs));
            for cell in cells_of(rules.board) {
                let played = |discs| rules.empty(discs) & 1 << cell;
                let flips = |discs| if played(discs) == 0 { 0 } else { rules.flips(discs, cell) };
                same(runs.flips(quad(&played)), &flips);
            }
            same(boards::odd_quadrants(empty), &|discs| board::odd_quadrants(rules.empty(discs)));
            let stable = grow_stable(rules.edges, mine, empty, mine.filled(0), 64);
            same(stable, &|discs| rules.stable(discs.mine, rules.empty(discs)));
        }
    }
}

/// A sweep must be right when it is not expected to fail, and when its lists are nearly full.
#[test]
fn a_sweep_gives_true_bounds_at_every_threshold() {
    let Some(avx2) = Avx2::detect() else { return };
    for (seed, (game, misere)) in (0..).zip(variants()) {
        let (rules, network) =
            (&Rules::new(avx2, &game, misere), Network::built_in(game.grid(), misere));
        let plain = Rules::new(Portable, &game, misere);
        let mut memory = Memory::new([1 << 10; 2]);
        for discs in ending(&game, seed, 9).iter().map(Discs::of).filter(|&it| plain.moves(it) != 0)
        {
            let reaches = |&goal: &Score| plain.test_last(plain.leaf(discs), goal, &mut 0) >= goal;
            let thresholds: Vec<Score> = (-plain.cells..=plain.cells).collect();
            let value = thresholds[thresholds.partition_point(reaches) - 1];
            for offset in [-20, -3, -1, 0, 1, 2, 3, 8, 20] {
                let threshold = (value + offset).clamp(1 - plain.cells, plain.cells);
                memory.sweeps.used = [if offset % 3 == 0 { ROOM - 150 } else { 0 }; 2];
                let mut endgame = Endgame { rules, network, memory: &mut memory, nodes: &mut 0 };
                let Bounds { lower, upper } =
                    Bounds::from_test(endgame.sweep(avx2, discs, threshold), threshold);
                assert!((lower..=upper).contains(&value), "{discs:?} at {threshold}");
            }
        }
    }
}
