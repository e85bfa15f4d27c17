use plyscope_core::conformance::random_line;
use plyscope_core::{Game, Misere};
use plyscope_rules::othello::Empties;

use super::architectures::ARCHITECTURES;
use super::train::train_on;
use super::*;
use plyscope_solvers::testing::assert_matches_minimax;
use plyscope_solvers::{Solver, minimax};

/// Every size, way of scoring and goal.
pub(super) fn variants() -> impl Iterator<Item = (Othello, bool)> {
    let sizes = [4, 6, 8].into_iter().flat_map(|rows| [4, 6, 8].map(|columns| (rows, columns)));
    let games = sizes.flat_map(|(rows, columns)| {
        [Empties::Winner, Empties::Ignored]
            .map(|empties| Othello::new(rows, columns, empties).unwrap())
    });
    games.flat_map(|game| [(game.clone(), false), (game, true)])
}

fn empties_of(game: &Othello, position: &Position) -> u32 {
    let (mine, theirs) = position.discs();
    (game.board() ^ mine ^ theirs).count_ones()
}

/// The positions of a random game that have at most `empties` empty cells.
pub(super) fn ending(game: &Othello, seed: u64, empties: u32) -> Vec<Position> {
    let mut positions = random_line(game, seed, 200).positions().to_vec();
    positions.retain(|position| empties_of(game, position) <= empties);
    positions
}

fn plain_value(game: &Othello, misere: bool, position: &Position) -> Score {
    if misere { minimax(&Misere(game.clone()), position) } else { minimax(game, position) }
}

#[test]
fn every_variant_matches_minimax() {
    for (first, (game, misere)) in (0..).zip(variants()) {
        // Shortly before an early wipe-out, the rest of the game is too much for minimax.
        let fills_up = |&seed: &u64| empties_of(&game, random_line(&game, seed, 200).last()) < 2;
        let seed = (first..).find(fills_up).unwrap();
        let engine = || engine(&game, misere, &Resources::new(1 << 20)).unwrap();
        if misere {
            assert_matches_minimax(&Misere(game.clone()), engine, seed..seed + 1, 8);
        } else {
            assert_matches_minimax(&game, engine, seed..seed + 1, 8);
        }
    }
}

/// These are deep enough for the shared search, its lookahead and its splits.
#[test]
fn deep_positions_match_the_search_that_knows_only_the_rules() {
    fn check<G: plyscope_core::Solvable<Position = Position>>(
        goal: &G,
        game: &Othello,
        misere: bool,
        seed: u64,
    ) {
        let empties = if game.grid().cells() > 36 { SPLIT - 2 } else { SPLIT };
        let Some(&position) = ending(game, seed, empties).first() else { return };
        let monitor = Monitor::default();
        let plain = Solver::new(goal, &Resources::new(1 << 24)).unwrap();
        let small = Resources::new(1 << 12);
        let engines = [engine(game, misere, &small), engine_on(Portable, game, misere, &small)];
        let [best, portable] = engines.map(|engine| {
            Solver::with_engine(goal, engine.unwrap()).unwrap().solve(&position, &monitor).unwrap()
        });
        assert_eq!(best, portable);
        let value = best.bounds.value().unwrap();
        assert!(plain.at_least(&position, value, &monitor).unwrap());
        assert!(!plain.at_least(&position, value + 1, &monitor).unwrap());
    }
    for (seed, (game, misere)) in (0..).zip(variants()).step_by(3) {
        if misere {
            check(&Misere(game.clone()), &game, true, seed)
        } else {
            check(&game, &game, false, seed)
        }
    }
}

#[test]
fn last_cells_and_stability_give_true_bounds_at_every_threshold() {
    let mut settled_by_stability = 0;
    for (seed, (game, misere)) in (0..).zip(variants()) {
        let rules = Rules::new(Portable, &game, misere);
        for position in (0..6).flat_map(|offset| ending(&game, 6 * seed + offset, 7)) {
            let (discs, value) = (Discs::of(&position), plain_value(&game, misere, &position));
            let holds = |bounds: Bounds| (bounds.lower..=bounds.upper).contains(&value);
            for threshold in -rules.cells..=rules.cells {
                let bound = rules.test_last(rules.leaf(discs), threshold, &mut 0);
                assert!(holds(Bounds::from_test(bound, threshold)), "{position:?} at {threshold}");
                let stable = rules.stable_bounds(discs, threshold);
                assert!(holds(stable), "{position:?} at {threshold}");
                settled_by_stability += u32::from(threshold == 1 && stable.decide(1).is_some());
            }
        }
    }
    assert!(settled_by_stability > 100, "{settled_by_stability}");
}

#[test]
fn a_stable_disc_is_never_turned() {
    for (game, _) in variants().step_by(4) {
        let rules = Rules::new(Portable, &game, false);
        for seed in 0..200 {
            let mut stable = Discs::default();
            for discs in random_line(&game, seed, 200).positions().iter().map(Discs::of) {
                assert_eq!((stable.mine & !discs.mine, stable.theirs & !discs.theirs), (0, 0));
                let [mine, theirs] =
                    [discs.mine, discs.theirs].map(|side| rules.stable(side, rules.empty(discs)));
                stable = Discs { mine, theirs }.passed();
            }
        }
    }
}

#[test]
fn vector_estimates_and_updated_codes_equal_the_plain_ones() {
    fn check<C: Cpu>(cpu: C, game: &Othello, misere: bool) {
        let network = Network::built_in(game.grid(), misere);
        let (fast, plain) = (Rules::new(cpu, game, misere), Rules::new(Portable, game, misere));
        for discs in random_line(game, 3, 200).positions().iter().map(Discs::of) {
            let codes = network.patterns.codes(cpu, discs);
            for cell in cells_of(plain.moves(discs)) {
                let child = plain.play(discs, cell);
                let updated = network.patterns.played(cpu, &codes, cell, plain.flips(discs, cell));
                assert_eq!(updated, network.patterns.codes(Portable, child));
                let moves = plain.moves(child);
                assert_eq!(
                    network.estimate(&fast, child, &updated, moves),
                    network.estimate(&plain, child, &updated, moves)
                );
            }
        }
    }
    for (game, misere) in variants() {
        match Avx2::detect() {
            Some(avx2) => check(avx2, &game, misere),
            None => check(Portable, &game, misere),
        }
    }
}

#[test]
fn every_network_evaluates_better_than_a_constant() {
    for (game, misere) in variants().filter(|(game, _)| game.grid().cells() > 16) {
        let rules = Rules::new(Portable, &game, misere);
        let network = Network::built_in(game.grid(), misere);
        let (mut missed, mut spread) = (0, 0);
        for position in (0..30).filter_map(|seed| ending(&game, seed, 6).first().copied()) {
            let discs = Discs::of(&position);
            let codes = network.patterns.codes(Portable, discs);
            let value = plain_value(&game, misere, &position) * network::DISC;
            missed +=
                (network.estimate(&rules, discs, &codes, rules.moves(discs)).value - value).abs();
            spread += value.abs();
        }
        assert!(3 * missed < 2 * spread, "{} {misere}: {missed} of {spread}", game.name());
    }
}

#[test]
fn training_gives_the_built_in_weights() {
    let trained = Training::named("4X6-Misère").unwrap().run(1, None, &Monitor::default()).unwrap();
    assert!(trained.is_built_in);
}

#[test]
fn training_depends_on_the_seed_alone() {
    let (monitor, architecture) = (Monitor::default(), &ARCHITECTURES[0]);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let plain = one_thread.install(|| train_on(Portable, architecture, 5, 1, &monitor)).unwrap();
    let [same, other] =
        [5, 6].map(|seed| Training::named("4x6").unwrap().run(seed, Some(1), &monitor).unwrap());
    assert!(same.bytes == plain.bytes && other.bytes != plain.bytes);
}

#[test]
fn weights_read_back_and_fit_their_allowance() {
    for architecture in &ARCHITECTURES {
        let read = |bytes: &[u8]| Network::from_bytes(architecture, architecture.grid, bytes);
        assert!(read(architecture.weights).unwrap().to_bytes() == architecture.weights);
        assert!(read(&architecture.weights[..architecture.weights.len() - 2]).is_none());
        assert!(read(&[b"PLYOTHW\x02", &architecture.weights[8..]].concat()).is_none());
    }
    assert!(
        ARCHITECTURES.iter().map(|architecture| architecture.weights.len()).sum::<usize>()
            < 4 << 20
    );
}

#[test]
fn composed_positions_are_solved() {
    // Two discs on a bare board, and more moves than real games have.
    let game = Othello::new(8, 8, Empties::Winner).unwrap();
    let solver =
        Solver::with_engine(&game, engine(&game, false, &Resources::new(1 << 20)).unwrap())
            .unwrap();
    let bare = game.parse_position(&format!("XO{} O", "-".repeat(62))).unwrap();
    assert_eq!(solver.value(&bare, &Monitor::default()).unwrap(), -64);
    let rows = "--------/-OOOOOO-/-OXXXXO-/-OX--XO-/-OX--XO-/-OXXXXO-/-OOOOOO-/-------- X";
    let crowded = game.parse_position(rows).unwrap();
    assert_eq!(solver.candidates(&crowded, 0).len(), 28);
}
