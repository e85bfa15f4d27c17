//! The default player: Monte Carlo tree search that needs only the rules, for any number of players.
//!
//! Beyond plain UCT it proves wins and losses in the tree (MCTS-Solver), shares statistics between
//! moves (RAVE and MAST), backs up a lead by minimax, guides its playouts, keeps its tree from
//! move to move, and hands over to the exact solver near the end. Its arithmetic is exactly rounded, so every machine plays the same game.

mod endgame;
mod guide;
mod lead;
mod nodes;
mod playout;
mod record;

use std::sync::Arc;

use plyscope_core::{Monitor, Move, Player, Random, Result};
use rand::Rng;

pub use self::endgame::Endgame;
use self::endgame::Handover;
use self::guide::Guide;
use self::nodes::{Mean, Node, Proof, Tree};
use self::playout::{Playout, Trail};
use self::record::{MoveRecord, Slot};
use super::{Agent, Decision, NODES_BETWEEN_CHECKS, Players, SEATS, Turn, favourite, guard};
use crate::{Cursor, Evaluation, Winners};

/// The tree stops growing here, at about 40 MB. Moving its root may copy as much.
const MAX_NODES: usize = 1 << 20;
/// A wide node takes long to expand, so it waits for a visit for every so many of its siblings.
const SIBLINGS_A_VISIT: f32 = 10.0;
/// A new move starts from this many samples of its average elsewhere, raised by this much.
const PRIOR: Mean = Mean { value: 0.1, samples: 4.0 };
/// The simulations over which a player's usual share is taken.
const USUAL_SPAN: f32 = 64.0;

/// Where the solver has found a win, a short search still looks for a quick one.
const WINNING_SIMULATIONS: u64 = 24;

/// Each seat's share of a win.
type Shares = [f32; SEATS];

pub(super) struct TreeSearch {
    effort: u32,
    tree: Tree,
    /// The ply of the tree's root.
    root_ply: usize,
    record: MoveRecord,
    /// The nodes that this simulation passed, from the root.
    path: Vec<usize>,
    trail: Trail,
    lists: [Vec<Move>; 2],
    /// Each player's recent share of the wins.
    usual: Shares,
    guide: Guide,
    handover: Handover,
    simulations: u32,
    nodes: u64,
}

impl TreeSearch {
    pub(super) fn new(
        effort: u32,
        evaluation: Option<Evaluation>,
        endgame: Option<Arc<dyn Endgame>>,
    ) -> Self {
        Self {
            effort,
            tree: Tree::default(),
            root_ply: 0,
            record: MoveRecord::new(),
            path: Vec::new(),
            trail: Vec::new(),
            lists: Default::default(),
            usual: [0.5; SEATS],
            guide: Guide::new(evaluation),
            handover: Handover::new(endgame, effort),
            simulations: 0,
            nodes: 0,
        }
    }

    /// Makes the end of `line` the root, with its children.
    fn move_root(
        &mut self,
        line: &mut dyn Cursor,
        random: &mut Random,
        monitor: &Monitor,
    ) -> Result<()> {
        self.tree.advance(&line.played()[self.root_ply.min(line.ply())..]);
        self.root_ply = line.ply();
        self.guide.prepare(line)?;
        if self.tree.children(0).is_empty() {
            self.expand(0, line, random, monitor)?;
        }
        // The tree knows no history, so what repetition ends is seen only here.
        for child in self.tree.children(0) {
            line.push(self.tree.0[child].arrival);
            if let Some(winners) = Winners::of(&line.final_scores()) {
                self.tree.0[child].proof = Some(Proof { winners, plies: 0 });
            }
            line.rewind(self.root_ply);
        }
        self.tree.prove(0, line.to_move());
        Ok(())
    }

    /// Adds the node's children in a random order, and tests each for the end of the game.
    fn expand(
        &mut self,
        node: usize,
        line: &mut dyn Cursor,
        random: &mut Random,
        monitor: &Monitor,
    ) -> Result<()> {
        let (mover, first) = (line.to_move(), self.tree.0.len());
        let moves = &mut self.lists[0];
        moves.clear();
        line.moves(moves);
        let ply = line.ply();
        let level = self.usual[mover.index()] + PRIOR.value;
        for index in 0..moves.len() {
            if (index as u64 + 1).is_multiple_of(NODES_BETWEEN_CHECKS) {
                monitor.check()?;
            }
            let other = index + random.below(moves.len() - index);
            moves.swap(index, other);
            let (arrival, slot) = (moves[index], Slot::of(mover, moves[index]));
            line.push(arrival);
            let proof = line.winners().map(|winners| Proof { winners, plies: 0 });
            let lead = self.guide.lead(line, mover, proof.map(|proof| proof.winners));
            let keeps_turn = line.to_move() == mover;
            line.rewind(ply);
            if proof.is_some_and(|proof| proof.winners == Winners::only(mover)) {
                self.record[slot].warm();
            }
            let shared = Mean { value: level + self.record[slot].gain, ..PRIOR };
            self.tree.0.push(Node {
                arrival,
                slot,
                shared,
                proof,
                lead,
                keeps_turn,
                ..Node::default()
            });
        }
        self.nodes += moves.len() as u64;
        self.tree.0[node].children = first as u32..self.tree.0.len() as u32;
        self.tree.prove(node, mover);
        Ok(())
    }

    /// Walks down the tree, plays on to the end, and adds the result to all that was passed.
    fn simulate(
        &mut self,
        line: &mut dyn Cursor,
        random: &mut Random,
        monitor: &Monitor,
    ) -> Result<Shares> {
        self.path.clear();
        self.trail.clear();
        let (mut node, mut siblings, mut is_new) = (0, 0, false);
        let per_point = self.guide.per_point();
        let proof = loop {
            let is_due =
                self.tree.0[node].direct.samples >= 1.0 + siblings as f32 / SIBLINGS_A_VISIT;
            let is_open = self.tree.0[node].proof.is_none() && self.tree.children(node).is_empty();
            if is_open && is_due && self.tree.0.len() < MAX_NODES {
                self.expand(node, line, random, monitor)?;
                is_new = true;
            }
            self.path.push(node);
            siblings = self.tree.children(node).len();
            if self.tree.0[node].proof.is_some() || siblings == 0 {
                break self.tree.0[node].proof;
            }
            let mover = line.to_move();
            node = self.tree.most_urgent(node, mover, per_point);
            self.trail.push((mover, self.tree.0[node].arrival));
            line.push(self.tree.0[node].arrival);
        };
        self.nodes += self.trail.len() as u64;
        let depth = self.trail.len();
        let shares = match proof {
            Some(proof) => shares(proof.winners),
            None => {
                let Self { trail, record, lists, nodes, guide, .. } = self;
                let playout = Playout { line, trail, record, random, lists, nodes, depth };
                guide.play_out(playout, monitor)?
            }
        };
        // A playout that won with its first move has proved the leaf.
        let threat = match (&self.trail[depth..], proof) {
            (&[(mover, win)], _) if line.winners() == Some(Winners::only(mover)) => {
                Some((mover, win))
            }
            (_, Some(Proof { plies: 1, .. })) if is_new => {
                self.tree.win_in_one(node, line.to_move())
            }
            _ => None,
        };
        if let Some(threat) = threat.filter(|_| depth > 0) {
            line.rewind(self.root_ply + depth - 1);
            self.refute_children(self.path[depth - 1], threat, line, monitor)?;
        }
        if proof.is_some() || threat.is_some() {
            for (&ancestor, &(mover, _)) in self.path[..depth].iter().zip(&self.trail).rev() {
                if !self.tree.prove(ancestor, mover) {
                    break;
                }
            }
        }
        line.rewind(self.root_ply);
        self.back_up(shares);
        Ok(shares)
    }

    /// Proves every child of the node after which a player still wins by this move. Against a real
    /// threat that leaves only the defences, where each other move would take visits to refute.
    fn refute_children(
        &mut self,
        node: usize,
        (winner, threat): (Player, Move),
        line: &mut dyn Cursor,
        monitor: &Monitor,
    ) -> Result<()> {
        let (ply, winners, replies) = (line.ply(), Winners::only(winner), &mut self.lists[0]);
        for child in self.tree.children(node) {
            let child = &mut self.tree.0[child];
            if child.proof.is_some() {
                continue;
            }
            self.nodes += 1;
            if self.nodes.is_multiple_of(NODES_BETWEEN_CHECKS) {
                monitor.check()?;
            }
            line.push(child.arrival);
            replies.clear();
            line.moves(replies);
            if line.to_move() == winner
                && replies.contains(&threat)
                && line.winners_after(threat) == Some(winners)
            {
                child.proof = Some(Proof { winners, plies: 1 });
            }
            line.rewind(ply);
        }
        Ok(())
    }

    /// Goes back along the trail, so that each node meets only the moves that were played after it.
    fn back_up(&mut self, shares: Shares) {
        self.simulations = self.simulations.wrapping_add(1);
        for (ply, &(mover, legal)) in self.trail.iter().enumerate().rev() {
            let share = shares[mover.index()];
            let entry = &mut self.record[Slot::of(mover, legal)];
            if entry.simulation != self.simulations {
                entry.simulation = self.simulations;
                entry.add(share - self.usual[mover.index()]);
            }
            let Some(&[parent, node]) = self.path.get(ply..ply + 2) else { continue };
            self.tree.0[node].direct.add(share);
            if self.guide.is_zero_sum() {
                self.tree.back_up_lead(node);
            }
            let children = self.tree.children(parent);
            for child in &mut self.tree.0[children] {
                if self.record[child.slot].simulation == self.simulations {
                    child.shared.add(share);
                }
            }
        }
        self.tree.0[0].direct.samples += 1.0;
        self.usual
            .iter_mut()
            .zip(shares)
            .for_each(|(usual, share)| *usual += (share - *usual) / USUAL_SPAN);
    }

    /// Whether the most visited move would stay so after this many more simulations.
    fn is_decided(&self, left: u64) -> bool {
        let (mut most, mut second) = (0.0_f32, 0.0_f32);
        for child in &self.tree.0[self.tree.children(0)] {
            second = second.max(child.direct.samples.min(most));
            most = most.max(child.direct.samples);
        }
        most - second > left as f32
    }

    /// The root's moves, the best first. A proven draw comes before the open moves only if the most
    /// visited of those promises less.
    fn ranked(&self, mover: Player) -> Vec<Move> {
        let mut children: Vec<&Node> = self.tree.0[self.tree.children(0)].iter().collect();
        let order = |node: &Node| (node.direct.samples, node.direct.value, node.shared.value);
        children.sort_by(|a, b| order(b).partial_cmp(&order(a)).expect("means are numbers"));
        let open = children.iter().find(|child| child.proof.is_none());
        let promise =
            (open.map_or(0.0, |child| child.direct.value) * 255.0).clamp(1.0, 254.0) as u8;
        children.sort_by_key(|child| {
            std::cmp::Reverse(child.proof.map_or((promise, 0), |proof| proof.rank(mover)))
        });
        children.iter().map(|child| child.arrival).collect()
    }

    /// Searches from the end of `line`. It gives each player's likely share of the win, and the moves
    /// with the best first.
    fn search(
        &mut self,
        line: &mut dyn Cursor,
        random: &mut Random,
        monitor: &Monitor,
    ) -> Result<([f64; SEATS], Vec<Move>)> {
        let mover = line.to_move();
        let budget = (f64::from(self.effort) * (self.tree.children(0).len() as f64).sqrt()) as u64;
        let is_open = self.tree.0[0].proof.is_none();
        let result = if is_open { self.handover.result(line, random, monitor)? } else { None };
        let budget = if result == Some(1) { budget.min(WINNING_SIMULATIONS) } else { budget };
        let (mut totals, mut done) = ([0.0; SEATS], 0);
        while done < budget && self.tree.0[0].proof.is_none() {
            monitor.check()?;
            if done % 16 == 15 && self.is_decided(budget - done) {
                break;
            }
            let shares = self.simulate(line, random, monitor)?;
            totals.iter_mut().zip(shares).for_each(|(total, share)| *total += f64::from(share));
            done += 1;
        }
        let mut ranked = self.ranked(mover);
        let winners = match (self.tree.0[0].proof, result) {
            (Some(proof), _) => proof.winners,
            (None, None) => return Ok((totals.map(|total| total / done as f64), ranked)),
            // The search's own choice gives the other player most to go wrong in.
            (None, Some(..0)) => Winners::only(mover.opponent()),
            (None, Some(result)) => {
                self.handover.keep(line, result, &mut ranked, monitor)?;
                if result > 0 { Winners::only(mover) } else { Winners::all(2) }
            }
        };
        Ok((shares(winners).map(f64::from), ranked))
    }
}

fn shares(winners: Winners) -> Shares {
    std::array::from_fn(|seat| winners.share(Player(seat as u8)))
}

impl Agent for TreeSearch {
    fn choose(&mut self, Turn { line, moves, random, monitor }: Turn<'_>) -> Result<Decision> {
        let random = &mut Random::new(random.next_u64());
        self.nodes = 0;
        self.move_root(line, random, monitor)?;
        let found = (moves.len() > 1).then(|| self.search(line, random, monitor)).transpose()?;
        let (chances, ranked) = found.unzip();
        Ok(Decision {
            odds: Vec::new(),
            chosen: guard::first_safe(line, ranked.as_deref().unwrap_or(moves), monitor)?,
            nodes: self.nodes,
            favourite: chances.and_then(|chances| favourite(&chances, 1.0)),
        })
    }
}

/// Plays `moves` on `line`, and gives each player's chance before each of them: the share of the
/// wins in the simulations of the default player of this effort.
pub fn appraise(
    players: &Players,
    line: &mut dyn Cursor,
    moves: &[Move],
    effort: u32,
    seed: u64,
    monitor: &Monitor,
) -> Result<Vec<Vec<f64>>> {
    let (mut search, random) =
        (TreeSearch::new(effort.max(1), None, players.endgame.clone()), &mut Random::new(seed));
    let appraise = |&legal: &Move| {
        search.move_root(line, random, monitor)?;
        let (chances, _) = search.search(line, random, monitor)?;
        line.push(legal);
        Ok(chances[..line.players()].to_vec())
    };
    moves.iter().map(appraise).collect()
}
