//! The nodes of a sweep, field by field, so that four load at once.

use plyscope_core::cpu::Avx2;

use super::quad::{LANES, Quad};
use crate::othello::board::Discs;
use crate::othello::patterns::filled;

/// The most nodes in a list.
pub(super) const ROOM: usize = 1 << 12;
/// A field has some spare words, which also keep the fields off each other's cache sets.
const FIELD: usize = ROOM + 40;
const PARENT: usize = 3;
/// Stands for the parent of a node that is refuted.
const REFUTED: u64 = u64::MAX;

/// Up to four nodes.
#[derive(Clone, Copy)]
pub(super) struct Nodes {
    pub(super) mine: Quad,
    pub(super) theirs: Quad,
    /// Stable discs that count for the attacker.
    pub(super) stable: Quad,
    /// Where they stand in their list, which their children keep as their parent.
    pub(super) places: Quad,
    /// The mask of the lanes that hold a node.
    pub(super) live: Quad,
}

pub(super) struct List {
    /// The mover's discs, the other's, the stable ones, and the parent's place in the other list.
    fields: Box<[[u64; FIELD]; 4]>,
}

impl List {
    pub(super) fn new() -> Self {
        Self { fields: filled([0; FIELD]) }
    }

    /// The nodes from `at` on, short of `end`.
    #[inline(always)]
    pub(super) fn load(&self, avx2: Avx2, at: usize, end: usize) -> Nodes {
        assert!(at < ROOM);
        let places = Quad::new(avx2, [0, 1, 2, 3]) + at as u64;
        let mut fields = [places; 3];
        for (quad, field) in fields.iter_mut().zip(self.fields.iter()) {
            *quad = Quad::new(avx2, *field[at..].first_chunk().expect("a field has spare words"));
        }
        let [mine, theirs, stable] = fields;
        Nodes { mine, theirs, stable, places, live: places.filled(end as u64).exceeds(places) }
    }

    /// Puts the live lanes of `children` at `end`, which moves past them. Their `places` are
    /// those of their parents.
    #[inline(always)]
    pub(super) fn push(&mut self, end: &mut usize, children: Nodes) {
        let (at, lanes) = (*end, children.live.lanes());
        assert!(at < ROOM);
        let Nodes { mine, theirs, stable, places, .. } = children;
        for (field, quad) in self.fields.iter_mut().zip([mine, theirs, stable, places]) {
            field[at..at + LANES].copy_from_slice(&quad.packed(lanes).words());
        }
        *end += lanes.count_ones() as usize;
    }

    #[inline(always)]
    pub(super) fn discs(&self, at: usize) -> Discs {
        Discs { mine: self.fields[0][at], theirs: self.fields[1][at] }
    }

    #[inline(always)]
    pub(super) fn parent(&self, at: usize) -> usize {
        self.fields[PARENT][at] as usize
    }

    /// Marks a node, which then has no parent.
    #[inline(always)]
    pub(super) fn refute(&mut self, at: usize) {
        self.fields[PARENT][at] = REFUTED;
    }

    #[inline(always)]
    pub(super) fn is_refuted(&self, at: usize) -> bool {
        self.fields[PARENT][at] == REFUTED
    }
}
