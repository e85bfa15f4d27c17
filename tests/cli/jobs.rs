//! `plyscope job`, without a cluster.

use serde_json::Value;

use crate::harness::{Folder, words};

fn pending(status: &Value) -> Vec<&str> {
    status["pending"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect()
}

/// Runs a job as a job array would: merge, each pending shard in a process, and again.
fn run_by_shards(folder: &Folder, job: &str) -> Value {
    loop {
        let status = folder.json(&["job", "merge", job]);
        if status["finished"] == true {
            return status;
        }
        for name in folder.read(&format!("{job}/pending.txt")).lines().rev() {
            folder.text(&["job", "shard", job, name]);
        }
    }
}

#[test]
fn a_split_solve_has_the_value_of_the_single_search_however_it_is_run() {
    for game in ["kalah:4x3", "othello:4x4,misere", "hex:4x4", "voronoi:5x6,rounds=2"] {
        let folder = Folder::new();
        for job in ["threads", "processes", "shared"] {
            folder.text(&["job", "new", job, "solve", game, "--depth", "2", "--width", "8"]);
        }
        let (threads, processes) =
            (folder.json(&words("job run threads")), run_by_shards(&folder, "processes"));
        let single = folder.json(&["solve", game]);
        for field in ["value", "best_move"] {
            assert_eq!(threads["result"][field], single[field], "{game}");
        }
        assert_eq!(threads["result"], processes["result"], "{game}");
        folder.text(&words("job run shared --share-table"));
        let result = |job| folder.read(&format!("{job}/output/result.csv"));
        assert_eq!(["processes", "shared"].map(result), ["threads"; 2].map(result));
    }
}

#[test]
fn a_shared_table_and_narrow_rounds_save_nodes() {
    let folder = Folder::new();
    let nodes = |job: &str, width: u32, flag: &str| {
        folder.text(&words(&format!("job new {job} solve kalah:4x5 --depth 4 --width {width}")));
        folder.json(&words(&format!("job run {job} --threads 1{flag}")))["nodes"].as_u64().unwrap()
    };
    let narrow = nodes("narrow", 1, "");
    assert!(nodes("shared", 1, " --share-table") < narrow && narrow < nodes("wide", 64, ""));
}

#[test]
fn long_shards_are_split_and_then_overlap_in_a_replay() {
    let (folder, setup) = (Folder::new(), ["othello:6x6", "--moves", "c2 b4 c5 b2 a3 a4 d5 e2 d2"]);
    let single = folder.json(&[&["solve"][..], &setup].concat());
    let run = |job: &str, options: &str| {
        folder.text(
            &[&["job", "new", job, "solve", "--depth", "1"][..], &setup, &words(options)].concat(),
        );
        let result = &folder.json(&["job", "run", job])["result"];
        assert!(["value", "best_move"].iter().all(|field| result[field] == single[field]));
        folder.json(&["job", "status", job, "--cores", "1,8"])
    };
    let (whole, split) =
        (run("whole", "--width 1"), run("split", "--width 8 --shard-nodes 200000"));
    assert!(split["done"].as_u64() > whole["done"].as_u64());
    let seconds = |status: &Value, at: usize| status["projections"][at]["seconds"].as_f64();
    assert_eq!(seconds(&whole, 1), seconds(&whole, 0));
    assert!(seconds(&split, 1) < seconds(&split, 0));
}

#[test]
fn a_merge_hands_out_work_after_any_answer_and_the_end_waits_for_no_needless_shard() {
    let folder = Folder::new();
    folder.text(&words("job new job solve kalah:3x2 --depth 2 --width 4"));
    let (mut status, mut overlapped) = (folder.json(&words("job merge job")), false);
    while status["finished"] == false {
        let before = status.clone();
        let before = pending(&before);
        folder.text(&["job", "shard", "job", before[0]]);
        status = folder.json(&words("job merge job"));
        overlapped |= before.len() > 1 && pending(&status).len() >= before.len();
    }
    assert!(overlapped && pending(&status).is_empty());
    let handed_out = std::fs::read_dir(folder.path("job/shards")).unwrap().count() as u64;
    assert!(status["done"].as_u64() < Some(handed_out));
    assert_eq!(status["result"]["value"], 4);

    // An answer that the proof rests on is found again if it is lost.
    folder.write("job/results/00000-00000.json", "");
    assert_eq!(pending(&folder.json(&words("job status job"))), ["00000-00000"]);
    assert_eq!(folder.json(&words("job run job"))["result"], status["result"]);
}

#[test]
fn a_split_study_has_the_files_of_the_whole() {
    let folder = Folder::new();
    folder.write("map.csv", "a,b\nb,c\nc,d\nd,e\nb,f\n");
    folder.write(
        "study.toml",
        "game = 'voronoi:graph=map.csv,rounds={n}'\ntask = 'analyze'\n[parameters]\nn = '1..4'\n",
    );
    folder.text(&words("run study.toml --out whole"));
    folder.text(&words("job new split study study.toml"));
    std::fs::remove_file(folder.path("map.csv")).unwrap();
    assert!(folder.refusal(&words("job run split --share-table")).contains("is for a solve"));
    assert_eq!(run_by_shards(&folder, "split")["done"], 4);
    assert!(folder.read("whole/results.csv").contains("refused"));
    for file in ["results.csv", "figure.svg", "table.tex"] {
        assert_eq!(
            folder.read(&format!("whole/{file}")),
            folder.read(&format!("split/output/{file}"))
        );
    }
}

#[test]
fn a_split_self_play_run_needs_no_input_file_and_has_the_same_bytes() {
    let folder = Folder::new();
    folder.write("map.csv", "a,b\nb,c\nc,d\nd,e\nb,f\n");
    let request = "selfplay voronoi:graph=map.csv,rounds=2 --games 23 --depth 0 --seed 4";
    folder.text(&words(&format!("{request} --out whole")));
    folder.text(&words(&format!("job new split {request} --shard-games 5")));
    std::fs::remove_file(folder.path("map.csv")).unwrap();
    assert_eq!(run_by_shards(&folder, "split")["done"], 5);
    for file in ["games.csv", "records.txt", "summary.json"] {
        assert_eq!(
            folder.read(&format!("whole/{file}")),
            folder.read(&format!("split/output/{file}"))
        );
    }
}

#[test]
fn a_shard_may_run_twice_a_damaged_one_runs_again_and_a_foreign_one_is_refused() {
    let folder = Folder::new();
    for (job, seed) in [("ours", 1), ("theirs", 2)] {
        folder.text(&words(&format!(
            "job new {job} selfplay hex:3x3 --games 4 --shard-games 2 --seed {seed}"
        )));
        folder.text(&["job", "run", job]);
    }
    let (games, path) = (folder.read("ours/output/games.csv"), "ours/results/00000-00001.json");
    let result = folder.read(path);

    let edited = result.replacen("\"nodes\":", "\"nodes\":1", 1);
    let misplaced = folder.read("ours/results/00000-00000.json");
    for damaged in [&edited, &result[..result.len() / 2], "", &misplaced] {
        folder.write(path, damaged);
        assert_eq!(pending(&folder.json(&words("job merge ours"))), ["00000-00001"]);
        for _ in 0..2 {
            folder.text(&words("job shard ours 00000-00001"));
        }
        assert_eq!(folder.json(&words("job merge ours"))["finished"], true);
        assert_eq!(folder.read("ours/output/games.csv"), games);
    }

    folder.write("ours/rounds/00000.json", "{");
    assert_eq!(folder.json(&words("job run ours"))["done"], 2);
    assert_eq!(folder.read("ours/output/games.csv"), games);

    folder.write(path, folder.read("theirs/results/00000-00001.json"));
    assert!(
        folder
            .refusal(&words("job merge ours"))
            .contains("00000-00001.json: this belongs to another job")
    );
    folder.write(path, result.replacen("\"version\":3", "\"version\":4", 1));
    assert!(folder.refusal(&words("job merge ours")).contains("format version 4"));
}

#[test]
fn a_job_that_is_stopped_shows_true_bounds_and_goes_on() {
    let folder = Folder::new();
    folder.text(&words("job new job solve kalah:4x3 --depth 3 --first -4,12"));
    assert_eq!(folder.json(&words("job run job --timeout 0"))["finished"], false);
    for _ in 0..3 {
        let status = folder.json(&words("job merge job"));
        assert!(
            status["known"]["lower"].as_i64() <= Some(8)
                && Some(8) <= status["known"]["upper"].as_i64()
        );
        pending(&status)
            .into_iter()
            .for_each(|name| drop(folder.text(&["job", "shard", "job", name])));
    }
    assert_eq!(folder.json(&words("job run job"))["result"]["value"], 8);
}

#[test]
fn mistakes_are_named() {
    let folder = Folder::new();
    folder.text(&words("job new job solve hex:3x3"));
    for (command, cause) in [
        ("job new job solve hex:4x4", "holds another job"),
        ("job new other solve voronoi:3x3,players=3", "this needs two"),
        ("job run other", "no manifest.json"),
        ("job shard job ../manifest", "no whole shard"),
    ] {
        assert!(folder.refusal(&words(command)).contains(cause), "{command}");
    }
}
