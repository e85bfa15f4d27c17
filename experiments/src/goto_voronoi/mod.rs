//! The Voronoi game on grids: the slides' theorems, table and strategies, and what they leave open.

mod centre;
mod cited;
mod figures;
mod larger;
mod one_round;
mod plain_search;
mod solving;
mod strategies;
mod three_players;
mod two_rounds;

use plyscope_core::Result;

use crate::frame::{Judgement, Paper, Study};

pub(crate) const PAPER: Paper = Paper {
    name: "goto-voronoi",
    title: "The Voronoi game on grids",
    citation: "Slides on the Voronoi game on grids, which cite Goto's analysis. In Japanese; our \
        copy shows no author, venue or year.",
    published: include_str!("../../data/goto-voronoi.csv"),
    finding,
    figure: ("larger-grids", "The value of each grid with two rounds"),
    study: None,
    revision: 1,
    run,
    present: figures::present,
};

fn finding(row: &Judgement) -> &str {
    match &*row.table {
        "one round" => "the theorems on one round",
        "two rounds" => "the table of two rounds",
        "cited" => "the cited results on paths and trees",
        _ => "the claims on odd x odd grids",
    }
}

fn run(study: &mut Study) -> Result<()> {
    one_round::run(study)?;
    two_rounds::run(study)?;
    centre::run(study)?;
    cited::run(study)?;
    larger::run(study)?;
    three_players::run(study)
}
