//! What the solver knows of a game: properties that are proved of its rules one by one, and never
//! taken from its name. `docs/solvers/rules-files.md` lists them.
//!
//! `ground` and `covers` write rules out in forms that can be reasoned about. `properties` proves
//! what it can, and `engine` chooses a search by that: `general` fits all rules.

mod clock;
mod covers;
mod endings;
mod engine;
mod general;
mod ground;
mod history;
mod lines;
mod placement;
mod properties;
mod race;
mod tiles;
mod zones;

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::{Game, Move, Player, Random, Score};

pub(crate) use self::general::Outlook;
#[cfg(test)]
pub(crate) use self::general::{General, Tuning};
pub use self::lines::lines_engine;
pub(crate) use self::properties::Properties;
use crate::program::Word;
use crate::{Position, Rulebook};

/// A property, or why it was not proved, as a clause that names the rule in the way.
type Proved<T> = Result<T, String>;

/// A position of a game in which nothing counts but whose stones stand where.
#[derive(Clone, Copy, Debug)]
pub struct Stones {
    /// The stones of the player to move.
    pub mine: Wide,
    /// The stones of the other player.
    pub theirs: Wide,
    /// The cells of the board that hold nothing.
    pub empty: Wide,
    /// The player to move.
    pub to_move: Player,
}

/// A search on [`Stones`] names a move by the lowest and the highest of the cells that it changes.
/// A move of one cell is then that cell.
#[inline(always)]
fn move_name(lowest: usize, highest: usize) -> Move {
    Move((lowest + (highest - lowest) * Wide::CAPACITY) as u32)
}

#[inline(always)]
fn move_of(changed: u64) -> Move {
    move_name(changed.trailing_zeros() as usize, (changed | 1).ilog2() as usize)
}

/// The score of the player to move if the `plies` that are left are played, given each player's
/// score when it has no move.
fn when_full(no_move: [Score; 2], to_move: Player, plies: usize) -> i8 {
    let score = no_move[(to_move.index() + plies) % 2] as i8;
    if plies.is_multiple_of(2) { score } else { -score }
}

impl<B: Word> Rulebook<B> {
    fn properties(&self) -> &Properties {
        self.0.properties.get_or_init(|| {
            Properties::find(&self.0.model, &self.stones(&self.start()), self.0.sign)
        })
    }

    /// Which properties hold, a sentence each.
    pub(crate) fn properties_found(&self) -> Vec<String> {
        self.properties().findings()
    }

    fn stones(&self, position: &Position<B>) -> Stones {
        let [first, second] = [0, 1].map(|plane| Wide::from_cells(position.planes[plane].cells()));
        Stones {
            mine: first & !second,
            theirs: second & !first,
            empty: self.0.model.board.cells & !(first | second),
            to_move: position.to_move,
        }
    }

    /// A playout that needs no program, if the properties allow one.
    pub(crate) fn formed_playout(
        &self,
        position: &Position<B>,
        limit: usize,
        random: &mut Random,
    ) -> Option<(Position<B>, usize)> {
        let properties = (self.players() == 2).then(|| self.properties())?;
        let stacks = properties.stacks.as_ref().filter(|_| position.ending().is_none())?;
        let planes = [0, 1].map(|plane| position.planes[plane].word(0));
        let (planes, plies) = stacks.playout(planes, position.to_move, limit, random)?;
        let mut last = match plies {
            0 => *position,
            _ if plies % 2 == 1 => position.turned(),
            _ => position.turned().turned(),
        };
        last.planes[..2].copy_from_slice(&planes.map(B::from_word));
        Some((self.0.program.run(|machine| machine.judged(last)), plies))
    }
}
