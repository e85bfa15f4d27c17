//! Estimates, reports, learnt evaluations, and what self-play writes.

use serde_json::Value;

use crate::harness::{Folder, words};

fn warnings(folder: &Folder, line: &str) -> String {
    let output = folder.command(&words(line)).output().unwrap();
    assert!(output.status.success(), "{line}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn an_estimate_is_never_a_value_and_follows_from_the_seed() {
    let folder = Folder::new();
    let line = "analyze hex:4x4 --estimate --solve-time 0 --games 20 --player effort=20 --threads";
    let [one, three] = [1, 3].map(|threads| folder.json(&words(&format!("{line} {threads}"))));
    assert_eq!(one["moves"], three["moves"]);
    assert_eq!((&one["value"], &one["estimated_by"]), (&Value::Null, &"effort=20".into()));
    for entry in one["moves"].as_array().unwrap() {
        assert!(entry["value"].is_null() && entry["estimate"]["games"] == 20, "{entry}");
    }
    let solved = folder.json(&words("analyze hex:3x3 --estimate --solve-time 10m"));
    assert!(solved["value"] == 1 && !solved.to_string().contains("estimate"));
    folder.text(&words("draw hex:4x4 --estimate --solve-time 0 --games 4 --player random"));
    assert!(folder.read("position.svg").contains("≈ marks an estimate"));
}

#[test]
fn a_learner_puts_the_openings_of_a_small_game_on_the_right_side() {
    let folder = Folder::new();
    let solved = folder.json(&words("analyze hex:3x3"));
    let learnt = folder.json(&words("analyze hex:3x3 --estimate --solve-time 0 --learn 20000"));
    assert_eq!((&learnt["value"], &learnt["estimated_by"]), (&Value::Null, &"learn=20000".into()));
    let text = folder.text(&words("analyze hex:3x3 --estimate --solve-time 0 --learn 500"));
    assert!(text.contains("that a learner expects after 500 games"), "{text}");
    for entry in learnt["moves"].as_array().unwrap() {
        let exact =
            solved["moves"].as_array().unwrap().iter().find(|at| at["move"] == entry["move"]);
        let chance = entry["estimate"]["chance"].as_f64().unwrap();
        assert_eq!(chance > 0.5, exact.unwrap()["value"] == 1, "{entry}");
    }
}

#[test]
fn a_report_writes_its_files_and_replaces_no_other_games() {
    let folder = Folder::new();
    let line = "report tic-tac-toe --effort 4 --games 10";
    assert!(folder.text(&words(line)).contains("Exact: play can reach 5478 positions"));
    let page = folder.read("report/index.html");
    let links: Vec<_> =
        page.split("href=\"").skip(1).filter_map(|at| at.split('"').next()).collect();
    assert!(
        links.len() > 10 && links.iter().all(|link| folder.path("report").join(link).is_file())
    );
    folder.text(&words(line));
    assert_eq!(folder.read("report/index.html"), page);
    let other = folder.command(&words("report hex:3x3")).output().unwrap();
    assert!(String::from_utf8_lossy(&other.stderr).contains("another run"));
}

#[test]
fn a_learnt_evaluation_serves_a_player_of_its_own_game() {
    let folder = Folder::new();
    for game in ["connect-four:4x4,swap", "voronoi:3x3,players=3"] {
        let learnt =
            folder.json(&words(&format!("learn {game} --games 50 --match-games 6 --out e")));
        assert!(learnt["games"] == 50 && learnt["match_games"] == 6);
        let played =
            folder.json(&words(&format!("selfplay {game} --games 2 --player evaluation=e")));
        assert!(played["player"].as_str().unwrap().starts_with("effort=100,evaluation="));
    }
}

#[test]
fn a_rules_files_names_stay_text() {
    let folder = Folder::new();
    let ending = r#""=1+1,\"<i>\u001b[31m" = "win if line(mine, 3)""#;
    folder.write(
        "odd.toml",
        format!("format = 1\ninherits = 'connect-four'\n[end]\nline = ''\n{ending}"),
    );
    let printed = folder.text(&words("selfplay odd.toml --games 2 --player random --out run"));
    let rows = folder.read("run/games.csv");
    assert!(rows.contains("\"'=1+1,") && !(rows + &printed).contains('\u{1b}'));
    let printed = folder.text(&words("report odd.toml:3x3 --games 4 --effort 1"));
    let files = ["index.html", "rules.csv"].map(|name| folder.read(&format!("report/{name}")));
    assert!(!files[0].contains("<i>") && files[1].contains("\"'=1+1,"));
    assert!(!(printed + &files[1]).contains('\u{1b}'));
}

#[test]
fn a_label_that_changes_nothing_gets_a_warning() {
    let folder = Folder::new();
    folder.write("study.toml", "game = 'hex:{n}x2'\nparameters.n = [1, 2]");
    for (line, used) in [
        ("draw hex:2x2", "win"),
        ("compare hex:2x2 hex:2x3 --games 4", "D"),
        ("run study.toml", "n"),
        ("learn dobutsu --games 2 --runs 1 --match-games 0", "learnt"),
    ] {
        let said = warnings(&folder, &format!("{line} --label nowhere=A --label {used}=B"));
        assert_eq!(said.matches("changes nothing").count(), 1, "{line}: {said}");
        assert!(said.contains("`nowhere`"), "{line}: {said}");
    }
}

#[test]
fn a_run_of_the_former_default_player_goes_on_with_it() {
    let folder = Folder::new();
    for (game, former) in [("hex:3x3", "playouts=200"), ("dobutsu", "depth=1")] {
        let line = format!("selfplay {game} --out {former}");
        let first = folder.json(&words(&format!("{line} --games 2 --player {former}")));
        assert_eq!(folder.json(&words(&format!("{line} --games 3")))["player"], first["player"]);
    }
}

#[test]
fn a_learner_that_is_stopped_names_the_games_that_it_played() {
    let line = "analyze hex:4x4 --estimate --solve-time 0 --learn 1000000000 --timeout 1s --json";
    let folder = Folder::new();
    let output = folder.command(&words(line)).output().unwrap();
    let learnt: Value = serde_json::from_slice(&output.stdout).unwrap();
    let games = learnt["estimated_by"].as_str().unwrap().strip_prefix("learn=").unwrap();
    assert!(games.parse::<u64>().unwrap() < 1_000_000_000, "{games}");
}
