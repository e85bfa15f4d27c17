//! Seeds: a count on each cell, all of them together one term.
//!
//! A position keeps each count in a byte of its planes. There are never more than 255 seeds in all,
//! so sums of bytes never carry. What falls in a store goes to its owner's counter at once.
//!
//! ```text
//!           plane 0                plane 1                  the planes after the last mark
//!  pits     | p1 | p2 | .. | 0 |   | q1 | q2 | .. | 0 |
//!  others   pieces                 pieces                   | cell 0 | cell 1 | ...
//! ```

use std::sync::Arc;

use plyscope_core::bits::{Bits, Wide};

use super::expression::Evaluator;
use super::state::{SEEDS, State, counter_slot};
use super::terms::{BOARD, Id, NONE, Op, Term, Terms};
use crate::board::{Board, Direction};
use crate::fault::{Checked, refuse};
use crate::read::{Names, STORE};

/// A set of cells with seeds is then one word.
pub(crate) const MAX_CELLS: usize = 64;

/// The first operand of each is the seeds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Seeding {
    /// How many lie on some cells.
    Count,
    /// The cells with so many or more.
    Holding,
    /// With a number more on each of some cells.
    Add,
    /// With none on some cells.
    Clear,
    /// After one cell is sown, by its route.
    Sown(Arc<[Route]>),
    /// The cell of the last seed then, if there is one and the route is long enough.
    Landing(Arc<[Route]>),
}

/// The cells that get the seeds of one cell, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Route {
    pub(crate) cells: Vec<usize>,
    pub(crate) is_ring: bool,
}

impl Route {
    /// Where the last of so many seeds falls.
    pub(crate) fn landing(&self, seeds: usize) -> Option<usize> {
        let index = seeds.checked_sub(1)?;
        self.cells
            .get(if self.is_ring { index.checked_rem(self.cells.len())? } else { index })
            .copied()
    }

    /// Each cell with its share of so many seeds.
    pub(crate) fn shares(&self, seeds: usize) -> impl Iterator<Item = (usize, usize)> {
        let length = self.cells.len();
        let share =
            move |(&cell, index)| (cell, seeds / length + usize::from(index < seeds % length));
        self.cells.iter().zip(0..).map(share)
    }
}

impl Seeding {
    /// The result for fixed seeds, cells and number.
    pub(super) fn fold(&self, seeds: &[u8], board: Wide, cells: Wide, number: i32) -> Term {
        let mut after = seeds.to_vec();
        let from = cells.cells().next();
        match self {
            Self::Count => return Term::Number(cells.cells().map(|at| i32::from(seeds[at])).sum()),
            Self::Holding => {
                let holding = board.cells().filter(|&cell| i32::from(seeds[cell]) >= number);
                return Term::Set(Wide::from_cells(holding));
            }
            Self::Landing(routes) => {
                let landing = from.and_then(|from| routes[from].landing(seeds[from].into()));
                return Term::Set(Wide::from_cells(landing));
            }
            Self::Add => {
                cells.cells().for_each(|at| after[at] = after[at].wrapping_add(number as u8))
            }
            Self::Clear => cells.cells().for_each(|cell| after[cell] = 0),
            Self::Sown(routes) => {
                if let Some(from) = from {
                    after[from] = 0;
                    for (cell, share) in routes[from].shares(seeds[from].into()) {
                        after[cell] = after[cell].wrapping_add(share as u8);
                    }
                }
            }
        }
        Term::Seeds(after.into())
    }
}

/// The byte of a position's planes that holds a cell's seeds, where a plane has `size` bytes.
pub(crate) fn byte_of(cell: usize, board: &Board, names: &Names, size: usize) -> usize {
    let width = board.grid.columns;
    if names.has_pits { cell / width * size + cell % width } else { names.planes() * size + cell }
}

impl Terms {
    pub(crate) fn seeding(&mut self, op: Seeding, seeds: Id, cells: Id, number: Id) -> Id {
        self.apply(Op::Seeds(op), [seeds, cells, number])
    }
}

/// Each statement gives the truth that it can be carried out.
impl Evaluator<'_> {
    pub(super) fn seeds(&self, state: &State) -> Checked<Id> {
        match state.slots[SEEDS] {
            NONE => {
                refuse!("this board has no seeds; give [board] `seeds = 0`, or grid = \"pits\"")
            }
            seeds => Ok(seeds),
        }
    }

    pub(super) fn count_seeds(&mut self, state: &State, cells: Id) -> Checked<Id> {
        let seeds = self.seeds(state)?;
        if cells != NONE && self.is_in_stores(cells) {
            refuse!("the seeds in the stores are my.store and their.store");
        }
        Ok(self.terms.seeding(Seeding::Count, seeds, cells, NONE))
    }

    pub(super) fn is_in_stores(&self, cells: Id) -> bool {
        let stores = Wide::from_cells(self.board.stores());
        self.terms.fixed_set(cells).is_some_and(|cells| cells & stores == cells)
    }

    /// That the seeds on the board and in the stores, with `more`, fit a byte.
    pub(super) fn has_room(&mut self, state: &State, more: Id) -> Id {
        let terms = &mut self.terms;
        let mut parts = vec![terms.seeding(Seeding::Count, state.slots[SEEDS], BOARD, NONE)];
        let stores = self.board.stores().zip([false, true]);
        parts.extend(stores.map(|(_, theirs)| state.slots[counter_slot(STORE.1, theirs)]));
        let total = parts.into_iter().fold(more, |sum, part| terms.binary(Op::Add, sum, part));
        let limit = terms.number(256);
        terms.binary(Op::Less, total, limit)
    }

    pub(super) fn add_seeds(&mut self, state: &mut State, cells: Id, number: Id) -> Checked<Id> {
        let (seeds, (least, most), terms) =
            (self.seeds(state)?, self.terms.range(number), &mut self.terms);
        let mut can = BOARD;
        if least < 0 {
            let zero = terms.number(0);
            let taken = terms.binary(Op::Subtract, zero, number);
            let rich = terms.seeding(Seeding::Holding, seeds, NONE, taken);
            let poor = terms.without(cells, rich);
            let lacks = terms.any(poor);
            can = terms.not(lacks);
        }
        let count = terms.binary(Op::Count, cells, NONE);
        let more = terms.binary(Op::Multiply, count, number);
        let room = if most > 0 { self.has_room(state, more) } else { BOARD };
        state.slots[SEEDS] = self.terms.seeding(Seeding::Add, seeds, cells, number);
        self.settle(state, self.terms.fixed_set(cells).unwrap_or(self.board.cells));
        Ok(self.terms.and(can, room))
    }

    pub(super) fn gather_seeds(&mut self, state: &mut State, cells: Id, to: Id) -> Checked<()> {
        if !self.terms.is_single(to) {
            refuse!("`gather` brings seeds to one cell, or to `none`; `pick` it first");
        }
        let (seeds, gathered) = (self.seeds(state)?, self.count_seeds(state, cells)?);
        let left = self.terms.seeding(Seeding::Clear, seeds, cells, NONE);
        state.slots[SEEDS] = self.terms.seeding(Seeding::Add, left, to, gathered);
        self.settle(state, self.terms.fixed_set(to).unwrap_or(self.board.cells));
        Ok(())
    }

    /// The route from each cell, which may leave out other cells than the next one's does.
    pub(super) fn routes(&mut self, from: Id, way: &Direction, over: Id) -> Checked<Arc<[Route]>> {
        let mut routes = vec![Route::default(); self.board.names.len()];
        for cell in self.board.cells.cells() {
            let Some(over) = self.given_cell(over, from, cell)? else {
                refuse!("the cells that `sow` fills must be fixed, once the sown cell is known")
            };
            let cells = way.beyond(cell).filter(|&cell| over.has(cell)).collect();
            routes[cell] = Route { cells, is_ring: way.beyond(cell).last() == Some(cell) };
        }
        Ok(routes.into())
    }

    /// Gives the cell of the last seed.
    pub(super) fn sow(
        &mut self,
        state: &mut State,
        from: Id,
        routes: &Arc<[Route]>,
    ) -> Checked<Id> {
        let seeds = self.seeds(state)?;
        state.slots[SEEDS] = self.terms.seeding(Seeding::Sown(routes.clone()), seeds, from, NONE);
        self.settle(state, Wide::from_cells(routes.iter().flat_map(|route| route.cells.clone())));
        Ok(self.terms.seeding(Seeding::Landing(routes.clone()), seeds, from, NONE))
    }

    /// Empties the stores among the `touched` cells into their counters.
    fn settle(&mut self, state: &mut State, touched: Wide) {
        let terms = &mut self.terms;
        for (store, theirs) in self.board.stores().zip([false, true]).filter(|at| touched.has(at.0))
        {
            let (store, slot) = (terms.set(Wide::bit(store)), counter_slot(STORE.1, theirs));
            let fallen = terms.seeding(Seeding::Count, state.slots[SEEDS], store, NONE);
            state.slots[slot] = terms.binary(Op::Add, state.slots[slot], fallen);
            state.slots[SEEDS] = terms.seeding(Seeding::Clear, state.slots[SEEDS], store, NONE);
        }
    }
}
