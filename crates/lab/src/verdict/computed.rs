//! What we found for one published figure, and the verdict that follows.

use plyscope_report::Cell;

use super::{Judgement, Printed, Verdict};

/// The kind of a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The paper's own evidence gives our figure, or its digits are ours in another order.
    Misprint,
    /// We have a counterexample.
    FalseClaim,
    /// We have a counterexample to what the paper offers only as a guess.
    Refuted,
    /// The figure depends on something that the paper leaves out.
    UnstatedMethod,
}

impl Cause {
    /// Every kind.
    pub const ALL: [Self; 4] =
        [Self::Misprint, Self::FalseClaim, Self::Refuted, Self::UnstatedMethod];

    /// How a note begins.
    pub fn name(self) -> &'static str {
        match self {
            Self::Misprint => "a misprint",
            Self::FalseClaim => "a false claim",
            Self::Refuted => "a refuted conjecture",
            Self::UnstatedMethod => "a method that the paper does not give",
        }
    }
}

#[derive(Clone, Debug)]
enum Evidence {
    /// The text is the result.
    Text,
    /// The text is the result in a sample, so agreement is no more than consistent.
    SampledText,
    /// Whether the published figure, in whatever notation, means the text.
    Agrees(bool),
    Number(f64),
    Estimate {
        value: f64,
        interval: (f64, f64),
        tolerance: f64,
    },
    TooLittle,
    None,
}

/// Our result for one published figure or claim.
#[derive(Clone, Debug)]
pub struct Computed {
    text: String,
    evidence: Evidence,
    /// What the choices that the paper leaves open could have given.
    other_numbers: Vec<f64>,
    other_texts: Vec<String>,
    notes: Vec<String>,
    cause: Option<Cause>,
    explanation: String,
}

impl Computed {
    fn new(text: String, evidence: Evidence) -> Self {
        let (other_numbers, other_texts, notes, explanation) = Default::default();
        Self { text, evidence, other_numbers, other_texts, notes, cause: None, explanation }
    }

    /// An exact number, shown with `decimals` digits and compared at the printed precision.
    pub fn number(number: f64, decimals: usize) -> Self {
        let evidence = if number.is_finite() { Evidence::Number(number) } else { Evidence::None };
        Self::new(Cell::fixed(number, decimals).to_string(), evidence)
    }

    /// An exact whole number.
    pub fn integer(number: impl Into<i64>) -> Self {
        Self::number(number.into() as f64, 0)
    }

    /// Text, which matches if it is the published text in any letter case.
    pub fn text(text: impl ToString) -> Self {
        Self::new(text.to_string(), Evidence::Text)
    }

    /// Text in our notation, which the caller has compared with a figure in another.
    pub(crate) fn compared(text: impl ToString, agrees: bool) -> Self {
        Self::new(text.to_string(), Evidence::Agrees(agrees))
    }

    /// The result of checking a claim that is published as `holds`.
    pub fn holds(holds: bool) -> Self {
        let cause = (!holds).then_some(Cause::FalseClaim);
        Self { cause, ..Self::text(if holds { "holds" } else { "fails" }) }
    }

    /// A sample's estimate and 95% interval. A figure is consistent if it and the whole interval lie
    /// within `tolerance` of the estimate, and differs if it is farther than that from the interval.
    pub fn estimate(
        value: f64,
        interval: Option<(f64, f64)>,
        tolerance: f64,
        decimals: usize,
    ) -> Self {
        let text = Cell::fixed(value, decimals).to_string();
        let Some(interval) = interval else {
            return Self::inconclusive(text).note("the sample gives no interval");
        };
        let [low, high, shown] =
            [interval.0, interval.1, tolerance].map(|n| Cell::fixed(n, decimals));
        Self::new(text, Evidence::Estimate { value, interval, tolerance })
            .note(format!("95% interval {low} to {high}, tolerance {shown}"))
    }

    /// The result of a sample that is too small to judge by.
    pub fn inconclusive(text: impl ToString) -> Self {
        Self::new(text.to_string(), Evidence::TooLittle)
    }

    /// No result.
    pub fn not_run(why: impl Into<String>) -> Self {
        Self::new(String::new(), Evidence::None).note(why)
    }

    /// Makes a figure consistent if one of these numbers gives it, rounded or cut off: a paper seldom
    /// says which. Lying between two of them is not enough.
    #[must_use]
    pub fn or_among(self, other_numbers: Vec<f64>) -> Self {
        Self { other_numbers, ..self }
    }

    /// Makes each of these texts consistent. The note lists them, after `what` they are.
    #[must_use]
    pub fn or_any_of(self, other_texts: Vec<String>, what: &str) -> Self {
        let note = format!("{what}: {}", other_texts.join(", "));
        Self { other_texts, ..self }.note(note)
    }

    /// Says that this text rests on a sample, so that agreement is `consistent` and never `match`.
    #[must_use]
    pub fn sampled(self) -> Self {
        Self { evidence: Evidence::SampledText, ..self }
    }

    /// Adds to the note.
    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// What the note says if the verdict is `differs`, and the kind of difference if it is known.
    #[must_use]
    pub fn if_it_differs(self, cause: Option<Cause>, explanation: impl Into<String>) -> Self {
        Self { cause: cause.or(self.cause), explanation: explanation.into(), ..self }
    }

    /// Fills in all of `row` but what was published.
    pub fn judge(mut self, row: &mut Judgement) {
        row.verdict = self.verdict(&row.published);
        if row.verdict == Verdict::Differs {
            self.notes.insert(0, self.cause.map_or("", Cause::name).into());
            self.notes.push(self.explanation);
        }
        self.notes.retain(|note| !note.is_empty());
        (row.computed, row.note) = (self.text, self.notes.join("; "));
    }

    /// The verdict on a figure that was published as this text.
    pub fn verdict(&self, published: &str) -> Verdict {
        let printed = Printed::parse(published);
        let is_within = |low, high| printed.is_some_and(|own| own.is_rounded_from(low, high));
        let is_published = |text: &String| text.eq_ignore_ascii_case(published);
        let gives = |&number: &f64| {
            is_within(number, number) || printed.is_some_and(|own| own.is_cut_from(number))
        };
        match self.evidence {
            Evidence::None => Verdict::NotRun,
            Evidence::TooLittle => Verdict::Inconclusive,
            Evidence::Text if is_published(&self.text) => Verdict::Match,
            Evidence::Agrees(true) => Verdict::Match,
            Evidence::SampledText if is_published(&self.text) => Verdict::Consistent,
            Evidence::Number(number) if is_within(number, number) => Verdict::Match,
            Evidence::Estimate { value, interval: (low, high), tolerance }
                if is_within(low - tolerance, high + tolerance) =>
            {
                let is_narrow = value - low <= tolerance && high - value <= tolerance;
                match is_narrow && is_within(value - tolerance, value + tolerance) {
                    true => Verdict::Consistent,
                    false => Verdict::Inconclusive,
                }
            }
            _ if self.other_numbers.iter().any(gives) => Verdict::Consistent,
            _ if self.other_texts.iter().any(is_published) => Verdict::Consistent,
            _ => Verdict::Differs,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    #[test]
    fn verdicts_follow_from_the_numbers() {
        let lines = || Computed::number(0.7, 4).or_among(vec![0.5504, 0.572_521, 0.7, 0.885]);
        let sample =
            |reach: f64| Computed::estimate(100.0, Some((100.0 - reach, 100.0 + reach)), 5.0, 1);
        for (computed, printed, expected) in [
            (Computed::number(0.5041, 4), "0.504", Match),
            (Computed::number(0.5046, 4), "0.504", Differs),
            (Computed::number(0.5041, 4), "0.5040", Differs),
            (Computed::number(0.5041, 4), "50.4%", Match),
            (Computed::number(0.5041, 4), "51%", Differs),
            (Computed::integer(12), "+12", Match),
            (Computed::integer(-12), "−12", Match),
            (Computed::integer(-12), "12", Differs),
            (Computed::integer(124_000), "1.2E5", Match),
            (Computed::integer(126_000), "1.2e5", Differs),
            (lines(), "0.700", Match),
            (lines(), "0.550", Consistent),
            (lines(), "0.572", Consistent),
            (lines(), "0.551", Differs),
            (lines(), "0.604", Differs),
            (sample(2.0), "104.9", Consistent),
            (sample(2.0), "106.0", Inconclusive),
            (sample(2.0), "107.1", Differs),
            (sample(20.0), "100.0", Inconclusive),
            (sample(20.0), "130.0", Differs),
            (Computed::estimate(100.0, None, 5.0, 1), "500.0", Inconclusive),
            (Computed::text("Second"), "second", Match),
            (Computed::text("3:11").or_any_of(vec!["4:12".into()], "lines"), "4:12", Consistent),
            (Computed::holds(true).sampled(), "holds", Consistent),
            (Computed::holds(false), "holds", Differs),
            (Computed::number(f64::NAN, 1), "1.0", NotRun),
            (Computed::not_run("too large"), "W", NotRun),
        ] {
            assert_eq!(computed.verdict(printed), expected, "{computed:?} against {printed}");
        }
    }
}
