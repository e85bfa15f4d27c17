//! Atomic weights: how many ups an all-small game is worth beside a remote star.

use std::cmp::Ordering;

use plyscope_core::Result;
use rustc_hash::FxHashMap;

use super::{Form, Forms, Options, Side};
use crate::Dyadic;

impl Forms {
    /// The atomic weight, or `None` unless the game is all-small: play can stop only at zero.
    pub fn atomic_weight(&mut self, form: Form) -> Result<Option<Form>> {
        self.weigh(form, &mut FxHashMap::default())
    }

    fn weigh(&mut self, form: Form, known: &mut FxHashMap<Form, Form>) -> Result<Option<Form>> {
        if let Some(plain) = self.as_plain(form) {
            let is_small = plain.number == Dyadic::ZERO;
            return is_small.then(|| self.number(Dyadic::integer(plain.ups))).transpose();
        }
        if let Some(&weight) = known.get(&form) {
            return Ok(Some(weight));
        }
        let mut options = Side::BOTH.map(|side| Options::from(self.kept(form, side)));
        for (options, shift) in options.iter_mut().zip([-2, 2]) {
            for option in options {
                let Some(weight) = self.weigh(*option, known)? else { return Ok(None) };
                let shift = self.number(Dyadic::integer(shift))?;
                *option = self.add(weight, shift)?;
            }
        }
        let mut weight = self.reduce(options.clone())?;
        if self.as_number(weight).is_some_and(|number| number.denominator() == 1) {
            // No heap within the form is as large as its depth.
            let remote = self.nimber(self.node(form).depth.into())?;
            weight = match self.compare(form, remote) {
                Some(Ordering::Greater) => self.last_integer_short_of(Side::Right, &options[1])?,
                Some(Ordering::Less) => self.last_integer_short_of(Side::Left, &options[0])?,
                _ => Form::ZERO,
            };
        }
        known.insert(form, weight);
        Ok(Some(weight))
    }

    /// Of the integers that `side` likes none of `options` as well as, the one it likes least.
    fn last_integer_short_of(&mut self, side: Side, options: &[Form]) -> Result<Form> {
        let sign = if side == Side::Left { 1 } else { -1 };
        let stops = options.iter().map(|&option| self.stop(option, side.other()).times(sign));
        let end = stops.max().unwrap_or_default().floor();
        let integer = self.number(Dyadic::integer(end).times(sign))?;
        if options.iter().any(|&option| self.favours(side, option, integer)) {
            return self.number(Dyadic::integer(end + 1).times(sign));
        }
        Ok(integer)
    }
}
