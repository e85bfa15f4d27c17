//! The arithmetic of games, straight from the definitions. The first player is Left.

use plyscope_core::{Error, Monitor, Player, Result, stack};
use rustc_hash::FxHashMap;

use crate::format::too_large;

/// The most games, sums and comparisons that are kept.
const MAX_ENTRIES: usize = 8_000_000;
/// No region of a board can equal a larger nim-heap within the size of a proof.
const MAX_HEAP: usize = 4096;

/// A game in a store. Those that the store gives out are canonical, so equal games are one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Value(pub(super) u32);

impl Value {
    pub(super) const ZERO: Self = Self(0);
}

/// Left's and Right's.
pub(super) type Options = [Vec<Value>; 2];

pub(super) struct Values {
    games: Vec<Options>,
    by_options: FxHashMap<Options, Value>,
    heaps: Vec<Value>,
    heap_sizes: FxHashMap<Value, usize>,
    sums: FxHashMap<[Value; 2], Value>,
    comparisons: FxHashMap<[Value; 2], bool>,
    monitor: Monitor,
}

impl Values {
    pub(super) fn new(monitor: &Monitor) -> Self {
        Self {
            games: vec![Options::default()],
            by_options: [(Options::default(), Value::ZERO)].into_iter().collect(),
            heaps: vec![Value::ZERO],
            heap_sizes: [(Value::ZERO, 0)].into_iter().collect(),
            sums: FxHashMap::default(),
            comparisons: FxHashMap::default(),
            monitor: monitor.clone(),
        }
    }

    pub(super) fn options(&self, game: Value) -> &Options {
        &self.games[game.0 as usize]
    }

    /// About how much memory it takes.
    pub(super) fn bytes(&self) -> usize {
        320 * self.games.len() + 32 * (self.sums.len() + self.comparisons.len())
    }

    pub(super) fn heap(&mut self, size: usize) -> Result<Value> {
        if size > MAX_HEAP {
            return Err(Error::invalid(format!("a nim-heap is larger than {MAX_HEAP}")));
        }
        while self.heaps.len() <= size {
            let heap = self.keep([self.heaps.clone(), self.heaps.clone()]);
            self.heap_sizes.insert(heap, self.heaps.len());
            self.heaps.push(heap);
        }
        Ok(self.heaps[size])
    }

    /// Its size, if it was made by [`heap`](Self::heap).
    pub(super) fn heap_size(&self, game: Value) -> Option<usize> {
        self.heap_sizes.get(&game).copied()
    }

    pub(super) fn wins_moving_first(&mut self, game: Value, mover: Player) -> Result<bool> {
        Ok(!self.is_no_better(game, Value::ZERO, mover.index())?)
    }

    pub(super) fn add(&mut self, one: Value, other: Value) -> Result<Value> {
        let pair = [one.min(other), one.max(other)];
        if pair[0] == Value::ZERO {
            return Ok(pair[1]);
        }
        if let (Some(one), Some(other)) = (self.heap_size(one), self.heap_size(other)) {
            return self.heap(one ^ other);
        }
        if let Some(&sum) = self.sums.get(&pair) {
            return Ok(sum);
        }
        stack::check()?;
        let mut options = Options::default();
        for (side, options) in options.iter_mut().enumerate() {
            for (moved, kept) in [(one, other), (other, one)] {
                for option in self.options(moved)[side].clone() {
                    options.push(self.add(option, kept)?);
                }
            }
        }
        let sum = self.game(options)?;
        self.sums.insert(pair, sum);
        Ok(sum)
    }

    /// The canonical form: with reversible options bypassed, and dominated ones left out.
    pub(super) fn game(&mut self, mut options: Options) -> Result<Value> {
        let game = self.keep(options.clone());
        for (side, options) in options.iter_mut().enumerate() {
            let mut open = std::mem::take(options);
            'options: while let Some(option) = open.pop() {
                for &other in &*options {
                    if self.is_no_better(option, other, side)? {
                        continue 'options;
                    }
                }
                for reply in self.options(option)[1 - side].clone() {
                    if self.is_no_better(reply, game, side)? {
                        open.extend(&self.options(reply)[side]);
                        continue 'options;
                    }
                }
                for other in std::mem::replace(options, vec![option]) {
                    if !self.is_no_better(other, option, side)? {
                        options.push(other);
                    }
                }
            }
        }
        Ok(self.keep(options))
    }

    fn keep(&mut self, mut options: Options) -> Value {
        for options in &mut options {
            options.sort_unstable();
            options.dedup();
        }
        *self.by_options.entry(options).or_insert_with_key(|options| {
            self.games.push(options.clone());
            Value(self.games.len() as u32 - 1)
        })
    }

    /// Whether `one` is no better than `other` for the player of this side.
    fn is_no_better(&mut self, one: Value, other: Value, side: usize) -> Result<bool> {
        if side == 0 { self.is_at_most(one, other) } else { self.is_at_most(other, one) }
    }

    fn is_at_most(&mut self, low: Value, high: Value) -> Result<bool> {
        if let Some(&known) = self.comparisons.get(&[low, high]) {
            return Ok(known);
        }
        stack::check()?;
        if self.comparisons.len().is_multiple_of(1024) {
            self.monitor.check()?;
            if self.games.len() + self.sums.len() + self.comparisons.len() > MAX_ENTRIES {
                return Err(too_large());
            }
        }
        let mut holds = true;
        for index in 0..self.options(low)[0].len() {
            holds = holds && !self.is_at_most(high, self.options(low)[0][index])?;
        }
        for index in 0..self.options(high)[1].len() {
            holds = holds && !self.is_at_most(self.options(high)[1][index], low)?;
        }
        self.comparisons.insert([low, high], holds);
        Ok(holds)
    }
}
