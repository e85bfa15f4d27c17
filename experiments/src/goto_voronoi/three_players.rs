//! Our own results: three players, which the slides leave open.

use plyscope_core::grid::Grid;
use plyscope_core::{Error, Game, Player, Result};
use plyscope_lab::Lab;
use plyscope_report::{Table, row};
use plyscope_solvers::max_n::{Equilibria, TIE_RULE};

use super::plain_search::PlainSearch;
use super::solving::{each, grids, lab, spec};
use crate::frame::Study;

const SEATS: [Player; 3] = [Player(0), Player(1), Player(2)];

struct Case {
    grid: Grid,
    rounds: usize,
    outcomes: Equilibria,
    line: Vec<usize>,
}

impl Case {
    /// The player with the largest territory, if there is just one.
    fn winner(&self) -> Option<Player> {
        SEATS.into_iter().find(|seat| self.outcomes.chosen[seat.index()] > 0)
    }

    /// Whether another way of breaking ties gives another winner, or none.
    fn ties_decide(&self) -> bool {
        SEATS
            .into_iter()
            .map(|seat| self.outcomes.range(seat))
            .any(|(least, most)| least <= 0 && most > 0)
    }
}

pub(super) fn run(study: &mut Study) -> Result<()> {
    let sizes = |(rounds, longest): (usize, usize)| {
        grids(2..=longest)
            .into_iter()
            .filter(move |grid| grid.cells() >= 3 * rounds)
            .map(move |grid| (grid, rounds))
    };
    let ranges = study.pick([(1, 7), (2, 4)], [(1, 12), (2, 5)]);
    let sizes: Vec<(Grid, usize)> = ranges.into_iter().flat_map(sizes).collect();
    let cases = each(study, "three players, by two routes", &sizes, |&(grid, rounds)| {
        solve(study, grid, rounds)
    })?;
    study.setting("three_player_tie_rule", TIE_RULE);

    let mut table = Table::new([
        "rounds",
        "rows",
        "columns",
        "winner",
        "x_lead",
        "o_lead",
        "y_lead",
        "x_least",
        "x_greatest",
        "o_least",
        "o_greatest",
        "y_least",
        "y_greatest",
        "outcomes",
        "line",
        "source",
        "confirmed_by",
    ]);
    for case @ Case { grid, outcomes, .. } in &cases {
        let winner = case.winner().map_or("none".into(), |seat| seat.symbol().to_string());
        let mut cells = row![case.rounds, grid.rows, grid.columns, winner];
        cells.extend(SEATS.map(|seat| outcomes.chosen[seat.index()].into()));
        cells.extend(
            SEATS
                .map(|seat| outcomes.range(seat))
                .into_iter()
                .flat_map(|(least, most)| row![least, most]),
        );
        let line: Vec<String> = case.line.iter().map(|&cell| grid.name(cell)).collect();
        cells.extend(row![
            outcomes.possible.len(),
            line.join(" "),
            "ours",
            "plain search (the leads)"
        ]);
        table.push(cells);
    }
    let mut tally = Table::new([
        "rounds",
        "grids",
        "x_wins",
        "o_wins",
        "y_wins",
        "no_winner",
        "ties_decide_winner",
    ]);
    for alike in cases.chunk_by(|left, right| left.rounds == right.rounds) {
        let wins = |winner| alike.iter().filter(|case| case.winner() == winner).count();
        let [x, o, y] = SEATS.map(|seat| wins(Some(seat)));
        let open = alike.iter().filter(|case| case.ties_decide()).count();
        tally.push(row![alike[0].rounds, alike.len(), x, o, y, wins(None), open]);
    }
    study.section(
        "Our results: three players",
        &format!(
            "X, O and Y move in that order, and each plays for their lead over the best rival. Ties: {TIE_RULE}. \
             The least and greatest leads are over all ways of breaking ties."
        ),
    );
    study.table("three-players", "Each grid's leads and one best game", &table);
    study.table(
        "three-player-winners",
        "Who wins, and on how many grids that depends on the tie rule",
        &tally,
    );
    study.figure("three-player-territories", "Best games of three players with one round");
    Ok(())
}

fn solve(study: &Study, grid: Grid, rounds: usize) -> Result<Case> {
    let Lab { catalog, resources, monitor, .. } = lab(study);
    let game = catalog.open(&format!("{},players=3", spec(grid, rounds)))?;
    let analysis = game.max_n(&game.start(), &resources, &monitor)?;
    if PlainSearch::new(grid, 3 * rounds).leads_of_three() != analysis.outcomes.chosen[..3] {
        return Err(Error::invalid(format!(
            "plain search does not confirm the leads in {}",
            game.name()
        )));
    }
    let line = analysis.line.iter().map(|legal| legal.0 as usize).collect();
    Ok(Case { grid, rounds, outcomes: analysis.outcomes, line })
}
