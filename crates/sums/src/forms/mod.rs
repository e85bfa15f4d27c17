//! Canonical forms of finite games in normal play, each kept once, so that equal games are one
//! [`Form`].
//!
//! A number is kept without options. By the number avoidance theorem neither a comparison with nor
//! a sum with any other game needs them.

mod atomic_weight;
mod order;
mod parse;
mod plain;
mod reduce;
#[cfg(test)]
mod tests;
mod text;
mod thermograph;

use std::sync::Arc;

use plyscope_core::{Error, Monitor, Result};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::order::Outcome;
pub use self::plain::NumberUpStar;
pub use self::text::Notation;
pub use self::thermograph::Thermograph;
use crate::Dyadic;

/// The longest line of play in a form, up to the numbers that it ends in. It bounds the recursion.
pub const MAX_DEPTH: u16 = 500;
/// Reductions between looks at the monitor.
const POLL_STEPS: u64 = 256;

/// One of the two players. Left is the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The player who likes positive games.
    Left,
    /// The player who likes negative games.
    Right,
}

impl Side {
    /// Both, in the order of arrays that a side indexes.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The other player.
    #[must_use]
    pub fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

/// A game in canonical form. It has a meaning only in the [`Forms`] that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Form(pub(crate) u32);

impl Form {
    /// The game without moves, in any [`Forms`].
    pub const ZERO: Self = Self(0);
}

pub(crate) type Options = SmallVec<[Form; 8]>;

#[derive(Clone, Debug)]
struct Node {
    /// The number of Left's options, then hers, then Right's. Each list is sorted.
    options: Arc<[Form]>,
    stops: [Dyadic; 2],
    plain: Option<NumberUpStar>,
    negative: Option<Form>,
    /// The nodes of the form written out as a tree, counting a [`NumberUpStar`] as one.
    size: u32,
    depth: u16,
}

/// A store of canonical forms, with their arithmetic.
///
/// ```
/// use plyscope_sums::{Forms, Notation};
///
/// let mut forms = Forms::new(1 << 20);
/// let (switch, up) = (forms.parse("{2|-1/2}")?, forms.parse("^")?);
/// let twice = forms.add(switch, switch)?;
/// let sum = forms.add(twice, up)?;
/// assert_eq!(forms.text(sum, Notation::Plain)?, "3/2+^");
/// assert_eq!(forms.thermograph(switch)?.temperature.to_string(), "5/4");
/// # Ok::<(), plyscope_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Forms {
    nodes: Vec<Node>,
    by_options: FxHashMap<Arc<[Form]>, Form>,
    by_plain: FxHashMap<NumberUpStar, Form>,
    sums: FxHashMap<[Form; 2], Form>,
    comparisons: order::Cache,
    /// The bytes of the options, and of what was charged.
    other_bytes: usize,
    memory: usize,
    /// How many things were charged, and the most that those, the forms and the sums may be.
    charges: usize,
    max_size: usize,
    steps: u64,
    monitor: Monitor,
}

impl Forms {
    /// A store that refuses to grow past about `memory` bytes.
    pub fn new(memory: usize) -> Self {
        let mut forms = Self {
            nodes: Vec::new(),
            by_options: FxHashMap::default(),
            by_plain: FxHashMap::default(),
            sums: FxHashMap::default(),
            comparisons: order::Cache::default(),
            other_bytes: 0,
            memory,
            charges: 0,
            max_size: 1 << 30,
            steps: 0,
            monitor: Monitor::default(),
        };
        forms.push_number(Dyadic::ZERO);
        forms
    }

    /// Also refuses to hold more than so many forms, sums and [charges](Self::charge) in all.
    #[must_use]
    pub fn with_max_size(self, max_size: usize) -> Self {
        Self { max_size: max_size.min(self.max_size), ..self }
    }

    /// Lets `monitor` stop the work from now on.
    pub fn heed(&mut self, monitor: &Monitor) {
        self.monitor = monitor.clone();
    }

    /// About how many bytes it takes, with the room that its tables keep for growth.
    pub fn bytes(&self) -> usize {
        self.nodes.len() * (2 * size_of::<Node>() + 160) + self.other_bytes + self.sums.len() * 32
    }

    /// A count of the work done so far, in comparisons and reductions.
    pub(crate) fn work(&self) -> u64 {
        8 * self.steps + self.comparisons.misses
    }

    /// Counts one thing of so many bytes, which a caller keeps beside the forms, towards the limits.
    pub fn charge(&mut self, bytes: usize) -> Result<()> {
        self.check_room()?;
        self.other_bytes += bytes;
        self.charges += 1;
        Ok(())
    }

    /// Does a little work that must not fail for want of room.
    pub(crate) fn without_limit<R>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<R> {
        let memory = std::mem::replace(&mut self.memory, usize::MAX);
        let result = work(self);
        self.memory = memory;
        result
    }

    fn node(&self, form: Form) -> &Node {
        &self.nodes[form.0 as usize]
    }

    pub(crate) fn size(&self, form: Form) -> u32 {
        self.node(form).size
    }

    /// The number that best play first reaches when `side` begins.
    pub fn stop(&self, form: Form, side: Side) -> Dyadic {
        self.node(form).stops[side as usize]
    }

    /// The options that are kept, which for a number are none.
    fn kept(&self, form: Form, side: Side) -> &[Form] {
        let (count, options) =
            self.node(form).options.split_first().expect("it begins with a count");
        let (left, right) = options.split_at(count.0 as usize);
        if side == Side::Left { left } else { right }
    }

    /// A player's options in the canonical form.
    pub fn options(&mut self, form: Form, side: Side) -> Result<Vec<Form>> {
        let Some(number) = self.as_number(form) else { return Ok(self.kept(form, side).into()) };
        let option = match side {
            Side::Left => number.left_option(),
            Side::Right => (-number).left_option().map(|option| -option),
        };
        option.into_iter().map(|option| self.number(option)).collect()
    }

    fn push_number(&mut self, number: Dyadic) -> Form {
        self.push(Node {
            options: [Form(0)].into(),
            stops: [number; 2],
            plain: Some(NumberUpStar { number, ups: 0, star: 0 }),
            negative: None,
            size: 1,
            depth: 0,
        })
    }

    fn push(&mut self, node: Node) -> Form {
        let form = Form(self.nodes.len() as u32);
        self.by_plain.extend(node.plain.map(|plain| (plain, form)));
        self.other_bytes += size_of_val(&*node.options);
        self.nodes.push(node);
        self.comparisons.make_room(self.nodes.len());
        form
    }

    fn check_room(&self) -> Result<()> {
        if self.nodes.len() + self.sums.len() + self.charges > self.max_size {
            return Err(Error::limit(format!(
                "the canonical form is past the limit of {} regions, forms and sums",
                self.max_size
            )));
        }
        if self.bytes() > self.memory {
            return Err(Error::limit(format!(
                "the canonical forms are past the limit of {} MiB",
                self.memory >> 20
            )));
        }
        Ok(())
    }

    /// The form with these options, which must be canonical and not those of a number.
    fn intern(&mut self, mut options: [Options; 2]) -> Result<Form> {
        options.iter_mut().for_each(|options| options.sort_unstable());
        let [left, right] = &options;
        let mut key = SmallVec::<[Form; 24]>::from_slice(&[Form(left.len() as u32)]);
        key.extend_from_slice(left);
        key.extend_from_slice(right);
        if let Some(&known) = self.by_options.get(&key[..]) {
            return Ok(known);
        }
        self.check_room()?;
        let below = || key[1..].iter().map(|&option| self.node(option));
        let depth = 1 + below().map(|node| node.depth).max().unwrap_or(0);
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let plain = self.recognise(left, right);
        let size = below().fold(1, |size: u32, node| size.saturating_add(node.size));
        let node = Node {
            options: key[..].into(),
            stops: self.stops_of(&options),
            plain,
            negative: None,
            size: if plain.is_some() { 1 } else { size },
            depth,
        };
        let key = node.options.clone();
        let form = self.push(node);
        self.by_options.insert(key, form);
        Ok(form)
    }

    /// The stops of a game with these options that is no number, and so has some on each side.
    fn stops_of(&self, [left, right]: &[Options; 2]) -> [Dyadic; 2] {
        [
            left.iter().map(|&option| self.stop(option, Side::Right)).max().unwrap_or_default(),
            right.iter().map(|&option| self.stop(option, Side::Left)).min().unwrap_or_default(),
        ]
    }

    /// The game with the players exchanged.
    pub fn negative(&mut self, form: Form) -> Result<Form> {
        if let Some(known) = self.node(form).negative {
            return Ok(known);
        }
        let negative = match self.as_plain(form) {
            Some(plain) => self.plain(plain.negative())?,
            None => {
                let mut options =
                    [Side::Right, Side::Left].map(|side| Options::from(self.kept(form, side)));
                for option in options.iter_mut().flatten() {
                    *option = self.negative(*option)?;
                }
                self.intern(options)?
            }
        };
        self.nodes[form.0 as usize].negative = Some(negative);
        self.nodes[negative.0 as usize].negative = Some(form);
        Ok(negative)
    }

    /// The disjunctive sum: a player moves in one game or the other.
    pub fn add(&mut self, a: Form, b: Form) -> Result<Form> {
        let pair = [a.min(b), a.max(b)];
        if pair[0] == Form::ZERO {
            return Ok(pair[1]);
        }
        if let Some(&known) = self.sums.get(&pair) {
            return Ok(known);
        }
        if let (Some(a), Some(b)) = (self.as_plain(a), self.as_plain(b)) {
            return self.plain(a.plus(b));
        }
        let mut options = [Options::new(), Options::new()];
        for side in Side::BOTH {
            for (moved, other) in [(a, b), (b, a)] {
                for index in 0..self.kept(moved, side).len() {
                    options[side as usize].push(self.add(self.kept(moved, side)[index], other)?);
                }
            }
        }
        // Adding a number leaves every option as needful as it was.
        let is_translation = pair.iter().any(|&form| self.as_number(form).is_some());
        let sum = if is_translation { self.intern(options)? } else { self.reduce(options)? };
        self.check_room()?;
        self.sums.insert(pair, sum);
        Ok(sum)
    }

    /// The canonical form of the game with these options.
    pub fn game(&mut self, left: &[Form], right: &[Form]) -> Result<Form> {
        self.reduce([left.into(), right.into()])
    }

    fn step(&mut self) -> Result<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(POLL_STEPS) { self.monitor.check() } else { Ok(()) }
    }
}

fn too_deep() -> Error {
    Error::limit(format!("a canonical form is past the limit of {MAX_DEPTH} moves in depth"))
}

fn too_fine() -> Error {
    Error::limit("a denominator is past the limit of 2^39")
}
