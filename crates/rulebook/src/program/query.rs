//! Terms of a caller's own, compiled to be evaluated on positions.
#![allow(dead_code)] // Until the search's knowledge asks.

use super::{Formula, Program, Word, lower};
use crate::game::Position;
use crate::model::Model;
use crate::model::terms::{Id, Terms};

/// Some terms over the model's position, as the player to move sees it.
#[derive(Debug)]
pub(crate) struct Query<B> {
    program: Program<B>,
    formulas: Vec<Formula<B>>,
}

impl<B: Word> Query<B> {
    /// `terms` has grown from the model's, and no result depends on a pick or a round.
    pub(crate) fn new(model: &Model, terms: &Terms, results: &[Id]) -> Self {
        let (program, formulas) = lower::query(model, terms, results);
        Self { program, formulas }
    }

    /// The value of each result. A number is the low 32 bits of its set.
    pub(crate) fn sets<const N: usize>(&self, position: &Position<B>) -> [B; N] {
        assert_eq!(N, self.formulas.len());
        self.program.run(|machine| {
            std::array::from_fn(|index| {
                let (set, number) = machine.evaluate(&self.formulas[index], position, false);
                set | B::from_word(u64::from(number as u32))
            })
        })
    }
}
