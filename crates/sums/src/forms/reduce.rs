//! From any options to the canonical form: the simplest number if one fits, and otherwise what is
//! left when dominated options are dropped and reversible ones bypassed.

use plyscope_core::Result;
use rustc_hash::FxHashMap;

use super::order::by_stops;
use super::{Form, Forms, Options, Side, too_fine};
use crate::Dyadic;

/// A game that is no number and has no form yet.
struct Unreduced {
    options: [Options; 2],
    stops: [Dyadic; 2],
    known: FxHashMap<(Form, Side), bool>,
}

impl Forms {
    pub(crate) fn reduce(&mut self, mut options: [Options; 2]) -> Result<Form> {
        self.step()?;
        for side in Side::BOTH {
            self.drop_dominated(side, &mut options[side as usize]);
        }
        if let Some(number) = self.number_between(&options)? {
            return self.number(number);
        }
        let stops = self.stops_of(&options);
        let mut game = Unreduced { options: options.clone(), stops, known: FxHashMap::default() };
        for side in Side::BOTH {
            let options = &mut options[side as usize];
            let (mut at, mut has_changed) = (0, false);
            while let Some(&option) = options.get(at) {
                let mut reversal = Form::ZERO;
                let reverses = |forms: &mut Self, answer| {
                    reversal = answer;
                    forms.favours_unreduced(side.other(), answer, &mut game)
                };
                if !self.any_option(option, side.other(), reverses) {
                    at += 1;
                    continue;
                }
                // A number's own option lies beyond the stops, so another would dominate it.
                options.swap_remove(at);
                for &onward in self.kept(reversal, side) {
                    if !options.contains(&onward) {
                        options.push(onward);
                    }
                }
                has_changed = true;
            }
            if has_changed {
                self.drop_dominated(side, options);
            }
        }
        self.intern(options)
    }

    fn drop_dominated(&mut self, side: Side, options: &mut Options) {
        options.sort_unstable();
        options.dedup();
        let mut best = Options::new();
        for &option in options.iter() {
            if !best.iter().any(|&kept| self.favours(side, kept, option)) {
                best.retain(|kept| !self.favours(side, option, *kept));
                best.push(option);
            }
        }
        *options = best;
    }

    /// The simplest number that no option of Left's reaches and none of Right's comes down to.
    fn number_between(&mut self, options: &[Options; 2]) -> Result<Option<Dyadic>> {
        // Each end is found as its player sees it, in which more is better.
        let seen = |side, number: Dyadic| if side == Side::Left { number } else { -number };
        let mut ends = Side::BOTH.map(|side| {
            let stops =
                options[side as usize].iter().map(|&option| self.stop(option, side.other()));
            stops.map(|stop| seen(side, stop)).max().unwrap_or(Dyadic::LIMIT.times(-2))
        });
        if ends[0] > -ends[1] {
            return Ok(None);
        }
        let has_width = ends[0] < -ends[1];
        for side in Side::BOTH {
            let end = &mut ends[side as usize];
            if !options[side as usize].is_empty() {
                let number = self.number(seen(side, *end))?;
                if options[side as usize].iter().any(|&option| self.favours(side, option, number)) {
                    *end = end.successor();
                }
            }
        }
        if ends[0] > -ends[1] && !has_width {
            return Ok(None);
        }
        // Stops are even multiples of the least fraction, so an odd one alone lies between two.
        let simplest = Dyadic::simplest(ends[0], -ends[1]);
        simplest.half().map(|_| Some(simplest)).ok_or_else(too_fine)
    }

    /// Whether `side` likes `form` at least as well as `game`.
    fn favours_unreduced(&mut self, side: Side, form: Form, game: &mut Unreduced) -> bool {
        let stops = self.node(form).stops;
        let told = match side {
            Side::Left => by_stops(game.stops, stops),
            Side::Right => by_stops(stops, game.stops),
        };
        if let Some(answer) = told.or_else(|| game.known.get(&(form, side)).copied()) {
            return answer;
        }
        let answer =
            !game.options[side as usize].iter().any(|&option| self.favours(side, option, form))
                && !self.any_option(form, side.other(), |forms, option| {
                    forms.favours_unreduced(side.other(), option, game)
                });
        if self.node(form).depth > 2 {
            game.known.insert((form, side), answer);
        }
        answer
    }
}
