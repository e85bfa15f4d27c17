//! How good a player is, against exact values.

use plyscope_catalog::{AnyGame, AnyPosition};
use plyscope_core::{Error, Event, Game, Line, Random, Result, Score};
use plyscope_metrics::statistics::Estimate;
use plyscope_play::{MAX_PLIES, derive_seed};
use serde::Serialize;

use crate::{Grade, Lab, Reading, Start, until_stopped};

const MAX_POSITIONS: usize = 10_000_000;
/// A sample is given up after this many random games in a row that end too soon.
const MAX_SHORT_GAMES: usize = 10_000;

/// What [`Lab::grade`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Graded {
    /// The game's name.
    pub game: String,
    /// The player's.
    pub player: String,
    /// Whether the positions are a sample, so that the measures have intervals.
    pub sampled: bool,
    /// Whether it was stopped, so that the measures are of the first positions alone.
    pub stopped: bool,
    /// `optimal_share` and `mean_loss`, and for scale the same of a random mover, as
    /// `random_optimal_share` and `random_mean_loss`.
    pub measures: Vec<Reading>,
    /// The move made in each position.
    pub moves: Vec<GradedMove>,
}

/// One move of the player.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GradedMove {
    /// The position, if the game has a notation.
    pub position: Option<String>,
    /// Its value for the player.
    pub value: Score,
    /// The move's name.
    #[serde(rename = "move")]
    pub name: String,
    /// How much less the move is worth than the position.
    pub loss: Score,
    /// The moves that lose nothing.
    pub best_moves: Vec<String>,
}

impl Lab {
    /// Asks a player for a move in many positions, and sets each move against the exact values.
    pub fn grade(&self, request: &Grade) -> Result<Graded> {
        let start = self.start(&request.setup)?;
        let (game, root) = (&start.game, start.without_history()?);
        if !game.has_values() {
            game.require_solver()?;
        }
        let (positions, sampled) = self.positions_to_grade(request, &start)?;
        let players = game.players_for([&request.player], root, &self.resources, &self.monitor)?;
        self.stage(&format!("grading {}", request.player));
        let (mut solver, mut moves, mut samples) = (None, Vec::new(), [const { Vec::new() }; 3]);
        let mut grade = |(index, position): (u64, &AnyPosition)| {
            self.monitor.check()?;
            let start = Start { game: game.clone(), line: Line::new(position.clone()) };
            let (mut line, seed) = (game.cursor(&start.line), derive_seed(request.seed, index));
            let chosen = players.choose_move(&mut *line, &request.player, seed, &self.monitor)?;
            let valuation = self.valuate(&start, true, &mut solver)?;
            valuation.reason.map_or(Ok(()), |reason| Err(Error::invalid(reason)))?;
            let value = valuation.proven.value.ok_or(Error::Stopped)?;
            let (mut best_moves, mut loss, mut all_losses) = (Vec::new(), 0, 0.0);
            let entries = valuation.moves.unwrap_or_default();
            let count = entries.len() as f64;
            for entry in entries {
                let own = value - entry.proven.value.ok_or(Error::Stopped)?;
                all_losses += f64::from(own);
                loss += if entry.legal == chosen { own } else { 0 };
                best_moves.extend((own == 0).then_some(entry.name));
            }
            let found = [f64::from(loss), best_moves.len() as f64 / count, all_losses / count];
            samples.iter_mut().zip(found).for_each(|(all, own)| all.push(own));
            let name = game.move_name(position, chosen);
            moves.push(GradedMove { position: valuation.position, value, name, loss, best_moves });
            self.monitor.report(Event::Progress(index + 1, positions.len() as u64));
            Ok(())
        };
        let stopped = until_stopped(|| (0..).zip(&positions).try_for_each(&mut grade))?;
        if moves.is_empty() {
            return Err(Error::Stopped);
        }

        let optimal = moves.iter().filter(|own| own.loss == 0).count();
        let [loss, random_share, random_loss] =
            samples.map(|all| Estimate::mean(&all).map(Estimate::non_negative));
        let measures = [
            ("optimal_share", Estimate::share(optimal as f64, moves.len() as u64)),
            ("mean_loss", loss),
            ("random_optimal_share", random_share),
            ("random_mean_loss", random_loss),
        ];
        let measures = (measures.into_iter().filter_map(Reading::sampled))
            .map(|own| Reading { interval: own.interval.filter(|_| sampled), ..own })
            .collect();
        let (game, player) = (game.name(), request.player.to_string());
        Ok(Graded { game, player, sampled, stopped, measures, moves })
    }

    /// The positions, and whether they are a sample.
    fn positions_to_grade(
        &self,
        request: &Grade,
        start: &Start,
    ) -> Result<(Vec<AnyPosition>, bool)> {
        let (game, root, count) = (&start.game, start.line.last(), request.positions);
        if !(1..=MAX_POSITIONS).contains(&count) {
            return Err(Error::invalid(format!("grade 1 to {MAX_POSITIONS} positions")));
        }
        let listed = if !request.given.is_empty() {
            Some(
                request
                    .given
                    .iter()
                    .map(|text| game.parse_position(text))
                    .collect::<Result<_>>()?,
            )
        } else if request.from_ply == 0 {
            match self.reachable(start, count) {
                Err(Error::Limit(_)) => None,
                all => Some(all?),
            }
        } else {
            None
        };
        let Some(mut listed): Option<Vec<_>> = listed else {
            let mut random = Random::new(request.seed);
            let draw = |_| self.random_position(game, root, request.from_ply, &mut random);
            return Ok(((0..count).map(draw).collect::<Result<_>>()?, true));
        };
        listed.retain(|position| game.score(position).is_none());
        if listed.is_empty() {
            return Err(Error::invalid("the game is over, so there is no move to grade"));
        }
        Ok((listed, false))
    }

    fn random_position(
        &self,
        game: &AnyGame,
        root: &AnyPosition,
        from_ply: usize,
        random: &mut Random,
    ) -> Result<AnyPosition> {
        for _ in 0..MAX_SHORT_GAMES {
            let line = self.random_line(game, root.clone(), MAX_PLIES as usize, random)?;
            if line.moves().len() > from_ply {
                let ply = from_ply + random.below(line.moves().len() - from_ply);
                return Ok(line.positions()[ply].clone());
            }
        }
        Err(Error::invalid(format!("random games of {} end before ply {from_ply}", game.name())))
    }
}

#[cfg(test)]
mod tests {
    use plyscope_play::Strategy;

    use super::*;
    use crate::Setup;

    fn request(spec: &str, player: Strategy) -> Grade {
        Grade::new(Setup::new(Lab::default().open(spec).unwrap()), player)
    }

    #[test]
    fn a_small_game_is_graded_whole() {
        let grade = |player| Lab::default().grade(&request("tic-tac-toe", player)).unwrap();
        let (perfect, random) = (grade(Strategy::Perfect), grade(Strategy::Random));
        assert_eq!((perfect.moves.len(), perfect.sampled), (4520, false));
        assert_eq!((perfect.measures[0].value, perfect.measures[1].value), (1.0, 0.0));
        for (own, expected) in random.measures.iter().zip(&random.measures[2..]) {
            assert!((own.value - expected.value).abs() < 0.04, "{own:?} {expected:?}");
        }
        assert!(
            random.moves.iter().all(|own| own.best_moves.contains(&own.name) == (own.loss == 0))
        );
    }

    #[test]
    fn a_large_game_is_sampled_from_the_ply_asked_for() {
        let late = Grade { positions: 20, from_ply: 20, ..request("hex:5x5", Strategy::Random) };
        let graded = Lab::default().grade(&late).unwrap();
        assert!(graded.sampled && graded.measures[0].interval.is_some());
        let stones = |own: &GradedMove| own.position.as_ref().unwrap().matches(['X', 'O']).count();
        assert!(graded.moves.len() == 20 && graded.moves.iter().all(|own| stones(own) >= 20));
        assert!(Lab::default().grade(&Grade { from_ply: 25, ..late }).is_err());
    }
}
