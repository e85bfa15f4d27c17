//! Figures and tables, which Python holds as JSON.

use std::path::{Path, PathBuf};

use plyscope_core::{Error, Result};
use plyscope_report::{Cell, Figure, Format, Style, Table};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::exception;

pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let value = serde_json::from_str::<Value>(text).and_then(serde_json::from_value);
    value.map_err(|cause| Error::invalid(cause.to_string()))
}

fn styled_figure(figure: &str, style: &str) -> Result<Figure> {
    Figure::from_json(figure)?.styled(&parse::<Style>(style)?)
}

fn styled_table(table: &str, style: &str) -> Result<Table> {
    parse::<Table>(table)?.styled(&parse::<Style>(style)?)
}

/// The figure as SVG.
#[pyfunction]
pub(crate) fn render_figure(py: Python<'_>, figure: &str, style: &str) -> PyResult<String> {
    py.detach(|| styled_figure(figure, style).map(|own| own.svg())).map_err(exception)
}

/// Writes the figure, and gives the warnings about it.
#[pyfunction]
pub(crate) fn save_figure(
    py: Python<'_>,
    figure: &str,
    style: &str,
    path: PathBuf,
) -> PyResult<Vec<String>> {
    let save = || {
        let figure = styled_figure(figure, style)?;
        figure.save(&path)?;
        Ok(figure.warnings(Format::of(&path)?))
    };
    py.detach(save).map_err(exception)
}

/// The table in the format of a file of this name. In `cells`, each is its text and its number.
#[pyfunction]
pub(crate) fn render_table(table: &str, style: &str, name: &str) -> PyResult<String> {
    let render = |table: Table| {
        let cell = |own: &Cell| json!([own.to_string(), own.number()]);
        let rows = [table.header()].into_iter().chain(table.rows().iter().map(Vec::as_slice));
        match name {
            "cells" => Ok(rows
                .map(|row| row.iter().map(cell).collect::<Value>())
                .collect::<Value>()
                .to_string()),
            _ => table.encode(Path::new(name)),
        }
    };
    styled_table(table, style).and_then(render).map_err(exception)
}

#[pyfunction]
pub(crate) fn save_table(table: &str, style: &str, path: PathBuf) -> PyResult<()> {
    styled_table(table, style).and_then(|table| table.save(&path)).map_err(exception)
}

/// Writes a file by atomic rename.
#[pyfunction]
pub(crate) fn write(path: PathBuf, contents: &[u8]) -> PyResult<()> {
    plyscope_store::write(&path, contents).map_err(exception)
}
