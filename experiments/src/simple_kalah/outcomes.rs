//! The value of the starting position for 1 to 6 pits and seeds.

use plyscope_core::{Game, Result, Score};
use plyscope_report::{Table, row};
use plyscope_rules::kalah::{Kalah, Rule};

use super::job::{self, Solved};
use super::margin::{self, Margin};
use crate::frame::Study;

const SIDE: usize = 6;

/// The most seeds in a pit that are solved, by the number of pits.
type Reach = [usize; SIDE];
/// By pits and then seeds.
type Margins = [[Option<Margin>; SIDE]; SIDE];

pub(super) fn run(study: &mut Study) -> Result<()> {
    let mut margins = solve(study, Rule::CaptureEmpty, [6, 6, 6, 6, 6, study.pick(4, 5)])?;
    let reach = study.pick([6, 6, 6, 6, 4, 3], [6, 6, 6, 6, 6, 5]);
    let mut nonempty = solve(study, Rule::CaptureNonempty, reach)?;
    let simple = solve(study, Rule::Simple, study.pick([6, 6, 4, 4, 3, 2], [6, 6, 6, 5, 3, 3]))?;
    let mut jobs = Table::new(["game", "value", "best_move", "shards", "nodes", "seconds"]);
    if study.is_largest() {
        for (rule, margins) in
            [(Rule::CaptureEmpty, &mut margins), (Rule::CaptureNonempty, &mut nonempty)]
        {
            let game = Kalah::new(SIDE, SIDE, rule)?.name();
            let solve = || job::solve(&study.lab, &game, &study.work_dir()?);
            let Solved { game, value, best_move, shards, nodes, seconds } =
                study.checkpoint(&format!("{game}, as a job"), solve)?;
            jobs.push(row![game, value, best_move, shards, nodes, seconds.round() as u64]);
            margins[SIDE - 1][SIDE - 1] = Some(Margin { value, confirmed_by: String::new() });
        }
    }

    let mut table = Table::new([
        "pits",
        "seeds",
        "outcome",
        "margin",
        "margin_capture_nonempty",
        "margin_simple_kalah",
        "confirmed_by",
        "confirmed_by_capture_nonempty",
        "confirmed_by_simple_kalah",
    ]);
    let mut changed = Vec::new();
    for (pits, seeds) in (0..SIDE).flat_map(|pits| (0..SIDE).map(move |seeds| (pits, seeds))) {
        let by_rule = [&margins, &nonempty, &simple].map(|rule| rule[pits][seeds].as_ref());
        let [Some(margin), other, simple] = by_rule.map(|own| Some(own?.value)) else { continue };
        let cell = format!("{}x{}", pits + 1, seeds + 1);
        if let Some(other) = other.filter(|&other| outcome(other) != outcome(margin)) {
            changed.push(format!("{cell} ({} to {})", outcome(margin), outcome(other)));
        }
        let mut cells = row![pits + 1, seeds + 1, outcome(margin), margin, other, simple];
        cells.extend(by_rule.map(|own| own.map(|own| own.confirmed_by.clone()).into()));
        table.push(cells);
    }

    study.section(
        "The outcomes of Kalah",
        "The margin is the first player's store less the second's, with best play. The slides give only \
         the outcome, under the rule that a last seed is captured even opposite an empty pit. The other \
         two margins are ours. `confirmed_by` names a second search that proved the margin again.",
    );
    study.table("outcomes", "Exact margins from the start", &table);
    if study.is_largest() {
        study.table(
            "jobs",
            "The costs of 6x6, in seconds of one core and without the databases",
            &jobs,
        );
    }
    if !changed.is_empty() {
        let changed = changed.join(", ");
        study.paragraph(&format!("With `capture=nonempty` the outcome changes at {changed}."));
    }
    for (name, title) in [
        ("margins", "Kalah"),
        ("margins-capture-nonempty", "Kalah, no capture opposite an empty pit"),
        ("margins-simple-kalah", "Simple-Kalah"),
    ] {
        let caption = format!("{title}: the first player's margin. Blank cells were not run.");
        study.figure(name, &caption);
    }
    Ok(())
}

fn solve(study: &Study, rule: Rule, reach: Reach) -> Result<Margins> {
    let mut margins = Margins::default();
    for (pits, most) in reach.into_iter().enumerate() {
        for (seeds, margin) in margins[pits][..most].iter_mut().enumerate() {
            *margin = Some(margin::solve(study, pits + 1, seeds + 1, rule)?);
        }
    }
    Ok(margins)
}

pub(super) fn outcome(margin: Score) -> &'static str {
    match margin {
        1.. => "W",
        0 => "D",
        _ => "L",
    }
}
