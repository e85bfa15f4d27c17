//! Writing a proof from a solver's moves. Nothing here needs to be trusted.

use plyscope_core::{Error, Game, Line, Monitor, Move, Player, Result, Score, move_list};
use rustc_hash::FxHashSet;

use crate::Claim;
use crate::check::is_ended_by_history;
use crate::format::{Branch, END, MAX_BYTES, MAX_POSITIONS, SECTIONS, one_line, too_large};

/// The text of a proof of `claim`. Given a position and a score, `solver` names a move by which
/// the player to move forces at least that score, or `None` if there is none. Where positions can
/// recur, it must be the shortest win.
///
/// Writing the proof and then [checking](crate::Proof::check) it take at most `memory` bytes.
///
/// # Errors
/// [`Error::Limit`] past `memory`, [`MAX_POSITIONS`] or [`MAX_BYTES`], and [`Error::Invalid`] if the solver
/// finds no move where the claim needs one.
pub fn prove<G: Game>(
    game: &G,
    claim: &Claim,
    mut solver: impl FnMut(&G::Position, Score) -> Result<Option<Move>>,
    memory: usize,
    monitor: &Monitor,
) -> Result<String> {
    let history = claim.line(game)?;
    let mut text = claim.header(false)?;
    let (mut room, mut branches) = (MAX_POSITIONS, 0);
    for (section, (player, goal)) in SECTIONS.iter().zip(claim.goals(game.to_move(history.last())))
    {
        text += section;
        if goal > -game.max_score() && !is_ended_by_history(game, &history) {
            let seen = FxHashSet::default();
            let mut writer = Writer {
                game,
                player,
                goal,
                path: history.clone(),
                before: history.moves().len(),
                seen,
                room,
                memory,
                owned: 0,
                branches: &mut branches,
                text: &mut text,
            };
            writer.write(&mut solver, monitor)?;
            room -= writer.seen.len();
        }
        text.push('\n');
    }
    text += END;
    text.push('\n');
    if text.len() > MAX_BYTES { Err(too_large()) } else { Ok(text) }
}

struct Writer<'a, G: Game> {
    game: &'a G,
    /// Who plays the strategy, and the least that they must score.
    player: Player,
    goal: Score,
    path: Line<G::Position>,
    /// How many of its plies lead to the claim's position.
    before: usize,
    seen: FxHashSet<G::Position>,
    room: usize,
    memory: usize,
    /// The bytes that the positions in `seen` own on the heap.
    owned: usize,
    branches: &'a mut usize,
    text: &'a mut String,
}

impl<G: Game> Writer<'_, G> {
    fn write(
        &mut self,
        solver: &mut impl FnMut(&G::Position, Score) -> Result<Option<Move>>,
        monitor: &Monitor,
    ) -> Result<()> {
        if self.is_covered() {
            return Ok(());
        }
        // For each position of the path, the moves that are still to be followed from it.
        let mut untried = vec![self.open(solver)?];
        // The plies of the branch that is being written, if there is one.
        let mut written = None;
        while let Some(ply) = untried.len().checked_sub(1) {
            let Some(legal) = untried[ply].next() else {
                untried.pop();
                self.path.undo();
                continue;
            };
            let covered = self.is_covered_after(legal);
            if covered && self.game.to_move(self.path.last()) != self.player {
                continue;
            }
            if written != Some(ply) {
                *self.text += &format!("\n{ply}");
                *self.branches += 1;
            }
            let name = self.game.move_name(self.path.last(), legal);
            *self.text += &format!(" {}", move_list(&[one_line(&name)?.into()]));
            written = (!covered).then_some(ply + 1);
            if !covered {
                monitor.check()?;
                self.path.push(self.game, legal);
                untried.push(self.open(solver)?);
            }
        }
        Ok(())
    }

    /// The moves to follow from the end of the path: the strategy's one, or every reply.
    fn open(
        &mut self,
        solver: &mut impl FnMut(&G::Position, Score) -> Result<Option<Move>>,
    ) -> Result<std::vec::IntoIter<Move>> {
        let position = self.path.last().clone();
        self.seen.insert(position.clone());
        if self.seen.len() > self.room || self.text.len() > MAX_BYTES {
            return Err(too_large());
        }
        self.owned += self.game.heap_bytes(&position);
        if self.peak_bytes() > self.memory {
            return Err(too_little_memory(self.memory));
        }
        let mut moves = self.game.legal_moves(&position);
        if self.game.to_move(&position) == self.player && moves.len() > 1 {
            // A move that needs no further branch keeps the proof short, but a cycle never wins.
            let free = |&legal: &Move| {
                self.is_covered_after(legal) && {
                    let path = &self.path.positions()[self.before..];
                    self.goal <= 0 || !path.contains(&self.game.play(&position, legal))
                }
            };
            let chosen = match moves.iter().copied().find(free) {
                None => solver(&position, self.goal)?,
                found => found,
            };
            moves = vec![chosen.ok_or_else(false_claim)?];
        }
        if moves.is_empty() {
            return Err(false_claim());
        }
        Ok(moves.into_iter())
    }

    /// The most that is held so far, here or in the checker. A set that is full doubles its slots,
    /// of which it fills 7 in 8, before it frees the old ones. The text and the list of branches
    /// have room for up to twice their length.
    fn peak_bytes(&self) -> usize {
        let slots = ((self.seen.len() + 1) * 8 / 7).next_power_of_two() * 3 / 2;
        let lists = self.text.len() + *self.branches * size_of::<Branch<'_>>();
        slots * (size_of::<G::Position>() + 1) + self.owned + 2 * lists
    }

    fn is_covered(&self) -> bool {
        if self.before > 0 && is_ended_by_history(self.game, &self.path) {
            return self.goal <= 0;
        }
        match self.game.payoff(self.path.last(), self.player) {
            Some(score) => score >= self.goal,
            None => self.seen.contains(self.path.last()),
        }
    }

    fn is_covered_after(&mut self, legal: Move) -> bool {
        self.path.push(self.game, legal);
        let is_covered = self.is_covered();
        self.path.undo();
        is_covered
    }
}

pub(crate) fn too_little_memory(memory: usize) -> Error {
    let mebibytes = memory as f64 / f64::from(1 << 20);
    Error::limit(format!(
        "the proof needs more than its {mebibytes:.1} MiB of memory, so allow more"
    ))
}

pub(crate) fn false_claim() -> Error {
    Error::invalid("the solver's moves do not reach the value that is claimed")
}
