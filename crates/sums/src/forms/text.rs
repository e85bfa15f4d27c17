//! Forms in the field's notation.

use std::cmp::Reverse;

use plyscope_core::{Error, Result};

use super::{Form, Forms, NumberUpStar, Side};
use crate::Dyadic;

/// The most parts that a form is written out with. Parts that recur are written each time, so the
/// text can be far larger than the form.
const MAX_PARTS: u32 = 100_000;

/// How a form is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// As CGSuite reads it: `{1/2+^*,+-1|-2}`. It would take `1*2` for a product, hence the `+`.
    Plain,
    /// For LaTeX's mathematics, with no package.
    Latex,
}

impl Forms {
    /// The form as text. Equal games have the same text, whichever store made them.
    pub fn text(&self, form: Form, notation: Notation) -> Result<String> {
        if self.size(form) > MAX_PARTS {
            return Err(Error::limit(format!(
                "the canonical form is past the limit of {MAX_PARTS} parts when it is written out"
            )));
        }
        Ok(self.written(form, notation))
    }

    fn written(&self, form: Form, notation: Notation) -> String {
        if let Some(plain) = self.as_plain(form) {
            return plain_text(plain, notation);
        }
        if let ([left], [right]) = (self.kept(form, Side::Left), self.kept(form, Side::Right))
            && let Some(number) = self.as_number(*left)
            && self.as_number(*right) == Some(-number)
        {
            let sign = if notation == Notation::Plain { "+-" } else { "\\pm " };
            return format!("{sign}{}", number_text(number, notation));
        }
        let [left, right] = Side::BOTH.map(|side| {
            let described = |&option: &Form| {
                let stops = Reverse(self.node(option).stops);
                let plain = self.written(option, Notation::Plain);
                (self.size(option), stops, plain.len(), plain, option)
            };
            let mut options: Vec<_> = self.kept(form, side).iter().map(described).collect();
            options.sort();
            let text = |(.., plain, option): (_, _, _, String, Form)| match notation {
                Notation::Plain => plain,
                Notation::Latex => self.written(option, notation),
            };
            options.into_iter().map(text).collect::<Vec<String>>().join(",")
        });
        match notation {
            Notation::Plain => format!("{{{left}|{right}}}"),
            Notation::Latex => format!("\\{{{left} \\mid {right}\\}}"),
        }
    }
}

fn number_text(number: Dyadic, notation: Notation) -> String {
    let (numerator, denominator) = (number.numerator(), number.denominator());
    if notation == Notation::Plain || denominator == 1 {
        return number.to_string();
    }
    let sign = if numerator < 0 { "-" } else { "" };
    format!("{sign}\\frac{{{}}}{{{denominator}}}", numerator.abs())
}

fn plain_text(plain: NumberUpStar, notation: Notation) -> String {
    let NumberUpStar { number, ups, star } = plain;
    let is_shown = number != Dyadic::ZERO || plain.is_number();
    let mut text = if is_shown { number_text(number, notation) } else { String::new() };
    if is_shown && !plain.is_number() && notation == Notation::Plain {
        text.push('+');
    }
    let (one, two, asterisk) = match (notation, ups > 0) {
        (Notation::Plain, true) => ("^", "^^", "*"),
        (Notation::Plain, false) => ("v", "vv", "*"),
        (Notation::Latex, true) => ("{\\uparrow}", "{\\Uparrow}", "{*}"),
        (Notation::Latex, false) => ("{\\downarrow}", "{\\Downarrow}", "{*}"),
    };
    text += &match ups.abs() {
        0 => String::new(),
        1 => one.into(),
        2 => two.into(),
        count => format!("{one}{count}"),
    };
    text + &match star {
        0 => String::new(),
        1 => asterisk.into(),
        _ => format!("{asterisk}{star}"),
    }
}
