//! Games that fall apart: `cgt`, its studies, and proofs of such games.

use std::path::Path;

use crate::harness::{Folder, words};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

#[test]
fn a_sum_of_different_games_has_a_form_regions_and_a_figure() {
    let folder = Folder::new();
    let line =
        ["cgt", "domineering:2x5", "--position=--X----X-- O", "--plus", "clobber:1x3", "XXO X"];
    let sum = folder.json(&[&line[..], &words("--plus cram:1x4 start --out sum.svg")].concat());
    assert_eq!((&sum["canonical_form"], &sum["outcome"]), (&"^*2".into(), &"L".into()));
    assert_eq!((&sum["temperature"], &sum["atomic_weight"]), (&"0".into(), &"1".into()));
    let regions = sum["regions"].as_array().unwrap().iter().map(|region| &region["canonical_form"]);
    assert_eq!(Vec::from_iter(regions), ["+-1", "+-1", "^", "*2"]);
    assert!(folder.read("sum.svg").contains("Left wall"));
    assert_eq!(folder.json(&[&line[..], &words("--ask outcome")].concat())["outcome"], "L");
}

#[test]
fn a_game_that_does_not_split_is_one_region() {
    let folder = Folder::new();
    let konane = format!("{EXAMPLES}/rules/konane.toml:1x5");
    assert_eq!(folder.json(&["cgt", &konane, "--position", "XO-O- O"])["canonical_form"], "1");
}

#[test]
fn an_endgame_of_amazons_on_the_full_board_splits_at_its_arrows() {
    let position = format!("X--@O-@X-O{} X", "@".repeat(90));
    let found = Folder::new().json(&["cgt", "amazons", "--position", &position]);
    let regions =
        found["regions"].as_array().unwrap().iter().map(|region| &region["canonical_form"]);
    assert_eq!(Vec::from_iter(regions), ["2", "-1", "*"]);
    assert_eq!(found["canonical_form"], "1+*");
}

#[test]
fn what_the_theory_does_not_cover_is_refused_with_the_reason() {
    let folder = Folder::new();
    for (line, reason) in [
        ("cgt cram:3x3,misere", "misère"),
        ("cgt cram:3x3,swap", "without `swap`"),
        ("cgt hex:3x3", "rules files"),
        ("cgt connect-four", "can end the game"),
        ("cgt mu-torere", "may recur"),
        ("cgt clobber:2x2 --ask nim-value", "`impartial`"),
        ("cgt clobber:2x2 --ask outcome --out a.svg", "ask for `form`"),
        ("cgt domineering:8x8 --max-size 2000", "limit of 2000"),
        ("cgt clobber:2x2,impartial=1", "is written impartial"),
    ] {
        let refusal = folder.refusal(&words(line));
        assert!(refusal.contains(reason), "{line}: {refusal}");
    }
}

#[test]
fn the_shipped_tables_agree_on_their_small_boards() {
    let folder = Folder::new();
    for name in ["domineering", "cram", "clobber", "nogo", "impartial-nogo"] {
        let read = |end| {
            std::fs::read_to_string(Path::new(EXAMPLES).join(format!("sums/{name}.{end}"))).unwrap()
        };
        let small = read("toml")
            .lines()
            .map(|line| match line.split_once(" = ") {
                Some(("rows", _)) => "rows = '2..3'\n".into(),
                Some(("columns", _)) => "columns = '3..5'\n".into(),
                _ => format!("{line}\n"),
            })
            .collect::<String>();
        folder.write(&format!("{name}.toml"), small);
        folder.write(&format!("{name}.csv"), read("csv"));
        folder.text(&["run", &format!("{name}.toml")]);
        let verdicts = folder.read(&format!("{name}-results/verdicts.csv"));
        assert!(
            verdicts.matches(",match").count() >= 3 && !verdicts.contains("differs"),
            "{verdicts}"
        );
    }
}

#[test]
fn printed_forms_are_compared_as_games() {
    let folder = Folder::new();
    folder.write("s.toml", "game = 'domineering:2x{n}'\ntask = 'form'\nparameters.n = '2..3'\npublished.file = 's.csv'");
    folder.write("s.csv", "n,canonical form,temperature,outcome\n2,{1|−1},1,V\n3,{2|-1/2},5/4,1\n");
    folder.text(&words("run s.toml"));
    let verdicts = folder.read("s-results/verdicts.csv");
    assert_eq!(
        (verdicts.matches(",match").count(), verdicts.matches(",differs").count()),
        (5, 1),
        "{verdicts}"
    );
    assert!(verdicts.contains(",1,N,match"), "{verdicts}");
    folder.write("s.csv", "n,outcome\n2,win\n");
    assert!(folder.refusal(&words("run s.toml")).contains("line 2"));
}

#[test]
fn a_game_that_is_solved_by_sums_has_a_proof() {
    let folder = Folder::new();
    for (game, is_by_sums) in [
        ("cram:3x5", false),
        ("nogo:2x3,impartial", false),
        ("cram:2x25", true),
        ("clobber:1x28", true),
    ] {
        let value = folder.json(&["solve", game, "--proof", "proof"])["value"].clone();
        assert_eq!(folder.json(&words("verify proof"))["value"], value, "{game}");
        assert_eq!(folder.read("proof").contains("by-sums"), is_by_sums, "{game}");
    }
}
