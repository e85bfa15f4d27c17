//! Kalah, under either capture rule, and Simple-Kalah.
//!
//! A move empties one of the mover's pits and drops its seeds one by one into the following pits
//! and the mover's store. It skips the other store, but not the pit it came from.

mod board;
mod notation;
mod sowing;
#[cfg(test)]
mod tests;

use plyscope_core::bits::Bits;
use plyscope_core::view::{Layout, MoveView, Place, View};
use plyscope_core::{Error, Game, Move, Player, Result, Score, Solvable};

pub use board::{Board, Row};
pub use sowing::{Sower, Sown};

/// The most pits on a side.
pub const MAX_PITS: usize = 15;
/// The most seeds in pits and stores together.
pub const MAX_SEEDS: usize = 255;
/// The move of a Simple-Kalah player without seeds. Any other move is a pit, counted from 0.
pub const PASS: Move = Move(MAX_PITS as u32);

/// What the last seed of a sowing does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Kalah. In the store it earns another turn. In an empty pit of the mover's it is captured,
    /// with whatever lies opposite. The game ends when either side is empty.
    #[default]
    CaptureEmpty,
    /// Kalah, but nothing is captured opposite an empty pit.
    CaptureNonempty,
    /// Simple-Kalah. The last seed does nothing, a player without seeds passes, and the game ends
    /// when both sides are empty.
    Simple,
}

/// A game of Kalah or Simple-Kalah.
#[derive(Clone, Debug)]
pub struct Kalah {
    sower: Sower<u128>,
    seeds: u8,
}

/// The seeds in pits and stores. The pits of a finished game are empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    board: Board<u128>,
    stores: [u8; 2],
    to_move: Player,
}

impl Position {
    /// The seeds still in play.
    #[inline]
    pub fn board(&self) -> Board<u128> {
        self.board
    }

    /// The store of the player to move, and of the other.
    #[inline]
    pub fn stores(&self) -> [u8; 2] {
        self.stores
    }

    /// By how many seeds the mover's store leads.
    #[inline]
    pub fn lead(&self) -> Score {
        Score::from(self.stores[0]) - Score::from(self.stores[1])
    }

    /// The same seeds with the other player to move.
    #[inline]
    #[must_use]
    pub fn turned(&self) -> Self {
        let [mine, theirs] = self.stores;
        Self {
            board: self.board.turned(),
            stores: [theirs, mine],
            to_move: self.to_move.opponent(),
        }
    }
}

impl Kalah {
    /// The game with `pits` pits a side and `seeds` seeds in each.
    pub fn new(pits: usize, seeds: usize, rule: Rule) -> Result<Self> {
        if pits == 0 || seeds == 0 {
            return Err(Error::invalid(format!(
                "a {pits}x{seeds} board has no seeds; pits and seeds are each at least 1"
            )));
        }
        if pits > MAX_PITS || seeds.saturating_mul(2 * pits) > MAX_SEEDS {
            return Err(Error::limit(format!(
                "a {pits}x{seeds} board is past the limit of {MAX_PITS} pits a side and {MAX_SEEDS} seeds in all"
            )));
        }
        Ok(Self { sower: Sower::new(pits, rule), seeds: seeds as u8 })
    }

    /// The pits on each side.
    pub fn pits(&self) -> usize {
        self.sower.pits()
    }

    /// The rule in force.
    pub fn rule(&self) -> Rule {
        self.sower.rule()
    }

    /// The position with the first player to move and these two sides, the mover's first. A side
    /// is its pits in sowing order and then its store.
    ///
    /// # Panics
    /// If a side has another length, or there are more than [`MAX_SEEDS`] seeds.
    pub fn position(&self, sides: [&[u8]; 2]) -> Position {
        let pits = self.pits();
        let seeds: usize = sides.into_iter().flatten().map(|&seeds| usize::from(seeds)).sum();
        assert!(sides.iter().all(|side| side.len() == pits + 1) && seeds <= MAX_SEEDS);
        let [mine, theirs] = sides.map(|side| u128::from_pits(side[..pits].iter().copied()));
        let stores = sides.map(|side| side[pits]);
        self.swept(Position { board: Board { mine, theirs }, stores, to_move: Player::FIRST })
    }

    /// The inverse of [`position`](Self::position).
    pub fn sides(&self, position: &Position) -> [Vec<u8>; 2] {
        let rows = [position.board.mine, position.board.theirs];
        let pits = |side: usize| (0..self.pits()).map(move |pit| rows[side].byte(pit));
        [0, 1].map(|side| pits(side).chain([position.stores[side]]).collect())
    }

    /// Moves what is left of a finished game into the stores.
    #[inline]
    fn swept(&self, mut position: Position) -> Position {
        if self.sower.is_over(position.board) {
            let Board { mine, theirs } = std::mem::take(&mut position.board);
            position.stores[0] += mine.seeds();
            position.stores[1] += theirs.seeds();
        }
        position
    }
}

impl Game for Kalah {
    type Position = Position;

    fn name(&self) -> String {
        let size = format!("{}x{}", self.pits(), self.seeds);
        match self.rule() {
            Rule::CaptureEmpty => format!("kalah:{size}"),
            Rule::CaptureNonempty => format!("kalah:{size},capture=nonempty"),
            Rule::Simple => format!("simple-kalah:{size}"),
        }
    }

    fn start(&self) -> Position {
        let row = u128::from_pits(std::iter::repeat_n(self.seeds, self.pits()));
        Position { board: Board { mine: row, theirs: row }, stores: [0; 2], to_move: Player::FIRST }
    }

    #[inline]
    fn to_move(&self, position: &Position) -> Player {
        position.to_move
    }

    #[inline]
    fn moves(&self, position: &Position, mut visit: impl FnMut(Move)) {
        let Board { mine, theirs } = position.board;
        if mine.any() {
            mine.filled().for_each(|pit| visit(Move(pit as u32)));
        } else if theirs.any() {
            visit(PASS);
        }
    }

    #[inline]
    fn play(&self, position: &Position, legal: Move) -> Position {
        if legal == PASS {
            return position.turned();
        }
        let sown = self.sower.sow(position.board, legal.0 as usize);
        let stores = [position.stores[0] + sown.stored, position.stores[1]];
        let next = self.swept(Position { board: sown.board, stores, to_move: position.to_move });
        if sown.again { next } else { next.turned() }
    }

    #[inline]
    fn score(&self, position: &Position) -> Option<Score> {
        (position.board == Board::default()).then(|| position.lead())
    }

    /// A position that is typed in may have more seeds than the start.
    fn max_score(&self) -> Score {
        MAX_SEEDS as Score
    }

    fn move_name(&self, _: &Position, legal: Move) -> String {
        if legal == PASS { "pass".into() } else { (legal.0 + 1).to_string() }
    }

    fn position_text(&self, position: &Position) -> Option<String> {
        let mover = if position.to_move == Player::FIRST { "" } else { " O" };
        Some(notation::write(self.sides(position)) + mover)
    }

    fn parse_position(&self, text: &str) -> Result<Position> {
        let (sides, last) = text.trim_end().rsplit_once(' ').unwrap_or_default();
        let named =
            last.parse().ok().and_then(Player::from_symbol).filter(|mover| mover.index() < 2);
        let [mine, theirs] = notation::read(named.map_or(text, |_| sides), self.pits())?;
        Ok(Position { to_move: named.unwrap_or_default(), ..self.position([&mine, &theirs]) })
    }

    fn view(&self, position: &Position) -> View {
        let mut sides = self.sides(position);
        sides.rotate_left(position.to_move.index());
        let mut places = Vec::new();
        for (owner, side) in [Player::FIRST, Player::SECOND].into_iter().zip(sides) {
            let names = (1..=self.pits()).map(|pit| pit.to_string()).chain(["store".into()]);
            places.extend(names.zip(side).map(|(name, seeds)| {
                let mut place = Place::new(name, Some(owner));
                place.label = Some(seeds.to_string());
                place
            }));
        }
        View::new(Layout::Pits, places)
    }

    fn move_place(&self, position: &Position, legal: Move) -> Option<usize> {
        (legal != PASS).then(|| position.to_move.index() * (self.pits() + 1) + legal.0 as usize)
    }

    fn move_view(&self, position: &Position, legal: Move) -> MoveView {
        let mut view = MoveView::new(self.move_place(position, legal));
        if legal == PASS {
            return view;
        }
        let sown = self.sower.sow(position.board, legal.0 as usize);
        let capture =
            sown.captured.then(|| format!("captures, which adds {} to the store", sown.stored));
        let left = sown.board.mine.seeds() + sown.board.theirs.seeds();
        let sweep = (left > 0 && self.sower.is_over(sown.board)).then(|| {
            let store = if sown.board.mine.any() { "their own" } else { "the other" };
            format!("ends the game, which sweeps the last {left} into {store} store")
        });
        view.remark = capture.into_iter().chain(sweep).reduce(|a, b| format!("{a}, and {b}"));
        view
    }

    #[inline]
    fn standing(&self, position: &Position) -> Option<Score> {
        Some(position.lead())
    }

    /// The seeds in each pit, up to 31.
    fn features(&self, position: &Position, mut visit: impl FnMut(u32)) {
        for pit in 0..self.pits() {
            for (side, row) in (0..).zip([position.board.mine, position.board.theirs]) {
                visit(64 * pit as u32 + 32 * side + u32::from(row.byte(pit).min(31)));
            }
        }
    }

    fn ending(&self, _: &Position) -> &'static str {
        if self.rule() == Rule::Simple { "both sides empty" } else { "one side empty" }
    }

    fn rules_applied(&self, position: &Position, legal: Move, mut visit: impl FnMut(&'static str)) {
        if legal == PASS {
            return visit("pass");
        }
        let sown = self.sower.sow(position.board, legal.0 as usize);
        if sown.captured {
            visit("capture");
        }
        if sown.again && !self.sower.is_over(sown.board) {
            visit("extra turn");
        }
    }
}

impl Solvable for Kalah {
    type Key = [u64; 4];

    /// Each row, with what its store leads by in the top byte, which is never a pit.
    #[inline]
    fn key(&self, position: &Position) -> Option<[u64; 4]> {
        let [mine, theirs] = position.stores;
        let with_lead = |row: u128, lead: u8| row | u128::only(MAX_PITS, lead);
        let first = with_lead(position.board.mine, mine.saturating_sub(theirs));
        Some(first.pair(with_lead(position.board.theirs, theirs.saturating_sub(mine))))
    }
}
