//! The canonical forms of regions, each found when it is first needed.

use std::sync::atomic::Ordering::Relaxed;

use plyscope_core::{Error, Monitor, Result, stack};
use rustc_hash::FxHashMap;

use super::{Worker, lock};
use crate::board::{Board, Region, Width};
use crate::forms::Options;
use crate::{Dyadic, Facts, Form, Forms, NumberUpStar, Side};

/// The size up to which a search values regions at first.
pub(super) const FIRST_SIZE: u32 = 3;
/// A search leaves a region on the board if its form has more parts than this, or if the parts of
/// that form times those of the rest are more than the second.
const MAX_PARTS: u32 = 50;
const MAX_PAIRS: u32 = 200;

/// Finds the forms of regions, and gives up on any that takes a form of more than `max_size` parts.
struct Valuer<'a, B: Width> {
    board: &'a Board<B>,
    known: &'a mut FxHashMap<B::Pair, Option<Form>>,
    forms: &'a mut Forms,
    monitor: &'a Monitor,
    max_size: u32,
    moves: u64,
}

impl<B: Width> Valuer<'_, B> {
    fn position(&mut self, region: &Region<B>) -> Result<Option<Form>> {
        self.moves += 1;
        let mut parts = Vec::new();
        self.board.split(region, &mut parts);
        let mut sum = Form::ZERO;
        for part in parts {
            let Some(form) = self.region(&part)? else { return Ok(None) };
            sum = self.forms.add(sum, form)?;
            if self.forms.size(sum) > self.max_size {
                return Ok(None);
            }
        }
        Ok(Some(sum))
    }

    fn region(&mut self, region: &Region<B>) -> Result<Option<Form>> {
        let board = self.board;
        let image = board.least_image(region, false);
        let key = board.key(&image, 0);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let negative =
            board.has_negatives().then(|| board.key(&board.least_image(region, true), 0));
        if let Some(&known) = negative.and_then(|key| self.known.get(&key)) {
            return known.map(|form| self.forms.negative(form)).transpose();
        }
        stack::check()?;
        self.monitor.add_nodes(1);
        let form = self.by_options(region)?;
        self.forms.charge(3 * size_of::<(B::Pair, Option<Form>)>())?;
        self.known.insert(key, form);
        Ok(form)
    }

    fn by_options(&mut self, region: &Region<B>) -> Result<Option<Form>> {
        let mut options = [Options::new(), Options::new()];
        for side in Side::BOTH {
            let mut children = Vec::new();
            self.board.children(region, side, &mut children);
            for child in children {
                let Some(form) = self.position(&child.region)? else { return Ok(None) };
                options[side as usize].push(form);
            }
        }
        let form = self.forms.reduce(options)?;
        Ok(Some(form).filter(|&form| self.forms.size(form) <= self.max_size))
    }
}

pub(super) fn exact_forms<B: Width>(
    board: &Board<B>,
    positions: &[Facts],
    forms: &mut Forms,
    monitor: &Monitor,
) -> Result<Vec<Form>> {
    forms.heed(monitor);
    let mut known = FxHashMap::default();
    let mut valuer =
        Valuer { board, known: &mut known, forms, monitor, max_size: u32::MAX, moves: 0 };
    let form =
        |facts| Ok(valuer.position(&board.enter(facts).region)?.expect("no form is too large"));
    positions.iter().map(form).collect()
}

/// The forms of small regions, for the threads of a search.
pub(super) struct Database<B: Width> {
    known: FxHashMap<B::Pair, Option<Form>>,
    pub(super) forms: Forms,
    /// The moves made to find them, and by the search.
    moves: u64,
    search_moves: u64,
    /// The work of the database and of the search when the size was last reviewed.
    reviewed: [u64; 2],
}

impl<B: Width> Database<B> {
    pub(super) fn new(memory: usize) -> Self {
        Self {
            known: FxHashMap::default(),
            forms: Forms::new(memory),
            moves: 0,
            search_moves: 0,
            reviewed: [0; 2],
        }
    }

    /// Hears of the search's work, and gives the size up to which regions are now valued. Whenever
    /// that work has doubled, the size grows if the database took little and shrinks if much.
    pub(super) fn review(&mut self, search_moves: u64, size: u32) -> u32 {
        self.search_moves += search_moves;
        let work = [2 * self.moves + self.forms.work() / 2, self.search_moves];
        let [database, search] = [0, 1].map(|index| work[index] - self.reviewed[index]);
        let is_dear = database > search.max(self.reviewed[1] / 2);
        if !is_dear && search < self.reviewed[1] / 2 {
            return size;
        }
        self.reviewed = work;
        if is_dear { size.saturating_sub(1) } else { size + u32::from(4 * database < search) }
    }
}

/// What the search needs of the form that it has beside the board, as one player sees it.
#[derive(Clone, Debug, Default)]
pub(super) struct Summary {
    pub(super) wins_moving_first: bool,
    pub(super) is_hot: bool,
    pub(super) options: Options,
    /// The game, negated for Right, is `base` plus an amount that grows with `lead`. A table
    /// entry has bounds on the lead that wins with a given base.
    pub(super) base: u32,
    pub(super) lead: i32,
}

/// A thread's copy of what it has asked of the database, which spares it the lock.
#[derive(Default)]
pub(super) struct Notes<B: Width> {
    regions: FxHashMap<B::Pair, Option<Form>>,
    sums: FxHashMap<[Form; 2], Option<Form>>,
    summaries: FxHashMap<(Form, Side), Summary>,
    /// The positions that this thread has expanded.
    pub(super) nodes: u64,
}

/// A full database costs only time.
fn unless_full<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Limit(_)) => Ok(None),
        other => other.map(Some),
    }
}

impl<B: Width> Worker<'_, B> {
    /// The sum of `rest` and a region, if that is small and both have simple forms.
    #[inline]
    pub(super) fn absorb(&mut self, rest: Form, region: &Region<B>) -> Result<Option<Form>> {
        if self.board.size(region) > self.search.small.load(Relaxed) {
            return Ok(None);
        }
        let key = self.board.key(&self.board.cornered(region), 0);
        let form = match self.notes.regions.get(&key) {
            Some(&form) => form,
            None => self.look_up(region, key)?,
        };
        let Some(form) = form else { return Ok(None) };
        if form == Form::ZERO {
            return Ok(Some(rest));
        }
        match self.notes.sums.get(&[rest, form]) {
            Some(&sum) => Ok(sum),
            None => self.add(rest, form),
        }
    }

    fn trim_notes(&mut self) {
        let Notes { regions, sums, summaries, nodes } = &self.notes;
        let bytes = regions.len() * size_of::<(B::Pair, Option<Form>)>()
            + sums.len() * 16
            + summaries.len() * size_of::<Summary>();
        if 3 * bytes * self.threads > self.search.notes_memory.max(1 << 16) {
            self.notes = Notes { nodes: *nodes, ..Notes::default() };
        }
    }

    #[inline(never)]
    fn look_up(&mut self, region: &Region<B>, key: B::Pair) -> Result<Option<Form>> {
        let Database { known, forms, moves, .. } = &mut *lock(&self.search.database);
        forms.heed(self.monitor);
        let (board, monitor) = (self.board, self.monitor);
        let mut valuer = Valuer { board, known, forms, monitor, max_size: MAX_PARTS, moves: 0 };
        let form = unless_full(valuer.region(region))?.flatten();
        *moves += valuer.moves;
        self.trim_notes();
        self.notes.regions.insert(key, form);
        Ok(form)
    }

    #[inline(never)]
    fn add(&mut self, rest: Form, form: Form) -> Result<Option<Form>> {
        let forms = &mut lock(&self.search.database).forms;
        forms.heed(self.monitor);
        let is_cheap = forms.size(rest).saturating_mul(forms.size(form)) <= MAX_PAIRS;
        let sum = if is_cheap { unless_full(forms.add(rest, form))? } else { None };
        self.trim_notes();
        self.notes.sums.insert([rest, form], sum);
        Ok(sum)
    }

    #[inline]
    pub(super) fn summary(&mut self, rest: Form, side: Side) -> Result<&Summary> {
        if !self.notes.summaries.contains_key(&(rest, side)) {
            self.summarise(rest, side)?;
        }
        Ok(&self.notes.summaries[&(rest, side)])
    }

    #[inline(never)]
    fn summarise(&mut self, rest: Form, side: Side) -> Result<()> {
        let forms = &mut lock(&self.search.database).forms;
        forms.heed(self.monitor);
        let summary = forms.without_limit(|forms| {
            let seen = if side == Side::Left { rest } else { forms.negative(rest)? };
            // A quarter is worth more than any number of ups.
            let quarters = forms.stop(seen, Side::Left).times(4).floor().clamp(-60, 60);
            let ups = forms.as_plain(seen).map_or(0, |plain| plain.ups.clamp(-3, 4));
            let number = Dyadic::new((-quarters).into(), 4).expect("it is small");
            let lead = forms.plain(NumberUpStar { number, ups: -ups, star: 0 })?;
            Ok(Summary {
                wins_moving_first: !forms.is_at_most(seen, Form::ZERO),
                is_hot: forms.stop(rest, Side::Left) > forms.stop(rest, Side::Right),
                options: forms.options(rest, side)?.into(),
                base: forms.add(seen, lead)?.0,
                lead: 8 * quarters + ups,
            })
        })?;
        self.notes.summaries.insert((rest, side), summary);
        Ok(())
    }
}
