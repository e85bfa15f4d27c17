//! Hex in normal play, as a plug-in of the proof-number search.
//!
//! A proof is a *carrier*: empty cells such that the winner still wins with every other empty cell
//! given to the loser. So a refutation of one move refutes every move outside its carrier.

use std::sync::Arc;

use plyscope_core::bits::Bits;
use plyscope_core::cpu::Cpu;
use plyscope_core::{Move, Score};
use plyscope_rules::hex::{Hex, Position};

use super::connections::{Connections, EdgeStatus, Snapshots, Win, common, small_union};
use super::fitted::TUNING;
use super::geometry::{Filled, Geometry, Stones, split, with};
use super::graph::{Choices, Graph, Scratch};
use super::lemmas::Lemmas;
use super::network::{Network, Pass, TRAINED};
use super::pairing::Pairings;
use super::ranking::{self, Ranking, Scored, Tuning};
use plyscope_solvers::proof_number::{Finding, Guess, Prover};

/// A thread's first nodes are examined lightly, as a small proof does not repay more care. It is
/// about where the two ways take as long, on 7x7 and 8x8.
const LIGHT_NODES: u64 = 20_000;

pub(super) struct Normal<B, C> {
    game: Hex<B>,
    geometry: Geometry<B>,
    pairings: Pairings<B>,
    /// The limit on rounds of H-search.
    rounds: usize,
    light_nodes: u64,
    network: Arc<Network>,
    tuning: Tuning,
    cpu: C,
}

#[derive(Clone, Copy)]
pub(super) struct Node<B> {
    /// The captured cells are those of the step to this node, which its own proof takes as stones.
    pub(super) filled: Filled<B>,
    pub(super) mover: usize,
    /// The stones of the node that this one was reached from.
    parent: Stones<B>,
}

#[derive(Clone, Copy)]
pub(super) struct Plan<B> {
    /// The moves that have yet to be refuted.
    open: B,
    /// The moves that are left out only because they are reversible.
    reversible: B,
    /// The carriers of the refutations so far.
    support: B,
    ranking: Ranking,
}

pub(super) struct Memory<B> {
    examined: u64,
    connections: [Connections<B>; 2],
    snapshots: Snapshots<B>,
    lemmas: [Lemmas<B>; 2],
    wins: Vec<Win<B>>,
    threats: Vec<B>,
    /// The last node that was left open, and what the network made of it.
    pub(super) graph: Graph,
    scratch: Scratch,
    pass: Pass,
    scored: Vec<Scored>,
}

impl<B: Bits, C: Cpu> Normal<B, C> {
    pub(super) fn new(game: &Hex<B>, cpu: C) -> Self {
        let (geometry, pairings) =
            (Geometry::new(game.board()), Pairings::new(game.board().grid()));
        Self {
            game: game.clone(),
            geometry,
            pairings,
            rounds: usize::MAX,
            light_nodes: LIGHT_NODES,
            network: TRAINED.clone(),
            tuning: TUNING,
            cpu,
        }
    }

    #[cfg(test)]
    pub(super) fn with_effort(self, rounds: usize, light_nodes: u64) -> Self {
        Self { rounds, light_nodes, ..self }
    }

    /// Drops from a carrier the cells that are dead or the loser's once the rest is the loser's.
    fn shrink(&self, stones: Stones<B>, loser: usize, carrier: B) -> B {
        let outside = self.geometry.empty(stones) & !carrier;
        carrier & !self.geometry.fillin(with(stones, loser, outside), loser).all()
    }

    fn verdict(&self, node: &Node<B>, winner: usize, (carrier, key): Win<B>) -> Finding<Self> {
        let carrier = self.shrink(node.filled.stones, winner ^ 1, carrier);
        if winner == node.mover {
            Finding::Won(carrier, key.map(|key| Move(key as u32)))
        } else {
            Finding::Lost(carrier)
        }
    }

    #[inline(always)]
    fn analyze(&self, memory: &mut Memory<B>, node: &Node<B>) -> Finding<Self> {
        let (stones, mover, opponent) = (node.filled.stones, node.mover, node.mover ^ 1);
        if let Some(side) = (0..2).find(|&side| self.geometry.connects(stones, side)) {
            return self.verdict(node, side, (B::EMPTY, None));
        }

        // 1. Connections between the edges that are known already.
        let mut hints = [B::EMPTY; 2];
        for side in [mover, opponent] {
            memory.wins.clear();
            hints[side] =
                memory.lemmas[side].recall(stones[side], stones[side ^ 1], &mut memory.wins);
            if side == self.pairings.side {
                memory.wins.extend(self.pairings.connections(stones));
            }
            let decisive = memory.wins.iter().filter(|(_, key)| side == mover || key.is_none());
            if let Some(&win) = decisive.min_by_key(|(carrier, _)| carrier.count()) {
                return self.verdict(node, side, win);
            }
        }
        memory.threats.clear();
        memory.threats.extend(memory.wins.iter().map(|&(carrier, _)| carrier));
        let mut must_play = self.geometry.empty(stones);
        let mut support = B::EMPTY;

        // 2. Those that H-search finds, unless the known threats already refute every move.
        let unthreatened = !common(&memory.threats);
        if (must_play & !unthreatened).any() {
            let snapshots = memory.snapshots.find(node.parent);
            for side in [mover, opponent] {
                let snapshot = snapshots.map(|both| &both[side]);
                match memory.connections[side].search(
                    &self.geometry,
                    stones,
                    side,
                    side == mover,
                    snapshot,
                ) {
                    EdgeStatus::Won(win) => return self.verdict(node, side, win),
                    EdgeStatus::Open { must_play: cells, support: carriers } => {
                        (must_play, support) = (must_play & cells, support | carriers);
                    }
                }
            }
        }
        support = support | small_union(&memory.threats, must_play & unthreatened, B::EMPTY);
        must_play = must_play & !unthreatened;
        if !must_play.any() {
            return self.verdict(node, opponent, (support, None));
        }
        memory.snapshots.add(stones, &memory.connections);

        // 3. The moves that meet every threat.
        self.plan(memory, mover, must_play, support, hints[mover])
    }

    /// Leaves out the inferior moves and ranks the rest.
    #[inline(always)]
    fn plan(
        &self,
        memory: &mut Memory<B>,
        mover: usize,
        must_play: B,
        support: B,
        hints: B,
    ) -> Finding<Self> {
        let (mine, theirs) = (&memory.connections[mover], &memory.connections[mover ^ 1]);
        let killable =
            mine.empty.cells().fold(B::EMPTY, |cells, reply| cells | theirs.fillin[reply].dead);
        let reversible = must_play & killable;
        let mut open = must_play ^ reversible;
        // A move dominates the cells that it captures or kills. They are pruned only by a move that
        // is refuted or will be tried: never by a reversible one, nor by each other.
        for refuted in (mine.empty ^ must_play).cells() {
            open = open & !mine.fillin[refuted].all();
        }
        if mine.is_light && open.count() <= 1 {
            let ranking = Ranking::FORCED;
            return Finding::Open(Plan { open, reversible, support, ranking }, ranking.numbers);
        }
        let choices = Choices { must_play, reversible, open, hints };
        memory.graph.build(&mut memory.scratch, [mine, theirs], choices);
        self.network.run(&memory.graph, &mut memory.pass);
        ranking::score(&self.network, &memory.graph, &memory.pass, &mut memory.scored);
        for &Scored { cell, .. } in &memory.scored {
            if open.has(cell) {
                open = open & !mine.fillin[cell].all();
            }
        }
        memory.scored.retain(|scored| open.has(scored.cell));
        let ranking = Ranking::new(&self.network, &memory.pass, &memory.scored, &self.tuning);
        Finding::Open(Plan { open, reversible, support, ranking }, ranking.numbers)
    }
}

/// What the trainer and the tuner ask.
#[cfg(any(test, feature = "train"))]
impl<B: Bits, C: Cpu> Normal<B, C> {
    /// It examines every node in full.
    pub(super) fn steered_by(self, network: Arc<Network>, tuning: Tuning) -> Self {
        Self { network, tuning, light_nodes: 0, ..self }
    }

    /// The key of the node that `child` was reached from.
    pub(super) fn parent_key(&self, child: &Node<B>) -> B::Pair {
        self.geometry.key(child.parent, child.mover ^ 1)
    }

    /// The size that the network expects of the proof of the last node that was left open.
    pub(super) fn expected_size(&self, memory: &Memory<B>) -> f32 {
        use super::network::Output;
        use crate::rough::exp;

        let log = |size| self.network.read(size, &memory.pass.mean);
        exp(f32::midpoint(log(Output::SizeOfWin), log(Output::SizeOfLoss)))
    }

    /// The same of any position: 1 if it needs no search.
    pub(super) fn hardness(&self, position: &Position<B>) -> f32 {
        let mut memory = self.new_memory();
        match self.examine(&mut memory, &self.enter(position, 1)) {
            Finding::Open(..) => self.expected_size(&memory),
            _ => 1.0,
        }
    }
}

impl<B: Bits, C: Cpu> Prover for Normal<B, C> {
    type Position = Position<B>;
    type Node = Node<B>;
    type Key = B::Pair;
    type Plan = Plan<B>;
    type Proof = B;
    type Memory = Memory<B>;

    fn enter(&self, position: &Position<B>, _: Score) -> Node<B> {
        let (stones, mover) = split(&self.game, position);
        Node { filled: self.geometry.fill(stones, false), mover, parent: stones }
    }

    fn new_memory(&self) -> Memory<B> {
        Memory {
            examined: 0,
            connections: [0, 1]
                .map(|_| Connections::new(self.geometry.board.grid().cells(), self.rounds)),
            snapshots: Snapshots::default(),
            lemmas: Default::default(),
            wins: Vec::new(),
            threats: Vec::new(),
            graph: Graph::default(),
            scratch: Scratch::default(),
            pass: Pass::default(),
            scored: Vec::new(),
        }
    }

    fn key(&self, node: &Node<B>) -> B::Pair {
        self.geometry.key(node.filled.stones, node.mover)
    }

    fn examine(&self, memory: &mut Memory<B>, node: &Node<B>) -> Finding<Self> {
        let is_light = memory.examined < self.light_nodes;
        memory.examined += 1;
        memory.connections.iter_mut().for_each(|side| side.is_light = is_light);
        self.cpu.run(
            #[inline(always)]
            || self.analyze(memory, node),
        )
    }

    fn moves(&self, plan: &Plan<B>) -> impl Iterator<Item = Move> {
        plan.ranking.cells(plan.open).map(Move)
    }

    fn guesses(&self, plan: &Plan<B>) -> impl Iterator<Item = Guess> {
        plan.ranking.guesses(plan.open, self.tuning)
    }

    fn slack(&self) -> f32 {
        self.tuning.slack
    }

    fn play(&self, node: &Node<B>, play: Move) -> Node<B> {
        let parent = node.filled.stones;
        let filled = self.geometry.fill(with(parent, node.mover, B::bit(play.0 as usize)), false);
        Node { filled, mover: node.mover ^ 1, parent }
    }

    fn refute(&self, plan: &mut Plan<B>, _: Move, child: &Node<B>, proof: B) {
        let carrier = proof | child.filled.captured[child.mover];
        plan.open = plan.open & carrier;
        plan.reversible = plan.reversible & carrier;
        plan.support = plan.support | carrier;
    }

    fn win(
        &self,
        memory: &mut Memory<B>,
        node: &Node<B>,
        play: Move,
        child: &Node<B>,
        proof: B,
    ) -> B {
        let (winner, key) = (node.mover, B::bit(play.0 as usize));
        let stones = with(node.filled.stones, winner, key);
        let carrier = self.shrink(stones, child.mover, proof | child.filled.captured[winner]);
        let worst_case = with(stones, child.mover, self.geometry.empty(stones) & !carrier);
        memory.lemmas[winner].learn(self.geometry.living(worst_case, winner), carrier);
        carrier | key
    }

    /// A reversible move that no refutation has covered needs its reply in the carrier.
    fn loss(&self, node: &Node<B>, plan: &Plan<B>) -> B {
        let (stones, winner) = (node.filled.stones, node.mover ^ 1);
        let (mut carrier, mut unanswered) = (plan.support, plan.reversible);
        let empty = self.geometry.empty(stones);
        let mut replies = (empty & carrier).cells().chain((empty & !carrier).cells());
        while unanswered.any()
            && let Some(reply) = replies.next()
        {
            let fillin = self.geometry.fillin(with(stones, winner, B::bit(reply)), winner);
            if (fillin.dead & unanswered).any() {
                carrier = carrier | B::bit(reply) | fillin.captured | fillin.dead & unanswered;
                unanswered = unanswered & !fillin.dead;
            }
        }
        self.shrink(stones, node.mover, carrier)
    }
}
