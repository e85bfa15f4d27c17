use plyscope_core::Monitor;

use super::*;

const STUDY: &str = r#"
game = "mnk:3x{n},k=3,{misere}"
task = "analyze"

[parameters]
n = "2..3"
misere = [false, true]
"#;

fn specs(text: &str) -> Vec<String> {
    Plan::parse(text).unwrap().cells.into_iter().map(|cell| cell.spec).collect()
}

fn run_all(plan: &Plan) -> Vec<CellResult> {
    let lab = Lab::default();
    plan.cells
        .iter()
        .map(|cell| lab.run_cell(cell, &lab.open(&cell.spec).unwrap()).unwrap())
        .collect()
}

fn grid(study: &str) -> String {
    let plan = Plan::parse(study).unwrap();
    results::grid(&plan, &results::rows(&plan, &run_all(&plan))).csv()
}

#[test]
fn cells_are_every_combination_however_the_file_is_typed() {
    let expected = ["mnk:3x2,k=3,", "mnk:3x2,k=3,misere", "mnk:3x3,k=3,", "mnk:3x3,k=3,misere"];
    assert_eq!(specs(STUDY), expected);
    for (from, to) in [
        ("\"2..3\"", "[2, 3]"),
        ("\"2..3\"", "[\"2\", \" 3 ..= 3\"]"),
        ("\"2..3\"", "{ From = 2, To = 3 }"),
        ("[parameters]", "[Parameters]"),
        ("task = \"analyze\"", "TASK = \"Analyse\""),
        ("{n}", "{ N }"),
    ] {
        let cells = |text: &str| encode(&Plan::parse(text).unwrap().cells).unwrap();
        assert_eq!(cells(&STUDY.replace(from, to)), cells(STUDY));
    }
    assert_eq!(
        specs("game = 'hex:{n}x2'\nparameters.n = {from = 3, to = 8, step = 3}"),
        ["hex:3x2", "hex:6x2"]
    );
}

#[test]
fn a_wrong_study_is_refused_with_its_cause() {
    for (from, to, cause) in [
        ("\ngame", "My study\ngame", "line 1"),
        ("task", "tusk", "unknown field `tusk`"),
        ("task", "version = 2\ntask", "version 2"),
        ("task", "GAME = 'chu'\ntask", "`game` is given twice"),
        ("task", "timeout = 'soon'\ntask", "timeout: give seconds"),
        ("analyze", "guess", "task: `guess` is none of"),
        ("{n}", "{m}", "game: `m` is not under [parameters]"),
        ("{n}", "3", "`n` is not used"),
        ("2..3", "3..2", "is empty"),
        ("2..3", "1..9000", "limit of 10000 cells"),
        ("2..3", "1..9000000000000000000", "limit of 10000 cells"),
        ("\"2..3\"", "[2, 2]", "`2` is listed twice"),
        ("\"2..3\"", "[2.5]", "`2.5` is not a whole number"),
        ("\"2..3\"", "{ from = 2, to = 3, stop = 1 }", "a range is written"),
        ("misere", "Value", "`value` needs another name"),
        ("true]", "true]\n[figure]\nx = 'k'", "figure.x: `k` is none of n, misere"),
        ("true]", "true]\n[figure]\nmeasure = 'B'", "figure.measure"),
        ("true]", "true]\n[style]\nwidht = 'page'", "unknown field `widht`"),
        ("true]", "true]\n[style]\nfont_size = 3", "font-size must be"),
        ("true]", "true]\n[selfplay]\ngames = 5", "needs task"),
    ] {
        let message = Plan::parse(&STUDY.replace(from, to)).unwrap_err().to_string();
        assert!(message.contains(cause), "{to}: {message}");
    }
}

#[test]
fn any_parameter_can_run_across_the_table() {
    for (x, expected) in [
        ("misere", "n,no misere,misere\n2,6,6\n3,9,1\n"),
        ("n", ",n=2,n=3\nno misere,6,9\nmisere,6,1\n"),
    ] {
        assert_eq!(
            grid(&format!("{STUDY}[figure]\nx = '{x}'\nmeasure = 'optimal moves'")),
            expected
        );
    }
}

#[test]
fn exact_measures_winning_openings_and_three_players_can_be_swept() {
    let hex = "game = 'hex:{n}x{n}'\nparameters.n = '2..3'\n";
    let openings = grid(&format!("{hex}task = 'analyze'\nfigure.measure = 'winning_share'"));
    assert_eq!(openings, "n,winning_share\n2,0.500\n3,0.556\n");
    let exact = "game = 'mnk:3x3,k={k}'\nparameters.k = 3\ntask = 'exact'\nfigure.measure = ";
    assert_eq!(grid(&format!("{exact}'positions'")), "k,positions\n3,5478\n");
    assert_eq!(grid(&format!("{exact}'optimal length'")), "k,optimal_length\n3,9.000\n");
    let three = "game = 'voronoi:path={n},players=3,goal=territory'\nparameters.n = 3";
    assert_eq!(grid(three), "n,value\n3,1\n");
}

#[test]
fn a_stopped_cell_has_bounds_and_no_value() {
    let study = "game = 'mnk:9x9,k={k}'\ntimeout = 0\nparameters.k = 5";
    assert_eq!(grid(study), "k,value\n5,'-1..+1\n");
    let plan = Plan::parse(study).unwrap();
    let csv = results::tidy(&plan, &run_all(&plan)).csv();
    assert!(csv.ends_with("5,\"mnk:9x9,k=5\",stopped,,-1,1,,\n"), "{csv}");
}

#[test]
fn every_measure_of_self_play_can_be_drawn() {
    let plan = Plan::parse(
        "game = 'hex:3x3'\ntask = 'selfplay'\nselfplay.depth = '{d}'\nparameters.d = 1",
    )
    .unwrap();
    let game = plyscope_catalog::open("hex:3x3").unwrap();
    let settings = plyscope_play::Settings::new(plyscope_play::Strategy::Random, 1);
    let batch = game.self_play(&settings).unwrap().play(0..2, &Monitor::default()).unwrap();
    let mut names: Vec<&str> =
        batch.summary().measures().into_iter().map(|(name, _)| name).collect();
    let mut known = results::measures(&plan.cells[0].request).to_vec();
    names.sort_unstable();
    known.sort_unstable();
    assert_eq!(names, known);
}
