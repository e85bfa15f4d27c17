//! The one move by which the attacker of a sweep answers.

use super::boards::{Runs, isolated, odd_quadrants};
use super::list::Nodes;
use super::quad::Quad;
use crate::othello::board::Rules;
use crate::othello::tuning::REPLY;

/// With fewer empty cells than this, a move is chosen by its cell alone.
const COMPARED_FROM: u32 = 6;

/// The cells that the chosen moves take or turn, none for a pass, with about `empties` left.
#[inline(always)]
pub(super) fn changes<C>(rules: &Rules<C>, nodes: &Nodes, empty: Quad, empties: u32) -> Quad {
    let (weights, [sides, ends]) = (&rules.tuning.fastest_first, rules.edges);
    let (Nodes { mine, theirs, .. }, corners) = (*nodes, sides & ends);
    let runs = Runs::new(mine, theirs);
    let mut moves = runs.reach() & empty & nodes.live;
    let (lone, odd) = (isolated(empty), odd_quadrants(empty));
    // The last move in a region is a gain in normal play and a loss in misère.
    let reversal = u64::from(rules.misere).wrapping_neg();
    let favoured = [lone ^ reversal, (odd | corners) ^ reversal];
    if empties < COMPARED_FROM {
        let played = first(moves, favoured);
        return runs.flips(played) | played;
    }

    let (mut best, mut changes) = (empty.filled(i64::MIN as u64), empty.filled(0));
    // Lanes with few moves would wait for those with many, whose last are seldom the best.
    for _ in 0..empties - 3 {
        let played = first(moves, favoured);
        let flips = runs.flips(played);
        let replies = Runs::new(theirs ^ flips, mine ^ flips ^ played).reach() & (empty ^ played);
        let rank = if_any(played & lone, weights.isolated)
            + if_any(played & odd, weights.odd_quadrant)
            + if_any(played & corners, weights.corner)
            + if_any(replies & corners, weights.corner_reply)
            + flips.count_ones().times(weights.flip)
            + (flips & (sides | ends)).count_ones().times(weights.edge_flip)
            + replies.count_ones().times(REPLY);
        let is_better = rank.exceeds(best) & !played.is_zero();
        (best, changes) = (is_better.select(rank, best), is_better.select(flips | played, changes));
        moves = moves ^ played;
        if !moves.any() {
            break;
        }
    }
    changes
}

/// One of `moves`, in the first of the `favoured` sets if it can be, and then in the second.
#[inline(always)]
fn first(mut moves: Quad, favoured: [Quad; 2]) -> Quad {
    for cells in favoured {
        moves = (moves & cells).is_zero().select(moves, moves & cells);
    }
    moves.lowest_bit()
}

#[inline(always)]
fn if_any(cells: Quad, weight: i32) -> Quad {
    !cells.is_zero() & weight as u64
}
