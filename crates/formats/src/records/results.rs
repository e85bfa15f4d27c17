//! The words with which a record says how its game ended.

use plyscope_core::{Error, Result};

/// A result as a file states it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stated {
    /// One player won, on the board or by resignation, forfeit or time.
    Decided,
    /// A draw.
    Drawn,
}

/// A word such as `1-0`, `34-30`, `1/2-1/2` or `resign`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ending {
    With(Stated),
    /// `*` is a game that goes on, and `0-0` one that was forfeited by both or never scored.
    Open,
}

impl Ending {
    pub(super) fn parse(word: &str) -> Option<Self> {
        let stated = match word.to_lowercase().as_str() {
            "*" => return Some(Self::Open),
            "resign" | "resigns" | "forfeit" | "win" | "timeout" => Stated::Decided,
            "draw" | "rep_draw" | "1/2" | "½" => Stated::Drawn,
            scores => {
                let (first, second) = scores.split_once(['-', '–'])?;
                match (half_points(first)?, half_points(second)?) {
                    (0, 0) => return Some(Self::Open),
                    (first, second) if first == second => Stated::Drawn,
                    _ => Stated::Decided,
                }
            }
        };
        Some(Self::With(stated))
    }

    pub(super) fn stated(self) -> Option<Stated> {
        match self {
            Self::With(stated) => Some(stated),
            Self::Open => None,
        }
    }
}

fn half_points(score: &str) -> Option<u32> {
    match score.trim() {
        "1/2" | "½" | "0.5" => Some(1),
        whole => whole.parse::<u16>().ok().map(|points| 2 * u32::from(points)),
    }
}

/// What a record's last words, such as `resign 0-1`, say together.
pub(super) fn agreed(endings: &[Ending]) -> Result<Option<Stated>> {
    let mut stated = endings.iter().filter_map(|ending| ending.stated());
    let first = stated.next();
    match stated.all(|other| Some(other) == first) {
        true => Ok(first),
        false => Err(Error::invalid("the game is said to be both decided and drawn")),
    }
}
