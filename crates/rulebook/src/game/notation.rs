//! Moves and positions as text.
//!
//! A position is its cells in order, the side to move, and then a field for each counter and mark:
//! `XO-------  X hand=2/2 last=b1`.

use plyscope_core::bits::Bits;
use plyscope_core::{Error, Game, Move, Player, Result};

use super::{Position, Rulebook};
use crate::program::Word;
use crate::read::{Declared, Notation, Piece};

const EXTRA_TURN: &str = "extra_turn";

impl<B: Word> Rulebook<B> {
    /// The cells that a move picks, in order.
    pub(super) fn picks(&self, position: &Position<B>, legal: Move) -> Vec<usize> {
        match self.0.program.direct_picks(legal) {
            Some(picks) => picks.collect(),
            None => self.0.program.run(|machine| machine.seek(position, legal).to_vec()),
        }
    }

    pub(super) fn rule_name(&self, legal: Move) -> &'static str {
        self.0.program.rule(legal).map_or("pass", |rule| self.0.rule_names[rule])
    }

    fn short_name(&self, position: &Position<B>, legal: Move) -> String {
        let model = &self.0.model;
        let name = |cell: usize| match (model.parsed.sheet.notation, &model.board.points) {
            (Some(Notation::Row), Some(points)) => points[cell].0.to_string(),
            (Some(Notation::Column), Some(points)) => points[cell].1.to_string(),
            _ => model.board.names[cell].clone(),
        };
        let names: Vec<String> = self.picks(position, legal).into_iter().map(name).collect();
        if names.is_empty() { self.rule_name(legal).into() } else { names.join("-") }
    }

    /// Every legal move with its name. Moves that pick the same cells are told apart by their
    /// rules' names, and then by a count.
    pub(super) fn named_moves(&self, position: &Position<B>) -> Vec<(Move, String)> {
        let moves = self.legal_moves(position).into_iter();
        let mut named: Vec<_> =
            moves.map(|legal| (legal, self.short_name(position, legal))).collect();
        for by_count in [false, true] {
            let mut order: Vec<usize> = (0..named.len()).collect();
            order.sort_by(|&a, &b| named[a].1.cmp(&named[b].1));
            let clashes =
                order.chunk_by(|&a, &b| named[a].1 == named[b].1).filter(|same| same.len() > 1);
            for same in clashes.map(<[usize]>::to_vec).collect::<Vec<_>>() {
                let rule = self.rule_name(named[same[0]].0);
                let rules_differ = same.iter().any(|&index| self.rule_name(named[index].0) != rule);
                for (count, index) in (1..).zip(same) {
                    let (legal, name) = &mut named[index];
                    if by_count {
                        *name = format!("{name}:{count}");
                    } else if rules_differ {
                        *name = format!("{name}:{}", self.rule_name(*legal));
                    }
                }
            }
        }
        named
    }

    pub(super) fn name_of(&self, position: &Position<B>, legal: Move) -> String {
        if self.0.names_may_clash && self.may_clash(position, legal) {
            let named = self.named_moves(position).into_iter().find(|(other, _)| *other == legal);
            return named.map(|(_, name)| name).unwrap_or_default();
        }
        self.short_name(position, legal)
    }

    /// False if it is cheap to see that no other move has the same short name.
    fn may_clash(&self, position: &Position<B>, legal: Move) -> bool {
        let (program, own) = (&self.0.program, self.picks(position, legal));
        let mut may = own.is_empty()
            || self.0.model.parsed.sheet.notation.unwrap_or_default() != Notation::Cell;
        self.moves(position, |other| {
            may |= other != legal
                && program.direct_picks(other).is_none_or(|picks| picks.eq(own.iter().copied()));
        });
        may
    }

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
        if !self.0.program.run(|machine| machine.is_within_limit(&position)) {
            return Err(Error::limit(super::limits::too_many_moves("this position")));
        }
        Ok(self.0.program.run(|machine| machine.judged(position)))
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
