//! Fits the networks that order Kalah's moves, on boards that follow from the seed.
//!
//! `cargo run -p plyscope-knowledge -F train --example fit-kalah -- FOLDER SEED [NETWORK...]`

use std::error::Error;
use std::path::Path;

use plyscope_core::Monitor;
use plyscope_knowledge::kalah::{fit_ordering, ordering_names};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, seed, chosen @ ..] = &arguments[..] else {
        return Err("usage: fit-kalah FOLDER SEED [NETWORK...]".into());
    };
    plyscope_store::check_folder(Path::new(folder))?;
    let all: Vec<String> = ordering_names().map(String::from).collect();
    for name in if chosen.is_empty() { &all } else { chosen } {
        let path = Path::new(folder).join(format!("{name}.bin"));
        plyscope_store::write(&path, fit_ordering(name, seed.parse()?, &Monitor::default())?)?;
        println!("wrote {}", path.display());
    }
    Ok(())
}
