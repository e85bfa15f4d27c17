//! How seeds make progress: they leave the board, or move on towards where they will.
//!
//! No seed reaches a store in a cycle of positions. So if the ways that seeds can go in moves that
//! store none form no ring, every sowing brings them nearer an end, and lies on no cycle.

use std::sync::Arc;

use plyscope_core::Player;
use plyscope_core::bits::{Bits, Wide};
use rustc_hash::FxHashMap;

use super::{Passage, Progress, SEEDS, SOWINGS, UNKNOWN};
use crate::board::Board;
use crate::fault::Checked;
use crate::model::Side;
use crate::model::expression::Evaluator;
use crate::model::flow::Flow;
use crate::model::seeds::{Route, Seeding};
use crate::model::state::State;
use crate::model::terms::{BOARD, Id, NONE, Op, ROOT, Term, Terms};
use crate::read::Tiling;

pub(in crate::model) struct Sowing {
    pub(in crate::model) player: Player,
    pub(in crate::model) from: Id,
    pub(in crate::model) routes: Arc<[Route]>,
}

impl Progress {
    pub(in crate::model) fn sow(&mut self) {
        self.change[SOWINGS] -= 1;
    }

    pub(in crate::model) fn add(&mut self, terms: &mut Terms, cells: Id, seeds: Id) {
        match terms.range(seeds).1 {
            1.. => self.change[SEEDS..=SOWINGS].fill(UNKNOWN),
            0 => {}
            _ => {
                let is_sure = terms.any(cells) == BOARD || self.meet(terms, cells, cells);
                self.change[SEEDS] -= i64::from(is_sure);
            }
        }
    }

    pub(in crate::model) fn gather(
        &mut self,
        evaluator: &mut Evaluator<'_>,
        state: &State,
        cells: Id,
        to: Id,
    ) -> Checked<()> {
        let (seeds, leaves) = (evaluator.seeds(state)?, evaluator.is_in_stores(to));
        let terms = &mut evaluator.terms;
        let one = terms.number(1);
        let sown = terms.seeding(Seeding::Holding, seeds, NONE, one);
        match leaves {
            true => self.change[SEEDS] -= i64::from(self.meet(terms, cells, sown)),
            false => self.change[SOWINGS] = UNKNOWN,
        }
        Ok(())
    }
}

impl Passage {
    /// Each sowing was taken for progress, which leaves a long lap to the limit on rounds. This
    /// takes that back unless it is true.
    pub(in crate::model) fn judge_sowings(
        passages: &mut [Self],
        sowings: &[Sowing],
        board: &Board,
        terms: &Terms,
        sides: &[Side],
    ) {
        if sowings.is_empty() {
            return;
        }
        let mut places =
            Places { board, terms, inputs: FxHashMap::default(), known: FxHashMap::default() };
        places.follow_rounds(sides);
        let cells = board.names.len();
        let mut onward = vec![Wide::EMPTY; cells];
        for Sowing { player, from, routes } in sowings {
            let shift = if board.tiling == Tiling::Pits { player.index() * cells / 2 } else { 0 };
            for cell in places.of(*from).cells() {
                let reached =
                    before_store(board, &routes[cell]).cells().map(|to| (to + shift) % cells);
                let all = &mut onward[(cell + shift) % cells];
                *all = *all | Wide::from_cells(reached);
            }
        }
        let mut left = board.cells;
        while let Some(end) = left.cells().find(|&cell| !(onward[cell] & left).any()) {
            left = left ^ Wide::bit(end);
        }
        for passage in
            passages.iter_mut().filter(|passage| left.any() && passage.change[SOWINGS] < 0)
        {
            passage.change[SOWINGS] = UNKNOWN;
        }
    }
}

fn before_store(board: &Board, route: &Route) -> Wide {
    let stores = Wide::from_cells(board.stores());
    Wide::from_cells(route.cells.iter().copied().take_while(|&cell| !stores.has(cell)))
}

/// The cells that a set may have, so long as the move has stored no seed.
struct Places<'a> {
    board: &'a Board,
    terms: &'a Terms,
    inputs: FxHashMap<Id, Wide>,
    known: FxHashMap<Id, Wide>,
}

impl Places<'_> {
    fn follow_rounds(&mut self, sides: &[Side]) {
        let mut pairs: Vec<(Id, Id)> = Vec::new();
        for side in sides {
            side.moves.visit(&mut |flow| {
                if let Flow::Enter { inputs, .. } | Flow::Repeat { inputs, .. } = flow {
                    pairs.extend(inputs);
                }
            });
        }
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            self.known.clear();
            for &(input, value) in &pairs {
                let (more, all) = (self.of(value), self.inputs.entry(input).or_default());
                has_grown |= (more & !*all).any();
                *all = *all | more;
            }
        }
    }

    fn of(&mut self, set: Id) -> Wide {
        if let Some(&known) = self.known.get(&set) {
            return known;
        }
        let cells = match *self.terms.term(set) {
            Term::Set(cells) => cells,
            Term::Input { scope, .. } if scope != ROOT => {
                self.inputs.get(&set).copied().unwrap_or_default()
            }
            Term::Pick { among, .. } => self.of(among),
            Term::Apply(Op::And, [a, b, _]) => self.of(a) & self.of(b),
            Term::Apply(Op::Or, [a, b, _]) => self.of(a) | self.of(b),
            Term::Apply(Op::Without, [a, b, _]) => {
                self.of(a) & !self.terms.fixed_set(b).unwrap_or_default()
            }
            Term::Apply(Op::Seeds(Seeding::Landing(ref routes)), [_, from, _]) => {
                (self.of(from).cells())
                    .fold(Wide::EMPTY, |all, cell| all | before_store(self.board, &routes[cell]))
            }
            _ => self.board.cells,
        };
        self.known.insert(set, cells);
        cells
    }
}
