//! The slides on Simple-Kalah: Kalah's table of outcomes, the right strategy and its bound, and the
//! number of positions.

mod census;
mod choices;
mod claims;
mod detection;
mod figures;
mod job;
mod margin;
mod outcomes;
mod positions;
mod strategy;

use plyscope_core::Result;

use crate::frame::{Judgement, Paper, Study};

pub(crate) const PAPER: Paper = Paper {
    name: "simple-kalah",
    title: "Simple-Kalah and Kalah",
    citation: "Slides on Simple-Kalah. In Japanese; our copy shows no author, venue or year. Their \
        table is from Irving, Donkers and Uiterwijk, *Solving Kalah* (2000), as is the margin of 6x5. \
        That of 6x6 is Mark Rawlings's (2015). We have both margins at second hand.",
    published: include_str!("../../data/simple-kalah.csv"),
    finding,
    figure: ("margins", "The first player's margin in Kalah"),
    study: None,
    revision: 1,
    run,
    present: figures::present,
};

fn finding(row: &Judgement) -> &str {
    match &*row.table {
        "outcomes" => "Kalah's outcomes",
        "margins" => "its margins",
        "positions" => "the bound on the number of positions",
        _ => "the bounds for the right strategy",
    }
}

fn run(study: &mut Study) -> Result<()> {
    outcomes::run(study)?;
    claims::run(study)?;
    detection::run(study)?;
    choices::run(study)?;
    positions::run(study)
}
