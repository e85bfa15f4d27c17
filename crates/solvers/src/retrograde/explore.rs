//! Finds every position that can follow a root, breadth first.
//!
//! Threads play the moves and look the results up. One thread then numbers the new positions, in
//! an order that depends on the game alone.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use plyscope_core::loopy::{Node, Value};
use plyscope_core::{Error, Event, Game, Loopy, Monitor, Move, Random, Result};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::induction::BYTES_PER_NODE;
use super::keys::{Keys, Packer};
use super::listed::{Link, ListedGraph, MAX_LINKS, MAX_NODES};

/// About how many moves are played between two rounds of numbering.
const BATCH_MOVES: usize = 1 << 14;
/// The positions that a thread expands at a time.
const TASK: usize = 32;
/// How many moves are played between two looks at the monitor and the memory.
const CHECKED_MOVES: usize = 1 << 10;
/// When this many positions are found, random lines test whether all can fit. Each line is long
/// enough to be one of 10 to this power.
const SAMPLINGS: [(usize, f64); 2] = [(10_000, 7.0), (100_000, 20.0)];

/// Whether to go on from a position that is [won at once](Loopy::wins_at_once).
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Everything,
    UntilWon,
}

/// The moves of some positions, in order.
#[derive(Default)]
struct Expansion {
    nodes: Vec<Node>,
    /// Each move, whether it keeps the turn, and the number that its result has already.
    moves: Vec<(Move, bool, Option<usize>)>,
    /// The keys of the results without a number.
    keys: Vec<u8>,
}

pub(super) fn explore<G: Loopy>(
    game: &G,
    root: &G::Position,
    extent: Extent,
    memory: usize,
    monitor: &Monitor,
) -> Result<(Keys, ListedGraph)> {
    monitor.report(Event::Stage("finding every position"));
    let mut keys = Keys::new(Packer::default().key(game, root, 8));
    // Its key, two slots, its node, the start of its links and its value.
    let position_bytes = keys.width + 8 + size_of::<Node>() + 4 + BYTES_PER_NODE;
    let refusal = |fitting: usize| {
        Error::limit(format!(
            "{} can repeat positions, so it is solved by listing them all, and more follow from \
             here than the {fitting} or so that fit in {} MiB",
            game.name(),
            memory >> 20
        ))
    };
    // The allocator and the queue each keep some room to spare.
    let queued_bytes = 2 * size_of::<G::Position>() + game.heap_bytes(root) * 5 / 4;
    let (mut nodes, mut links) = (Vec::new(), Vec::new());
    let mut queue = VecDeque::from([root.clone()]);
    let mut samplings = SAMPLINGS.iter().peekable();
    // The links are held both ways round for a moment.
    let used = |keys: &Keys, links: usize, queued: usize| {
        keys.peak_bytes()
            + keys.count() * (position_bytes - 8 - keys.width)
            + 2 * links * size_of::<Link>()
            + queued * queued_bytes
    };
    while !queue.is_empty() {
        monitor.check()?;
        let branching = (links.len() / nodes.len().max(1)).max(2);
        let batch: Vec<_> =
            queue.drain(..queue.len().min(BATCH_MOVES.div_ceil(branching))).collect();
        let room = memory.saturating_sub(used(&keys, links.len(), queue.len() + batch.len()));
        // A batch may have far more moves than those before it. Its lists then count too.
        let played = AtomicUsize::new(0);
        let move_bytes = size_of::<(Move, bool, Option<usize>)>() + keys.width;
        let count_moves = || {
            let played = played.fetch_add(CHECKED_MOVES, Relaxed);
            match played.saturating_sub(4 * BATCH_MOVES) * move_bytes > room {
                true => Err(refusal(keys.count())),
                false => monitor.check(),
            }
        };
        let expansions =
            batch.par_chunks(TASK).map(|task| expand(game, task, extent, &keys, &count_moves));
        let expansions = expansions.collect::<Result<Vec<_>>>()?;
        let batch_bytes = played.into_inner().saturating_sub(4 * BATCH_MOVES) * move_bytes;
        let is_full = |keys: &Keys, links: usize, queued: usize| {
            used(keys, links, queued) + batch_bytes > memory
                || keys.count() > MAX_NODES
                || links > MAX_LINKS
        };
        for (task, expansion) in batch.chunks(TASK).zip(expansions) {
            let mut moves = expansion.moves.iter();
            let mut new_keys = expansion.keys.chunks(keys.width);
            for (position, &node) in task.iter().zip(&expansion.nodes) {
                let count = if let Node::Open(count) = node { count as usize } else { 0 };
                for &(legal, keeps_turn, known) in moves.by_ref().take(count) {
                    let next_number = keys.count();
                    let number = match known {
                        Some(number) => number,
                        None => keys.insert(new_keys.next().unwrap_or_default(), monitor)?,
                    };
                    if number == next_number {
                        queue.push_back(game.play(position, legal));
                    }
                    links.push(Link::new(number, keeps_turn));
                    if links.len().is_multiple_of(CHECKED_MOVES) {
                        monitor.check()?;
                        if is_full(&keys, links.len(), queue.len()) {
                            return Err(refusal(keys.count()));
                        }
                    }
                }
                nodes.push(node);
            }
        }
        if is_full(&keys, links.len(), queue.len()) {
            return Err(refusal(keys.count()));
        }
        monitor.add_nodes(batch.len() as u64);
        if let Some(&(_, digits)) = samplings.next_if(|&&(found, _)| keys.count() >= found) {
            let fitting = MAX_NODES.min(memory / position_bytes);
            let plies = (digits / (branching as f64).log10()).ceil() as usize;
            let (starts, mut packer) = (Vec::from_iter(&queue), Packer::default());
            let mut hash = |end: &G::Position| xxh3_64(packer.key(game, end, 0));
            if has_more_than(fitting, game, &starts, plies, &mut hash, monitor)? {
                return Err(refusal(fitting));
            }
        }
    }
    Ok((keys, ListedGraph::new(nodes, &links, monitor)?))
}

fn expand<G: Loopy>(
    game: &G,
    positions: &[G::Position],
    extent: Extent,
    keys: &Keys,
    count_moves: &(dyn Fn() -> Result<()> + Sync),
) -> Result<Expansion> {
    let (mut expansion, mut packer) = (Expansion::default(), Packer::default());
    let mut moves = Vec::new();
    for position in positions {
        let node = match game.score(position) {
            Some(0) => Node::Open(0),
            Some(score) => Node::Seed(Value::new(score, 0)),
            None if extent == Extent::UntilWon && game.wins_at_once(position) => {
                Node::Seed(Value::new(game.max_score(), 1))
            }
            None => {
                game.moves(position, |legal| moves.push(legal));
                Node::Open(moves.len() as u32)
            }
        };
        expansion.nodes.push(node);
        for legal in moves.drain(..) {
            let next = game.play(position, legal);
            let key = packer.key(game, &next, keys.width);
            if key.len() > keys.width {
                let name = game.move_name(position, legal);
                return Err(Error::invalid(format!("the move {name} makes the key longer")));
            }
            let known = keys.find(key);
            if known.is_none() {
                expansion.keys.extend_from_slice(key);
            }
            expansion.moves.push((legal, game.to_move(&next) == game.to_move(position), known));
            if expansion.moves.len().is_multiple_of(CHECKED_MOVES) {
                count_moves()?;
            }
        }
    }
    Ok(expansion)
}

/// A birthday test, which refuses a large game long before the memory is full. If there are no more
/// than `bound` positions, the ends of √(80 × `bound`) random lines are expected to coincide at
/// least 40 times, however unevenly they fall. The chance of 6 times or fewer is below 10⁻¹⁰.
pub(super) fn has_more_than<G: Game>(
    bound: usize,
    game: &G,
    starts: &[&G::Position],
    plies: usize,
    hash: &mut dyn FnMut(&G::Position) -> u64,
    monitor: &Monitor,
) -> Result<bool> {
    if starts.is_empty() {
        return Ok(false);
    }
    let mut random = Random::new(0);
    let (mut ends, mut samples) = (FxHashSet::default(), 0);
    let wanted = (80 * bound as u64).isqrt() as usize;
    let mut lines = 0;
    // Where most lines end early the test would cost more than it could save.
    while lines < 4 * samples + 64 {
        lines += 1;
        monitor.check()?;
        let start = starts[random.below(starts.len())];
        let (end, played) = game.playout(start, plies, &mut random);
        // Lines that end early would coincide in a game of any size.
        if played == plies {
            ends.insert(hash(&end));
            samples += 1;
        }
        if samples - ends.len() > 6 || samples == wanted {
            return Ok(samples - ends.len() <= 6);
        }
    }
    Ok(false)
}
