//! One table, written in several formats. Text stays text in each of them.

mod escape;
mod latex;

use std::path::Path;

use plyscope_core::{Error, Result};
use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthStr;

pub use escape::markdown_text;

use crate::{Length, Style};

/// Makes a row of [`Cell`]s from text, integers, floats, booleans and options of them.
#[macro_export]
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($crate::Cell::from($cell)),*] };
}

/// One entry of a [`Table`]. The default is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    text: String,
    is_number: bool,
    interval: Option<[String; 2]>,
    /// A fraction and its interval in full, for [`Style::digits`].
    unrounded: Option<(f64, Option<(f64, f64)>)>,
}

impl Cell {
    /// A number with `decimals` digits after the point, or an empty cell if it is not finite.
    pub fn fixed(number: f64, decimals: usize) -> Self {
        Self::estimate(number, None, decimals)
    }

    /// As [`fixed`](Self::fixed), with an interval after the number: `0.52 [0.48, 0.55]`.
    pub fn estimate(number: f64, interval: Option<(f64, f64)>, decimals: usize) -> Self {
        if !number.is_finite() {
            return Self::default();
        }
        let interval = interval.filter(|(low, high)| (high - low).is_finite());
        let rounded = |number: f64| {
            let text = format!("{number:.decimals$}");
            let is_zero = text.chars().all(|letter| "-0.".contains(letter));
            if is_zero { text.replace('-', "") } else { text }
        };
        Self {
            text: rounded(number),
            is_number: true,
            interval: interval.map(|(low, high)| [low, high].map(rounded)),
            unrounded: Some((number, interval)),
        }
    }

    /// The number in it before any rounding, unless it is text.
    pub fn number(&self) -> Option<f64> {
        let whole = || self.text.parse().ok().filter(|_| self.is_number);
        self.unrounded.map(|unrounded| unrounded.0).or_else(whole)
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.interval {
            Some([low, high]) => formatter.pad(&format!("{} [{low}, {high}]", self.text)),
            None => formatter.pad(&self.text),
        }
    }
}

macro_rules! cell_from {
    ($is_number:literal: $($source:ty),*) => {$(
        impl From<$source> for Cell {
            fn from(value: $source) -> Self {
                Self { text: value.to_string(), is_number: $is_number, ..Self::default() }
            }
        }
    )*};
}
cell_from!(true: i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
cell_from!(false: &str, String, &String, char, bool);

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        // Adding zero turns a negative zero into a plain one.
        let text = if number.is_finite() { (number + 0.0).to_string() } else { String::new() };
        Self { text, ..Self::fixed(number, 0) }
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}

/// A header and rows of the same length.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    header: Vec<Cell>,
    rows: Vec<Vec<Cell>>,
    /// How many columns name the rows.
    stub: usize,
    width: Option<Length>,
}

impl Table {
    /// A table with these columns and no rows.
    pub fn new(header: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let header = header.into_iter().map(|name| name.as_ref().into()).collect();
        Self { header, rows: Vec::new(), stub: 1, width: None }
    }

    /// Says how many of the first columns name the rows, if not one. They are kept when columns are
    /// chosen, and repeated when the table is split.
    #[must_use]
    pub fn with_stub(self, columns: usize) -> Self {
        Self { stub: columns, ..self }
    }

    /// Adds a row, which [`row!`](crate::row) makes.
    ///
    /// # Panics
    /// If the row is not as long as the header.
    pub fn push(&mut self, row: Vec<Cell>) {
        assert_eq!(row.len(), self.header.len(), "a row must be as long as the header");
        self.rows.push(row);
    }

    /// The names of the columns.
    pub fn header(&self) -> &[Cell] {
        &self.header
    }

    /// The rows, without the header.
    pub fn rows(&self) -> &[Vec<Cell>] {
        &self.rows
    }

    /// The table with the style's columns, digits, labels and width.
    pub fn styled(&self, style: &Style) -> Result<Self> {
        style.check()?;
        let names: Vec<_> = self.header.iter().map(|cell| vec![cell.text.clone()]).collect();
        let stub = self.stub.min(names.len());
        let chosen = style.chosen_columns(&names)?.into_iter().filter(|&column| column >= stub);
        let kept: Vec<usize> = (0..stub).chain(chosen).collect();
        let restyled = |cell: &Cell| match (cell.unrounded, style.digits) {
            (Some((number, interval)), Some(digits)) => Cell::estimate(number, interval, digits),
            _ => match style.labels.get(&cell.text).filter(|_| !cell.is_number) {
                Some(label) => label.into(),
                None => cell.clone(),
            },
        };
        let row = |cells: &Vec<Cell>| kept.iter().map(|&column| restyled(&cells[column])).collect();
        let (header, rows) = (row(&self.header), self.rows.iter().map(row).collect());
        Ok(Self { header, rows, stub, width: style.width })
    }

    /// Comma-separated values. Text that a spreadsheet would run as a formula gets a `'` in front.
    pub fn csv(&self) -> String {
        csv(self.lines())
    }

    /// Aligned columns for a terminal.
    pub fn text(&self) -> String {
        let lines = self.aligned();
        lines.iter().map(|cells| format!("{}\n", cells.join("  ").trim_end())).collect()
    }

    /// A Markdown table.
    pub fn markdown(&self) -> String {
        let escaped =
            |row: &Vec<Cell>| row.iter().map(|cell| markdown_text(&cell.to_string())).collect();
        let mut lines: Vec<Vec<String>> = self.lines().map(escaped).collect();
        let rule = |is_numeric| if is_numeric { "--:" } else { "---" }.to_owned();
        lines.insert(1, self.numeric_columns().into_iter().map(rule).collect());
        lines.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
    }

    /// A table for a web page, with the class `number` on the cells of numeric columns.
    pub(crate) fn html(&self) -> String {
        let numeric = self.numeric_columns();
        let row = |cells: &Vec<Cell>, tag: &str| {
            let cell = |(cell, &is_number): (&Cell, &bool)| {
                let class = if is_number { " class=\"number\"" } else { "" };
                format!("<{tag}{class}>{}</{tag}>", html_escape::encode_text(&cell.to_string()))
            };
            format!("<tr>{}</tr>\n", cells.iter().zip(&numeric).map(cell).collect::<String>())
        };
        let body: String = self.rows.iter().map(|cells| row(cells, "td")).collect();
        format!("<table><thead>{}</thead><tbody>\n{body}</tbody></table>", row(&self.header, "th"))
    }

    /// LaTeX for the `booktabs` package, which fits a column if it can and a page otherwise. Text
    /// is broken and made smaller as needed, down to 7 points, and then the table is split.
    pub fn latex(&self) -> String {
        latex::write(self)
    }

    /// Writes the table in the format that the path's ending names: `csv`, `md`, `tex` or `txt`.
    pub fn save(&self, path: &Path) -> Result<()> {
        plyscope_store::write(path, self.encode(path)?)
    }

    /// What [`save`](Self::save) writes.
    pub fn encode(&self, path: &Path) -> Result<String> {
        Ok(Self::writer_for(path)?(self))
    }

    /// Refuses a name that [`save`](Self::save) would, so that long work can fail before it starts.
    pub fn check_name(path: &Path) -> Result<()> {
        Self::writer_for(path).map(drop)
    }

    fn writer_for(path: &Path) -> Result<fn(&Self) -> String> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Ok(Self::csv),
            Some("md") => Ok(Self::markdown),
            Some("tex") => Ok(Self::latex),
            Some("txt") => Ok(Self::text),
            _ => {
                let error = Error::invalid("a table's name must end in .csv, .md, .tex or .txt");
                Err(error.at(path.display()))
            }
        }
    }

    fn lines(&self) -> impl Iterator<Item = &Vec<Cell>> {
        std::iter::once(&self.header).chain(&self.rows)
    }

    fn numeric_columns(&self) -> Vec<bool> {
        let is_numeric = |column: usize| self.rows.iter().any(|row| row[column].is_number);
        (0..self.header.len()).map(is_numeric).collect()
    }

    /// Every line's cells, padded to their columns' widths, with numbers to the right.
    fn aligned(&self) -> Vec<Vec<String>> {
        let write = |cell: &Cell| escape::one_line(&cell.to_string());
        let mut lines: Vec<Vec<String>> =
            self.lines().map(|row| row.iter().map(write).collect()).collect();
        for (column, is_numeric) in self.numeric_columns().into_iter().enumerate() {
            let width = lines.iter().map(|cells| cells[column].width()).max().unwrap_or(0);
            for text in lines.iter_mut().map(|cells| &mut cells[column]) {
                let padding = " ".repeat(width - text.width());
                text.insert_str(if is_numeric { 0 } else { text.len() }, &padding);
            }
        }
        lines
    }
}

/// Rows of equal length as [`Table::csv`] writes them, for those too many to hold in a table.
pub fn csv<R: IntoIterator<Item: ToString>>(rows: impl IntoIterator<Item = R>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        let fields = row.into_iter().map(|cell| escape::spreadsheet_text(&cell.to_string()));
        writer.write_record(fields).expect("rows are equally long, and go to memory");
    }
    let bytes = writer.into_inner().expect("rows go to memory");
    String::from_utf8(bytes).expect("every field is text")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn awkward() -> Table {
        let mut table = Table::new(["name", "value"]);
        table.push(row!["=1+1", -3]);
        table.push(row!["<b>|a_b", Cell::fixed(-0.0001, 2)]);
        table.push(row!["東京,\n50%", None::<i32>]);
        table.push(row!["+12", f64::NAN]);
        table
    }

    #[test]
    fn csv_defuses_formulas_and_keeps_numbers() {
        assert_eq!(awkward().csv(), "name,value\n'=1+1,-3\n<b>|a_b,0.00\n\"東京,\n50%\",\n+12,\n");
    }

    #[test]
    fn csv_holds_no_escape_for_a_terminal() {
        assert_eq!(csv([["\t=1", "a\u{1b}[31m\u{9b}", "-2"]]), "' =1,a [31m ,-2\n");
    }

    #[test]
    fn labels_that_change_nothing_are_named() {
        let labels = [("B", "game"), ("b", "B"), ("game 0", "first")];
        let labels = labels.map(|(old, new)| (old.into(), new.into())).into();
        let unused = Style { labels, ..Style::default() }
            .unused_labels(|style| Ok(measures(1).styled(style)?.text()));
        assert_eq!(unused.unwrap(), ["the label for `b` changes nothing, as no text is just that"]);
    }

    #[test]
    fn terminal_columns_align_by_display_width() {
        let expected = "name       value\n=1+1          -3\n<b>|a_b     0.00\n東京, 50%\n+12\n";
        assert_eq!(awkward().text(), expected);
    }

    #[test]
    fn markup_stays_text() {
        assert!(awkward().markdown().contains("| &lt;b&gt;\\|a\\_b | 0.00 |"));
        let latex = awkward().latex();
        assert!(latex.contains(r"\textless{}b\textgreater{}\textbar{}a\_b"));
        assert!(latex.contains(r"50\%") && latex.contains("$-$3") && latex.contains("{@{}lr@{}}"));
    }

    fn measures(games: usize) -> Table {
        let mut table = Table::new(["game", "B", "D"]);
        for game in 0..games {
            let estimate =
                |value: f64| Cell::estimate(value, Some((value - 0.126, value + 1.0)), 2);
            table.push(row![format!("game {game}"), estimate(1.23456), estimate(20.0)]);
        }
        table
    }

    #[test]
    fn a_style_chooses_columns_and_digits_from_the_unrounded_numbers() {
        let labels = [("B".into(), "Moves".into())].into();
        let style =
            Style { columns: vec!["b".into()], digits: Some(4), labels, ..Style::default() };
        let text = measures(1).styled(&style).unwrap().text();
        assert_eq!(text, "game                      Moves\ngame 0  1.2346 [1.1086, 2.2346]\n");
        let style = Style { columns: vec!["C".into()], ..Style::default() };
        let refusal = measures(1).styled(&style).unwrap_err().to_string();
        assert!(refusal.contains("no column `C`; there are game, B, D"), "{refusal}");
    }

    #[test]
    fn a_table_too_large_for_a_page_is_split_and_loses_no_cell() {
        let mut wide = Table::new((0..21).map(|column| column.to_string()));
        wide.push([row!["D"], vec![measures(1).rows()[0][2].clone(); 20]].concat());
        for (table, cells, parts) in [(measures(2), 2, 1), (measures(100), 100, 3), (wide, 20, 3)] {
            let latex = table.latex();
            assert_eq!(latex.matches(r"\toprule").count(), parts);
            assert_eq!(latex.matches("[19.87, 21.00]").count(), cells);
        }
    }
}
