//! How the moves will be gone through: which picks are batches and which are loops, what is tested
//! before a loop or a round is entered, and the number of each branch.

use std::ops::Range;

use plyscope_core::bits::Bits;
use rustc_hash::FxHashMap;

use super::batches::{Group, groups};
use super::lower::Shape;
use super::offsets::{Analysis, Reach};
use super::rewrite::Rewriter;
use super::{Layout, MAX_MOVES};
use crate::model::flow::{Flow, Leaf};
use crate::model::state::SLOTS;
use crate::model::terms::{BOARD, Id, NONE, Term, Terms};
use crate::model::{self, Model};

/// Tests ahead only save time, so huge rules do without once they have added so many terms.
const MAX_ADDED_TERMS: usize = 20_000;

/// All that the routines of a game are built from.
#[derive(Debug)]
pub(super) struct Plans {
    pub(super) terms: Terms,
    pub(super) inputs: [Id; SLOTS],
    pub(super) shape: Shape,
    pub(super) layout: Layout,
    /// Just one, if the rules are the same for all players.
    pub(super) sides: Vec<Side>,
    branches: Vec<Branch>,
}

#[derive(Debug)]
pub(super) struct Side {
    pub(super) moves: Plan,
    pub(super) rounds: Vec<Round>,
    /// The numbers of its branches.
    pub(super) branches: Range<u32>,
    /// Whether its moves, or the picks to list them, could be more than the limit.
    pub(super) may_pass_limit: bool,
    /// Of each ending.
    pub(super) tests: Vec<Id>,
}

/// A [`Flow`], as it is run.
#[derive(Debug)]
pub(super) enum Plan {
    Batches(Vec<Batching>),
    /// The cell's number times `weight` goes into the move's code.
    Pick {
        pick: Id,
        among: Id,
        weight: u32,
        /// Sets that together have a cell for each move, if there are such.
        counted: Option<Vec<Id>>,
        then: Box<Plan>,
    },
    Require(Id, Box<Plan>),
    Fork(Vec<Plan>),
    First(Vec<Plan>),
    /// The index of a round, and a value for each of its parameters.
    Round(usize, Vec<Id>),
    /// The number of a branch.
    Done(u32),
}

/// A move for each of some cells, whose code is `base + cell * stride` and the picks before.
#[derive(Debug)]
pub(super) struct Batching {
    pub(super) cells: Id,
    pub(super) base: u32,
    pub(super) stride: u32,
}

#[derive(Debug)]
pub(super) struct Round {
    /// The picks and the inputs of the rounds around it, and then its own inputs.
    pub(super) parameters: Vec<Id>,
    pub(super) body: Plan,
}

/// One way for a move to end.
#[derive(Debug)]
pub(super) struct Branch {
    pub(super) rule: usize,
    /// Its picks, if its moves are direct.
    pub(super) picks: Option<Vec<Id>>,
    pub(super) slots: [Id; SLOTS],
    pub(super) again: bool,
}

impl Plans {
    pub(super) fn new(model: &Model, shape: Shape) -> Self {
        let leaves: usize = model.sides.iter().map(|side| side.moves.leaves().len()).sum();
        let bits = |count: usize| count.next_power_of_two().ilog2();
        let layout = Layout {
            branch_bits: bits(leaves + 1),
            cell_bits: bits(model.board.names.len().max(2)),
        };
        let mut planner = Planner {
            terms: model.terms.clone(),
            term_limit: model.terms.len() + MAX_ADDED_TERMS,
            rewriter: Rewriter::default(),
            layout,
            bound: Vec::new(),
            open: Vec::new(),
            rounds: Vec::new(),
            branches: Vec::new(),
            numbers: FxHashMap::default(),
        };
        let first = &model.sides[0];
        let tests = |side: &model::Side| Vec::from_iter(side.endings.iter().map(|end| end.test));
        let are_alike = model.sides[1..].iter().all(|other| {
            (&first.moves, tests(first), first.least) == (&other.moves, tests(other), other.least)
        });
        let distinct = &model.sides[..if are_alike { 1 } else { model.sides.len() }];
        let sides = distinct.iter().map(|side| planner.side(side)).collect();
        let Planner { terms, branches, .. } = planner;
        Self { terms, inputs: model.position.slots, shape, layout, sides, branches }
    }

    /// Branches are numbered from 1.
    #[inline(always)]
    pub(super) fn branch(&self, number: u32) -> &Branch {
        &self.branches[number as usize - 1]
    }

    pub(super) fn has_numbered_moves(&self) -> bool {
        self.branches.iter().any(|branch| branch.picks.is_none())
    }
}

impl Plan {
    /// The terms that going through the moves reads.
    pub(super) fn terms(&self) -> Vec<Id> {
        match self {
            Self::Batches(batches) => batches.iter().map(|batch| batch.cells).collect(),
            Self::Pick { among: id, then, .. } | Self::Require(id, then) => {
                [vec![*id], then.terms()].concat()
            }
            Self::Fork(plans) | Self::First(plans) => plans.iter().flat_map(Self::terms).collect(),
            Self::Round(_, values) => values.clone(),
            Self::Done(_) => Vec::new(),
        }
    }

    /// A bound on its moves and the picks that it takes together, on a board of so many cells.
    fn most_work(&self, cells: usize) -> usize {
        match self {
            Self::Batches(batches) => batches.len() * cells,
            Self::Done(_) => 1,
            Self::Pick { then, .. } => {
                then.most_work(cells).saturating_add(1).saturating_mul(cells)
            }
            Self::Require(_, then) => then.most_work(cells),
            Self::Fork(plans) | Self::First(plans) => {
                plans.iter().map(|plan| plan.most_work(cells)).fold(0, usize::saturating_add)
            }
            Self::Round(..) => usize::MAX,
        }
    }
}

/// A round that the flow being planned lies in.
struct Open<'a> {
    round: Id,
    index: usize,
    body: &'a Flow,
}

struct Planner<'a> {
    terms: Terms,
    term_limit: usize,
    rewriter: Rewriter,
    layout: Layout,
    /// The picks and the inputs of rounds around the flow being planned.
    bound: Vec<Id>,
    open: Vec<Open<'a>>,
    rounds: Vec<Round>,
    branches: Vec<Branch>,
    numbers: FxHashMap<*const Leaf, u32>,
}

impl<'a> Planner<'a> {
    fn side(&mut self, side: &'a model::Side) -> Side {
        let first = self.branches.len() as u32 + 1;
        let moves = self.plan(&side.moves);
        Side {
            may_pass_limit: moves.most_work(self.terms.board.count()) > MAX_MOVES,
            moves,
            rounds: std::mem::take(&mut self.rounds),
            branches: first..self.branches.len() as u32 + 1,
            tests: side.endings.iter().map(|ending| self.rewrite(ending.test)).collect(),
        }
    }

    fn rewrite(&mut self, id: Id) -> Id {
        self.rewriter.rewrite(&mut self.terms, id)
    }

    fn plan(&mut self, flow: &'a Flow) -> Plan {
        match flow {
            Flow::Pick(pick, then) => self.pick(*pick, then),
            Flow::Require(test, then) => Plan::Require(self.rewrite(*test), self.plan(then).into()),
            Flow::Fork(flows) => Plan::Fork(flows.iter().map(|flow| self.plan(flow)).collect()),
            Flow::First(flows) => Plan::First(flows.iter().map(|flow| self.plan(flow)).collect()),
            Flow::Enter { round, inputs, body } => {
                let index = self.rounds.len();
                let outer = self.bound.len();
                self.bound.extend(inputs.iter().map(|input| input.0));
                self.rounds.push(Round { parameters: self.bound.clone(), body: Plan::Done(0) });
                self.open.push(Open { round: *round, index, body });
                self.rounds[index].body = self.plan(body);
                self.open.pop();
                self.bound.truncate(outer);
                self.round(index, body, inputs)
            }
            Flow::Repeat { round, inputs } => {
                let open = self.open.iter().rfind(|open| open.round == *round);
                let &Open { index, body, .. } = open.expect("a round repeats from within");
                self.round(index, body, inputs)
            }
            Flow::Done(leaf) => Plan::Done(self.branch(leaf, &[])),
        }
    }

    /// Most rounds find nothing to pick, so that is tested before the call.
    fn round(&mut self, index: usize, body: &Flow, inputs: &[(Id, Id)]) -> Plan {
        let value = |parameter: Id| {
            inputs.iter().find(|input| input.0 == parameter).map_or(parameter, |input| input.1)
        };
        let parameters = self.rounds[index].parameters.clone();
        let values = parameters.into_iter().map(|id| self.rewrite(value(id))).collect();
        let can_begin = self.can_begin_round(body, inputs);
        Plan::Require(can_begin, Plan::Round(index, values).into())
    }

    fn can_begin_round(&mut self, body: &Flow, inputs: &[(Id, Id)]) -> Id {
        let test = self.can_begin(body);
        Rewriter::replacing(inputs.iter().copied()).rewrite(&mut self.terms, test)
    }

    /// A truth that holds wherever the flow has a move. It looks no further than the first pick.
    fn can_begin(&mut self, flow: &Flow) -> Id {
        if self.terms.len() > self.term_limit {
            return BOARD;
        }
        match flow {
            Flow::Pick(pick, _) => self.terms.any(self.among(*pick)),
            Flow::Require(test, then) => {
                let rest = self.can_begin(then);
                self.terms.and(*test, rest)
            }
            Flow::Fork(flows) | Flow::First(flows) => flows.iter().fold(NONE, |any, flow| {
                let this = self.can_begin(flow);
                self.terms.or(any, this)
            }),
            Flow::Enter { inputs, body, .. } => self.can_begin_round(body, inputs),
            Flow::Repeat { .. } | Flow::Done(_) => BOARD,
        }
    }

    fn among(&self, pick: Id) -> Id {
        let &Term::Pick { among, .. } = self.terms.term(pick) else {
            unreachable!("a flow picks a pick")
        };
        among
    }

    /// Whether a move's code has room for the picks so far and `more`.
    fn is_direct(&self, more: usize) -> bool {
        self.open.is_empty() && self.layout.shift(self.bound.len() + more) <= u32::BITS
    }

    /// What a cell counts for in a move's code, as the next pick or one after that.
    fn weight(&self, later: usize) -> u32 {
        1_u32.checked_shl(self.layout.shift(self.bound.len() + later)).unwrap_or(0)
    }

    fn pick(&mut self, pick: Id, then: &'a Flow) -> Plan {
        if let Some(groups) = groups(&mut self.terms, pick, then, Reach::Steps)
            && groups.iter().all(|group| self.is_direct(group.picks.len()))
        {
            return self.batches(&groups);
        }
        let mut among = self.among(pick);
        let mut counted = None;
        if !self.terms.is_single(among) && self.terms.len() <= self.term_limit {
            among = match groups(&mut self.terms, pick, then, Reach::Whole).as_deref() {
                // One batch has the order of the loop.
                Some(one @ [Group { picks, repeats: false, .. }])
                    if picks.len() == 1 && then.leaves().len() == 1 && self.is_direct(1) =>
                {
                    return self.batches(one);
                }
                Some(groups) => {
                    counted = Some(self.cells_of(groups));
                    groups.iter().fold(NONE, |all, group| self.terms.or(all, group.cells))
                }
                None => {
                    // A first pick may be of just one piece, for which the loop is faster.
                    if !self.bound.is_empty() {
                        let groups = groups(&mut self.terms, pick, then, Reach::Slides);
                        counted = groups.map(|groups| self.cells_of(&groups));
                    }
                    let can_go_on = self.can_begin(then);
                    let hopeful =
                        Analysis::new(&mut self.terms, pick, Reach::Steps).hopeful(can_go_on);
                    self.terms.and(among, hopeful)
                }
            };
        }
        let weight = self.weight(0);
        self.bound.push(pick);
        let then = self.plan(then).into();
        self.bound.pop();
        Plan::Pick { pick, among: self.rewrite(among), weight, counted, then }
    }

    fn cells_of(&mut self, groups: &[Group<'_>]) -> Vec<Id> {
        groups.iter().map(|group| self.rewrite(group.cells)).collect()
    }

    /// The groups are of one pick or two.
    fn batches(&mut self, groups: &[Group<'_>]) -> Plan {
        let batching = |group: &Group<'_>| {
            let second = if group.picks.len() > 1 { self.weight(1) } else { 0 };
            let branch = self.branch(group.leaf, &group.picks);
            Batching {
                cells: self.rewrite(group.cells),
                base: branch.wrapping_add((group.offset as u32).wrapping_mul(second)),
                stride: self.weight(0) + second,
            }
        };
        Plan::Batches(groups.iter().map(batching).collect())
    }

    /// The number of a leaf, after the picks so far and `more`.
    fn branch(&mut self, leaf: &Leaf, more: &[Id]) -> u32 {
        if let Some(&known) = self.numbers.get(&std::ptr::from_ref(leaf)) {
            return known;
        }
        let picks = self.is_direct(more.len()).then(|| [&self.bound[..], more].concat());
        let slots = leaf.slots.map(|id| self.rewrite(id));
        self.branches.push(Branch { rule: leaf.rule, picks, slots, again: leaf.again });
        let number = self.branches.len() as u32;
        self.numbers.insert(leaf, number);
        number
    }
}
