//! Rules of up to 64 cells as the dense tablebase sees them: any arrangement of the pieces or the
//! `seeds`, and its moves.

mod seeds;

use std::sync::Arc;

use plyscope_core::Score;
use plyscope_core::bits::Bits;
use plyscope_core::loopy::{BitboardRules, Bitboards, Placement, Step};

use self::seeds::Unary;
use crate::model::flow::Flow;
use crate::{Position, Rulebook, Word};

struct Ranked<B> {
    game: Rulebook<B>,
    /// Whether a move's code names its cells. After a `repeat` it is only its place in a list.
    has_direct_moves: bool,
    seeds: Option<Unary>,
}

impl<B: Word> Rulebook<B> {
    pub(crate) fn ranked(&self) -> Option<Bitboards<Position<B>>> {
        // Wider games have too many positions, and would only add to the time of the build.
        if const { B::CAPACITY > 128 } {
            return None;
        }
        let seeds = match self.0.model.parsed.names.has_seeds {
            true => Some(Unary::new::<B>(&self.0.model)?),
            false if B::CAPACITY > 64 => return None,
            false => None,
        };
        let mut has_direct_moves = seeds.is_none();
        for side in &self.0.model.sides {
            side.moves.visit(&mut |flow| has_direct_moves &= !matches!(flow, Flow::Enter { .. }));
        }
        let rules = Arc::new(Ranked { game: self.clone(), has_direct_moves, seeds });
        let ranked = Arc::clone(&rules);
        let place = move |position: &Position<B>| {
            let fits = ranked.seeds.as_ref().is_none_or(|seeds| seeds.holds(&position.planes));
            fits.then(|| ranked.placement(position))
        };
        Some(Bitboards { rules, place: Box::new(place) })
    }
}

impl<B: Word> Ranked<B> {
    #[inline(always)]
    fn placement(&self, position: &Position<B>) -> Placement {
        let [mine, theirs] =
            position.counters.map(|counters| u64::from(u32::from_le_bytes(counters)));
        let planes = match &self.seeds {
            Some(seeds) => [seeds.pack(&position.planes), 0, 0, 0, 0],
            None => position.planes.map(|plane| plane.word(0)),
        };
        let Position { to_move, extra_turn, .. } = *position;
        Placement { planes, counters: theirs << 32 | mine, to_move, extra_turn }
    }
}

impl<B: Word> BitboardRules for Ranked<B> {
    fn cells(&self) -> u64 {
        if self.seeds.is_some() {
            !0
        } else {
            u64::from_cells(self.game.0.model.board.cells.cells())
        }
    }

    fn gaps(&self) -> Option<usize> {
        self.seeds.as_ref().map(Unary::gaps)
    }

    fn symmetries(&self) -> Vec<Vec<usize>> {
        self.game.0.model.symmetries.clone()
    }

    fn sides_play_alike(&self) -> bool {
        let [first, second] = self.game.0.model.pair();
        first.is_like(second)
    }

    fn expand(&self, at: &Placement, steps: &mut Vec<Step>) -> Option<Score> {
        let position = Position {
            planes: match &self.seeds {
                Some(seeds) => seeds.unpack(at.planes[0]),
                None => at.planes.map(B::from_word),
            },
            counters: [at.counters, at.counters >> 32]
                .map(|counters| (counters as u32).to_le_bytes()),
            to_move: at.to_move,
            extra_turn: at.extra_turn,
            ..Position::default()
        };
        let program = &self.game.0.program;
        let position = program.judged(position);
        let count = program.run(|machine| {
            let (moves, positions) = machine.successors(&position);
            let step = |(&legal, next)| Step {
                next: self.placement(next),
                code: self.has_direct_moves.then_some(legal),
            };
            steps.extend(moves.iter().zip(positions).map(step));
            moves.len()
        });
        (count == 0).then(|| self.game.0.sign * program.final_score(&position))
    }
}
