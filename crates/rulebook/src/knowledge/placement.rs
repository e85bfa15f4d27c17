//! Placement: every move puts one of the mover's stones on an empty cell, and changes nothing else.
//! A cell may need one other to be occupied first, as where stones fall.

use std::collections::BTreeMap;

use plyscope_core::bits::{Bits, Wide};

use super::clock::Reading;
use super::ground::{Ground, GroundMove};
use super::{Proved, Stones};
use crate::model::logic::Formula;

#[derive(Clone, Debug)]
pub(super) struct Placement {
    /// The cells that can be played, as stacks that fill from their first cell on.
    pub(super) stacks: Vec<Vec<usize>>,
}

impl Placement {
    pub(super) fn find(ground: &mut Ground<'_>, moves: &[Vec<GroundMove>; 2]) -> Proved<Self> {
        let mut supports = [BTreeMap::new(), BTreeMap::new()];
        for (supports, moves) in supports.iter_mut().zip(moves) {
            for found in moves {
                let rule = ground.rule_name(found);
                let cell = (found.owned.cells().next())
                    .filter(|&cell| found.changed == Wide::bit(cell))
                    .ok_or_else(|| format!("`{rule}` is no such move"))?;
                let support = Self::support(ground, found.condition, cell)
                    .filter(|&support| *supports.entry(cell).or_insert(support) == support);
                support.ok_or_else(|| format!("`{rule}` asks for more than an empty cell"))?;
            }
        }
        if supports[0] != supports[1] {
            return Err("the players do not have the same moves".into());
        }
        let supports = &supports[0];
        let above: BTreeMap<usize, usize> =
            supports.iter().filter_map(|(&cell, &support)| Some((support?, cell))).collect();
        let bottoms = supports.iter().filter(|(_, support)| support.is_none());
        let stack = |bottom| std::iter::successors(Some(bottom), |cell| above.get(cell).copied());
        let stacks: Vec<Vec<usize>> = bottoms.map(|(&cell, _)| stack(cell).collect()).collect();
        if stacks.is_empty() || stacks.iter().map(Vec::len).sum::<usize>() < supports.len() {
            return Err("the cells that must be filled first do not form stacks".into());
        }
        Ok(Self { stacks })
    }

    /// The neighbour, if any, such that `condition` is just that it is occupied and `cell` is not.
    fn support(ground: &mut Ground<'_>, condition: Formula, cell: usize) -> Option<Option<usize>> {
        let is_empty = ground.all(Formula::TRUE, Wide::bit(cell), |a, b| !a && !b)?;
        if condition == is_empty {
            return Some(None);
        }
        let mut neighbours = ground.model.board.adjacent.iter().filter_map(|way| way.next(cell));
        let supports = |&other: &usize| {
            ground.all(is_empty, Wide::bit(other), |a, b| a || b) == Some(condition)
        };
        neighbours.find(supports).map(Some)
    }

    /// Whether any empty cell may be played.
    pub(super) fn is_free(&self) -> bool {
        self.stacks.iter().all(|stack| stack.len() == 1)
    }

    pub(super) fn cells(&self) -> Wide {
        Wide::from_cells(self.stacks.iter().flatten().copied())
    }

    /// The clock of a position with these `counters`, and the plies until the board is full.
    pub(super) fn clock(&self, stones: &Stones, counters: Reading) -> (Reading, usize) {
        let totals = [stones.mine, stones.theirs, stones.empty].map(|set| set.count() as i32);
        (Reading { totals: Some(totals), ..counters }, (stones.empty & self.cells()).count())
    }

    /// Where stones fall: whether each is in a stack, and none above an empty cell.
    pub(super) fn admits(&self, &Stones { mine, theirs, empty, .. }: &Stones) -> bool {
        let mut pairs = self.stacks.iter().flat_map(|stack| stack.windows(2));
        pairs.all(|pair| !empty.has(pair[0]) || empty.has(pair[1]))
            && (self.is_free() || !((mine | theirs) & !self.cells()).any())
    }
}
