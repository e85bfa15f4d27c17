//! Proves that no position recurs, and that no `repeat` goes on for ever.
//!
//! A measure is a number that a position has, such as its count of empty cells. For each way through
//! a move we keep an upper bound on how each measure changes. A cycle leaves every measure as it
//! was, so where no passage of a strongly connected part raises a measure, no cycle takes a passage
//! that lowers it. Those are struck out until none is left, which is the proof, or none can be.
//! Where no measure serves, [`traffic`] follows the pieces cell by cell.

mod cells;
mod seeds;
mod traffic;

use plyscope_core::Player;
use plyscope_core::bits::Bits;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::seeds::Sowing;
use self::traffic::Inspector;
use super::expression::Evaluator;
use super::state::{SLOTS, State, counter_slot};
use super::terms::{Id, NONE, Op, Sort, Term, Terms};
use crate::board::HEADINGS;
use crate::read::{MAX_COUNTERS, PLANES};

// The measures. A distance is the sum, over one player's pieces, of one more than the way left to
// go in one heading. Each later measure comes twice, the second time negated.
const OCCUPIED: usize = 0;
const EMPTY: usize = 1;
/// The seeds on the board, and how far they all have yet to be sown.
const SEEDS: usize = 2;
const SOWINGS: usize = 3;
const DISTANCES: usize = 4;
const COUNTERS: usize = DISTANCES + 2 * HEADINGS.len();
const MARKS: usize = COUNTERS + 2 * 2 * MAX_COUNTERS;
/// The last inputs of a round, which are its variables.
const VARIABLES: usize = MARKS + 2 * PLANES;
const MEASURES: usize = VARIABLES + 2 * 8;

/// No bound is known. Sums of fewer than a thousand changes keep it far above zero.
const UNKNOWN: i64 = 1 << 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Vertex {
    Turn(Player),
    Round(usize),
}

#[derive(Clone, Debug)]
pub(super) struct Passage {
    from: Vertex,
    to: Vertex,
    change: [i64; MEASURES],
    is_forced_pass: bool,
    /// Whether it ends a move after which the same player moves.
    keeps_turn: bool,
    /// A passage has one if it is a whole move.
    trace: Option<Trace>,
}

#[derive(Clone, Debug)]
struct Trace {
    /// Its picks and conditions, and other sets that are sure to have a cell.
    inhabited: Vec<Id>,
    /// The cells that hold a piece after it.
    occupied: Id,
}

impl Passage {
    pub(super) fn forced_pass(player: Player, next: Player) -> Self {
        let (from, to) = (Vertex::Turn(player), Vertex::Turn(next));
        Self {
            from,
            to,
            change: [0; MEASURES],
            is_forced_pass: true,
            keeps_turn: false,
            trace: None,
        }
    }

    /// If no position can recur, the fewest pieces that one must have for the proof to hold. That
    /// is 0, or else the number at the start, where no move leaves fewer.
    pub(super) fn prove_finite(
        passages: &[Self],
        evaluator: &mut Evaluator<'_>,
        position: &State,
        start: &[Id; SLOTS],
    ) -> Option<usize> {
        let [mine, theirs] = [0, 1].map(|plane| evaluator.terms.fixed_set(start[plane]));
        let pieces = mine.zip(theirs).map_or(0, |(mine, theirs)| (mine | theirs).count());
        let is_plain = evaluator.players() == 2 && !evaluator.parsed.names.has_seeds;
        let mut inspector = Inspector::new(evaluator, position, passages, pieces);
        let may_recur = may_cycle(passages.iter().collect(), &mut |part| {
            is_plain.then(|| inspector.strike(part))?
        });
        (!may_recur).then_some(inspector.least_pieces)
    }

    pub(super) fn may_repeat_for_ever(passages: &[Self]) -> bool {
        may_cycle(
            passages.iter().filter(|passage| matches!(passage.to, Vertex::Round(_))).collect(),
            &mut |_| None,
        )
    }
}

/// Marks the passages of a strongly connected part that lie on no cycle, if it finds any.
type Striker<'a> = dyn FnMut(&[&Passage]) -> Option<Vec<bool>> + 'a;

fn may_cycle(mut passages: Vec<&Passage>, last_resort: &mut Striker<'_>) -> bool {
    while let Some(seed) = passages.first().map(|passage| passage.from) {
        let onward = reach(seed, passages.iter().map(|passage| (passage.from, passage.to)));
        let back = reach(seed, passages.iter().map(|passage| (passage.to, passage.from)));
        let inside = |vertex| onward.contains(&vertex) && back.contains(&vertex);
        let mut part: Vec<&Passage> =
            passages.extract_if(.., |passage| inside(passage.from)).collect();
        part.retain(|passage| inside(passage.to));
        // A player must pass only when the other can move.
        if part.iter().all(|passage| passage.is_forced_pass) {
            continue;
        }
        let falls = |&measure: &usize| {
            part.iter().all(|passage| passage.change[measure] <= 0)
                && part.iter().any(|passage| passage.change[measure] < 0)
        };
        let lowering =
            |measure: usize| part.iter().map(|passage| passage.change[measure] < 0).collect();
        let struck = (0..MEASURES).find(falls).map(lowering).or_else(|| last_resort(&part));
        let Some(struck) = struck else { return true };
        passages.extend(part.into_iter().zip(struck).filter(|pair| !pair.1).map(|pair| pair.0));
    }
    false
}

fn reach(seed: Vertex, edges: impl Iterator<Item = (Vertex, Vertex)>) -> FxHashSet<Vertex> {
    let mut next: FxHashMap<Vertex, Vec<Vertex>> = FxHashMap::default();
    edges.for_each(|(from, to)| next.entry(from).or_default().push(to));
    let (mut reached, mut open) = (FxHashSet::default(), vec![seed]);
    while let Some(vertex) = open.pop() {
        reached.insert(vertex);
        open.extend(next.remove(&vertex).unwrap_or_default());
    }
    reached
}

/// A passage in the making.
#[derive(Clone)]
pub(super) struct Progress {
    from: Vertex,
    start: [Id; SLOTS],
    change: [i64; MEASURES],
    /// Sets that are sure to have a cell.
    inhabited: Vec<Id>,
}

impl Progress {
    pub(super) fn new(from: Vertex, state: &State) -> Self {
        Self { from, start: state.slots, change: [0; MEASURES], inhabited: Vec::new() }
    }

    /// Notes that a set has a cell, and so have the sets that it must have come from.
    pub(super) fn learn(&mut self, terms: &Terms, set: Id) {
        if self.inhabited.contains(&set) {
            return;
        }
        self.inhabited.push(set);
        match *terms.term(set) {
            Term::Apply(Op::And | Op::Flood(_), [a, b, _]) => {
                [a, b].into_iter().for_each(|id| self.learn(terms, id))
            }
            Term::Apply(
                Op::Any | Op::Without | Op::Step(_) | Op::Steps(_) | Op::Ray(_) | Op::Match(_),
                [source, ..],
            )
            | Term::Pick { among: source, .. } => self.learn(terms, source),
            _ => {}
        }
    }

    /// Whether two sets are sure to share a cell.
    fn meet(&self, terms: &mut Terms, a: Id, b: Id) -> bool {
        let both = terms.and(a, b);
        terms.fixed_set(both).is_some_and(Bits::any)
            || self.inhabited.iter().any(|&set| terms.is_within(set, both))
    }

    /// The most cells that two sets can share.
    fn most_shared(terms: &mut Terms, a: Id, b: Id) -> i64 {
        match terms.and(a, b) {
            NONE => 0,
            both if terms.is_single(both) => 1,
            _ => UNKNOWN,
        }
    }

    fn distances(&mut self, player: Player) -> &mut [i64] {
        &mut self.change[DISTANCES + player.index() * HEADINGS.len()..][..HEADINGS.len()]
    }

    pub(super) fn put(
        &mut self,
        evaluator: &mut Evaluator<'_>,
        state: &State,
        cells: Id,
        contents: usize,
    ) {
        let terms = &mut evaluator.terms;
        let empty = state.empty(terms);
        self.change[OCCUPIED] += Self::most_shared(terms, cells, empty);
        self.change[EMPTY] -= i64::from(self.meet(terms, cells, empty));
        let theirs = contents & 1 == 0;
        let own = state.pieces(terms, theirs);
        if contents & 3 != 3 && !terms.is_within(cells, own) {
            self.distances(evaluator.camp(theirs)).fill(UNKNOWN);
        }
    }

    pub(super) fn remove(&mut self, terms: &mut Terms, state: &State, cells: Id) {
        let occupied = state.occupied;
        self.change[OCCUPIED] -= i64::from(self.meet(terms, cells, occupied));
        self.change[EMPTY] += Self::most_shared(terms, cells, occupied);
    }

    pub(super) fn flip(&mut self) {
        self.change[DISTANCES..COUNTERS].fill(UNKNOWN);
    }

    pub(super) fn push(&mut self) {
        self.change[EMPTY] = UNKNOWN;
        self.flip();
    }

    pub(super) fn carry(&mut self, evaluator: &mut Evaluator<'_>, state: &State, from: Id, to: Id) {
        let drift = drift(evaluator, to, from, &mut FxHashMap::default());
        let camps = [false, true].map(|theirs| evaluator.camp(theirs));
        let terms = &mut evaluator.terms;
        let (occupied, empty) = (state.occupied, state.empty(terms));
        let victims = terms.without(occupied, from);
        self.change[OCCUPIED] -= i64::from(self.meet(terms, to, victims));
        self.change[EMPTY] += i64::from(!self.meet(terms, to, empty));
        for theirs in [false, true] {
            let own = state.pieces(terms, theirs);
            if terms.and(from, own) == NONE {
                continue;
            }
            let is_sure = self.meet(terms, from, own);
            let player = camps[usize::from(theirs)];
            for (change, gained) in self.distances(player).iter_mut().zip(drift) {
                *change += if gained < 0 { UNKNOWN } else { -i64::from(is_sure && gained > 0) };
            }
        }
    }

    /// The passage that ends here. `carried` is a round's inputs with their next values.
    pub(super) fn arrive(
        &self,
        evaluator: &mut Evaluator<'_>,
        state: &State,
        to: Vertex,
        carried: &[(Id, Id)],
    ) -> Passage {
        let camps = [false, true].map(|theirs| evaluator.camp(theirs));
        let terms = &mut evaluator.terms;
        let mut change = self.change;
        let mut note = |measure: usize, old: Id, new: Id| {
            change[measure..measure + 2].copy_from_slice(&self.growth(terms, old, new));
        };
        for index in 0..MAX_COUNTERS {
            for theirs in [false, true] {
                let (slot, player) =
                    (counter_slot(index, theirs), camps[usize::from(theirs)].index());
                note(COUNTERS + 2 * (2 * index + player), self.start[slot], state.slots[slot]);
            }
        }
        for plane in evaluator.parsed.names.piece_planes()..PLANES {
            note(MARKS + 2 * plane, self.start[plane], state.slots[plane]);
        }
        for (measure, &(old, new)) in (VARIABLES..MEASURES).step_by(2).zip(carried.iter().rev()) {
            note(measure, old, new);
        }
        // The measures of variables serve only a round that leads straight back to itself.
        if self.from != to || carried.is_empty() {
            change[VARIABLES..].fill(UNKNOWN);
        }
        let is_whole = matches!((self.from, to), (Vertex::Turn(_), Vertex::Turn(_)));
        let trace =
            is_whole.then(|| Trace { inhabited: self.inhabited.clone(), occupied: state.occupied });
        let keeps_turn = to == Vertex::Turn(evaluator.player);
        Passage { from: self.from, to, change, is_forced_pass: false, keeps_turn, trace }
    }

    /// Upper bounds on how much a counter or the size of a set rises, and on how much it falls.
    fn growth(&self, terms: &mut Terms, old: Id, new: Id) -> [i64; 2] {
        let bound =
            |terms: &Terms, id| [i64::from(terms.range(id).1), -i64::from(terms.range(id).0)];
        let sum = |a: [i64; 2], b: [i64; 2]| [a[0] + b[0], a[1] + b[1]];
        match (terms.range(old), terms.term(new).clone()) {
            _ if old == new => [0, 0],
            _ if matches!(terms.term(old), Term::Input { sort: Sort::Seeds, .. }) => [UNKNOWN; 2],
            ((0, 0), _) => {
                let (gained, lost) = (terms.without(new, old), terms.without(old, new));
                [(gained, lost), (lost, gained)].map(|(added, taken)| match added {
                    NONE => -i64::from(self.meet(terms, taken, taken)),
                    _ => UNKNOWN,
                })
            }
            // A number without limits could count for ever.
            ((i32::MIN, _), _) => [UNKNOWN; 2],
            (_, Term::Apply(Op::Add, [a, b, _])) => {
                let (base, added) =
                    if terms.fixed_number(a).is_some() || b == old { (b, a) } else { (a, b) };
                sum(self.growth(terms, old, base), bound(terms, added))
            }
            (_, Term::Apply(Op::Subtract, [base, taken, _])) => {
                let [rise, fall] = bound(terms, taken);
                sum(self.growth(terms, old, base), [fall, rise])
            }
            _ => [UNKNOWN; 2],
        }
    }
}

/// For each heading, a lower bound on how far beyond `origin` every cell of `set` lies.
fn drift(
    evaluator: &Evaluator<'_>,
    set: Id,
    origin: Id,
    known: &mut FxHashMap<Id, [i64; 8]>,
) -> [i64; 8] {
    let Some(points) = &evaluator.board.points else { return [-UNKNOWN; 8] };
    if let Some(&drift) = known.get(&set) {
        return drift;
    }
    let mut of = |id| drift(evaluator, id, origin, known);
    let mix =
        |a: [i64; 8], b: [i64; 8], by: fn(i64, i64) -> i64| std::array::from_fn(|i| by(a[i], b[i]));
    let drift = match *evaluator.terms.term(set) {
        _ if set == origin => [0; 8],
        Term::Pick { among: source, .. } | Term::Apply(Op::Without, [source, ..]) => of(source),
        Term::Apply(Op::And, [a, b, _]) => mix(of(a), of(b), i64::max),
        Term::Apply(Op::Or, [a, b, _]) => mix(of(a), of(b), i64::min),
        Term::Apply(ref op @ (Op::Step(ref ways) | Op::Ray(ref ways)), [source, ..]) => {
            let least = HEADINGS.map(|(down, right)| {
                let pairs = ways.iter().flat_map(|way| way.0.iter());
                let gains = pairs.map(|&(a, b)| {
                    (points[b].0 - points[a].0) * down + (points[b].1 - points[a].1) * right
                });
                match gains.min().unwrap_or(1) {
                    ..0 if matches!(op, Op::Ray(_)) => -UNKNOWN,
                    least => least.into(),
                }
            });
            mix(of(source), least, |a, b| a + b)
        }
        _ => [-UNKNOWN; 8],
    };
    known.insert(set, drift);
    drift
}
