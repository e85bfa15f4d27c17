//! Four 64-bit words in one register, each of another position.
#![allow(unsafe_code)] // Intrinsics need it. A `Quad` is made only from the proof that they exist.

use std::arch::x86_64::{
    __m256i, _mm256_add_epi8, _mm256_add_epi64, _mm256_and_si256, _mm256_blendv_pd,
    _mm256_cmpeq_epi8, _mm256_cmpeq_epi64, _mm256_cmpgt_epi64, _mm256_movemask_pd,
    _mm256_mul_epi32, _mm256_or_si256, _mm256_permutevar8x32_epi32, _mm256_sad_epu8,
    _mm256_shuffle_epi8, _mm256_sllv_epi64, _mm256_srlv_epi64, _mm256_sub_epi64,
    _mm256_testz_si256, _mm256_xor_si256,
};
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

use bytemuck::cast;
use plyscope_core::cpu::Avx2;

pub(super) const LANES: usize = 4;

/// Its operators work lane by lane, and take a `u64` for the same word in each. Arithmetic wraps,
/// and a shift by 64 or more gives 0. In a *mask*, each lane has all its bits or none.
#[derive(Clone, Copy)]
pub(super) struct Quad(__m256i);

/// An intrinsic on the vectors of `Quad`s, or on plain data of their size.
macro_rules! apply {
    ($intrinsic:ident, $($argument:expr),+) => {
        // SAFETY: there is a `Quad`, so the processor has AVX2.
        unsafe { $intrinsic($(cast($argument)),+) }
    };
}

macro_rules! operators {
    ($($operator:ident $method:ident $intrinsic:ident;)*) => {$(
        impl $operator for Quad {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(apply!($intrinsic, self.0, other.0))
            }
        }

        impl $operator<u64> for Quad {
            type Output = Self;
            #[inline(always)]
            fn $method(self, word: u64) -> Self {
                self.$method(self.filled(word))
            }
        }
    )*};
}

operators! {
    Add add _mm256_add_epi64;
    Sub sub _mm256_sub_epi64;
    BitAnd bitand _mm256_and_si256;
    BitOr bitor _mm256_or_si256;
    BitXor bitxor _mm256_xor_si256;
    Shl shl _mm256_sllv_epi64;
    Shr shr _mm256_srlv_epi64;
}

impl Not for Quad {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ u64::MAX
    }
}

/// For each set of lanes, the order of half words that brings those lanes to the front.
static PACKINGS: [[u32; 2 * LANES]; 1 << LANES] = {
    let mut packings = [[0; _]; _];
    let mut index = 0;
    while index < LANES << LANES {
        let (set, lane) = (index / LANES, index % LANES);
        if set >> lane & 1 == 1 {
            let place = (set & ((1 << lane) - 1)).count_ones() as usize;
            packings[set][2 * place] = 2 * lane as u32;
            packings[set][2 * place + 1] = 2 * lane as u32 + 1;
        }
        index += 1;
    }
    packings
};

impl Quad {
    #[inline(always)]
    pub(super) fn new(_: Avx2, words: [u64; LANES]) -> Self {
        Self(cast(words))
    }

    /// Another `Quad`, with `word` in every lane.
    #[inline(always)]
    pub(super) fn filled(self, word: u64) -> Self {
        Self(cast([word; LANES]))
    }

    #[inline(always)]
    pub(super) fn words(self) -> [u64; LANES] {
        cast(self.0)
    }

    #[inline(always)]
    pub(super) fn any(self) -> bool {
        apply!(_mm256_testz_si256, self.0, self.0) == 0
    }

    /// The mask of the lanes that are zero.
    #[inline(always)]
    pub(super) fn is_zero(self) -> Self {
        Self(apply!(_mm256_cmpeq_epi64, self.0, [0_u64; LANES]))
    }

    /// The mask of the lanes that are greater, as signed numbers.
    #[inline(always)]
    pub(super) fn exceeds(self, other: Self) -> Self {
        Self(apply!(_mm256_cmpgt_epi64, self.0, other.0))
    }

    /// The lanes of `chosen` that this mask has, and the rest of `other`.
    #[inline(always)]
    pub(super) fn select(self, chosen: Self, other: Self) -> Self {
        Self(cast(apply!(_mm256_blendv_pd, other.0, chosen.0, self.0)))
    }

    /// A bit for each lane of this mask.
    #[inline(always)]
    pub(super) fn lanes(self) -> usize {
        apply!(_mm256_movemask_pd, self.0) as usize % (1 << LANES)
    }

    /// Brings these [`lanes`](Self::lanes) to the front.
    #[inline(always)]
    pub(super) fn packed(self, lanes: usize) -> Self {
        Self(apply!(_mm256_permutevar8x32_epi32, self.0, PACKINGS[lanes]))
    }

    /// Each lane, which must fit an `i32`, times `factor`.
    #[inline(always)]
    pub(super) fn times(self, factor: i32) -> Self {
        Self(apply!(_mm256_mul_epi32, self.0, [i64::from(factor); LANES]))
    }

    #[inline(always)]
    pub(super) fn lowest_bit(self) -> Self {
        self & (self.filled(0) - self)
    }

    #[inline(always)]
    pub(super) fn count_ones(self) -> Self {
        const BITS_IN: [[u8; 16]; 2] = [[0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2];
        const NIBBLES: u64 = 0x0f0f_0f0f_0f0f_0f0f;
        let low = apply!(_mm256_shuffle_epi8, BITS_IN, (self & NIBBLES).0);
        let high = apply!(_mm256_shuffle_epi8, BITS_IN, (self >> 4 & NIBBLES).0);
        let bytes = apply!(_mm256_add_epi8, low, high);
        Self(apply!(_mm256_sad_epu8, bytes, [0_u64; LANES]))
    }

    #[inline(always)]
    pub(super) fn swap_bytes(self) -> Self {
        const ORDER: [[u8; 16]; 2] = [[7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8]; 2];
        Self(apply!(_mm256_shuffle_epi8, self.0, ORDER))
    }

    /// All the bits of the bytes that are zero.
    #[inline(always)]
    pub(super) fn zero_bytes(self) -> Self {
        Self(apply!(_mm256_cmpeq_epi8, self.0, [0_u64; LANES]))
    }
}
