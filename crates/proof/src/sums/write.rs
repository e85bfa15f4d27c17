//! Finding the claims of a proof by sums, with a solver's help. Nothing here needs to be trusted.

use std::cmp::Reverse;
use std::rc::Rc;

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::local::{Description, Facts};
use plyscope_core::{Monitor, Player, Result, stack};
use rustc_hash::{FxHashMap, FxHashSet};

use super::ledger::{Claim, Ledger, Sum};
use super::rules::Region;
use super::text::Writer;
use super::values::Value;
use crate::format::{END, MAX_BYTES, MAX_POSITIONS, too_large};
use crate::prove::{false_claim, too_little_memory};

/// A region of a partisan game gets a value if it has at most so many moves, and that value at most
/// so many parts. Sums of larger ones cost more than they save.
const VALUED_MOVES: usize = 14;
const VALUED_PARTS: usize = 40;
/// About what the tables take for each line beside its text, here and in the checker.
const LINE_BYTES: usize = 200;

/// A solver, as a proof by sums asks it. It knows a game by a number, which for the game 0 is 0.
pub trait Oracle {
    /// The number of the game with these options, the first player's and the second's.
    fn game(&mut self, options: [Vec<usize>; 2]) -> Result<usize>;
    /// Whether `mover` wins the sum of a position and a game by moving first.
    fn wins(&self, position: &Facts, game: usize, mover: Player) -> Result<bool>;
    /// How early to try the move from one position to the other. More is earlier.
    fn promise(&self, before: &Facts, after: &Facts, mover: Player) -> i32;
}

/// The text of a proof by sums that `mover` has the claim's value at `root`. Writing it and then
/// [checking](crate::Proof::check_sums) it take about `memory` bytes at most.
///
/// # Errors
/// [`Error::TooDeep`](plyscope_core::Error::TooDeep) if the stack is too small, and otherwise as [`prove`](crate::prove).
pub fn prove_by_sums(
    claim: &crate::Claim,
    local: &Description,
    (root, mover): (&Facts, Player),
    oracle: &mut dyn Oracle,
    memory: usize,
    monitor: &Monitor,
) -> Result<String> {
    let mut prover = Prover {
        ledger: Ledger::new(local, monitor)?,
        writer: Writer::new(local, claim.header(true)?),
        oracle,
        numbers: [(Value::ZERO, 0)].into_iter().collect(),
        unvalued: FxHashSet::default(),
        memory,
        monitor,
    };
    let places = (0..prover.ledger.rules.cells as u16).collect();
    let parts = prover.parts(&prover.ledger.rules.region(root), &places);
    prover.prove(Position { parts, rest: Value::ZERO }, mover, claim.value > 0)?;
    Ok(prover.writer.text + END + "\n")
}

/// A region as the checker sees it, and for each of its cells the one on the solver's board.
#[derive(Clone)]
struct Part {
    region: Region,
    places: Rc<[u16]>,
}

#[derive(Clone)]
struct Position {
    parts: Vec<Part>,
    rest: Value,
}

impl Position {
    fn sum(&self) -> Sum {
        Sum {
            regions: self.parts.iter().map(|part| part.region.clone()).collect(),
            rest: self.rest,
        }
    }

    fn facts(&self) -> Facts {
        std::array::from_fn(|plane| {
            let cells = self.parts.iter().flat_map(|part| part.region.iter().zip(&*part.places));
            let cells = cells.filter(|(facts, _)| *facts >> plane & 1 == 1);
            Wide::from_cells(cells.map(|(_, &place)| place.into()))
        })
    }
}

struct Prover<'a> {
    ledger: Ledger,
    writer: Writer,
    oracle: &'a mut dyn Oracle,
    /// The oracle's number for each game that it has heard of.
    numbers: FxHashMap<Value, usize>,
    /// Small regions that stay on the board.
    unvalued: FxHashSet<Region>,
    memory: usize,
    monitor: &'a Monitor,
}

impl Prover<'_> {
    fn parts(&mut self, region: &[u8], places: &Rc<[u16]>) -> Vec<Part> {
        let part = |part: Region| {
            let (region, map) = self.ledger.images.least(&part);
            let mut moved = vec![0; region.len()];
            for cell in (0..part.len()).filter(|&cell| part[cell] != 0) {
                moved[usize::from(map[cell].expect("its image was made"))] = places[cell];
            }
            Part { region, places: moved.into() }
        };
        self.ledger.rules.split(region).into_iter().map(part).collect()
    }

    /// Writes all that it takes for the ledger to know the result.
    fn prove(&mut self, position: Position, mover: Player, wins: bool) -> Result<()> {
        stack::check()?;
        let position = self.simplified(position, true)?;
        let sum = position.sum();
        if self.ledger.wins(&sum, mover)?.is_none() {
            let options = self.options(&position, mover);
            if wins {
                let option = self.winning_option(&position, options, mover)?;
                self.prove(option, mover.opponent(), false)?;
            } else {
                options.into_iter().try_for_each(|it| self.prove(it, mover.opponent(), true))?;
            }
        }
        // A move in a heap may have shown what the region equals.
        match (self.ledger.wins(&sum, mover)?, &sum.regions[..]) {
            (Some(known), _) if known == wins => Ok(()),
            (Some(_), _) => Err(false_claim()),
            (None, [region]) if !wins && self.ledger.rules.is_impartial => {
                self.write(Claim::Equals(region.clone(), sum.rest))
            }
            (None, _) => self.write(Claim::Result(sum, mover, wins)),
        }
    }

    fn options(&mut self, position: &Position, mover: Player) -> Vec<Position> {
        let mut options = Vec::new();
        for (index, part) in position.parts.iter().enumerate() {
            for option in self.ledger.rules.options(&part.region, mover) {
                let mut after = position.clone();
                after.parts.splice(index..=index, self.parts(&option, &part.places));
                options.push(after);
            }
        }
        let rests = &self.ledger.values.options(position.rest)[mover.index()];
        options.extend(rests.iter().map(|&rest| Position { rest, ..position.clone() }));
        options
    }

    /// One that needs no further claim, or else the first that the oracle finds.
    fn winning_option(
        &mut self,
        position: &Position,
        options: Vec<Position>,
        mover: Player,
    ) -> Result<Position> {
        let mut open = Vec::new();
        for option in options {
            let simple = self.simplified(option.clone(), false)?;
            match self.ledger.wins(&simple.sum(), mover.opponent())? {
                Some(false) => return Ok(simple),
                Some(true) => {}
                None => open.push((option, simple)),
            }
        }
        let before = position.facts();
        open.sort_by_cached_key(|(option, _)| {
            let is_on_board = option.rest == position.rest;
            Reverse(is_on_board.then(|| self.oracle.promise(&before, &option.facts(), mover)))
        });
        for (_, option) in open {
            if !self.oracle_wins(&option, mover.opponent())? {
                return Ok(option);
            }
        }
        Err(false_claim())
    }

    fn oracle_wins(&mut self, position: &Position, mover: Player) -> Result<bool> {
        let rest = self.number(position.rest)?;
        self.oracle.wins(&position.facts(), rest, mover)
    }

    fn number(&mut self, game: Value) -> Result<usize> {
        if let Some(&number) = self.numbers.get(&game) {
            return Ok(number);
        }
        let [left, right] = (self.ledger.values.options(game).clone())
            .map(|options| options.into_iter().map(|it| self.number(it)).collect::<Result<_>>());
        let number = self.oracle.game([left?, right?])?;
        self.numbers.insert(game, number);
        Ok(number)
    }

    /// With the regions that have values added to the rest. Small regions of a partisan game get them
    /// here. So do all but the largest of an impartial game, if the position `is_needed`.
    fn simplified(&mut self, position: Position, is_needed: bool) -> Result<Position> {
        let Position { mut parts, mut rest } = position;
        if !self.ledger.rules.is_impartial {
            parts.iter().try_for_each(|part| self.value_if_small(&part.region))?;
        } else if is_needed {
            let size = |part: &Part| part.region.iter().filter(|&&facts| facts != 0).count();
            parts.sort_by_cached_key(size);
            parts.iter().rev().skip(1).rev().try_for_each(|part| self.find_heap(part))?;
        }
        let mut open = Vec::new();
        for part in parts {
            match self.ledger.equals.get(&part.region) {
                Some(&value) => rest = self.ledger.values.add(rest, value)?,
                None => open.push(part),
            }
        }
        Ok(Position { parts: open, rest })
    }

    fn find_heap(&mut self, part: &Part) -> Result<()> {
        let mut size = 0;
        while !self.ledger.equals.contains_key(&part.region) {
            let sum = Position { parts: vec![part.clone()], rest: self.ledger.values.heap(size)? };
            if !self.oracle_wins(&sum, Player::FIRST)? {
                self.prove(sum, Player::FIRST, false)?;
            }
            size += 1;
        }
        Ok(())
    }

    fn value_if_small(&mut self, region: &Region) -> Result<()> {
        if self.ledger.equals.contains_key(region) || self.unvalued.contains(region) {
            return Ok(());
        }
        let rules = &self.ledger.rules;
        let options = [Player::FIRST, Player::SECOND].map(|it| rules.options(region, it)).concat();
        if options.len() > VALUED_MOVES {
            return Ok(());
        }
        stack::check()?;
        for option in options {
            self.ledger.parts(&option).iter().try_for_each(|part| self.value_if_small(part))?;
        }
        match self.ledger.value_by_options(region)? {
            Some(value) if self.size(value) <= VALUED_PARTS => {
                self.write(Claim::Equals(region.clone(), value))
            }
            _ => {
                self.unvalued.insert(region.clone());
                self.check_room()
            }
        }
    }

    /// The parts of a game written out as a tree, counted to just past [`VALUED_PARTS`].
    fn size(&self, game: Value) -> usize {
        let (mut open, mut size) = (vec![game], 0);
        while let Some(game) = open.pop().filter(|_| size <= VALUED_PARTS) {
            open.extend(self.ledger.values.options(game).iter().flatten());
            size += 1;
        }
        size
    }

    fn write(&mut self, claim: Claim) -> Result<()> {
        self.writer.write(&claim, &self.ledger.values);
        self.ledger.keep(claim)?;
        self.check_room()
    }

    fn check_room(&self) -> Result<()> {
        let Writer { text, lines, .. } = &self.writer;
        if *lines > MAX_POSITIONS || text.len() + END.len() >= MAX_BYTES {
            return Err(too_large());
        }
        let tables = LINE_BYTES * (lines + self.unvalued.len()) + self.ledger.values.bytes();
        if 3 * text.len() + tables > self.memory {
            return Err(too_little_memory(self.memory));
        }
        self.monitor.check()
    }
}
