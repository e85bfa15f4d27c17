//! A counter that only keeps the score: moves add to it, no test reads it, and every score is one
//! multiple of the mover's lead in it plus something else. It can then be banked as pieces are.
//!
//! A move that would take a counter past 255 is not legal. So each gain must count cells that the
//! move fills, in rules that empty none, or the other way round. That bounds the gains to come.
//! A store gains only what leaves the pits.

use plyscope_core::Score;
use plyscope_core::bits::Bits;

use super::reduction::{Rule, linear, reads};
use crate::knowledge::Proved;
use crate::model::Model;
use crate::model::flow::Leaf;
use crate::model::seeds::{MAX_CELLS, Seeding};
use crate::model::state::{EXTRA_TURN, SLOTS, counter_slot};
use crate::model::terms::{Id, Op, Term, Terms};
use crate::read::STORE;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Points {
    pub(crate) counter: usize,
    /// What a point of the mover's lead adds to every score, in normal play.
    pub(super) worth: Score,
    pub(super) source: Source,
}

/// What points come with.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    Filling,
    Emptying,
    /// Seeds. No score differs from the lead by more than `each` for every seed in play, and `rest`.
    Pits {
        each: Score,
        rest: Score,
    },
}

impl Points {
    /// The first counter that is such, of those that are read. `None` if none is read.
    pub(super) fn find(
        model: &Model,
        terms: &mut Terms,
        rules: &[Rule<'_>],
        is_read: &[bool],
    ) -> Option<Proved<Self>> {
        if model.parsed.names.has_seeds {
            return model.parsed.names.has_pits.then(|| Self::of_stores(model, terms, rules));
        }
        let counters =
            (0..model.parsed.names.counters.len()).filter(|&at| is_read[counter_slot(at, false)]);
        counters.map(|counter| Self::of(model, terms, rules, counter)).reduce(|first, later| {
            match first {
                Err(reason) => later.or(Err(reason)),
                found => found,
            }
        })
    }

    fn of(model: &Model, terms: &mut Terms, rules: &[Rule<'_>], counter: usize) -> Proved<Self> {
        let slots = [false, true].map(|theirs| counter_slot(counter, theirs));
        let inputs = slots.map(|slot| model.position.slots[slot]);
        let (mut worth, mut ways) = (None, [true; 2]);
        for rule in rules {
            let refusal = || format!("`{}` does not just keep or tell the score", rule.name);
            let mut tests = rule.tests.clone();
            tests.extend(rule.inputs.iter().map(|pair| pair.1));
            for leaf in &rule.leaves {
                tests.extend(
                    (0..EXTRA_TURN).filter(|at| !slots.contains(at)).map(|at| leaf.slots[at]),
                );
            }
            for leaf in &rule.leaves {
                let mut gains = Vec::new();
                for (input, after) in inputs.into_iter().zip(slots.map(|slot| leaf.slots[slot])) {
                    match *terms.term(after) {
                        _ if after == input => {}
                        Term::Apply(Op::Add, [a, b, _]) if a == input => gains.push(b),
                        Term::Apply(Op::Add, [a, b, _]) if b == input => gains.push(a),
                        _ => return Err(refusal()),
                    }
                    let fits = terms.fits_counter(after);
                    tests.retain(|&test| test != fits);
                }
                tests.extend(&gains);
                for (way, by_filling) in ways.iter_mut().zip([false, true]) {
                    *way &= Self::is_bounded(model, terms, leaf, &gains, by_filling);
                }
            }
            let is_in_step = |&score: &Id| {
                linear(terms, inputs, score).is_some_and(|([mine, theirs], _)| {
                    theirs.checked_neg() == Some(mine) && *worth.get_or_insert(mine) == mine
                })
            };
            if !rule.scores.iter().all(is_in_step) || reads(terms, &tests, inputs) {
                return Err(refusal());
            }
            if ways == [false; 2] {
                return Err(format!("`{}` might take it to its limit", rule.name));
            }
        }
        let source = if ways[1] { Source::Filling } else { Source::Emptying };
        Ok(Self { counter, worth: worth.unwrap_or(0), source })
    }

    fn of_stores(model: &Model, terms: &Terms, rules: &[Rule<'_>]) -> Proved<Self> {
        if model.makes_seeds {
            return Err("a move brings in seeds, or sets a store".into());
        }
        let slots = [false, true].map(|theirs| counter_slot(STORE.1, theirs));
        let inputs = slots.map(|slot| model.position.slots[slot]);
        let is_store =
            |id: Id| matches!(terms.term(id), Term::Input { index, .. } if slots.contains(index));
        let (mut worth, mut each, mut rest) = (None, 0, 0);
        for rule in rules {
            let refusal = || format!("`{}` does not just keep or tell the score", rule.name);
            let mut tests = rule.tests.clone();
            tests.extend(rule.inputs.iter().filter(|pair| !is_store(pair.0)).map(|pair| pair.1));
            for leaf in &rule.leaves {
                tests.extend((0..SLOTS).filter(|at| !slots.contains(at)).map(|at| leaf.slots[at]));
            }
            let mut reads_store = false;
            terms.visit(&tests, |id| reads_store |= is_store(id));
            if reads_store {
                return Err(refusal());
            }
            for &score in &rule.scores {
                let ([mine, theirs], _) = linear(terms, inputs, score).ok_or_else(refusal)?;
                if theirs.checked_neg() != Some(mine) || *worth.get_or_insert(mine) != mine {
                    return Err(refusal());
                }
                let mut weights = [0; MAX_CELLS];
                rest = weigh(model, inputs, score, 1, &mut weights).max(rest);
                each =
                    weights.into_iter().map(i64::abs).fold(each, i64::max).max(mine.abs().into());
            }
        }
        let [each, rest] = [each, rest].map(|most| most.min(model.max_score.into()) as Score);
        Ok(Self {
            counter: STORE.1,
            worth: worth.unwrap_or(0),
            source: Source::Pits { each, rest },
        })
    }

    /// Whether a move only fills cells, or else only empties them, and gains no more than it does so.
    fn is_bounded(
        model: &Model,
        terms: &mut Terms,
        leaf: &Leaf,
        gains: &[Id],
        by_filling: bool,
    ) -> bool {
        let mut sets = [model.position.occupied, terms.or(leaf.slots[0], leaf.slots[1])];
        if !by_filling {
            sets.reverse();
        }
        let changed = terms.without(sets[1], sets[0]);
        terms.is_within(sets[0], sets[1])
            && gains.iter().all(|&gain| match *terms.term(gain) {
                Term::Apply(Op::Count, [cells, ..]) => terms.is_within(cells, changed),
                _ => false,
            })
    }
}

/// Adds what a seed on each cell is worth in `factor` times a score, and gives the most that all
/// else but the stores can be.
fn weigh(model: &Model, stores: [Id; 2], score: Id, factor: i64, weights: &mut [i64]) -> i64 {
    let terms = &model.terms;
    let mut part =
        |id: Id, by: Score| weigh(model, stores, id, factor.saturating_mul(by.into()), weights);
    match *terms.term(score) {
        _ if stores.contains(&score) => 0,
        Term::Apply(Op::Add, [a, b, _]) => part(a, 1).saturating_add(part(b, 1)),
        Term::Apply(Op::Subtract, [a, b, _]) => part(a, 1).saturating_add(part(b, -1)),
        Term::Apply(Op::Multiply, [a, b, _]) if let Some(by) = terms.fixed_number(a) => part(b, by),
        Term::Apply(Op::Multiply, [a, b, _]) if let Some(by) = terms.fixed_number(b) => part(a, by),
        Term::Apply(Op::Seeds(Seeding::Count), [_, cells, _])
            if let Some(cells) = terms.fixed_set(cells) =>
        {
            cells.cells().for_each(|cell| weights[cell] = weights[cell].saturating_add(factor));
            0
        }
        _ => {
            let (low, high) = terms.range(score);
            factor.saturating_abs().saturating_mul(i64::from(high).max(-i64::from(low)))
        }
    }
}
