//! One set of data in a plot.

use plotters::prelude::{ErrorBar, Rectangle};
use serde::{Deserialize, Deserializer, Serialize};

use super::axes::Chart;
use super::canvas::{Canvas, Point, units, written};
use super::key::{LINE_WIDTH, Marker, Stroke, Symbol};
use crate::{Colour, Style};

/// A line with more points than this is drawn without markers.
const MOST_MARKERS: usize = 30;

/// A line, a cloud of points or a set of bars. One with an empty name stays out of the key.
/// A point that is not finite is left out, and breaks a line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Series {
    pub(super) name: String,
    #[serde(deserialize_with = "pairs")]
    pub(super) points: Vec<Point>,
    #[serde(deserialize_with = "pairs")]
    pub(super) intervals: Vec<(f64, f64)>,
    pub(super) labels: Vec<String>,
    pub(super) is_bars: bool,
    pub(super) style: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    colour: Option<Colour>,
    stroke: Stroke,
    is_hollow: bool,
}

/// JSON has `null` for a number that is not finite.
fn pairs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Point>, D::Error> {
    let pairs = Vec::<(Option<f64>, Option<f64>)>::deserialize(deserializer)?.into_iter();
    Ok(pairs.map(|(a, b)| (a.unwrap_or(f64::NAN), b.unwrap_or(f64::NAN))).collect())
}

/// Where and how a series is drawn.
pub(super) struct Placing {
    /// How far it is moved along the x axis, and how wide a bar is there.
    pub shift: f64,
    pub bar_width: f64,
    pub style: usize,
}

impl Series {
    /// Points `(x, y)` on their own.
    pub fn points(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self {
            name: name.into(),
            points: points.into_iter().collect(),
            intervals: Vec::new(),
            labels: Vec::new(),
            is_bars: false,
            style: None,
            colour: None,
            stroke: Stroke::None,
            is_hollow: false,
        }
    }

    /// Points `(x, y)` joined in their order.
    pub fn line(name: impl Into<String>, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { stroke: Stroke::Solid, ..Self::points(name, points) }
    }

    /// One bar for each of the plot's [categories](crate::Plot::categories).
    pub fn bars(name: impl Into<String>, heights: impl IntoIterator<Item = f64>) -> Self {
        let points = heights.into_iter().enumerate().map(|(index, height)| (index as f64, height));
        Self { is_bars: true, ..Self::points(name, points) }
    }

    /// Adds an error bar from `low` to `high` to each point or bar.
    #[must_use]
    pub fn error_bars(self, intervals: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { intervals: intervals.into_iter().collect(), ..self }
    }

    /// Names each point.
    #[must_use]
    pub fn labels(self, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { labels: labels.into_iter().map(Into::into).collect(), ..self }
    }

    /// Takes the colour and marker of series number `index`, in place of the next unused ones.
    #[must_use]
    pub fn style(self, index: usize) -> Self {
        Self { style: Some(index), ..self }
    }

    /// Takes this colour, such as a player's, in place of that of its number.
    #[must_use]
    pub fn colour(self, colour: Colour) -> Self {
        Self { colour: Some(colour), ..self }
    }

    /// Draws dashes, hollow markers or pale bars, as for published figures beside computed ones.
    #[must_use]
    pub fn hollow(self) -> Self {
        let stroke = if self.stroke == Stroke::None { Stroke::None } else { Stroke::Dashed };
        Self { stroke, is_hollow: true, ..self }
    }

    pub(super) fn relabel(&mut self, style: &Style) {
        self.labels.iter_mut().chain([&mut self.name]).for_each(|text| style.relabel(text));
    }

    pub(super) fn is_joined(&self) -> bool {
        self.stroke != Stroke::None
    }

    pub(super) fn look(&self, style: usize) -> (Symbol, Colour) {
        let colour = self.colour.unwrap_or(Colour::series(style));
        if self.is_bars {
            return (
                Symbol::Patch,
                colour.mix(Colour::WHITE, if self.is_hollow { 0.65 } else { 0.0 }),
            );
        }
        let is_marked = !self.is_joined() || self.points.len() <= MOST_MARKERS;
        let marker = is_marked.then_some(Marker { number: style, hollow: self.is_hollow });
        // Without markers, only its dashes tell a line from the others in grey.
        let own = Stroke::numbered(style + style / Colour::SERIES_COUNT);
        let stroke = if is_marked || self.is_hollow { self.stroke } else { own };
        (Symbol::Trace(stroke, marker), colour)
    }

    pub(super) fn draw(&self, canvas: &Canvas<'_>, chart: &Chart<'_>, placing: &Placing) {
        let (symbol, colour) = self.look(placing.style);
        let points: Vec<Point> = self.points.iter().map(|(x, y)| (x + placing.shift, *y)).collect();
        if self.is_bars {
            let half = placing.bar_width / 2.0;
            for &(x, y) in points.iter().filter(|(_, y)| y.is_finite()) {
                for style in [canvas.brush(colour), canvas.pen(Colour::INK, 0.4)] {
                    let bar = Rectangle::new([(x - half, 0.0), (x + half, y)], style);
                    written(chart.area.draw(&bar));
                }
            }
        }
        let pen = canvas.pen(if self.is_bars { Colour::INK } else { colour }, 0.6);
        for (&(x, y), &(low, high)) in points.iter().zip(&self.intervals) {
            if (x + y + high - low).is_finite() {
                let bar = ErrorBar::new_vertical(x, low, y, high, pen, units(2.8) as u32);
                written(chart.area.draw(&bar));
            } else if (x + high - low).is_finite() {
                // plotters' bar has a dot, which would pass for a value.
                canvas.line(&[chart.nearest((x, low)), chart.nearest((x, high))], colour, 1.4);
            }
        }
        let Symbol::Trace(stroke, marker) = symbol else { return };
        let located: Vec<Option<Point>> = points.iter().map(|&point| chart.locate(point)).collect();
        for run in located.split(Option::is_none).filter(|run| run.len() > 1) {
            stroke.draw(
                canvas,
                &run.iter().flatten().copied().collect::<Vec<_>>(),
                colour,
                LINE_WIDTH,
            );
        }
        if let Some(marker) = marker {
            located.into_iter().flatten().for_each(|point| marker.draw(canvas, point, colour));
        }
    }
}
