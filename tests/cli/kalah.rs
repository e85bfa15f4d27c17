//! Kalah's endgame database, as a user meets it.

use std::fs;

use crate::harness::Folder;

/// Large enough for a database that is cached, yet quick to solve.
const SOLVE: &[&str] = &[
    "solve",
    "kalah:6x4",
    "--position",
    "0,0,0,0,0,43,0/0,0,0,0,0,1,0",
    "--json",
    "--cache-dir",
    "cache",
];

fn solve(folder: &Folder) -> (serde_json::Value, String) {
    let output = folder.run(SOLVE);
    assert!(output.status.success());
    let answer: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    (answer["value"].clone(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_small_game_writes_nothing() {
    let folder = Folder::new();
    assert_eq!(folder.json(&["solve", "kalah:4x4"])["value"], 2);
    assert_eq!(folder.json(&["solve", "simple-kalah:3x3"])["value"], 2);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 0);
}

#[test]
fn trouble_with_the_cache_is_a_warning_and_changes_no_value() {
    let folder = Folder::new();
    let (value, said) = solve(&folder);
    assert!(!said.contains("warning"), "{said}");

    let name = "cache/kalah-6-pits-capture-empty.db";
    let whole = fs::read(folder.path(name)).unwrap();
    folder.write(name, [&whole[..1000], &vec![0; whole.len() - 1000]].concat());
    let (rebuilt, said) = solve(&folder);
    assert!(said.contains("warning") && said.contains("checksum"), "{said}");
    assert!(rebuilt == value && fs::read(folder.path(name)).unwrap() == whole);

    fs::remove_dir_all(folder.path("cache")).unwrap();
    folder.write("cache", "a file in the folder's place");
    let (uncached, said) = solve(&folder);
    assert!(uncached == value && said.contains("not kept"), "{said}");
}

#[test]
fn sizes_past_the_limits_are_refused() {
    assert!(Folder::new().refusal(&["solve", "kalah:99x99"]).contains("255 seeds"));
}
