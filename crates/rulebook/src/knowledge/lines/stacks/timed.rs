//! The same search with a score for speed: a win is worth one more than the cells left empty.
//!
//! All that [`Stacks`] knows carries over. Equal keys have equal empty cells and equal game trees,
//! and a move that it leaves out loses sooner than any that it keeps.

use plyscope_core::Score;
use plyscope_core::bits::Bits;
use plyscope_solvers::Bounds;
use plyscope_solvers::alpha_beta::{Child, Knowledge};

use super::{Node, Side, Stacks};
use crate::knowledge::Stones;

pub(in crate::knowledge) struct Timed(pub(in crate::knowledge) Stacks<u64>);

impl Timed {
    /// The least score of a win within `plies`.
    pub(in crate::knowledge) fn score_within(&self, stones: &Stones, plies: u32) -> Score {
        1 + (self.0.placed(stones.empty).count() as u32).saturating_sub(plies) as Score
    }
}

impl Knowledge for Timed {
    type Position = Stones;
    type Node = Node<u64>;
    type Key = <Stacks<u64> as Knowledge>::Key;
    type Memory = ();

    fn enter(&self, stones: &Stones) -> (Node<u64>, Score) {
        self.0.enter(stones)
    }

    fn new_memory(&self) {}

    #[inline(always)]
    fn key(&self, node: &Node<u64>) -> Option<Self::Key> {
        self.0.key(node)
    }

    #[inline(always)]
    fn bounds(&self, node: &Node<u64>, threshold: Score) -> Bounds {
        let (empties, when_full) = (node.empty.count() as Score, Score::from(node.when_full));
        let playable = Stacks::playable(node.empty);
        if (node.my_threats.wins & playable).any() {
            return Bounds::exact(empties);
        }
        if !Stacks::safe_moves(node).any() {
            let lasts_a_ply = (playable & !node.my_threats.losses).any();
            return Bounds::exact(if empties == 0 {
                when_full
            } else {
                Score::from(lasts_a_ply) - empties
            });
        }
        // The next ply ends nothing, and the one after it only by a line that loses.
        let can_lose_by_line =
            |side: &Side<u64>| Score::from(side.families.iter().any(|(_, wins)| !wins));
        let (mine, theirs) = self.0.sides(node);
        let soonest = Bounds {
            lower: (3 - can_lose_by_line(mine) - empties).min(when_full).min(0),
            upper: (empties - 2 + can_lose_by_line(theirs)).max(when_full).max(0),
        };
        if soonest.decide(threshold).is_some() {
            return soonest;
        }
        let result = self.0.bounds(node, threshold.clamp(0, 1));
        Bounds {
            lower: if result.lower < 0 { soonest.lower } else { result.lower },
            upper: if result.upper > 0 { soonest.upper } else { result.upper },
        }
    }

    #[inline(always)]
    fn children(
        &self,
        node: &Node<u64>,
        threshold: Score,
        out: &mut Vec<Child<Node<u64>>>,
    ) -> Score {
        self.0.children(node, threshold, out);
        -Bounds::INFINITY
    }

    fn is_worth_splitting(&self, node: &Node<u64>) -> bool {
        self.0.is_worth_splitting(node)
    }

    #[inline(always)]
    fn accelerate<R>(&self, work: impl FnOnce() -> R) -> R {
        self.0.accelerate(work)
    }
}
