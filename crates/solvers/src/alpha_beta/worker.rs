//! The search of one node, on one thread.

use std::sync::atomic::Ordering::{Acquire, Relaxed};

use plyscope_core::stack::StackLimit;
use plyscope_core::{Monitor, Score};

use super::split::Branch;
use super::{AlphaBeta, Child, Knowledge};
use crate::Bounds;
use plyscope_core::table::{Entry, NO_HINT};

/// Nodes between looks at the clock and at how full the table is.
const POLL_NODES: u64 = 4096;
/// With more children than this a board is huge and one node can take milliseconds, so the clock
/// is read before each child.
const WIDE_NODE: usize = 64;
/// The clock is also read after so many children, as those can cost far more than their parents.
const POLL_CHILDREN: usize = 8192;
/// Room for children is claimed in steps of this size.
const CLAIM_BYTES: usize = 64 << 10;

/// A thread's buffers, kept between searches so that no node allocates.
pub(super) struct Local<K: Knowledge> {
    pub(super) memory: K::Memory,
    /// The children of every node on the path being searched.
    pub(super) stack: Vec<Child<K::Node>>,
    /// The keys of one node's children, between their prefetch and their probe.
    keys: Vec<Option<K::Key>>,
}

impl<K: Knowledge> Local<K> {
    pub(super) fn new(memory: K::Memory) -> Self {
        Self { memory, stack: Vec::new(), keys: Vec::new() }
    }
}

/// The best that a node's children have shown so far.
#[derive(Clone, Copy)]
pub(super) struct Best {
    pub(super) bound: Score,
    pub(super) index: u8,
}

impl Best {
    #[inline(always)]
    pub(super) fn raise(&mut self, bound: Score, index: u8) {
        if bound > self.bound {
            *self = Self { bound, index };
        }
    }
}

pub(super) struct Worker<'a, K: Knowledge> {
    pub(super) search: &'a AlphaBeta<K>,
    pub(super) monitor: &'a Monitor,
    pub(super) local: Local<K>,
    pub(super) nodes: u64,
    reported_nodes: u64,
    /// The children made since they last had the clock read.
    new_children: usize,
    /// The count of cancellations when this worker last found its branch alive.
    checked_cancellations: u64,
    is_parallel: bool,
    stack_limit: StackLimit,
    /// Where the thread's stack stood when the worker began.
    stack_base: usize,
    /// The room that it has claimed, and how many children that is for.
    claimed_bytes: usize,
    claimed_children: usize,
}

impl<'a, K: Knowledge> Worker<'a, K> {
    const CLAIM_CHILDREN: usize = CLAIM_BYTES / size_of::<Child<K::Node>>();

    pub(super) fn new(search: &'a AlphaBeta<K>, monitor: &'a Monitor, local: Local<K>) -> Self {
        let is_parallel = rayon::current_num_threads() > 1;
        Self {
            search,
            monitor,
            local,
            nodes: 0,
            reported_nodes: 0,
            new_children: 0,
            checked_cancellations: 0,
            is_parallel,
            stack_limit: StackLimit::of_this_thread(),
            stack_base: stack_pointer(),
            claimed_bytes: 0,
            claimed_children: Self::CLAIM_CHILDREN,
        }
    }

    pub(super) fn retire(mut self) -> Local<K> {
        self.search.room.release(self.claimed_bytes);
        self.local.stack.clear();
        self.local.stack.shrink_to(4 * Self::CLAIM_CHILDREN);
        self.monitor.add_nodes(self.nodes - self.reported_nodes);
        self.local
    }

    /// Tests whether the node's value reaches `threshold`. A result of `threshold` or more is a
    /// lower bound and any other an upper bound. `None` means that the branch was cancelled, the
    /// monitor stopped, or the stack or the memory is used up; then nothing was stored for the node.
    #[inline(always)]
    pub(super) fn search(
        &mut self,
        node: &K::Node,
        threshold: Score,
        branch: &Branch<'_>,
    ) -> Option<Score> {
        let knowledge = &self.search.knowledge;
        knowledge.accelerate(
            #[inline(always)]
            || self.visit(node, threshold, branch),
        )
    }

    #[inline(always)]
    fn visit(&mut self, node: &K::Node, threshold: Score, branch: &Branch<'_>) -> Option<Score> {
        let AlphaBeta { knowledge, table, .. } = self.search;
        let nodes_before = self.nodes;
        self.nodes += 1;

        // 1. What the game knows.
        if let Some(bound) = knowledge.bounds(node, threshold).decide(threshold) {
            return Some(bound);
        }
        if let Some(bound) =
            knowledge.finish(&mut self.local.memory, node, threshold, &mut self.nodes)
        {
            return Some(bound);
        }

        // 2. What the table knows.
        let key = knowledge.key(node);
        let mut hint = NO_HINT;
        if let Some(key) = &key
            && let Some(entry) = table.probe(key)
        {
            if let Some(bound) = entry.bounds().decide(threshold) {
                return Some(bound);
            }
            hint = entry.hint();
        }
        self.keep_going(branch)?;

        // 3. The children.
        let first = self.local.stack.len();
        let left_out = knowledge.children(node, threshold, &mut self.local.stack);
        if self.local.stack.len() == first {
            return Some(left_out);
        }
        self.new_children += self.local.stack.len() - first;
        for (index, child) in self.local.stack[first..].iter_mut().enumerate() {
            child.index = index.min(NO_HINT.into()) as u8;
        }
        let mut best = Best { bound: left_out, index: NO_HINT };
        if knowledge.probes_children(node) {
            self.probe_children(first, threshold, &mut best);
        }
        let searched = self.search_children(node, first, hint, threshold, &mut best, branch);
        self.local.stack.truncate(first);
        searched?;

        // 4. The result. A child that fell short is no better a hint than the old one.
        if let Some(key) = &key {
            let hint = if best.bound >= threshold { best.index } else { NO_HINT };
            let bounds = Bounds::from_test(best.bound, threshold);
            table.store(key, Entry::new(bounds, hint, self.nodes - nodes_before));
        }
        Some(best.bound)
    }

    /// Drops the children from `first` on that their bounds or table entries settle, and stops at
    /// one that reaches the threshold.
    #[inline(always)]
    fn probe_children(&mut self, first: usize, threshold: Score, best: &mut Best) {
        let AlphaBeta { knowledge, table, .. } = self.search;
        let Local { stack, keys, .. } = &mut self.local;
        keys.clear();
        let mut kept = first;
        for at in first..stack.len() {
            let child = &stack[at];
            let wanted = child.threshold(threshold);
            if let Some(bound) = knowledge.bounds(&child.node, wanted).decide(wanted) {
                best.raise(child.value(bound), child.index);
                if best.bound >= threshold {
                    return;
                }
            } else {
                let key = knowledge.key(&child.node);
                key.iter().for_each(|key| table.prefetch(key));
                keys.push(key);
                stack[kept] = child.clone();
                kept += 1;
            }
        }
        kept = first;
        for (at, key) in (first..).zip(keys.iter()) {
            let child = &stack[at];
            if let Some(key) = key
                && let Some(entry) = table.probe(key)
                && let Some(bound) = entry.bounds().decide(child.threshold(threshold))
            {
                best.raise(child.value(bound), child.index);
                if best.bound >= threshold {
                    return;
                }
            } else {
                stack[kept] = child.clone();
                kept += 1;
            }
        }
        stack.truncate(kept);
    }

    /// Searches the children from `first` on, the hinted one and then by rank, until one reaches
    /// the threshold.
    #[inline(always)]
    fn search_children(
        &mut self,
        node: &K::Node,
        first: usize,
        hint: u8,
        threshold: Score,
        best: &mut Best,
        branch: &Branch<'_>,
    ) -> Option<()> {
        let knowledge = &self.search.knowledge;
        let end = self.local.stack.len();
        let mut ranked_from = first;
        if hint != NO_HINT
            && let Some(at) = self.local.stack[first..].iter().position(|child| child.index == hint)
        {
            self.local.stack.swap(first, first + at);
            ranked_from += 1;
        }
        for at in first..end {
            if best.bound >= threshold {
                break;
            }
            if end - first > WIDE_NODE && self.monitor.is_stopped() {
                return None;
            }
            let Local { memory, stack, .. } = &mut self.local;
            if at >= ranked_from && end - at > 1 {
                let rest = &mut stack[at..];
                if at == ranked_from {
                    knowledge.rank(memory, node, threshold, rest, &mut self.nodes);
                }
                // The eldest child has failed, so the rest are likely all needed.
                if at > first && self.is_parallel && knowledge.is_worth_splitting(node) {
                    return self.split(node, at, threshold, best, branch);
                }
                bring_forward_best(rest);
            }
            let child = self.local.stack[at].clone();
            best.raise(self.search_child(node, &child, threshold, branch)?, child.index);
        }
        Some(())
    }

    /// The bound that a test at `threshold` proves for the move to `child`.
    #[inline(always)]
    pub(super) fn search_child(
        &mut self,
        node: &K::Node,
        child: &Child<K::Node>,
        threshold: Score,
        branch: &Branch<'_>,
    ) -> Option<Score> {
        let nodes_before = self.nodes;
        let bound = child.value(self.descend(&child.node, child.threshold(threshold), branch)?);
        let (knowledge, memory) = (&self.search.knowledge, &mut self.local.memory);
        let nodes = self.nodes - nodes_before;
        if bound >= threshold {
            knowledge.reward(memory, node, child, nodes);
        }
        knowledge.learn(memory, child, threshold, bound >= threshold, nodes);
        Some(bound)
    }

    /// The one call in the recursion that is not forced inline.
    #[inline]
    fn descend(&mut self, node: &K::Node, threshold: Score, branch: &Branch<'_>) -> Option<Score> {
        self.search(node, threshold, branch)
    }

    #[inline(always)]
    fn keep_going(&mut self, branch: &Branch<'_>) -> Option<()> {
        if self.stack_limit.is_reached() {
            return None;
        }
        let cancellations = self.search.cancellations.0.load(Acquire);
        if cancellations != self.checked_cancellations {
            if branch.is_cancelled() {
                return None;
            }
            self.checked_cancellations = cancellations;
        }
        if self.new_children >= POLL_CHILDREN {
            self.new_children = 0;
            self.monitor.check().ok()?;
        }
        if self.local.stack.len() > self.claimed_children {
            self.claim()?;
        }
        if self.nodes - self.reported_nodes >= POLL_NODES { self.poll() } else { Some(()) }
    }

    #[cold]
    fn poll(&mut self) -> Option<()> {
        if self.monitor.is_stopped() {
            return None;
        }
        self.monitor.add_nodes(self.nodes - self.reported_nodes);
        self.reported_nodes = self.nodes;
        self.claim()?;
        let AlphaBeta { table, room, .. } = self.search;
        if room.fits(2 * table.bytes_in_use()) {
            table.grow_if_crowded();
        }
        Some(())
    }

    /// Claims what the line has grown by. Pages once touched stay, so a claim never shrinks.
    #[cold]
    #[inline(never)]
    fn claim(&mut self) -> Option<()> {
        let AlphaBeta { table, room, is_cramped, .. } = self.search;
        let children = self.local.stack.len() + Self::CLAIM_CHILDREN;
        self.claimed_children = self.claimed_children.max(children);
        let bytes = self.claimed_children * size_of::<Child<K::Node>>()
            + self.stack_base.saturating_sub(stack_pointer());
        if bytes > self.claimed_bytes {
            room.claim(bytes - self.claimed_bytes);
            self.claimed_bytes = bytes;
        }
        if !room.fits(table.bytes_in_use()) {
            is_cramped.store(true, Relaxed);
            return None;
        }
        Some(())
    }
}

#[inline(always)]
fn stack_pointer() -> usize {
    let local = std::mem::MaybeUninit::<u8>::uninit();
    local.as_ptr().addr()
}

/// Most nodes need only their first child or two, so picking beats sorting.
#[inline(always)]
fn bring_forward_best<N>(children: &mut [Child<N>]) {
    let mut best = (0, i32::MIN);
    for (at, child) in children.iter().enumerate() {
        if child.rank > best.1 {
            best = (at, child.rank);
        }
    }
    children.swap(0, best.0);
}
