//! How figures and tables are to look. Options and study files both fill in a [`Style`].

use std::collections::BTreeMap;
use std::str::FromStr;

use plyscope_core::{Error, Result};
use serde::{Deserialize, Deserializer, Serialize};

/// The look of figures and tables. It never bears on what is computed. What is left out is chosen
/// to suit the content.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Style {
    /// The width of a figure, and the most that a LaTeX table may take.
    pub width: Option<Length>,
    /// The most height that a figure may take.
    pub height: Option<Length>,
    /// The size of titles and of the axes' names, in points. Other text is an eighth smaller.
    pub font_size: Option<f64>,
    /// The line above a figure.
    pub title: Option<String>,
    /// The name of every horizontal axis.
    pub x_label: Option<String>,
    /// The name of every vertical axis.
    pub y_label: Option<String>,
    /// New texts for old: series, categories, rows, headings, axes and the titles of panels.
    pub labels: BTreeMap<String, String>,
    /// The panels to draw, in order, by name or by number from 1.
    #[serde(deserialize_with = "names")]
    pub panels: Vec<String>,
    /// How many panels stand side by side.
    pub panels_per_row: Option<usize>,
    /// Whether to use shades of grey alone.
    #[serde(alias = "grayscale")]
    pub greyscale: bool,
    /// Whether shogi pieces bear kanji, in place of letters.
    pub kanji: bool,
    /// The columns or measures of a table to keep, in order.
    #[serde(deserialize_with = "names")]
    pub columns: Vec<String>,
    /// The digits after the point in a table.
    pub digits: Option<usize>,
}

impl Style {
    /// Refuses what is out of range, so that long work can fail before it starts.
    pub fn check(&self) -> Result<()> {
        let fault = if self.font_size.is_some_and(|size| !(7.0..=16.0).contains(&size)) {
            "font-size must be from 7 to 16, which keeps all text at 6 points or more"
        } else if self.panels_per_row.is_some_and(|count| !(1..=8).contains(&count)) {
            "panels-per-row must be from 1 to 8"
        } else if self.digits.is_some_and(|digits| digits > 12) {
            "digits must be from 0 to 12"
        } else {
            return Ok(());
        };
        Err(Error::invalid(fault))
    }

    /// This style, with what it leaves out taken from `base`.
    #[must_use]
    pub fn or(self, base: Self) -> Self {
        let list = |own: Vec<String>, base| if own.is_empty() { base } else { own };
        Self {
            width: self.width.or(base.width),
            height: self.height.or(base.height),
            font_size: self.font_size.or(base.font_size),
            title: self.title.or(base.title),
            x_label: self.x_label.or(base.x_label),
            y_label: self.y_label.or(base.y_label),
            labels: base.labels.into_iter().chain(self.labels).collect(),
            panels: list(self.panels, base.panels),
            panels_per_row: self.panels_per_row.or(base.panels_per_row),
            greyscale: self.greyscale || base.greyscale,
            kanji: self.kanji || base.kanji,
            columns: list(self.columns, base.columns),
            digits: self.digits.or(base.digits),
        }
    }

    /// The indices of the chosen [`columns`](Self::columns) among `known`, or of all if none is
    /// chosen. Each column may go by several names.
    pub fn chosen_columns(&self, known: &[Vec<String>]) -> Result<Vec<usize>> {
        match self.columns.is_empty() {
            true => Ok((0..known.len()).collect()),
            false => choose("column", &self.columns, known),
        }
    }

    /// The text that [`labels`](Self::labels) has for `text`, or else `text` itself.
    pub fn label<'a>(&'a self, text: &'a str) -> &'a str {
        self.labels.get(text).map_or(text, String::as_str)
    }

    /// A warning for each of the [`labels`](Self::labels) that changes nothing. `write` gives the
    /// text of every figure and table that a style is for.
    pub fn unused_labels(
        &self,
        write: impl FnOnce(&Self) -> Result<String>,
    ) -> Result<Vec<String>> {
        if self.labels.is_empty() {
            return Ok(Vec::new());
        }
        // A label's own new text might be in the output anyway, so a marker stands in for it.
        let marker = |index: usize| format!("\u{e000}{index}\u{e000}");
        let labels = self.labels.keys().cloned().zip((0..).map(marker)).collect();
        let written = write(&Self { labels, ..self.clone() })?;
        let unused = self.labels.keys().zip(0..).filter(|&(_, at)| !written.contains(&marker(at)));
        let warning =
            |(old, _)| format!("the label for `{old}` changes nothing, as no text is just that");
        Ok(unused.map(warning).collect())
    }

    pub(crate) fn relabel(&self, text: &mut String) {
        *text = self.label(text).to_owned();
    }
}

/// A list in which a number needs no quotes.
fn names<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Vec<String>, D::Error> {
    let text = |name: serde_json::Value| name.as_str().map_or_else(|| name.to_string(), Into::into);
    Ok(Vec::deserialize(deserializer)?.into_iter().map(text).collect())
}

/// The index of each of the `wanted` among things that go by the names in `known`, the first of
/// which is the one to show. Letter case matters only where it tells two apart.
pub(crate) fn choose(kind: &str, wanted: &[String], known: &[Vec<String>]) -> Result<Vec<usize>> {
    let find = |name: &String| {
        let by = |same: &dyn Fn(&String) -> bool| known.iter().position(|all| all.iter().any(same));
        let found = by(&|own| own == name).or_else(|| by(&|own| own.eq_ignore_ascii_case(name)));
        found.ok_or_else(|| {
            let names: Vec<&str> = known.iter().map(|names| &*names[0]).collect();
            Error::invalid(format!("there is no {kind} `{name}`; there are {}", names.join(", ")))
        })
    };
    wanted.iter().map(find).collect()
}

/// A length on paper: `one-column`, `two-columns`, or a number of `pt`, `mm`, `cm` or `in`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Length(pub(crate) f64);

impl Length {
    /// A column of LaTeX's `twocolumn` article, which is narrower than those of IEEE and ACM.
    pub const ONE_COLUMN: Self = Self(228.0);
    /// Both columns of that article.
    pub const TWO_COLUMNS: Self = Self(467.0);
    /// The height of its text, less room for a caption.
    pub(crate) const PAGE_HEIGHT: Self = Self(505.0);
}

impl FromStr for Length {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().to_lowercase();
        let units = [("pt", 1.0), ("mm", 72.0 / 25.4), ("cm", 72.0 / 2.54), ("in", 72.0)];
        let measured = |(unit, points): (&str, f64)| {
            Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * points)
        };
        match (&*text, units.into_iter().find_map(measured)) {
            ("one-column" | "column", _) => Ok(Self::ONE_COLUMN),
            ("two-columns" | "two-column" | "page", _) => Ok(Self::TWO_COLUMNS),
            (_, Some(points)) if (100.0..=3600.0).contains(&points) => Ok(Self(points)),
            _ => Err(Error::invalid(format!(
                "`{text}` is not one-column, two-columns, or a length from 100pt to 50in such as 88mm"
            ))),
        }
    }
}

impl TryFrom<String> for Length {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Length> for String {
    fn from(length: Length) -> Self {
        format!("{}pt", length.0)
    }
}
