//! Which cells are in one region.
//!
//! The cells that a move needs are linked in a tree, and each other cell that it changes is linked
//! to one of them. A move adds facts only where it needs one, so a cell without facts never gets
//! any. No move, now or later, therefore has to do with two sets of cells that no link joins.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::{Region, Width};
use crate::{Fact, PLANES, Rewrite};

/// In place of a plane: any fact at all.
const ANY: usize = PLANES;

/// Joins each of `cells` to the one `shift` bits higher, if each has a fact of its plane.
pub(super) struct Link<B> {
    pub(super) cells: B,
    pub(super) shift: usize,
    planes: [usize; 2],
}

/// Where facts only vanish, a link lasts only as long as the two that it is about.
pub(super) fn of_rewrites<B: Width>(
    moves: &[Vec<Rewrite>; 2],
    stride: usize,
    only_deletes: bool,
) -> Vec<Link<B>> {
    let distance = |a: Fact, b: Fact| {
        let (a, b) = (usize::from(a.cell), usize::from(b.cell));
        (a / stride).abs_diff(b / stride).pow(2) + (a % stride).abs_diff(b % stride).pow(2)
    };
    let mut links = BTreeMap::<_, B>::new();
    for rewrite in moves.iter().flatten() {
        let mut join = |fact: Fact, tree: &[Fact]| {
            let nearest = *tree
                .iter()
                .min_by_key(|&&other| distance(fact, other))
                .expect("a move needs a fact");
            let (low, high) = (fact.min(nearest), fact.max(nearest));
            if low.cell != high.cell {
                let planes =
                    [low, high].map(|end| if only_deletes { end.plane.into() } else { ANY });
                let cells = links.entry((usize::from(high.cell - low.cell), planes)).or_default();
                *cells = *cells | B::bit(low.cell.into());
            }
        };
        let mut needs = SmallVec::<[Fact; 16]>::from_slice(&rewrite.needs);
        for joined in 1..needs.len() {
            let to_tree =
                |&at: &usize| needs[..joined].iter().map(|&other| distance(needs[at], other)).min();
            let next = (joined..needs.len()).min_by_key(to_tree).unwrap_or(joined);
            needs.swap(joined, next);
            join(needs[joined], &needs[..joined]);
        }
        rewrite.deletes.iter().for_each(|&fact| join(fact, &needs));
    }
    links.into_iter().map(|((shift, planes), cells)| Link { cells, shift, planes }).collect()
}

/// Stones of different colours do not bear on each other.
pub(super) fn of_groups<B: Width>(touching: &[Link<B>]) -> Vec<Link<B>> {
    let kinds = |link: &Link<B>| {
        [[0, ANY], [ANY, 0], [1, 1], [2, 2]].map(|planes| Link { planes, ..*link })
    };
    touching.iter().flat_map(kinds).collect()
}

/// The most lines between the ends of a link.
pub(super) fn reach<B: Width>(links: &[Link<B>], stride: usize) -> usize {
    let lines =
        |link: &Link<B>| link.cells.cells().map(|cell| (cell % stride + link.shift) / stride).max();
    links.iter().filter_map(lines).max().unwrap_or(0)
}

/// Visits each set of linked cells.
#[inline]
pub(super) fn components<B: Width>(
    links: &[Link<B>],
    region: &Region<B>,
    mut visit: impl FnMut(B),
) {
    let mut left = region.cells();
    let planes = [region.0[0], region.0[1], region.0[2], region.0[3], left];
    let joined =
        |link: &Link<B>| link.cells & planes[link.planes[0]] & planes[link.planes[1]] >> link.shift;
    // Most boards have links of two lengths, which then stay in registers.
    let (mut near, mut far) = ([(B::EMPTY, 0); 2], links);
    for (edges, shift) in &mut near {
        *shift = far.first().map_or(0, |link| link.shift);
        while let [link, rest @ ..] = far
            && link.shift == *shift
        {
            *edges = *edges | joined(link);
            far = rest;
        }
    }
    let spread = |cells: B, edges: B, shift: usize| {
        cells | (cells & edges) << shift | cells >> shift & edges
    };
    while left.any() {
        let mut cells = B::bit(left.lowest());
        loop {
            let before = cells;
            for _ in 0..2 {
                cells = spread(cells, near[0].0, near[0].1);
                cells = spread(cells, near[1].0, near[1].1);
            }
            for link in far {
                cells = spread(cells, joined(link), link.shift);
            }
            if cells == before || cells == left {
                break;
            }
        }
        left = left ^ cells;
        visit(cells);
    }
}
