//! The switches for the special rules: the `[rules]` table of a variant file.

use serde::{Deserialize, Serialize};

/// A variant's special rules. The default is what a file that inherits nothing starts from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Rules {
    /// How many of the far ranks are the promotion zone.
    pub promotion_zone: usize,
    /// Which moves may promote.
    pub promotion: Promotion,
    /// Whether a piece may come to stand where it can never move.
    pub dead_pieces: DeadPieces,
    /// Whether captured pieces go to the captor's hand, to be dropped.
    pub drops: bool,
    /// Whether the last royal may be left attacked.
    pub check: Check,
    /// Whether lion power includes two-step moves: double capture, igui and jitto.
    pub double_moves: bool,
    /// Whether a lion is barred from taking a protected lion two squares away, but by tsukegui.
    pub protected_lion: bool,
    /// Whether a lion may be taken straight after a piece other than a lion has taken one.
    pub counter_strike: CounterStrike,
    /// What becomes of a side with nothing but a royal.
    pub bare_king: BareKing,
    /// What the fourth occurrence of a position means.
    pub repetition: Repetition,
    /// Whether a royal wins by standing unattacked on the far rank.
    pub try_rule: bool,
}

/// Which moves may promote, besides one that would leave a dead piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Promotion {
    /// Any move that starts or ends in the zone, as in shogi.
    #[default]
    AnyMove,
    /// A move into the zone, or a capture that starts or ends there, as in Chu Shogi.
    EntryOrCapture,
}

/// Whether a piece may come to stand where it can never move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DeadPieces {
    /// It cannot be dropped there, and must promote if it moves there and has a promoted form.
    #[default]
    Forbidden,
    /// It may.
    Allowed,
    /// It may be dropped there, but must promote if it moves there, as in Dobutsu.
    Dropped,
}

/// Whether the last royal may be left attacked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Check {
    /// It may not, so the game ends in checkmate.
    #[default]
    Forbidden,
    /// It may, and the game ends when it is taken.
    Ignored,
}

/// The ban (senjishi) on a piece other than a lion taking a lion, straight after such a piece has
/// taken one on another square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CounterStrike {
    /// There is no ban.
    #[default]
    Off,
    /// The ban shields a protected lion only.
    IfProtected,
    /// The ban shields every lion.
    Always,
}

/// What becomes of a side with nothing but a royal and dead pieces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BareKing {
    /// It plays on.
    #[default]
    Off,
    /// It loses at once. Two such sides draw.
    Loses,
    /// It loses once the opponent's extra piece is safe, and two such sides draw, as on lishogi.
    Chu,
}

/// What the fourth occurrence of a position means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Repetition {
    /// Nothing.
    #[default]
    Off,
    /// A draw.
    Draw,
    /// A draw, unless just one side has checked with every move since the first: it loses.
    CheckerLoses,
    /// A draw, unless just one side has checked or attacked with every move: it loses.
    AttackerLoses,
}
