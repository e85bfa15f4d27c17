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

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use plyscope_core::bits::Bits;
use plyscope_core::loopy::{PLANES, Placement};
use plyscope_core::{Error, Monitor, Result};

use super::board::{Board, Orbits, Symmetry, Tables};
use super::kernel::{Kernel, Plain};
use super::signature::{CONTENTS, Planes, Selector, Signature};

/// More positions than any memory holds, and few enough that sums of them do not overflow.
const MAX_POSITIONS: u64 = 1 << 40;
const LEAD_CHOICES: Range<u64> = 1000..1 << 22;
/// A list of so many sets stays in the processor's cache.
const LISTED_CHOICES: u64 = 1 << 17;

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
    /// The contents of each group, which decide the numbering.
    pub order: Vec<u8>,
    /// With symmetries, the first leads.
    groups: Vec<Group>,
    orbits: Option<Arc<Orbits>>,
}

/// What a position's lead tells of its index. It serves every position with the same lead.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    lead: Selector,
    cells: u64,
    class: usize,
    symmetry: &'a Symmetry,
    /// The other symmetries that serve, after that one.
    stabiliser: u64,
    /// The cells that the lead's image leaves, and the groups that share them.
    free: u64,
    rest: &'a [Group],
}

impl Row<'_> {
    #[inline(always)]
    pub fn serves(&self, kernel: impl Kernel, planes: &Planes) -> bool {
        self.lead.select(kernel, planes) == self.cells
    }

    #[inline(always)]
    pub fn index<K: Kernel>(&self, kernel: K, board: &Board, planes: &Planes) -> usize {
        let mut index = self.ranked(kernel, board, planes, self.symmetry);
        if self.stabiliser != 0 {
            let image = |plane| self.symmetry.apply(plane, board.cells);
            let image = match K::STONES {
                true => [image(planes[0]), image(planes[1]), 0, 0, 0],
                false => planes.map(image),
            };
            for fixing in self.stabiliser.cells() {
                index = index.min(self.ranked(kernel, board, &image, &board.symmetries[fixing]));
            }
        }
        index
    }

    /// The class, and then the rank of each other group's image among the cells that are left.
    #[inline(always)]
    fn ranked(
        &self,
        kernel: impl Kernel,
        board: &Board,
        planes: &Planes,
        symmetry: &Symmetry,
    ) -> usize {
        let (mut index, mut free) = (self.class, self.free);
        for group in self.rest {
            let cells = symmetry.apply(group.selector.select(kernel, planes), board.cells);
            index = index * group.choices + board.rank(kernel.gather(cells, free), group.room);
            free ^= cells;
        }
        index
    }
}

/// The flags of a placement and the size of each plane, a byte each. It tells most layers apart.
#[inline(always)]
pub(super) fn tally<K: Kernel>(_: K, board: &Board, placement: &Placement) -> u64 {
    let side = if board.sides_play_alike { 0 } else { placement.to_move.0 };
    let flags = u64::from(side << 1 | u8::from(placement.extra_turn));
    let append = |tally: u64, plane: &u64| tally << 8 | u64::from(plane.count_ones());
    let [mine, theirs, rest @ ..] = &placement.planes;
    let others = rest.iter().fold(0, |all, plane| all | plane);
    let strays = match K::STONES {
        true => (mine | theirs) & !board.cells | mine & theirs | others,
        false => (mine | theirs | others) & !board.cells,
    };
    match K::STONES {
        // No layer has this tally.
        _ if strays != 0 => u64::MAX,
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
        let pieces: usize = signature.counts.map(usize::from).iter().sum();
        let cells = board.gaps.map_or(board.cells.count(), |gaps| pieces + gaps);
        let count = |contents: usize| usize::from(signature.counts[contents]);
        let mut order: Vec<usize> = (1..CONTENTS).filter(|&contents| count(contents) > 0).collect();
        // A lead of few choices leaves many positions symmetric, and one of too many has a large
        // table. The player to move has the same pieces after most of the moves that lead here.
        let merit = |&place: &usize| {
            let choices = board.choose(cells, count(order[place]));
            let is_apt = LEAD_CHOICES.contains(&choices);
            (is_apt, is_apt && order[place] & 3 == 1, Reverse(choices.abs_diff(LISTED_CHOICES)))
        };
        let lead = (0..order.len()).max_by_key(merit);
        let lead = lead.filter(|_| board.symmetries.len() > 1);
        order[..lead.map_or(0, |lead| lead + 1)].rotate_right(lead.is_some().into());

        let (mut groups, mut room, mut size) = (Vec::<Group>::new(), cells, 1_u64);
        for &contents in &order {
            let (count, selector) = (count(contents), Selector::new(contents));
            let choices = board.choose(room, count);
            size = size
                .checked_mul(choices)
                .filter(|size| (1..=MAX_POSITIONS).contains(size))
                .ok_or_else(too_large)?;
            let is_listed = choices <= LISTED_CHOICES && (lead.is_none() || !groups.is_empty());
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
            order: order.into_iter().map(|contents| contents as u8).collect(),
            groups,
            orbits: None,
        };
        if lead.is_some() {
            let Group { count, choices, .. } = layer.groups[0];
            if choices as u64 >= LEAD_CHOICES.end {
                return Err(too_large());
            }
            let table = match tables.orbits.get(&count) {
                Some(table) => Arc::clone(table),
                None => Arc::new(board.orbits(count, monitor)?),
            };
            layer.class_size /= choices;
            layer.size = layer.class_size * table.classes.len();
            tables.orbits.insert(count, Arc::clone(&table));
            layer.orbits = Some(table);
        }
        let first = layer.placement(Plain, board, 0);
        layer.tally = tally(Plain, board, &first);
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

    /// The row of a position that it holds.
    #[inline(always)]
    pub fn row<'a>(&'a self, kernel: impl Kernel, board: &'a Board, planes: &Planes) -> Row<'a> {
        let Some(orbits) = &self.orbits else { return self.class_row(kernel, board, 0, planes) };
        let lead = &self.groups[0];
        let cells = lead.selector.select(kernel, planes);
        let entry = orbits.entries[board.rank(kernel.gather(cells, board.cells), lead.room)];
        let row = self.class_row(kernel, board, (entry >> Orbits::CLASS_SHIFT) as usize, planes);
        Row { symmetry: &board.symmetries[(entry & Orbits::SYMMETRY) as usize], ..row }
    }

    /// The row of a position whose lead is the first set of this class.
    #[inline(always)]
    fn class_row<'a>(
        &'a self,
        kernel: impl Kernel,
        board: &'a Board,
        class: usize,
        planes: &Planes,
    ) -> Row<'a> {
        let (lead, [set, stabiliser], rest) = match &self.orbits {
            Some(orbits) => (self.groups[0].selector, orbits.classes[class], &self.groups[1..]),
            None => (Selector::new(1), [0; 2], &self.groups[..]),
        };
        let (cells, symmetry) = (lead.select(kernel, planes), &board.symmetries[0]);
        Row { lead, cells, class, symmetry, stabiliser, free: board.cells ^ set, rest }
    }

    /// The index of a position that it holds, which is the same for its images.
    #[inline(always)]
    pub fn index(&self, kernel: impl Kernel, board: &Board, planes: &Planes) -> usize {
        self.row(kernel, board, planes).index(kernel, board, planes)
    }

    /// The placement that an index stands for, or an image of another index's.
    #[inline(always)]
    pub fn placement(&self, kernel: impl Kernel, board: &Board, mut index: usize) -> Placement {
        let rest = &self.groups[usize::from(self.orbits.is_some())..];
        let (mut planes, mut free) = ([0; PLANES], board.cells);
        let mut weight = self.class_size;
        if let Some(orbits) = &self.orbits {
            let [cells, _] = orbits.classes[index / weight];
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
        let row = self.class_row(kernel, board, index / self.class_size, planes);
        let mut is_symmetric = self.groups.is_empty();
        for fixing in row.stabiliser.cells() {
            let other = row.ranked(kernel, board, planes, &board.symmetries[fixing]);
            if other < index {
                return None;
            }
            is_symmetric |= other == index;
        }
        Some(is_symmetric)
    }
}
