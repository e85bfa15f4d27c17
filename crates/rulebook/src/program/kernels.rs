//! Operations on fixed sets of cells, for compiling.

use std::collections::{BTreeMap, BTreeSet};

use plyscope_core::bits::{Bits, Wide};

use crate::board::{Direction, Directions};
use crate::model::terms::Op;

/// The cells that a step leaves, for each distance in bits that it carries them.
pub(crate) fn shifts<'a>(ways: impl IntoIterator<Item = &'a Direction>) -> BTreeMap<i32, Wide> {
    let mut shifts = BTreeMap::<i32, Wide>::new();
    for &(from, to) in ways.into_iter().flat_map(|way| way.0.iter()) {
        let sources = shifts.entry(to as i32 - from as i32).or_default();
        *sources = *sources | Wide::bit(from);
    }
    shifts
}

/// For each shape among some sets, as the distances of its cells from the lowest, where that cell
/// may be.
pub(super) fn shapes(sets: &BTreeSet<Wide>) -> BTreeMap<Vec<i32>, Wide> {
    let mut shapes = BTreeMap::<Vec<i32>, Wide>::new();
    for set in sets {
        let Some(lowest) = set.cells().next() else { continue };
        let offsets = set.cells().map(|cell| (cell - lowest) as i32).collect();
        let anchors = shapes.entry(offsets).or_default();
        *anchors = *anchors | Wide::bit(lowest);
    }
    shapes
}

fn step<'a>(from: Wide, ways: impl IntoIterator<Item = &'a Direction>) -> Wide {
    let next = |way: &'a Direction| from.cells().filter_map(|cell| way.next(cell));
    Wide::from_cells(ways.into_iter().flat_map(next))
}

/// The cells of `start`, and all that `grow` leads to from them.
fn closure(start: Wide, grow: impl Fn(Wide) -> Wide) -> Wide {
    let mut reached = start;
    let mut front = start;
    while front.any() {
        front = grow(front) & !reached;
        reached = reached | front;
    }
    reached
}

fn flood(seeds: Wide, within: Wide, ways: &Directions) -> Wide {
    closure(seeds & within, |front| step(front, ways) & within)
}

fn group_sizes(mut left: Wide, ways: &Directions) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let group = flood(Wide::bit(left.cells().next()?), left, ways);
        left = left ^ group;
        Some(group.count() as i32)
    })
}

fn union(sets: impl Iterator<Item = Wide>) -> Wide {
    sets.fold(Wide::EMPTY, |all, set| all | set)
}

/// The result of an operation on fixed operands, as a set or as a number. Arithmetic saturates, and
/// division by zero gives zero.
pub(crate) fn fold(op: &Op, board: Wide, sets: [Wide; 3], [a, b, c]: [i32; 3]) -> (Wide, i32) {
    let [first, second, _] = sets;
    let set = |cells: Wide| (cells, 0);
    let truth = |holds: bool| set(if holds { board } else { Wide::EMPTY });
    let number = |number: i32| (Wide::EMPTY, number);
    match op {
        Op::And => set(first & second),
        Op::Or => set(first | second),
        Op::Xor => set(first ^ second),
        Op::Without => set(first & !second),
        Op::Any => truth(first.any()),
        Op::Step(ways) => set(step(first, &**ways)),
        Op::Steps(ways) => set(match usize::try_from(b) {
            Ok(count @ ..=Wide::CAPACITY) => (0..count).fold(first, |at, _| step(at, &**ways)),
            _ => Wide::EMPTY,
        }),
        Op::Ray(ways) => {
            let ray = |way| closure(step(first, [way]), |front| step(front & second, [way]));
            set(union(ways.iter().map(ray)))
        }
        Op::Flood(ways) => set(flood(first, second, ways)),
        Op::Match(sets) => set(union(sets.iter().copied().filter(|&set| set & first == set))),
        Op::Less => truth(a < b),
        Op::Equal => truth(a == b),
        Op::Count => number(first.count() as i32),
        Op::Groups(ways) => number(group_sizes(first, ways).count() as i32),
        Op::Largest(ways) => number(group_sizes(first, ways).max().unwrap_or(0)),
        Op::Add => number(a.saturating_add(b)),
        Op::Subtract => number(a.saturating_sub(b)),
        Op::Multiply => number(a.saturating_mul(b)),
        Op::Divide => number(a.checked_div_euclid(b).unwrap_or(0)),
        Op::Remainder => number(a.checked_rem_euclid(b).unwrap_or(0)),
        Op::Choose => number(if first.any() { b } else { c }),
        Op::Seeds(_) => unreachable!("seeds are neither a set nor a number"),
    }
}
