//! Which row of a table is its header.

use plyscope_core::{Error, Result};

use super::Options;
use super::headings::{ENDS, Role, numbered_stem};
use super::numbers::is_number;
use crate::quote;
use crate::rows::{Row, TOP_ROWS, Table};

/// The row that heads a table of edges or places, if one does.
pub(super) fn find(table: &Table, options: &Options) -> Result<Option<usize>> {
    if let Some(stated) = options.header {
        return on_line(table, stated);
    }
    if let Some(at) = with_named_headings(table, options.named())? {
        return Ok(Some(at));
    }
    let top: Vec<Row> = table.rows().take(TOP_ROWS).collect();
    Ok(with_known_headings(table, &top).or_else(|| with_other_headings(table, &top)))
}

fn on_line(table: &Table, stated: &str) -> Result<Option<usize>> {
    if stated.eq_ignore_ascii_case("none") {
        return Ok(None);
    }
    let at =
        stated.parse::<usize>().ok().and_then(|line| table.rows().position(|row| row.line == line));
    at.map(Some).ok_or_else(|| {
        let stated = quote(stated);
        Error::invalid(format!("header is {stated}, which is neither `none` nor a line with a row"))
    })
}

/// The row with the headings that options name, if they name any.
pub(super) fn with_named_headings<'a>(
    table: &Table,
    named: impl Iterator<Item = (Role, &'a str)>,
) -> Result<Option<usize>> {
    let is_heading =
        |name: &&str| name.parse::<usize>().is_err() && !name.eq_ignore_ascii_case("none");
    let headings: Vec<&str> = named.map(|(_, name)| name).filter(is_heading).collect();
    (!headings.is_empty()).then(|| table.find_header(&headings)).transpose()
}

/// Whether a row has a known heading for each of these roles.
pub(super) fn has_all(row: Row, roles: &[Role]) -> bool {
    roles.iter().all(|role| row.fields().any(|field| role.fits(field)))
}

pub(super) fn has_number(row: Row) -> bool {
    row.fields().any(is_number)
}

/// The first row with known headings for both ends or both coordinates.
fn with_known_headings(table: &Table, top: &[Row]) -> Option<usize> {
    let sets = [ENDS, &[Role::Latitude, Role::Longitude], &[Role::Vertex, Role::X, Role::Y]];
    (0..top.len()).find(|&at| {
        let (row, below) = (top[at], top.get(at + 1).map_or(0, |below| below.width()));
        // A title may speak of roads from here to there.
        let is_title = table.separator == ' ' && below > 0 && row.width() > below.max(3);
        let is_edge = row.width() == 3 && row.get(2).is_some_and(is_number) && has_all(row, ENDS);
        !is_title && !is_edge && sets.iter().any(|roles| has_all(row, roles))
    })
}

/// The first full row, if it is unlike data: it starts with the empty heading of an index, only
/// numbers the columns, or has words above numbers.
fn with_other_headings(table: &Table, top: &[Row]) -> Option<usize> {
    let is_full = |[row, below]: &[Row; 2]| {
        row.width() > 1 && row.width() + 1 >= below.width() + usize::from(!table.has_quoted_start)
    };
    let at = top.array_windows().position(is_full)?;
    let (row, next) = (top[at], top[at + 1]);
    let is_indexed = row.get(0).is_none()
        && next.get(0).is_some()
        && (!has_number(row) || numbered_stem(row.fields().skip(1)).is_some());
    let is_numbered = numbered_stem(row.fields()).is_some_and(|stem| !stem.is_empty());
    let is_above_numbers = !has_number(row)
        && (row.width() > 2 && has_number(next)
            || table.rows().skip(at + 1).flat_map(Row::fields).all(is_number));
    (is_indexed || is_numbered || is_above_numbers).then_some(at)
}
