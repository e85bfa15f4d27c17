//! Terms that have the same value and cost less.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::board::Directions;
use crate::model::terms::{Id, NONE, Op, Term, Terms};

/// Rewrites terms from the bottom up, each once.
#[derive(Default)]
pub(super) struct Rewriter(FxHashMap<Id, Id>);

impl Rewriter {
    /// One that also puts the second of each pair in place of the first.
    pub(super) fn replacing(pairs: impl IntoIterator<Item = (Id, Id)>) -> Self {
        Self(pairs.into_iter().collect())
    }

    pub(super) fn rewrite(&mut self, terms: &mut Terms, id: Id) -> Id {
        if let Some(&known) = self.0.get(&id) {
            return known;
        }
        let Term::Apply(op, operands) = terms.term(id).clone() else { return id };
        let rewritten @ [a, b, _] = operands.map(|operand| self.rewrite(terms, operand));
        let cheaper = match op {
            Op::And => flank(terms, a, b).or_else(|| flank(terms, b, a)),
            Op::Any => meeting(terms, a).map(|cells| terms.any(cells)),
            _ => None,
        };
        let result = match cheaper {
            Some(cheaper) => cheaper,
            None if rewritten == operands => id,
            None => terms.apply(op, rewritten),
        };
        self.0.insert(id, result);
        result
    }
}

/// `ray & through`, where the ray goes from `from` in one direction through `through`.
struct Slide {
    ray: Id,
    ways: Arc<Directions>,
    from: Id,
    through: Id,
}

fn slide(terms: &Terms, id: Id) -> Option<Slide> {
    let &Term::Apply(Op::And, [a, b, _]) = terms.term(id) else { return None };
    [(a, b), (b, a)].into_iter().find_map(|(ray, within)| match *terms.term(ray) {
        Term::Apply(Op::Ray(ref ways), [from, through, _]) if through == within => {
            (ways.len() == 1).then(|| Slide { ray, ways: ways.clone(), from, through })
        }
        _ => None,
    })
}

fn are_opposite(ways: &Directions, others: &Directions) -> bool {
    ways.len() == others.len() && ways.iter().all(|way| others.contains(&way.reversed()))
}

/// The run from one cell meets the runs back from some ends just if the cell that stops it is one
/// of the ends. So a custodial capture needs no slide of a whole set.
fn flank(terms: &mut Terms, run: Id, runs_back: Id) -> Option<Id> {
    let out = slide(terms, run)?;
    let back = slide(terms, runs_back)?;
    if !terms.is_single(out.from)
        || out.through != back.through
        || !are_opposite(&out.ways, &back.ways)
        || terms.and(back.from, back.through) != NONE
    {
        return None;
    }
    let end = terms.and(out.ray, back.from);
    let is_closed = terms.any(end);
    Some(terms.and(run, is_closed))
}

/// For the groups that two floods share, a set that is empty just when they are and that takes one
/// flood less: the groups of the first that hold a seed of the second.
fn meeting(terms: &mut Terms, shared: Id) -> Option<Id> {
    let &Term::Apply(Op::And, [a, b, _]) = terms.term(shared) else { return None };
    let (groups, seeds) = [(a, b), (b, a)].into_iter().find_map(|(groups, flood)| {
        let Term::Apply(Op::Flood(ways), [seeds, within, _]) = terms.term(flood) else {
            return None;
        };
        (are_opposite(ways, ways) && are_groups(terms, groups, *within, ways))
            .then_some((groups, *seeds))
    })?;
    Some(terms.and(groups, seeds))
}

/// Whether a set is sure to be some whole groups of `within`.
fn are_groups(terms: &Terms, id: Id, within: Id, ways: &Arc<Directions>) -> bool {
    let is_flood = |id: Id| matches!(terms.term(id), Term::Apply(Op::Flood(of), [_, set, _]) if (of, *set) == (ways, within));
    match *terms.term(id) {
        Term::Apply(Op::And, [a, b, _]) => is_flood(a) && is_flood(b),
        _ => is_flood(id),
    }
}
