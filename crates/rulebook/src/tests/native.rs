//! Generated code at every width, interpreted and native, against the plain interpreter.

use plyscope_core::{Error, Game, Random};

use super::composer::Composer;
use super::properties::seeds;
use super::{any_width, assert_matches_reference, compile, narrow, open};
use crate::program::COMPILE_AT_ONCE;
use crate::{Rulebook, Word};

/// Boards of one to six words. The large ones keep few cells, as the reference is slow, but have
/// some on both sides of each word's edge.
const BOARDS: [&str; 6] = [
    "grid = 'squares'\nsize = '8x8'\ncells = 'cells(row < 3 or row > 6 or column < 3)'",
    "grid = 'squares'\nsize = '3x25'\ncells = 'cells(column < 3 or column > 12 and column < 17)'",
    "grid = 'hexagons'\nsize = '3x63'\ncells = 'cells(column < 5)'",
    "grid = 'squares'\nsize = '6x64'\ncells = 'cells(column < 3 or column > 63)'",
    "grid = 'squares'\nsize = '5x63'\ncells = 'cells(column < 6 and (row < 4 or column > 2))'",
    "grid = 'graph'\nlines = ['a1 b2 c3 d4', 'a4 b3 c2 d1', 'a1 d1 d4 a4 a1', 'b2 c2 c3 b3 b2']",
];

/// A composed file on another board.
fn on_board(seed: u64) -> String {
    let text = Composer::file(seed);
    let (_, rest) = text.split_once("\nsetup = ").unwrap();
    format!("format = 1\n[board]\n{}\nsetup = {rest}", BOARDS[seed as usize % BOARDS.len()])
}

fn assert_composed_rules_match(seeds: std::ops::Range<u64>) {
    let mut compiled = 0;
    for seed in seeds.clone() {
        let text = on_board(seed);
        let Ok(game) = compile(&text, false) else { continue };
        any_width!(game, |game| {
            assert_matches_reference(&game, seed, 6, &text);
            assert_playouts_are_plain(&game, 2, &text);
        });
        compiled += 1;
    }
    assert!(compiled * 2 > seeds.count(), "only {compiled} compiled");
}

/// A playout gives the game of the plain one, with bulk counts that are right, and leaves the
/// random numbers where that does.
fn assert_playouts_are_plain<B: Word>(game: &Rulebook<B>, games: u64, case: &str) {
    for seed in 0..games {
        let limit = [400, 9, 41][seed as usize % 3];
        let [mut fast, mut plain] = [seed; 2].map(Random::new);
        let start = game.start();
        let found = game.0.program.run(|machine| machine.playout(&start, limit, &mut fast));
        let expected = plain.play_until(game, &start, limit, |position| {
            let moves = game.legal_moves(position).len() as u64;
            assert_eq!(game.count_sequences(position, 1), moves, "{case}");
            game.0.program.run(|machine| {
                let (moves, successors) = machine.successors(position);
                let played = moves.iter().map(|&legal| game.play(position, legal).ended(None));
                assert!(played.eq(successors.iter().map(|next| next.ended(None))), "{case}");
                assert_eq!(moves, game.legal_moves(position), "{case}");
            });
            false
        });
        assert_eq!((found, fast.bits()), (expected, plain.bits()), "{case}");
    }
}

#[test]
fn code_plays_as_the_reference_does_at_every_width() {
    assert_composed_rules_match(seeds(120));
}

#[test]
fn native_code_plays_as_the_reference_does() {
    COMPILE_AT_ONCE.set(true);
    assert_composed_rules_match(seeds(24));
    for spec in ["checkers", "othello 4x18", "amazons 4x17"] {
        any_width!(open(spec), |game| assert_matches_reference(&game, 0, 12, spec));
    }
}

#[test]
fn endings_that_last_are_found_at_the_move_that_made_them() {
    for spec in ["hex 5x5", "hex 9x9", "y 8", "mnk 9x9 k=4", "mnk 12x12 k=3", "havannah 4"] {
        any_width!(open(spec), |game| assert_playouts_are_plain(&game, 30, spec));
    }
    // The first two last, though the other player's move may make them hold. The rest do not.
    let chain = "connects(mine, row(1), row(2))";
    for (script, ending) in [
        ("either { put(mine, x) } or { put(theirs, x) }", chain),
        ("put(mine, x)", "largest(theirs) > 2 or largest(mine) > 4"),
        ("put(mine, x); flip(step(x, up) & theirs)", chain),
        ("put(mine, x)", "flood(row(1), mine) & step(empty, up) & row(3)"),
        ("put(mine, x)", "largest(mine) == 3"),
        ("put(mine, x)", "largest(mine) > largest(theirs) + 1"),
        ("put(mine, x); if x & column(1) { again }", chain),
    ] {
        let text = format!(
            "format = 1\n[board]\ngrid = 'squares'\nsize = '6x6'\n[moves]\n\
             go = 'pick x in empty; {script}'\n[end]\nit = 'win if {ending}'"
        );
        assert_playouts_are_plain(&narrow(compile(&text, false).unwrap()), 60, &text);
    }
}

#[test]
fn moves_that_are_counted_in_bulk_are_those_of_the_reference() {
    let jump =
        "o = step(x, d) & theirs; pick y in step(o, d) & empty; remove(o); move(x, y); x = y";
    for script in [
        &format!("pick x in mine; pick d in adjacent; repeat freely {{ {jump} }}"),
        &format!("pick x in mine; pick d in orthogonal; repeat {{ {jump} }}"),
        &format!("pick x in mine; repeat {{ pick d in forward_diagonal; {jump} }}"),
        "pick x in mine; pick y in slide(x, diagonal); move(x, y); \
         pick z in ray(y, vertical | right | down_left) - mine; put(theirs, z)",
        "pick x in empty; put(mine, x); require not x & line(mine, 3)",
        "pick x in empty; put(mine, x); require step(x, adjacent) & step(mine ^ row(2), up)",
        "pick x in empty; put(mine, x); try { pick y in step(x, vertical) & theirs; flip(y) }",
        "pick x in mine; pick y in step(x, adjacent) - mine; move(x, y); \
         pick z in step(y, orthogonal) & empty; put(theirs, z)",
        "pick x in mine; pick y in step(x, adjacent) & empty; move(x, y); \
         if y & shape(mine, a1 | b2) { pick z in step(y, horizontal); remove(z) }",
    ] {
        for size in ["5x6", "4x17"] {
            let text = format!(
                "format = 1\n[board]\ngrid = 'squares'\nsize = '{size}'\n\
                 setup = 'put(first, cells((row * 3 + column * column) % 7 == 0)); \
                 put(second, cells((row + column * 2) % 5 < 2) - first)'\n[moves]\ngo = '{script}'"
            );
            any_width!(compile(&text, false).unwrap(), |game| {
                assert_matches_reference(&game, 1, 4, &text);
                assert_playouts_are_plain(&game, 3, &text);
            });
        }
    }
}

#[test]
fn cheaper_forms_of_a_term_have_its_value() {
    for (index, board) in BOARDS.iter().enumerate() {
        for condition in [
            "x & line(mine, 2)",
            "x & line(mine | row(2), 3, vertical | down_left)",
            "groups(mine) == 1 or 1 == groups(theirs & step(x, adjacent), vertical)",
            "step(x, down, count(mine) - 2) & empty",
            "step(x, adjacent, count(theirs)) & mine",
            "flank(x, adjacent, theirs, mine)",
            "flank(x, orthogonal, occupied, mine)",
            "connects(occupied, row(1), step(x, adjacent), theirs)",
            "flood(row(1), ~theirs, down | right) & flood(x, ~theirs, down | right) & ~row(3)",
        ] {
            let text = format!(
                "format = 1\n[board]\n{board}\n[moves]\n\
                 go = 'pick x in empty; put(mine, x); if {condition} {{ again }}'"
            );
            any_width!(compile(&text, false).unwrap(), |game| {
                assert_matches_reference(&game, index as u64, 10, &text);
            });
        }
    }
}

#[test]
fn a_canonical_position_is_the_least_image() {
    for spec in ["hex 4x4", "amazons 5x5", "havannah 3", "nine-mens-morris", "mnk 9x9", "y 13"] {
        any_width!(open(spec), |game| assert_least_images(&game, spec));
    }
}

fn assert_least_images<B: Word>(game: &Rulebook<B>, spec: &str) {
    for position in plyscope_core::conformance::random_line(game, 0, 20).positions() {
        let image = |map: &Vec<usize>| {
            position.planes.map(|plane| B::from_cells(plane.cells().map(|cell| map[cell])))
        };
        let least = game.0.model.symmetries.iter().map(image).fold(position.planes, Ord::min);
        assert_eq!(game.canonical(position).planes, least, "{spec}");
    }
}

#[test]
fn arithmetic_in_play_is_that_of_constants() {
    let numbers = ["(0 - 2147483647 - 1)", "(0 - 7)", "(0 - 1)", "0", "2", "2147483647"];
    for sign in ["+", "-", "*", "/", "%"] {
        let pairs = numbers.iter().flat_map(|a| numbers.map(|b| (a, b)));
        let moves: String = (0..)
            .zip(pairs)
            .map(|(index, (a, b))| {
                let [x, y] = [*a, b].map(|number| format!("({number} + count(mine))"));
                format!("m{index} = 'require {x} {sign} {y} == {a} {sign} {b}; put(mine, a1)'\n")
            })
            .collect();
        let text = format!("format = 1\n[board]\ngrid = 'squares'\nsize = '1x2'\n[moves]\n{moves}");
        let game = narrow(compile(&text, false).unwrap());
        assert_eq!(game.count_sequences(&game.start(), 1), 36, "{sign}");
    }
}

#[test]
fn a_limit_met_in_play_unwinds_with_an_error_that_names_it() {
    let cases = [
        ("repeat freely { pick y in empty; put(mine, y) }", "1048576 picks"),
        ("pick a in board; pick b in board; pick c in board; pick d in board", "1048576 moves"),
        (
            "repeat { either { require my.n < 250; my.n += 1 } or { require my.n == 250; \
          my.n = 0; their.n += 1 } }",
            "1000 rounds",
        ),
    ];
    for (script, cause) in cases {
        let text = format!(
            "format = 1\n[board]\ngrid = 'squares'\nsize = '6x6'\n[counters]\nn = 0\n[moves]\n\
             place = 'pick x in empty; put(mine, x)'\n\
             late = 'require count(occupied) == 2 and occupied == a1 | b1; {script}'"
        );
        let game = narrow(compile(&text, false).unwrap());
        let line = plyscope_core::play_moves(&game, game.start(), "a1").unwrap();
        let late = game.play(line.last(), game.parse_move(line.last(), "b1").unwrap());
        let listing = std::panic::AssertUnwindSafe(|| game.legal_moves(&late));
        let error = std::panic::catch_unwind(listing).unwrap_err().downcast::<Error>().unwrap();
        assert!(matches!(&*error, Error::Limit(text) if text.contains(cause)), "{error}");
        assert_eq!(game.legal_moves(&game.start()).len(), 36);
    }
}
