//! Laying tiles: a move fills a fixed set of empty cells, and nothing counts but who moves last.
//!
//! A position is then just its empty cells, less those that no tile can cover. Where each player
//! has a domino of its own, [counting the moves](dominoes) that one is sure of and the other
//! has room for settles most positions early.

mod dominoes;

use std::collections::{BTreeMap, BTreeSet};

use plyscope_core::Score;
use plyscope_core::bits::Bits;
use plyscope_core::cpu::{Avx2, accelerated};
use plyscope_core::symmetry::BitMap;
use plyscope_solvers::Bounds;
use plyscope_solvers::alpha_beta::{Child, Knowledge};

use self::dominoes::{Domino, LANES, judge};
use super::endings::Endings;
use super::ground::{Ground, GroundMove};
use super::{Proved, Stones, move_of};
use crate::Rulebook;
use crate::model::logic::Formula;
use crate::model::symmetry::candidates;
use crate::program::Word;

#[derive(Clone, Debug)]
pub(crate) struct Tiles {
    shapes: [Vec<Shape>; 2],
    /// The score of a player without a move, which is 1 or -1.
    stuck: Score,
    /// For each player to move: the maps that turn its game into that of one player, and which.
    images: [(Vec<BitMap<u64>>, u64); 2],
    /// If each player has one domino and the last to move wins.
    dominoes: Option<[Domino; 2]>,
    place_merits: [[i8; 64]; 2],
    cpu: Option<Avx2>,
}

/// A tile with its lowest cell at bit 0, and where that cell may lie.
#[derive(Clone, Copy, Debug)]
struct Shape {
    cells: u64,
    anchors: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    empty: u64,
    to_move: u8,
    /// The value if it is known, or else 0.
    value: i8,
}

impl Tiles {
    pub(super) fn find(
        ground: &mut Ground<'_>,
        moves: &[Vec<GroundMove>; 2],
        endings: &Endings,
    ) -> Proved<Self> {
        let model = ground.model;
        let mut tiles = [BTreeSet::new(), BTreeSet::new()];
        for (tiles, moves) in tiles.iter_mut().zip(moves) {
            for found in moves {
                let is_tile = found.changed.any() && found.filled == found.changed;
                let is_free = ground.all(Formula::TRUE, found.changed, |a, b| !a && !b);
                if !is_tile || Some(found.condition) != is_free {
                    let rule = ground.rule_name(found);
                    return Err(format!(
                        "`{rule}` does not just fill cells wherever they are empty"
                    ));
                }
                tiles.insert(found.changed.word(0));
            }
        }
        if let Some(ending) = endings.needed.iter().flatten().next() {
            return Err(format!("`{}` can end the game sooner", ending.name));
        }
        let stuck = match endings.no_move {
            [Some(first), Some(second)] if first == second && first.abs() == 1 => first,
            _ => return Err("`no-move` is no plain win or loss".into()),
        };
        ground.check_is_plain()?;
        let shapes = tiles.each_ref().map(|tiles| {
            let mut shapes = BTreeMap::<u64, u64>::new();
            for tile in tiles {
                *shapes.entry(tile >> tile.trailing_zeros()).or_default() |=
                    1 << tile.trailing_zeros();
            }
            shapes.into_iter().map(|(cells, anchors)| Shape { cells, anchors }).collect::<Vec<_>>()
        });
        let domino = |shapes: &[Shape]| match shapes {
            [Shape { cells, anchors }] if cells.count() == 2 => {
                Some(Domino::new(cells.ilog2(), *anchors))
            }
            _ => None,
        };
        let dominoes: Option<[Domino; 2]> =
            domino(&shapes[0]).zip(domino(&shapes[1])).filter(|_| stuck < 0).map(Into::into);
        let place_merits =
            dominoes.map_or([[0; 64]; 2], |[a, b]| [a.place_merits(b), b.place_merits(a)]);
        let identity = (0..model.board.names.len()).collect();
        let maps: Vec<BitMap<u64>> = candidates(&model.board)
            .iter()
            .chain([&identity])
            .map(|map| BitMap::new(map))
            .collect();
        let images = [0, 1].map(|player| {
            let turning_into = |target: usize| {
                let fits = |map: &&BitMap<u64>| {
                    (0..2).all(|side| {
                        tiles[side ^ player]
                            .iter()
                            .map(|&tile| map.apply(tile))
                            .collect::<BTreeSet<_>>()
                            == tiles[side ^ target]
                    })
                };
                (maps.iter().filter(fits).cloned().collect::<Vec<_>>(), target as u64)
            };
            Some(turning_into(0))
                .filter(|found| !found.0.is_empty())
                .unwrap_or_else(|| turning_into(player))
        });
        Ok(Self { shapes, stuck, images, dominoes, place_merits, cpu: Avx2::detect() })
    }

    #[inline(always)]
    fn anchors(shape: &Shape, empty: u64) -> u64 {
        shape.cells.cells().fold(shape.anchors, |left, offset| left & empty >> offset)
    }

    /// A node, and how good it looks for its player to move, without the bounds on dominoes.
    #[inline(always)]
    fn node(&self, empty: u64, to_move: u8) -> (Node, i32) {
        let (mover, other) = (usize::from(to_move & 1), usize::from(!to_move & 1));
        let (mut counts, mut coverable) = ([0; 2], 0);
        for (count, shapes) in counts.iter_mut().zip(&self.shapes) {
            for shape in shapes {
                let anchors = Self::anchors(shape, empty);
                *count += anchors.count_ones() as i32;
                coverable =
                    shape.cells.cells().fold(coverable, |all, offset| all | anchors << offset);
            }
        }
        let value = if counts[mover] == 0 { self.stuck as i8 } else { 0 };
        (
            Node { empty: coverable, to_move, value },
            -self.stuck * 8 * (2 * counts[mover] - counts[other]),
        )
    }

    /// [`children`](Knowledge::children), judged several at a time.
    #[inline(always)]
    fn domino_children(
        &self,
        node: &Node,
        dominoes: &[Domino; 2],
        out: &mut Vec<Child<Node>>,
    ) -> Score {
        let (first, mover) = (out.len(), usize::from(node.to_move & 1));
        let shape = &self.shapes[mover][0];
        let mut anchors = Self::anchors(shape, node.empty);
        while anchors != 0 {
            let count = anchors.count().min(LANES);
            // Spare lanes repeat the first tile.
            let mut tiles = [shape.cells << anchors.trailing_zeros(); LANES];
            for tile in &mut tiles[..count] {
                *tile = shape.cells << anchors.pop().unwrap_or(0);
            }
            let judged =
                judge(tiles.map(|tile| node.empty ^ tile), dominoes[1 - mover], dominoes[mover]);
            for (&tile, (empty, value, merit)) in tiles[..count].iter().zip(judged) {
                if value < 0 {
                    out.truncate(first);
                    return 1;
                }
                if value == 0 {
                    let mut child =
                        Child::new(Node { empty, to_move: node.to_move ^ 1, value }, move_of(tile));
                    let place = self.place_merits[mover][tile.trailing_zeros() as usize % 64];
                    child.rank = i32::from(place) - merit;
                    out.push(child);
                }
            }
        }
        -1
    }
}

impl<B: Word> Rulebook<B> {
    /// Whether the game's own search bounds the number of dominoes that each player can lay.
    pub(crate) fn counts_dominoes(&self) -> bool {
        self.properties().tiles.as_ref().is_ok_and(|tiles| tiles.dominoes.is_some())
    }
}

impl Knowledge for Tiles {
    type Position = Stones;
    type Node = Node;
    type Key = [u64; 2];
    type Memory = ();

    fn enter(&self, stones: &Stones) -> (Node, Score) {
        let (mut node, _) = self.node(stones.empty.word(0), stones.to_move.0);
        if let Some(dominoes) = &self.dominoes {
            let [mover, other] = [0, 1].map(|side| dominoes[side ^ stones.to_move.index()]);
            (node.empty, node.value, _) = judge([node.empty; LANES], mover, other)[0];
        }
        (node, 0)
    }

    fn new_memory(&self) {}

    #[inline(always)]
    fn key(&self, node: &Node) -> Option<[u64; 2]> {
        let (maps, player) = &self.images[usize::from(node.to_move & 1)];
        Some([maps.iter().map(|map| map.apply(node.empty)).min()?, *player])
    }

    #[inline(always)]
    fn bounds(&self, node: &Node, _: Score) -> Bounds {
        if node.value == 0 { Bounds::within(1) } else { Bounds::exact(node.value.into()) }
    }

    #[inline(always)]
    fn children(&self, node: &Node, _: Score, out: &mut Vec<Child<Node>>) -> Score {
        if let Some(dominoes) = &self.dominoes {
            return self.domino_children(node, dominoes, out);
        }
        let first = out.len();
        for shape in &self.shapes[usize::from(node.to_move & 1)] {
            for anchor in Self::anchors(shape, node.empty).cells() {
                let tile = shape.cells << anchor;
                let (next, merit) = self.node(node.empty ^ tile, node.to_move ^ 1);
                if next.value < 0 {
                    out.truncate(first);
                    return 1;
                }
                if next.value == 0 {
                    let mut child = Child::new(next, move_of(tile));
                    child.rank = -merit;
                    out.push(child);
                }
            }
        }
        -1
    }

    fn is_worth_splitting(&self, node: &Node) -> bool {
        node.empty.count() >= 30
    }

    #[inline(always)]
    fn accelerate<R>(&self, work: impl FnOnce() -> R) -> R {
        accelerated(self.cpu, work)
    }
}
