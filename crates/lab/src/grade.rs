//! How good a player is, against exact values.

use plyscope_catalog::AnyPosition;
use plyscope_core::{Error, Event, Game, Line, Random, Result, Score};
use plyscope_metrics::statistics::Estimate;
use plyscope_play::derive_seed;
use serde::Serialize;

use crate::sample::MAX_BARREN_GAMES;
use crate::{Grade, Lab, Reading, Start, until_stopped};

const MAX_POSITIONS: usize = 10_000_000;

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
    /// `random_optimal_share` and `random_mean_loss`. `contested_optimal_share` leaves out the
    /// positions in which every move is equal, as a sample does.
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
    /// The move's name. Of a player who gives probabilities, it is the likeliest.
    #[serde(rename = "move")]
    pub name: String,
    /// How much less the move is worth than the position.
    pub loss: Score,
    /// The probability that the player loses nothing.
    pub optimal_chance: f64,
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
        let listed = self.listed_positions(request, &start)?;
        let (sampled, count) =
            (listed.is_none(), listed.as_ref().map_or(request.positions, Vec::len));
        let players = game.players_for([&request.player], root, &self.resources, &self.monitor)?;
        self.stage(&format!("grading {}", request.player));
        let (mut solver, mut random, mut barren) = (None, Random::new(request.seed), 0);
        let (mut moves, mut samples) = (Vec::new(), [const { Vec::new() }; 5]);
        let stopped = until_stopped(|| {
            while moves.len() < count {
                self.monitor.check()?;
                let position = match &listed {
                    Some(listed) => listed[moves.len()].clone(),
                    None => self.sampled_position(&start, request.from_ply, &mut random)?,
                };
                let start = Start { game: game.clone(), line: Line::new(position) };
                let valuation = self.valuate(&start, true, &mut solver)?;
                let (value, losses) = (valuation.value()?, valuation.losses()?);
                let is_contested = losses.iter().any(|&(_, loss)| loss > 0);
                barren = if sampled && !is_contested { barren + 1 } else { 0 };
                match barren {
                    0 => {}
                    MAX_BARREN_GAMES => {
                        return Err(Error::invalid("every move is as good as any other here"));
                    }
                    _ => continue,
                }
                let (mut line, seed) =
                    (game.cursor(&start.line), derive_seed(request.seed, moves.len() as u64));
                let odds = players.move_odds(&mut *line, &request.player, seed, &self.monitor)?;
                let chance = |legal| {
                    odds.iter().filter(|odds| odds.0 == legal).map(|odds| odds.1).sum::<f64>()
                };
                let even = 1.0 / losses.len() as f64;
                let mut means = [0.0; 4];
                for &(entry, loss) in &losses {
                    let (is_best, loss, chance) =
                        (f64::from(loss == 0), f64::from(loss), chance(entry.legal));
                    let terms = [chance * is_best, chance * loss, even * is_best, even * loss];
                    means.iter_mut().zip(terms).for_each(|(mean, term)| *mean += term);
                }
                let found = means.into_iter().chain(is_contested.then_some(means[0]));
                samples.iter_mut().zip(found).for_each(|(all, mean)| all.push(mean));
                let likeliest = losses
                    .iter()
                    .rev()
                    .max_by(|a, b| chance(a.0.legal).total_cmp(&chance(b.0.legal)));
                let &(chosen, loss) = likeliest
                    .ok_or_else(|| Error::contradiction("a game goes on without a move"))?;
                let best = losses
                    .iter()
                    .filter(|(_, loss)| *loss == 0)
                    .map(|(entry, _)| entry.name.clone());
                moves.push(GradedMove {
                    position: valuation.position.clone(),
                    value,
                    name: chosen.name.clone(),
                    loss,
                    optimal_chance: means[0],
                    best_moves: best.collect(),
                });
                self.monitor.report(Event::Progress(moves.len() as u64, count as u64));
            }
            Ok(())
        })?;
        if moves.is_empty() {
            return Err(Error::Stopped);
        }

        let share = |all: &[f64]| Estimate::share(all.iter().sum(), all.len() as u64);
        let mean = |all: &[f64]| Estimate::mean(all).map(Estimate::non_negative);
        let measures = [
            ("optimal_share", share(&samples[0])),
            ("mean_loss", mean(&samples[1])),
            ("random_optimal_share", mean(&samples[2])),
            ("random_mean_loss", mean(&samples[3])),
            ("contested_optimal_share", share(&samples[4])),
        ];
        let measures = (measures.into_iter().filter_map(Reading::sampled))
            .map(|found| Reading { interval: found.interval.filter(|_| sampled), ..found })
            .collect();
        let (game, player) = (game.name(), request.player.to_string());
        Ok(Graded { game, player, sampled, stopped, measures, moves })
    }

    /// The positions that were given, or all of a small game's. Any other is sampled.
    fn listed_positions(&self, request: &Grade, start: &Start) -> Result<Option<Vec<AnyPosition>>> {
        let game = &start.game;
        if !(1..=MAX_POSITIONS).contains(&request.positions) {
            return Err(Error::invalid(format!("grade 1 to {MAX_POSITIONS} positions")));
        }
        let given = request.given.iter().map(|text| game.parse_position(text));
        let mut listed = match (request.given.is_empty(), request.from_ply) {
            (false, _) => given.collect::<Result<_>>()?,
            (true, 0) => match self.reachable(start, request.positions) {
                Err(Error::Limit(_)) => return Ok(None),
                all => all?,
            },
            _ => return Ok(None),
        };
        listed.retain(|position| game.score(position).is_none());
        if listed.is_empty() {
            return Err(Error::invalid("the game is over, so there is no move to grade"));
        }
        Ok(Some(listed))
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
        for (own, expected) in random.measures.iter().zip(&random.measures[2..4]) {
            assert!((own.value - expected.value).abs() < 0.04, "{own:?} {expected:?}");
        }
        assert!(
            random.moves.iter().all(|own| own.best_moves.contains(&own.name) == (own.loss == 0))
        );
    }

    #[test]
    fn a_sample_has_no_position_that_cannot_be_played_wrongly_and_few_wins_in_one() {
        let request = Grade { positions: 100, ..request("connect-four:4x5", Strategy::Random) };
        let (graded, game) = (
            Lab::default().grade(&request).unwrap(),
            plyscope_catalog::open("connect-four:4x5").unwrap(),
        );
        let mut wins_in_one = 0;
        for found in &graded.moves {
            let position = game.parse_position(found.position.as_ref().unwrap()).unwrap();
            let moves = game.legal_moves(&position);
            assert!(found.best_moves.len() < moves.len());
            wins_in_one += usize::from(
                moves.iter().any(|&legal| game.score(&game.play(&position, legal)) == Some(-1)),
            );
        }
        assert!(wins_in_one < 20, "{wins_in_one}");
    }

    #[test]
    fn a_large_game_is_sampled_from_the_ply_asked_for() {
        let late = Grade { positions: 20, from_ply: 8, ..request("hex:4x4", Strategy::Random) };
        let graded = Lab::default().grade(&late).unwrap();
        assert!(graded.sampled && graded.measures[0].interval.is_some());
        let stones = |own: &GradedMove| own.position.as_ref().unwrap().matches(['X', 'O']).count();
        assert!(graded.moves.len() == 20 && graded.moves.iter().all(|own| stones(own) >= 8));
        assert!(Lab::default().grade(&Grade { from_ply: 16, ..late }).is_err());
    }
}
