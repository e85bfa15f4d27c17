//! Positions as text.
//!
//! A position is its cells in order, the side to move, and then a field for each counter and mark:
//! `XO-------  X hand=2/2 last=b1`.

use plyscope_core::bits::Bits;
use plyscope_core::{Error, Game, Player, Result};

use super::{Position, Rulebook};
use crate::program::Word;
use crate::read::{Declared, Piece};

const EXTRA_TURN: &str = "extra_turn";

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
            3 => (None, names.neutral.get(contents >> 2)),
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

    /// What a position holds besides its pieces, each as a name and a value.
    pub(super) fn fields(&self, position: &Position<B>) -> Vec<(&str, String)> {
        let (names, board) = (&self.0.model.parsed.names, &self.0.model.board);
        let [first, second] =
            [0, 1].map(|player| position.counters[player ^ position.to_move.index()]);
        let counters = names.counters.iter().enumerate();
        let mut fields: Vec<_> = counters
            .map(|(i, (name, _))| (&**name, format!("{}/{}", first[i], second[i])))
            .collect();
        for ((name, _), plane) in names.marks.iter().zip(&position.planes[names.piece_planes()..]) {
            let cells: Vec<&str> = plane.cells().map(|cell| &*board.names[cell]).collect();
            fields.push((name, if cells.is_empty() { "-".into() } else { cells.join("+") }));
        }
        fields.extend(position.extra_turn.then(|| (EXTRA_TURN, "1".into())));
        fields
    }

    pub(super) fn text_of(&self, position: &Position<B>) -> String {
        let cells = self.0.model.board.cells.cells().map(|cell| self.symbol(position, cell));
        let text: String = cells.chain([' ', position.to_move.symbol()]).collect();
        self.fields(position)
            .iter()
            .fold(text, |text, (name, value)| format!("{text} {name}={value}"))
    }

    pub(super) fn read_position(&self, text: &str) -> Result<Position<B>> {
        let (names, board) = (&self.0.model.parsed.names, &self.0.model.board);
        let (fields, words): (Vec<&str>, Vec<&str>) =
            text.split_whitespace().partition(|word| word.contains('='));
        let marks: Vec<char> = words.concat().chars().filter(|&mark| mark != '/').collect();
        let count = board.cells.count();
        if marks.len() != count + 1 {
            return Err(Error::invalid(format!(
                "a position is {count} cells and the side to move, but this has {} marks in all",
                marks.len()
            )));
        }
        let Some(to_move @ Player(0 | 1)) = Player::from_symbol(marks[count]) else {
            return Err(Error::invalid(format!(
                "the side to move is `{}`, not X or O",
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
        self.read_fields(&fields, &mut position)?;
        if to_move == Player::SECOND {
            position = Position { extra_turn: position.extra_turn, ..position.turned() };
        }
        self.0.program.check_limits(&position, "this position")?;
        Ok(self.0.program.judged(position))
    }

    /// Each mark of a cell, with its planes as the first player sees them.
    fn symbols(&self) -> Vec<(char, usize)> {
        let names = &self.0.model.parsed.names;
        let mut symbols = vec![('-', 0), ('.', 0)];
        if names.owned.is_empty() {
            symbols.extend([('X', 1), ('O', 2)]);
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
        for (name, value) in self.fields(&self.start()) {
            if fields.iter().filter(|field| field.0 == name).count() != 1 {
                return Err(Error::invalid(format!(
                    "the position needs `{name}` once, as in {name}={value}"
                )));
            }
        }
        for (name, value) in fields {
            let wrong = |wanted: &str| Error::invalid(format!("`{name}={value}` is not {wanted}"));
            match names.get(name) {
                Some(Declared::Counter(index)) => {
                    let counts = value
                        .split_once('/')
                        .and_then(|(a, b)| Some((a.parse().ok()?, b.parse().ok()?)));
                    let counts =
                        counts.ok_or_else(|| wrong("two counts up to 255, such as 3/2"))?;
                    (position.counters[0][index], position.counters[1][index]) = counts;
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
