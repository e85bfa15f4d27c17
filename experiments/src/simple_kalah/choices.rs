//! Simple-Kalah keeps one of Kalah's four rules, the sowing. This tries all eight choices of the
//! other three, from the rules file `kalah-rules`.

use plyscope_catalog::{AnyGame, AnyPosition};
use plyscope_core::{Error, Game, Player, Result, Score};
use plyscope_metrics::OptimalLines;
use plyscope_report::{Cell, Table, row};
use plyscope_rules::kalah::{Board, Row};
use plyscope_solvers::strong::{StrongOptions, StrongSolution};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::census::ratio;
use super::strategy::{crossing_term, own_term};
use crate::frame::Study;

const RULES: [&str; 3] = ["extra", "capture", "sweep"];
/// The boards that are solved, and those whose positions are all listed. The quick profile takes
/// the first few.
const SOLVED: [&str; 12] =
    ["2x4", "3x2", "3x3", "3x4", "4x1", "4x2", "5x1", "6x1", "4x3", "5x2", "4x4", "6x2"];
const LISTED: [&str; 5] = ["2x4", "3x2", "4x1", "3x3", "5x1"];
/// More than any of those has.
const MAX_POSITIONS: usize = 20_000_000;

/// Which of [`RULES`] hold.
#[derive(Clone, Copy)]
struct Choice([bool; 3]);

impl Choice {
    fn all() -> [Self; 8] {
        [0, 1, 2, 4, 3, 5, 6, 7].map(|bits| Self([1, 2, 4].map(|bit| bits & bit != 0)))
    }

    fn name(self) -> String {
        let kept = RULES.into_iter().zip(self.0).filter(|rule| rule.1).map(|rule| rule.0);
        Vec::from_iter(["sowing"].into_iter().chain(kept)).join(" + ")
    }

    fn open(self, size: &str) -> Result<AnyGame> {
        let [extra, capture, sweep] = self.0;
        plyscope_catalog::open(&format!(
            "kalah-rules:{size},extra={extra},capture={capture},sweep={sweep}"
        ))
    }

    /// The same game as written in Rust, if there is one.
    fn built_in(self) -> Option<&'static str> {
        match self.0 {
            [true, true, true] => Some("kalah"),
            [false, false, false] => Some("simple-kalah"),
            _ => None,
        }
    }
}

pub(super) fn run(study: &mut Study) -> Result<()> {
    study.stage("the eight choices of rules");
    let sizes = &SOLVED[..study.pick(8, SOLVED.len())];
    let mut margins = Table::new(["rules"].into_iter().chain(sizes.iter().copied()));
    for choice in Choice::all() {
        let mut cells = row![choice.name()];
        for size in sizes {
            cells.push(margin(study, choice, size)?.into());
        }
        margins.push(cells);
    }
    study.section(
        "Each of Kalah's rules",
        "Simple-Kalah keeps only the sowing. Here the extra turn, the capture and the sweep, which ends the \
         game when either row is empty, are each kept or left out.",
    );
    study.table("rule-margins", "The first player's margin, by pits and seeds", &margins);

    let sizes = &LISTED[..study.pick(3, LISTED.len())];
    let cases =
        Vec::from_iter(sizes.iter().flat_map(|&size| Choice::all().map(|choice| (size, choice))));
    let rows = cases.par_iter().map(|&(size, choice)| measure(study, choice, size));
    let mut table = Table::new([
        "size",
        "rules",
        "margin",
        "P",
        "sigma",
        "positions",
        "bound_fails",
        "share_bound_fails",
        "condition_holds",
        "right_does_not_win",
    ]);
    rows.collect::<Result<Vec<_>>>()?.into_iter().for_each(|row| table.push(row));
    study.table(
        "rule-choices",
        "P and sigma are means over all optimal lines. Every reachable position is tried with each player as X",
        &table,
    );
    study.figure("rule-choices", "How often the right strategy stores less than the slides' bound");
    Ok(())
}

fn margin(study: &Study, choice: Choice, size: &str) -> Result<Score> {
    let solve = |game: AnyGame| study.solver(&game)?.value(&game.start(), &study.lab.monitor);
    let margin = solve(choice.open(size)?)?;
    if let Some(name) = choice.built_in()
        && solve(plyscope_catalog::open(&format!("{name}:{size}"))?)? != margin
    {
        return Err(Error::contradiction(format!(
            "{name}:{size} has another value from its rules file"
        )));
    }
    Ok(margin)
}

fn measure(study: &Study, choice: Choice, size: &str) -> Result<Vec<Cell>> {
    let (game, monitor) = (choice.open(size)?, &study.lab.monitor);
    let options = StrongOptions::positions(MAX_POSITIONS);
    let solution = StrongSolution::solve(&game, &game.start(), options, monitor)?;
    let lines = OptimalLines::of_solution(&game, &solution).all(&game.start(), monitor)?;
    let [mut cases, mut fails, mut met, mut unwon] = [0; 4];
    for x in [Player::FIRST, Player::SECOND] {
        let mut right = Right { game: &game, x, known: FxHashMap::default() };
        for (position, _) in solution.iter().filter(|(position, _)| game.score(position).is_none())
        {
            let (sure, all) = bound(&game, position, x);
            let stored = (all + right.margin(position)) / 2;
            cases += 1;
            fails += usize::from(stored < sure);
            met += usize::from(2 * sure > all);
            unwon += usize::from(2 * sure > all && 2 * stored <= all);
        }
    }
    let [p, sigma] = [lines.p, lines.sigma].map(|measure| Cell::fixed(measure.mean, 4));
    Ok(row![
        size,
        choice.name(),
        lines.value,
        p,
        sigma,
        cases,
        fails,
        ratio(fails, cases),
        met,
        unwon
    ])
}

/// What the slides say that X ends with at least, and the seeds in all.
fn bound(game: &AnyGame, position: &AnyPosition, x: Player) -> (Score, Score) {
    let places = game.view(position).places;
    let seeds = places.iter().map(|place| place.label.as_ref()?.parse::<u8>().ok());
    let mut seeds = Vec::from_iter(seeds.flatten());
    let pits = seeds.len() / 2 - 1;
    seeds.rotate_left(x.index() * (pits + 1));
    let [mine, theirs] =
        [0, pits + 1].map(|first| u64::from_pits(seeds[first..][..pits].iter().copied()));
    let more = own_term(pits, mine) + crossing_term(pits, Board { mine, theirs });
    (Score::from(seeds[pits]) + more as Score, seeds.into_iter().map(Score::from).sum())
}

/// X always sows the pit nearest the store, against the worst opponent.
struct Right<'a> {
    game: &'a AnyGame,
    x: Player,
    known: FxHashMap<AnyPosition, Score>,
}

impl Right<'_> {
    fn margin(&mut self, position: &AnyPosition) -> Score {
        let game = self.game;
        if let Some(margin) =
            self.known.get(position).copied().or_else(|| game.payoff(position, self.x))
        {
            return margin;
        }
        let mut moves = game.legal_moves(position);
        if game.to_move(position) == self.x {
            moves = Vec::from_iter(
                moves.into_iter().max_by_key(|&legal| game.move_place(position, legal)),
            );
        }
        let margins = moves.into_iter().map(|legal| self.margin(&game.play(position, legal)));
        let margin = margins.min().expect("a game that goes on has a move");
        self.known.insert(position.clone(), margin);
        margin
    }
}
