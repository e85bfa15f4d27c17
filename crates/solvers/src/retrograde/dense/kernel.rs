//! What the inner loops are compiled for: the processor, and whether the pieces are plain stones.
#![allow(unsafe_code)] // The processor's own instructions need it.

use plyscope_core::bits::Bits;
use plyscope_core::cpu::Avx2;

pub(super) trait Kernel: Copy {
    /// Whether only the first two planes have cells, and no cell is in both.
    const STONES: bool;

    /// The cells of `set`, which lies within `mask`, numbered by their places in `mask`.
    fn gather(self, set: u64, mask: u64) -> u64;

    /// The reverse of [`gather`](Self::gather).
    fn scatter(self, places: u64, mask: u64) -> u64;
}

/// Serves every game on every processor.
#[derive(Clone, Copy)]
pub(super) struct Plain;

impl Kernel for Plain {
    const STONES: bool = false;

    #[inline(always)]
    fn gather(self, set: u64, mask: u64) -> u64 {
        u64::from_cells(set.cells().map(|cell| (mask & ((1 << cell) - 1)).count()))
    }

    #[inline(always)]
    fn scatter(self, places: u64, mask: u64) -> u64 {
        mask.cells().enumerate().fold(0, |set, (place, cell)| set | (places >> place & 1) << cell)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Bmi2<const STONES: bool>(pub Avx2);

impl<const STONES: bool> Kernel for Bmi2<STONES> {
    const STONES: bool = STONES;

    #[inline(always)]
    fn gather(self, set: u64, mask: u64) -> u64 {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: an `Avx2` is proof that the processor has BMI2.
        return unsafe { std::arch::x86_64::_pext_u64(set, mask) };
        #[cfg(not(target_arch = "x86_64"))]
        Plain.gather(set, mask)
    }

    #[inline(always)]
    fn scatter(self, places: u64, mask: u64) -> u64 {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: as above.
        return unsafe { std::arch::x86_64::_pdep_u64(places, mask) };
        #[cfg(not(target_arch = "x86_64"))]
        Plain.scatter(places, mask)
    }
}

/// Evaluates `$work` with `$kernel` bound to the best that serves, and compiled for it.
macro_rules! with_kernel {
    ($stones:expr, |$kernel:ident| $work:expr) => {{
        use plyscope_core::cpu::{Avx2, Cpu};
        use $crate::retrograde::dense::kernel::{Bmi2, Plain};
        match (Avx2::detect(), $stones) {
            (Some(cpu), true) => cpu.run(
                #[inline(always)]
                || {
                    let $kernel = Bmi2::<true>(cpu);
                    $work
                },
            ),
            (Some(cpu), false) => cpu.run(
                #[inline(always)]
                || {
                    let $kernel = Bmi2::<false>(cpu);
                    $work
                },
            ),
            (None, _) => {
                let $kernel = Plain;
                $work
            }
        }
    }};
}
pub(super) use with_kernel;
