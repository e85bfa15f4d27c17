//! What a file declares: parameters, pieces, counters and marks, and where a position keeps them.
//!
//! A position has up to [`PLANES`] sets of cells. What stands on a cell is spread over them:
//!
//! ```text
//!  plane 0  plane 1   planes 2..       the rest
//!     1        0      the kind, in     one for      a piece of the player to move
//!     0        1      binary           each mark    a piece of the other player
//!     1        1                                    a neutral piece
//!     0        0      0                             nothing
//! ```
//!
//! With more than two players, planes 0 and 1 hold the even and the odd seats whoever is to move,
//! and the third and fourth players' stones are of kind 1. `model::seeds` says where seeds lie.

use rustc_hash::FxHashMap;

use super::parser::{self, KEYWORDS};
use super::syntax::{Expression, Form};
use super::{Definitions, Entry, Sheet, Tiling, is_name, whole_number, written};
use crate::fault::{Checked, Fault, refuse};

pub(crate) const PLANES: usize = 5;
pub(crate) const MAX_COUNTERS: usize = 4;
const MAX_PLAYERS: usize = 4;
/// The counter that a board of pits begins with, and its index.
pub(crate) const STORE: (&str, usize) = ("store", 0);

/// Words whose meaning a file cannot change.
const RESERVED: [&str; 10] =
    ["mine", "theirs", "first", "second", "empty", "board", "player", "my", "their", "extra_turn"];
/// What a spec says of every game.
const SPEC_OPTIONS: [&str; 3] = ["size", "misere", "swap"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Declared {
    Parameter(usize),
    Owned(usize),
    Neutral(usize),
    Counter(usize),
    Mark(usize),
}

/// A kind of piece and its mark in a position's text.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub(crate) name: String,
    pub(crate) symbol: char,
}

#[derive(Debug, Default)]
pub(crate) struct Names {
    declared: FxHashMap<String, Declared>,
    pub(crate) players: usize,
    pub(crate) has_seeds: bool,
    pub(crate) has_pits: bool,
    /// Each with its default, and whether that was written `true` or `false`.
    pub(crate) parameters: Vec<(String, i32, bool)>,
    /// Empty if the players have plain stones.
    pub(crate) owned: Vec<Piece>,
    pub(crate) neutral: Vec<Piece>,
    /// Each with its first value.
    pub(crate) counters: Vec<(String, Expression)>,
    pub(crate) marks: Vec<(String, Expression)>,
}

/// Refuses a word that a file may not give a meaning.
pub(super) fn check(name: &str) -> Checked<()> {
    if !is_name(name) {
        refuse!("`{name}` is no name: use letters, digits and `_`");
    }
    if RESERVED.contains(&name) || KEYWORDS.contains(&name) {
        refuse!("`{name}` is a word of the language; choose another name");
    }
    Ok(())
}

impl Names {
    pub(super) fn new(sheet: &Sheet, definitions: &Definitions) -> Checked<Self> {
        type Declare = fn(&mut Names, &Entry) -> Checked<Declared>;
        let tables: [(&[Entry], Declare); 4] = [
            (&sheet.parameters, Self::parameter),
            (&sheet.pieces, Self::piece),
            (&sheet.counters, Self::counter),
            (&sheet.marks, Self::mark),
        ];
        let has_pits = sheet.tiling == Some(Tiling::Pits);
        let mut names = Self {
            players: whole_number(&sheet.players, 2..=MAX_PLAYERS)?.unwrap_or(2),
            has_seeds: has_pits || written(sheet.seeds.as_slice()).next().is_some(),
            has_pits,
            ..Self::default()
        };
        if has_pits {
            let unfit =
                [&sheet.pieces[..], &sheet.marks, sheet.seeds.as_slice(), sheet.cells.as_slice()];
            if let Some(entry) = unfit.into_iter().flat_map(written).next() {
                let message = "a board of pits takes no pieces, marks, `seeds` or `cells`: `size` gives its pits and seeds, and a counter can name a pit";
                return Err(Fault::new(message).at(&entry.at(0)));
            }
            if let Some(entry) = sheet.players.as_ref().filter(|_| names.players > 2) {
                let message =
                    "a board of pits has two sides; for more players, give `seeds` to a grid";
                return Err(Fault::new(message).at(&entry.at(0)));
            }
            names.counters.push((STORE.0.into(), Expression { form: Form::Number(0), at: None }));
            names.declared.insert(STORE.0.into(), Declared::Counter(STORE.1));
        }
        for (entries, declare) in tables {
            for entry in written(entries) {
                let added = names.add(entry, declare, definitions);
                added.map_err(|fault| fault.at(&entry.at(0)))?;
            }
        }
        Ok(names)
    }

    fn add(
        &mut self,
        entry: &Entry,
        declare: fn(&mut Self, &Entry) -> Checked<Declared>,
        definitions: &Definitions,
    ) -> Checked<()> {
        let name = &entry.key;
        self.check_unused(name)?;
        if self.has_seeds && name == "seeds" {
            refuse!("`seeds` are on the board; choose another name");
        }
        if definitions.contains_key(&(name.clone(), 0)) {
            refuse!("`{name}` is in [define] too");
        }
        let declared = declare(self, entry)?;
        self.declared.insert(name.clone(), declared);
        if self.players > 2 && !self.owned.is_empty() {
            refuse!("more than two players have plain stones, and neutral pieces");
        }
        if self.planes() + usize::from(self.has_seeds) > PLANES {
            return Err(Fault::limit(
                "past the limit of 8 kinds of piece and no mark, 4 and one, 2 and two, or 1 and three. \
                 Seeds count as a mark, and more than two players as 2 kinds",
            ));
        }
        Ok(())
    }

    /// Refuses a name that is reserved or declared.
    pub(crate) fn check_unused(&self, name: &str) -> Checked<()> {
        if self.declared.contains_key(name) {
            refuse!("`{name}` is the name of a parameter, piece, counter or mark already");
        }
        check(name)
    }

    fn parameter(&mut self, entry: &Entry) -> Checked<Declared> {
        let name = &entry.key;
        if SPEC_OPTIONS.contains(&name.as_str()) {
            refuse!("`{name}` is an option of every game; choose another name");
        }
        if *name != name.to_lowercase() {
            refuse!("a parameter's name is in lower case");
        }
        let (value, is_flag) = match (entry.text.parse::<i32>(), entry.text.parse::<bool>()) {
            (Ok(number), _) => (number, false),
            (_, Ok(truth)) => (truth.into(), true),
            _ => refuse!("a parameter is a whole number, true or false"),
        };
        self.parameters.push((name.clone(), value, is_flag));
        Ok(Declared::Parameter(self.parameters.len() - 1))
    }

    fn piece(&mut self, entry: &Entry) -> Checked<Declared> {
        // `#` and `%` would begin a comment in a file of positions.
        let symbol = match entry.text.parse::<char>() {
            Ok(symbol) if symbol.is_ascii_alphabetic() || "@*+$&!?^~".contains(symbol) => symbol,
            _ => refuse!("a piece is one letter, or if it is neutral one of @ * + $ & ! ? ^ ~"),
        };
        let symbol = symbol.to_ascii_uppercase();
        if let Some(other) = self.owned.iter().chain(&self.neutral).find(|p| p.symbol == symbol) {
            refuse!("`{}` is written {symbol} too", other.name);
        }
        let piece = Piece { name: entry.key.clone(), symbol };
        Ok(if symbol.is_alphabetic() {
            self.owned.push(piece);
            Declared::Owned(self.owned.len() - 1)
        } else {
            self.neutral.push(piece);
            Declared::Neutral(self.neutral.len() - 1)
        })
    }

    fn counter(&mut self, entry: &Entry) -> Checked<Declared> {
        let most = self.most_counters();
        if self.counters.len() == most {
            return Err(Fault::limit(format!("past the limit of {most} counters")));
        }
        self.counters.push((entry.key.clone(), parser::expression(entry)?));
        Ok(Declared::Counter(self.counters.len() - 1))
    }

    fn mark(&mut self, entry: &Entry) -> Checked<Declared> {
        self.marks.push((entry.key.clone(), parser::expression(entry)?));
        Ok(Declared::Mark(self.marks.len() - 1))
    }

    pub(crate) fn get(&self, name: &str) -> Option<Declared> {
        self.declared.get(name).copied()
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &str> {
        self.declared.keys().map(String::as_str).chain(RESERVED)
    }

    /// How many counters each player has room for.
    pub(crate) fn most_counters(&self) -> usize {
        2 * MAX_COUNTERS / self.players.next_power_of_two()
    }

    /// The byte that holds a counter. Of two players `holder` 0 is the mover; of more, the first.
    pub(crate) fn counter_byte(&self, index: usize, holder: usize) -> usize {
        holder * self.most_counters() + index
    }

    /// How many planes say what stands on a cell. The marks follow them.
    pub(crate) fn piece_planes(&self) -> usize {
        let kinds = self.owned.len().max(self.neutral.len()).max(self.players.div_ceil(2));
        2 + kinds.next_power_of_two().ilog2() as usize
    }

    pub(crate) fn planes(&self) -> usize {
        self.piece_planes() + self.marks.len()
    }
}
