//! The [features](plyscope_core::Game::features) of two sets of stones.

use plyscope_core::bits::Bits;

/// Visits `first + 2 * cell` for each of the mover's stones, and one more for each of the other's.
#[inline(always)]
pub(crate) fn of_stones<B: Bits>(mine: B, theirs: B, first: u32, mut visit: impl FnMut(u32)) {
    mine.for_each_cell(|cell| visit(first + 2 * cell as u32));
    theirs.for_each_cell(|cell| visit(first + 2 * cell as u32 + 1));
}
