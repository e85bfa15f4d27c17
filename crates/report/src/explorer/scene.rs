//! What the explorer's script needs to draw a board: where places lie, and how each may look.

use plyscope_core::Player;
use plyscope_core::view::{Lane, Layout, Place, Token, View};
use serde_json::{Value, json};

use super::map;
use crate::Colour;
use crate::board::geometry::Geometry;
use crate::board::sprite::{Palette, Sprite};
use crate::figure::canvas::Point;

/// The width of a cell, in the units of a figure.
const CELL: f64 = 30.0;

/// The board's outline, which is the same in every position, at each level of zoom. No value on the
/// page is further from 0 than `largest`.
pub(super) fn levels(view: &View, largest: u32) -> Vec<Value> {
    let geometry = Geometry::of(view);
    if matches!(view.layout, Layout::Graph { .. }) {
        return map::levels(view, &geometry, largest);
    }
    let least = geometry.bounds.0;
    let locate = |&(x, y): &Point| (CELL * (x - least.0), CELL * (y - least.1));
    let located = |points: &[Point]| points.iter().map(locate).collect::<Vec<_>>();
    let (across, down) = geometry.size();
    let discs = geometry.centres.iter().map(|centre| (locate(centre), CELL * geometry.radius));
    vec![json!({
        "size": (CELL * across, CELL * down),
        "leastPixels": 22.0 * across,
        "discs": discs.collect::<Vec<_>>(),
        "corners": geometry.corners,
        "dressing": geometry.dressing.located(&|point| locate(&point)),
        "borders": geometry.borders.iter().map(|(owner, line)| (owner, located(line))).collect::<Vec<_>>(),
        "texts": geometry.labels.iter().map(|label| (locate(&label.at), &label.text)).collect::<Vec<_>>(),
    })]
}

/// Where moves name a column or a row, the one that each place lies in.
pub(super) fn lanes(view: &View) -> Option<Vec<i64>> {
    let is_column = view.moves_by? == Lane::Column;
    let lane = |place: usize| match &view.layout {
        Layout::Squares { columns, .. } | Layout::Hexagons { columns, .. } => {
            Some(if is_column { place % columns.len() } else { place / columns.len() } as i64)
        }
        Layout::Graph { points, .. } => {
            points.get(place).map(|&(x, y)| if is_column { x } else { y } as i64)
        }
        _ => None,
    };
    (0..view.places.len()).map(lane).collect()
}

/// How to draw each of `looks`, and how to introduce the players.
pub(super) fn cast(view: &View, looks: &[Place]) -> Value {
    let palette = Palette { view, is_lettered: looks.iter().any(|look| look.territory.is_some()) };
    let corners = match view.layout {
        Layout::Graph { .. } => Vec::new(),
        _ => Geometry::of(view).corners,
    };
    let look = |look: &Place| {
        json!({
            "owner": look.owner,
            "territory": look.territory,
            "isMissing": look.token == Token::Missing,
            "sprite": Sprite::new(look, palette, &corners, false),
        })
    };
    let side = |player: Player| {
        let own = view.sides.get(player.index());
        let token = looks.iter().find(|look| look.owner == Some(player)).map(|look| look.token);
        let mut sample = Place::new(String::new(), Some(player));
        sample.token = token.unwrap_or_default();
        let choice = match sample.token {
            _ if view.layout == Layout::Pits => ["bottom row, right store", "top row, left store"],
            Token::CrossOrNought => ["crosses", "noughts"],
            Token::Wedge => ["pointing up", "pointing down"],
            _ if own.is_some_and(|side| side.colour.is_some()) => ["", ""],
            _ if palette.is_lettered => ["purple", "green"],
            _ => ["black", "white"],
        };
        json!({
            "name": view.side_name(player),
            "pieces": choice[player.index()],
            "goal": own.and_then(|side| side.goal.as_ref()),
            "sprite": Sprite::new(&sample, palette, &corners, false),
            "stone": palette.stone(player),
            "territory": palette.territory(player),
        })
    };
    json!({
        "looks": looks.iter().map(look).collect::<Vec<_>>(),
        "sides": ([Player::FIRST, Player::SECOND].map(side)),
        "colours": {
            "empty": Colour::EMPTY,
            "shade": Colour::SHADE,
            "line": Colour::HIGHLIGHT,
            "win": Colour::diverging(0.1),
            "draw": Colour::DRAW,
            "loss": Colour::diverging(-0.6),
        },
    })
}
