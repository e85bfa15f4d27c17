//! Trains the networks that order Othello's moves, on games that follow from the seed.
//!
//! `cargo run -p plyscope-knowledge -F train --example train-othello -- FOLDER SEED [NETWORK[=ROUNDS]...]`

use std::error::Error;
use std::path::Path;

use plyscope_core::Monitor;
use plyscope_knowledge::othello::Training;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, seed, chosen @ ..] = &arguments[..] else {
        return Err("usage: train-othello FOLDER SEED [NETWORK[=ROUNDS]...]".into());
    };
    plyscope_store::check_folder(Path::new(folder))?;
    let mut trainings = Vec::new();
    for choice in chosen {
        trainings.push(match choice.split_once('=') {
            Some((name, rounds)) => (Training::named(name)?, Some(rounds.parse()?)),
            None => (Training::named(choice)?, None),
        });
    }
    if trainings.is_empty() {
        trainings.extend(Training::all().map(|training| (training, None)));
    }
    for (training, rounds) in trainings {
        let trained = training.run(seed.parse()?, rounds, &Monitor::default())?;
        let path = Path::new(folder).join(format!("{}.bin", training.name()));
        plyscope_store::write(&path, &trained.bytes)?;
        println!(
            "wrote {}: {} games, {} positions, last error {:.2} discs, {} the built-in weights",
            path.display(),
            trained.games,
            trained.positions,
            trained.error,
            if trained.is_built_in { "equal to" } else { "different from" },
        );
    }
    Ok(())
}
