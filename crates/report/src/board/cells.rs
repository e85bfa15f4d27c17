//! Draws a [`Board`] of squares, hexagons or pits, and the pieces in hand.

use plotters::style::FontTransform;
use plyscope_core::Player;
use plyscope_core::view::{Layout, Token};

use super::sprite::{Palette, Sprite};
use super::{Board, Mark};
use crate::Colour;
use crate::figure::canvas::{Canvas, Point, Rect};
use crate::figure::labels::Disc;
use crate::figure::text::{LEAST, SMALL, Type, fitting_size, text_width, widest};

/// The width of a cell, in points: at most, and the least that leaves room for coordinates.
const LARGEST_CELL: f64 = 30.0;
const ROOMY_CELL: f64 = 12.0;
/// The room that coordinates get besides, round smaller cells.
const PADDING: f64 = 7.0;
/// The height of a row of pieces in hand, and the width of a piece with its count.
const HAND_ROW: f64 = 18.0;
const HAND_PIECE: f64 = 26.0;

impl Board {
    /// The width in ems of the longest text on any place, which sets the size of them all.
    pub(super) fn widest_text(&self) -> f64 {
        let labels = self.view.places.iter().filter_map(|place| place.label.as_ref());
        widest(labels.chain(self.marks.iter().map(|mark| &mark.text)), 1.0)
    }

    pub(super) fn cells_least_width(&self) -> f64 {
        let text = LEAST * self.widest_text();
        let cell = match self.view.layout {
            Layout::Pits => (text / 0.8).max(20.0),
            _ if self.view.places.iter().any(|place| place.token == Token::Wedge) => 15.5,
            _ if text > 0.0 => (text / 0.88).max(ROOMY_CELL),
            _ => 9.0,
        };
        cell * self.geometry().size().0
    }

    /// The width of a cell, and the padding round the board.
    fn scale(&self, (width, height): Point) -> (f64, f64) {
        let (across, down) = self.geometry().size();
        let height = height - self.hand_height(0, width) - self.hand_height(1, width);
        let fit = |padding: f64| ((width - padding) / across).min((height - padding) / down);
        let padding = if fit(0.0) < ROOMY_CELL { PADDING } else { 0.0 };
        (fit(2.0 * padding).clamp(0.05, LARGEST_CELL), padding)
    }

    pub(super) fn cells_height(&self, room: Point) -> f64 {
        let (scale, padding) = self.scale(room);
        let hands = self.hand_height(0, room.0) + self.hand_height(1, room.0);
        self.geometry().size().1 * scale + padding + hands
    }

    pub(super) fn draw_cells(&self, canvas: &Canvas<'_>, area: Rect) {
        let (geometry, palette) = (self.geometry(), Palette::of(&self.view));
        let ((scale, padding), size) = (self.scale((area.width, area.height)), geometry.size());
        let left = area.centre().0 - (size.0 * scale - padding) / 2.0;
        let top = area.top + self.hand_height(1, area.width) + padding;
        let least = geometry.bounds.0;
        let locate = |(x, y): Point| (left + (x - least.0) * scale, top + (y - least.1) * scale);
        let located = |points: &[Point]| points.iter().copied().map(locate).collect::<Vec<_>>();
        let centres = located(&geometry.centres);

        for (owner, border) in &geometry.borders {
            canvas.line(&located(border), Colour::INK, 0.26 * scale + 0.8);
            canvas.line(&located(border), palette.stone(*owner), 0.26 * scale);
        }
        let shown =
            || (0..centres.len()).filter(|&at| self.view.places[at].token != Token::Missing);
        let dressing = geometry.dressing.located(&locate);
        dressing.lines.iter().for_each(|ends| canvas.line(ends, Colour::GREY, 0.5));
        dressing.dots.iter().for_each(|&at| canvas.disc(at, 0.1 * scale, Colour::INK));
        for index in shown() {
            let (at, ground) = (centres[index], self.ground(index, palette));
            if dressing.is_bare {
                if ground != Colour::EMPTY {
                    canvas.disc(at, 0.44 * scale, ground);
                    canvas.ring(at, 0.44 * scale, Colour::GREY, (0.03 * scale).min(0.5));
                }
                continue;
            }
            match geometry.corners.is_empty() {
                true => canvas.disc(at, geometry.radius * scale, ground),
                false => canvas.fill(&self.corners(at, scale), ground),
            }
            self.draw_edge(canvas, at, scale, Colour::GREY, (0.03 * scale).min(0.5));
        }
        let heavy = (0.07 * scale).clamp(0.5, 1.3);
        dressing.outlines.iter().for_each(|ends| canvas.line(ends, Colour::INK, heavy));
        let ems = self.widest_text();
        for index in shown() {
            if self.marks[index].is_outlined {
                self.draw_edge(canvas, centres[index], 0.95 * scale, Colour::INK, heavy);
            }
            self.draw_contents(
                canvas,
                index,
                (centres[index], geometry.radius * scale),
                ems,
                palette,
            );
        }
        for (path, colour) in &self.paths {
            let path: Vec<Point> = path.iter().map(|&point| locate(geometry.at(point))).collect();
            let width = (0.17 * scale).clamp(1.0, 3.0);
            canvas.line(&path, colour.mix(Colour::WHITE, 0.55), width);
            self.stroke(*colour).draw(canvas, &path, *colour, width);
        }
        self.draw_arrows(canvas, &centres, 0.3 * scale);

        let size_of_label = (0.6 * scale).clamp(LEAST, SMALL);
        let room = widest(geometry.labels.iter().map(|label| &label.text), size_of_label) + 1.0;
        let strides = [1, 2, 5, 10, 20, 50, 100, 200, 500];
        let stride = strides.into_iter().find(|&stride| stride as f64 * scale >= room.max(7.0));
        for label in geometry.labels.iter().filter(|at| at.number % stride.unwrap_or(1000) == 0) {
            let ((x, y), (right, down)) = (locate(label.at), label.outwards);
            let at = (x + 0.6 * padding * right, y + 0.6 * padding * down);
            canvas.text(&label.text, at, Type::centred(size_of_label));
        }
        self.draw_hand(canvas, 1, area);
        self.draw_hand(canvas, 0, Rect { top: top + size.1 * scale, ..area });
    }

    fn corners(&self, (x, y): Point, scale: f64) -> Vec<Point> {
        self.geometry().corners.iter().map(|at| (x + at.0 * scale, y + at.1 * scale)).collect()
    }

    fn draw_edge(&self, canvas: &Canvas<'_>, at: Point, scale: f64, colour: Colour, width: f64) {
        match self.geometry().corners.is_empty() || self.geometry().dressing.is_bare {
            true => canvas.ring(at, self.geometry().radius * scale, colour, width),
            false => canvas.outline(&self.corners(at, scale), colour, width),
        }
    }

    /// Draws what stands on a place, and what is written there.
    pub(super) fn draw_contents(
        &self,
        canvas: &Canvas<'_>,
        index: usize,
        (at, radius): Disc,
        ems: f64,
        palette: Palette<'_>,
    ) {
        let (place, Mark { text, fill, .. }) = (&self.view.places[index], &self.marks[index]);
        let sprite = Sprite::new(place, palette, &self.geometry().corners, self.has_kanji);
        sprite.draw(canvas, at, radius);
        let ground = self.ground(index, palette);
        let set = Type::centred((radius * (1.5 / ems).min(0.9)).clamp(LEAST, 9.0));
        let set = set.coloured(sprite.ink.unwrap_or(ground.text_on()));
        // A stone's letter and a territory's only repeat what their colour says.
        let write = |text: &str, (x, y): Point, set: Type, is_needed: bool| match fitting_size(
            text,
            set.size,
            1.8 * radius,
        )
        .filter(|_| 2.2 * radius >= LEAST)
        {
            Some(size) => canvas.text(text, (at.0 + x, at.1 + y), Type { size, ..set }),
            None if is_needed && !text.is_empty() => canvas.left_out(),
            None => {}
        };
        let has_own_text = place.label.is_some();
        if sprite.is_kanji {
            draw_kanji(canvas, &sprite, place.owner, at, radius);
        }
        if text.is_empty() {
            let holder =
                place.territory.filter(|_| canvas.is_grey && fill.is_none() && radius > 5.0);
            match holder.filter(|_| !sprite.is_drawn()) {
                Some(holder) => {
                    write(&holder.symbol().to_lowercase().to_string(), (0.0, 0.0), set, false)
                }
                None if sprite.is_kanji => {}
                None => write(&sprite.text, (0.0, 0.0), set, has_own_text),
            }
        } else if sprite.is_drawn() && (has_own_text || sprite.ink.is_none()) {
            // The token has no free face, so the text goes in the corner.
            if !sprite.is_kanji {
                write(&sprite.text, (0.0, 0.0), set, true);
            }
            let (width, height) = (text_width(text, LEAST) + 0.6, 0.9 * LEAST);
            let corner = (0.94 * radius - width / 2.0, 0.94 * radius - height / 2.0);
            let patch = Rect::around((at.0 + corner.0, at.1 + corner.1), width, height);
            canvas.fill(&patch.corners(), ground);
            write(text, corner, Type::centred(LEAST).coloured(ground.text_on()), true);
        } else if has_own_text {
            write(&sprite.text, (0.0, -0.35 * radius), set.clone(), true);
            write(
                text,
                (0.0, 0.42 * radius),
                Type { size: LEAST.max(0.75 * set.size), ..set },
                true,
            );
        } else {
            write(text, (0.0, 0.0), set, true);
        }
    }

    /// How many of a hand's pieces fit in a row beside the player's name, and that name's width.
    fn hand_row(&self, width: f64) -> (usize, f64) {
        let names = [Player::FIRST, Player::SECOND].map(|player| self.view.side_name(player));
        let name = widest(names, SMALL) + 4.0;
        ((((width - name) / HAND_PIECE) as usize).max(1), name)
    }

    fn hand_height(&self, seat: usize, width: f64) -> f64 {
        let kinds = self.view.sides.get(seat).map_or(0, |side| side.hand.len());
        HAND_ROW * kinds.div_ceil(self.hand_row(width).0) as f64
    }

    fn draw_hand(&self, canvas: &Canvas<'_>, seat: usize, area: Rect) {
        let Some(side) = self.view.sides.get(seat).filter(|side| !side.hand.is_empty()) else {
            return;
        };
        let (in_row, name) = self.hand_row(area.width);
        let left = area.centre().0 - (name + HAND_PIECE * side.hand.len().min(in_row) as f64) / 2.0;
        let (player, radius) = (Player(seat as u8), HAND_ROW / 2.0 - 1.0);
        let at = (left, area.top + HAND_ROW / 2.0);
        canvas.text(&self.view.side_name(player), at, Type::starting(SMALL));
        for (index, (piece, count)) in side.hand.iter().enumerate() {
            let x = left + name + radius + HAND_PIECE * (index % in_row) as f64;
            let at = (x, at.1 + HAND_ROW * (index / in_row) as f64);
            let sprite = Sprite::new(piece, Palette::of(&self.view), &[], self.has_kanji);
            sprite.draw(canvas, at, radius);
            let set = Type::centred(SMALL).coloured(sprite.ink.unwrap_or(Colour::INK));
            match sprite.is_kanji {
                true => draw_kanji(canvas, &sprite, piece.owner, at, radius),
                false => canvas.text(&sprite.text, at, set),
            }
            if *count > 1 {
                canvas.text(&count.to_string(), (x + radius, at.1), Type::starting(SMALL));
            }
        }
    }
}

fn draw_kanji(canvas: &Canvas<'_>, sprite: &Sprite, owner: Option<Player>, at: Point, radius: f64) {
    let count = sprite.text.chars().count() as f64;
    let size = (radius * if count > 1.0 { 1.45 / count } else { 1.1 }).max(LEAST);
    let is_first = owner == Some(Player::FIRST);
    let (way, turn) =
        if is_first { (1.0, FontTransform::None) } else { (-1.0, FontTransform::Rotate180) };
    let set = Type { turn, ..Type::centred(size).coloured(sprite.ink.unwrap_or(Colour::INK)) };
    for (index, letter) in sprite.text.chars().enumerate() {
        let down = 0.08 * radius + size * (index as f64 - (count - 1.0) / 2.0);
        canvas.text(&letter.to_string(), (at.0, at.1 + way * down), set.clone());
    }
}
