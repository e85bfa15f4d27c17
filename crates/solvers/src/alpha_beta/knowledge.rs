//! What a game plugs into the search.

use plyscope_core::{Key, Monitor, Move, Score};

use crate::Bounds;

/// What is known of a two-player game. Every value is for the player to move at the node in
/// question, and `threshold` is the value that the search is trying to reach there.
///
/// Bounds must be true. Everything else (ranks, guesses, plans) can cost time but not exactness.
pub trait Knowledge: Send + Sync + 'static {
    /// The position type of the game.
    type Position;
    /// The search's own form of a position. It may leave out points that are banked already.
    type Node: Clone + Send + Sync;
    /// A node packed for the table.
    type Key: Key;
    /// What one thread keeps between nodes, such as killer moves.
    type Memory: Send;

    /// The node of an unfinished position, and the points to add to its value to get the position's.
    fn enter(&self, position: &Self::Position) -> (Self::Node, Score);

    /// A thread's memory before any search.
    fn new_memory(&self) -> Self::Memory;

    /// Nodes with equal keys must have equal values. `None` keeps a node out of the table.
    fn key(&self, node: &Self::Node) -> Option<Self::Key>;

    /// Pushes the node's children onto `out`, in an order that follows from the node alone.
    ///
    /// With no child pushed, the result is the node's value, or any bound on it that settles the
    /// test. Otherwise it is an upper bound below `threshold` on the moves that were left out, or
    /// `-Bounds::INFINITY` if none was, or none that is better than a pushed one.
    fn children(
        &self,
        node: &Self::Node,
        threshold: Score,
        out: &mut Vec<Child<Self::Node>>,
    ) -> Score;

    /// Bounds that take no search. Work that cannot settle the test at `threshold` may be skipped.
    #[inline(always)]
    fn bounds(&self, _node: &Self::Node, _threshold: Score) -> Bounds {
        Bounds::UNKNOWN
    }

    /// Settles the test by a routine of the game's own, for nodes near the end: the result is as
    /// for [`Engine::test`](crate::Engine::test). Adds the positions that it visits to `nodes`.
    #[inline(always)]
    fn finish(
        &self,
        _memory: &mut Self::Memory,
        _node: &Self::Node,
        _threshold: Score,
        _nodes: &mut u64,
    ) -> Option<Score> {
        None
    }

    /// The exact value of a root so near the end that one short pass of the game's own finds it.
    fn value(
        &self,
        _memory: &mut Self::Memory,
        _node: &Self::Node,
        _nodes: &mut u64,
    ) -> Option<Score> {
        None
    }

    /// Sets the [`rank`](Child::rank) of children. It is called only after the table's move has
    /// failed, so dear ordering belongs here and cheap ordering in [`children`](Self::children).
    #[inline(always)]
    fn rank(
        &self,
        _memory: &mut Self::Memory,
        _node: &Self::Node,
        _threshold: Score,
        _children: &mut [Child<Self::Node>],
        _nodes: &mut u64,
    ) {
    }

    /// Hears that `child` reached the threshold, after a search of `nodes` positions.
    #[inline(always)]
    fn reward(
        &self,
        _memory: &mut Self::Memory,
        _node: &Self::Node,
        _child: &Child<Self::Node>,
        _nodes: u64,
    ) {
    }

    /// Hears of every child that was searched: whether its move reached `threshold`, and in how many
    /// `nodes`.
    #[inline(always)]
    fn learn(
        &self,
        _memory: &mut Self::Memory,
        _child: &Child<Self::Node>,
        _threshold: Score,
        _reached: bool,
        _nodes: u64,
    ) {
    }

    /// Whether to try every child's bounds and table entry before searching any.
    #[inline(always)]
    fn probes_children(&self, _node: &Self::Node) -> bool {
        true
    }

    /// Whether the node is big enough to share among threads: some thousands of positions.
    fn is_worth_splitting(&self, node: &Self::Node) -> bool;

    /// An estimate of the node's value, where the tests begin.
    fn guess(&self, _node: &Self::Node, _monitor: &Monitor) -> Score {
        0
    }

    /// Runs each node of the search. Override it with [`Cpu::run`](plyscope_core::cpu::Cpu::run)
    /// to have the search, and the methods that are inlined into it, compiled for vector code.
    #[inline(always)]
    fn accelerate<R>(&self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// A move and the node that it leads to.
#[derive(Clone, Debug)]
pub struct Child<N> {
    /// The node after the move.
    pub node: N,
    /// The move, in the game's own code.
    pub play: Move,
    /// Points that the mover banks by the move, and that `node` leaves out.
    pub gain: Score,
    /// Children of higher rank are searched first.
    pub rank: i32,
    /// Whether the same player moves again.
    pub keeps_turn: bool,
    /// The place among its siblings as pushed, which is what the table remembers.
    pub(super) index: u8,
}

impl<N> Child<N> {
    /// A child of rank 0 that banks nothing and passes the turn.
    #[inline(always)]
    pub fn new(node: N, play: Move) -> Self {
        Self { node, play, gain: 0, rank: 0, keeps_turn: false, index: 0 }
    }

    /// The threshold to test the child at, to test the move at `threshold`.
    #[inline(always)]
    pub fn threshold(&self, threshold: Score) -> Score {
        if self.keeps_turn { threshold - self.gain } else { self.gain - threshold + 1 }
    }

    /// The move's value, given the child's.
    #[inline(always)]
    pub(super) fn value(&self, value: Score) -> Score {
        if self.keeps_turn { self.gain + value } else { self.gain - value }
    }
}
