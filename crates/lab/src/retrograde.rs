//! Games that repeat: values from a tablebase or a forced mate, and counts of their positions.

use std::time::Instant;

use plyscope_catalog::Mate;
use plyscope_core::{Error, Event, Game, Line, Result};
use plyscope_solvers::Bounds;
use serde::Serialize;

use crate::{Lab, Setup, Start, Valuation};

const PROVEN_DRAW: &str = "neither side can be forced into perpetual check or another repetition that loses, so the draw holds under that rule";

/// How a position comes by its value.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct BestPlay {
    /// The plies to the end when the winner hurries and the loser delays. A draw has none, and nor
    /// has a mate, which a quiet move might beat.
    pub distance: Option<u32>,
    /// Best play to the end, or the mate. A draw has none.
    pub line: Vec<String>,
    /// Whether the game is too large for a tablebase, and the value is proven by a mate in which
    /// the winner checks with every move.
    pub by_mate: bool,
    /// What the value leaves out of the rules: nothing, unless it has only bounds.
    pub assumption: Option<&'static str>,
    /// Said of a draw that is proven in spite of a rule on repetition, such as that on perpetual check.
    pub remark: Option<&'static str>,
}

/// The positions that can follow one, by their result for the player to move.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Census {
    /// The game's name.
    pub game: String,
    /// All of them. Symmetric ones count once, and play stops where a royal can be taken.
    pub positions: u64,
    /// Those that are won.
    pub wins: u64,
    /// Those that are lost.
    pub losses: u64,
    /// Those that neither player can win.
    pub draws: u64,
    /// The greatest distance to the end, in plies.
    pub longest: u32,
    /// What the results leave out of the rules.
    pub assumption: Option<&'static str>,
    /// The time taken.
    pub seconds: f64,
}

impl Lab {
    /// Counts the positions that can follow one, by their result.
    pub fn census(&self, setup: &Setup) -> Result<Census> {
        let (start, started) = (self.start(setup)?, Instant::now());
        let (game, root) = (&start.game, start.without_history()?);
        let found = game.census(root, &self.resources, &self.monitor)?;
        Ok(Census {
            game: game.name(),
            positions: found.positions(),
            wins: found.wins,
            losses: found.losses,
            draws: found.draws,
            longest: found.longest,
            assumption: game.assumption(),
            seconds: started.elapsed().as_secs_f64(),
        })
    }

    /// Fills in the valuation of a game that can repeat.
    pub(crate) fn look_up(&self, start: &Start, valuation: &mut Valuation) -> Result<()> {
        let Start { game, line } = start;
        if valuation.finished {
            return Ok(());
        }
        let mut onward = match game.onward(line, &self.resources, &self.monitor) {
            Err(Error::Limit(refusal)) if valuation.moves.is_none() => {
                return self.look_for_mate(start, valuation, refusal);
            }
            onward => onward?,
        };
        let moves = onward.first_moves()?;
        let bounds = moves.iter().map(|found| found.bounds).reduce(Bounds::or_better);
        let bounds = bounds.ok_or_else(|| Error::contradiction("a game goes on without a move"))?;
        valuation.proven = bounds.into();
        for entry in valuation.moves.iter_mut().flatten() {
            let found = moves.iter().find(|found| found.legal == entry.legal);
            if let Some(found) = found {
                (entry.proven, entry.distance) = (found.bounds.into(), found.distance);
            }
        }
        let is_open = bounds.value().is_none() || valuation.moves.is_some();
        valuation.reason = moves.iter().find_map(|found| found.reason.clone()).filter(|_| is_open);
        let best = moves.iter().find(|found| found.bounds.lower == bounds.upper);
        valuation.best_move = best.map(|best| game.move_name(line.last(), best.legal));
        let distance = best.and_then(|best| best.distance);
        let way = best.filter(|_| distance.is_some()).map(|best| onward.line(best));
        valuation.best_play = Some(BestPlay {
            distance,
            line: way.transpose()?.map(|way| way.names(game)).unwrap_or_default(),
            by_mate: false,
            assumption: game.assumption().filter(|_| valuation.reason.is_some()),
            remark: game.assumption().and(Some(PROVEN_DRAW)).filter(|_| bounds.value() == Some(0)),
        });
        Ok(())
    }

    fn look_for_mate(
        &self,
        start: &Start,
        valuation: &mut Valuation,
        refusal: String,
    ) -> Result<()> {
        let (game, position) = (&start.game, start.line.last());
        self.stage("looking for a mate");
        let (score, moves) = match game.find_mate(position, &self.resources, &self.monitor)? {
            Some(Mate::Found { score, line }) => (score, line),
            Some(Mate::NoneWithin(plies)) => {
                let cause = format!(
                    "{refusal}. Neither side mates by checks within {plies} plies, which says \
                     nothing of the value"
                );
                if self.monitor.is_stopped() {
                    self.monitor.report(Event::Note(&format!("{cause}.")));
                    return Err(Error::Stopped);
                }
                return Err(Error::limit(format!("{cause}; allow more memory, or try self-play")));
            }
            None => return Err(Error::limit(refusal)),
        };
        if moves.len() > 1 && !game.last_chances(&start.line).is_empty() {
            let reason = "there is a mate by checks, but it may pass through a position that the \
                          moves so far have repeated";
            valuation.reason = Some(reason.into());
            return Ok(());
        }
        let mut line = Line::new(position.clone());
        moves.into_iter().for_each(|legal| line.push(game, legal));
        let line = line.names(game);
        (valuation.proven, valuation.best_move) =
            (Bounds::exact(score).into(), line.first().cloned());
        valuation.best_play =
            Some(BestPlay { distance: None, line, by_mate: true, assumption: None, remark: None });
        Ok(())
    }
}
