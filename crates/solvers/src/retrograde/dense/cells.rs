//! The state of a component's positions while it is solved.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use plyscope_core::table::Pages;
use plyscope_core::{Monitor, Result};
use rayon::prelude::*;

use super::code::{Code, Coding, LEAST};
use super::packed::Packed;
use super::signature::Signature;
use crate::retrograde::stretches;

/// The most moves that a cell counts.
pub(super) const MAX_COUNT: Code = LEAST - 1;
const LANES: u64 = 0x0001_0001_0001_0001;

/// A [`Code`] for each node, four to a word from the lowest bits up.
///
/// ```text
///  a loss     the node's value
///  0          at least a draw
///  1 to 255   not lost before so many more of its moves are
///  a win      at least this, and no more once the induction has come to its magnitude
/// ```
pub(super) struct Cells {
    pages: Pages,
    /// Whether a cell has had each magnitude.
    magnitudes: Vec<AtomicBool>,
}

#[inline(always)]
fn lane(word: u64, node: usize) -> Code {
    (word >> (16 * (node % 4))) as Code
}

impl Cells {
    pub fn new(nodes: usize) -> Result<Self> {
        let magnitudes = (0..=Code::MAX).map(|_| AtomicBool::new(false)).collect();
        Ok(Self { pages: Pages::new(nodes.div_ceil(4))?, magnitudes })
    }

    #[inline(always)]
    pub fn word(&self, node: usize) -> &AtomicU64 {
        &self.pages.words()[node / 4]
    }

    #[inline(always)]
    pub fn get(&self, node: usize) -> Code {
        lane(self.word(node).load(Relaxed), node)
    }

    /// Sets a cell that is still 0, in a word that no other thread writes.
    #[inline(always)]
    pub fn begin(&self, node: usize, code: Code) {
        let word = self.word(node);
        word.store(word.load(Relaxed) | u64::from(code as u16) << (16 * (node % 4)), Relaxed);
        self.note(code);
    }

    /// Changes a cell at one stroke if `change` gives it a new code.
    #[inline(always)]
    pub fn update(&self, node: usize, mut change: impl FnMut(Code) -> Option<Code>) {
        let (word, shift) = (self.word(node), 16 * (node % 4));
        let mut old = word.load(Relaxed);
        // `fetch_update` would not be inlined.
        while let Some(code) = change(lane(old, node)) {
            self.note(code);
            let new = old & !(0xffff << shift) | u64::from(code as u16) << shift;
            match word.compare_exchange_weak(old, new, Relaxed, Relaxed) {
                Ok(_) => return,
                Err(changed) => old = changed,
            }
        }
    }

    #[inline(always)]
    fn note(&self, code: Code) {
        let seen = &self.magnitudes[usize::from(code.unsigned_abs())];
        if !seen.load(Relaxed) {
            seen.store(true, Relaxed);
        }
    }

    pub fn has_had(&self, magnitude: Code) -> bool {
        self.magnitudes[magnitude as usize].load(Relaxed)
    }

    /// Appends those of `nodes`, which begin at a word, whose code has this magnitude.
    #[inline(always)]
    pub fn find(&self, nodes: Range<usize>, magnitude: Code, found: &mut Vec<usize>) {
        let [won, lost] = [magnitude, -magnitude].map(|code| u64::from(code as u16) * LANES);
        // The top bit of each lane that is 0.
        let zeros =
            |word: u64| !(((word & (0x7fff * LANES)) + 0x7fff * LANES) | word) & (0x8000 * LANES);
        let words = &self.pages.words()[nodes.start / 4..nodes.end.div_ceil(4)];
        for (first, word) in nodes.step_by(4).zip(words) {
            let word = word.load(Relaxed);
            let mut hits = zeros(word ^ won) | zeros(word ^ lost);
            while hits != 0 {
                found.push(first + hits.trailing_zeros() as usize / 16);
                hits &= hits - 1;
            }
        }
    }

    /// The final values of a layer's nodes. Those that still count their moves are drawn.
    pub fn pack(
        &self,
        nodes: Range<usize>,
        successors: Vec<Signature>,
        coding: Coding,
        monitor: &Monitor,
    ) -> Result<Packed> {
        let code = |index: usize| match self.get(nodes.start + index) {
            1..=MAX_COUNT => 0,
            code => code,
        };
        let mut places = vec![0_u16; 1 << 16];
        let mut codes = Vec::new();
        for stretch in stretches(nodes.len(), monitor) {
            for code in stretch?.map(code) {
                if std::mem::replace(&mut places[usize::from(code as u16)], 1) == 0 {
                    codes.push(code);
                }
            }
        }
        codes.sort_unstable();
        for (place, &code) in codes.iter().enumerate() {
            coding.code(coding.value(code))?;
            places[usize::from(code as u16)] = place as u16;
        }
        let mut packed = Packed::new(nodes.len(), codes, successors);
        let (pages, bits) = (Pages::new(packed.words())?, packed.bits());
        const TASK_WORDS: usize = 1 << 12;
        pages.words().par_chunks(TASK_WORDS).enumerate().try_for_each(|(task, words)| {
            for (number, word) in (task * TASK_WORDS..).zip(words) {
                let indices = number * (64 / bits)..nodes.len().min((number + 1) * (64 / bits));
                let entries =
                    indices.rev().map(|index| u64::from(places[usize::from(code(index) as u16)]));
                word.store(entries.fold(0, |word, entry| word << bits | entry), Relaxed);
            }
            monitor.check()
        })?;
        packed.entries = Some(pages);
        Ok(packed)
    }
}
