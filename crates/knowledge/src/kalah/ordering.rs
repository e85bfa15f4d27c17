//! Move ordering: first the move with the best chance of passing the test for what it costs.

use arrayvec::ArrayVec;
use plyscope_core::Score;
use plyscope_core::cpu::Cpu;
use plyscope_rules::kalah::{MAX_PITS, Row, Rule};

use super::network::{Forecast, Network, Task};
use super::tree::{Node, Tree};
use super::{Variant, fitted, weights};
use crate::rough::{chance, exp, ln};
use plyscope_solvers::alpha_beta::Child;

/// Log-odds that stand for certainty.
const SURE: f32 = 12.0;
const MAX_LOOK_AHEAD: u32 = 8;

/// The numbers that steer the ordering, which [`tune`](super::tune) fits. Costs are logarithms.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// How much a move's cost counts against the log of its chance. It is below 1 because a test
    /// that fails costs more than its forecast says.
    pub(super) cost_weight: f32,
    /// Better odds count for a little even when they are long, as a wide margin is quick to prove.
    pub(super) odds_weight: f32,
    /// The part of a child's cost that the table does not save.
    pub(super) unshared: f32,
    /// A node looks ahead if its forecast is dearer than this, and further the dearer it is.
    pub(super) look_from: f32,
    pub(super) plies_a_log_cost: f32,
    /// A child is worth a closer look if it is this near the best in rank, and this dear.
    pub(super) close_ranks: i32,
    pub(super) least_refined: f32,
    /// With log-odds below these every child will be searched, in whatever order.
    pub(super) hopeless: f32,
}

impl Tuning {
    /// What the networks are fitted with, and where the fit of these numbers then starts.
    #[cfg(any(test, feature = "train"))]
    pub(super) const START: Self = Self {
        cost_weight: 0.35,
        odds_weight: 0.05,
        unshared: 0.85,
        look_from: 5.0,
        plies_a_log_cost: 1.0,
        close_ranks: 500,
        least_refined: 1.0,
        hopeless: -3.0,
    };

    /// For Simple-Kalah, where the numbers fitted on Kalah do worse. They were set by hand.
    const SIMPLE: Self = Self {
        cost_weight: 0.35,
        odds_weight: 0.05,
        unshared: 0.85,
        look_from: 4.5,
        plies_a_log_cost: 1.6,
        close_ranks: 400,
        least_refined: 1.0,
        hopeless: -3.0,
    };
}

pub(super) type Children<R> = ArrayVec<Child<Node<R>>, MAX_PITS>;

/// A tree, with forecasts of its tests.
pub(super) struct Guide<R, C> {
    pub(super) tree: Tree<R>,
    pub(super) network: Option<Network>,
    /// The seeds that forecasts take the database to have.
    pub(super) assumed_horizon: u8,
    pub(super) tuning: Tuning,
    /// The nodes that a step of a look-ahead counts as: none, unless a fitter weighs its time.
    pub(super) look_ahead_nodes: u64,
    pub(super) cpu: C,
}

impl<R: Row, C: Cpu> Guide<R, C> {
    pub(super) fn new(tree: Tree<R>, variant: Variant, assumed_horizon: usize, cpu: C) -> Self {
        let (network, assumed_horizon) =
            (weights::of(variant).map(Network::from_bytes), assumed_horizon as u8);
        let tuning = if variant.rule == Rule::Simple { Tuning::SIMPLE } else { fitted::TUNING };
        Self { tree, network, assumed_horizon, tuning, look_ahead_nodes: 0, cpu }
    }

    #[inline(always)]
    pub(super) fn task(&self, node: &Node<R>, threshold: Score) -> Task {
        let seeds = Score::from(node.seeds);
        let need = (threshold + seeds + 1) >> 1;
        Task { need, spare: seeds - need, height: seeds - Score::from(self.assumed_horizon) }
    }

    #[inline(always)]
    pub(super) fn forecast_node(&self, node: &Node<R>, threshold: Score) -> Forecast {
        let task = self.task(node, threshold);
        match &self.network {
            Some(network) => network.forecast(self.cpu, node.board, task),
            None => Forecast::rough(task),
        }
    }

    /// Sets the forecasts of children that the database does not hold.
    #[inline(always)]
    pub(super) fn forecast(&self, children: &mut [Child<Node<R>>], threshold: Score) {
        for child in children {
            if child.node.seeds > self.tree.horizon {
                child.node.forecast = self.forecast_node(&child.node, child.threshold(threshold));
            }
        }
    }

    /// The greatest value that the network gives even odds.
    pub(super) fn likely_value(&self, node: &Node<R>) -> Score {
        if self.network.is_none() {
            return 0;
        }
        let seeds = Score::from(node.seeds);
        let likely = |&value: &Score| self.forecast_node(node, value).log_odds > 0.0;
        (2 - seeds..=seeds).step_by(2).filter(likely).count() as Score * 2 - seeds
    }

    /// Ranks children that have their forecasts. The dearer the node, the further it looks ahead.
    #[inline(always)]
    pub(super) fn order(
        &self,
        node: &Node<R>,
        threshold: Score,
        children: &mut [Child<Node<R>>],
        nodes: &mut u64,
    ) {
        if self.network.is_none() {
            // Extra turns, then gains, then pits near the store.
            for child in children {
                child.rank =
                    8192 * i32::from(child.keeps_turn) + 16 * child.gain + child.play.0 as i32;
            }
            return;
        }
        set_ranks(&self.tuning, children);
        let excess = node.forecast.log_cost - self.tuning.look_from;
        if excess > 0.0 {
            sort_by_rank(children);
            let is_open = children[0].rank - children[1].rank < self.tuning.close_ranks;
            if is_open && log_odds(&children[0]) > self.tuning.hopeless {
                self.refine(
                    children,
                    threshold,
                    MAX_LOOK_AHEAD.min(1 + (excess * self.tuning.plies_a_log_cost) as u32),
                    nodes,
                );
            }
        }
    }

    /// Improves the forecasts and ranks of the children, which are sorted, that may be the best.
    #[inline(always)]
    fn refine(
        &self,
        children: &mut [Child<Node<R>>],
        threshold: Score,
        plies: u32,
        nodes: &mut u64,
    ) {
        let mut best = i32::MIN;
        for child in children {
            if child.rank + self.tuning.close_ranks < best {
                break;
            }
            if child.node.forecast.log_cost > self.tuning.least_refined
                && child.node.seeds > self.tree.horizon
            {
                child.node.forecast = self.look_ahead(
                    &child.node,
                    child.threshold(threshold),
                    plies,
                    &mut Children::new(),
                    nodes,
                );
                set_ranks(&self.tuning, std::slice::from_mut(child));
            }
            best = best.max(child.rank);
        }
    }

    /// A forecast made from those `plies` further on. Leaves in `open` the children that the test
    /// would search, in their order.
    pub(super) fn look_ahead(
        &self,
        node: &Node<R>,
        threshold: Score,
        plies: u32,
        open: &mut Children<R>,
        nodes: &mut u64,
    ) -> Forecast {
        *nodes += self.look_ahead_nodes;
        self.cpu.run(
            #[inline(always)]
            || {
                let mut passed = self.tree.expand(
                    node,
                    threshold,
                    #[inline(always)]
                    |child| open.push(child),
                ) >= threshold;
                if !passed {
                    self.forecast(open, threshold);
                    open.retain(|child| {
                        let wanted = child.threshold(threshold);
                        let bound = self.tree.bounds(&child.node).decide(wanted);
                        passed |= bound.is_some_and(|bound| (bound >= wanted) == child.keeps_turn);
                        bound.is_none()
                    });
                }
                if passed {
                    open.clear();
                    return Forecast { log_odds: SURE, log_cost: 0.0 };
                }
                set_ranks(&self.tuning, open);
                sort_by_rank(open);
                if plies > 1 {
                    self.refine(open, threshold, plies - 1, nodes);
                    sort_by_rank(open);
                }
                // A child is searched if all before it fail, and moves tend to fail together.
                let (mut best, mut cost) = (-SURE, 1.0);
                for child in open.iter() {
                    cost +=
                        self.tuning.unshared * exp(child.node.forecast.log_cost) * chance(-best);
                    best = best.max(log_odds(child));
                }
                Forecast { log_odds: best, log_cost: ln(cost) }
            },
        )
    }
}

/// The log-odds that the move to `child` passes its parent's test.
#[inline(always)]
pub(super) fn log_odds<R>(child: &Child<Node<R>>) -> f32 {
    let own = child.node.forecast.log_odds;
    std::hint::select_unpredictable(child.keeps_turn, own, -own)
}

#[inline(always)]
fn set_ranks<R>(tuning: &Tuning, children: &mut [Child<Node<R>>]) {
    for child in children {
        let odds = log_odds(child);
        let bend = (3.0 - odds.abs()).max(0.0);
        let log_chance = odds.min(0.0) - bend * bend * (1.0 / 13.0);
        let priority = log_chance + tuning.odds_weight * odds
            - tuning.cost_weight * child.node.forecast.log_cost;
        child.rank = (1024.0 * priority) as i32;
    }
}

fn sort_by_rank<R>(children: &mut [Child<Node<R>>]) {
    children.sort_by_key(|child| -child.rank);
}
