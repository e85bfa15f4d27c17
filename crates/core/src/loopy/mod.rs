//! The contract of games in which a position can recur, which retrograde analysis solves.

mod bitboards;

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

pub use self::bitboards::{BitboardRules, Bitboards, PLANES, Placement, Step};
use crate::{Game, Misere, Move, Score};

/// A game of two players in which a position can recur. Play that never ends scores 0.
pub trait Loopy: Game {
    /// Appends the whole position to `key`. Positions with equal keys must have the same game tree
    /// for the player to move, so a hash will not do. Play must never make the key longer; a
    /// shorter one is filled up with zeros. Only [`canonical`](Game::canonical) positions are packed.
    fn pack(&self, position: &Self::Position, key: &mut Vec<u64>);

    /// A sentence on what the analysis leaves out, if [`adjudicate`](Game::adjudicate) can do more
    /// than call a repetition a draw.
    fn assumption(&self) -> Option<&'static str> {
        None
    }

    /// Who cannot lose by a repetition in which `legal` is among the moves repeated. It is asked
    /// only of a game with an [`assumption`](Self::assumption), to prove its draws.
    fn acquits(&self, _position: &Self::Position, _legal: Move) -> Acquittal {
        Acquittal::default()
    }

    /// The score for the player to move if the game ends because this position has recurred, in a
    /// game where that hangs on the position alone. It is asked in place of [`acquits`](Self::acquits).
    fn repetition_score(&self, _position: &Self::Position) -> Option<Score> {
        None
    }

    /// Whether the mover has a win that he would never pass over, such as taking the king. A count
    /// of positions goes no further than this one.
    fn wins_at_once(&self, _position: &Self::Position) -> bool {
        false
    }

    /// A numbering of all that can follow `root`, if the game has one. It saves the analysis from
    /// keeping keys and moves, which take some thirty times the memory.
    fn ranking(&self, _root: &Self::Position) -> Option<Ranking<Self::Position>> {
        None
    }

    /// The rules on bitboards, if the game has them. Its positions are then numbered in layers, by
    /// their counts of pieces, and take a few bits each.
    fn bitboards(&self) -> Option<Bitboards<Self::Position>> {
        None
    }
}

/// Whom a move clears of blame for a repetition. Where perpetual check loses, a move that is no
/// check acquits the player who makes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Acquittal {
    /// The player who makes the move.
    pub mover: bool,
    /// The other player.
    pub opponent: bool,
}

/// What the wrapped game knows of winning does not hold here, so only its key is used.
impl<G: Loopy> Loopy for Misere<G> {
    fn pack(&self, position: &G::Position, key: &mut Vec<u64>) {
        self.0.pack(position, key);
    }

    fn assumption(&self) -> Option<&'static str> {
        self.0.assumption()
    }

    fn acquits(&self, position: &G::Position, legal: Move) -> Acquittal {
        // A player who cannot lose by the wrapped rule cannot win by this one.
        let Acquittal { mover, opponent } = self.0.acquits(position, legal);
        Acquittal { mover: opponent, opponent: mover }
    }

    fn repetition_score(&self, position: &G::Position) -> Option<Score> {
        self.0.repetition_score(position).map(|score| -score)
    }
}

/// The result of best play for the player to move. The greater is the better: a higher score, then
/// a shorter win or a longer loss.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Value {
    /// The final score.
    pub score: Score,
    plies: u32,
}

impl Value {
    /// Neither player can force a win.
    pub const DRAW: Self = Self::new(0, 0);

    /// The game ends with `score` after `plies` more. A draw has no length.
    pub const fn new(score: Score, plies: u32) -> Self {
        Self { score, plies: if score == 0 { 0 } else { plies } }
    }

    /// The plies to the end when the winner hurries and the loser delays. A draw has none.
    pub fn distance(self) -> Option<u32> {
        (self.score != 0).then_some(self.plies)
    }

    /// The value of a move that leads here, for the player who makes it.
    #[must_use]
    pub fn backed_up(self, keeps_turn: bool) -> Self {
        Self::new(if keeps_turn { self.score } else { -self.score }, self.plies + 1)
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        let order =
            |value: &Self| (value.score, i64::from(-value.score.signum()) * i64::from(value.plies));
        order(self).cmp(&order(other))
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// What a position's own moves tell of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    /// It is won or lost, and the analysis works back from it.
    Seed(Value),
    /// It appears this many times among the [predecessors](Graph::predecessors) of others. It is
    /// lost when all those moves are, so its other moves must lose no later than these.
    Open(u32),
}

/// A move, seen from the position that it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The node that it is played from.
    pub from: usize,
    /// Whether the same player moves next.
    pub keeps_turn: bool,
}

/// Numbered positions and the moves between them. It is asked about many at a time, in rising order.
pub trait Graph: Send + Sync {
    /// How many there are.
    fn nodes(&self) -> usize;

    /// Every value that a [`Node::Seed`] may have.
    fn seed_values(&self) -> Vec<Value>;

    /// Appends what each of `nodes` is.
    fn describe(&self, nodes: Range<usize>, described: &mut Vec<Node>);

    /// Appends the moves that lead to `nodes`.
    fn predecessors(&self, nodes: &[usize], edges: &mut Vec<Edge>);
}

/// A [`Graph`] whose numbers follow from the positions by arithmetic. It may leave trivial
/// positions out of the analysis: those that are over, and those that are
/// [won at once](Loopy::wins_at_once).
pub trait RankedGraph: Graph {
    /// Text that differs whenever the numbering does, for the same rules.
    fn name(&self) -> String;

    /// How many numbers there are. Those from [`nodes`](Graph::nodes) on are all trivial.
    fn ranks(&self) -> usize;

    /// Appends the value of each of `ranks` that is left out, and `None` for the others. Among the
    /// nodes, one that is left out is `Node::Open(0)`.
    fn trivial_values(&self, ranks: &[usize], values: &mut Vec<Option<Value>>);

    /// Appends the rank after each move of `ranks`, none of which is trivial.
    fn successors(&self, ranks: &[usize], successors: &mut Vec<usize>);
}

type Rank<P> = dyn Fn(&P) -> Option<usize> + Send + Sync;

/// A [`RankedGraph`] with the way into it.
pub struct Ranking<P> {
    /// The graph.
    pub graph: Arc<dyn RankedGraph>,
    /// The number of a position, which is the same for its symmetric images. A position without
    /// one is valued by looking a few plies ahead.
    pub rank: Box<Rank<P>>,
}

impl<P: 'static> Ranking<P> {
    /// The same ranking for positions that may hold a `P`.
    pub fn through<Q: 'static>(self, inner: fn(&Q) -> Option<&P>) -> Ranking<Q> {
        let Self { graph, rank } = self;
        Ranking { graph, rank: Box::new(move |position| rank(inner(position)?)) }
    }
}
