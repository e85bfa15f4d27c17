//! Solves layers that lead to one another, once all else that they lead to is finished.
//!
//! A first sweep plays every move. It takes the best of those that leave the component, and counts
//! the others. Values are then passed back in falling order of their [code](super::code)'s
//! magnitude. A count is only a lower bound and an undone move may be false, so a position is
//! examined afresh, by its legal moves, when its count runs out or a doubtful move would win it.
//! Where the moves cannot be undone, every open position is examined at every step.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use plyscope_core::cpu::prefetch;
use plyscope_core::loopy::{PLANES, Placement, Step, Value};
use plyscope_core::{Error, Monitor, Move, Random, Result};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::board::Board;
use super::cells::{Cells, MAX_COUNT};
use super::code::{Code, Coding, LEAST, backed_up};
use super::kernel::{Kernel, Plain, with_kernel};
use super::layer::{Layer, tally};
use super::packed::Reader;
use super::signature::{Planes, Signature, turned};
use super::undo::{self, Change, Comparison, Incoming, Outgoing, Rewrite, xor};
use crate::retrograde::frontier::Frontier;

/// The positions that a thread sweeps at a time, and those that it scans for one magnitude.
const SWEPT: usize = 1 << 11;
const SCANNED: usize = 1 << 14;
/// How many moves are played between two looks at the monitor.
const CHECKED_MOVES: usize = 1 << 14;
/// One position in so many is played to learn the rewrites, within these limits for each layer.
const SAMPLED_SHARE: usize = 64;
const SAMPLED: Range<usize> = 64..20_000;
/// How many undone moves are gathered while their cells are fetched.
const UNDONE: usize = 64;

/// Why a component was not solved.
pub(super) enum Halt {
    Failed(Error),
    /// A move of the member in this place leads to a layer that was not among its targets.
    Unforeseen(usize, Signature),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

type Halting<T> = std::result::Result<T, Halt>;

/// Where a layer's values are.
#[derive(Clone, Copy)]
pub(super) enum Home<'a> {
    Finished(Reader<'a>),
    /// Its place among the members.
    Member(usize),
}

pub(super) struct Member<'a> {
    pub layer: &'a Layer,
    /// The node of its index 0, a multiple of 64.
    pub first: usize,
    /// The layers that its moves lead to.
    pub targets: Vec<(&'a Layer, Home<'a>)>,
}

pub(super) struct Component<'a> {
    pub board: &'a Board,
    pub coding: Coding,
    pub members: Vec<Member<'a>>,
    /// Whether that is so of the members and of all their targets.
    pub has_only_stones: bool,
    /// The cells that the move with each code has been seen to change.
    pub reaches: &'a FxHashMap<Move, u64>,
    /// The bytes that the tables of rewrites may take.
    pub undo_memory: usize,
    pub monitor: &'a Monitor,
    /// Is told of each so many positions that the first sweep has passed.
    pub swept: &'a (dyn Fn(usize) + Sync),
}

/// What the threads share.
struct State {
    cells: Cells,
    /// The nodes that some rewrite fits without being a legal move.
    doubtful: Frontier,
    /// The nodes that are to be examined.
    suspects: Frontier,
}

/// One thread's lists.
#[derive(Default)]
struct Scratch<'a> {
    steps: Vec<Step>,
    /// The moves that leave the component: where each leads, and whether it passes the turn.
    exits: Vec<(Reader<'a>, usize, bool)>,
    /// The others, by their places in `steps` and their members'.
    inner: Vec<(usize, usize)>,
    played: usize,
}

impl<'a> Component<'a> {
    /// Every member's values, from its [`first`](Member::first) node on.
    pub fn solve(&self) -> Halting<Cells> {
        let nodes = self.members.last().map_or(0, |last| last.first + last.layer.size);
        let is_inner = |(_, home): &(&Layer, Home<'_>)| matches!(home, Home::Member(_));
        let is_cyclic = self.members.iter().any(|member| member.targets.iter().any(is_inner));
        let flags = || Frontier::new(if is_cyclic { nodes } else { 0 });
        let state = State { cells: Cells::new(nodes)?, doubtful: flags()?, suspects: flags()? };
        let used = self.used_bits();
        let fit = |rewrites| undo::fit(rewrites, self.members.len(), &used, self.undo_memory);
        let known =
            if is_cyclic { Some(self.sample()?).filter(|known| fit(known.len())) } else { None };
        let late = Mutex::new(FxHashSet::default());
        for (place, member) in self.members.iter().enumerate() {
            let outgoing = known.as_ref().map(|known| Outgoing::new(known, place, &used));
            tasks(member.layer.size, SWEPT).try_for_each(|indices| {
                let count = indices.len();
                let found = with_kernel!(self.has_only_stones, |kernel| self.sweep(
                    kernel,
                    place,
                    indices,
                    outgoing.as_ref(),
                    &state
                ))?;
                let mut late = late.lock().unwrap_or_else(PoisonError::into_inner);
                found.into_iter().for_each(|rewrite| rewrite.insert(self.board, &mut late));
                (self.swept)(count);
                Halting::Ok(self.monitor.check()?)
            })?;
        }
        if is_cyclic {
            let late = Vec::from_iter(late.into_inner().unwrap_or_else(PoisonError::into_inner));
            let incoming = known.filter(|known| fit(known.len() + late.len())).map(|known| {
                let incoming = |place| Incoming::new(&known, &late, place, &used);
                (0..self.members.len()).map(incoming).collect::<Vec<_>>()
            });
            self.work_back(incoming.as_deref(), &state)?;
        }
        Ok(state.cells)
    }

    /// The bits that each plane may have in some member.
    fn used_bits(&self) -> Planes {
        let mut used = [0; PLANES];
        for member in &self.members {
            let planes = member.layer.placement(Plain, self.board, 0).planes;
            for (used, _) in used.iter_mut().zip(planes).filter(|(_, plane)| *plane != 0) {
                *used = self.board.cells;
            }
        }
        used
    }

    /// The rewrites of the moves of some positions.
    fn sample(&self) -> Halting<Vec<Rewrite>> {
        let (mut rewrites, mut random) = (FxHashSet::default(), Random::new(0));
        let mut scratch = Scratch::default();
        for (place, Member { layer, .. }) in self.members.iter().enumerate() {
            let count = (layer.size / SAMPLED_SHARE).clamp(SAMPLED.start, SAMPLED.end);
            for _ in 0..count.min(layer.size) {
                let at = layer.placement(Plain, self.board, random.below(layer.size));
                self.play(Plain, place, &at, &mut scratch)?;
                for &(step, target) in &scratch.inner {
                    let step = &scratch.steps[step];
                    self.rewrite(&at, step, change(&at, step, place, target))
                        .insert(self.board, &mut rewrites);
                }
            }
        }
        Ok(rewrites.into_iter().collect())
    }

    fn rewrite(&self, at: &Placement, step: &Step, change: Change) -> Rewrite {
        let reach = step.code.and_then(|code| self.reaches.get(&code));
        Rewrite::new(change, &at.planes, reach.copied().unwrap_or(0))
    }

    /// Plays a position's moves, and leaves in `scratch` those that stay in the component. Gives
    /// the best of the others, or the final score, or else the least code.
    #[inline(always)]
    fn play(
        &self,
        kernel: impl Kernel,
        place: usize,
        at: &Placement,
        scratch: &mut Scratch<'a>,
    ) -> Halting<Code> {
        let Scratch { steps, exits, inner, played } = scratch;
        steps.clear();
        exits.clear();
        inner.clear();
        if let Some(score) = self.board.rules.expand(at, steps) {
            return Ok(self.coding.code(Value::new(score, 0))?);
        }
        *played += steps.len();
        if *played > CHECKED_MOVES {
            *played = 0;
            self.monitor.check()?;
        }
        let (targets, alike) = (&self.members[place].targets[..], self.board.sides_play_alike);
        // Most moves lead to the same layer as the one before.
        let mut last = 0;
        for (number, Step { next, .. }) in steps.iter().enumerate() {
            let tally = tally(kernel, next, alike);
            if !targets.get(last).is_some_and(|(layer, _)| layer.holds(kernel, next, tally)) {
                let found = targets.iter().position(|(layer, _)| layer.holds(kernel, next, tally));
                last = found.ok_or_else(|| Halt::Unforeseen(place, Signature::of(next, alike)))?;
            }
            match targets[last] {
                (layer, Home::Finished(values)) => {
                    let index = layer.index(kernel, self.board, &next.planes);
                    prefetch(values.word(index));
                    exits.push((values, index, next.to_move != at.to_move));
                }
                (_, Home::Member(target)) => inner.push((number, target)),
            }
        }
        let mut best = Code::MIN;
        for (values, index, passes_turn) in exits {
            best = best.max(backed_up(values.get(*index), *passes_turn));
        }
        Ok(best)
    }

    /// Gives some positions their first cells, and returns the rewrites that were not known.
    #[inline(always)]
    fn sweep(
        &self,
        kernel: impl Kernel,
        place: usize,
        indices: Range<usize>,
        outgoing: Option<&Outgoing>,
        state: &State,
    ) -> Halting<FxHashSet<Rewrite>> {
        let Member { layer, first, .. } = self.members[place];
        let (mut scratch, mut comparison) = (Scratch::default(), Comparison::default());
        let mut late = FxHashSet::default();
        for index in indices {
            let at = layer.placement(kernel, self.board, index);
            let Some(is_symmetric) = layer.is_symmetric(kernel, self.board, index, &at.planes)
            else {
                continue;
            };
            let best = self.play(kernel, place, &at, &mut scratch)?;
            let mut count = 1;
            if let Some(outgoing) = outgoing {
                outgoing.offer(&at.planes, &mut comparison);
                for &(step, target) in &scratch.inner {
                    let step = &scratch.steps[step];
                    let change = change(&at, step, place, target);
                    if !outgoing.confirm(&change, &mut comparison)
                        && late.len() <= undo::MAX_REWRITES
                    {
                        late.insert(self.rewrite(&at, step, change));
                    }
                }
                if !comparison.is_exact() {
                    state.doubtful.insert(first + index);
                }
                // Moves that are images of one another are undone as one.
                count = if is_symmetric { 1 } else { comparison.confirmed.max(1) };
            }
            let is_open = best < 0 && !scratch.inner.is_empty();
            state.cells.begin(first + index, if is_open { counted(count) } else { best });
        }
        Ok(late)
    }

    fn work_back(&self, incoming: Option<&[Incoming]>, state: &State) -> Result<()> {
        for magnitude in
            (LEAST..=Code::MAX).rev().filter(|&magnitude| state.cells.has_had(magnitude))
        {
            self.coding.code(self.coding.value(magnitude))?;
            for (place, member) in self.members.iter().enumerate() {
                tasks(member.layer.size, SCANNED).try_for_each(|indices| {
                    let nodes = member.first + indices.start..member.first + indices.end;
                    match incoming {
                        Some(incoming) => with_kernel!(self.has_only_stones, |kernel| self
                            .pass_back(kernel, place, nodes, magnitude, &incoming[place], state)),
                        None => nodes.for_each(|node| _ = state.suspects.insert(node)),
                    }
                    self.monitor.check()
                })?;
            }
            let examine = |nodes: &[usize]| match with_kernel!(self.has_only_stones, |kernel| self
                .examine(kernel, nodes, magnitude, &state.cells))
            {
                Err(Halt::Unforeseen(..)) => {
                    Err(Error::contradiction("a position's moves have changed"))
                }
                Err(Halt::Failed(error)) => Err(error),
                Ok(()) => Ok(()),
            };
            state.suspects.drain(self.monitor, &examine)?;
        }
        Ok(())
    }

    /// Tells the predecessors of those of `nodes` whose value has this magnitude.
    #[inline(always)]
    fn pass_back(
        &self,
        kernel: impl Kernel,
        place: usize,
        nodes: Range<usize>,
        magnitude: Code,
        incoming: &Incoming,
        state: &State,
    ) {
        let Member { layer, first, .. } = self.members[place];
        let (mut found, mut fitting, mut undone) = (Vec::new(), Vec::new(), Vec::new());
        state.cells.find(nodes, magnitude, &mut found);
        for node in found {
            let (at, code) =
                (layer.placement(kernel, self.board, node - first), state.cells.get(node));
            incoming.undo(
                &at.planes,
                &mut fitting,
                #[inline(always)]
                |before, change, is_known| {
                    let source = &self.members[usize::from(change.source)];
                    let from = source.first + source.layer.index(kernel, self.board, before);
                    prefetch(state.cells.word(from));
                    undone.push((from, backed_up(code, change.passes_turn), is_known));
                },
            );
            if undone.len() >= UNDONE {
                state.tell(&mut undone);
            }
        }
        state.tell(&mut undone);
    }

    /// Values nodes by their legal moves, when all of this magnitude or more has been passed back.
    #[inline(always)]
    fn examine(
        &self,
        kernel: impl Kernel,
        nodes: &[usize],
        magnitude: Code,
        cells: &Cells,
    ) -> Halting<()> {
        let (mut scratch, mut children) = (Scratch::default(), Vec::new());
        for &node in nodes {
            if !(0..magnitude - 1).contains(&cells.get(node)) {
                continue;
            }
            let place = self.members.partition_point(|member| member.first <= node) - 1;
            let Member { layer, first, .. } = self.members[place];
            let at = layer.placement(kernel, self.board, node - first);
            if layer.is_symmetric(kernel, self.board, node - first, &at.planes).is_none() {
                continue;
            }
            let mut best = self.play(kernel, place, &at, &mut scratch)?;
            children.clear();
            for &(step, target) in &scratch.inner {
                let (next, target) = (&scratch.steps[step].next, &self.members[target]);
                let child = target.first + target.layer.index(kernel, self.board, &next.planes);
                prefetch(cells.word(child));
                children.push((child, next.to_move != at.to_move));
            }
            children.retain(|&(child, passes_turn)| {
                let code = cells.get(child);
                if code.abs() >= magnitude {
                    best = best.max(backed_up(code, passes_turn));
                }
                code.abs() < magnitude
            });
            if best < 0 && !children.is_empty() {
                children.sort_unstable();
                children.dedup();
                best = counted(children.len());
            }
            cells.update(node, |_| Some(best));
        }
        Ok(())
    }
}

impl State {
    /// Empties a list of undone moves: the node that each is played from, its value there, and
    /// whether the sweep compared that node's moves with it.
    #[inline(always)]
    fn tell(&self, undone: &mut Vec<(usize, Code, bool)>) {
        for (node, code, is_known) in undone.drain(..) {
            self.cells.update(node, |old| match old {
                2..=MAX_COUNT if code < 0 => Some(old - 1),
                0.. if old < code && is_known && !self.doubtful.has(node) => Some(code),
                0.. if old < code || old == 1 => {
                    self.suspects.insert(node);
                    None
                }
                _ => None,
            });
        }
    }
}

fn counted(moves: usize) -> Code {
    moves.min(MAX_COUNT as usize) as Code
}

#[inline(always)]
fn change(at: &Placement, step: &Step, source: usize, target: usize) -> Change {
    let passes_turn = step.next.to_move != at.to_move;
    let flipped = xor(&at.planes, &turned(step.next.planes, passes_turn));
    Change { flipped, source: source as u16, target: target as u16, passes_turn }
}

/// `0..count` in ranges of `length`, for rayon's threads.
fn tasks(count: usize, length: usize) -> impl ParallelIterator<Item = Range<usize>> {
    (0..count.div_ceil(length))
        .into_par_iter()
        .map(move |task| task * length..count.min((task + 1) * length))
}
