//! The text of a proof.
//!
//! ```text
//!   plyscope-proof 1     the version: 2 if it has `assumes`, and 3 if it is by sums
//!   game SPEC
//!   inputs DIGEST        if the game is read from files
//!   position TEXT        unless play starts from the start
//!   moves NAMES          if any were played from there
//!   value V
//!   assumes TEXT         if a strategy may go round in circles
//!   at-least             the strategy of the player to move
//!   0 b2 a1 c1           a branch: keep 0 plies of the branch before, then play these
//!   1 a2 b3
//!   at-most              the strategy of the other
//!   end
//! ```
//!
//! A proof by sums has `by-sums` and [its claims](crate::sums) in place of the two strategies.
//!
//! A reply needs no branch if it ends the game, or if an earlier branch has settled the position
//! that it leads to. Blank lines and lines that start with `#` are skipped.

use plyscope_core::{Error, Game, Line, Player, Result, Score, play_moves};

/// The most unfinished positions that the two strategies may hold together.
pub const MAX_POSITIONS: usize = 2_000_000;
/// The longest text of a proof.
pub const MAX_BYTES: usize = 64 << 20;

const MAGIC: &str = "plyscope-proof";
/// The one thing that a proof can assume. Version 1 has no line for it, and leaves it to the rules.
pub const ENDLESS_DRAWS: &str = "endless play and repetition are draws";
pub(crate) const SECTIONS: [&str; 2] = ["at-least", "at-most"];
const BY_SUMS: &str = "by-sums";
pub(crate) const END: &str = "end";

/// What a proof says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// The game's spec.
    pub game: String,
    /// A digest of the files that define the game, if there are any.
    pub inputs: Option<String>,
    /// Where play starts, in the game's notation, unless that is the game's start.
    pub position: Option<String>,
    /// The moves played from there, as [`play_moves`] reads them.
    pub moves: Option<String>,
    /// The value for the player who is then to move.
    pub value: Score,
    /// Whether it states the assumption [`ENDLESS_DRAWS`].
    pub assumes_endless_draws: bool,
}

impl Claim {
    /// The claim that the start of `game` has this value.
    pub fn new(game: String, value: Score) -> Self {
        Self { game, value, ..Self::default() }
    }

    /// The position that the claim is about.
    pub fn root<G: Game>(&self, game: &G) -> Result<G::Position> {
        Ok(self.line(game)?.last().clone())
    }

    /// The play that leads there. Its positions count towards a repetition.
    pub fn line<G: Game>(&self, game: &G) -> Result<Line<G::Position>> {
        if game.players() != 2 {
            return Err(Error::invalid("proofs are for games of two players"));
        }
        let start =
            self.position.as_ref().map_or(Ok(game.start()), |at| game.parse_position(at))?;
        play_moves(game, start, self.moves.as_deref().unwrap_or_default())
    }

    /// For each section, who plays its strategy and what they must score.
    pub(crate) fn goals(&self, mover: Player) -> [(Player, Score); 2] {
        [(mover, self.value), (mover.opponent(), self.value.saturating_neg())]
    }

    pub(crate) fn header(&self, is_by_sums: bool) -> Result<String> {
        let fields = [
            ("game", Some(&self.game)),
            ("inputs", self.inputs.as_ref()),
            ("position", self.position.as_ref()),
            ("moves", self.moves.as_ref()),
        ];
        let version = if is_by_sums { 3 } else { 1 + u8::from(self.assumes_endless_draws) };
        let mut text = format!("{MAGIC} {version}\n");
        for (key, field) in fields {
            if let Some(field) = field {
                text += &format!("{key} {}\n", one_line(field)?);
            }
        }
        text += &format!("value {}\n", self.value);
        text.extend(self.assumes_endless_draws.then(|| format!("assumes {ENDLESS_DRAWS}\n")));
        text.extend(is_by_sums.then(|| format!("{BY_SUMS}\n")));
        Ok(text)
    }
}

pub(crate) fn one_line(text: &str) -> Result<&str> {
    if text.contains(['\n', '\r']) {
        return Err(Error::invalid(format!("a proof cannot hold the line break in {text:?}")));
    }
    Ok(text)
}

pub(crate) fn too_large() -> Error {
    let mebibytes = MAX_BYTES >> 20;
    Error::limit(format!(
        "the proof is past the limit of {MAX_POSITIONS} positions or {mebibytes} MiB"
    ))
}

/// One line of a strategy.
pub(crate) struct Branch<'a> {
    pub(crate) line: usize,
    pub(crate) kept_plies: usize,
    pub(crate) moves: &'a str,
}

/// A proof that has been read, but not yet checked.
pub struct Proof<'a> {
    claim: Claim,
    pub(crate) strategies: [Vec<Branch<'a>>; 2],
    /// The lines of a proof by sums, with their numbers.
    pub(crate) sums: Option<Vec<(usize, &'a str)>>,
    /// Whether the game's rules make endless play and repetition draws.
    pub(crate) endless_draws: bool,
    /// Whether the strategies may rest on that.
    pub(crate) may_cycle: bool,
}

impl<'a> Proof<'a> {
    /// Reads a proof's text. An error names the line.
    pub fn parse(text: &'a str) -> Result<Self> {
        let lines = (1..).zip(text.lines().map(str::trim));
        let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let words = |(number, line): (usize, &'a str)| {
            let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            (number, word, rest.trim())
        };
        let version = match lines.next().map(words) {
            Some((_, word, known @ ("1" | "2" | "3"))) if word.eq_ignore_ascii_case(MAGIC) => known,
            Some((_, word, other)) if word.eq_ignore_ascii_case(MAGIC) => {
                let message = format!("this proof has version `{other}`; only 1 to 3 are known");
                return Err(Error::invalid(message));
            }
            _ => return Err(Error::invalid(format!("a proof begins with `{MAGIC} 1`"))),
        };
        let cut_off = || Error::invalid(format!("the proof is cut off: it has no `{END}` line"));
        let mut fields =
            ["game", "inputs", "position", "moves", "value", "assumes"].map(|key| (key, None));
        let is_by_sums = loop {
            let (line, word, rest) = lines.next().map(words).ok_or_else(cut_off)?;
            if [SECTIONS[0], BY_SUMS].iter().any(|it| word.eq_ignore_ascii_case(it))
                && rest.is_empty()
            {
                break word.eq_ignore_ascii_case(BY_SUMS);
            }
            match fields.iter_mut().find(|(key, _)| key.eq_ignore_ascii_case(word)) {
                Some((_, field @ None)) => *field = Some(rest.to_owned()),
                Some(_) => return Err(at_line(line, format!("`{word}` is given twice"))),
                None => return Err(unexpected(line, word, "the claim", SECTIONS[0])),
            }
        };
        let [game, inputs, position, moves, value, assumes] = fields.map(|(_, field)| field);
        if let Some(other) =
            assumes.as_ref().filter(|text| !text.eq_ignore_ascii_case(ENDLESS_DRAWS))
        {
            return Err(Error::invalid(format!("a proof cannot assume that {other:.200}")));
        }
        let game = game.ok_or_else(|| Error::invalid("the proof names no `game`"))?;
        let value = value.and_then(|value| value.parse().ok());
        let value =
            value.ok_or_else(|| Error::invalid("the proof needs a whole number as `value`"))?;
        let mut strategies = [Vec::new(), Vec::new()];
        let mut branches = 0;
        let mut sums = is_by_sums.then(Vec::new);
        while let Some(sums) = &mut sums {
            match lines.next().ok_or_else(cut_off)? {
                (_, line) if line.eq_ignore_ascii_case(END) => break,
                _ if sums.len() > MAX_POSITIONS => return Err(too_large()),
                line => sums.push(line),
            }
        }
        for (strategy, closing) in
            strategies.iter_mut().zip([SECTIONS[1], END]).filter(|_| !is_by_sums)
        {
            loop {
                let (line, word, moves) = lines.next().map(words).ok_or_else(cut_off)?;
                if word.eq_ignore_ascii_case(closing) && moves.is_empty() {
                    break;
                }
                let kept_plies =
                    word.parse().map_err(|_| unexpected(line, word, "a branch", closing))?;
                strategy.push(Branch { line, kept_plies, moves });
                branches += 1;
                if branches > MAX_POSITIONS {
                    return Err(too_large());
                }
            }
        }
        match lines.next() {
            Some((line, ..)) => Err(at_line(line, format!("there is text after `{END}`"))),
            None => Ok(Self {
                claim: Claim {
                    game,
                    inputs,
                    position,
                    moves,
                    value,
                    assumes_endless_draws: assumes.is_some(),
                },
                strategies,
                sums,
                endless_draws: false,
                may_cycle: assumes.is_some() || version == "1",
            }),
        }
    }

    /// Whether it is for [`check_sums`](Self::check_sums), and not for [`check`](Self::check).
    pub fn is_by_sums(&self) -> bool {
        self.sums.is_some()
    }

    /// What the proof says.
    pub fn claim(&self) -> &Claim {
        &self.claim
    }
}

pub(crate) fn at_line(line: usize, message: String) -> Error {
    Error::invalid(message).at(format_args!("line {line}"))
}

fn unexpected(line: usize, word: &str, part: &str, closing: &str) -> Error {
    at_line(line, format!("expected {part} or `{closing}`, but found `{word:.40}`"))
}
