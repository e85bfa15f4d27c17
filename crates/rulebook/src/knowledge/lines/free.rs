//! Lines where any empty cell may be played.
//!
//! A line is *live* while its player can still complete it. A node keeps only the cells of live
//! lines, so that positions which differ in the others are one. A key is two sets:
//!
//! ```text
//!  top 5 bits                  the cells
//!  | high half of the tag |  mine or empty   |      tag, with lines that lose: spare cells, side
//!  | low half of the tag  |  theirs or empty |      without: the score of a full board, side
//! ```

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::cpu::{Avx2, accelerated};
use plyscope_core::symmetry::BitMap;
use plyscope_core::{Move, Score};
use plyscope_solvers::Bounds;
use plyscope_solvers::alpha_beta::{Child, Knowledge};

use super::Lines;
use crate::knowledge::{Stones, when_full};
use crate::model::symmetry::Map;
use crate::program::Word;

/// A potential of 1, in fixed point.
const ONE: u32 = 1 << 16;
const TAG_BITS: usize = 5;
/// A node lists a player's live lines for its children, unless they are more than this.
const LISTED: usize = 32;

fn needs_tag(lines: &Lines) -> bool {
    !lines.only_win() || !lines.is_fair() || lines.no_move[0] != 0
}

pub(super) fn bits(lines: &Lines, cells: Wide) -> usize {
    let sets = lines.sides.iter().flatten().flat_map(|family| &family.sets);
    let last = sets.fold(cells, |all, &set| all | set).cells().last().unwrap_or(0);
    last + 1 + if needs_tag(lines) { TAG_BITS } else { 0 }
}

#[derive(Clone, Copy, Default)]
struct Line<B> {
    cells: B,
    wins: bool,
}

pub(super) struct Free<B> {
    no_move: [Score; 2],
    playable: Wide,
    /// Each player's, in the order of their families.
    lines: [Vec<Line<B>>; 2],
    only_win: bool,
    is_fair: bool,
    /// False only for the very largest boards, whose nodes then stay out of the table.
    has_room_for_key: bool,
    symmetries: Vec<BitMap<B>>,
    cpu: Option<Avx2>,
}

#[derive(Clone, Copy)]
pub(super) struct Node<B> {
    mine: B,
    theirs: B,
    empty: B,
    /// The empty cells on no live line. They serve as passes, which are of no use unless a line loses.
    spare: B,
    /// The cells that do not lose at once.
    safe: B,
    side: u8,
    /// The score of the player to move if the board fills up.
    when_full: i8,
    lower: i8,
    upper: i8,
}

/// What one player's live lines come to.
#[derive(Default)]
struct Outlook<B> {
    live: B,
    /// The cells on which a stone wins, and loses.
    wins: B,
    losses: B,
    /// Over the lines that win, and that lose: the sum of a half to the power of the cells lacking.
    hope: u32,
    risk: u32,
}

impl<B: Word> Outlook<B> {
    #[inline(always)]
    fn new(lines: &[Line<B>], stones: B, empty: B, moves_left: usize) -> Self {
        let mut outlook = Self::default();
        for line in lines {
            let missing = line.cells & !stones;
            let count = missing.count();
            let is_live = !(missing & !empty).any() & (count <= moves_left);
            // Rounded up, so that a potential is never too small.
            let weight = if is_live { ONE >> count.min(ONE.ilog2() as usize) } else { 0 };
            let last = if is_live & (count == 1) { missing } else { B::EMPTY };
            outlook.live = outlook.live | if is_live { line.cells } else { B::EMPTY };
            if line.wins {
                outlook.hope += weight;
                outlook.wins = outlook.wins | (last & !outlook.losses);
            } else {
                outlook.risk += weight;
                outlook.losses = outlook.losses | (last & !outlook.wins);
            }
        }
        outlook
    }

    /// Whether this player can keep from losing by a line. By the Erdős-Selfridge theorem it blocks
    /// the other's lines if their potential is below 1, or below a half if it moves second. By the
    /// same argument it avoids its own if theirs is below 1, or below a half if it moves last.
    #[inline(always)]
    fn holds(&self, other: &Self, moves_first: bool, moves_last: bool) -> bool {
        (self.risk == 0 && other.hope < ONE >> u32::from(!moves_first))
            || (other.hope == 0 && self.risk < ONE >> u32::from(moves_last))
    }
}

impl<B: Word> Free<B> {
    pub(super) fn new(rules: &Lines, playable: Wide, symmetries: &[Map]) -> Self {
        let lines = rules.sides.each_ref().map(|families| {
            let lines = families.iter().flat_map(|family| {
                family.sets.iter().map(|&set| Line { cells: B::narrowed(set), wins: family.wins })
            });
            lines.collect()
        });
        // A cell beyond the word is neither playable nor on a line, so it has no image that matters.
        let narrowed = |map: &Map| {
            let images = map.iter().take(B::CAPACITY).map(|&image| image.min(B::CAPACITY - 1));
            BitMap::new(&images.collect::<Vec<_>>())
        };
        Self {
            no_move: rules.no_move,
            playable,
            lines,
            only_win: rules.only_win(),
            is_fair: rules.is_fair(),
            has_room_for_key: bits(rules, playable) <= B::CAPACITY,
            symmetries: symmetries.iter().map(narrowed).collect(),
            cpu: Avx2::detect(),
        }
    }

    /// Completes a node of which the stones, the empty cells and the turn are known, from the lines
    /// of the player to move and of the other. Also gives how good it looks for the former.
    #[inline(always)]
    fn surveyed(&self, node: Node<B>, lines: [&[Line<B>]; 2]) -> (Node<B>, i32) {
        let open = node.empty | node.spare;
        let plies = open.count();
        let mine = Outlook::new(lines[0], node.mine, node.empty, plies.div_ceil(2));
        let theirs = Outlook::new(lines[1], node.theirs, node.empty, plies / 2);
        let empty = node.empty & (mine.live | theirs.live);
        let spare = if self.only_win { B::EMPTY } else { open ^ empty };
        let one_spare = spare & spare.up_to_lowest();
        let choice = match theirs.wins.count() {
            0 => empty | one_spare,
            1 => theirs.wins,
            _ => B::EMPTY,
        };
        let safe = if mine.wins.any() { mine.wins } else { choice & !mine.losses };
        let (lower, upper) = if mine.wins.any() {
            (1, 1)
        } else if !safe.any() && empty.any() {
            (-1, -1)
        } else {
            let is_odd = plies % 2 == 1;
            (
                if mine.holds(&theirs, true, is_odd) { node.when_full } else { -1 },
                if theirs.holds(&mine, false, !is_odd) { node.when_full } else { 1 },
            )
        };
        let merit = (mine.hope + theirs.risk) as i32 - (theirs.hope + mine.risk) as i32;
        let (mine, theirs) = (node.mine & mine.live, node.theirs & theirs.live);
        (Node { mine, theirs, empty, spare, safe, lower, upper, ..node }, merit)
    }

    /// A player's lines, less those that have a cell outside `room` if the rest fit in `buffer`.
    #[inline(always)]
    fn live<'a>(&'a self, side: u8, room: B, buffer: &'a mut [Line<B>; LISTED]) -> &'a [Line<B>] {
        let lines = &self.lines[usize::from(side & 1)];
        let mut count = 0;
        for line in lines {
            let Some(slot) = buffer.get_mut(count) else { return lines };
            *slot = *line;
            count += usize::from(!(line.cells & !room).any());
        }
        &buffer[..count]
    }
}

impl<B: Word> Knowledge for Free<B> {
    type Position = Stones;
    type Node = Node<B>;
    type Key = B::Pair;
    type Memory = ();

    fn enter(&self, stones: &Stones) -> (Node<B>, Score) {
        let narrowed =
            |set: Wide| B::from_cells(set.cells().take_while(|&cell| cell < B::CAPACITY));
        let (empty, side) = (narrowed(stones.empty & self.playable), stones.to_move.index());
        let node = Node {
            mine: narrowed(stones.mine),
            theirs: narrowed(stones.theirs),
            empty,
            spare: B::EMPTY,
            safe: B::EMPTY,
            side: side as u8,
            when_full: when_full(self.no_move, stones.to_move, empty.count()),
            lower: -1,
            upper: 1,
        };
        (self.surveyed(node, [&self.lines[side], &self.lines[1 - side]]).0, 0)
    }

    fn new_memory(&self) {}

    /// Without a need for a tag, it is 0.
    #[inline(always)]
    fn key(&self, node: &Node<B>) -> Option<B::Pair> {
        let sets = (node.mine | node.empty, node.theirs | node.empty);
        let mut least = sets;
        for map in &self.symmetries {
            let first = map.apply(sets.0);
            if first <= least.0 {
                least = least.min((first, map.apply(sets.1)));
            }
        }
        let count =
            if self.only_win { node.when_full as u64 & 3 } else { node.spare.count() as u64 };
        let tag = count << 1 | u64::from(node.side & u8::from(!self.is_fair));
        let [high, low] = [tag >> TAG_BITS, tag % (1 << TAG_BITS)];
        let on_top = |half| B::from_word(half) << (B::CAPACITY - TAG_BITS);
        self.has_room_for_key.then_some((least.0 | on_top(high)).pair(least.1 | on_top(low)))
    }

    #[inline(always)]
    fn bounds(&self, node: &Node<B>, _: Score) -> Bounds {
        Bounds { lower: node.lower.into(), upper: node.upper.into() }
    }

    #[inline(always)]
    fn children(&self, node: &Node<B>, threshold: Score, out: &mut Vec<Child<Node<B>>>) -> Score {
        let [buffer, other_buffer] = &mut [[Line::default(); LISTED]; 2];
        let lines = [
            self.live(node.side ^ 1, node.theirs | node.empty, buffer),
            self.live(node.side, node.mine | node.empty, other_buffer),
        ];
        let first = out.len();
        for cell in node.safe.cells() {
            let stone = B::bit(cell);
            let next = Node {
                mine: node.theirs,
                theirs: node.mine | stone,
                empty: node.empty & !stone,
                spare: node.spare & !stone,
                side: node.side ^ 1,
                when_full: -node.when_full,
                ..*node
            };
            let (next, merit) = self.surveyed(next, lines);
            let settles = -Score::from(next.upper) >= threshold;
            if settles {
                out.truncate(first);
            }
            let mut child = Child::new(next, Move(cell as u32));
            child.rank = -merit;
            out.push(child);
            if settles {
                break;
            }
        }
        -1
    }

    fn is_worth_splitting(&self, node: &Node<B>) -> bool {
        node.empty.count() >= 16
    }

    #[inline(always)]
    fn accelerate<R>(&self, work: impl FnOnce() -> R) -> R {
        accelerated(self.cpu, work)
    }
}
