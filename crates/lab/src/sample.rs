//! Positions that sensible play reaches, in games too large to list.

use plyscope_catalog::{AnyGame, AnyPosition};
use plyscope_core::{Error, Game, Line, Random, Result};
use plyscope_play::{MAX_PLIES, Strategy};

use crate::{Lab, Start};

/// The default player at a small effort: it sees a move or two ahead, and its games vary.
const EFFORT: u32 = 5;
/// One move in this many is any that neither misses a win nor allows one, for more variety.
const ODD_MOVES: usize = 10;
/// A sample is given up after this many games in a row that yield nothing.
pub(crate) const MAX_BARREN_GAMES: usize = 1000;

impl Lab {
    /// An unfinished position from ply `from_ply` on, drawn evenly from those of one game.
    pub(crate) fn sampled_position(
        &self,
        start: &Start,
        from_ply: usize,
        random: &mut Random,
    ) -> Result<AnyPosition> {
        for _ in 0..MAX_BARREN_GAMES {
            let line = self.sensible_game(&start.game, start.line.last(), random)?;
            if line.moves().len() > from_ply {
                let ply = from_ply + random.below(line.moves().len() - from_ply);
                return Ok(line.positions()[ply].clone());
            }
        }
        Err(Error::invalid(format!("games of {} end before ply {from_ply}", start.game.name())))
    }

    fn sensible_game(
        &self,
        game: &AnyGame,
        root: &AnyPosition,
        random: &mut Random,
    ) -> Result<Line<AnyPosition>> {
        let players = [Strategy::Effort(EFFORT), Strategy::Guarded(Box::new(Strategy::Random))];
        let mut line = Line::new(root.clone());
        let mut cursor = game.cursor(&line);
        while line.moves().len() < MAX_PLIES as usize && line.score(game).is_none() {
            self.monitor.check()?;
            let player = &players[usize::from(random.below(ODD_MOVES) == 0)];
            let legal = game.own_players().choose_move(
                &mut *cursor,
                player,
                random.bits(),
                &self.monitor,
            )?;
            line.push(game, legal);
            cursor.push(legal);
        }
        Ok(line)
    }
}
