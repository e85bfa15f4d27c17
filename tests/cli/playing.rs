//! `selfplay`, `learn`, `compare` and `play`.

use std::io::Write;
use std::process::Stdio;

use crate::harness::Folder;

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn a_killed_run_resumes_to_the_bytes_of_an_unbroken_one() {
    let folder = Folder::new();
    let run = |rest: &str| format!("selfplay chu:rules=4 --games 150 --depth 0 --seed 3 {rest}");
    folder.text(&words(&run("--threads 1 --out whole")));
    let mut command = folder.command(&words(&run("--threads 1 --out broken")));
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let kept = || std::fs::read_to_string(folder.path("broken/checkpoint")).unwrap_or_default();
    while kept().lines().count() < 5 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    folder.text(&words(&run("--threads 2 --out broken")));
    for file in ["games.csv", "records.txt", "summary.json"] {
        assert_eq!(folder.read(&format!("broken/{file}")), folder.read(&format!("whole/{file}")));
    }
    assert_eq!(folder.read("whole/games.csv").lines().count(), 151);
    let other = "selfplay chu:rules=4 --depth 0 --seed 4 --out whole";
    assert!(folder.refusal(&words(other)).contains("`seed` is 3, not 4"));
}

#[test]
fn every_family_plays_itself() {
    let folder = Folder::new();
    for game in ["tic-tac-toe", "hex:4x4,swap", "othello:4x4,misere", "kalah:4x3", "heian:drops"] {
        for player in ["--depth 0", "--depth 2", "--playouts 3 --max-plies 40"] {
            let json = folder.json(&words(&format!("selfplay {game} --games 6 {player}")));
            assert_eq!(json["games"], 6);
            assert_eq!(json["B"].is_number(), json["decided"] != 0);
            assert!(json["nodes"].as_u64().unwrap() > 6);
        }
    }
    let json = folder.json(&words("selfplay voronoi:3x3,rounds=1,players=3 --games 9 --depth 0"));
    assert_eq!(
        (json["B_with_draws"].as_f64(), json["D_with_draws"].as_f64()),
        (Some(8.0), Some(3.0))
    );
}

#[test]
fn a_record_replays_to_its_winner() {
    let folder = Folder::new();
    folder.text(&words("selfplay hex:4x4 --games 1 --depth 0 --out run"));
    let moves = folder.read("run/records.txt");
    let replay = folder.json(&["play", "hex:4x4", "--moves", &moves]);
    let winner =
        folder.read("run/games.csv").lines().nth(1).unwrap().split(',').nth(3) == Some("1");
    assert_eq!(replay["winner"], if winner { "X" } else { "O" });
}

#[test]
fn learnt_values_are_played_by() {
    let folder = Folder::new();
    let json = folder.json(&words("learn heian --games 20 --match-games 4 --figure curves.svg"));
    assert_eq!(json["pieces"].as_array().unwrap().len(), 9);
    assert!(folder.read("curves.svg").contains("Sliding pieces"));
    let values = folder.read("values.toml");
    let origin = values.split('"').find(|part| part.starts_with("plyscope learn")).unwrap();
    folder.text(&words(&format!(
        "{} --match-games 0 --out again.toml",
        &origin["plyscope ".len()..]
    )));
    assert_eq!(folder.read("again.toml"), values);
    let length = |rest: &str| folder.json(&words(&format!("selfplay heian{rest}")))["D"].clone();
    assert_ne!(length(" --values values.toml"), length(""));
    assert!(folder.refusal(&words("selfplay shogi --values values.toml")).contains("lack `B`"));
}

#[test]
fn compare_gives_exact_measures_where_they_fit() {
    let folder = Folder::new();
    let line = "compare tic-tac-toe tic-tac-toe:misere hex:4x4 --games 20 --max-positions 6000";
    let json = folder.json(&words(line));
    let [normal, misere, hex] = [0, 1, 2].map(|index| &json["games"][index]);
    assert_eq!((&normal["positions"], &misere["tree_leaves"]), (&5478.into(), &255_168.into()));
    assert!(normal["P"] != misere["P"] && hex["P"].is_null());
    assert_eq!(hex["value"], 1, "the value needs no strong solve");
    let gap = hex["B"].as_f64().unwrap() - normal["B"].as_f64().unwrap();
    assert!(hex["B_difference"] == gap && hex["B_difference_interval"][0].as_f64() > Some(0.0));
    assert!(normal["D_difference"].is_null());
    assert_eq!(hex["draw_rate"], 0.0);
    assert_eq!(folder.read("compare.csv").lines().count(), 4);
    assert!(folder.read("compare.svg").contains("hex:4x4"));
}

#[test]
fn a_person_plays_takes_back_and_is_told_of_illegal_moves() {
    let folder = Folder::new();
    let mut command = folder.command(&words("play tic-tac-toe --as XO"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let typed = "undo\nA1\r\na1\nc3\nundo\na2\nb1\nb2\nhint\nc1\n";
    child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let shown = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    for part in ["no move to take back", "`a1` is illegal", "would play c1", "X wins"] {
        assert!(shown.contains(part), "{part}: {shown}");
    }
    assert!(shown.ends_with("Moves: a1 a2 b1 b2 c1\n"));
}

#[test]
fn bad_requests_are_refused_by_their_cause() {
    let folder = Folder::new();
    for (line, cause) in [
        ("selfplay hex:3x3 --games 0", "at least 1"),
        ("selfplay hex:3x3 --games 99999999999", "limit"),
        ("selfplay hex:3x3 --quiescence 1", "shogi family"),
        ("selfplay hex:1x1 --moves a1", "over"),
        ("selfplay shogi --depth 99", "limit of 15"),
        ("selfplay shogi --challenger clever", "playouts=N"),
        ("learn hex:3x3 --recaptures", "shogi family"),
        ("learn heian --lambda 2", "lambda"),
        ("compare hex:3x3 --table out.xls", ".csv"),
        ("play hex:3x3 --as Y", "--as"),
        ("play chu --opponent perfect --memory 8M", "can repeat positions"),
    ] {
        assert!(folder.refusal(&words(line)).contains(cause), "{line}");
    }
}

#[test]
fn recorded_games_measure_as_the_self_play_that_wrote_them() {
    let folder = Folder::new();
    for (game, plies) in [("othello:4x4", "12"), ("kalah:3x2", "99"), ("heian", "300")] {
        let out = game.replace(':', "-");
        let options = ["--games", "12", "--player", "random", "--max-plies", plies, "--out", &out];
        let played = folder.json(&[&["selfplay", game], &options[..]].concat());
        let measured = folder.json(&["measure", game, &format!("{out}/records.txt"), "--finished"]);
        assert!(played["B"].is_number() && played["cut_off"] == measured["left_out"], "{game}");
        for field in
            ["decided", "B", "B_interval", "B_safe", "D", "D_with_draws", "refinement_interval"]
        {
            assert_eq!(measured[field], played[field], "{game}: {field}");
        }
    }
}

#[test]
fn peoples_games_are_pooled_and_bad_ones_named() {
    let folder = Folder::new();
    // Shogi has 30 first moves, and 30 replies to each.
    folder.write(
        "a.usi",
        "startpos moves 7g7f 3c3d resign\nposition startpos moves 2g2f\nstartpos\n",
    );
    let start = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1";
    folder.write(
        "b.usi",
        format!("position sfen {start} moves 7g7f draw\nstartpos moves 7g7f 7g7f\n"),
    );
    let run = folder.run(&["measure", "shogi", "a.usi", "b.usi", "--json"]);
    let found: serde_json::Value = serde_json::from_slice(&run.stdout).unwrap();
    let fields = ["decided", "drawn", "unfinished", "left_out", "B", "D"];
    assert_eq!(fields.map(|field| found[field].as_f64().unwrap()), [1.0, 1.0, 1.0, 1.0, 30.0, 1.5]);
    assert_eq!(run.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&run.stderr).contains("b.usi, line 2: move 2 of the list"));
}
