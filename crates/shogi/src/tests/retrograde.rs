//! The compact engine against the general one, and the rules that Dobutsu adds.

use std::collections::HashMap;

use plyscope_core::loopy::{Node, Value};
use plyscope_core::{Loopy, Misere, Monitor, play_moves};
use plyscope_solvers::retrograde::{Census, Tablebase};

use super::*;
use crate::board::square;

const MEMORY: usize = 1 << 28;

fn variant(base: &str, board: &str, more: &str) -> Shogi {
    let ranks = board.split('/').count();
    from_text(&format!(
        "inherits = '{base}'\nranks = {ranks}\nfiles = 3\nsetup = '{board}'\n{more}"
    ))
    .unwrap()
}

/// Small games that between them use every rule of the compact engine.
fn small_games() -> Vec<Shogi> {
    let zone = "rules.promotion-zone = 1\n";
    vec![
        variant("dobutsu", "l2/2c/L2 b C", ""),
        variant("dobutsu", "1l1/3/1C1/1L1", ""),
        variant("dobutsu", "gl1/3/1L1", "pieces.G.steps = 'f l br'"),
        variant("dobutsu", "l2/3/2L b Ce", "rules.try-rule = false\npieces.E.jumps = 'knight f'"),
        variant(
            "dobutsu",
            "1l1/3/3/1L1 b G",
            "pieces.G.slides = 'orthogonal'\npieces.L.slides = 's'",
        ),
        variant("shogi", "k2/3/2K b Pp", zone),
        variant("shogi", "k2/3/2K b Pb", zone),
        variant(
            "shogi",
            "k2/3/3/2K b L",
            "rules = { promotion-zone = 2, promotion = 'entry-or-capture', try-rule = true }",
        ),
    ]
}

#[test]
fn the_ranked_table_agrees_with_the_listed_one_on_every_position() {
    let monitor = Monitor::default();
    for game in small_games() {
        // Misère twice over is the same game without its ranking.
        let (plain, start) = (Misere(Misere(game.clone())), game.start());
        let ranked = Tablebase::build(&game, &start, MEMORY, &monitor).unwrap();
        let listed = Tablebase::build(&plain, &start, MEMORY, &monitor).unwrap();
        assert!(ranked.is_ranked() && !listed.is_ranked());
        // The general engine alone, with no key and no symmetry, shows the values consistent.
        let mut values = HashMap::from([(start.clone(), listed.value(&start).unwrap())]);
        let mut unchecked = vec![start.clone()];
        while let Some(position) = unchecked.pop() {
            let mut best = game.score(&position).map(|score| Value::new(score, 0));
            for legal in game.legal_moves(&position) {
                let value = values.entry(game.play(&position, legal)).or_insert_with_key(|next| {
                    unchecked.push(next.clone());
                    listed.value(next).unwrap()
                });
                best = best.max(Some(value.backed_up(false)));
            }
            let found = [values[&position], ranked.value(&position).unwrap()];
            assert_eq!(found.map(Some), [best; 2], "{}", game.0.write_sfen(&position));
        }
        assert_eq!(
            ranked.census(&start, MEMORY, &monitor).unwrap(),
            Census::take(&game, &start, MEMORY, &monitor).unwrap()
        );
    }
}

/// Games too large to solve here still show that each move is counted once and undone once.
#[test]
fn every_move_of_a_large_army_is_undone() {
    let full = variant("shogi", "kb1/1p1/3/1P1/1SK", "rules.promotion-zone = 2");
    for game in [Shogi::built_in("dobutsu"), full] {
        let ranking = game.ranking(&game.start()).unwrap();
        for position in (0..6).flat_map(|seed| careful_game(&game, seed, 60)) {
            let Some(rank) = (ranking.rank)(&position).filter(|&r| r < ranking.graph.nodes())
            else {
                break;
            };
            let mut node = Vec::new();
            ranking.graph.describe(rank..rank + 1, &mut node);
            let Node::Open(moves) = node[0] else { continue };
            assert_eq!(moves, game.move_counts(&position).safe);
            for (_, next) in reference::children(&game.0, &position) {
                let (mut edges, mut siblings) = (Vec::new(), Vec::new());
                let child = (ranking.rank)(&next).unwrap();
                ranking.graph.predecessors(&[child], &mut edges);
                // With both royals on the middle file, the move may lead to the other image.
                let is_central = next.royal_squares.map(square::column) == [square::MARGIN + 1; 2];
                assert!(is_central || edges.iter().any(|edge| edge.from == rank));
                for edge in edges {
                    siblings.clear();
                    ranking.graph.successors(&[edge.from], &mut siblings);
                    assert!(siblings.contains(&child), "{}", game.0.write_sfen(&next));
                }
            }
        }
    }
}

#[test]
fn a_large_variant_is_refused_before_the_memory_fills() {
    let (game, monitor) = (Shogi::modern(), Monitor::default());
    assert!(Tablebase::build(&game, &game.start(), MEMORY, &monitor).is_err());
    assert!(monitor.nodes() < 3000);
}

#[test]
fn dobutsu_has_its_known_counts_and_endings() {
    let game = Shogi::built_in("dobutsu");
    let counts = [1, 2, 3, 4, 5, 6, 7].map(|depth| game.count_sequences(&game.start(), depth));
    assert_eq!(counts, [4, 17, 123, 976, 8122, 71_677, 645_705]);
    plyscope_core::conformance::check(&game, 50).unwrap();

    let after = |sfen, moves| {
        let line = play_moves(&game, game.parse_position(sfen)?, moves)?;
        Ok::<_, plyscope_core::Error>(
            line.score(&game).map(|score| (score, game.ending(line.last()))),
        )
    };
    assert_eq!(after("2g/L2/2l/3 b - 1", "3b3a").unwrap(), Some((-1, "try")));
    assert_eq!(after("2g/L2/2l/3 b - 1", "3b2a").unwrap(), None);
    assert_eq!(after("2g/L2/2l/3 b - 1", "3b2a 1a1b").unwrap(), Some((1, "try")));
    assert_eq!(after("2g/L2/2l/3 b - 1", "3b2a 1c2c").unwrap(), None);
    assert_eq!(after("L2/3/3/2l b - 1", "").unwrap(), Some((0, "try")));
    assert_eq!(after("2g/L2/2l/3 b - 1", "3b2a 1a2a").unwrap(), Some((-1, "royals lost")));
    assert!(
        after("2l/C2/3/L2 b C 1", "C*2a").is_ok() && after("2l/C2/3/L2 b - 1", "3b3a+").is_ok()
    );
    assert!(after("2l/C2/3/L2 b - 1", "3b3a").is_err());
}

#[test]
fn dobutsu_is_read_in_lishogis_letters_too() {
    let game = Shogi::built_in("dobutsu");
    let after = |sfen, moves| {
        let line = play_moves(&game, game.parse_position(sfen).unwrap(), moves).unwrap();
        game.position_text(line.last()).unwrap()
    };
    assert_eq!(game.parse_position("rkb/1p1/1P1/BKR b - 1").unwrap(), game.start());
    assert_eq!(after("k2/2+P/+p2/2K b RB2r 1", "B*2c r*3d"), "l2/2+C/+cE1/g1L b Gg 3");
    // A piece of that letter comes first.
    let with_bird = variant("dobutsu", "l2/3/B1L", "pieces.B = { steps = 'f' }");
    assert_eq!(with_bird.position_text(&with_bird.start()).unwrap(), "l2/3/B1L b - 1");
    assert!(with_bird.parse_position("l2/3/+B1L b").is_err());
}
