//! The TOML of a rules file, and how a file is laid over the one that it inherits.

use std::collections::BTreeMap;
use std::sync::Arc;

use plyscope_core::{Error, Result};
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::fault::At;

/// The version of the format. Every later release reads this one.
const FORMAT: i64 = 1;
const MAX_ENTRIES: usize = 250;

type Table = BTreeMap<String, Spanned<Value>>;
type Text = Option<Spanned<String>>;
type List = Option<Vec<Spanned<String>>>;

#[derive(Deserialize)]
struct Version {
    format: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: i64,
    inherits: Text,
    summary: Option<String>,
    players: Option<Spanned<Value>>,
    parameters: Table,
    board: BoardTable,
    pieces: Table,
    counters: Table,
    marks: Table,
    define: Table,
    moves: Table,
    turn: TurnTable,
    end: Table,
    draw: DrawTable,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct BoardTable {
    grid: Option<Tiling>,
    shape: Option<Outline>,
    size: Option<Spanned<Value>>,
    cells: Text,
    lines: List,
    seeds: Option<Spanned<Value>>,
    setup: Text,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct TurnTable {
    compulsory: List,
    forced_pass: Option<bool>,
    notation: Option<Notation>,
    least: Text,
    score: Text,
    repetitions: Option<Spanned<Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct DrawTable {
    points: Option<bool>,
    walls: Text,
    marked: Text,
    regions: List,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Tiling {
    Squares,
    Hexagons,
    Cubes,
    Pits,
    Graph,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Outline {
    #[default]
    Rectangle,
    Triangle,
    Hexagon,
}

/// What a move's name says of each cell that it picks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Notation {
    #[default]
    Cell,
    Column,
    Row,
}

/// One value of a file, as text, and where it stands.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) key: String,
    pub(crate) text: String,
    /// Empty for the prelude.
    file: Arc<str>,
    table: &'static str,
    line: usize,
}

impl Entry {
    /// The place of the text's line with this index.
    pub(crate) fn at(&self, index: usize) -> At {
        let Self { file, table, key, line, .. } = self;
        let (line, dot) = (line + index, if table.is_empty() { "" } else { "." });
        (!file.is_empty()).then(|| format!("{file}, line {line}, `{table}{dot}{key}`").into())
    }
}

/// A file with all that it inherits. Each list is in the order written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sheet {
    pub(crate) inherits: Option<Entry>,
    pub(crate) summary: String,
    pub(crate) players: Option<Entry>,
    pub(crate) parameters: Vec<Entry>,
    pub(crate) tiling: Option<Tiling>,
    pub(crate) outline: Option<Outline>,
    pub(crate) size: Option<Entry>,
    pub(crate) cells: Option<Entry>,
    pub(crate) lines: Option<Vec<Entry>>,
    pub(crate) seeds: Option<Entry>,
    pub(crate) setup: Option<Entry>,
    pub(crate) pieces: Vec<Entry>,
    pub(crate) counters: Vec<Entry>,
    pub(crate) marks: Vec<Entry>,
    pub(crate) define: Vec<Entry>,
    pub(crate) moves: Vec<Entry>,
    pub(crate) compulsory: Option<Vec<Entry>>,
    pub(crate) forced_pass: Option<bool>,
    pub(crate) notation: Option<Notation>,
    pub(crate) least: Option<Entry>,
    pub(crate) running_score: Option<Entry>,
    pub(crate) repetitions: Option<Entry>,
    pub(crate) end: Vec<Entry>,
    pub(crate) on_points: Option<bool>,
    pub(crate) walls: Option<Entry>,
    pub(crate) marked: Option<Entry>,
    pub(crate) regions: Option<Vec<Entry>>,
}

impl Sheet {
    /// Reads one file, which errors call `name`.
    pub(super) fn parse(name: &str, text: &str) -> Result<Self> {
        let breaks = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let source = Source { name: name.into(), text, breaks };
        match source.read::<Version>()?.format {
            Some(FORMAT) => {}
            Some(other) => {
                let message = format!("this is format {other}, and this release reads {FORMAT}");
                return Err(Error::invalid(message).at(name));
            }
            None => {
                let message = format!("a rules file begins with the line `format = {FORMAT}`");
                return Err(Error::invalid(message).at(name));
            }
        }
        let file: File = source.read()?;
        let (board, turn, draw) = (file.board, file.turn, file.draw);
        let value = |table, key, value: Option<Spanned<Value>>| {
            value.map(|value| source.value(table, key, value)).transpose()
        };
        let one = |table, key, text: Text| text.map(|text| source.text(table, key, text));
        let list = |table, key, list: List| {
            list.map(|list| list.into_iter().map(|text| source.text(table, key, text)).collect())
        };
        Ok(Self {
            inherits: one("", "inherits", file.inherits),
            summary: file.summary.unwrap_or_default(),
            parameters: source.table("parameters", file.parameters)?,
            tiling: board.grid,
            outline: board.shape,
            size: value("board", "size", board.size)?,
            seeds: value("board", "seeds", board.seeds)?,
            players: value("", "players", file.players)?,
            cells: one("board", "cells", board.cells),
            lines: list("board", "lines", board.lines),
            setup: one("board", "setup", board.setup),
            pieces: source.table("pieces", file.pieces)?,
            counters: source.table("counters", file.counters)?,
            marks: source.table("marks", file.marks)?,
            define: source.table("define", file.define)?,
            moves: source.table("moves", file.moves)?,
            compulsory: list("turn", "compulsory", turn.compulsory),
            forced_pass: turn.forced_pass,
            notation: turn.notation,
            least: one("turn", "least", turn.least),
            running_score: one("turn", "score", turn.score),
            repetitions: value("turn", "repetitions", turn.repetitions)?,
            end: source.table("end", file.end)?,
            on_points: draw.points,
            walls: one("draw", "walls", draw.walls),
            marked: one("draw", "marked", draw.marked),
            regions: list("draw", "regions", draw.regions),
        })
    }

    /// This file laid over `base`. An entry takes the place of the base's of the same key.
    pub(super) fn over(self, base: Self) -> Self {
        let merge = |own: Vec<Entry>, mut merged: Vec<Entry>| {
            let inherited = merged.len();
            for entry in own {
                match merged[..inherited].iter_mut().find(|old| old.key == entry.key) {
                    Some(old) => *old = entry,
                    None => merged.push(entry),
                }
            }
            merged
        };
        Self {
            inherits: base.inherits,
            summary: self.summary,
            parameters: merge(self.parameters, base.parameters),
            tiling: self.tiling.or(base.tiling),
            outline: self.outline.or(base.outline),
            size: self.size.or(base.size),
            cells: self.cells.or(base.cells),
            lines: self
                .lines
                .or(base.lines.filter(|_| self.tiling.is_none_or(|own| own == Tiling::Graph))),
            setup: self.setup.or(base.setup),
            pieces: merge(self.pieces, base.pieces),
            counters: merge(self.counters, base.counters),
            marks: merge(self.marks, base.marks),
            define: merge(self.define, base.define),
            moves: merge(self.moves, base.moves),
            compulsory: self.compulsory.or(base.compulsory),
            forced_pass: self.forced_pass.or(base.forced_pass),
            notation: self.notation.or(base.notation),
            end: merge(self.end, base.end),
            players: self.players.or(base.players),
            seeds: self.seeds.or(base.seeds),
            least: self.least.or(base.least),
            running_score: self.running_score.or(base.running_score),
            repetitions: self.repetitions.or(base.repetitions),
            on_points: self.on_points.or(base.on_points),
            walls: self.walls.or(base.walls),
            marked: self.marked.or(base.marked),
            regions: self.regions.or(base.regions),
        }
    }
}

struct Source<'a> {
    name: Arc<str>,
    text: &'a str,
    /// The offset of each line's end.
    breaks: Vec<usize>,
}

impl Source<'_> {
    fn line(&self, offset: usize) -> usize {
        1 + self.breaks.partition_point(|&end| end < offset)
    }

    fn read<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(self.text).map_err(|error| {
            let line = self.line(error.span().map_or(0, |span| span.start));
            let written = self.text.lines().nth(line - 1).unwrap_or_default();
            let written: String = written.trim().chars().take(60).collect();
            Error::invalid(error.message()).at(format!("{}, line {line}, `{written}`", self.name))
        })
    }

    fn entry(&self, table: &'static str, key: &str, offset: usize, text: String) -> Entry {
        // TOML drops a line's end that follows the opening quotes.
        let opening = self.text.get(offset..).unwrap_or_default().trim_start_matches(['"', '\'']);
        let below = !text.is_empty() && opening.starts_with(['\r', '\n']);
        let line = self.line(offset) + usize::from(below);
        Entry { key: key.into(), text, file: self.name.clone(), table, line }
    }

    fn text(&self, table: &'static str, key: &str, text: Spanned<String>) -> Entry {
        self.entry(table, key, text.span().start, text.into_inner())
    }

    fn value(&self, table: &'static str, key: &str, value: Spanned<Value>) -> Result<Entry> {
        let entry = |text| self.entry(table, key, value.span().start, text);
        match value.get_ref() {
            Value::String(text) => Ok(entry(text.clone())),
            Value::Integer(number) => Ok(entry(number.to_string())),
            Value::Boolean(truth) => Ok(entry(truth.to_string())),
            other => {
                let message =
                    format!("expected quoted text or a number, not a TOML {}", other.type_str());
                Err(Error::invalid(message).at(entry(String::new()).at(0).unwrap_or_default()))
            }
        }
    }

    fn table(&self, name: &'static str, table: Table) -> Result<Vec<Entry>> {
        if table.len() > MAX_ENTRIES {
            let message = format!("[{name}] is past the limit of {MAX_ENTRIES} entries");
            return Err(Error::limit(message).at(&self.name));
        }
        let mut entries: Vec<_> = table.into_iter().collect();
        entries.sort_by_key(|(_, value)| value.span().start);
        entries.into_iter().map(|(key, value)| self.value(name, &key, value)).collect()
    }
}
