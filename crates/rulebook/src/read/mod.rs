//! From the text of rules files to their syntax. Nothing here depends on a size or a parameter.

mod file;
mod lexer;
mod names;
mod parser;
pub(crate) mod syntax;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use plyscope_core::{Error, Result};
use rustc_hash::FxHashMap;

pub(crate) use self::file::{Entry, Notation, Outline, Sheet, Tiling};
pub(crate) use self::lexer::is_name;
pub(crate) use self::names::{Declared, MAX_COUNTERS, Names, PLANES, Piece, STORE};
use self::syntax::{Block, Expression, Form, Verdict};
use crate::BUILT_IN;
use crate::fault::{At, Checked, Fault, refuse};

/// How many files may stand in a chain of inheritance.
const MAX_ANCESTORS: usize = 16;
/// The entry of `[end]` that scores a player who cannot move.
const NO_MOVE: &str = "no-move";
/// The one that scores the player to move in a position that has recurred, if it has no condition.
const REPETITION: &str = "repetition";

/// Definitions by their name and their number of parameters.
pub(crate) type Definitions = FxHashMap<(String, usize), Definition>;

#[derive(Debug)]
pub(crate) struct Definition {
    pub(crate) parameters: Vec<String>,
    pub(crate) body: Expression,
}

pub(crate) static PRELUDE: LazyLock<Definitions> = LazyLock::new(|| {
    let sheet = Sheet::parse("", include_str!("prelude.toml")).expect("the prelude is TOML");
    definitions(&sheet.define).expect("the prelude parses")
});

/// A named entry of `[moves]` or `[end]`.
#[derive(Debug)]
pub(crate) struct Named<T> {
    pub(crate) name: String,
    pub(crate) at: At,
    pub(crate) body: T,
}

/// A rules file, parsed.
#[derive(Debug)]
pub(crate) struct Parsed {
    pub(crate) file: At,
    pub(crate) sheet: Sheet,
    pub(crate) names: Names,
    pub(crate) definitions: Definitions,
    pub(crate) cells: Option<Expression>,
    /// The seeds that each cell begins with.
    pub(crate) seeds: Option<Expression>,
    pub(crate) setup: Block,
    pub(crate) moves: Vec<Named<Block>>,
    /// Indices of `moves`, in the order that they must be played if they can be.
    pub(crate) compulsory: Vec<usize>,
    /// Each ending's condition and score.
    pub(crate) ends: Vec<Named<(Expression, Expression)>>,
    pub(crate) no_move: Expression,
    /// How often a position must stand to end the game, and the score then.
    pub(crate) repetition: (usize, Expression),
    /// What a legal move must leave as small as any other does.
    pub(crate) least: Option<Expression>,
    pub(crate) running_score: Option<Expression>,
    pub(crate) walls: Option<Expression>,
    pub(crate) marked: Option<Expression>,
    pub(crate) regions: Vec<Expression>,
}

/// Reads a file's text and all that it inherits. `read` fetches an inherited file.
pub(crate) fn load(
    path: &Path,
    text: &str,
    read: &dyn Fn(&Path) -> Result<String>,
) -> Result<Parsed> {
    let name = path.display().to_string();
    let mut sheet = Sheet::parse(&name, text)?;
    let mut path = PathBuf::from(path);
    for _ in 0..MAX_ANCESTORS {
        let Some(parent) = sheet.inherits.take() else {
            let file: At = Some(name.into());
            return Ok(parse(sheet, file.clone()).map_err(|fault| fault.at(&file))?);
        };
        let at = parent.at(0).unwrap_or_default();
        let base = if let Some((name, text)) = BUILT_IN.iter().find(|game| game.0 == parent.text) {
            Sheet::parse(name, text)?
        } else if parent.text.to_lowercase().ends_with(".toml") {
            path.set_file_name(&parent.text);
            let text = read(&path).map_err(|error| Error::invalid(error.to_string()).at(at))?;
            Sheet::parse(&path.display().to_string(), &text)?
        } else {
            let games = BUILT_IN.map(|(name, _)| name).join(", ");
            let message = format!("`{}` is neither a .toml file nor one of {games}", parent.text);
            return Err(Error::invalid(message).at(at));
        };
        sheet = sheet.over(base);
    }
    let message = format!("`inherits` goes round in a circle, or past {MAX_ANCESTORS} files");
    Err(Error::limit(message).at(name))
}

/// The entries in force: an empty text takes back what was inherited.
fn written(entries: &[Entry]) -> impl Iterator<Item = &Entry> {
    entries.iter().filter(|entry| !entry.text.trim().is_empty())
}

fn parse(sheet: Sheet, file: At) -> Checked<Parsed> {
    let definitions = definitions(&sheet.define)?;
    let names = Names::new(&sheet, &definitions)?;
    let mut moves = Vec::new();
    for entry in written(&sheet.moves) {
        let (name, at) = (entry.key.clone(), entry.at(0));
        if !is_name(&name.replace('-', "_")) {
            return Err(Fault::new("a move's name is letters, digits, `_` and `-`").at(&at));
        }
        moves.push(Named { name, at, body: parser::script(entry)? });
    }
    let mut compulsory = Vec::new();
    for entry in sheet.compulsory.iter().flatten() {
        match moves.iter().position(|rule| rule.name == entry.text) {
            Some(index) if !compulsory.contains(&index) => compulsory.push(index),
            found => {
                let fault = if found.is_some() { "named twice" } else { "not in [moves]" };
                return Err(Fault::new(format!("`{}` is {fault}", entry.text)).at(&entry.at(0)));
            }
        }
    }
    let mut ends = Vec::new();
    let mut no_move = Expression { form: Form::Number(-1), at: None };
    let times = whole_number(&sheet.repetitions, 2..=9)?.unwrap_or(3);
    let mut repetition = (times, Expression { form: Form::Number(0), at: None });
    for entry in written(&sheet.end) {
        let (name, at) = (entry.key.clone(), entry.at(0));
        let Verdict { score, condition } = parser::verdict(entry)?;
        // Any name will do for an ending, but here this one would be taken for the rule on repetition.
        let is_repetition = name == REPETITION && (names.has_seeds || sheet.repetitions.is_some());
        match (name == NO_MOVE, condition) {
            (true, None) => no_move = score,
            (false, Some(condition)) if !is_repetition => {
                ends.push(Named { name, at, body: (condition, score) })
            }
            (_, Some(_)) => {
                let message = "this takes no condition; write `score if CONDITION then 1 else -1`";
                return Err(Fault::new(message).at(&at));
            }
            (false, None) if name == REPETITION && names.players > 2 => {
                return Err(
                    Fault::new("a repetition among more than two players is a draw").at(&at)
                );
            }
            (false, None) if name == REPETITION => repetition.1 = score,
            (false, None) => {
                let message =
                    format!("every ending but `{NO_MOVE}` and `{REPETITION}` needs `if CONDITION`");
                return Err(Fault::new(message).at(&at));
            }
        }
    }
    if sheet.tiling.is_none() {
        refuse!("[board] needs grid = \"squares\", \"hexagons\", \"cubes\", \"pits\" or \"graph\"");
    }
    if moves.is_empty() {
        refuse!("[moves] needs a move, such as place = \"pick to in empty; put(mine, to)\"");
    }
    let optional = |entry: &Option<Entry>| {
        written(entry.as_slice()).next().map(parser::expression).transpose()
    };
    let regions = written(sheet.regions.as_deref().unwrap_or_default()).map(parser::expression);
    Ok(Parsed {
        cells: optional(&sheet.cells)?,
        seeds: optional(&sheet.seeds)?,
        setup: sheet.setup.as_ref().map(parser::script).transpose()?.unwrap_or_default(),
        least: optional(&sheet.least)?,
        running_score: optional(&sheet.running_score)?,
        walls: optional(&sheet.walls)?,
        marked: optional(&sheet.marked)?,
        regions: regions.collect::<Checked<_>>()?,
        file,
        sheet,
        names,
        definitions,
        moves,
        compulsory,
        ends,
        no_move,
        repetition,
    })
}

fn whole_number(entry: &Option<Entry>, range: RangeInclusive<usize>) -> Checked<Option<usize>> {
    let Some(entry) = entry else { return Ok(None) };
    let message = format!("this is a number from {} to {}", range.start(), range.end());
    let number = entry.text.trim().parse().ok().filter(|number| range.contains(number));
    number.map(Some).ok_or_else(|| Fault::new(message).at(&entry.at(0)))
}

fn definitions(entries: &[Entry]) -> Checked<Definitions> {
    let mut definitions = Definitions::default();
    for entry in written(entries) {
        let header = entry.key.trim();
        let call = header.strip_suffix(')').and_then(|open| open.split_once('('));
        let (name, parameters): (_, Vec<String>) = match call {
            Some((name, list)) => (name.trim(), list.split(',').map(|p| p.trim().into()).collect()),
            None => (header, Vec::new()),
        };
        for word in parameters.iter().map(String::as_str).chain([name]) {
            names::check(word).map_err(|fault| fault.at(&entry.at(0)))?;
        }
        // A later one replaces an inherited one whose parameters have other names.
        let key = (name.to_owned(), parameters.len());
        definitions.insert(key, Definition { parameters, body: parser::expression(entry)? });
    }
    Ok(definitions)
}
