//! Steps, rays, floods and shapes, each in the cheapest form that the board allows.

use std::collections::BTreeSet;

use plyscope_core::bits::{Bits, Wide};

use super::Lowering;
use super::words::Set;
use crate::board::{Direction, Directions};
use crate::program::Word;
use crate::program::code::{Binary, Unary, Value};
use crate::program::kernels::{shapes, shifts};

impl Lowering<'_> {
    /// One step of any set: masked shifts, or on an irregular board a table for each byte.
    pub(super) fn step(&mut self, from: &Set, ways: &Directions) -> Set {
        let shifts = shifts(ways);
        let sources = shifts.values().fold(Wide::EMPTY, |all, &sources| all | sources);
        let bytes: Vec<usize> =
            (0..8 * self.board.len()).filter(|&byte| sources.byte(byte) != 0).collect();
        let parts: Vec<Set> = if shifts.len() <= (2 * bytes.len()).max(8) {
            shifts.into_iter().map(|(by, sources)| self.carried(from, sources, by)).collect()
        } else {
            let mut reached = vec![Wide::EMPTY; 64 * self.board.len()];
            neighbours(ways, &mut reached);
            let part = |byte: usize| {
                let row = |bits: u64| {
                    bits.cells().fold(Wide::EMPTY, |all, bit| all | reached[8 * byte + bit])
                };
                let bits = self.code.shift_right(from[byte / 8], byte as u64 % 8 * 8);
                let bits = self.code.low_byte(bits);
                self.look_up(&(0..256).map(row).collect::<Vec<_>>(), bits)
            };
            bytes.into_iter().map(part).collect()
        };
        self.union(&parts)
    }

    /// The cells of `from` that are among `sources`, moved by so many bits.
    fn carried(&mut self, from: &Set, sources: Wide, by: i32) -> Set {
        let moved = self.shifted(from, by);
        self.masked(&moved, sources.moved(by))
    }

    /// One step of at most one cell.
    pub(super) fn step_of_cell(&mut self, from: &Set, ways: &Directions) -> Set {
        match shifts(ways).len() {
            ..=2 => self.step(from, ways),
            _ => self.look_up_cell(|rows| neighbours(ways, rows), from),
        }
    }

    /// No way is longer than the board, so a greater count reaches nothing, as a negative one does.
    pub(super) fn steps(&mut self, from: &Set, ways: &Directions, count: Value) -> Set {
        let too_few = self.code.less(count, 0);
        let too_many = self.code.less(Wide::CAPACITY as u64, count);
        let is_outside = self.code.or(too_few, too_many);
        let start = self.by_word(|this, index| this.code.select(is_outside, 0, from[index]));
        let count = self.code.select(is_outside, 0, count);
        let reached = self.set_variable(&start);
        let left = self.code.variable(count);
        self.block(|this, done| {
            this.code.leave_unless(count, done);
            this.repeat(|this| {
                let at = this.read_set(&reached);
                let next = this.step(&at, ways);
                this.write_set(&reached, &next);
                let count = this.code.read(left, !0);
                let fewer = this.code.subtract(count, 1);
                this.code.write(left, fewer);
                fewer
            });
        });
        self.read_set(&reached)
    }

    /// The same for at most one cell, from a table, if there is one way and it has an end.
    pub(super) fn steps_of_cell(
        &mut self,
        from: &Set,
        ways: &Directions,
        count: Value,
    ) -> Option<Set> {
        let way = ways.first().filter(|way| ways.len() == 1 && !turns_back(way))?;
        let line = |cell: usize| std::iter::once(cell).chain(way.beyond(cell));
        let cells = self.terms.board.cells();
        // The last place of each cell's row is empty.
        let last = way.0.iter().map(|pair| line(pair.0).count()).max()?;
        let mut rows = vec![Wide::EMPTY; (64 * self.board.len() + 1) * (last + 1)];
        for cell in cells {
            for (steps, reached) in line(cell).enumerate() {
                rows[cell * (last + 1) + steps] = Wide::bit(reached);
            }
        }
        let too_few = self.code.less(count, 0);
        let too_many = self.code.less(last as u64, count);
        let is_outside = self.code.or(too_few, too_many);
        let count = self.code.select(is_outside, last as u64, count);
        let cell = self.lowest_cell(from);
        let row = self.code.multiply(cell, last as u64 + 1);
        let row = self.code.add(row, count);
        Some(self.look_up(&rows, row))
    }

    pub(super) fn ray(&mut self, from: &Set, is_cell: bool, through: &Set, way: &Direction) -> Set {
        let ways = Directions::from([way.clone()]);
        match Vec::from_iter(shifts(&ways))[..] {
            [] => self.fixed(Wide::EMPTY),
            [(1, sources)] if self.board.len() == 1 => {
                // A carry runs up through the cells that pass it on.
                let first = self.carried(from, sources, 1)[0];
                let passing = self.masked(through, sources)[0];
                let seeds = self.code.and(first, passing);
                let sum = self.code.add(seeds, passing);
                let changed = self.code.xor(sum, passing);
                vec![self.code.or(first, changed)]
            }
            _ if is_cell && !turns_back(way) => self.ray_of_cell(from, through, way),
            [(by, sources)] => self.ray_by_doubling(from, through, sources, by),
            _ => {
                let first = self.step(from, &ways);
                self.closure(&first, |this, reached| {
                    let passing = this.and(reached, through);
                    this.step(&passing, &ways)
                })
            }
        }
    }

    /// A Kogge-Stone fill. After each round, `open` is the cells that a run of twice as many cells
    /// of `through` leads to.
    fn ray_by_doubling(&mut self, from: &Set, through: &Set, sources: Wide, by: i32) -> Set {
        let onward = |cells: &Wide| Some(cells.moved(by) & sources);
        let longest = std::iter::successors(Some(sources), onward).take_while(|cells| cells.any());
        let mut reached = self.carried(from, sources, by);
        let mut open = self.carried(through, sources, by);
        for round in 0..longest.count().next_power_of_two().ilog2() {
            let further = self.shifted(&reached, by << round);
            let further = self.and(&further, &open);
            reached = self.or(&reached, &further);
            let behind = self.shifted(&open, by << round);
            open = self.and(&open, &behind);
        }
        reached
    }

    /// The cell's whole ray from a table, cut after the first cell that stops it.
    fn ray_of_cell(&mut self, from: &Set, through: &Set, way: &Direction) -> Set {
        let rays = |rows: &mut [Wide]| {
            way.0.iter().for_each(|&(from, _)| rows[from] = Wide::from_cells(way.beyond(from)));
        };
        let mut ray = self.look_up_cell(rays, from);
        let descends = way.0[0].1 < way.0[0].0;
        let mut stopped = self.code.constant(0);
        for count in 0..ray.len() {
            let index = if descends { ray.len() - 1 - count } else { count };
            let stops = self.code.and_not(ray[index], through[index]);
            let part = if descends {
                let stops = self.code.or(stops, 1);
                let zeros = self.code.unary(Unary::LeadingZeros, stops);
                let past = self.code.shift_right(u64::MAX >> 1, zeros);
                self.code.and_not(ray[index], past)
            } else {
                let less = self.code.subtract(stops, 1);
                let before = self.code.xor(stops, less);
                self.code.and(ray[index], before)
            };
            ray[index] = self.code.select(stopped, 0, part);
            stopped = self.code.or(stopped, stops);
        }
        ray
    }

    /// The least set that holds `start` and all that `grow` makes of it.
    fn closure(&mut self, start: &Set, grow: impl Fn(&mut Self, &Set) -> Set) -> Set {
        // The end of the loop is mispredicted, which costs more than a needless step on one word.
        let steps = if self.board.len() == 1 { 2 } else { 1 };
        let variable = self.set_variable(start);
        self.repeat(|this| {
            let mut reached = this.read_set(&variable);
            let mut before = reached.clone();
            for _ in 0..steps {
                let more = grow(this, &reached);
                before = reached;
                reached = this.or(&before, &more);
            }
            this.write_set(&variable, &reached);
            let added = this.wordwise(Binary::Xor, &reached, &before);
            this.any(&added)
        });
        self.read_set(&variable)
    }

    pub(super) fn flood(&mut self, seeds: &Set, within: &Set, ways: &Directions) -> Set {
        let start = self.and(seeds, within);
        self.closure(&start, |this, reached| {
            let next = this.step(reached, ways);
            this.and(&next, within)
        })
    }

    /// The set without the connected part that has its lowest cell.
    pub(super) fn without_first_group(&mut self, set: &Set, ways: &Directions) -> Set {
        let rest = self.without_lowest(set);
        let seed = self.wordwise(Binary::Xor, set, &rest);
        let group = self.flood(&seed, set, ways);
        self.wordwise(Binary::Xor, set, &group)
    }

    /// Folds the size of each connected part of a set into a number that begins at 0.
    pub(super) fn fold_groups(
        &mut self,
        set: &Set,
        ways: &Directions,
        fold: impl Fn(&mut Self, Value, Value) -> Value,
    ) -> Value {
        let total = self.code.variable(0);
        self.block(|this, done| {
            let any = this.any(set);
            this.code.leave_unless(any, done);
            let variable = this.set_variable(set);
            this.repeat(|this| {
                let left = this.read_set(&variable);
                let rest = this.without_first_group(&left, ways);
                let group = this.wordwise(Binary::Xor, &left, &rest);
                let size = this.count(&group);
                let before = this.code.read(total, !0);
                let after = fold(this, before, size);
                this.code.write(total, after);
                this.write_set(&variable, &rest);
                this.any(&rest)
            });
        });
        self.code.read(total, !0)
    }

    /// The union of those of `sets` that `cells` covers. If only its emptiness matters, the lowest
    /// cell of each is enough.
    pub(super) fn matches(&mut self, cells: &Set, sets: &BTreeSet<Wide>, whole: bool) -> Set {
        let part = |(offsets, anchors): (Vec<i32>, Wide)| {
            let covered = self.smeared(Binary::And, cells, &offsets, -1);
            let anchors = self.masked(&covered, anchors);
            if whole { self.smeared(Binary::Or, &anchors, &offsets, 1) } else { anchors }
        };
        let parts: Vec<Set> = shapes(sets).into_iter().map(part).collect();
        self.union(&parts)
    }

    /// At most one cell, if `cells` covers one of the `sets` that it is in. `None` where that costs
    /// more than all the matches do, as it does on a grid.
    pub(super) fn matches_through(
        &mut self,
        cell: &Set,
        cells: &Set,
        sets: &BTreeSet<Wide>,
    ) -> Option<Set> {
        let mut through = vec![Vec::new(); 64 * self.board.len()];
        for &set in sets {
            set.cells().for_each(|cell| through[cell].push(set));
        }
        let most = through.iter().map(Vec::len).max()?;
        if most > 2 * shapes(sets).len() {
            return None;
        }
        let mut is_covered = self.code.constant(0);
        for index in 0..most {
            let rows = |rows: &mut [Wide]| {
                for (row, sets) in rows.iter_mut().zip(&through) {
                    *row = sets.get(index).or(sets.first()).copied().unwrap_or_default();
                }
            };
            let set = self.look_up_cell(rows, cell);
            let missing = self.wordwise(Binary::AndNot, &set, cells);
            let missing = self.any(&missing);
            let is_whole = self.code.equal(missing, 0);
            is_covered = self.code.or(is_covered, is_whole);
        }
        let cell = self.masked(cell, sets.iter().fold(Wide::EMPTY, |all, &set| all | set));
        Some(self.by_word(|this, index| this.code.select(is_covered, cell[index], 0)))
    }

    /// Joins by `op` the copies of a set that are shifted by `sign` times each offset, counted from
    /// the first. The halves of a straight line are one value, so k cells take log k shifts.
    fn smeared(&mut self, op: Binary, set: &Set, offsets: &[i32], sign: i32) -> Set {
        if offsets.len() == 1 {
            return set.clone();
        }
        let is_even = offsets.windows(2).all(|pair| pair[1] - pair[0] == offsets[1] - offsets[0]);
        let middle = offsets.len() / 2;
        let low = &offsets[..if is_even { offsets.len() - middle } else { middle }];
        let [low, high] = [low, &offsets[middle..]].map(|half| self.smeared(op, set, half, sign));
        let high = self.shifted(&high, sign * (offsets[middle] - offsets[0]));
        self.wordwise(op, &low, &high)
    }
}

/// Whether a way goes both up and down the bits, as a ring does.
fn turns_back(way: &Direction) -> bool {
    let descends = |&(from, to): &(usize, usize)| to < from;
    way.0.iter().any(descends) && !way.0.iter().all(descends)
}

/// Adds to each cell's row the cells one step from it.
fn neighbours(ways: &Directions, rows: &mut [Wide]) {
    for &(from, to) in ways.iter().flat_map(|way| way.0.iter()) {
        rows[from] = rows[from] | Wide::bit(to);
    }
}
