//! Whose pieces and counters a word means.
//!
//! A *holder* is a player as a position keeps them. Of two players, 0 is the one to move and 1 the
//! other. Of more, it is the seat.

use plyscope_core::Player;

use super::expression::Evaluator;
use super::state::State;
use super::terms::{Id, Op};
use crate::fault::{Checked, refuse};
use crate::read::PLANES;

const SEATS: [&str; 4] = ["first", "second", "third", "fourth"];

impl Evaluator<'_> {
    pub(super) fn players(&self) -> usize {
        self.parsed.names.players
    }

    pub(super) fn next_player(&self) -> Player {
        Player(((self.player.index() + 1) % self.players()) as u8)
    }

    /// Which of two fixed camps has the first plane, or else the second.
    pub(super) fn camp(&self, theirs: bool) -> Player {
        Player(u8::from(theirs) ^ if self.players() == 2 { self.player.0 } else { 0 })
    }

    /// Whether a word stands for some players' pieces.
    pub(super) fn names_pieces(&self, word: &str) -> bool {
        ["mine", "theirs"].contains(&word)
            || SEATS[..self.players()].contains(&word)
            || self.players() > 2 && ["next", "previous"].contains(&word)
    }

    pub(super) fn holder(&self, owner: &str) -> Checked<usize> {
        let (players, own) = (self.players(), self.player.index());
        let seat = match owner {
            "my" | "mine" => own ^ usize::from(self.stands_in),
            "their" | "theirs" if players == 2 => own ^ usize::from(!self.stands_in),
            "next" if players > 2 => (own + 1) % players,
            "previous" if players > 2 => (own + players - 1) % players,
            _ if let Some(seat) = SEATS[..players].iter().position(|&word| word == owner) => seat,
            _ if players > 2 => refuse!(
                "say which player: my, next, previous or a seat such as third, not `{owner}`"
            ),
            _ => refuse!("before a dot stands my, their, first or second, not `{owner}`"),
        };
        Ok(if players == 2 { seat ^ own } else { seat })
    }

    pub(super) fn counter_of(&self, index: usize, owner: &str) -> Checked<usize> {
        Ok(PLANES + self.parsed.names.counter_byte(index, self.holder(owner)?))
    }

    pub(super) fn pieces_of(&mut self, state: &State, owner: &str) -> Checked<Id> {
        if self.parsed.names.has_pits {
            refuse!("pits hold no pieces; the two rows are `my_pits` and `their_pits`");
        }
        if self.players() > 2 && owner == "theirs" {
            let owned = self.terms.binary(Op::Xor, state.slots[0], state.slots[1]);
            let mine = self.pieces_of(state, "mine")?;
            return Ok(self.terms.without(owned, mine));
        }
        let holder = self.holder(owner)?;
        let camp = state.pieces(&mut self.terms, holder & 1 == 1);
        Ok(if self.players() == 2 {
            camp
        } else {
            state.of_kind(&mut self.terms, camp, holder / 2)
        })
    }

    /// The planes that a player's first kind of piece is in, a bit each.
    pub(super) fn stone_of(&self, owner: &str) -> Checked<usize> {
        self.holder(owner).map(|holder| holder >> 1 << 2 | 1 << (holder & 1))
    }

    /// Of two players each gets the other's pieces. Of more, the mover gets them all.
    pub(super) fn flip(&mut self, state: &mut State, cells: Id) -> Checked<()> {
        if self.players() == 2 {
            state.flip(&mut self.terms, cells);
        } else {
            let (theirs, stone) = (self.pieces_of(state, "theirs")?, self.stone_of("mine")?);
            let (turned, occupied) = (self.terms.and(cells, theirs), state.occupied);
            state.fill(&mut self.terms, turned, stone);
            state.occupied = occupied;
        }
        Ok(())
    }
}
