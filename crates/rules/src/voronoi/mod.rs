//! The Voronoi game: players take turns to place a stone on a vertex of a graph. At the end each
//! vertex belongs to the player with the nearest stone, or to nobody if players tie for it or none
//! can reach it.
//!
//! ```
//! use plyscope_core::{Game, play_moves};
//! use plyscope_rules::voronoi::{Graph, Voronoi};
//!
//! let game = Voronoi::new(Graph::grid(3, 5)?, 1)?;
//! let line = play_moves(&game, game.start(), "c2 d2")?;
//! assert_eq!(game.score(line.last()), Some(9 - 6));
//! # Ok::<(), plyscope_core::Error>(())
//! ```

mod distances;
mod graph;
mod map;
mod notation;
mod position;
mod symmetry;
mod territory;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use distances::{Distances, Rank};
pub use graph::{Edge, Graph};
pub use map::{Coordinates, Map};
use plyscope_core::view::View;
use plyscope_core::{Error, Event, Game, Monitor, Move, Player, Result, Score, Solvable};
pub use position::Position;
use symmetry::Symmetry;

/// The distances of a graph this small take no time worth reporting or stopping.
const QUICK_VERTICES: usize = 256;

/// What each player tries to make as large as possible.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// Their own territory less the largest of the others'.
    #[default]
    Lead,
    /// Their own territory. For three players or more.
    Territory,
}

/// The Voronoi game on a [`Graph`]. A move is the number of a vertex. Clones share their tables.
#[derive(Clone, Debug)]
pub struct Voronoi {
    board: Arc<Board>,
    rounds: usize,
    players: usize,
    goal: Goal,
}

#[derive(Debug)]
struct Board {
    graph: Graph,
    /// Made on first use, so that a request that is refused does not wait for it.
    distances: OnceLock<Distances>,
    /// Held while the distances are measured, so that they are measured once.
    measuring: Mutex<()>,
    symmetry: Symmetry,
    /// The graph's weights in the blocks of a row of distances, padded with zeros.
    weights: Vec<[Score; Distances::BLOCK]>,
    total_weight: Score,
}

impl Voronoi {
    /// The most players.
    pub const MAX_PLAYERS: usize = Player::SYMBOLS.len();

    /// The game in which two players place `rounds` stones each.
    pub fn new(graph: Graph, rounds: usize) -> Result<Self> {
        Self::with_players(graph, rounds, 2, Goal::Lead)
    }

    /// The game in which `players` place `rounds` stones each.
    pub fn with_players(graph: Graph, rounds: usize, players: usize, goal: Goal) -> Result<Self> {
        let (vertices, most) = (graph.vertices(), Self::MAX_PLAYERS);
        if !(2..=most).contains(&players) {
            return Err(Error::invalid(format!("players is {players}, but must be 2 to {most}")));
        }
        if players == 2 && goal != Goal::Lead {
            return Err(Error::invalid("two players play for the lead; other goals need three"));
        }
        if rounds == 0 {
            return Err(Error::invalid("rounds is 0, but must be at least 1"));
        }
        if rounds > vertices / players {
            let stones = rounds as u128 * players as u128;
            return Err(Error::invalid(format!(
                "rounds={rounds} with {players} players needs {stones} vertices, but the graph has {vertices}"
            )));
        }
        let pad = |block: &[Score]| std::array::from_fn(|lane| *block.get(lane).unwrap_or(&0));
        let board = Board {
            distances: OnceLock::new(),
            measuring: Mutex::new(()),
            symmetry: Symmetry::of(&graph),
            weights: graph.weights().chunks(Distances::BLOCK).map(pad).collect(),
            total_weight: graph.weights().iter().sum(),
            graph,
        };
        Ok(Self { board: Arc::new(board), rounds, players, goal })
    }

    /// The graph that is played on.
    #[inline]
    pub fn graph(&self) -> &Graph {
        &self.board.graph
    }

    /// Which sites are nearer to which vertices.
    #[inline]
    pub fn distances(&self) -> &Distances {
        let measure = || self.measure(&Monitor::default()).expect("only a monitor stops this");
        self.board.distances.get().unwrap_or_else(measure)
    }

    /// The size of the table of [`distances`](Self::distances), whether or not it has been made.
    pub fn distance_bytes(&self) -> usize {
        size_of::<Rank>() * self.graph().vertices().next_multiple_of(Distances::BLOCK).pow(2)
    }

    #[cold]
    fn measure(&self, monitor: &Monitor) -> Result<&Distances> {
        let _measuring = self.board.measuring.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(distances) = self.board.distances.get() {
            return Ok(distances);
        }
        let distances = Distances::new(self.graph(), monitor)?;
        Ok(self.board.distances.get_or_init(|| distances))
    }

    /// What the players play for.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// The number of stones still to be placed.
    #[inline]
    pub fn plies_left(&self, position: &Position) -> usize {
        self.rounds * self.players - position.placed()
    }

    /// Visits the legal moves in order, but of those that a symmetry of the position exchanges,
    /// only the first. Graphs from [`Graph::named`] are not searched for symmetries.
    #[inline]
    pub fn distinct_moves(&self, position: &Position, mut visit: impl FnMut(Move)) {
        if self.plies_left(position) > 0 {
            let visit = |vertex| visit(Move(vertex as u32));
            self.board.symmetry.distinct_moves(position, self.graph().vertices(), visit);
        }
    }

    /// What `player` scores if the game ends with these [`shares`](Self::shares).
    #[inline]
    pub fn score_of_shares(&self, shares: &[Score; Self::MAX_PLAYERS], player: Player) -> Score {
        let rivals = (0..self.players).filter(|&rival| rival != player.index());
        match self.goal {
            Goal::Lead => {
                shares[player.index()] - rivals.map(|rival| shares[rival]).fold(0, Ord::max)
            }
            Goal::Territory => shares[player.index()],
        }
    }
}

impl Game for Voronoi {
    type Position = Position;

    fn name(&self) -> String {
        let mut name = format!("voronoi:{},rounds={}", self.graph().title(), self.rounds);
        if self.players > 2 {
            name += &format!(",players={}", self.players);
        }
        if self.goal == Goal::Territory {
            name += ",goal=territory";
        }
        name
    }

    fn start(&self) -> Position {
        Position::empty(self.players)
    }

    #[inline]
    fn to_move(&self, position: &Position) -> Player {
        position.owner_of_slot(position.placed())
    }

    #[inline]
    fn moves(&self, position: &Position, mut visit: impl FnMut(Move)) {
        if self.plies_left(position) > 0 {
            position.free(self.graph().vertices(), |vertex| visit(Move(vertex as u32)));
        }
    }

    #[inline]
    fn play(&self, position: &Position, legal: Move) -> Position {
        let mut next = position.clone();
        next.place(legal.0 as usize);
        next
    }

    #[inline]
    fn score(&self, position: &Position) -> Option<Score> {
        self.payoff(position, self.to_move(position))
    }

    fn move_name(&self, _: &Position, legal: Move) -> String {
        self.graph().name(legal.0 as usize)
    }

    fn max_score(&self) -> Score {
        self.board.total_weight
    }

    fn players(&self) -> usize {
        self.players
    }

    #[inline]
    fn payoff(&self, position: &Position, player: Player) -> Option<Score> {
        let over = self.plies_left(position) == 0;
        over.then(|| self.score_of_shares(&self.shares(position), player))
    }

    fn position_text(&self, position: &Position) -> Option<String> {
        Some(self.write_position(position))
    }

    fn parse_position(&self, text: &str) -> Result<Position> {
        self.read_position(text)
    }

    fn view(&self, position: &Position) -> View {
        self.draw(position)
    }

    fn move_place(&self, _: &Position, legal: Move) -> Option<usize> {
        Some(legal.0 as usize)
    }

    #[inline]
    fn canonical(&self, position: &Position) -> Position {
        self.board.symmetry.canonical(position)
    }

    fn standing(&self, position: &Position) -> Option<Score> {
        Some(self.score_of_shares(&self.shares(position), self.to_move(position)))
    }

    fn ending(&self, _: &Position) -> &'static str {
        "last round"
    }

    fn prepare(&self, monitor: &Monitor) -> Result<()> {
        if self.board.distances.get().is_none() && self.graph().vertices() > QUICK_VERTICES {
            monitor.check()?;
            monitor.report(Event::Stage("measuring distances"));
            self.measure(monitor)?;
            monitor.report(Event::Stage("searching"));
        }
        Ok(())
    }

    fn heap_bytes(&self, position: &Position) -> usize {
        position.heap_bytes()
    }

    fn count_sequences(&self, position: &Position, depth: u32) -> u64 {
        let free = (self.graph().vertices() - position.placed()) as u64;
        if depth as usize > self.plies_left(position) {
            return 0;
        }
        (0..u64::from(depth)).map(|ply| free - ply).fold(1, u64::saturating_mul)
    }
}

impl Solvable for Voronoi {
    type Key = [u64; 2];

    /// The canonical position. For two players on up to 64 vertices it is a bitboard each:
    ///
    /// ```text
    ///   | word 0: X's stones | word 1: O's stones |
    /// ```
    ///
    /// Otherwise it is a list of vertices counted from 1, each in as few bits as hold them all.
    /// A position whose list does not fit has no key.
    ///
    /// ```text
    ///   bit 127 | zeros | slot 0 | slot 1 | ... | last slot | bit 0
    /// ```
    #[inline]
    fn key(&self, position: &Position) -> Option<[u64; 2]> {
        let vertices = self.graph().vertices();
        if vertices <= 64 && self.players == 2 {
            let image = self.canonical(position);
            let set = |player| image.stones_of(player).fold(0, |set, stone| set | 1 << stone);
            return Some([Player::FIRST, Player::SECOND].map(set));
        }
        let bits = vertices.ilog2() as usize + 1;
        (position.placed() * bits <= 128).then(|| {
            let image = self.canonical(position);
            let list = image.stones().fold(0, |list, stone| list << bits | (stone as u128 + 1));
            [list as u64, (list >> 64) as u64]
        })
    }
}
