//! A study file, read into its cells.

use std::str::FromStr;

use plyscope_core::{Error, Result};
use plyscope_play::Strategy;
use plyscope_report::Style;
use serde::Deserialize;
use toml::{Table, Value};

use super::cell::Cell;
use super::parameter::{self, Filler, MAX_CELLS, Parameter};
use super::published::{self, Published};
use super::results;
use crate::request::{Cgt, Enumerate, Play, Quantity, Request, Setup, Solve, parse_duration};

const VERSION: &str = "1";
const MAX_PARAMETERS: usize = 16;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    version: Option<Text>,
    title: Option<Text>,
    game: Option<Text>,
    task: Option<Text>,
    position: Option<Text>,
    moves: Option<Text>,
    timeout: Option<Text>,
    #[serde(alias = "maxpositions")]
    max_positions: Option<Text>,
    #[serde(default)]
    parameters: Table,
    #[serde(alias = "self-play")]
    selfplay: Option<SelfPlayKeys>,
    #[serde(default)]
    figure: FigureKeys,
    #[serde(default)]
    style: Style,
    published: Option<published::Keys>,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "a table, [selfplay]")]
struct SelfPlayKeys {
    games: Option<Text>,
    depth: Option<Text>,
    player: Option<Text>,
    challenger: Option<Text>,
    seed: Option<Text>,
    #[serde(alias = "maxplies")]
    max_plies: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, [figure]")]
struct FigureKeys {
    kind: Option<Text>,
    x: Option<Text>,
    measure: Option<Text>,
}

/// A text or a number, in which `{name}` may stand for a parameter.
#[derive(Deserialize, PartialEq)]
#[serde(try_from = "Value")]
struct Text(String);

impl TryFrom<Value> for Text {
    type Error = &'static str;

    fn try_from(value: Value) -> std::result::Result<Self, Self::Error> {
        match value {
            Value::String(text) => Ok(Self(text.trim().into())),
            Value::Integer(_) | Value::Float(_) => Ok(Self(value.to_string())),
            _ => Err(
                "give one text or number; to vary it, write \"{name}\" and list name under [parameters]",
            ),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Plan {
    /// Every combination of the parameters, the last of which changes fastest.
    pub(crate) cells: Vec<Cell>,
    pub(super) parameters: Vec<Parameter>,
    /// Its title is the study's.
    pub(super) style: Style,
    pub(super) is_heat_map: bool,
    /// The index of the parameter that runs across the figure and the table.
    pub(super) across: usize,
    pub(super) measure: &'static str,
    pub(super) published_keys: Option<published::Keys>,
    /// The figures that those name, once they are read.
    pub(super) published: Option<Published>,
}

impl Plan {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let invalid = |cause: toml::de::Error| Error::invalid(cause.to_string().trim_end());
        let file: File =
            with_plain_keys(text.parse().map_err(invalid)?)?.try_into().map_err(invalid)?;
        if let Some(Text(version)) = file.version.as_ref().filter(|version| version.0 != VERSION) {
            return Err(Error::invalid(format!(
                "this study has version {version}; only {VERSION} is known"
            )));
        }
        let parameters = read_parameters(&file.parameters)?;
        let sizes = parameters.iter().map(|parameter| parameter.levels.len());
        let count = sizes.fold(1, usize::saturating_mul);
        if count > MAX_CELLS {
            return Err(parameter::too_many());
        }
        let cell = |index| read_cell(&file, Filler::new(&parameters, index));
        let cells: Vec<Cell> = (0..count).map(cell).collect::<Result<_>>()?;
        let task = &cells[0].request;
        if let Some(column) = results::columns(task)
            .iter()
            .find(|&name| parameters.iter().any(|own| own.is_named(name)))
        {
            return Err(Error::invalid(format!(
                "parameter `{column}` needs another name, as the results have such a column"
            )));
        }

        let FigureKeys { kind, x, measure } = &file.figure;
        let names: Vec<&str> = parameters.iter().map(|parameter| &*parameter.name).collect();
        let measures = results::measures(task);
        let measure = measures[choice("figure.measure", measure, measures)?.unwrap_or(0)];
        if measure == "challenger_gain"
            && matches!(task, Request::Selfplay(Play { challenger: None, .. }))
        {
            return Err(Error::invalid("challenger_gain needs a challenger under [selfplay]"));
        }
        let title =
            file.title.as_ref().map(|title| title.0.clone()).filter(|title| !title.is_empty());
        let title = title.or_else(|| file.game.as_ref().map(|game| shared_name(&game.0)));
        file.style.check().map_err(|error| error.at("[style]"))?;
        Ok(Self {
            style: file.style.clone().or(Style { title, ..Style::default() }),
            is_heat_map: choice("figure.kind", kind, &["lines", "heat-map"])?
                .map_or(names.len() > 1 || measure == "outcome", |kind| kind == 1),
            across: choice("figure.x", x, &names)?.unwrap_or(names.len() - 1),
            measure,
            published_keys: file.published.clone(),
            published: None,
            cells,
            parameters,
        })
    }

    /// The label of each parameter's level in a cell.
    pub(super) fn labels(&self, cell: usize) -> Vec<&str> {
        let levels = self.parameters.iter().zip(parameter::choice(&self.parameters, cell));
        levels.map(|(parameter, level)| &*parameter.levels[level].label).collect()
    }

    /// A cell as `n=3, k=4`.
    pub(super) fn describe(&self, cell: usize) -> String {
        let named = self.parameters.iter().zip(self.labels(cell));
        named
            .map(|(parameter, label)| format!("{}={label}", parameter.name))
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub(super) fn heading(&self) -> String {
        match self.style.title.as_deref() {
            None | Some("") => self.measure.into(),
            Some(title) => format!("{title}: {}", self.measure),
        }
    }
}

/// What the games of a spec share: `voronoi:rounds=2` of `voronoi:{m}x{n},rounds=2`.
fn shared_name(spec: &str) -> String {
    let mut parts = spec.splitn(2, ':').flat_map(|part| part.split(',')).map(str::trim);
    let family = parts.next().filter(|family| !family.contains('{')).unwrap_or_default();
    let fixed: Vec<&str> = parts.filter(|part| !part.contains('{') && !part.is_empty()).collect();
    format!("{family}:{}", fixed.join(",")).trim_matches(':').into()
}

fn read_parameters(table: &Table) -> Result<Vec<Parameter>> {
    let mut parameters: Vec<Parameter> = Vec::new();
    for (name, value) in table {
        if parameters.iter().any(|earlier| earlier.is_named(name)) {
            return Err(Error::invalid(format!("parameter `{name}` is given twice")));
        }
        if parameters.len() == MAX_PARAMETERS {
            return Err(Error::limit(format!(
                "the study is past the limit of {MAX_PARAMETERS} parameters"
            )));
        }
        parameters.push(Parameter::new(name.trim(), value)?);
    }
    if parameters.is_empty() {
        return Err(Error::invalid("a study needs [parameters], with a line such as n = \"2..5\""));
    }
    Ok(parameters)
}

fn read_cell(file: &File, mut filler: Filler<'_>) -> Result<Cell> {
    let (fill, no_keys) = (&mut filler, SelfPlayKeys::default());
    let self_play = file.selfplay.as_ref().unwrap_or(&no_keys);
    let spec: String = filled("game", &file.game, fill)?.ok_or_else(|| {
        Error::invalid("a study needs a first line such as game = \"hex:{n}x{n}\"")
    })?;
    let setup = Setup {
        game: spec.as_str().into(),
        position: filled("position", &file.position, fill)?,
        moves: filled("moves", &file.moves, fill)?.filter(|moves: &String| !moves.is_empty()),
    };
    let tasks = ["solve", "analyze", "exact", "selfplay", "outcome", "nim-value", "form"];
    let request = match choice("task", &file.task, &tasks)? {
        Some(3) => Request::Selfplay(read_self_play(self_play, Play::new(setup), fill)?),
        _ if *self_play != no_keys => {
            return Err(Error::invalid("[selfplay] needs task = \"selfplay\""));
        }
        Some(2) => {
            let most = filled("max-positions", &file.max_positions, fill)?;
            let max_positions = most.unwrap_or(Enumerate::default().max_positions);
            Request::Exact(Enumerate { setup, max_positions })
        }
        Some(task @ 4..) => {
            let ask = [Quantity::Outcome, Quantity::NimValue, Quantity::Form][task - 4];
            Request::Cgt(Cgt { setup, ask, ..Cgt::default() })
        }
        Some(1) => Request::Analyze(Solve::new(setup)),
        _ => Request::Solve(Solve::new(setup)),
    };
    let timeout = filled::<String>("timeout", &file.timeout, fill)?;
    let timeout = timeout.map(|text| parse_duration(&text).map_err(|error| error.at("timeout")));
    let cell = Cell { spec, request, timeout: timeout.transpose()? };
    filler.finish().map(|()| cell)
}

fn read_self_play(keys: &SelfPlayKeys, usual: Play, fill: &mut Filler<'_>) -> Result<Play> {
    if keys.depth.is_some() && keys.player.is_some() {
        return Err(Error::invalid("[selfplay] takes depth or player, not both"));
    }
    let depth = filled("selfplay.depth", &keys.depth, fill)?;
    Ok(Play {
        games: filled("selfplay.games", &keys.games, fill)?.unwrap_or(usual.games),
        player: filled("selfplay.player", &keys.player, fill)?.or(depth.map(Strategy::Depth)),
        challenger: filled("selfplay.challenger", &keys.challenger, fill)?,
        seed: filled("selfplay.seed", &keys.seed, fill)?.unwrap_or(usual.seed),
        max_plies: filled("selfplay.max-plies", &keys.max_plies, fill)?.unwrap_or(usual.max_plies),
        ..usual
    })
}

/// The keys in lower case with hyphens, but for the names that are the user's own.
fn with_plain_keys(table: Table) -> Result<Table> {
    let mut plain = Table::new();
    for (key, value) in table {
        let key = key.trim().to_lowercase().replace(['_', ' '], "-");
        let value = match value {
            Value::Table(inner) if !["parameters", "labels"].contains(&&*key) => {
                with_plain_keys(inner)?.into()
            }
            other => other,
        };
        if plain.insert(key.clone(), value).is_some() {
            return Err(Error::invalid(format!("`{key}` is given twice")));
        }
    }
    Ok(plain)
}

/// The value of `key` with the cell's parameters filled in.
fn filled<T: FromStr<Err: ToString>>(
    key: &str,
    text: &Option<Text>,
    filler: &mut Filler<'_>,
) -> Result<Option<T>> {
    let Some(Text(template)) = text else { return Ok(None) };
    let text = filler.fill(template).map_err(|error| error.at(key))?;
    let parsed =
        text.parse().map_err(|cause: T::Err| format!("{key}: `{text}`: {}", cause.to_string()));
    parsed.map(Some).map_err(Error::invalid)
}

/// The index among `choices` of the value of `key`, whatever its letter case and marks.
fn choice(key: &str, text: &Option<Text>, choices: &[&str]) -> Result<Option<usize>> {
    let Some(Text(typed)) = text else { return Ok(None) };
    let plain =
        |word: &str| word.to_lowercase().replace(['-', '_', ' '], "").replace("analyse", "analyze");
    let exact = choices.iter().position(|choice| choice == typed);
    let index = exact.or_else(|| choices.iter().position(|choice| plain(choice) == plain(typed)));
    index.map(Some).ok_or_else(|| {
        Error::invalid(format!("{key}: `{typed}` is none of {}", choices.join(", ")))
    })
}
