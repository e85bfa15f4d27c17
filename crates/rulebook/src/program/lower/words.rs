//! Sets of cells as lists of words, lowest first.

use plyscope_core::bits::Wide;

use super::{Lowering, place};
use crate::program::Word;
use crate::program::code::{Binary, Unary, Value, Variable, Width};

pub(super) type Set = Vec<Value>;

impl Lowering<'_> {
    /// The set with each word given by its index.
    pub(super) fn by_word(&mut self, mut word: impl FnMut(&mut Self, usize) -> Value) -> Set {
        (0..self.board.len()).map(|index| word(self, index)).collect()
    }

    pub(super) fn fixed(&mut self, cells: Wide) -> Set {
        self.by_word(|this, index| this.code.constant(cells.word(index)))
    }

    pub(super) fn wordwise(&mut self, op: Binary, a: &Set, b: &Set) -> Set {
        self.by_word(|this, index| this.code.binary(op, a[index], b[index]))
    }

    pub(super) fn and(&mut self, a: &Set, b: &Set) -> Set {
        self.wordwise(Binary::And, a, b)
    }

    pub(super) fn or(&mut self, a: &Set, b: &Set) -> Set {
        self.wordwise(Binary::Or, a, b)
    }

    pub(super) fn masked(&mut self, set: &Set, mask: Wide) -> Set {
        self.by_word(|this, index| this.code.and(set[index], mask.word(index)))
    }

    /// The union, as a balanced tree so that the processor can work on its parts at once.
    pub(super) fn union(&mut self, sets: &[Set]) -> Set {
        match sets {
            [] => self.fixed(Wide::default()),
            [set] => set.clone(),
            _ => {
                let (first, second) = sets.split_at(sets.len() / 2);
                let [first, second] = [first, second].map(|half| self.union(half));
                self.or(&first, &second)
            }
        }
    }

    /// A word that is 0 just if the set is empty.
    pub(super) fn any(&mut self, set: &Set) -> Value {
        set[1..].iter().fold(set[0], |all, &word| self.code.or(all, word))
    }

    pub(super) fn count(&mut self, set: &Set) -> Value {
        set.iter().fold(self.code.constant(0), |sum, &word| {
            let ones = self.code.unary(Unary::CountOnes, word);
            self.code.add(sum, ones)
        })
    }

    /// Every cell moved `by` bits up, or down if that is negative.
    pub(super) fn shifted(&mut self, set: &Set, by: i32) -> Set {
        let bits = by.rem_euclid(64) as u64;
        self.by_word(|this, index| {
            let zero = this.code.constant(0);
            let word = |index: i32| *set.get(index as usize).unwrap_or(&zero);
            let source = index as i32 - by.div_euclid(64);
            let high = this.code.shift_left(word(source), bits);
            let low = this.code.shift_right(word(source - 1), 64 - bits);
            if bits == 0 { high } else { this.code.or(high, low) }
        })
    }

    /// The set without its lowest cell.
    pub(super) fn without_lowest(&mut self, set: &Set) -> Set {
        let mut below = self.code.constant(0);
        self.by_word(|this, index| {
            let less = this.code.subtract(set[index], 1);
            let rest = this.code.and(set[index], less);
            let word = this.code.select(below, set[index], rest);
            below = this.code.or(below, set[index]);
            word
        })
    }

    /// The number of the lowest cell, or else of the first bit past the board's words.
    pub(super) fn lowest_cell(&mut self, set: &Set) -> Value {
        let cells = self.by_word(|this, index| {
            let bit = this.code.unary(Unary::TrailingZeros, set[index]);
            this.code.add(bit, 64 * index as u64)
        });
        let last = set.len() - 1;
        (0..last)
            .rfold(cells[last], |above, index| self.code.select(set[index], cells[index], above))
    }

    /// The set of the cell with this number.
    pub(super) fn only(&mut self, cell: Value) -> Set {
        let bit = self.code.shift_left(1, cell);
        if self.board.len() == 1 {
            return vec![bit];
        }
        let word = self.code.shift_right(cell, 6);
        self.by_word(|this, index| {
            let is_here = this.code.equal(word, index as u64);
            this.code.select(is_here, bit, 0)
        })
    }

    pub(super) fn set_variable(&mut self, first: &Set) -> Vec<Variable> {
        first.iter().map(|&word| self.code.variable(word)).collect()
    }

    pub(super) fn read_set(&mut self, variable: &[Variable]) -> Set {
        self.by_word(|this, index| this.code.read(variable[index], this.board[index]))
    }

    pub(super) fn write_set(&mut self, variable: &[Variable], set: &Set) {
        variable.iter().zip(set).for_each(|(&variable, &word)| self.code.write(variable, word));
    }

    /// Stores a whole bitboard, with zeros past the board's words.
    pub(super) fn store_set(&mut self, address: Value, offset: usize, set: &Set) {
        let zero = self.code.constant(0);
        for index in 0..self.shape.set / 8 {
            let word = *set.get(index).unwrap_or(&zero);
            self.code.store(place(address, offset + 8 * index, Width::Bits64), word);
        }
    }

    /// The set `rows[row]`, where `row` is sure to be less than their number.
    pub(super) fn look_up(&mut self, rows: &[Wide], row: Value) -> Set {
        let words = self.board.len();
        let table: Vec<u64> =
            rows.iter().flat_map(|set| (0..words).map(|index| set.word(index))).collect();
        let start = *self.table_offsets.entry(table).or_insert_with_key(|table| {
            self.tables.extend(table);
            self.tables.len() - table.len()
        });
        let bits = rows.iter().fold(Wide::default(), |all, &set| all | set);
        let tables = self.code.tables();
        let offset = self.code.multiply(row, 8 * words as u64);
        let address = self.code.add(tables, offset);
        self.by_word(|this, index| {
            this.code.load(place(address, 8 * (start + index), Width::Bits64), bits.word(index))
        })
    }

    /// The set `rows[cell]` for a set of one cell, and nothing for the empty set.
    pub(super) fn look_up_cell(&mut self, rows: impl FnOnce(&mut [Wide]), single: &Set) -> Set {
        let mut table = vec![Wide::default(); 64 * self.board.len() + 1];
        rows(&mut table);
        let cell = self.lowest_cell(single);
        self.look_up(&table, cell)
    }
}
