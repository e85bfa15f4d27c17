//! Proves that the moves are to place a stone anywhere so that every group keeps a liberty. Groups
//! have no bound on their size, so such moves cannot be written out as cases.

use std::collections::BTreeSet;
use std::sync::Arc;

use plyscope_core::local::Moves;

use crate::board::Directions;
use crate::model::Model;
use crate::model::flow::Flow;
use crate::model::terms::{BOARD, Id, Op, Term, Terms};

pub(super) fn find(model: &Model) -> Option<Moves> {
    let (names, flow) = (&model.parsed.names, &model.sides[0].moves);
    if names.planes() > 2 || !names.neutral.is_empty() || *flow != model.sides[1].moves {
        return None;
    }
    let branches =
        if let Flow::Fork(branches) = flow { branches } else { std::slice::from_ref(flow) };
    let mut terms = model.terms.clone();
    let found: Option<BTreeSet<_>> =
        branches.iter().map(|branch| placement(model, &mut terms, branch)).collect();
    let (ways, is_impartial) = match &Vec::from_iter(found?)[..] {
        [(0, ways)] => (ways.clone(), false),
        [(0, ways), (1, same)] if ways == same => (ways.clone(), true),
        _ => return None,
    };
    let steps: BTreeSet<(usize, usize)> =
        ways.iter().flat_map(|way| way.0.iter().copied()).collect();
    let pairs =
        steps.iter().filter(|(from, to)| from < to).map(|&(from, to)| [from as u16, to as u16]);
    let is_mutual = steps.iter().all(|&(from, to)| steps.contains(&(to, from)));
    is_mutual.then(|| Moves::Liberties { neighbours: pairs.collect(), is_impartial })
}

/// The plane that the move puts its stone in, and the directions that join groups.
fn placement(model: &Model, terms: &mut Terms, flow: &Flow) -> Option<(usize, Arc<Directions>)> {
    let Flow::Pick(pick, then) = flow else { return None };
    let (mut flow, mut test) = (&**then, BOARD);
    while let Flow::Require(required, then) = flow {
        (flow, test) = (then, terms.and(test, *required));
    }
    let (Flow::Done(leaf), &Term::Pick { among, .. }) = (flow, terms.term(*pick)) else {
        return None;
    };
    let (before, after) = (&model.position.slots, &leaf.slots);
    let plane = (0..2).find(|&plane| {
        after[plane] == terms.or(before[plane], *pick) && after[1 - plane] == before[1 - plane]
    })?;
    let ways = flooded_ways(terms, test, &mut BTreeSet::new())?;
    let empty_before = model.position.empty(terms);
    let empty = terms.without(empty_before, *pick);
    let beside = terms.binary(Op::Step(ways.clone()), empty, crate::model::terms::NONE);
    // Equal sets are one term, but a flood or a truth is known only by how it is written.
    let is_the_rule = [false, true].into_iter().any(|trims_seeds| {
        let [mine, theirs] = [after[0], after[1]].map(|stones| {
            let seeds = if trims_seeds { terms.and(beside, stones) } else { beside };
            let alive = terms.binary(Op::Flood(ways.clone()), seeds, stones);
            terms.without(stones, alive)
        });
        let either = terms.or(mine, theirs);
        let [mine, theirs, either] = [mine, theirs, either].map(|smothered| terms.any(smothered));
        [either, terms.or(mine, theirs)].into_iter().any(|fails| terms.not(fails) == test)
    });
    (is_the_rule && among == empty_before).then_some((plane, ways))
}

/// The directions of some flood within a term.
fn flooded_ways(terms: &Terms, id: Id, seen: &mut BTreeSet<Id>) -> Option<Arc<Directions>> {
    match terms.term(id) {
        Term::Apply(Op::Flood(ways), _) => Some(ways.clone()),
        Term::Apply(_, operands) if seen.insert(id) => {
            operands.iter().find_map(|&operand| flooded_ways(terms, operand, seen))
        }
        _ => None,
    }
}
