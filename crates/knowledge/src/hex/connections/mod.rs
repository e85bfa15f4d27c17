//! Virtual connections of one player, by H-search.
//!
//! A *point* is an empty cell, a group of the player's stones or one of the player's edges. A
//! *full* connection joins two points even if the opponent moves first, and a *semi* connection if
//! the player does. Its *carrier* is the empty cells that it needs.
//!
//! This file holds the connections and runs the rounds, `derive` has the rules that make new ones,
//! and `inherited` carries them over from a position to its children.

mod carriers;
mod derive;
mod inherited;

use carriers::Carriers;
pub(super) use carriers::{common, small_union};
pub(super) use inherited::{Snapshot, Snapshots};
use plyscope_core::Player;
use plyscope_core::bits::Bits;

use super::geometry::{Fillin, Geometry, Stones, with};

/// What is known of one point. An empty cell has its own number, a group that of one of its
/// stones, and the edges the two after the last cell's. No set holds an edge.
#[derive(Clone, Copy, Default)]
struct Point<B> {
    /// The point as a set, if it is an empty cell.
    cell: B,
    /// The points with a full connection to it.
    partners: B,
    /// Those among them that need no carrier.
    touching: B,
    /// The partners that gained a connection in the last round, and in this one.
    changed: B,
    next_changed: B,
    /// The earlier points to which it has just lost a connection.
    stale: B,
}

/// A connection between a player's edges: its carrier, and its key if it is a semi connection.
pub(super) type Win<B> = (B, Option<usize>);

/// The result of H-search between the edges.
#[derive(Clone, Copy)]
pub(super) enum EdgeStatus<B> {
    /// The player wins.
    Won(Win<B>),
    /// The opponent loses unless playing in `must_play`, by semi connections within `support`.
    Open { must_play: B, support: B },
}

pub(super) struct Connections<B> {
    cells: usize,
    /// The most times that the rules are applied to every two points.
    rounds: usize,
    /// Whether two empty cells, which are most of the pairs, meet only at a key that touches one.
    pub(super) is_light: bool,
    pub(super) empty: B,
    pub(super) groups: B,
    /// What a stone on each point would capture and kill.
    pub(super) fillin: Vec<Fillin<B>>,
    points: Vec<Point<B>>,
    /// The point that each of the player's stones, each empty cell and each edge belongs to.
    point_of: Vec<usize>,
    /// Two tables with a row for each point, valid at its partners: the place of their carriers in
    /// `links`, and the cells that all those carriers share.
    places: Vec<u32>,
    cores: Vec<B>,
    links: Vec<Carriers<B>>,
    /// Full connections between the edges that were inherited.
    joined: Carriers<B>,
    /// The semi connections of the two points in hand, of which the first `semi_count` are in use.
    semis: Vec<B>,
    semi_count: usize,
}

impl<B: Bits> Connections<B> {
    pub(super) fn new(cells: usize, rounds: usize) -> Self {
        Self {
            cells,
            rounds,
            is_light: false,
            empty: B::EMPTY,
            groups: B::EMPTY,
            // With room for every bit of a set, a loop over one needs no checks of its indices.
            fillin: vec![Fillin::default(); B::CAPACITY + 2],
            points: vec![Point::default(); B::CAPACITY + 2],
            point_of: (0..cells + 2).collect(),
            places: vec![0; (cells + 2) * B::CAPACITY],
            cores: vec![B::EMPTY; (cells + 2) * B::CAPACITY],
            links: Vec::new(),
            joined: Carriers::default(),
            semis: Vec::new(),
            semi_count: 0,
        }
    }

    /// The two edges, as points.
    #[inline(always)]
    pub(super) fn edges(&self) -> [usize; 2] {
        [self.cells, self.cells + 1]
    }

    /// The points with a full connection to `point`, other than the edges.
    #[inline(always)]
    pub(super) fn partners(&self, point: usize) -> B {
        self.points[point].partners
    }

    /// Those that need no carrier.
    #[inline(always)]
    pub(super) fn touching(&self, point: usize) -> B {
        self.points[point].touching
    }

    /// The cells that every full connection from `point` to one of its partners needs.
    #[inline(always)]
    pub(super) fn core(&self, point: usize, partner: usize) -> B {
        self.cores_of(point)[partner]
    }

    /// The smallest carrier of a full connection from `point` to `other`, which is not an edge.
    #[inline(always)]
    pub(super) fn smallest(&self, point: usize, other: usize) -> Option<B> {
        let link = self.partners(point).has(other).then(|| self.link(point, other))?;
        link.smallest_avoiding(B::EMPTY)
    }

    /// The point's row of `cores`.
    #[inline(always)]
    fn cores_of(&self, point: usize) -> &[B] {
        &self.cores[point * B::CAPACITY..][..B::CAPACITY]
    }

    #[inline(always)]
    fn link(&self, point: usize, partner: usize) -> &Carriers<B> {
        &self.links[self.places[point * B::CAPACITY + partner] as usize]
    }

    /// A copy of the connections from `point` to `other`, if any, for [`keep`](Self::keep).
    #[inline(always)]
    fn copy(&self, point: usize, other: usize) -> Carriers<B> {
        if self.partners(point).has(other) { *self.link(point, other) } else { Carriers::default() }
    }

    /// Every point, with the set of those before it.
    #[inline(always)]
    fn in_order(&self) -> impl Iterator<Item = (usize, B)> + use<B> {
        let inner = (self.empty | self.groups).cells().map(|point| (point, !(!B::EMPTY << point)));
        inner.chain(self.edges().map(|edge| (edge, !B::EMPTY)))
    }

    /// Finds the connections of `side` among `stones`, which must not join the edges yet. It stops
    /// once `side` is seen to win. A `snapshot` must be of a position with only some of these
    /// stones.
    #[inline(always)]
    pub(super) fn search(
        &mut self,
        geometry: &Geometry<B>,
        stones: Stones<B>,
        side: usize,
        has_move: bool,
        snapshot: Option<&Snapshot<B>>,
    ) -> EdgeStatus<B> {
        self.start(geometry, stones, side, snapshot.map_or(B::EMPTY, |snapshot| snapshot.groups));
        if let Some(snapshot) = snapshot {
            self.inherit(snapshot, stones[side], stones[side ^ 1]);
        }
        let mut rounds_left = self.rounds;
        loop {
            let mut busy = false;
            for point in &mut self.points[..self.cells + 2] {
                point.changed = std::mem::take(&mut point.next_changed);
                busy |= (point.changed | point.stale).any();
            }
            let is_last = !busy || rounds_left == 0;
            let [near, far] = self.edges().map(|edge| self.points[edge]);
            if is_last || (near.partners & far.partners & (near.changed | far.changed)).any() {
                let status = self.join_edges(has_move);
                if is_last || matches!(status, EdgeStatus::Won(_)) {
                    return status;
                }
            }
            for (point, earlier) in self.in_order() {
                let stale = std::mem::take(&mut self.points[point].stale);
                for other in self.pairs_to_combine(point, earlier, stale).cells() {
                    self.combine(point, other, stale.has(other));
                }
            }
            rounds_left -= 1;
        }
    }

    /// Sets up the points, and connects those that touch. A group is named after one of `old_roots`
    /// if it holds any, so that its old connections count as unchanged.
    fn start(&mut self, geometry: &Geometry<B>, stones: Stones<B>, side: usize, old_roots: B) {
        (self.empty, self.groups) = (geometry.empty(stones), B::EMPTY);
        self.points[..self.cells + 2].fill(Point::default());
        self.fillin[..self.cells].fill(Fillin::default());
        self.joined = Carriers::default();
        // All points that touch share the first link.
        self.links.clear();
        self.links.push(Carriers::default());
        self.links[0].push(B::EMPTY);
        for cell in self.empty.cells() {
            (self.points[cell].cell, self.point_of[cell]) = (B::bit(cell), cell);
            self.touch(cell, geometry.board.neighbours(cell) & self.empty);
            self.fillin[cell] = geometry.fillin(with(stones, side, B::bit(cell)), side);
        }
        let mut loose = stones[side];
        for (point, edge) in self.edges().into_iter().zip(geometry.board.edges(Player(side as u8)))
        {
            let group = geometry.board.flood(loose, edge);
            loose = loose ^ group;
            group.cells().for_each(|stone| self.point_of[stone] = point);
            self.touch(point, (edge | geometry.around(group)) & self.empty);
        }
        while let Some(root) = (loose & old_roots).cells().next().or(loose.cells().next()) {
            let group = geometry.board.flood(loose, B::bit(root));
            (loose, self.groups) = (loose ^ group, self.groups | B::bit(root));
            group.cells().for_each(|stone| self.point_of[stone] = root);
            let liberties = geometry.around(group) & self.empty;
            self.touch(root, liberties);
            liberties.cells().for_each(|cell| self.touch(cell, B::bit(root)));
        }
    }

    #[inline(always)]
    fn touch(&mut self, point: usize, others: B) {
        let all = self.points[point].touching | others;
        let Point { partners, touching, next_changed, .. } = &mut self.points[point];
        (*partners, *touching, *next_changed) = (all, all, all);
        for other in others.cells() {
            let at = point * B::CAPACITY + other;
            (self.places[at], self.cores[at]) = (0, B::EMPTY);
        }
    }

    /// Makes `full` the connections of `point` and the earlier point `other`, which do not touch.
    #[inline(always)]
    fn keep(&mut self, point: usize, other: usize, full: &Carriers<B>) {
        let mut place = self.places[point * B::CAPACITY + other];
        if self.partners(point).has(other) {
            self.links[place as usize] = *full;
        } else {
            place = self.links.len() as u32;
            self.links.push(*full);
        }
        let (core, is_touching) = (common(full.as_slice()), !full.as_slice()[0].any());
        for (from, to) in [(point, other), (other, point)] {
            if to < self.cells {
                let at = from * B::CAPACITY + to;
                (self.places[at], self.cores[at]) = (place, core);
                let Point { partners, touching, .. } = &mut self.points[from];
                *partners = *partners | B::bit(to);
                *touching = *touching | if is_touching { B::bit(to) } else { B::EMPTY };
            }
        }
    }

    /// Says whether the next round must look at the connections of `point` and the earlier `other`.
    #[inline(always)]
    fn set_changed(&mut self, point: usize, other: usize, is_changed: bool) {
        for (from, to) in [(point, other), (other, point)] {
            if to < self.cells {
                let changed = &mut self.points[from].next_changed;
                *changed = if is_changed { *changed | B::bit(to) } else { *changed & !B::bit(to) };
            }
        }
    }
}
