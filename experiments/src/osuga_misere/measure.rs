//! The measures of one game, by a strong solve or by search, and their check by a second route.

use plyscope_catalog::{AnyGame, AnyPosition};
use plyscope_core::{Error, Game, Misere, Result, Score};
use plyscope_metrics::{AllLines, OptimalLines, PlayedLine, Spread};
use plyscope_report::{Cell, row};
use plyscope_rules::othello::{self, Empties, Othello};
use plyscope_solvers::Solver;
use plyscope_solvers::strong::{StrongOptions, StrongSolution};
use serde::{Deserialize, Serialize};

use crate::frame::Study;

pub(super) const RULES: [&str; 2] = ["normal", "misere"];
pub(super) const RULE_TITLES: [&str; 2] = ["normal", "misère"];
pub(super) const DECIMALS: usize = 4;

/// Above what any board here needs, so that the results do not depend on `--memory`.
const MAX_POSITIONS: usize = 12_000_000;
/// The search that knows only the rules checks all of an Othello line of up to this many plies.
const WHOLLY_CHECKED_PLIES: usize = 24;
/// On a larger board there are more moves to a position, and it checks this many at the end.
const LAST_CHECKED_PLIES: usize = 18;
/// An Othello position with at most this many discs can take minutes, so its value is kept.
const KEPT_DISCS: u32 = 12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Measure {
    P,
    Sigma,
}

impl Measure {
    pub(super) const BOTH: [Self; 2] = [Self::P, Self::Sigma];

    pub(super) fn name(self) -> &'static str {
        if self == Self::P { "P" } else { "sigma" }
    }

    pub(super) fn symbol(self) -> &'static str {
        if self == Self::P { "P" } else { "σ" }
    }

    pub(super) fn other(self) -> Self {
        if self == Self::P { Self::Sigma } else { Self::P }
    }

    pub(super) fn of(self, measured: &Measured) -> Range {
        if self == Self::P { measured.p } else { measured.sigma }
    }

    /// The rule under which the mean over all optimal lines is smaller.
    pub(super) fn smaller(self, both: &[Measured; 2]) -> &'static str {
        let [normal, misere] = both.each_ref().map(|measured| self.of(measured).mean);
        // Equal means may come from sums that were rounded differently.
        if (normal - misere).abs() < 1e-9 { "neither" } else { RULES[usize::from(misere < normal)] }
    }
}

/// One measure on the tie-break line, and over all optimal lines.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Range {
    pub first: f64,
    pub least: f64,
    pub mean: f64,
    pub greatest: f64,
}

impl Range {
    fn new(first: f64, Spread { least, mean, greatest, .. }: Spread) -> Self {
        Self { first, least, mean, greatest }
    }

    /// The cells of a row, where single lines have `decimals` digits.
    pub(super) fn cells(self, decimals: usize) -> Vec<Cell> {
        let fixed = |number| Cell::fixed(number, decimals);
        row![
            fixed(self.first),
            fixed(self.least),
            Cell::fixed(self.mean, DECIMALS),
            fixed(self.greatest)
        ]
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Measured {
    pub game: String,
    pub value: Score,
    pub lines: String,
    pub length: Range,
    pub p: Range,
    pub sigma: Range,
    /// The moves of the tie-break line.
    pub line: String,
    pub method: String,
    pub confirmed_by: String,
}

impl Measured {
    pub(super) fn winner(&self) -> &'static str {
        ["second", "draw", "first"][(self.value.signum() + 1) as usize]
    }

    fn new(
        game: &AnyGame,
        first: &PlayedLine<AnyPosition>,
        all: AllLines,
        routes: [&str; 2],
    ) -> Self {
        let played = first.line.positions().iter().zip(first.line.moves());
        let names: Vec<String> = played.map(|(from, &legal)| game.move_name(from, legal)).collect();
        Self {
            game: game.name(),
            value: all.value,
            lines: all.count.to_string(),
            length: Range::new(first.measures.length.into(), all.length),
            p: Range::new(first.measures.p, all.p),
            sigma: Range::new(first.measures.sigma, all.sigma),
            line: names.join(" "),
            method: routes[0].into(),
            confirmed_by: routes[1].into(),
        }
    }
}

/// The game that `spec` names, in normal play and in misère.
pub(super) fn open_both(spec: &str) -> Result<[AnyGame; 2]> {
    let separator = if spec.contains(':') { ',' } else { ':' };
    Ok([
        plyscope_catalog::open(spec)?,
        plyscope_catalog::open(&format!("{spec}{separator}misere"))?,
    ])
}

/// Measures `game` from a strong solve, and lets `more` ask further questions of its lines.
pub(super) fn by_strong_solve<T>(
    study: &Study,
    game: &AnyGame,
    more: impl FnOnce(&OptimalLines<'_, AnyGame>) -> Result<T>,
) -> Result<(Measured, T)> {
    let (root, monitor) = (game.start(), &study.lab.monitor);
    let options = StrongOptions::positions(MAX_POSITIONS).with_symmetry();
    let solution = StrongSolution::solve(game, &root, options, monitor)?;
    let lines = OptimalLines::of_solution(game, &solution);
    let all = lines.all(&root, monitor)?;
    let first = lines.first(&root, monitor)?;
    let solver = study.solver(game)?;
    confirm(game, &first, usize::MAX, |position| solver.value(position, monitor))?;
    Ok((Measured::new(game, &first, all, ["strong solve", "alpha-beta"]), more(&lines)?))
}

/// The rows, the columns and the index in [`RULES`], from which the second route builds its own game.
pub(super) type OthelloRules = (usize, usize, usize);

/// Measures a game of Othello by searching the positions of its optimal lines and their children.
pub(super) fn by_search(study: &Study, game: &AnyGame, rules: OthelloRules) -> Result<Measured> {
    let (root, monitor) = (game.start(), &study.lab.monitor);
    let lines = othello_lines(study, game)?;
    let (first, all) = (lines.first(&root, monitor)?, lines.all(&root, monitor)?);
    drop(lines);
    Ok(Measured::new(
        game,
        &first,
        all,
        ["alpha-beta", &confirm_othello(study, game, rules, &first)?],
    ))
}

/// The optimal lines of a game of Othello. They hold a solver, and so all of the study's memory.
pub(super) fn othello_lines<'a>(
    study: &'a Study,
    game: &'a AnyGame,
) -> Result<OptimalLines<'a, AnyGame>> {
    let solver = study.solver(game)?;
    Ok(OptimalLines::by_search(game, move |position| {
        let search = || solver.value(position, &study.lab.monitor);
        match position.downcast().map(othello::Position::discs) {
            Some((mine, theirs)) if (mine | theirs).count_ones() <= KEPT_DISCS => {
                study.checkpoint(&format!("{} at {mine:x} {theirs:x}", game.name()), search)
            }
            _ => search(),
        }
    }))
}

/// Checks a line of Othello by the search that knows only the rules, and names the check.
pub(super) fn confirm_othello(
    study: &Study,
    game: &AnyGame,
    (rows, columns, rule): OthelloRules,
    line: &PlayedLine<AnyPosition>,
) -> Result<String> {
    let (plies, check) = match line.choices.len() {
        whole @ ..=WHOLLY_CHECKED_PLIES => (whole, "plain alpha-beta".into()),
        _ => (LAST_CHECKED_PLIES, format!("plain alpha-beta, last {LAST_CHECKED_PLIES} plies")),
    };
    let (rules, resources) = (Othello::new(rows, columns, Empties::Ignored)?, &study.lab.resources);
    match RULES[rule] {
        "normal" => confirm_plainly(study, game, line, plies, &Solver::new(&rules, resources)?),
        _ => confirm_plainly(study, game, line, plies, &Solver::new(&Misere(rules), resources)?),
    }?;
    Ok(check)
}

fn confirm_plainly<G: Game>(
    study: &Study,
    game: &AnyGame,
    first: &PlayedLine<AnyPosition>,
    plies: usize,
    plain: &Solver<G>,
) -> Result<()> {
    confirm(game, first, plies, |position| {
        plain.value(position.downcast().expect("a position of the game inside"), &study.lab.monitor)
    })
}

/// Checks by `search` the value of every move at the last `plies` positions of a line.
fn confirm(
    game: &AnyGame,
    played: &PlayedLine<AnyPosition>,
    plies: usize,
    search: impl FnMut(&AnyPosition) -> Result<Score> + Send,
) -> Result<()> {
    let second = OptimalLines::by_search(game, search);
    for (ply, choice) in played.choices.iter().enumerate().rev().take(plies) {
        if second.choice(&played.line.positions()[ply])?.as_ref() != Some(choice) {
            return Err(Error::invalid(format!(
                "two solvers of {} differ at ply {ply}",
                game.name()
            )));
        }
    }
    Ok(())
}
