//! The numbers that steer the search. None can change a value, only the time taken to find it.
//!
//! [`tune`](super::tune) fits them. Estimates and margins are in sixteenths of a disc.

/// The weight of a reply in [`FastestFirst`], which sets the scale of the others.
pub(super) const REPLY: i32 = -32;

/// What differs between normal play and misère.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// A node that is estimated this far short of its threshold will need all its moves, in any order.
    pub(super) hopeless: i32,
    pub(super) priority: PriorityWeights,
    pub(super) fastest_first: FastestFirst,
    pub(super) reach: Reach,
    pub(super) weighing: Weighing,
}

/// The weights of a [`priority`](super::priority).
#[derive(Clone, Copy, Debug)]
pub(super) struct PriorityWeights {
    /// For each disc of margin.
    pub(super) slope: i32,
    /// A move is safe this far above the threshold.
    pub(super) safe: i32,
    /// Below that, priority falls by this many 1024ths of the square of the gap.
    pub(super) risk: i32,
    /// For the replies that a move leaves, and for the effort to come.
    pub(super) replies: i32,
    pub(super) effort: i32,
    /// For a move that has reached another threshold before.
    pub(super) hint: i32,
}

/// The weights of fastest-first ordering, used where the network is not.
#[derive(Clone, Copy, Debug)]
pub(super) struct FastestFirst {
    pub(super) odd_quadrant: i32,
    /// For a cell with no empty neighbour. Only sweeps look for it.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub(super) isolated: i32,
    pub(super) corner: i32,
    pub(super) corner_reply: i32,
    pub(super) flip: i32,
    pub(super) edge_flip: i32,
}

/// How far a [`lookahead`](super::lookahead) goes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach {
    /// It begins above this many empty cells, and deepens by this many sixteenths of a ply for each
    /// one more.
    pub(super) shallowest: i32,
    pub(super) deepening: i32,
    /// It loses a ply for each step of this size by which a node is estimated to fall short of its
    /// threshold, or to be ahead of it.
    pub(super) short_step: i32,
    pub(super) ahead_step: i32,
    /// A node is left unsearched if its estimate is outside the window by this much, and by so much
    /// more for each ply of depth.
    pub(super) doubt: i32,
    pub(super) doubt_a_ply: i32,
    /// A search of half the depth settles a node by this much.
    pub(super) probe_doubt: i32,
}

/// When the proofs of the best few moves are [weighed](super::proof_size), and what that counts for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Weighing {
    /// From this many empty cells on, for moves within this gap of the best priority.
    pub(super) from: i32,
    pub(super) gap: i32,
    /// The priority that stands for a proof e times as small.
    pub(super) scale: i32,
    /// The sixteenths of the correction that are believed.
    pub(super) trust: i32,
}
