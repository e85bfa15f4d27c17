//! Looks one move ahead for any player: it takes a win in one, and stops a loss in one.

use plyscope_core::{Monitor, Move, Result};
use rand::seq::SliceRandom;

use super::{Agent, Decision, NODES_BETWEEN_CHECKS, Turn};
use crate::{Cursor, Winners};

/// An agent whose choice stands unless it passes over a win in one or allows a loss in one.
pub(super) struct Guarded(pub(super) Box<dyn Agent>);

impl Agent for Guarded {
    fn choose(&mut self, Turn { line, moves, random, monitor }: Turn<'_>) -> Result<Decision> {
        if let Some(win) = win_in_one(line, moves, monitor)? {
            return Ok(Decision { chosen: Some(win), ..Decision::default() });
        }
        let mut decision = self.0.choose(Turn { line, moves, random, monitor })?;
        if let Some(chosen) = decision.chosen {
            let mut ranked = moves.to_vec();
            ranked.shuffle(random);
            ranked.sort_by_key(|&legal| legal != chosen);
            decision.chosen = first_safe(line, &ranked, monitor)?;
        }
        Ok(decision)
    }
}

/// The first of `moves` that makes the mover the only winner, by the position or by the history.
fn win_in_one(line: &mut dyn Cursor, moves: &[Move], monitor: &Monitor) -> Result<Option<Move>> {
    let alone = Winners::only(line.to_move());
    find_ending(line, moves, monitor, |winners| winners == alone)
}

/// The first of `ranked` that does not lose at once, nor let the next player end the game with a
/// win in which the mover has no share. If all do, the first that lasts a ply longer.
pub(super) fn first_safe(
    line: &mut dyn Cursor,
    ranked: &[Move],
    monitor: &Monitor,
) -> Result<Option<Move>> {
    let (mover, ply) = (line.to_move(), line.ply());
    let (mut replies, mut lasting) = (Vec::new(), None);
    for &legal in ranked {
        line.push(legal);
        let is_safe = if let Some(winners) = Winners::of(&line.final_scores()) {
            winners.has(mover)
        } else {
            lasting = lasting.or(Some(legal));
            let next = line.to_move();
            replies.clear();
            line.moves(&mut replies);
            let beats = |winners: Winners| winners.has(next) && !winners.has(mover);
            find_ending(line, &replies, monitor, beats)?.is_none()
        };
        line.rewind(ply);
        if is_safe {
            return Ok(Some(legal));
        }
    }
    Ok(lasting.or(ranked.first().copied()))
}

fn find_ending(
    line: &mut dyn Cursor,
    moves: &[Move],
    monitor: &Monitor,
    is_wanted: impl Fn(Winners) -> bool,
) -> Result<Option<Move>> {
    let ply = line.ply();
    for (index, &legal) in (0..).zip(moves) {
        if index % NODES_BETWEEN_CHECKS == 0 {
            monitor.check()?;
        }
        line.push(legal);
        let winners = Winners::of(&line.final_scores());
        line.rewind(ply);
        if winners.is_some_and(&is_wanted) {
            return Ok(Some(legal));
        }
    }
    Ok(None)
}
