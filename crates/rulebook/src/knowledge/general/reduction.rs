//! What a key may leave out: the parts of a position that nothing reads, whose turn it is if the
//! players' rules are the same, and who owns which piece if only the owners' totals count.
//!
//! Those totals stay in the key, unless every score is the same multiple of the mover's lead plus
//! something that the rest of the key tells. The lead is then *banked*: the search counts only what
//! is still to be gained.

use plyscope_core::Score;
use plyscope_core::bits::{Bits, Wide};
use rustc_hash::FxHashSet;

use super::points::Points;
use crate::knowledge::Proved;
use crate::model::Model;
use crate::model::flow::{Flow, Leaf};
use crate::model::state::{EXTRA_TURN, SEEDS, SLOTS};
use crate::model::substitution::Substitution;
use crate::model::terms::{Id, NONE, Op, ROOT, Term, Terms};
use crate::read::{MAX_COUNTERS, PLANES};

#[derive(Clone, Debug)]
pub(crate) struct Reduction {
    pub(super) keeps_side: bool,
    /// For each slot of a position, whether it can bear on a move or an ending.
    pub(super) is_read: [bool; SLOTS],
    pub(crate) owners: Proved<Owners>,
    /// If any counter is read.
    pub(crate) points: Option<Proved<Points>>,
}

/// What is left of who owns which piece.
#[derive(Clone, Debug)]
pub(crate) enum Owners {
    Nothing,
    Totals,
    Banked(Bank),
}

#[derive(Clone, Debug)]
pub(crate) struct Bank {
    /// What a piece of the mover's lead adds to every score, in normal play.
    pub(super) worth: Score,
    /// If pieces are only ever gained, and on empty cells that stay filled: those cells, and the
    /// most that a score differs from the lead.
    pub(super) prospect: Option<(Wide, Score)>,
}

/// The terms of one rule, by what they decide.
#[derive(Default)]
pub(super) struct Rule<'a> {
    pub(super) name: &'a str,
    pub(super) tests: Vec<Id>,
    pub(super) scores: Vec<Id>,
    pub(super) leaves: Vec<&'a Leaf>,
    /// Inputs of rounds, each with a value that it is given.
    pub(super) inputs: Vec<(Id, Id)>,
}

fn rules(model: &Model) -> Vec<Rule<'_>> {
    let mut rules = Vec::new();
    for side in &model.sides {
        let mut open = vec![&side.moves];
        while let Some(flow) = open.pop() {
            if let Flow::Fork(flows) | Flow::First(flows) = flow {
                open.extend(flows.iter().rev());
                continue;
            }
            let mut rule = Rule::default();
            flow.visit(&mut |flow| match flow {
                Flow::Pick(id, _) | Flow::Require(id, _) => rule.tests.push(*id),
                Flow::Enter { inputs, .. } | Flow::Repeat { inputs, .. } => {
                    rule.inputs.extend(inputs)
                }
                Flow::Done(leaf) => {
                    rule.name = &model.parsed.moves[leaf.rule].name;
                    rule.leaves.push(leaf);
                }
                Flow::Fork(_) | Flow::First(_) => {}
            });
            rules.push(rule);
        }
        for (ending, named) in side.endings.iter().zip(&model.parsed.ends) {
            let (tests, scores) = (vec![ending.test], vec![ending.score]);
            rules.push(Rule { name: &named.name, tests, scores, ..Rule::default() });
        }
        rules.push(Rule { name: "least", tests: vec![side.least], ..Rule::default() });
        rules.push(Rule { name: "no-move", scores: vec![side.no_move], ..Rule::default() });
    }
    rules
}

/// The slots that a test or a score reads, now or after any number of moves.
fn read_slots(model: &Model, rules: &[Rule<'_>]) -> [bool; SLOTS] {
    let slots = &model.position.slots;
    let mut open: Vec<Id> =
        rules.iter().flat_map(|rule| rule.tests.iter().chain(&rule.scores)).copied().collect();
    open.extend([slots[0], slots[1], slots[SEEDS]]);
    let mut inputs = FxHashSet::default();
    while !open.is_empty() {
        model.terms.visit(&std::mem::take(&mut open), |id| match *model.terms.term(id) {
            Term::Input { .. } if !inputs.insert(id) => {}
            Term::Input { scope: ROOT, index, .. } => {
                open.extend(
                    rules.iter().flat_map(|rule| &rule.leaves).map(|leaf| leaf.slots[index]),
                );
                // One player's counter is the other's after the turn.
                if (PLANES..EXTRA_TURN).contains(&index) {
                    open.push(slots[PLANES + (index - PLANES + MAX_COUNTERS) % (2 * MAX_COUNTERS)]);
                }
            }
            Term::Input { .. } => {
                let pairs = rules.iter().flat_map(|rule| &rule.inputs);
                open.extend(pairs.filter(|pair| pair.0 == id).map(|pair| pair.1));
            }
            _ => {}
        });
    }
    slots.map(|slot| inputs.contains(&slot))
}

/// Whether any of the terms is made with one of the `totals`.
pub(super) fn reads(terms: &Terms, ids: &[Id], totals: [Id; 2]) -> bool {
    let mut reads = false;
    terms.visit(ids, |id| reads |= totals.contains(&id));
    reads
}

/// A number as multiples of two totals, and the most that the rest can be either way.
pub(super) fn linear(terms: &Terms, totals: [Id; 2], id: Id) -> Option<([Score; 2], Score)> {
    let scaled = |(factors, rest): ([Score; 2], Score), by: Score| {
        let factors = [factors[0].checked_mul(by)?, factors[1].checked_mul(by)?];
        Some((factors, rest.checked_mul(by.checked_abs()?)?))
    };
    match *terms.term(id) {
        _ if totals.contains(&id) => Some((totals.map(|total| (total == id).into()), 0)),
        _ if !reads(terms, &[id], totals) => {
            let (low, high) = terms.range(id);
            Some(([0, 0], high.max(low.checked_neg()?)))
        }
        Term::Apply(ref op @ (Op::Add | Op::Subtract), [a, b, _]) => {
            let (first, rest) = linear(terms, totals, a)?;
            let (second, more) =
                scaled(linear(terms, totals, b)?, if *op == Op::Add { 1 } else { -1 })?;
            let factors = [first[0].checked_add(second[0])?, first[1].checked_add(second[1])?];
            Some((factors, rest.checked_add(more)?))
        }
        Term::Apply(Op::Multiply, [a, b, _]) => match terms.fixed_number(a) {
            Some(by) => scaled(linear(terms, totals, b)?, by),
            None => scaled(linear(terms, totals, a)?, terms.fixed_number(b)?),
        },
        _ => None,
    }
}

impl Reduction {
    pub(crate) fn find(model: &Model, terms: &mut Terms) -> Self {
        let [first, second] = model.pair();
        let rules = rules(model);
        let is_read = read_slots(model, &rules);
        let owners = match model.parsed.names.has_seeds {
            true => Err("the cells hold seeds".into()),
            false => Ownerless::new(model, terms).owners(&rules, &is_read),
        };
        let points = Points::find(model, terms, &rules, &is_read);
        Self { keeps_side: !first.is_like(second), is_read, owners, points }
    }

    pub(super) fn points(&self) -> Option<Points> {
        self.points.as_ref()?.as_ref().ok().copied()
    }
}

/// Rewrites terms as if the mover owned every piece. A term that this leaves as it is does not
/// depend on the owners, but through their totals.
struct Ownerless<'a> {
    model: &'a Model,
    terms: &'a mut Terms,
    /// The number of the mover's pieces, and of the other player's.
    totals: [Id; 2],
    images: Substitution,
}

impl<'a> Ownerless<'a> {
    fn new(model: &'a Model, terms: &'a mut Terms) -> Self {
        let position = &model.position;
        let totals = [false, true].map(|theirs| {
            let pieces = position.pieces(terms, theirs);
            terms.binary(Op::Count, pieces, NONE)
        });
        let planes = [(position.slots[0], position.occupied), (position.slots[1], NONE)];
        let images =
            Substitution::new(planes.into_iter().chain(totals.map(|total| (total, total))));
        Self { model, terms, totals, images }
    }

    fn is_blind(&mut self, id: Id) -> bool {
        self.images.image(self.terms, id) == id
    }

    fn reads_totals(&self, ids: &[Id]) -> bool {
        reads(self.terms, ids, self.totals)
    }

    /// The pieces that each player gains by a move, and those that each loses.
    fn changes(&mut self, leaf: &Leaf) -> [[Id; 2]; 2] {
        let [first, second] = [0, 1].map(|side| {
            let before = self.model.position.pieces(self.terms, side == 1);
            let after = self.terms.without(leaf.slots[side], leaf.slots[1 - side]);
            (self.terms.without(after, before), self.terms.without(before, after))
        });
        [[first.0, second.0], [first.1, second.1]]
    }

    fn owners(&mut self, rules: &[Rule<'_>], is_read: &[bool; SLOTS]) -> Proved<Owners> {
        let refusal = |rule: &Rule<'_>| format!("`{}` depends on them", rule.name);
        let (mut deciding, mut scores) = (Vec::new(), Vec::new());
        for rule in rules {
            let mut ids = rule.tests.clone();
            ids.extend(rule.inputs.iter().map(|pair| pair.1));
            for leaf in &rule.leaves {
                ids.push(self.terms.or(leaf.slots[0], leaf.slots[1]));
                ids.extend((2..EXTRA_TURN).filter(|&at| is_read[at]).map(|at| leaf.slots[at]));
            }
            if !ids.iter().chain(&rule.scores).all(|&id| self.is_blind(id)) {
                return Err(refusal(rule));
            }
            deciding.extend(ids);
            scores.extend(&rule.scores);
        }
        if !self.reads_totals(&deciding) && !self.reads_totals(&scores) {
            return Ok(Owners::Nothing);
        }
        for rule in rules {
            for leaf in &rule.leaves {
                let changes = self.changes(leaf);
                if !changes.as_flattened().iter().all(|&id| self.is_blind(id)) {
                    return Err(refusal(rule));
                }
                deciding.extend(changes.as_flattened());
            }
        }
        let bank = (!self.reads_totals(&deciding)).then(|| self.bank(rules, &scores)).flatten();
        Ok(bank.map_or(Owners::Totals, Owners::Banked))
    }

    fn bank(&mut self, rules: &[Rule<'_>], scores: &[Id]) -> Option<Bank> {
        let sums: Vec<_> = scores
            .iter()
            .map(|&score| linear(self.terms, self.totals, score))
            .collect::<Option<_>>()?;
        let worth = sums[0].0[0];
        sums.iter().all(|sum| sum.0 == [worth, -worth]).then_some(())?;
        let mut prospect = Some((Wide::EMPTY, sums.iter().map(|sum| sum.1).max()?));
        let (occupied, empty) =
            (self.model.position.occupied, self.model.position.empty(self.terms));
        for leaf in rules.iter().flat_map(|rule| &rule.leaves) {
            let [[mine, theirs], lost] = self.changes(leaf);
            let gained = self.terms.or(mine, theirs);
            let filled = self.terms.or(leaf.slots[0], leaf.slots[1]);
            let only_adds = lost == [NONE; 2]
                && self.terms.is_within(gained, empty)
                && self.terms.is_within(occupied, filled);
            prospect = (prospect.filter(|_| only_adds))
                .map(|(cells, rest)| (cells | self.fixed_bound(gained), rest));
        }
        Some(Bank { worth, prospect })
    }

    /// Fixed cells that a set is sure to lie within.
    fn fixed_bound(&mut self, set: Id) -> Wide {
        let mut fixed = Vec::new();
        self.terms
            .visit(&[set], |id| fixed.extend(self.terms.fixed_set(id).map(|cells| (id, cells))));
        let board = self.terms.board;
        fixed.retain(|&(id, _)| self.terms.is_within(set, id));
        fixed.iter().fold(board, |bound, &(_, cells)| bound & cells)
    }
}
