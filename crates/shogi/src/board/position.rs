//! The state of play, and how a move changes it.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::square::{self, NOWHERE, RAYS, travel};
use super::{Action, MAX_LETTERS, Piece, Side, Square, SquareSet, Traits};
use crate::variant::Variant;
use crate::{CounterStrike, mix};

/// A position of a [`Shogi`](crate::Shogi) game. Equality ignores the number of the ply.
#[derive(Clone)]
#[repr(align(32))]
pub struct Position {
    board: [Piece; 256],
    /// Pieces and wall along each [`square::line`]. Holding both orders lets a count of trailing
    /// zeros find the next obstacle in either direction.
    ///
    /// ```text
    ///  31 ... 16     15 ... 0
    /// places 0..15  places 15..0
    /// ```
    lines: [u32; 64],
    pub(crate) pieces: [SquareSet; 2],
    /// The pieces that jump, which include all with lion power.
    pub(crate) jumpers: [SquareSet; 2],
    /// The sum of the keys of the pieces, on the board and in hand.
    key: u64,
    hands: [[u8; MAX_LETTERS]; 2],
    /// The kinds that each side has in hand, as bits.
    pub(crate) held: [u32; 2],
    pub(crate) ply: u32,
    pub(crate) royals: [u8; 2],
    /// The exclusive or of each side's royals' squares.
    pub(crate) royal_squares: [Square; 2],
    /// Where a piece other than a lion has just taken a lion.
    pub(crate) mark: Square,
    /// Whether the last move took a royal.
    pub(crate) royal_captured: bool,
    pub(crate) side: Side,
}

static KEYS: [[u64; 256]; 2] = {
    let mut keys = [[0; 256]; 2];
    let mut index = 0;
    while index < 512 {
        keys[index / 256][index % 256] = mix(index as u64);
        index += 1;
    }
    keys
};

/// A folded product, so that two small tables do for every pair. Pieces in hand are `NOWHERE`.
#[inline(always)]
fn key(piece: Piece, square: Square) -> u64 {
    let product = u128::from(KEYS[0][piece.index()]) * u128::from(KEYS[1][usize::from(square)]);
    (product >> 64) as u64 ^ product as u64
}

impl Position {
    /// An empty board with Sente to move.
    pub(crate) fn empty(ranks: usize, files: usize) -> Self {
        let mut position = Self {
            board: [Piece::WALL; 256],
            lines: [u32::MAX; 64],
            pieces: [SquareSet::EMPTY; 2],
            jumpers: [SquareSet::EMPTY; 2],
            key: 0,
            hands: [[0; MAX_LETTERS]; 2],
            held: [0; 2],
            ply: 1,
            royals: [0; 2],
            royal_squares: [NOWHERE; 2],
            mark: NOWHERE,
            royal_captured: false,
            side: Side::Sente,
        };
        for cell in 0..ranks * files {
            let square = square::at(cell / files, cell % files);
            position.board[usize::from(square)] = Piece::NONE;
            position.toggle_lines(square);
        }
        position
    }

    #[inline(always)]
    pub(crate) fn at(&self, square: Square) -> Piece {
        self.board[usize::from(square)]
    }

    pub(crate) fn in_hand(&self, side: Side, kind: usize) -> u8 {
        self.hands[side.index()].get(kind).copied().unwrap_or(0)
    }

    /// The square of the royal whose loss would lose the game, if `side` has just one.
    #[inline(always)]
    pub(crate) fn last_royal(&self, side: Side) -> Option<Square> {
        (self.royals[side.index()] == 1).then_some(self.royal_squares[side.index()])
    }

    /// Bit `n` says whether there is a piece or wall `n + 1` steps away, up to the first wall.
    #[inline(always)]
    fn obstacles(&self, from: Square, direction: usize) -> u32 {
        let (line, shift) = RAYS[usize::from(from)][direction & 7];
        self.lines[usize::from(line & 63)].wrapping_shr(shift.into())
    }

    /// The number of steps to the nearest piece or wall.
    #[inline(always)]
    pub(crate) fn blocker_distance(&self, from: Square, direction: usize) -> u8 {
        self.obstacles(from, direction).trailing_zeros() as u8 + 1
    }

    /// The distance and square of the nearest piece or wall.
    #[inline(always)]
    pub(crate) fn nearest(&self, from: Square, direction: usize) -> (u8, Square) {
        let distance = self.blocker_distance(from, direction);
        (distance, travel(from, direction, distance))
    }

    /// [`nearest`](Self::nearest) in every direction, which can share the work of finding lines.
    #[inline(always)]
    pub(crate) fn surroundings(&self, from: Square) -> [(u8, Square); 8] {
        let mut nearest = [(0, NOWHERE); 8];
        for (direction, nearest) in nearest.iter_mut().enumerate() {
            let (line, place) = square::line(from, direction % 4);
            let shift = if direction < 4 { place + 1 } else { 32 - place };
            let distance = self.lines[line].wrapping_shr(shift as u32).trailing_zeros() as u8 + 1;
            *nearest = (distance, travel(from, direction, distance));
        }
        nearest
    }

    /// As [`nearest`](Self::nearest), looking through the nearest. Past a wall it means nothing.
    #[inline(always)]
    pub(crate) fn second_nearest(&self, from: Square, direction: usize) -> (u8, Square) {
        let obstacles = self.obstacles(from, direction);
        let distance = (obstacles & obstacles.wrapping_sub(1)).trailing_zeros() as u8 + 1;
        (distance, travel(from, direction, distance))
    }

    /// The empty columns of a row, as bits.
    #[inline(always)]
    pub(crate) fn empty_columns(&self, row: usize) -> u16 {
        !self.lines[row & 15] as u16
    }

    /// A hash of all that decides the legal moves.
    #[inline(always)]
    pub(crate) fn hash_key(&self) -> u64 {
        self.key ^ KEYS[1][usize::from(self.mark)] ^ KEYS[0][self.side.index()]
    }

    /// Whether the pieces and the side to move are the same, which is what repetition asks.
    pub(crate) fn repeats(&self, other: &Self) -> bool {
        (self.key, self.side) == (other.key, other.side)
            && self.board == other.board
            && self.hands == other.hands
    }

    /// Equal for positions that [repeat](Self::repeats) one another.
    pub(crate) fn repetition_key(&self) -> Option<u64> {
        plyscope_core::repetition_key(&(self.key, self.side as u8))
    }

    #[inline(always)]
    fn toggle_lines(&mut self, square: Square) {
        for axis in 0..4 {
            let (line, place) = square::line(square, axis);
            self.lines[line] ^= 1 << place | 0x8000_0000 >> place;
        }
    }

    #[inline(always)]
    fn toggle_sets(&mut self, square: Square, side: Side, traits: &Traits) {
        self.pieces[side.index()].toggle_if(square, true);
        self.jumpers[side.index()].toggle_if(square, traits.jumps != 0);
        self.royal_squares[side.index()] ^= square * u8::from(traits.royal);
    }

    /// Sets a piece on `square`, leaving the lines to the caller.
    #[inline(always)]
    fn enter(&mut self, variant: &Variant, square: Square, piece: Piece) {
        let traits = variant.traits(piece);
        self.board[usize::from(square)] = piece;
        self.toggle_sets(square, piece.side(), traits);
        self.royals[piece.side().index()] += u8::from(traits.royal);
        self.key = self.key.wrapping_add(key(piece, square));
    }

    /// Takes the piece off `square`, leaving the lines to the caller.
    #[inline(always)]
    fn leave(&mut self, variant: &Variant, square: Square) -> Piece {
        let piece = std::mem::take(&mut self.board[usize::from(square)]);
        let traits = variant.traits(piece);
        self.toggle_sets(square, piece.side(), traits);
        self.royals[piece.side().index()] -= u8::from(traits.royal);
        self.key = self.key.wrapping_sub(key(piece, square));
        piece
    }

    /// Sets a piece on an empty square.
    pub(crate) fn put(&mut self, variant: &Variant, square: Square, piece: Piece) {
        self.enter(variant, square, piece);
        self.toggle_lines(square);
    }

    /// Takes the piece off an occupied square.
    pub(crate) fn lift(&mut self, variant: &Variant, square: Square) {
        self.leave(variant, square);
        self.toggle_lines(square);
    }

    /// Adds an unpromoted piece to its owner's hand.
    #[inline(always)]
    pub(crate) fn add_to_hand(&mut self, piece: Piece) {
        self.hands[piece.side().index()][piece.kind()] += 1;
        self.held[piece.side().index()] |= 1 << piece.kind();
        self.key = self.key.wrapping_add(key(piece, NOWHERE));
    }

    #[inline(always)]
    fn take_from_hand(&mut self, piece: Piece) {
        let count = &mut self.hands[piece.side().index()][piece.kind()];
        *count -= 1;
        self.held[piece.side().index()] ^= u32::from(*count == 0) << piece.kind();
        self.key = self.key.wrapping_sub(key(piece, NOWHERE));
    }

    #[inline(always)]
    fn capture(&mut self, variant: &Variant, square: Square, captor: Piece) {
        let victim = variant.traits(self.leave(variant, square));
        self.royal_captured |= victim.royal;
        if victim.to_hand.is_some() {
            self.add_to_hand(victim.to_hand);
        }
        if victim.lion
            && !variant.traits(captor).lion
            && variant.rules.counter_strike != CounterStrike::Off
        {
            self.mark = square;
        }
    }

    /// Plays a move of the side to move.
    pub(crate) fn make(&mut self, variant: &Variant, action: Action) {
        (self.mark, self.royal_captured) = (NOWHERE, false);
        let mut piece;
        if let Some(kind) = action.dropped() {
            piece = Piece::new(self.side, kind);
            self.take_from_hand(piece);
        } else {
            piece = self.leave(variant, action.from());
            self.toggle_lines(action.from());
        }
        if let Some(middle) = action.middle().filter(|&middle| self.at(middle).is_some()) {
            self.capture(variant, middle, piece);
            self.toggle_lines(middle);
        }
        if self.at(action.to()).is_some() {
            self.capture(variant, action.to(), piece);
        } else {
            self.toggle_lines(action.to());
        }
        if action.promotes() {
            piece = variant.traits(piece).promoted;
        }
        self.enter(variant, action.to(), piece);
        self.side = self.side.other();
        self.ply = self.ply.saturating_add(1);
    }

    /// The position after a move. It is copied twice, so inner loops clone and [`make`](Self::make).
    pub(crate) fn after(&self, variant: &Variant, action: Action) -> Self {
        let mut next = self.clone();
        next.make(variant, action);
        next
    }

    /// The enemy pieces that a move takes on its middle and final squares, or `Piece::NONE`.
    #[inline(always)]
    pub(crate) fn victims(&self, action: Action) -> [Piece; 2] {
        let last = self.at(action.to());
        match action.middle() {
            None => [Piece::NONE, last],
            Some(middle) if action.from() == action.to() => [self.at(middle), Piece::NONE],
            Some(middle) => [self.at(middle), last],
        }
    }

    #[inline(always)]
    pub(crate) fn is_capture(&self, action: Action) -> bool {
        self.victims(action) != [Piece::NONE; 2]
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.repeats(other) && self.mark == other.mark
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash_key());
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Position");
        fields.field("ply", &self.ply).field("key", &self.hash_key()).finish_non_exhaustive()
    }
}
