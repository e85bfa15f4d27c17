//! A graph set on a page: vertices at their points, sized by weight, with names beside them.

use plyscope_core::view::Place;

use super::Board;
use super::geometry::Geometry;
use super::sprite::{Palette, Sprite};
use crate::Colour;
use crate::figure::canvas::{Canvas, Point, Rect};
use crate::figure::labels::{self, Disc, Label, Surroundings};
use crate::figure::text::{LEADING, LEAST, SMALL, text_width, widest, wrap};

/// In a graph with more vertices, only those with a stone or an outline are named.
pub(crate) const MOST_NAMES: usize = 120;
/// The greatest distance on the page between near neighbours.
const WIDEST_GAP: f64 = 50.0;
/// The radius of a vertex that bears a letter or a move's number, and the greatest but for weight.
const STONE: f64 = 5.2;
const LARGEST_VERTEX: f64 = 8.5;
/// A longer name is broken into lines.
const WIDEST_NAME: f64 = 96.0;

/// Where a graph's vertices are, in points from the top left corner of its `size`.
pub(crate) struct Map {
    pub discs: Vec<Disc>,
    pub size: Point,
    /// The radius of a vertex of ordinary weight.
    radius: f64,
}

/// A vertex's name and weight, as lines to set beside it.
pub(crate) fn name_lines(place: &Place) -> Vec<String> {
    let weight = place.weight.map(|weight| format!(" ({weight})")).unwrap_or_default();
    wrap(&format!("{}{weight}", place.name), SMALL, WIDEST_NAME, usize::MAX)
}

impl Map {
    /// Fits the graph to `room`, with one scale for both directions. `least_radius` gives each
    /// vertex's, and `name_width` is that of the widest name.
    pub fn new(
        places: &[Place],
        geometry: &Geometry,
        room: Point,
        name_width: f64,
        least_radius: &dyn Fn(usize) -> f64,
    ) -> Self {
        let ((across, down), least) = (geometry.size(), geometry.bounds.0);
        let padding = ((0.45 * name_width).clamp(10.0, 0.12 * room.0.max(90.0)), 20.0);
        let fit = |room: f64, padding: f64, extent: f64| (room - 2.0 * padding).max(1.0) / extent;
        let scale = fit(room.0, padding.0, across).min(fit(room.1, padding.1, down));
        let scale = scale.min(WIDEST_GAP + padding.0);
        let size = (room.0, down * scale + 2.0 * padding.1);
        // In a crowd, vertices are as large as the page allows for that many, and may touch.
        let share = (across * down * scale * scale / places.len() as f64).sqrt();
        let radius = (0.36 * scale).max((0.15 * share).min(5.0)).clamp(0.3, LARGEST_VERTEX);
        let weights = || places.iter().filter_map(|place| Some(place.weight? as f64));
        // A vertex of the mean weight has that radius, unless the heaviest would then be huge.
        let mean = weights().sum::<f64>() / places.len() as f64;
        let unit = weights().fold(mean.max(1e-9), |unit, weight| unit.max(weight / 9.0));
        let disc = |(index, (&(x, y), place)): (usize, (&Point, &Place))| {
            let by_weight = |weight: u64| (weight as f64 / unit).sqrt().max(0.35);
            let own = (radius * place.weight.map_or(1.0, by_weight)).max(least_radius(index));
            let x = (size.0 - across * scale) / 2.0 + (x - least.0) * scale;
            ((x, padding.1 + (y - least.1) * scale), own)
        };
        let discs = geometry.centres.iter().zip(places).enumerate().map(disc).collect();
        let mut map = Self { discs, size, radius };
        if places.len() <= MOST_NAMES {
            map.separate();
        }
        map
    }

    /// Moves vertices that would cover each other just far enough apart.
    fn separate(&mut self) {
        for _ in 0..200 {
            let mut has_moved = false;
            for a in 0..self.discs.len() {
                for b in 0..a {
                    let [(one, first), (other, second)] = [self.discs[a], self.discs[b]];
                    let (x, y) = (one.0 - other.0, one.1 - other.1);
                    let (length, wanted) = ((x * x + y * y).sqrt(), first + second + 1.0);
                    if length < wanted - 0.1 {
                        let way = if length > 1e-6 {
                            (x / length, y / length)
                        } else {
                            (a as f64).sin_cos()
                        };
                        let step = (wanted - length) / 2.0;
                        self.shift(a, (way.0 * step, way.1 * step));
                        self.shift(b, (-way.0 * step, -way.1 * step));
                        has_moved = true;
                    }
                }
            }
            if !has_moved {
                break;
            }
        }
    }

    fn shift(&mut self, index: usize, (right, down): Point) {
        let ((x, y), radius) = &mut self.discs[index];
        *x = (*x + right).min(self.size.0 - *radius).max(*radius);
        *y = (*y + down).min(self.size.1 - *radius).max(*radius);
    }

    /// Sets each of `names` beside its vertex.
    pub fn labels(
        &self,
        links: &[(usize, usize)],
        names: &[(usize, Vec<String>)],
    ) -> Vec<Option<Label>> {
        let is_small = self.discs.len() <= MOST_NAMES;
        let named = || names.iter().map(|(index, _)| self.discs[*index]);
        let lines = links.iter().take(if is_small { 4 * MOST_NAMES } else { 0 });
        let around = Surroundings {
            bounds: Rect { left: 0.0, top: 0.0, width: self.size.0, height: self.size.1 },
            discs: if is_small { self.discs.clone() } else { named().collect() },
            lines: lines.map(|&(a, b)| [self.discs[a].0, self.discs[b].0]).collect(),
            confusion: 100.0,
        };
        let names: Vec<_> = named().zip(names.iter().map(|name| name.1.clone())).collect();
        labels::place(&names, &around)
    }
}

impl Board {
    fn has_token(&self, index: usize) -> bool {
        let palette = Palette { view: &self.view, is_lettered: false };
        Sprite::new(&self.view.places[index], palette, &[], false).is_drawn()
    }

    /// The vertices that are named, and their names.
    fn names(&self) -> Vec<(usize, Vec<String>)> {
        let places = &self.view.places;
        let is_named = |&index: &usize| {
            places.len() <= MOST_NAMES
                || places[index].owner.is_some()
                || self.marks[index].is_outlined
        };
        let named = (0..places.len()).filter(is_named).take(MOST_NAMES);
        named.map(|index| (index, name_lines(&places[index]))).collect()
    }

    pub(super) fn map(&self, room: Point) -> Map {
        let width = widest(self.names().iter().flat_map(|name| &name.1), SMALL);
        let least = |index: usize| match self.marks[index].is_outlined {
            _ if self.has_token(index) => STONE,
            true => 3.0,
            false => 0.0,
        };
        Map::new(&self.view.places, self.geometry(), room, width, &least)
    }

    pub(super) fn map_least_width(&self) -> f64 {
        let area = |(index, lines): &(usize, Vec<String>)| {
            let rows = lines.len() + usize::from(!self.marks[*index].text.is_empty());
            (widest(lines, SMALL) + 2.0 * STONE) * LEADING * SMALL * rows as f64
        };
        let for_names = (6.0 * self.names().iter().map(area).sum::<f64>()).sqrt();
        for_names.max((6.0 * self.geometry().size().0).min(9.0 * self.view.places.len() as f64))
    }

    pub(super) fn draw_map(&self, canvas: &Canvas<'_>, area: Rect) {
        let (map, palette) = (self.map((area.width, area.height)), Palette::of(&self.view));
        let (places, links) = (&self.view.places, &self.geometry().links);
        let shifted = |(x, y): Point| (area.left + x, area.top + y);
        let centres: Vec<Point> = map.discs.iter().map(|disc| shifted(disc.0)).collect();
        let is_small = places.len() <= MOST_NAMES;
        // Dots need the full colour to show, and the streets between them carry it.
        let holder =
            |index: usize| places[index].territory.filter(|_| self.marks[index].fill.is_none());
        for &(a, b) in links {
            let width = (0.2 * map.radius).clamp(0.15, 0.7);
            match holder(a).filter(|&own| Some(own) == holder(b)) {
                Some(own) => {
                    canvas.line(&[centres[a], centres[b]], palette.stone(own), 1.5 * width)
                }
                None => canvas.line(&[centres[a], centres[b]], Colour::GREY, width),
            }
        }

        // Values go within the vertices if they all fit, and otherwise under the names.
        let fits = |index: usize| {
            let (text, radius) = (&self.marks[index].text, map.discs[index].1);
            text.is_empty() || text_width(text, LEAST).max(LEAST) <= 1.8 * radius
        };
        let all_fit = (0..places.len()).all(fits);
        let is_within = |index: usize| all_fit || (self.has_token(index) && fits(index));
        let ems = if all_fit { self.widest_text() } else { 1.0 };
        let mut order: Vec<usize> = (0..places.len()).collect();
        order.sort_by_cached_key(|&at| (self.has_token(at), self.marks[at].is_outlined));
        for index in order {
            let (at, radius) = (centres[index], map.discs[index].1);
            let dot = holder(index).filter(|_| !is_small).map(|own| palette.stone(own));
            canvas.disc(at, radius, dot.unwrap_or(self.ground(index, palette)));
            let (edge, width) = match self.marks[index].is_outlined {
                true => (Colour::INK, 1.3),
                false => (dot.unwrap_or(Colour::GREY), (0.12 * radius).min(0.5)),
            };
            canvas.ring(at, radius, edge, width);
            if self.view.winning_line.contains(&index) {
                canvas.ring(at, radius + 1.0, Colour::HIGHLIGHT, 2.5);
            }
            if is_within(index) && (is_small || all_fit || self.has_token(index)) {
                self.draw_contents(canvas, index, (at, radius), ems, palette);
            } else {
                Sprite::new(&places[index], palette, &[], false).draw(canvas, at, radius);
            }
        }
        self.draw_arrows(canvas, &centres, map.radius);

        let mut names = self.names();
        for (index, lines) in names.iter_mut().filter(|name| !is_within(name.0)) {
            lines.extend(Some(self.marks[*index].text.clone()).filter(|text| !text.is_empty()));
        }
        let mut labels = map.labels(links, &names);
        for Label { area, leader, .. } in labels.iter_mut().flatten() {
            (area.left, area.top) = shifted((area.left, area.top));
            *leader = leader.map(|ends| ends.map(shifted));
        }
        labels::draw(canvas, &labels);
    }
}
