//! Monte Carlo tree search by upper confidence bounds (UCT), with uniformly random playouts.
//!
//! Each node keeps the winnings of the player who moved into it, so it serves any number of
//! players and any order of turns, and needs no evaluation.

use std::ops::Range;

use plyscope_core::{Move, Player, Random, Result};
use rand::Rng;

use super::{Agent, Decision, NODES_BETWEEN_CHECKS, SEATS, Turn, favourite, leader, win_share};
use crate::Cursor;

/// The weight of exploration, for winnings between 0 and 1.
const EXPLORATION: f64 = 1.0;
/// A playout that lasts this long is judged by the running score, or drawn.
const MAX_PLAYOUT_PLIES: usize = 400;
/// The tree stops growing here, at about 100 MB.
const MAX_NODES: usize = 1 << 22;

#[derive(Clone, Default)]
struct Node {
    arrival: Move,
    visits: u32,
    winnings: f64,
    /// Indices into the tree, in random order. Empty until the node is expanded.
    children: Range<u32>,
}

pub(super) struct Mcts {
    playouts: u32,
    /// The root comes first.
    tree: Vec<Node>,
    /// The nodes below the root that this playout passed, and who moved into each.
    path: Vec<(usize, Player)>,
    moves: Vec<Move>,
    nodes: u64,
}

impl Mcts {
    pub(super) fn new(playouts: u32) -> Self {
        Self { playouts, tree: Vec::new(), path: Vec::new(), moves: Vec::new(), nodes: 0 }
    }

    fn children(&self, node: usize) -> Range<usize> {
        self.tree[node].children.start as usize..self.tree[node].children.end as usize
    }

    /// Walks down to a node that is new or final.
    fn descend(&mut self, line: &mut dyn Cursor, random: &mut Random) {
        self.path.clear();
        let mut node = 0;
        while node == 0 || self.tree[node].visits > 0 {
            let first = self.tree.len();
            if self.children(node).is_empty() && first < MAX_NODES {
                self.moves.clear();
                line.moves(&mut self.moves);
                self.tree
                    .extend(self.moves.iter().map(|&arrival| Node { arrival, ..Node::default() }));
                for last in (first + 1..self.tree.len()).rev() {
                    self.tree.swap(last, first + random.below(last - first + 1));
                }
                self.tree[node].children = first as u32..self.tree.len() as u32;
            }
            let Some(child) = self.most_urgent_child(node) else { break };
            self.path.push((child, line.to_move()));
            line.push(self.tree[child].arrival);
            node = child;
        }
        self.nodes += self.path.len() as u64;
    }

    fn most_urgent_child(&self, node: usize) -> Option<usize> {
        let doubt = f64::from(self.tree[node].visits).ln();
        let (mut highest, mut urgent) = (f64::MIN, None);
        for child in self.children(node) {
            let visits = f64::from(self.tree[child].visits);
            if visits == 0.0 {
                return Some(child);
            }
            let bound = self.tree[child].winnings / visits + EXPLORATION * (doubt / visits).sqrt();
            if bound > highest {
                (highest, urgent) = (bound, Some(child));
            }
        }
        urgent
    }

    /// Plays at random to the end, and returns each player's share of the win.
    fn play_out(&mut self, line: &mut dyn Cursor, random: &mut Random) -> [f64; SEATS] {
        self.nodes += line.play_out(MAX_PLAYOUT_PLIES, random) as u64;
        let (mut scores, mut shares) = ([0; SEATS], [0.0; SEATS]);
        let scores = &mut scores[..line.players()];
        for (seat, score) in (0..).map(Player).zip(scores.iter_mut()) {
            let leads = || i32::from(leader(line) == Some(seat));
            *score = line.payoff(seat).unwrap_or_else(leads);
        }
        (0..scores.len()).for_each(|seat| shares[seat] = win_share(scores, seat));
        shares
    }
}

impl Agent for Mcts {
    fn choose(&mut self, Turn { line, random, monitor, .. }: Turn<'_>) -> Result<Decision> {
        let (root, random) = (line.ply(), &mut Random::new(random.next_u64()));
        self.tree.clear();
        self.tree.push(Node::default());
        self.nodes = 0;
        let mut totals = [0.0; SEATS];
        let mut next_check = 0;
        for _ in 0..self.playouts {
            if self.nodes >= next_check {
                monitor.check()?;
                next_check = self.nodes + NODES_BETWEEN_CHECKS;
            }
            self.descend(line, random);
            let shares = self.play_out(line, random);
            line.rewind(root);
            self.tree[0].visits += 1;
            for &(node, mover) in &self.path {
                self.tree[node].visits += 1;
                self.tree[node].winnings += shares[mover.index()];
            }
            totals.iter_mut().zip(shares).for_each(|(total, share)| *total += share);
        }
        let most_tried = self.tree[self.children(0)]
            .iter()
            .max_by(|a, b| a.visits.cmp(&b.visits).then(a.winnings.total_cmp(&b.winnings)));
        Ok(Decision {
            odds: Vec::new(),
            chosen: most_tried.map(|node| node.arrival),
            nodes: self.nodes,
            favourite: favourite(&totals, self.playouts.into()),
        })
    }
}

#[cfg(test)]
mod tests {
    use plyscope_core::{Game, Misere, Monitor, play_moves};
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::testing::tic_tac_toe;

    fn reply<G: Game>(game: &G, moves: &str) -> (String, Option<Player>) {
        let line = play_moves(game, game.start(), moves).unwrap();
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let (cursor, monitor) =
            (&mut *crate::cursor(game, line.last().clone(), &[]), &Monitor::default());
        let turn = Turn { line: cursor, moves: &[], random: &mut random, monitor };
        let choice = Mcts::new(5000).choose(turn).unwrap();
        (game.move_name(line.last(), choice.chosen.unwrap()), choice.favourite)
    }

    #[test]
    fn it_finds_the_only_good_move() {
        assert_eq!(reply(&tic_tac_toe(), "a1 a2 b1 b2"), ("c1".into(), Some(Player::FIRST)));
        assert_eq!(reply(&tic_tac_toe(), "a1 b2 b1").0, "c1");
        assert_eq!(reply(&tic_tac_toe(), "a1").0, "b2");
        assert_ne!(reply(&Misere(tic_tac_toe()), "a1 a2 b1 b2").0, "c1");
    }
}
