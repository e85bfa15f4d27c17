//! Section 7's prediction that misère shogi lasts longer, and so has a smaller sqrt(B)/D.

use plyscope_core::{Game, Result};
use plyscope_metrics::statistics::Estimate;
use plyscope_play::{Settings, Strategy};
use plyscope_report::{Cell, Table, row};

use super::measure::{RULES, open_both};
use crate::frame::{Cause, Computed, Results, Study, having};

const TABLE: &str = "misere-shogi";
/// A player that sees only mates, and one that also counts material a ply ahead.
const LOOK_AHEADS: [u32; 2] = [0, 1];

pub(super) fn run(study: &mut Study) -> Result<()> {
    let (seed, games) = (study.seed("misere shogi", 1), study.pick(100, 1000));
    let columns = ["look_ahead", "rule", "games", "cut_off", "plies", "plies_low", "plies_high"];
    let mut table = Table::new(columns);
    for depth in LOOK_AHEADS {
        for (game, rule) in open_both("shogi")?.iter().zip(RULES) {
            study.stage(&format!("{}, look-ahead {depth}", game.name()));
            let self_play = game.self_play(&Settings::new(Strategy::Depth(depth), seed))?;
            let batch = self_play.play(0..games, &study.lab.monitor)?;
            let lengths: Vec<f64> = batch.records().iter().map(|game| game.plies.into()).collect();
            let mean = Estimate::mean(&lengths);
            // If every game is cut off, the lengths have no spread to make an interval from.
            let (low, high) =
                mean.map(|mean| mean.interval.unwrap_or((mean.value, mean.value))).unzip();
            let plies = [mean.map(|mean| mean.value), low, high];
            let plies = plies.map(|plies| Cell::fixed(plies.unwrap_or(f64::NAN), 1));
            table.push([row![depth, rule, games, batch.summary().cut_off], plies.into()].concat());
        }
    }
    study.section(
        "Misère shogi (our results)",
        "Section 7 expects longer games in misère. A game that is cut off counts with the plies that it \
         had, so a mean with such games is too low.",
    );
    study.table(TABLE, "The mean length in self-play, with its 95% interval.", &table);
    Ok(())
}

pub(super) fn present(results: &mut Results<'_>) -> Result<()> {
    if !results.has(TABLE) {
        return Ok(());
    }
    let rows = results.rows(TABLE)?;
    let (mut notes, mut are_longer, mut is_shorter) = (Vec::new(), true, false);
    for (normal, misere) in
        having(&rows, "rule", "normal").into_iter().zip(having(&rows, "rule", "misere"))
    {
        let is_above = |one: &crate::frame::Row, other: &crate::frame::Row| -> Result<bool> {
            Ok(one.get::<f64>("plies_low")? > other.get::<f64>("plies_high")?)
        };
        are_longer &= is_above(misere, normal)?;
        is_shorter |= is_above(normal, misere)?;
        let [depth, before, after] =
            [normal.text("look_ahead"), normal.text("plies"), misere.text("plies")];
        notes.push(format!(
            "at look-ahead {depth}, {before} plies in normal play and {after} in misère"
        ));
    }
    let computed = match (are_longer, is_shorter) {
        (false, false) => Computed::inconclusive("unclear"),
        _ => Computed::holds(are_longer)
            .sampled()
            .if_it_differs(Some(Cause::Refuted), "misère is shorter"),
    };
    results.verdicts.judge(
        "section 7",
        "misere shogi lasts longer",
        notes.into_iter().fold(computed, Computed::note),
    )
}
