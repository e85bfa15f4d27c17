//! The `reproduce-tables` binary. Its experiments are tested in their own crate.

use plyscope::{Game, Monitor, OptimalLines, Resources};

use crate::harness::Folder;

#[test]
fn bad_input_is_refused_with_its_cause_before_any_work() {
    let folder = Folder::new();
    folder.write("file", "");
    for (args, cause) in [
        (&["--only", "chess"][..], "shishido-hex"),
        (&["--profile", "slow"], "quick"),
        (&["--threads", "0"], "--threads"),
        (&["--memory", "lots"], "512M"),
        (&["--out", "file/results"], "file/results"),
        (&["--assemble"], "holds no paper's results"),
    ] {
        let mut command = folder.program(env!("CARGO_BIN_EXE_reproduce-tables"));
        let output = command.args(args).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{args:?}: {message}");
        assert!(message.contains(cause) && output.stdout.is_empty(), "{args:?}: {message}");
    }
    assert!(!folder.path("results").exists());
}

/// The study solves each board strongly. This is its second route, where that is quick.
#[test]
fn alpha_beta_confirms_the_measures_of_the_misere_conjecture() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/results/full/misere-conjecture/results.csv");
    let rows: Vec<_> = csv::Reader::from_path(path).unwrap().into_records().flatten().collect();
    let (monitor, mut confirmed) = (Monitor::default(), 0);
    for cell in rows.chunk_by(|one, next| one[2] == next[2]) {
        let kept =
            |name| cell.iter().find(|row| &row[4] == name).unwrap()[5].parse::<f64>().unwrap();
        if kept("positions") <= 60_000.0 {
            let game = plyscope::open(&cell[0][2]).unwrap();
            let solver = game.solver(&game.start(), &Resources::new(16 << 20), &monitor).unwrap();
            let lines = OptimalLines::by_search(&game, |position| solver.value(position, &monitor));
            let all = lines.all(&game.start(), &monitor).unwrap();
            for (name, found) in
                [("value", all.value.into()), ("P", all.p.mean), ("sigma", all.sigma.mean)]
            {
                assert!((kept(name) - found).abs() < 1e-6, "{name} of {}: {found}", game.name());
            }
            confirmed += 1;
        }
    }
    assert_eq!(confirmed, 30);
}

/// Henderson, Arneson and Hayward's result, from the regression tests of their program, benzene.
#[test]
fn the_openings_of_hex_8x8_are_the_published_ones() {
    let published = "a5 a7 a8 b3 b4 b5 b6 b7 c3 c4 c5 c6 d3 d4 d5 d6";
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/results/full/shishido-hex/openings.csv");
    let rows = csv::Reader::from_path(path).unwrap().into_records().flatten();
    // A half turn gives the other columns.
    let won = rows.filter(|row| &row[1] == "8x8" && &row[2] < "e" && &row[3] == "1");
    let mut winning: Vec<String> = won.map(|row| row[2].to_string()).collect();
    winning.sort();
    assert_eq!(winning.join(" "), published);
}
