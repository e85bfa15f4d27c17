//! A race: a piece steps onto an empty cell or captures by replacement, and a piece on its player's
//! goal wins. A player without a move loses. In misère play both are the other way round.

use std::collections::BTreeMap;

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::cpu::{Avx2, accelerated};
use plyscope_core::symmetry::BitMap;
use plyscope_core::{Player, Score};
use plyscope_solvers::Bounds;
use plyscope_solvers::alpha_beta::{Child, Knowledge};

use super::ground::{Ground, GroundMove};
use super::history::History;
use super::lines::{Family, Lines};
use super::{Proved, Stones, move_of};
use crate::model::logic::Formula;
use crate::program::Word;

#[derive(Clone, Debug)]
pub(crate) struct Race {
    sides: [Runner; 2],
    is_misere: bool,
    symmetries: Vec<BitMap<u64>>,
    cpu: Option<Avx2>,
}

#[derive(Clone, Copy)]
pub(crate) struct Node {
    mine: u64,
    theirs: u64,
    to_move: Player,
}

/// The cells from which a piece may go `by` bits onto an empty cell, and onto an enemy.
#[derive(Clone, Copy, Debug, Default)]
struct Step {
    by: i32,
    quiet: u64,
    capture: u64,
}

/// One player's moves and goal.
#[derive(Clone, Debug)]
struct Runner {
    steps: Vec<Step>,
    goal: u64,
    /// The cells from which a move may reach the goal, and those from which one always can.
    near: u64,
    sure: u64,
    /// For each cell, the fewest moves to the goal.
    distances: [i32; 64],
}

impl Runner {
    /// Whether a move is a step onto an empty cell, and whether it is one onto an enemy.
    fn step(ground: &mut Ground<'_>, found: &GroundMove) -> Option<(bool, bool)> {
        let (from, to) = (found.emptied, found.owned);
        (from.count() == 1 && to.count() == 1 && found.changed == from | to).then_some(())?;
        let has_piece = ground.all(Formula::TRUE, from, |a, _| a)?;
        let mut allows = |wanted| Some(found.condition == ground.all(has_piece, to, wanted)?);
        let either = allows(|a, _| !a)?;
        let kinds = (either || allows(|a, b| !a && !b)?, either || allows(|_, b| b)?);
        (kinds.0 || kinds.1).then_some(kinds)
    }

    fn find(ground: &mut Ground<'_>, goal: u64, moves: &[GroundMove]) -> Proved<Self> {
        let mut steps = BTreeMap::<i32, Step>::new();
        for found in moves {
            let (quiet, capture) = Self::step(ground, found)
                .ok_or_else(|| format!("`{}` is no plain step", ground.rule_name(found)))?;
            let (from, to) = (found.emptied.word(0), found.owned.word(0));
            let by = to.ilog2() as i32 - from.ilog2() as i32;
            let step = steps.entry(by).or_insert(Step { by, ..Step::default() });
            step.quiet |= if quiet { from } else { 0 };
            step.capture |= if capture { from } else { 0 };
        }
        let steps: Vec<Step> = steps.into_values().collect();
        let before = |cells: u64, able: fn(&Step) -> u64| {
            steps.iter().fold(0, |all, step| all | able(step) & cells.moved(-step.by))
        };
        let (mut distances, mut reached) = ([0; 64], goal);
        for _ in 0..64 {
            (!reached).cells().for_each(|cell| distances[cell] += 1);
            reached |= before(reached, |step| step.quiet | step.capture);
        }
        let (near, sure) = (
            before(goal, |step| step.quiet | step.capture),
            before(goal, |step| step.quiet & step.capture),
        );
        Ok(Self { steps, goal, near, sure, distances })
    }

    #[inline(always)]
    fn targets(step: &Step, own: u64, other: u64) -> u64 {
        (own & step.quiet).moved(step.by) & !(own | other)
            | (own & step.capture).moved(step.by) & other
    }

    #[inline(always)]
    fn all_targets(&self, own: u64, other: u64) -> u64 {
        self.steps.iter().fold(0, |all, step| all | Self::targets(step, own, other))
    }

    /// The cells that these pieces could capture on, and those that two of them could.
    #[inline(always)]
    fn attacks(&self, own: u64) -> (u64, u64) {
        self.steps.iter().fold((0, 0), |(once, twice), step| {
            let hit = (own & step.capture).moved(step.by);
            (once | hit, twice | once & hit)
        })
    }
}

impl Race {
    pub(super) fn find(
        ground: &mut Ground<'_>,
        moves: &[Vec<GroundMove>; 2],
        lines: &Proved<Lines>,
    ) -> Proved<Self> {
        ground.check_is_plain()?;
        let goals = lines.as_ref().map_err(String::clone).and_then(Self::goals);
        let cells = goals.as_ref().map_or([0; 2], |goals| goals.0);
        let sides = [
            Runner::find(ground, cells[0], &moves[0])?,
            Runner::find(ground, cells[1], &moves[1])?,
        ];
        let (_, is_misere) = goals?;
        if !ground.model.parsed.names.neutral.is_empty() {
            return Err("there are neutral pieces".into());
        }
        let symmetries = ground.model.symmetries.iter().map(|map| BitMap::new(map)).collect();
        Ok(Self { sides, is_misere, symmetries, cpu: Avx2::detect() })
    }

    /// Each player's goal, and whether it loses.
    fn goals(lines: &Lines) -> Proved<([u64; 2], bool)> {
        let goals = lines.sides.each_ref().map(|families| match &families[..] {
            [Family { sets, wins }] if sets.iter().all(|set| set.count() == 1) => {
                Some((sets.iter().fold(Wide::EMPTY, |all, &set| all | set).word(0), *wins))
            }
            _ => None,
        });
        match goals {
            [Some((first, wins)), Some((second, also_wins))] if wins == also_wins => {
                if lines.no_move != [if wins { -1 } else { 1 }; 2] {
                    return Err("`no-move` is not the opposite of reaching the goal".into());
                }
                Ok(([first, second], !wins))
            }
            _ => Err("the endings are not just one goal for each player".into()),
        }
    }

    /// The children in misère play. A move onto the goal loses, and so does taking the last piece.
    /// Moves go by the spare moves that they take from the other player, less those that they put
    /// at risk.
    #[inline(always)]
    fn misere_children(&self, node: &Node, out: &mut Vec<Child<Node>>) -> Score {
        let ((mover, other), &Node { mine, theirs, to_move }) = (self.runners(node), node);
        for step in &mover.steps {
            for cell in (Runner::targets(step, mine, theirs) & !mover.goal).cells() {
                let to = u64::bit(cell);
                let from = to.moved(-step.by);
                let next = Node {
                    mine: theirs & !to,
                    theirs: mine ^ from ^ to,
                    to_move: to_move.opponent(),
                };
                if next.mine == 0 {
                    continue;
                }
                let most_spare = |runner: &Runner, cells: u64| {
                    cells.cells().fold(0, |most, cell| most.max(runner.distances[cell & 63] - 1))
                };
                let attacked = next.theirs & other.attacks(next.mine).0;
                let mut child = Child::new(next, move_of(from | to));
                child.rank = 32 * most_spare(other, theirs & to) - 16 * most_spare(mover, attacked)
                    + 4 * most_spare(mover, from);
                out.push(child);
            }
        }
        if mover.all_targets(mine, theirs) == 0 { 1 } else { -1 }
    }

    /// A bound on the plies that are left, if each player's steps all lead one way along the bits.
    pub(super) fn most_plies(&self, stones: &Stones) -> Option<usize> {
        let moves_of_a_piece = |runner: &Runner| {
            let (least, most) = (runner.steps.first()?.by, runner.steps.last()?.by);
            (least.signum() == most.signum()).then(|| 63 / least.abs().min(most.abs()) as usize)
        };
        let moves = moves_of_a_piece(&self.sides[0])?.max(moves_of_a_piece(&self.sides[1])?);
        Some(2 * moves * stones.mine.count().min(stones.theirs.count()) + 2)
    }

    #[inline(always)]
    fn runners(&self, stones: &Node) -> (&Runner, &Runner) {
        (&self.sides[stones.to_move.index() & 1], &self.sides[!stones.to_move.index() & 1])
    }

    /// Whether the mover wins at once, or can step unpunished to where it is sure to next time.
    #[inline(always)]
    fn is_won(&self, stones: &Node) -> bool {
        let ((own, other), &Node { mine, theirs, .. }) = (self.runners(stones), stones);
        let targets = own.all_targets(mine, theirs);
        targets & own.goal != 0
            || (theirs & other.near == 0 && targets & own.sure & !other.attacks(theirs).0 != 0)
    }
}

impl Knowledge for Race {
    type Position = Stones;
    type Node = Node;
    type Key = [u64; 2];
    type Memory = History;

    fn enter(&self, &Stones { mine, theirs, to_move, .. }: &Stones) -> (Node, Score) {
        (Node { mine: mine.word(0), theirs: theirs.word(0), to_move }, 0)
    }

    fn new_memory(&self) -> History {
        History::new()
    }

    /// The second player's sets are complemented. Complements overlap in every free bit, and the
    /// sets themselves never do.
    #[inline(always)]
    fn key(&self, &Node { mine, theirs, to_move }: &Node) -> Option<[u64; 2]> {
        let images = self.symmetries.iter().map(|map| (map.apply(mine), map.apply(theirs)));
        let (least, flip) =
            (images.fold((mine, theirs), Ord::min), u64::from(to_move.0).wrapping_neg());
        (mine | theirs != !0).then_some([least.0 ^ flip, least.1 ^ flip])
    }

    #[inline(always)]
    fn bounds(&self, _: &Node, _: Score) -> Bounds {
        Bounds::within(1)
    }

    /// Moves that let the other player win within two of its own are left out.
    #[inline(always)]
    fn children(&self, stones: &Node, _: Score, out: &mut Vec<Child<Node>>) -> Score {
        let ((own, other), &Node { mine, theirs, to_move }) = (self.runners(stones), stones);
        if self.is_misere {
            return self.misere_children(stones, out);
        }
        if self.is_won(stones) {
            return 1;
        }
        let (attacked, attacked_twice) = other.attacks(theirs);
        for step in &own.steps {
            for cell in Runner::targets(step, mine, theirs).cells() {
                let (to, from) = (u64::bit(cell), u64::bit(cell).moved(-step.by));
                let next = Node {
                    mine: theirs & !to,
                    theirs: mine ^ from ^ to,
                    to_move: to_move.opponent(),
                };
                if self.is_won(&next) {
                    continue;
                }
                let (guarded, guarded_twice) = own.attacks(next.theirs);
                let (threatened, twice) = if theirs & to == 0 {
                    (attacked, attacked_twice)
                } else {
                    other.attacks(next.mine)
                };
                let hanging = next.theirs & (threatened & !guarded | twice & !guarded_twice);
                let count = |set: u64| set.count_ones() as i32;
                let mut child = Child::new(next, move_of(from | to));
                child.rank = 40 * (count(theirs & to) - i32::from(hanging != 0))
                    + 20 * count(to & own.sure)
                    - 8 * count(from & other.goal)
                    - 4 * own.distances[cell & 63]
                    + 4 * (count(guarded & next.mine) + count(guarded & other.sure))
                    + 2 * count(guarded & next.theirs);
                out.push(child);
            }
        }
        -1
    }

    #[inline(always)]
    fn rank(
        &self,
        history: &mut History,
        stones: &Node,
        _: Score,
        children: &mut [Child<Node>],
        _: &mut u64,
    ) {
        for child in children {
            child.rank += (history.merit(stones.to_move, child.play) + 1).ilog2() as i32;
        }
    }

    #[inline(always)]
    fn reward(&self, history: &mut History, stones: &Node, child: &Child<Node>, nodes: u64) {
        history.reward(stones.to_move, child.play, nodes);
    }

    fn is_worth_splitting(&self, stones: &Node) -> bool {
        (stones.mine | stones.theirs).count() >= 15
    }

    #[inline(always)]
    fn accelerate<R>(&self, work: impl FnOnce() -> R) -> R {
        accelerated(self.cpu, work)
    }
}
