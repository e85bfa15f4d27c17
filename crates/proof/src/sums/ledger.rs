//! The claims that hold so far, and the check of one more.

use plyscope_core::local::Description;
use plyscope_core::{Error, Monitor, Player, Result};
use rustc_hash::FxHashMap;

use super::images::Images;
use super::rules::{Region, Rules};
use super::values::{Options, Value, Values};

/// Regions side by side with a game that is written out.
#[derive(Clone, Debug)]
pub(super) struct Sum {
    pub(super) regions: Vec<Region>,
    pub(super) rest: Value,
}

#[derive(Clone, Debug)]
pub(super) enum Claim {
    Equals(Region, Value),
    /// Whether the player wins the sum by moving first.
    Result(Sum, Player, bool),
}

/// The regions in order, each after a byte that no cell has; the rest; and the player to move.
type Key = (Box<[u8]>, Value, Player);

pub(super) struct Ledger {
    pub(super) rules: Rules,
    pub(super) images: Images,
    pub(super) values: Values,
    pub(super) equals: FxHashMap<Region, Value>,
    results: FxHashMap<Key, bool>,
}

impl Ledger {
    pub(super) fn new(local: &Description, monitor: &Monitor) -> Result<Self> {
        Ok(Self {
            rules: Rules::new(local)?,
            images: Images::new(local),
            values: Values::new(monitor),
            equals: FxHashMap::default(),
            results: FxHashMap::default(),
        })
    }

    /// The least images of the regions that this falls into.
    pub(super) fn parts(&mut self, region: &[u8]) -> Vec<Region> {
        self.rules.split(region).iter().map(|part| self.images.least(part).0).collect()
    }

    /// With each region whose value is known added to the rest.
    fn key(&mut self, sum: &Sum, mover: Player) -> Result<Key> {
        let (mut open, mut rest) = (Vec::new(), sum.rest);
        for region in &sum.regions {
            match self.equals.get(region) {
                Some(&value) => rest = self.values.add(rest, value)?,
                None => open.insert(open.partition_point(|&other| other < region), region),
            }
        }
        let bytes = open.into_iter().flat_map(|region| [&u8::MAX].into_iter().chain(region));
        let is_impartial = self.rules.is_impartial && self.values.heap_size(rest).is_some();
        Ok((bytes.copied().collect(), rest, if is_impartial { Player::FIRST } else { mover }))
    }

    /// Whether the player wins by moving first, if the claims so far say.
    pub(super) fn wins(&mut self, sum: &Sum, mover: Player) -> Result<Option<bool>> {
        let key = self.key(sum, mover)?;
        if key.0.is_empty() {
            return self.values.wins_moving_first(key.1, mover).map(Some);
        }
        Ok(self.results.get(&key).copied())
    }

    /// Checks a claim, and keeps it.
    pub(super) fn enter(&mut self, claim: Claim) -> Result<()> {
        let regions = match &claim {
            Claim::Equals(region, _) => std::slice::from_ref(region),
            Claim::Result(sum, ..) => &sum.regions,
        };
        if !regions.iter().all(|region| self.rules.admits(region)) {
            return Err(Error::invalid("no play leads to such a region"));
        }
        let fault = match &claim {
            // A region equals a heap if whoever begins in their sum loses.
            Claim::Equals(region, heap)
                if self.rules.is_impartial && self.values.heap_size(*heap).is_some() =>
            {
                self.fault(
                    &Sum { regions: vec![region.clone()], rest: *heap },
                    Player::FIRST,
                    false,
                )?
            }
            Claim::Equals(region, value) => match self.value_by_options(region)? {
                Some(found) => (found != *value).then_some("its options give another value"),
                None => Some("a move leaves a region that has no value yet"),
            },
            Claim::Result(sum, mover, wins) => self.fault(sum, *mover, *wins)?,
        };
        fault.map_or_else(|| self.keep(claim), |fault| Err(Error::invalid(fault)))
    }

    /// Keeps a claim unchecked.
    pub(super) fn keep(&mut self, claim: Claim) -> Result<()> {
        match claim {
            Claim::Equals(region, value) => _ = self.equals.insert(region, value),
            Claim::Result(sum, mover, wins) => {
                let key = self.key(&sum, mover)?;
                self.results.insert(key, wins);
            }
        }
        Ok(())
    }

    /// Why the claims so far do not show this result.
    fn fault(&mut self, sum: &Sum, mover: Player, wins: bool) -> Result<Option<&'static str>> {
        // A win takes one move after which the other player loses, and a loss has none of any other kind.
        let settles = |ledger: &mut Self, after: &Sum| -> Result<bool> {
            let other_wins = ledger.wins(after, mover.opponent())?;
            Ok(if wins { other_wins == Some(false) } else { other_wins != Some(true) })
        };
        let mut is_found = false;
        for rest in self.values.options(sum.rest)[mover.index()].clone() {
            is_found = is_found || settles(self, &Sum { rest, ..sum.clone() })?;
        }
        for (index, region) in sum.regions.iter().enumerate() {
            for option in self.rules.options(region, mover) {
                if !is_found {
                    let mut after = sum.clone();
                    after.regions.splice(index..=index, self.parts(&option));
                    is_found = settles(self, &after)?;
                }
            }
        }
        Ok(match (wins, is_found) {
            (true, false) => Some("no move is shown to win"),
            (false, true) => Some("a move is not shown to lose"),
            _ => None,
        })
    }

    /// `None` if a move leaves a region without a value.
    pub(super) fn value_by_options(&mut self, region: &[u8]) -> Result<Option<Value>> {
        let mut options = Options::default();
        for mover in [Player::FIRST, Player::SECOND] {
            for option in self.rules.options(region, mover) {
                let regions = self.parts(&option);
                let (open, value, _) = self.key(&Sum { regions, rest: Value::ZERO }, mover)?;
                if !open.is_empty() {
                    return Ok(None);
                }
                options[mover.index()].push(value);
            }
        }
        self.values.game(options).map(Some)
    }
}
