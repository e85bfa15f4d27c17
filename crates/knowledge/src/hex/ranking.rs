//! Which moves look best, and who looks to be winning, judged by the virtual connections.
//!
//! Both judgements are linear models, which [`fit`](super::fit) fits. They bear on the time of a
//! search only.

use plyscope_core::bits::Bits;

use super::connections::Connections;
use crate::rough::{exp, ln};
use plyscope_solvers::proof_number::Numbers;

/// What [`stone_features`] gives.
const STONE_FEATURES: usize = 9;
/// Those for the mover and for the opponent, and the connections to an edge that the move breaks.
pub(super) const MOVE_FEATURES: usize = 2 * STONE_FEATURES + 1;
pub(super) const NODE_FEATURES: usize = 10;

#[derive(Clone, Copy, Debug)]
pub(super) struct Weights {
    /// A move's score is the sum of its features by these, and `hint` more if it brings a lemma
    /// within one stone.
    pub(super) of_move: [f32; MOVE_FEATURES],
    pub(super) hint: f32,
    /// The same sum for a node is the log-odds that the mover wins.
    pub(super) of_node: [f32; NODE_FEATURES],
    /// By these, the log of the proof number falls with those log-odds, and that of the disproof
    /// number rises with them, with the log of the moves left, and outright.
    pub(super) proof: f32,
    pub(super) disproof: f32,
    pub(super) breadth: f32,
    pub(super) bias: f32,
}

#[inline(always)]
fn log(count: usize) -> f32 {
    ln((count + 1) as f32)
}

#[inline(always)]
fn dot<const N: usize>(features: [f32; N], weights: &[f32; N]) -> f32 {
    features.iter().zip(weights).map(|(feature, weight)| feature * weight).sum()
}

/// What a stone on `cell` would do for the owner of `connections`.
#[inline(always)]
fn stone_features<B: Bits>(connections: &Connections<B>, cell: usize) -> [f32; STONE_FEATURES] {
    let (partners, edges) = (connections.partners(cell), connections.edges());
    let (mut strengths, mut meetings, mut threats, mut gains) = ([0.0_f32; 2], [0; 2], 0, 0);
    for end in 0..2 {
        meetings[end] = (partners & connections.partners(edges[end ^ 1])).count();
        if let Some(carrier) = connections.smallest(edges[end], cell) {
            strengths[end] = 8.0 / (8 + carrier.count()) as f32;
            threats += meetings[end];
            gains += (partners & !connections.partners(edges[end])).count();
        }
    }
    [
        // How firmly it is connected to the edges: the weaker and the stronger.
        strengths[0].min(strengths[1]),
        strengths[0].max(strengths[1]),
        // The cells and the groups that it is connected to.
        log((partners & connections.empty).count()),
        (partners & connections.groups).count() as f32,
        // The partners that it shares with one edge while connected to the other, and those that
        // it shares with the edge that has fewer.
        log(threats),
        log(meetings[0].min(meetings[1])),
        // The points that it would newly connect to an edge.
        log(gains),
        log(connections.fillin[cell].captured.count()),
        log(connections.fillin[cell].dead.count()),
    ]
}

/// The moves of one node with their scores, the best first.
#[derive(Default)]
pub(super) struct Ranking {
    pub(super) moves: Vec<(f32, usize)>,
    intrusions: Vec<usize>,
}

impl Ranking {
    #[inline(always)]
    pub(super) fn rank<B: Bits>(
        &mut self,
        weights: &Weights,
        mine: &Connections<B>,
        theirs: &Connections<B>,
        moves: B,
        hints: B,
    ) {
        self.intrusions.clear();
        self.intrusions.resize(B::CAPACITY, 0);
        for edge in theirs.edges() {
            for partner in theirs.partners(edge).cells() {
                let worth = if theirs.groups.has(partner) { 4 } else { 1 };
                for cell in (theirs.core(edge, partner) & moves).cells() {
                    self.intrusions[cell] += worth;
                }
            }
        }
        self.moves.clear();
        for cell in moves.cells() {
            let score = dot(self.move_features(mine, theirs, cell), &weights.of_move);
            self.moves.push((score + weights.hint * f32::from(hints.has(cell)), cell));
        }
        self.sort();
    }

    fn sort(&mut self) {
        self.moves.sort_by(|one, other| other.0.total_cmp(&one.0));
    }

    /// The features of one of the moves that have just been ranked.
    #[inline(always)]
    pub(super) fn move_features<B: Bits>(
        &self,
        mine: &Connections<B>,
        theirs: &Connections<B>,
        cell: usize,
    ) -> [f32; MOVE_FEATURES] {
        let mut features = [log(self.intrusions[cell]); MOVE_FEATURES];
        for (part, side) in features.as_chunks_mut().0.iter_mut().zip([mine, theirs]) {
            *part = stone_features(side, cell);
        }
        features
    }

    /// The features of a node that has just been ranked and has `choices` moves left.
    pub(super) fn node_features<B: Bits>(
        &self,
        mine: &Connections<B>,
        theirs: &Connections<B>,
        choices: usize,
    ) -> [f32; NODE_FEATURES] {
        let reaches = |connections: &Connections<B>| {
            connections.edges().map(|edge| connections.partners(edge))
        };
        let ([near, far], [left, right]) = (reaches(mine), reaches(theirs));
        [
            1.0,
            // The points that each side's edges are connected to: the weaker, the stronger and both.
            log(near.count().min(far.count())),
            log(near.count().max(far.count())),
            log(left.count().min(right.count())),
            log(left.count().max(right.count())),
            log((near & far).count()),
            log((left & right).count()),
            log(mine.empty.count() - 1),
            log(choices),
            self.moves.first().map_or(0.0, |best| best.0),
        ]
    }
}

impl Weights {
    /// The first numbers of a node with these `features`, and `choices` moves.
    pub(super) fn initial_numbers(
        &self,
        features: [f32; NODE_FEATURES],
        choices: usize,
    ) -> Numbers {
        let log_odds = dot(features, &self.of_node);
        let breadth = self.breadth * log(choices.saturating_sub(1));
        let power = |exponent: f32| exp(exponent.clamp(-7.0, 14.0));
        Numbers {
            proof: power(-self.proof * log_odds),
            disproof: power(self.disproof * log_odds + breadth + self.bias),
        }
    }
}
