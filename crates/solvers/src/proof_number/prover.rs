//! What a game plugs into the proof-number search.

use plyscope_core::{Key, Move, Score};

/// What is known of a two-player game in which turns alternate.
///
/// A node is a position together with a goal for the player to move, who wins by reaching it. A
/// child's goal is to prevent its parent's. A game in which a player may move twice running gives
/// the other a forced pass in between.
///
/// Verdicts must be true. The order of moves can cost time but not exactness.
pub trait Prover: Send + Sync + 'static {
    /// The position type of the game.
    type Position;
    /// The search's own form of a position and a goal.
    type Node: Clone + Send + Sync;
    /// A node packed for the table.
    type Key: Key;
    /// The moves that may still win an open node. The table keeps it, so that a node is
    /// [examined](Self::examine) once however often the search returns to it.
    type Plan: Copy + Send;
    /// What a verdict rests on, where that can settle more moves than one. Otherwise `()`.
    type Proof: Copy + Send;
    /// One thread's working space, and what it has learnt from earlier nodes.
    type Memory: Send;

    /// The node that is won exactly if an unfinished position's value reaches `threshold`.
    fn enter(&self, position: &Self::Position, threshold: Score) -> Self::Node;

    /// A thread's working space.
    fn new_memory(&self) -> Self::Memory;

    /// Nodes with equal keys share their verdicts, plans and proofs, so their moves must have the
    /// same names too.
    fn key(&self, node: &Self::Node) -> Self::Key;

    /// Judges a node without a search, or plans its search.
    fn examine(&self, memory: &mut Self::Memory, node: &Self::Node) -> Finding<Self>;

    /// The moves left in a plan, the likeliest to win first.
    fn moves(&self, plan: &Self::Plan) -> impl Iterator<Item = Move>;

    /// What is expected of each of those moves, in their order. With good guesses the search
    /// examines few children besides those of its proof.
    fn guesses(&self, plan: &Self::Plan) -> impl Iterator<Item = Guess> {
        self.moves(plan).map(|_| Guess { numbers: Numbers::UNIT, handicap: 1.0 })
    }

    /// A child is searched until it is this many times as dear as its best sibling, which saves
    /// trips up and down the tree.
    fn slack(&self) -> f32 {
        1.25
    }

    /// The node after a move of its plan.
    fn play(&self, node: &Self::Node, play: Move) -> Self::Node;

    /// Takes `play` out of the plan, as the opponent wins `child` by `proof`, and with it any
    /// other move that the same proof refutes.
    fn refute(&self, plan: &mut Self::Plan, play: Move, child: &Self::Node, proof: Self::Proof);

    /// The proof of a win by `play`, given the proof that the opponent loses `child`.
    fn win(
        &self,
        memory: &mut Self::Memory,
        node: &Self::Node,
        play: Move,
        child: &Self::Node,
        proof: Self::Proof,
    ) -> Self::Proof;

    /// The proof of a loss, given a plan with no move left.
    fn loss(&self, node: &Self::Node, plan: &Self::Plan) -> Self::Proof;
}

/// What is known of a node.
pub enum Finding<P: Prover + ?Sized> {
    /// The player to move wins: by the move given, or else by any.
    Won(P::Proof, Option<Move>),
    /// The player to move loses.
    Lost(P::Proof),
    /// The player to move wins exactly if one of the plan's moves does.
    Open(P::Plan, Numbers),
}

impl<P: Prover> Finding<P> {
    /// Whether the player to move wins, if that is settled.
    pub(super) fn verdict(&self) -> Option<bool> {
        match self {
            Self::Won(..) => Some(true),
            Self::Lost(_) => Some(false),
            Self::Open(..) => None,
        }
    }
}

impl<P: Prover> Clone for Finding<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: Prover> Copy for Finding<P> {}

/// Estimates of the work that is left to settle a node, each way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numbers {
    /// The work to prove that the player to move wins.
    pub proof: f32,
    /// The work to prove that the player to move loses.
    pub disproof: f32,
}

impl Numbers {
    /// One node's work each way.
    pub const UNIT: Self = Self { proof: 1.0, disproof: 1.0 };
}

/// What is expected of a move.
#[derive(Clone, Copy, Debug)]
pub struct Guess {
    /// What its child counts as until it has been examined. Both are above 0.
    pub numbers: Numbers,
    /// How many times dearer than its numbers say a win by this move looks, from 1 up.
    pub handicap: f32,
}
