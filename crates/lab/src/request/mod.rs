//! Requests as plain data, and the only place for their defaults.
//!
//! Each field is at once an option of the command line, with its help and its default, and a key of
//! the JSON that Python sends and that studies and jobs store. Requests may gain fields, so build
//! them with `..new()`.

mod cgt;
mod estimating;
mod exact;
mod job;
mod limits;
mod playing;
mod setup;
mod showing;

use clap::{Args, Command};
use serde::{Deserialize, Serialize};

pub use self::cgt::{Cgt, Quantity};
pub use self::estimating::{Estimating, Report};
pub use self::exact::{Check, Enumerate, Perft, Sample, Solve, Verify};
pub use self::job::{Job, NewJob, Shards, Split};
pub use self::limits::{
    INTERRUPTED, Limits, parse_duration, parse_memory, stop_on_ctrl_c, thread_pool, usual_cache_dir,
};
pub use self::playing::{Compare, Grade, Learn, Measure, Play, Playouts};
pub(crate) use self::setup::portable;
pub use self::setup::{Setup, Source, Start};
pub use self::showing::{Draw, Explore, Owners, Study};

/// Any question for [`Lab::ask`](crate::Lab::ask).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Request {
    /// Whether the rules keep the contract.
    Check(Check),
    /// The value and a best move.
    Solve(Solve),
    /// The value of every move.
    Analyze(Solve),
    /// The value of every move that can be solved in a time, and estimates of the others.
    Estimate(Solve, Estimating),
    /// The value, with a proof in this file.
    Prove(Solve, std::path::PathBuf),
    /// The value of each position in this file.
    SolvePositions(Solve, std::path::PathBuf),
    /// Whether a proof holds.
    Verify(Verify),
    /// The numbers of won, lost and drawn positions.
    Census(Setup),
    /// The value of a position, or of a sum, as a combinatorial game.
    Cgt(Cgt),
    /// The same for a game that is written out, such as `{2|-1/2} + ^*`.
    Evaluate(String),
    /// P, sigma and the size of a game.
    Exact(Enumerate),
    /// Every position with its value, as arrays.
    Dataset(Enumerate),
    /// The same for positions from sensible play.
    Sample(Sample),
    /// The number of move sequences.
    Perft(Perft),
    /// Random games.
    Playouts(Playouts),
    /// Games of computer players.
    Selfplay(Play),
    /// The measures of recorded games.
    Measure(Measure),
    /// A player against exact values.
    Grade(Grade),
    /// Piece values in the shogi family, and an evaluation of any other game.
    Learn(Learn),
    /// A designer's report.
    Report(Report),
    /// Games side by side.
    Compare(Compare),
    /// A study file.
    Study(Study),
    /// A figure of a position.
    Draw(Draw),
    /// The page of a small game.
    Explore(Explore),
    /// The owner of each vertex.
    Owners(Owners),
    /// A step of a job.
    Job(Job),
    /// What the cache folder holds.
    Cache {
        /// Whether to remove it.
        clear: bool,
    },
}

/// A game of more positions is not solved whole, unless the request allows it.
pub(crate) const MAX_POSITIONS: usize = 2_000_000;
const SEED: u64 = 1;

/// A request as a command line without options gives it.
fn without_options<T: Args>() -> T {
    let command = T::augment_args(Command::new("")).mut_args(|option| {
        // A value that every user must give.
        if option.is_required_set() { option.required(false).default_value("0") } else { option }
    });
    T::from_arg_matches(&command.get_matches_from([""])).expect("the defaults are valid")
}

macro_rules! default_without_options {
    ($($request:ty),*) => {$(
        impl Default for $request {
            fn default() -> Self {
                static USUAL: std::sync::LazyLock<$request> =
                    std::sync::LazyLock::new(without_options);
                USUAL.clone()
            }
        }
    )*};
}

default_without_options!(Cgt, Check, Enumerate, Perft, Sample, Solve, Split, Shards);
default_without_options!(Compare, Grade, Learn, Measure, Play, Playouts);
default_without_options!(Estimating, Report, Draw, Explore, Owners, Study);

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use crate::{Lab, Request, Setup, Solve};

    #[test]
    fn a_request_holds_the_text_of_its_files_and_refuses_unknown_keys() {
        let roads = [("roads.csv".into(), "from,to\na,b\nb,c\n".into())].into();
        let game = Lab::default().catalog.open_with_inputs("voronoi:graph=roads.csv", &roads);
        let mut stored = json!(Request::Solve(Solve::new(Setup::new(game.unwrap()))));
        let answer = Lab::default().ask(&from_value(stored.clone()).unwrap()).unwrap();
        assert_eq!(json!(answer)["best_move"], "b");
        stored["solve"]["depth"] = 3.into();
        assert!(from_value::<Request>(stored).unwrap_err().to_string().contains("`depth`"));
    }
}
