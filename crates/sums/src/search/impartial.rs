//! Nim-values, by asking whether a region equals a given heap (Lemoine and Viennot).
//!
//! A region equals the heap n if none of its options does, and it equals no smaller heap. Of an
//! option's regions only the largest is asked in that way, and the others are valued in full.
//!
//! A table entry's bounds are on the nim-value. Its hint has a bit for each of the values 1 to 6
//! that is ruled out besides.

use std::ops::Range;

use plyscope_core::table::Entry;
use plyscope_core::{Bounds, Result};

use super::{Worker, bring_forward_best};
use crate::Side;
use crate::board::{Board, Region, Tidy, Width, digest};

/// The least size of a region that is tested for a mirror strategy.
const MIRROR_SIZE: u32 = 14;
/// How many options are looked up in the table at once.
const BATCH: usize = 8;
/// What a move's promise gains if its region has been searched before, so much of that is in the table.
const SEARCHED_BONUS: i32 = 6 * 256;

#[derive(Clone, Copy)]
pub(super) struct Part<B: Width> {
    region: Region<B>,
    key: B::Pair,
    size: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Child {
    /// Its regions of unknown value, the largest last, as a range of the worker's parts.
    start: u32,
    end: u32,
    /// The nim-sum of the others.
    heap: u32,
    promise: i32,
}

/// What is known of a nim-value.
#[derive(Clone, Copy, Default)]
struct Known {
    least: u32,
    is_exact: bool,
    /// Bit n is set if the value is not n, for n up to 63.
    ruled_out: u64,
}

impl Known {
    #[inline(always)]
    fn of(entry: Option<Entry>) -> Self {
        entry.map_or(Self::default(), |entry| Self {
            least: entry.bounds().lower as u32,
            is_exact: entry.bounds().value().is_some(),
            ruled_out: u64::from(entry.hint()) << 1,
        })
    }

    #[inline(always)]
    fn entry(self, nodes: u64) -> Entry {
        let lower = self.least as i32;
        let bounds = Bounds { lower, upper: if self.is_exact { lower } else { Bounds::INFINITY } };
        Entry::new(bounds, (self.ruled_out >> 1 & 63) as u8, nodes)
    }

    #[inline(always)]
    fn rules_out(self, heap: u32) -> bool {
        heap < self.least || self.ruled_out.unbounded_shr(heap) & 1 == 1
    }

    #[inline(always)]
    fn equals(self, heap: u32) -> Option<bool> {
        if self.is_exact { Some(self.least == heap) } else { self.rules_out(heap).then_some(false) }
    }

    #[inline(always)]
    fn rule_out(&mut self, heap: u32) {
        self.ruled_out |= 1_u64.unbounded_shl(heap);
        self.least += u32::from(heap == self.least);
        while self.rules_out(self.least) {
            self.least += 1;
        }
    }
}

/// Moves that leave the least to search come first. Where cells are only used up, central ones count
/// for more, as a steady order makes many lines meet. `largest` is the size of the largest region left.
#[inline(always)]
pub(super) fn promise<B: Width>(
    board: &Board<B>,
    before: &Region<B>,
    left: &Tidy<B>,
    largest: u32,
) -> i32 {
    let centrality = board.centrality(before, &left.region);
    let merit =
        if board.moves_pieces() { centrality - 256 * left.mobility[0] } else { 8 * centrality };
    merit - 512 * largest as i32
}

impl<B: Width> Worker<'_, B> {
    /// Pushes the parts of a tidy region, the largest last, but for pairs that cancel.
    #[inline(never)]
    fn push_parts(&mut self, region: &Region<B>) -> Child {
        self.board.accelerated(
            #[inline(always)]
            || self.push_parts_inline(region),
        )
    }

    #[inline(always)]
    fn push_parts_inline(&mut self, region: &Region<B>) -> Child {
        let (board, start) = (self.board, self.parts.len());
        board.split(region, &mut self.split);
        for &region in &self.split {
            let key = board.key_of_region(&region);
            match self.parts[start..].iter().position(|part| part.key == key) {
                Some(twin) => _ = self.parts.remove(start + twin),
                None => {
                    self.search.table.prefetch(&key);
                    self.parts.push(Part { region, key, size: board.size(&region) });
                    if let [.., a, b] = &mut self.parts[start..]
                        && a.size > b.size
                    {
                        std::mem::swap(a, b);
                    }
                }
            }
        }
        Child { start: start as u32, end: self.parts.len() as u32, heap: 0, promise: 0 }
    }

    /// Whether a tidy position has this nim-value.
    pub(super) fn equals(&mut self, region: &Region<B>, heap: u32) -> Result<bool> {
        if self.board.is_won_by_mirroring(region) {
            return Ok(heap == 0);
        }
        let sum = self.push_parts(region);
        self.sum_equals(sum, heap)
    }

    pub(super) fn nim_value(&mut self, region: &Region<B>) -> Result<u32> {
        let sum = self.push_parts(region);
        self.nim_sum(sum.start, sum.end)
    }

    fn nim_sum(&mut self, start: u32, end: u32) -> Result<u32> {
        let mut sum = 0;
        for at in start..end {
            let part = self.parts[at as usize];
            let mut known = Known::of(self.search.table.probe(&part.key));
            if !known.is_exact {
                known = self.learn(&part, known, None)?;
            }
            sum ^= known.least;
        }
        Ok(sum)
    }

    fn sum_equals(&mut self, sum: Child, heap: u32) -> Result<bool> {
        if sum.start == sum.end {
            return Ok(sum.heap == heap);
        }
        let mut heap = heap ^ sum.heap;
        if sum.end - sum.start > 1 {
            heap ^= self.nim_sum(sum.start, sum.end - 1)?;
        }
        let part = self.parts[sum.end as usize - 1];
        let known = Known::of(self.search.table.probe(&part.key));
        match known.equals(heap) {
            Some(answer) => Ok(answer),
            None => self
                .learn(&part, known, Some(heap))
                .map(|known| known.is_exact && known.least == heap),
        }
    }

    /// Searches until it is known whether the region equals `heap`, or with none, what it equals.
    fn learn(&mut self, part: &Part<B>, known: Known, heap: Option<u32>) -> Result<Known> {
        let (parts, children, nodes) = (self.parts.len(), self.impartial.len(), self.notes.nodes);
        let known = self.value_options(part, known, heap)?;
        self.parts.truncate(parts);
        self.impartial.truncate(children);
        self.search.table.store(&part.key, known.entry(self.notes.nodes - nodes));
        Ok(known)
    }

    fn value_options(
        &mut self,
        part: &Part<B>,
        mut known: Known,
        heap: Option<u32>,
    ) -> Result<Known> {
        let first = self.impartial.len();
        if part.size >= MIRROR_SIZE
            && known.least == 0
            && self.board.is_won_by_mirroring(&part.region)
        {
            return Ok(Known { is_exact: true, ..known });
        }
        let is_settled = |known: Known| heap.is_some_and(|heap| known.rules_out(heap));

        // 1. What the table has of the options, a few at a time, as one may settle the question.
        self.moved.clear();
        self.board.children(&part.region, Side::Left, &mut self.moved);
        self.count(self.moved.len())?;
        for start in (0..self.moved.len()).step_by(BATCH) {
            self.push_children(part, start..self.moved.len().min(start + BATCH), &mut known);
            if is_settled(known) {
                return Ok(known);
            }
        }

        // 2. The heap in question, which is often ruled out at less cost than those below it.
        let tried = heap.filter(|&heap| heap > known.least);
        if let Some(heap) = tried
            && self.has_option(first, heap)?
        {
            // `Known` has no bit for a large heap, but the caller asks only whether it is exact.
            known.rule_out(heap);
            return Ok(known);
        }

        // 3. The heaps from the least up.
        while !is_settled(known) {
            if tried == Some(known.least) || !self.has_option(first, known.least)? {
                return Ok(Known { is_exact: true, ..known });
            }
            known.rule_out(known.least);
        }
        Ok(known)
    }

    /// Pushes some of the options that the board last gave, but for those whose value is known and
    /// is ruled out instead.
    fn push_children(&mut self, part: &Part<B>, options: Range<usize>, known: &mut Known) {
        let board = self.board;
        let first = self.impartial.len();
        for at in options {
            let left = self.moved[at];
            let mut child = self.push_parts(&left.region);
            if part.size >= 2 * MIRROR_SIZE && board.is_won_by_mirroring(&left.region) {
                child.end = child.start;
            }
            let largest = self.parts[child.start as usize..].last().map_or(0, |part| part.size);
            child.promise = promise(board, &part.region, &left, largest);
            self.impartial.push(child);
        }
        let mut end = first;
        for at in first..self.impartial.len() {
            let mut child = self.impartial[at];
            let parts = child.start as usize..child.end as usize;
            child.end = child.start;
            let mut was_searched = false;
            for at in parts {
                let entry = self.search.table.probe(&self.parts[at].key);
                if let Some(value) = entry.and_then(|entry| entry.bounds().value()) {
                    child.heap ^= value as u32;
                } else {
                    was_searched = entry.is_some();
                    self.parts[child.end as usize] = self.parts[at];
                    child.end += 1;
                }
            }
            if child.start == child.end && child.heap < u64::BITS {
                known.rule_out(child.heap);
            } else {
                child.promise += if was_searched { SEARCHED_BONUS } else { 0 };
                self.impartial[end] = child;
                end += 1;
            }
        }
        self.impartial.truncate(end);
    }

    /// Whether one of the children from `first` on equals `heap`.
    fn has_option(&mut self, first: usize, heap: u32) -> Result<bool> {
        let end = self.impartial.len();
        let mut put_off = 0;
        for at in first..end {
            bring_forward_best(&mut self.impartial[at..], |child| child.promise);
            let child = self.impartial[at];
            let largest = self.parts[child.start as usize..child.end as usize].last();
            let (digest, size) = largest.map_or((0, 0), |part| (digest(&part.key), part.size));
            if at > first && self.is_busy(digest, size) {
                self.impartial.swap(first + put_off, at);
                put_off += 1;
                continue;
            }
            self.set_busy(digest, size, true);
            let equals = self.sum_equals(child, heap);
            self.set_busy(digest, size, false);
            if equals? {
                return Ok(true);
            }
        }
        for at in first..first + put_off {
            if self.sum_equals(self.impartial[at], heap)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
