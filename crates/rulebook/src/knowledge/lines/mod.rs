//! Lines: every ending is that the mover holds one of some fixed sets of cells, and so wins or
//! loses. Those sets are called lines, whatever their shape, and each player may have its own.
//!
//! With [placement](super::placement), that is all of a game. `free` searches it where any empty cell
//! may be played, and `stacks` where stones fall.

mod free;
mod shapes;
mod stacks;

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::{Result, Score};
use plyscope_solvers::alpha_beta::AlphaBeta;
use plyscope_solvers::{Engine, Resources};

use self::free::Free;
pub(super) use self::stacks::{Stacks, Timed};
use super::covers::{imply, minimal};
use super::endings::Endings;
use super::placement::Placement;
use super::{Proved, Stones};
use crate::model::symmetry::Map;

/// The search for a game in which each move puts a stone on any of the empty `cells`, the first to
/// hold one of the `lines` wins, or in `misere` loses, and a full board draws. It is asked about
/// positions where nobody has a line, and names a move by its cell.
///
/// Each of the `symmetries` lists the image of every cell.
pub fn lines_engine(
    cells: Wide,
    lines: Vec<Wide>,
    symmetries: &[Vec<usize>],
    misere: bool,
    resources: &Resources,
) -> Result<Box<dyn Engine<Stones>>> {
    let families = vec![Family { sets: lines, wins: !misere }];
    let lines = Lines { sides: [families.clone(), families], no_move: [0, 0] };
    let placement = Placement { stacks: cells.cells().map(|cell| vec![cell]).collect() };
    lines.engine(&placement, symmetries, resources.memory)
}

/// Lines with one result.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Family {
    pub(super) sets: Vec<Wide>,
    pub(super) wins: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Lines {
    /// Each player's. Of the families that a move completes a line of, the first counts.
    pub(super) sides: [Vec<Family>; 2],
    /// Each player's score when it has no move, from -1 to 1.
    pub(super) no_move: [Score; 2],
}

impl Lines {
    pub(super) fn find(endings: &Endings) -> Proved<Self> {
        let mut sides: [Vec<Family>; 2] = Default::default();
        for (families, endings) in sides.iter_mut().zip(&endings.needed) {
            for ending in endings {
                let name = &ending.name;
                let sets = (ending.sets.clone())
                    .filter(|sets| sets.iter().all(|set| set.any()))
                    .ok_or_else(|| format!("`{name}` asks for something else"))?;
                let Some(score @ (1 | -1)) = ending.score else {
                    return Err(format!("`{name}` is no plain win or loss"));
                };
                match families.last_mut() {
                    Some(last) if last.wins == (score > 0) => {
                        last.sets = minimal([sets, last.sets.clone()].concat());
                    }
                    _ => families.push(Family { sets, wins: score > 0 }),
                }
            }
        }
        Ok(Self { sides, no_move: endings.plain_no_move()? })
    }

    /// Whether neither player has a line.
    pub(super) fn admits(&self, stones: &Stones) -> bool {
        let side = stones.to_move.index();
        let has_line =
            |side: usize, held| self.sides[side].iter().any(|family| imply(&[held], &family.sets));
        !has_line(side, stones.mine) && !has_line(1 - side, stones.theirs)
    }

    /// Whether no line loses, so that one more stone never hurts its owner.
    pub(super) fn only_win(&self) -> bool {
        self.sides.iter().flatten().all(|family| family.wins)
    }

    /// Whether a value does not depend on which player it is that moves.
    fn is_fair(&self) -> bool {
        self.sides[0] == self.sides[1] && self.no_move[0] == self.no_move[1]
    }

    /// The bits that the search needs for a board.
    pub(super) fn bits(&self, placement: &Placement) -> usize {
        match placement.is_free() {
            true => free::bits(self, placement.cells()),
            false => stacks::bits(placement),
        }
    }

    /// The search, on the narrowest words that hold its [`bits`](Self::bits).
    pub(super) fn engine(
        &self,
        placement: &Placement,
        symmetries: &[Map],
        memory: usize,
    ) -> Result<Box<dyn Engine<Stones>>> {
        macro_rules! on {
            ($word:ty) => {
                if placement.is_free() {
                    let free = Free::<$word>::new(self, placement.cells(), symmetries);
                    Box::new(AlphaBeta::new(free, memory)?)
                } else {
                    let stacks = Stacks::<$word>::new(self, placement, symmetries);
                    Box::new(AlphaBeta::new(stacks, memory)?)
                }
            };
        }
        Ok(match self.bits(placement) {
            ..=u64::CAPACITY => on!(u64),
            bits if bits <= u128::CAPACITY => on!(u128),
            _ => on!(Wide),
        })
    }
}
