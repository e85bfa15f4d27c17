//! Positions as text.
//!
//! A position is its cells in order, the side to move, and then a field for each counter and mark:
//! `XO-------  X hand=2/2 last=b1`.

use plyscope_core::bits::Bits;
use plyscope_core::{Error, Game, Player, Result};

use super::{Position, Rulebook};
use crate::program::Word;
use crate::read::{Declared, Piece, STORE};

pub(super) const EXTRA_TURN: &str = "extra_turn";
const SEEDS: &str = "seeds";

impl<B: Word> Rulebook<B> {
    /// The owner and the kind of what stands on a cell. A plain stone has no kind.
    pub(super) fn piece(
        &self,
        position: &Position<B>,
        cell: usize,
    ) -> (Option<Player>, Option<&Piece>) {
        let names = &self.0.model.parsed.names;
        let contents = position.contents(cell, names.piece_planes());
        match contents & 3 {
            0 => (None, None),
            _ if names.has_pits => (None, None),
            3 => (None, names.neutral.get(contents >> 2)),
            side if names.players > 2 => {
                (Some(Player((contents >> 2 << 1 | (side - 1)) as u8)), None)
            }
            side => (
                Some(Player(position.to_move.0 ^ (side as u8 - 1))),
                names.owned.get(contents >> 2),
            ),
        }
    }

    /// A piece's letter is a capital for the first player.
    pub(super) fn symbol(&self, position: &Position<B>, cell: usize) -> char {
        match self.piece(position, cell) {
            (Some(Player::SECOND), Some(piece)) => piece.symbol.to_ascii_lowercase(),
            (_, Some(piece)) => piece.symbol,
            (owner, None) => owner.map_or('-', Player::symbol),
        }
    }

    /// The byte of a position's counters that holds one of a seat's.
    fn counter_byte(&self, position: &Position<B>, index: usize, seat: usize) -> usize {
        let names = &self.0.model.parsed.names;
        names.counter_byte(
            index,
            if names.players == 2 { seat ^ position.to_move.index() } else { seat },
        )
    }

    /// What a position holds besides its pieces and seeds, each as a name and a value.
    pub(super) fn fields(&self, position: &Position<B>) -> Vec<(&str, String)> {
        let (names, board) = (&self.0.model.parsed.names, &self.0.model.board);
        let counts = |index: usize| {
            let count = |seat| {
                position.counters.as_flattened()[self.counter_byte(position, index, seat)]
                    .to_string()
            };
            Vec::from_iter((0..names.players).map(count)).join("/")
        };
        let counters = names.counters.iter().enumerate().skip(names.has_pits.into());
        let mut fields: Vec<_> =
            counters.map(|(index, (name, _))| (&**name, counts(index))).collect();
        for ((name, _), plane) in names.marks.iter().zip(&position.planes[names.piece_planes()..]) {
            let cells: Vec<&str> = plane.cells().map(|cell| &*board.names[cell]).collect();
            fields.push((name, if cells.is_empty() { "-".into() } else { cells.join("+") }));
        }
        fields.extend(position.extra_turn.then(|| (EXTRA_TURN, "1".into())));
        fields
    }

    pub(super) fn text_of(&self, position: &Position<B>) -> String {
        let names = &self.0.model.parsed.names;
        let cells = self.0.model.board.cells.cells().map(|cell| self.symbol(position, cell));
        let mut text: String = cells.chain([' ', position.to_move.symbol()]).collect();
        if names.has_pits {
            text = self.seeds_text(position)
                + if position.to_move == Player::FIRST { "" } else { " O" };
        } else if names.has_seeds {
            text += &format!(" {SEEDS}={}", self.seeds_text(position));
        }
        self.fields(position)
            .iter()
            .fold(text, |text, (name, value)| format!("{text} {name}={value}"))
    }

    pub(super) fn read_position(&self, text: &str) -> Result<Position<B>> {
        let (fields, words): (Vec<&str>, Vec<&str>) =
            text.split_whitespace().partition(|word| word.contains('='));
        let has_pits = self.0.model.parsed.names.has_pits;
        let mut position =
            if has_pits { self.read_pits(&words)? } else { self.read_cells(&words)? };
        self.read_fields(&fields, &mut position)?;
        self.0.program.check_limits(&position, "this position")?;
        Ok(self.0.program.judged(position))
    }

    fn read_cells(&self, words: &[&str]) -> Result<Position<B>> {
        let (names, board) = (&self.0.model.parsed.names, &self.0.model.board);
        let marks: Vec<char> = words.concat().chars().filter(|&mark| mark != '/').collect();
        let count = board.cells.count();
        if marks.len() != count + 1 {
            return Err(Error::invalid(format!(
                "a position is {count} cells and the side to move, but this has {} marks in all",
                marks.len()
            )));
        }
        let Some(to_move) =
            Player::from_symbol(marks[count]).filter(|seat| seat.index() < names.players)
        else {
            let valid = ["X or O", "X, O or Y", "X, O, Y or Z"][names.players - 2];
            return Err(Error::invalid(format!(
                "the side to move is `{}`, not {valid}",
                marks[count]
            )));
        };
        // It is read as the first player sees it.
        let mut position = Position::<B>::default();
        let symbols = self.symbols();
        for (cell, mark) in board.cells.cells().zip(marks) {
            let sought = if names.owned.is_empty() { mark.to_ascii_uppercase() } else { mark };
            let Some((_, contents)) = symbols.iter().find(|(symbol, _)| *symbol == sought) else {
                let valid: Vec<String> =
                    symbols.iter().map(|(symbol, _)| symbol.to_string()).collect();
                let (cell, valid) = (&board.names[cell], valid.join(" "));
                return Err(Error::invalid(format!(
                    "cell {cell} holds `{mark}`, not one of {valid}"
                )));
            };
            for plane in (*contents as u64).cells() {
                position.planes[plane] = position.planes[plane] | B::bit(cell);
            }
        }
        let least = self.0.model.least_pieces;
        if (position.planes[0] | position.planes[1]).count() < least {
            return Err(Error::invalid(format!(
                "no move of this game takes a piece off, so a position has at least {least}"
            )));
        }
        Ok((0..to_move.0).fold(position, |position, _| self.0.program.passed(&position)))
    }

    /// Each mark of a cell, with its planes as the first player sees them.
    fn symbols(&self) -> Vec<(char, usize)> {
        let names = &self.0.model.parsed.names;
        let mut symbols = vec![('-', 0), ('.', 0)];
        if names.owned.is_empty() {
            symbols.extend(Player::SYMBOLS.into_iter().zip([1, 2, 5, 6]).take(names.players));
        }
        for (kind, piece) in names.owned.iter().enumerate() {
            symbols.extend([
                (piece.symbol, kind << 2 | 1),
                (piece.symbol.to_ascii_lowercase(), kind << 2 | 2),
            ]);
        }
        symbols.extend(
            names.neutral.iter().enumerate().map(|(kind, piece)| (piece.symbol, kind << 2 | 3)),
        );
        symbols
    }

    fn read_fields(&self, fields: &[&str], position: &mut Position<B>) -> Result<()> {
        let (names, board) = (&self.0.model.parsed.names, &self.0.model.board);
        let fields: Vec<(&str, &str)> =
            fields.iter().filter_map(|field| field.split_once('=')).collect();
        let seeds =
            (names.has_seeds && !names.has_pits).then(|| (SEEDS, self.seeds_text(&self.start())));
        for (name, value) in self.fields(&self.start()).into_iter().chain(seeds.clone()) {
            if fields.iter().filter(|field| field.0 == name).count() != 1 {
                return Err(Error::invalid(format!(
                    "the position needs `{name}` once, as in {name}={value}"
                )));
            }
        }
        for (name, value) in fields {
            let wrong = |wanted: &str| Error::invalid(format!("`{name}={value}` is not {wanted}"));
            match names.get(name) {
                _ if name == SEEDS && seeds.is_some() => self.read_seeds(value, position)?,
                Some(Declared::Counter(index)) if !(names.has_pits && index == STORE.1) => {
                    let counts: Option<Vec<u8>> =
                        value.split('/').map(|count| count.parse().ok()).collect();
                    let counts = counts.filter(|counts| counts.len() == names.players);
                    let counts = counts
                        .ok_or_else(|| wrong("a count up to 255 for each player, such as 3/2"))?;
                    for (seat, count) in counts.into_iter().enumerate() {
                        let byte = self.counter_byte(position, index, seat);
                        position.counters.as_flattened_mut()[byte] = count;
                    }
                }
                Some(Declared::Mark(index)) => {
                    let cells =
                        value.split('+').filter(|&cell| cell != "-").map(|cell| board.cell(cell));
                    let cells: Vec<usize> = cells
                        .collect::<Option<_>>()
                        .ok_or_else(|| wrong("cells joined by +, or -"))?;
                    position.planes[names.piece_planes() + index] = B::from_cells(cells);
                }
                _ if (name, value) == (EXTRA_TURN, "1") => position.extra_turn = true,
                _ => return Err(wrong("a counter or a mark of this game")),
            }
        }
        Ok(())
    }
}
