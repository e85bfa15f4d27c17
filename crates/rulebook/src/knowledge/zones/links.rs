//! Proposes ways to win by one stone and a pairing, where a goal is about connected groups.
//!
//! Two groups with two empty neighbours in common are as good as joined, as are a group and an edge.
//! These are only proposals: the circuit checks each for every way that its pairs may be split.

use plyscope_core::bits::Bits;

use crate::program::Word;

/// The splits of so many pairs fill a circuit's lanes.
pub(super) const MAX_PAIRS: usize = 8;
const MAX_GROUPS: usize = 16;

/// How one player's stones join, and the sets of cells that its goal floods from.
#[derive(Clone, Debug)]
pub(super) struct Links<B> {
    pub(super) neighbours: Vec<B>,
    pub(super) edges: Vec<B>,
}

#[derive(Clone, Copy, Default)]
struct Group<B> {
    stones: B,
    liberties: B,
}

/// A player's groups, or as many as fit.
pub(super) struct Groups<B> {
    all: [Group<B>; MAX_GROUPS],
    count: usize,
}

/// Disjoint pairs of empty cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Pairing<B> {
    pairs: [B; MAX_PAIRS],
    count: usize,
    pub(super) cells: B,
}

impl<B: Word> Pairing<B> {
    #[inline(always)]
    pub(super) fn pairs(&self) -> &[B] {
        &self.pairs[..self.count]
    }

    /// Takes two of the `cells` that no pair has, if there are two and there is room.
    #[inline(always)]
    pub(super) fn take(&mut self, cells: B) -> Option<B> {
        let mut free = cells & !self.cells;
        let pair = B::bit(free.pop()?) | B::bit(free.pop()?);
        *self.pairs.get_mut(self.count)? = pair;
        self.count += 1;
        self.cells = self.cells | pair;
        Some(pair)
    }
}

impl<B: Word> Links<B> {
    #[inline(always)]
    pub(super) fn groups(&self, mut stones: B, empty: B) -> Groups<B> {
        let mut groups = Groups { all: [Group::default(); MAX_GROUPS], count: 0 };
        while groups.count < MAX_GROUPS
            && let Some(first) = stones.pop()
        {
            let mut group = Group { stones: B::bit(first), liberties: B::EMPTY };
            let mut open = group.stones;
            while let Some(cell) = open.pop() {
                let joined = self.neighbours[cell] & stones;
                group.liberties = group.liberties | (self.neighbours[cell] & empty);
                group.stones = group.stones | joined;
                open = open | joined;
                stones = stones ^ joined;
            }
            groups.all[groups.count] = group;
            groups.count += 1;
        }
        groups
    }

    /// Visits each two cells that are all that two groups, or a group and an edge, have in common.
    #[inline(always)]
    pub(super) fn bridges(&self, groups: &Groups<B>, mut visit: impl FnMut(B)) {
        for (at, group) in groups.all[..groups.count].iter().enumerate() {
            let others = groups.all[..at].iter().map(|other| other.liberties);
            let edges = self.edges.iter().copied().filter(|&edge| !(edge & group.stones).any());
            for common in others.chain(edges).map(|cells| cells & group.liberties) {
                if common.count() == 2 {
                    visit(common);
                }
            }
        }
    }

    /// The pairs by which a stone on `cell` seems to reach every edge.
    #[inline(always)]
    pub(super) fn pairing(&self, groups: &Groups<B>, empty: B, cell: usize) -> Option<Pairing<B>> {
        let stone = B::bit(cell);
        let mut root = Group { stones: stone, liberties: self.neighbours[cell] & empty };
        let mut apart = 0_u64;
        for (at, group) in groups.all[..groups.count].iter().enumerate() {
            if group.liberties.has(cell) {
                root.stones = root.stones | group.stones;
                root.liberties = root.liberties | (group.liberties & !stone);
            } else {
                apart |= 1 << at;
            }
        }
        // Breadth first. Each group comes with the pairs that lead to it.
        let mut queue = [(root, B::EMPTY); MAX_GROUPS + 1];
        let (mut next, mut length) = (0, 1);
        let mut tried = Pairing::default();
        while next < length {
            let (group, path) = queue[next];
            next += 1;
            for at in apart.cells() {
                let other = groups.all[at];
                if let Some(pair) = tried.take(group.liberties & other.liberties) {
                    queue[length] = (other, path | pair);
                    length += 1;
                    apart ^= 1 << at;
                }
            }
        }
        let reached = &queue[..length];
        let mut needed = B::EMPTY;
        for &edge in &self.edges {
            let touching = reached.iter().find(|(group, _)| (group.stones & edge).any());
            let near =
                |(group, path): &(Group<B>, B)| Some(*path | tried.take(group.liberties & edge)?);
            needed =
                needed | touching.map(|found| found.1).or_else(|| reached.iter().find_map(near))?;
        }
        let mut pairing = Pairing::default();
        tried.pairs().iter().for_each(|&pair| _ = pairing.take(pair & needed));
        Some(pairing)
    }
}
