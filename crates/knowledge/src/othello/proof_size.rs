//! A second look at the best few moves of a large node: the size of their proofs, from two plies on.
//!
//! A [priority](super::priority) falls with the logarithm of a proof's size. A proof is made of
//! one for each reply, by the best answer to it, and the priorities of those are nearer the truth.

use plyscope_core::cpu::Cpu;

use super::board::cells_of;
use super::lookahead::{Evaluated, Lookahead};
use crate::rough::{exp, ln};

impl<C: Cpu> Lookahead<'_, C> {
    /// What to add to the priority of the move to `child`. It is off by the same for all moves.
    pub(super) fn proof_size_correction(&mut self, child: &Evaluated, pivot: i32) -> i32 {
        self.rules.cpu.run(
            #[inline(always)]
            move || {
                let (weights, weighing) = (self.rules.tuning.priority, self.rules.tuning.weighing);
                let own = weights.of_move(child.moves, child.estimate, pivot);
                let mut size = 0.0;
                for reply in moves_or_pass(child.moves) {
                    let node = self.after(child, reply);
                    let mut best = i32::MIN;
                    for answer in moves_or_pass(node.moves) {
                        let Evaluated { moves, estimate, .. } = self.after(&node, answer);
                        best = best.max(weights.of_move(moves, estimate, pivot));
                    }
                    size += exp((own - best) as f32 / weighing.scale as f32);
                }
                -(ln(size) * weighing.scale as f32) as i32 * weighing.trust / 16
            },
        )
    }
}

#[inline(always)]
fn moves_or_pass(moves: u64) -> impl Iterator<Item = Option<u32>> {
    cells_of(moves).map(Some).chain((moves == 0).then_some(None))
}
