//! Retrograde analysis: the value and the distance to the end of every position of a [`Loopy`] game.
//!
//! The game's positions become a graph, by its own [`Ranking`] or else by listing them from a root.
//! Backward induction then values the graph, and knows no game. Nothing depends on the number of
//! threads, the bytes of the stored table included.

mod census;
mod draws;
mod explore;
mod format;
mod frontier;
mod induction;
mod keys;
mod listed;
#[cfg(test)]
mod tests;
mod values;

use std::cmp::Reverse;
use std::io::{self, Read, Seek, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use plyscope_core::loopy::Ranking;
pub use plyscope_core::loopy::Value;
use plyscope_core::{Error, Game, Line, Loopy, Monitor, Move, Random, Result, Score};

use crate::{Bounds, Engine};
pub use census::Census;
use draws::Draws;
use explore::{Extent, explore};
use format::StoredKeys;
use keys::{Keys, Packer};
use values::Values;

/// How far a position without a rank is searched for positions that have one.
const LOOKAHEAD: u32 = 6;
/// How many positions of a new table are tried against the rules.
const CHECKED_POSITIONS: usize = 256;

/// The value of every position that can follow a root. As an [`Engine`] it lets a
/// [`Solver`](crate::Solver) answer at once, with the shortest win or longest loss as best move.
pub struct Tablebase<G: Game> {
    game: G,
    values: Values,
    /// The positions' numbers come from this, or else from the keys.
    ranking: Option<Ranking<G::Position>>,
    keys: Keys,
    /// The draws that were last tried against the rule on repetition.
    draws: Mutex<Option<Arc<Draws>>>,
}

impl<G: Loopy> Tablebase<G> {
    /// Analyses all that can follow `root`, on rayon's threads. What does not fit in `memory` bytes
    /// is refused with [`Error::Limit`].
    pub fn build(game: &G, root: &G::Position, memory: usize, monitor: &Monitor) -> Result<Self> {
        require_two_players(game)?;
        game.prepare(monitor)?;
        let table = Self::analyse(game, root, memory, monitor)?;
        table.check_along_random_lines(root, monitor)?;
        Ok(table)
    }

    fn analyse(game: &G, root: &G::Position, memory: usize, monitor: &Monitor) -> Result<Self> {
        let ranking = game.ranking(root);
        let needed = ranking.as_ref().map(|own| own.graph.nodes() * induction::BYTES_PER_NODE);
        if let Some(own) = ranking.filter(|_| needed <= Some(memory)) {
            let values = induction::solve(&*own.graph, monitor)?;
            return Ok(Self::new(game, values, Some(own), Keys::default()));
        }
        // Play may reach far fewer positions than a ranking numbers.
        let (keys, graph) = match (explore(game, root, Extent::Everything, memory, monitor), needed)
        {
            (Err(Error::Limit(_)), Some(needed)) => Err(Error::limit(format!(
                "{} can repeat positions, so it is solved by valuing them all, which takes {} MiB \
                 of memory, and {} are allowed",
                game.name(),
                needed.div_ceil(1 << 20),
                memory >> 20
            ))),
            (explored, _) => explored,
        }?;
        let values = induction::solve(&graph, monitor)?;
        Ok(Self::new(game, values, None, keys))
    }

    fn new(game: &G, values: Values, ranking: Option<Ranking<G::Position>>, keys: Keys) -> Self {
        Self { game: game.clone(), values, ranking, keys, draws: Mutex::default() }
    }

    /// A key that confuses two positions gives one of them the other's value, which its own moves
    /// seldom bear out.
    fn check_along_random_lines(&self, root: &G::Position, monitor: &Monitor) -> Result<()> {
        let (mut random, mut position) = (Random::new(0), root.clone());
        for _ in 0..CHECKED_POSITIONS {
            monitor.check()?;
            let (value, moves) = (self.value(&position).ok(), self.moves(&position).ok());
            let is_borne_out =
                |moves: &Vec<(Move, Value)>| moves.first().is_none_or(|best| Some(best.1) == value);
            let Some(moves) = moves.filter(is_borne_out) else {
                return Err(Error::invalid(format!(
                    "the value of {position:?} is not that of its best move, so `pack`, `canonical` \
                     or the ranking of {} confuses positions that differ",
                    self.game.name()
                )));
            };
            position = match moves.get(random.below(moves.len())) {
                Some(&(legal, _)) => self.game.play(&position, legal),
                None => root.clone(),
            };
        }
        Ok(())
    }

    /// Text that, with the rules, decides what the table of `root` holds. Roots that share a
    /// ranking share it if the table is `ranked`; there is then none for a root without a ranking.
    pub fn scope(game: &G, root: &G::Position, ranked: bool) -> Option<String> {
        match ranked {
            true => game.ranking(root).map(|ranking| ranking.graph.name()),
            false => Some(format!("{:02x?}", Packer::default().key(game, root, 8))),
        }
    }

    /// Whether the table goes by the game's ranking.
    pub fn is_ranked(&self) -> bool {
        self.ranking.is_some()
    }

    /// The memory that the table takes, and about the size of its file.
    pub fn bytes(&self) -> usize {
        self.values.indices.len() + self.keys.bytes.len() + self.keys.slots.len()
    }

    /// Writes the table. `identity` must stand for the rules and the [`scope`](Self::scope).
    pub fn write(&self, file: &mut dyn Write, identity: &str, monitor: &Monitor) -> io::Result<()> {
        format::write(file, identity, &self.values, &self.keys, monitor)
    }

    /// Whether a stored listing seems to hold `position`, from a few of its bytes.
    pub fn is_listed_in(
        game: &G,
        position: &G::Position,
        file: impl Read + Seek,
    ) -> io::Result<bool> {
        let mut stored = StoredKeys::open(file)?;
        let mut packer = Packer::default();
        stored.holds(packer.key(game, position, stored.width))
    }

    /// Whether this listing seems to hold all that a stored one does, as it holds that one's root.
    pub fn supersedes(&self, file: impl Read + Seek) -> io::Result<bool> {
        let mut root = StoredKeys::open(file)?.key(0)?;
        if root.is_empty() || root.len() > self.keys.width {
            return Ok(false);
        }
        root.resize(self.keys.width, 0);
        Ok(self.keys.find(&root).is_some())
    }

    /// Reads the `length` bytes that [`write`](Self::write) wrote for `root` under `identity`.
    pub fn read(
        game: &G,
        root: &G::Position,
        file: &mut dyn Read,
        length: u64,
        identity: &str,
        monitor: &Monitor,
    ) -> io::Result<Self> {
        let (values, keys) = format::read(file, length, identity, monitor)?;
        let ranking = if keys.width == 0 { game.ranking(root) } else { None };
        Ok(Self::new(game, values, ranking, keys))
    }

    /// Whether the table holds `position` and all that can follow it.
    pub fn covers(&self, position: &G::Position) -> bool {
        match &self.ranking {
            Some(own) => {
                (own.rank)(position).is_some()
                    || Self::scope(&self.game, position, true) == Some(own.graph.name())
            }
            None => self.listed(position).is_some(),
        }
    }

    /// The value for the player to move, or an error if the table does not hold the position.
    pub fn value(&self, position: &G::Position) -> Result<Value> {
        let found = self.look_up(position, if self.is_ranked() { LOOKAHEAD } else { 0 });
        found
            .ok_or_else(|| Error::invalid("the position does not follow from the tablebase's root"))
    }

    /// Every legal move with its value for the player who makes it, the best first. Equal moves
    /// keep the game's order. Whoever always plays the first of them gains the value.
    pub fn moves(&self, position: &G::Position) -> Result<Vec<(Move, Value)>> {
        let valued =
            |(legal, next, keeps_turn)| Ok((legal, self.value(&next)?.backed_up(keeps_turn)));
        let mut moves =
            self.children(position).into_iter().map(valued).collect::<Result<Vec<_>>>()?;
        moves.sort_by_key(|&(_, value)| Reverse(value));
        Ok(moves)
    }

    /// Best play from a won or lost position to the end. It has no moves for a draw.
    pub fn line(&self, position: &G::Position) -> Result<Line<G::Position>> {
        let mut line = Line::new(position.clone());
        for _ in 0..self.value(position)?.distance().unwrap_or(0) {
            let Some(&(best, _)) = self.moves(line.last())?.first() else { break };
            line.push(&self.game, best);
        }
        Ok(line)
    }

    /// Each move, its result, and whether it keeps the turn.
    fn children(&self, position: &G::Position) -> Vec<(Move, G::Position, bool)> {
        let child = |legal| {
            let next = self.game.play(position, legal);
            let keeps_turn = self.game.to_move(&next) == self.game.to_move(position);
            (legal, next, keeps_turn)
        };
        self.game.legal_moves(position).into_iter().map(child).collect()
    }

    fn listed(&self, position: &G::Position) -> Option<Value> {
        let mut packer = Packer::default();
        let key = (self.keys.width > 0).then(|| packer.key(&self.game, position, self.keys.width));
        self.values.get(self.keys.find(key?)?)
    }

    fn look_up(&self, position: &G::Position, plies: u32) -> Option<Value> {
        if let Some(score) = self.game.score(position) {
            return Some(Value::new(score, 0));
        }
        let Some(ranking) = &self.ranking else { return self.listed(position) };
        if let Some(rank) = (ranking.rank)(position) {
            let mut trivial = Vec::new();
            ranking.graph.trivial_values(&[rank], &mut trivial);
            return trivial[0].or_else(|| self.values.get(rank));
        }
        if self.game.wins_at_once(position) {
            return Some(Value::new(self.game.max_score(), 1));
        }
        let plies = plies.checked_sub(1)?;
        let children = self.children(position).into_iter();
        let values =
            children.map(|(_, next, keeps)| Some(self.look_up(&next, plies)?.backed_up(keeps)));
        values.collect::<Option<Vec<_>>>()?.into_iter().max()
    }
}

impl<G: Loopy> Engine<G::Position> for Arc<Tablebase<G>> {
    fn test(&self, position: &G::Position, _threshold: Score, _: &Monitor) -> Result<Score> {
        Ok(Tablebase::value(self, position)?.score)
    }

    fn known(&self, position: &G::Position) -> Bounds {
        Tablebase::value(self, position).map_or(Bounds::UNKNOWN, |value| Bounds::exact(value.score))
    }

    fn candidates(&self, position: &G::Position, _: Score, _: &Monitor) -> Result<Vec<Move>> {
        Ok(self.moves(position)?.into_iter().map(|(legal, _)| legal).collect())
    }
}

/// The steps of a plain loop between two looks at the monitor: some milliseconds at most.
const STRETCH: usize = 1 << 16;

/// Looks at the monitor at every so many steps.
#[inline]
fn check_at(step: usize, monitor: &Monitor) -> Result<()> {
    if step.is_multiple_of(STRETCH) { monitor.check() } else { Ok(()) }
}

/// `0..count` in stretches, each after a look at the monitor.
fn stretches(count: usize, monitor: &Monitor) -> impl Iterator<Item = Result<Range<usize>>> {
    let stretch = move |start: usize| monitor.check().map(|()| start..count.min(start + STRETCH));
    (0..count).step_by(STRETCH).map(stretch)
}

fn require_two_players(game: &impl Game) -> Result<()> {
    match game.players() {
        2 => Ok(()),
        players => Err(Error::invalid(format!(
            "this needs two players, and {} has {players}",
            game.name()
        ))),
    }
}
