//! A spec's graph, with what its files say of the vertices.

use std::path::Path;

use plyscope_core::{Error, Result};
use plyscope_formats::graphs::{self, Need, Options, Reading};
use plyscope_rules::voronoi::{Coordinates, Graph};
use plyscope_store::Inputs;

use crate::spec::{SIZE, Spec};

const MAX_FILE_BYTES: u64 = 64 << 20;
const FILES: [&str; 3] = ["graph", "vertices", "weights"];
/// Each option that says how to read a file, and the files that it may speak of. It speaks of the
/// first that is given.
const READING: [(&str, &[&str]); 10] = [
    ("from", &["graph"]),
    ("to", &["graph"]),
    ("length", &["graph"]),
    ("vertex", &["weights", "vertices", "graph"]),
    ("weight", &["weights", "vertices", "graph"]),
    ("latitude", &["vertices", "graph"]),
    ("longitude", &["vertices", "graph"]),
    ("x", &["vertices", "graph"]),
    ("y", &["vertices", "graph"]),
    ("header", &["graph"]),
];

pub(super) fn graph(spec: &Spec) -> Result<Graph> {
    let shapes = [SIZE, "path", "cycle", "tree", "graph"];
    if shapes.iter().filter(|key| spec.flag(key)).count() != 1 {
        return Err(Error::invalid(
            "give exactly one of a size such as 9x9, path=N, cycle=N, tree=ARITYxDEPTH and graph=FILE",
        ));
    }
    if let Some((key, files)) =
        READING.iter().find(|(key, _)| spec.flag(key) && file_of(spec, key).is_none())
    {
        let files = files.join("= or ");
        return Err(Error::invalid(format!(
            "`{key}=` speaks of a file, but {files}= is not given"
        )));
    }
    let mut texts = Inputs::new();
    for file in FILES.iter().filter_map(|key| spec.text(key)) {
        plyscope_formats::check_name(Path::new(file))?;
        texts.insert(file.into(), spec.read_text(Path::new(file), MAX_FILE_BYTES)?);
    }
    let text = |file: &str| texts[file].as_str();
    let mut graph = assemble(spec, &text, &|file, reading| {
        spec.note(format!("{file}: {}", reading.note));
        if reading.is_revised {
            spec.set_revision(2);
        }
    })?;
    spec.opening.borrow_mut().texts_tell_roles = !opens_with_texts_exchanged(spec, &texts);
    for key in FILES.into_iter().chain(READING.map(|(key, _)| key)).chain(["coordinates"]) {
        graph = match spec.text(key) {
            Some(value) if value.contains(',') => graph.with_title(&format!("{key}=\"{value}\"")),
            Some(value) => graph.with_title(&format!("{key}={value}")),
            None => graph,
        };
    }
    Ok(graph)
}

/// Whether the files could trade texts and still make a graph. If not, work that was stored under a
/// digest of the texts alone is surely this game's.
fn opens_with_texts_exchanged(spec: &Spec, texts: &Inputs) -> bool {
    let (files, mut exchanged): (Vec<&String>, Vec<&String>) = texts.iter().unzip();
    // Swapping the first with the second and the last in turn goes through all orders of three.
    let orders = [0, 0, 1, 5][files.len()];
    (0..orders).any(|step| {
        exchanged.swap(0, 1 + step % 2);
        let text =
            |file: &str| exchanged[files.partition_point(|known| known.as_str() < file)].as_str();
        !texts.values().eq(exchanged.iter().copied()) && assemble(spec, &text, &|_, _| ()).is_ok()
    })
}

fn assemble<'t>(
    spec: &Spec,
    text: &dyn Fn(&str) -> &'t str,
    report: &dyn Fn(&str, &Reading),
) -> Result<Graph> {
    let accept = |file: &str, reading: Result<Reading>| {
        let reading = reading.map_err(|error| error.at(file))?;
        report(file, &reading);
        Ok::<_, Error>(reading.graph)
    };
    let mut graph = match spec.text("graph") {
        Some(file) => {
            accept(file, graphs::read(Path::new(file), text(file), &options(spec, "graph")?))?
        }
        None => regular_graph(spec)?,
    };
    for (key, need) in [("vertices", Need::Coordinates), ("weights", Need::Weights)] {
        if let Some(file) = spec.text(key) {
            let mut options = options(spec, key)?;
            if need == Need::Coordinates && spec.flag("weights") {
                options.weight = Some("none");
            }
            graph = accept(file, graphs::read_vertices(graph, text(file), need, &options))?;
        }
    }
    Ok(graph)
}

/// Which of [`FILES`] an option speaks of.
fn file_of(spec: &Spec, option: &str) -> Option<&'static str> {
    let (_, files) = READING.iter().find(|(key, _)| *key == option)?;
    files.iter().copied().find(|file| spec.flag(file))
}

/// The options that speak of one of [`FILES`].
fn options<'a>(spec: &'a Spec, file: &str) -> Result<Options<'a>> {
    let kinds = [("plane", Coordinates::Plane), ("degrees", Coordinates::Degrees)];
    let coordinates =
        spec.flag("coordinates").then(|| spec.choice("coordinates", &kinds)).transpose()?;
    let [from, to, length, vertex, weight, latitude, longitude, x, y, header] =
        READING.map(|(key, _)| spec.text(key).filter(|_| file_of(spec, key) == Some(file)));
    Ok(Options { from, to, length, vertex, weight, latitude, longitude, x, y, coordinates, header })
}

fn regular_graph(spec: &Spec) -> Result<Graph> {
    if let Some(vertices) = spec.number("path")? {
        Graph::path(vertices)
    } else if let Some(vertices) = spec.number("cycle")? {
        Graph::cycle(vertices)
    } else if let Some((arity, depth)) = spec.pair("tree")? {
        Graph::tree(arity, depth)
    } else {
        let (rows, columns) = spec.size()?;
        Graph::grid(rows, columns)
    }
}
