//! Who wins on each board.

use plyscope_core::grid::Grid;
use plyscope_core::{Game, Result, Score};
use plyscope_report::{Table, row};

use crate::frame::{Computed, Study};

/// How far one way of playing is solved.
pub(super) struct Reach {
    pub(super) name: &'static str,
    /// What it adds to a game's spec.
    option: &'static str,
    /// The longest side of a board.
    pub(super) side: usize,
    /// That of a square whose openings are solved.
    pub(super) opening_side: usize,
}

impl Reach {
    pub(super) fn spec(&self, size: &str) -> String {
        format!("hex:{size}{}", self.option)
    }

    fn boards(&self) -> Vec<Grid> {
        let sides = || 1..=self.side;
        sides().flat_map(|rows| sides().map(move |columns| Grid { rows, columns })).collect()
    }
}

pub(super) fn run(study: &mut Study) -> Result<()> {
    let normal = Reach {
        name: "normal",
        option: "",
        side: study.pick(6, 7),
        opening_side: study.pick(6, 8),
    };
    let misere =
        Reach { name: "misère", option: ",misere", side: 5, opening_side: study.pick(5, 6) };

    let plays = [(&normal, values(study, &normal)?), (&misere, values(study, &misere)?)];
    judge(study, &plays[0].1)?;
    let mut table = Table::new(["play", "rows", "columns", "value", "winner"]);
    for (reach, values) in &plays {
        for &(grid, value) in values {
            table.push(row![reach.name, grid.rows, grid.columns, value, winner(value)]);
        }
    }
    study.section(
        "Winners",
        "The first player joins the top and bottom rows. In misère play, whoever joins their edges loses.",
    );
    study.figure("winners", "The winner of each board.");
    study.table("winners", "The value of each board for the first player.", &table);
    super::openings::run(study, [&normal, &misere])
}

fn values(study: &Study, reach: &Reach) -> Result<Vec<(Grid, Score)>> {
    study.stage(&format!("winners in {} play", reach.name));
    let boards = reach.boards();
    let solve = |(index, &grid): (usize, &Grid)| {
        study.progress(index, boards.len());
        let game = plyscope_catalog::open(&reach.spec(&grid.to_string()))?;
        let compute = || study.solver(&game)?.value(&game.start(), &study.lab.monitor);
        Ok((grid, study.checkpoint(&format!("value {}", game.name()), compute)?))
    };
    boards.iter().enumerate().map(solve).collect()
}

fn winner(value: Score) -> &'static str {
    if value > 0 { "first" } else { "second" }
}

fn judge(study: &mut Study, values: &[(Grid, Score)]) -> Result<()> {
    let squares: Vec<_> = values.iter().filter(|(grid, _)| grid.rows == grid.columns).collect();
    let solved = Computed::holds(squares.iter().all(|(_, value)| *value > 0));
    let note = format!("solved up to {0}x{0}", squares.len());
    study.judge("section 4", "the first player wins: square boards", solved.note(note))?;

    let lost: Vec<Grid> =
        values.iter().filter(|(_, value)| *value < 0).map(|(grid, _)| *grid).collect();
    let mut cause = format!("the second player wins {} of {} boards", lost.len(), values.len());
    if let Some(example) = lost.iter().find(|grid| grid.columns > 2) {
        cause += &format!(", such as hex:{example}");
    }
    if values.iter().all(|(grid, value)| (*value < 0) == (grid.rows > grid.columns)) {
        cause += ": exactly those on which the first player's edges are farther apart";
    }
    let computed = Computed::holds(lost.is_empty()).if_it_differs(None, cause);
    study.judge("section 4", "the first player wins: m x n boards", computed)
}
