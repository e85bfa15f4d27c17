//! Shishido: Zermelo's theorem in normal form, and why Hex cannot be drawn.

mod colourings;
mod drawing;
mod figures;
mod lines;
mod normal_form;
mod openings;
mod winners;
mod zermelo;

use plyscope_core::Result;

use crate::frame::{Judgement, Paper, Study};

pub(crate) const PAPER: Paper = Paper {
    name: "shishido-hex",
    title: "Shishido: Zermelo's theorem and Hex",
    citation: "宍戸 栄徳 (Shishido), *ヘックスにおける Zermelo の定理の適用について* (On applying \
        Zermelo's theorem to Hex). In Japanese; our copy shows no venue or year.",
    published: include_str!("../../data/shishido-hex.csv"),
    finding,
    figure: ("winners", "The winner of each board"),
    study: None,
    revision: 1,
    run,
    present: figures::present,
};

fn finding(row: &Judgement) -> &str {
    match () {
        () if row.table.starts_with("table") => "Zermelo's three cases",
        () if row.cell.starts_with("the first player wins") => "the first player's win",
        () => "the proof that Hex has no draw",
    }
}

fn run(study: &mut Study) -> Result<()> {
    zermelo::run(study)?;
    colourings::run(study)?;
    drawing::run(study);
    winners::run(study)
}
