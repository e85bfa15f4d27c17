//! The numbers of finite games.

use std::fmt;
use std::ops::{Add, Neg, Sub};

/// A fraction whose denominator is a power of two, kept exactly as a multiple of 2^-40.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dyadic(i64);

const FRACTION_BITS: u32 = 40;

impl Dyadic {
    /// Zero.
    pub const ZERO: Self = Self(0);
    /// The greatest size of a number in a form. Sums of a few such still fit.
    pub(crate) const LIMIT: Self = Self::integer(1 << 19);

    /// A whole number, of a size below 2^23.
    pub(crate) const fn integer(number: i32) -> Self {
        Self((number as i64) << FRACTION_BITS)
    }

    /// The fraction, if its denominator is a power of two and it is within the limits.
    pub fn new(numerator: i64, denominator: u64) -> Option<Self> {
        let fits = denominator.is_power_of_two() && denominator.ilog2() <= FRACTION_BITS;
        let units =
            numerator.checked_mul(1 << (FRACTION_BITS - fits.then(|| denominator.ilog2())?));
        units.map(Self).filter(|number| number.is_within_limit())
    }

    pub(crate) fn is_within_limit(self) -> bool {
        (-Self::LIMIT..=Self::LIMIT).contains(&self)
    }

    /// The numerator in lowest terms.
    pub fn numerator(self) -> i64 {
        self.0 >> self.0.trailing_zeros().min(FRACTION_BITS)
    }

    /// The denominator in lowest terms.
    pub fn denominator(self) -> u64 {
        1 << FRACTION_BITS.saturating_sub(self.0.trailing_zeros())
    }

    /// The nearest floating-point number.
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / (1_u64 << FRACTION_BITS) as f64
    }

    pub(crate) fn floor(self) -> i32 {
        (self.0 >> FRACTION_BITS) as i32
    }

    /// One over the denominator.
    pub(crate) fn grain(self) -> Self {
        Self(1 << self.0.trailing_zeros().min(FRACTION_BITS))
    }

    pub(crate) fn times(self, factor: i64) -> Self {
        Self(self.0 * factor)
    }

    /// `None` if the half is too fine to keep.
    pub(crate) fn half(self) -> Option<Self> {
        (self.0 % 2 == 0).then_some(Self(self.0 / 2))
    }

    /// The next number that can be kept. It turns an open end of an interval into a closed one.
    pub(crate) fn successor(self) -> Self {
        Self(self.0 + 1)
    }

    /// The simplest number from `low` to `high`, both included: the integer nearest to zero, or
    /// else the one of the least denominator.
    pub(crate) fn simplest(low: Self, high: Self) -> Self {
        if high < Self::ZERO {
            return -Self::simplest(-high, -low);
        }
        let rounded_up = |bits: u32| (low.0.max(0) + (1 << bits) - 1) >> bits << bits;
        Self((0..=FRACTION_BITS).rev().map(rounded_up).find(|&x| x <= high.0).unwrap_or(low.0))
    }

    /// Left's option in the number's canonical form.
    pub(crate) fn left_option(self) -> Option<Self> {
        (self > Self::ZERO || self.denominator() > 1).then(|| self - self.grain())
    }
}

impl Add for Dyadic {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Dyadic {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Dyadic {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.denominator() {
            1 => write!(out, "{}", self.numerator()),
            denominator => write!(out, "{}/{denominator}", self.numerator()),
        }
    }
}
