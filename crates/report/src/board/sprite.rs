//! Stones, crosses and pieces as plain shapes. Figures and the explorer both draw from these.

use plyscope_core::Player;
use plyscope_core::view::{Lane, Layout, Place, Token, View};
use serde::Serialize;

use crate::Colour;
use crate::figure::canvas::{Canvas, Point};

/// A shogi piece that points up.
const WEDGE: [Point; 5] = [(0.0, -0.92), (0.58, -0.52), (0.8, 0.86), (-0.8, 0.86), (-0.58, -0.52)];

/// How the players' stones are told apart.
#[derive(Clone, Copy)]
pub(crate) struct Palette<'a> {
    pub view: &'a View,
    /// Whether black and white would not do. Stones then have colours, and bear their letter.
    pub is_lettered: bool,
}

impl<'a> Palette<'a> {
    pub fn of(view: &'a View) -> Self {
        let needs_colour =
            |place: &Place| place.territory.is_some() || place.owner > Some(Player::SECOND);
        Self { view, is_lettered: view.sides.len() > 2 || view.places.iter().any(needs_colour) }
    }

    pub fn stone(self, player: Player) -> Colour {
        match self.view.sides.get(player.index()).and_then(|side| side.colour) {
            Some(own) => Colour::rgb(own),
            None if self.is_lettered => Colour::player(player),
            None if player == Player::FIRST => Colour::INK,
            None => Colour::WHITE,
        }
    }

    pub fn territory(self, player: Player) -> Colour {
        self.stone(player).mix(Colour::WHITE, 0.5)
    }
}

/// A disc, a line or a polygon, about a place's centre and in units of its radius.
#[derive(Serialize)]
pub(crate) struct Part {
    /// A disc has none.
    points: Vec<Point>,
    radius: f64,
    /// A line or ring has none.
    fill: Option<Colour>,
    edge: Colour,
    width: f64,
}

/// What stands on a place.
#[derive(Default, Serialize)]
pub(crate) struct Sprite {
    parts: Vec<Part>,
    pub text: String,
    /// The colour of text on it, if it has a face to write on.
    pub ink: Option<Colour>,
    /// Whether its text is kanji, which run downwards and point the way of the piece.
    pub is_kanji: bool,
}

impl Sprite {
    /// `corners` are those of the place in cells' widths, or none if it is round.
    pub fn new(place: &Place, palette: Palette<'_>, corners: &[Point], has_kanji: bool) -> Self {
        let mut sprite = Self { text: place.label.clone().unwrap_or_default(), ..Self::default() };
        let is_graph = matches!(palette.view.layout, Layout::Graph { .. });
        // On a graph, only its heavier edge tells a white stone from an empty vertex.
        let edge = if is_graph && !palette.is_lettered { 0.18 } else { 0.05 };
        let mut add = |points: Vec<Point>, radius: f64, fill: Option<Colour>| {
            let width = if fill.is_some() { edge } else { 0.15 };
            sprite.parts.push(Part { points, radius, fill, edge: Colour::INK, width });
            sprite.ink = fill.map(Colour::text_on);
        };
        let size = if is_graph { 1.0 } else { 0.8 };
        let cell = || corners.iter().map(|(x, y)| (1.84 * x, 1.84 * y)).collect();
        match (place.token, place.owner.filter(|_| palette.view.layout != Layout::Pits)) {
            (Token::Neutral, _) => add(Vec::new(), size, Some(Colour::GREY)),
            (Token::Blocked, _) => add(cell(), 1.0, Some(Colour::GREY)),
            (Token::Wall(lane), owner) => {
                let bar = [(-2.0, -0.16), (2.0, -0.16), (2.0, 0.16), (-2.0, 0.16)];
                let bar = bar.map(|(x, y)| if lane == Lane::Row { (x, y) } else { (y, x) });
                add(bar.into(), 0.0, Some(owner.map_or(Colour::INK, |own| palette.stone(own))));
                sprite.ink = None;
            }
            (Token::Missing, _) | (_, None) => {}
            (Token::CrossOrNought, Some(Player::FIRST)) => {
                add(vec![(-0.48, -0.48), (0.48, 0.48)], 0.0, None);
                add(vec![(-0.48, 0.48), (0.48, -0.48)], 0.0, None);
            }
            (Token::CrossOrNought, Some(Player::SECOND)) => add(Vec::new(), 0.52, None),
            (Token::Wedge, Some(owner)) => {
                let way = if owner == Player::FIRST { 1.0 } else { -1.0 };
                add(WEDGE.map(|(x, y)| (x, way * y)).into(), 0.0, Some(Colour::WOOD));
                sprite.ink =
                    Some(if sprite.text.starts_with('+') { Colour::RED } else { Colour::INK });
                let kanji = place.kanji.clone().filter(|_| has_kanji);
                sprite.is_kanji = kanji.is_some();
                sprite.text = kanji.unwrap_or_else(|| sprite.text.to_uppercase());
            }
            (token, Some(owner)) => {
                let outline = if token == Token::Tile { cell() } else { Vec::new() };
                add(outline, size, Some(palette.stone(owner)));
                if palette.is_lettered && place.label.is_none() {
                    sprite.text = owner.symbol().into();
                }
            }
        }
        sprite
    }

    pub fn is_drawn(&self) -> bool {
        !self.parts.is_empty()
    }

    /// Draws its shapes, without its text.
    pub fn draw(&self, canvas: &Canvas<'_>, at: Point, radius: f64) {
        for part in &self.parts {
            let locate = |&(x, y): &Point| (at.0 + x * radius, at.1 + y * radius);
            let points: Vec<Point> = part.points.iter().map(locate).collect();
            let (size, width) = (part.radius * radius, (part.width * radius).max(0.3));
            match (points.is_empty(), part.fill) {
                (true, fill) => {
                    fill.into_iter().for_each(|fill| canvas.disc(at, size, fill));
                    canvas.ring(at, size, part.edge, width);
                }
                (false, Some(fill)) => {
                    canvas.fill(&points, fill);
                    canvas.outline(&points, part.edge, width);
                }
                (false, None) => canvas.line(&points, part.edge, width),
            }
        }
    }
}
