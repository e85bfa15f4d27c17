//! A [`Value`] as one small number, of which the greater is the better.
//!
//! ```text
//!  -32767 ... -256    0     1 ... 255    256 ... 32767
//!      losses        draw     unused         wins
//! ```
//!
//! Each score has a range of its own, in which the magnitude falls by one with each ply. So working
//! back from the ends takes the values in falling order of magnitude.

use plyscope_core::loopy::Value;
use plyscope_core::{Error, Result, Score};

pub(super) type Code = i16;

/// The least magnitude of a win or a loss.
pub(super) const LEAST: Code = 256;
/// With greater scores, too few distances would be left for each.
const MAX_SCORE: Score = 125;

#[derive(Clone, Copy)]
pub(super) struct Coding {
    max_score: Score,
    /// The codes of one score.
    span: i32,
}

impl Coding {
    pub fn new(max_score: Score) -> Option<Self> {
        let span = i32::from(Code::MAX - LEAST) / max_score.max(1);
        (max_score <= MAX_SCORE).then_some(Self { max_score, span })
    }

    /// The code of a value, if there is also one for the move that leads to it.
    pub fn code(self, value: Value) -> Result<Code> {
        let Some(distance) = value.distance() else { return Ok(0) };
        if distance >= self.span as u32 - 1 || value.score.unsigned_abs() > self.max_score as u32 {
            let (most, score) = (self.span - 2, self.max_score);
            return Err(Error::limit(format!(
                "a value is past the limit of {most} plies, or a score past {score}"
            )));
        }
        let magnitude = i32::from(LEAST) + value.score.abs() * self.span - 1 - distance as i32;
        Ok((value.score.signum() * magnitude) as Code)
    }

    pub fn value(self, code: Code) -> Value {
        let above = i32::from(code).abs() - i32::from(LEAST);
        if above < 0 {
            return Value::DRAW;
        }
        let score = i32::from(code.signum()) * (above / self.span + 1);
        Value::new(score, (self.span - 1 - above % self.span) as u32)
    }
}

/// The code of a move that leads to `code`, for the player who makes it.
#[inline(always)]
pub(super) fn backed_up(code: Code, passes_turn: bool) -> Code {
    let later = code - code.signum();
    if passes_turn { -later } else { later }
}
