//! SFEN: positions as text.

use std::cmp::Reverse;

use plyscope_core::{Error, Result};

use crate::board::square::{self, NOWHERE, in_rows};
use crate::board::{Piece, Position, Side, Square, bits};
use crate::variant::Variant;
use crate::{Check, CounterStrike, DeadPieces};

/// The most pieces in a position, so that a byte can count any hand.
const MAX_PIECES: usize = 255;

/// A number, a piece's symbol, or a stray character.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let digits = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        let letters = if text.starts_with('+') { 2 } else { 1 };
        let symbol = text.chars().take(letters).map(char::len_utf8).sum();
        let token;
        (token, text) = text.split_at(if digits > 0 { digits } else { symbol });
        Some(token).filter(|token| !token.is_empty())
    })
}

/// The number that a token is, if it is one. One too large to hold is as good as the largest.
fn number(token: &str) -> Option<usize> {
    token.starts_with(|c: char| c.is_ascii_digit()).then(|| token.parse().unwrap_or(usize::MAX))
}

impl Variant {
    pub(crate) fn write_sfen(&self, position: &Position) -> String {
        let rank = |rank| {
            let pieces: Vec<Piece> =
                (0..self.files).map(|column| position.at(square::at(rank, column))).collect();
            let runs = pieces.chunk_by(|left, right| !left.is_some() && !right.is_some());
            runs.map(
                |run| if run[0].is_some() { self.symbol(run[0]) } else { run.len().to_string() },
            )
            .collect()
        };
        let ranks: Vec<String> = (0..self.ranks).map(rank).collect();
        let mut fields = vec![ranks.join("/"), ["b", "w"][position.side.index()].to_owned()];
        if self.rules.drops {
            fields.push(Side::BOTH.map(|side| self.hand(position, side).concat()).concat());
        }
        if self.has_mark_field() {
            let mark = Some(position.mark).filter(|&mark| mark != NOWHERE);
            fields.push(mark.map(|mark| self.square_name(mark)).unwrap_or_default());
        }
        fields.push(position.ply.to_string());
        let fields: Vec<&str> = fields.iter().map(|f| if f.is_empty() { "-" } else { f }).collect();
        fields.join(" ")
    }

    /// The pieces in a hand, such as `2P`, the most valuable first.
    pub(crate) fn hand(&self, position: &Position, side: Side) -> Vec<String> {
        let mut kinds: Vec<usize> = bits(position.held[side.index()]).collect();
        kinds.sort_by_key(|&kind| Reverse(self.kinds[kind].value));
        let entry = |kind| match position.in_hand(side, kind) {
            1 => self.symbol(Piece::new(side, kind)),
            count => format!("{count}{}", self.symbol(Piece::new(side, kind))),
        };
        kinds.into_iter().map(entry).collect()
    }

    pub(crate) fn symbol(&self, piece: Piece) -> String {
        let symbol = &self.kinds[piece.kind()].symbol;
        if piece.side() == Side::Sente { symbol.clone() } else { symbol.to_lowercase() }
    }

    /// Without drops the mark takes the place of the hands, and with them it follows if need be.
    fn has_mark_field(&self) -> bool {
        !self.rules.drops || self.rules.counter_strike != CounterStrike::Off
    }

    /// Reads an SFEN. The fields after the side to move may be left out, and so may that if there
    /// is a `default_side`.
    pub(crate) fn read_sfen(&self, text: &str, default_side: Option<Side>) -> Result<Position> {
        let mut fields = text.split_whitespace().peekable();
        fields.next_if(|word| word.eq_ignore_ascii_case("sfen"));
        let mut position = self.read_board(fields.next().unwrap_or_default())?;
        position.side = match fields.next() {
            Some("b" | "B") => Side::Sente,
            Some("w" | "W") => Side::Gote,
            Some(other) => {
                return Err(Error::invalid(format!(
                    "the side to move is `b` or `w`, not `{other}`"
                )));
            }
            None => default_side.ok_or_else(|| {
                Error::invalid("the side to move, `b` or `w`, is missing after the board")
            })?,
        };
        let mut next =
            |present: bool| present.then(|| fields.next())?.filter(|&field| field != "-");
        if let Some(hands) = next(self.rules.drops) {
            self.read_hands(hands, &mut position).map_err(|error| error.at("pieces in hand"))?;
        }
        if let Some(mark) = next(self.has_mark_field()) {
            position.mark = self.read_mark(mark)?;
        }
        if let Some(ply) = next(true) {
            position.ply = ply.parse().map_err(|_| {
                Error::invalid(format!("`{ply}` is not a ply number from 0 to {}", u32::MAX))
            })?;
        }
        if let Some(extra) = fields.next() {
            return Err(Error::invalid(format!("`{extra}` comes after the last field")));
        }
        self.check_playable(&position)?;
        Ok(position)
    }

    fn read_board(&self, text: &str) -> Result<Position> {
        let ranks = if text.is_empty() { 0 } else { text.split('/').count() };
        if ranks != self.ranks {
            return Err(Error::invalid(format!(
                "the board needs {} ranks between slashes, but has {ranks}",
                self.ranks
            )));
        }
        let mut position = Position::empty(self.ranks, self.files);
        for (rank, text) in text.split('/').enumerate() {
            let mut filled = 0_usize;
            for token in tokens(text) {
                if number(token).is_none() && filled < self.files {
                    let square = square::at(rank, filled);
                    let place = format!("square {}", self.square_name(square));
                    position.put(self, square, self.read_piece(token).map_err(|e| e.at(place))?);
                }
                filled = filled.saturating_add(number(token).unwrap_or(1));
            }
            if filled != self.files {
                let (letter, files) = (crate::usi::rank_letter(rank), self.files);
                return Err(Error::invalid(format!(
                    "rank {letter} (`{text}`) has {filled} squares, but the board has {files} files"
                )));
            }
        }
        Ok(position)
    }

    fn read_piece(&self, symbol: &str) -> Result<Piece> {
        let side = if symbol.contains(char::is_lowercase) { Side::Gote } else { Side::Sente };
        self.kind_written(symbol).map(|kind| Piece::new(side, kind)).ok_or_else(|| {
            let known: Vec<&str> = self.kinds.iter().map(|kind| &*kind.symbol).collect();
            Error::invalid(format!("`{symbol}` is not a piece; those are {}", known.join(" ")))
        })
    }

    fn read_hands(&self, text: &str, position: &mut Position) -> Result<()> {
        let mut total = self.squares().filter(|&square| position.at(square).is_some()).count();
        let mut tokens = tokens(text);
        while let Some(token) = tokens.next() {
            let symbol = if number(token).is_some() { tokens.next() } else { Some(token) };
            let symbol = symbol
                .ok_or_else(|| Error::invalid(format!("no piece follows the count {token}")))?;
            let piece = self.read_piece(symbol)?;
            let kind = &self.kinds[piece.kind()];
            if kind.promoted || kind.royal {
                return Err(Error::invalid(format!(
                    "`{symbol}` ({}) cannot be in hand",
                    kind.name
                )));
            }
            let count = number(token).unwrap_or(1);
            total = total.saturating_add(count);
            if total > MAX_PIECES {
                return Err(Error::limit(format!(
                    "`{symbol}` takes the position past the limit of {MAX_PIECES} pieces"
                )));
            }
            (0..count).for_each(|_| position.add_to_hand(piece));
        }
        Ok(())
    }

    /// A variant with lions but no counter-strike takes positions with a mark, and ignores it.
    fn read_mark(&self, text: &str) -> Result<Square> {
        let is_lion = |kind| self.traits(Piece::new(Side::Sente, kind)).lion;
        if !self.rules.drops && !(0..self.kinds.len()).any(is_lion) {
            return Err(Error::invalid(format!(
                "this game has no pieces in hand, so the third field is `-`, not `{text}`"
            )));
        }
        let mark = self.find_square(text).ok_or_else(|| {
            Error::invalid(format!("the counter-strike mark is `-` or a square, not `{text}`"))
        })?;
        Ok(if self.rules.counter_strike == CounterStrike::Off { NOWHERE } else { mark })
    }

    /// Refuses a position that breaks a rule.
    fn check_playable(&self, position: &Position) -> Result<()> {
        for square in self.squares().filter(|&square| position.at(square).is_some()) {
            let piece = position.at(square);
            let traits = self.traits(piece);
            let fault = if self.rules.dead_pieces == DeadPieces::Forbidden
                && in_rows(traits.forced_rows, square)
            {
                "can never move, so it must have promoted"
            } else if self.files_stay_single(piece)
                && self.count_on_file(position, piece, square) > 1
            {
                "shares its file with another"
            } else {
                continue;
            };
            let (symbol, name) = (self.symbol(piece), &self.kinds[piece.kind()].name);
            let square = self.square_name(square);
            return Err(Error::invalid(format!("square {square}: `{symbol}` ({name}) {fault}")));
        }
        let waiting = position.side.other();
        if self.rules.check == Check::Forbidden && self.in_check(position, waiting) {
            let royal = position.pieces[waiting.index()]
                .squares()
                .find(|&square| self.traits(position.at(square)).royal);
            return Err(Error::invalid(format!(
                "square {}: {} is in check, but {} is to move",
                royal.map(|royal| self.square_name(royal)).unwrap_or_default(),
                waiting.name(),
                position.side.name()
            )));
        }
        if position.royals == [0, 0] {
            return Err(Error::invalid("neither side has a royal piece"));
        }
        Ok(())
    }

    /// Whether two like `piece` can never come to share a file: no drop or move brings one there.
    fn files_stay_single(&self, piece: Piece) -> bool {
        let traits = self.traits(piece);
        let keeps_file = (0..8).all(|way| traits.reach[way] == 0 || square::DIRECTIONS[way].1 == 0);
        let unpromoted = !self.kinds[piece.kind()].promoted;
        self.rules.drops && traits.one_per_file && unpromoted && keeps_file && traits.jumps == 0
    }
}
