//! Samples for the network: the nodes that a search settles, each with the size of its proof.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use plyscope_core::cpu::Cpu;
use plyscope_core::{Monitor, Move, Result, Score};
use plyscope_rules::hex::Position;
use plyscope_solvers::Engine;
use plyscope_solvers::proof_number::{Finding, Guess, ProofNumber, Prover};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use crate::hex::graph::Graph;
use crate::hex::normal::{Memory, Node, Normal, Plan};

/// The nodes that one search may examine. It yields samples whether or not it settles its root.
const BUDGET: u64 = 12_000;
/// The most that one sample counts for.
const HEAVIEST: f32 = 6.0;

#[derive(Clone)]
pub(super) struct Sample {
    pub(super) graph: Graph,
    pub(super) is_won: bool,
    /// The moves of its proof, each with the size of the child's.
    pub(super) proof: Vec<(usize, f32)>,
    pub(super) weight: f32,
}

type Key = <u64 as plyscope_core::bits::Bits>::Pair;

/// What has been seen of an open node.
#[derive(Default)]
struct Note {
    /// If the node was drawn as a sample, its graph and weight.
    drawn: Option<(Graph, f32)>,
    proof: Vec<(usize, f32)>,
}

struct Log {
    open: FxHashMap<Key, Note>,
    /// The sizes of the proofs that took a search.
    sizes: FxHashMap<Key, f32>,
    samples: Vec<Sample>,
    random: ChaCha8Rng,
}

impl Log {
    fn size(&self, key: &Key) -> f32 {
        self.sizes.get(key).copied().unwrap_or(1.0)
    }

    fn settle(&mut self, key: Key, winning: Option<(usize, f32)>) {
        let Some(note) = self.open.remove(&key) else { return };
        let proof = winning.map_or(note.proof, |winning| vec![winning]);
        self.sizes.insert(key, size(&proof));
        let is_won = winning.is_some();
        self.samples.extend(note.drawn.map(|(graph, weight)| Sample {
            graph,
            is_won,
            proof,
            weight,
        }));
    }
}

/// The nodes of a proof, counted as a tree.
pub(super) fn size(proof: &[(usize, f32)]) -> f32 {
    1.0 + proof.iter().map(|&(_, size)| size).sum::<f32>()
}

/// Searches as `prover` does, and keeps a log.
struct Recorder<C> {
    prover: Normal<u64, C>,
    small: f32,
    log: Arc<Mutex<Log>>,
}

fn lock(log: &Mutex<Log>) -> MutexGuard<'_, Log> {
    log.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The samples from a search of `position`. Small proofs are far the most numerous, so of those
/// that are expected to have fewer than `small` nodes only a share is drawn.
pub(super) fn gather<C: Cpu>(
    prover: Normal<u64, C>,
    position: &Position<u64>,
    small: f32,
    random: &mut ChaCha8Rng,
    monitor: &Monitor,
) -> Result<Vec<Sample>> {
    let log = Arc::new(Mutex::new(Log {
        open: FxHashMap::default(),
        sizes: FxHashMap::default(),
        samples: Vec::new(),
        random: ChaCha8Rng::from_rng(random),
    }));
    let search = ProofNumber::new(Recorder { prover, small, log: log.clone() }, 1 << 20)?;
    // Asking for candidates runs the scout alone.
    search.with_scout_budget(BUDGET).candidates(position, 1, monitor)?;
    Ok(std::mem::take(&mut lock(&log).samples))
}

impl<C: Cpu> Prover for Recorder<C> {
    type Position = Position<u64>;
    type Node = Node<u64>;
    type Key = Key;
    type Plan = Plan<u64>;
    type Proof = u64;
    type Memory = Memory<u64>;

    fn enter(&self, position: &Position<u64>, threshold: Score) -> Node<u64> {
        self.prover.enter(position, threshold)
    }

    fn new_memory(&self) -> Memory<u64> {
        self.prover.new_memory()
    }

    fn key(&self, node: &Node<u64>) -> Key {
        self.prover.key(node)
    }

    fn examine(&self, memory: &mut Memory<u64>, node: &Node<u64>) -> Finding<Self> {
        match self.prover.examine(memory, node) {
            Finding::Won(proof, play) => Finding::Won(proof, play),
            Finding::Lost(proof) => Finding::Lost(proof),
            Finding::Open(plan, numbers) => {
                // The draw goes by the expected size, as the true one would bias the outcomes.
                let (mut log, share) =
                    (lock(&self.log), self.prover.expected_size(memory) / self.small);
                let is_drawn = !memory.graph.open.is_empty() && log.random.random::<f32>() < share;
                let drawn =
                    is_drawn.then(|| (memory.graph.clone(), share.sqrt().clamp(1.0, HEAVIEST)));
                log.open.insert(self.key(node), Note { drawn, proof: Vec::new() });
                Finding::Open(plan, numbers)
            }
        }
    }

    fn moves(&self, plan: &Plan<u64>) -> impl Iterator<Item = Move> {
        self.prover.moves(plan)
    }

    fn guesses(&self, plan: &Plan<u64>) -> impl Iterator<Item = Guess> {
        self.prover.guesses(plan)
    }

    fn slack(&self) -> f32 {
        self.prover.slack()
    }

    fn play(&self, node: &Node<u64>, play: Move) -> Node<u64> {
        self.prover.play(node, play)
    }

    fn refute(&self, plan: &mut Plan<u64>, play: Move, child: &Node<u64>, proof: u64) {
        let mut log = lock(&self.log);
        let step = (play.0 as usize, log.size(&self.key(child)));
        log.open.entry(self.prover.parent_key(child)).or_default().proof.push(step);
        self.prover.refute(plan, play, child, proof);
    }

    fn win(
        &self,
        memory: &mut Memory<u64>,
        node: &Node<u64>,
        play: Move,
        child: &Node<u64>,
        proof: u64,
    ) -> u64 {
        let mut log = lock(&self.log);
        let step = (play.0 as usize, log.size(&self.key(child)));
        log.settle(self.key(node), Some(step));
        self.prover.win(memory, node, play, child, proof)
    }

    fn loss(&self, node: &Node<u64>, plan: &Plan<u64>) -> u64 {
        lock(&self.log).settle(self.key(node), None);
        self.prover.loss(node, plan)
    }
}
