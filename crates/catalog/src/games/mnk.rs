//! Specs of m,n,k games.

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::symmetry::grid_symmetries;
use plyscope_core::{Error, Game, Monitor, Move, Result, Score};
use plyscope_rulebook::{Stones, lines_engine};
use plyscope_rules::mnk::{Mnk, Position};
use plyscope_solvers::{Bounds, Engine, Resources};

use super::{Family, option};
use crate::AnyGame;
use crate::spec::Spec;

pub(super) const FAMILIES: &[Family] = &[
    Family {
        name: "mnk",
        summary: "k or more stones in a line wins. Value +1, 0 or -1. Up to 384 cells.",
        example: "mnk:4x4,k=3",
        own_options: &[
            option("ROWSxCOLUMNS", "the board"),
            option("k=K", "the length of a winning line"),
        ],
        open,
    },
    Family {
        name: "tic-tac-toe",
        summary: "The same as mnk:3x3,k=3.",
        example: "tic-tac-toe",
        own_options: &[],
        open: |spec| on_bits::<u64>(spec, 3, 3, 3),
    },
];

fn open(spec: &Spec) -> Result<AnyGame> {
    let (rows, columns) = spec.size()?;
    let k = spec
        .number("k")?
        .ok_or_else(|| Error::invalid("the length of a line is needed, as in k=3"))?;
    if rows.saturating_mul(columns) <= u64::CAPACITY {
        on_bits::<u64>(spec, rows, columns, k)
    } else {
        on_bits::<Wide>(spec, rows, columns, k)
    }
}

fn on_bits<B: Bits>(spec: &Spec, rows: usize, columns: usize, k: usize) -> Result<AnyGame> {
    Ok(spec.with_engine(Mnk::<B>::new(rows, columns, k)?, |request| {
        on_stones(request.game, request.misere, request.resources)
    }))
}

fn on_stones<B: Bits>(
    game: &Mnk<B>,
    misere: bool,
    resources: &Resources,
) -> Result<Box<dyn Engine<Position<B>>>> {
    let cells = widened(game.empty_cells(&game.start()));
    let lines = game.lines().into_iter().map(widened).collect();
    let engine = lines_engine(cells, lines, &grid_symmetries(game.grid()), misere, resources)?;
    Ok(Box::new(OnStones { game: game.clone(), engine }))
}

fn widened<B: Bits>(set: B) -> Wide {
    Wide::from_cells(set.cells())
}

/// The search that rules files with lines get, on this game's positions.
struct OnStones<B> {
    game: Mnk<B>,
    engine: Box<dyn Engine<Stones>>,
}

impl<B: Bits> OnStones<B> {
    fn stones(&self, position: &Position<B>) -> Stones {
        let (mine, theirs) = position.stones();
        Stones {
            mine: widened(mine),
            theirs: widened(theirs),
            empty: widened(self.game.empty_cells(position)),
            to_move: self.game.to_move(position),
        }
    }
}

impl<B: Bits> Engine<Position<B>> for OnStones<B> {
    fn test(&self, position: &Position<B>, threshold: Score, monitor: &Monitor) -> Result<Score> {
        self.engine.test(&self.stones(position), threshold, monitor)
    }

    fn known(&self, position: &Position<B>) -> Bounds {
        self.engine.known(&self.stones(position))
    }

    /// A win is tested first, which settles a won position in one test.
    fn guess(&self, _: &Position<B>, _: &Monitor) -> Score {
        1
    }

    fn candidates(
        &self,
        position: &Position<B>,
        value: Score,
        monitor: &Monitor,
    ) -> Result<Vec<Move>> {
        self.engine.candidates(&self.stones(position), value, monitor)
    }
}

#[cfg(test)]
mod tests {
    use plyscope_core::Misere;
    use plyscope_solvers::plain_engine;
    use plyscope_solvers::testing::assert_matches_minimax;

    use super::*;

    #[test]
    fn the_search_of_lines_keeps_every_value() {
        for (rows, columns, k, plies_left) in
            [(3, 3, 3, 9), (3, 4, 3, 5), (4, 4, 4, 5), (1, 9, 2, 4), (2, 2, 1, 1)]
        {
            let game = Mnk::<u64>::new(rows, columns, k).unwrap();
            let engine = |misere| on_stones(&game, misere, &Resources::new(1 << 20)).unwrap();
            assert_matches_minimax(&game, || engine(false), 0..25, plies_left);
            assert_matches_minimax(&Misere(game.clone()), || engine(true), 0..12, plies_left);
        }
    }

    #[test]
    fn the_plain_engine_is_exact_with_any_table() {
        let game = Misere(Mnk::<u64>::new(3, 4, 3).unwrap());
        for bytes in [0, 1 << 24] {
            let engine = || plain_engine(&game, &Resources::new(bytes)).unwrap();
            assert_matches_minimax(&game, engine, 0..12, 6);
        }
    }
}
