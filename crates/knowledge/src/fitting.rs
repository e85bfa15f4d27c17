//! Fitting the numbers that steer a search, on positions that follow from a seed.
//!
//! Each game's fitter gives the source of its module `fitted`. The numbers bear on the time of a
//! search, and on which of several best moves is named, but never on a value.

use std::fmt::Debug;

use plyscope_core::{Error, Event, Monitor, Result};

use crate::{hex, kalah, othello};

/// A smaller gain than this share of the cost is taken for chance.
const LEAST_GAIN: f64 = 0.003;

/// Fits the numbers of `game`, which is `hex`, `kalah` or `othello`, and returns the source that
/// holds them. Seed 1 gives those that are compiled in.
pub fn fit_search(game: &str, seed: u64, monitor: &Monitor) -> Result<String> {
    let fit = match game {
        "hex" => hex::tune::source,
        "kalah" => kalah::tune::source,
        "othello" => othello::tune::source,
        _ => return Err(Error::invalid(format!("`{game}` is not hex, kalah or othello"))),
    };
    // Nodes are counted, and their number is fixed only on one thread.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
    let body =
        pool.map_err(|cause| Error::limit(cause.to_string()))?.install(|| fit(seed, monitor))?;
    Ok(format!("//! Written by the example `fit-search`, for {game} with seed {seed}.\n\n{body}"))
}

/// The source of a constant.
pub(crate) fn constant<T: Debug>(name: &str, value: &T) -> String {
    let kind = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
    format!("\n#[rustfmt::skip]\npub(super) const {name}: {kind} = {value:#?};\n")
}

/// Moves one number by a step, up if it is given 1 and down if -1.
pub(crate) type Knob<T> = fn(&mut T, i32);

/// Coordinate descent: turns each knob for as long as that lowers the cost, `passes` times over.
pub(crate) fn descend<T: Copy>(
    start: T,
    knobs: &[Knob<T>],
    passes: usize,
    cost: impl Fn(&T) -> Result<f64>,
    monitor: &Monitor,
) -> Result<T> {
    let first = cost(&start)?;
    let (mut best, mut least) = (start, first);
    for (done, knob) in knobs.iter().cycle().take(passes * knobs.len()).enumerate() {
        monitor.report(Event::Progress(done as u64, (passes * knobs.len()) as u64));
        let before = least;
        for way in [1, -1] {
            loop {
                let mut turned = best;
                knob(&mut turned, way);
                let found = cost(&turned)?;
                if found > least * (1.0 - LEAST_GAIN) {
                    break;
                }
                (best, least) = (turned, found);
            }
            if least < before {
                break;
            }
        }
    }
    monitor.report(Event::Stage(&format!("the cost went from {first:.0} to {least:.0}")));
    Ok(best)
}

/// The geometric mean of the nodes that `search` takes for each sample, so that no one outweighs
/// the rest.
pub(crate) fn mean_nodes<S>(
    samples: &[S],
    monitor: &Monitor,
    mut search: impl FnMut(&S) -> Result<()>,
) -> Result<f64> {
    let mut logs = 0.0;
    for sample in samples {
        let before = monitor.nodes();
        search(sample)?;
        logs += ((monitor.nodes() - before + 1) as f64).ln();
    }
    Ok((logs / samples.len() as f64).exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn descent_finds_the_bottom_of_a_bowl() {
        let knobs: [Knob<[i32; 2]>; 2] = [|at, by| at[0] += by, |at, by| at[1] += 2 * by];
        let bowl = |&[x, y]: &[i32; 2]| Ok(f64::from(1 + (x - 5).pow(2) + (y + 6).pow(2)));
        assert_eq!(descend([0, 0], &knobs, 1, bowl, &Monitor::default()).unwrap(), [5, -6]);
    }
}
