//! Thermographs: the stops of a game as it is cooled by a tax on every move.

use std::rc::Rc;

use plyscope_core::Result;
use rustc_hash::FxHashMap;

use super::{Form, Forms, Side, too_fine};
use crate::Dyadic;

/// A game's stops at every temperature from zero up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thermograph {
    /// Where the walls meet in the mast. That of a number with denominator d is -1/d.
    pub temperature: Dyadic,
    /// Where the mast stands.
    pub mean: Dyadic,
    /// The corners of the left and the right wall as (temperature, value), from temperature zero
    /// to the foot of the mast.
    pub walls: [Vec<(Dyadic, Dyadic)>; 2],
}

/// A straight piece, which goes on to where the next begins.
#[derive(Clone, Copy, Debug)]
struct Piece {
    from: Dyadic,
    value: Dyadic,
    slope: i64,
}

/// A wall as its player sees it, so the right one is negated. Its slopes are -1 and 0.
type Wall = Vec<Piece>;

/// The piece of `wall` that begins at `from`.
fn piece_at(wall: &Wall, from: Dyadic) -> Piece {
    let piece = wall[wall.partition_point(|piece| piece.from <= from) - 1];
    Piece { from, value: piece.value + (from - piece.from).times(piece.slope), slope: piece.slope }
}

/// Both walls cut at the corners of either, each pair with where it ends.
fn side_by_side(a: &Wall, b: &Wall) -> Vec<(Piece, Piece, Option<Dyadic>)> {
    let mut corners: Vec<Dyadic> = a.iter().chain(b).map(|piece| piece.from).collect();
    corners.sort_unstable();
    corners.dedup();
    let pair = |(index, &from)| {
        (piece_at(a, from), piece_at(b, from), corners.get(index + 1_usize).copied())
    };
    corners.iter().enumerate().map(pair).collect()
}

fn greater(a: &Wall, b: &Wall) -> Wall {
    let mut wall = Wall::new();
    for (a, b, end) in side_by_side(a, b) {
        let (high, low) = if (a.value, a.slope) >= (b.value, b.slope) { (a, b) } else { (b, a) };
        wall.push(high);
        let crossing = high.from + (high.value - low.value);
        if high.slope < low.slope && end.is_none_or(|end| crossing < end) {
            wall.push(Piece { from: crossing, ..low });
        }
    }
    wall.dedup_by_key(|piece| piece.slope);
    wall
}

impl Forms {
    /// The thermograph, with the temperature and the mean.
    pub fn thermograph(&self, form: Form) -> Result<Thermograph> {
        let (temperature, walls) = &*self.walls(form, &mut FxHashMap::default())?;
        let corners = |side: usize| {
            let below = walls[side].iter().take_while(|piece| piece.from < *temperature).copied();
            let foot = piece_at(&walls[side], Dyadic::ZERO.max(*temperature));
            below
                .chain([foot])
                .map(|piece| (piece.from, piece.value.times([1, -1][side])))
                .collect()
        };
        let mean = piece_at(&walls[0], Dyadic::ZERO.max(*temperature)).value;
        Ok(Thermograph { temperature: *temperature, mean, walls: [0, 1].map(corners) })
    }

    fn walls(
        &self,
        form: Form,
        known: &mut FxHashMap<Form, Rc<(Dyadic, [Wall; 2])>>,
    ) -> Result<Rc<(Dyadic, [Wall; 2])>> {
        if let Some(number) = self.as_number(form) {
            let mast = |value| vec![Piece { from: Dyadic::ZERO, value, slope: 0 }];
            return Ok((-number.grain(), [mast(number), mast(-number)]).into());
        }
        if let Some(walls) = known.get(&form) {
            return Ok(walls.clone());
        }
        let mut walls = [Wall::new(), Wall::new()];
        for side in Side::BOTH {
            for &option in self.kept(form, side) {
                let taxed = |piece: &Piece| Piece {
                    value: -piece.value - piece.from,
                    slope: -piece.slope - 1,
                    ..*piece
                };
                let wall =
                    self.walls(option, known)?.1[side.other() as usize].iter().map(taxed).collect();
                let best = &mut walls[side as usize];
                *best = if best.is_empty() { wall } else { greater(best, &wall) };
            }
        }
        let mut temperature = Dyadic::ZERO;
        for (left, right, end) in side_by_side(&walls[0], &walls[1]) {
            let gap = left.value + right.value;
            temperature = match left.slope + right.slope {
                _ if gap == Dyadic::ZERO => left.from,
                0 => continue,
                -1 => left.from + gap,
                _ => left.from + gap.half().ok_or_else(too_fine)?,
            };
            if end.is_none_or(|end| temperature <= end) {
                break;
            }
        }
        for wall in &mut walls {
            let mast = Piece { slope: 0, ..piece_at(wall, temperature) };
            wall.retain(|piece| piece.from < temperature);
            wall.push(mast);
        }
        Ok(known.entry(form).or_insert((temperature, walls).into()).clone())
    }
}
