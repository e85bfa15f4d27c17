//! The carriers of the connections between two points, and the OR rule that makes new ones.

use plyscope_core::bits::Bits;

/// The full connections that are kept for two points. A smaller one replaces the largest.
const KEPT: usize = 12;

/// The carriers of full connections, none inside another.
#[derive(Clone, Copy, Default)]
pub(super) struct Carriers<B> {
    /// Unless the list is empty, the places past `len` hold copies and supersets of carriers.
    sets: [B; KEPT],
    len: usize,
}

impl<B: Bits> Carriers<B> {
    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[B] {
        &self.sets[..self.len]
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether some carrier lies inside `carrier`, which makes that one useless. Looking at the
    /// spare places too does no harm, and turns the loop into a few vector instructions.
    #[inline(always)]
    pub(super) fn covers(&self, carrier: B) -> bool {
        (self.len > 0) & self.sets.iter().fold(false, |found, &set| found | !(set & !carrier).any())
    }

    /// The smallest carrier that keeps clear of `cells`.
    #[inline(always)]
    pub(super) fn smallest_avoiding(&self, cells: B) -> Option<B> {
        let mut best = (usize::MAX, B::EMPTY);
        for &set in self.as_slice() {
            let size = if (set & cells).any() { usize::MAX } else { set.count() };
            best = if size < best.0 { (size, set) } else { best };
        }
        (best.0 != usize::MAX).then_some(best.1)
    }

    /// Adds a carrier that is known to have room, and to be neither inside nor around another.
    #[inline(always)]
    pub(super) fn push(&mut self, carrier: B) {
        if self.len == 0 {
            self.sets = [carrier; KEPT];
        }
        self.sets[self.len] = carrier;
        self.len += 1;
    }

    /// Adds a carrier, unless it is covered or the list is full of ones no larger.
    #[inline(always)]
    pub(super) fn insert(&mut self, carrier: B) -> bool {
        if self.covers(carrier) {
            return false;
        }
        if self.len == 0 {
            self.push(carrier);
            return true;
        }
        let mut kept = 0;
        for place in 0..self.len {
            let set = self.sets[place];
            self.sets[kept] = set;
            kept += usize::from((carrier & !set).any());
        }
        if kept < KEPT {
            (self.sets[kept], self.len) = (carrier, kept + 1);
            return true;
        }
        let mut largest = (0, 0);
        for (place, set) in self.sets.iter().enumerate() {
            largest = largest.max((set.count(), place));
        }
        let is_smaller = carrier.count() < largest.0;
        if is_smaller {
            self.sets[largest.1] = carrier;
        }
        is_smaller
    }

    /// The OR rule: semi connections with no cell in common make a full one. The AND rule needs
    /// disjoint carriers, so after finding one this looks for one that avoids each of its cells, and
    /// then each pair of cells. Returns whether any was added.
    #[inline(always)]
    pub(super) fn unite(&mut self, semis: &[B], overlap: Overlap<B>) -> bool {
        const DEEPEST: usize = 2;
        // At each level: the cells avoided, those that deeper levels may add, those still to try.
        let (mut levels, mut height) = ([(B::EMPTY, B::EMPTY, B::EMPTY); DEEPEST], 0);
        let (mut avoided, mut allowed) = (B::EMPTY, !B::EMPTY);
        let mut grew = false;
        loop {
            let mut shared = !overlap.cells;
            for &semi in semis {
                shared = shared & if (semi & avoided).any() { !B::EMPTY } else { semi };
            }
            if !shared.any() {
                let carrier = if let Some(known) = self.smallest_avoiding(avoided) {
                    known
                } else {
                    let carrier = small_union(semis, !overlap.cells, avoided) | overlap.required;
                    grew |= self.insert(carrier);
                    carrier
                };
                if height < DEEPEST {
                    levels[height] = (avoided, allowed, carrier & allowed & !overlap.required);
                    height += 1;
                }
            }
            loop {
                let Some((base, rest, untried)) = levels[..height].last_mut() else { return grew };
                if let Some(cell) = untried.pop() {
                    *rest = *rest ^ B::bit(cell);
                    (avoided, allowed) = (*base | B::bit(cell), *rest);
                    break;
                }
                height -= 1;
            }
        }
    }
}

/// The `cells` that the parts of a connection may share, if `required` joins its carrier.
#[derive(Clone, Copy, Default)]
pub(super) struct Overlap<B> {
    pub(super) cells: B,
    pub(super) required: B,
}

/// The cells that all of `carriers` share.
#[inline(always)]
pub(in crate::hex) fn common<B: Bits>(carriers: &[B]) -> B {
    carriers.iter().fold(!B::EMPTY, |shared, &carrier| shared & carrier)
}

/// A small union of `carriers` that keep clear of `avoided`, such that each of `cells` lies
/// outside one of them. There must be such a union.
#[inline(always)]
pub(in crate::hex) fn small_union<B: Bits>(carriers: &[B], mut cells: B, avoided: B) -> B {
    let mut union = B::EMPTY;
    while cells.any() {
        let mut best = (usize::MAX, B::EMPTY);
        for &carrier in carriers {
            let helps = (cells & !carrier).any() & !(carrier & avoided).any();
            let cost = (carrier & !union).count() + 2 * (carrier & cells).count();
            best = if helps & (cost < best.0) { (cost, carrier) } else { best };
        }
        assert!(best.0 != usize::MAX, "the carriers share a cell");
        (union, cells) = (union | best.1, cells & best.1);
    }
    union
}
