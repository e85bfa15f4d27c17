//! Many games between computer players, on every thread of rayon's pool.
//!
//! A game depends only on the run's [`Settings`] and its own index. So any range of indices can be
//! played alone, in any order and on any machine, and the [`Batch`]es merged.

mod batch;
mod checkpoint;
mod referee;
mod summary;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use plyscope_core::{Error, Event, Game, Line, Monitor, Result, play_moves};
use plyscope_store::{Provenance, Revision};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

pub use self::batch::{Batch, Record};
pub use self::checkpoint::Checkpoint;
use self::referee::Referee;
pub use self::referee::conceded_by;
pub use self::summary::{Shape, Summary, Tally};
use crate::{Cursor, Material, PieceValues, Players, Strategy, cursor};

/// The revision of the players' method. Raise it when a seed would give other games. Work stored by
/// version 0.1 has none and counts as 1: its tree search drew other random numbers, but with the
/// same odds, so its games are still a fair sample.
pub const METHOD: u32 = 1;

type MakeCursor<'a, P> = dyn Fn(&Line<P>) -> Box<dyn Cursor> + 'a;
/// Where a game is cut off, unless the user says otherwise.
pub const MAX_PLIES: u32 = 1000;
/// The longest game. Every position of a game is kept until it ends.
const LONGEST_GAME: u32 = 1_000_000;
/// The most games that one call plays. A game's record takes about 300 bytes, without its moves.
pub const MAX_GAMES: u64 = 10_000_000;

/// What is played, but for the game and the number of games.
///
/// ```
/// use plyscope_play::{Settings, Strategy};
///
/// // How much does a deeper search gain?
/// let mut settings = Settings::new(Strategy::Depth(1), 7);
/// settings.challenger = Some(Strategy::Depth(3));
/// assert_eq!(settings.max_plies, 1000);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// Who plays every seat but the challenger's.
    pub player: Strategy,
    /// Another player, who takes the next seat in each game in turn.
    pub challenger: Option<Strategy>,
    /// Each game's seed follows from this and the game's index.
    pub seed: u64,
    /// A game that lasts this long is cut off, as a draw.
    pub max_plies: u32,
    /// Positions to start from, in turn and in the game's notation. None means the usual start.
    pub positions: Vec<String>,
    /// Moves that are made before the players take over. They count towards no measure.
    pub opening: String,
    /// Whether each [`Record`] keeps its moves.
    pub keep_moves: bool,
}

impl Settings {
    /// `player` against itself from the usual start, for up to 1,000 plies.
    pub fn new(player: Strategy, seed: u64) -> Self {
        Self {
            player,
            challenger: None,
            seed,
            max_plies: MAX_PLIES,
            positions: Vec::new(),
            opening: String::new(),
            keep_moves: false,
        }
    }

    /// A match in the shogi family: the challenger has `values`, and the player the fixed ones.
    pub fn against_fixed(values: PieceValues, depth: u32, seed: u64) -> Self {
        let challenger = Material { values: Some(values), ..Material::new(depth) };
        let challenger = Some(Strategy::Material(challenger));
        Self { challenger, ..Self::new(Strategy::Depth(depth), seed) }
    }
}

/// All that decides a run's games. Games of two runs never mix.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// The game's name.
    pub game: String,
    /// How many players it has.
    pub seats: usize,
    /// The player.
    pub player: String,
    /// The challenger, if there is one.
    pub challenger: Option<String>,
    /// The run's seed.
    pub seed: u64,
    /// Where a game is cut off.
    pub max_plies: u32,
    /// Whether moves are kept.
    pub keep_moves: bool,
    /// A digest of the starting positions and the opening.
    start: String,
    /// A digest of the files that the rules were read from.
    #[serde(default)]
    inputs: Option<String>,
    /// What earlier releases knew the same files by.
    #[serde(skip)]
    texts_digest: Option<String>,
    /// The revision of the rules' code.
    #[serde(default = "Revision::first")]
    revision: Revision,
    /// The [`METHOD`] of the players.
    #[serde(default = "first_method")]
    method: u32,
    /// Those of rules and players that are no part of the program. A replay cannot vouch for them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    instances: Vec<Revision>,
}

fn first_method() -> u32 {
    1
}

/// A game and its players, ready to play.
///
/// ```
/// use plyscope_core::Monitor;
/// use plyscope_play::{SelfPlay, Settings, Strategy};
/// use plyscope_rules::mnk::Mnk;
///
/// let game = Mnk::<u64>::new(3, 3, 3)?;
/// let perfect = SelfPlay::new(&game, &Settings::new(Strategy::Depth(9), 1))?;
/// let summary = perfect.play(0..10, &Monitor::default())?.summary();
/// assert_eq!((summary.games, summary.decided), (10, 0));
/// # Ok::<(), plyscope_core::Error>(())
/// ```
pub struct SelfPlay {
    run: Run,
    referee: Referee,
    /// Whether the game's name says all of its rules.
    is_built_in: bool,
}

impl SelfPlay {
    /// Self-play of any game, by players that know only the contract.
    pub fn new<G: Game>(game: &G, settings: &Settings) -> Result<Self> {
        let cursor =
            |line: &Line<G::Position>| cursor(game, line.positions()[0].clone(), line.moves());
        Self::with_players(game, settings, Players::default(), &cursor, &Provenance::default())
    }

    /// Self-play by a game's own players, on the lines that `cursor` makes.
    pub fn with_players<G: Game>(
        game: &G,
        settings: &Settings,
        players: Players,
        cursor: &MakeCursor<'_, G::Position>,
        provenance: &Provenance,
    ) -> Result<Self> {
        let (max_plies, keep_moves, seed) =
            (settings.max_plies, settings.keep_moves, settings.seed);
        if !(1..=LONGEST_GAME).contains(&max_plies) {
            return Err(Error::invalid(format!(
                "a game lasts 1 to {LONGEST_GAME} plies, not {max_plies}"
            )));
        }
        let open = |position: G::Position| {
            let line = play_moves(game, position, &settings.opening)?;
            match line.score(game) {
                None => Ok(line),
                Some(_) => Err(Error::invalid("the game is over before self-play can start")),
            }
        };
        let starts: Vec<_> = match settings.positions.as_slice() {
            [] => vec![open(game.start())?],
            texts => {
                texts.iter().map(|text| open(game.parse_position(text)?)).collect::<Result<_>>()?
            }
        };
        let name = |strategy: &Strategy| {
            players.agent(strategy).map_err(|error| error.at(game.name()))?;
            Ok((players.in_detail)(strategy).to_string())
        };
        let start = format!("{:?}", (&settings.positions, starts[0].moves()));
        let instance = |strategy: &Strategy| match strategy {
            Strategy::Own { instance, .. } => Some(instance.clone()),
            _ => None,
        };
        let own = [&settings.player].into_iter().chain(&settings.challenger).filter_map(instance);
        let run = Run {
            game: game.name(),
            seats: game.players(),
            player: name(&settings.player)?,
            challenger: settings.challenger.as_ref().map(name).transpose()?,
            seed,
            max_plies,
            keep_moves,
            start: format!("{:016x}", xxh3_64(start.as_bytes())),
            inputs: provenance.inputs_digest(),
            texts_digest: provenance.texts_digest(),
            revision: provenance.revision()?,
            method: METHOD,
            instances: own.chain(provenance.instance.clone()).collect(),
        };
        let starts = starts.iter().map(cursor).collect();
        let is_built_in = provenance.inputs.is_empty() && provenance.revision.is_some();
        Ok(Self {
            run,
            referee: Referee { settings: settings.clone(), players, starts },
            is_built_in,
        })
    }

    /// The same players from the end of `line`, whose history counts. The game must not be over.
    #[must_use]
    pub fn starting_at(mut self, line: Box<dyn Cursor>) -> Self {
        self.run.start = format!("{:016x}", xxh3_64(format!("{:?}", line.played()).as_bytes()));
        self.referee.starts = vec![line];
        self
    }

    /// A batch of `games` from records that were made elsewhere. Unless they are known to be by
    /// this method, each is replayed, and one that today's rules would not give is played again.
    pub fn gather(
        &self,
        games: Range<u64>,
        mut records: Vec<Record>,
        is_same_method: bool,
        monitor: &Monitor,
    ) -> Result<Batch> {
        if !is_same_method {
            records = self.replayed(&records, monitor)?;
        }
        self.complete(games, records, monitor, &|_| Ok(()))?.whole()
    }

    fn replayed(&self, games: &[Record], monitor: &Monitor) -> Result<Vec<Record>> {
        games.par_iter().filter_map(|game| self.referee.replay(game, monitor).transpose()).collect()
    }

    /// What identifies this run.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Plays the games with these indices. The monitor gets the progress and the nodes searched.
    pub fn play(&self, games: Range<u64>, monitor: &Monitor) -> Result<Batch> {
        self.complete(games, Vec::new(), monitor, &|_| Ok(()))?.whole()
    }

    /// As [`play`](Self::play), but a stop gives the games before the first unfinished one, if there
    /// are any. To keep later ones too would favour short games.
    pub fn play_until_stopped(&self, games: Range<u64>, monitor: &Monitor) -> Result<Batch> {
        self.complete(games, Vec::new(), monitor, &|_| Ok(()))?.any()
    }

    /// As [`play`](Self::play), but adds each game to the file `checkpoint` as it ends, and plays
    /// only those that are not there yet. A checkpoint of another run is refused and left alone.
    pub fn resume(&self, games: Range<u64>, checkpoint: &Path, monitor: &Monitor) -> Result<Batch> {
        check_count(&games)?;
        self.checkpoint(checkpoint, monitor)?.play(games, monitor)
    }

    /// Plays what is missing from `known`.
    fn complete(
        &self,
        games: Range<u64>,
        mut known: Vec<Record>,
        monitor: &Monitor,
        save: &(dyn Fn(&Record) -> Result<()> + Sync),
    ) -> Result<Prefix> {
        check_count(&games)?;
        known.retain(|record| games.contains(&record.index));
        known.sort_unstable_by_key(|record| record.index);
        known.dedup_by_key(|record| record.index);
        let is_missing = |index: &u64| known.binary_search_by_key(index, |r| r.index).is_err();
        let missing: Vec<u64> = games.clone().filter(is_missing).collect();
        let total = (known.len() + missing.len()) as u64;
        let done = AtomicU64::new(known.len() as u64);
        monitor.report(Event::Progress(known.len() as u64, total));
        let play = |index: u64| {
            let record = self.referee.play(index, monitor)?;
            save(&record)?;
            monitor.add_nodes(record.nodes);
            let done = done.fetch_add(1, Relaxed) + 1;
            if done.is_multiple_of(total.div_ceil(1000)) || done == total {
                monitor.report(Event::Progress(done, total));
            }
            Ok(record)
        };
        // Threads take small lots in order, so that a stop leaves few games after the first gap.
        let lots = Mutex::new(missing.chunks(total.div_ceil(4096).clamp(1, 64) as usize));
        let has_failed = AtomicBool::new(false);
        let next_lot = || lots.lock().ok().filter(|_| !has_failed.load(Relaxed))?.next();
        let work = |_| {
            let mut records = Vec::new();
            for &index in std::iter::from_fn(next_lot).flatten() {
                match play(index) {
                    Ok(record) => records.push(record),
                    Err(Error::Stopped) => break,
                    Err(error) => {
                        has_failed.store(true, Relaxed);
                        return Err(error);
                    }
                }
            }
            Ok(records)
        };
        let threads = (0..rayon::current_num_threads()).into_par_iter().with_max_len(1);
        let parts = threads.map(work).collect::<Result<Vec<Vec<Record>>>>()?;
        let records = parts.into_iter().chain([known]).reduce(|mut all, mut part| {
            all.append(&mut part);
            all
        });
        let mut batch = Batch::new(self.run.clone(), records.unwrap_or_default())?;
        batch.keep_unbroken_from(games.start);
        Ok(Prefix { is_whole: batch.records().len() as u64 == total, batch })
    }
}

/// The games before the first that a stop left unfinished.
struct Prefix {
    batch: Batch,
    is_whole: bool,
}

impl Prefix {
    fn whole(self) -> Result<Batch> {
        if self.is_whole { Ok(self.batch) } else { Err(Error::Stopped) }
    }

    fn any(self) -> Result<Batch> {
        if self.batch.records().is_empty() { Err(Error::Stopped) } else { Ok(self.batch) }
    }
}

/// Refuses too few or too many games.
pub fn check_count(games: &Range<u64>) -> Result<()> {
    match games.end.saturating_sub(games.start) {
        0 => Err(Error::invalid("the number of games must be at least 1")),
        1..=MAX_GAMES => Ok(()),
        count => Err(Error::limit(format!("{count} games are past the limit of {MAX_GAMES}"))),
    }
}

/// The seed of the part with this index, in a run with this seed.
pub fn derive_seed(seed: u64, index: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(&index.to_le_bytes(), seed)
}
