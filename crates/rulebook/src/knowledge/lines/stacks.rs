//! Lines where a stone goes on the lowest empty cell of a stack.
//!
//! Each stack has a spare bit on top, so that a shift by one stays within it:
//!
//! ```text
//!   3  7 11   spare
//!   2  6 10
//!   1  5  9
//!   0  4  8   bottom
//! ```
//!
//! A key is each player's stones on lines that it can still complete, both with the empty cells.
//! Where the players' rules differ, the first spare bit says that the second is to move.

mod timed;

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::cpu::{Avx2, accelerated};
use plyscope_core::symmetry::BitMap;
use plyscope_core::{Move, Player, Random, Score};
use plyscope_solvers::Bounds;
use plyscope_solvers::alpha_beta::{Child, Knowledge};

pub(in crate::knowledge) use self::timed::Timed;
use super::shapes::Shapes;
use super::{Family, Lines};
use crate::knowledge::placement::Placement;
use crate::knowledge::{Stones, when_full};
use crate::model::symmetry::Map;
use crate::program::Word;

/// With fewer empty cells, a search is over sooner than the table answers.
const TABLE_EMPTIES: usize = 10;

fn height(placement: &Placement) -> usize {
    placement.stacks.iter().map(Vec::len).max().unwrap_or(0) + 1
}

pub(super) fn bits(placement: &Placement) -> usize {
    height(placement) * placement.stacks.len()
}

/// A word in which a borrow can run up each stack.
pub(crate) trait Borrowing: Word {
    /// The bits of each stack up to and with its lowest stop. Each has one.
    fn up_to(stops: Self, bottom: Self) -> Self;
}

macro_rules! borrowing {
    ($($integer:ty)*) => {$(
        impl Borrowing for $integer {
            #[inline(always)]
            fn up_to(stops: Self, bottom: Self) -> Self {
                stops ^ (stops - bottom)
            }
        }
    )*};
}
borrowing!(u64 u128);

impl Borrowing for Wide {
    fn up_to(stops: Self, bottom: Self) -> Self {
        let (mut reached, mut front) = (Self::EMPTY, bottom);
        while front.any() {
            (reached, front) = (reached | front, (front & !stops) << 1);
        }
        reached
    }
}

/// One player's lines.
#[derive(Clone, Debug)]
struct Side<B> {
    /// With whether they win. Of those that a move completes, the first counts.
    families: Vec<(Shapes<B>, bool)>,
    winning: Shapes<B>,
    losing: Shapes<B>,
    all: Shapes<B>,
    /// For each bit, the lines through it that win, less those that lose.
    merits: Vec<i32>,
}

/// The empty cells on which a player's stone would win, and lose.
#[derive(Clone, Copy, Default)]
struct Threats<B> {
    wins: B,
    losses: B,
}

impl<B: Word> Side<B> {
    fn new(families: &[Family], placed: &dyn Fn(Wide) -> B) -> Self {
        let lines = |wanted: &dyn Fn(&Family) -> bool| -> Vec<B> {
            let families = families.iter().filter(|family| wanted(family));
            families.flat_map(|family| family.sets.iter().map(|&set| placed(set))).collect()
        };
        let (winning, losing) = (lines(&|family| family.wins), lines(&|family| !family.wins));
        let through = |lines: &[B], bit| lines.iter().filter(|line| line.has(bit)).count() as i32;
        let shapes = |family: &Family| Shapes::new(family.sets.iter().map(|&set| placed(set)));
        Self {
            families: families.iter().map(|family| (shapes(family), family.wins)).collect(),
            merits: (0..B::CAPACITY)
                .map(|bit| through(&winning, bit) - through(&losing, bit))
                .collect(),
            winning: Shapes::new(winning),
            losing: Shapes::new(losing),
            all: Shapes::new(lines(&|_| true)),
        }
    }

    #[inline(always)]
    fn threats(&self, stones: B, mut empty: B) -> Threats<B> {
        let mut threats = Threats::<B>::default();
        for (shapes, wins) in &self.families {
            let cells = shapes.threats(stones) & empty;
            empty = empty ^ cells;
            if *wins {
                threats.wins = threats.wins | cells;
            } else {
                threats.losses = threats.losses | cells;
            }
        }
        threats
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Stacks<B> {
    no_move: [Score; 2],
    sides: [Side<B>; 2],
    height: usize,
    board: B,
    bottom: B,
    /// The bit above each stack.
    spare: B,
    /// The top cell and every second one below: what a player gets who always plays above the other.
    answers: B,
    /// What the second player's keys have.
    side_mark: B,
    /// The game's cell for each bit in use, and the bit of each cell: a spare one if it is in no stack.
    cells: Vec<usize>,
    bits: Vec<usize>,
    symmetries: Vec<BitMap<B>>,
    cpu: Option<Avx2>,
}

#[derive(Clone, Copy)]
pub(crate) struct Node<B> {
    mine: B,
    theirs: B,
    empty: B,
    my_threats: Threats<B>,
    their_threats: Threats<B>,
    side: u8,
    /// The score of the player to move if the board fills up.
    when_full: i8,
}

impl<B: Borrowing> Stacks<B> {
    pub(in crate::knowledge) fn new(
        rules: &Lines,
        placement: &Placement,
        symmetries: &[Map],
    ) -> Self {
        let height = height(placement);
        let (mut cells, mut bits) = (vec![0; bits(placement)], vec![height - 1; Wide::CAPACITY]);
        let [mut board, mut answers, mut spare] = [B::EMPTY; 3];
        for (stack, bottom) in placement.stacks.iter().zip((0..).step_by(height)) {
            for (&cell, bit) in stack.iter().zip(bottom..) {
                (cells[bit], bits[cell]) = (cell, bit);
            }
            let used = bottom..bottom + stack.len();
            spare = spare | B::bit(used.end);
            board = board | B::from_cells(used.clone());
            answers = answers | B::from_cells(used.rev().step_by(2));
        }
        // A line with a cell in no stack has a spare bit, and so is never completed.
        let placed = |set: Wide| B::from_cells(set.cells().map(|cell| bits[cell]));
        let image =
            |map: &Map| BitMap::new(&cells.iter().map(|&cell| bits[map[cell]]).collect::<Vec<_>>());
        Self {
            no_move: rules.no_move,
            sides: rules.sides.each_ref().map(|families| Side::new(families, &placed)),
            height,
            board,
            bottom: B::from_cells((0..cells.len()).step_by(height)),
            spare,
            answers,
            side_mark: if rules.is_fair() { B::EMPTY } else { spare & spare.up_to_lowest() },
            symmetries: symmetries.iter().map(image).collect(),
            cells,
            bits,
            cpu: Avx2::detect(),
        }
    }

    fn placed(&self, set: Wide) -> B {
        B::from_cells(set.cells().map(|cell| self.bits[cell])) & self.board
    }

    /// The lines of the player to move, and of the other.
    #[inline(always)]
    fn sides(&self, node: &Node<B>) -> (&Side<B>, &Side<B>) {
        (&self.sides[usize::from(node.side & 1)], &self.sides[usize::from(!node.side & 1)])
    }

    #[inline(always)]
    fn playable(empty: B) -> B {
        empty & !(empty << 1)
    }

    /// The moves that do not lose, and after which the other player cannot win at once.
    #[inline(always)]
    fn safe_moves(node: &Node<B>) -> B {
        let playable = Self::playable(node.empty);
        let forced = playable & node.their_threats.wins;
        let moves = match forced.count() {
            0 => playable,
            1 => forced,
            _ => B::EMPTY,
        };
        moves & !(node.their_threats.wins >> 1 | node.my_threats.losses)
    }

    /// The most that the mover gets against claimeven: the other always answers on the cell above.
    /// The odd stacks' lowest cells pair off, so the number of empty cells must be even.
    #[inline(always)]
    fn against_claimeven(&self, node: &Node<B>) -> Score {
        let (mine, theirs) = self.sides(node);
        let sure_theirs = self.answers & node.empty & !Self::playable(node.empty);
        let sure_mine = node.empty & !self.answers;
        // Play never gets past a cell that ends the game.
        let stops = node.their_threats.wins & sure_theirs | node.my_threats.losses & sure_mine;
        let reached = node.empty & B::up_to(stops | self.spare, self.bottom);
        if mine.winning.any_within(node.mine | reached & !sure_theirs)
            || theirs.losing.any_within(node.theirs | reached & !sure_mine)
        {
            1
        } else if theirs.winning.any_within(node.theirs | sure_theirs)
            || mine.losing.any_within(node.mine | sure_mine)
        {
            -1
        } else {
            node.when_full.into()
        }
    }
}

impl Stacks<u64> {
    /// Plays up to `limit` random moves from the stones of the player to move and of the other.
    /// Gives the same for the last position, and the plies; or `None` for stones that play cannot
    /// reach.
    pub(crate) fn playout(
        &self,
        mut planes: [u64; 2],
        to_move: Player,
        limit: usize,
        random: &mut Random,
    ) -> Option<([u64; 2], usize)> {
        accelerated(
            self.cpu,
            #[inline(always)]
            || {
                let placed = |set: u64| u64::from_cells(set.cells().map(|cell| self.bits[cell]));
                let [mut mine, mut theirs] = planes.map(placed);
                let mut empty = self.board & !(mine | theirs);
                let mut lines =
                    [to_move, to_move.opponent()].map(|side| &self.sides[side.index()].all);
                let is_unfinished = !lines[0].any_within(mine) && !lines[1].any_within(theirs);
                if (mine | theirs) & (empty << 1 | !self.board) != 0 || !is_unfinished {
                    return None;
                }
                let plies = limit.min(empty.count());
                let stacks = self.bottom.count();
                let mut played = 0;
                while played < plies {
                    // To draw again at a full stack is quicker than to choose among the others.
                    let stack = !0 >> (64 - self.height) << (self.height * random.below(stacks));
                    let stone = Self::playable(empty) & stack;
                    if stone == 0 {
                        continue;
                    }
                    (mine, theirs, empty) = (theirs, mine | stone, empty ^ stone);
                    planes =
                        [planes[1], planes[0] | 1 << self.cells[stone.trailing_zeros() as usize]];
                    played += 1;
                    if lines[0].any_within(theirs) {
                        break;
                    }
                    lines.reverse();
                }
                Some((planes, played))
            },
        )
    }
}

impl<B: Borrowing> Knowledge for Stacks<B> {
    type Position = Stones;
    type Node = Node<B>;
    type Key = B::Pair;
    type Memory = ();

    fn enter(&self, stones: &Stones) -> (Node<B>, Score) {
        let [mine, theirs, empty] =
            [stones.mine, stones.theirs, stones.empty].map(|set| self.placed(set));
        let side = stones.to_move.index();
        let node = Node {
            mine,
            theirs,
            empty,
            my_threats: self.sides[side].threats(mine, empty),
            their_threats: self.sides[1 - side].threats(theirs, empty),
            side: side as u8,
            when_full: when_full(self.no_move, stones.to_move, empty.count()),
        };
        (node, 0)
    }

    fn new_memory(&self) {}

    /// A node with one move is left to its child's entry.
    #[inline(always)]
    fn key(&self, node: &Node<B>) -> Option<B::Pair> {
        if Self::safe_moves(node).count() == 1 || node.empty.count() < TABLE_EMPTIES {
            return None;
        }
        let (mine, theirs) = self.sides(node);
        let sets = (
            mine.all.within(node.mine | node.empty) | node.empty,
            theirs.all.within(node.theirs | node.empty) | node.empty,
        );
        let mut least = sets;
        // Later in a game, a position's image is seldom met and not worth computing.
        if 8 * node.empty.count() > 5 * self.board.count() {
            for map in &self.symmetries {
                least = least.min((map.apply(sets.0), map.apply(sets.1)));
            }
        }
        Some((least.0 | if node.side == 0 { B::EMPTY } else { self.side_mark }).pair(least.1))
    }

    #[inline(always)]
    fn bounds(&self, node: &Node<B>, threshold: Score) -> Bounds {
        let when_full = node.when_full.into();
        if (node.my_threats.wins & Self::playable(node.empty)).any() {
            return Bounds::exact(1);
        }
        if !Self::safe_moves(node).any() {
            return Bounds::exact(if node.empty.any() { -1 } else { when_full });
        }
        let (mine, theirs) = self.sides(node);
        let (my_room, their_room) = (node.mine | node.empty, node.theirs | node.empty);
        let mut bounds = Bounds::within(1);
        if node.empty.count().is_multiple_of(2) {
            bounds.upper = self.against_claimeven(node);
        } else if threshold > when_full
            && !mine.winning.any_within(my_room)
            && !theirs.losing.any_within(their_room)
        {
            bounds.upper = when_full;
        }
        if threshold <= when_full
            && !theirs.winning.any_within(their_room)
            && !mine.losing.any_within(my_room)
        {
            bounds.lower = when_full;
        }
        bounds
    }

    #[inline(always)]
    fn children(&self, node: &Node<B>, _: Score, out: &mut Vec<Child<Node<B>>>) -> Score {
        let (side, Threats { wins: their_wins, losses: their_losses }) =
            (self.sides(node).0, node.their_threats);
        // The cells that the mover gets when the stacks fill up in turn.
        let my_rows =
            if node.empty.count().is_multiple_of(2) { !self.answers } else { self.answers };
        for bit in Self::safe_moves(node).cells() {
            let stone = B::bit(bit);
            let threats = side.threats(node.mine | stone, node.empty ^ stone);
            let next = Node {
                mine: node.theirs,
                theirs: node.mine | stone,
                empty: node.empty ^ stone,
                my_threats: Threats { wins: their_wins & !stone, losses: their_losses & !stone },
                their_threats: threats,
                side: node.side ^ 1,
                when_full: -node.when_full,
            };
            // A threat just above one of the other player's never comes to anything.
            let live = threats.wins & !(their_wins << 1);
            let count = |set: B| set.count() as i32;
            let (stacked, given_up) = (live & live >> 1, node.my_threats.wins & stone << 1);
            let mut child = Child::new(next, Move(self.cells[bit] as u32));
            child.rank = 8 * (count(live) + count(stacked) - count(given_up))
                + 4 * count(live & my_rows)
                + side.merits[bit];
            if (threats.losses | their_losses).any() {
                child.rank += 8 * (count(their_losses & stone << 1) - count(threats.losses))
                    - 16 * count(their_losses & stone);
            }
            out.push(child);
        }
        -1
    }

    fn is_worth_splitting(&self, node: &Node<B>) -> bool {
        node.empty.count() >= 24
    }

    #[inline(always)]
    fn accelerate<R>(&self, work: impl FnOnce() -> R) -> R {
        accelerated(self.cpu, work)
    }
}
