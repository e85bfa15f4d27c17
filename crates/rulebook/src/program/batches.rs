//! Turns loops over cells into operations on whole sets.
//!
//! `pick from in mine; pick to in step(from, up) & empty` need not visit each piece: the pieces that
//! can move are `mine & step(empty, down)`. That works for as long as all that a move reads lies at
//! fixed [offsets](super::offsets) from its first pick.

use plyscope_core::bits::Bits;

use super::offsets::{Analysis, Reach};
use super::rewrite::Rewriter;
use crate::model::flow::{Flow, Leaf};
use crate::model::terms::{Id, NONE, Term, Terms};

/// Past these, following a move's later picks and rounds would cost more than the loop.
const MAX_STEPS: usize = 200;
const MAX_TERMS: usize = 1500;

/// A move for each cell of `cells`, as the first of its picks.
pub(super) struct Group<'a> {
    pub(super) cells: Id,
    /// How many bits the last pick is from the first.
    pub(super) offset: i32,
    pub(super) picks: Vec<Id>,
    pub(super) leaf: &'a Leaf,
    /// Whether the move goes through a `repeat`.
    pub(super) repeats: bool,
}

/// The moves of `Flow::Pick(pick, then)` as groups, if they can be found without a loop.
pub(super) fn groups<'a>(
    terms: &mut Terms,
    pick: Id,
    then: &'a Flow,
    reach: Reach,
) -> Option<Vec<Group<'a>>> {
    let &Term::Pick { among, .. } = terms.term(pick) else { return None };
    let mut gathering = Gathering {
        term_limit: terms.len() + MAX_TERMS,
        steps: 0,
        analysis: Analysis::new(terms, pick, reach),
        reach,
        groups: Vec::new(),
    };
    let path = Path { cells: among, offset: 0, picks: vec![pick], ..Path::START };
    gathering.gather(&path, then)?;
    Some(gathering.groups)
}

/// One way through the flow so far, with every later pick at a fixed offset from the first.
#[derive(Clone)]
struct Path<'a> {
    /// The first picks that get this far.
    cells: Id,
    offset: i32,
    picks: Vec<Id>,
    /// The later picks and the inputs of rounds, as terms over the first pick.
    values: Vec<(Id, Id)>,
    rounds: Vec<(Id, &'a Flow)>,
}

impl Path<'_> {
    const START: Self =
        Self { cells: NONE, offset: 0, picks: Vec::new(), values: Vec::new(), rounds: Vec::new() };

    fn value(&self, terms: &mut Terms, id: Id) -> Id {
        match self.values[..] {
            [] => id,
            _ => Rewriter::replacing(self.values.iter().copied()).rewrite(terms, id),
        }
    }
}

struct Gathering<'t, 'a> {
    analysis: Analysis<'t>,
    reach: Reach,
    steps: usize,
    term_limit: usize,
    groups: Vec<Group<'a>>,
}

impl<'a> Gathering<'_, 'a> {
    fn gather(&mut self, path: &Path<'a>, flow: &'a Flow) -> Option<()> {
        if self.reach != Reach::Steps {
            self.steps += 1;
            if self.steps > MAX_STEPS || self.analysis.terms.len() > self.term_limit {
                return None;
            }
            // A run of jumps ends where the board does.
            if !self.analysis.bound(path.cells).any() {
                return Some(());
            }
        }
        match flow {
            Flow::Done(leaf) => self.groups.push(Group {
                cells: path.cells,
                offset: path.offset,
                picks: path.picks.clone(),
                leaf,
                repeats: !path.rounds.is_empty(),
            }),
            _ if self.reach == Reach::Steps && path.picks.len() > 1 => return None,
            Flow::Require(test, then) => {
                let test = path.value(self.analysis.terms, *test);
                let passing = self.analysis.passing(test)?;
                let cells = self.analysis.terms.and(path.cells, passing);
                self.gather(&Path { cells, ..path.clone() }, then)?;
            }
            Flow::Fork(flows) => flows.iter().try_for_each(|flow| self.gather(path, flow))?,
            Flow::Pick(pick, then) => self.pick(path, *pick, then)?,
            _ if self.reach == Reach::Steps => return None,
            Flow::First(flows) => {
                let mut path = path.clone();
                for flow in flows {
                    let known = self.groups.len();
                    self.gather(&path, flow)?;
                    for group in &self.groups[known..] {
                        path.cells = self.analysis.terms.without(path.cells, group.cells);
                    }
                }
            }
            Flow::Enter { round, inputs, body } => {
                let rounds = [&path.rounds[..], &[(*round, &**body)]].concat();
                self.round(Path { rounds, ..path.clone() }, inputs, body)?;
            }
            Flow::Repeat { round, inputs } => {
                let &(_, body) = path.rounds.iter().rfind(|open| open.0 == *round)?;
                self.round(path.clone(), inputs, body)?;
            }
        }
        Some(())
    }

    fn pick(&mut self, path: &Path<'a>, pick: Id, then: &'a Flow) -> Option<()> {
        let &Term::Pick { among, .. } = self.analysis.terms.term(pick) else { return None };
        if self.reach == Reach::Steps && !matches!(then, Flow::Done(_)) {
            return None;
        }
        let among = path.value(self.analysis.terms, among);
        for (offset, able) in self.analysis.offsets(among)? {
            let cells = self.analysis.terms.and(path.cells, able);
            let mut path = Path { cells, offset, ..path.clone() };
            path.picks.push(pick);
            if self.reach != Reach::Steps {
                path.values.push((pick, self.analysis.cell_at(offset)));
            }
            self.gather(&path, then)?;
        }
        Some(())
    }

    fn round(&mut self, mut path: Path<'a>, inputs: &[(Id, Id)], body: &'a Flow) -> Option<()> {
        let value = |&(input, value): &(Id, Id)| (input, path.value(self.analysis.terms, value));
        let values: Vec<_> = inputs.iter().map(value).collect();
        path.values.extend(values);
        self.gather(&path, body)
    }
}
