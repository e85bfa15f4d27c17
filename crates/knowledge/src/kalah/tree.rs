//! The game tree without the stores. A node is the pits alone, and its value is how many more of
//! the seeds in play the mover stores than the other player (negated under misère).

use std::hint::select_unpredictable;
use std::sync::Arc;

use plyscope_core::{Move, Score};
use plyscope_rules::kalah::{Board, PASS, Position, Row, Rule, Sower};

use super::Variant;
use super::database::Database;
use super::index::Index;
use super::network::Forecast;
use plyscope_solvers::Bounds;
use plyscope_solvers::alpha_beta::Child;

pub(super) struct Tree<R> {
    sower: Sower<R>,
    misere: bool,
    /// Each pit's distance from the store.
    distances: R,
    index: Arc<Index>,
    database: Database,
    /// Boards of at most this many seeds are looked up. The database holds at least those.
    pub(super) horizon: u8,
}

#[derive(Clone, Copy)]
pub(super) struct Node<R> {
    pub(super) board: Board<R>,
    pub(super) seeds: u8,
    /// The board's entry in the database, if it is within the horizon.
    entry: u64,
    /// For the test that the node was made for.
    pub(super) forecast: Forecast,
    /// How many nodes in a row above this one were kept out of the table.
    pub(super) unstored: u8,
}

impl<R: Row> Tree<R> {
    pub(super) fn new(variant: Variant, index: Arc<Index>, database: Database) -> Self {
        let (sower, horizon) = (Sower::new(variant.pits, variant.rule), database.seeds() as u8);
        let distances = R::from_pits((1..=variant.pits as u8).rev());
        Self { sower, misere: variant.misere, distances, index, database, horizon }
    }

    /// The node of a position, and what its stores are worth.
    pub(super) fn enter(&self, position: &Position) -> (Node<R>, Score) {
        let narrowed =
            |row: u128| R::from_pits(row.to_le_bytes().into_iter().take(self.sower.pits()));
        let Board { mine, theirs } = position.board();
        let board = Board { mine: narrowed(mine), theirs: narrowed(theirs) };
        (self.node(board, board.seeds()), self.signed(position.lead()))
    }

    /// Starts fetching the node's entry too.
    #[inline(always)]
    pub(super) fn node(&self, board: Board<R>, seeds: u8) -> Node<R> {
        let mut entry = 0;
        if seeds <= self.horizon {
            entry = self.index.number(board);
            self.database.prefetch(entry);
        }
        Node { board, seeds, entry, forecast: Forecast::NONE, unstored: 0 }
    }

    #[inline(always)]
    pub(super) fn number(&self, node: &Node<R>) -> Option<u64> {
        if usize::from(node.seeds) > self.index.max_seeds() {
            return None;
        }
        Some(self.index.number(node.board))
    }

    #[inline(always)]
    pub(super) fn bounds(&self, node: &Node<R>) -> Bounds {
        let seeds = Score::from(node.seeds);
        if node.seeds <= self.horizon {
            return Bounds::exact(2 * Score::from(self.database.share(node.entry)) - seeds);
        }
        self.counted(node.board, seeds)
    }

    /// Visits the children that counting does not settle, nearest the store last. Returns a bound
    /// that passes the test as soon as one is found, or else the best of the children left out.
    #[inline(always)]
    pub(super) fn expand(
        &self,
        node: &Node<R>,
        threshold: Score,
        mut visit: impl FnMut(Child<Node<R>>),
    ) -> Score {
        let mut left_out = -Bounds::INFINITY;
        if !node.board.mine.any() {
            visit(Child::new(self.node(node.board.turned(), node.seeds), PASS));
        }
        for pit in node.board.mine.filled() {
            let sown = self.sower.sow(node.board, pit);
            let (gain, seeds) = (self.signed(sown.stored.into()), node.seeds - sown.stored);
            let reach = self.counted(sown.board, seeds.into()).plus(gain);
            if reach.lower >= threshold {
                return reach.lower;
            } else if reach.upper < threshold {
                left_out = left_out.max(reach.upper);
                continue;
            }
            let board = select_unpredictable(sown.again, sown.board, sown.board.turned());
            let mut child = Child::new(self.node(board, seeds), Move(pit as u32));
            (child.gain, child.keeps_turn) = (gain, sown.again);
            visit(child);
        }
        left_out
    }

    #[inline(always)]
    fn signed(&self, seeds: Score) -> Score {
        if self.misere { -seeds } else { seeds }
    }

    /// Bounds on what the owner of `mine` gets, whoever is to move.
    #[inline(always)]
    fn counted(&self, board: Board<R>, seeds: Score) -> Bounds {
        if self.sower.is_over(board) {
            return Bounds::exact(self.signed(2 * Score::from(board.mine.seeds()) - seeds));
        }
        if self.sower.rule() == Rule::Simple {
            let (mine, theirs) = (self.assured(board.mine), self.assured(board.theirs));
            let stored = Bounds { lower: 2 * mine - seeds, upper: seeds - 2 * theirs };
            return if self.misere { Bounds::within(seeds) } else { stored };
        }
        Bounds::within(seeds)
    }

    /// Seeds that the owner of `row` can store in Simple-Kalah, whatever the other does. A pit counts
    /// for its seeds, up to its distance from the store. Sowing the pit nearest the store moves all
    /// that it counts for into empty pits and the store, and seeds that arrive lower no count.
    #[inline(always)]
    fn assured(&self, row: R) -> Score {
        row.capped(self.distances).seeds().into()
    }
}
