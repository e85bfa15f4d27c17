//! Backward induction over a [`Graph`], a layer of equal distance at a time.
//!
//! A position is won as soon as one of its moves is, and lost when the last of them is. Taking the
//! layers in order makes the first the shortest win and the second the longest loss. Greater scores
//! are worked back before smaller ones, so a win is the greatest and a loss the smallest to be had.
//! What is left at the end is drawn.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use plyscope_core::cpu::prefetch;
use plyscope_core::loopy::{Edge, Graph, Node, Value};
use plyscope_core::table::Pages;
use plyscope_core::{Error, Event, Monitor, Result};
use rayon::prelude::*;

use super::frontier::Frontier;
use super::values::Values;

/// What a node takes at most: its cell, and then its entry in the [`Values`].
pub(super) const BYTES_PER_NODE: usize = 4;
/// The most moves of a position, and the most values in one analysis.
const MAX_CODE: usize = SETTLED as usize - 1;
const SETTLED: u16 = 1 << 15;
/// The words that a thread takes at a time.
const TASK_WORDS: usize = 1 << 12;
/// How many edges ahead a cell is fetched.
const PREFETCH_DISTANCE: usize = 16;

/// The state of every node, four to a word from the lowest bits up.
///
/// ```text
///  15   14 ... 0
///   0   moves not yet known to lose
///   1   index in `values`
/// ```
struct Cells {
    pages: Pages,
    values: Vec<Value>,
}

/// The value of every node.
pub(super) fn solve(graph: &dyn Graph, monitor: &Monitor) -> Result<Values> {
    let nodes = graph.nodes();
    let mut seeds = graph.seed_values();
    seeds.sort_unstable();
    seeds.dedup();
    let mut cells = Cells { pages: Pages::new(nodes / 4 + 1)?, values: Vec::new() };
    seeds.iter().try_for_each(|&seed| cells.add(seed).map(drop))?;
    let analysed = cells.fill(graph, monitor)?;

    monitor.report(Event::Stage("working back from the ends"));
    let mut scores: Vec<_> = seeds.iter().map(|seed| seed.score.abs()).collect();
    scores.sort_unstable();
    scores.dedup();
    let (mut layer, mut next) = (Frontier::new(nodes)?, Frontier::new(nodes)?);
    let mut settled = 0;
    for score in scores.into_iter().rev() {
        let own_seeds = seeds.iter().filter(|seed| seed.score.abs() == score);
        let last_seed = own_seeds.filter_map(|seed| seed.distance()).max();
        for distance in 0.. {
            let seed_cell = |score| {
                let index = seeds.binary_search(&Value::new(score, distance));
                index.ok().map(|index| SETTLED | index as u16)
            };
            cells.collect([seed_cell(score), seed_cell(-score)], &layer, monitor)?;
            let won = cells.add(Value::new(score, distance + 1))?;
            let lost = cells.add(Value::new(-score, distance + 1))?;
            let back_up = |nodes: &[usize]| {
                cells.back_up(graph, nodes, [won, lost], &next);
                Ok(())
            };
            let count = layer.drain(monitor, &back_up)?;
            if count == 0 && Some(distance) >= last_seed {
                break;
            }
            settled += count;
            monitor.report(Event::Progress(settled, analysed));
            std::mem::swap(&mut layer, &mut next);
        }
    }
    drop((layer, next));
    cells.finish(nodes, monitor)
}

#[inline]
fn cell(word: u64, node: usize) -> u16 {
    (word >> (16 * (node % 4))) as u16
}

impl Cells {
    #[inline]
    fn get(&self, node: usize) -> u16 {
        cell(self.pages.words()[node / 4].load(Relaxed), node)
    }

    /// The cell that stands for `value` from now on.
    fn add(&mut self, value: Value) -> Result<u16> {
        if self.values.len() == MAX_CODE {
            let plies = MAX_CODE / 2;
            return Err(Error::limit(format!(
                "the longest wins, one for each score, add up to more than the limit of {plies} plies"
            )));
        }
        self.values.push(value);
        Ok(SETTLED | (self.values.len() - 1) as u16)
    }

    /// Sets every cell from its node's own moves, and counts the nodes that may be won or lost.
    /// `values` holds the seeds, in order.
    fn fill(&self, graph: &dyn Graph, monitor: &Monitor) -> Result<u64> {
        monitor.report(Event::Stage("counting every position's moves"));
        let (nodes, done) = (graph.nodes(), AtomicU64::new(0));
        let first_cell = |node: &Node| match *node {
            Node::Open(moves) if moves as usize <= MAX_CODE => Ok(moves as u16),
            Node::Open(moves) => Err(Error::limit(format!(
                "a position has {moves} moves, which is past the limit of {MAX_CODE}"
            ))),
            Node::Seed(value) => match self.values.binary_search(&value) {
                Ok(index) => Ok(SETTLED | index as u16),
                Err(_) => Err(Error::invalid("the ranking has a seed that it did not announce")),
            },
        };
        let fill_task = |(task, words): (usize, &[AtomicU64])| {
            monitor.check()?;
            let first = 4 * TASK_WORDS * task;
            let mut described = Vec::with_capacity(4 * words.len());
            graph.describe(first..nodes.min(first + 4 * words.len()), &mut described);
            for (word, four) in words.iter().zip(described.chunks(4)) {
                let mut packed = 0;
                for node in four.iter().rev() {
                    packed = packed << 16 | u64::from(first_cell(node)?);
                }
                word.store(packed, Relaxed);
            }
            let count = described.len() as u64;
            monitor.add_nodes(count);
            monitor.report(Event::Progress(done.fetch_add(count, Relaxed) + count, nodes as u64));
            Ok(described.iter().filter(|&&node| node != Node::Open(0)).count() as u64)
        };
        self.pages.words().par_chunks(TASK_WORDS).enumerate().map(fill_task).sum()
    }

    /// Adds to `layer` the nodes that hold one of the `wanted` cells.
    fn collect(&self, wanted: [Option<u16>; 2], layer: &Frontier, monitor: &Monitor) -> Result<()> {
        let [Some(one), Some(other)] = [wanted[0].or(wanted[1]), wanted[1].or(wanted[0])] else {
            return Ok(());
        };
        self.pages.words().par_chunks(TASK_WORDS).enumerate().try_for_each(|(task, words)| {
            for (index, word) in (task * TASK_WORDS..).zip(words) {
                let word = word.load(Relaxed);
                for node in 4 * index..4 * index + 4 {
                    if cell(word, node) == one || cell(word, node) == other {
                        layer.insert(node);
                    }
                }
            }
            monitor.check()
        })
    }

    /// Tells the predecessors of settled `nodes`, and adds to `next` those that this settles.
    fn back_up(&self, graph: &dyn Graph, nodes: &[usize], [won, lost]: [u16; 2], next: &Frontier) {
        let is_won = |&&node: &&usize| self.values[usize::from(self.get(node) ^ SETTLED)].score > 0;
        let (wins, losses): (Vec<usize>, Vec<usize>) = nodes.iter().partition(is_won);
        let words = self.pages.words();
        let mut edges = Vec::with_capacity(16 * nodes.len());
        for (nodes, are_won) in [(wins, true), (losses, false)] {
            edges.clear();
            graph.predecessors(&nodes, &mut edges);
            for (index, &Edge { from, keeps_turn }) in edges.iter().enumerate() {
                if let Some(ahead) = edges.get(index + PREFETCH_DISTANCE) {
                    prefetch(&words[ahead.from / 4]);
                }
                let mut new = 0;
                let updated = words[from / 4].fetch_update(Relaxed, Relaxed, |word| {
                    let old = cell(word, from);
                    new = match old {
                        0 | SETTLED.. => return None,
                        _ if are_won == keeps_turn => won,
                        1 => lost,
                        _ => old - 1,
                    };
                    Some(word ^ u64::from(old ^ new) << (16 * (from % 4)))
                });
                if updated.is_ok() && new >= SETTLED {
                    next.insert(from);
                }
            }
        }
    }

    fn finish(mut self, nodes: usize, monitor: &Monitor) -> Result<Values> {
        let draw = self.values.len();
        self.values.push(Value::DRAW);
        let index = |node| self.get(node).checked_sub(SETTLED).map_or(draw, usize::from);
        Values::pack(nodes, &self.values, index, monitor)
    }
}
