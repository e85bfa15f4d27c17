//! What a playout may skip, by what is proved of the rules.

use plyscope_core::bits::Bits;
use rustc_hash::FxHashMap;

use super::plan::{Plan, Plans, Side};
use super::rewrite::Rewriter;
use crate::model::Model;
use crate::model::state::EXTRA_TURN;
use crate::model::terms::{Id, NONE, Op, Term, Terms};
use crate::read::{MAX_COUNTERS, PLANES};

#[derive(Debug)]
pub(super) struct Shortcuts {
    /// How many plies may be played between tests of the endings, or 0.
    pub(super) untested_plies: usize,
    /// Whether both players pick from one set, which each move leaves as it was but for its pick.
    pub(super) picks_without_replacement: bool,
}

impl Shortcuts {
    pub(super) fn find(model: &Model, plans: &mut Plans) -> Self {
        let untested_plies = untested_plies(model, plans);
        let picks_without_replacement = untested_plies > 0 && picks_without_replacement(plans);
        Self { untested_plies, picks_without_replacement }
    }
}

/// The moves are known to be direct, and to take turns.
fn picks_without_replacement(plans: &mut Plans) -> bool {
    let only_move = |side: &Side| {
        let Plan::Batches(batches) = &side.moves else { return None };
        let [batch] = &batches[..] else { return None };
        let branch = plans.branch(side.branches.start);
        let [pick] = branch.picks.as_ref()?[..] else { return None };
        Some((batch.cells, pick, branch.slots))
    };
    let Some(moves) = plans.sides.iter().map(only_move).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let terms = &mut plans.terms;
    moves.iter().all(|&(cells, pick, mut after)| {
        after.swap(0, 1);
        after[PLANES..EXTRA_TURN].rotate_left(MAX_COUNTERS);
        after[EXTRA_TURN] = terms.number(0);
        let inputs = plans.inputs.into_iter().zip(after).filter(|(input, _)| *input != NONE);
        let next = Rewriter::replacing(inputs).rewrite(terms, cells);
        cells == moves[0].0 && next == terms.without(cells, pick)
    })
}

/// How a set or a number may change from one position to a later one.
#[derive(Clone, Copy, Default)]
struct Trend {
    rises: bool,
    falls: bool,
}

impl Trend {
    const ANY: Self = Self { rises: true, falls: true };

    fn or(self, other: Self) -> Self {
        Self { rises: self.rises || other.rises, falls: self.falls || other.falls }
    }

    fn reversed(self) -> Self {
        Self { rises: self.falls, falls: self.rises }
    }
}

/// How many plies a playout leaves untested, or 0 unless the endings last and are dear to test.
fn untested_plies(model: &Model, plans: &mut Plans) -> usize {
    // Moves that are played past the end must be direct, take turns and meet no limit.
    let leaves = Vec::from_iter(model.sides.iter().flat_map(|side| side.moves.leaves()));
    if model.forced_pass
        || model.check_is_of_pieces().is_err()
        || leaves.iter().any(|leaf| leaf.again)
        || plans.has_numbered_moves()
        || plans.sides.iter().any(|side| side.may_pass_limit)
    {
        return 0;
    }
    let mut planes = [Trend::default(); PLANES];
    for leaf in leaves {
        for (plane, (&before, after)) in planes.iter_mut().zip(plans.inputs.iter().zip(leaf.slots))
        {
            let rises = !plans.terms.is_within(after, before);
            *plane = plane.or(Trend { rises, falls: !plans.terms.is_within(before, after) });
        }
    }
    // The other player's moves see the first two planes exchanged.
    let stones = planes[0].or(planes[1]);
    planes[..2].fill(stones);
    let known = plans.inputs.into_iter().zip(planes).filter(|(input, _)| *input != NONE).collect();
    let cells = plans.terms.board.count();
    let mut trends = Trends { terms: &plans.terms, known, cells, is_dear: false };
    let mut tests = plans.sides.iter().flat_map(|side| &side.tests);
    if tests.all(|&test| !trends.of(test).falls) && trends.is_dear { cells / 4 } else { 0 }
}

struct Trends<'a> {
    terms: &'a Terms,
    known: FxHashMap<Id, Trend>,
    cells: usize,
    /// Whether some term costs more than a move.
    is_dear: bool,
}

impl Trends<'_> {
    fn of(&mut self, id: Id) -> Trend {
        if let Some(&known) = self.known.get(&id) {
            return known;
        }
        let trend = match self.terms.term(id) {
            Term::Set(_) | Term::Number(_) => Trend::default(),
            Term::Apply(op, operands) => {
                let [a, b, _] = operands.map(|operand| self.of(operand));
                self.is_dear |= matches!(op, Op::Flood(_) | Op::Largest(_))
                    || matches!(op, Op::Match(_)) && self.cells > u64::CAPACITY;
                match op {
                    Op::And | Op::Or | Op::Any | Op::Add | Op::Count | Op::Largest(_) => a.or(b),
                    Op::Step(_) | Op::Ray(_) | Op::Flood(_) | Op::Match(_) => a.or(b),
                    Op::Without | Op::Subtract => a.or(b.reversed()),
                    Op::Less => a.reversed().or(b),
                    _ => Trend::ANY,
                }
            }
            _ => Trend::ANY,
        };
        self.known.insert(id, trend);
        trend
    }
}
