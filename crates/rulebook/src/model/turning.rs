//! Turns a part of the board, which may depend on one pick.

use plyscope_core::bits::{Bits, Wide};

use super::expression::Evaluator;
use super::state::State;
use super::substitution::Substitution;
use super::terms::{BOARD, Id, Term};
use crate::board::Direction;
use crate::fault::{Checked, refuse};

/// Parts that share no cell, and so turn by one direction.
#[derive(Default)]
struct Parts {
    /// The cells whose pick chooses one of them.
    picks: Wide,
    covered: Wide,
    pairs: Vec<(usize, usize)>,
}

impl Evaluator<'_> {
    /// What a set is when the one cell `single` is `cell`, if that decides it.
    pub(super) fn given_cell(&mut self, set: Id, single: Id, cell: usize) -> Checked<Option<Wide>> {
        if let Some(fixed) = self.terms.fixed_set(set) {
            return Ok(Some(fixed));
        }
        self.spend(10)?;
        let cell = self.terms.set(Wide::bit(cell));
        let image = Substitution::new([(single, cell)]).image(&mut self.terms, set);
        Ok(self.terms.fixed_set(image))
    }

    /// Gives the truth that the part can be turned, which it cannot if it would then lie elsewhere.
    pub(super) fn turn(&mut self, state: &mut State, part: Id, turns: i32) -> Checked<Id> {
        let (pick, among) = match *self.terms.term(self.terms.scope(part)) {
            Term::Pick { among, .. } => (self.terms.scope(part), self.terms.fixed_set(among)),
            _ => (BOARD, Some(Wide::from_cells(self.board.cells.cells().take(1)))),
        };
        let mut all: Vec<Parts> = Vec::new();
        for cell in among.unwrap_or(self.board.cells).cells() {
            let Some(cells) = self.given_cell(part, pick, cell)? else {
                refuse!("the cells of `turn` must be fixed, or follow from one picked cell alone")
            };
            let Some(way) = self.board.turning(cells, turns)? else { continue };
            let index = all.iter().position(|parts| !(parts.covered & cells).any());
            let index = index.unwrap_or(all.len());
            all.resize_with(all.len().max(index + 1), Parts::default);
            let Parts { picks, covered, pairs } = &mut all[index];
            (*picks, *covered) = (*picks | Wide::bit(cell), *covered | cells);
            pairs.extend(way.0.iter());
        }
        if all.is_empty() {
            refuse!("these cells would lie elsewhere after the turn; a square or a ring would not");
        }
        let terms = &mut self.terms;
        let mut able = Wide::EMPTY;
        for Parts { picks, pairs, .. } in &all {
            able = able | *picks;
            let mut cells = terms.set(Wide::from_cells(pairs.iter().map(|pair| pair.0)));
            if all.len() > 1 {
                let picks = terms.set(*picks);
                let chosen = terms.and(pick, picks);
                let is_chosen = terms.any(chosen);
                cells = terms.and(cells, is_chosen);
            }
            let cells = terms.and(cells, part);
            state.push(terms, cells, &[Direction::new(pairs.iter().copied())].into());
        }
        let able = terms.set(able);
        let chosen = terms.and(pick, able);
        Ok(terms.any(chosen))
    }
}
