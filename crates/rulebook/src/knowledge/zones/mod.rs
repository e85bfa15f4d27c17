//! Proof zones, for stones placed freely that never hurt: every ending is a win by the mover's own
//! stones, and one more of them cannot undo it.
//!
//! A player's *zone* is a set of empty cells such that it wins even if the other is given all the
//! rest. A move outside the zone of a refutation therefore fails as well, and only the cells that
//! all the zones so far share are left to try. Zones begin small where one player's goal is seen to
//! rule out the other's, as in Hex and Y. Elsewhere they are the whole board, and prune nothing.
//!
//! A key is the stones of the player to move and of the other, each with the empty cells. Their top
//! bits are the side to move, and whether it is content with a full board.

mod circuit;
mod judge;
mod links;

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::cpu::{Avx2, accelerated};
use plyscope_core::{Move, Random, Result, Score};
use plyscope_solvers::Engine;
use plyscope_solvers::proof_number::{Finding, Guess, Numbers, ProofNumber, Prover};

use self::circuit::{Circuit, Lanes};
use self::links::Links;
use super::endings::Endings;
use super::{Proved, Stones};
use crate::model::Model;
use crate::program::Word;

/// A node gets a run of random boards for so many empty cells, up to the most.
const CELLS_PER_SAMPLE: usize = 3;
const MAX_SAMPLES: usize = 16;
/// A plan tells this many bits of each move's place in the order.
const PLACE_BITS: usize = 4;
/// What wins for each player.
#[derive(Clone, Debug)]
pub(super) struct Goals {
    circuits: [Circuit; 2],
    no_move: [Score; 2],
}

impl Goals {
    pub(super) fn find(model: &Model, endings: &Endings) -> Proved<Self> {
        let mut circuits = [Circuit::new(model), Circuit::new(model)];
        for (circuit, endings) in circuits.iter_mut().zip(&endings.needed) {
            for ending in endings {
                let name = &ending.name;
                if ending.score != Some(1) {
                    return Err(format!("`{name}` is no plain win"));
                }
                let added = circuit.add(model, ending.test);
                added.ok_or_else(|| format!("`{name}` may be undone by a stone"))?;
            }
        }
        Ok(Self { circuits, no_move: endings.plain_no_move()? })
    }

    /// Whether neither player has its goal.
    pub(super) fn admits(&self, stones: &Stones) -> bool {
        let side = stones.to_move.index();
        [(side, stones.mine), (1 - side, stones.theirs)].into_iter().all(|(side, held)| {
            let circuit = &self.circuits[side];
            let mut values = circuit.new_values();
            for (lanes, &cell) in values.iter_mut().zip(&circuit.cells) {
                *lanes = if held.has(cell) { Lanes::ALL } else { Lanes::NONE };
            }
            !circuit.run(&mut values).any()
        })
    }

    /// The bits that the search needs.
    pub(super) fn bits(&self) -> usize {
        self.circuits[0].cells.len() + 1
    }

    pub(super) fn engine(&self, playable: Wide, memory: usize) -> Result<Box<dyn Engine<Stones>>> {
        Ok(match self.bits() {
            ..=u64::CAPACITY => {
                Box::new(ProofNumber::new(Zones::<u64>::new(self, playable), memory)?)
            }
            _ => Box::new(ProofNumber::new(Zones::<Wide>::new(self, playable), memory)?),
        })
    }
}

/// Its sets number the cells as the circuits do.
struct Zones<B> {
    goals: Goals,
    links: [Links<B>; 2],
    playable: Wide,
    /// For each run and cell, the boards on which the player to move gets the cell.
    samples: Vec<Vec<Lanes>>,
    /// For each of the game's cells.
    bits: Vec<B>,
    cpu: Option<Avx2>,
}

#[derive(Clone, Copy)]
struct Node<B> {
    mine: B,
    theirs: B,
    empty: B,
    side: u8,
    /// Whether the player to move wins if the board fills up. If not, the other does.
    is_content: bool,
}

#[derive(Clone, Copy)]
struct Plan<B> {
    left: B,
    /// The union of the other player's zones so far.
    zone: B,
    /// The bits of each move's place in the order, from the highest.
    places: [B; PLACE_BITS],
    /// The odds of the player to move, on boards that are filled at random.
    odds: f32,
}

impl<B: Word> Plan<B> {
    /// Learns that every move outside `zone` loses.
    #[inline(always)]
    fn narrow(&mut self, zone: B) {
        self.left = self.left & zone;
        self.zone = self.zone | zone;
    }
}

impl<B: Word> Zones<B> {
    fn new(goals: &Goals, playable: Wide) -> Self {
        let cells = &goals.circuits[0].cells;
        let mut bits = vec![B::EMPTY; Wide::CAPACITY];
        cells.iter().enumerate().for_each(|(place, &cell)| bits[cell] = B::bit(place));
        // Each board comes with its opposite, which cancels much of the noise.
        let mut random = Random::new(0);
        let mut lanes = |_| {
            let [a, b] = [random.bits(), random.bits()];
            Lanes([a, b, !a, !b])
        };
        let samples = (0..MAX_SAMPLES).map(|_| cells.iter().map(&mut lanes).collect()).collect();
        Self {
            goals: goals.clone(),
            links: goals.circuits.each_ref().map(Circuit::links),
            playable,
            samples,
            bits,
            cpu: Avx2::detect(),
        }
    }

    #[inline(always)]
    fn move_at(&self, place: usize) -> Move {
        Move(self.goals.circuits[0].cells[place] as u32)
    }
}

struct Memory {
    /// For each side's circuit.
    values: [Vec<Lanes>; 2],
    merits: Vec<(i32, usize)>,
}

impl<B: Word> Prover for Zones<B> {
    type Position = Stones;
    type Node = Node<B>;
    type Key = B::Pair;
    type Plan = Plan<B>;
    type Proof = B;
    type Memory = Memory;

    fn enter(&self, stones: &Stones, threshold: Score) -> Node<B> {
        let placed = |set: Wide| set.cells().fold(B::EMPTY, |all, cell| all | self.bits[cell]);
        let empty = placed(stones.empty & self.playable);
        let when_full = super::when_full(self.goals.no_move, stones.to_move, empty.count());
        Node {
            mine: placed(stones.mine),
            theirs: placed(stones.theirs),
            empty,
            side: stones.to_move.0,
            is_content: Score::from(when_full) >= threshold,
        }
    }

    fn new_memory(&self) -> Memory {
        Memory {
            values: self.goals.circuits.each_ref().map(Circuit::new_values),
            merits: Vec::new(),
        }
    }

    #[inline]
    fn key(&self, node: &Node<B>) -> B::Pair {
        let top = |is_set: bool| if is_set { B::bit(B::CAPACITY - 1) } else { B::EMPTY };
        (node.mine | node.empty | top(node.side == 1))
            .pair(node.theirs | node.empty | top(node.is_content))
    }

    fn examine(&self, memory: &mut Memory, node: &Node<B>) -> Finding<Self> {
        accelerated(
            self.cpu,
            #[inline(always)]
            || self.judge(memory, node),
        )
    }

    #[inline]
    fn moves(&self, plan: &Plan<B>) -> impl Iterator<Item = Move> {
        let Plan { mut left, places, .. } = *plan;
        std::iter::from_fn(move || {
            let earlier =
                |cells: B, &late: &B| if (cells & !late).any() { cells & !late } else { cells };
            let cell = places.iter().fold(left, earlier).pop()?;
            left = left ^ B::bit(cell);
            Some(self.move_at(cell))
        })
    }

    /// Each move is half as likely to win as the one before.
    fn guesses(&self, plan: &Plan<B>) -> impl Iterator<Item = Guess> {
        let odds = plan.odds;
        let mut handicap = 1.0;
        (0..plan.left.count()).map(move |_| {
            let numbers = Numbers { proof: odds / handicap, disproof: 1.0 / odds };
            let guess = Guess { numbers, handicap };
            handicap = (2.0 * handicap).min(1e6);
            guess
        })
    }

    fn slack(&self) -> f32 {
        2.0
    }

    #[inline]
    fn play(&self, node: &Node<B>, play: Move) -> Node<B> {
        let stone = self.bits[play.0 as usize];
        Node {
            mine: node.theirs,
            theirs: node.mine | stone,
            empty: node.empty ^ stone,
            side: node.side ^ 1,
            is_content: !node.is_content,
        }
    }

    fn refute(&self, plan: &mut Plan<B>, _: Move, _: &Node<B>, zone: B) {
        plan.narrow(zone);
    }

    fn win(&self, _: &mut Memory, _: &Node<B>, play: Move, _: &Node<B>, zone: B) -> B {
        zone | self.bits[play.0 as usize]
    }

    fn loss(&self, _: &Node<B>, plan: &Plan<B>) -> B {
        plan.zone
    }
}
