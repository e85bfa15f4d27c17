//! The value of every first move on square boards.

use cpu_time::ProcessTime;
use plyscope_core::{Error, Game, Move, Result, Score};
use plyscope_report::{Cell, Table, row};
use serde::{Deserialize, Serialize};

use super::winners::Reach;
use crate::frame::{Study, move_values};

/// An opening of a large board, and what it cost.
#[derive(Clone, Serialize, Deserialize)]
struct Solved {
    value: Score,
    nodes: u64,
    seconds: f64,
}

pub(super) fn run(study: &mut Study, reaches: [&Reach; 2]) -> Result<()> {
    study.section("Openings", "The value of every first move, for the player who makes it.");
    let mut table = Table::new(["play", "board", "move", "value"]);
    let mut jobs = Table::new(["game", "move", "value", "nodes", "seconds"]);
    for (reach, name) in reaches.into_iter().zip(["openings", "openings-misere"]) {
        for side in 2..=reach.opening_side {
            let size = format!("{side}x{side}");
            let spec = reach.spec(&size);
            study.stage(&format!("the openings of {spec}"));
            let values = if side > reach.side {
                one_by_one(study, &spec, &mut jobs)
            } else {
                study.checkpoint(&format!("openings {spec}"), || move_values(&study.lab, &spec))
            };
            for (name, value) in values? {
                table.push(row![reach.name, &size, name, value]);
            }
        }
        study.figure(name, &format!("First moves in {} play.", reach.name));
    }
    study.table("openings", "Every first move.", &table);
    if study.is_full() {
        study.figure("openings-8x8", "First moves in normal play, on the largest board.");
        let caption = "The costs of the largest boards, in CPU seconds. A half turn of the \
                       board gives the other moves.";
        study.table("jobs", caption, &jobs);
    }
    Ok(())
}

/// The name and value of every first move. Each is kept when it is solved, and added to `jobs`.
fn one_by_one(study: &Study, spec: &str, jobs: &mut Table) -> Result<Vec<(String, Score)>> {
    let game = study.lab.open(spec)?;
    let (start, monitor, solver) = (game.start(), &study.lab.monitor, study.solver(&game)?);
    let moves = game.legal_moves(&start);
    let solve = |opening: Move| {
        let (began, before) = (ProcessTime::now(), monitor.nodes());
        let value = -solver.value(&game.play(&start, opening), monitor)?;
        let seconds = began.elapsed().as_secs_f64();
        Ok::<_, Error>(Solved { value, nodes: monitor.nodes() - before, seconds })
    };
    // A half turn reverses the order of the cells. The middle rows are the easiest.
    let half = moves.len().div_ceil(2);
    let mut values = vec![0; moves.len()];
    for (done, cell) in (0..half).rev().enumerate() {
        study.progress(done, half);
        let name = game.move_name(&start, moves[cell]);
        let Solved { value, nodes, seconds } =
            study.checkpoint(&format!("{spec} after {name}"), || solve(moves[cell]))?;
        jobs.push(row![spec, name, value, nodes, Cell::fixed(seconds, 1)]);
        (values[cell], values[moves.len() - 1 - cell]) = (value, value);
    }
    Ok(moves.iter().map(|&opening| game.move_name(&start, opening)).zip(values).collect())
}
