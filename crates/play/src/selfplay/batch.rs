//! Played games.

use std::borrow::Cow;
use std::collections::BTreeSet;

use plyscope_core::{Error, Move, Result, Score};
use serde::{Deserialize, Serialize};

use super::{Run, Summary};
use crate::agents::win_share;
use crate::{Cursor, Players};

/// One played game. Seats are numbered from 0, in the order of their first turns.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// Its place in the run, from 0.
    pub index: u64,
    /// The seed of its random choices.
    pub seed: u64,
    /// The challenger's seat.
    pub challenger: Option<u8>,
    /// Its length.
    pub plies: u32,
    /// The number of legal moves, summed over its plies.
    pub choices: u64,
    /// In the shogi family: that sum with each path of a lion as a move of its own.
    pub paths: Option<u64>,
    /// In the shogi family: that sum without the moves that leave the mover in check.
    pub safe_choices: Option<u64>,
    /// Each seat's final score. There are none if the game was cut off.
    pub scores: Vec<Score>,
    /// Why it ended.
    pub ending: Cow<'static, str>,
    /// The special rules that applied, and how often.
    pub rules: Vec<(Cow<'static, str>, u32)>,
    /// How often the lead passed to another player, where a leader can be told.
    pub lead_changes: Option<u32>,
    /// The positions that the players searched or moved in.
    pub nodes: u64,
    /// The moves, if the run keeps them.
    pub moves: Vec<String>,
}

impl Record {
    pub(super) fn new(index: u64, seed: u64) -> Self {
        Self { index, seed, ..Self::default() }
    }

    /// The length, the counts of moves and the scores of a game played elsewhere, from the end of
    /// `line`. The moves must be legal.
    pub fn of_moves(line: &mut dyn Cursor, played: &[Move], players: &Players) -> Self {
        let (mut record, mut moves) = (Self::default(), Vec::new());
        for &legal in played {
            moves.clear();
            line.moves(&mut moves);
            record.count_ply(line, moves.len(), players);
            line.push(legal);
        }
        Self { scores: line.final_scores(), ..record }
    }

    /// Counts a ply that is about to be played, with this many legal moves.
    pub(super) fn count_ply(&mut self, line: &dyn Cursor, choices: usize, players: &Players) {
        self.plies += 1;
        self.choices += choices as u64;
        if let Some((paths, safe)) = players.count_moves.as_ref().map(|count| count(line)) {
            *self.paths.get_or_insert(0) += paths;
            *self.safe_choices.get_or_insert(0) += safe;
        }
    }

    pub(super) fn tally(&mut self, rule: &'static str) {
        match self.rules.iter_mut().find(|(name, _)| name == rule) {
            Some((_, count)) => *count += 1,
            None => self.rules.push((rule.into(), 1)),
        }
    }

    /// The seat that scored more than every other, if one did.
    pub fn winner(&self) -> Option<u8> {
        (0..self.scores.len()).find(|&seat| win_share(&self.scores, seat) == 1.0).map(|s| s as u8)
    }

    /// How often a special rule applied.
    pub fn times(&self, rule: &str) -> u32 {
        self.rules.iter().find(|(name, _)| name == rule).map_or(0, |&(_, count)| count)
    }
}

/// Some games of one run, in the order of their indices.
///
/// ```
/// # use plyscope_core::Monitor;
/// # use plyscope_play::{SelfPlay, Settings, Strategy};
/// # let tic_tac_toe = plyscope_rules::mnk::Mnk::<u64>::new(3, 3, 3)?;
/// let run = SelfPlay::new(&tic_tac_toe, &Settings::new(Strategy::Random, 1))?;
/// let play = |games| run.play(games, &Monitor::default());
/// assert_eq!(play(4..10)?.merge(play(0..4)?)?, play(0..10)?);
/// # Ok::<(), plyscope_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batch {
    run: Run,
    records: Vec<Record>,
}

impl Batch {
    /// Sorts the records. A game that is there twice counts once, and must be the same game.
    pub(super) fn new(run: Run, mut records: Vec<Record>) -> Result<Self> {
        records.sort_unstable_by_key(|record| record.index);
        records.dedup();
        match records.windows(2).find(|pair| pair[0].index == pair[1].index) {
            Some(pair) => Err(Error::invalid(format!("game {} has two records", pair[0].index))),
            None => Ok(Self { run, records }),
        }
    }

    /// Drops the games after the first index that is missing.
    pub(super) fn keep_unbroken_from(&mut self, first: u64) {
        let unbroken = self.records.iter().zip(first..).take_while(|(game, at)| game.index == *at);
        self.records.truncate(unbroken.count());
    }

    /// The games of both batches, which must be of the same run. They may overlap.
    pub fn merge(mut self, mut other: Self) -> Result<Self> {
        if let Some(difference) = other.run.difference(&self.run) {
            return Err(Error::invalid(format!("the games are of another run: {difference}")));
        }
        self.records.append(&mut other.records);
        Self::new(self.run, self.records)
    }

    /// The run that the games belong to.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// The games.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// The games, for another batch.
    pub fn into_records(self) -> Vec<Record> {
        self.records
    }

    /// The measures of these games.
    pub fn summary(&self) -> Summary {
        Summary::of(&self.records, self.run.seats)
    }

    /// A header, then a row a game. Seats are numbered from 1 here, and what is unknown is empty.
    pub fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        let rules = rule_names(&self.records);
        let fixed = "game,seed,challenger,winner,ending,plies,B,B_paths,B_safe,lead_changes,nodes";
        let header = (fixed.split(',').map(String::from))
            .chain((1..=self.run.seats).map(|seat| format!("score_{seat}")))
            .chain(rules.iter().map(|rule| rule.replace([' ', '-'], "_")))
            .collect();
        let row = move |record: &Record| {
            let per_ply = |sum: u64| format!("{:.3}", sum as f64 / f64::from(record.plies.max(1)));
            let fixed = [
                record.index.to_string(),
                format!("0x{:016x}", record.seed),
                or_empty(record.challenger.map(|seat| seat + 1)),
                or_empty(record.winner().map(|seat| seat + 1)),
                record.ending.to_string(),
                record.plies.to_string(),
                per_ply(record.choices),
                or_empty(record.paths.map(per_ply)),
                or_empty(record.safe_choices.map(per_ply)),
                or_empty(record.lead_changes),
                record.nodes.to_string(),
            ];
            (fixed.into_iter())
                .chain((0..self.run.seats).map(|seat| or_empty(record.scores.get(seat))))
                .chain(rules.iter().map(|rule| record.times(rule).to_string()))
                .collect()
        };
        std::iter::once(header).chain(self.records.iter().map(row))
    }
}

impl Run {
    /// Hexadecimal digits that tell this run from others, as for the name of a file. They stay
    /// the same from one revision of the code to the next.
    pub fn digest(&self) -> String {
        let revision = plyscope_store::Revision::first();
        let inputs = self.texts_digest.clone().or_else(|| self.inputs.clone());
        plyscope_store::digest(&serde_json::json!(Self {
            revision,
            method: 1,
            inputs,
            ..self.clone()
        }))
    }

    /// The first way in which this run differs from `wanted`, in words.
    pub(super) fn difference(&self, wanted: &Self) -> Option<String> {
        let (own, wanted) = (serde_json::json!(self), serde_json::json!(wanted));
        let (key, value) = own.as_object()?.iter().find(|(key, value)| wanted[key] != **value)?;
        Some(match key.as_str() {
            "inputs" | "revision" => "the rules have changed".into(),
            "instances" => "the code of its rules or players may have changed".into(),
            "start" => "the starting position differs".into(),
            _ => format!("its `{key}` is {value}, not {}", wanted[key]),
        })
    }
}

pub(super) fn rule_names(records: &[Record]) -> BTreeSet<&str> {
    records.iter().flat_map(|record| &record.rules).map(|(name, _)| &**name).collect()
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}
