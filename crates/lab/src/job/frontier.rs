//! Planning a split solve: which question to ask of the root, and which tests to hand out for it.

use std::sync::Arc;

use plyscope_catalog::{AnyGame, AnyPosition};
use plyscope_core::{Game, Monitor, Move, Result, Score};
use plyscope_solvers::{Bounds, Solver};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::attempt::{Answer, Test};
use super::need::{Question, most_needed};
use super::tree::{Edge, ROOT, Tree, threshold_across};
use crate::Split;

/// After this many thresholds the next ones halve the range, as stepping is getting nowhere.
const STEPPED_THRESHOLDS: usize = 12;
/// A budget is what a core has spent so far, over this.
const SHARDS_A_CORE: u64 = 8;
/// Until that is more, the cores' budgets add up to this many nodes.
const FIRST_BUDGETS: u64 = 64_000_000;
/// A budget is this many times smaller while cores are idle.
const HASTE: u64 = 4;
/// Below this, setting up a shard's tables would be much of its time.
const LEAST_BUDGET: u64 = 1_000_000;

/// Where a solve stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stage {
    /// The root's value is proven to be at least this.
    pub lower: Score,
    /// The root's value is proven to be at most this.
    pub upper: Score,
    /// In the last round, the best move that a single search would name.
    pub best_move: Option<String>,
    /// What the root is being tested for.
    pub threshold: Score,
    /// How many thresholds have been settled since the first ones.
    pub settled: usize,
}

/// What is proven of the top of a game tree, and what to ask next.
pub struct Frontier {
    /// It only guesses, orders the root's moves and gives static bounds.
    solver: Arc<Solver<AnyGame>>,
    root: AnyPosition,
    split: Split,
    tree: Tree,
    pub stage: Stage,
    /// The root's moves in the order in which one is named best, once the value is known.
    candidates: Option<Vec<Move>>,
    /// The tests that are out, by their shards.
    running: FxHashMap<usize, Question>,
    /// The nodes of the shards that have answered.
    spent: u64,
}

impl Stage {
    /// What is proven of the root's value.
    pub fn bounds(&self) -> Bounds {
        Bounds { lower: self.lower, upper: self.upper }
    }
}

impl Frontier {
    /// Knows no more than the stage of the `last` round, if there was one.
    pub fn new(
        solver: Arc<Solver<AnyGame>>,
        root: AnyPosition,
        split: Split,
        last: Option<Stage>,
        monitor: &Monitor,
    ) -> Result<Self> {
        let stage = last.unwrap_or_else(|| {
            let (Bounds { lower, upper }, threshold) =
                (solver.known(&root), solver.guess(&root, monitor));
            Stage { lower, upper, best_move: None, threshold, settled: 0 }
        });
        monitor.check()?;
        let mut tree = Tree::new(solver.game().clone(), root.clone());
        tree.prove(ROOT, stage.bounds(), stage.threshold)?;
        let running = FxHashMap::default();
        Ok(Self { solver, root, split, tree, stage, candidates: None, running, spent: 0 })
    }

    /// Notes that `shard` has been given this test.
    pub fn hand_out(&mut self, shard: usize, test: &Test) -> Result<()> {
        self.running.insert(shard, (self.tree.tested(test)?, test.threshold));
        Ok(())
    }

    /// Takes in a shard's answer, which took `nodes`.
    pub fn learn(&mut self, shard: usize, test: &Test, answer: &Answer, nodes: u64) -> Result<()> {
        self.running.remove(&shard);
        self.spent = self.spent.saturating_add(nodes);
        self.tree.learn(test, answer)
    }

    /// Tests for those of `cores` that are free, or `None` once the value and a best move are known.
    pub fn plan(&mut self, cores: usize, monitor: &Monitor) -> Result<Option<Vec<Test>>> {
        let Some(question) = self.question(monitor)? else { return Ok(None) };
        let mut asked: FxHashSet<Question> = self.running.values().copied().collect();
        let free = cores.saturating_sub(self.running.len());
        let needed = most_needed(&self.tree, question);
        let new: Vec<_> = needed.filter(|&question| asked.insert(question)).take(free).collect();
        let budget = self.split.shard_nodes.or_else(|| self.budget(cores, new.len() < free));
        let test = |(node, threshold)| Test { moves: self.tree.line(node), threshold, budget };
        Ok(Some(new.into_iter().map(test).collect()))
    }

    /// Each split costs nodes, so a budget is as large as it can be without being waited for.
    fn budget(&self, cores: usize, some_are_idle: bool) -> Option<u64> {
        let share = (self.spent / SHARDS_A_CORE).max(FIRST_BUDGETS) / cores as u64;
        let budget = if some_are_idle { share / HASTE } else { share };
        (cores > 1).then_some(budget.max(LEAST_BUDGET))
    }

    /// The question that a single search would be working on.
    fn question(&mut self, monitor: &Monitor) -> Result<Option<Question>> {
        let (stage, bounds) = (&mut self.stage, self.tree.nodes[ROOT].bounds);
        (stage.lower, stage.upper) = (bounds.lower, bounds.upper);
        if let Some(value) = bounds.value() {
            return self.choose(value, monitor);
        }
        let mut firsts = self.split.first_thresholds.iter().copied();
        let first = firsts.find(|&first| bounds.decide(first).is_none());
        if first.is_none() && bounds.decide(stage.threshold).is_some() {
            stage.settled += 1;
            if stage.settled >= STEPPED_THRESHOLDS {
                stage.threshold = bounds.lower.midpoint(bounds.upper + 1);
            }
            stage.threshold = stage.threshold.clamp(bounds.lower + 1, bounds.upper);
        }
        Ok(Some((ROOT, first.unwrap_or(stage.threshold))))
    }

    /// Names the first of the solver's candidates that reaches `value`, or else gives the question
    /// that it waits for. So the move does not depend on what earlier tests happened to prove.
    fn choose(&mut self, value: Score, monitor: &Monitor) -> Result<Option<Question>> {
        let Self { solver, root, tree, .. } = self;
        let candidates = match &mut self.candidates {
            Some(known) => known,
            unknown => unknown.insert(solver.ordered_moves(root, value, monitor)?),
        };
        let game = solver.game();
        for &legal in &*candidates {
            let (name, next) = (game.move_name(root, legal), game.play(root, legal));
            let keeps_turn = game.to_move(&next) == game.to_move(root);
            let node = tree.node(&next, &Arc::default(), Some(&name));
            let wanted = threshold_across(keeps_turn, value);
            tree.prove(node, solver.known(&next), wanted)?;
            match tree.move_bounds(Edge { node, keeps_turn }).decide(value) {
                None => return Ok(Some((node, wanted))),
                Some(bound) if bound < value => {}
                Some(_) => {
                    self.stage.best_move = Some(name);
                    break;
                }
            }
        }
        Ok(None)
    }
}
