//! The distance to the end, in games that cannot repeat.

use plyscope_catalog::AnyGame;
use plyscope_core::{Game, Line, Result};
use plyscope_solvers::{Bounds, Distances, Solver};

use crate::{BestPlay, Lab, Valuation};

impl Lab {
    /// Fills in the value and the distance, best play, and the same for any moves that are listed.
    pub(crate) fn measure_distances(
        &self,
        solver: &Solver<AnyGame>,
        valuation: &mut Valuation,
    ) -> Result<()> {
        let (game, root) = &valuation.root.clone();
        let mut search = Distances::new(solver, self.resources.memory, &self.monitor);
        let mut play = BestPlay::default();
        let value = search.value(root)?;
        valuation.proven = Bounds::exact(value).into();
        valuation.reason = Some("the search was stopped before it had every distance".into());
        self.stage("finding the distance");
        if value == 0 {
            let best = solver.move_reaching(root, 0, &self.monitor)?;
            valuation.best_move = best.map(|best| game.move_name(root, best));
        } else {
            let (distance, mut line) = (search.distance(root, value)?, Line::new(root.clone()));
            for left in (1..=distance).rev() {
                let at = line.last();
                let value = if game.to_move(at) == game.to_move(root) { value } else { -value };
                let moves = solver.ordered_moves(at, value, &self.monitor)?;
                line.push(game, search.best_move(at, (value, left), &moves)?);
            }
            (play.distance, play.line) = (Some(distance), line.names(game));
            valuation.best_move = play.line.first().cloned();
        }
        valuation.best_play = Some(play);
        for entry in valuation.moves.iter_mut().flatten() {
            let next = game.play(root, entry.legal);
            let after = search.value(&next)?;
            let keeps_turn = game.to_move(&next) == game.to_move(root);
            entry.proven = Bounds::exact(if keeps_turn { after } else { -after }).into();
            entry.distance = (after != 0)
                .then(|| search.distance(&next, after))
                .transpose()?
                .map(|plies| plies + 1);
        }
        valuation.reason = None;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use plyscope_core::conformance::random_line;
    use plyscope_core::{Game, Monitor, move_list};

    use crate::{Lab, Setup, Solve};

    #[test]
    fn distances_are_those_of_a_strong_solve() {
        let lab = Lab::default();
        for (spec, plies) in [
            ("connect-four:4x4,k=3", 4),
            ("connect-four:4x5", 11),
            ("connect-four:3x4,k=3,misere", 3),
            ("tic-tac-toe", 2),
            ("hex:3x3,swap", 1),
            ("kalah:3x2", 1),
            ("othello:4x4", 4),
            ("breakthrough:4x3", 4),
        ] {
            let game = lab.open(spec).unwrap();
            for line in (0..6).map(|seed| random_line(&game, seed, plies)) {
                let all = game.solve_strongly(line.last(), 1 << 20, &Monitor::default()).unwrap();
                let distance =
                    |at| all.outcome(at).filter(|end| end.value != 0).map(|end| end.distance);
                let setup = Setup::new(game.clone()).after(&move_list(&line.names(&game)));
                let found = lab.analyze(&Solve { distance: true, ..Solve::new(setup) }).unwrap();
                let (play, expected) = (found.best_play.unwrap(), distance(line.last()));
                assert_eq!(
                    (found.proven.value, play.distance),
                    (Some(all.root().value), expected),
                    "{spec}"
                );
                assert_eq!(play.line.len() as u32, expected.unwrap_or(0));
                for entry in found.moves.unwrap() {
                    let after = all.outcome(&game.play(line.last(), entry.legal)).unwrap();
                    assert_eq!(
                        entry.distance,
                        (after.value != 0).then_some(after.distance + 1),
                        "{spec}"
                    );
                }
            }
        }
    }
}
