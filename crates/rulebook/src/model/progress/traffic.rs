//! A closer look at the passages that no measure strikes out: where their pieces go, for each
//! choice of the picks.
//!
//! Three more kinds of passage lie on no cycle. Some cannot be taken while the game goes on. Some
//! change the count of pieces, where none changes it back. And some take a piece to a cell from
//! which no chain of moves leads back, as from a pool to the board.

use plyscope_core::bits::{Bits, Wide};
use rustc_hash::FxHashSet;

use super::cells::{Case, Contents, EMPTY, Member, OCCUPIED};
use super::{Passage, Trace, Vertex};
use crate::model::expression::Evaluator;
use crate::model::state::{State, counter_slot};
use crate::model::terms::{BOARD, Id, NONE, Op, ROOT, Term, Terms};
use crate::read::MAX_COUNTERS;

/// The cells that may be worked out in all, which takes some hundredths of a second.
const WORK: usize = 1 << 22;

/// What one choice of the picks does.
#[derive(Default)]
struct Traffic {
    /// Bounds on the pieces gained.
    least: i32,
    most: i32,
    /// A piece may go from the first cell to the second.
    carried: Vec<(usize, usize)>,
    /// Cells that are sure to lose their piece, and to gain one.
    left: Wide,
    reached: Wide,
}

pub(super) struct Inspector<'a, 'e> {
    evaluator: &'a mut Evaluator<'e>,
    position: &'a State,
    passages: &'a [Passage],
    start_pieces: usize,
    work: usize,
    /// The proof holds of positions with at least this many pieces, which play never leaves.
    pub(super) least_pieces: usize,
}

impl<'a, 'e> Inspector<'a, 'e> {
    pub(super) fn new(
        evaluator: &'a mut Evaluator<'e>,
        position: &'a State,
        passages: &'a [Passage],
        start_pieces: usize,
    ) -> Self {
        Self { evaluator, position, passages, start_pieces, work: 0, least_pieces: 0 }
    }

    /// Which passages of a strongly connected part lie on no cycle.
    pub(super) fn strike(&mut self, part: &[&Passage]) -> Option<Vec<bool>> {
        let impossible: Vec<bool> =
            part.iter().map(|passage| self.is_impossible(passage)).collect();
        if impossible.contains(&true) {
            return Some(impossible);
        }
        let traffic: Vec<_> =
            part.iter().map(|passage| self.traffic(passage)).collect::<Option<_>>()?;
        let all = || traffic.iter().flatten();
        let striking = |is_struck: &dyn Fn(&Traffic) -> bool| {
            let struck: Vec<bool> =
                traffic.iter().map(|cases| cases.iter().all(is_struck)).collect();
            struck.contains(&true).then_some(struck)
        };
        match (all().all(|case| case.least >= 0), all().all(|case| case.most <= 0)) {
            // Only those go that no choice of the picks can take.
            (false, false) => striking(&|_| false),
            (true, false) => striking(&|case| case.least > 0),
            (false, true) => striking(&|case| case.most < 0),
            (true, true) => {
                let onward = onward(all());
                striking(&|case| case.reached.cells().any(|cell| (case.left & !onward[cell]).any()))
            }
        }
    }

    fn contents(&self) -> Contents {
        if self.evaluator.parsed.names.neutral.is_empty() { 0b0111 } else { 0b1111 }
    }

    /// What each possible choice does, unless that is too much work, the passage is in a `repeat`,
    /// or it is seen to go both ways.
    fn traffic(&mut self, passage: &Passage) -> Option<Vec<Traffic>> {
        if passage.is_forced_pass {
            return Some(vec![Traffic::default()]);
        }
        let (trace, terms) = (passage.trace.as_ref()?, &self.evaluator.terms);
        let is_pick = |&id: &Id| matches!(terms.term(id), Term::Pick { .. });
        let mut picks: Vec<Id> = trace.inhabited.iter().copied().filter(is_pick).collect();
        picks.sort_unstable();
        let mut open = vec![(Case::new(terms, self.position, self.contents()), ROOT, &picks[..])];
        let mut traffic = Vec::new();
        let mut ways = FxHashSet::default();
        while let Some((mut case, scope, picks)) = open.pop() {
            let mut conditions = trace.inhabited.iter().filter(|&&set| terms.scope(set) == scope);
            let is_possible = conditions.all(|&set| {
                let holds = case.any(set);
                case.assume(holds)
            });
            match picks.split_first() {
                _ if !is_possible => {}
                None => {
                    let found = Traffic::of(&mut case, trace.occupied);
                    // Games that do repeat come here too, and should not be kept long.
                    if found.least < 0 && found.most > 0
                        || ways.contains(&(found.reached, found.left))
                    {
                        return None;
                    }
                    if found.left.any() {
                        ways.insert((found.left, found.reached));
                    }
                    traffic.push(found);
                }
                Some((&pick, later)) => {
                    let &Term::Pick { among, .. } = terms.term(pick) else { return None };
                    for (cell, &member) in case.members(among).iter().enumerate() {
                        if case.simplified(member) != Member::Fixed(false) {
                            let mut picked = case.picked(pick, cell);
                            picked.assume(member);
                            open.push((picked, pick, later));
                        }
                    }
                }
            }
            self.work += case.work();
            if self.work > WORK {
                return None;
            }
        }
        Some(traffic)
    }

    /// Whether the conditions of a move that picks nothing contradict that the game goes on.
    fn is_impossible(&mut self, passage: &Passage) -> bool {
        let Some(trace) = &passage.trace else { return false };
        let terms = &self.evaluator.terms;
        if trace.inhabited.iter().any(|&set| terms.scope(set) != ROOT) {
            return false;
        }
        let given = self.given(passage, trace);
        if given == NONE {
            return true;
        }
        let is_too_few = self.most_pieces(given) < self.start_pieces && self.keeps_pieces();
        if is_too_few {
            self.least_pieces = self.start_pieces;
        }
        is_too_few
    }

    /// The truth that the passage's conditions hold, and that the move before it met no ending.
    fn given(&mut self, passage: &Passage, trace: &Trace) -> Id {
        let evaluator = &mut *self.evaluator;
        let mut given = BOARD;
        for &condition in &trace.inhabited {
            if is_truth(&evaluator.terms, condition) {
                given = evaluator.terms.and(given, condition);
            }
        }
        let Vertex::Turn(player) = passage.from else { return given };
        if self.passages.iter().any(|passage| passage.keeps_turn) {
            return given;
        }
        let mut turned = self.position.clone();
        turned.slots.swap(0, 1);
        for index in 0..MAX_COUNTERS {
            turned.slots.swap(counter_slot(index, false), counter_slot(index, true));
        }
        evaluator.player = player.opponent();
        for ending in &evaluator.parsed.ends {
            let holds = evaluator.value(&ending.body.0, &turned, &Vec::new());
            if let Ok(holds) = holds.and_then(|holds| evaluator.truth(holds)) {
                given = evaluator.terms.without(given, holds);
            }
        }
        given
    }

    /// The most pieces of a position in which `given` holds.
    fn most_pieces(&mut self, given: Id) -> usize {
        let contents = self.contents();
        let terms = &mut self.evaluator.terms;
        let [mut bare, mut inhabited] = [Vec::new(), Vec::new()];
        for (truth, set) in tested_sets(terms, given) {
            if terms.and(given, truth) == NONE {
                bare.push(set);
            } else if terms.is_within(given, truth) {
                inhabited.push(set);
            }
        }
        let mut case = Case::new(terms, self.position, contents);
        for set in bare {
            for &member in case.members(set).iter() {
                if let Member::If(cell, contents) = member {
                    case.possible[cell] &= !contents;
                }
            }
        }
        let has_gap = inhabited.into_iter().any(|set| {
            let members = case.members(set);
            members.iter().all(|&member| {
                matches!(case.simplified(member), Member::Fixed(false) | Member::If(_, EMPTY))
            })
        });
        let room = case.possible.iter().filter(|&&contents| contents & OCCUPIED != 0).count();
        room.saturating_sub(has_gap.into())
    }

    /// Whether no move leaves fewer pieces than there were.
    fn keeps_pieces(&mut self) -> bool {
        self.passages.iter().all(|passage| {
            passage.change[super::EMPTY] <= 0
                || self
                    .traffic(passage)
                    .is_some_and(|cases| cases.iter().all(|case| case.least >= 0))
        })
    }
}

impl Traffic {
    /// `occupied` is the cells that hold a piece after the move.
    fn of(case: &mut Case<'_>, occupied: Id) -> Self {
        let cells = |is_wanted: &dyn Fn(Contents) -> bool| {
            Wide::from_cells(
                (0..case.possible.len()).filter(|&cell| is_wanted(case.possible[cell])),
            )
        };
        let before = cells(&|contents| contents & EMPTY == 0);
        // The cells that may hold a piece or not, until their piece is seen to arrive somewhere.
        let mut unseen = cells(&|contents| contents & EMPTY != 0 && contents != EMPTY);
        let (mut traffic, mut after) = (Self::default(), Wide::EMPTY);
        for (cell, &member) in case.members(occupied).iter().enumerate() {
            match case.simplified(member) {
                Member::Fixed(false) => {}
                Member::Fixed(true) => after = after | Wide::bit(cell),
                Member::If(from, contents)
                    if unseen.has(from) && contents == case.possible[from] & OCCUPIED =>
                {
                    unseen = unseen ^ Wide::bit(from);
                    traffic.carried.extend((from != cell).then_some((from, cell)));
                }
                _ => traffic.most += 1,
            }
        }
        let gained = after.count() as i32 - before.count() as i32;
        traffic.most += gained;
        traffic.least = gained - unseen.count() as i32;
        traffic.left = before & !after;
        traffic.reached = after & !before;
        traffic
    }
}

/// For each cell, those that a piece can come to from it.
fn onward<'a>(traffic: impl Iterator<Item = &'a Traffic>) -> Vec<Wide> {
    let mut onward: Vec<Wide> = (0..Wide::CAPACITY).map(Wide::bit).collect();
    for case in traffic {
        case.carried.iter().for_each(|&(from, to)| onward[from] = onward[from] | Wide::bit(to));
        case.left.cells().for_each(|from| onward[from] = onward[from] | case.reached);
    }
    for through in 0..onward.len() {
        let beyond = onward[through];
        onward
            .iter_mut()
            .filter(|cells| cells.has(through))
            .for_each(|cells| *cells = *cells | beyond);
    }
    onward
}

/// The tests that a set is joined from by `&`, `|`, `^` and `-`, or the sets.
fn operands(terms: &Terms, set: Id) -> Vec<Id> {
    let mut found = vec![set];
    let mut next = 0;
    while let Some(&id) = found.get(next) {
        if let Term::Apply(Op::And | Op::Or | Op::Xor | Op::Without, [a, b, _]) = *terms.term(id) {
            for operand in [a, b] {
                if !found.contains(&operand) {
                    found.push(operand);
                }
            }
        }
        next += 1;
    }
    found.retain(|&id| {
        !matches!(terms.term(id), Term::Apply(Op::And | Op::Or | Op::Xor | Op::Without, _))
    });
    found
}

/// Whether a set is always the whole board or nothing.
fn is_truth(terms: &Terms, set: Id) -> bool {
    operands(terms, set).into_iter().all(|id| {
        id == BOARD || matches!(terms.term(id), Term::Apply(Op::Any | Op::Less | Op::Equal, _))
    })
}

/// Each test within a truth that asks whether a set has a cell, with that set.
fn tested_sets(terms: &Terms, truth: Id) -> Vec<(Id, Id)> {
    let tested = |id| match *terms.term(id) {
        Term::Apply(Op::Any, [set, ..]) => Some((id, set)),
        _ => None,
    };
    operands(terms, truth).into_iter().filter_map(tested).collect()
}
