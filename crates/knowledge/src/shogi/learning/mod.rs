//! Learning the piece values of a shogi variant from self-play, by temporal differences.

mod learnt;
mod td;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use plyscope_core::{Error, Event, Game, Line, Monitor, Player, Result};
use plyscope_play::{Material, conceded_by, derive_seed, win_share};
use plyscope_shogi::{Kind, MAX_VALUE, Position, Searcher, Shogi};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

pub use self::learnt::{Learnt, LearntPiece};
use self::td::{Episode, Learner};
use super::player::settings;

/// The values are fitted this many times in a run, after equal numbers of games.
const ROUNDS: u64 = 20;
/// Every game is kept for replay, in up to about 20 KB.
const MAX_GAMES: u64 = 100_000;
const MAX_RUNS: u32 = 64;
const MAX_PLIES: usize = 1000;
/// The worth of a whole army before any game, in log odds.
const ARMY: f64 = 10.0;
/// By how much the logarithm of a value may plausibly grow with that of one more than its steps,
/// slides, jumps and lines of lion power.
const MOVE_SPREADS: [f64; 4] = [1.0, 1.0, 0.5, 0.5];
/// The same, for what a piece has beyond its moves.
const OWN_SPREAD: f64 = 0.15;

/// How to learn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Learning {
    /// The games of each run.
    pub games: u64,
    /// How many independent runs to make. Their spread shows how far to trust the values.
    pub runs: u32,
    /// Each run's seed follows from this.
    pub seed: u64,
    /// How much of an error is passed back at each change of material, from 0 to 1.
    pub lambda: f64,
    /// The look-ahead of the player, at least 1.
    pub depth: u32,
    /// Whether the player's quiescence tries only recaptures.
    pub recaptures: bool,
}

impl Learning {
    /// The revision of the method, for what is kept of its results.
    pub const METHOD: u32 = 2;

    /// Three runs of this many games at look-ahead 1, with a lambda of 0.7.
    pub fn new(games: u64, seed: u64) -> Self {
        Self { games, runs: 3, seed, lambda: 0.7, depth: 1, recaptures: false }
    }

    /// The command that learns the same values for the game of this name.
    pub fn command(&self, name: &str) -> String {
        let Self { games, runs, seed, lambda, depth, recaptures } = self;
        let scope = if *recaptures { " --recaptures" } else { "" };
        format!(
            "plyscope learn {name} --games {games} --runs {runs} --seed {seed} --lambda {lambda} --depth {depth}{scope}"
        )
    }

    fn check(&self) -> Result<()> {
        let Self { games, runs, lambda, depth, .. } = *self;
        let refusal = if !(1..=MAX_GAMES).contains(&games) {
            format!("a run of learning has 1 to {MAX_GAMES} games, not {games}")
        } else if !(1..=MAX_RUNS).contains(&runs) {
            format!("learning takes 1 to {MAX_RUNS} runs, not {runs}")
        } else if !(0.0..=1.0).contains(&lambda) {
            format!("lambda is from 0 to 1, not {lambda}")
        } else if depth == 0 {
            "learning needs a depth of at least 1, as a player of depth 0 ignores values".into()
        } else {
            return Ok(());
        };
        Err(Error::invalid(refusal))
    }
}

/// Learns what the pieces of `game` are worth. All start equal, and the fixed values give only
/// the scale. The result does not depend on the number of threads.
pub fn learn(game: &Shogi, learning: &Learning, monitor: &Monitor) -> Result<Learnt> {
    learning.check()?;
    let kinds = game.kinds().iter().zip(game.material(&game.start(), Player::FIRST));
    let pieces: Vec<Piece<'_>> = kinds
        .enumerate()
        .filter(|(_, (kind, _))| !kind.royal)
        .map(|(index, (kind, at_start))| Piece { index, kind, at_start })
        .collect();
    let army: f64 = pieces.iter().map(|piece| f64::from(piece.at_start)).sum();
    if army == 0.0 {
        return Err(Error::invalid(format!("{} has no pieces but royals", game.name())));
    }
    let mut games: Vec<u64> = (0..=ROUNDS).map(|round| learning.games * round / ROUNDS).collect();
    games.dedup();
    let school = School { game, learning, pieces: &pieces, monitor, played: AtomicU64::new(0) };
    let runs = (0..learning.runs).into_par_iter().map(|run| school.run(run, ARMY / army, &games));
    let runs: Vec<Vec<Vec<f64>>> = runs.collect::<Result<_>>()?;
    let learnt = |(index, piece): (usize, &Piece<'_>)| LearntPiece {
        id: piece.kind.symbol.clone(),
        name: piece.kind.name.clone(),
        slides: piece.kind.slides,
        fixed: piece.kind.value,
        curves: runs.iter().map(|run| run.iter().map(|values| values[index]).collect()).collect(),
    };
    Ok(Learnt { games, pieces: pieces.iter().enumerate().map(learnt).collect() })
}

/// A kind that is not royal, and how many of it the first player starts with.
struct Piece<'a> {
    index: usize,
    kind: &'a Kind,
    at_start: i32,
}

struct School<'a> {
    game: &'a Shogi,
    learning: &'a Learning,
    pieces: &'a [Piece<'a>],
    monitor: &'a Monitor,
    played: AtomicU64,
}

impl School<'_> {
    /// The values at the start, and after each number of games in `stops`.
    fn run(&self, run: u32, start: f64, stops: &[u64]) -> Result<Vec<Vec<f64>>> {
        let seed = derive_seed(self.learning.seed, run.into());
        let mut learner = Learner::new(self.learning.lambda, start, self.traits());
        let mut history = vec![self.scaled(&learner.values())];
        for (round, stop) in stops.windows(2).enumerate() {
            let named = self.pieces.iter().zip(&history[round]);
            let values =
                named.map(|(piece, value)| (piece.kind.symbol.clone(), value.round() as i32));
            let mut player = Material::new(self.learning.depth);
            (player.values, player.recaptures) = (Some(values.collect()), self.learning.recaptures);
            let games = (stop[0]..stop[1]).into_par_iter();
            let games = games.map(|index| self.play(&player, derive_seed(seed, index)));
            learner.learn(games.collect::<Result<_>>()?);
            history.push(self.scaled(&learner.values()));
        }
        Ok(history)
    }

    /// Being a piece at all, each kind of move, and being each piece in particular. Identical
    /// pieces have the same traits, and so one value.
    fn traits(&self) -> Vec<Vec<f64>> {
        let each =
            |has: &dyn Fn(&Piece<'_>) -> f64| -> Vec<f64> { self.pieces.iter().map(has).collect() };
        let moves = (MOVE_SPREADS.iter().enumerate()).map(|(kind, spread)| {
            each(&|piece| spread * f64::from(piece.kind.move_counts[kind]).ln_1p())
        });
        let mut traits: Vec<_> = [each(&|_| 1.0)].into_iter().chain(moves).collect();
        for (at, one) in self.pieces.iter().enumerate() {
            let is_same = |piece: &Piece<'_>| self.game.are_identical([one.index, piece.index]);
            if !self.pieces[..at].iter().any(is_same) {
                traits.push(each(&|piece| OWN_SPREAD * f64::from(is_same(piece))));
            }
        }
        traits
    }

    /// From log odds to the units of the fixed values.
    fn scaled(&self, values: &[f64]) -> Vec<f64> {
        let (mut fixed, mut learnt) = (0.0, f64::MIN_POSITIVE);
        for (piece, value) in self.pieces.iter().zip(values) {
            fixed += f64::from(piece.at_start) * f64::from(piece.kind.value);
            learnt += f64::from(piece.at_start) * value;
        }
        values.iter().map(|value| (value / learnt * fixed).clamp(1.0, MAX_VALUE.into())).collect()
    }

    fn play(&self, player: &Material, seed: u64) -> Result<Episode> {
        let (game, monitor) = (self.game, self.monitor);
        let mut searcher = Searcher::new(game, settings(game, player)?)?;
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut line = Line::new(game.start());
        let mut scores = Vec::new();
        while line.moves().len() < MAX_PLIES && scores.is_empty() {
            scores = match searcher.choose(line.last(), random.next_u64(), monitor)? {
                Some(choice) => {
                    line.push(game, choice.best);
                    let sign = if game.to_move(line.last()) == Player::FIRST { 1 } else { -1 };
                    line.score(game).map_or(Vec::new(), |score| vec![sign * score, -sign * score])
                }
                None => conceded_by(game.to_move(line.last())),
            };
        }
        let all: Vec<Vec<i8>> = line.positions().iter().map(|at| balance(game, at)).collect();
        // A balance that changes at once is the middle of an exchange, and predicts little.
        let stood = all.chunk_by(|a, b| a == b).filter(|plies| plies.len() > 1);
        let total = self.learning.games * u64::from(self.learning.runs);
        monitor.report(Event::Progress(self.played.fetch_add(1, Relaxed) + 1, total));
        Ok(Episode {
            balances: stood.map(|plies| plies[0].clone()).collect(),
            result: if scores.is_empty() { 0.5 } else { win_share(&scores, 0) },
        })
    }
}

/// For each kind that is not royal: how many more the first player has than the second.
fn balance(game: &Shogi, position: &Position) -> Vec<i8> {
    let [first, second] = [Player::FIRST, Player::SECOND].map(|side| game.material(position, side));
    let surplus = |kind: usize| (first[kind] - second[kind]).clamp(-127, 127) as i8;
    (0..first.len()).filter(|&kind| !game.kinds()[kind].royal).map(surplus).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn learning_ranks_plainly_unequal_pieces_on_any_number_of_threads() {
        let (game, learning) =
            (Shogi::heian(true, false), Learning { runs: 2, ..Learning::new(60, 1) });
        let on = |threads: usize| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| learn(&game, &learning, &Monitor::default()).unwrap())
        };
        let learnt = on(1);
        assert_eq!(learnt, on(2));
        let [pawn, gold, dragon] = ["P", "G", "+R"].map(|id| learnt.values().get(id).unwrap());
        assert!(pawn < gold && gold < dragon, "{pawn} {gold} {dragon}");
        assert_eq!(["+P", "+L", "+N", "+S"].map(|id| learnt.values().get(id).unwrap()), [gold; 4]);
        assert_eq!((learnt.curves(true).len(), learnt.curves(false).len()), (3, 4));
    }
}
