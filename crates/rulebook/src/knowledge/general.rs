//! Knowledge that fits any rules: ends are seen from the move before, and moves are ordered by what
//! they leave the other player.

use std::num::NonZeroU32;
use std::ops::Range;

use plyscope_core::{Game, Score, Solvable};
use plyscope_solvers::Bounds;
use plyscope_solvers::alpha_beta::{Child, Knowledge};

use super::history::History;
use crate::program::Word;
use crate::{Position, Rulebook};

/// With no idea of a node's size, splitting is kept to this many plies from the root.
const SPLIT_PLIES: u32 = 10;
/// A node with more moves than this is a choice among [`PARTS`] parts of them. That bounds the
/// memory of a line, and the work between two looks at the clock.
const MAX_CHILDREN: usize = 1024;
const PARTS: usize = 256;

pub(super) struct General<B> {
    game: Rulebook<B>,
    /// What a move of the other player's counts for: below 0 if it is bad to have none.
    mobility: i32,
}

#[derive(Clone)]
pub(super) struct Node<B> {
    position: Position<B>,
    ply: u32,
    /// Which of the position's moves the node has, by their places, unless it has all.
    part: Option<(u32, NonZeroU32)>,
}

impl<B: Word> General<B> {
    pub(super) fn new(game: &Rulebook<B>) -> Self {
        let model = &game.0.model;
        let mobility = match model.terms.fixed_number(model.sides[0].no_move) {
            _ if model.forced_pass => -1,
            Some(score) if model.parsed.ends.is_empty() => score.signum() * game.0.sign,
            _ => 0,
        };
        Self { game: game.clone(), mobility }
    }

    /// As [`Knowledge::children`], for a node with too many moves.
    #[cold]
    fn parts(
        &self,
        node: &Node<B>,
        places: Range<usize>,
        threshold: Score,
        out: &mut Vec<Child<Node<B>>>,
    ) -> Score {
        let (game, position) = (&self.game, &node.position);
        let moves = game.legal_moves(position);
        for &legal in moves.iter().filter(|_| node.part.is_none()) {
            let next = game.play(position, legal);
            if let Some(score) = next.ending().and_then(|_| game.score(&next)) {
                let score = if next.extra_turn { score } else { -score };
                if score >= threshold {
                    return score;
                }
            }
        }
        let bound = |part: usize| (places.start + places.len() * part / PARTS) as u32;
        out.extend((0..PARTS).map(|index| {
            let part = NonZeroU32::new(bound(index + 1)).map(|end| (bound(index), end));
            let mut child = Child::new(Node { part, ..*node }, moves[bound(index) as usize]);
            child.keeps_turn = true;
            child
        }));
        -Bounds::INFINITY
    }
}

impl<B: Word> Knowledge for General<B> {
    type Position = Position<B>;
    type Node = Node<B>;
    type Key = B::Pair;
    type Memory = History;

    fn enter(&self, position: &Position<B>) -> (Node<B>, Score) {
        (Node { position: *position, ply: 0, part: None }, 0)
    }

    fn new_memory(&self) -> History {
        History::new()
    }

    #[inline(never)]
    fn key(&self, node: &Node<B>) -> Option<B::Pair> {
        node.part.is_none().then(|| self.game.key(&node.position))?
    }

    #[inline]
    fn bounds(&self, _: &Node<B>, _: Score) -> Bounds {
        Bounds::within(self.game.max_score())
    }

    /// No child is a position that an ending holds in.
    #[inline(never)]
    fn children(&self, node: &Node<B>, threshold: Score, out: &mut Vec<Child<Node<B>>>) -> Score {
        let (position, sign, first) = (&node.position, self.game.0.sign, out.len());
        self.game.0.program.run(|machine| {
            let total = machine.generate(position).count();
            if total == 0 {
                return sign * machine.final_score(position);
            }
            let places =
                node.part.map_or(0..total, |(start, end)| start as usize..end.get() as usize);
            if places.len() > MAX_CHILDREN {
                return self.parts(node, places, threshold, out);
            }
            let mut place = 0;
            machine.visit(|legal| {
                if places.contains(&place) {
                    out.push(Child::new(Node { ply: node.ply + 1, part: None, ..*node }, legal));
                }
                place += 1;
            });
            let (mut kept, mut best) = (first, -Bounds::INFINITY);
            for at in first..out.len() {
                let (legal, next) = (out[at].play, machine.play(position, out[at].play));
                if next.ending().is_none() {
                    let child = &mut out[kept];
                    (child.node.position, child.play, child.keeps_turn) =
                        (next, legal, next.extra_turn);
                    kept += 1;
                    continue;
                }
                best = best
                    .max(if next.extra_turn { sign } else { -sign } * machine.final_score(&next));
                if best >= threshold {
                    kept = first;
                    break;
                }
            }
            out.truncate(kept);
            best
        })
    }

    #[inline(never)]
    fn rank(
        &self,
        history: &mut History,
        node: &Node<B>,
        _: Score,
        children: &mut [Child<Node<B>>],
        _: &mut u64,
    ) {
        if children.first().is_some_and(|child| child.node.part.is_some()) {
            return;
        }
        self.game.0.program.run(|machine| {
            for child in children {
                let merit = history.merit(node.position.to_move, child.play);
                child.rank = if self.mobility == 0 {
                    merit
                } else {
                    let next = &child.node.position;
                    let theirs = machine.generate(next).count() as i32;
                    let mine = machine.generate(&next.turned()).count() as i32;
                    let lead = if child.keeps_turn { mine - 2 * theirs } else { 2 * theirs - mine };
                    (self.mobility * lead).clamp(-(1 << 20), 1 << 20) * 32
                        + (merit + 1).ilog2() as i32
                };
            }
        });
    }

    #[inline]
    fn reward(&self, history: &mut History, node: &Node<B>, child: &Child<Node<B>>, nodes: u64) {
        history.reward(node.position.to_move, child.play, nodes);
    }

    fn is_worth_splitting(&self, node: &Node<B>) -> bool {
        node.ply < SPLIT_PLIES
    }
}
