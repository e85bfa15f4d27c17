//! The [`Game`] contract.

use std::fmt::Debug;
use std::hash::Hash;

use crate::view::{MoveView, View};
use crate::{Error, Key, Monitor, Player, Random, Result};

/// A final score. More is better, and 0 is a draw.
pub type Score = i32;

/// A move, in a code of the game's own choosing, such as the number of a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(pub u32);

/// The rules of a turn-based game of perfect information.
///
/// The value that implements this holds the parameters, such as the board's size. All that changes
/// in play is in the [`Position`](Self::Position), which also says whose turn it is: turns need
/// not alternate. [`conformance::check`](crate::conformance::check) tests what is promised here.
pub trait Game: Clone + Send + Sync + 'static {
    /// The state of play. Searches copy it, so it should be small.
    type Position: Clone + Debug + Eq + Hash + Send + Sync + 'static;

    /// The game's name, with its parameters.
    fn name(&self) -> String;

    /// The position before the first move.
    fn start(&self) -> Self::Position;

    /// Whose turn it is, or would be if the game were not over.
    fn to_move(&self, position: &Self::Position) -> Player;

    /// Visits every legal move once, in a fixed order. There is none exactly when the game is
    /// over, so a forced pass is a move.
    fn moves(&self, position: &Self::Position, visit: impl FnMut(Move));

    /// The position after `legal`, which must be one of [`moves`](Self::moves).
    fn play(&self, position: &Self::Position, legal: Move) -> Self::Position;

    /// The final score for the player to move, or `None` while the game goes on.
    fn score(&self, position: &Self::Position) -> Option<Score>;

    /// The text of a legal move: no white space, and distinct among the moves of the position.
    /// Moves named by users' data are the exception, and may hold spaces.
    fn move_name(&self, position: &Self::Position, legal: Move) -> String;

    /// No final score is greater than this, or less than its negation.
    fn max_score(&self) -> Score {
        1
    }

    /// How many players there are. With two, one's score is the other's negated.
    fn players(&self) -> usize {
        2
    }

    /// Any player's final score. A game of more than two players must override this.
    fn payoff(&self, position: &Self::Position, player: Player) -> Option<Score> {
        let score = self.score(position)?;
        Some(if player == self.to_move(position) { score } else { -score })
    }

    /// The legal moves as a list.
    fn legal_moves(&self, position: &Self::Position) -> Vec<Move> {
        let mut list = Vec::new();
        self.moves(position, |legal| list.push(legal));
        list
    }

    /// The legal move with this name. Letter case matters only where it tells two moves apart.
    fn parse_move(&self, position: &Self::Position, text: &str) -> Result<Move> {
        crate::notation::find_move(self, position, text)
    }

    /// The position as one line that [`parse_position`](Self::parse_position) reads back, if the
    /// game has such a notation.
    fn position_text(&self, _position: &Self::Position) -> Option<String> {
        None
    }

    /// Reads a position, and refuses one that the rules cannot go on from.
    fn parse_position(&self, _text: &str) -> Result<Self::Position> {
        Err(Error::invalid(format!("{} has no notation for positions", self.name())))
    }

    /// What to draw for this position.
    fn view(&self, position: &Self::Position) -> View {
        View::text(self.position_text(position).unwrap_or_else(|| format!("{position:?}")))
    }

    /// The index in [`View::places`] where a legal move is shown, if it has one.
    fn move_place(&self, _position: &Self::Position, _legal: Move) -> Option<usize> {
        None
    }

    /// All the places of a legal move and what it does, for the explorer to play and announce it.
    fn move_view(&self, position: &Self::Position, legal: Move) -> MoveView {
        MoveView::new(self.move_place(position, legal))
    }

    /// One fixed representative of the positions that are images of this one under the game's
    /// symmetries. It has the same game tree for the player to move, up to the names of moves.
    fn canonical(&self, position: &Self::Position) -> Self::Position {
        position.clone()
    }

    /// The running score of the player to move (discs, seeds, material), if the game keeps one.
    fn standing(&self, _position: &Self::Position) -> Option<Score> {
        None
    }

    /// By how much the player to move is ahead in something that may matter, such as pieces. The default
    /// player finds out what that is worth. By default it is the running score.
    fn surplus(&self, position: &Self::Position) -> Option<Score> {
        self.standing(position)
    }

    /// Visits a number for each fact that holds in the position, such as "the mover has this cell",
    /// for a learner. Numbers under 8,000 are kept apart. Stored evaluations depend on them, so a
    /// game must never change them. By default they follow from the [view](Self::view), slowly.
    fn features(&self, position: &Self::Position, visit: impl FnMut(u32)) {
        self.view(position).features(self.to_move(position)).into_iter().for_each(visit);
    }

    /// Every [ending](Self::ending) and [special rule](Self::rules_applied) that the rules declare,
    /// for a report to say which never occur.
    fn tally_names(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// A few words on why a finished game is over, for tallies of how games end.
    fn ending(&self, _position: &Self::Position) -> &'static str {
        "finished"
    }

    /// Visits the name of each special rule that applies when `legal` is played, for tallies.
    fn rules_applied(
        &self,
        _position: &Self::Position,
        _legal: Move,
        _visit: impl FnMut(&'static str),
    ) {
    }

    /// The final score for the player to move if the game's history ends it, as repetition does.
    /// `moves[i]` led from `positions[i]` to `positions[i + 1]`.
    fn adjudicate(&self, _positions: &[Self::Position], _moves: &[Move]) -> Option<Score> {
        None
    }

    /// A hash that every repetition of this position shares. A game that gives one promises that
    /// [`adjudicate`](Self::adjudicate) ends no game at a position whose key is new, and is not
    /// asked there. Without one it is asked after every move.
    fn repetition_key(&self, _position: &Self::Position) -> Option<u64> {
        None
    }

    /// Builds any table that takes long, in a way that `monitor` can stop. The other methods must
    /// work without this call, which timed work makes first.
    fn prepare(&self, _monitor: &Monitor) -> Result<()> {
        Ok(())
    }

    /// The bytes that a position owns on the heap, for limits of memory.
    fn heap_bytes(&self, _position: &Self::Position) -> usize {
        0
    }

    /// The moves that [`perft`](crate::perft) follows, for games whose published counts ignore
    /// some endings.
    fn perft_moves(&self, position: &Self::Position, visit: impl FnMut(Move)) {
        self.moves(position, visit);
    }

    /// The number of sequences of exactly `depth` [`perft_moves`](Self::perft_moves). Override it
    /// to count the last ply in bulk.
    fn count_sequences(&self, position: &Self::Position, depth: u32) -> u64 {
        let mut count = 0;
        match depth {
            0 => count = 1,
            1 => self.perft_moves(position, |_| count += 1),
            _ => self.perft_moves(position, |legal| {
                count += self.count_sequences(&self.play(position, legal), depth - 1);
            }),
        }
        count
    }

    /// Plays uniformly random moves until the game is over or `limit` plies are played, and gives
    /// the last position and the number of plies. History ends nothing here. An override may use
    /// `random` in its own way, so long as every result keeps its probability.
    fn playout(
        &self,
        position: &Self::Position,
        limit: usize,
        random: &mut Random,
    ) -> (Self::Position, usize) {
        random.play_until(self, position, limit, |_| false)
    }

    /// The end of the game in which `choose`, told the number of legal moves, gives the index of
    /// each move. It is only for a game that can do that faster than by listing the moves, and that
    /// has no running score, special rule or history. `None` must leave `choose` uncalled.
    fn play_by_index(
        &self,
        _position: &Self::Position,
        _choose: impl FnMut(usize) -> usize,
    ) -> Option<Self::Position> {
        None
    }
}

/// A game in which no position can recur, so that it can be solved exactly.
pub trait Solvable: Game {
    /// A position packed into words: `[u64; N]`.
    type Key: Key;

    /// Packs a position for the solver's table. Positions with equal keys must have equal values
    /// for the player to move, so a hash will not do. `None` keeps a position out of the table.
    /// [`check_keys`](crate::conformance::check_keys) tests this, and a solver runs it first.
    fn key(&self, position: &Self::Position) -> Option<Self::Key>;
}
