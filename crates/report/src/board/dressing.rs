//! The lines and dots that a view's [`Hints`](plyscope_core::view::Hints) add to a grid.

use std::collections::BTreeMap;

use plyscope_core::view::{Lane, Token, View};
use serde::Serialize;

use crate::figure::canvas::Point;

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Dressing {
    /// Whether places have no outline, and no ground unless they are coloured.
    pub is_bare: bool,
    /// Thin lines and dots, under the places.
    pub lines: Vec<[Point; 2]>,
    pub dots: Vec<Point>,
    /// Heavy lines round the regions, over the places.
    pub outlines: Vec<[Point; 2]>,
    pub shaded: Vec<usize>,
}

impl Dressing {
    /// `corners` are those of a place about its centre.
    pub fn new(view: &View, centres: &[Point], corners: &[Point]) -> Self {
        let hints = &view.hints;
        let is_bare = hints.on_points || !hints.walls.is_empty();
        let mut dressing = Self { is_bare, ..Self::default() };
        let sides = |place: usize| {
            let (x, y) = centres[place];
            let corner = move |at: usize| corners[at % corners.len()];
            (0..corners.len())
                .map(move |at| [at, at + 1].map(|at| (x + corner(at).0, y + corner(at).1)))
        };
        // Each side, by its middle, with the places that it bounds.
        let bounded = |places: &mut dyn Iterator<Item = usize>| {
            let mut bounded = BTreeMap::<_, ([Point; 2], Vec<usize>)>::new();
            for place in places {
                for side @ [a, b] in sides(place) {
                    let middle = [a.0 + b.0, a.1 + b.1].map(|sum| (8.0 * sum).round() as i64);
                    bounded.entry(middle).or_insert((side, Vec::new())).1.push(place);
                }
            }
            bounded.into_values()
        };
        for region in &hints.regions {
            let outer = bounded(&mut region.iter().copied()).filter(|side| side.1.len() == 1);
            dressing.outlines.extend(outer.map(|side| side.0));
        }
        for &(place, lane) in &hints.walls {
            let (x, y) = centres[place];
            let ends =
                [-1.0, 1.0].map(|way| if lane == Lane::Row { (x + way, y) } else { (x, y + way) });
            dressing.lines.push(ends);
            dressing.dots.extend(ends);
        }
        if hints.on_points {
            let mut present =
                (0..centres.len()).filter(|&at| view.places[at].token != Token::Missing);
            let shared = bounded(&mut present).filter(|side| side.1.len() == 2);
            dressing.lines.extend(shared.map(|(_, places)| [0, 1].map(|at| centres[places[at]])));
            dressing.dots.extend(hints.marked.iter().map(|&place| centres[place]));
        } else {
            dressing.shaded.clone_from(&hints.marked);
        }
        dressing
    }

    /// The same, with each point where `locate` puts it.
    pub fn located(&self, locate: &dyn Fn(Point) -> Point) -> Self {
        let lines = |lines: &[[Point; 2]]| lines.iter().map(|ends| ends.map(locate)).collect();
        Self {
            lines: lines(&self.lines),
            dots: self.dots.iter().copied().map(locate).collect(),
            outlines: lines(&self.outlines),
            ..self.clone()
        }
    }
}
