//! Fits the numbers that steer the search of Hex, Kalah or Othello, and writes their source.
//!
//! `cargo run -p plyscope-knowledge -F train --example fit-search -- GAME SEED FILE`

use std::error::Error;
use std::path::Path;

use plyscope_core::{Event, Monitor};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [game, seed, file] = &arguments[..] else {
        return Err("usage: fit-search hex|kalah|othello SEED FILE".into());
    };
    let monitor = Monitor::default().with_listener(|event| match event {
        Event::Stage(stage) => eprintln!("{stage}"),
        Event::Progress(done, total) => eprintln!("  {done} of {total}"),
        _ => {}
    });
    let source = plyscope_knowledge::fit_search(game, seed.parse()?, &monitor)?;
    Ok(plyscope_store::write(Path::new(file), source)?)
}
