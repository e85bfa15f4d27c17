//! Canonical forms of finite games in normal play, each kept once, so that equal games are one
//! [`Form`].
//!
//! A number is kept without options. By the number avoidance theorem neither a comparison with nor
//! a sum with any other game needs them.

mod atomic_weight;
mod order;
mod parse;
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

/// A number, plus so many ups, plus a nimber. Such games add without a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NumberUpStar {
    /// The number.
    pub number: Dyadic,
    /// Downs are counted below zero.
    pub ups: i32,
    /// The size of the nim-heap.
    pub star: u32,
}

impl NumberUpStar {
    fn is_number(self) -> bool {
        self.ups == 0 && self.star == 0
    }

    fn negative(self) -> Self {
        Self { number: -self.number, ups: -self.ups, star: self.star }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            number: self.number + other.number,
            ups: self.ups + other.ups,
            star: self.star ^ other.star,
        }
    }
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
            steps: 0,
            monitor: Monitor::default(),
        };
        forms.push_number(Dyadic::ZERO);
        forms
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

    /// Counts memory that a caller keeps beside the forms towards their limit.
    pub fn charge(&mut self, bytes: usize) -> Result<()> {
        self.check_room()?;
        self.other_bytes += bytes;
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

    /// The game as a number, ups and a nimber, if it is such a sum.
    pub fn as_plain(&self, form: Form) -> Option<NumberUpStar> {
        self.node(form).plain
    }

    /// The game's value, if it is a number.
    pub fn as_number(&self, form: Form) -> Option<Dyadic> {
        self.as_plain(form).filter(|plain| plain.is_number()).map(|plain| plain.number)
    }

    /// The size of the nim-heap that the game equals, if it equals one.
    pub fn as_nimber(&self, form: Form) -> Option<u32> {
        let plain = self.as_plain(form)?;
        (plain.number == Dyadic::ZERO && plain.ups == 0).then_some(plain.star)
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

    /// The game that is this number.
    pub fn number(&mut self, number: Dyadic) -> Result<Form> {
        self.plain(NumberUpStar { number, ups: 0, star: 0 })
    }

    /// The nim-heap of this size.
    pub fn nimber(&mut self, star: u32) -> Result<Form> {
        self.plain(NumberUpStar { star, ..NumberUpStar::default() })
    }

    /// The game that is this sum.
    pub fn plain(&mut self, plain: NumberUpStar) -> Result<Form> {
        if let Some(&known) = self.by_plain.get(&plain) {
            return Ok(known);
        }
        let NumberUpStar { number, ups, star } = plain;
        if !number.is_within_limit() {
            return Err(Error::limit(format!("a number is past the limit of {}", Dyadic::LIMIT)));
        }
        if ups.unsigned_abs().max(star) > MAX_DEPTH.into() {
            return Err(too_deep());
        }
        if plain.is_number() {
            self.check_room()?;
            return Ok(self.push_number(number));
        }
        let mut part = |ups, star| self.plain(NumberUpStar { number, ups, star });
        // The options of the player whom the ups favour, and of the other.
        let (ahead, behind): (Options, Options) = match (ups.abs(), star) {
            (0, _) => {
                let heaps: Options = (0..star).map(|heap| part(0, heap)).collect::<Result<_>>()?;
                (heaps.clone(), heaps)
            }
            (1, 1) => ([part(0, 0)?, part(0, 1)?][..].into(), [part(0, 0)?][..].into()),
            _ => ([part(0, 0)?][..].into(), [part(ups - ups.signum(), star ^ 1)?][..].into()),
        };
        self.intern(if ups >= 0 { [ahead, behind] } else { [behind, ahead] })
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
        if self.bytes() > self.memory || self.nodes.len() >= 1 << 30 {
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

    /// The inverse of [`plain`](Self::plain).
    fn recognise(&self, left: &[Form], right: &[Form]) -> Option<NumberUpStar> {
        let number = self.as_plain(*left.first()?)?.number;
        let near = |form: &Form| self.as_plain(*form).filter(|plain| plain.number == number);
        let are_heaps = |options: &[Form]| {
            let is_heap =
                |heap: NumberUpStar| heap.ups == 0 && (heap.star as usize) < options.len();
            options.iter().all(|option| near(option).is_some_and(is_heap))
        };
        if left == right {
            return are_heaps(left).then_some(NumberUpStar {
                number,
                ups: 0,
                star: left.len() as u32,
            });
        }
        [(1, left, right), (-1, right, left)].into_iter().find_map(|(sign, ahead, behind)| {
            let ([behind], true) = (behind, are_heaps(ahead)) else { return None };
            let behind = near(behind)?;
            match ahead.len() {
                1 if behind.ups * sign >= 0 => {
                    Some(NumberUpStar { number, ups: behind.ups + sign, star: behind.star ^ 1 })
                }
                2 if behind.is_number() => Some(NumberUpStar { number, ups: sign, star: 1 }),
                _ => None,
            }
        })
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

    /// The same game as a form of this store.
    pub fn import(&mut self, other: &Self, form: Form) -> Result<Form> {
        self.import_with(other, form, &mut FxHashMap::default())
    }

    fn import_with(
        &mut self,
        other: &Self,
        form: Form,
        known: &mut FxHashMap<Form, Form>,
    ) -> Result<Form> {
        if let Some(plain) = other.as_plain(form) {
            return self.plain(plain);
        }
        if let Some(&copy) = known.get(&form) {
            return Ok(copy);
        }
        let mut options = Side::BOTH.map(|side| Options::from(other.kept(form, side)));
        for option in options.iter_mut().flatten() {
            *option = self.import_with(other, *option, known)?;
        }
        let copy = self.intern(options)?;
        known.insert(form, copy);
        Ok(copy)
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
