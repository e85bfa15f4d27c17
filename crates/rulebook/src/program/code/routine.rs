//! Code that is built at its first call, and compiled once it is hot.
#![allow(unsafe_code)] // It calls generated code.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::native::Native;
use super::{Code, PARAMETERS, interpreter};

/// Code is compiled after this many interpreted steps for each of its instructions. By then it has
/// taken about a quarter of the time that compiling will.
const STEPS_BEFORE_COMPILING: usize = 4000;
/// What Cranelift takes for any code at all, as a number of instructions.
const OVERHEAD: usize = 50;
/// Longer code stays interpreted, as no time limit could stop its compilation.
const MAX_COMPILED: usize = 20_000;

#[cfg(test)]
thread_local! {
    pub(crate) static COMPILE_AT_ONCE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

#[derive(Debug, Default)]
pub(in crate::program) struct Routine {
    native: OnceLock<Native>,
    /// Native code reads its tables.
    code: OnceLock<Code>,
    steps: AtomicUsize,
}

impl Routine {
    /// Runs the code that `build` gives, which must be the same at every call.
    ///
    /// # Safety
    /// With these arguments, all that the code loads and stores must be valid and aligned.
    #[inline(always)]
    pub(in crate::program) unsafe fn call(
        &self,
        arguments: [u64; PARAMETERS],
        build: impl Fn() -> Code,
    ) -> u64 {
        let [a, b, c, d] = arguments;
        // SAFETY: the caller's promise.
        unsafe {
            match self.native.get() {
                Some(native) => (native.entry)(a, b, c, d),
                None => self.call_cold(a, b, c, d, &build),
            }
        }
    }

    #[cold]
    unsafe fn call_cold(&self, a: u64, b: u64, c: u64, d: u64, build: &dyn Fn() -> Code) -> u64 {
        let code = self.code.get_or_init(build);
        #[cfg(test)]
        if COMPILE_AT_ONCE.get() {
            let native = self.native.get_or_init(|| Native::compile(code).unwrap());
            // SAFETY: the caller's promise.
            return unsafe { (native.entry)(a, b, c, d) };
        }
        // SAFETY: the caller's promise.
        let (result, steps) = unsafe { interpreter::run(code, [a, b, c, d]) };
        let hot = STEPS_BEFORE_COMPILING * (code.len() + OVERHEAD);
        // One thread passes the mark, and the others interpret while it compiles.
        if code.len() <= MAX_COMPILED && self.steps.load(Relaxed) < hot {
            let before = self.steps.fetch_add(steps, Relaxed);
            if (before + 1..=before + steps).contains(&hot)
                && let Some(native) = Native::compile(code)
            {
                _ = self.native.set(native);
            }
        }
        result
    }
}
