//! What an [`AnyGame`] can do besides play by its rules.

use std::sync::{Arc, OnceLock};

use plyscope_core::{Error, Game, Monitor, Result};
use plyscope_knowledge::shogi::{Learning, Learnt};
use plyscope_play::Players;
use plyscope_shogi::Mate;
use plyscope_solvers::{Engine, Resources, Solver, max_n};
use plyscope_store::{Provenance, digest};
use serde_json::json;

use crate::erased::ErasedEngine;
use crate::games::sums::Theory;
use crate::retrograde::{Retrograde, TablebaseEngine};
use crate::{AnyGame, AnyPosition};

type Search<T> = Arc<dyn Fn(&AnyPosition, &Resources, &Monitor) -> Result<T> + Send + Sync>;
type Learner = Arc<dyn Fn(&Learning, &Monitor) -> Result<Learnt> + Send + Sync>;

/// Tables of a game's own count against the memory from this size on.
const ALLOWANCE: usize = 4 << 20;

#[derive(Clone, Default)]
pub(crate) struct Abilities {
    /// Having one also says that no position recurs.
    pub(crate) engine: Option<Search<Box<dyn Engine<AnyPosition>>>>,
    /// Why it has none, if the usual reason does not hold.
    pub(crate) refusal: Option<String>,
    /// The size of the tables that [`Game::prepare`] makes.
    pub(crate) prepared_bytes: usize,
    pub(crate) max_n: Option<Search<max_n::Analysis>>,
    pub(crate) retrograde: Option<Arc<Retrograde>>,
    pub(crate) mate: Option<Search<Mate>>,
    pub(crate) players: Players,
    /// The solver that the default player hands over to, once it has.
    pub(crate) endgame: Arc<OnceLock<Solver<AnyGame>>>,
    pub(crate) learner: Option<Learner>,
    pub(crate) theory: Option<Arc<dyn Theory>>,
    /// The spec that opened the game, as typed.
    pub(crate) spec: Option<String>,
    pub(crate) provenance: Provenance,
    pub(crate) notes: Vec<String>,
    pub(crate) findings: Vec<String>,
}

impl AnyGame {
    /// Wraps a game with the function that makes its engine, given the position to be solved.
    pub fn with_engine<G: Game>(
        game: G,
        make: impl Fn(&G::Position, &Resources, &Monitor) -> Result<Box<dyn Engine<G::Position>>>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        let engine: Search<Box<dyn Engine<AnyPosition>>> =
            Arc::new(move |root, resources, monitor| {
                Ok(Box::new(ErasedEngine(make(root.get(), resources, monitor)?)))
            });
        Self::new(game).changed(|abilities| abilities.engine = Some(engine))
    }

    /// Gives the game players of its own.
    #[must_use]
    pub fn with_players(self, players: Players) -> Self {
        self.changed(|abilities| abilities.players = players)
    }

    /// Says which files and code the rules come from, for a game that no spec opened.
    #[must_use]
    pub fn with_provenance(self, provenance: Provenance) -> Self {
        self.changed(|abilities| abilities.provenance = provenance)
    }

    pub(crate) fn changed(mut self, change: impl FnOnce(&mut Abilities)) -> Self {
        change(Arc::make_mut(&mut self.abilities));
        self
    }

    /// The spec that opened the game, if one did.
    pub fn spec(&self) -> Option<&str> {
        self.abilities.spec.as_deref()
    }

    /// The files and the code that the rules come from.
    pub fn provenance(&self) -> &Provenance {
        &self.abilities.provenance
    }

    /// What was derived from its rules file, a sentence each.
    pub fn findings(&self) -> &[String] {
        &self.abilities.findings
    }

    /// How its files were read, a sentence each.
    pub fn notes(&self) -> &[String] {
        &self.abilities.notes
    }

    /// A digest of all that decides the rules: the name, the files' text and the code's revision.
    pub fn digest(&self) -> Result<String> {
        let provenance = self.provenance();
        Ok(digest(&json!([self.name(), provenance.inputs_digest(), provenance.revision()?])))
    }

    /// Whether it has two players and a search of its own, which also means that no position recurs.
    pub fn is_solvable(&self) -> bool {
        self.require_solver().is_ok()
    }

    /// Whether [`solver`](Self::solver) or [`max_n`](Self::max_n) can value its positions. A game that
    /// [can repeat](Self::can_repeat) may yet prove too large.
    pub fn has_values(&self) -> bool {
        self.abilities.engine.is_some() || self.can_repeat()
    }

    /// Says why it is not [solvable](Self::is_solvable), if it is not.
    pub fn require_solver(&self) -> Result<()> {
        match self.players() {
            2 => self.engine().map(drop),
            players => Err(Error::invalid(format!(
                "{} has {players} players, and this needs two",
                self.name()
            ))),
        }
    }

    /// [`Game::prepare`], unless the game's own tables would not fit in the memory.
    pub fn prepare_within(&self, resources: &Resources, monitor: &Monitor) -> Result<()> {
        self.left_of(resources).and_then(|_| self.prepare(monitor))
    }

    /// What is left of `resources` beside the game's own tables.
    fn left_of(&self, resources: &Resources) -> Result<Resources> {
        let needed = self.abilities.prepared_bytes;
        let mut left = resources.clone();
        if needed >= ALLOWANCE {
            // A search needs some room as well.
            let least = needed + ALLOWANCE;
            if resources.memory < least {
                let (name, mebibytes) = (self.name(), least.div_ceil(1 << 20));
                return Err(Error::limit(format!(
                    "{name} needs a memory of at least {mebibytes} MiB, for its table of distances"
                )));
            }
            left.memory -= needed;
        }
        Ok(left)
    }

    /// A solver that is right for every position, and whose databases are sized for `root`.
    pub fn solver(
        &self,
        root: &AnyPosition,
        resources: &Resources,
        monitor: &Monitor,
    ) -> Result<Solver<Self>> {
        if self.can_repeat() {
            self.tablebase(root, resources, monitor)?;
            return Solver::with_engine(
                self,
                Box::new(TablebaseEngine(self.clone(), resources.clone())),
            );
        }
        self.require_solver()?;
        let left = self.left_of(resources)?;
        self.prepare(monitor)?;
        Solver::with_engine(self, self.engine()?(root, &left, monitor)?)
    }

    /// Solves a position for any number of players.
    pub fn max_n(
        &self,
        position: &AnyPosition,
        resources: &Resources,
        monitor: &Monitor,
    ) -> Result<max_n::Analysis> {
        self.engine()?;
        let resources = &self.left_of(resources)?;
        match &self.abilities.max_n {
            Some(search) => search(position, resources, monitor),
            None => max_n::analyze(self, position, resources, monitor),
        }
    }

    /// Says why [`learn`](Self::learn) would refuse the game, if it would.
    pub fn require_learner(&self) -> Result<()> {
        self.learner().map(drop)
    }

    /// Learns what the pieces are worth.
    pub fn learn(&self, learning: &Learning, monitor: &Monitor) -> Result<Learnt> {
        self.learner()?(learning, monitor)
    }

    pub(crate) fn engine(&self) -> Result<&Search<Box<dyn Engine<AnyPosition>>>> {
        let cause = match self.can_repeat() {
            true => {
                "can repeat positions, and this needs a game that cannot; try `solve`, `census` or self-play"
            }
            false => "has no exact solver, as its games can go on for ever; try self-play",
        };
        let cause = self.abilities.refusal.as_deref().unwrap_or(cause);
        let engine = self.abilities.engine.as_ref();
        engine.ok_or_else(|| Error::invalid(format!("{} {cause}", self.name())))
    }

    fn learner(&self) -> Result<&Learner> {
        let cause = "is not of the shogi family in normal play";
        let learner = self.abilities.learner.as_ref();
        learner.ok_or_else(|| Error::invalid(format!("{} {cause}", self.name())))
    }
}
