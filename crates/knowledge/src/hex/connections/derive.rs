//! The two rules that make new connections.
//!
//! - AND: two full connections that meet at a point and have disjoint carriers make a full one if
//!   the point is a group, and a semi connection, with the point as its *key*, if it is empty.
//! - OR: semi connections with no cell in common make a full one.
//!
//! Only full connections are stored. Semi connections are far more numerous and nearly all lead to
//! no full one, so those of two points are made afresh whenever a connection of either has changed.

use plyscope_core::bits::Bits;

use super::carriers::{Carriers, Overlap};
use super::{Connections, EdgeStatus, Point, common, small_union};

impl<B: Bits> Connections<B> {
    /// The points `among` some that are worth combining with `point`: both are connected to one group
    /// or to two empty cells, and one of those connections has changed or the point is in `stale`.
    #[inline(always)]
    pub(super) fn pairs_to_combine(&self, point: usize, among: B, stale: B) -> B {
        let (own, points) = (&self.points[point], &self.points[..B::CAPACITY]);
        let (mut once, mut twice, mut fresh) = (B::EMPTY, B::EMPTY, stale);
        for middle in (own.partners & self.empty).cells() {
            let Point { partners, changed, .. } = points[middle];
            (once, twice, fresh) = (once | partners, twice | once & partners, fresh | changed);
        }
        for group in (own.partners & self.groups).cells() {
            (twice, fresh) = (twice | points[group].partners, fresh | points[group].changed);
        }
        for middle in own.changed.cells() {
            fresh = fresh | points[middle].partners;
        }
        twice & fresh & among & !own.touching
    }

    /// Applies both rules to `point` and the earlier point `other`.
    #[inline(always)]
    pub(super) fn combine(&mut self, point: usize, other: usize, is_stale: bool) {
        let (one, two) = (self.points[point], self.points[other]);
        let meetings = one.partners & two.partners;
        let changed = if is_stale { !B::EMPTY } else { one.changed | two.changed };
        let overlap = self.overlap(if one.cell.any() { point } else { other }, B::EMPTY);
        let is_minor = self.is_light && one.cell.any() && two.cell.any();
        let keys = meetings & if is_minor { one.touching | two.touching } else { !B::EMPTY };
        let keys = self.promising(point, other, keys & self.empty, overlap.cells);
        let groups = meetings & changed & self.groups;
        if !(groups | keys & changed).any() {
            return;
        }
        let mut full = self.copy(point, other);
        let mut grew = self.through_groups(point, other, groups, &mut full);
        self.semi_count = 0;
        self.through_keys(point, other, keys & changed, &full);
        if self.semi_count > 0 {
            self.through_keys(point, other, keys & !changed, &full);
            let semis = &self.semis[..self.semi_count];
            let shared = common(semis);
            if !(shared & !overlap.cells).any() {
                grew |= full.unite(semis, if shared.any() { overlap } else { Overlap::default() });
            }
        }
        if grew {
            self.keep(point, other, &full);
            self.set_changed(point, other, true);
        }
    }

    /// With a stone on `point`, what it captures and kills is as good as the player's, so long as
    /// the captured cells stay in the carrier and none of it is one of the connection's `ends`.
    #[inline(always)]
    fn overlap(&self, point: usize, ends: B) -> Overlap<B> {
        let fillin = self.fillin[point];
        let cells = if (fillin.all() & ends).any() { B::EMPTY } else { fillin.all() };
        Overlap { cells, required: fillin.captured }
    }

    /// Those of `keys` at which two points may have a semi connection, or none if all of those
    /// would share a cell outside `harmless`. It reads one set for each link.
    #[inline(always)]
    fn promising(&self, point: usize, other: usize, mut keys: B, harmless: B) -> B {
        let ends = self.points[point].cell | self.points[other].cell;
        let (firsts, seconds) = (self.cores_of(point), self.cores_of(other));
        let fillin = &self.fillin[..B::CAPACITY];
        let mut shared = !harmless;
        for key in keys.cells() {
            let (first, second, bit) = (firsts[key], seconds[key], B::bit(key));
            let clash = (first & second & !fillin[key].all() | (first | second) & ends).any();
            keys = keys & if clash { !bit } else { !B::EMPTY };
            shared = shared & if clash { !B::EMPTY } else { first | second | bit };
        }
        if shared.any() { B::EMPTY } else { keys }
    }

    /// The AND rule at `groups`. Returns whether it added to `full`.
    #[inline(always)]
    fn through_groups(
        &self,
        point: usize,
        other: usize,
        groups: B,
        full: &mut Carriers<B>,
    ) -> bool {
        let ends = self.points[point].cell | self.points[other].cell;
        let mut grew = false;
        for group in groups.cells() {
            for &first in self.link(point, group).as_slice() {
                for &second in self.link(other, group).as_slice() {
                    if !(first & second | (first | second) & ends).any() {
                        grew |= full.insert(first | second);
                    }
                }
            }
        }
        grew
    }

    /// The AND rule at `keys`: adds the semi connections that `full` does not cover. Each is
    /// written before it is judged, as a branch here could not be predicted.
    #[inline(always)]
    fn through_keys(&mut self, point: usize, other: usize, keys: B, full: &Carriers<B>) {
        if !keys.any() {
            return;
        }
        let ends = self.points[point].cell | self.points[other].cell;
        let (mut semis, mut count) = (std::mem::take(&mut self.semis), self.semi_count);
        for key in keys.cells() {
            let (firsts, seconds) =
                (self.link(point, key).as_slice(), self.link(other, key).as_slice());
            if semis.len() < count + firsts.len() * seconds.len() {
                semis.resize(count + firsts.len() * seconds.len(), B::EMPTY);
            }
            let overlap = self.overlap(key, ends);
            for &first in firsts {
                for &second in seconds {
                    let required = if (first & second).any() { overlap.required } else { B::EMPTY };
                    let carrier = first | second | required | B::bit(key);
                    semis[count] = carrier;
                    count += usize::from(!(first & second & !overlap.cells | carrier & ends).any());
                }
            }
        }
        if !full.is_empty() {
            for at in self.semi_count..std::mem::replace(&mut count, self.semi_count) {
                let carrier = semis[at];
                semis[count] = carrier;
                count += usize::from(!full.covers(carrier));
            }
        }
        (self.semis, self.semi_count) = (semis, count);
    }

    /// Applies both rules to the two edges.
    #[inline(always)]
    pub(super) fn join_edges(&mut self, has_move: bool) -> EdgeStatus<B> {
        let [near, far] = self.edges();
        let meetings = self.partners(near) & self.partners(far);
        let mut full = self.joined;
        self.through_groups(near, far, meetings & self.groups, &mut full);
        self.semi_count = 0;
        let mut smallest = (usize::MAX, B::EMPTY, None);
        for key in (meetings & self.empty).cells() {
            let from = self.semi_count;
            self.through_keys(near, far, B::bit(key), &full);
            for &carrier in &self.semis[from..self.semi_count] {
                smallest = smallest.min((carrier.count(), carrier, Some(key)));
            }
        }
        if has_move && smallest.2.is_some() {
            return EdgeStatus::Won((smallest.1, smallest.2));
        }
        let threats = &self.semis[..self.semi_count];
        let must_play = common(threats);
        let support = small_union(threats, !must_play, B::EMPTY);
        if !must_play.any() {
            full.insert(support);
        }
        match full.smallest_avoiding(B::EMPTY) {
            Some(carrier) => EdgeStatus::Won((carrier, None)),
            None => EdgeStatus::Open { must_play, support },
        }
    }
}
