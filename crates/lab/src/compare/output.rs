//! A comparison as tables, as a figure and as JSON.

use plyscope_core::Result;
use plyscope_report::{Cell, Figure, Plot, Series, Style, Table, row};
use serde::Serializer;
use serde_json::{Value, json};

use super::{Comparison, Findings};

/// A measure's name in files, its name for readers, and its digits.
type Measure = (&'static str, &'static str, usize);

/// The exact measures that are whole numbers.
const COUNTS: [Measure; 4] = [
    ("value", "Value", 0),
    ("positions", "Reachable positions", 0),
    ("tree_leaves", "Game tree, leaves", 0),
    ("tree_nodes", "Game tree, nodes", 0),
];
const OVER_LINES: [Measure; 2] = [("P", "P", 3), ("sigma", "σ", 3)];
const SAMPLED: [Measure; 7] = [
    ("B", "B, legal moves", 2),
    ("D", "D, plies", 2),
    ("refinement", "√B/D", 4),
    ("first_player_advantage", "First-player advantage", 3),
    ("draw_rate", "Draw rate", 3),
    ("lead_changes", "Lead changes", 2),
    ("stronger_gain", "Stronger player's gain", 3),
];

pub(super) fn is_sampled(name: &str) -> bool {
    SAMPLED.iter().any(|(own, ..)| *own == name)
}

/// The measures that the style keeps in a table.
pub(super) fn chosen(style: &Style) -> Result<Vec<Measure>> {
    let all = [&COUNTS[..], &OVER_LINES, &SAMPLED].concat();
    let names: Vec<_> =
        all.iter().map(|(key, name, _)| vec![(*key).into(), (*name).into()]).collect();
    Ok(style.chosen_columns(&names)?.into_iter().map(|index| all[index]).collect())
}

impl Findings {
    /// The names and values of [`COUNTS`].
    fn counts(&self) -> [(&'static str, Cell); 4] {
        let size = |index: usize| {
            let text = self.sizes.as_ref().map(|sizes| &sizes[index]);
            text.and_then(|text| text.parse::<u128>().ok()).map_or_else(|| text.into(), Cell::from)
        };
        let cells = [self.value.into(), size(0), size(1), size(2)];
        std::array::from_fn(|index| (COUNTS[index].0, cells[index].clone()))
    }

    /// A measure with its interval, if the game has it.
    fn cell(&self, key: &str, digits: usize) -> Option<Cell> {
        let count = self.counts().into_iter().find(|count| count.0 == key).map(|count| count.1);
        let reading = self.reading(key).map(|own| Cell::estimate(own.value, own.interval, digits));
        count.or(reading).filter(|cell| *cell != Cell::default())
    }

    fn columns(&self) -> Vec<(String, Cell)> {
        let mut columns = vec![("game".to_string(), Cell::from(&self.game))];
        columns.extend(self.counts().map(|(name, cell)| (name.into(), cell)));
        columns.extend(self.ranged(&OVER_LINES, "", &["least", "greatest"]));
        columns.push(("games".into(), self.plays.into()));
        columns.extend(self.ranged(&SAMPLED, "", &["low", "high"]));
        columns.extend(self.ranged(&OVER_LINES, "_difference", &[]));
        columns.extend(self.ranged(&SAMPLED, "_difference", &["low", "high"]));
        columns
    }

    /// A column for each of `measures` with `suffix`, and one for each of the `ends` of its interval.
    fn ranged(&self, measures: &[Measure], suffix: &str, ends: &[&str]) -> Vec<(String, Cell)> {
        let cell = |number: Option<f64>| Cell::from(number.map(|number| Cell::fixed(number, 4)));
        let mut columns = Vec::new();
        for name in measures.iter().map(|(key, ..)| format!("{key}{suffix}")) {
            let own = self.reading(&name);
            let (low, high) = own.and_then(|own| own.interval).unzip();
            columns.push((name.clone(), cell(own.map(|own| own.value))));
            let names = ends.iter().map(|end| format!("{name}_{end}"));
            columns.extend(names.zip([low, high].map(cell)));
        }
        columns
    }

    fn object(&self) -> Value {
        let mut json = json!({ "game": self.game, "games": self.plays });
        for (name, cell) in self.counts() {
            // A count past 64 bits becomes a floating-point number, and an unknown one null.
            json[name] = cell.to_string().parse().unwrap_or_default();
        }
        let mut put = |name: &str, ends: Option<&str>| {
            json[name] = json!(self.reading(name).map(|own| own.value));
            ends.inspect(|ends| {
                json[format!("{name}_{ends}")] =
                    json!(self.reading(name).and_then(|own| own.interval))
            });
        };
        for (name, ..) in OVER_LINES.into_iter().chain(SAMPLED) {
            put(name, Some(if is_sampled(name) { "interval" } else { "range" }));
            put(&format!("{name}_difference"), is_sampled(name).then_some("interval"));
        }
        json
    }
}

pub(super) fn as_objects<S: Serializer>(
    games: &[Findings],
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_seq(games.iter().map(Findings::object))
}

impl Comparison {
    /// A row a game and a number a cell, for programs.
    pub fn by_game(&self, style: &Style) -> Result<Table> {
        let names: Vec<String> =
            self.games[0].columns().into_iter().map(|(name, _)| name).collect();
        let mut table = Table::new(&names);
        for game in &self.games {
            table.push(game.columns().into_iter().map(|(_, cell)| cell).collect());
        }
        let mut columns = Vec::new();
        for (key, ..) in chosen(style)?.into_iter().filter(|_| !style.columns.is_empty()) {
            let is_own = |name: &&String| *name == key || name.starts_with(&format!("{key}_"));
            columns.extend(names.iter().filter(is_own).cloned());
        }
        table.styled(&Style { columns, ..style.clone() })
    }

    /// A row a measure, with its interval in the cell, for readers. What no game has is left out.
    pub fn by_measure(&self, style: &Style) -> Result<Table> {
        let mut table =
            Table::new([""].into_iter().chain(self.games.iter().map(|game| &*game.game)));
        for (key, name, digits) in chosen(style)? {
            let name = style.labels.get(key).map_or(name, String::as_str);
            for (key, name) in
                [(key, name), (&format!("{key}_difference"), "  less the first game's")]
            {
                let cells: Vec<_> = self.games.iter().map(|game| game.cell(key, digits)).collect();
                if cells.iter().any(Option::is_some) {
                    let cells = cells.into_iter().map(|cell| cell.unwrap_or_else(|| "-".into()));
                    table.push(row![name].into_iter().chain(cells).collect());
                }
            }
        }
        table.styled(&Style { columns: Vec::new(), ..style.clone() })
    }

    /// A panel a measure, and in each a point a game. Long names are numbered, and go in the key.
    pub fn draw(&self, style: &Style) -> Result<Figure> {
        let names: Vec<&str> = self.games.iter().map(|game| style.label(&game.game)).collect();
        let are_short = names.iter().all(|name| name.chars().count() * names.len() <= 24);
        let tick =
            |index: usize| if are_short { names[index].into() } else { (index + 1).to_string() };
        let panel = |(key, name, _): Measure| {
            self.games.iter().find_map(|game| game.reading(key))?;
            let own = if is_sampled(key) { name.into() } else { format!("{name}, optimal lines") };
            let plot = Plot::new(
                if are_short { "" } else { "Game" },
                style.labels.get(key).unwrap_or(&own),
            );
            let plot = plot.name(key).categories((0..names.len()).map(tick));
            Some(self.games.iter().enumerate().fold(plot, |plot, (index, game)| {
                let (value, range) =
                    game.reading(key).map_or((f64::NAN, None), |own| (own.value, own.interval));
                let name = if are_short {
                    String::new()
                } else {
                    format!("{}: {}", index + 1, names[index])
                };
                // A line of one point stays on its category, where points would be spread out.
                plot.series(Series::line(name, [(index as f64, value)]).error_bars(range))
            }))
        };
        Figure::grid(3, SAMPLED.into_iter().chain(OVER_LINES).filter_map(panel)).styled(style)
    }
}
