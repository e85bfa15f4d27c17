//! What steers the search beside its playouts, and may cut those short: a learnt evaluation, or else
//! the game's [surplus](plyscope_core::Game::surplus).

use plyscope_core::{Monitor, Player, Result};

use super::lead::LeadWorth;
use super::playout::Playout;
use super::{Shares, shares};
use crate::agents::leader;
use crate::learning::Accumulator;
use crate::{Cursor, Evaluation, Winners};

/// How much a learnt share counts against one from playouts.
const TRUST: f32 = 1.0;
/// A playout that lasts this long is judged by the running score, or drawn.
const MAX_PLIES: usize = 400;
/// Where a playout may be cut short by the surplus, and by an evaluation.
const SHORT_PLIES: usize = 12;
const LEARNT_PLIES: usize = 4;
/// One in so many is never cut short, which shows what a lead foretells and tempers its errors.
const PLAYOUTS_A_WHOLE_ONE: u32 = 6;

pub(super) struct Guide {
    evaluation: Option<Evaluation>,
    accumulator: Accumulator,
    /// The number of players, or 0 before the first position.
    players: usize,
    /// Whether it goes by the surplus, which needs two players.
    goes_by_surplus: bool,
    /// That of the surplus where a playout begins, and where it may be cut short.
    worth: LeadWorth,
    later_worth: LeadWorth,
    playouts: u32,
}

impl Guide {
    pub(super) fn new(evaluation: Option<Evaluation>) -> Self {
        Self {
            evaluation,
            accumulator: Accumulator::default(),
            players: 0,
            goes_by_surplus: false,
            worth: LeadWorth::default(),
            later_worth: LeadWorth::default(),
            playouts: 0,
        }
    }

    pub(super) fn prepare(&mut self, line: &dyn Cursor) -> Result<()> {
        if self.players == 0 {
            self.evaluation.iter().try_for_each(|evaluation| evaluation.check_game(line))?;
            self.players = line.players();
        }
        self.goes_by_surplus =
            self.evaluation.is_none() && self.players == 2 && line.surplus().is_some();
        Ok(())
    }

    /// Whether there is a lead, and one player's is the other's negated.
    pub(super) fn is_zero_sum(&self) -> bool {
        self.goes_by_surplus || (self.evaluation.is_some() && self.players == 2)
    }

    /// By how much the player is ahead, in points or in shares of the win.
    #[inline]
    pub(super) fn lead(&mut self, line: &dyn Cursor, player: Player, end: Option<Winners>) -> f32 {
        match (&self.evaluation, end) {
            (Some(_), Some(winners)) => winners.share(player) - 0.5,
            (Some(evaluation), None) => evaluation.share(line, player, &mut self.accumulator) - 0.5,
            (None, _) if self.goes_by_surplus => points_ahead(line, player),
            (None, _) => 0.0,
        }
    }

    /// What a playout comes to.
    pub(super) fn play_out(
        &mut self,
        mut playout: Playout<'_>,
        monitor: &Monitor,
    ) -> Result<Shares> {
        if !self.is_zero_sum() {
            return self.finish(&mut playout, monitor);
        }
        self.playouts = (self.playouts + 1) % PLAYOUTS_A_WHOLE_ONE;
        let surplus = self.goes_by_surplus.then(|| points_ahead(playout.line, Player::FIRST));
        let plies = if self.goes_by_surplus { SHORT_PLIES } else { LEARNT_PLIES };
        let shares = match playout.run(plies, monitor)? {
            Some(winners) => shares(winners),
            None => self.foretell_or_finish(&mut playout, monitor)?,
        };
        surplus.into_iter().for_each(|surplus| self.worth.add(surplus, shares[0]));
        Ok(shares)
    }

    fn foretell_or_finish(
        &mut self,
        playout: &mut Playout<'_>,
        monitor: &Monitor,
    ) -> Result<Shares> {
        let lead = self.lead(playout.line, Player::FIRST, None);
        let foretold =
            if self.goes_by_surplus { self.later_worth.share(lead) } else { Some(lead + 0.5) };
        if let Some(share) = foretold.filter(|_| self.playouts > 0) {
            let mut shares = Shares::default();
            shares[..2].copy_from_slice(&[share, 1.0 - share]);
            return Ok(shares);
        }
        let shares = self.finish(playout, monitor)?;
        self.later_worth.add(lead, shares[0]);
        Ok(shares)
    }

    fn finish(&self, playout: &mut Playout<'_>, monitor: &Monitor) -> Result<Shares> {
        let end =
            playout.run(MAX_PLIES, monitor)?.or_else(|| leader(playout.line).map(Winners::only));
        Ok(shares(end.unwrap_or(Winners::all(self.players))))
    }

    /// The share of the win that one unit of a lead is worth.
    pub(super) fn per_point(&self) -> f32 {
        if self.evaluation.is_some() { TRUST } else { self.worth.per_point() }
    }
}

fn points_ahead(line: &dyn Cursor, player: Player) -> f32 {
    let surplus = line.surplus().unwrap_or(0) as f32;
    if line.to_move() == player { surplus } else { -surplus }
}
