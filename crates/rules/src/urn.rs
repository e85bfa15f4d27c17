//! Drawing empty cells at random, for the playouts of games in which a stone may go on any of them.

use plyscope_core::Random;
use plyscope_core::bits::Bits;

/// A power of two that is no less than any bitboard's cells, so that a masked index needs no check.
const ROOM: usize = 512;

/// Cells to be drawn without replacement, by the shuffle of Fisher and Yates.
pub(crate) struct Urn {
    cells: [u16; ROOM],
    left: usize,
}

impl Urn {
    #[inline(always)]
    pub(crate) fn of<B: Bits>(set: B) -> Self {
        const { assert!(B::CAPACITY <= ROOM) };
        let (mut cells, mut left) = ([0; ROOM], 0);
        set.for_each_cell(|cell| {
            cells[left % ROOM] = cell as u16;
            left += 1;
        });
        Self { cells, left }
    }

    #[inline(always)]
    pub(crate) fn left(&self) -> usize {
        self.left
    }

    /// One of the cells that are left, of which there must be some.
    #[inline(always)]
    pub(crate) fn draw(&mut self, random: &mut Random) -> usize {
        let place = random.below(self.left) % ROOM;
        self.left -= 1;
        let last = self.cells[self.left % ROOM];
        std::mem::replace(&mut self.cells[place], last).into()
    }

    /// The cell of this index among those that are left, which keep their order.
    #[inline(always)]
    pub(crate) fn take(&mut self, index: usize) -> usize {
        let cell = self.cells[index];
        self.cells.copy_within(index + 1..self.left, index);
        self.left -= 1;
        cell.into()
    }
}

/// Checks a playout against a replay of the same draws by the game's own moves.
#[cfg(test)]
pub(crate) fn assert_playouts_replay<G: plyscope_core::Game, B: Bits>(
    game: &G,
    empty_cells: impl Fn(&G::Position) -> B,
) {
    for seed in 0..40 {
        let line = plyscope_core::conformance::random_line(game, seed, seed as usize / 2);
        let limit = if seed % 5 == 4 { seed as usize / 5 } else { usize::MAX };
        let (mut position, mut plies) = (line.last().clone(), 0);
        let (mut urn, mut random) = (Urn::of(empty_cells(&position)), Random::new(seed));
        while plies < limit && game.score(&position).is_none() {
            position = game.play(&position, plyscope_core::Move(urn.draw(&mut random) as u32));
            plies += 1;
        }
        assert_eq!(game.playout(line.last(), limit, &mut Random::new(seed)), (position, plies));

        let (mut position, mut random) = (line.last().clone(), Random::new(seed));
        while game.score(&position).is_none() {
            let moves = game.legal_moves(&position);
            position = game.play(&position, moves[random.below(moves.len())]);
        }
        let mut random = Random::new(seed);
        assert_eq!(game.play_by_index(line.last(), |count| random.below(count)), Some(position));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_order_is_as_likely() {
        let (mut counts, mut random) = (std::collections::BTreeMap::new(), Random::new(1));
        for _ in 0..6000 {
            let mut urn = Urn::of(0b1_0101_u64);
            *counts.entry([(); 3].map(|()| urn.draw(&mut random))).or_insert(0) += 1;
        }
        assert!(counts.len() == 6 && counts.values().all(|count| (900..1100).contains(count)));
    }
}
