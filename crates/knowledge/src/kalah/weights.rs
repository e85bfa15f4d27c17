//! The fitted networks that are compiled in. The `fit-kalah` example writes them.

use plyscope_rules::kalah::Rule;

use super::Variant;

pub(super) struct Weights {
    #[cfg(any(test, feature = "train"))]
    pub(super) name: &'static str,
    pub(super) variant: Variant,
    /// How long it is fitted for.
    #[cfg(any(test, feature = "train"))]
    pub(super) rounds: u32,
    pub(super) bytes: &'static [u8],
}

macro_rules! weights {
    ($($name:literal: $pits:literal, $rule:ident, $misere:literal, $rounds:literal;)*) => {
        &[$(Weights {
            #[cfg(any(test, feature = "train"))]
            name: $name,
            variant: Variant { pits: $pits, rule: Rule::$rule, misere: $misere },
            #[cfg(any(test, feature = "train"))]
            rounds: $rounds,
            bytes: include_bytes!(concat!("weights/", $name, ".bin")),
        }),*]
    };
}

pub(super) const BUILT_IN: &[Weights] = weights! {
    "kalah-4": 4, CaptureEmpty, false, 400;
    "kalah-5": 5, CaptureEmpty, false, 1500;
    "kalah-6": 6, CaptureEmpty, false, 4000;
    "kalah-7": 7, CaptureEmpty, false, 600;
    "kalah-8": 8, CaptureEmpty, false, 600;
    "kalah-5-misere": 5, CaptureEmpty, true, 400;
    "kalah-6-misere": 6, CaptureEmpty, true, 400;
    "simple-kalah-4": 4, Simple, false, 400;
    "simple-kalah-5": 5, Simple, false, 400;
    "simple-kalah-6": 6, Simple, false, 400;
};

/// The weights for a variant, if there are any. Both capture rules use the same.
pub(super) fn of(mut variant: Variant) -> Option<&'static [u8]> {
    if variant.rule == Rule::CaptureNonempty {
        variant.rule = Rule::CaptureEmpty;
    }
    BUILT_IN.iter().find(|weights| weights.variant == variant).map(|weights| weights.bytes)
}
