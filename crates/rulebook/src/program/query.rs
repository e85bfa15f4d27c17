//! Terms of a caller's own, compiled to be evaluated on positions.
#![allow(dead_code)] // Until the search's knowledge asks.
#![allow(unsafe_code)] // It calls generated code.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use super::Word;
use super::code::{Routine, address};
use super::lower::{self, Shape};
use super::rewrite::Rewriter;
use crate::game::Position;
use crate::model::Model;
use crate::model::terms::{Id, Terms};

/// Some terms over the model's position, as the player to move sees it.
#[derive(Debug)]
pub(crate) struct Query<B> {
    terms: Terms,
    results: Vec<Id>,
    routine: Routine,
    width: PhantomData<B>,
}

impl<B: Word> Query<B> {
    /// `terms` has grown from the model's, and no result depends on a pick or a round.
    pub(crate) fn new(model: &Model, terms: &Terms, results: &[Id]) -> Self {
        assert!(model.board.names.len() <= B::CAPACITY);
        let mut terms = terms.clone();
        let mut rewriter = Rewriter::default();
        let results = results.iter().map(|&id| rewriter.rewrite(&mut terms, id)).collect();
        Self { terms, results, routine: Routine::default(), width: PhantomData }
    }

    /// The value of each result. A number is the low 32 bits of its set.
    #[inline(always)]
    pub(crate) fn sets<const N: usize>(&self, position: &Position<B>) -> [B; N] {
        evaluate(&self.routine, &self.terms, &self.results, position)
    }
}

/// Runs a routine that serves these results and no others.
#[inline(always)]
pub(super) fn evaluate<B: Word, const N: usize>(
    routine: &Routine,
    terms: &Terms,
    results: &[Id],
    position: &Position<B>,
) -> [B; N] {
    assert_eq!(N, results.len());
    let mut sets = MaybeUninit::<[B; N]>::uninit();
    let arguments = [address(position), address(sets.as_mut_ptr()), 0, 0];
    // SAFETY: the code reads the position, and writes a whole set for each result.
    unsafe {
        routine.call(arguments, || lower::query(terms, Shape::of::<B>(), results));
        sets.assume_init()
    }
}
