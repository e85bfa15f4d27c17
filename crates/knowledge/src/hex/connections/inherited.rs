//! Inherited connections. One move leaves most connections as they were, so a child that starts
//! from its parent's takes less than half the time of one that starts from nothing.

use plyscope_core::bits::Bits;

use super::Connections;
use crate::hex::geometry::Stones;

/// Positions whose connections are kept, on a board of one word. Larger ones keep fewer.
const KEPT: usize = 256;

/// One player's connections in one position, packed.
#[derive(Default)]
pub(in crate::hex) struct Snapshot<B> {
    empty: B,
    pub(super) groups: B,
    /// A point, an earlier one, and how many of `carriers` are theirs.
    links: Vec<[u16; 3]>,
    carriers: Vec<B>,
}

/// Both players' connections in the positions that were used last.
#[derive(Default)]
pub(in crate::hex) struct Snapshots<B> {
    /// Each position's stones, and when it was used.
    uses: Vec<(Stones<B>, u64)>,
    snapshots: Vec<[Snapshot<B>; 2]>,
    clock: u64,
}

impl<B: Bits> Snapshots<B> {
    pub(in crate::hex) fn find(&mut self, stones: Stones<B>) -> Option<&[Snapshot<B>; 2]> {
        let place = self.uses.iter().position(|&(known, _)| known == stones)?;
        self.clock += 1;
        self.uses[place].1 = self.clock;
        Some(&self.snapshots[place])
    }

    pub(in crate::hex) fn add(&mut self, stones: Stones<B>, connections: &[Connections<B>; 2]) {
        if self.uses.len() < KEPT / (B::CAPACITY / 64).pow(2) {
            self.uses.push((stones, 0));
            self.snapshots.push(Default::default());
        }
        let oldest = (0..self.uses.len()).min_by_key(|&place| self.uses[place].1).unwrap_or(0);
        self.clock += 1;
        self.uses[oldest] = (stones, self.clock);
        for (connections, snapshot) in connections.iter().zip(&mut self.snapshots[oldest]) {
            connections.save_to(snapshot);
        }
    }
}

impl<B: Bits> Connections<B> {
    fn save_to(&self, snapshot: &mut Snapshot<B>) {
        (snapshot.empty, snapshot.groups) = (self.empty, self.groups);
        snapshot.links.clear();
        snapshot.carriers.clear();
        for (point, earlier) in self.in_order() {
            for other in (self.partners(point) & earlier).cells() {
                let carriers = self.link(point, other).as_slice();
                snapshot.links.push([point as u16, other as u16, carriers.len() as u16]);
                snapshot.carriers.extend(carriers.iter().copied());
            }
        }
    }

    /// Takes over the connections whose carriers hold no new stone of the opponent's, less the
    /// cells that the player has gained. Only those that differ are marked as changed.
    #[inline(always)]
    pub(super) fn inherit(&mut self, snapshot: &Snapshot<B>, own: B, lost: B) {
        let gained = snapshot.empty & own;
        let mut rest = &snapshot.carriers[..];
        for &[from, to, count] in &snapshot.links {
            let (from, to) = (usize::from(from), usize::from(to));
            let carriers;
            (carriers, rest) = rest.split_at(count.into());
            let ends = B::bit(to) | if from < self.cells { B::bit(from) } else { B::EMPTY };
            let (one, two) = (self.point_of[from], self.point_of[to]);
            let (point, other) = (one.max(two), one.min(two));
            if (ends & lost).any() || point == other {
                continue;
            }
            let is_same = (one, two) == (from, to) && !(ends & gained).any();
            if other >= self.cells {
                for &carrier in carriers.iter().filter(|&&carrier| !(carrier & lost).any()) {
                    self.joined.insert(carrier & !gained);
                }
            } else if !self.points[point].touching.has(other) {
                self.inherit_link([point, other], carriers, is_same, gained, lost);
            } else if is_same && !carriers[0].any() {
                self.set_changed(point, other, false);
            }
        }
    }

    #[inline(always)]
    fn inherit_link(
        &mut self,
        [point, other]: [usize; 2],
        carriers: &[B],
        is_same: bool,
        gained: B,
        lost: B,
    ) {
        let used = carriers.iter().fold(B::EMPTY, |cells, &carrier| cells | carrier);
        // A broken connection may have covered others. At a group or an edge they are worth finding.
        if (used & lost).any() && !(self.points[point].cell.any() && self.points[other].cell.any())
        {
            self.points[point].stale = self.points[point].stale | B::bit(other);
        }
        let mut full = self.copy(point, other);
        let is_plain_copy = full.is_empty() && !(used & gained).any();
        let mut is_changed = false;
        for &carrier in carriers.iter().filter(|&&carrier| !(carrier & lost).any()) {
            if is_plain_copy {
                full.push(carrier);
                is_changed = !is_same;
            } else {
                is_changed |=
                    full.insert(carrier & !gained) && (!is_same || (carrier & gained).any());
            }
        }
        if !full.is_empty() {
            self.keep(point, other, &full);
        }
        if is_changed {
            self.set_changed(point, other, true);
        }
    }
}
