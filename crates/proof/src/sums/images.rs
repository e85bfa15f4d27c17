//! The least image of a region under the shifts, turns and reflections that keep the moves.

use std::rc::Rc;

use plyscope_core::local::{Description, Fact, Moves, Rewrite};
use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::Region;

/// The image of each cell, if it has one on the board.
pub(super) type Map = Rc<[Option<u16>]>;

/// Whether to transpose, then a sign and an offset for the row, and for the column.
type Motion = (bool, [(isize, isize); 2]);

pub(super) struct Images {
    rows: usize,
    columns: usize,
    moves: [Vec<Rewrite>; 2],
    /// The identity, and those of the description's symmetries that keep the moves.
    whole: Vec<Map>,
    /// Each that was tried, with its map if that keeps the moves.
    motions: FxHashMap<Motion, Option<Map>>,
}

impl Images {
    pub(super) fn new(local: &Description) -> Self {
        let moves = match &local.moves {
            Moves::Rewrites(moves) => moves.clone(),
            // All that groups depend on is which cells touch.
            Moves::Liberties { neighbours, .. } => {
                let touch = |pair: &[u16; 2]| Rewrite {
                    needs: pair.map(|cell| Fact { cell, plane: 0 }).into(),
                    ..Rewrite::default()
                };
                [neighbours.iter().map(touch).collect(), Vec::new()]
            }
        };
        let Description { rows, columns, .. } = *local;
        let identity = (0..rows * columns).collect();
        let whole = [&identity].into_iter().chain(&local.symmetries);
        let whole = whole.map(|map| map.iter().map(|&cell| Some(cell as u16)).collect());
        let whole = whole.filter(|map| keeps(&moves, map, rows * columns)).collect();
        Self { rows, columns, moves, whole, motions: FxHashMap::default() }
    }

    /// The image, and the map that gives it.
    pub(super) fn least(&mut self, region: &[u8]) -> (Region, Map) {
        let cells: Vec<usize> = (0..region.len()).filter(|&cell| region[cell] != 0).collect();
        let extent = |of: &dyn Fn(usize) -> usize| {
            let all = cells.iter().map(|&cell| of(cell) as isize);
            (all.clone().min().unwrap_or(0), all.max().unwrap_or(0))
        };
        let [rows, columns] =
            [extent(&|cell| cell / self.columns), extent(&|cell| cell % self.columns)];
        let mut maps = Vec::with_capacity(8);
        for index in 0..8 {
            let (transposes, reverses) = (index & 4 != 0, [index & 1 != 0, index & 2 != 0]);
            let extents = if transposes { [columns, rows] } else { [rows, columns] };
            let to_corner = [0, 1].map(|axis| match reverses[axis] {
                true => (-1, extents[axis].1),
                false => (1, -extents[axis].0),
            });
            maps.extend(self.map((transposes, to_corner)));
        }
        // Where every motion to the corner keeps the moves, the board's own symmetries add nothing.
        let whole = if maps.len() == 8 { &self.whole[..1] } else { &self.whole };
        let mut least: Option<(Region, &Map)> = None;
        for map in maps.iter().chain(whole) {
            let last = cells.iter().try_fold(0, |last, &cell| Some(map[cell]?.max(last)));
            let Some(length) = last.map(|last| usize::from(last) + 1) else { continue };
            if least.as_ref().is_some_and(|least| least.0.len() < length) {
                continue;
            }
            let mut image = vec![0; length];
            for &cell in &cells {
                image[usize::from(map[cell].unwrap_or(0))] = region[cell];
            }
            if least.as_ref().is_none_or(|least| (length, &image) < (least.0.len(), &least.0)) {
                least = Some((image, map));
            }
        }
        let (image, map) = least.expect("the identity keeps the moves");
        (image, map.clone())
    }

    fn map(&mut self, motion @ (transposes, axes): Motion) -> Option<Map> {
        let Self { rows, columns, .. } = *self;
        let image = |cell: usize| {
            let place = [cell / columns, cell % columns];
            let [row, column] = [0, 1].map(|axis| {
                let (sign, offset) = axes[axis];
                usize::try_from(sign * place[axis ^ usize::from(transposes)] as isize + offset).ok()
            });
            let (row, column) = (row?, column?);
            (row < rows && column < columns).then(|| (row * columns + column) as u16)
        };
        let find = || {
            let map: Map = (0..rows * columns).map(image).collect();
            keeps(&self.moves, &map, rows * columns).then_some(map)
        };
        self.motions.entry(motion).or_insert_with(find).clone()
    }
}

/// Whether a map is one to one, and takes each player's moves among the cells that it maps to just
/// that player's moves among their images.
fn keeps(moves: &[Vec<Rewrite>; 2], map: &Map, cells: usize) -> bool {
    let mut range = vec![None; cells];
    let mut is_new = |&image: &u16| {
        range.get_mut(usize::from(image)).is_some_and(|slot| slot.replace(image).is_none())
    };
    map.len() == cells
        && map.iter().flatten().all(&mut is_new)
        && moves.iter().all(|moves| mapped(moves, map) == mapped(moves, &range))
}

/// The images of the moves that need only cells which have one.
fn mapped(moves: &[Rewrite], map: &[Option<u16>]) -> FxHashSet<[Vec<(u16, u8)>; 3]> {
    let image = |fact: &Fact| Some((map[usize::from(fact.cell)]?, fact.plane));
    let images = |facts: &Vec<Fact>| {
        let mut images: Vec<_> = facts.iter().filter_map(image).collect();
        images.sort_unstable();
        images
    };
    let within = moves.iter().filter(|it| it.needs.iter().all(|need| image(need).is_some()));
    within.map(|it| [&it.needs, &it.deletes, &it.adds].map(images)).collect()
}
