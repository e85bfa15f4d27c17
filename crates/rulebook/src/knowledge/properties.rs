//! Proves each property of a model in turn, and says what came of it.

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::{Player, Score};

use super::clock::{Clock, Reading};
use super::endings::Endings;
use super::general::{Owners, Reduction};
use super::ground::Ground;
use super::lines::{Lines, Stacks};
use super::placement::Placement;
use super::race::Race;
use super::tiles::Tiles;
use super::zones::Goals;
use super::{Proved, Stones};
use crate::model::Model;

#[derive(Debug)]
pub(crate) struct Properties {
    pub(super) clock: Clock,
    pub(super) endings: Endings,
    pub(super) placement: Proved<Placement>,
    pub(super) lines: Proved<Lines>,
    pub(super) goals: Proved<Goals>,
    pub(super) reduction: Reduction,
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
    Zones(&'a Placement, &'a Goals),
    Race(&'a Race),
    General,
}

impl Search<'_> {
    fn method(&self) -> &'static str {
        match self {
            Self::Tiles(_) => "alpha-beta, with what is known of laying tiles",
            Self::Lines(placement, _) if placement.is_free() => {
                "alpha-beta, with what is known of lines placed freely"
            }
            Self::Lines(..) => "alpha-beta, with what is known of lines in stacks",
            Self::Zones(..) => "proof numbers, with proof zones",
            Self::Race(_) => "alpha-beta, with what is known of races to a goal",
            Self::General => "alpha-beta, with immediate wins and move ordering",
        }
    }
}

impl Properties {
    /// `sign` is -1 in misère play, and otherwise 1.
    pub(super) fn find(model: &Model, start: &Stones, sign: Score) -> Self {
        let mut terms = model.terms.clone();
        let ground = &mut Ground::new(model);
        let moves = (model.check_is_of_pieces().and_then(|()| ground.moves(Player::FIRST)))
            .and_then(|first| Ok([first, ground.moves(Player::SECOND)?]));
        let moves = || moves.as_ref().map_err(String::clone);
        let placement = moves().and_then(|moves| Placement::find(ground, moves));
        let counters = Reading::at_start(model);
        let placed = placement.as_ref().ok().map(|placement| placement.clock(start, counters));
        let endings = Endings::find(ground, &mut terms, moves().ok(), placed, sign);
        let lines = Lines::find(&endings);
        let mut properties = Self {
            placement,
            tiles: moves().and_then(|moves| Tiles::find(ground, moves, &endings)),
            race: moves().and_then(|moves| Race::find(ground, moves, &lines)),
            goals: Goals::find(model, &endings),
            reduction: Reduction::find(model, &mut terms),
            lines,
            endings,
            clock: ground.clock.clone(),
            stacks: None,
        };
        if let Some(assumed) = properties.clock.assumed.iter().flatten().next()
            && !properties.lasts(model, start, counters)
        {
            let reason =
                format!("`{}` depends on a counter", model.parsed.moves[assumed.rule].name);
            properties.placement = properties.placement.and(Err(reason.clone()));
            properties.tiles = properties.tiles.and(Err(reason.clone()));
            properties.race = properties.race.and(Err(reason));
            // What was proved of the endings rested on those moves.
            properties.endings = Endings::find(ground, &mut terms, None, None, sign);
            properties.lines = Lines::find(&properties.endings);
            properties.goals = Goals::find(model, &properties.endings);
        }
        let names = &model.parsed.names;
        if let Some((placement, lines)) = properties.placed_lines()
            && !placement.is_free()
            && !properties.clock.is_needed()
            && lines.bits(placement).max(model.board.names.len()) <= u64::CAPACITY
            && (names.planes(), names.counters.len(), names.neutral.len()) == (2, 0, 0)
        {
            properties.stacks = Some(Stacks::new(lines, placement, &[]));
        }
        properties
    }

    /// Whether the clock is sure to last from a position with these `counters` to the end.
    pub(super) fn lasts(&self, model: &Model, stones: &Stones, counters: Reading) -> bool {
        let longest = match (&self.placement, &self.tiles, &self.race) {
            (Ok(placement), ..) => Some(placement.clock(stones, counters)),
            (_, Ok(_), _) => Some((counters, stones.empty.count() + 1)),
            (.., Ok(race)) => race.most_plies(stones).map(|plies| (counters, plies)),
            _ => None,
        };
        !self.clock.is_needed()
            || longest.is_some_and(|(reading, plies)| self.clock.lasts(model, reading, plies))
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
        } else if let (Ok(placement), Ok(goals)) = (&self.placement, &self.goals)
            && placement.is_free()
            && goals.bits() <= Wide::CAPACITY
        {
            Search::Zones(placement, goals)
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
            line("Every ending is a win that no further stone undoes", &self.goals, |_| ""),
            line("A key can leave out who owns which piece", &self.reduction.owners, |owners| {
                match owners {
                    Owners::Nothing => "",
                    Owners::Totals => ", but for how many each has",
                    Owners::Banked(_) => ", and the score so far",
                }
            }),
        ];
        let points = self.reduction.points.iter();
        let points =
            points.map(|points| line("A key can leave out a counter of points", points, |_| ""));
        let search = format!("No position recurs, so it is solved by {}", self.search().method());
        [search].into_iter().chain(left_out).chain(properties).chain(points).collect()
    }
}
