//! Numbers the positions of one [`Signature`] by arithmetic.
//!
//! The cells with the same contents are a group. One group leads: a symmetry is chosen that takes
//! it to the first set of its class. Each other group is then ranked among the cells that are left.
//!
//! ```text
//!  index = (class of the lead * choices of group 2 + rank of group 2) * choices of group 3 + ...
//! ```
//!
//! Where several symmetries serve, the least index counts, and the others stand for no position.

use std::sync::Arc;

use plyscope_core::bits::Bits;
use plyscope_core::loopy::{PLANES, Placement};
use plyscope_core::symmetry::BitMap;
use plyscope_core::{Error, Monitor, Result};

use super::board::{Board, Orbits, Tables};
use super::kernel::{Kernel, Plain};
use super::signature::{CONTENTS, Planes, Selector, Signature};

/// More positions than any memory holds, and few enough that sums of them do not overflow.
const MAX_POSITIONS: u64 = 1 << 40;
/// The lead is the group with the most choices, of those whose table stays in the processor's cache.
const CACHED_CHOICES: u64 = 1 << 17;
const MAX_LEAD_CHOICES: u64 = 1 << 22;

struct Group {
    selector: Selector,
    count: usize,
    /// The cells that the groups before it leave.
    room: usize,
    choices: usize,
    /// Each choice by its rank, unless they are too many or the group leads.
    subsets: Option<Arc<[u64]>>,
}

pub(super) struct Layer {
    pub signature: Signature,
    /// How many indices there are.
    pub size: usize,
    /// How many of them each class of the lead has, or all without a lead.
    class_size: usize,
    /// Its positions' [`tally`].
    pub tally: u64,
    /// With symmetries, the first leads.
    groups: Vec<Group>,
    orbits: Option<Arc<Orbits>>,
}

/// The flags of a placement and the size of each plane, a byte each. It tells most layers apart.
#[inline(always)]
pub(super) fn tally<K: Kernel>(_: K, placement: &Placement, sides_play_alike: bool) -> u64 {
    let side = if sides_play_alike { 0 } else { placement.to_move.0 };
    let flags = u64::from(side << 1 | u8::from(placement.extra_turn));
    let append = |tally: u64, plane: &u64| tally << 8 | u64::from(plane.count_ones());
    let [mine, theirs, rest @ ..] = &placement.planes;
    match K::STONES {
        // What is no stone then has a tally that no layer has.
        true if rest.iter().fold(mine & theirs, |all, plane| all | plane) != 0 => u64::MAX,
        true => append(append(flags, mine), theirs) << (8 * rest.len()),
        false => placement.planes.iter().fold(flags, append),
    }
}

impl Layer {
    pub fn new(
        board: &Board,
        signature: Signature,
        tables: &mut Tables,
        monitor: &Monitor,
    ) -> Result<Self> {
        let too_large = || Error::limit("a layer has too many positions to number");
        let cells = board.cells.count();
        let count = |contents: usize| usize::from(signature.counts[contents]);
        let mut order: Vec<usize> = (1..CONTENTS).filter(|&contents| count(contents) > 0).collect();
        let merit = |&place: &usize| match board.choose(cells, count(order[place])) {
            choices @ ..=CACHED_CHOICES => choices as i64,
            choices => -(choices as i64),
        };
        // A group of few choices leaves many positions symmetric, so it leads only as a last resort.
        let is_apt = |place: &usize| {
            merit(place) >= 1000 || (-(MAX_LEAD_CHOICES as i64)..0).contains(&merit(place))
        };
        let lead = (0..order.len()).max_by_key(|place| (is_apt(place), merit(place)));
        let lead = lead.filter(|_| board.symmetries.len() > 1);
        order[..lead.map_or(0, |lead| lead + 1)].rotate_right(lead.is_some().into());

        let (mut groups, mut room, mut size) = (Vec::<Group>::new(), cells, 1_u64);
        for contents in order {
            let (count, selector) = (count(contents), Selector::new(contents));
            let choices = board.choose(room, count);
            size = size
                .checked_mul(choices)
                .filter(|size| (1..=MAX_POSITIONS).contains(size))
                .ok_or_else(too_large)?;
            let is_listed = choices <= CACHED_CHOICES && (lead.is_none() || !groups.is_empty());
            let choices = choices as usize;
            let list = || (0..choices).map(|rank| board.unrank(rank, room, count)).collect();
            let subsets = is_listed
                .then(|| Arc::clone(tables.subsets.entry((room, count)).or_insert_with(list)));
            groups.push(Group { selector, count, room, choices, subsets });
            room -= count;
        }
        let mut layer = Self {
            signature,
            size: size as usize,
            class_size: size as usize,
            tally: 0,
            groups,
            orbits: None,
        };
        if lead.is_some() {
            let Group { count, choices, .. } = layer.groups[0];
            if choices as u64 > MAX_LEAD_CHOICES {
                return Err(too_large());
            }
            let table = match tables.orbits.get(&count) {
                Some(table) => Arc::clone(table),
                None => Arc::new(board.orbits(count, monitor)?),
            };
            layer.class_size /= choices;
            layer.size = layer.class_size * table.sets.len();
            tables.orbits.insert(count, Arc::clone(&table));
            layer.orbits = Some(table);
        }
        let first = layer.placement(Plain, board, 0);
        layer.tally = tally(Plain, &first, board.sides_play_alike);
        Ok(layer)
    }

    pub fn has_only_stones(&self) -> bool {
        self.signature.counts[3..].iter().all(|&count| count == 0)
    }

    /// Whether it holds a placement with this [`tally`].
    #[inline(always)]
    pub fn holds<K: Kernel>(&self, kernel: K, placement: &Placement, tally: u64) -> bool {
        let fits =
            |group: &Group| group.selector.select(kernel, &placement.planes).count() == group.count;
        tally == self.tally
            && placement.counters == self.signature.counters
            && (K::STONES || self.groups.iter().all(fits))
    }

    /// The index of a position that it holds, which is the same for its images.
    #[inline(always)]
    pub fn index<K: Kernel>(&self, kernel: K, board: &Board, planes: &Planes) -> usize {
        let Some(orbits) = &self.orbits else {
            return ranked(kernel, board, &self.groups, planes, None, 0, board.cells);
        };
        let (lead, rest) = (&self.groups[0], &self.groups[1..]);
        let places = kernel.gather(lead.selector.select(kernel, planes), board.cells);
        let entry = orbits.entries[board.rank(places, lead.room)];
        let class = (entry >> Orbits::CLASS_SHIFT) as usize;
        let map = &board.symmetries[(entry & Orbits::SYMMETRY) as usize];
        let free = board.cells ^ orbits.sets[class];
        let mut index = ranked(kernel, board, rest, planes, Some(map), class, free);
        if entry & Orbits::IS_SYMMETRIC != 0 {
            let image = match K::STONES {
                true => [map.apply(planes[0]), map.apply(planes[1]), 0, 0, 0],
                false => planes.map(|plane| map.apply(plane)),
            };
            for fixing in orbits.stabilisers[class].cells() {
                let map = Some(&board.symmetries[fixing]);
                index = index.min(ranked(kernel, board, rest, &image, map, class, free));
            }
        }
        index
    }

    /// The placement that an index stands for, or an image of another index's.
    #[inline(always)]
    pub fn placement(&self, kernel: impl Kernel, board: &Board, mut index: usize) -> Placement {
        let rest = &self.groups[usize::from(self.orbits.is_some())..];
        let (mut planes, mut free) = ([0; PLANES], board.cells);
        let mut weight = self.class_size;
        if let Some(orbits) = &self.orbits {
            let cells = orbits.sets[index / weight];
            self.groups[0].selector.fill(kernel, &mut planes, cells);
            free ^= cells;
            index %= weight;
        }
        for (place, group) in rest.iter().enumerate() {
            let mut rank = index;
            if place + 1 < rest.len() {
                weight /= group.choices;
                (rank, index) = (index / weight, index % weight);
            }
            let places = match &group.subsets {
                Some(subsets) => subsets[rank],
                None => board.unrank(rank, group.room, group.count),
            };
            let cells = kernel.scatter(places, free);
            group.selector.fill(kernel, &mut planes, cells);
            free ^= cells;
        }
        let Signature { counters, to_move, extra_turn, .. } = self.signature;
        Placement { planes, counters, to_move, extra_turn }
    }

    /// Whether the [`placement`](Self::placement) of an index is its own image under some symmetry,
    /// or `None` if a lesser index stands for it.
    #[inline(always)]
    pub fn is_symmetric(
        &self,
        kernel: impl Kernel,
        board: &Board,
        index: usize,
        planes: &Planes,
    ) -> Option<bool> {
        let Some(orbits) = &self.orbits else { return Some(self.groups.is_empty()) };
        let class = index / self.class_size;
        let mut is_symmetric = false;
        for fixing in orbits.stabilisers[class].cells() {
            let (map, free) = (Some(&board.symmetries[fixing]), board.cells ^ orbits.sets[class]);
            let other = ranked(kernel, board, &self.groups[1..], planes, map, class, free);
            if other < index {
                return None;
            }
            is_symmetric |= other == index;
        }
        Some(is_symmetric)
    }
}

/// Appends to `index` the rank of each group's image among the `free` cells.
#[inline(always)]
fn ranked(
    kernel: impl Kernel,
    board: &Board,
    groups: &[Group],
    planes: &Planes,
    map: Option<&BitMap<u64>>,
    mut index: usize,
    mut free: u64,
) -> usize {
    for group in groups {
        let cells = group.selector.select(kernel, planes);
        let cells = match map {
            Some(map) => map.apply(cells),
            None => cells,
        };
        index = index * group.choices + board.rank(kernel.gather(cells, free), group.room);
        free ^= cells;
    }
    index
}
