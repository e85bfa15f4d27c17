//! The built-in files and the examples.

use std::collections::{BTreeSet, HashSet};

use plyscope_core::bits::Wide;
use plyscope_core::conformance::{check, random_line};
use plyscope_core::{Game, Solvable};
use plyscope_rules::hex::Hex;
use plyscope_rules::mnk::Mnk;
use plyscope_rules::othello::{Empties, Othello};

use super::{EXAMPLES, any_width, assert_matches_reference, narrow, open};
use crate::BUILT_IN;

#[test]
fn every_file_conforms_and_plays_as_the_interpreter_does() {
    let examples = std::fs::read_dir(EXAMPLES).unwrap().map(|file| file.unwrap().path());
    let examples = examples.map(|path| path.file_stem().unwrap().display().to_string());
    let built_in = BUILT_IN.map(|(name, _)| name.replace("amazons", "amazons 5x5"));
    let wide =
        ["breakthrough 9x9", "clobber 2x70", "othello 12x12", "amazons 4x33"].map(String::from);
    for spec in examples.chain(built_in) {
        any_width!(open(&spec), |game| {
            assert_matches_reference(&game, 0, 40, &spec);
            check(&game, 1).unwrap();
        });
    }
    for spec in wide {
        any_width!(open(&spec), |game| assert_matches_reference(
            &game,
            0,
            if spec.contains("33") { 1 } else { 10 },
            &spec
        ));
    }
}

fn assert_same_games<A: Game, B: Game>(file: &A, native: &B) {
    for seed in 0..4 {
        let line = random_line(native, seed, 400);
        let mut position = file.start();
        for (ply, known) in line.positions().iter().enumerate() {
            let own = BTreeSet::from_iter(
                file.legal_moves(&position).iter().map(|&m| file.move_name(&position, m)),
            );
            assert_eq!(
                own,
                native.legal_moves(known).iter().map(|&m| native.move_name(known, m)).collect()
            );
            assert_eq!(file.position_text(&position), native.position_text(known));
            assert_eq!(file.score(&position), native.score(known));
            if let Some(&played) = line.moves().get(ply) {
                position = file.play(
                    &position,
                    file.parse_move(&position, &native.move_name(known, played)).unwrap(),
                );
            }
        }
    }
}

#[test]
fn files_agree_move_for_move_with_the_games_written_in_rust() {
    for (rows, columns, k) in [(3, 3, 3), (4, 7, 4), (9, 9, 5), (12, 13, 4)] {
        let spec = |name| format!("{name} {rows}x{columns}");
        any_width!(open(&(spec("mnk") + &format!(" k={k}"))), |file| assert_same_games(
            &file,
            &Mnk::<Wide>::new(rows, columns, k).unwrap()
        ));
        any_width!(open(&spec("hex")), |file| assert_same_games(
            &file,
            &Hex::<Wide>::new(rows, columns).unwrap()
        ));
    }
    for (rows, columns) in [(4, 4), (4, 6), (8, 8)] {
        let native = Othello::new(rows, columns, Empties::Winner).unwrap();
        assert_same_games(&narrow(open(&format!("othello {rows}x{columns}"))), &native);
    }
}

#[test]
fn counts_of_move_sequences_are_the_published_ones() {
    for (spec, depth, count) in [
        ("checkers", 6, 36_768),
        ("international-draughts", 6, 167_140),
        ("ataxx", 4, 155_888),
        ("othello", 6, 8200),
        ("oware", 4, 1014),
        ("oware", 6, 27_332),
        ("oware", 8, 711_414),
    ] {
        assert_eq!(
            any_width!(open(spec), |game| game.count_sequences(&game.start(), depth)),
            count,
            "{spec}"
        );
    }
}

fn reachable(spec: &str) -> usize {
    let game = narrow(open(spec));
    let (mut layer, mut count) = (vec![game.start()], 0);
    while !layer.is_empty() {
        count += layer.len();
        let mut next = HashSet::new();
        for position in &layer {
            game.moves(position, |legal| _ = next.insert(game.play(position, legal)));
        }
        layer = next.into_iter().collect();
    }
    count
}

#[test]
fn connect_four_has_tromps_number_of_positions() {
    assert_eq!(reachable("connect-four 4x4"), 161_029);
}

#[test]
#[ignore = "takes two minutes and 2 GiB when optimised"]
fn larger_boards_have_tromps_numbers_of_positions() {
    for (size, count) in [("4x5", 3_945_711), ("5x4", 1_706_255), ("5x5", 69_763_700)] {
        assert_eq!(reachable(&format!("connect-four {size}")), count);
    }
}

#[test]
fn symmetries_and_recurrence_are_found_from_the_rules() {
    let expected = [
        ("connect-four", 2, false),
        ("breakthrough", 2, false),
        ("clobber", 4, false),
        ("y 5", 6, false),
        ("amazons 6x6", 8, false),
        ("three-mens-morris", 8, true),
        ("mu-torere", 16, true),
        ("hex 4x4", 2, false),
        ("othello", 8, false),
        ("checkers", 2, true),
        ("konane", 8, false),
        ("ataxx", 8, true),
        ("havannah", 12, false),
        ("nine-mens-morris", 16, true),
        ("fox-and-hounds", 2, false),
        ("teeko", 8, true),
        ("tablut", 8, true),
        ("qubic", 48, false),
        ("pentago", 8, false),
        ("three-in-a-row-for-three", 8, false),
        ("kalah-rules", 1, false),
        ("dakon", 1, false),
        ("nim", 1, false),
        ("oware", 1, true),
    ];
    for (spec, symmetries, can_recur) in expected {
        assert_eq!(
            any_width!(open(spec), |game| (game.symmetries(), game.can_recur())),
            (symmetries, can_recur),
            "{spec}"
        );
    }
}

#[test]
fn keys_are_one_to_one_in_both_forms() {
    for spec in ["breakthrough 5x5", "breakthrough", "checkers", "amazons 8x8", "nine-mens-morris"]
    {
        let game = narrow(open(spec));
        let lines = (0..10).map(|seed| random_line(&game, seed, 60));
        let positions: HashSet<_> =
            lines.flat_map(|line| line.positions().to_vec()).map(|p| game.canonical(&p)).collect();
        let keys: Vec<_> = positions.iter().filter_map(|position| game.key(position)).collect();
        assert!(keys.len() > 50, "{spec}");
        assert_eq!(keys.len(), HashSet::<_>::from_iter(keys).len(), "{spec}");
    }
}
