//! Solves layers that lead to one another, once all else that they lead to is finished.
//!
//! A first sweep plays every move. It takes the best of those that leave the component, and counts
//! the others. Values are then passed back in falling order of their [code](super::code)'s
//! magnitude. A count is only a lower bound and an undone move may be false, so a position is
//! examined afresh, by its legal moves, when its count runs out or a doubtful move would win it.
//! Where the moves cannot be undone they are [listed](edges), and if they do not fit either, every
//! open position is examined at every step.

mod backward;
mod edges;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use plyscope_core::loopy::{PLANES, Placement, Step, Value};
use plyscope_core::{Monitor, Move, Random, Result};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::backward::Way;
use super::board::Board;
use super::cells::{Cells, MAX_COUNT};
use super::code::{Code, Coding, backed_up};
use super::kernel::{Kernel, Plain, with_kernel};
use super::layer::{Layer, Row, tally};
use super::packed::Reader;
use super::plan::MAX_LAYERS;
use super::signature::{Planes, Signature, turned};
use super::undo::{self, Change, Comparison, Incoming, Outgoing, Rewrite, xor};
use crate::retrograde::frontier::Frontier;

/// The positions that a thread sweeps at a time.
const SWEPT: usize = 1 << 11;
/// How many moves are played between two looks at the monitor.
const CHECKED_MOVES: usize = 1 << 14;
/// One position in so many is played to learn the rewrites, within these limits for each layer.
const SAMPLED_SHARE: usize = 64;
const SAMPLED: Range<usize> = 64..20_000;

/// Moves that lead to none of their member's targets: its place, and the layer if there is one.
pub(super) type Unforeseen = BTreeSet<(usize, Option<Signature>)>;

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
    /// Whether the members and all their targets have nothing but plain stones.
    pub has_only_stones: bool,
    /// The cells that the move with each code has been seen to change.
    pub reaches: &'a FxHashMap<Move, u64>,
    /// The bytes that the tables of rewrites may take.
    pub undo_memory: usize,
    /// Those that a list of the moves may take in their place.
    pub spare_memory: usize,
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

/// What a sweep finds that the samples had not shown.
#[derive(Default)]
struct News {
    rewrites: FxHashSet<Rewrite>,
    layers: Unforeseen,
}

/// One thread's lists.
#[derive(Default)]
struct Scratch {
    steps: Vec<Step>,
    /// Those that stay in the component, by their places in `steps` and their members'.
    inner: Vec<(usize, usize)>,
    played: usize,
    news: News,
}

impl Component<'_> {
    /// Every member's values, from its [`first`](Member::first) node on, unless a move is unforeseen.
    /// The sweep is then finished all the same, to find them all at once.
    pub fn solve(&self) -> Result<std::result::Result<Cells, Unforeseen>> {
        let nodes = self.members.last().map_or(0, |last| last.first + last.layer.size);
        let is_inner = |(_, home): &(&Layer, Home<'_>)| matches!(home, Home::Member(_));
        let is_cyclic = self.members.iter().any(|member| member.targets.iter().any(is_inner));
        let flags = || Frontier::new(if is_cyclic { nodes } else { 0 });
        let state = State { cells: Cells::new(nodes)?, doubtful: flags()?, suspects: flags()? };
        let used = self.used_bits();
        let fit = |rewrites| undo::fit(rewrites, self.members.len(), &used, self.undo_memory);
        let mut known = None;
        // Where the planes are no picture, nearly every move is a rewrite of its own.
        if is_cyclic && self.board.gaps.is_none() {
            let News { rewrites, layers } = self.sample()?;
            if !layers.is_empty() {
                return Ok(Err(layers));
            }
            known = fit(rewrites.len()).then(|| Vec::from_iter(rewrites));
        }
        let news = Mutex::new(News::default());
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
                let mut news = news.lock().unwrap_or_else(PoisonError::into_inner);
                found
                    .rewrites
                    .into_iter()
                    .for_each(|rewrite| rewrite.insert(self.board, &mut news.rewrites));
                let room = MAX_LAYERS.saturating_sub(news.layers.len());
                news.layers.extend(found.layers.into_iter().take(room));
                drop(news);
                (self.swept)(count);
                self.monitor.check()
            })?;
        }
        let News { rewrites, layers } = news.into_inner().unwrap_or_else(PoisonError::into_inner);
        if !layers.is_empty() {
            return Ok(Err(layers));
        }
        if is_cyclic {
            let late = Vec::from_iter(rewrites);
            let incoming = known.filter(|known| fit(known.len() + late.len())).map(|known| {
                let incoming = |place| {
                    self.monitor.check().map(|()| Incoming::new(&known, &late, place, &used))
                };
                (0..self.members.len()).map(incoming).collect::<Result<Vec<_>>>()
            });
            let way = match incoming.transpose()? {
                Some(incoming) => Way::Rewrites(incoming),
                None => self.edges(nodes, &state.cells)?.map_or(Way::None, Way::Listed),
            };
            self.work_back(&way, &state)?;
        }
        Ok(Ok(state.cells))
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
    fn sample(&self) -> Result<News> {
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
        Ok(News { rewrites, ..scratch.news })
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
        scratch: &mut Scratch,
    ) -> Result<Code> {
        let Scratch { steps, inner, played, news } = scratch;
        steps.clear();
        inner.clear();
        if let Some(score) = self.board.rules.expand(at, steps) {
            return self.coding.code(Value::new(score, 0));
        }
        *played += steps.len();
        if *played > CHECKED_MOVES {
            *played = 0;
            self.monitor.check()?;
        }
        let targets = &self.members[place].targets[..];
        // Most moves lead to the same layer as the one before.
        let (mut last, mut row, mut best) = (0, None::<Row<'_>>, Code::MIN);
        for (number, Step { next, .. }) in steps.iter().enumerate() {
            let tally = tally(kernel, self.board, next);
            if !targets.get(last).is_some_and(|(layer, _)| layer.holds(kernel, next, tally)) {
                let found = targets.iter().position(|(layer, _)| layer.holds(kernel, next, tally));
                let Some(found) = found else {
                    if news.layers.len() < MAX_LAYERS {
                        news.layers.insert((place, self.board.signature(next)));
                    }
                    // Any value will do, as the sweep is to be made again.
                    best = 0;
                    continue;
                };
                (last, row) = (found, None);
            }
            match &targets[last] {
                (layer, Home::Finished(values)) => {
                    let row = match &mut row {
                        Some(row) if row.serves(kernel, &next.planes) => row,
                        row => row.insert(layer.row(kernel, self.board, &next.planes)),
                    };
                    let code = values.get(row.index(kernel, self.board, &next.planes));
                    best = best.max(backed_up(code, next.to_move != at.to_move));
                }
                (_, Home::Member(target)) => inner.push((number, *target)),
            }
        }
        Ok(best)
    }

    /// The node that one of the scratch's `inner` moves leads to.
    #[inline(always)]
    fn node(
        &self,
        kernel: impl Kernel,
        scratch: &Scratch,
        (step, target): (usize, usize),
    ) -> usize {
        let Member { layer, first, .. } = self.members[target];
        first + layer.index(kernel, self.board, &scratch.steps[step].next.planes)
    }

    /// Gives some positions their first cells.
    #[inline(always)]
    fn sweep(
        &self,
        kernel: impl Kernel,
        place: usize,
        indices: Range<usize>,
        outgoing: Option<&Outgoing>,
        state: &State,
    ) -> Result<News> {
        let Member { layer, first, .. } = self.members[place];
        let (mut scratch, mut comparison) = (Scratch::default(), Comparison::default());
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
                    if !outgoing.confirm(kernel, &change, &mut comparison)
                        && scratch.news.rewrites.len() <= undo::MAX_REWRITES
                    {
                        scratch.news.rewrites.insert(self.rewrite(&at, step, change));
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
        Ok(scratch.news)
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
