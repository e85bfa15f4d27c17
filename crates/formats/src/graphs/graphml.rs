//! GraphML, as OSMnx, NetworkX, igraph and Gephi write it. Its nodes and its edges are read as two
//! tables, with a column for each key.

use plyscope_core::{Error, Result};
use plyscope_rules::voronoi::{Coordinates, Graph};
use roxmltree::{Document, Node};
use rustc_hash::{FxHashMap, FxHashSet};

use super::edges::{self, Columns};
use super::headings::{AXES, Role};
use super::sheet::{Amount, Sheet};
use super::vertices::{distinct_names, with_weights};
use super::{Options, Reading, axes};
use crate::quote;
use crate::rows::{Row, Table};

const MAX_KEYS: usize = 100;

pub(super) fn is_graphml(text: &str) -> bool {
    text.trim_start().starts_with('<')
        && text[..text.floor_char_boundary(4096)].contains("<graphml")
}

pub(super) fn read(text: &str, options: &Options) -> Result<Reading> {
    let document = Document::parse(text.trim_start())
        .map_err(|cause| Error::invalid(format!("the GraphML is not well formed: {cause}")))?;
    let mut graphs = document.descendants().filter(|node| node.has_tag_name("graph"));
    let (Some(graph), None) = (graphs.next(), graphs.next()) else {
        return Err(Error::invalid("the GraphML must hold one graph, with none inside it"));
    };
    if children(graph, "hyperedge").next().is_some() {
        return Err(Error::invalid("the GraphML has hyperedges, but an edge must have two ends"));
    }
    Graph::check_size(children(graph, "node").count(), children(graph, "edge").count())?;

    let mut nodes = sheet(graph, "node", &["id"])?;
    axes::choose_named(&mut nodes, options)?;
    let name = match options.vertex {
        Some(name) => nodes.choose_named(Role::Vertex, name)?,
        None => {
            let column = named_by(&nodes);
            nodes.choose(Role::Vertex, column)
        }
    };
    // Nodes carry many numbers, such as `street_count`, so only a known heading is a weight.
    let weight = match nodes.choose_amount(Role::Weight, options.weight)? {
        Amount::In(column) => Some(column),
        Amount::Perhaps(_) if !nodes.headed(Role::Weight).is_empty() => {
            return Err(nodes.doubt(
                "which key has the nodes' weights",
                "`weight=KEY`, or `weight=none` if every node counts 1",
            ));
        }
        _ => None,
    };
    let is_degrees = children(graph, "data")
        .filter_map(|data| data.text())
        .any(|text| text.to_lowercase().contains("epsg:4326") || text.contains("+proj=longlat"));
    let axes = axes::choose(
        &mut nodes,
        options.coordinates.or(is_degrees.then_some(Coordinates::Degrees)),
    );
    let rows: Vec<Row> = nodes.table.rows().collect();
    let (mut ids, names) = (distinct_names(&rows, 0)?, distinct_names(&rows, name)?);

    let mut links = sheet(graph, "edge", &["source", "target"])?;
    let ends = [links.choose(Role::From, 0), links.choose(Role::To, 1)];
    let length = edges::choose_length(&mut links, options, ends)?;
    let edges = edges::read(&links.table, Columns { ends, length }, &mut ids)?;
    if let Some(stray) = ids.iter().nth(rows.len()) {
        return Err(Error::invalid(format!("an edge ends at {}, which is no node", quote(stray))));
    }

    let mut graph =
        with_weights(Graph::named("", names.iter().cloned().collect(), edges)?, &rows, weight)?;
    let mut note = format!("{}; {}", edges::note(&links, length), nodes.note());
    match axes.map(|axes| axes.map(&rows)) {
        Some(Ok(map)) => graph = graph.with_map(map)?,
        Some(Err(error)) => note += &format!(" (the coordinates are not used: {error})"),
        None if options.names_any(AXES) => return Err(axes::doubt(&nodes)),
        None => {}
    }
    Ok(Reading::new(graph, note))
}

/// igraph and Gephi make ids up, and keep the names under these keys.
fn named_by(nodes: &Sheet) -> usize {
    let is_complete = |&column: &usize| {
        nodes.table.column(column).collect::<FxHashSet<_>>().len() == nodes.table.rows().len()
    };
    ["name", "label"]
        .iter()
        .filter_map(|key| nodes.header.column(key))
        .find(is_complete)
        .unwrap_or(0)
}

fn children<'a>(parent: Node<'a, 'a>, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    parent.children().filter(move |child| child.has_tag_name(tag))
}

/// A row for each element of a kind: its `attributes`, and then its data.
fn sheet(graph: Node, kind: &str, attributes: &[&str]) -> Result<Sheet> {
    let (mut headings, mut defaults) = (attributes.to_vec(), vec![""; attributes.len()]);
    let mut columns = FxHashMap::default();
    let is_own =
        |key: &Node| key.attribute("for").is_none_or(|owner| owner == kind || owner == "all");
    for key in children(graph.document().root_element(), "key").filter(is_own) {
        let Some(id) = key.attribute("id") else { continue };
        // NetworkX gives a name two keys where its values are of two types.
        let name = key.attribute("attr.name").unwrap_or(id);
        let known =
            headings.iter().rposition(|own| *own == name).filter(|&at| at >= attributes.len());
        columns.insert(id, known.unwrap_or(headings.len()));
        if known.is_none() {
            headings.push(name);
            defaults.push(children(key, "default").find_map(|own| own.text()).unwrap_or("").trim());
        }
        if headings.len() > MAX_KEYS {
            return Err(Error::limit(format!("the GraphML is past the limit of {MAX_KEYS} keys")));
        }
    }
    let (text, mut table) = (graph.document().input_text(), Table::default());
    let (mut line, mut counted) = (1, 0);
    for element in children(graph, kind) {
        line += text[counted..element.range().start].matches('\n').count();
        counted = element.range().start;
        let mut fields = defaults.clone();
        for (field, name) in fields.iter_mut().zip(attributes) {
            let value = element.attribute(*name).filter(|value| !value.is_empty());
            *field =
                value.ok_or_else(|| crate::at_line(line, format!("this {kind} has no {name}")))?;
        }
        for data in children(element, "data") {
            if let Some(&column) = data.attribute("key").and_then(|key| columns.get(key)) {
                fields[column] = data.text().unwrap_or("").trim();
            }
        }
        table.push(line, &fields)?;
    }
    Ok(Sheet::new(table, headings.into_iter().map(Into::into).collect()))
}
