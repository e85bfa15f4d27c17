//! Moves that need, delete and add facts.

use std::collections::BTreeMap;

use super::{Region, Width};
use crate::{PLANES, Rewrite, Side};

struct Move<B> {
    needs: Region<B>,
    keeps: Region<B>,
    adds: Region<B>,
}

/// The moves whose first two needs are of these planes and so many bits apart.
struct Family<B> {
    planes: [usize; 2],
    shift: usize,
    /// Where the lower of the two lies.
    anchors: B,
    /// The moves of each anchor begin at this index.
    starts: Vec<u32>,
    moves: Vec<Move<B>>,
}

impl<B: Width> Family<B> {
    #[inline(always)]
    fn anchors_in(&self, region: &Region<B>) -> B {
        let [low, high] = self.planes;
        self.anchors & region.0[low % PLANES] & region.0[high % PLANES] >> self.shift
    }
}

pub(super) struct Rewrites<B> {
    families: [Vec<Family<B>>; 2],
    /// Whether no move needs more than two facts.
    has_short_needs: bool,
    /// Whether no move adds a fact, so that a move which is not legal never will be.
    pub(super) only_deletes: bool,
    /// Whether, besides, every move deletes all that it needs.
    pub(super) uses_up_needs: bool,
}

impl<B: Width> Rewrites<B> {
    pub(super) fn new(moves: &[Vec<Rewrite>; 2]) -> Self {
        let all = |holds: fn(&Rewrite) -> bool| moves.iter().flatten().all(holds);
        let only_deletes = all(|rewrite| rewrite.adds.is_empty());
        Self {
            families: moves.each_ref().map(|moves| families(moves)),
            has_short_needs: all(|rewrite| rewrite.needs.len() <= 2),
            only_deletes,
            uses_up_needs: only_deletes
                && all(|rewrite| rewrite.needs.iter().all(|fact| rewrite.deletes.contains(fact))),
        }
    }

    #[inline(always)]
    fn legal(&self, region: &Region<B>, side: Side, mut visit: impl FnMut(&Move<B>)) {
        for family in &self.families[side as usize] {
            for anchor in family.anchors_in(region).cells() {
                let (start, end) = (family.starts[anchor], family.starts[anchor + 1]);
                for found in &family.moves[start as usize..end as usize] {
                    if !found.needs.zip(region, |needed, is| needed & !is).cells().any() {
                        visit(found);
                    }
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn children(
        &self,
        region: &Region<B>,
        side: Side,
        mut visit: impl FnMut(Region<B>),
    ) {
        self.legal(
            region,
            side,
            #[inline(always)]
            |found| visit(region.zip(&found.keeps, |a, b| a & b).with(&found.adds)),
        );
    }

    #[inline(always)]
    pub(super) fn tidy(&self, region: &mut Region<B>) -> [i32; 2] {
        let (mut counts, mut needed) = ([0; 2], Region::default());
        for side in Side::BOTH {
            let count = &mut counts[side as usize];
            if self.only_deletes && !self.has_short_needs {
                self.legal(region, side, |found| {
                    *count += 1;
                    needed = needed.with(&found.needs);
                });
                continue;
            }
            for family in &self.families[side as usize] {
                let anchors = family.anchors_in(region);
                *count += anchors.count() as i32;
                if self.only_deletes {
                    let [low, high] = family.planes;
                    needed.0[low % PLANES] = needed.0[low % PLANES] | anchors;
                    needed.0[high % PLANES] = needed.0[high % PLANES] | anchors << family.shift;
                }
            }
        }
        if self.only_deletes {
            *region = needed;
        }
        counts
    }

    /// True only if nobody can move in this part of a tidy region.
    #[inline(always)]
    pub(super) fn is_dead(&self, part: &Region<B>) -> bool {
        let mut anchors = B::EMPTY;
        if !self.only_deletes {
            for families in &self.families {
                for family in families {
                    anchors = anchors | family.anchors_in(part);
                }
            }
        }
        !self.only_deletes && !anchors.any()
    }
}

fn families<B: Width>(moves: &[Rewrite]) -> Vec<Family<B>> {
    let mut sorted = BTreeMap::<_, Vec<_>>::new();
    for rewrite in moves {
        let (first, second) =
            (rewrite.needs[0], *rewrite.needs.get(1).unwrap_or(&rewrite.needs[0]));
        let (low, high) = (first.min(second), first.max(second));
        let found = Move {
            needs: Region::of(&rewrite.needs),
            keeps: Region::<B>::of(&rewrite.deletes).map(|plane| !plane),
            adds: Region::of(&rewrite.adds),
        };
        let family = ([low.plane, high.plane].map(usize::from), usize::from(high.cell - low.cell));
        sorted.entry(family).or_default().push((usize::from(low.cell), found));
    }
    let family = |((planes, shift), mut moves): (_, Vec<(usize, Move<B>)>)| {
        moves.sort_by_key(|found| found.0);
        let start = |anchor| moves.partition_point(|found| found.0 < anchor) as u32;
        Family {
            planes,
            shift,
            anchors: B::from_cells(moves.iter().map(|found| found.0)),
            starts: (0..=B::CAPACITY).map(start).collect(),
            moves: moves.into_iter().map(|found| found.1).collect(),
        }
    };
    sorted.into_iter().map(family).collect()
}
