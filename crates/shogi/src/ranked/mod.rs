//! A second, compact engine for retrograde analysis, derived from a small variant's tables.
//!
//! With drops no piece leaves the game, so the positions with a given set of pieces can be numbered
//! by arithmetic, and a move can be undone. A position is always seen from the side to move.

mod army;
mod board;
mod moves;
mod numbering;
mod unmoves;

use std::ops::Range;
use std::sync::Arc;

use plyscope_core::cpu::{Avx2, accelerated};
use plyscope_core::loopy::{Edge, Graph, Node, RankedGraph, Ranking, Value};

use crate::board::Position;
use crate::variant::Variant;
use army::Army;
use board::Board;
use numbering::{Cursor, Numbering};

const WIN_IN_ONE: Value = Value::new(1, 1);
const LOST: Value = Value::new(-1, 0);
/// Every move lets the royal be taken.
const LOSS_IN_TWO: Value = Value::new(-1, 2);

struct Ranked {
    army: Army,
    numbering: Numbering,
}

/// The ranking of the positions with the pieces of `root`, if the compact engine can play them.
pub(crate) fn ranking(variant: &Arc<Variant>, root: &Position) -> Option<Ranking<Position>> {
    let army = Army::new(variant, root)?;
    let ranked = Arc::new(Ranked { numbering: Numbering::new(&army)?, army });
    let (graph, variant) = (Arc::clone(&ranked), Arc::clone(variant));
    let rank = move |position: &Position| {
        ranked.numbering.canonical_rank(&ranked.army, &ranked.army.board(&variant, position)?)
    };
    Some(Ranking { graph, rank: Box::new(rank) })
}

impl Ranked {
    #[inline(always)]
    fn node(&self, board: &Board) -> Node {
        if self.army.can_take_royal(board) {
            return Node::Open(0);
        }
        let (mut legal, mut safe, mut tries) = (false, 0, false);
        self.army.moves(
            board,
            #[inline(always)]
            |step| {
                legal |= step.is_safe || self.army.ignores_check;
                safe += u32::from(step.is_safe);
                tries |= step.is_safe && step.group == 0 && step.to & self.army.goal != 0;
            },
        );
        match (tries, safe, legal) {
            (true, ..) => Node::Seed(WIN_IN_ONE),
            (_, 0, true) => Node::Seed(LOSS_IN_TWO),
            (_, 0, false) => Node::Seed(LOST),
            _ => Node::Open(safe),
        }
    }
}

impl Graph for Ranked {
    fn nodes(&self) -> usize {
        self.numbering.nodes()
    }

    fn seed_values(&self) -> Vec<Value> {
        vec![WIN_IN_ONE, LOST, LOSS_IN_TWO]
    }

    fn describe(&self, nodes: Range<usize>, described: &mut Vec<Node>) {
        let mut cursor = Cursor::new(&self.army, &self.numbering);
        accelerated(
            Avx2::detect(),
            #[inline(always)]
            || {
                for node in nodes {
                    described.push(self.node(&cursor.board(node)));
                }
            },
        );
    }

    /// A node whose mirror image has no number stands for both. Undoing the moves of both, and
    /// keeping only the results that have a number, yields each move of each node exactly once.
    fn predecessors(&self, nodes: &[usize], edges: &mut Vec<Edge>) {
        let (army, numbering) = (&self.army, &self.numbering);
        let mut cursor = Cursor::new(army, numbering);
        accelerated(
            Avx2::detect(),
            #[inline(always)]
            || {
                for &node in nodes {
                    let mut board = army.turned(&cursor.board(node));
                    for image in 0..if army.differs_from_mirror(&board) { 2 } else { 1 } {
                        if image == 1 {
                            board = army.mirrored(&board);
                        }
                        army.unmoves(
                            &board,
                            #[inline(always)]
                            |royals| numbering.is_node(royals),
                            #[inline(always)]
                            |before| {
                                let from = numbering.rank(army, before);
                                edges.push(Edge { from, keeps_turn: false });
                            },
                        );
                    }
                }
            },
        );
    }
}

impl RankedGraph for Ranked {
    fn name(&self) -> String {
        // The number rises whenever the numbering changes.
        format!("shogi ranking 1 of {:?}", self.army.material())
    }

    fn ranks(&self) -> usize {
        self.numbering.ranks()
    }

    fn trivial_values(&self, ranks: &[usize], values: &mut Vec<Option<Value>>) {
        let mut cursor = Cursor::new(&self.army, &self.numbering);
        // The only other position outside the analysis has the enemy's royal safe on its goal.
        values.extend(ranks.iter().map(
            |&rank| match self.army.can_take_royal(&cursor.board(rank)) {
                true => Some(WIN_IN_ONE),
                false => (rank >= self.nodes()).then_some(LOST),
            },
        ));
    }

    fn successors(&self, ranks: &[usize], successors: &mut Vec<usize>) {
        let mut steps = Vec::new();
        let (army, numbering) = (&self.army, &self.numbering);
        let mut cursor = Cursor::new(army, numbering);
        accelerated(
            Avx2::detect(),
            #[inline(always)]
            || {
                for &rank in ranks {
                    let board = cursor.board(rank);
                    steps.clear();
                    army.moves(&board, |step| steps.push(step));
                    for step in steps.iter().filter(|step| step.is_safe || army.ignores_check) {
                        let next = army.turned(&army.play(&board, step));
                        successors.extend(numbering.canonical_rank(army, &next));
                    }
                }
            },
        );
    }
}
