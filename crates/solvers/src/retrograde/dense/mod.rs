//! Tablebases of games on [bitboards](BitboardRules), in a few bits a position.
//!
//! The positions with the same counts of pieces are a [layer](layer), and are numbered by arithmetic.
//! Layers that lead to one another are solved [together](component), after all else that they lead
//! to. A finished layer holds for every root, so it is [stored](shelf) at once, and a stopped build
//! goes on from there.

mod board;
mod cells;
mod code;
mod component;
mod kernel;
mod layer;
mod packed;
mod plan;
mod shelf;
mod signature;
mod undo;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use plyscope_core::loopy::{BitboardRules, Placement, Value};
use plyscope_core::{Error, Event, Monitor, Move, Player, Result, Score};
use rustc_hash::FxHashMap;

use self::board::{Board, Tables};
use self::code::Coding;
use self::component::{Component, Home, Member};
use self::kernel::with_kernel;
use self::layer::Layer;
use self::packed::Packed;
pub use self::shelf::Shelf;
use self::signature::Signature;
use super::Census;

/// The layers on disk may take so many times the memory that is allowed.
const DISK_PER_MEMORY: usize = 16;
/// A smaller table is stored without a word.
const NOTED_BYTES: usize = 1 << 20;

struct Entry {
    layer: Layer,
    /// The numbers of the layers that its moves are known to lead to: all of them, once it is finished.
    successors: Vec<usize>,
    values: Option<Packed>,
    is_stored: bool,
}

impl Entry {
    /// What its values take, or are expected to.
    fn bytes(&self) -> usize {
        self.values.as_ref().map_or(self.layer.size, Packed::bytes)
    }
}

/// The layers that can follow some positions.
pub(super) struct Layers {
    board: Board,
    /// The [`Board::description`].
    description: Vec<u8>,
    coding: Coding,
    roots: Vec<Placement>,
    entries: Vec<Entry>,
    numbers: FxHashMap<Signature, usize>,
    /// How many indices the layers have.
    pub positions: usize,
    tables: Tables,
    /// The cells that the move with each code has been seen to change.
    reaches: FxHashMap<Move, u64>,
    shelf: Option<Arc<dyn Shelf>>,
    is_shelf_full: bool,
    memory: usize,
}

impl Layers {
    /// Finds the layers that follow `roots`, and which of them are stored. `None` if the game is past
    /// this method's limits. The game's `start` shows which cells are in use.
    pub fn plan(
        rules: &Arc<dyn BitboardRules>,
        max_score: Score,
        start: &Placement,
        roots: &[Placement],
        shelf: Option<Arc<dyn Shelf>>,
        memory: usize,
        monitor: &Monitor,
    ) -> Result<Option<Self>> {
        let Some(coding) = Coding::new(max_score) else { return Ok(None) };
        monitor.report(Event::Stage("finding the layers"));
        let mut layers = Self {
            board: Board::new(rules, 0),
            description: Vec::new(),
            coding,
            roots: roots.into(),
            entries: Vec::new(),
            numbers: FxHashMap::default(),
            positions: 0,
            tables: Tables::default(),
            reaches: FxHashMap::default(),
            shelf,
            is_shelf_full: false,
            memory,
        };
        match layers.replan(plan::cells_in_use(&**rules, start), monitor) {
            Err(Error::Limit(_)) => Ok(None),
            planned => planned.map(|()| Some(layers)),
        }
    }

    /// How many indices are yet to be valued.
    pub fn unfinished(&self) -> usize {
        self.entries
            .iter()
            .filter(|entry| entry.values.is_none())
            .map(|entry| entry.layer.size)
            .sum()
    }

    /// The memory that it takes now.
    pub fn bytes(&self) -> usize {
        let values = self.entries.iter().filter_map(|entry| entry.values.as_ref());
        let held: usize = values.filter(|values| values.entries.is_some()).map(Packed::bytes).sum();
        held + self.tables.bytes()
    }

    /// The bytes of a component's cells and flags, and those that its rewrites may take.
    fn working_bytes(&self, members: &[usize]) -> [usize; 2] {
        let nodes: usize = members.iter().map(|&number| self.entries[number].layer.size).sum();
        [nodes * 9 / 4, (self.memory / 8).min(nodes + (16 << 20)).min(64 << 20)]
    }

    /// The finished layers that a component leads to.
    fn exits(&self, members: &[usize]) -> Vec<usize> {
        let mut exits: Vec<_> =
            members.iter().flat_map(|&number| &self.entries[number].successors).copied().collect();
        exits.sort_unstable();
        exits.dedup();
        exits.retain(|number| !members.contains(number));
        exits
    }

    /// Refuses a plan that is not expected to fit.
    pub fn check_size(&self, monitor: &Monitor) -> Result<()> {
        let sum = |numbers: &[usize]| {
            numbers.iter().map(|&number| self.entries[number].bytes()).sum::<usize>()
        };
        let whole: usize = self.entries.iter().map(Entry::bytes).sum();
        let peak = |members: &Vec<usize>| {
            let beside = match self.shelf {
                Some(_) => sum(&self.exits(members)).max(sum(members)),
                None => whole,
            };
            (self.working_bytes(members).iter().sum::<usize>() + beside)
                .max(whole / DISK_PER_MEMORY)
        };
        match self
            .components(monitor)?
            .iter()
            .map(peak)
            .max()
            .map(|peak| peak + self.tables.bytes())
        {
            Some(needed) if needed > self.memory => Err(self.refusal(needed)),
            _ => Ok(()),
        }
    }

    fn refusal(&self, needed: usize) -> Error {
        let disk = match self.shelf {
            Some(_) => format!(
                " and about {} MiB in the cache folder",
                self.unfinished().div_ceil(1 << 20)
            ),
            None => String::new(),
        };
        Error::limit(format!(
            "valuing them all takes {} MiB of memory{disk}; {} MiB of memory are allowed",
            needed.div_ceil(1 << 20),
            self.memory >> 20
        ))
    }

    /// Finishes every layer.
    pub fn solve(&mut self, monitor: &Monitor) -> Result<()> {
        self.check_size(monitor)?;
        if let Some(shelf) = self.shelf.as_ref().filter(|_| self.unfinished() >= NOTED_BYTES) {
            let left = self.entries.iter().filter(|entry| entry.values.is_none()).count();
            monitor.report(Event::Note(&format!(
                "Storing a tablebase in {}: {left} of its {} layers are to be solved, and take up \
                 to about {} MiB. A stopped run goes on from those that are finished.",
                shelf.folder().display(),
                self.entries.len(),
                self.unfinished().div_ceil(1 << 20),
            )));
        }
        monitor.report(Event::Stage("valuing the positions a layer at a time"));
        'planned: loop {
            for members in self.components(monitor)? {
                if !self.solve_component(&members, monitor)? {
                    self.check_size(monitor)?;
                    continue 'planned;
                }
            }
            // A table that is too large to be read whole is read where it is asked.
            let whole: usize = self.entries.iter().map(Entry::bytes).sum();
            if whole > self.memory / 2
                || self.load(&Vec::from_iter(0..self.entries.len()), monitor)?
            {
                return Ok(());
            }
        }
    }

    /// False if the plan has changed, as a file has failed or a move was not foreseen.
    fn solve_component(&mut self, numbers: &[usize], monitor: &Monitor) -> Result<bool> {
        let (exits, [cell_bytes, undo_memory]) = (self.exits(numbers), self.working_bytes(numbers));
        self.make_room(&exits, cell_bytes + undo_memory)?;
        if !self.load(&exits, monitor)? {
            return Ok(false);
        }
        let mut members: Vec<Member<'_>> = Vec::new();
        for &number in numbers {
            let target = |&successor: &usize| {
                let entry = &self.entries[successor];
                let reader = entry.values.as_ref().and_then(Packed::reader).map(Home::Finished);
                let member =
                    || numbers.iter().position(|&member| member == successor).map(Home::Member);
                Some((&entry.layer, reader.or_else(member)?))
            };
            let Entry { layer, successors, .. } = &self.entries[number];
            let first = members
                .last()
                .map_or(0, |last| (last.first + last.layer.size).next_multiple_of(64));
            members.push(Member {
                layer,
                first,
                targets: successors.iter().filter_map(target).collect(),
            });
        }
        let firsts: Vec<usize> = members.iter().map(|member| member.first).collect();
        let (total, done) = (self.positions, AtomicUsize::new(self.positions - self.unfinished()));
        let swept = &|count: usize| {
            monitor.add_nodes(count as u64);
            monitor.report(Event::Progress(
                (done.fetch_add(count, Relaxed) + count) as u64,
                total as u64,
            ));
        };
        let has_only_stones = numbers
            .iter()
            .chain(&exits)
            .all(|&number| self.entries[number].layer.has_only_stones());
        let (board, coding, reaches) = (&self.board, self.coding, &self.reaches);
        let spare_memory = self.memory.saturating_sub(self.bytes() + cell_bytes);
        let component = Component {
            spare_memory,
            has_only_stones,
            board,
            coding,
            members,
            reaches,
            undo_memory,
            monitor,
            swept,
        };
        let cells = match component.solve()? {
            Ok(cells) => cells,
            Err(unforeseen) => {
                for (place, signature) in unforeseen {
                    match self.add(signature, monitor)? {
                        Some(successor) => self.entries[numbers[place]].successors.push(successor),
                        None => return self.widen(monitor).map(|()| false),
                    }
                }
                return Ok(false);
            }
        };
        for (&number, first) in numbers.iter().zip(firsts) {
            let Entry { layer, successors, .. } = &self.entries[number];
            let size = layer.size;
            let mut successors: Vec<_> =
                successors.iter().map(|&next| self.entries[next].layer.signature).collect();
            successors.sort_unstable();
            self.make_room(&[], cell_bytes + size)?;
            self.entries[number].values =
                Some(cells.pack(first..first + size, successors, self.coding, monitor)?);
            self.store(number, monitor)?;
        }
        Ok(true)
    }

    /// A placement's layer and its index there.
    fn locate(&self, placement: &Placement) -> Option<(usize, usize)> {
        let number = *self.numbers.get(&self.board.signature(placement)?)?;
        let layer = &self.entries[number].layer;
        Some((
            number,
            with_kernel!(false, |kernel| layer.index(kernel, &self.board, &placement.planes)),
        ))
    }

    pub fn holds(&self, placement: &Placement) -> bool {
        self.locate(placement).is_some()
    }

    /// `None` if no layer holds the placement.
    pub fn value(&self, placement: &Placement) -> Option<Result<Value>> {
        self.locate(placement).map(|(number, index)| self.value_at(number, index))
    }

    /// Counts the positions that can follow `root`, within `memory` bytes beside the table's own.
    /// A rank is twice a position's place among all the indices, plus the player to move.
    pub fn census(
        &self,
        root: &Placement,
        memory: usize,
        monitor: &Monitor,
    ) -> Result<Option<Census>> {
        let mut firsts = vec![0];
        self.entries
            .iter()
            .for_each(|entry| firsts.push(firsts[firsts.len() - 1] + entry.layer.size));
        let rank = |placement: &Placement| {
            let (number, index) = self.locate(placement)?;
            Some(2 * (firsts[number] + index) + placement.to_move.index())
        };
        let Some(root) = rank(root) else { return Ok(None) };
        Census::of_ranks(2 * self.positions, root, memory, monitor, &|ranks, values, successors| {
            let mut steps = Vec::new();
            for &reached in ranks {
                let number = firsts.partition_point(|&first| first <= reached / 2) - 1;
                let index = reached / 2 - firsts[number];
                values.push(self.value_at(number, index)?);
                let at = with_kernel!(false, |kernel| self.entries[number].layer.placement(
                    kernel,
                    &self.board,
                    index
                ));
                steps.clear();
                self.board
                    .rules
                    .expand(&Placement { to_move: Player(reached as u8 % 2), ..at }, &mut steps);
                successors.extend(steps.iter().filter_map(|step| rank(&step.next)));
            }
            Ok(())
        })
    }
}
