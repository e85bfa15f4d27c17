//! Colours that stay apart under the common kinds of colour blindness, and in grey print.

use plyscope_core::Player;
use serde::{Deserialize, Serialize};

/// Red, green and blue, and the level of grey that stands for them in a greyscale figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Colour([u8; 4]);

/// Okabe and Ito's palette, dark and light in turn, with its faint yellow replaced by grey.
const SERIES: [Colour; 8] = [
    Colour([0, 114, 178, 40]),
    Colour([230, 159, 0, 165]),
    Colour([0, 158, 115, 100]),
    Colour([204, 121, 167, 195]),
    Colour([213, 94, 0, 70]),
    Colour([86, 180, 233, 180]),
    Colour::INK,
    Colour::GREY,
];

/// The first two are neither blue nor orange, which stand for wins and losses.
const PLAYERS: [Colour; 8] = [
    Colour([106, 40, 130, 30]),
    Colour([110, 190, 110, 175]),
    Colour([200, 50, 50, 105]),
    Colour([240, 215, 80, 215]),
    Colour([0, 110, 120, 65]),
    Colour([240, 160, 200, 195]),
    Colour([140, 90, 40, 85]),
    Colour::GREY,
];

impl Colour {
    /// Text and outlines.
    pub const INK: Self = Self([26; 4]);
    /// What should not draw the eye.
    pub const GREY: Self = Self([140; 4]);
    /// The background.
    pub const WHITE: Self = Self([255; 4]);
    /// The fill of a win.
    pub const WIN: Self = Self([82, 157, 208, 75]);
    /// The fill of a draw.
    pub const DRAW: Self = Self([238, 238, 238, 248]);
    /// The fill of a loss.
    pub const LOSS: Self = Self([246, 176, 116, 175]);
    pub(crate) const FAINT: Self = Self([226; 4]);
    /// The ground of a place that is nobody's.
    pub(crate) const EMPTY: Self = Self([250, 247, 240, 255]);
    /// The ground of a place that the rules mark.
    pub(crate) const SHADE: Self = Self([222, 214, 198, 215]);
    /// The ground of a winning line.
    pub(crate) const HIGHLIGHT: Self = Self([255, 221, 87, 170]);
    pub(crate) const WOOD: Self = Self([243, 222, 170, 255]);
    /// The letters of a promoted piece.
    pub(crate) const RED: Self = Self([190, 20, 20, 26]);
    pub(crate) const SERIES_COUNT: usize = SERIES.len();

    /// Any colour. Its grey is its luma.
    pub fn rgb([red, green, blue]: [u8; 3]) -> Self {
        let luma = 0.299 * f64::from(red) + 0.587 * f64::from(green) + 0.114 * f64::from(blue);
        Self([red, green, blue, luma.round() as u8])
    }

    /// The colour of a figure's series number `index`. There are eight, and then they repeat.
    pub fn series(index: usize) -> Self {
        SERIES[index % SERIES.len()]
    }

    /// A player's colour where territories are drawn.
    pub fn player(player: Player) -> Self {
        PLAYERS[player.index() % PLAYERS.len()]
    }

    /// From orange at -1 through near white at 0 to blue at 1. The narrowest win is darker than
    /// the worst loss, so the sign shows in grey too.
    pub fn diverging(share: f64) -> Self {
        match share {
            _ if share > 0.0 => Self([128, 183, 222, 120]).mix(Self::WIN, share),
            _ if share < 0.0 => Self([253, 213, 174, 210]).mix(Self::LOSS, -share),
            _ => Self::DRAW,
        }
    }

    /// From light at 0 to dark at 1.
    pub fn sequential(share: f64) -> Self {
        let middle = Self::rgb([84, 184, 196]);
        match 2.0 * share {
            half if half < 1.0 => Self::rgb([247, 251, 215]).mix(middle, half),
            half => middle.mix(Self::rgb([28, 48, 128]), half - 1.0),
        }
    }

    /// The colour `share` of the way from this one to `other`.
    #[must_use]
    pub fn mix(self, other: Self, share: f64) -> Self {
        let share = share.clamp(0.0, 1.0);
        let mix = |a: u8, b: u8| f64::from(a) * (1.0 - share) + f64::from(b) * share;
        Self(std::array::from_fn(|at| mix(self.0[at], other.0[at]).round() as u8))
    }

    /// Black or white, whichever reads better on this colour, and likewise on its grey.
    pub(crate) fn text_on(self) -> Self {
        let ink = |level: u8| if level < 124 { 255 } else { Self::INK.0[0] };
        let coloured = ink(Self::rgb(self.channels(false)).0[3].saturating_add(8));
        Self([coloured, coloured, coloured, ink(self.0[3])])
    }

    pub(crate) fn channels(self, is_grey: bool) -> [u8; 3] {
        let [red, green, blue, grey] = self.0;
        if is_grey { [grey; 3] } else { [red, green, blue] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_and_players_stay_apart_in_a_greyscale_figure_and_on_a_grey_printer() {
        let designed = |colour: Colour| i32::from(colour.0[3]);
        let printed = |colour: Colour| designed(Colour::rgb(colour.channels(false)));
        for (grey, gap) in [(&designed as &dyn Fn(Colour) -> i32, 35), (&printed, 15)] {
            let [narrow_win, worst_loss, narrow_loss, draw] =
                [1e-9, -1.0, -1e-9, 0.0].map(|share| grey(Colour::diverging(share)));
            assert!(narrow_win + gap <= worst_loss && narrow_loss + gap <= draw);
            let mut players = [0, 1, 2, 3].map(|seat| grey(Colour::player(Player(seat))));
            players.sort_unstable();
            assert!(players.array_windows().all(|[dark, light]| dark + gap <= *light));
        }
    }
}
