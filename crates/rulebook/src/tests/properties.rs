//! All that is derived from rules, checked on randomly composed ones.

use std::collections::HashMap;

use plyscope_core::conformance::{check, random_line};
use plyscope_core::{Game, Monitor, Score, Solvable};
use plyscope_solvers::{Bounds, Resources, Solver};

use super::composer::Composer;
use super::{assert_matches_reference, compile, narrow};
use crate::{Position, Rulebook, Word};

/// How many files each test composes. `RULES_SEEDS` asks for a longer run.
pub(super) fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("RULES_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// The composed files that compile, which must be most of them.
fn composed(usual: u64) -> Vec<(String, Rulebook<u64>)> {
    let opened = |seed| {
        let text = Composer::file(seed);
        let game = narrow(compile(&text, seed % 3 == 0).ok()?);
        Some((text, game))
    };
    let games: Vec<_> = seeds(usual).filter_map(opened).collect();
    assert!(games.len() * 3 > seeds(usual).count() * 2, "only {} compiled", games.len());
    games
}

#[test]
fn compiled_rules_play_as_the_interpreter_does() {
    for (text, game) in composed(300) {
        (0..2).for_each(|seed| assert_matches_reference(&game, seed, 12, &text));
        if !game.can_recur() {
            check(&game, 1).expect(&text);
        }
    }
}

/// Minimax over every position that can follow, by the whole position. `None` if they are too many.
/// It panics if one recurs.
fn explore<B: Word>(
    game: &Rulebook<B>,
    position: &Position<B>,
    values: &mut HashMap<Position<B>, Option<Score>>,
) -> Option<Score> {
    if let Some(known) = values.get(position) {
        return Some(
            known.unwrap_or_else(|| {
                panic!("{position:?} recurs in {:?}", game.0.model.parsed.sheet)
            }),
        );
    }
    if values.len() > 1500 {
        return None;
    }
    values.insert(*position, None);
    let mut best = game.score(position);
    for legal in game.legal_moves(position) {
        let next = game.play(position, legal);
        let sign = if game.to_move(&next) == game.to_move(position) { 1 } else { -1 };
        best = best.max(Some(sign * explore(game, &next, values)?));
    }
    values.insert(*position, best);
    best
}

/// The position of a random game that is so many plies from its end.
pub(super) fn near_end<B: Word>(game: &Rulebook<B>, seed: u64, plies_left: usize) -> Position<B> {
    let line = random_line(game, seed, 2000);
    line.positions()[line.moves().len().saturating_sub(plies_left)]
}

/// From `root` on no position recurs, equal keys have equal values, every bound that takes no search
/// is true, and the solver finds the values of minimax. Counts the unfinished positions that such
/// bounds say something of, though no move ends the game there.
pub(super) fn assert_knowledge_is_sound<B: Word>(
    game: &Rulebook<B>,
    root: &Position<B>,
    case: &str,
) -> usize {
    let mut values = HashMap::new();
    explore(game, root, &mut values);
    let mut values: Vec<_> =
        values.into_iter().filter_map(|(position, value)| Some((position, value?))).collect();
    values.sort();
    let solver = Solver::with_engine(game, game.engine(&Resources::new(1 << 18)).unwrap()).unwrap();
    let (mut by_key, mut foreseen, monitor) = (HashMap::new(), 0, Monitor::default());
    // One trip to the thread pool for all the searches.
    rayon::scope(|_| {
        for (position, value) in &values {
            let at = || format!("{case}\nat {:?}", game.position_text(position));
            let keyed = game.key(position).map_or(value, |key| *by_key.entry(key).or_insert(value));
            assert_eq!(keyed, value, "{}", at());
            let known = solver.known(position);
            assert!((known.lower..=known.upper).contains(value), "{}", at());
            assert_eq!(solver.value(position, &monitor).unwrap(), *value, "{}", at());
            let goes_on = |legal| game.score(&game.play(position, legal)).is_none();
            foreseen += usize::from(
                known != Bounds::within(game.max_score())
                    && game.score(position).is_none()
                    && game.legal_moves(position).into_iter().all(goes_on),
            );
        }
    });
    foreseen
}

#[test]
fn derived_knowledge_agrees_with_minimax() {
    let games = composed(300);
    let finite: Vec<_> = games.iter().filter(|(_, game)| !game.can_recur()).collect();
    assert!(finite.len() * 4 > games.len());
    for (text, game) in finite {
        assert_knowledge_is_sound(game, &near_end(game, 0, 7), text);
    }
}

#[test]
fn a_symmetry_maps_the_moves_of_a_position_onto_those_of_its_image() {
    let mut symmetric = 0;
    for (text, game) in composed(300).iter().filter(|(_, game)| game.symmetries() > 1) {
        symmetric += 1;
        let children = |position: &Position<u64>| {
            let moves = game.legal_moves(position).into_iter();
            let mut children: Vec<_> =
                moves.map(|legal| game.canonical(&game.play(position, legal))).collect();
            children.sort();
            (children, game.score(position))
        };
        for position in random_line(game, 1, 12).positions() {
            assert_eq!(children(position), children(&game.canonical(position)), "{text}");
        }
    }
    assert!(symmetric > 20);
}
