//! The values of positions as combinatorial games, in which `X` is Left and the side to move is ignored.

use plyscope_core::local::{Description, Facts};
use plyscope_core::{Error, Game, Monitor, Result};
use plyscope_rulebook::{Sums, Word};
use plyscope_solvers::Resources;
use plyscope_sums::{Form, Forms, Outcome, Regions};

use crate::{AnyGame, AnyPosition};

/// [`Sums`] at any width of board.
pub(crate) trait Theory: Send + Sync {
    fn require(&self) -> Result<()>;
    fn findings(&self) -> Vec<String>;
    fn local(&self) -> Option<(&Description, &Regions)>;
    fn local_facts(&self, position: &AnyPosition) -> Facts;
    fn with_each_mover(&self, position: &AnyPosition) -> [AnyPosition; 2];
    fn regions(
        &self,
        position: &AnyPosition,
        forms: &mut Forms,
        resources: &Resources,
        monitor: &Monitor,
    ) -> Result<Vec<(Vec<usize>, Form)>>;
    fn nim_value(
        &self,
        position: &AnyPosition,
        resources: &Resources,
        monitor: &Monitor,
    ) -> Result<u32>;
}

impl<B: Word> Theory for Sums<B> {
    fn require(&self) -> Result<()> {
        self.require_theory()
    }

    fn findings(&self) -> Vec<String> {
        self.findings()
    }

    fn local(&self) -> Option<(&Description, &Regions)> {
        self.local()
    }

    fn local_facts(&self, position: &AnyPosition) -> Facts {
        self.local_facts(position.get())
    }

    fn with_each_mover(&self, position: &AnyPosition) -> [AnyPosition; 2] {
        self.with_each_mover(position.get()).map(AnyPosition::new)
    }

    fn regions(
        &self,
        position: &AnyPosition,
        forms: &mut Forms,
        resources: &Resources,
        monitor: &Monitor,
    ) -> Result<Vec<(Vec<usize>, Form)>> {
        self.regions(position.get(), forms, resources, monitor)
    }

    fn nim_value(
        &self,
        position: &AnyPosition,
        resources: &Resources,
        monitor: &Monitor,
    ) -> Result<u32> {
        self.nim_value(position.get(), resources, monitor)
    }
}

impl AnyGame {
    fn theory(&self) -> Result<&dyn Theory> {
        let theory = self.abilities.theory.as_deref().ok_or_else(|| {
            Error::invalid(format!(
                "the theory of sums does not cover {}, as it is for rules files, without `swap`, in which a player without a move loses",
                self.name()
            ))
        })?;
        theory.require().map(|()| theory)
    }

    /// Says why the theory of sums does not cover the game, if it does not.
    pub fn require_theory_of_sums(&self) -> Result<()> {
        self.theory().map(drop)
    }

    /// Whether its rules file is proved to split into regions, a sentence each. The proof takes a moment.
    pub fn findings_on_regions(&self) -> Vec<String> {
        self.abilities.theory.as_ref().map(|theory| theory.findings()).unwrap_or_default()
    }

    /// Who wins the position, with each player to begin.
    pub fn outcome_class(
        &self,
        position: &AnyPosition,
        resources: &Resources,
        monitor: &Monitor,
    ) -> Result<Outcome> {
        let [left, right] = self.theory()?.with_each_mover(position);
        let solver = self.solver(&left, resources, monitor)?;
        Ok(Outcome::new([
            solver.at_least(&left, 1, monitor)?,
            solver.at_least(&right, 1, monitor)?,
        ]))
    }

    /// The size of the nim-heap that a position of an impartial game equals.
    pub fn nim_value(
        &self,
        position: &AnyPosition,
        resources: &Resources,
        monitor: &Monitor,
    ) -> Result<u32> {
        self.theory()?.nim_value(position, resources, monitor)
    }

    /// The regions that the position is the sum of, each as its places in the game's view and its
    /// canonical form.
    pub fn regions(
        &self,
        position: &AnyPosition,
        forms: &mut Forms,
        resources: &Resources,
        monitor: &Monitor,
    ) -> Result<Vec<(Vec<usize>, Form)>> {
        self.theory()?.regions(position, forms, resources, monitor)
    }
}
