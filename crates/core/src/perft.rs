//! Counting move sequences, the standard check on a game's rules.

use rayon::prelude::*;

use crate::{Error, Game, Monitor, Random, Result, stack};

/// With any choice of moves, a deeper count would never end.
const MAX_DEPTH: u32 = 1000;
/// Subtrees are counted in one go, on one thread, if they are this shallow and about this small.
const SERIAL_DEPTH: u32 = 4;
const SERIAL_SEQUENCES: u64 = 1 << 23;
/// The random lines that show how wide the tree is.
const SAMPLES: usize = 8;

/// The number of move sequences of exactly `depth` plies, counted on rayon's threads. The monitor's
/// nodes are those counted so far.
pub fn perft<G: Game>(
    game: &G,
    position: &G::Position,
    depth: u32,
    monitor: &Monitor,
) -> Result<u64> {
    if depth > MAX_DEPTH {
        return Err(Error::limit(format!("depth {depth} is past the limit of {MAX_DEPTH}")));
    }
    let width = greatest_width(game, position, depth);
    let is_small = |&plies: &u32| width.saturating_pow(plies) <= SERIAL_SEQUENCES;
    let serial = (2..=SERIAL_DEPTH).rev().find(is_small).unwrap_or(1);
    stack::with_room(&|| count(game, position, depth, serial, monitor))
}

fn greatest_width<G: Game>(game: &G, root: &G::Position, depth: u32) -> u64 {
    let (mut random, mut width) = (Random::new(0), 0);
    for _ in 0..SAMPLES {
        let mut position = root.clone();
        for _ in 0..depth {
            width = width.max(game.count_sequences(&position, 1));
            position = game.playout(&position, 1, &mut random).0;
        }
    }
    width
}

fn count<G: Game>(
    game: &G,
    position: &G::Position,
    depth: u32,
    serial: u32,
    monitor: &Monitor,
) -> Result<u64> {
    monitor.check()?;
    stack::check()?;
    if depth <= serial {
        let count = game.count_sequences(position, depth);
        monitor.add_nodes(count);
        return Ok(count);
    }
    let mut moves = Vec::new();
    game.perft_moves(position, |legal| moves.push(legal));
    let below = |&legal| count(game, &game.play(position, legal), depth - 1, serial, monitor);
    moves.par_iter().map(below).sum()
}
