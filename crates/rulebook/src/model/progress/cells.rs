//! Works a term out cell by cell, for one choice of the picks and any position.
//!
//! Whether a cell is in a set is kept only where it hangs on what one cell of the position holds.
//! That is enough to follow pieces that are carried about, as by a quarter turn of a part of the board.

use std::rc::Rc;

use plyscope_core::bits::Bits;
use rustc_hash::FxHashMap;

use crate::model::state::State;
use crate::model::terms::{Id, Op, Term, Terms};

/// What a cell of the position may hold, a bit each.
///
/// ```text
///     3        2       1      0
///  neutral   theirs   mine   empty
/// ```
pub(super) type Contents = u8;
pub(super) const EMPTY: Contents = 0b0001;
pub(super) const OCCUPIED: Contents = 0b1110;

/// Whether a cell is in a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Member {
    Fixed(bool),
    /// It is if this cell of the position holds one of these.
    If(usize, Contents),
    Unknown,
}

/// The picks that are made so far, and what the conditions on the way have shown.
#[derive(Clone)]
pub(super) struct Case<'a> {
    terms: &'a Terms,
    position: &'a State,
    picks: Vec<(Id, usize)>,
    /// What each cell of the position can hold.
    pub(super) possible: Vec<Contents>,
    known: FxHashMap<Id, Rc<[Member]>>,
}

impl<'a> Case<'a> {
    pub(super) fn new(terms: &'a Terms, position: &'a State, contents: Contents) -> Self {
        let bits = terms.board.cells().last().map_or(0, |last| last + 1);
        let possible = (0..bits).map(|cell| if terms.board.has(cell) { contents } else { EMPTY });
        Self {
            terms,
            position,
            picks: Vec::new(),
            possible: possible.collect(),
            known: FxHashMap::default(),
        }
    }

    /// About how much work it has been.
    pub(super) fn work(&self) -> usize {
        (1 + self.known.len()) * self.possible.len()
    }

    pub(super) fn picked(&self, pick: Id, cell: usize) -> Self {
        let mut case = self.clone();
        case.picks.push((pick, cell));
        case
    }

    /// Takes `member` to hold, and says whether it can.
    pub(super) fn assume(&mut self, member: Member) -> bool {
        let member = self.simplified(member);
        if let Member::If(cell, contents) = member {
            self.possible[cell] &= contents;
        }
        member != Member::Fixed(false)
    }

    pub(super) fn simplified(&self, member: Member) -> Member {
        let Member::If(cell, contents) = member else { return member };
        match contents & self.possible[cell] {
            0 => Member::Fixed(false),
            contents if contents == self.possible[cell] => Member::Fixed(true),
            contents => Member::If(cell, contents),
        }
    }

    /// Whether a set has a cell.
    pub(super) fn any(&mut self, set: Id) -> Member {
        let members = self.members(set);
        members.iter().fold(Member::Fixed(false), |any, &member| self.join(&Op::Or, any, member))
    }

    pub(super) fn members(&mut self, set: Id) -> Rc<[Member]> {
        if let Some(known) = self.known.get(&set) {
            return Rc::clone(known);
        }
        let (terms, bits) = (self.terms, self.possible.len());
        let each = |member: &dyn Fn(usize) -> Member| -> Rc<[Member]> {
            let on_board =
                |cell| if terms.board.has(cell) { member(cell) } else { Member::Fixed(false) };
            (0..bits).map(on_board).collect()
        };
        let picked = self.picks.iter().find(|(pick, _)| *pick == set);
        let members = match (terms.term(set), picked) {
            (_, Some(&(_, picked))) => each(&|cell| Member::Fixed(cell == picked)),
            _ if set == self.position.slots[0] => each(&|cell| Member::If(cell, 0b1010)),
            _ if set == self.position.slots[1] => each(&|cell| Member::If(cell, 0b1100)),
            (Term::Set(cells), _) => each(&|cell| Member::Fixed(cells.has(cell))),
            (Term::Apply(op @ (Op::And | Op::Or | Op::Xor | Op::Without), [a, b, _]), _) => {
                let [a, b] = [*a, *b].map(|operand| self.members(operand));
                each(&|cell| self.join(op, a[cell], b[cell]))
            }
            (Term::Apply(Op::Any, [source, ..]), _) => {
                let any = self.any(*source);
                each(&|_| any)
            }
            (Term::Apply(Op::Step(ways), [source, ..]), _) => {
                let sources = self.members(*source);
                let mut reached = vec![Member::Fixed(false); bits];
                for &(from, to) in ways.iter().flat_map(|way| way.0.iter()) {
                    reached[to] = self.join(&Op::Or, reached[to], sources[from]);
                }
                reached.into()
            }
            _ => each(&|_| Member::Unknown),
        };
        self.known.insert(set, Rc::clone(&members));
        members
    }

    fn join(&self, op: &Op, a: Member, b: Member) -> Member {
        let apply = |a: Contents, b: Contents| match op {
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            _ => a & !b,
        };
        let [a, b] = [a, b].map(|member| self.simplified(member));
        let source = |member| if let Member::If(cell, _) = member { Some(cell) } else { None };
        let cell = source(a).or(source(b));
        // What hangs on anything but that cell is tried both ways.
        let tables = |member| match member {
            Member::Fixed(holds) => [if holds { !0 } else { 0 }; 2],
            Member::If(from, contents) if Some(from) == cell => [contents; 2],
            _ => [0, !0],
        };
        let [[a0, a1], [b0, b1]] = [a, b].map(tables);
        let result = apply(a0, b0);
        match cell {
            _ if [apply(a0, b1), apply(a1, b0), apply(a1, b1)] != [result; 3] => Member::Unknown,
            Some(cell) => self.simplified(Member::If(cell, result)),
            None => Member::Fixed(result != 0),
        }
    }
}
