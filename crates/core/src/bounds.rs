//! What has been proven of a value.

use crate::{Error, Result, Score};

/// A value lies in `lower..=upper`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    /// The player to move can force at least this.
    pub lower: Score,
    /// The player to move can force no more than this.
    pub upper: Score,
}

impl Bounds {
    /// Beyond every score, yet small enough that adding a score to it cannot overflow.
    pub const INFINITY: Score = Score::MAX / 2;
    /// Nothing is proven.
    pub const UNKNOWN: Self = Self::within(Self::INFINITY);

    /// The value is known.
    #[inline(always)]
    pub const fn exact(value: Score) -> Self {
        Self { lower: value, upper: value }
    }

    /// The value is at most `limit` either way.
    #[inline(always)]
    pub const fn within(limit: Score) -> Self {
        Self { lower: -limit, upper: limit }
    }

    /// What is known if one player can force this `score`, unless it is 0, and none passes `most`.
    pub fn of_a_win(score: Score, most: Score) -> Self {
        Self {
            lower: if score > 0 { score } else { -most },
            upper: if score < 0 { score } else { most },
        }
    }

    /// What a null-window test at `threshold` proved by returning `bound`.
    #[inline(always)]
    pub const fn from_test(bound: Score, threshold: Score) -> Self {
        if bound >= threshold {
            Self { lower: bound, upper: Self::INFINITY }
        } else {
            Self { lower: -Self::INFINITY, upper: bound }
        }
    }

    /// The value, if the bounds have met.
    #[inline(always)]
    pub fn value(self) -> Option<Score> {
        (self.lower == self.upper).then_some(self.lower)
    }

    /// The answer to a null-window test at `threshold`, if these bounds give one.
    #[inline(always)]
    pub fn decide(self, threshold: Score) -> Option<Score> {
        if self.lower >= threshold {
            Some(self.lower)
        } else {
            (self.upper < threshold).then_some(self.upper)
        }
    }

    /// What follows from both. If they come from different sources, have it [`checked`](Self::checked).
    #[inline(always)]
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    /// These bounds, or an error if they have crossed: then one of them is false.
    pub fn checked(self) -> Result<Self> {
        if self.lower <= self.upper {
            return Ok(self);
        }
        let Self { lower, upper } = self;
        Err(Error::contradiction(format_args!("a value is at least {lower} and at most {upper}")))
    }

    /// The bounds on the better of two values.
    #[inline]
    #[must_use]
    pub fn or_better(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.max(other.upper) }
    }

    /// The same knowledge from the opponent's side.
    #[inline(always)]
    #[must_use]
    pub fn negated(self) -> Self {
        Self { lower: -self.upper, upper: -self.lower }
    }

    /// The bounds on the value plus `gain`.
    #[inline(always)]
    #[must_use]
    pub fn plus(self, gain: Score) -> Self {
        Self { lower: self.lower + gain, upper: self.upper + gain }
    }
}

/// `+2` for a known value and `-4..+6` otherwise.
impl std::fmt::Display for Bounds {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let signed = |score: Score| if score == 0 { "0".into() } else { format!("{score:+}") };
        formatter.pad(&match self.value() {
            Some(value) => signed(value),
            None => format!("{}..{}", signed(self.lower), signed(self.upper)),
        })
    }
}
