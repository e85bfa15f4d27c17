//! Variants: their files, and the tables that the engine runs on.

mod definition;
mod kinds;
mod movement;

use plyscope_core::{Error, Result};

use crate::board::square::{self, MARGIN, MAX_SIDE, OFFSETS};
use crate::board::{Piece, Position, Side, Square, SquareSet, Traits, bits};
use crate::{DeadPieces, Promotion, Rules};
pub(crate) use definition::Definition;
pub use kinds::{Kind, MAX_VALUE};
use movement::Movement;

/// A variant compiled into tables. Those by piece have an entry for every byte.
pub(crate) struct Variant {
    traits: [Traits; 256],
    /// [`Traits::reach`] for each side, with zeros for what is not that side's.
    pub reaches: [[[u8; 8]; 256]; 2],
    /// The offsets to a royal from which a move could attack it on an open board, as bits.
    check_offsets: [[u8; OFFSETS / 8]; 256],
    pub rules: Rules,
    pub ranks: usize,
    pub files: usize,
    pub board: SquareSet,
    /// The rows of the board, as bits.
    pub rows: u16,
    pub has_two_steps: bool,
    pub has_royal_promotion: bool,
    /// Whether every piece moves alike to the left and to the right.
    pub is_symmetric: bool,
    /// The unpromoted kinds by letter, then the promoted ones.
    pub kinds: Vec<Kind>,
    pub start: Position,
    pub choices: Vec<(String, String)>,
    pub definition: Definition,
}

impl Variant {
    pub fn compile(definition: Definition) -> Result<Self> {
        let ranks = side_length("ranks", definition.ranks)?;
        let files = side_length("files", definition.files)?;
        let zone = definition.rules.promotion_zone;
        if zone > ranks {
            return Err(Error::invalid(format!(
                "rules.promotion-zone is {zone}, but the board has {ranks} ranks"
            )));
        }
        let (kinds, movements) = kinds::read(&definition.pieces)?;
        let mut choices = definition.choices.clone();
        choices.retain(|_, sentence| !sentence.is_empty());
        let mut variant = Self {
            traits: [Traits::default(); 256],
            reaches: [[[0; 8]; 256]; 2],
            check_offsets: [[0; OFFSETS / 8]; 256],
            rules: definition.rules,
            ranks,
            files,
            board: SquareSet::EMPTY,
            rows: ((1 << ranks) - 1) << MARGIN,
            has_two_steps: definition.rules.double_moves
                && movements.iter().any(|movement| movement.lion_power != 0),
            has_royal_promotion: false,
            is_symmetric: movements.iter().all(Movement::is_symmetric),
            kinds,
            start: Position::empty(ranks, files),
            choices: choices.into_iter().collect(),
            definition,
        };
        for square in variant.squares() {
            variant.board.toggle_if(square, true);
        }
        let turned: Vec<Movement> = movements.iter().map(Movement::turned).collect();
        for kind in 0..movements.len() {
            variant.add_piece(Piece::new(Side::Sente, kind), &movements);
            variant.add_piece(Piece::new(Side::Gote, kind), &turned);
        }
        variant.start = variant.read_setup()?;
        Ok(variant)
    }

    #[inline(always)]
    pub fn traits(&self, piece: Piece) -> &Traits {
        &self.traits[piece.index()]
    }

    /// Whether one move from `from` could let `piece` attack `royal`, were nothing in the way.
    #[inline(always)]
    pub fn may_check(&self, piece: Piece, from: Square, royal: Square) -> bool {
        let offset = square::offset(from, royal);
        self.check_offsets[piece.index()][offset / 8] >> (offset % 8) & 1 != 0
    }

    /// The squares of the board, rank by rank from the top left.
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let files = self.files;
        (0..self.ranks * files).map(move |cell| square::at(cell / files, cell % files))
    }

    pub fn kind_of(&self, symbol: &str) -> Option<usize> {
        self.kinds.iter().position(|kind| kind.symbol.eq_ignore_ascii_case(symbol))
    }

    /// The kind that a user's text means: the one with that symbol, or else the one that is also written so.
    pub fn kind_written(&self, symbol: &str) -> Option<usize> {
        self.kind_of(symbol).or_else(|| {
            let letter = symbol.strip_prefix('+').unwrap_or(symbol);
            let mut pieces = self.definition.pieces.iter();
            let (key, _) =
                pieces.find(|(_, piece)| piece.also_written.eq_ignore_ascii_case(letter))?;
            let is_free = !letter.is_empty() && self.kind_of(letter).is_none();
            self.kind_of(&symbol.replace(letter, key)).filter(|_| is_free)
        })
    }

    /// The kind that `kind` is promoted from, or itself.
    pub fn unpromoted(&self, kind: usize) -> usize {
        self.kind_of(self.kinds[kind].symbol.trim_start_matches('+')).unwrap_or(kind)
    }

    /// The rows where a royal of `side` wins by the try rule.
    pub fn goal_rows(&self, side: Side) -> u16 {
        let far_rank = if side == Side::Sente { 0 } else { self.ranks - 1 };
        u16::from(self.rules.try_rule) << (MARGIN + far_rank)
    }

    fn read_setup(&self) -> Result<Position> {
        let setup = self.definition.setup.as_deref();
        let setup = setup.ok_or_else(|| Error::invalid("the key `setup` is missing"))?;
        let start = self.read_sfen(setup, Some(Side::Sente)).map_err(|error| error.at("setup"))?;
        if let Some(side) = Side::BOTH.into_iter().find(|side| start.royals[side.index()] == 0) {
            return Err(Error::invalid(format!("setup: {} has no royal piece", side.name())));
        }
        Ok(start)
    }

    /// Fills the tables for one side's piece, given that side's movements.
    fn add_piece(&mut self, piece: Piece, movements: &[Movement]) {
        let (side, kind, movement) =
            (piece.side(), &self.kinds[piece.kind()], movements[piece.kind()]);
        let written = &self.definition.pieces[&kind.symbol];
        let promoted = self.kind_of(&format!("+{}", kind.symbol));
        let unpromoted = self.unpromoted(piece.kind());
        let to_hand = (self.rules.drops && !self.kinds[unpromoted].royal).then_some(unpromoted);
        let offsets = movement.offsets();
        let mut traits = Traits {
            reach: movement.reach,
            lion_power: movement.lion_power,
            jumps: movement.jumps,
            dead_rows: self.rows & !self.rows_reaching(&offsets, self.rows),
            promoted: promoted.map_or(Piece::NONE, |kind| Piece::new(side, kind)),
            to_hand: to_hand.map_or(Piece::NONE, |kind| Piece::new(side.other(), kind)),
            royal: kind.royal,
            promotes_to_royal: !kind.royal && promoted.is_some_and(|kind| self.kinds[kind].royal),
            lion: movement.is_lion(),
            minor: written.minor,
            one_per_file: written.one_per_file,
            no_drop_mate: written.no_drop_mate,
            ..Traits::default()
        };
        for (direction, reach) in movement.reach.into_iter().enumerate() {
            traits.steps |= u64::from(reach == 1) << SquareSet::step(direction);
            traits.slides |= u64::from(reach > 1) << SquareSet::step(direction);
        }
        let mut threats = offsets.clone();
        if let Some(promoted) = promoted {
            self.add_promotion(&mut traits, side, &offsets);
            threats.extend(movements[promoted].offsets());
        }
        for (rows, columns) in offsets {
            for (rows, columns) in threats.iter().map(|then| (rows + then.0, columns + then.1)) {
                if rows.abs().max(columns.abs()) < MAX_SIDE as i8 {
                    let offset = square::offset_by(rows, columns);
                    self.check_offsets[piece.index()][offset / 8] |= 1 << (offset % 8);
                }
            }
        }
        self.has_royal_promotion |= traits.promotes_to_royal;
        self.reaches[side.index()][piece.index()] = movement.reach;
        self.traits[piece.index()] = traits;
    }

    fn add_promotion(&self, traits: &mut Traits, side: Side, offsets: &[(i8, i8)]) {
        let depth = self.rules.promotion_zone;
        let first = if side == Side::Sente { 0 } else { self.ranks - depth };
        traits.zone = ((1 << depth) - 1) << (MARGIN + first);
        let from_outside = traits.zone | traits.dead_rows;
        let from_inside = match self.rules.promotion {
            Promotion::AnyMove => self.rows,
            Promotion::EntryOrCapture => traits.dead_rows,
        };
        traits.promotion_rows = [[from_outside; 2], [from_inside, self.rows]];
        traits.promotion_origins = self.rows_reaching(offsets, from_outside) & !traits.zone
            | self.rows_reaching(offsets, from_inside) & traits.zone;
        if self.rules.dead_pieces != DeadPieces::Allowed {
            traits.forced_rows = traits.dead_rows;
        }
    }

    /// The rows from which a move by one of `offsets` lands in `rows`.
    fn rows_reaching(&self, offsets: &[(i8, i8)], rows: u16) -> u16 {
        let reaches = |from: &usize| {
            let mut landings = offsets.iter().map(|offset| *from as i8 + offset.0);
            landings.any(|row| (0..16).contains(&row) && rows >> row & 1 != 0)
        };
        bits(self.rows).filter(reaches).map(|row| 1 << row).sum()
    }
}

fn side_length(key: &str, given: Option<usize>) -> Result<usize> {
    match given {
        Some(length @ 1..=MAX_SIDE) => Ok(length),
        Some(length) => {
            Err(Error::limit(format!("{key} is {length}, but must be 1 to {MAX_SIDE}")))
        }
        None => Err(Error::invalid(format!("the key `{key}` is missing"))),
    }
}
