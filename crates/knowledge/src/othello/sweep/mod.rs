//! A test that is expected to fail, made ply by ply and four positions at a time.
//!
//! The player to move is the *defender*, and the other the *attacker*. Most of a proof against the
//! defender is plain: every move of theirs, and one answer to each. A depth-first search spends that
//! waiting on branches. A *sweep* takes each answer on trust, lists a whole ply, and goes on to the
//! next. Stable discs settle many nodes on the way. Where an answer then turns out to be too weak,
//! the attacker's other moves are searched depth first, so the result is exact.

mod answer;
mod boards;
mod list;
mod quad;
#[cfg(test)]
mod tests;

use std::ops::Range;

use plyscope_core::Score;
use plyscope_core::cpu::{Avx2, Cpu};

use self::boards::{Runs, grow_stable};
use self::list::{List, Nodes, ROOM};
use self::quad::{LANES, Quad};
use super::board::{Discs, Rules};
use super::endgame::Endgame;
use super::last::MAX_EMPTIES;

/// Rounds in which the stable discs grow: at the root, and after each answer.
const ROOT_ROUNDS: usize = 6;
const ROUNDS: usize = 3;

/// A thread's lists. A sweep may start while another mends its answers, so they are stacks.
pub(super) struct Sweeps {
    /// The nodes with the defender to move, and those with the attacker.
    defended: List,
    attacked: List,
    /// How much of each the unfinished sweeps hold.
    used: [usize; 2],
}

/// What is left of a sweep when its plies are done.
struct Frontier {
    /// Its nodes, among the defended ones.
    open: Range<usize>,
    /// The least that the attacker gets from the nodes that are settled.
    least: Score,
}

impl Sweeps {
    pub(super) fn new() -> Self {
        Self { defended: List::new(), attacked: List::new(), used: [0; 2] }
    }

    /// Lists the plies below `root`, for an attacker who needs `goal`.
    #[inline(always)]
    fn list<C: Cpu>(
        &mut self,
        avx2: Avx2,
        rules: &Rules<C>,
        root: Discs,
        goal: Score,
        nodes: &mut u64,
    ) -> Frontier {
        let [mut from, mut attacked] = self.used;
        let mut to = from;
        let live = Quad::new(avx2, [u64::MAX, 0, 0, 0]);
        let (mine, theirs, none) =
            (live.filled(root.mine), live.filled(root.theirs), live.filled(0));
        let first = Nodes { mine, theirs, stable: none, places: none, live };
        self.defended.push(&mut to, with_stable(rules, first, ROOT_ROUNDS));

        // A side with `n` stable discs gets at least `2 n - cells`.
        let too_few = live.filled(i64::from((goal + rules.cells - 1) >> 1) as u64);
        let mut fewest = live.filled(rules.cells as u64);
        // A line with passes has more empty cells than this.
        let mut empties = rules.empty(root).count_ones();
        // The one more node leaves room for the roots of later sweeps.
        while empties > 1 && from < to && attacked.max(to) + (to - from + 1) * MAX_EMPTIES < ROOM {
            let answered = attacked;
            for at in (from..to).step_by(LANES) {
                self.defend(rules, &self.defended.load(avx2, at, to), &mut attacked);
            }
            *nodes += 2 * (attacked - answered) as u64;
            from = to;
            for at in (answered..attacked).step_by(LANES) {
                let parents = self.attacked.load(avx2, at, attacked);
                let empty = parents.mine ^ parents.theirs ^ rules.board;
                let changes = answer::changes(rules, &parents, empty, empties - 1);
                let (mine, theirs) = (parents.theirs & !changes, parents.mine | changes);
                let children = with_stable(rules, Nodes { mine, theirs, ..parents }, ROUNDS);
                let count = children.stable.count_ones();
                let settled = count.exceeds(too_few) & children.live;
                fewest = (settled & fewest.exceeds(count)).select(count, fewest);
                self.defended.push(&mut to, Nodes { live: children.live ^ settled, ..children });
            }
            empties -= 2;
        }
        self.used = [to, attacked];
        let fewest = fewest.words().into_iter().fold(u64::MAX, u64::min);
        Frontier { open: from..to, least: 2 * fewest as Score - rules.cells }
    }

    /// Lists every move of `parents`, or their pass, at `end`.
    #[inline(always)]
    fn defend<C>(&mut self, rules: &Rules<C>, parents: &Nodes, end: &mut usize) {
        let Nodes { mine, theirs, mut live, .. } = *parents;
        let runs = Runs::new(mine, theirs);
        let mut moves = runs.reach() & (mine ^ theirs ^ rules.board) & live;
        loop {
            let played = moves.lowest_bit();
            let flips = runs.flips(played);
            let (mine, theirs) = (theirs ^ flips, mine ^ flips ^ played);
            self.attacked.push(end, Nodes { mine, theirs, live, ..*parents });
            moves = moves ^ played;
            if !moves.any() {
                return;
            }
            live = !moves.is_zero();
        }
    }

    /// Whether the defended node `at` lies below one that is refuted, and so no longer matters.
    #[inline(always)]
    fn is_needless(&self, mut at: usize, root: usize) -> bool {
        while at != root && !self.defended.is_refuted(at) {
            at = self.attacked.parent(self.defended.parent(at));
        }
        at != root
    }
}

/// Defended `nodes`, with more of their stable discs found.
#[inline(always)]
fn with_stable<C>(rules: &Rules<C>, nodes: Nodes, rounds: usize) -> Nodes {
    // In misère, a stable disc is a point for the other side.
    let discs = if rules.misere { nodes.mine } else { nodes.theirs };
    let empty = nodes.mine ^ nodes.theirs ^ rules.board;
    Nodes { stable: grow_stable(rules.edges, discs, empty, nodes.stable, rounds), ..nodes }
}

impl<C: Cpu> Endgame<'_, C> {
    /// A null-window test of a node that has a move, and at most [`MAX_EMPTIES`].
    pub(super) fn sweep(&mut self, avx2: Avx2, root: Discs, threshold: Score) -> Score {
        avx2.run(
            #[inline(always)]
            move || {
                let (used, goal) = (self.memory.sweeps.used, 1 - threshold);
                let frontier = self.memory.sweeps.list(avx2, self.rules, root, goal, self.nodes);
                let bound = self.finish(used[0], frontier, goal);
                self.memory.sweeps.used = used;
                -bound
            },
        )
    }

    /// Tests the open nodes and mends the answers that fall short. The bound is the attacker's.
    #[inline(always)]
    fn finish(
        &mut self,
        root: usize,
        Frontier { open, mut least }: Frontier,
        goal: Score,
    ) -> Score {
        let (rules, mut has_mended) = (self.rules, false);
        for mut at in open {
            if has_mended && self.memory.sweeps.is_needless(at, root) {
                continue;
            }
            let leaf = rules.leaf(self.memory.sweeps.defended.discs(at));
            let mut bound = -rules.test_last(leaf, 1 - goal, self.nodes);
            while bound < goal {
                if at == root {
                    return bound;
                }
                let Sweeps { defended, attacked, .. } = &mut self.memory.sweeps;
                let parent = defended.parent(at);
                let mut others = rules.leaf(attacked.discs(parent));
                others.moves &= rules.empty(defended.discs(at));
                defended.refute(at);
                (at, has_mended) = (attacked.parent(parent), true);
                if others.moves != 0 {
                    bound = bound.max(self.test_moves(&others, goal));
                }
            }
            least = least.min(bound);
        }
        least
    }
}
