//! Chooses how a table numbers its positions, and builds it.

use std::sync::Arc;

use plyscope_core::loopy::{Bitboards, Placement};
use plyscope_core::{Error, Loopy, Monitor, Move, Random, Result};

use super::dense::{Layers, Shelf};
use super::explore::{Extent, explore};
use super::{Index, LOOKAHEAD, Tablebase, Value, induction, require_two_players};

/// How many positions of a new table are tried against the rules.
const CHECKED_POSITIONS: usize = 256;
/// Fewer positions than this are listed as soon as they are valued in layers.
const LEAST_LAYERED: usize = 1 << 16;
/// A list that takes more bytes than this for each position of the layers is the slower way.
const LISTED_BYTES: usize = 16;

impl<G: Loopy> Tablebase<G> {
    /// Analyses all that can follow `root`, on rayon's threads. What does not fit in `memory` bytes
    /// is refused with [`Error::Limit`].
    pub fn build(game: &G, root: &G::Position, memory: usize, monitor: &Monitor) -> Result<Self> {
        Self::build_on(None, game, root, memory, monitor)
    }

    /// As [`build`](Self::build). A table in layers takes those that are on `shelf` and adds the
    /// rest, and so may be larger than the memory.
    pub fn build_on(
        shelf: Option<Arc<dyn Shelf>>,
        game: &G,
        root: &G::Position,
        memory: usize,
        monitor: &Monitor,
    ) -> Result<Self> {
        require_two_players(game)?;
        game.prepare(monitor)?;
        let table = Self::new(game, choose(shelf, game, root, memory, monitor)?);
        table.check_along_random_lines(root, monitor)?;
        Ok(table)
    }

    /// As [`build_on`](Self::build_on), but in layers even where a list would be quicker.
    pub fn build_in_layers(
        shelf: Option<Arc<dyn Shelf>>,
        game: &G,
        root: &G::Position,
        memory: usize,
        monitor: &Monitor,
    ) -> Result<Self> {
        let refusal = || Error::limit(format!("{} cannot be solved in layers", game.name()));
        let (bitboards, mut layers) =
            plan(shelf, game, root, memory, monitor)?.ok_or_else(refusal)?;
        layers.solve(monitor)?;
        Ok(Self::new(game, Index::Layered(bitboards, layers.into())))
    }

    /// A key that confuses two positions gives one of them the other's value, which its own moves
    /// seldom bear out.
    fn check_along_random_lines(&self, root: &G::Position, monitor: &Monitor) -> Result<()> {
        let (mut random, mut position) = (Random::new(0), root.clone());
        for _ in 0..CHECKED_POSITIONS {
            monitor.check()?;
            let found = self.value(&position).and_then(|value| Ok((value, self.moves(&position)?)));
            let is_borne_out = |(value, moves): &(Value, Vec<(Move, Value)>)| {
                moves.first().is_none_or(|best| best.1 == *value)
            };
            let moves = match found {
                Ok(found) if is_borne_out(&found) => found.1,
                // A layer's file has failed.
                Err(error) if self.is_layered() => return Err(error),
                _ => {
                    return Err(Error::invalid(format!(
                        "the value of {position:?} is not that of its best move, so `pack`, \
                         `canonical` or the ranking of {} confuses positions that differ",
                        self.game.name()
                    )));
                }
            };
            position = match moves.get(random.below(moves.len())) {
                Some(&(legal, _)) => self.game.play(&position, legal),
                None => root.clone(),
            };
        }
        Ok(())
    }
}

/// Takes the game's own ranking, or else its layers, unless a list of what play reaches is smaller.
fn choose<G: Loopy>(
    shelf: Option<Arc<dyn Shelf>>,
    game: &G,
    root: &G::Position,
    memory: usize,
    monitor: &Monitor,
) -> Result<Index<G::Position>> {
    let list = |memory| {
        let (keys, graph) = explore(game, root, Extent::Everything, memory, monitor)?;
        Ok(Index::Listed(keys, induction::solve(&graph, monitor)?))
    };
    let mut refusal = None;
    if let Some(ranking) = game.ranking(root) {
        let needed = ranking.graph.nodes() * induction::BYTES_PER_NODE;
        if needed <= memory {
            let values = induction::solve(&*ranking.graph, monitor)?;
            return Ok(Index::Ranked(ranking, values));
        }
        refusal = Some(format!(
            "valuing them all takes {} MiB of memory, and {} are allowed",
            needed.div_ceil(1 << 20),
            memory >> 20
        ));
    } else if let Some((bitboards, mut layers)) = plan(shelf, game, root, memory, monitor)?
        && layers.positions >= LEAST_LAYERED
    {
        let placements = placements(game, &bitboards, root, LOOKAHEAD).unwrap_or_default();
        if let Some(first) = placements.first()
            && layers.unfinished() > 0
            && layers.check_size(monitor).is_ok()
            && layers.seems_sparse(first, monitor)?
        {
            match list(
                memory.saturating_sub(layers.bytes()).min(LISTED_BYTES * layers.unfinished()),
            ) {
                Err(Error::Limit(_)) => {}
                listed => return listed,
            }
        }
        match layers.solve(monitor) {
            Err(Error::Limit(cause)) => refusal = Some(cause),
            solved => return solved.map(|()| Index::Layered(bitboards, layers.into())),
        }
    }
    // Play may reach far fewer positions than arithmetic numbers.
    match (list(memory), refusal) {
        (Err(Error::Limit(_)), Some(cause)) => {
            Err(Error::limit(format!("{} can repeat positions, and {cause}", game.name())))
        }
        (listed, _) => listed,
    }
}

type Planned<P> = Option<(Bitboards<P>, Layers)>;

fn plan<G: Loopy>(
    shelf: Option<Arc<dyn Shelf>>,
    game: &G,
    root: &G::Position,
    memory: usize,
    monitor: &Monitor,
) -> Result<Planned<G::Position>> {
    let Some(bitboards) = game.bitboards() else { return Ok(None) };
    let Some(roots) = placements(game, &bitboards, root, LOOKAHEAD) else { return Ok(None) };
    let starts = placements(game, &bitboards, &game.start(), LOOKAHEAD).unwrap_or_default();
    let Some(start) = starts.first().or(roots.first()) else { return Ok(None) };
    let layers =
        Layers::plan(&bitboards.rules, game.max_score(), start, &roots, shelf, memory, monitor)?;
    Ok(layers.map(|layers| (bitboards, layers)))
}

/// The position's placement, or else the first on each line from it, if they come within `plies`.
pub(super) fn placements<G: Loopy>(
    game: &G,
    bitboards: &Bitboards<G::Position>,
    position: &G::Position,
    plies: u32,
) -> Option<Vec<Placement>> {
    if let Some(placement) = (bitboards.place)(position) {
        return Some(vec![placement]);
    }
    let mut found = Vec::new();
    for legal in game.legal_moves(position) {
        found.extend(placements(
            game,
            bitboards,
            &game.play(position, legal),
            plies.checked_sub(1)?,
        )?);
    }
    Some(found)
}
