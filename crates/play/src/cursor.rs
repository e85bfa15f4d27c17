//! A line of play in any game, behind one type.
//!
//! Players and self-play are compiled once, against [`Cursor`]. Only its few methods are compiled
//! for each game, and they keep the game's own positions, so nothing is allocated for a move.

use std::any::Any;
use std::sync::Arc;

use plyscope_core::{Game, Line, Move, Player, Random, Repetitions, Result, Score};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::Winners;

/// The plies that a fork has room for, which spares most games every reallocation.
const ROOM: usize = 128;

/// A game and a line in it. Methods that share a name with one of [`Game`] ask it about the last
/// position.
#[allow(missing_docs)]
pub trait Cursor: Send + Sync {
    /// A copy that goes its own way.
    fn fork(&self) -> Box<dyn Cursor>;
    /// The last position, for a player who knows its type.
    fn position(&self) -> &dyn Any;
    /// The number of moves played.
    fn ply(&self) -> usize;
    /// The moves played.
    fn played(&self) -> &[Move];
    /// Plays a legal move.
    fn push(&mut self, legal: Move);
    /// Takes back the moves after the first `ply`.
    fn rewind(&mut self, ply: usize);
    /// Appends the legal moves to `list`.
    fn moves(&self, list: &mut Vec<Move>);
    /// Plays up to `limit` random moves as one step, which [`rewind`](Self::rewind) must take back
    /// before the history is judged. Returns their number.
    fn play_out(&mut self, limit: usize, random: &mut Random) -> usize;
    /// As [`final_scores`].
    fn final_scores(&mut self) -> Vec<Score>;
    /// Who has won, if the last position ends the game by itself.
    fn winners(&self) -> Option<Winners>;
    /// As [`winners`](Self::winners), after a legal move.
    fn winners_after(&self, legal: Move) -> Option<Winners>;
    /// Plays the rest of the game as one step, if it has [`Game::play_by_index`], by the draws that
    /// a choice from each list of moves would take. Returns the plies, and the sum of their choices.
    fn play_at_random(&mut self, random: &mut ChaCha8Rng) -> Option<(u32, u64)>;
    /// Appends the features to `list`.
    fn features(&self, list: &mut Vec<u32>);
    /// The game's name.
    fn game_name(&self) -> String;
    fn players(&self) -> usize;
    fn to_move(&self) -> Player;
    fn payoff(&self, player: Player) -> Option<Score>;
    fn standing(&self) -> Option<Score>;
    fn surplus(&self) -> Option<Score>;
    fn ending(&self) -> &'static str;
    fn move_name(&self, legal: Move) -> String;
    fn parse_move(&self, text: &str) -> Result<Move>;
    fn rules_applied(&self, legal: Move, visit: &mut dyn FnMut(&'static str));
}

/// A cursor at the end of `moves` from `start`.
pub fn cursor<G: Game>(game: &G, start: G::Position, moves: &[Move]) -> Box<dyn Cursor> {
    let mut cursor = Typed {
        game: Arc::new(game.clone()),
        positions: vec![start],
        moves: Vec::new(),
        repetitions: Repetitions::default(),
    };
    moves.iter().for_each(|&legal| cursor.push(legal));
    Box::new(cursor)
}

/// Every player's score at the end of `line`, or none while the game goes on.
pub fn final_scores<G: Game>(game: &G, line: &Line<G::Position>) -> Vec<Score> {
    cursor(game, line.positions()[0].clone(), line.moves()).final_scores()
}

struct Typed<G: Game> {
    game: Arc<G>,
    positions: Vec<G::Position>,
    moves: Vec<Move>,
    /// Brought up to date only when the history is judged, which a search seldom asks for.
    repetitions: Repetitions,
}

impl<G: Game> Typed<G> {
    fn last(&self) -> &G::Position {
        &self.positions[self.moves.len()]
    }

    fn winners_at(&self, position: &G::Position) -> Option<Winners> {
        let mut scores = [0; Player::SYMBOLS.len()];
        let scores = &mut scores[..self.game.players()];
        for (seat, score) in (0..).map(Player).zip(scores.iter_mut()) {
            *score = self.game.payoff(position, seat)?;
        }
        Winners::of(scores)
    }
}

impl<G: Game> Cursor for Typed<G> {
    fn fork(&self) -> Box<dyn Cursor> {
        let (mut positions, mut moves) = (Vec::with_capacity(ROOM), Vec::with_capacity(ROOM));
        positions.extend_from_slice(&self.positions);
        moves.extend_from_slice(&self.moves);
        Box::new(Self {
            game: self.game.clone(),
            positions,
            moves,
            repetitions: self.repetitions.clone(),
        })
    }

    fn position(&self) -> &dyn Any {
        self.last()
    }

    fn ply(&self) -> usize {
        self.moves.len()
    }

    fn played(&self) -> &[Move] {
        &self.moves
    }

    fn push(&mut self, legal: Move) {
        self.positions.push(self.game.play(self.last(), legal));
        self.moves.push(legal);
    }

    fn rewind(&mut self, ply: usize) {
        self.positions.truncate(ply + 1);
        self.moves.truncate(ply);
        self.repetitions.truncate(ply + 1);
    }

    fn moves(&self, list: &mut Vec<Move>) {
        self.game.moves(self.last(), |legal| list.push(legal));
    }

    fn play_out(&mut self, limit: usize, random: &mut Random) -> usize {
        let (position, plies) = self.game.playout(self.last(), limit, random);
        self.positions.push(position);
        self.moves.push(Move::default());
        plies
    }

    fn final_scores(&mut self) -> Vec<Score> {
        self.repetitions.extend(&*self.game, &self.positions);
        let score = match self.game.score(self.last()) {
            None if self.repetitions.is_new(self.moves.len()) => None,
            score => score.or_else(|| self.game.adjudicate(&self.positions, &self.moves)),
        };
        score.map_or_else(Vec::new, |score| seats(self, score))
    }

    fn winners(&self) -> Option<Winners> {
        self.winners_at(self.last())
    }

    fn winners_after(&self, legal: Move) -> Option<Winners> {
        self.winners_at(&self.game.play(self.last(), legal))
    }

    fn play_at_random(&mut self, random: &mut ChaCha8Rng) -> Option<(u32, u64)> {
        let (mut plies, mut choices) = (0, 0);
        let end = self.game.play_by_index(self.last(), |count| {
            plies += 1;
            choices += count as u64;
            random.random_range(..count)
        })?;
        self.positions.push(end);
        self.moves.push(Move::default());
        Some((plies, choices))
    }

    fn features(&self, list: &mut Vec<u32>) {
        self.game.features(self.last(), |feature| list.push(feature));
    }

    fn game_name(&self) -> String {
        self.game.name()
    }

    fn players(&self) -> usize {
        self.game.players()
    }

    fn to_move(&self) -> Player {
        self.game.to_move(self.last())
    }

    fn payoff(&self, player: Player) -> Option<Score> {
        self.game.payoff(self.last(), player)
    }

    fn standing(&self) -> Option<Score> {
        self.game.standing(self.last())
    }

    fn surplus(&self) -> Option<Score> {
        self.game.surplus(self.last())
    }

    fn ending(&self) -> &'static str {
        self.game.ending(self.last())
    }

    fn move_name(&self, legal: Move) -> String {
        self.game.move_name(self.last(), legal)
    }

    fn parse_move(&self, text: &str) -> Result<Move> {
        self.game.parse_move(self.last(), text)
    }

    fn rules_applied(&self, legal: Move, visit: &mut dyn FnMut(&'static str)) {
        self.game.rules_applied(self.last(), legal, visit);
    }
}

/// Each seat's score, given the mover's.
fn seats(line: &dyn Cursor, movers: Score) -> Vec<Score> {
    let by_history = |seat| if seat == line.to_move() { movers } else { -movers };
    let seats = (0..line.players() as u8).map(Player);
    seats.map(|seat| line.payoff(seat).unwrap_or(by_history(seat))).collect()
}
