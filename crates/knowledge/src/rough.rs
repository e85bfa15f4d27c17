//! Logarithms and powers from the bits of a float. They are quick, and unlike the library's they
//! are the same on every system, as the order of moves must be.

/// The bits of a float rise by this much when it is multiplied by e.
const BITS_PER_E: f32 = (1 << 23) as f32 * std::f32::consts::LOG2_E;

/// Within 7% of `f32::exp`.
#[inline(always)]
pub(crate) fn exp(x: f32) -> f32 {
    f32::from_bits(1_f32.to_bits().wrapping_add_signed((x.clamp(-60.0, 60.0) * BITS_PER_E) as i32))
}

/// The inverse of [`exp`].
#[inline(always)]
pub(crate) fn ln(x: f32) -> f32 {
    x.to_bits().wrapping_sub(1_f32.to_bits()) as i32 as f32 / BITS_PER_E
}

/// The probability that has these log-odds.
#[inline(always)]
pub(crate) fn chance(log_odds: f32) -> f32 {
    1.0 / (1.0 + exp(-log_odds))
}
