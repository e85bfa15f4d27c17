//! Names beside points. A name never covers another, nor a point.

use std::f64::consts::TAU;

use super::canvas::{Canvas, Point, Rect};
use super::text::{LEADING, SMALL, Type, widest};
use crate::Colour;

/// The directions to try, in sixteenths of a turn from the right, the most usual first.
const DIRECTIONS: [u8; 16] = [0, 8, 12, 4, 14, 10, 2, 6, 15, 1, 9, 7, 13, 11, 3, 5];
/// How far past the point's edge a name may go. All but the nearest get a line to their point.
const REACHES: [f64; 8] = [1.0, 7.0, 13.0, 21.0, 32.0, 46.0, 64.0, 88.0];
/// A name this close to another point might be taken for that point's.
pub(crate) const CONFUSING_GAP: f64 = 3.0;
/// The cost of leaving a name out, in points of reach.
const NO_ROOM: f64 = 500.0;
/// A round weighs each pair of names, and there are rounds for about this many pairs.
const WORK: usize = 30_000;
const MOST_ROUNDS: usize = 16;

/// A centre and a radius.
pub(crate) type Disc = (Point, f64);

/// What names must keep within, must keep off, and should keep off.
pub(crate) struct Surroundings {
    pub bounds: Rect,
    pub discs: Vec<Disc>,
    pub lines: Vec<[Point; 2]>,
    /// The cost, in points of reach, of lying so near another point as to seem its name.
    pub confusion: f64,
}

pub(crate) struct Label {
    /// Which of the names it is.
    pub index: usize,
    pub lines: Vec<String>,
    pub area: Rect,
    pub leader: Option<[Point; 2]>,
}

/// A place for each name, or `None` where there is no room.
///
/// Names choose in turn, and those that fared worst choose sooner in the next round. This is
/// "squeaky wheel" optimisation (Joslin and Clements, 1999).
pub(crate) fn place(names: &[(Disc, Vec<String>)], around: &Surroundings) -> Vec<Option<Label>> {
    let mut order: Vec<(usize, f64)> = (0..names.len()).map(|index| (index, 0.0)).collect();
    let mut best = (f64::INFINITY, Vec::new());
    for _ in 0..(WORK / names.len().max(1).pow(2)).clamp(1, MOST_ROUNDS) {
        let (mut labels, mut total, mut worst) = (Vec::new(), 0.0, 0.0);
        for (index, blame) in &mut order {
            let (cost, label) = choose(*index, &names[*index], &labels, around).unzip();
            let cost = cost.unwrap_or(NO_ROOM);
            (*blame, total, worst) = (*blame + cost, total + cost, cost.max(worst));
            labels.push(label);
        }
        if total < best.0 {
            best = (total, labels);
        }
        if worst < REACHES[2] {
            break;
        }
        order.sort_by(|a, b| b.1.total_cmp(&a.1));
    }
    best.1
}

/// The best place that `labels` leave for a name, and its cost.
fn choose(
    index: usize,
    (disc, lines): &(Disc, Vec<String>),
    labels: &[Option<Label>],
    around: &Surroundings,
) -> Option<(f64, Label)> {
    let size = (widest(lines, SMALL) + 1.5, LEADING * SMALL * lines.len() as f64);
    let mut best: Option<(f64, Rect, Option<[Point; 2]>)> = None;
    for (reach, direction) in REACHES.iter().flat_map(|&far| DIRECTIONS.map(|way| (far, way))) {
        if best.is_some_and(|best| best.0 <= reach) {
            break;
        }
        let (area, leader) = candidate(*disc, size, reach, direction);
        let cost = cost(area, leader, disc.0, labels, around).map(|cost| cost + reach);
        if let Some(cost) = cost.filter(|&cost| best.is_none_or(|best| cost < best.0)) {
            best = Some((cost, area, leader));
        }
    }
    best.map(|(cost, area, leader)| (cost, Label { index, lines: lines.clone(), area, leader }))
}

fn candidate(
    ((x, y), radius): Disc,
    (width, height): Point,
    reach: f64,
    direction: u8,
) -> (Rect, Option<[Point; 2]>) {
    let (down, across) = (TAU * f64::from(direction) / 16.0).sin_cos();
    let along = |distance: f64| (x + across * distance, y + down * distance);
    let end = along(radius + reach);
    // The name touches `end` with the middle of a side, or with a corner.
    let side = |share: f64| if share.abs() < 0.1 { 0.0 } else { share.signum() / 2.0 };
    let centre = (end.0 + side(across) * width, end.1 + side(down) * height);
    (Rect::around(centre, width, height), (reach > REACHES[0]).then_some([along(radius), end]))
}

/// How ill a name of the point `own` would read in `area`, in points of reach, if it may go there.
fn cost(
    area: Rect,
    leader: Option<[Point; 2]>,
    own: Point,
    labels: &[Option<Label>],
    around: &Surroundings,
) -> Option<f64> {
    let leads_through = |rect: Rect| f64::from(leader.is_some_and(|line| rect.is_crossed_by(line)));
    let mut cost = around.bounds.holds(area).then_some(0.0)?;
    for other in labels.iter().flatten() {
        if other.area.meets(area) {
            return None;
        }
        let is_struck = other.leader.is_some_and(|line| area.is_crossed_by(line));
        cost += 100.0 * (leads_through(other.area) + f64::from(is_struck));
    }
    for &(centre, radius) in around.discs.iter().filter(|disc| disc.0 != own) {
        let gap = area.distance(centre) - radius;
        if gap < 0.3 {
            return None;
        }
        cost += if gap < CONFUSING_GAP { around.confusion } else { 0.0 };
        cost += 30.0 * leads_through(Rect::around(centre, 1.6 * radius, 1.6 * radius));
    }
    let crossings = around.lines.iter().filter(|&&line| area.is_crossed_by(line)).count();
    Some(cost + 2.5 * crossings.min(4) as f64)
}

pub(crate) fn draw(canvas: &Canvas<'_>, labels: &[Option<Label>]) {
    if labels.iter().any(Option::is_none) {
        canvas.left_out();
    }
    for leader in labels.iter().flatten().filter_map(|label| label.leader) {
        canvas.line(&leader, Colour::INK, 0.3);
    }
    for Label { lines, area, .. } in labels.iter().flatten() {
        canvas.fill(&area.inset(0.3, 0.8, 0.3, 0.6).corners(), Colour::WHITE);
        canvas.lines(lines, (area.centre().0, area.top), Type::centred(SMALL));
    }
}
