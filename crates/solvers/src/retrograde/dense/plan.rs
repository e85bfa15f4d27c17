//! Finds the layers that can follow some positions, and an order in which to solve them.
//!
//! A sample of each layer's positions shows where its moves lead. Nothing rests on the sample: a
//! sweep that meets a move to another layer stops, and the plan is mended.

use plyscope_core::loopy::{BitboardRules, Placement, Step};
use plyscope_core::{Error, Monitor, Random, Result};
use rustc_hash::FxHashMap;

use super::board::{Board, Tables};
use super::kernel::Plain;
use super::layer::{Layer, tally};
use super::signature::{Signature, turned};
use super::undo::xor;
use super::{DISK_PER_MEMORY, Entry, Layers};
use crate::retrograde::components::Components;

/// A game of more layers has too few positions in each for this method.
pub(super) const MAX_LAYERS: usize = 1 << 13;
/// One position in so many is played, within these limits for each layer.
const SAMPLED_SHARE: usize = 256;
const SAMPLED: [usize; 2] = [32, 512];
/// Random lines are taken to reach no more than this share of a sparse game's positions.
const SPARSE_SHARE: usize = 32;
const LINE_PLIES: usize = 100;
/// About how many moves are played to see which cells are in use.
const SURVEYED_MOVES: usize = 20_000;

/// The cells that random lines from `start` use, such as the dark squares of draughts.
pub(super) fn cells_in_use(rules: &dyn BitboardRules, start: &Placement) -> u64 {
    if rules.gaps().is_some() {
        return rules.cells();
    }
    let used = |at: &Placement| at.planes.iter().fold(0, |all, plane| all | plane);
    let (mut random, mut steps) = (Random::new(0), Vec::new());
    let (mut at, mut cells, mut played) = (*start, used(start), 0);
    while played < SURVEYED_MOVES && cells != rules.cells() {
        steps.clear();
        rules.expand(&at, &mut steps);
        played += 1 + steps.len();
        cells = steps.iter().fold(cells, |cells, step| cells | used(&step.next));
        at = steps.get(random.below(steps.len())).map_or(*start, |step| step.next);
    }
    cells
}

impl Layers {
    /// Begins afresh, on these cells or else on the whole board.
    pub(super) fn replan(&mut self, cells: u64, monitor: &Monitor) -> Result<()> {
        self.board = Board::new(&self.board.rules, cells);
        self.description = self.board.description();
        self.entries.clear();
        self.numbers.clear();
        self.tables = Tables::default();
        self.positions = 0;
        for root in self.roots.clone() {
            if self.add(self.board.signature(&root), monitor)?.is_none() {
                return self.widen(monitor);
            }
        }
        Ok(())
    }

    /// Begins afresh, as a piece has strayed from the cells that seemed to be all in use.
    pub(super) fn widen(&mut self, monitor: &Monitor) -> Result<()> {
        match self.board.rules.cells() {
            whole if whole == self.board.cells => Err(Error::invalid("a piece is off the board")),
            whole => self.replan(whole, monitor),
        }
    }

    /// Adds a layer and all that it is seen to lead to, and gives its number. `None` if a piece strays.
    pub(super) fn add(
        &mut self,
        signature: Option<Signature>,
        monitor: &Monitor,
    ) -> Result<Option<usize>> {
        let Some(signature) = signature else { return Ok(None) };
        let mut next = self.entries.len();
        let number = self.number(signature, monitor)?;
        while next < self.entries.len() {
            monitor.check()?;
            self.entries[next].values = self.open_stored(next, monitor);
            self.entries[next].is_stored = self.entries[next].values.is_some();
            if let Some(stored) = &self.entries[next].values {
                for signature in stored.successors.clone() {
                    let successor = self.number(signature, monitor)?;
                    self.entries[next].successors.push(successor);
                }
            } else if !self.sample(next, monitor)? {
                return Ok(None);
            }
            next += 1;
        }
        Ok(Some(number))
    }

    fn number(&mut self, signature: Signature, monitor: &Monitor) -> Result<usize> {
        if let Some(&number) = self.numbers.get(&signature) {
            return Ok(number);
        }
        let layer = Layer::new(&self.board, signature, &mut self.tables, monitor)?;
        self.positions += layer.size;
        // Far past the memory, even the size of the whole is not worth finding.
        let generous = self.memory.max(4 << 30);
        if self.entries.len() == MAX_LAYERS
            || layer.size > generous / 2
            || self.positions / DISK_PER_MEMORY > generous
            || self.tables.bytes() > self.memory
        {
            return Err(Error::limit("the layers are too many or too large"));
        }
        self.numbers.insert(signature, self.entries.len());
        self.entries.push(Entry { layer, successors: Vec::new(), values: None, is_stored: false });
        Ok(self.entries.len() - 1)
    }

    /// Finds a layer's successors. False if a piece strays.
    fn sample(&mut self, number: usize, monitor: &Monitor) -> Result<bool> {
        let size = self.entries[number].layer.size;
        let (mut random, mut steps) = (Random::new(number as u64), Vec::new());
        let count = (size / SAMPLED_SHARE).clamp(SAMPLED[0], SAMPLED[1]);
        for sample in 0..count.min(size) {
            monitor.check()?;
            let index = if size <= count { sample } else { random.below(size) };
            let at = self.entries[number].layer.placement(Plain, &self.board, index);
            steps.clear();
            self.board.rules.expand(&at, &mut steps);
            for Step { next, code } in &steps {
                if let Some(code) = code {
                    let flipped = xor(&at.planes, &turned(next.planes, next.to_move != at.to_move));
                    *self.reaches.entry(*code).or_default() |=
                        flipped.iter().fold(0, |all, cells| all | cells);
                }
                let tally = tally(Plain, &self.board, next);
                let holds = |&known: &usize| self.entries[known].layer.holds(Plain, next, tally);
                if !self.entries[number].successors.iter().any(holds) {
                    let Some(signature) = self.board.signature(next) else { return Ok(false) };
                    let successor = self.number(signature, monitor)?;
                    self.entries[number].successors.push(successor);
                }
            }
        }
        Ok(true)
    }

    /// The unfinished layers, in sets that lead to one another. Each set comes after all that it
    /// leads to.
    pub(super) fn components(&self, monitor: &Monitor) -> Result<Vec<Vec<usize>>> {
        let is_open = |&number: &usize| self.entries[number].values.is_none();
        let onward =
            |number: usize| self.entries[number].successors.iter().copied().filter(is_open);
        let all = Components::of(self.entries.len(), onward, monitor)?;
        let open = |set: &[u32]| Vec::from_iter(set.iter().map(|&at| at as usize).filter(is_open));
        Ok(all.iter().map(open).filter(|members| !members.is_empty()).collect())
    }

    /// Whether play from `root` seems to reach so few of the positions that a list would be quicker.
    /// Random lines are played, and how often they meet gives Chao's estimate for each layer.
    pub fn seems_sparse(&self, root: &Placement, monitor: &Monitor) -> Result<bool> {
        let (mut random, mut steps) = (Random::new(0), Vec::new());
        // For each position, the last line that met it and how many did.
        let mut met = FxHashMap::<(usize, usize), (usize, usize)>::default();
        let (mut at, mut line) = (*root, 1);
        for ply in 1..=(8 * self.positions.isqrt()).min(100_000) {
            monitor.check()?;
            if let Some(place) = self.locate(&at) {
                let (last, lines) = met.entry(place).or_default();
                *lines += usize::from(std::mem::replace(last, line) != line);
            }
            steps.clear();
            self.board.rules.expand(&at, &mut steps);
            match steps.get(random.below(steps.len())) {
                Some(step) if ply % LINE_PLIES != 0 => at = step.next,
                _ => (at, line) = (*root, line + 1),
            }
        }
        // Those met once, twice and more often.
        let mut counts = vec![[0; 3]; self.entries.len()];
        met.into_iter().for_each(|((number, _), (_, lines))| counts[number][lines.min(3) - 1] += 1);
        let estimate = |([once, twice, often], entry): ([usize; 3], &Entry)| match twice {
            0 if once >= 16 => entry.layer.size,
            _ => entry.layer.size.min(once + twice + often + once * once / (2 * twice + 2)),
        };
        let reached: usize = counts.into_iter().zip(&self.entries).map(estimate).sum();
        Ok(reached < self.positions / SPARSE_SHARE)
    }
}
