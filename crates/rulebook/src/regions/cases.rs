//! Writes a player's moves out as cases: what some cells must hold, and what then becomes of some.

use std::collections::BTreeMap;

use plyscope_core::Player;
use plyscope_core::bits::{Bits, Wide};

use super::partial::{Contents, Literal, Partial};
use crate::model::Model;
use crate::model::flow::{Flow, Leaf};
use crate::model::terms::{Id, Term};

/// A move that takes more questions than this, after its last pick, looks at too much of the board.
const MAX_QUESTIONS: usize = 300;
/// The most terms that are evaluated for one player, which takes some hundredths of a second.
const MAX_WORK: usize = 400_000;

/// What each content of a cell becomes.
pub(super) type Change = [u8; Contents::BITS as usize];

#[derive(Clone, Debug)]
pub(super) struct Case {
    /// One for each cell that matters, in the order in which the rules come to them.
    pub(super) literals: Vec<Literal>,
    pub(super) changes: BTreeMap<usize, Change>,
}

enum Failure {
    NotLocal,
    TooMany,
}

type Walked = Result<(), Failure>;

struct Walk<'a> {
    model: &'a Model,
    position: Partial<'a>,
    asked: Vec<usize>,
    questions: usize,
    cases: Vec<Case>,
}

/// Every move of the player in every position is one of these, or else the reason is given.
/// Only positions in which the `walls` stand count, and no move may change those.
pub(super) fn of_player(
    model: &Model,
    player: Player,
    walls: &[Literal],
) -> Result<Vec<Case>, String> {
    let mut position = Partial::new(model, player);
    if position.planes.len() > Contents::BITS as usize {
        return Err(format!("a cell can hold more than {} things", Contents::BITS));
    }
    walls.iter().for_each(|&wall| position.assume(wall));
    let moves_wall = |case: &Case| walls.iter().any(|wall| case.changes.contains_key(&wall.cell));
    let mut walk = Walk { model, position, asked: Vec::new(), questions: 0, cases: Vec::new() };
    match walk.flow(&model.sides[player.index()].moves) {
        Ok(()) if walk.cases.iter().any(moves_wall) => Err("a neutral piece can change".into()),
        Ok(()) => Ok(walk.cases),
        Err(Failure::NotLocal) => Err("a move is not seen to depend on just a few cells".into()),
        Err(Failure::TooMany) => Err("the moves are too many to write out on this board".into()),
    }
}

impl Walk<'_> {
    fn flow(&mut self, flow: &Flow) -> Walked {
        let board = self.model.board.cells;
        match flow {
            Flow::Fork(flows) => flows.iter().try_for_each(|flow| self.flow(flow)),
            Flow::Require(test, then) => {
                self.given(*test, board.cells().next().unwrap_or(0), &|walk| walk.flow(then))
            }
            Flow::Pick(pick, then) => {
                let Term::Pick { among, .. } = *self.model.terms.term(*pick) else {
                    return Err(Failure::NotLocal);
                };
                let cells = self.position.set(among).ok_or(Failure::NotLocal)?.overall.may;
                cells.cells().try_for_each(|cell| {
                    self.questions = 0;
                    self.given(among, cell, &|walk| {
                        walk.position.pick(*pick, cell);
                        walk.flow(then)
                    })
                })
            }
            Flow::Done(leaf) => self.finish(leaf),
            Flow::First(_) | Flow::Enter { .. } | Flow::Repeat { .. } => Err(Failure::NotLocal),
        }
    }

    /// Goes on in each case in which `cell` is in the set.
    fn given(&mut self, set: Id, cell: usize, then: &dyn Fn(&mut Self) -> Walked) -> Walked {
        let extent = self.position.set(set).ok_or(Failure::NotLocal)?.overall;
        if extent.must.has(cell) {
            then(self)
        } else if extent.may.has(cell) {
            let question = self.position.question(set, cell);
            self.ask(question, &|walk| walk.given(set, cell, then))
        } else {
            Ok(())
        }
    }

    /// Goes on with each answer.
    fn ask(&mut self, question: Option<Literal>, then: &dyn Fn(&mut Self) -> Walked) -> Walked {
        self.questions += 1;
        let Some(Literal { cell, contents }) = question.filter(|_| self.questions <= MAX_QUESTIONS)
        else {
            return Err(Failure::NotLocal);
        };
        if self.position.work > MAX_WORK {
            return Err(Failure::TooMany);
        }
        let (before, depth) = (self.position.contents_of(cell), self.asked.len());
        if !self.asked.contains(&cell) {
            self.asked.push(cell);
        }
        for contents in [before & contents, before & !contents] {
            self.position.assume(Literal { cell, contents });
            then(self)?;
        }
        self.position.assume(Literal { cell, contents: before });
        self.asked.truncate(depth);
        Ok(())
    }

    fn finish(&mut self, leaf: &Leaf) -> Walked {
        let slots = &leaf.slots[..self.model.parsed.names.planes()];
        let after: Option<Vec<_>> = slots.iter().map(|&id| self.position.set(id)).collect();
        let after = after.ok_or(Failure::NotLocal)?;
        let mut changes = BTreeMap::<usize, Change>::new();
        for content in 0..self.position.planes.len() {
            let (planes, possible) =
                (self.position.planes[content], self.position.possible[content]);
            let mut changed = Wide::EMPTY;
            for (plane, value) in after.iter().enumerate() {
                let extent = value.by_content[content];
                if let Some(cell) = (extent.open() & possible).pop() {
                    let question = self.position.question_given(slots[plane], cell, content);
                    return self.ask(question, &|walk| walk.finish(leaf));
                }
                changed =
                    changed | if planes >> plane & 1 == 1 { !extent.must } else { extent.must };
            }
            for cell in (changed & possible).cells() {
                let has = |plane: usize| {
                    usize::from(after[plane].by_content[content].must.has(cell)) << plane
                };
                let planes: usize = (0..after.len()).map(has).sum();
                let new = self.position.planes.iter().position(|&other| other == planes);
                let change = changes.entry(cell).or_insert(std::array::from_fn(|same| same as u8));
                change[content] = new.ok_or(Failure::NotLocal)? as u8;
            }
        }
        let literal = |&cell: &usize| Literal { cell, contents: self.position.contents_of(cell) };
        self.cases.push(Case { literals: self.asked.iter().map(literal).collect(), changes });
        if self.position.work > MAX_WORK { Err(Failure::TooMany) } else { Ok(()) }
    }
}
