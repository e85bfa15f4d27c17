//! `plyscope._native`: Python's arguments to a request for the lab, and its answer to JSON.
//!
//! The package in `python/` gives these their types and documentation.
#![cfg(feature = "extension")]

mod answers;
mod error;
mod game;
mod lab;
mod player;
mod position;
mod report;
mod rules;
mod task;

use std::ffi::OsString;

use plyscope_catalog::Catalog;
use plyscope_commit::COMMIT;
use pyo3::prelude::*;

/// Runs the `plyscope` command, and gives its exit status.
#[pyfunction]
fn plyscope_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| plyscope_cli::run(Catalog::default(), arguments))
}

/// Runs the `reproduce-tables` command, and gives its exit status.
#[pyfunction]
fn reproduce_tables_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| plyscope_experiments::run(arguments, COMMIT))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::game::{Game, families};
    #[pymodule_export]
    use crate::lab::{WarmSolver, ask, open, reproduce, usual};
    #[pymodule_export]
    use crate::position::Position;
    #[pymodule_export]
    use crate::report::{render_figure, render_table, save_figure, save_table, write};
    #[pymodule_export]
    use crate::task::Task;
    #[pymodule_export]
    use crate::{plyscope_command, reproduce_tables_command};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
