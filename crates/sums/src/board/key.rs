//! One key for a region wherever it lies and however it is turned, and one for a sum of regions.
//!
//! ```text
//!  low                                                        high
//! | plane 0 | plane 1 | ...                    | tag, 32 bits |      two bitboards
//!   `span` bits each
//! ```
//!
//! A key is itself a position, on a board that may be longer than the real one.

use smallvec::SmallVec;

use super::motions::{Motion, Motions, Recolouring};
use super::{Board, Region, Width};
use crate::PLANES;

pub(super) type Image<'a, B> = dyn Fn(&Region<B>) -> Region<B> + 'a;

/// The least rectangle that holds some cells.
#[derive(Clone, Copy)]
struct Frame {
    /// The bit of its first corner.
    corner: usize,
    lines: usize,
    offsets: usize,
}

impl<B: Width> Motions<B> {
    /// Without shifts, the whole board.
    #[inline(always)]
    fn frame(&self, cells: B) -> Frame {
        if !self.shifts || !cells.any() {
            return Frame { corner: 0, lines: self.lines, offsets: self.stride };
        }
        let mut used = 0_u64;
        for (offset, &file) in self.files.iter().enumerate() {
            used |= u64::from((cells & file).any()) << offset;
        }
        let first = usize::from(self.line_of[cells.lowest()]);
        Frame {
            corner: first * self.stride + used.lowest(),
            lines: usize::from(self.line_of[cells.highest()]) - first + 1,
            offsets: used.highest() - used.lowest() + 1,
        }
    }

    /// How far the image of a frame at the corner lies from the corner, unless it is off the board.
    #[inline(always)]
    fn displacement(&self, motion: &Motion<B>, frame: Frame) -> Option<usize> {
        let [along, across] = self.room(frame, motion.transposes)?;
        Some(usize::from(motion.reverses[0]) * along + usize::from(motion.reverses[1]) * across)
    }

    /// The bits that the board has beyond a frame at the corner along each axis, if the frame fits.
    #[inline(always)]
    fn room(&self, frame: Frame, transposes: bool) -> Option<[usize; 2]> {
        let (lines, offsets) =
            if transposes { (frame.offsets, frame.lines) } else { (frame.lines, frame.offsets) };
        let across = self.stride.checked_sub(offsets)?;
        Some([(self.lines - lines) * self.stride, across])
    }

    /// Whether `holds` for a map that exchanges the players, is its own inverse and takes the
    /// region to itself.
    pub(super) fn any_mirror(
        &self,
        region: &Region<B>,
        holds: &dyn Fn(&Image<'_, B>) -> bool,
    ) -> bool {
        let frame = self.frame(region.cells());
        self.all.iter().filter(|motion| motion.is_involution && !motion.is_identity).any(|motion| {
            let Some(shift) = self.displacement(motion, frame) else { return false };
            let moved = |cells: B| motion.map.apply(cells >> frame.corner) >> shift << frame.corner;
            moved(region.cells()) == region.cells()
                && motion.recolourings[1].iter().any(|order| {
                    let image = |part: &Region<B>| recoloured(&part.map(moved), order);
                    image(region) == *region && holds(&image)
                })
        })
    }
}

/// A recolouring is its own inverse.
#[inline(always)]
fn recoloured<B: Width>(region: &Region<B>, order: &Recolouring) -> Region<B> {
    let plane = |index: usize| region.0[order[index] % PLANES];
    Region([plane(0), plane(1), plane(2), plane(3)])
}

impl<B: Width> Board<B> {
    /// Whether [`least_image`](Self::least_image) can negate.
    pub(crate) fn has_negatives(&self) -> bool {
        self.motions.has_negatives
    }

    /// The region moved to the corner, if regions may be shifted.
    pub(crate) fn cornered(&self, region: &Region<B>) -> Region<B> {
        let corner = self.motions.frame(region.cells()).corner;
        region.map(|plane| plane >> corner)
    }

    /// One fixed image of the region, or of its negative.
    #[inline(never)]
    pub(crate) fn least_image(&self, region: &Region<B>, negates: bool) -> Region<B> {
        let frame = self.motions.frame(region.cells());
        let region = region.map(|plane| plane >> frame.corner);
        let cells = region.cells();
        // The outlines are compared first, which settles most images with one map.
        let (mut outline, mut least) = (!B::EMPTY, Region([!B::EMPTY; PLANES]));
        for motion in &self.motions.all {
            let Some(shift) = self.motions.displacement(motion, frame) else { break };
            let orders = &motion.recolourings[usize::from(negates)];
            let moved =
                |cells| if motion.is_identity { cells } else { motion.map.apply(cells) >> shift };
            let image = moved(cells);
            if self.planes == 1 {
                outline = outline.min(if orders.is_empty() { outline } else { image });
            } else if image <= outline && !orders.is_empty() {
                let mut planes = Region::default();
                for (to, &from) in planes.0.iter_mut().zip(&region.0[..self.planes]) {
                    *to = moved(from);
                }
                for order in orders {
                    let candidate = recoloured(&planes, order);
                    if image < outline || candidate < least {
                        (outline, least) = (image, candidate);
                    }
                }
            }
        }
        if self.planes == 1 { Region([outline, B::EMPTY, B::EMPTY, B::EMPTY]) } else { least }
    }

    /// The key of a region's least image.
    #[inline(always)]
    pub(crate) fn key_of_region(&self, region: &Region<B>) -> B::Pair {
        let Some(outlines) = self.outlines.as_ref().filter(|_| const { B::CAPACITY <= 64 }) else {
            return self.key(&self.least_image(region, false), 0);
        };
        let frame = self.motions.frame(region.0[0]);
        let [room, transposed] =
            [false, true].map(|transposes| self.motions.room(frame, transposes));
        outlines
            .least(region.0[0] >> frame.corner, room.unwrap_or_default(), transposed)
            .pair(B::EMPTY)
    }

    /// One position for the sum of `parts`, or for its negative: their least images side by side
    /// in order, or if those do not fit a key, the least image of the whole.
    pub(crate) fn least_sum(&self, parts: &[Region<B>], negates: bool) -> Region<B> {
        let whole = || {
            let whole = parts.iter().fold(Region::default(), |whole, part| whole.with(part));
            self.least_image(&whole, negates)
        };
        if !self.motions.shifts {
            return whole();
        }
        let mut images: SmallVec<[Region<B>; 4]> =
            parts.iter().map(|part| self.least_image(part, negates)).collect();
        images.sort_unstable();
        let (mut packed, mut start) = (Region::default(), 0);
        for image in images {
            let last = image.cells().highest();
            if start + last >= self.span {
                return whole();
            }
            packed = packed.with(&image.map(|plane| plane << start));
            start += (usize::from(self.motions.line_of[last]) + 1 + self.gap) * self.motions.stride;
        }
        packed
    }

    #[inline]
    pub(crate) fn key(&self, region: &Region<B>, tag: u32) -> B::Pair {
        let (mut low, mut high) = (region.0[0], B::tag(tag));
        for index in 1..self.planes {
            let (plane, start) = (region.0[index % PLANES], index * self.span);
            if start < B::CAPACITY {
                low = low | plane << start;
                high = high | plane >> (B::CAPACITY - start);
            } else {
                high = high | plane << (start - B::CAPACITY);
            }
        }
        low.pair(high)
    }
}
