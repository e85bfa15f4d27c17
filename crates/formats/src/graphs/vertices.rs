//! Tables with a row for each vertex: its name, and perhaps its weight and where it lies.

use plyscope_core::{Error, Result};
use plyscope_rules::voronoi::Graph;
use rustc_hash::FxHashMap;

use super::headings::{AXES, OF_VERTICES, Role};
use super::names::Names;
use super::numbers::{is_number, parse_weight};
use super::sheet::{Amount, Sheet};
use super::{Options, Reading, axes, header};
use crate::quote;
use crate::rows::{Row, TOP_ROWS, Table};

/// What a file about the vertices of a graph must give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    /// A weight for each.
    Weights,
    /// Coordinates for each.
    Coordinates,
}

/// Gives a graph the weights and coordinates of a file. Every vertex must have one row, as no
/// default suits both a junction without customers and a forgotten town.
pub fn read_vertices(graph: Graph, text: &str, need: Need, options: &Options) -> Result<Reading> {
    crate::foreign::check_text(text)?;
    let (mut table, lookup) = (Table::parse(text)?, Lookup::of(&graph));
    let named = options.named().filter(|(role, _)| OF_VERTICES.contains(role));
    let header =
        header::with_named_headings(&table, named)?.or_else(|| find_header(&mut table, &lookup));
    let mut sheet = Sheet::with_header(table, header)?;
    axes::choose_named(&mut sheet, options)?;
    let name = match options.vertex {
        Some(name) => sheet.choose_named(Role::Vertex, name)?,
        None => choose_known_names(&mut sheet, &lookup)?,
    };
    let weight = match (sheet.choose_amount(Role::Weight, options.weight)?, need) {
        (Amount::In(column), _) => Some(column),
        (Amount::Perhaps(only), Need::Weights) if sheet.free().count() == 1 && only > name => {
            Some(sheet.choose(Role::Weight, only))
        }
        (_, Need::Coordinates) if sheet.headed(Role::Weight).len() < 2 => None,
        _ => return Err(weight_doubt(&sheet)),
    };
    let axes = axes::choose(&mut sheet, options.coordinates);
    let rows = rows_by_vertex(&sheet, name, &graph, &lookup)?;
    let mut note = sheet.note();
    let graph = with_weights(graph, &rows, weight)?;
    let graph = match (axes.map(|axes| axes.map(&rows)), need) {
        (Some(Ok(map)), _) => graph.with_map(map)?,
        (Some(Err(error)), Need::Coordinates) => return Err(error),
        (None, Need::Coordinates) => {
            return Err(axes::doubt(&sheet));
        }
        (Some(Err(error)), Need::Weights) => {
            note += &format!(" (the coordinates are not used: {error})");
            graph
        }
        (None, Need::Weights) => graph,
    };
    Ok(Reading::new(graph, note))
}

/// The names in a column, of which each row must have its own.
pub(super) fn distinct_names(rows: &[Row], column: usize) -> Result<Names> {
    let mut names = Names::default();
    for row in rows {
        let name = row.get(column).ok_or_else(|| row.refusal("has no name"))?;
        if names.has(name) {
            let advice = "rename one, or choose other names with `vertex=COLUMN`";
            return Err(row
                .error(format!("{} is the name of an earlier vertex too; {advice}", quote(name))));
        }
        names.declare(name).map_err(|error| error.at(format_args!("line {}", row.line)))?;
    }
    Ok(names)
}

pub(super) fn with_weights(graph: Graph, rows: &[Row], column: Option<usize>) -> Result<Graph> {
    let Some(column) = column else { return Ok(graph) };
    let weight = |row: &Row| {
        let text = row.get(column).ok_or_else(|| row.refusal("has no weight"))?;
        parse_weight(text).map_err(|error| error.at(format_args!("line {}", row.line)))
    };
    graph.with_weights("", &rows.iter().map(weight).collect::<Result<Vec<_>>>()?)
}

pub(super) fn weight_doubt(sheet: &Sheet) -> Error {
    let options = "`weight=COLUMN`, or `weight=none` if every vertex counts 1";
    sheet.doubt("which column has the weights", options)
}

/// The header stands just above the first row that names a vertex; without one, any titles are
/// dropped. Dropping a row by mistake does no harm, as its vertex is missed at the end.
fn find_header(table: &mut Table, lookup: &Lookup) -> Option<usize> {
    let has_number = |row: Row| row.get(0).is_some() && row.fields().any(is_number);
    let is_data =
        |row: Row| has_number(row) && row.fields().any(|field| lookup.find(field).is_some());
    let top: Vec<Row> = table.rows().take(TOP_ROWS).collect();
    let first =
        top.iter().position(|&row| is_data(row)).or(top.iter().position(|&row| has_number(row)))?;
    let (above, width) = (top[first.checked_sub(1)?], top[first].width());
    let is_title = above.width() == 1 || table.separator == ' ' && above.width() > width;
    if is_title {
        table.drop_rows(first);
    } else if !has_number(above) || above.fields().any(|field| Role::Vertex.fits(field)) {
        return Some(first - 1);
    }
    None
}

/// The column that names the vertices of a graph that is known.
fn choose_known_names(sheet: &mut Sheet, lookup: &Lookup) -> Result<usize> {
    let mut columns = sheet.headed(Role::Vertex);
    let exact = sheet.header.column("vertex");
    if columns.is_empty() {
        let roles = [&[Role::Weight], AXES].concat();
        // pandas and R may keep the names in the index.
        let is_vector = sheet.has_index && sheet.free().count() == 1;
        columns.extend(sheet.unknown(&roles).first().filter(|_| !is_vector));
        columns.extend((sheet.has_index || columns.is_empty()).then_some(0));
    }
    let vertices = |column| sheet.table.column(column).map(|name| lookup.find(name));
    let known = |&column: &usize| vertices(column).flatten().count();
    let most = columns.iter().map(known).max().unwrap_or(0);
    columns.retain(|column| known(column) == most);
    match exact.or(columns
        .iter()
        .all(|&other| vertices(other).eq(vertices(columns[0])))
        .then(|| columns[0]))
    {
        Some(column) => Ok(sheet.choose(Role::Vertex, column)),
        None => Err(sheet.doubt("which column names the vertices", "`vertex=COLUMN`")),
    }
}

fn rows_by_vertex<'a>(
    sheet: &'a Sheet,
    column: usize,
    graph: &Graph,
    lookup: &Lookup,
) -> Result<Vec<Row<'a>>> {
    let mut rows = vec![None; graph.vertices()];
    for row in sheet.table.rows() {
        let name = row.get(column).ok_or_else(|| row.refusal("names no vertex"))?;
        let vertex = lookup.find(name).ok_or_else(|| {
            let advice = "a vertex without edges needs a row in the graph's file too, and `vertex=COLUMN` chooses another column";
            row.error(format!("{} is not a vertex of the graph; {advice}", quote(name)))
        })?;
        if let Some(earlier) = rows[vertex].replace(row) {
            return Err(row.error(format!(
                "{} has a row on line {} already",
                quote(name),
                earlier.line
            )));
        }
    }
    let (missing, all) = (rows.iter().filter(|row| row.is_none()).count(), graph.vertices());
    let found = |(vertex, row): (usize, Option<Row<'a>>)| {
        row.ok_or_else(|| {
            let name = quote(&graph.name(vertex));
            Error::invalid(format!("{name} has no row ({missing} of {all} vertices have none); list every vertex, with weight 0 for one that counts for nothing"))
        })
    };
    rows.into_iter().enumerate().map(found).collect()
}

/// Vertices by name. Letter case matters only where it tells two apart.
struct Lookup(FxHashMap<String, Option<usize>>);

impl Lookup {
    fn of(graph: &Graph) -> Self {
        let named = || (0..graph.vertices()).map(|vertex| (graph.name(vertex), Some(vertex)));
        let mut numbers = FxHashMap::default();
        for (name, vertex) in named() {
            numbers.entry(name.to_lowercase()).and_modify(|only| *only = None).or_insert(vertex);
        }
        numbers.extend(named());
        Self(numbers)
    }

    fn find(&self, name: &str) -> Option<usize> {
        *self.0.get(name).or_else(|| self.0.get(&name.to_lowercase()))?
    }
}
