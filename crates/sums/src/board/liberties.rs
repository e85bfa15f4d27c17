//! Placing stones so that every group keeps a liberty.
//!
//! A move that is not legal never will be. So a cell that neither colour may fill is a liberty for
//! good, and the groups beside it are safe. Both are taken off the board, and the empty cells that
//! touched them remember that a stone is safe there:
//!
//! ```text
//!  plane 0   plane 1 or 2
//!     0           1         a stone of that colour
//!     1           0         an empty cell
//!     1           1         an empty cell, on which a stone of that colour is safe
//! ```

use super::links::Link;
use super::{Region, Width};
use crate::Side;

pub(super) struct Liberties<B> {
    /// Each cell of the set touches the one so many bits higher.
    steps: Vec<(B, usize)>,
    /// Whether the cells are a row, in which a longer group is no different from one stone.
    is_strip: bool,
    is_impartial: bool,
}

impl<B: Width> Liberties<B> {
    pub(super) fn new(touching: &[Link<B>], can_shift: bool, is_impartial: bool) -> Self {
        let steps: Vec<_> = touching.iter().map(|link| (link.cells, link.shift)).collect();
        Self { is_strip: can_shift && matches!(steps[..], [(_, 1)]), steps, is_impartial }
    }

    #[inline]
    fn around(&self, cells: B) -> B {
        let mut around = B::EMPTY;
        for &(lower, shift) in &self.steps {
            around = around | (cells & lower) << shift | cells >> shift & lower;
        }
        around
    }

    /// The groups of `stones` that have one of `seeds`, and the cells that touch them.
    #[inline]
    fn groups(&self, mut seeds: B, stones: B) -> (B, B) {
        loop {
            let around = self.around(seeds);
            let more = around & stones & !seeds;
            if !more.any() {
                return (seeds, around);
            }
            seeds = seeds | more;
        }
    }

    /// Where a stone of each colour may go.
    #[inline]
    fn legal(&self, region: &Region<B>) -> [B; 2] {
        let empty = region.0[0];
        let (mut by_one, mut by_two) = (B::EMPTY, B::EMPTY);
        for &(lower, shift) in &self.steps {
            for beside in [(empty & lower) << shift, empty >> shift & lower] {
                by_two = by_two | by_one & beside;
                by_one = by_one | beside;
            }
        }
        let mut legal = [empty; 2];
        for colour in 0..2 {
            let stones = region.0[1 + colour] & !empty;
            let (sound, mut breathing) = self.groups(stones & by_two, stones);
            let mut unsure = stones & !sound;
            while unsure.any() {
                let (group, around) = self.groups(B::bit(unsure.lowest()), stones);
                unsure = unsure & !group;
                let liberties = around & empty;
                if liberties != B::bit(liberties.lowest() % B::CAPACITY) {
                    breathing = breathing | around;
                } else {
                    legal[1 - colour] = legal[1 - colour] & !around;
                }
            }
            legal[colour] = legal[colour] & (by_one | breathing | region.0[1 + colour]);
        }
        legal
    }

    /// Takes off the groups of a colour that touch `safe`, which is off the board already.
    fn make_safe(&self, region: &mut Region<B>, colour: usize, safe: B) {
        let (empty, plane) = (region.0[0], &mut region.0[1 + colour]);
        let (groups, around) = self.groups(safe, *plane & !empty);
        *plane = *plane & !groups | around & empty;
    }

    #[inline(always)]
    pub(super) fn children(
        &self,
        region: &Region<B>,
        side: Side,
        mut visit: impl FnMut(Region<B>),
    ) {
        for (colour, legal) in self.legal(region).into_iter().enumerate() {
            if colour != side as usize && !self.is_impartial {
                continue;
            }
            for cell in legal.cells().map(B::bit) {
                let mut child = region.map(|plane| plane & !cell);
                if (region.0[1 + colour] & cell).any() {
                    self.make_safe(&mut child, colour, cell);
                } else {
                    child.0[1 + colour] = child.0[1 + colour] | cell;
                }
                if self.is_strip {
                    close_up(&mut child, colour);
                }
                visit(child);
            }
        }
    }

    #[inline(always)]
    pub(super) fn tidy(&self, region: &mut Region<B>) -> [i32; 2] {
        let [left, right] = self.legal(region);
        let dead = region.0[0] & !left & !right;
        if dead.any() {
            *region = region.map(|plane| plane & !dead);
            self.make_safe(region, 0, dead);
            self.make_safe(region, 1, dead);
        }
        let counts = [left.count() as i32, right.count() as i32];
        if self.is_impartial { [counts[0] + counts[1]; 2] } else { counts }
    }
}

/// Shortens each group of a strip to one stone.
fn close_up<B: Width>(region: &mut Region<B>, colour: usize) {
    loop {
        let stones = region.0[1 + colour] & !region.0[0];
        let doubled = stones & stones >> 1;
        if !doubled.any() {
            return;
        }
        let above = !B::EMPTY << doubled.lowest();
        *region = region.map(|plane| plane & !above | plane >> 1 & above);
    }
}
