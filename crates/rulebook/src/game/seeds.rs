//! The seeds of a position, and a board of pits as text.
//!
//! `4,4,4,0/4,4,4,0` is the mover's pits in sowing order and store, and then the other player's.
//! ` O` follows if the second player is to move.

use plyscope_core::bits::Bits;
use plyscope_core::{Error, Player, Result};

use super::{Position, Rulebook};
use crate::model::Model;
use crate::model::seeds::byte_of;
use crate::program::Word;
use crate::read::STORE;

impl<B: Word> Position<B> {
    /// Those of a cell, which may be a store.
    pub(crate) fn seeds(&self, model: &Model, cell: usize) -> u8 {
        if let Some(side) = model.board.stores().position(|store| store == cell) {
            return self.counters[side][STORE.1];
        }
        let byte = byte_of(cell, &model.board, &model.parsed.names, size_of::<B>());
        self.planes[byte / size_of::<B>()].byte(byte % size_of::<B>())
    }

    /// Gives the cells, which have none, these seeds.
    pub(super) fn fill(&mut self, model: &Model, seeds: &[u8]) {
        for (cell, &seeds) in model.board.cells.cells().zip(seeds) {
            if let Some(side) = model.board.stores().position(|store| store == cell) {
                self.counters[side][STORE.1] += seeds;
                continue;
            }
            let byte = byte_of(cell, &model.board, &model.parsed.names, size_of::<B>());
            let plane = &mut self.planes[byte / size_of::<B>()];
            *plane = *plane | B::from_word(seeds.into()) << (8 * (byte % size_of::<B>()));
        }
    }

    /// On a board of pits, the seeds in the mover's pits and in the other player's.
    #[inline(always)]
    pub(crate) fn seeds_in_pits(&self) -> [u8; 2] {
        [0, 1].map(|side| {
            let sum = (0..B::CAPACITY / 64).fold(0, |sum, at| sum + self.planes[side].word(at));
            (sum.wrapping_mul(u64::MAX / 0xff) >> 56) as u8
        })
    }
}

impl<B: Word> Rulebook<B> {
    /// The seeds of every cell, with a `/` between the sides of a board of pits.
    pub(super) fn seeds_text(&self, position: &Position<B>) -> String {
        let model = &self.0.model;
        let cells = model.board.cells.cells();
        let counts: Vec<String> =
            cells.map(|cell| position.seeds(model, cell).to_string()).collect();
        let sides = counts.chunks(counts.len() / (1 + usize::from(model.parsed.names.has_pits)));
        Vec::from_iter(sides.map(|side| side.join(","))).join("/")
    }

    /// Spaces or semicolons may stand for the commas.
    pub(super) fn read_seeds(&self, text: &str, position: &mut Position<B>) -> Result<()> {
        let number = |word: &str| {
            let fault =
                || Error::invalid(format!("`{word}` is not a number of seeds from 0 to 255"));
            word.parse::<u8>().map_err(|_| fault())
        };
        let side = |side: &str| {
            let words = side.split(|mark: char| mark.is_whitespace() || ",;".contains(mark));
            words.filter(|word| !word.is_empty()).map(number).collect::<Result<Vec<u8>>>()
        };
        let sides = text.split('/').map(side).collect::<Result<Vec<_>>>()?;
        let (model, seeds) = (&self.0.model, sides.concat());
        let is_even =
            !model.parsed.names.has_pits || sides.len() == 2 && sides[0].len() == sides[1].len();
        if seeds.len() != model.board.cells.count() || !is_even {
            let example = self.seeds_text(&self.0.start);
            return Err(Error::invalid(format!("the seeds are written like {example}")));
        }
        let total: usize = seeds.iter().map(|&seeds| usize::from(seeds)).sum();
        if total > u8::MAX.into() {
            return Err(Error::limit(format!(
                "the position has {total} seeds, past the limit of 255 in all"
            )));
        }
        position.fill(model, &seeds);
        Ok(())
    }

    pub(super) fn read_pits(&self, words: &[&str]) -> Result<Position<B>> {
        let named = words.last().and_then(|last| Player::from_symbol(last.parse().ok()?));
        let named = named.filter(|mover| mover.index() < 2);
        let mut position = Position { to_move: named.unwrap_or_default(), ..Position::default() };
        self.read_seeds(
            &words[..words.len() - usize::from(named.is_some())].join(" "),
            &mut position,
        )?;
        Ok(position)
    }
}
