//! A counter that only keeps the score: moves add to it, no test reads it, and every score is one
//! multiple of the mover's lead in it plus something else. It can then be banked as pieces are.
//!
//! A move that would take a counter past 255 is not legal. So each gain must count cells that the
//! move fills, in rules that empty none, or the other way round. That bounds the gains to come.

use plyscope_core::Score;

use super::reduction::{Rule, linear, reads};
use crate::knowledge::Proved;
use crate::model::Model;
use crate::model::flow::Leaf;
use crate::model::state::{EXTRA_TURN, counter_slot};
use crate::model::terms::{Id, Op, Term, Terms};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Points {
    pub(crate) counter: usize,
    /// What a point of the mover's lead adds to every score, in normal play.
    pub(super) worth: Score,
    /// Whether points come with cells that are filled, or else with cells that are emptied.
    pub(super) come_by_filling: bool,
}

impl Points {
    /// The first counter that is such, of those that are read. `None` if none is read.
    pub(super) fn find(
        model: &Model,
        terms: &mut Terms,
        rules: &[Rule<'_>],
        is_read: &[bool],
    ) -> Option<Proved<Self>> {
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
        Ok(Self { counter, worth: worth.unwrap_or(0), come_by_filling: ways[1] })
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
