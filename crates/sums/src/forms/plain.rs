//! Numbers, ups and nimbers, and their sums, which most small regions are.

use plyscope_core::{Error, Result};

use super::{Form, Forms, MAX_DEPTH, Options, too_deep};
use crate::Dyadic;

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
    pub(super) fn is_number(self) -> bool {
        self.ups == 0 && self.star == 0
    }

    pub(super) fn negative(self) -> Self {
        Self { number: -self.number, ups: -self.ups, star: self.star }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            number: self.number + other.number,
            ups: self.ups + other.ups,
            star: self.star ^ other.star,
        }
    }
}

impl Forms {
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

    /// The inverse of [`plain`](Self::plain).
    pub(super) fn recognise(&self, left: &[Form], right: &[Form]) -> Option<NumberUpStar> {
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
}
