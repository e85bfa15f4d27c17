//! What a position is worth: the answer of `solve` and `analyze`, for any number of players.

use plyscope_catalog::{AnyGame, AnyPosition};
use plyscope_core::{Error, Game, Line, Move, Player, Result, Score};
use plyscope_solvers::Bounds;
use plyscope_solvers::max_n::{self, Equilibria, TIE_RULE};
use serde::Serialize;

use crate::{BestPlay, Chance, Start};

/// What is proven of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Proven {
    /// The value, unless the search was stopped short of it.
    pub value: Option<Score>,
    /// It is at least this.
    pub lower: Score,
    /// It is at most this.
    pub upper: Score,
}

/// A position's value for the player to move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Valuation {
    /// The game's name.
    pub game: String,
    /// The position, if the game has a notation.
    pub position: Option<String>,
    /// The letter of the player to move.
    pub to_move: char,
    /// Whether the game is over, so that the value is its score.
    pub finished: bool,
    /// The value.
    #[serde(flatten)]
    pub proven: Proven,
    /// Why there are only bounds, if not for a stop, or why a distance is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The positions searched.
    pub nodes: u64,
    /// The time taken.
    pub seconds: f64,
    /// A move that reaches the value, unless the game is over or the search was stopped.
    pub best_move: Option<String>,
    /// From [`Lab::analyze`](crate::Lab::analyze): every legal move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<MoveValue>>,
    /// The player whose games gave the moves' estimates, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_by: Option<String>,
    /// What max-n found, if there are three or more players.
    #[serde(flatten)]
    pub max_n: Option<MaxN>,
    /// The way to the end, if it was asked for or the game can repeat.
    #[serde(flatten)]
    pub best_play: Option<BestPlay>,
    /// The game and the position themselves.
    #[serde(skip)]
    pub root: (AnyGame, AnyPosition),
}

/// A move's value for the player who makes it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveValue {
    /// Its name.
    #[serde(rename = "move")]
    pub name: String,
    /// Its code.
    #[serde(skip)]
    pub legal: Move,
    /// Its value.
    #[serde(flatten)]
    pub proven: Proven,
    /// If it has no value and one was asked for: an estimate of its chance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimate: Option<Chance>,
    /// If distances are known and the move wins or loses: the plies to the end, this one included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<u32>,
    /// With three or more players: what each gets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payoffs: Option<Vec<Score>>,
    /// With three or more players: the least that the mover gets, over all ways of breaking ties.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub least: Option<Score>,
    /// Likewise the greatest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub greatest: Option<Score>,
}

/// How a game of three or more players ends.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MaxN {
    /// The rest of the game under the tie rule.
    pub line: Vec<String>,
    /// How players choose among moves that are equally good for them.
    pub tie_rule: &'static str,
    /// What each player gets.
    pub players: Vec<SeatValue>,
    /// Every list of scores that some way of breaking ties leads to.
    pub outcomes: Vec<Vec<Score>>,
    /// The position at the end of `line`.
    #[serde(skip)]
    pub end: AnyPosition,
}

/// One player's score under max-n.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SeatValue {
    /// The player's letter.
    pub player: char,
    /// Under the tie rule.
    pub value: Score,
    /// The least over all ways of breaking ties.
    pub least: Score,
    /// The greatest.
    pub greatest: Score,
}

impl Proven {
    /// The two bounds.
    pub fn bounds(self) -> Bounds {
        Bounds { lower: self.lower, upper: self.upper }
    }
}

impl From<Bounds> for Proven {
    fn from(bounds: Bounds) -> Self {
        Self { value: bounds.value(), lower: bounds.lower, upper: bounds.upper }
    }
}

impl Valuation {
    /// What the rules alone say.
    pub(crate) fn unsolved(Start { game, line }: &Start, lists_moves: bool) -> Self {
        let (position, score) = (line.last(), line.score(game));
        let moves = || if score.is_none() { game.legal_moves(position) } else { Vec::new() };
        let bounds = score.map_or(Bounds::within(game.max_score()), Bounds::exact);
        let entry = |legal| MoveValue {
            name: game.move_name(position, legal),
            legal,
            proven: bounds.into(),
            estimate: None,
            distance: None,
            payoffs: None,
            least: None,
            greatest: None,
        };
        Self {
            game: game.name(),
            position: game.position_text(position),
            to_move: game.to_move(position).symbol(),
            finished: score.is_some(),
            proven: bounds.into(),
            reason: None,
            nodes: 0,
            seconds: 0.0,
            best_move: None,
            moves: lists_moves.then(|| moves().into_iter().map(entry).collect()),
            estimated_by: None,
            max_n: None,
            best_play: None,
            root: (game.clone(), position.clone()),
        }
    }

    /// The value, or why there is none.
    pub(crate) fn value(&self) -> Result<Score> {
        self.exact(self.proven)
    }

    fn exact(&self, proven: Proven) -> Result<Score> {
        proven.value.ok_or_else(|| self.reason.clone().map_or(Error::Stopped, Error::invalid))
    }

    /// Each move that is listed, with how much less it is worth than the position.
    pub(crate) fn losses(&self) -> Result<Vec<(&MoveValue, Score)>> {
        let (value, moves) = (self.value()?, self.moves.iter().flatten());
        moves.map(|entry| Ok((entry, value - self.exact(entry.proven)?))).collect()
    }

    /// Takes the bounds of every legal move, in the game's order.
    pub(crate) fn value_moves(&mut self, bounds: &[Bounds]) {
        let Some(best) = bounds.iter().copied().reduce(Bounds::or_better) else { return };
        self.proven = best.into();
        for (entry, &own) in self.moves.iter_mut().flatten().zip(bounds) {
            entry.proven = own.into();
            if self.best_move.is_none() && own.lower == best.upper {
                self.best_move = Some(entry.name.clone());
            }
        }
    }

    pub(crate) fn take_max_n(&mut self, found: &max_n::Analysis) {
        let (game, position) = &self.root;
        let (mover, seats) = (game.to_move(position), game.players());
        let own = |ends: &Equilibria| Proven::from(Bounds::exact(ends.chosen[mover.index()]));
        for (entry, (_, ends)) in self.moves.iter_mut().flatten().zip(&found.moves) {
            (entry.least, entry.greatest) = Some(ends.range(mover)).unzip();
            (entry.proven, entry.payoffs) = (own(ends), Some(ends.chosen[..seats].into()));
        }
        let mut line = Line::new(position.clone());
        found.line.iter().for_each(|&legal| line.push(game, legal));
        let (names, ends) = (line.names(game), &found.outcomes);
        let seat = |seat: Player| {
            let (least, greatest) = ends.range(seat);
            SeatValue { player: seat.symbol(), value: ends.chosen[seat.index()], least, greatest }
        };
        (self.proven, self.best_move) = (own(ends), names.first().cloned());
        self.max_n = Some(MaxN {
            line: names,
            tie_rule: TIE_RULE,
            players: (0..seats as u8).map(Player).map(seat).collect(),
            outcomes: ends.possible.iter().map(|end| end[..seats].into()).collect(),
            end: line.last().clone(),
        });
    }
}
