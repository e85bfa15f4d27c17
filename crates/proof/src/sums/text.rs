//! The lines of a proof by sums.
//!
//! ```text
//!   g1 = {0 *1|0}               a game by its options, which are 0, heaps and the games above
//!   11|1 = g1                   a region has this value
//!   X wins 111|.1 + 11 + *2     moving first; or `O`, or `loses`. A sum ends in a game
//! ```
//!
//! A region is its rows from the board's first, parted by `|`. A cell is a hexadecimal digit with a
//! bit for each kind of fact, or `.` for none, which a row need not end in.

use plyscope_core::local::Description;
use plyscope_core::{Error, Player, Result};
use rustc_hash::FxHashMap;

use super::ledger::{Claim, Sum};
use super::rules::{Region, trimmed};
use super::values::{Value, Values};

pub(super) struct Reader<'a> {
    rows: usize,
    columns: usize,
    games: FxHashMap<&'a str, Value>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(local: &Description) -> Self {
        Self { rows: local.rows, columns: local.columns, games: FxHashMap::default() }
    }

    /// `None` for a line that only names a game.
    pub(super) fn read(&mut self, line: &'a str, values: &mut Values) -> Result<Option<Claim>> {
        let unknown = || Error::invalid(format!("`{line:.60}` is no claim"));
        let Some((subject, value)) = line.split_once('=').map(|(a, b)| (a.trim(), b.trim())) else {
            let mut words = line.split(|it: char| it == '+' || it.is_whitespace());
            let mut words = Vec::from_iter(words.by_ref().filter(|word| !word.is_empty()));
            let rest = self.value(words.pop().ok_or_else(unknown)?, values)?;
            let [mover, verb, regions @ ..] = &words[..] else { return Err(unknown()) };
            let among = |word: &str, both: [&str; 2]| {
                both.iter().position(|known| known.eq_ignore_ascii_case(word)).ok_or_else(unknown)
            };
            let mover = Player(among(mover, ["X", "O"])? as u8);
            let wins = among(verb, ["loses", "wins"])? == 1;
            let regions = regions.iter().map(|text| self.region(text)).collect::<Result<_>>()?;
            return Ok(Some(Claim::Result(Sum { regions, rest }, mover, wins)));
        };
        if !subject.starts_with('g') {
            return Ok(Some(Claim::Equals(self.region(subject)?, self.value(value, values)?)));
        }
        let sides = value.strip_prefix('{').and_then(|it| it.strip_suffix('}')?.split_once('|'));
        let [left, right] = <[&str; 2]>::from(sides.ok_or_else(unknown)?).map(|side| {
            side.split_whitespace().map(|name| self.value(name, values)).collect::<Result<_>>()
        });
        self.games.insert(subject, values.game([left?, right?])?);
        Ok(None)
    }

    fn value(&self, name: &str, values: &mut Values) -> Result<Value> {
        match (name, name.strip_prefix('*').map(str::parse)) {
            ("0", _) => Ok(Value::ZERO),
            (_, Some(Ok(size))) => values.heap(size),
            _ => (self.games.get(name).copied())
                .ok_or_else(|| Error::invalid(format!("`{name:.40}` is no game of a line above"))),
        }
    }

    fn region(&self, text: &str) -> Result<Region> {
        let fault = || Error::invalid(format!("`{text:.60}` is no region of this board"));
        let mut region = Vec::new();
        for (index, row) in text.split('|').enumerate() {
            if index >= self.rows || row.len() > self.columns {
                return Err(fault());
            }
            region.resize(index * self.columns, 0);
            for cell in row.chars() {
                let facts = if cell == '.' { Some(0) } else { cell.to_digit(16) };
                region.push(facts.ok_or_else(fault)? as u8);
            }
        }
        Ok(trimmed(region))
    }
}

pub(super) struct Writer {
    columns: usize,
    names: FxHashMap<Value, String>,
    pub(super) text: String,
    pub(super) lines: usize,
}

impl Writer {
    pub(super) fn new(local: &Description, text: String) -> Self {
        Self { columns: local.columns, names: FxHashMap::default(), text, lines: 0 }
    }

    pub(super) fn write(&mut self, claim: &Claim, values: &Values) {
        let line = match claim {
            Claim::Equals(region, value) => {
                format!("{} = {}", self.picture(region), self.name(*value, values))
            }
            Claim::Result(Sum { regions, rest }, mover, wins) => {
                let regions: String = regions.iter().map(|it| self.picture(it) + " + ").collect();
                let verb = if *wins { "wins" } else { "loses" };
                format!("{} {verb} {regions}{}", mover.symbol(), self.name(*rest, values))
            }
        };
        self.push(&line);
    }

    fn push(&mut self, line: &str) {
        self.text += line;
        self.text.push('\n');
        self.lines += 1;
    }

    fn name(&mut self, value: Value, values: &Values) -> String {
        match (values.heap_size(value), self.names.get(&value)) {
            (Some(0), _) => "0".into(),
            (Some(size), _) => format!("*{size}"),
            (None, Some(name)) => name.clone(),
            (None, None) => {
                let [left, right] = values.options(value).each_ref().map(|options| {
                    Vec::from_iter(options.iter().map(|&it| self.name(it, values))).join(" ")
                });
                let name = format!("g{}", self.names.len() + 1);
                self.push(&format!("{name} = {{{left}|{right}}}"));
                self.names.insert(value, name.clone());
                name
            }
        }
    }

    fn picture(&self, region: &[u8]) -> String {
        let digit = |&facts: &u8| b".123456789abcdef"[usize::from(facts)] as char;
        let row = |row: &[u8]| trimmed(row.to_vec()).iter().map(digit).collect::<String>();
        Vec::from_iter(region.chunks(self.columns).map(row)).join("|")
    }
}
