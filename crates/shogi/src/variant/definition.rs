//! The contents of a variant file, and how files inherit from one another.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use plyscope_core::{Error, Result};
use serde::Deserialize;
use toml::{Table, Value};

use crate::Rules;

/// The version of the file format.
const FORMAT: u32 = 1;
/// The most files in a chain of inheritance, built-in ones aside.
const MAX_CHAIN: usize = 16;

macro_rules! built_in {
    ($($name:literal $file:literal),*) => {
        [$(($name, include_str!(concat!("../../variants/", $file, ".toml")))),*]
    };
}

/// The built-in variants' files, by game spec.
const BUILT_IN: [(&str, &str); 15] = built_in![
    "chu" "chu",
    "chu:rules=1" "chu-1", "chu:rules=2" "chu-2", "chu:rules=3" "chu-3", "chu:rules=4" "chu-4",
    "chu:rules=5" "chu-5", "chu:rules=6" "chu-6", "chu:rules=7" "chu-7", "chu:rules=8" "chu-8",
    "shogi" "shogi",
    "dobutsu" "dobutsu",
    "heian" "heian",
    "heian:big-pieces" "heian-big-pieces",
    "heian:drops" "heian-drops",
    "heian:big-pieces,drops" "heian-big-pieces-drops"
];

/// One file, or a file merged with all that it inherits.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Definition {
    /// Checked before the rest is read.
    #[serde(rename = "format")]
    _format: Option<u32>,
    /// The game spec that opens it.
    #[serde(skip)]
    pub spec: String,
    /// For the file's readers only.
    #[serde(rename = "name")]
    _name: Option<String>,
    inherits: Option<String>,
    /// Inherited pieces to leave out.
    remove: Vec<String>,
    pub files: Option<usize>,
    pub ranks: Option<usize>,
    pub setup: Option<String>,
    pub rules: Rules,
    pub pieces: BTreeMap<String, PieceDefinition>,
    pub choices: BTreeMap<String, String>,
}

/// One entry of the `[pieces]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct PieceDefinition {
    pub name: Option<String>,
    pub also_written: String,
    pub value: Option<i32>,
    pub moves_as: String,
    pub steps: String,
    pub slides: String,
    pub jumps: String,
    pub lion_power: String,
    pub royal: bool,
    pub minor: bool,
    pub one_per_file: bool,
    pub no_drop_mate: bool,
}

type Reader<'a> = &'a mut dyn FnMut(&Path) -> Result<String>;

impl Definition {
    /// The built-in variant with this game spec.
    pub fn built_in(name: &str) -> Result<Self> {
        let table = built_in_table(name)?;
        Ok(Self { spec: name.to_owned(), ..table.try_into().map_err(invalid)? })
    }

    /// The variant in the file at `path`, with all that it inherits.
    pub fn from_file(path: &Path, read: Reader) -> Result<Self> {
        file_table(&mut vec![path.to_owned()], read)?.try_into().map_err(invalid)
    }

    /// This variant under other rules, less the choices that no longer hold.
    pub fn with_rules(&self, rules: Rules) -> Result<Self> {
        let mut changed = Self { rules, ..self.clone() };
        let before = Table::try_from(self.rules).map_err(invalid)?;
        for (key, value) in Table::try_from(rules).map_err(invalid)? {
            if before.get(&key) != Some(&value) {
                changed.choices.insert(key, format!("Switched to {value}."));
            }
        }
        Ok(changed)
    }
}

fn invalid(error: impl ToString) -> Error {
    Error::invalid(error.to_string().trim_end())
}

fn built_in_table(name: &str) -> Result<Table> {
    let spec = name.to_lowercase().replace(char::is_whitespace, "");
    let Some((_, text)) = BUILT_IN.iter().find(|(known, _)| *known == spec) else {
        let known = BUILT_IN.map(|(known, _)| format!("`{known}`")).join(", ");
        return Err(Error::invalid(format!(
            "`{name}` is neither a `.toml` file nor a built-in variant; those are {known}"
        )));
    };
    let (layer, table) = parse(text)?;
    let parent = layer.inherits.as_deref().map(built_in_table).transpose()?;
    inherit(parent.unwrap_or_default(), &layer, table)
}

/// The merged table of the last file in `chain`, from which the earlier ones inherit.
fn file_table(chain: &mut Vec<PathBuf>, read: Reader) -> Result<Table> {
    let path = chain[chain.len() - 1].clone();
    let here = |error: Error| error.at(path.display());
    let (layer, table) = parse(&read(&path)?).map_err(here)?;
    let parent = match layer.inherits.as_deref().map(str::trim) {
        None => Table::new(),
        Some(name) if name.to_lowercase().ends_with(".toml") => {
            extend(chain, path.with_file_name(name)).map_err(|error| here(error.at("inherits")))?;
            file_table(chain, read)?
        }
        Some(name) => built_in_table(name).map_err(|error| here(error.at("inherits")))?,
    };
    inherit(parent, &layer, table).map_err(here)
}

fn extend(chain: &mut Vec<PathBuf>, parent: PathBuf) -> Result<()> {
    let circular = chain.contains(&parent);
    chain.push(parent);
    if circular {
        let names: Vec<String> = chain.iter().map(|path| path.display().to_string()).collect();
        return Err(Error::invalid(format!("the files form a cycle: {}", names.join(" -> "))));
    }
    if chain.len() > MAX_CHAIN {
        return Err(Error::limit(format!(
            "the chain is past the limit of {MAX_CHAIN} files; do they form a cycle?"
        )));
    }
    Ok(())
}

/// Reads one file twice: typed, for errors that give the line, and as a table, which keeps apart
/// the keys that it sets from those that it leaves.
fn parse(text: &str) -> Result<(Definition, Table)> {
    let table: Table = toml::from_str(text).map_err(invalid)?;
    // A later format may have other keys, so its number is the better complaint.
    let format = table.get("format").and_then(Value::as_integer);
    if let Some(format) = format.filter(|&format| format != i64::from(FORMAT)) {
        return Err(Error::invalid(format!("format: this release reads {FORMAT}, not {format}")));
    }
    let layer = toml::from_str(text).map_err(invalid)?;
    // Serde would fill a struct from a list as well.
    let pieces = table.get("pieces").and_then(Value::as_table).into_iter().flatten();
    match table
        .get_key_value("rules")
        .into_iter()
        .chain(pieces)
        .find(|(_, value)| !value.is_table())
    {
        Some((key, _)) => Err(Error::invalid(format!("`{key}` must be a table, not a list"))),
        None => Ok((layer, table)),
    }
}

/// Lays a file's `table` over its parent's, key by key.
fn inherit(mut merged: Table, layer: &Definition, mut table: Table) -> Result<Table> {
    for key in ["format", "name", "inherits", "remove"] {
        table.remove(key);
    }
    for symbol in layer.remove.iter().map(|symbol| symbol.trim().to_uppercase()) {
        let pieces = subtable(&mut merged, "pieces");
        if pieces.remove(&symbol).is_none() {
            return Err(Error::invalid(format!("remove: no piece `{symbol}` is inherited")));
        }
    }
    for symbol in &layer.remove {
        subtable(&mut merged, "pieces").remove(&format!("+{}", symbol.trim().to_uppercase()));
    }
    // An inherited choice about a rule lapses when the rule is set again.
    for key in subtable(&mut table, "rules").keys() {
        subtable(&mut merged, "choices").remove(key);
    }
    let pieces = subtable(&mut table, "pieces");
    for (symbol, piece) in std::mem::take(pieces) {
        if pieces.insert(symbol.to_uppercase(), piece).is_some() {
            return Err(Error::invalid(format!(
                "pieces: `{symbol}` is defined in both letter cases"
            )));
        }
    }
    overlay(&mut merged, table);
    Ok(merged)
}

/// The table under `key`, which is made if there is none.
fn subtable<'a>(table: &'a mut Table, key: &str) -> &'a mut Table {
    let value = table.entry(key).or_insert(Value::Boolean(false));
    loop {
        match value {
            Value::Table(inner) => return inner,
            _ => *value = Value::Table(Table::new()),
        }
    }
}

fn overlay(base: &mut Table, top: Table) {
    for (key, value) in top {
        match value {
            Value::Table(inner) => overlay(subtable(base, &key), inner),
            value => drop(base.insert(key, value)),
        }
    }
}
