//! Playing and recording one game.

use plyscope_core::{Error, Monitor, Player, Result, Score};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Record, Settings, derive_seed};
use crate::agents::leader;
use crate::{Agent, Cursor, Decision, Players, Strategy, Turn};

/// The ending of a game that a player gave up.
const CONCEDED: &str = "checkmate";

pub(super) struct Referee {
    pub(super) settings: Settings,
    pub(super) players: Players,
    pub(super) starts: Vec<Box<dyn Cursor>>,
}

impl Referee {
    pub(super) fn play(&self, index: u64, monitor: &Monitor) -> Result<Record> {
        if let Some(record) = self.play_at_random(index) {
            return monitor.check().map(|()| record);
        }
        let strategies = [&self.settings.player].into_iter().chain(&self.settings.challenger);
        let agents = strategies.map(|strategy| self.players.agent(strategy));
        self.record(index, &mut agents.collect::<Result<Vec<_>>>()?, monitor)
    }

    /// The same record as [`record`](Self::record) gives a random player, where the game has a
    /// faster way to it.
    fn play_at_random(&self, index: u64) -> Option<Record> {
        let Settings { player, challenger, seed, max_plies, keep_moves, .. } = &self.settings;
        let is_random = matches!(player, Strategy::Random | Strategy::Depth(0));
        if !is_random || challenger.is_some() || *keep_moves {
            return None;
        }
        let mut record = Record::new(index, derive_seed(*seed, index));
        let mut line = self.starts[(index % self.starts.len() as u64) as usize].fork();
        let played = line.play_at_random(&mut ChaCha8Rng::seed_from_u64(record.seed));
        (record.plies, record.choices) = played.filter(|(plies, _)| plies <= max_plies)?;
        record.nodes = record.plies.into();
        record.scores = line.final_scores();
        record.ending = line.ending().into();
        Some(record)
    }

    /// Plays a stored game's moves under today's rules. `None` if they now make another game.
    pub(super) fn replay(&self, old: &Record, monitor: &Monitor) -> Result<Option<Record>> {
        let (mut names, concedes) = (old.moves.clone().into_iter(), old.ending == CONCEDED);
        let script = move |turn: Turn<'_>| match names.next() {
            None if !concedes => Err(Error::invalid("the game goes on")),
            name => {
                let chosen = name.map(|name| turn.line.parse_move(&name)).transpose()?;
                Ok(Decision { chosen, ..Decision::default() })
            }
        };
        let mut new = match self.record(old.index, &mut [Box::new(script)], monitor) {
            Err(Error::Invalid(_)) => return Ok(None),
            played => played?,
        };
        // Only the players' own search can tell these.
        new.nodes = old.nodes;
        if self.is_led_by_favourite() {
            new.lead_changes = old.lead_changes;
        }
        let facts =
            |game: &Record| (game.plies, game.choices, game.lead_changes, game.scores.clone());
        Ok(Some(new).filter(|new| facts(new) == facts(old)))
    }

    /// The last of `agents` takes the challenger's seat.
    fn record(
        &self,
        index: u64,
        agents: &mut [Box<dyn Agent>],
        monitor: &Monitor,
    ) -> Result<Record> {
        let settings = &self.settings;
        let mut record = Record::new(index, derive_seed(settings.seed, index));
        let mut random = ChaCha8Rng::seed_from_u64(record.seed);
        let mut round = index;
        if settings.challenger.is_some() {
            let seats = self.starts[0].players() as u64;
            record.challenger = Some((index % seats) as u8);
            // The challenger plays each start from every seat.
            round /= seats;
        }
        let line = &mut *self.starts[(round % self.starts.len() as u64) as usize].fork();
        let by_favourite = self.is_led_by_favourite();
        let (mut lead, mut moves) = (Lead::default(), Vec::new());
        lead.pass_to(leader(line).filter(|_| !by_favourite));
        while record.scores.is_empty() && record.plies < settings.max_plies {
            if record.plies.is_multiple_of(4) {
                monitor.check()?;
            }
            moves.clear();
            line.moves(&mut moves);
            let mover = line.to_move();
            let agent = if record.challenger == Some(mover.0) { agents.len() - 1 } else { 0 };
            let turn = Turn { line, moves: &moves, random: &mut random, monitor };
            let decision = agents[agent].choose(turn)?;
            let Some(chosen) = decision.chosen else {
                (record.scores, record.ending) = (conceded_by(mover), CONCEDED.into());
                break;
            };
            record.count_ply(line, moves.len(), &self.players);
            line.rules_applied(chosen, &mut |rule| record.tally(rule));
            if settings.keep_moves {
                record.moves.push(line.move_name(chosen));
            }

            record.nodes += 1 + decision.nodes;
            line.push(chosen);
            record.scores = line.final_scores();
            lead.pass_to(if by_favourite { decision.favourite } else { leader(line) });
        }
        if by_favourite || line.standing().is_some() {
            lead.pass_to(record.winner().map(Player));
            record.lead_changes = Some(lead.changes);
        }
        if record.ending.is_empty() {
            record.ending =
                if record.scores.is_empty() { "ply limit" } else { line.ending() }.into();
        }
        Ok(record)
    }

    fn is_led_by_favourite(&self) -> bool {
        matches!(
            (&self.settings.player, &self.settings.challenger),
            (Strategy::Playouts(_) | Strategy::Effort(_) | Strategy::Learnt(..), None)
        )
    }
}

/// The scores of two players after one has given up.
pub fn conceded_by(loser: Player) -> Vec<Score> {
    if loser == Player::FIRST { vec![-1, 1] } else { vec![1, -1] }
}

/// Counts how often the lead passes from one player to another. A tie leaves it where it was.
#[derive(Default)]
struct Lead {
    holder: Option<Player>,
    changes: u32,
}

impl Lead {
    fn pass_to(&mut self, leader: Option<Player>) {
        if let Some(leader) = leader {
            self.changes += u32::from(self.holder.replace(leader).is_some_and(|old| old != leader));
        }
    }
}
