//! Judges a node without a search, or else finds the moves that it needs and their order.

use std::array::from_fn;

use plyscope_solvers::proof_number::{Finding, Numbers};

use super::circuit::Lanes;
use super::links::{Groups, MAX_PAIRS, Pairing};
use super::{CELLS_PER_SAMPLE, MAX_SAMPLES, Memory, Node, PLACE_BITS, Plan, Zones};
use crate::program::Word;

/// The most cells that one run tries, each alone and each left out. The last board has them all.
const PROBES: usize = Lanes::COUNT / 2 - 1;
/// At even odds, a loss is guessed to take this many times the work of a win.
const BREADTH: f32 = 4.0;
/// For each pair, the boards on which its first cell is taken. Together they are every split.
const SPLITS: [Lanes; MAX_PAIRS] = [
    Lanes([0x5555_5555_5555_5555; 4]),
    Lanes([0x3333_3333_3333_3333; 4]),
    Lanes([0x0f0f_0f0f_0f0f_0f0f; 4]),
    Lanes([0x00ff_00ff_00ff_00ff; 4]),
    Lanes([0x0000_ffff_0000_ffff; 4]),
    Lanes([0x0000_0000_ffff_ffff; 4]),
    Lanes([!0, 0, !0, 0]),
    Lanes([!0, !0, 0, 0]),
];

/// What one more stone, or all but one, would do for a player.
#[derive(Default)]
struct Reach<B> {
    /// The cells that give it the goal at once, and those without which it cannot get there.
    wins: B,
    needs: B,
    is_possible: bool,
}

impl<B: Word> Zones<B> {
    /// Gives a side its `stones` on every board, and no other cell.
    #[inline(always)]
    fn lay(&self, values: &mut [Lanes], stones: B) {
        values[..self.goals.circuits[0].cells.len()].fill(Lanes::NONE);
        stones.cells().for_each(|cell| values[cell] = Lanes::ALL);
    }

    #[inline(always)]
    fn reach(&self, side: usize, values: &mut [Lanes], stones: B, empty: B) -> Reach<B> {
        const UPPER_HALF: Lanes = Lanes([0, 0, !0, !0]);
        self.lay(values, stones);
        let (mut reach, mut left) = (Reach::<B>::default(), empty);
        while left.any() {
            empty.cells().for_each(|cell| values[cell] = UPPER_HALF);
            for (lane, cell) in left.cells().take(PROBES).enumerate() {
                let bit = |word| u64::from(word % 2 == lane / 64) << (lane % 64);
                values[cell] = UPPER_HALF ^ Lanes(from_fn(bit));
            }
            let holds = self.goals.circuits[side].run(values);
            reach.is_possible = holds.has(Lanes::COUNT - 1);
            for (lane, cell) in left.cells().take(PROBES).enumerate() {
                let if_so = |is_so| if is_so { B::bit(cell) } else { B::EMPTY };
                reach.wins = reach.wins | if_so(holds.has(lane));
                reach.needs = reach.needs | if_so(!holds.has(Lanes::COUNT / 2 + lane));
                left = left ^ B::bit(cell);
            }
        }
        reach
    }

    /// Whether a side wins with the `stones` and by answering each move in a pair with the other
    /// cell, though the other side has all the `rest`.
    #[inline(always)]
    fn wins_by(
        &self,
        memory: &mut Memory,
        side: usize,
        stones: B,
        rest: B,
        pairing: &Pairing<B>,
    ) -> bool {
        [(side, stones, Lanes::ALL), (1 - side, rest, Lanes::NONE)].into_iter().all(
            #[inline(always)]
            |(side, held, wanted)| {
                let values = &mut memory.values[side];
                self.lay(values, held);
                for (pair, split) in pairing.pairs().iter().zip(SPLITS) {
                    for (cell, lanes) in pair.cells().zip([split, !split]) {
                        values[cell] = lanes ^ wanted;
                    }
                }
                self.goals.circuits[side].run(values) == wanted
            },
        )
    }

    /// Orders the moves by how much each cell goes with winning, on boards that are filled at random.
    #[inline(always)]
    fn order(
        &self,
        memory: &mut Memory,
        node: &Node<B>,
        groups: &[Groups<B>; 2],
        plan: &mut Plan<B>,
    ) {
        let side = usize::from(node.side & 1);
        // Each player gets one cell of a bridge, as in real play.
        let mut bridges = Pairing::default();
        for (side, groups) in [(1 - side, &groups[1]), (side, &groups[0])] {
            self.links[side].bridges(groups, |pair| _ = bridges.take(pair));
        }
        // It is enough to watch the player who needs its goal.
        let (side, stones) =
            if node.is_content { (1 - side, node.theirs) } else { (side, node.mine) };
        let Memory { values, merits } = memory;
        let values = &mut values[side];
        let runs = (node.empty.count() / CELLS_PER_SAMPLE).clamp(1, MAX_SAMPLES);
        merits.clear();
        merits.extend(plan.left.cells().map(|cell| (0, cell)));
        self.lay(values, stones);
        let mut reached = 0;
        for sample in &self.samples[..runs] {
            node.empty.cells().for_each(|cell| values[cell] = sample[cell]);
            for mut pair in bridges.pairs().iter().copied() {
                if let Some((first, second)) = pair.pop().zip(pair.pop()) {
                    values[second] = !values[first];
                }
            }
            let holds = self.goals.circuits[side].run(values);
            reached += holds.count();
            merits.iter_mut().for_each(|(merit, cell)| *merit -= (holds & values[*cell]).count());
        }
        let odds = (reached + 1) as f32 / ((runs * Lanes::COUNT + 1) as i32 - reached) as f32;
        plan.odds = if node.is_content { 1.0 / odds } else { odds };
        merits.sort_unstable();
        for (place, &(_, cell)) in merits.iter().enumerate() {
            let place = place.min((1 << PLACE_BITS) - 1);
            for (bit, set) in plan.places.iter_mut().rev().enumerate() {
                *set = *set | if place >> bit & 1 == 1 { B::bit(cell) } else { B::EMPTY };
            }
        }
    }

    #[inline(always)]
    pub(super) fn judge(&self, memory: &mut Memory, node: &Node<B>) -> Finding<Self> {
        let side = usize::from(node.side & 1);
        let mine = self.reach(side, &mut memory.values[side], node.mine, node.empty);
        let theirs = self.reach(1 - side, &mut memory.values[1 - side], node.theirs, node.empty);
        match node.is_content {
            true if !theirs.is_possible => return Finding::Won(B::EMPTY, None),
            false if !mine.is_possible => return Finding::Lost(B::EMPTY),
            _ => {}
        }
        let lowest = |set: B| set & set.up_to_lowest();
        for (cells, is_zone) in [(mine.wins & theirs.needs, true), (mine.wins, false)] {
            if let Some(cell) = cells.cells().next() {
                let zone = if is_zone { lowest(cells) } else { node.empty };
                return Finding::Won(zone, Some(self.move_at(cell)));
            }
        }
        let first = lowest(theirs.wins);
        let threats = first | lowest(theirs.wins ^ first);
        let zone = if (threats & !mine.needs).any() { node.empty } else { threats };
        let left = match threats.count() {
            0 => node.empty,
            1 => threats,
            _ => return Finding::Lost(zone),
        };
        let mut plan = Plan { left, zone, places: [B::EMPTY; PLACE_BITS], odds: 1.0 };
        let sides = [side, 1 - side];
        let held = [node.mine, node.theirs];
        let groups = [0, 1].map(|at| self.links[sides[at]].groups(held[at], node.empty));
        // A win by a pairing for the player to move, and then the other's threats of one.
        for at in (0..2).filter(|&at| !self.links[sides[at]].edges.is_empty()) {
            for cell in plan.left.cells().chain((node.empty & !plan.left).cells()) {
                let Some(pairing) = self.links[sides[at]].pairing(&groups[at], node.empty, cell)
                else {
                    continue;
                };
                let zone = pairing.cells | B::bit(cell);
                let (stones, rest) = (held[at] | B::bit(cell), held[1 - at] | (node.empty & !zone));
                if (at == 0 || (plan.left & !zone).any())
                    && self.wins_by(memory, sides[at], stones, rest, &pairing)
                {
                    if at == 0 {
                        return Finding::Won(zone, Some(self.move_at(cell)));
                    }
                    plan.narrow(zone);
                    if !plan.left.any() {
                        return Finding::Lost(plan.zone);
                    }
                }
            }
        }
        self.order(memory, node, &groups, &mut plan);
        Finding::Open(plan, Numbers { proof: 1.0 / plan.odds, disproof: BREADTH * plan.odds })
    }
}
