//! Chooses the search that the properties allow.

use std::sync::OnceLock;

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::{Error, Game, Monitor, Move, Result, Score};
use plyscope_solvers::alpha_beta::AlphaBeta;
use plyscope_solvers::{Bounds, Engine, Resources};
use rustc_hash::FxHashMap;

use super::clock::Reading;
use super::general::{FITTED, General};
use super::lines::{Stacks, Timed};
use super::properties::{Properties, Search};
use super::{Stones, move_name};
use crate::program::Word;
use crate::{Position, Rulebook};

/// A search on stones knows only wins, draws and losses. An ending that was left out may have given
/// the game a wider range of scores.
const SPECIAL_VALUES: Bounds = Bounds::within(1);

impl Properties {
    /// A search that needs no program, if the properties say all that the rules do.
    fn engine(
        &self,
        maps: &[Vec<usize>],
        memory: usize,
    ) -> Result<Option<Box<dyn Engine<Stones>>>> {
        Ok(Some(match self.search() {
            Search::Tiles(tiles) => Box::new(AlphaBeta::new(tiles.clone(), memory)?),
            Search::Lines(placement, lines) => lines.engine(placement, maps, memory)?,
            Search::Zones(placement, goals) => goals.engine(placement.cells(), memory)?,
            Search::Race(race) => Box::new(AlphaBeta::new(race.clone(), memory)?),
            Search::General => return Ok(None),
        }))
    }

    /// False for a typed position that play could not reach, and that the proofs do not cover.
    fn admit(&self, stones: &Stones) -> bool {
        match self.search() {
            Search::Lines(placement, lines) => placement.admits(stones) && lines.admits(stones),
            Search::Zones(_, goals) => goals.admits(stones),
            Search::Race(_) => self.lines.as_ref().is_ok_and(|lines| lines.admits(stones)),
            Search::Tiles(_) | Search::General => true,
        }
    }
}

impl<B: Word> Rulebook<B> {
    /// The search with all that is proved of the rules. A game that [can recur](Self::can_recur) has
    /// none, and is for retrograde analysis.
    pub fn engine(&self, resources: &Resources) -> Result<Box<dyn Engine<Position<B>>>> {
        if self.players() > 2 {
            return Err(Error::invalid(format!("{} has more than two players", self.name())));
        }
        if self.can_recur() {
            let name = self.name();
            return Err(Error::invalid(format!(
                "positions of {name} can recur, so alpha-beta cannot solve it"
            )));
        }
        let spare = resources.memory / 16;
        let special =
            self.properties().engine(&self.0.model.symmetries, resources.memory - spare)?;
        let memory = if special.is_some() { spare } else { resources.memory };
        let general = AlphaBeta::new(General::new(self, FITTED), memory)?;
        Ok(Box::new(Derived {
            game: self.clone(),
            special,
            general,
            timed: OnceLock::new(),
            memory: resources.memory,
        }))
    }
}

/// The search on stones alone, and the general one for the positions that it does not admit.
struct Derived<B: Word> {
    game: Rulebook<B>,
    special: Option<Box<dyn Engine<Stones>>>,
    general: AlphaBeta<General<B>>,
    /// Made when a distance is first asked for, if the properties allow it, with `memory`.
    timed: OnceLock<Option<AlphaBeta<Timed>>>,
    memory: usize,
}

impl<B: Word> Derived<B> {
    fn admitted(&self, position: &Position<B>) -> Option<(&dyn Engine<Stones>, Stones)> {
        let special = self.special.as_deref()?;
        let stones = self.game.stones(position);
        let properties = self.game.properties();
        let counters =
            Reading { counters: position.counters, totals: None, player: position.to_move };
        (properties.admit(&stones) && properties.lasts(&self.game.0.model, &stones, counters))
            .then_some((special, stones))
    }
}

impl<B: Word> Engine<Position<B>> for Derived<B> {
    fn test(&self, position: &Position<B>, threshold: Score, monitor: &Monitor) -> Result<Score> {
        match self.admitted(position) {
            Some((special, stones)) => match SPECIAL_VALUES.decide(threshold) {
                Some(bound) => Ok(bound),
                None => special.test(&stones, threshold, monitor),
            },
            None => self.general.test(position, threshold, monitor),
        }
    }

    fn known(&self, position: &Position<B>) -> Bounds {
        match self.admitted(position) {
            Some((special, stones)) => special.known(&stones).and(SPECIAL_VALUES),
            None => self.general.known(position),
        }
    }

    fn wins_within(
        &self,
        position: &Position<B>,
        mover_wins: bool,
        plies: u32,
        monitor: &Monitor,
    ) -> Option<Result<bool>> {
        let (_, stones) = self.admitted(position)?;
        let make = || match self.game.properties().search() {
            Search::Lines(placement, lines)
                if !placement.is_free() && lines.bits(placement) <= u64::CAPACITY =>
            {
                let stacks = Stacks::new(lines, placement, &self.game.0.model.symmetries);
                AlphaBeta::new(Timed(stacks), self.memory).ok()
            }
            _ => None,
        };
        let timed = self.timed.get_or_init(make).as_ref()?;
        let score = timed.knowledge().score_within(&stones, plies);
        let threshold = if mover_wins { score } else { 1 - score };
        Some(
            timed.test(&stones, threshold, monitor).map(|bound| (bound >= threshold) == mover_wins),
        )
    }

    /// Where nothing is counted a win is tested first, which settles a won position in one test.
    fn guess(&self, position: &Position<B>, monitor: &Monitor) -> Score {
        if self.special.is_some() { 1 } else { self.general.guess(position, monitor) }
    }

    /// The moves that end the game come first.
    fn candidates(
        &self,
        position: &Position<B>,
        value: Score,
        monitor: &Monitor,
    ) -> Result<Vec<Move>> {
        let admitted = self.admitted(position);
        let order = match &admitted {
            Some((special, stones)) => special.candidates(stones, value, monitor)?,
            None => self.general.candidates(position, value, monitor)?,
        };
        let places: FxHashMap<Move, usize> = order.into_iter().zip(0..).collect();
        let mut moves = self.game.legal_moves(position);
        moves.sort_by_cached_key(|&legal| {
            let next = self.game.play(position, legal);
            let name = admitted.as_ref().map_or(legal, |(_, before)| {
                let after = self.game.stones(&next);
                let changed: Wide = (before.empty ^ after.empty) | (before.mine ^ after.theirs);
                move_name(changed.cells().next().unwrap_or(0), changed.cells().last().unwrap_or(0))
            });
            (next.ending().is_none(), places.get(&name).copied().unwrap_or(usize::MAX))
        });
        Ok(moves)
    }
}
