//! Sasaki: the influence of Chu Shogi's special rules.

mod comparison;
mod conclusions;
mod criteria;
mod distance;
mod endgames;
mod figures;
mod grid;
mod learning;
pub(crate) mod options;
mod sensitivity;
mod table_two;
mod variants;

use plyscope_core::Result;

use self::grid::{Grid, Scope};
use self::learning::Values;
use self::variants::LABELS;
use crate::frame::{Judgement, Paper, Study};

pub(crate) const PAPER: Paper = Paper {
    name: "sasaki-chu-shogi",
    title: "Sasaki: the special rules of Chu Shogi",
    citation: "Nobusuke Sasaki, *中将棋における特別なルールの影響評価の研究* (The Study of the influence \
        of special rules of Chu-Shogi). In Japanese; our copy shows no venue or year.",
    published: include_str!("../../data/sasaki-chu-shogi.csv"),
    finding,
    figure: ("agreement", "Our B and D against the paper's"),
    study: None,
    revision: 2,
    run,
    present: |results| comparison::present(results).and_then(|()| figures::present(results)),
};

fn finding(row: &Judgement) -> &str {
    if row.table == table_two::TABLE { "the figures of table 2" } else { "the conclusions" }
}

fn run(study: &mut Study) -> Result<()> {
    study.setting("tolerance", criteria::TOLERANCE);
    let seed = study.seed("learning", 1);
    let learnt = Values::learn(study, seed)?;
    let seed = study.seed("table 2", 1000);
    let grid = Grid::play(study, &learnt.by_variant, Scope::Recaptures, seed)?;
    let seed = study.seed("table 2, all captures", 5000);
    let mut first = Grid::play(study, &learnt.by_variant, Scope::AllCaptures, seed)?;
    first.share_shallow_cells(&grid);
    table_two::report(study, &grid, &first);
    conclusions::report(study, &grid, &first)?;
    distance::report(study, &grid);
    let seed = study.seed("learnt against fixed", 2000);
    learnt.report(study, seed)?;
    let seed = study.seed("sensitivity", 3000);
    sensitivity::report(study, &grid, &learnt.by_variant, seed)?;
    let seed = study.seed("endgames", 4000);
    endgames::report(study, &learnt.by_variant, seed)?;
    list_choices(study)
}

fn list_choices(study: &mut Study) -> Result<()> {
    let mut choices = Vec::new();
    for variant in 0..LABELS.len() {
        for choice in &variants::open(variant)?.own_players().open_choices {
            let line = format!("- {choice}");
            if !choices.contains(&line) {
                choices.push(line);
            }
        }
    }
    study.section("Where the paper is silent", &choices.join("\n"));
    Ok(())
}
