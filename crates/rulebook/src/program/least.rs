//! Keeps only the moves that leave a number least, as the rule of the longest capture does.

use plyscope_core::Move;
use rustc_hash::FxHashSet;

use super::plan::Plans;
use super::{Formula, Machine, Word};
use crate::game::Position;
use crate::model::Model;
use crate::model::state::EXTRA_TURN;
use crate::model::substitution::Substitution;
use crate::model::terms::NONE;

#[derive(Debug)]
pub(super) struct Least {
    /// For each player.
    numbers: Vec<Formula>,
    /// For each branch, whether it is sure to leave the number as it is.
    keeps: Vec<bool>,
}

impl Least {
    pub(super) fn new(model: &Model, plans: &mut Plans) -> Option<Self> {
        model.parsed.least.as_ref()?;
        let mut keeps = vec![true];
        for (index, side) in model.sides.iter().enumerate().take(plans.sides.len()) {
            for number in plans.sides[index].branches.clone() {
                let (mut after, again) = (plans.branch(number).slots, plans.branch(number).again);
                after[EXTRA_TURN] = plans.terms.number(again.into());
                let pairs = plans.inputs.into_iter().zip(after).filter(|pair| pair.0 != NONE);
                keeps.push(
                    Substitution::new(pairs).image(&mut plans.terms, side.least) == side.least,
                );
            }
        }
        Some(Self {
            numbers: model.sides.iter().map(|side| Formula::new(side.least)).collect(),
            keeps,
        })
    }
}

impl<B: Word> Machine<'_, B> {
    /// Of the moves that change the number, those with equal results become the first of them.
    #[inline(never)]
    pub(super) fn keep_least(&mut self, least: &Least, position: &Position<B>) {
        let (program, lists) = (self.program, &self.frame.lists);
        let branch = |base| program.plans.layout.branch(Move(base)) as usize;
        if lists.batches().iter().all(|batch| least.keeps[branch(batch.base)]) {
            return;
        }
        let number = &least.numbers[position.to_move.index()];
        let (mut kept, mut lowest) = (Vec::new(), i32::MAX);
        self.visit(|legal| {
            let next = match program.is_direct(legal) {
                true => program.play_direct(position, legal, false),
                false => lists.indirect_child(program, position, legal),
            };
            let left = number.number(program, &program.as_last_mover_sees(&next));
            if left < lowest {
                lowest = left;
                kept.clear();
            }
            kept.extend((left == lowest).then_some((legal, next)));
        });
        if kept.len() > 1 && lowest != number.number(program, position) {
            let mut seen = FxHashSet::default();
            kept.retain(|&(_, next)| seen.insert(next));
        }
        self.frame.lists.set_moves(kept.iter().map(|kept| kept.0));
    }
}
