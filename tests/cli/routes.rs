//! Every route gives a position the same value, whatever the moves to it have repeated.

use plyscope::{Game, Line, Move, Random};
use serde_json::{Value, json};

use crate::harness::{Folder, words};

const SHUFFLE: &str = include_str!("../faults/shuffle.toml");
const REPEATED: &str = "b2 a1 c2 a2 a3 c1 a3-b3 c1-b1 b3-a3 b1-c1 a3-b3 c1-b1 b3-a3 b1-c1";
/// The only move repeats a position for the third time.
const CORNERED: &str = "a1-b1 a2-b2 b1-c1 b2-a2 c1-b1 a2-b2 b1-a1 b2-a2";

/// Seeded lines that like to go back to where they have been.
fn lines(spec: &str, count: usize) -> Vec<String> {
    let (game, mut random) = (plyscope::open(spec).unwrap(), Random::new(5));
    let line = |_| {
        let (mut line, plies) = (Line::new(game.start()), 4 + random.below(14));
        while line.moves().len() < plies && line.score(&game).is_none() {
            let mut moves = game.legal_moves(line.last());
            let goes_back =
                |&legal: &Move| line.positions().contains(&game.play(line.last(), legal));
            if moves.iter().any(goes_back) && random.below(4) > 0 {
                moves.retain(goes_back);
            }
            line.push(&game, moves[random.below(moves.len())]);
        }
        line.names(&game).join(" ")
    };
    (0..count).map(line).collect()
}

/// The values by `solve`, once every other route has agreed.
fn agreed_values(folder: &Folder, spec: &str, lines: &[String]) -> Vec<Value> {
    folder.write("lines.txt", lines.join("\n"));
    let from_file = folder.json(&["solve", spec, "--positions", "lines.txt"]);
    folder
        .write("study.toml", format!("game = '{spec}'\nmoves = '{{m}}'\nparameters.m = {lines:?}"));
    for command in ["run study.toml", "job new job study study.toml", "job run job"] {
        folder.text(&words(command));
    }
    let tables = ["study-results", "job/output"].map(|place| {
        let mut table = csv::Reader::from_path(folder.path(place).join("results.csv")).unwrap();
        table.records().map(|row| row.unwrap()[3].parse().unwrap()).collect::<Vec<Value>>()
    });
    let agreed = |(index, moves): (usize, &String)| {
        let ask =
            |command: &str| folder.json(&[&words(command)[..], &[spec, "--moves", moves]].concat());
        let (solved, entry) = (ask("solve --proof line.proof"), &from_file["positions"][index]);
        assert_eq!(entry["line"], index + 1);
        let with_endings = [ask("solve"), ask("analyze"), ask("draw"), entry.clone()];
        assert!(
            with_endings.iter().all(|other| other["finished"] == solved["finished"]),
            "{moves}"
        );
        let others = with_endings
            .into_iter()
            .chain([folder.json(&words("verify line.proof")), ask("explore")]);
        let values = others.map(|other| other["value"].clone());
        for (route, value) in
            values.chain(tables.iter().map(|table| table[index].clone())).enumerate()
        {
            assert_eq!(value, solved["value"], "route {route} after {moves}");
        }
        json!([solved["value"], solved["finished"]])
    };
    lines.iter().enumerate().map(agreed).collect()
}

#[test]
fn every_route_agrees_on_seeded_lines() {
    for (spec, known, expected) in [
        ("three-mens-morris", REPEATED, json!([0, true])),
        ("shuffle.toml", CORNERED, json!([0, false])),
        ("tic-tac-toe", "a1 b1", json!([1, false])),
    ] {
        let folder = Folder::new();
        folder.write("shuffle.toml", SHUFFLE);
        let opened = if spec.ends_with(".toml") { folder.path(spec) } else { spec.into() };
        let mut lines = [vec![known.into()], lines(opened.to_str().unwrap(), 5)].concat();
        let mut seen = std::collections::HashSet::new();
        lines.retain(|line| seen.insert(line.clone()));
        assert_eq!(agreed_values(&folder, spec, &lines)[0], expected);
    }
}

#[test]
fn a_proof_is_held_to_its_history_and_its_assumption() {
    let folder = Folder::new();
    folder.write("shuffle.toml", SHUFFLE);
    for (spec, moves, cause) in [
        ("three-mens-morris", REPEATED, "repetition has ended the game"),
        ("shuffle.toml", CORNERED, "repetition ends the game"),
    ] {
        let position = folder.json(&["solve", spec, "--moves", moves])["position"].clone();
        let position = position.as_str().unwrap();
        assert_eq!(
            folder.json(&["solve", spec, "--position", position, "--proof", "p"])["value"],
            1
        );
        folder.write(
            "p",
            folder.read("p").replace(&format!("position {position}"), &format!("moves {moves}")),
        );
        assert!(folder.refusal(&words("verify p")).contains(cause));
    }
    folder.text(&words("solve mu-torere --proof p"));
    let (proof, assumption) = (folder.read("p"), "assumes endless play and repetition are draws\n");
    assert!(folder.text(&words("verify p")).contains(&assumption[8..20]));
    folder.write("p", proof.replace(assumption, ""));
    assert!(folder.refusal(&words("verify p")).contains("is missing"));
    folder.text(&words("solve tic-tac-toe --proof p"));
    folder.write("p", folder.read("p").replace("at-least", &format!("{assumption}at-least")));
    assert!(folder.refusal(&words("verify p")).contains("do not bear out"));
}

#[test]
fn a_draw_that_perpetual_check_may_decide_is_no_value_on_any_route() {
    let folder = Folder::new();
    folder.write("perpetual.toml", include_str!("../faults/perpetual.toml"));
    let moves = ["1d1c 4a4b 1c1d 4b4a"; 2].join(" ");
    let study =
        format!("game = 'perpetual.toml'\nmoves = '{{m}}'\nparameters.m = ['1d1c', '{moves}']");
    folder.write("study.toml", study);
    let after = |command: &'static str| {
        [&words(command)[..], &["perpetual.toml", "--moves", &moves]].concat()
    };
    let solved = folder.json(&after("solve"));
    assert!(solved["value"].is_null() && solved["reason"].as_str().unwrap().contains("perpetual"));
    assert!(folder.json(&after("draw"))["value"].is_null());
    assert_eq!(folder.json(&words("run study.toml"))["undecided"], 1);
    let table = folder.read("study-results/results.csv");
    assert!(
        table.contains("the draw holds") && table.contains("perpetual check may decide"),
        "{table}"
    );
    for command in ["explore", "solve --proof p"] {
        assert!(folder.refusal(&after(command)).contains("perpetual"));
    }
}
