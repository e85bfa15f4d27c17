//! Tables of places: no edges, and each place at its direct distance from every other.

use plyscope_core::Result;
use plyscope_rules::voronoi::{Coordinates, Graph};
use rustc_hash::{FxHashMap, FxHashSet};

use super::headings::{AXES, ENDS, Role};
use super::names::Names;
use super::numbers::is_number;
use super::sheet::{Amount, Sheet};
use super::vertices::{weight_doubt, with_weights};
use super::{Options, Reading, axes};
use crate::rows::Row;
use crate::{at_line, quote};

/// Options settle it first. Without them, a table with coordinates is one of places unless it has a
/// heading for each end. Beside one such heading, as `source`, it must have one for the places' names.
pub(super) fn is_table_of_places(sheet: &Sheet, options: &Options) -> bool {
    let has = |role: &Role| !sheet.headed(*role).is_empty();
    let has_points = AXES.chunks(2).any(|pair| pair.iter().all(has));
    let has_names = sheet.headed(Role::Vertex).into_iter().any(|column| is_text(sheet, column));
    let is_headed_so = match ENDS.iter().filter(|end| has(end)).count() {
        0 => true,
        1 => has_names,
        _ => false,
    };
    options.names_any(AXES)
        || has_points && (options.vertex.is_some() || is_headed_so && !options.names_any(ENDS))
}

pub(super) fn read(mut sheet: Sheet, options: &Options) -> Result<Reading> {
    axes::choose_named(&mut sheet, options)?;
    let name = match options.vertex {
        Some(name) if name.eq_ignore_ascii_case("none") => None,
        Some(name) => Some(sheet.choose_named(Role::Vertex, name)?),
        None => column_of_names(&sheet).map(|column| sheet.choose(Role::Vertex, column)),
    };
    let axes = axes::choose(&mut sheet, options.coordinates).ok_or_else(|| axes::doubt(&sheet))?;
    if axes.coordinates == Coordinates::Plane && options.coordinates.is_none() {
        return Err(sheet.doubt(
            "what x and y measure",
            "`coordinates=degrees` for longitude and latitude, or `coordinates=plane`",
        ));
    }
    let weight = match sheet.choose_amount(Role::Weight, options.weight)? {
        Amount::In(column) => Some(column),
        Amount::None => None,
        Amount::Perhaps(_) => return Err(weight_doubt(&sheet)),
    };
    // A place among the titles or the comments would be lost unseen.
    let is_place = |row: &Row| axes.point(*row).is_ok();
    if let Some(row) = sheet.head.rows().find(is_place) {
        return Err(row.refusal("stands above the header"));
    }
    let has_numbers = |line: &str| {
        line.split(sheet.table.separator).filter(|field| is_number(field.trim())).count() > 1
    };
    if let Some((line, _)) = sheet.table.tight_comments.iter().find(|(_, line)| has_numbers(line)) {
        return Err(at_line(
            *line,
            "this could be a comment or a place; quote the name, or put a space after the mark of a comment",
        ));
    }
    let rows: Vec<Row> = sheet.table.rows().collect();
    Graph::check_size(rows.len(), 0)?;
    let (map, mut note) = (axes.map(&rows)?, sheet.note());
    let is_by_contents = options.vertex.is_none()
        && name.is_some_and(|column| !Role::Vertex.fits(sheet.heading(column)));
    let names = match name {
        // Under an unknown heading, names that repeat may be the ends of edges.
        Some(column) if is_by_contents && !is_distinct(&sheet, column) => {
            let options = "`vertex=COLUMN` for a table of places, or `from=COLUMN,to=COLUMN` for one of edges";
            return Err(sheet.doubt("which column names the places", options));
        }
        Some(column) => names_in(column, &rows, &map.points, &mut note)?,
        None => {
            note += ", vertex=none";
            (1..=rows.len()).map(|number| number.to_string()).collect()
        }
    };
    let graph = with_weights(Graph::places(names, map)?, &rows, weight)?;
    Ok(Reading { graph, note, is_revised: true })
}

/// The names in a column. One that several places share gets the number of each row, as in `Alder#3`.
fn names_in(
    column: usize,
    rows: &[Row],
    points: &[[i64; 2]],
    note: &mut String,
) -> Result<Vec<String>> {
    let (mut counts, mut places) = (FxHashMap::default(), FxHashMap::default());
    for (row, point) in rows.iter().zip(points) {
        let name = row.get(column).ok_or_else(|| {
            row.refusal("has no name; `vertex=none` names every place by the number of its row")
        })?;
        *counts.entry(name).or_insert(0) += 1;
        if let Some(line) = places.insert((name, point), row.line) {
            let name = quote(name);
            return Err(row.error(format!("{name} is on line {line} too, at the same point")));
        }
    }
    let (mut names, mut example) = (Names::default(), None);
    for (row, number) in rows.iter().zip(1..) {
        let mut name = row.get(column).unwrap_or_default().to_owned();
        if counts[name.as_str()] > 1 {
            name = format!("{name}#{number}");
            example.get_or_insert_with(|| quote(&name));
        }
        if names.has(&name) {
            return Err(row.error(format!("{} is the name of an earlier place too", quote(&name))));
        }
        names.declare(&name).map_err(|error| error.at(format_args!("line {}", row.line)))?;
    }
    if let Some(example) = example {
        *note += &format!(" (a shared name has its row's number after it, as in {example})");
    }
    Ok(names.iter().cloned().collect())
}

fn is_text(sheet: &Sheet, column: usize) -> bool {
    !sheet.table.column(column).all(is_number)
}

/// The first column so headed whose names all differ, where words beat numbers.
fn column_of_names(sheet: &Sheet) -> Option<usize> {
    let is_text = |&column: &usize| is_text(sheet, column);
    let mut columns = sheet.headed(Role::Vertex);
    columns.sort_by_key(|column| !is_text(column));
    let others: Vec<usize> =
        sheet.free().filter(is_text).filter(|_| !columns.iter().any(is_text)).collect();
    columns.splice(0..0, others.into_iter().take(1));
    columns.extend(sheet.has_index.then_some(0));
    columns.iter().copied().find(|&column| is_distinct(sheet, column)).or(columns.first().copied())
}

fn is_distinct(sheet: &Sheet, column: usize) -> bool {
    sheet.table.column(column).collect::<FxHashSet<_>>().len() == sheet.table.rows().len()
}
