//! The search tree: its statistics, its proofs, and the choice of a child.

use std::ops::Range;

use plyscope_core::{Move, Player};

use super::record::Slot;
use crate::Winners;

/// The weight of exploration among few moves. It is small, as shared statistics also explore.
const EXPLORATION: f32 = 0.1;
/// Exploration falls with the square root of the width, from about this many moves.
const WIDE: f32 = 20.0;
/// A shared mean counts for at most this many visits.
const MOST_SHARED: f32 = 500.0;

/// How a position ends if each player takes the greatest share, and in how many plies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Proof {
    pub(super) winners: Winners,
    pub(super) plies: u8,
}

impl Proof {
    /// Greater is better for the player: a greater share, and then a quick win or a slow loss.
    pub(super) fn rank(self, player: Player) -> (u8, i16) {
        let plies = i16::from(self.plies);
        let haste = if self.winners == Winners::only(player) { -plies } else { plies };
        ((self.winners.share(player) * 255.0) as u8, haste)
    }
}

/// A running mean of one player's shares of the win.
#[derive(Clone, Copy, Default)]
pub(super) struct Mean {
    pub(super) value: f32,
    pub(super) samples: f32,
}

impl Mean {
    #[inline]
    pub(super) fn add(&mut self, share: f32) {
        self.samples += 1.0;
        self.value += (share - self.value) / self.samples;
    }
}

/// A move and the position after it. Its means are those of the player who makes the move.
#[derive(Clone, Default)]
pub(super) struct Node {
    pub(super) arrival: Move,
    pub(super) slot: Slot,
    /// Over the simulations that passed here.
    pub(super) direct: Mean,
    /// Over those that passed the parent and played this move at any time: all moves as first.
    pub(super) shared: Mean,
    pub(super) proof: Option<Proof>,
    /// The [guide](super::guide)'s lead, by minimax over the tree below.
    pub(super) lead: f32,
    pub(super) keeps_turn: bool,
    /// Empty until the node is expanded.
    pub(super) children: Range<u32>,
}

/// The root comes first, and each node's children lie side by side.
#[derive(Default)]
pub(super) struct Tree(pub(super) Vec<Node>);

impl Tree {
    #[inline]
    pub(super) fn children(&self, node: usize) -> Range<usize> {
        self.0[node].children.start as usize..self.0[node].children.end as usize
    }

    /// Keeps only what lies after `moves`, or else a bare root.
    pub(super) fn advance(&mut self, moves: &[Move]) {
        let child =
            |node, legal: &Move| self.children(node).find(|&at| self.0[at].arrival == *legal);
        let root = (!self.0.is_empty()).then(|| moves.iter().try_fold(0, child)).flatten();
        let mut kept = vec![root.map_or_else(Node::default, |root| self.0[root].clone())];
        let mut next = 0;
        while let Some(Node { children, .. }) = kept.get(next).cloned() {
            let first = kept.len() as u32;
            kept.extend_from_slice(&self.0[children.start as usize..children.end as usize]);
            kept[next].children = first..kept.len() as u32;
            next += 1;
        }
        self.0 = kept;
    }

    /// The child with the highest upper confidence bound. Its shared mean counts for much while it
    /// has few visits of its own (RAVE), and each point that it lags by costs `per_point`.
    pub(super) fn most_urgent(&self, node: usize, mover: Player, per_point: f32) -> usize {
        let children = self.children(node);
        let width = children.len() as f32;
        // A whole logarithm is the same on every machine.
        let doubt = (self.0[node].direct.samples as u32 + 2).ilog2() as f32;
        let exploration = EXPLORATION * (doubt / (1.0 + width / WIDE)).sqrt();
        let best_lead = if per_point > 0.0 { self.best_lead(node) } else { 0.0 };
        let mut best = (f32::MIN, children.start);
        for (index, child) in children.clone().zip(&self.0[children]) {
            let bound = match child.proof {
                Some(proof) if proof.winners.has(mover) => proof.winners.share(mover),
                Some(_) => -2.0,
                None => {
                    let (direct, shared) = (child.direct, child.shared);
                    let weight = shared.samples / (1.0 + shared.samples / MOST_SHARED);
                    let samples = direct.samples + weight;
                    let mean = (direct.value * direct.samples + shared.value * weight) / samples;
                    let lag = (per_point * (best_lead - child.lead)).min(1.0);
                    mean - lag + exploration / (direct.samples + 1.0).sqrt()
                }
            };
            if bound > best.0 {
                best = (bound, index);
            }
        }
        best.1
    }

    fn best_lead(&self, node: usize) -> f32 {
        self.0[self.children(node)].iter().map(|child| child.lead).fold(f32::MIN, f32::max)
    }

    /// Implicit minimax: a node's lead is that of its best child.
    pub(super) fn back_up_lead(&mut self, node: usize) {
        if !self.children(node).is_empty() {
            let best = self.best_lead(node);
            self.0[node].lead = if self.0[node].keeps_turn { best } else { -best };
        }
    }

    /// The mover and a move by which it wins at once, if the node has one among its children.
    pub(super) fn win_in_one(&self, node: usize, mover: Player) -> Option<(Player, Move)> {
        let win = Some(Proof { winners: Winners::only(mover), plies: 0 });
        let child = self.0[self.children(node)].iter().find(|child| child.proof == win)?;
        Some((mover, child.arrival))
    }

    /// Proves the node if a child wins for `mover`, or if all its children are proven.
    pub(super) fn prove(&mut self, node: usize, mover: Player) -> bool {
        let children = &self.0[self.children(node)];
        let proofs = children.iter().filter_map(|child| child.proof);
        let is_complete = proofs.clone().count() == children.len();
        self.0[node].proof = (proofs.max_by_key(|proof| proof.rank(mover)))
            .filter(|best| is_complete || best.winners == Winners::only(mover))
            .map(|best| Proof { plies: best.plies.saturating_add(1), ..best });
        self.0[node].proof.is_some()
    }
}
