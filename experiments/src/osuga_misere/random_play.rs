//! The conjecture under another weighting of lines: each optimal move is equally likely. That can
//! be sampled, so it reaches boards whose optimal lines are too many to sum.

use plyscope_catalog::AnyGame;
use plyscope_core::{Game, Result};
use plyscope_metrics::statistics::Estimate;
use plyscope_metrics::{Measures, OptimalLines};
use plyscope_report::{Cell, Table, row};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::larger_boards::FAMILIES;
use super::measure::{self, DECIMALS, Measure, RULES};
use crate::frame::Study;

const LINES: usize = 1000;
pub(super) const TABLE: &str = "random-optimal-play";
/// The full profile samples these too.
const LARGEST: [&str; 2] = ["hex:5x5", "hex:5x5,no-centre"];

/// A line's D, P and sigma.
pub(super) type Figures = [f64; 3];
/// A mean, and the two ends of its 95% interval.
type Sample = [f64; 3];

pub(super) fn run(study: &mut Study) -> Result<()> {
    let seed = study.seed("random_optimal_play", 1);
    let mut table = Table::new([
        "game",
        "measure",
        "lines",
        "normal",
        "normal_low",
        "normal_high",
        "misere",
        "misere_low",
        "misere_high",
        "smaller",
    ]);
    // Othello's few optimal lines all have the same order.
    let is_full = study.is_full();
    let summed = FAMILIES[..2].iter().flat_map(|family| family.specs(is_full));
    for spec in summed.chain(LARGEST.into_iter().filter(|_| is_full)) {
        let [normal, misere] = measure::open_both(spec)?.map(|game| {
            let key = format!("{LINES} random optimal lines of {}, seed {seed}", game.name());
            study.stage(&key);
            study.checkpoint(&key, || sample(study, &game, seed))
        });
        for ((measure, normal), misere) in Measure::BOTH.into_iter().zip(normal?).zip(misere?) {
            let is_below = |[_, _, high]: Sample, [_, low, _]: Sample| high < low;
            let smaller =
                [is_below(normal, misere), is_below(misere, normal)].iter().position(|&is| is);
            let numbers =
                normal.into_iter().chain(misere).map(|number| Cell::fixed(number, DECIMALS));
            let smaller = smaller.map_or("unclear", |rule| RULES[rule]);
            table.push(
                [row![spec, measure.name(), LINES], numbers.collect(), row![smaller]].concat(),
            );
        }
    }
    study.section(
        "Random optimal play (our results)",
        "The mean over all optimal lines favours long lines, of which there are more. Here each player \
         picks among the optimal moves with equal chances.",
    );
    let caption =
        "Means with 95% intervals. An order is stated where the two intervals do not meet.";
    study.table(TABLE, caption, &table);
    Ok(())
}

/// D, P and sigma of `count` lines of random optimal play.
pub(super) fn follow_lines(
    study: &Study,
    game: &AnyGame,
    lines: &OptimalLines<'_, AnyGame>,
    (count, seed): (usize, u64),
) -> Result<Vec<Figures>> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let follow = |done| {
        study.progress(done, count);
        let pick = |optimal| random.random_range(0..optimal);
        Ok(figures(lines.follow(&game.start(), pick, &study.lab.monitor)?.measures))
    };
    (0..count).map(follow).collect()
}

pub(super) fn figures(line: Measures) -> Figures {
    [line.length.into(), line.p, line.sigma]
}

/// The mean of one of the figures, and the two ends of its 95% interval.
pub(super) fn mean(lines: &[Figures], index: usize) -> Sample {
    let mean = Estimate::mean(&lines.iter().map(|line| line[index]).collect::<Vec<_>>());
    let ends = mean.and_then(|mean| mean.non_negative().interval).unwrap_or((f64::NAN, f64::NAN));
    [mean.map_or(f64::NAN, |mean| mean.value), ends.0, ends.1]
}

/// P and sigma.
fn sample(study: &Study, game: &AnyGame, seed: u64) -> Result<[Sample; 2]> {
    let solver = study.solver(game)?;
    let lines =
        OptimalLines::by_search(game, |position| solver.value(position, &study.lab.monitor));
    let followed = follow_lines(study, game, &lines, (LINES, seed))?;
    Ok([mean(&followed, 1), mean(&followed, 2)])
}
