//! Trains the network that steers the search of Hex, on positions that follow from the seed.
//!
//! `cargo run -p plyscope-knowledge -F train --example train-hex -- SEED FILE`

use std::error::Error;
use std::path::Path;

use plyscope_core::{Event, Monitor};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [seed, file] = &arguments[..] else {
        return Err("usage: train-hex SEED FILE".into());
    };
    let (seed, file) = (seed.parse()?, Path::new(file));
    plyscope_store::check_file(file)?;
    let monitor = Monitor::default().with_listener(|event| {
        if let Event::Stage(stage) = event {
            eprintln!("{stage}");
        }
    });
    Ok(plyscope_store::write(file, plyscope_knowledge::hex::train(seed, &monitor)?)?)
}
