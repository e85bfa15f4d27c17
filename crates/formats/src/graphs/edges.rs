//! Tables of edges: two names to a row, and perhaps a length.

use plyscope_core::{Error, Result};
use plyscope_rules::voronoi::{Edge, Graph};

use super::headings::{AXES, ENDS, Role};
use super::names::Names;
use super::numbers::{Lengths, is_number};
use super::sheet::{Amount, Sheet};
use super::{Options, axes, header};
use crate::at_line;
use crate::rows::{Row, SEPARATORS, Table};

/// The options that settle what a table holds. They name no column, as a wrong one would give a value.
pub(super) fn options() -> String {
    format!("`from=COLUMN,to=COLUMN` for a table of edges, or for one of places {}", axes::OPTIONS)
}

/// The columns of a table of edges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Columns {
    pub(super) ends: [usize; 2],
    pub(super) length: Option<usize>,
}

/// Chooses the columns of the two ends.
pub(super) fn choose_ends(sheet: &mut Sheet, options: &Options) -> Result<[usize; 2]> {
    let mut ends = [(Role::From, options.from, None), (Role::To, options.to, None)];
    for (role, named, column) in &mut ends {
        *column = named.map(|name| sheet.choose_named(*role, name)).transpose()?;
    }
    for (role, _, column) in ends.iter_mut().filter(|(_, named, _)| named.is_none()) {
        if let [only] = sheet.headed(*role)[..] {
            *column = Some(sheet.choose(*role, only));
        }
    }
    let mut unknown = sheet.unknown(&[&[Role::Length, Role::Weight, Role::Other], AXES].concat());
    unknown.retain(|&column| options.length != Some(&sheet.name(column)));
    let (from, to) = match (ends.map(|(_, _, column)| column), &unknown[..]) {
        ([Some(from), Some(to)], _) => return Ok([from, to]),
        ([None, None], &[from, to]) => (from, to),
        ([None, None], &[from, to, _]) if sheet.is_unheaded() => (from, to),
        _ => return Err(sheet.doubt("which columns hold the edges", &self::options())),
    };
    Ok([sheet.choose(Role::From, from), sheet.choose(Role::To, to)])
}

/// Chooses the column of lengths, once the ends are chosen.
pub(super) fn choose_length(
    sheet: &mut Sheet,
    options: &Options,
    ends: [usize; 2],
) -> Result<Option<usize>> {
    let free: Vec<usize> = sheet.free().collect();
    if let (&[last], None) = (&free[..], options.length)
        && sheet.is_unheaded()
        && last > ends[0].max(ends[1])
    {
        return Ok(Some(sheet.choose(Role::Length, last)));
    }
    match sheet.choose_amount(Role::Length, options.length)? {
        Amount::In(column) => Ok(Some(column)),
        Amount::None => Ok(None),
        Amount::Perhaps(_) => {
            let [from, to] = ends.map(|end| sheet.name(end));
            Err(sheet.doubt(
                &format!("which column has the lengths, beside from={from} and to={to}"),
                "`length=COLUMN`, or `length=none` if every edge is one step",
            ))
        }
    }
}

/// The edges of the rows, whose ends are numbered by `names`.
pub(super) fn read(table: &Table, columns: Columns, names: &mut Names) -> Result<Vec<Edge>> {
    let (mut edges, mut lengths) = (Vec::new(), Lengths::new(table.separator));
    for row in table.rows() {
        let at_row = |error: Error| error.at(format_args!("line {}", row.line));
        let length = columns.length.and_then(|column| row.get(column));
        match (columns.ends.map(|end| row.get(end)), length) {
            ([Some(from), Some(to)], None) if from == to => names.declare(from).map_err(at_row)?,
            ([Some(from), Some(to)], _) => {
                lengths.push(row.line, length).map_err(at_row)?;
                let (from, to) =
                    (names.number(from).map_err(at_row)?, names.number(to).map_err(at_row)?);
                edges.push(Edge { from, to, length: 1 });
            }
            ([Some(name), None], None) if row.width() > 1 || !name.contains(SEPARATORS) => {
                names.number(name).map_err(at_row)?;
            }
            ([Some(_), None], None) => {
                return Err(row.refusal(
                    "is one field. Use the separator of the other rows, start a note with #, or for a vertex without edges write its name twice",
                ));
            }
            _ => return Err(row.refusal("lacks the name of one end")),
        }
    }
    lengths.apply(&mut edges)?;
    Ok(edges)
}

/// The graph of a table that alone names the vertices.
pub(super) fn read_graph(sheet: &Sheet, columns: Columns) -> Result<Graph> {
    let mut names = Names::default();
    let mut edges = read(&sheet.table, columns, &mut names)?;
    check_dropped(sheet, columns, &names)?;
    names.check_twins()?;
    Graph::named("", names.into_ordered(&mut edges), edges)
}

/// Refuses a title, header or comment that could be an edge.
fn check_dropped(sheet: &Sheet, columns: Columns, names: &Names) -> Result<()> {
    // `node1` could be a vertex wherever `node7` is.
    let is_vertex = |name: &str| {
        let stem = name.strip_suffix(['1', 'a', 'A']).filter(|stem| !stem.is_empty());
        let mut marks = names.iter().filter_map(|other| other.strip_prefix(stem?));
        names.has(name) || marks.any(|mark| mark.len() == 1 || is_number(mark))
    };
    let last = sheet.head.rows().len();
    for (row, number) in sheet.head.rows().zip(1..).filter(|_| !sheet.is_header_stated) {
        let is_sure =
            number == last && (sheet.is_named || row.width() > 2 && !header::has_number(row));
        let ends = row.get(columns.ends[0]).zip(row.get(columns.ends[1]));
        if !is_sure && ends.is_some_and(|(from, to)| is_vertex(from) || is_vertex(to)) {
            return Err(row.refusal(
                "could be a heading or an edge; add `header=LINE` with the line of the headings, or `header=none` if every row is an edge",
            ));
        }
    }
    let could_be_edge = |line: &str| {
        let mut fields =
            line.split(sheet.table.separator).map(|field| field.trim().trim_matches('"'));
        fields.nth(1).is_some_and(|name| names.has(name)) && fields.next().is_none_or(is_number)
    };
    let has_marked_name = names.iter().any(|name| name.starts_with(['#', '%']));
    match sheet.table.tight_comments.iter().find(|(_, line)| has_marked_name || could_be_edge(line))
    {
        Some(&(line, _)) => Err(at_line(
            line,
            "this could be a comment or an edge; quote a name that begins with # or %, and put a space after the mark of a comment",
        )),
        None => Ok(()),
    }
}

/// Refuses a table without a header whose first row could be something else than an edge.
pub(super) fn check_first_row(table: &Table, columns: Columns) -> Result<()> {
    let mut rows = table.rows();
    let Some(first) = rows.next().filter(|_| rows.len() > 0) else { return Ok(()) };
    let ends = |row| columns.ends.into_iter().filter_map(move |end| Row::get(row, end));
    for name in ends(first) {
        Names::default()
            .number(name)
            .map_err(|error| error.at(format_args!("line {}", first.line)))?;
    }
    let others = || rows.clone().flat_map(ends);
    let whole = |field: &str| field.parse::<usize>().ok();
    let greatest = others().try_fold(0, |most, name| Some(whole(name)?.max(most)));
    let is_size = match (first.fields().map(whole).collect::<Option<Vec<_>>>().as_deref(), greatest)
    {
        (Some(&[size]), Some(greatest)) => size >= greatest,
        (Some([size, counts @ ..]), Some(greatest)) => {
            *size >= greatest
                && counts
                    .iter()
                    .any(|count| [*count, count.saturating_mul(2)].contains(&rows.len()))
                || *size == rows.len() && counts.len() == 1 && counts[0] >= greatest
        }
        _ => false,
    };
    let is_apart = !others().any(|name| ends(first).any(|end| end == name));
    // Numbered vertices and a length are signs of an edge, but spaces may part a title's words.
    let is_like_edge = match ends(first).all(is_number) {
        true => others().any(is_number),
        false => {
            columns.length.is_some_and(|column| first.get(column).is_some())
                && table.separator != ' '
        }
    };
    let is_heading = greatest.is_some() && !ends(first).all(is_number)
        || is_apart && header::has_all(first, ENDS);
    let doubt = match () {
        () if is_size => "could be the numbers of vertices and edges. If so, start it with #",
        () if is_heading || is_apart && !is_like_edge => {
            "is unlike the other rows. If it is a title, start it with #; if a header, add `header=LINE`"
        }
        () => return Ok(()),
    };
    Err(first.refusal(&format!("{doubt}; if it is an edge, add `header=none`")))
}

/// Refuses to take columns by their order where they look like another kind of table.
pub(super) fn check_order(sheet: &Sheet, columns: Columns) -> Result<()> {
    let (table, [from, to]) = (&sheet.table, columns.ends);
    let is_word = |name: &str| !is_number(name) && name.contains(char::is_alphanumeric);
    let is_amount =
        |column, names| table.column(column).all(is_number) && table.column(names).all(is_word);
    let is_fraction = |name: &str| {
        name.replace(',', ".")
            .parse::<f64>()
            .is_ok_and(|number| is_number(name) && number.fract() != 0.0)
    };
    // A path's or a ring's edges count too, in both columns.
    let follows = |earlier, later| {
        let number = |row: Row, column| row.get(column)?.parse::<u64>().ok();
        table.rows().rev().skip(1).all(|row| {
            number(row, earlier).is_some_and(|vertex| number(row, later) == vertex.checked_add(1))
        })
    };
    let is_matrix = |length| {
        let rows: Vec<_> = table
            .rows()
            .take(4)
            .map(|row| [from, to, length].map(|column| row.get(column)))
            .collect();
        rows.len() == 3
            && (0..9).all(|at| {
                rows[at / 3][at % 3] == if at % 4 == 0 { Some("0") } else { rows[at % 3][at / 3] }
            })
    };
    let doubt = match columns.length {
        _ if is_amount(from, to) || is_amount(to, from) => {
            "one column has only numbers and the next has none"
        }
        _ if table.column(from).chain(table.column(to)).any(is_fraction) => {
            "a vertex would be named by a fraction"
        }
        Some(length) if is_matrix(length) => "this could be a matrix",
        Some(length)
            if from == 0
                && table.rows().len() > 2
                && table.counts_rows(0)
                && (!follows(from, to) || follows(to, length))
                && table.column(length).all(|field| field.parse::<u64>().is_ok()) =>
        {
            "the first column could be numbering the rows"
        }
        _ => return Ok(()),
    };
    Err(sheet.doubt(&format!("which columns hold the edges, as {doubt}"), &options()))
}

/// The columns that were used.
pub(super) fn note(sheet: &Sheet, length: Option<usize>) -> String {
    sheet.note() + if length.is_none() { ", length=none" } else { "" }
}
