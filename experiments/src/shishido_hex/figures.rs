//! The figures, from the tables.

use plyscope_core::{Game, Result, Score};
use plyscope_report::{Board, Colour, Figure, HeatMap};

use super::normal_form::Matrix;
use super::zermelo::{EXAMPLES, matrix_name};
use crate::frame::{Results, Row, having};

/// A board with more cells than this has a figure to itself.
const SHARED_CELLS: usize = 49;

pub(super) fn present(results: &mut Results<'_>) -> Result<()> {
    let matrices = EXAMPLES.iter().map(|spec| matrix(spec, &results.rows(&matrix_name(spec))?));
    let matrices = matrices.collect::<Result<Vec<_>>>()?;
    results.figure("zermelo", Figure::grid(1, matrices));
    results.figure("separating-lines", super::drawing::figure());

    let (winners, openings) = (results.rows("winners")?, results.rows("openings")?);
    let mut maps = Vec::new();
    for (play, name) in [("normal", "openings"), ("misère", "openings-misere")] {
        maps.push(winners_map(play, &having(&winners, "play", play))?);
        let rows = having(&openings, "play", play);
        let boards = rows.chunk_by(|one, next| one.text("board") == next.text("board"));
        let (large, boards): (Vec<_>, Vec<_>) = boards.partition(|rows| rows.len() > SHARED_CELLS);
        for rows in large {
            results.figure(&format!("{name}-{}", rows[0].text("board")), opening_values(rows)?);
        }
        let boards = boards.into_iter().map(opening_values).collect::<Result<Vec<_>>>()?;
        results.figure(name, Figure::grid(if boards.len() == 4 { 2 } else { 3 }, boards));
    }
    results.figure("winners", Figure::grid(2, maps));
    Ok(())
}

fn matrix(spec: &str, rows: &[Row]) -> Result<HeatMap> {
    let columns = rows.first().map_or(1, |row| row.fields.len()) - 1;
    let entries = |row: &Row| (1..=columns).map(|column| row.get(&column.to_string())).collect();
    let matrix = Matrix(rows.iter().map(entries).collect::<Result<_>>()?);
    let (across, down) = ("Second player's strategy", "First player's strategy");
    let mut map = HeatMap::new(across, 1..=columns, down, 1..=rows.len())
        .title(spec)
        .key("first player wins", Colour::WIN)
        .key("draw", Colour::DRAW)
        .key("second player wins", Colour::LOSS);
    for (row, entries) in matrix.0.iter().enumerate() {
        for (column, entry) in entries.iter().enumerate() {
            let colours = [Colour::LOSS, Colour::DRAW, Colour::WIN];
            map.paint(row, column, colours[(entry.signum() + 1) as usize], "");
        }
    }
    let value = matrix.0.iter().filter_map(|row| row.iter().min()).max().map_or(0, |&most| most);
    if let Some(&row) = matrix.rows_securing(value.max(0)).first() {
        map.outline_block(row..row + 1, 0..columns);
    }
    if let Some(&column) = matrix.columns_securing(value.min(0)).first() {
        map.outline_block(0..rows.len(), column..column + 1);
    }
    Ok(map)
}

fn winners_map(play: &str, rows: &[&Row]) -> Result<HeatMap> {
    let board = |row: &&Row| Ok((row.side("rows")?, row.side("columns")?, row.get("value")?));
    let boards: Vec<(usize, usize, Score)> = rows.iter().map(board).collect::<Result<_>>()?;
    let side = boards.iter().map(|board| board.0.max(board.1)).max().unwrap_or(1);
    let mut map = HeatMap::new("Columns", 1..=side, "Rows", 1..=side)
        .title(format!("Hex, {play} play"))
        .key("first player wins", Colour::WIN)
        .key("second player wins", Colour::LOSS);
    for (rows, columns, value) in boards {
        let (colour, label) = if value > 0 { (Colour::WIN, "1st") } else { (Colour::LOSS, "2nd") };
        map.paint(rows - 1, columns - 1, colour, label);
    }
    Ok(map)
}

fn opening_values(rows: &[&Row]) -> Result<Board> {
    let size = rows[0].text("board");
    let game = plyscope_catalog::open(&format!("hex:{size}"))?;
    let values = rows.iter().map(|row| Ok((row.place(&game, "move")?, row.get("value")?)));
    let values: Vec<(usize, Score)> = values.collect::<Result<_>>()?;
    let wins = values.iter().filter(|(_, value)| *value > 0).count();
    let title = format!("{size}: {wins} of {} win", values.len());
    Ok(Board::new(game.view(&game.start())).values(values).title(title))
}
