//! Drawings of positions.

mod cells;
mod dressing;
pub(crate) mod geometry;
mod graph_layout;
pub(crate) mod map;
pub(crate) mod sprite;
pub(crate) mod text;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use geometry::Geometry;
use plyscope_core::view::{Layout, Token, View};
use plyscope_core::{Player, Score};
use serde::{Deserialize, Serialize};
use sprite::Palette;

use crate::figure::Drawing;
use crate::figure::canvas::{Canvas, Point, Rect};
use crate::figure::key::{Key, Marker, Stroke, Symbol};
use crate::figure::text::{LEADING, SMALL, Type, wrap};
use crate::{Colour, Style};

/// A longer note is cut short.
const NOTE_LINES: usize = 10;

/// What is added to one place.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Mark {
    fill: Option<Colour>,
    text: String,
    is_outlined: bool,
}

/// A drawing of a game's [`View`], with values, colours and paths laid over it.
///
/// Stones are black and white, unless there are territories or more than two players: then each
/// player has a [colour](Colour::player), and stones carry their letter.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Board {
    view: View,
    title: String,
    marks: Vec<Mark>,
    paths: Vec<(Vec<(f64, f64)>, Colour)>,
    arrows: Vec<Vec<usize>>,
    key: Key,
    has_kanji: bool,
    #[serde(skip)]
    geometry: OnceLock<Box<Geometry>>,
}

impl Board {
    /// The position as it stands.
    pub fn new(view: View) -> Self {
        Self {
            marks: vec![Mark::default(); view.places.len()],
            view,
            title: String::new(),
            paths: Vec::new(),
            arrows: Vec::new(),
            key: Key::default(),
            has_kanji: false,
            geometry: OnceLock::new(),
        }
    }

    /// Sets the line above the board.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Writes a value on each of these places, and colours them as wins, draws and losses of their
    /// size. The best are outlined where colour alone would not single them out.
    #[must_use]
    pub fn values(self, values: impl IntoIterator<Item = (usize, Score)>) -> Self {
        let values: Vec<(usize, Score)> = values.into_iter().collect();
        let best = values.iter().map(|&(_, value)| value).max().unwrap_or(0);
        let has_margins = values.iter().any(|(_, value)| value.abs() > 1);
        let is_outlined = has_margins && values.iter().any(|&(_, value)| value < best);
        let outlined = values.iter().filter(|&&(_, value)| is_outlined && value == best);
        outlined.fold(self, |board, &(place, _)| board.outline(place)).some_values(values)
    }

    /// As [`values`](Self::values) without the outlines, for when a better move may be missing.
    #[must_use]
    pub fn some_values(mut self, values: impl IntoIterator<Item = (usize, Score)>) -> Self {
        let values: Vec<(usize, Score)> = values.into_iter().collect();
        let scores = || values.iter().map(|&(_, value)| value);
        let size = scores().map(|value| f64::from(value).abs()).fold(1.0, f64::max);
        for &(place, value) in &values {
            let text =
                if value == 0 { "0".into() } else { format!("{value:+}").replace('-', "−") };
            self = self.mark(place, Colour::diverging(f64::from(value) / size), text);
        }
        for (name, sign) in [("win", 1), ("draw", 0), ("loss", -1)] {
            if scores().any(|value| value.signum() == sign) {
                self = self.key(name, Colour::diverging(f64::from(sign)));
            }
        }
        self
    }

    /// Fills a place with a colour, and writes `text` on it.
    #[must_use]
    pub fn mark(mut self, place: usize, fill: Colour, text: impl Into<String>) -> Self {
        self.marks[place].fill = Some(fill);
        self.marks[place].text = text.into();
        self
    }

    /// Writes `text` on a place or its stone, such as the number of a move.
    #[must_use]
    pub fn label(mut self, place: usize, text: impl Into<String>) -> Self {
        self.marks[place].text = text.into();
        self
    }

    /// Draws a heavy line round a place.
    #[must_use]
    pub fn outline(mut self, place: usize) -> Self {
        self.marks[place].is_outlined = true;
        self
    }

    /// Draws a line over a board of squares or hexagons, through points `(row, column)` counted
    /// from 0. A corner is the mean of the cells that meet there. `name` goes in the key.
    #[must_use]
    pub fn path(
        mut self,
        name: &str,
        points: impl IntoIterator<Item = (f64, f64)>,
        colour: Colour,
    ) -> Self {
        self.paths.push((points.into_iter().collect(), colour));
        self.key.add(name, Symbol::Trace(self.stroke(colour), None), colour);
        self
    }

    /// Draws an arrow through the places of a move.
    #[must_use]
    pub fn arrow(mut self, places: &[usize]) -> Self {
        self.arrows.push(places.into());
        self
    }

    /// Says in the key which colour each of the first `players` has, and what they must do.
    #[must_use]
    pub fn sides(mut self, players: usize) -> Self {
        let palette = Palette::of(&self.view);
        let mut stones = self.view.places.iter().filter(|place| place.owner.is_some());
        let has_stones = stones.any(|place| matches!(place.token, Token::Stone | Token::Tile));
        let is_plain = has_stones && !palette.is_lettered && self.view.layout != Layout::Pits;
        for player in (0..players as u8).map(Player) {
            let name = self.view.side_name(player);
            match self.view.sides.get(player.index()).and_then(|side| side.goal.as_ref()) {
                Some(goal) => {
                    self.key.add(&format!("{name} {goal}"), Symbol::Patch, palette.stone(player))
                }
                None if is_plain => self.key.add(&name, Symbol::Patch, palette.stone(player)),
                None => {}
            }
        }
        self
    }

    /// Explains a colour given to [`mark`](Self::mark).
    #[must_use]
    pub fn key(mut self, name: &str, colour: Colour) -> Self {
        self.key.add(name, Symbol::Patch, colour);
        self
    }

    /// Empties the key, as for values whose sign says nothing of who wins.
    #[must_use]
    pub fn without_key(self) -> Self {
        Self { key: Key::default(), ..self }
    }

    /// Adds a line of text under the board.
    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.view.notes.push(note.into());
        self
    }

    /// Takes the style's labels and pieces, and returns the title to change.
    pub(crate) fn restyle(&mut self, style: &Style) -> &mut String {
        self.has_kanji = style.kanji;
        self.key.relabel(style);
        let names = self.view.places.iter_mut().map(|place| &mut place.name);
        names.chain(&mut self.view.notes).for_each(|text| style.relabel(text));
        &mut self.title
    }

    pub(crate) fn is_whole(&self) -> bool {
        let places = self.view.places.len();
        let has_cells = match &self.view.layout {
            Layout::Squares { rows, columns } | Layout::Hexagons { rows, columns } => {
                rows.len() * columns.len() == places
            }
            _ => true,
        };
        has_cells
            && self.marks.len() == places
            && self
                .arrows
                .iter()
                .flatten()
                .copied()
                .chain(self.view.hints.places())
                .all(|at| at < places)
            && (self.view.layout != Layout::Text || self.view.hints.places().next().is_none())
    }

    fn geometry(&self) -> &Geometry {
        self.geometry.get_or_init(|| Box::new(Geometry::of(&self.view)))
    }

    /// Paths of each colour have dashes of their own.
    fn stroke(&self, colour: Colour) -> Stroke {
        let earlier = self.paths.iter().map(|path| path.1).take_while(|&own| own != colour);
        Stroke::numbered(earlier.map(|own| own.channels(false)).collect::<BTreeSet<_>>().len())
    }

    fn is_map(&self) -> bool {
        matches!(self.view.layout, Layout::Graph { .. })
    }

    fn ground(&self, index: usize, palette: Palette<'_>) -> Colour {
        let won = self.view.winning_line.contains(&index).then_some(Colour::HIGHLIGHT);
        let held = self.view.places[index].territory.map(|player| palette.territory(player));
        let shade = self.geometry().dressing.shaded.contains(&index).then_some(Colour::SHADE);
        self.marks[index].fill.or(won).or(held).or(shade).unwrap_or(Colour::EMPTY)
    }

    /// Each leg of an arrow keeps `gap` clear of the centres that it joins.
    fn draw_arrows(&self, canvas: &Canvas<'_>, centres: &[Point], gap: f64) {
        for &[from, to] in self.arrows.iter().flat_map(|places| places.array_windows()) {
            let ((x, y), end) = (centres[from], centres[to]);
            let length = (end.0 - x).hypot(end.1 - y).max(1e-9);
            let (right, down) = ((end.0 - x) / length, (end.1 - y) / length);
            let at = |along: f64, aside: f64| {
                (x + right * along - down * aside, y + down * along + right * aside)
            };
            let tip = length - gap.min(length / 4.0);
            for (colour, width) in [(Colour::WHITE, 2.2), (Colour::RED, 1.1)] {
                canvas.line(&[at(length - tip, 0.0), at(tip, 0.0)], colour, width);
                canvas.line(
                    &[at(tip - 3.5, 2.2), at(tip, 0.0), at(tip - 3.5, -2.2)],
                    colour,
                    width,
                );
            }
        }
    }

    /// The lines under the board, and their height.
    fn notes(&self, width: f64) -> (Vec<String>, f64) {
        let lines = self.view.notes.iter().flat_map(|note| wrap(note, SMALL, width, NOTE_LINES));
        let lines: Vec<String> = lines.collect();
        let height = LEADING * SMALL * lines.len() as f64;
        (lines, height)
    }
}

impl Drawing for Board {
    fn heading(&self) -> &str {
        &self.title
    }

    fn legend(&self) -> Key {
        let (mut key, palette) = (self.key.clone(), Palette::of(&self.view));
        let bare = self.view.places.iter().zip(&self.marks).filter(|(_, mark)| mark.fill.is_none());
        let bare = bare.map(|(place, _)| place).filter(|place| place.owner.is_none());
        let holders: BTreeSet<Option<Player>> = bare.map(|place| place.territory).collect();
        let has_dots = self.is_map() && self.view.places.len() > map::MOST_NAMES;
        for &player in holders.iter().flatten() {
            let colour = if has_dots { palette.stone(player) } else { palette.territory(player) };
            key.add(&format!("{}'s territory", self.view.side_name(player)), Symbol::Patch, colour);
        }
        if holders.len() > 1 && holders.contains(&None) {
            key.add("nobody's", Symbol::Patch, Colour::EMPTY);
        }
        if !self.view.winning_line.is_empty() {
            key.add("the deciding line", Symbol::Patch, Colour::HIGHLIGHT);
        }
        if self.view.places.iter().any(|place| place.weight.is_some()) {
            let marker = Marker { number: 0, hollow: true };
            key.add(
                "size and (number): weight",
                Symbol::Trace(Stroke::None, Some(marker)),
                Colour::GREY,
            );
        }
        key
    }

    fn least_width(&self) -> f64 {
        if self.is_map() { self.map_least_width() } else { self.cells_least_width() }
    }

    fn height(&self, (width, height): Point) -> f64 {
        let notes = self.notes(width).1;
        let room = (width, height - notes);
        notes + if self.is_map() { self.map(room).size.1 } else { self.cells_height(room) }
    }

    fn draw(&self, canvas: &Canvas<'_>, area: Rect) {
        let (notes, height) = self.notes(area.width);
        match self.is_map() {
            true => self.draw_map(canvas, area.inset(0.0, 0.0, 0.0, height)),
            false => self.draw_cells(canvas, area.inset(0.0, 0.0, 0.0, height)),
        }
        let top = area.top + self.height((area.width, area.height)) - height;
        canvas.lines(&notes, (area.centre().0, top), Type::centred(SMALL));
    }
}
