//! The family as a [`Loopy`] game.

use plyscope_core::loopy::{Acquittal, Ranking};
use plyscope_core::{Loopy, Move};

use crate::board::square::{self, MARGIN, NOWHERE};
use crate::board::{Action, Position, Side, Square, bits};
use crate::variant::Variant;
use crate::{Check, Repetition, Shogi, ranked};

impl Loopy for Shogi {
    /// The key is a list of 16-bit entries, four to a word: the counter-strike mark, and then the
    /// pieces in order. Squares are as the mover sees them, and of two mirror images the lesser
    /// list is taken.
    ///
    /// ```text
    ///  15 ... 8      7       6     5 ... 0
    ///   square    enemy's    1      kind       in hand, the square is 0
    /// ```
    fn pack(&self, position: &Position, key: &mut Vec<u64>) {
        let images = 1 + usize::from(self.0.is_symmetric);
        let lists = [false, true].into_iter().take(images).map(|m| self.0.entries(position, m));
        let word = |four: &[u16]| four.iter().rev().fold(0, |word, &e| word << 16 | u64::from(e));
        key.extend(lists.min().unwrap_or_default().chunks(4).map(word));
    }

    fn assumption(&self) -> Option<&'static str> {
        match self.0.rules.repetition {
            Repetition::Off | Repetition::Draw => None,
            Repetition::CheckerLoses => {
                Some("perpetual check is not punished, so a draw may be a win or loss by that rule")
            }
            Repetition::AttackerLoses => Some(
                "perpetual attack is not punished, so a draw may be a win or loss by that rule",
            ),
        }
    }

    fn acquits(&self, position: &Position, legal: Move) -> Acquittal {
        Acquittal { mover: !self.0.is_attacking(position, Action(legal.0)), opponent: false }
    }

    fn wins_at_once(&self, position: &Position) -> bool {
        self.0.rules.check == Check::Ignored
            && self.0.in_check(position, position.side.other())
            && self.0.ending_by_material(position).is_none()
    }

    fn ranking(&self, root: &Position) -> Option<Ranking<Position>> {
        ranked::ranking(&self.0, root)
    }
}

impl Variant {
    pub(crate) fn entries(&self, position: &Position, mirrored: bool) -> Vec<u16> {
        let turned = position.side == Side::Gote;
        let image = |square: Square| {
            let (rank, column) = (square::row(square) - MARGIN, square::column(square) - MARGIN);
            let rank = if turned { self.ranks - 1 - rank } else { rank };
            square::at(rank, if turned != mirrored { self.files - 1 - column } else { column })
        };
        let mut entries = Vec::with_capacity(16);
        entries.push(if position.mark == NOWHERE { 0 } else { image(position.mark).into() });
        for side in Side::BOTH {
            let code = |kind: usize| u16::from(side != position.side) << 7 | 1 << 6 | kind as u16;
            let placed = |square| u16::from(image(square)) << 8 | code(position.at(square).kind());
            entries.extend(position.pieces[side.index()].squares().map(placed));
            for kind in bits(position.held[side.index()]) {
                entries.extend((0..position.in_hand(side, kind)).map(|_| code(kind)));
            }
        }
        entries[1..].sort_unstable();
        entries
    }
}
