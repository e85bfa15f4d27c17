//! Osuga and others: normal and misère games compared.

mod comparison;
mod conjectures;
mod figures;
mod larger_boards;
mod measure;
mod othello_endgames;
mod othello_whole_game;
mod paper_games;
mod random_play;
mod shogi;

use plyscope_core::Result;

use crate::frame::{Judgement, Paper, Study};

pub(crate) const PAPER: Paper = Paper {
    name: "osuga-misere",
    title: "Osuga and others: normal and misère games compared",
    citation: "大須賀 章子, 梶原 羊一郎, 橋本 剛, 作田 誠, 飯田 弘之 (Osuga, Kajihara, Hashimoto, Sakuta \
        and Iida), *正規型ゲームと逆型ゲームの比較* (A comparison of normal and misère games). \
        Shizuoka University. In Japanese; our copy shows no venue or year.",
    published: include_str!("../../data/osuga-misere.csv"),
    finding,
    figure: ("optimal-lines", "P and σ of every optimal line, and the paper's figures"),
    study: Some(("misere-conjecture", "the same measures on games from rules files")),
    revision: 1,
    run,
    present: |results| {
        comparison::present(results)?;
        conjectures::present(results)?;
        figures::present(results)
    },
};

fn finding(row: &Judgement) -> &str {
    match &*row.table {
        "section 5" => "the conjecture on kinds of ending",
        _ if row.cell.contains("shogi") => "the longer games of misère shogi",
        "section 7" if row.computed == "depends on the weighting" => {
            "some orders on larger boards under one weighting of lines only"
        }
        "section 7" if row.cell.starts_with("m-n-k") => "the order on larger m,n,k boards",
        "section 7" if row.cell.starts_with("Hex") => "the order on larger Hex boards",
        "section 7" => "the order on larger Othello boards",
        _ if row.cell.contains("smaller") => "the order of normal and misère play",
        _ if row.cell.contains("openings") => "the optimal openings",
        _ => "the figures of tables 1 to 3",
    }
}

fn run(study: &mut Study) -> Result<()> {
    study.setting("tie_break", "the first optimal move in cell order");
    study.setting("forced_pass", "a ply with one move");
    let small = paper_games::run(study)?;
    larger_boards::run(study, small)?;
    random_play::run(study)?;
    shogi::run(study)?;
    if study.is_full() {
        othello_whole_game::run(study)?;
        othello_endgames::run(study)?;
    }
    Ok(())
}
