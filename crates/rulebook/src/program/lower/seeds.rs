//! Seeds as a list of words, with a byte for each cell. A sowing is one addition to each word,
//! looked up by the cell and its seeds.

use std::sync::Arc;

use super::values::Held;
use super::words::Set;
use super::{Lowering, place};
use crate::model::Model;
use crate::model::seeds::{Route, Seeding, byte_of};
use crate::model::terms::Id;
use crate::program::code::{Value, Width};

/// The lowest bit of each byte, and the highest.
const ONES: u64 = u64::MAX / 0xff;
const TOPS: u64 = ONES << 7;
/// Bit `i` of byte `i`, and the factor that brings the lowest bit of byte `i` to bit `56 + i`.
const DIAGONAL: u64 = 0x8040_2010_0804_0201;
const GATHER: u64 = 0x0102_0408_1020_4080;

/// The cells whose seeds are one word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lane {
    /// Its offset in a position, and what that becomes when the turn passes.
    pub(super) offsets: [usize; 2],
    first: usize,
    cells: usize,
}

impl Lane {
    /// A plane has `size` bytes.
    pub(super) fn all(model: &Model, size: usize) -> Vec<Self> {
        let (names, cells) = (&model.parsed.names, model.board.names.len());
        let byte = |cell| byte_of(cell, &model.board, names, size);
        let mut lanes: Vec<Self> = Vec::new();
        for cell in (0..cells).filter(|_| names.has_seeds) {
            let turned = if names.has_pits { (cell + cells / 2) % cells } else { cell };
            match lanes.last_mut().filter(|_| byte(cell) % 8 > 0) {
                Some(lane) => lane.cells += 1,
                None => {
                    lanes.push(Self { offsets: [cell, turned].map(byte), first: cell, cells: 1 })
                }
            }
        }
        lanes
    }

    fn bits(self) -> u64 {
        (1 << self.cells) - 1
    }

    /// So many seeds on one cell.
    fn only(self, cell: usize, seeds: usize) -> u64 {
        let index = cell.wrapping_sub(self.first);
        if index < self.cells { (seeds as u64) << (8 * index) } else { 0 }
    }
}

impl Lowering<'_> {
    fn by_lane(&mut self, mut word: impl FnMut(&mut Self, usize, Lane) -> Value) -> Set {
        let lanes = self.shape.lanes.iter().enumerate();
        lanes.map(|(index, &lane)| word(self, index, lane)).collect()
    }

    pub(super) fn load_seeds(&mut self) -> Set {
        let position = self.code.parameter(0);
        self.by_lane(|this, _, lane| {
            this.code.load(place(position, lane.offsets[0], Width::Bits64), !0)
        })
    }

    pub(super) fn seeding(&mut self, op: &Seeding, [seeds, cells, number]: [Id; 3]) -> Held {
        let (seeds, cells) = (self.set(seeds), self.set(cells)[0]);
        match op {
            Seeding::Count => Held::Number(self.count_seeds(&seeds, cells)),
            Seeding::Holding => {
                let least = self.word(number);
                Held::Set(vec![self.holding(&seeds, least)])
            }
            Seeding::Add => {
                let number = self.word(number);
                Held::Set(self.by_lane(|this, index, lane| {
                    let ones = this.spread(cells, lane);
                    let more = this.code.multiply(ones, number);
                    this.code.add(seeds[index], more)
                }))
            }
            Seeding::Clear => Held::Set(self.by_lane(|this, index, lane| {
                let mask = this.byte_mask(cells, lane);
                this.code.and_not(seeds[index], mask)
            })),
            Seeding::Sown(routes) => Held::Set(self.by_lane(|this, index, _| {
                let change = this.sowing(routes, &seeds, cells, 1 + index, !0);
                this.code.add(seeds[index], change)
            })),
            Seeding::Landing(routes) => {
                Held::Set(vec![self.sowing(routes, &seeds, cells, 0, self.board[0])])
            }
        }
    }

    /// A 1 in the byte of each of the cells.
    fn spread(&mut self, cells: Value, lane: Lane) -> Value {
        let code = &mut self.code;
        let bits = code.shift_right(cells, lane.first as u64);
        let bits = code.and(bits, lane.bits());
        let copies = code.multiply(bits, ONES);
        let apart = code.and(copies, DIAGONAL);
        let carried = code.add(apart, !TOPS);
        let low = code.shift_right(carried, 7);
        code.and(low, ONES)
    }

    fn byte_mask(&mut self, cells: Value, lane: Lane) -> Value {
        let ones = self.spread(cells, lane);
        self.code.multiply(ones, 0xff)
    }

    fn count_seeds(&mut self, seeds: &Set, cells: Value) -> Value {
        let kept = self.by_lane(|this, index, lane| {
            let mask = this.byte_mask(cells, lane);
            this.code.and(seeds[index], mask)
        });
        let sum =
            kept.into_iter().fold(self.code.constant(0), |sum, word| self.code.add(sum, word));
        let totals = self.code.multiply(sum, ONES);
        self.code.shift_right(totals, 56)
    }

    /// A byte holds `least` or more just if adding `256 - least` to it carries.
    fn holding(&mut self, seeds: &Set, least: Value) -> Value {
        let lack = self.code.subtract(256, least);
        let lack = self.code.multiply(lack, ONES);
        let parts = self.by_lane(|this, index, lane| {
            let code = &mut this.code;
            let [low, other] = [seeds[index], lack].map(|word| code.and(word, !TOPS));
            let (sum, either) = (code.add(low, other), code.or(seeds[index], lack));
            let (raised, both) = (code.and(sum, either), code.and(seeds[index], lack));
            let carries = code.or(raised, both);
            let carries = code.shift_right(carries, 7);
            let ones = code.and(carries, ONES);
            let gathered = code.multiply(ones, GATHER);
            let bits = code.shift_right(gathered, 56);
            let bits = code.and(bits, lane.bits());
            code.shift_left(bits, lane.first as u64)
        });
        let cells = self.any(&parts);
        let (is_all, is_none) = (self.code.less(least, 1), self.code.less(0xff, least));
        let cells = self.code.select(is_none, 0, cells);
        let cells = self.code.select(is_all, u64::MAX, cells);
        self.code.and(cells, self.board[0])
    }

    /// One word of the row for sowing `from`: the cell of the last seed, and then what each lane gains.
    fn sowing(
        &mut self,
        routes: &Arc<[Route]>,
        seeds: &Set,
        from: Value,
        column: usize,
        bits: u64,
    ) -> Value {
        let (lanes, cells) = (&self.shape.lanes, routes.len().next_power_of_two());
        let start = *self.sowing_offsets.entry(routes.clone()).or_insert_with(|| {
            let (start, none) = (self.tables.len(), Route::default());
            for (count, cell) in
                (0..256).flat_map(|count| (0..cells).map(move |cell| (count, cell)))
            {
                let route = routes.get(cell).unwrap_or(&none);
                self.tables.push(route.landing(count).map_or(0, |last| 1 << last));
                self.tables.extend(lanes.iter().map(|lane| {
                    let gains = route.shares(count).map(|(to, share)| lane.only(to, share));
                    gains.sum::<u64>().wrapping_sub(lane.only(cell, count))
                }));
            }
            start
        });
        let count = self.count_seeds(seeds, from);
        let cell = self.lowest_cell(&vec![from]);
        let code = &mut self.code;
        let cell = code.and(cell, cells as u64 - 1);
        let row = code.multiply(count, cells as u64);
        let row = code.add(row, cell);
        let (offset, tables) = (code.multiply(row, 8 * (1 + lanes.len() as u64)), code.tables());
        let address = code.add(tables, offset);
        code.load(place(address, 8 * (start + column), Width::Bits64), bits)
    }
}
