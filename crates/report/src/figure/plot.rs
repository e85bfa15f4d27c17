//! Lines, points and bars on a pair of axes.

use plotters::coord::ranged1d::Ranged;
use serde::{Deserialize, Serialize};

use super::Drawing;
use super::axes::{Axes, Frame};
use super::canvas::{Canvas, Point, Rect};
use super::key::{Key, Stroke};
use super::labels::{self, Surroundings};
use super::series::{Placing, Series};
use super::text::{SMALL, widest};
use crate::Colour;

/// The share of a category's width that its bars or points are spread over.
const GROUP_WIDTH: f64 = 0.76;
/// About what the y axis, with its name and labels, takes of a panel's width.
const Y_AXIS_WIDTH: f64 = 40.0;
/// The room above and to the right of the axes, for the last labels to overhang.
const OVERHANG: f64 = 4.0;

/// Any number of [`Series`] on a pair of named axes, whose ranges follow the data.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plot {
    pub(super) name: String,
    pub(super) title: String,
    pub(super) axes: Axes,
    pub(super) series: Vec<Series>,
    has_diagonal: bool,
}

impl Plot {
    /// An empty plot with these names on its axes.
    pub fn new(x_name: impl Into<String>, y_name: impl Into<String>) -> Self {
        Self { axes: Axes::new(x_name.into(), y_name.into()), ..Self::default() }
    }

    /// Sets a short name by which [`Style::panels`](crate::Style::panels) can choose the plot.
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the line above the plot.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Adds a series.
    #[must_use]
    pub fn series(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    /// Names the x positions 0, 1, 2 and so on. Bars and unjoined points then stand side by side.
    #[must_use]
    pub fn categories(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.axes.x.categories = names.into_iter().map(Into::into).collect();
        self
    }

    /// Makes the y axis logarithmic.
    #[must_use]
    pub fn log_y(mut self) -> Self {
        self.axes.y.is_log = true;
        self
    }

    /// Fixes the ends of the x axis, which runs backwards if the first is the greater.
    #[must_use]
    pub fn x_range(mut self, low: f64, high: f64) -> Self {
        self.axes.x.range = Some((low, high));
        self
    }

    /// Fixes the ends of the y axis.
    #[must_use]
    pub fn y_range(mut self, low: f64, high: f64) -> Self {
        self.axes.y.range = Some((low, high));
        self
    }

    /// Gives both axes one range, and draws the line on which x equals y.
    #[must_use]
    pub fn diagonal(self) -> Self {
        Self { has_diagonal: true, ..self }
    }

    fn styled(&self) -> impl Iterator<Item = (&Series, usize)> {
        self.series
            .iter()
            .enumerate()
            .map(|(index, series)| (series, series.style.unwrap_or(index)))
    }

    fn frame(&self, (width, height): Point) -> Frame<'_> {
        let (mut xs, mut ys) = (Vec::new(), Vec::new());
        for series in &self.series {
            xs.extend(series.points.iter().map(|point| point.0));
            ys.extend(series.points.iter().map(|point| point.1));
            ys.extend(series.intervals.iter().flat_map(|&(low, high)| [low, high]));
        }
        if self.has_diagonal {
            xs.append(&mut ys);
            ys.clone_from(&xs);
        }
        let has_bars = self.series.iter().any(|series| series.is_bars);
        let roomy = self.axes.x.fit(&xs, 9, false);
        let label = widest(roomy.ticks.iter().map(|tick| &tick.1), SMALL) + 8.0;
        let most_ticks = (((width - Y_AXIS_WIDTH) / label) as usize).clamp(3, 9);
        let y = self.axes.y.fit(&ys, ((height / 18.0) as usize).clamp(4, 8), has_bars);
        let mut frame = Frame::new(&self.axes, self.axes.x.fit(&xs, most_ticks, false), y);
        // The y axis' name may take more lines once the x axis' labels have taken their room.
        frame.fit_left(height - 24.0, width);
        frame.fit_foot(width - frame.left - OVERHANG, height);
        frame.fit_left(height - frame.foot - OVERHANG, width);
        frame
    }

    /// How far each series is moved sideways within a category, and how wide a bar is, as shares
    /// of a category's width.
    fn side_by_side(&self) -> (Vec<f64>, f64) {
        let has_bars = self.series.iter().any(|series| series.is_bars);
        let moves = |series: &Series| match has_bars {
            true => series.is_bars,
            false => !self.axes.x.categories.is_empty() && !series.is_joined(),
        };
        let count = self.series.iter().filter(|series| moves(series)).count().max(1) as f64;
        let step = GROUP_WIDTH / count * if has_bars { 1.0 } else { 0.8 };
        let mut slot = -(count + 1.0) / 2.0;
        let shift = |series| {
            slot += f64::from(moves(series));
            if moves(series) { slot * step } else { 0.0 }
        };
        (self.series.iter().map(shift).collect(), 0.88 * step)
    }
}

impl Drawing for Plot {
    fn heading(&self) -> &str {
        &self.title
    }

    fn legend(&self) -> Key {
        let mut key = Key::default();
        for (series, style) in self.styled() {
            let (symbol, colour) = series.look(style);
            key.add(&series.name, symbol, colour);
        }
        key
    }

    fn least_width(&self) -> f64 {
        Y_AXIS_WIDTH + (self.axes.x.categories.len() as f64 * (SMALL + 1.0)).max(62.0)
    }

    fn height(&self, room @ (width, most): Point) -> f64 {
        let has_names = self.series.iter().any(|series| !series.labels.is_empty());
        let aspect = if self.has_diagonal || has_names { 0.76 } else { 0.56 };
        ((aspect * width).clamp(85.0, 200.0) + self.frame(room).foot).min(most)
    }

    fn draw(&self, canvas: &Canvas<'_>, area: Rect) {
        let frame = self.frame((area.width, area.height));
        let rect = area.inset(frame.left, OVERHANG, OVERHANG, frame.foot);
        let chart = frame.draw(canvas, rect, area, true);
        if self.has_diagonal {
            let (x, y) = (frame.x.range(), frame.y.range());
            let ends = [x.start.max(y.start), x.end.min(y.end)];
            Stroke::Dotted.draw(
                canvas,
                &ends.map(|end| chart.nearest((end, end))),
                Colour::GREY,
                0.8,
            );
        }

        let (shifts, bar_share) = self.side_by_side();
        let bar_width =
            bar_share.min(36.0 * self.axes.x.categories.len().max(1) as f64 / rect.width);
        let bounds = rect.inset(1.0, -OVERHANG, -OVERHANG, 1.0);
        let mut around =
            Surroundings { bounds, discs: Vec::new(), lines: Vec::new(), confusion: 7.0 };
        let mut names = Vec::new();
        for ((series, style), shift) in self.styled().zip(shifts) {
            series.draw(canvas, &chart, &Placing { shift, bar_width, style });
            for (index, &(x, y)) in series.points.iter().enumerate() {
                let Some(at) = chart.locate((x + shift, y)) else { continue };
                let name = series.labels.get(index).filter(|name| !name.is_empty());
                names.extend(name.map(|name| ((at, 2.6), vec![name.clone()])));
                around.discs.push((at, 2.6));
            }
        }
        labels::draw(canvas, &labels::place(&names, &around));
    }
}
