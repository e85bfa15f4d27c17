//! The census of a game in which no position recurs, which needs neither keys nor a graph.

use std::hash::BuildHasher;

use plyscope_core::loopy::Value;
use plyscope_core::{Error, Event, Game, Monitor, Move, Result};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::explore::has_more_than;
use super::{Census, require_two_players};

/// The values are spread over so many maps, so that none takes long or much room to grow.
const SHARDS: usize = 251;
/// When this many positions are valued, random lines of these lengths test whether all can fit.
const SAMPLED_AT: u64 = 100_000;
const SAMPLED_PLIES: [usize; 3] = [10, 20, 40];

/// A position on the present line.
struct Frame<P> {
    position: P,
    /// The moves that are yet to be valued. The last is being valued.
    moves: Vec<Move>,
    best: Option<Value>,
}

impl Census {
    /// Counts by a depth-first search of a game in which no position recurs, within `memory` bytes.
    pub fn of_finite<G: Game>(
        game: &G,
        root: &G::Position,
        memory: usize,
        monitor: &Monitor,
    ) -> Result<Self> {
        require_two_players(game)?;
        game.prepare(monitor)?;
        monitor.report(Event::Stage("valuing every position"));
        // A map is between 7/16 and 7/8 full, and the allocator keeps some room to spare.
        let position_bytes =
            (size_of::<(G::Position, Value)>() + 1) * 16 / 7 + game.heap_bytes(root) * 5 / 4;
        let refusal = || {
            Error::limit(format!(
                "more positions of {} follow from here than the {} or so that fit in {} MiB",
                game.name(),
                memory / position_bytes,
                memory >> 20
            ))
        };
        let mut values = vec![FxHashMap::<G::Position, Value>::default(); SHARDS];
        let shard = |position: &G::Position| FxBuildHasher.hash_one(position) as usize % SHARDS;
        let enter = |position: G::Position| {
            let best = game.score(&position).map(|score| Value::new(score, 0));
            let moves = game.legal_moves(&position);
            let bytes = position_bytes
                + 2 * size_of::<Frame<G::Position>>()
                + size_of::<Move>() * moves.capacity();
            (Frame { position, moves, best }, bytes)
        };
        let mut line = vec![enter(game.canonical(root))];
        let (mut census, mut used, mut steps) = (Self::default(), line[0].1, 0_u32);
        while let Some((frame, _)) = line.last_mut() {
            steps = (steps + 1) % 1024;
            if steps == 0 && monitor.is_stopped() {
                // Millions of positions take seconds to free.
                std::thread::spawn(move || drop(values));
                return Err(Error::Stopped);
            }
            if let Some(&legal) = frame.moves.last() {
                let next = game.play(&frame.position, legal);
                let keeps_turn = game.to_move(&next) == game.to_move(&frame.position);
                let next = game.canonical(&next);
                if let Some(value) = values[shard(&next)].get(&next) {
                    frame.best = frame.best.max(Some(value.backed_up(keeps_turn)));
                    frame.moves.pop();
                    continue;
                }
                let entered = enter(next);
                used += entered.1;
                line.push(entered);
                if used > memory {
                    return Err(refusal());
                }
            } else if let Some((Frame { position, best, .. }, bytes)) = line.pop() {
                let value = best.unwrap_or_default();
                values[shard(&position)].insert(position, value);
                used -= bytes - position_bytes;
                census.add(value);
                monitor.add_nodes(1);
                for plies in SAMPLED_PLIES.into_iter().filter(|_| census.positions() == SAMPLED_AT)
                {
                    let mut hash = |end: &G::Position| FxBuildHasher.hash_one(game.canonical(end));
                    if has_more_than(
                        memory / position_bytes,
                        game,
                        &[root],
                        plies,
                        &mut hash,
                        monitor,
                    )? {
                        return Err(refusal());
                    }
                }
            }
        }
        Ok(census)
    }
}
