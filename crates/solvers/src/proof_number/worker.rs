//! The depth-first proof-number search, on one thread.

use plyscope_core::{Monitor, Move};

use super::table::{Record, Table};
use super::{Finding, Guess, Numbers, Prover};

/// Steps between looks at the budget and at what other threads have settled.
const POLL_STEPS: u32 = 8;
/// Only the first move of a plan and one in this many more are in focus. The rest count as guessed,
/// and come in as those are refuted.
const FOCUS: usize = 4;
/// A child's limits exceed its numbers by at least this factor, so that rounding cannot stall it.
const MIN_GROWTH: f32 = 1.01;
/// Numbers are capped here, far enough below the unlimited root's for no sum to reach those.
const MAX_NUMBER: f32 = 1e30;
const UNLIMITED: Numbers = Numbers { proof: f32::INFINITY, disproof: f32::INFINITY };

/// A child in its parent's focus. It keeps its own record, so the search moves on even if the
/// table loses it.
struct Branch<P: Prover> {
    play: Move,
    node: P::Node,
    key: P::Key,
    record: Option<Record<P>>,
    visitors: u16,
}

impl<P: Prover> Branch<P> {
    fn numbers(&self, guess: Guess) -> Numbers {
        match self.record {
            Some(Record { finding: Finding::Open(_, numbers), .. }) => numbers,
            _ => guess.numbers,
        }
    }

    /// Each thread below a child makes it look dearer to the others, which spreads them out.
    fn crowding(&self) -> f32 {
        1.0 + f32::from(self.visitors)
    }
}

/// The child to search next, and how far.
struct Choice {
    branch: usize,
    limits: Numbers,
}

pub(super) struct Worker<'a, P: Prover> {
    prover: &'a P,
    table: &'a Table<P>,
    monitor: &'a Monitor,
    memory: &'a mut P::Memory,
    /// The children in focus of every node on the path.
    branches: Vec<Branch<P>>,
    path: Vec<P::Key>,
    is_parallel: bool,
    /// The search is abandoned at this depth and below.
    abandon_depth: usize,
    steps: u32,
    examined: u64,
    budget: u64,
}

impl<'a, P: Prover> Worker<'a, P> {
    pub(super) fn new(
        prover: &'a P,
        table: &'a Table<P>,
        monitor: &'a Monitor,
        memory: &'a mut P::Memory,
    ) -> Self {
        Self {
            prover,
            table,
            monitor,
            memory,
            branches: Vec::new(),
            path: Vec::new(),
            is_parallel: false,
            abandon_depth: usize::MAX,
            steps: 0,
            examined: 0,
            budget: u64::MAX,
        }
    }

    /// Makes the worker watch for nodes on its path that other threads settle.
    pub(super) fn parallel(self, is_parallel: bool) -> Self {
        Self { is_parallel, ..self }
    }

    /// Makes the worker give up after examining about `budget` nodes.
    pub(super) fn within(self, budget: u64) -> Self {
        Self { budget, ..self }
    }

    /// Searches until the root is settled, the budget is spent or the monitor stops.
    pub(super) fn solve(mut self, root: &P::Node) -> Finding<P> {
        let key = self.prover.key(root);
        let known = self.table.probe(&key).map(|(record, _)| record);
        let record = known.unwrap_or_else(|| self.examine(root, &key));
        let record = self.search(root, &key, record, UNLIMITED);
        self.table.probe(&key).map_or(record, |(stored, _)| stored).finding
    }

    fn examine(&mut self, node: &P::Node, key: &P::Key) -> Record<P> {
        self.examined += 1;
        self.monitor.add_nodes(1);
        let record = Record { finding: self.prover.examine(self.memory, node), work: 1 };
        self.table.store(key, record, 0);
        record
    }

    /// Searches a node until it is settled or one of its numbers reaches its limit.
    fn search(
        &mut self,
        node: &P::Node,
        key: &P::Key,
        mut record: Record<P>,
        limits: Numbers,
    ) -> Record<P> {
        let (first, depth, examined) = (self.branches.len(), self.path.len(), self.examined);
        let arrivals = i16::from(self.is_parallel);
        if self.is_parallel {
            self.table.store(key, record, arrivals);
        }
        self.path.push(*key);
        while let Some(choice) = self.choose(node, &mut record, first, limits) {
            self.poll();
            if self.abandon_depth <= depth {
                break;
            }
            let Branch { node: child, key, record: known, .. } = &self.branches[choice.branch];
            let (child, key) = (child.clone(), *key);
            self.branches[choice.branch].record = Some(match *known {
                Some(known) => self.search(&child, &key, known, choice.limits),
                None => self.examine(&child, &key),
            });
        }
        if self.abandon_depth == depth {
            self.abandon_depth = usize::MAX;
        }
        self.path.pop();
        self.branches.truncate(first);
        let work = u32::try_from(self.examined - examined).unwrap_or(u32::MAX);
        record.work = record.work.saturating_add(work);
        self.table.store(key, record, -arrivals);
        record
    }

    /// Brings `record` up to date with the node's children, and picks the one to search unless the
    /// node is settled or past its limits.
    fn choose(
        &mut self,
        node: &P::Node,
        record: &mut Record<P>,
        first: usize,
        limits: Numbers,
    ) -> Option<Choice> {
        let width = self.focus(node, record, first)?;
        let Finding::Open(plan, numbers) = &mut record.finding else { return None };
        let (mut best, mut least, mut second) = (None, f32::INFINITY, f32::INFINITY);
        *numbers = Numbers { proof: MAX_NUMBER, disproof: 0.0 };
        let mut guesses = self.prover.guesses(plan);
        for (at, guess) in (first..first + width).zip(&mut guesses) {
            let child = self.branches[at].numbers(guess);
            let dearness = (child.disproof * guess.handicap).min(MAX_NUMBER);
            numbers.proof = numbers.proof.min(dearness);
            numbers.disproof += child.proof;
            let cost = dearness * self.branches[at].crowding();
            if cost < least {
                (best, second, least) = (Some((at, child, guess.handicap)), least, cost);
            } else {
                second = second.min(cost);
            }
        }
        let unseen: f32 = guesses.map(|guess| guess.numbers.proof).sum();
        numbers.disproof = (numbers.disproof + unseen).min(MAX_NUMBER);
        if numbers.proof >= limits.proof || numbers.disproof >= limits.disproof {
            return None;
        }
        let (best, child, handicap) = best.expect("each move has a guess");
        let proof = limits.disproof - numbers.disproof + child.proof;
        let rival = second * self.prover.slack() / self.branches[best].crowding();
        let disproof = limits.proof.min(rival) / handicap;
        let limits = Numbers {
            proof: proof.max(child.proof * MIN_GROWTH),
            disproof: disproof.max(child.disproof * MIN_GROWTH),
        };
        Some(Choice { branch: best, limits })
    }

    /// Puts the first few moves of the plan in order from `first` on, with fresh records, and
    /// returns how many. Settled children shorten the plan or settle the node.
    fn focus(&mut self, node: &P::Node, record: &mut Record<P>, first: usize) -> Option<usize> {
        let prover = self.prover;
        'plan: while let Finding::Open(plan, numbers) = record.finding {
            let total = prover.moves(&plan).count();
            if total == 0 {
                record.finding = Finding::Lost(prover.loss(node, &plan));
                break;
            }
            let width = total.min(1 + total.div_ceil(FOCUS));
            for (at, play) in (first..).zip(prover.moves(&plan).take(width)) {
                self.bring_branch(node, play, at);
                let branch = &self.branches[at];
                match branch.record.map(|known| known.finding) {
                    Some(Finding::Lost(proof)) => {
                        let proof = prover.win(self.memory, node, play, &branch.node, proof);
                        record.finding = Finding::Won(proof, Some(play));
                        break 'plan;
                    }
                    Some(Finding::Won(proof, _)) => {
                        let mut rest = plan;
                        prover.refute(&mut rest, play, &branch.node, proof);
                        record.finding = Finding::Open(rest, numbers);
                        continue 'plan;
                    }
                    _ => {}
                }
            }
            return Some(width);
        }
        None
    }

    /// Moves the branch for `play` to `at`, making it if need be, and reads its record.
    fn bring_branch(&mut self, node: &P::Node, play: Move, at: usize) {
        let found = (at..self.branches.len()).find(|&other| self.branches[other].play == play);
        let from = found.unwrap_or_else(|| {
            let node = self.prover.play(node, play);
            let key = self.prover.key(&node);
            self.branches.push(Branch { play, node, key, record: None, visitors: 0 });
            self.branches.len() - 1
        });
        self.branches.swap(at, from);
        let branch = &mut self.branches[at];
        if branch.record.is_none_or(|known| known.is_open())
            && let Some((record, visitors)) = self.table.probe(&branch.key)
        {
            (branch.record, branch.visitors) = (Some(record), visitors);
        }
    }

    fn poll(&mut self) {
        self.steps = self.steps.wrapping_add(1);
        let is_due = self.steps.is_multiple_of(POLL_STEPS);
        // On a large board one step can take long, so the clock is read at each.
        if (is_due && self.examined >= self.budget) || self.monitor.is_stopped() {
            self.abandon_depth = 0;
        } else if is_due && self.is_parallel {
            let is_settled = |key| self.table.probe(key).is_some_and(|(known, _)| !known.is_open());
            let settled = self.path.iter().position(is_settled);
            self.abandon_depth = self.abandon_depth.min(settled.unwrap_or(usize::MAX));
        }
    }
}
