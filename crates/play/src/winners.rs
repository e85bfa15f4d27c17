//! Who has won a game of any number of players.

use plyscope_core::{Player, Score};

/// The players with the best final score, who divide the win. Bit `i` is player `i`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Winners(u8);

impl Winners {
    /// The winners by each player's score. `None` if there are no scores.
    #[inline]
    pub fn of(scores: &[Score]) -> Option<Self> {
        let best = scores.iter().max()?;
        Some(Self(scores.iter().rev().fold(0, |set, score| set << 1 | u8::from(score == best))))
    }

    /// One player alone.
    #[inline]
    pub fn only(player: Player) -> Self {
        Self(1 << player.0)
    }

    /// A draw among this many players.
    #[inline]
    pub fn all(players: usize) -> Self {
        Self(u8::MAX >> (Player::SYMBOLS.len() - players))
    }

    /// Whether the player is one of them.
    #[inline]
    pub fn has(self, player: Player) -> bool {
        self.0 >> player.0 & 1 == 1
    }

    /// The player's share of the win.
    #[inline]
    pub fn share(self, player: Player) -> f32 {
        if self.has(player) { 1.0 / self.0.count_ones() as f32 } else { 0.0 }
    }
}
