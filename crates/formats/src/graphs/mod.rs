//! Graphs for the Voronoi game: tables of edges or places, GraphML, graph6, sparse6 and DIMACS.

mod axes;
mod dimacs;
mod edges;
mod graph6;
mod graphml;
mod header;
mod headings;
mod names;
mod networkx;
mod numbers;
mod places;
mod sheet;
#[cfg(test)]
mod tests;
mod vertices;

use std::path::Path;

use edges::Columns;
use headings::{ENDS, OF_VERTICES, Role};
use plyscope_core::{Error, Result};
use plyscope_rules::voronoi::{Coordinates, Graph};
use sheet::Sheet;
pub use vertices::{Need, read_vertices};

use crate::rows::{TOP_ROWS, Table};

/// What the user says of a file's columns. Each is a heading, or a number from 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// One end of each edge.
    pub from: Option<&'a str>,
    /// The other end.
    pub to: Option<&'a str>,
    /// The edges' lengths, or `none`.
    pub length: Option<&'a str>,
    /// The vertices' names, or `none` for places that go by the numbers of their rows.
    pub vertex: Option<&'a str>,
    /// The vertices' weights, or `none`.
    pub weight: Option<&'a str>,
    /// Degrees north.
    pub latitude: Option<&'a str>,
    /// Degrees east.
    pub longitude: Option<&'a str>,
    /// How far east, in what `coordinates` says.
    pub x: Option<&'a str>,
    /// How far north.
    pub y: Option<&'a str>,
    /// What `x` and `y` measure.
    pub coordinates: Option<Coordinates>,
    /// The line of the headings in a table of edges or places, or `none`.
    pub header: Option<&'a str>,
}

/// A graph, and how it was read.
#[derive(Debug)]
pub struct Reading {
    /// The graph, without a title.
    pub graph: Graph,
    /// The format, or the columns that were used.
    pub note: String,
    /// Whether release 0.1.0 may have read another graph from the same text, so that work stored
    /// by it must not be used. It took any three columns as two ends and a length.
    pub is_revised: bool,
}

impl Reading {
    fn new(graph: Graph, note: impl Into<String>) -> Self {
        Self { graph, note: note.into(), is_revised: false }
    }
}

impl<'a> Options<'a> {
    /// The options that name a column, by its role.
    fn named(&self) -> impl Iterator<Item = (Role, &'a str)> {
        let all = [
            (Role::From, self.from),
            (Role::To, self.to),
            (Role::Length, self.length),
            (Role::Vertex, self.vertex),
            (Role::Weight, self.weight),
            (Role::Latitude, self.latitude),
            (Role::Longitude, self.longitude),
            (Role::X, self.x),
            (Role::Y, self.y),
        ];
        all.into_iter().filter_map(|(role, name)| Some((role, name?)))
    }

    fn names_any(&self, roles: &[Role]) -> bool {
        self.named().any(|(role, _)| roles.contains(&role))
    }

    /// Refuses the options that have no meaning for a format.
    fn allow(&self, allowed: &[&[Role]], format: &str) -> Result<()> {
        match self.named().find(|(role, _)| !allowed.concat().contains(role)) {
            Some((role, _)) => {
                Err(Error::invalid(format!("`{}=` does not apply to {format}", role.option())))
            }
            None => Ok(()),
        }
    }

    /// As [`allow`](Self::allow), for a format that has no header to find.
    fn allow_without_header(&self, allowed: &[&[Role]], format: &str) -> Result<()> {
        match self.header {
            Some(_) => Err(Error::invalid(format!("`header=` does not apply to {format}"))),
            None => self.allow(allowed, format),
        }
    }
}

/// Reads a graph. The text decides the format: the file's name only makes a damaged one get that
/// format's error.
pub fn read(file: &Path, text: &str, options: &Options) -> Result<Reading> {
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    let is_named = |extensions: &[&str]| extensions.iter().any(|known| extension == *known);
    if graphml::is_graphml(text) {
        options.allow_without_header(&[&[Role::Length], OF_VERTICES], "GraphML")?;
        return graphml::read(text, options);
    }
    let is_dimacs = dimacs::is_dimacs(text);
    if !is_dimacs && (graph6::is_graph6(text) || is_named(&["g6", "s6", "graph6"])) {
        options.allow_without_header(&[], "graph6")?;
        return Ok(Reading::new(graph6::read(text)?, "graph6 or sparse6"));
    }
    crate::foreign::check_text(text)?;
    if is_dimacs || is_named(&["col", "clq", "gr", "dimacs"]) {
        options.allow_without_header(&[], "DIMACS")?;
        return Ok(Reading::new(dimacs::read(text)?, "DIMACS"));
    }
    match networkx::sheet(text)? {
        Some(mut sheet) => {
            options.allow_without_header(&[&[Role::Length]], "NetworkX's edge lists")?;
            let columns = Columns {
                ends: [0, 1],
                length: edges::choose_length(&mut sheet, options, [0, 1])?,
            };
            Ok(Reading::new(
                edges::read_graph(&sheet, columns)?,
                edges::note(&sheet, columns.length),
            ))
        }
        None => read_table(Table::parse(text)?, options),
    }
}

fn read_table(table: Table, options: &Options) -> Result<Reading> {
    let header = header::find(&table, options)?;
    let mut sheet = Sheet::with_header(table, header)?;
    sheet.is_header_stated = options.header.is_some();
    let width = sheet.header.headings.len();
    if sheet.table.rows().all(|row| row.width() < 2) {
        return Err(Error::invalid(
            "the file lists no edges; write each as two names with a comma, tab or space between",
        ));
    }
    if width > 2 && sheet.table.column(0).eq(&sheet.header.headings[1..]) {
        return Err(Error::invalid("this is a matrix; list the edges instead, one to a row"));
    }
    if places::is_table_of_places(&sheet, options) {
        options.allow(&[OF_VERTICES], "a table of places")?;
        return places::read(sheet, options);
    }
    options.allow(&[ENDS, &[Role::Length]], "a table of edges").map_err(|error| {
        Error::invalid(format!("{error}; for a table of places, add {}", axes::OPTIONS))
    })?;
    let is_by_order = options.from.is_none() && sheet.headed(Role::From).is_empty();
    let ends = edges::choose_ends(&mut sheet, options)?;
    // A gazetteer has each name twice, once in plain letters.
    if options.names_any(ENDS) && sheet.table.rows().all(|row| row.get(ends[0]) == row.get(ends[1]))
    {
        let what = "which columns hold the edges, as no row joins two vertices";
        return Err(sheet.doubt(what, &edges::options()));
    }
    let columns = Columns { ends, length: edges::choose_length(&mut sheet, options, ends)? };
    if header.is_none() && options.header.is_none() {
        edges::check_first_row(&sheet.table, columns)?;
    }
    if is_by_order {
        edges::check_order(&sheet, columns)?;
    }
    // That release also took a row for the header by other signs.
    let is_revised = width <= 3 && (columns.length != (width == 3).then_some(2) || ends != [0, 1])
        || sheet.table.rows().take(TOP_ROWS).any(|row| header::has_all(row, ENDS));
    let graph = edges::read_graph(&sheet, columns)?;
    Ok(Reading { graph, note: edges::note(&sheet, columns.length), is_revised })
}
