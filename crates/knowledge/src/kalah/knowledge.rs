//! Kalah as a plug-in of the generic search.

use plyscope_core::cpu::Cpu;
use plyscope_core::{Monitor, Score};
use plyscope_rules::kalah::{Position, Row};

use super::ordering::Guide;
use super::tree::Node;
use plyscope_solvers::Bounds;
use plyscope_solvers::alpha_beta::{Child, Knowledge};

/// A test that is forecast to be cheaper than this is sooner done again than fetched from the table.
const MIN_STORED_LOG_COST: f32 = 1.7;
/// Forecasts can be wrong, and a search that goes long without the table grows exponentially.
const MAX_UNSTORED_PLIES: u8 = 4;
/// A test that is forecast to be dearer than this is shared among threads.
const MIN_SHARED_LOG_COST: f32 = 7.0;

#[inline(always)]
fn is_cheap<R>(node: &Node<R>) -> bool {
    node.forecast.log_cost < MIN_STORED_LOG_COST && node.unstored < MAX_UNSTORED_PLIES
}

impl<R: Row, C: Cpu> Knowledge for Guide<R, C> {
    type Position = Position;
    type Node = Node<R>;
    type Key = [u64; 1];
    type Memory = ();

    fn enter(&self, position: &Position) -> (Node<R>, Score) {
        let (mut node, banked) = self.tree.enter(position);
        // The threshold is not known yet, so take the dearest test: the one nearest the value.
        node.forecast = self.forecast_node(&node, self.likely_value(&node));
        (node, banked)
    }

    fn new_memory(&self) {}

    #[inline(always)]
    fn key(&self, node: &Node<R>) -> Option<[u64; 1]> {
        if is_cheap(node) {
            return None;
        }
        Some([self.tree.number(node)?])
    }

    #[inline(always)]
    fn bounds(&self, node: &Node<R>, _: Score) -> Bounds {
        self.tree.bounds(node)
    }

    #[inline(always)]
    fn children(&self, node: &Node<R>, threshold: Score, out: &mut Vec<Child<Node<R>>>) -> Score {
        let first = out.len();
        let bound = self.tree.expand(
            node,
            threshold,
            #[inline(always)]
            |child| out.push(child),
        );
        if bound >= threshold {
            out.truncate(first);
        }
        let unstored = if is_cheap(node) { node.unstored + 1 } else { 0 };
        out[first..].iter_mut().for_each(|child| child.node.unstored = unstored);
        self.forecast(&mut out[first..], threshold);
        bound
    }

    #[inline(always)]
    fn rank(
        &self,
        (): &mut (),
        node: &Node<R>,
        threshold: Score,
        children: &mut [Child<Node<R>>],
        nodes: &mut u64,
    ) {
        self.order(node, threshold, children, nodes);
    }

    fn is_worth_splitting(&self, node: &Node<R>) -> bool {
        node.forecast.log_cost > MIN_SHARED_LOG_COST
    }

    fn guess(&self, node: &Node<R>, _: &Monitor) -> Score {
        self.likely_value(node)
    }

    #[inline(always)]
    fn accelerate<T>(&self, work: impl FnOnce() -> T) -> T {
        self.cpu.run(work)
    }
}
