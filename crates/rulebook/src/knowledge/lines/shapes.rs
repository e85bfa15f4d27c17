//! Lines as shapes that slide over a bitboard, so that a few shifts test them all.

use std::array::from_fn;
use std::collections::BTreeMap;

use crate::program::Word;

/// Shapes are taken this many at a time, which fills a vector of 64-bit words.
const LANES: usize = 4;

/// Shapes of one size: where the lowest cell of each may lie, and how far above it the others are.
#[derive(Clone, Debug)]
struct Group<B> {
    anchors: [B; LANES],
    offsets: Vec<[usize; LANES]>,
}

impl<B: Word> Group<B> {
    /// Folds over the offsets, in a loop that is unrolled for lines of four.
    #[inline(always)]
    fn fold<T>(&self, first: T, next: impl Fn(T, &[usize; LANES]) -> T) -> T {
        if let [a, b, c] = &self.offsets[..] {
            return next(next(next(first, a), b), c);
        }
        let mut value = first;
        for by in &self.offsets {
            value = next(value, by);
        }
        value
    }

    /// The anchors of the lines that lie within `cells`.
    #[inline(always)]
    fn within(&self, cells: B) -> [B; LANES] {
        let lowest = from_fn(|lane| self.anchors[lane] & cells);
        self.fold(
            lowest,
            #[inline(always)]
            |whole, by| from_fn(|lane| whole[lane] & cells >> by[lane]),
        )
    }

    /// The anchors of the lines that have at most one cell outside `cells`.
    #[inline(always)]
    fn nearly_within(&self, cells: B) -> [B; LANES] {
        let lowest: [B; LANES] = from_fn(|lane| self.anchors[lane] & cells);
        let (_, nearly) = self.fold(
            (lowest, self.anchors),
            #[inline(always)]
            |(whole, nearly), by| {
                let held: [B; LANES] = from_fn(|lane| cells >> by[lane]);
                (
                    from_fn(|lane| whole[lane] & held[lane]),
                    from_fn(|lane| nearly[lane] & held[lane] | whole[lane]),
                )
            },
        );
        nearly
    }

    /// The cells of the lines at these anchors.
    #[inline(always)]
    fn cells(&self, anchors: [B; LANES]) -> B {
        union(self.fold(
            anchors,
            #[inline(always)]
            |cells, by| from_fn(|lane| cells[lane] | anchors[lane] << by[lane]),
        ))
    }
}

#[inline(always)]
fn union<B: Word>([a, b, c, d]: [B; LANES]) -> B {
    a | b | c | d
}

#[derive(Clone, Debug)]
pub(super) struct Shapes<B>(Vec<Group<B>>);

impl<B: Word> Shapes<B> {
    pub(super) fn new(lines: impl IntoIterator<Item = B>) -> Self {
        let mut shapes = BTreeMap::<(usize, Vec<usize>), B>::new();
        for mut line in lines {
            let Some(lowest) = line.pop() else { continue };
            let offsets = line.cells().map(|cell| cell - lowest).collect();
            let anchors = shapes.entry((line.count(), offsets)).or_default();
            *anchors = *anchors | B::bit(lowest);
        }
        let shapes: Vec<_> = shapes.into_iter().collect();
        let equally_large = shapes.chunk_by(|a, b| a.0.0 == b.0.0);
        let groups = equally_large.flat_map(|shapes| shapes.chunks(LANES)).map(|shapes| {
            // Lanes that are left over repeat a shape.
            let shape = |lane: usize| &shapes[lane % shapes.len()];
            Group {
                anchors: from_fn(|lane| shape(lane).1),
                offsets: (0..shape(0).0.0).map(|at| from_fn(|lane| shape(lane).0.1[at])).collect(),
            }
        });
        Self(groups.collect())
    }

    #[inline(always)]
    fn gather(&self, part: impl Fn(&Group<B>) -> B) -> B {
        let mut all = B::EMPTY;
        for group in &self.0 {
            all = all | part(group);
        }
        all
    }

    /// Whether a line lies within `cells`.
    #[inline(always)]
    pub(super) fn any_within(&self, cells: B) -> bool {
        self.gather(
            #[inline(always)]
            |group| union(group.within(cells)),
        )
        .any()
    }

    /// The cells of the lines that lie within `cells`.
    #[inline(always)]
    pub(super) fn within(&self, cells: B) -> B {
        self.gather(
            #[inline(always)]
            |group| group.cells(group.within(cells)),
        )
    }

    /// The cells, empty or not, that would complete a line with `stones`.
    #[inline(always)]
    pub(super) fn threats(&self, stones: B) -> B {
        self.gather(
            #[inline(always)]
            |group| group.cells(group.nearly_within(stones)),
        ) & !stones
    }
}
