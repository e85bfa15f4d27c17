//! The list of built-in games, one module a family.

mod hex;
mod kalah;
mod mnk;
#[cfg(test)]
mod notation_tests;
mod othello;
pub(crate) mod rulebook;
mod shogi;
pub(crate) mod sums;
mod voronoi;

use crate::{Family, option};

/// Every family of built-in games.
pub(crate) fn built_in() -> impl Iterator<Item = &'static Family> {
    [
        mnk::FAMILIES,
        hex::FAMILIES,
        othello::FAMILIES,
        kalah::FAMILIES,
        voronoi::FAMILIES,
        shogi::FAMILIES,
    ]
    .into_iter()
    .flatten()
    .chain(std::iter::once_with(|| rulebook::FAMILIES.iter()).flatten())
}
