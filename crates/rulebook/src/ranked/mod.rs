//! Rules of up to 64 cells as the dense tablebase sees them: any arrangement of the pieces, and its moves.

use std::sync::Arc;

use plyscope_core::Score;
use plyscope_core::bits::Bits;
use plyscope_core::loopy::{BitboardRules, Bitboards, Placement, Step};

use crate::model::flow::Flow;
use crate::{Position, Rulebook, Word};

struct Ranked<B> {
    game: Rulebook<B>,
    /// Whether a move's code names its cells. After a `repeat` it is only its place in a list.
    has_direct_moves: bool,
}

impl<B: Word> Rulebook<B> {
    pub(crate) fn ranked(&self) -> Option<Bitboards<Position<B>>> {
        if const { B::CAPACITY > 64 } || self.0.model.parsed.names.has_seeds {
            return None;
        }
        let mut has_direct_moves = true;
        for side in &self.0.model.sides {
            side.moves.visit(&mut |flow| has_direct_moves &= !matches!(flow, Flow::Enter { .. }));
        }
        let rules = Arc::new(Ranked { game: self.clone(), has_direct_moves });
        Some(Bitboards { rules, place: Box::new(|position| Some(placement(position))) })
    }
}

#[inline(always)]
fn placement<B: Word>(position: &Position<B>) -> Placement {
    let [mine, theirs] = position.counters.map(|counters| u64::from(u32::from_le_bytes(counters)));
    Placement {
        planes: position.planes.map(|plane| plane.word(0)),
        counters: theirs << 32 | mine,
        to_move: position.to_move,
        extra_turn: position.extra_turn,
    }
}

impl<B: Word> BitboardRules for Ranked<B> {
    fn cells(&self) -> u64 {
        u64::from_cells(self.game.0.model.board.cells.cells())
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
            planes: at.planes.map(B::from_word),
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
                next: placement(next),
                code: self.has_direct_moves.then_some(legal),
            };
            steps.extend(moves.iter().zip(positions).map(step));
            moves.len()
        });
        (count == 0).then(|| self.game.0.sign * program.final_score(&position))
    }
}
