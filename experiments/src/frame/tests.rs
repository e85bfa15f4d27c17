use std::collections::BTreeMap;
use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use plyscope_report::{Plot, Series, Table, row};

use super::*;

const HEX: Paper = Paper {
    name: "shishido-hex",
    title: "Squares",
    published: "table,cell,published\n# A comment\n1,3 squared,9\n1,4 squared,16\n",
    citation: "Nobody.",
    finding: |row| &row.cell,
    figure: ("squares", "Squares"),
    study: None,
    revision: 1,
    present: |results| {
        let rows = results.rows("squares")?;
        let points = rows.iter().map(|row| Ok((row.get("n")?, row.get("square")?)));
        let points = Series::points("", points.collect::<Result<Vec<_>>>()?);
        results.figure("squares", Plot::new("n", "square").series(points));
        Ok(())
    },
    run: |study| {
        let mut table = Table::new(["n", "square"]);
        table.push(row![3, 9]);
        study.table("squares", "Squares.", &table);
        study.figure("squares", "Squares.");
        study.judge("1", "3 squared", Computed::integer(3 * 3))
    },
};
/// A paper with no table or figure.
const BARE: Paper = Paper { run: |_| Ok(()), present: |_| Ok(()), ..HEX };
const KALAH: Paper = Paper { name: "simple-kalah", ..HEX };

fn run(out: &std::path::Path, arguments: &[&str], papers: &[Paper]) -> Result<Vec<Record>> {
    let fixed = ["reproduce-tables", "--threads", "1", "--out", out.to_str().unwrap()];
    reproduce(
        &Options::parse_from(fixed.iter().chain(arguments)),
        papers,
        &Monitor::default(),
        false,
    )
}

/// Every file under `out`, by its name from there.
fn files(out: &std::path::Path) -> BTreeMap<String, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(out).unwrap().map(|entry| entry.unwrap()) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            let inner = files(&entry.path()).into_iter();
            found.extend(inner.map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
        } else {
            found.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    found
}

#[test]
fn a_changed_published_figure_changes_its_verdict_and_nothing_else() {
    let out = tempfile::tempdir().unwrap();
    run(out.path(), &[], &[HEX]).unwrap();
    let before = files(out.path());
    let published = HEX.published.replace(",9", ",8").leak();
    run(out.path(), &[], &[Paper { published, ..HEX }]).unwrap();
    let after = files(out.path());

    let changed: Vec<String> =
        before.keys().filter(|name| before[*name] != after[*name]).cloned().collect();
    let expected = ["compared-1.csv", "compared-1.tex", "record.json", "verdicts.csv"]
        .map(|name| format!("shishido-hex/{name}"));
    let expected =
        [&["shishido-hex.md".into()], &expected[..], &["summary.md".into(), "verdicts.csv".into()]]
            .concat();
    assert_eq!(changed, expected);
    let [before, after] =
        [before, after].map(|all| String::from_utf8(all["verdicts.csv"].clone()).unwrap());
    assert_eq!(before.replace("3 squared,9,9,match", "3 squared,8,9,differs"), after);
    assert!(after.ends_with("4 squared,16,,not-run,beyond the quick profile\n"));
}

#[test]
fn papers_run_one_at_a_time_give_the_verdicts_of_one_run() {
    let [apart, together] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    for paper in ["Simple-Kalah", "shishido-hex"] {
        assert_eq!(run(apart.path(), &["--only", paper], &[HEX, KALAH]).unwrap().len(), 1);
    }
    run(together.path(), &[], &[HEX, KALAH]).unwrap();
    for name in ["verdicts.csv", "summary.md", "manifest.json"] {
        assert_eq!(files(apart.path())[name], files(together.path())[name]);
    }
}

#[test]
fn the_full_summary_takes_a_cell_from_the_profile_that_ran_it() {
    let root = tempfile::tempdir().unwrap();
    let larger = |study: &mut Study| study.judge("1", "4 squared", Computed::integer(4 * 4));
    run(&root.path().join("largest"), &["--profile", "largest"], &[Paper { run: larger, ..BARE }])
        .unwrap();
    run(&root.path().join("full"), &["--profile", "full"], &[HEX]).unwrap();
    let verdicts = fs::read_to_string(root.path().join("full/verdicts.csv")).unwrap();
    assert!(
        verdicts.ends_with(
            "9,9,match,\nshishido-hex,1,4 squared,16,16,match,from the largest profile\n"
        )
    );
}

#[test]
fn the_same_results_from_another_commit_change_no_file() {
    let out = tempfile::tempdir().unwrap();
    let by = |commit| {
        let mut options = Options::parse_from(["", "--out", out.path().to_str().unwrap()]);
        options.commit = Some(commit);
        reproduce(&options, &[HEX], &Monitor::default(), false).unwrap();
        files(out.path())
    };
    assert_eq!(by("one"), by("another"));
}

#[test]
fn a_stopped_run_leaves_earlier_results_whole() {
    let out = tempfile::tempdir().unwrap();
    run(out.path(), &[], &[HEX]).unwrap();
    let before = files(out.path());
    let stops = |study: &mut Study| {
        study.file("squares.csv", "half a table");
        Err(Error::Stopped)
    };
    assert!(run(out.path(), &[], &[Paper { run: stops, ..HEX }]).is_err());
    assert_eq!(files(out.path()), before);
}

#[test]
fn a_rerun_removes_its_own_stale_files_and_no_others() {
    let out = tempfile::tempdir().unwrap();
    run(out.path(), &[], &[HEX]).unwrap();
    fs::write(out.path().join("shishido-hex/notes.txt"), "mine").unwrap();
    run(out.path(), &[], &[BARE]).unwrap();
    let left: Vec<String> = files(&out.path().join(HEX.name)).into_keys().collect();
    assert_eq!(
        left,
        ["compared-1.csv", "compared-1.tex", "notes.txt", "record.json", "verdicts.csv"]
    );
}

#[test]
fn what_cannot_be_written_is_refused_before_the_work() {
    let out = tempfile::tempdir().unwrap();
    let papers = [Paper { run: |_| panic!("the work has started"), ..HEX }, KALAH];
    let file = out.path().join("file");
    fs::write(&file, "").unwrap();
    assert!(matches!(run(&file.join("results"), &[], &papers), Err(Error::Io { .. })));
    plyscope_store::write(&out.path().join("simple-kalah/record.json"), r#"{"format":9}"#).unwrap();
    assert!(run(out.path(), &[], &papers).unwrap_err().to_string().contains("format 9"));
}

#[test]
fn the_full_profile_resumes_from_checkpoints() {
    static COMPUTED: AtomicUsize = AtomicUsize::new(0);
    let counts = |study: &mut Study| {
        let count = study.checkpoint("hex:3x3", || Ok(COMPUTED.fetch_add(1, Relaxed)))?;
        study.judge("1", "3 squared", Computed::text(count))
    };
    let out = tempfile::tempdir().unwrap();
    let runs = [
        ("quick", 1, "0"),
        ("full", 1, "1"),
        ("full", 1, "1"),
        ("largest", 1, "1"),
        ("largest", 2, "2"),
    ];
    for (profile, revision, expected) in runs {
        let records =
            run(out.path(), &["--profile", profile], &[Paper { run: counts, revision, ..BARE }]);
        assert_eq!(records.unwrap()[0].verdicts.0[0].computed, expected);
    }
    let refusal = run(out.path(), &[], &[BARE]).unwrap_err().to_string();
    assert!(refusal.contains("would replace these largest results"), "{refusal}");
}

#[test]
fn a_file_that_we_did_not_write_is_never_replaced() {
    let names = [
        "verdicts.csv",
        "summary.md",
        "manifest.json",
        "shishido-hex.md",
        "shishido-hex/squares.csv",
        "shishido-hex/record.json",
    ];
    for name in names {
        let out = tempfile::tempdir().unwrap();
        plyscope_store::write(&out.path().join(name), "{}").unwrap();
        let papers = [Paper { run: |_| panic!("the work has started"), ..HEX }];
        assert!(run(out.path(), &[], &papers).is_err(), "{name}");
    }
    let out = tempfile::tempdir().unwrap();
    run(out.path(), &[], &[BARE]).unwrap();
    fs::write(out.path().join("shishido-hex/squares.svg"), "mine").unwrap();
    let before = files(out.path());
    assert!(run(out.path(), &[], &[HEX]).unwrap_err().to_string().contains("squares.svg"));
    assert_eq!(files(out.path()), before);
}

#[test]
fn assembling_redraws_from_the_tables_and_computes_nothing() {
    let out = tempfile::tempdir().unwrap();
    run(out.path(), &[], &[HEX]).unwrap();
    let before = files(out.path());
    let assemble =
        || run(out.path(), &["--assemble"], &[Paper { run: |_| panic!("it computes"), ..HEX }]);
    assemble().unwrap();
    assert_eq!(files(out.path()), before);
    let table = out.path().join("shishido-hex/squares.csv");
    fs::write(&table, "n,square\n3,9\n40,1600\n").unwrap();
    assemble().unwrap();
    assert_ne!(files(out.path())["shishido-hex/squares.svg"], before["shishido-hex/squares.svg"]);
    fs::write(&table, "n,square\n3,nine\n").unwrap();
    let refusal = assemble().unwrap_err().to_string();
    assert!(refusal.contains("squares.csv, line 2: `square` cannot be `nine`"), "{refusal}");
}

#[test]
fn a_record_of_format_1_opens() {
    let out = tempfile::tempdir().unwrap();
    let record = r#"{"format":1,"version":"0.1.0","paper":"shishido-hex","title":"","profile":"full",
        "seeds":{},"settings":{},"files":[],"summary":["Kept."],"verdicts":[{"table":"1",
        "cell":"3 squared","published":"9","computed":"9","verdict":"match","note":""}]}"#;
    plyscope_store::write(&out.path().join("shishido-hex/record.json"), record).unwrap();
    let records = run(out.path(), &["--assemble"], &[BARE]).unwrap();
    assert_eq!((records[0].commit.as_ref(), &*records[0].verdicts.0[0].computed), (None, "9"));
    assert!(files(out.path())["shishido-hex.md"].ends_with(b"Kept.\n"));
}

#[test]
fn every_data_file_is_well_formed() {
    for paper in crate::PAPERS {
        assert!(!Record::new(&paper, options::Profile::Quick).unwrap().verdicts.0.is_empty());
    }
}
