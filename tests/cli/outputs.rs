//! No command replaces a file that the user did not name and it did not write.

use crate::harness::{Folder, words};

const STUDY: &str = "game = 'hex:{n}x{n}'\nparameters.n = '2..3'";

#[test]
fn a_users_own_file_is_never_replaced() {
    for (file, command) in [
        ("values.toml", "learn heian --games 1"),
        ("openings.txt", "solve hex:2x2 --proof openings.txt"),
        ("out/results.csv", "run study.toml --out out"),
        ("out/figure.pdf", "run study.toml --out out"),
        ("out/games.csv", "selfplay hex:3x3 --out out"),
        ("out/checkpoint", "selfplay hex:3x3 --out out"),
        ("out/manifest.json", "job new out solve hex:3x3"),
        ("out/pending.txt", "job new out solve hex:3x3"),
        ("compare.csv", "compare hex:2x2"),
        ("compare.svg", "compare hex:2x2"),
        ("position.svg", "draw hex:2x2"),
        ("explorer.html", "explore hex:2x2"),
    ] {
        let folder = Folder::new();
        folder.write("study.toml", STUDY);
        folder.write(file, "mine\n");
        assert!(folder.refusal(&words(command)).contains(file), "{command}");
        assert_eq!(folder.read(file), "mine\n");
    }
}

#[test]
fn a_named_file_and_a_runs_own_are_replaced() {
    let folder = Folder::new();
    folder.write("mine.svg", "mine");
    for command in [
        "draw hex:2x2 --out mine.svg",
        "draw hex:2x2",
        "draw hex:3x3",
        "solve hex:2x2 --proof p",
        "solve hex:3x3 --proof p",
    ] {
        folder.text(&words(command));
    }
    assert!(
        folder.read("mine.svg").contains("hex:2x2")
            && folder.read("position.svg").contains("hex:3x3")
    );
    assert_eq!(folder.json(&words("verify p"))["game"], "hex:3x3");
}

#[test]
fn two_runs_do_not_share_their_files() {
    let folder = Folder::new();
    ["a.toml", "b.toml"].iter().for_each(|name| folder.write(name, STUDY));
    for (first, second, file) in [
        ("run a.toml --out out", "run b.toml --out out", "out/results.csv"),
        ("compare hex:2x2 --games 2", "compare hex:3x2 --games 2", "compare.csv"),
        (
            "selfplay hex:2x2 --games 2 --out run",
            "selfplay hex:2x2 --seed 2 --out run",
            "run/games.csv",
        ),
    ] {
        folder.text(&words(first));
        let before = folder.read(file);
        assert!(folder.refusal(&words(second)).contains("another run"), "{second}");
        folder.text(&words(first));
        assert_eq!(folder.read(file), before);
    }
    std::fs::remove_file(folder.path("run/checkpoint")).unwrap();
    assert!(folder.refusal(&words("selfplay hex:3x3 --out run")).contains("another run"));
}

#[test]
fn fewer_games_leave_the_files_whole() {
    let folder = Folder::new();
    let play = |games: u32| {
        folder.json(&words(&format!("selfplay hex:3x3 --depth 0 --games {games} --out run")))
    };
    play(9);
    assert_eq!(play(4)["games"], 4);
    assert_eq!(folder.read("run/records.txt").lines().count(), 9);
    play(12);
    assert_eq!(folder.read("run/games.csv").lines().count(), 13);
}

#[test]
fn the_default_player_suits_the_game() {
    let folder = Folder::new();
    let player = |game| {
        folder.json(&["selfplay", game, "--games", "1", "--max-plies", "2"])["player"].clone()
    };
    assert_eq!(player("hex:5x5"), "effort=100");
    assert_eq!(player("heian:misere"), player("heian"));
}

#[test]
fn an_edit_survives_the_loss_of_the_notes() {
    let folder = Folder::new();
    folder.write("s.toml", "game = 'hex:{n}x2'\nparameters.n = 2");
    for (command, place, file) in [
        ("run s.toml", "s-results", "table.tex"),
        ("selfplay hex:2x2 --games 2 --out games", "games", "games.csv"),
    ] {
        let file = format!("{place}/{file}");
        folder.text(&words(command));
        std::fs::remove_dir_all(folder.path(place).join(".plyscope")).unwrap();
        folder.write(&file, "mine");
        assert!(folder.refusal(&words(command)).contains("not known to be Plyscope's"));
        assert_eq!(folder.read(&file), "mine");
    }
}

#[test]
fn a_job_replaces_no_file_that_was_put_in_its_output() {
    let folder = Folder::new();
    folder.write("s.toml", "game = 'hex:{n}x2'\nparameters.n = 2");
    for (job, work, file) in [
        ("a", "solve hex:2x2", "result.csv"),
        ("b", "selfplay hex:2x2 --games 2", "games.csv"),
        ("c", "study s.toml", "table.tex"),
    ] {
        let file = format!("{job}/output/{file}");
        folder.text(&words(&format!("job new {job} {work}")));
        folder.write(&file, "mine");
        assert!(folder.refusal(&["job", "run", job]).contains("move it away"));
        assert_eq!(folder.read(&file), "mine");
        std::fs::remove_file(folder.path(&file)).unwrap();
        assert_eq!(folder.json(&["job", "run", job])["finished"], true);
    }
}

#[test]
fn verdicts_go_when_a_study_has_no_published_figures() {
    let folder = Folder::new();
    folder.write("known.csv", "n,value\n2,1\n");
    folder.write("s.toml", "game = 'hex:{n}x2'\nparameters.n = 2\npublished.file = 'known.csv'");
    folder.text(&words("run s.toml"));
    folder.write("s-results/compared.tex", "mine");
    folder.write("s.toml", "game = 'hex:{n}x2,misere'\nparameters.n = 2");
    let said = String::from_utf8(folder.run(&words("run s.toml")).stderr).unwrap();
    assert!(said.contains("compared.tex is not of this run"), "{said}");
    assert_eq!(folder.read("s-results/compared.tex"), "mine");
    assert!(
        !folder.path("s-results/summary.md").exists()
            && !folder.path("s-results/verdicts.csv").exists()
    );
}

#[test]
fn the_cache_is_listed_and_cleared_of_what_is_ours_alone() {
    let folder = Folder::new();
    let drafts = ["c/.draft-abc123", "c/answers/.draft-abc123", "c/tablebases/.draft-abc123"];
    let mine = ["c/notes.txt", "c/answers/mine.json", "c/tablebases/mine.tb"];
    drafts.iter().chain(&mine).for_each(|file| folder.write(file, "text"));
    let ask = |command: &str| folder.json(&words(&format!("{command} --cache-dir c")));
    ask("solve three-mens-morris");
    assert!(drafts.iter().all(|draft| !folder.path(draft).exists()));
    ask("draw tic-tac-toe");
    let listed = ask("cache");
    let contents = listed["entries"].as_array().unwrap().iter().map(|entry| &entry["contents"]);
    assert_eq!(Vec::from_iter(contents), ["tablebases of three-mens-morris", "answers"]);
    assert_eq!(ask("cache clear")["bytes"], listed["bytes"]);
    assert_eq!(ask("cache")["bytes"], 0);
    assert!(mine.iter().all(|file| folder.path(file).exists()));
}
