//! Stored work: that of earlier releases opens whole, and that of other rules is never taken.

use std::path::Path;

use crate::harness::{Folder, words};

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to);
        } else {
            std::fs::copy(from, to).unwrap();
        }
    }
}

fn sample(name: &str) -> Folder {
    let folder = Folder::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name), &folder.path(""));
    folder
}

fn version_1() -> Folder {
    sample("version-1")
}

const ON_THE_MAP: &str = "selfplay voronoi:graph=roads.csv --depth 0 --seed 3 --out selfplay-map";

/// Makes the first road a hundred times as long.
fn edit_a_road(folder: &Folder) {
    let roads = folder.read("roads.csv");
    let (header, rest) = roads.split_once('\n').unwrap();
    folder.write("roads.csv", format!("{header}\n{}", rest.replacen('\n', "00\n", 1)));
}

#[test]
fn version_1_opens_whole() {
    let folder = version_1();
    assert_eq!(folder.json(&words("verify hex.proof"))["value"], 1);
    assert_eq!(folder.json(&words("run study.toml"))["kept"], 4);
    assert_eq!(folder.json(&words("job new job solve kalah:4x3 --depth 2"))["done"], 1);
    assert_eq!(folder.json(&words("job run job"))["result"]["value"], 8);
    folder.text(&words("selfplay heian --games 1 --max-plies 4 --values values.toml"));
}

#[test]
fn a_layer_of_version_1_has_the_values_of_a_new_one() {
    let folder = Folder::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/layers-1"), &folder.path(""));
    let analyze = |cache| {
        let position = "XX--O-OO--X-O-X- X hand=0/0";
        folder.json(&["analyze", "four-men.toml", "--position", position, "--cache-dir", cache])
    };
    let [stored, new] = ["cache", "new"].map(analyze);
    assert_eq!([&stored["nodes"], &stored["value"], &stored["distance"]], [0, 1, 3]);
    assert!(new["nodes"] != 0 && new["moves"] == stored["moves"]);
}

#[test]
fn a_checkpoint_of_version_1_is_replayed_and_not_played_again() {
    let folder = version_1();
    let heian = "selfplay heian --depth 1 --seed 3 --out selfplay-heian";
    for (command, name) in [(ON_THE_MAP, "selfplay-map"), (heian, "selfplay-heian")] {
        let old = ["records.txt", "games.csv"].map(|file| folder.read(&format!("{name}/{file}")));
        let games = old[0].lines().count();
        for _ in 0..2 {
            let output = folder.run(&words(&format!("{command} --games {games}")));
            assert!(
                output.status.success()
                    && !String::from_utf8_lossy(&output.stderr).contains("warning")
            );
            assert_eq!(
                ["records.txt", "games.csv"].map(|file| folder.read(&format!("{name}/{file}"))),
                old
            );
            // Playing a game would have begun with a blank line.
            assert_eq!(folder.read(&format!("{name}/checkpoint")).lines().count(), games + 1);
        }
    }
}

#[test]
fn a_changed_map_is_never_given_the_old_games() {
    for is_migrated in [false, true] {
        let folder = version_1();
        if is_migrated {
            folder.text(&words(&format!("{ON_THE_MAP} --games 30")));
        }
        edit_a_road(&folder);
        let before = folder.read("selfplay-map/checkpoint");
        assert!(folder.refusal(&words(ON_THE_MAP)).contains("the rules have changed"));
        assert_eq!(folder.read("selfplay-map/checkpoint"), before);
    }
}

#[test]
fn a_changed_map_is_never_given_old_cells_or_cached_answers() {
    let folder = version_1();
    folder.write("map.toml", "game = 'voronoi:graph=roads.csv,rounds={n}'\nparameters.n = 1");
    let ask = || {
        (folder.json(&words("run map.toml")), folder.json(&words("draw voronoi:graph=roads.csv")))
    };
    ask();
    assert_eq!(ask().0["kept"], 1);
    edit_a_road(&folder);
    let (study, drawn) = ask();
    assert_eq!(study["kept"], 0);
    assert_eq!(drawn["moves"], folder.json(&words("analyze voronoi:graph=roads.csv"))["moves"]);
}

#[test]
fn a_job_refuses_a_worker_of_another_method() {
    let folder = Folder::new();
    for (job, work) in [("a", "solve hex:3x3 --depth 1"), ("b", "selfplay hex:3x3 --games 2")] {
        folder.text(&words(&format!("job new {job} {work}")));
        let path = format!("{job}/manifest.json");
        let mut manifest: serde_json::Value = serde_json::from_str(&folder.read(&path)).unwrap();
        manifest["body"]["method"]["task"] = 99.into();
        manifest["checksum"] = plyscope_store::digest(&manifest["body"]).into();
        folder.write(&path, manifest.to_string());
        assert!(folder.refusal(&["job", "run", job]).contains("method differ"));
    }
}

/// The sample is by release 0.1.0, which knew the three files by their texts alone.
#[test]
fn files_that_trade_texts_get_no_old_answer_and_unchanged_ones_keep_their_work() {
    let game = "voronoi:graph=g.csv,weights=w.csv,vertices=v.csv";
    let resume = format!("selfplay {game} --games 6 --depth 0 --out games");
    let draw = format!("draw {game} --cache-dir cache");
    let [kept, traded] = [(); 2].map(|()| sample("traded"));
    kept.text(&["verify", "game.proof"]);
    let records = kept.read("games/records.txt");
    kept.text(&words(&resume));
    assert!(kept.read("games/records.txt").starts_with(&records));
    assert_eq!(kept.json(&words(&draw))["value"], 96);

    for folder in [traded, kept] {
        let weights = folder.read("w.csv");
        folder.write("w.csv", folder.read("v.csv"));
        folder.write("v.csv", weights);
        assert_eq!(folder.json(&words(&draw))["value"], 3);
        assert!(folder.refusal(&["verify", "game.proof"]).contains("rejected"));
        assert!(folder.refusal(&words(&resume)).contains("the rules have changed"));
    }
}

#[test]
fn an_evaluation_of_version_1_serves_a_player() {
    let line = "selfplay mnk:1x3,k=2 --games 4 --player evaluation=evaluation.json";
    assert_eq!(sample("evaluation-1").json(&words(line))["win_rates"][0], 1.0);
}
