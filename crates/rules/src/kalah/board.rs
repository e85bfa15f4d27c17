//! The pits of both players, one machine word a side.
//!
//! ```text
//!             byte 2  byte 1  byte 0
//!   theirs  <   3       2       1        a pit's move number, for its owner
//!   mine        1       2       3   >    the arrows point to the stores
//!             byte 0  byte 1  byte 2
//! ```
//!
//! A board holds at most 255 seeds, so no sum of bytes carries into the next.

use plyscope_core::bits::Bits;

/// One side's pits, a byte each: `u64` for up to 8 pits, `u128` for more.
pub trait Row: Bits + From<u8> {
    /// The wrapping sum of two words.
    fn plus(self, other: Self) -> Self;
    /// The wrapping difference of two words.
    fn minus(self, other: Self) -> Self;
    /// Byte `i` of the result is the sum of bytes 0 to `i`.
    fn running_totals(self) -> Self;
    /// Each byte, or that of `most` if it is less. No byte of `most` may pass 127.
    fn capped(self, most: Self) -> Self;

    /// The seeds in all the pits.
    #[inline(always)]
    fn seeds(self) -> u8 {
        self.running_totals().byte(Self::CAPACITY / 8 - 1)
    }

    /// The row with `seeds` in one pit and none elsewhere.
    #[inline(always)]
    fn only(pit: usize, seeds: u8) -> Self {
        Self::from(seeds) << (8 * pit)
    }

    /// The row with these pits, in sowing order.
    fn from_pits(pits: impl IntoIterator<Item = u8>) -> Self {
        let pits = pits.into_iter().enumerate();
        pits.fold(Self::EMPTY, |row, (pit, seeds)| row | Self::only(pit, seeds))
    }

    /// The pits that hold seeds, in sowing order.
    fn filled(self) -> impl Iterator<Item = usize>;
}

macro_rules! rows {
    ($($word:ty)*) => {$(
        impl Row for $word {
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn running_totals(self) -> Self {
                self.wrapping_mul(Self::MAX / 0xff)
            }

            #[inline(always)]
            fn capped(self, most: Self) -> Self {
                const HIGH: $word = <$word>::MAX / 0xff * 0x80;
                let reaches = (((self | HIGH) - most) | self) & HIGH;
                self ^ (self ^ most) & ((reaches >> 7) * 0xff)
            }

            #[inline(always)]
            fn filled(self) -> impl Iterator<Item = usize> {
                const LOW: $word = <$word>::MAX / 0xff * 0x7f;
                ((((self & LOW) + LOW) | self) & !LOW).cells().map(|bit| bit / 8)
            }
        }
    )*};
}
rows!(u64 u128);

/// The seeds still in play. What follows from a position depends on these alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board<R> {
    /// The pits of the player to move.
    pub mine: R,
    /// The pits of the other.
    pub theirs: R,
}

impl<R: Row> Board<R> {
    /// The seeds on both sides.
    #[inline(always)]
    pub fn seeds(self) -> u8 {
        self.mine.plus(self.theirs).seeds()
    }

    /// The board as the other player sees it.
    #[inline(always)]
    #[must_use]
    pub fn turned(self) -> Self {
        Self { mine: self.theirs, theirs: self.mine }
    }
}
