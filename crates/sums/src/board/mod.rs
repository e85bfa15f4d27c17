//! A [`Description`] compiled to bitboards: its moves, its regions and their keys.
//!
//! Cells are numbered across the shorter side first, so that regions pack side by side:
//!
//! ```text
//!            line 0  1  2  3
//!  offset 0       0  2  4  6      stride 2
//!         1       1  3  5  7
//! ```

mod key;
mod liberties;
mod links;
mod motions;
mod outlines;
mod rewrites;

use plyscope_core::Key;
use plyscope_core::bits::{Bits, Wide};
use plyscope_core::cpu::{Avx2, Cpu};

use self::liberties::Liberties;
use self::links::Link;
use self::motions::Motions;
use self::outlines::Outlines;
use self::rewrites::Rewrites;
use crate::{Description, Fact, Facts, Moves, PLANES, Rewrite, Side};

/// The bits of a key that are left for what is added to its regions.
const TAG_BITS: usize = 32;

/// A bitboard with what keys need beyond [`Bits`].
pub(crate) trait Width: Bits<Pair: Default> {
    fn lowest(self) -> usize;
    fn highest(self) -> usize;
    /// A set with `tag` in its highest bits.
    fn tag(tag: u32) -> Self;
}

macro_rules! integer_width {
    ($($integer:ty),*) => {$(
        impl Width for $integer {
            #[inline(always)]
            fn lowest(self) -> usize {
                self.trailing_zeros() as usize
            }

            #[inline(always)]
            fn highest(self) -> usize {
                (self | 1).ilog2() as usize
            }

            #[inline(always)]
            fn tag(tag: u32) -> Self {
                Self::from(tag) << (Self::CAPACITY - TAG_BITS)
            }
        }
    )*};
}
integer_width!(u64, u128);

impl Width for Wide {
    fn lowest(mut self) -> usize {
        self.pop().unwrap_or(0)
    }

    fn highest(self) -> usize {
        let words = self.pair(Self::EMPTY);
        words.iter().rposition(|&word| word != 0).map_or(0, |at| 64 * at + words[at].highest())
    }

    fn tag(tag: u32) -> Self {
        Self::from_cells(u64::from(tag).cells()) << (Self::CAPACITY - TAG_BITS)
    }
}

/// The facts of some of the board, or of all of it. Other cells take no part in any move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Region<B>([B; PLANES]);

impl<B: Width> Region<B> {
    fn of(facts: &[Fact]) -> Self {
        let mut region = Self::default();
        for fact in facts {
            let plane = &mut region.0[usize::from(fact.plane)];
            *plane = *plane | B::bit(fact.cell.into());
        }
        region
    }

    #[inline(always)]
    pub(crate) fn cells(&self) -> B {
        self.0[0] | self.0[1] | self.0[2] | self.0[3]
    }

    #[inline(always)]
    fn map(&self, change: impl Fn(B) -> B) -> Self {
        Self([change(self.0[0]), change(self.0[1]), change(self.0[2]), change(self.0[3])])
    }

    #[inline(always)]
    fn zip(&self, other: &Self, join: impl Fn(B, B) -> B) -> Self {
        let (a, b) = (&self.0, &other.0);
        Self([join(a[0], b[0]), join(a[1], b[1]), join(a[2], b[2]), join(a[3], b[3])])
    }

    #[inline(always)]
    pub(crate) fn with(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

/// A region without the facts that can no longer matter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tidy<B> {
    pub(crate) region: Region<B>,
    /// An estimate of each player's number of moves.
    pub(crate) mobility: [i32; 2],
}

/// A number that tells most keys apart.
#[inline(always)]
pub(crate) fn digest<K: Key>(key: &K) -> u64 {
    let mix =
        |hash: u64, &word: &u64| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    key.as_ref().iter().fold(0, mix)
}

enum Rules<B> {
    Rewrites(Rewrites<B>),
    Liberties(Liberties<B>),
}

pub(crate) struct Board<B> {
    rules: Rules<B>,
    links: Vec<Link<B>>,
    motions: Motions<B>,
    outlines: Option<Outlines<B>>,
    /// The bit of each cell of the description.
    bits: Vec<usize>,
    centralities: Vec<u8>,
    planes: usize,
    /// The bits that a key has for each plane.
    span: usize,
    /// So many empty lines part any two regions.
    gap: usize,
    pub(crate) is_impartial: bool,
    cpu: Option<Avx2>,
}

fn planes(description: &Description) -> usize {
    let Moves::Rewrites(moves) = &description.moves else { return 3 };
    let facts = moves
        .iter()
        .flatten()
        .flat_map(|rewrite| [&rewrite.needs, &rewrite.deletes, &rewrite.adds]);
    facts.flatten().map(|fact| usize::from(fact.plane) + 1).max().unwrap_or(1)
}

fn span<B: Width>(planes: usize) -> usize {
    B::CAPACITY.min((2 * B::CAPACITY - TAG_BITS) / planes)
}

impl<B: Width> Board<B> {
    /// Whether the board fits a `B`, and all its planes a key of two.
    pub(crate) fn holds(description: &Description) -> bool {
        description.rows * description.columns <= span::<B>(planes(description))
    }

    /// The board must [hold](Self::holds) the description.
    pub(crate) fn new(description: &Description) -> Self {
        let Description { rows, columns, .. } = *description;
        let bit = |cell| if columns > rows { cell % columns * rows + cell / columns } else { cell };
        let bits: Vec<usize> = (0..rows * columns).map(bit).collect();
        let stride = rows.min(columns);
        let fact = |cell: u16, plane| Fact { cell: bits[usize::from(cell)] as u16, plane };
        let moves = match &description.moves {
            Moves::Rewrites(moves) => moves.each_ref().map(|moves| {
                let moved =
                    |rewrite: &Rewrite| mapped(rewrite, |old| Some(fact(old.cell, old.plane)));
                moves.iter().map(moved).collect()
            }),
            // Groups have the symmetries of the pairs of cells that touch.
            Moves::Liberties { neighbours, .. } => [(); 2].map(|()| {
                let pair = |pair: &[u16; 2]| Rewrite {
                    needs: pair.map(|cell| fact(cell, 0)).into(),
                    ..Rewrite::default()
                };
                neighbours.iter().map(pair).collect::<Vec<_>>()
            }),
        };
        let renumbered = |map: &Vec<usize>| {
            let mut images = vec![0; bits.len()];
            bits.iter().zip(map).for_each(|(&bit, &image)| images[bit] = bits[image]);
            images
        };
        let symmetries: Vec<_> = description.symmetries.iter().map(renumbered).collect();
        let mut motions = Motions::new(&moves, stride, rows.max(columns), &symmetries);
        let (rules, links, is_impartial) = match description.moves {
            Moves::Rewrites(_) => {
                let rewrites = Rewrites::new(&moves);
                let links = links::of_rewrites(&moves, stride, rewrites.only_deletes);
                (Rules::Rewrites(rewrites), links, motions.is_impartial)
            }
            Moves::Liberties { is_impartial, .. } => {
                motions.exchange_colours(is_impartial);
                let touching = links::of_rewrites(&moves, stride, false);
                let liberties =
                    Liberties::new(&touching, motions.shifts && stride == 1, is_impartial);
                (Rules::Liberties(liberties), links::of_groups(&touching), is_impartial)
            }
        };
        let planes = planes(description);
        let gap = links::reach(&links, stride);
        let remoteness = |bit: usize| {
            (2 * (bit / stride)).abs_diff(motions.lines - 1).pow(2)
                + (2 * (bit % stride)).abs_diff(stride - 1).pow(2)
        };
        let centrality =
            |bit| 255_usize.saturating_sub(255 * remoteness(bit) / remoteness(0).max(1)) as u8;
        let centralities = (0..B::CAPACITY).map(centrality).collect();
        Self {
            rules,
            links,
            outlines: (planes == 1).then(|| Outlines::new(&motions.all, bits.len())).flatten(),
            motions,
            bits,
            centralities,
            planes,
            span: span::<B>(planes),
            gap,
            is_impartial,
            cpu: Avx2::detect(),
        }
    }

    /// The region of a whole position.
    pub(crate) fn enter(&self, facts: &Facts) -> Tidy<B> {
        let planes = facts.map(|plane| B::from_cells(plane.cells().map(|cell| self.bits[cell])));
        let mut whole = [Tidy { region: Region(planes), mobility: [0; 2] }];
        self.tidy(&mut whole);
        whole[0]
    }

    /// The inverse of [`enter`](Self::enter).
    pub(crate) fn leave(&self, region: &Region<B>) -> Facts {
        region.0.map(|plane| {
            Wide::from_cells((0..self.bits.len()).filter(|&cell| plane.has(self.bits[cell])))
        })
    }

    /// Runs `work` with the processor's instructions for counting bits. Each use is a function of
    /// its own that is never inlined, which keeps the searches quick to compile.
    #[inline(always)]
    pub(crate) fn accelerated<R>(&self, work: impl FnOnce() -> R) -> R {
        match self.cpu {
            Some(cpu) if B::CAPACITY <= u128::CAPACITY => cpu.run(work),
            _ => work(),
        }
    }

    /// Pushes what each of a player's moves leaves.
    #[inline(never)]
    pub(crate) fn children(&self, region: &Region<B>, side: Side, out: &mut Vec<Tidy<B>>) {
        let first = out.len();
        self.accelerated(
            #[inline(always)]
            || {
                let push = |region| out.push(Tidy { region, mobility: [0; 2] });
                match &self.rules {
                    Rules::Rewrites(rules) => rules.children(region, side, push),
                    Rules::Liberties(rules) => rules.children(region, side, push),
                }
            },
        );
        self.tidy(&mut out[first..]);
    }

    #[inline(never)]
    fn tidy(&self, regions: &mut [Tidy<B>]) {
        self.accelerated(
            #[inline(always)]
            || {
                for Tidy { region, mobility } in regions {
                    *mobility = match &self.rules {
                        Rules::Rewrites(rules) => rules.tidy(region),
                        Rules::Liberties(rules) => rules.tidy(region),
                    };
                }
            },
        );
    }

    /// From 0 to 255, how near the middle of the board a move lies. As the same moves come first in
    /// every position, many lines of the search meet.
    #[inline(always)]
    pub(crate) fn centrality(&self, before: &Region<B>, after: &Region<B>) -> i32 {
        let changed = before.zip(after, |a, b| a ^ b).cells();
        let of = |cell: usize| i32::from(self.centralities[cell % B::CAPACITY]);
        (of(changed.lowest()) + of(changed.highest())) / 2
    }

    /// Whether a move can open the way for another, as one of a piece does.
    #[inline(always)]
    pub(crate) fn moves_pieces(&self) -> bool {
        matches!(&self.rules, Rules::Rewrites(rules) if !rules.only_deletes)
    }

    /// How large a region is for a search: the cells that moves can use.
    #[inline(always)]
    pub(crate) fn size(&self, region: &Region<B>) -> u32 {
        match &self.rules {
            Rules::Rewrites(_) => region.cells().count() as u32,
            Rules::Liberties(_) => region.0[0].count() as u32,
        }
    }

    /// Sets `parts` to the independent parts of a tidy region, but for some in which nobody can move.
    #[inline(never)]
    pub(crate) fn split(&self, region: &Region<B>, parts: &mut Vec<Region<B>>) {
        parts.clear();
        links::components(&self.links, region, |cells| {
            let part = region.map(|plane| plane & cells);
            if !matches!(&self.rules, Rules::Rewrites(rules) if rules.is_dead(&part)) {
                parts.push(part);
            }
        });
    }

    /// Whether the second player wins a tidy region by answering each move with its image under
    /// a symmetry. That is so if moves only use up facts, and none that its own image uses.
    pub(crate) fn is_won_by_mirroring(&self, region: &Region<B>) -> bool {
        let Rules::Rewrites(rules) = &self.rules else { return false };
        let answers_all = |image: &key::Image<'_, B>| {
            let mut is_clear = true;
            rules.children(region, Side::Left, |child| {
                let used = region.zip(&child, |before, after| before ^ after);
                is_clear &= !used.zip(&image(&used), |a, b| a & b).cells().any();
            });
            is_clear
        };
        rules.uses_up_needs && self.motions.any_mirror(region, &answers_all)
    }
}

/// With each fact changed, or left out.
fn mapped(rewrite: &Rewrite, change: impl Fn(Fact) -> Option<Fact>) -> Rewrite {
    let all = |facts: &[Fact]| facts.iter().copied().filter_map(&change).collect();
    Rewrite { needs: all(&rewrite.needs), deletes: all(&rewrite.deletes), adds: all(&rewrite.adds) }
}
