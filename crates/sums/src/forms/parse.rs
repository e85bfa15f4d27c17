//! Reads games as [`Notation::Plain`](super::Notation::Plain) writes them, and sums of such.
//!
//! ```text
//! sum    = term (("+" | "-" | "+-") term)*
//! term   = ("-" | "+-") term | "(" sum ")" | "{" sums "|" sums "}" | number? ups? star?
//! ```
//!
//! A sign belongs to the number alone, so `-1^` is -1 plus up.

use plyscope_core::{Error, Result};

use super::{Form, Forms, MAX_DEPTH, NumberUpStar, too_deep};
use crate::Dyadic;

impl Forms {
    /// The game that `text` names, such as `{2|{1|0}} + ^*`.
    pub fn parse(&mut self, text: &str) -> Result<Form> {
        let mut parser = Parser { forms: self, text, rest: text.trim_start(), depth: 0 };
        let form = parser.sum()?;
        if parser.rest.is_empty() { Ok(form) } else { Err(parser.expected("`+`, `-` or the end")) }
    }
}

struct Parser<'a> {
    forms: &'a mut Forms,
    text: &'a str,
    rest: &'a str,
    depth: u16,
}

impl Parser<'_> {
    fn expected(&self, what: &str) -> Error {
        let place = self.text[..self.text.len() - self.rest.len()].chars().count() + 1;
        Error::invalid(format!("expected {what} at character {place} of the game"))
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn need(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn digits(&mut self) -> Result<Option<u64>> {
        let rest = self.rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let digits = &self.rest[..self.rest.len() - rest.len()];
        if digits.is_empty() {
            return Ok(None);
        }
        let number = digits.parse().ok().filter(|&number| number < 1 << 62);
        let number = number.ok_or_else(|| self.expected("a smaller number"))?;
        self.rest = rest.trim_start();
        Ok(Some(number))
    }

    fn sum(&mut self) -> Result<Form> {
        let mut sum = self.term()?;
        loop {
            let term = if self.rest.starts_with("+-") || self.eat("+") {
                self.term()?
            } else if self.eat("-") {
                self.term().and_then(|term| self.forms.negative(term))?
            } else {
                return Ok(sum);
            };
            sum = self.forms.add(sum, term)?;
        }
    }

    fn term(&mut self) -> Result<Form> {
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        let is_signed_number = self.rest.strip_prefix('-').is_some_and(|rest| {
            rest.trim_start().starts_with(|letter: char| letter.is_ascii_digit())
        });
        let term = if self.eat("+-") {
            let left = self.term()?;
            let right = self.forms.negative(left)?;
            self.forms.game(&[left], &[right])?
        } else if !is_signed_number && self.eat("-") {
            self.term().and_then(|term| self.forms.negative(term))?
        } else if self.eat("(") {
            self.sum().and_then(|sum| self.need(")").map(|()| sum))?
        } else if self.eat("{") {
            let left = self.options("|")?;
            let right = self.options("}")?;
            self.forms.game(&left, &right)?
        } else {
            self.plain()?
        };
        self.depth -= 1;
        Ok(term)
    }

    fn options(&mut self, end: &str) -> Result<Vec<Form>> {
        let mut options = Vec::new();
        while !self.rest.starts_with(end) && (options.is_empty() || self.eat(",")) {
            options.push(self.sum()?);
        }
        self.need(end).map(|()| options)
    }

    fn plain(&mut self) -> Result<Form> {
        let before = self.rest.len();
        let sign = if self.eat("-") { -1 } else { 1 };
        let mut plain = NumberUpStar::default();
        if let Some(numerator) = self.digits()? {
            let denominator = if self.eat("/") { self.digits()?.unwrap_or(0) } else { 1 };
            let number = Dyadic::new(sign * numerator as i64, denominator);
            plain.number = number.filter(|number| number.half().is_some()).ok_or_else(|| {
                self.expected("a number up to 2^19, over a power of two up to 2^39, to end")
            })?;
        }
        let count = |digits: Option<u64>| digits.unwrap_or(1).min(1 << 20) as i32;
        for (arrow, sign) in [("^", 1), ("v", -1)] {
            while self.eat(arrow) && plain.ups.abs() < 1 << 20 {
                plain.ups += sign * count(self.digits()?);
            }
        }
        if self.eat("*") {
            plain.star = count(self.digits()?) as u32;
        }
        if self.rest.len() == before {
            return Err(self.expected("a number, `^`, `v`, `*`, `+-`, `(` or `{`"));
        }
        self.forms.plain(plain)
    }
}
