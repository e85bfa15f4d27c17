//! Counting moves without visiting each: whole slides and sets of steps at a time.

use std::ops::ControlFlow::Continue;

use super::{Guard, each, slide_length};
use crate::Check;
use crate::board::square::{NOWHERE, in_rows, travel};
use crate::board::{Position, Square, SquareSet, bits};
use crate::variant::Variant;

impl Variant {
    /// The number of sequences of `depth` legal moves. The last ply is counted, not played.
    pub(crate) fn count_sequences(&self, position: &Position, depth: u32) -> u64 {
        match depth {
            0 => 1,
            _ if self.has_made_try(position, position.side.other()) => 0,
            1 => self.count_legal(position).into(),
            _ => {
                let mut count = 0;
                let _ = self.visit_legal(position, &mut |action| {
                    let mut next = position.clone();
                    next.make(self, action);
                    count += self.count_sequences(&next, depth - 1);
                    Continue(())
                });
                count
            }
        }
    }

    /// The number of [`legal_moves`](Self::legal_moves).
    pub(crate) fn count_legal(&self, position: &Position) -> u32 {
        match self.rules.check {
            Check::Forbidden => self.count_safe(position, &Guard::new(self, position)),
            Check::Ignored if position.royals.contains(&0) => 0,
            // Without a royal to guard, every move is safe.
            Check::Ignored => self.count_safe(position, &Guard::default()),
        }
    }

    /// The number of [`safe_moves`](Self::safe_moves).
    pub(crate) fn count_safe(&self, position: &Position, guard: &Guard) -> u32 {
        let (mut visited, mut counted) = (0, 0);
        let _ = self.safe_moves_with(
            position,
            guard,
            &mut each(|_| visited += 1),
            #[inline(always)]
            |from, visit| {
                match self.count_plain(position, from) {
                    Some(count) => counted += count,
                    None => self.piece_moves(position, from, visit)?,
                }
                Continue(())
            },
        );
        visited + counted
    }

    /// The number of steps and slides of the piece on `from`, if they are all its direct moves and
    /// none can promote or be banned.
    #[inline(always)]
    fn count_plain(&self, position: &Position, from: Square) -> Option<u32> {
        let traits = self.traits(position.at(from));
        let promoting = traits.promotion_rows[0][0];
        if traits.jumps != 0 || position.mark != NOWHERE || in_rows(promoting, from) {
            return None;
        }
        let open = self.open_neighbours(position, from);
        if traits.steps & open != 0 && in_rows(promoting << 1 | promoting >> 1, from) {
            return None;
        }
        let mut count = (traits.steps & open).count_ones();
        for direction in bits(traits.slides & open).map(SquareSet::direction) {
            let length = slide_length(position, traits, from, direction);
            // The rows of promotion reach to the board's edge, so no slide passes through them.
            if in_rows(promoting, travel(from, direction, length)) {
                return None;
            }
            count += u32::from(length);
        }
        Some(count)
    }
}
