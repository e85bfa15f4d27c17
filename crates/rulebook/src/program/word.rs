//! The three widths of bitboard, with what programs need of them beyond [`Bits`].

use std::cell::RefCell;

use plyscope_core::bits::{Bits, Wide};

use super::Frames;

/// A bitboard that rules can be compiled for: `u64`, `u128` or [`Wide`].
pub trait Word: Bits {
    /// Runs `work` on this thread's spare frames.
    #[doc(hidden)]
    fn with_frames<R>(work: impl FnOnce(&mut Frames<Self>) -> R) -> R;

    /// A key of zeros, to be filled in.
    fn blank_key() -> Self::Pair;

    /// The words of a key.
    fn key_words(key: &mut Self::Pair) -> &mut [u64];

    /// Every cell moved `by` bits up, or down if that is negative. None may leave the word.
    fn moved(self, by: i32) -> Self;

    /// The bits up to and with the lowest cell, or all if there is none.
    fn up_to_lowest(mut self) -> Self {
        !Self::EMPTY >> self.pop().map_or(0, |lowest| Self::CAPACITY - 1 - lowest)
    }

    /// Bits `64 * index` to `64 * index + 63`.
    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        self.pair(Self::EMPTY).as_ref()[index]
    }

    /// The cells of one word.
    fn from_word(word: u64) -> Self;

    /// The same cells, which must fit.
    fn narrowed(set: Wide) -> Self {
        Self::from_cells(set.cells())
    }
}

macro_rules! word {
    ($word:ty { $($methods:tt)* }) => {
        impl Word for $word {
            #[inline(always)]
            fn with_frames<R>(work: impl FnOnce(&mut Frames<Self>) -> R) -> R {
                thread_local!(static FRAMES: RefCell<Frames<$word>> = const { RefCell::new(Frames::new()) });
                FRAMES.with_borrow_mut(work)
            }

            #[inline(always)]
            fn blank_key() -> Self::Pair {
                Default::default()
            }

            #[inline(always)]
            fn key_words(key: &mut Self::Pair) -> &mut [u64] {
                key
            }

            $($methods)*
        }
    };
}

macro_rules! integer_word {
    ($integer:ty) => {
        word!($integer {
            #[inline(always)]
            fn from_word(word: u64) -> Self {
                word.into()
            }

            #[inline(always)]
            fn moved(self, by: i32) -> Self {
                self.rotate_left(by as u32)
            }
        });
    };
}
integer_word!(u64);
integer_word!(u128);

word!(Wide {
    fn from_word(word: u64) -> Self {
        Self::from_cells(word.cells())
    }

    #[inline(always)]
    fn moved(self, by: i32) -> Self {
        if by < 0 { self >> by.unsigned_abs() as usize } else { self << by as usize }
    }
});
