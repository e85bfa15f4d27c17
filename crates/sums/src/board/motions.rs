//! Finds the shifts, turns and reflections that take every region to the same game, or to its
//! negative. One counts if it maps the moves onto the moves, perhaps with the planes in another order.

use plyscope_core::symmetry::BitMap;
use rustc_hash::FxHashSet;

use super::{Width, mapped};
use crate::{Fact, PLANES, Rewrite};

/// The plane that each plane becomes.
pub(super) type Recolouring = [usize; PLANES];
const SAME: Recolouring = [0, 1, 2, 3];

pub(super) struct Motion<B> {
    pub(super) map: BitMap<B>,
    pub(super) is_identity: bool,
    /// Whether doing it twice changes nothing.
    pub(super) is_involution: bool,
    pub(super) transposes: bool,
    /// Whether it then reverses the lines, and the offsets.
    pub(super) reverses: [bool; 2],
    /// The recolourings with which it keeps the players, and those with which it exchanges them.
    pub(super) recolourings: [Vec<Recolouring>; 2],
}

pub(super) struct Motions<B> {
    /// Those that transpose come last.
    pub(super) all: Vec<Motion<B>>,
    /// Whether a region is the same game anywhere in the rectangle.
    pub(super) shifts: bool,
    /// Whether every region has an image that is its negative.
    pub(super) has_negatives: bool,
    pub(super) is_impartial: bool,
    pub(super) stride: usize,
    pub(super) lines: usize,
    /// For each bit, its line.
    pub(super) line_of: Vec<u16>,
    /// For each offset, its cells.
    pub(super) files: Vec<B>,
}

/// The moves that a map of some cells can be tested on, and those that their images must be.
struct Trial<'a> {
    images: &'a [Option<usize>],
    from: [Vec<Rewrite>; 2],
    onto: [FxHashSet<Rewrite>; 2],
}

fn sorted(mut rewrite: Rewrite) -> Rewrite {
    for facts in [&mut rewrite.needs, &mut rewrite.deletes, &mut rewrite.adds] {
        facts.sort_unstable();
    }
    rewrite
}

/// The moves as they are in a region that lies within some cells.
fn within(moves: &[Rewrite], cells: &[bool]) -> FxHashSet<Rewrite> {
    let has = |fact: &Fact| cells[usize::from(fact.cell)];
    let inside = moves.iter().filter(|rewrite| rewrite.needs.iter().all(has));
    inside.map(|rewrite| sorted(mapped(rewrite, |fact| Some(fact).filter(has)))).collect()
}

impl<'a> Trial<'a> {
    fn new(moves: &[Vec<Rewrite>; 2], images: &'a [Option<usize>]) -> Self {
        let domain: Vec<bool> = images.iter().map(Option::is_some).collect();
        let mut range = vec![false; images.len()];
        images.iter().flatten().for_each(|&image| range[image] = true);
        Self {
            images,
            from: moves.each_ref().map(|moves| within(moves, &domain).into_iter().collect()),
            onto: moves.each_ref().map(|moves| within(moves, &range)),
        }
    }

    fn passes(&self, recolouring: Recolouring, exchanges: bool) -> bool {
        let image = |fact: Fact| {
            let cell = self.images[usize::from(fact.cell)]? as u16;
            Some(Fact { cell, plane: recolouring[usize::from(fact.plane)] as u8 })
        };
        (0..2).all(|side| {
            let (from, onto) = (&self.from[side], &self.onto[side ^ usize::from(exchanges)]);
            from.len() == onto.len()
                && from.iter().all(|rewrite| onto.contains(&sorted(mapped(rewrite, image))))
        })
    }
}

impl<B: Width> Motions<B> {
    pub(super) fn new(
        moves: &[Vec<Rewrite>; 2],
        stride: usize,
        lines: usize,
        symmetries: &[Vec<usize>],
    ) -> Self {
        let cells = stride * lines;
        let map = |place: &dyn Fn(usize, usize) -> (usize, usize)| -> Vec<Option<usize>> {
            let image = |cell| {
                let (line, offset) = place(cell / stride, cell % stride);
                (line < lines && offset < stride).then(|| line * stride + offset)
            };
            (0..cells).map(image).collect()
        };
        // Any shift within the rectangle is a series of these, or of their inverses.
        let shifts = [(1, 0), (0, 1)].iter().all(|(down, across)| {
            Trial::new(moves, &map(&|line, offset| (line + down, offset + across)))
                .passes(SAME, false)
        });
        let mut candidates = Vec::new();
        for index in 0..if shifts && stride > 1 { 8 } else { 4 } {
            let (transposes, reverses) = (index & 4 != 0, [index & 1 != 0, index & 2 != 0]);
            let images = map(&|line, offset| {
                let (line, offset) = if transposes { (offset, line) } else { (line, offset) };
                let turned = |at: usize, length: usize, reverses| {
                    if reverses { (length - 1).wrapping_sub(at) } else { at }
                };
                (turned(line, lines, reverses[0]), turned(offset, stride, reverses[1]))
            });
            candidates.push((images, transposes, reverses));
        }
        if !shifts {
            let given = symmetries.iter().map(|map| map.iter().copied().map(Some).collect());
            candidates.extend(given.map(|images| (images, false, [false; 2])));
        }
        let planes =
            moves.iter().flatten().flat_map(|rewrite| &rewrite.needs).map(|fact| fact.plane);
        let planes = planes.max().map_or(1, |last| usize::from(last) + 1);
        // Only the exchange of two planes is tried, which is what exchanging the players takes.
        let exchanges = (0..planes).flat_map(|a| {
            (0..a).map(move |b| {
                SAME.map(|p| {
                    if p == a {
                        b
                    } else if p == b {
                        a
                    } else {
                        p
                    }
                })
            })
        });
        let recolourings: Vec<Recolouring> = [SAME].into_iter().chain(exchanges).collect();
        let (mut all, mut tried) = (Vec::new(), FxHashSet::default());
        for (images, transposes, reverses) in candidates {
            if !tried.insert(images.clone()) {
                continue;
            }
            let trial = Trial::new(moves, &images);
            let passing = |exchanges| {
                recolourings
                    .iter()
                    .copied()
                    .filter(|&order| trial.passes(order, exchanges))
                    .collect()
            };
            let recolourings: [Vec<_>; 2] = [false, true].map(passing);
            let total: Vec<usize> = images.iter().map(|image| image.unwrap_or(0)).collect();
            if recolourings.iter().any(|found| !found.is_empty()) {
                all.push(Motion {
                    map: BitMap::new(&total),
                    is_identity: all.is_empty(),
                    is_involution: if transposes {
                        reverses[0] == reverses[1]
                    } else {
                        (0..cells).all(|cell| total[total[cell]] == cell)
                    },
                    transposes,
                    reverses,
                    recolourings,
                });
            }
        }
        Self {
            has_negatives: all
                .iter()
                .any(|motion| !motion.transposes && !motion.recolourings[1].is_empty()),
            is_impartial: all[0].recolourings[1].contains(&SAME),
            all,
            shifts,
            stride,
            lines,
            line_of: (0..B::CAPACITY).map(|cell| (cell / stride) as u16).collect(),
            files: (0..stride)
                .map(|offset| B::from_cells((offset..cells).step_by(stride)))
                .collect(),
        }
    }

    /// For rules that treat the colours of planes 1 and 2 alike, and whose motions were found
    /// without them.
    pub(super) fn exchange_colours(&mut self, is_impartial: bool) {
        let exchanged = [0, 2, 1, 3];
        for motion in &mut self.all {
            motion.recolourings = match is_impartial {
                true => [vec![SAME, exchanged], vec![SAME, exchanged]],
                false => [vec![SAME], vec![exchanged]],
            };
        }
    }
}
