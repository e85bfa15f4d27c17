//! Games that repeat: tablebases behind every command, and forced mates.

use serde_json::json;

use crate::harness::{Folder, words};

const GAME: &str = "shogi:variant=chick.toml";
const MATE: &str = "3sks3/9/4S4/9/9/B8/9/9/9 b S2rb4g4n4l18p 1";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("chick.toml", "inherits = 'dobutsu'\nsetup = '1l1/3/1C1/1L1'");
    folder.write("kings.toml", "inherits = 'shogi'\nfiles = 3\nranks = 3\nsetup = 'k2/3/2K'");
    folder
}

/// The files of one kind in the games' folders of tablebases.
fn stored(folder: &Folder, extension: &str) -> Vec<std::path::PathBuf> {
    let list = |path| std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
    let files = list(folder.path("cache/tablebases")).flat_map(list);
    files.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

#[test]
fn one_stored_table_serves_every_position_that_it_holds() {
    let (folder, game) = (folder(), "dobutsu:misere");
    let solve = |position| {
        let output = folder.run(&["solve", game, "--position", position, "--cache-dir", "cache"]);
        String::from_utf8_lossy(&output.stdout).contains("Stored a tablebase")
    };
    assert!(solve("1l1/1c1/1C1/1L1 b -"));
    assert!(!solve("1l1/1c1/1C1/L2 w -") && !solve("l2/1c1/1C1/L2 b -"));
    assert_eq!(stored(&folder, "tb").len(), 1);
}

#[test]
fn layers_serve_every_position_that_they_hold_and_too_large_ones_are_refused() {
    let folder = folder();
    folder.write("teeko.toml", include_str!("../../examples/rules/teeko.toml"));
    folder.write("morris.toml", include_str!("../../examples/rules/nine-mens-morris.toml"));
    let nodes = |moves: &str| {
        let moves = format!("a1 d4 c1 b4 a3 d2 c3 b1 {moves}");
        let solved =
            folder.json(&["solve", "teeko.toml:4x4", "--moves", &moves, "--cache-dir", "cache"]);
        solved["nodes"].as_u64().unwrap()
    };
    assert!(nodes("a1-a2 d4-d3") > 0);
    assert_eq!(["a1-a2", "", "c3-b3"].map(nodes), [0; 3]);
    assert_eq!(stored(&folder, "layer").len(), 1);
    let refusal = folder.refusal(&words("solve morris.toml --memory 64M --cache-dir cache"));
    assert!(
        refusal.contains("MiB in the cache folder") && !refusal.contains("Storing"),
        "{refusal}"
    );
}

#[test]
fn a_tablebase_is_kept_and_is_rebuilt_when_damaged_or_outdated() {
    let folder = folder();
    let solve = |moves| folder.json(&["solve", GAME, "--moves", moves, "--cache-dir", "cache"]);
    let first = solve("");
    assert_eq!((&first["value"], &first["distance"]), (&json!(1), &json!(5)));
    assert_ne!(first["nodes"], 0);
    let later = solve("2d1d");
    assert_eq!([&later["value"], &later["distance"], &later["nodes"]], [-1, 10, 0]);

    let [file] = &stored(&folder, "tb")[..] else { panic!() };
    let name = std::fs::read_to_string(file.with_file_name("game.txt")).unwrap();
    assert_eq!(name.trim_end(), first["game"]);
    let whole = std::fs::read(file).unwrap();
    let mut damaged = whole.clone();
    *damaged.last_mut().unwrap() ^= 1;
    std::fs::write(file, damaged).unwrap();
    let output = folder.run(&["solve", GAME, "--cache-dir", "cache", "--threads", "1"]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("checksum"));
    assert_eq!(std::fs::read(file).unwrap(), whole);

    folder.write("chick.toml", folder.read("chick.toml") + "\nrules.try-rule = false");
    assert_ne!(solve("")["nodes"], 0);
}

#[test]
fn the_perfect_player_wins_in_the_distance_against_the_best_defence() {
    let folder = folder();
    for seed in ["1", "2", "3"] {
        let options = ["--moves", "2d1d", "--as", "none", "--opponent", "perfect", "--seed", seed];
        let played = folder.json(&[&["play", GAME], &options[..]].concat());
        assert_eq!(
            (&played["winner"], played["moves"].as_array().unwrap().len()),
            (&json!("X"), 11)
        );
    }
}

#[test]
fn wins_draws_and_mates_have_proofs_but_a_doubtful_draw_has_none() {
    let folder = folder();
    let misere = &format!("{GAME},misere");
    for (game, position, value) in
        [(GAME, "startpos", 1), (misere, "startpos", 0), ("shogi", MATE, 1)]
    {
        folder.text(&["solve", game, "--position", position, "--proof", "p", "--memory", "64M"]);
        assert_eq!(folder.json(&["verify", "p"])["value"], value);
    }
    let kings = "shogi:variant=kings.toml";
    assert!(folder.json(&["solve", kings])["remark"].as_str().unwrap().contains("perpetual"));
    assert!(folder.refusal(&["solve", kings, "--proof", "p"]).contains("perpetual check"));
}

#[test]
fn every_other_command_ends_or_refuses() {
    let folder = folder();
    let misere = &format!("{GAME},misere");
    assert_eq!(folder.json(&["explore", GAME])["distance"], 5);
    assert!(folder.refusal(&["explore", "dobutsu", "--max-positions", "999"]).contains("too many"));
    assert!(folder.json(&["draw", misere, "--play-out"])["played"].as_array().unwrap().len() > 3);
    assert_eq!(folder.json(&words("draw shogi --memory 1M"))["moves"], json!([]));
    let compared = folder.json(&["compare", GAME, misere, "--games", "2", "--player", "perfect"]);
    assert_eq!([&compared["games"][0]["value"], &compared["games"][1]["value"]], [1, 0]);
    assert!(folder.refusal(&["job", "new", "job", "solve", GAME]).contains("can repeat"));
    assert!(folder.refusal(&words("solve dobutsu --memory 8M")).contains("952 MiB"));
}

#[test]
fn a_census_counts_a_game_that_does_not_repeat() {
    let census = folder().json(&words("census tic-tac-toe"));
    assert_eq!([&census["positions"], &census["longest"]], [765, 5]);
}

#[test]
fn moves_that_end_the_game_by_repetition_are_not_solved_on() {
    let solved = folder().json(&["solve", GAME, "--moves", &"2d1d 2a1a 1d2d 1a2a ".repeat(3)]);
    assert_eq!((&solved["finished"], &solved["value"]), (&json!(true), &json!(0)));
}

#[test]
fn a_position_without_a_mate_does_not_stop_a_file_of_problems() {
    let folder = folder();
    folder.write("problems.txt", format!("startpos\n{MATE}\n"));
    let output = folder.run(&words("solve shogi --positions problems.txt --memory 8M --json"));
    let all: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!([&all["errors"][0]["line"], &all["positions"][0]["value"]], [1, 1]);
}

#[test]
fn under_the_swap_rule_the_opener_delays_the_loss() {
    // The openings win in 5 and 11 plies, or lose in 6. A swap after a win takes a ply itself.
    let analysed = folder().json(&["analyze", &format!("{GAME},swap")]);
    assert_eq!([&analysed["value"], &analysed["distance"]], [-1, 12]);
}
