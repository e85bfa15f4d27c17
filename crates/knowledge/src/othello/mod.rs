//! What the solvers know of Othello, in normal play and in misère.
//!
//! The shared search takes the nodes with many empty cells, and `ranking` orders its moves by a
//! `lookahead` over a trained `network` of `patterns`. Below it come `endgame`, its
//! `sweep` and `last`. Only `stability` prunes; all that is learnt affects the order of
//! moves and nothing else.

mod access;
mod architectures;
mod board;
mod codes;
mod endgame;
mod fitted;
mod last;
mod local_table;
mod lookahead;
mod network;
mod patterns;
mod priority;
mod proof_size;
mod queue;
mod ranking;
mod stability;
#[cfg(target_arch = "x86_64")]
mod sweep;
#[cfg(test)]
mod tests;
#[cfg(any(test, feature = "train"))]
mod train;
#[cfg(any(test, feature = "train"))]
pub(crate) mod tune;
mod tuning;

use plyscope_core::cpu::{Avx2, Cpu, Portable};
use plyscope_core::{Monitor, Move, Result, Score};
use plyscope_rules::othello::bitboard::least_image;
use plyscope_rules::othello::{Othello, PASS, Position};

use self::board::{Discs, Rules, cells_of};
use self::endgame::Endgame;
use self::local_table::LocalTable;
use self::lookahead::Lookahead;
use self::network::Network;
#[cfg(any(test, feature = "train"))]
pub use self::train::{Trained, Training};
use plyscope_solvers::alpha_beta::{AlphaBeta, Child, Knowledge};
use plyscope_solvers::{Bounds, Engine, Resources};

/// Nodes with this many empty cells or fewer stay out of the shared search.
const ENDGAME: u32 = 13;
/// Nodes with this many empty cells or more may be shared among threads.
const SPLIT: u32 = 16;
/// With more discs than this, images of one position seldom both arise.
const SYMMETRIC: u32 = 14;
/// The most that a thread's two tables for the endgame take.
const ENDGAME_BYTES: [usize; 2] = [1 << 17, 1 << 21];
/// This size affects which of several best moves is named, so it does not follow the allowance.
const LOOKAHEAD_BYTES: usize = 1 << 20;

/// The alpha-beta for Othello, or with `misere` for the same game with its scores negated.
pub fn engine(
    game: &Othello,
    misere: bool,
    resources: &Resources,
) -> Result<Box<dyn Engine<Position>>> {
    match Avx2::detect() {
        Some(avx2) => engine_on(avx2, game, misere, resources),
        None => engine_on(Portable, game, misere, resources),
    }
}

fn engine_on<C: Cpu>(
    cpu: C,
    game: &Othello,
    misere: bool,
    resources: &Resources,
) -> Result<Box<dyn Engine<Position>>> {
    let knowledge = OthelloKnowledge::new(cpu, game, misere, resources.memory);
    let table_bytes = resources.memory - memories() * knowledge.endgame_bytes.iter().sum::<usize>();
    Ok(Box::new(AlphaBeta::new(knowledge, table_bytes)?))
}

/// A thread that waits for another starts new work with a new memory, so it may hold several.
fn memories() -> usize {
    4 * rayon::current_num_threads()
}

struct OthelloKnowledge<C> {
    rules: Rules<C>,
    network: &'static Network,
    is_square: bool,
    endgame_bytes: [usize; 2],
}

#[derive(Clone, Copy)]
struct Node {
    discs: Discs,
    /// The value in the network's units, if the parent's ranking evaluated it.
    estimate: Option<i32>,
}

impl From<Discs> for Node {
    #[inline(always)]
    fn from(discs: Discs) -> Self {
        Self { discs, estimate: None }
    }
}

struct Memory {
    endgame: endgame::Memory,
    lookahead: LocalTable,
}

impl<C: Cpu> OthelloKnowledge<C> {
    fn new(cpu: C, game: &Othello, misere: bool, memory: usize) -> Self {
        let grid = game.grid();
        Self {
            rules: Rules::new(cpu, game, misere),
            network: Network::built_in(grid, misere),
            is_square: grid.rows == grid.columns,
            endgame_bytes: ENDGAME_BYTES.map(|bytes| bytes.min(memory / 4 / memories())),
        }
    }

    #[inline(always)]
    fn lookahead<'a>(&'a self, table: &'a mut LocalTable, nodes: &'a mut u64) -> Lookahead<'a, C> {
        let rules = &self.rules;
        Lookahead { rules, network: self.network, table, nodes, reach: rules.tuning.reach }
    }

    #[inline(always)]
    fn empties(&self, node: &Node) -> u32 {
        self.rules.empty(node.discs).count_ones()
    }
}

impl<C: Cpu> Knowledge for OthelloKnowledge<C> {
    type Position = Position;
    type Node = Node;
    type Key = [u64; 2];
    type Memory = Memory;

    fn enter(&self, position: &Position) -> (Node, Score) {
        (Discs::of(position).into(), 0)
    }

    fn new_memory(&self) -> Memory {
        Memory {
            endgame: endgame::Memory::new(self.endgame_bytes),
            lookahead: LocalTable::new(LOOKAHEAD_BYTES),
        }
    }

    #[inline(always)]
    fn key(&self, node: &Node) -> Option<[u64; 2]> {
        let Discs { mine, theirs } = node.discs;
        if (mine | theirs).count_ones() <= SYMMETRIC {
            Some(least_image(mine, theirs, self.is_square).into())
        } else {
            Some([mine, theirs])
        }
    }

    #[inline(always)]
    fn children(&self, node: &Node, _: Score, out: &mut Vec<Child<Node>>) -> Score {
        let (rules, discs) = (&self.rules, node.discs);
        let moves = rules.moves(discs);
        if moves == 0 {
            if rules.moves(discs.passed()) == 0 {
                return rules.final_score(discs);
            }
            out.push(Child::new(discs.passed().into(), PASS));
        }
        for cell in cells_of(moves) {
            out.push(Child::new(rules.play(discs, cell).into(), Move(cell)));
        }
        -Bounds::INFINITY
    }

    #[inline(always)]
    fn bounds(&self, node: &Node, threshold: Score) -> Bounds {
        self.rules.stable_bounds(node.discs, threshold)
    }

    #[inline(always)]
    fn finish(
        &self,
        memory: &mut Memory,
        node: &Node,
        threshold: Score,
        nodes: &mut u64,
    ) -> Option<Score> {
        if self.empties(node) > ENDGAME {
            return None;
        }
        let (rules, memory) = (&self.rules, &mut memory.endgame);
        let mut endgame = Endgame { rules, network: self.network, memory, nodes };
        Some(endgame.test(&(rules.leaf(node.discs), node.estimate), threshold))
    }

    #[inline(always)]
    fn rank(
        &self,
        memory: &mut Memory,
        node: &Node,
        threshold: Score,
        children: &mut [Child<Node>],
        nodes: &mut u64,
    ) {
        self.accelerate(
            #[inline(always)]
            || self.lookahead(&mut memory.lookahead, nodes).rank(node, threshold, children),
        );
    }

    #[inline(always)]
    fn probes_children(&self, node: &Node) -> bool {
        self.empties(node) > ENDGAME + 1
    }

    #[inline(always)]
    fn is_worth_splitting(&self, node: &Node) -> bool {
        self.empties(node) >= SPLIT
    }

    fn guess(&self, node: &Node, monitor: &Monitor) -> Score {
        let (mut table, mut nodes) = (LocalTable::new(LOOKAHEAD_BYTES), 0);
        let guess = self.accelerate(
            #[inline(always)]
            || self.lookahead(&mut table, &mut nodes).guess(node),
        );
        monitor.add_nodes(nodes);
        guess
    }

    #[inline(always)]
    fn accelerate<R>(&self, work: impl FnOnce() -> R) -> R {
        self.rules.cpu.run(work)
    }
}
