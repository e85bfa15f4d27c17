//! How large a game is: counted if that is quick, and otherwise estimated.

use plyscope_catalog::AnyGame;
use plyscope_core::{Error, Game, Line, Monitor, Random, Result};
use plyscope_play::MAX_PLIES;
use plyscope_report::Block;
use serde::Serialize;

use super::GameReport;
use super::ladder::estimate;
use crate::Lab;
use crate::request::{MAX_POSITIONS, Report};

const SAMPLED_GAMES: u32 = 2000;

/// The size of a game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Size {
    /// The positions that play can reach, if they were counted.
    pub positions: Option<usize>,
    /// The number of different games, if they were counted.
    pub games: Option<String>,
    /// Otherwise an estimate of its decimal logarithm, unless positions can repeat.
    pub estimated_log10_games: Option<f64>,
}

impl Lab {
    pub(super) fn size(&self, game: &AnyGame, request: &Report) -> Result<Size> {
        self.stage(&format!("{}: its size", game.name()));
        let (limited, memory) =
            (self.monitor.part(Some(request.solve_time)), self.resources.memory);
        let exact = match game.exact_measures(&game.start(), MAX_POSITIONS, memory, &limited) {
            Err(Error::Stopped) => self.monitor.check().map(|()| None)?,
            counted => counted?,
        };
        let is_sampled = exact.is_none() && game.has_values() && !game.can_repeat();
        Ok(Size {
            positions: exact.map(|exact| exact.positions),
            games: exact.map(|exact| exact.tree.games.to_string()),
            estimated_log10_games: if is_sampled {
                log10_games(game, request.seed, &self.monitor)?
            } else {
                None
            },
        })
    }
}

/// Knuth's estimate: the mean, over random games, of the product of the numbers of legal moves.
pub(super) fn log10_games(game: &AnyGame, seed: u64, monitor: &Monitor) -> Result<Option<f64>> {
    let (line, mut random) = (&mut *game.cursor(&Line::new(game.start())), Random::new(seed));
    let (mut logs, mut moves) = (Vec::new(), Vec::new());
    for _ in 0..SAMPLED_GAMES {
        let mut log = 0.0;
        line.rewind(0);
        while line.winners().is_none() {
            monitor.check()?;
            if line.ply() == MAX_PLIES as usize {
                return Ok(None);
            }
            moves.clear();
            line.moves(&mut moves);
            log += (moves.len() as f64).log10();
            line.push(moves[random.below(moves.len())]);
        }
        logs.push(log);
    }
    let most = logs.iter().copied().fold(0.0, f64::max);
    let mean = logs.iter().map(|log| 10_f64.powf(log - most)).sum::<f64>() / logs.len() as f64;
    Ok(Some(most + mean.log10()))
}

pub(super) fn blocks(report: &GameReport, size: &Size) -> Vec<Block> {
    let mut blocks = vec![Block::Section("Size".into())];
    if let Some((positions, games)) = size.positions.zip(size.games.as_ref()) {
        blocks.push(Block::Finding(format!(
            "Exact: play can reach {positions} positions, by {games} different games."
        )));
    }
    if let Some(log) = size.estimated_log10_games {
        blocks.push(Block::Finding(format!(
            "Estimate: there are about 10^{log:.0} different games."
        )));
        blocks.push(Block::Note(format!("This is Knuth's estimate from {SAMPLED_GAMES} random games. It errs low, by many powers of ten where random games end much sooner than the longest.")));
    }
    if let Some(branching) = report.ladder.last().and_then(|top| top.branching) {
        blocks.push(Block::Finding(format!(
            "The strongest player chooses among {} moves at a turn.",
            estimate(branching, 1.0, 1)
        )));
    }
    blocks
}
