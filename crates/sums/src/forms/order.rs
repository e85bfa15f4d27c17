//! Comparing games.

use std::cmp::Ordering;

use super::{Form, Forms, NumberUpStar, Side};
use crate::Dyadic;

/// Who wins a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// Left, whoever begins.
    Left,
    /// Right, whoever begins.
    Right,
    /// The next player, who begins.
    Next,
    /// The previous player, who does not.
    Previous,
}

impl Outcome {
    /// From whether Left wins when she begins, and whether Right wins when he does.
    pub fn new([left, right]: [bool; 2]) -> Self {
        match (left, right) {
            (true, true) => Self::Next,
            (true, false) => Self::Left,
            (false, true) => Self::Right,
            (false, false) => Self::Previous,
        }
    }

    /// `L`, `R`, `N` or `P`.
    pub fn letter(self) -> &'static str {
        ["L", "R", "N", "P"][self as usize]
    }
}

/// Recent comparisons, each in the one slot that its hash picks.
///
/// ```text
///  63      33 32       1    0
/// +----------+----------+-------+
/// |    a     |    b     | a ≤ b |     0 is an empty slot, as no form is compared with itself
/// +----------+----------+-------+
/// ```
#[derive(Clone, Default)]
pub(super) struct Cache {
    slots: Vec<u64>,
    pub(super) misses: u64,
}

impl Cache {
    pub(super) fn make_room(&mut self, forms: usize) {
        if self.slots.len() < 4 * forms {
            self.slots = vec![0; (4 * forms).next_power_of_two().max(256)];
        }
    }

    fn slot(&mut self, pair: u64) -> &mut u64 {
        let index = pair.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.slots.len().ilog2());
        &mut self.slots[index as usize]
    }
}

impl NumberUpStar {
    /// An up is confused with `*`, and two are greater than every nimber.
    fn is_at_least_zero(self) -> bool {
        match (self.number.cmp(&Dyadic::ZERO), self.ups) {
            (Ordering::Equal, 0) => self.star == 0,
            (Ordering::Equal, 1) => self.star != 1,
            (Ordering::Equal, ups) => ups > 0,
            (sign, _) => sign == Ordering::Greater,
        }
    }
}

impl Forms {
    /// Whether `a ≤ b`: Left wins `b - a` when Right begins.
    pub fn is_at_most(&mut self, a: Form, b: Form) -> bool {
        if a == b {
            return true;
        }
        let (low, high) = (self.node(a), self.node(b));
        if let Some(answer) = by_stops(low.stops, high.stops) {
            return answer;
        }
        if let (Some(low), Some(high)) = (low.plain, high.plain) {
            return high.plus(low.negative()).is_at_least_zero();
        }
        let pair = u64::from(a.0) << 32 | u64::from(b.0);
        let slot = *self.comparisons.slot(pair);
        if slot >> 1 == pair {
            return slot & 1 == 1;
        }
        self.comparisons.misses += 1;
        let answer = !self.any_option(a, Side::Left, |forms, left| forms.is_at_most(b, left))
            && !self.any_option(b, Side::Right, |forms, right| forms.is_at_most(right, a));
        *self.comparisons.slot(pair) = pair << 1 | u64::from(answer);
        answer
    }

    #[inline(always)]
    pub(super) fn any_option(
        &mut self,
        form: Form,
        side: Side,
        mut holds: impl FnMut(&mut Self, Form) -> bool,
    ) -> bool {
        (0..self.kept(form, side).len()).any(|index| {
            let option = self.kept(form, side)[index];
            holds(self, option)
        })
    }

    /// Whether `side` likes `a` at least as well as `b`.
    pub(super) fn favours(&mut self, side: Side, a: Form, b: Form) -> bool {
        if side == Side::Left { self.is_at_most(b, a) } else { self.is_at_most(a, b) }
    }

    /// How `a` compares with `b`, or `None` if they are confused.
    pub fn compare(&mut self, a: Form, b: Form) -> Option<Ordering> {
        match (self.is_at_most(a, b), self.is_at_most(b, a)) {
            (true, true) => Some(Ordering::Equal),
            (true, false) => Some(Ordering::Less),
            (false, true) => Some(Ordering::Greater),
            (false, false) => None,
        }
    }

    /// Who wins.
    pub fn outcome(&mut self, form: Form) -> Outcome {
        Outcome::new(Side::BOTH.map(|side| !self.favours(side, Form::ZERO, form)))
    }
}

/// Whether a game with the stops `low` is at most one with the stops `high`, if they tell.
#[inline(always)]
pub(super) fn by_stops(low: [Dyadic; 2], high: [Dyadic; 2]) -> Option<bool> {
    if low[0] > high[0] || low[1] > high[1] {
        Some(false)
    } else {
        (low[0] < high[1]).then_some(true)
    }
}
