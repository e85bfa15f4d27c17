//! Proves each property of a model in turn, and says what came of it.

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::{Player, Score};

use super::Proved;
use super::endings::Endings;
use super::ground::Ground;
use super::lines::{Lines, Stacks};
use super::placement::Placement;
use super::race::Race;
use super::tiles::Tiles;
use crate::model::Model;

#[derive(Debug)]
pub(crate) struct Properties {
    pub(super) endings: Endings,
    pub(super) placement: Proved<Placement>,
    pub(super) lines: Proved<Lines>,
    pub(super) tiles: Proved<Tiles>,
    pub(super) race: Proved<Race>,
    /// Plays random games, if nothing but stones changes in them.
    pub(super) stacks: Option<Stacks<u64>>,
}

/// A search, with the properties that it rests on. All but the last need no program, as those say
/// all that the rules do.
pub(super) enum Search<'a> {
    Tiles(&'a Tiles),
    Lines(&'a Placement, &'a Lines),
    Race(&'a Race),
    General,
}

impl Search<'_> {
    fn subject(&self) -> &'static str {
        match self {
            Self::Tiles(_) => "laying tiles",
            Self::Lines(placement, _) if placement.is_free() => "lines placed freely",
            Self::Lines(..) => "lines in stacks",
            Self::Race(_) => "races to a goal",
            Self::General => "immediate wins, and learns an order of moves",
        }
    }
}

impl Properties {
    /// `sign` is -1 in misère play, and otherwise 1.
    pub(super) fn find(model: &Model, sign: Score) -> Self {
        let mut terms = model.terms.clone();
        let ground = &mut Ground::new(model);
        let moves = (ground.moves(Player::FIRST))
            .and_then(|first| Ok([first, ground.moves(Player::SECOND)?]));
        let moves = || moves.as_ref().map_err(String::clone);
        let endings = Endings::find(ground, &mut terms, moves().ok(), sign);
        let lines = Lines::find(&endings);
        let mut properties = Self {
            placement: moves().and_then(|moves| Placement::find(ground, moves)),
            tiles: moves().and_then(|moves| Tiles::find(ground, moves, &endings)),
            race: moves().and_then(|moves| Race::find(ground, moves, &lines)),
            lines,
            endings,
            stacks: None,
        };
        let names = &model.parsed.names;
        if let Some((placement, lines)) = properties.placed_lines()
            && !placement.is_free()
            && lines.bits(placement).max(model.board.names.len()) <= u64::CAPACITY
            && (names.planes(), names.counters.len(), names.neutral.len()) == (2, 0, 0)
        {
            properties.stacks = Some(Stacks::new(lines, placement, &[]));
        }
        properties
    }

    /// Both, if they hold and their search has room for the board.
    fn placed_lines(&self) -> Option<(&Placement, &Lines)> {
        let both = self.placement.as_ref().ok().zip(self.lines.as_ref().ok());
        both.filter(|(placement, lines)| {
            placement.is_free() || lines.bits(placement) <= Wide::CAPACITY
        })
    }

    pub(super) fn search(&self) -> Search<'_> {
        if let Ok(tiles) = &self.tiles {
            Search::Tiles(tiles)
        } else if let Some((placement, lines)) = self.placed_lines() {
            Search::Lines(placement, lines)
        } else if let Ok(race) = &self.race {
            Search::Race(race)
        } else {
            Search::General
        }
    }

    /// A sentence for each property.
    pub(super) fn findings(&self) -> Vec<String> {
        fn line<T>(claim: &str, proved: &Proved<T>, how: fn(&T) -> &'static str) -> String {
            match proved {
                Ok(property) => format!("{claim}: yes{}", how(property)),
                Err(reason) => format!("{claim}: no, as {reason}"),
            }
        }
        let left_out = self.endings.left_out.iter();
        let left_out = left_out
            .map(|(name, reason)| format!("The ending `{name}` changes no value, as {reason}"));
        let properties = [
            line("Every move only places one stone", &self.placement, |placement| {
                if placement.is_free() { ", freely" } else { ", on stacks" }
            }),
            line("Every move only lays a tile, and the last decides", &self.tiles, |_| ""),
            line("Every move is a step in a race to a goal", &self.race, |_| ""),
            line("Every ending is to hold some fixed cells", &self.lines, |lines| {
                if lines.only_win() { ", which wins" } else { ", which may lose" }
            }),
        ];
        let search = format!("The search knows of {}", self.search().subject());
        left_out.chain(properties).chain([search]).collect()
    }
}
