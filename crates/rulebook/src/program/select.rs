//! The cell of a set that has so many cells below it. A random index would be mispredicted, so
//! nothing here branches on it.
#![allow(unsafe_code)] // An instruction of BMI2 needs it.

use std::hint::select_unpredictable;
use std::sync::LazyLock;

use plyscope_core::bits::Bits;
use plyscope_core::cpu::Avx2;

use super::Word;

/// The fastest way that this processor has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Selector {
    has_pdep: bool,
}

impl Selector {
    #[inline(always)]
    pub(super) fn detect() -> Self {
        static HAS_PDEP: LazyLock<bool> =
            LazyLock::new(|| Avx2::detect().is_some() && !is_early_zen());
        Self { has_pdep: *HAS_PDEP }
    }

    #[inline(always)]
    pub(super) fn nth<B: Word>(self, set: B, index: usize) -> usize {
        let mut found = (set.word(0), 0, index);
        let mut below = 0;
        for word in 1..B::CAPACITY / 64 {
            below += set.word(word - 1).count();
            let here = (set.word(word), 64 * word, index.wrapping_sub(below));
            found = select_unpredictable(index >= below, here, found);
        }
        let (word, first, index) = found;
        if self.has_pdep {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `detect` has found BMI2.
            return first
                + unsafe { std::arch::x86_64::_pdep_u64(1 << index, word) }.trailing_zeros()
                    as usize;
        }
        first + nth_bit(word, index as u64)
    }
}

/// AMD's and Hygon's families 17h and 18h, and the one before, take hundreds of cycles over `pdep`.
fn is_early_zen() -> bool {
    #[cfg(target_arch = "x86_64")]
    {
        let signature = std::arch::x86_64::__cpuid(1).eax;
        let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
        (0x15..=0x18).contains(&family)
    }
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// The running counts of the bytes find the byte, and those of its bits the bit.
#[inline(always)]
fn nth_bit(word: u64, index: u64) -> usize {
    const ONES: u64 = 0x0101_0101_0101_0101;
    const TOPS: u64 = ONES << 7;
    let lanes_up_to = |totals: u64, index: u64| {
        (((((index * ONES) | TOPS) - totals) & TOPS) >> 7).wrapping_mul(ONES) >> 56
    };
    let pairs = word - (word >> 1 & (0x55 * ONES));
    let nibbles = (pairs & (0x33 * ONES)) + (pairs >> 2 & (0x33 * ONES));
    let totals = ((nibbles + (nibbles >> 4)) & (0x0f * ONES)).wrapping_mul(ONES);
    let skipped = 8 * lanes_up_to(totals, index);
    let spread = ((word >> skipped & 0xff) * ONES) & 0x8040_2010_0804_0201;
    let totals_in_byte = (((spread + 0x7f * ONES) & TOPS) >> 7).wrapping_mul(ONES);
    (skipped + lanes_up_to(totals_in_byte, index - (totals << 8 >> skipped & 0xff))) as usize
}

#[cfg(test)]
mod tests {
    use plyscope_core::Random;
    use plyscope_core::bits::Wide;

    use super::*;

    #[test]
    fn both_ways_find_every_cell() {
        let mut random = Random::new(0);
        for count in [1, 5, 100, 2000] {
            let set = Wide::from_cells((0..count).map(|_| random.below(Wide::CAPACITY)));
            for selector in [Selector::detect(), Selector { has_pdep: false }] {
                assert!(set.cells().eq((0..set.count()).map(|index| selector.nth(set, index))));
            }
        }
    }
}
