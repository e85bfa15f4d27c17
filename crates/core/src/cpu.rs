//! Choosing vector code at run time, so that an ordinary build is fast everywhere.
//!
//! Write an inner loop once, generic over [`Cpu`], and pick [`Avx2`] or [`Portable`] at the edge.
#![allow(unsafe_code)] // Entering a `target_feature` function needs it.

/// An instruction set that this processor is known to have.
pub trait Cpu: Copy + Send + Sync + 'static {
    /// Runs `work` compiled for this instruction set. Only code that is inlined into `work` gains,
    /// so mark the closure and what it calls `#[inline(always)]`.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// The proof that AVX2 may be used, if this is that instruction set. The test is free.
    fn avx2(self) -> Option<Avx2>;
}

/// What every processor has.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Cpu for Portable {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn avx2(self) -> Option<Avx2> {
        None
    }
}

/// Proof that the processor has AVX2, BMI1, BMI2, LZCNT and POPCNT.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    /// Asks the processor.
    #[inline]
    pub fn detect() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
        {
            return Some(Self(()));
        }
        None
    }
}

impl Cpu for Avx2 {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt"))]
        #[inline]
        unsafe fn enter<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: an `Avx2` exists only after `detect` has found these features.
        unsafe { enter(work) }
    }

    #[inline(always)]
    fn avx2(self) -> Option<Avx2> {
        Some(self)
    }
}

/// Runs `work` with AVX2 if there is a `cpu` that has it, where the caller is not generic over [`Cpu`].
#[inline(always)]
pub fn accelerated<R>(cpu: Option<Avx2>, work: impl FnOnce() -> R) -> R {
    // A recursive `work` would otherwise have to stay a function of its own, without AVX2.
    #[inline(never)]
    fn portable<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    match cpu {
        Some(cpu) => cpu.run(work),
        None => portable(work),
    }
}

/// Asks for the cache line of `value` ahead of its use.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes no memory.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}
