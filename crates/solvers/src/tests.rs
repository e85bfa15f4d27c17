//! What a user's own game can do to the searches: be very long, or break its promises.

use plyscope_core::{Error, Game, Monitor, Move, Player, Result, Score, conformance, perft};

use crate::strong::{StrongOptions, StrongSolution};
use crate::testing::{Heap, heap};
use crate::{Bounds, Engine, Resources, Solver, max_n, minimax};

#[test]
fn a_very_long_game_overflows_no_stack() -> Result<()> {
    let (monitor, resources) = (Monitor::default(), Resources::new(64 << 20));
    for (game, value) in [(heap(8000), -1), (heap(20_001), 1)] {
        let start = game.start();
        assert_eq!(minimax(&game, &start), value);
        let solution = Solver::new(&game, &resources)?.solve(&start, &monitor)?;
        assert_eq!((solution.bounds.value(), solution.best_move), (Some(value), Some(Move(1))));
        let all =
            StrongSolution::solve(&game, &start, StrongOptions::positions(1 << 20), &monitor)?;
        assert_eq!(all.root().value, value);
    }
    let game = heap(8000);
    let analysis = max_n::analyze(&game, &game.start(), &resources, &monitor)?;
    assert_eq!(analysis.outcomes.chosen[..2], [-1, 1]);
    let forced = Heap { most: 1, ..game };
    assert_eq!(perft(&forced, &forced.start(), 1000, &monitor)?, 1);
    Ok(())
}

#[test]
fn a_line_that_outgrows_the_memory_is_refused() {
    let game = heap(3_000_000);
    let solver = Solver::new(&game, &Resources::new(1 << 20)).unwrap();
    let refusal = solver.value(&game.start(), &Monitor::default()).unwrap_err();
    assert!(refusal.to_string().contains("for the memory"), "{refusal}");
}

#[test]
fn a_wrong_key_is_refused_and_a_clever_one_is_not() {
    let wrong: [fn(u32) -> u32; 3] = [|_| 0, |left| left / 2, |left| left % 1001];
    for key in wrong {
        let game = Heap { key, ..heap(2000) };
        assert!(conformance::check_keys(&game, 10).is_err());
        let refusal = Solver::new(&game, &Resources::new(0)).err().unwrap().to_string();
        assert!(refusal.contains("equal keys mean equal values"), "{refusal}");
    }
    conformance::check_keys(&Heap { key: |left| left % 4, ..heap(2000) }, 10).unwrap();
}

/// Gives the same answer to every test.
struct Claims(Score);

impl Engine<(u32, Player)> for Claims {
    fn test(&self, _: &(u32, Player), _: Score, _: &Monitor) -> Result<Score> {
        Ok(self.0)
    }
}

#[test]
fn results_that_contradict_each_other_are_an_error() {
    let (game, monitor) = (heap(9), Monitor::default());
    let is_refused = |error: Error| error.to_string().contains("contradict");
    let solver = |claim| Solver::with_engine(&game, Box::new(Claims(claim))).unwrap();
    assert!(solver(5).value(&game.start(), &monitor).is_err_and(is_refused));
    assert!(solver(-5).test(&game.start(), 1, &monitor).is_err_and(is_refused));
    // Every position is said to be won, so no move can be.
    assert!(solver(1).solve(&game.start(), &monitor).is_err_and(is_refused));
    assert!(Bounds::exact(1).and(Bounds::exact(2)).checked().is_err_and(is_refused));
}
