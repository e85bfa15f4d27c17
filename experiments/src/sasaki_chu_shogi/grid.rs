//! The cells of table 2: every variant at every look-ahead.

use std::collections::BTreeMap;

use plyscope_catalog::AnyGame;
use plyscope_core::Result;
use plyscope_lab::verdict::Verdict;
use plyscope_metrics::statistics::Estimate;
use plyscope_play::{Batch, Material, PieceValues, Settings, Shape, Strategy, Summary};

use super::criteria::{ENLARGEMENT, FEWEST_DECIDED, TOLERANCE};
use super::table_two::published;
use super::variants::{self, LABELS, MODERN};
use crate::frame::{Computed, Study};

/// The look-aheads of the table. The paper has the last only for the small variants.
pub(super) const LOOK_AHEADS: [u32; 4] = [0, 1, 3, 5];

/// What the player's quiescence tries. The paper's text allows either.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// The reading that was fixed before any game was played.
    AllCaptures,
    /// The reading that was chosen afterwards, for its fit. The verdicts are this player's.
    Recaptures,
}

impl Scope {
    pub fn name(self) -> &'static str {
        ["all captures", "recaptures"][self as usize]
    }

    /// The name of its player's table 2.
    pub fn table(self) -> &'static str {
        ["table-2-all-captures", "table-2"][self as usize]
    }
}

/// What the paper compares. B counts the moves that do not leave the mover in check.
#[derive(Clone, Copy)]
pub(super) enum Measure {
    Branching,
    Length,
    Refinement,
}

impl Measure {
    pub const ALL: [Self; 3] = [Self::Branching, Self::Length, Self::Refinement];

    pub fn name(self) -> &'static str {
        ["B", "D", "sqrt(B)/D"][self as usize]
    }

    pub fn of(self, shape: Shape) -> Estimate {
        let branching = shape.branching_safe.unwrap_or(shape.branching);
        [branching, shape.length, shape.refinement_safe.unwrap_or(shape.refinement)][self as usize]
    }
}

/// The games of each cell, by the variant's index and the look-ahead.
pub(super) struct Grid {
    pub scope: Scope,
    pub cells: BTreeMap<(usize, u32), (Batch, Summary)>,
}

impl Grid {
    /// Plays every cell, the shallow ones first. `values` has an entry for each variant.
    pub fn play(study: &Study, values: &[PieceValues], scope: Scope, seed: u64) -> Result<Self> {
        let mut cells = BTreeMap::new();
        for look_ahead in LOOK_AHEADS {
            for (index, values) in values.iter().enumerate() {
                let Some(games) = games(study, scope, index, look_ahead) else { continue };
                let mut player = player(values, look_ahead);
                player.recaptures = scope == Scope::Recaptures;
                let player = Strategy::Material(player);
                // Cells must be independent samples, so each has a seed of its own.
                let settings =
                    Settings::new(player, seed + 10 * index as u64 + u64::from(look_ahead));
                let name = format!("{}, {}", cell_name(index, look_ahead), scope.name());
                let game = variants::open(index)?;
                let mut batch = play(study, &name, &game, &settings, games)?;
                if scope == Scope::Recaptures
                    && study.is_full()
                    && study.sasaki.games.is_none()
                    && is_inconclusive(study, index, look_ahead, &batch.summary())
                {
                    batch = play(study, &name, &game, &settings, ENLARGEMENT * games)?;
                }
                let summary = batch.summary();
                cells.insert((index, look_ahead), (batch, summary));
            }
        }
        Ok(Self { scope, cells })
    }

    /// Takes the cells without look-ahead from `other`, as the scope does not matter there.
    pub fn share_shallow_cells(&mut self, other: &Self) {
        let shallow = other.cells.iter().filter(|((_, look_ahead), _)| *look_ahead == 0);
        self.cells.extend(shallow.map(|(&at, cell)| (at, cell.clone())));
    }

    /// B and D of a cell that has enough decided games to be judged.
    pub fn shape(&self, variant: usize, look_ahead: u32) -> Option<Shape> {
        let (_, summary) = self.cells.get(&(variant, look_ahead))?;
        summary.shape.filter(|_| summary.decided >= FEWEST_DECIDED)
    }

    /// The look-aheads at which each of these variants has a [`shape`](Self::shape).
    pub fn shared_look_aheads(&self, variants: &[usize]) -> Vec<u32> {
        let shared = |&depth: &u32| variants.iter().all(|&at| self.shape(at, depth).is_some());
        LOOK_AHEADS.into_iter().filter(shared).collect()
    }
}

fn is_inconclusive(study: &Study, variant: usize, look_ahead: u32, summary: &Summary) -> bool {
    [Measure::Branching, Measure::Length].into_iter().any(|measure| {
        let both = summary.shape.zip(published(study, variant, look_ahead, measure));
        both.is_some_and(|(shape, printed)| {
            let Estimate { value, interval, .. } = measure.of(shape);
            let ours = Computed::estimate(value, interval, TOLERANCE * value, 1);
            ours.verdict(&format!("{printed:.1}")) == Verdict::Inconclusive
        })
    })
}

pub(super) fn cell_name(variant: usize, look_ahead: u32) -> String {
    format!("{} look-ahead {look_ahead}", LABELS[variant])
}

/// The player of recaptures, with these values.
pub(super) fn player(values: &PieceValues, look_ahead: u32) -> Material {
    let mut player = Material::new(look_ahead);
    (player.values, player.recaptures) = (Some(values.clone()), true);
    player
}

/// How many games a cell gets, if it is played.
fn games(study: &Study, scope: Scope, variant: usize, look_ahead: u32) -> Option<u64> {
    let is_chu = variant > MODERN;
    // Without look-ahead the scopes are one. With it, all captures cost up to ten times as much.
    let (quick, full) = match (scope, look_ahead, is_chu) {
        (_, 5, true) | (Scope::AllCaptures, 0 | 5, _) => (0, 0),
        (Scope::AllCaptures, 1, false) => (100, 500),
        (Scope::AllCaptures, 1, true) => (30, 200),
        (Scope::AllCaptures, ..) => (0, 100),
        (_, 0, _) | (_, 1, false) => (300, 2000),
        (_, 1, true) => (200, 1000),
        (_, 3, false) => (100, 2000),
        (_, 3, true) => (20, 500),
        _ => (0, 500),
    };
    let usual = study.pick(quick, full);
    (usual > 0).then(|| study.sasaki.games.unwrap_or(usual))
}

/// Plays a run. The full profile keeps each game as it ends, so a rerun plays only what is new.
pub(super) fn play(
    study: &Study,
    name: &str,
    game: &AnyGame,
    settings: &Settings,
    games: u64,
) -> Result<Batch> {
    study.stage(name);
    let self_play = game.self_play(settings)?;
    if !study.is_full() {
        return self_play.play(0..games, &study.lab.monitor);
    }
    let file = format!("{}-{}.games", name.replace([' ', ','], "-"), self_play.run().digest());
    self_play.resume(0..games, &study.work_dir()?.join(file), &study.lab.monitor)
}
