//! Which first moves are fair, as the swap rule needs.

use std::collections::HashSet;

use plyscope_core::Game;
use plyscope_report::{Block, Board, Cell, Figure, Table, row};

use super::{GameReport, listed};
use crate::request::Estimating;
use crate::{MoveValue, Start};

/// With more distinct openings than this, they share the games of so many.
const MOST_OPENINGS: u64 = 40;
/// The table on the page would be too long with more rows. `report.json` has them all.
const MOST_ROWS: usize = 40;

/// `how` with fewer games for each opening, if there are very many.
pub(super) fn affordable(how: Estimating, Start { game, line }: &Start) -> Estimating {
    let next = |legal| game.canonical(&game.play(line.last(), legal));
    let distinct =
        game.legal_moves(line.last()).into_iter().map(next).collect::<HashSet<_>>().len();
    Estimating {
        games: (how.games * MOST_OPENINGS).div_ceil(MOST_OPENINGS.max(distinct as u64)),
        ..how
    }
}

pub(super) fn blocks(report: &GameReport, stem: &str) -> Vec<Block> {
    let (game, start) = &report.start.root;
    let moves = report.start.moves.as_deref().unwrap_or_default();
    if moves.iter().all(|entry| entry.proven.value.is_none() && entry.estimate.is_none()) {
        return Vec::new();
    }
    let names = |keep: &dyn Fn(&MoveValue) -> bool| -> Vec<&str> {
        moves.iter().filter(|entry| keep(entry)).map(|entry| &*entry.name).collect()
    };
    let mut blocks = vec![Block::Section("Openings".into())];
    let has_two = game.players() == 2;
    let exact = [(1, "win"), (0, "draw"), (-1, "lose")].map(|(sign, verb)| {
        let count = names(&|entry| entry.proven.value.map(i32::signum) == Some(sign)).len();
        (count > 0).then(|| format!("{count} {verb}{}", if count == 1 { "s" } else { "" }))
    });
    let exact: Vec<String> = exact.into_iter().flatten().collect();
    if has_two && !exact.is_empty() {
        blocks.push(Block::Finding(format!(
            "Exact: of the {} openings, {}.",
            moves.len(),
            exact.join(", ")
        )));
    }
    let values: Option<Vec<i32>> =
        moves.iter().map(|entry| entry.proven.value.map(i32::abs)).collect();
    match values.and_then(|values| values.into_iter().min()).filter(|_| has_two) {
        Some(1) if game.max_score() == 1 => {
            blocks.push(Block::Finding(
                "No opening draws, so under the swap rule the second player wins with best play."
                    .into(),
            ));
        }
        Some(least) => {
            let fairest = listed(&names(&|entry| entry.proven.value.map(i32::abs) == Some(least)));
            blocks.push(Block::Finding(format!(
                "The fairest for the swap rule: {fairest}, with a margin of {least}."
            )));
        }
        None => blocks.extend(estimated(report, moves)),
    }

    let board = Board::new(game.view(start)).title("The first player's result after each opening");
    if moves.iter().any(|entry| !game.move_view(start, entry.legal).places.is_empty()) {
        let board = crate::draw::with_values(board.sides(game.players()), &report.start);
        blocks.push(Block::Figure(format!("{stem}openings"), Figure::from(board)));
    }
    blocks.push(Block::Table(format!("{stem}openings"), table(moves)));
    blocks
}

fn estimated(report: &GameReport, moves: &[MoveValue]) -> Vec<Block> {
    let even = 1.0 / report.rules().players() as f64;
    let mut chances: Vec<_> =
        moves.iter().filter_map(|entry| Some((&*entry.name, entry.estimate?))).collect();
    chances.sort_by(|a, b| (a.1.chance - even).abs().total_cmp(&(b.1.chance - even).abs()));
    let Some(&(best, most)) = chances.iter().rev().max_by(|a, b| a.1.chance.total_cmp(&b.1.chance))
    else {
        return Vec::new();
    };
    let fair = chances
        .iter()
        .filter(|(_, chance)| (chance.interval.0..=chance.interval.1).contains(&even));
    let fair: Vec<&str> = fair.map(|(name, _)| *name).collect();
    let fairest = match fair.len() {
        0 => format!(
            "No unsolved opening looks fair; the nearest is {}, with {}.",
            chances[0].0, chances[0].1
        ),
        count if count == chances.len() => {
            "At this size of sample, no unsolved opening can be told from a fair one.".into()
        }
        _ => format!(
            "These may be fair, as the swap rule needs, from the nearest to even: {}.",
            listed(&fair)
        ),
    };
    vec![
        Block::Finding(format!(
            "Estimate: the best unsolved opening is {best}, with {most} of the wins. {fairest}"
        )),
        Block::Note(format!(
            "An opening's estimate is, for the first player, {}. Openings that are images of one another share their games. The best of many estimates tends to be too high.",
            report.start.estimated_as().unwrap_or_default()
        )),
    ]
}

/// A row for the openings of each value or estimate, the best first.
fn table(moves: &[MoveValue]) -> Table {
    let rank = |entry: &MoveValue| {
        let value = entry.proven.value.map(f64::from);
        value.or(entry.estimate.map(|estimate| estimate.chance - 0.5)).unwrap_or(f64::MIN)
    };
    let mut sorted: Vec<&MoveValue> = moves.iter().collect();
    sorted.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    let mut table = Table::new(["Openings", "Exact value", "Estimated wins, %"]);
    let groups =
        sorted.chunk_by(|a, b| (a.proven.value, a.estimate) == (b.proven.value, b.estimate));
    for group in groups.take(MOST_ROWS) {
        let names: Vec<&str> = group.iter().map(|entry| &*entry.name).collect();
        let estimate = group[0].estimate.map(|found| {
            Cell::estimate(
                100.0 * found.chance,
                Some((100.0 * found.interval.0, 100.0 * found.interval.1)),
                0,
            )
        });
        table.push(row![listed(&names), group[0].proven.value, estimate]);
    }
    table
}
