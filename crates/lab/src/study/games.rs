//! Studies of the values of combinatorial games: their measures, and how tables print them.

use plyscope_report::Colour;
use plyscope_sums::{Forms, Outcome};
use serde_json::{Value, json};

use super::results::Mark;
use crate::GameValue;
use crate::request::Quantity;

/// The fill of each outcome, and how tables write it. In Domineering Left is the vertical player.
const OUTCOMES: [(Outcome, Colour, &[&str]); 4] = [
    (Outcome::Left, Colour::WIN, &["l", "left", "x", "v", "vertical"]),
    (Outcome::Right, Colour::LOSS, &["r", "right", "o", "h", "horizontal"]),
    (Outcome::Next, Colour::DRAW, &["n", "next", "1", "1st", "first"]),
    (Outcome::Previous, Colour::GREY, &["p", "previous", "2", "2nd", "second"]),
];

/// The first is the one that a figure shows by default.
pub(super) fn measures(ask: Quantity) -> &'static [&'static str] {
    match ask {
        Quantity::Outcome => &["outcome"],
        Quantity::NimValue => &["nim_value", "outcome"],
        Quantity::Form => &[
            "temperature",
            "outcome",
            "canonical_form",
            "mean",
            "left_stop",
            "right_stop",
            "atomic_weight",
        ],
    }
}

/// A measure as it is written, with the number that it is, if it is one.
pub(super) fn mark(value: &GameValue, name: &str) -> Mark {
    let label = match json!(value)[name].take() {
        Value::Null => String::new(),
        Value::String(text) => text,
        number => number.to_string(),
    };
    let (numerator, denominator) = label.split_once('/').unwrap_or((&label, "1"));
    let fraction = numerator.parse::<f64>().ok().zip(denominator.parse::<f64>().ok());
    Mark { value: fraction.map(|(above, below)| above / below), span: None, label }
}

/// The fill of an outcome class.
pub(super) fn colour(letter: &str) -> Option<Colour> {
    OUTCOMES.iter().find(|(outcome, ..)| outcome.letter() == letter).map(|&(_, fill, _)| fill)
}

/// A printed figure as we would write it, or else what it should have been.
pub(super) fn as_we_write(name: &str, printed: &str) -> Result<String, &'static str> {
    match name {
        "outcome" => {
            let word = printed.to_lowercase();
            let found = OUTCOMES.iter().find(|own| own.2.contains(&word.trim_end_matches(".0")));
            found.map(|own| own.0.letter().into()).ok_or("L or V, R or H, N or 1, P or 2")
        }
        "nim_value" => {
            let digits = if printed == "*" {
                "1"
            } else {
                printed.trim_start_matches('*').trim_end_matches(".0")
            };
            digits
                .parse::<u32>()
                .map(|heap| heap.to_string())
                .map_err(|_| "a nim-value such as 3 or *3")
        }
        _ => {
            let marks = [
                ("−", "-"),
                ("±", "+-"),
                ("↑", "^"),
                ("↓", "v"),
                ("⇑", "^^"),
                ("⇓", "vv"),
                ("∗", "*"),
            ];
            let plain = marks
                .iter()
                .fold(printed.to_owned(), |text, (mark, plain)| text.replace(mark, plain));
            let forms = &mut Forms::new(1 << 24);
            let form = forms
                .parse(&plain)
                .and_then(|form| forms.text(form, plyscope_sums::Notation::Plain));
            form.map_err(|_| "a fraction such as -3/4, or a game such as {1|{0|*}}")
        }
    }
}
