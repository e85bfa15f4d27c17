//! Writes out moves and conditions as Boolean functions of the cells. A property is then proved of
//! what the rules do, however they were written.
//!
//! Only the first two planes are known here, which say whose piece is where. Kinds and marks may
//! stand beside them, as long as what is written out does not read them. Counters are the `clock`'s.

use std::rc::Rc;

use plyscope_core::Player;
use plyscope_core::bits::{Bits, Wide};
use rustc_hash::FxHashMap;

use super::Proved;
use super::clock::{Assumed, Clock, Reading};
use crate::model::Model;
use crate::model::flow::{Flow, Leaf};
use crate::model::logic::{Formula, Logic};
use crate::model::terms::{Id, Op, ROOT, Term};

/// The picks that are written out, times the bits of the board, stay below this.
const MAX_WORK: usize = 400_000;

/// For each cell, when it is in a set.
type Set = Rc<[Formula]>;

/// One move, as the mover sees it.
pub(super) struct GroundMove {
    rule: usize,
    pub(super) condition: Formula,
    /// The cells that it can change.
    pub(super) changed: Wide,
    /// Of those, the cells that it is sure to leave occupied, the mover's, and empty.
    pub(super) filled: Wide,
    pub(super) owned: Wide,
    pub(super) emptied: Wide,
}

pub(super) struct Ground<'a> {
    pub(super) model: &'a Model,
    logic: Logic,
    planes: [Set; 2],
    known: FxHashMap<Id, Set>,
    work: usize,
    /// The rule that is being written out.
    rule: usize,
    /// The counters at the start, as the player sees them whose moves are being written out.
    start: Reading,
    /// The tests of counters that were taken to keep their results.
    pub(super) clock: Clock,
}

impl<'a> Ground<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        let (names, bits) = (&model.parsed.names, model.board.names.len());
        let mut logic = Logic::new();
        let mut planes = [vec![Formula::FALSE; bits], vec![Formula::FALSE; bits]];
        for cell in model.board.cells.cells() {
            planes[0][cell] = logic.unknown(Formula::TRUE);
            let room = logic.not(planes[0][cell]).filter(|_| names.neutral.is_empty());
            planes[1][cell] = logic.unknown(room.unwrap_or(Formula::TRUE));
        }
        let planes = planes.map(Into::into);
        Self {
            model,
            logic,
            planes,
            known: FxHashMap::default(),
            work: 0,
            rule: 0,
            start: Reading::at_start(model),
            clock: Clock::default(),
        }
    }

    pub(super) fn rule_name(&self, found: &GroundMove) -> &'a str {
        &self.model.parsed.moves[found.rule].name
    }

    /// The board is one word, and no pass is forced.
    pub(super) fn check_is_plain(&self) -> Proved<()> {
        if self.model.forced_pass {
            return Err("`forced-pass` lets a player without a move go on".into());
        }
        if self.planes[0].len() > u64::CAPACITY {
            return Err(format!("the board has more than {} cells", u64::CAPACITY));
        }
        Ok(())
    }

    /// That every cell of `cells` is as `wanted` says, given whether it is in each plane.
    pub(super) fn all(
        &mut self,
        given: Formula,
        cells: Wide,
        wanted: fn(bool, bool) -> bool,
    ) -> Option<Formula> {
        cells.cells().try_fold(given, |all, cell| {
            let fixed = |a, b| if wanted(a, b) { Formula::TRUE } else { Formula::FALSE };
            let [without, with] = [false, true]
                .map(|a| self.logic.choose(self.planes[1][cell], fixed(a, true), fixed(a, false)));
            let holds = self.logic.choose(self.planes[0][cell], with?, without?)?;
            self.logic.and(all, holds)
        })
    }

    /// When a test holds.
    fn holds(&mut self, test: Id) -> Option<Formula> {
        Some(self.set(test)?[self.model.board.cells.cells().next()?])
    }

    /// The first result of a test that reads only counters, which the clock must then keep.
    fn assumed(&mut self, test: Id) -> Option<Formula> {
        let holds = self.start.holds(self.model, test)?;
        let assumed = &mut self.clock.assumed[self.start.player.index()];
        if assumed.iter().all(|known| known.test != test) {
            assumed.push(Assumed { test, holds, rule: self.rule });
        }
        Some(if holds { Formula::TRUE } else { Formula::FALSE })
    }

    /// Whether `conclusion` is seen to hold wherever `premise` does.
    pub(super) fn implies(&mut self, premise: Id, conclusion: Id) -> bool {
        let both = self.holds(premise).zip(self.holds(conclusion));
        both.and_then(|(a, b)| self.logic.without(a, b)) == Some(Formula::FALSE)
    }

    /// Whether a test, as the last player to move sees it, leaves the next none of its `moves`.
    pub(super) fn leaves_no_move(&mut self, test: Id, moves: &[GroundMove]) -> bool {
        self.turn();
        let holds = self.holds(test);
        self.turn();
        holds.is_some_and(|holds| {
            moves.iter().all(|found| self.logic.and(holds, found.condition) == Some(Formula::FALSE))
        })
    }

    fn turn(&mut self) {
        self.planes.swap(0, 1);
        self.known.clear();
    }

    pub(super) fn moves(&mut self, player: Player) -> Proved<Vec<GroundMove>> {
        let mut moves = Vec::new();
        if self.start.player != player {
            self.start = self.start.turned();
        }
        match self.gather(&self.model.sides[player.index()].moves, Formula::TRUE, &mut moves) {
            Some(()) => Ok(moves),
            None => Err(format!("`{}` is no such move", self.model.parsed.moves[self.rule].name)),
        }
    }

    fn gather(
        &mut self,
        flow: &Flow,
        condition: Formula,
        moves: &mut Vec<GroundMove>,
    ) -> Option<()> {
        let terms = &self.model.terms;
        let first_branches = std::iter::successors(Some(flow), |flow| flow.branches().first());
        if let Some(Flow::Done(leaf)) = first_branches.last() {
            self.rule = leaf.rule;
        }
        match flow {
            _ if condition == Formula::FALSE => {}
            Flow::Fork(flows) => {
                flows.iter().try_for_each(|flow| self.gather(flow, condition, moves))?
            }
            Flow::Require(test, then) => {
                let holds = self.assumed(*test).or_else(|| self.holds(*test))?;
                let condition = self.logic.and(condition, holds)?;
                self.gather(then, condition, moves)?;
            }
            Flow::Pick(pick, then) => {
                let &Term::Pick { among, .. } = terms.term(*pick) else { return None };
                let among = self.set(among)?;
                for cell in (0..among.len()).filter(|&cell| among[cell] != Formula::FALSE) {
                    self.work = Some(self.work + among.len()).filter(|&work| work < MAX_WORK)?;
                    self.known.retain(|&id, _| terms.scope(id) < *pick);
                    self.known.insert(*pick, self.fixed(|other| other == cell));
                    let condition = self.logic.and(condition, among[cell])?;
                    self.gather(then, condition, moves)?;
                }
            }
            Flow::Done(leaf) if !leaf.again => {
                self.clock.note(self.start.player, leaf);
                moves.push(self.effect(condition, leaf)?);
            }
            _ => return None,
        }
        Some(())
    }

    fn effect(&mut self, condition: Formula, leaf: &Leaf) -> Option<GroundMove> {
        let after = [self.set(leaf.slots[0])?, self.set(leaf.slots[1])?];
        let [mut changed, mut filled, mut owned, mut emptied] = [Wide::EMPTY; 4];
        for cell in 0..self.planes[0].len() {
            let [a, b] = after.each_ref().map(|plane| plane[cell]);
            let before = self.planes.each_ref().map(|plane| plane[cell]);
            if [a, b] == before {
                continue;
            }
            let logic = &mut self.logic;
            let differs = [logic.xor(a, before[0])?, logic.xor(b, before[1])?];
            let differs = logic.or(differs[0], differs[1])?;
            let is_occupied = logic.or(a, b)?;
            let is_owned = logic.without(a, b)?;
            let mut cell_if = |when: Formula, share: Formula| {
                Some(Wide::from_cells((logic.and(condition, when)? == share).then_some(cell)))
            };
            if !cell_if(differs, Formula::FALSE)?.any() {
                changed = changed | Wide::bit(cell);
                filled = filled | cell_if(is_occupied, condition)?;
                owned = owned | cell_if(is_owned, condition)?;
                emptied = emptied | cell_if(is_occupied, Formula::FALSE)?;
            }
        }
        Some(GroundMove { rule: leaf.rule, condition, changed, filled, owned, emptied })
    }

    fn fixed(&self, has: impl Fn(usize) -> bool) -> Set {
        (0..self.planes[0].len())
            .map(|cell| if has(cell) { Formula::TRUE } else { Formula::FALSE })
            .collect()
    }

    fn truth(&self, holds: Formula) -> Set {
        let on_board = |cell| if self.model.board.cells.has(cell) { holds } else { Formula::FALSE };
        (0..self.planes[0].len()).map(on_board).collect()
    }

    /// That a set has `wanted` cells or more.
    fn at_least(&mut self, set: Id, wanted: i32) -> Option<Formula> {
        let set = self.set(set)?;
        let wanted = (wanted.max(0) as usize).min(set.len() + 1);
        let mut reached = vec![Formula::FALSE; wanted + 1];
        reached[0] = Formula::TRUE;
        for &cell in set.iter() {
            for count in (1..=wanted).rev() {
                reached[count] = self.logic.choose(cell, reached[count - 1], reached[count])?;
            }
        }
        Some(reached[wanted])
    }

    /// A comparison of a count with a fixed number.
    fn comparison(&mut self, op: &Op, a: Id, b: Id) -> Option<Formula> {
        let terms = &self.model.terms;
        let (set, number) = match (terms.term(a), terms.term(b)) {
            (&Term::Apply(Op::Count, [set, ..]), &Term::Number(number))
            | (&Term::Number(number), &Term::Apply(Op::Count, [set, ..])) => (set, number),
            _ => return None,
        };
        let reaches = self.at_least(set, number)?;
        let passes = self.at_least(set, number.saturating_add(1))?;
        match op {
            Op::Equal => self.logic.without(reaches, passes),
            _ if terms.fixed_number(a).is_some() => Some(passes),
            _ => self.logic.not(reaches),
        }
    }

    fn set(&mut self, id: Id) -> Option<Set> {
        if let Some(known) = self.known.get(&id) {
            return Some(known.clone());
        }
        let set: Set = match self.model.terms.term(id) {
            Term::Set(cells) => self.fixed(|cell| cells.has(cell)),
            Term::Input { scope: ROOT, index, .. } => self.planes.get(*index)?.clone(),
            Term::Apply(Op::Any, [of, ..]) => {
                let any = self.at_least(*of, 1)?;
                self.truth(any)
            }
            Term::Apply(op @ (Op::Less | Op::Equal), [a, b, _]) => {
                let holds = self.comparison(op, *a, *b)?;
                self.truth(holds)
            }
            Term::Apply(Op::Step(ways), [from, ..]) => {
                let from = self.set(*from)?;
                let mut to = vec![Formula::FALSE; from.len()];
                for &(source, target) in ways.iter().flat_map(|way| way.0.iter()) {
                    to[target] = self.logic.or(to[target], from[source])?;
                }
                to.into()
            }
            Term::Apply(op, [a, b, _]) => {
                let join = match op {
                    Op::And => Logic::and,
                    Op::Or => Logic::or,
                    Op::Xor => Logic::xor,
                    Op::Without => Logic::without,
                    _ => return None,
                };
                let (a, b) = (self.set(*a)?, self.set(*b)?);
                a.iter()
                    .zip(b.iter())
                    .map(|(&a, &b)| join(&mut self.logic, a, b))
                    .collect::<Option<_>>()?
            }
            _ => return None,
        };
        self.known.insert(id, set.clone());
        Some(set)
    }
}
