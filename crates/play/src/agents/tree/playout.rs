//! Playouts that take wins, avoid losses, and favour the moves that have done well.
//!
//! Trying every move for a win would cost as many playouts as there are moves. So only the moves
//! that have lately won are tried, and a loss is avoided after the event: the loser takes back a
//! move, and looks for one that the winning move does not beat.

use plyscope_core::{Monitor, Move, Player, Random, Result};

use super::record::{MoveRecord, Slot};
use crate::agents::NODES_BETWEEN_CHECKS;
use crate::{Cursor, Winners};

/// A move that let another player win is taken back only this near the tree. Further on, the
/// defence costs more than it tells.
const DEFENDED_PLIES: usize = 8;
/// The most defences that are tried.
const DEFENCES: usize = 32;

/// The moves of one simulation, in the tree and after it.
pub(super) type Trail = Vec<(Player, Move)>;

pub(super) struct Playout<'a> {
    pub(super) line: &'a mut dyn Cursor,
    pub(super) trail: &'a mut Trail,
    pub(super) record: &'a mut MoveRecord,
    pub(super) random: &'a mut Random,
    /// Room for two lists of moves.
    pub(super) lists: &'a mut [Vec<Move>; 2],
    pub(super) nodes: &'a mut u64,
    /// The plies of the trail that lie in the tree.
    pub(super) depth: usize,
}

impl Playout<'_> {
    /// Plays on until the game ends or the playout has so many plies, and leaves the moves on the line.
    pub(super) fn run(&mut self, plies: usize, monitor: &Monitor) -> Result<Option<Winners>> {
        // The moves before this one are not taken back.
        let mut settled = self.trail.len();
        let mut next_check = *self.nodes + NODES_BETWEEN_CHECKS;
        while self.trail.len() < self.depth + plies {
            *self.nodes += 1;
            if *self.nodes >= next_check {
                monitor.check()?;
                next_check = *self.nodes + NODES_BETWEEN_CHECKS;
            }
            if self.list_moves(0) > 0 {
                let mover = self.line.to_move();
                let chosen = self.winning_move(mover).unwrap_or_else(|| self.likely_move(mover));
                self.push(mover, chosen);
                continue;
            }
            let winners = self.line.winners().unwrap_or_default();
            if !self.take_back(winners, settled, self.trail.len() - self.depth <= DEFENDED_PLIES) {
                return Ok(Some(winners));
            }
            settled = self.trail.len();
        }
        Ok(self.line.winners())
    }

    #[inline]
    fn list_moves(&mut self, list: usize) -> usize {
        self.lists[list].clear();
        self.line.moves(&mut self.lists[list]);
        self.lists[list].len()
    }

    #[inline]
    fn push(&mut self, mover: Player, legal: Move) {
        self.trail.push((mover, legal));
        self.line.push(legal);
    }

    fn pop(&mut self) {
        self.trail.pop();
        self.line.rewind(self.line.ply() - 1);
    }

    #[inline]
    fn winning_move(&mut self, mover: Player) -> Option<Move> {
        self.lists[0].iter().copied().find(|&legal| {
            let heat = &mut self.record[Slot::of(mover, legal)].heat;
            *heat > 0 && {
                *heat -= 1;
                self.line.winners_after(legal) == Some(Winners::only(mover))
            }
        })
    }

    /// The better of two random moves, by their averages.
    #[inline]
    fn likely_move(&mut self, mover: Player) -> Move {
        let moves = &self.lists[0];
        let [first, second] = [(); 2].map(|()| moves[self.random.below(moves.len())]);
        let gain = |legal| self.record[Slot::of(mover, legal)].gain;
        if gain(second) > gain(first) { second } else { first }
    }

    /// Lets a loser make another last move, if one keeps the game going. Otherwise all stays.
    fn take_back(&mut self, winners: Winners, settled: usize, is_near: bool) -> bool {
        let Some(&(finisher, last)) = self.trail.last() else { return false };
        let plies = if winners.has(finisher) { 2 } else { 1 };
        if winners == Winners::only(finisher) {
            self.record[Slot::of(finisher, last)].warm();
        }
        let Some(ply) = self.trail.len().checked_sub(plies).filter(|&ply| ply >= settled) else {
            return false;
        };
        let (loser, blunder) = self.trail[ply];
        if winners.has(loser) || (plies == 2 && !is_near) {
            return false;
        }
        (0..plies).for_each(|_| self.pop());
        let count = self.list_moves(0);
        let start = self.random.below(count);
        // Where moves name places, the winner's own move is the likeliest defence.
        let block = self.lists[0].iter().position(|&legal| legal == last);
        let others = (start..start + count.min(DEFENCES)).map(|index| index % count);
        for index in block.into_iter().chain(others) {
            let defence = self.lists[0][index];
            if defence != blunder {
                self.push(loser, defence);
                if self.holds(loser, last) {
                    return true;
                }
                self.pop();
            }
        }
        self.push(loser, blunder);
        if plies == 2 {
            self.push(finisher, last);
        }
        false
    }

    /// Whether the player has not lost, and would not by the move `threat`.
    fn holds(&mut self, player: Player, threat: Move) -> bool {
        *self.nodes += 1;
        let end = match self.list_moves(1) {
            0 => self.line.winners(),
            _ if self.lists[1].contains(&threat) => self.line.winners_after(threat),
            _ => None,
        };
        end.is_none_or(|winners| winners.has(player))
    }
}
