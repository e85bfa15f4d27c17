//! Wrong files: each error names its place, and no text makes the reader panic.

use plyscope_core::{Game, Random};

use super::composer::Composer;
use super::properties::seeds;
use super::{any_width, compile, narrow};
use crate::BUILT_IN;

/// A file whose one move begins on line 7.
fn with_move(script: &str, more: &str) -> String {
    format!(
        "format = 1\n[board]\ngrid = 'squares'\nsize = '8x8'\n[moves]\ngo = '''\n{script}'''\n{more}"
    )
}

#[test]
fn an_error_names_the_line_the_key_and_the_cause() {
    let cases = [
        (
            "pick x in empty\n\nput(mine, emty)",
            "",
            "line 9, `moves.go`: `emty` is unknown; the nearest name is empty",
        ),
        (
            "pick x in step(mine)",
            "",
            "line 7, `moves.go`: `step` is written step(CELLS, DIRECTIONS)",
        ),
        ("pick x in (empty", "", "line 7, `moves.go`: expected `)`"),
        ("pick x in slide(mine, 3)", "", "line 7, `moves.go`: expected directions, not a number"),
        ("move(mine, j9)", "", "`j9` is neither a name nor a cell"),
        ("move(mine, a1)", "", "`move` takes one cell to one cell"),
        ("pick x in a", "[define]\na = 'mine | b'\nb = 'a'", "a definition uses itself"),
        ("again", "[end]\nline = 'wins if mine'", "line 9, `end.line`: expected `win`"),
        ("again", "[turn]\nforced_pass = true", "line 9, `forced_pass = true`: unknown field"),
        (
            "pick x in mine; repeat { pick y in step(x, adjacent); x = y }",
            "",
            "`repeat` might go on for ever",
        ),
        (
            "repeat freely { pick x in empty; put(mine, x) }",
            "",
            "at ply 1 of a sample game, is past the limit",
        ),
        (
            "pick a in board; pick b in board; pick c in board; pick d in board",
            "",
            "past the limit",
        ),
        ("my.n += 1", "[counters]\nn = 0", "the counter `n` grows to its limit"),
        ("pick a in 1..100; pick b in 1..100", "", "past the limit of 4000 branches"),
        ("sow(a1, right, board)", "", "line 7, `moves.go`: this board has no seeds"),
        ("sow(a1, right)", "", "this is written sow(FROM, DIRECTION, CELLS)"),
        ("turn(a1 | b1, 1)", "", "these cells would lie elsewhere"),
        ("turn(mine, 1)", "", "must be fixed, or follow from one picked cell"),
        ("put(third, a1)", "", "`third` is no piece"),
        ("again", "[turn]\nrepetitions = 1", "line 9, `turn.repetitions`: this is a number from 2"),
        ("again", "[draw]\nmarked = 'step(rows, up)'", "line 9, `draw.marked`: expected a set"),
    ];
    for (script, more, expected) in cases {
        for line_end in ["\n", "\r\n"] {
            let error = compile(&with_move(script, more).replace('\n', line_end), false)
                .unwrap_err()
                .to_string();
            assert!(error.starts_with("game.toml") && error.contains(expected), "{error}");
        }
    }
    let deep = with_move(&format!("require {}mine", "(".repeat(50_000)), "");
    assert!(compile(&deep, false).unwrap_err().to_string().contains("nests past"));
}

#[test]
fn a_slip_on_a_board_of_pits_is_refused() {
    for (more, expected) in [
        ("[moves]\nsow = 'sow(my_store, around, board)'", "a store cannot be sown"),
        ("[moves]\nsow = 'pick x in mine; sow(x, around, board)'", "pits hold no pieces"),
        ("[end]\nrepetition = 'win if lead > 0'", "this takes no condition"),
        ("[marks]\ntuz = 'none'", "a board of pits takes no pieces, marks"),
        ("players = 3", "line 3, `players`: a board of pits has two sides"),
    ] {
        let text = format!("format = 1\ninherits = 'oware'\n{more}");
        let error = compile(&text, false).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn moves_on_the_same_cells_have_names_of_their_own() {
    let text = with_move(
        "pick x in a1 | b1; if x == a1 { maybe { put(mine, x) } }",
        "stay = 'pick x in a1'\nwait = 'again'",
    );
    let game = narrow(compile(&text, false).unwrap());
    let start = game.start();
    let names: Vec<_> =
        game.legal_moves(&start).into_iter().map(|legal| game.move_name(&start, legal)).collect();
    assert_eq!(names, ["a1:go:1", "a1:go:2", "b1", "a1:stay", "wait"]);
}

#[test]
fn too_many_cells_for_seeds_are_refused_at_the_line_of_the_seeds() {
    let text = with_move("pick x in board; add(x, -1)", "").replace("'8x8'", "'9x9'\nseeds = 1");
    let error = compile(&text, false).unwrap_err().to_string();
    assert!(error.contains("line 5") && error.contains("64 cells: it has 81"), "{error}");
}

/// Cuts, repeats and splices the words of right files. Whatever still compiles must play.
#[test]
fn mutated_files_are_refused_or_play() {
    let odd = [
        "0",
        "-1",
        "2147483647",
        "99999999999",
        "(",
        ")",
        "{",
        "}",
        "\"",
        "\n",
        "é",
        "\0",
        ".",
        "..",
        "none",
        "repeat",
    ];
    let mut played = 0;
    for seed in seeds(1500) {
        let mut random = Random::new(seed);
        let text = match BUILT_IN.get(random.below(2 * BUILT_IN.len())) {
            Some((_, text)) => text.replace("10x10", "4x4"),
            None => Composer::file(seed),
        };
        let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let words = text
            .as_bytes()
            .chunk_by(|a, b| is_word(a) && is_word(b))
            .map(|word| str::from_utf8(word).unwrap());
        let mut words: Vec<&str> = words.collect();
        for _ in 0..=random.below(2) {
            let (at, other) = (random.below(words.len()), random.below(words.len()));
            words[at] = [words[other], words[other], "", odd[other % odd.len()]][random.below(4)];
        }
        if let Ok(game) = compile(&words.concat(), false) {
            any_width!(game, |game| {
                let position = game.playout(&game.start(), 20, &mut random).0;
                assert_eq!(
                    game.parse_position(&game.position_text(&position).unwrap()).unwrap(),
                    position
                );
            });
            played += 1;
        }
    }
    assert!(played > 50);
}
