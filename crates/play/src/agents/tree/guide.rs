//! What steers the search beside its playouts: a learnt evaluation, or else the running score.

use plyscope_core::{Player, Result};

use super::lead::LeadWorth;
use crate::{Cursor, Evaluation, Winners};

/// How much a learnt share counts against one from playouts.
const TRUST: f32 = 1.0;

pub(super) struct Guide {
    evaluation: Option<Evaluation>,
    features: Vec<u32>,
    /// The number of players, or 0 before the first position.
    players: usize,
    /// Whether it goes by the running score, which needs two players.
    goes_by_score: bool,
    pub(super) worth: LeadWorth,
}

impl Guide {
    pub(super) fn new(evaluation: Option<Evaluation>) -> Self {
        let (features, worth) = Default::default();
        Self { evaluation, features, players: 0, goes_by_score: false, worth }
    }

    pub(super) fn prepare(&mut self, line: &dyn Cursor) -> Result<()> {
        if self.players == 0 {
            self.evaluation.iter().try_for_each(|evaluation| evaluation.check_game(line))?;
            self.players = line.players();
        }
        self.goes_by_score =
            self.evaluation.is_none() && self.players == 2 && line.standing().is_some();
        Ok(())
    }

    /// Whether there is a lead, and one player's is the other's negated.
    pub(super) fn is_zero_sum(&self) -> bool {
        self.goes_by_score || (self.evaluation.is_some() && self.players == 2)
    }

    /// By how much the player is ahead, in points or in shares of the win.
    #[inline]
    pub(super) fn lead(&mut self, line: &dyn Cursor, player: Player, end: Option<Winners>) -> f32 {
        match (&self.evaluation, end) {
            (Some(_), Some(winners)) => winners.share(player) - 0.5,
            (Some(evaluation), None) => evaluation.share(line, player, &mut self.features) - 0.5,
            (None, _) if self.goes_by_score => points_ahead(line, player),
            (None, _) => 0.0,
        }
    }

    /// The first player's lead in points, if [`worth`](Self::worth) is to learn from it.
    pub(super) fn sample(&self, line: &dyn Cursor) -> Option<f32> {
        self.goes_by_score.then(|| points_ahead(line, Player::FIRST))
    }

    /// The share of the win that one unit of a lead is worth.
    pub(super) fn per_point(&self) -> f32 {
        if self.evaluation.is_some() { TRUST } else { self.worth.per_point() }
    }
}

fn points_ahead(line: &dyn Cursor, player: Player) -> f32 {
    let standing = line.standing().unwrap_or(0) as f32;
    if line.to_move() == player { standing } else { -standing }
}
