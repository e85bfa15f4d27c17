//! Each rule is tested by itself against its definition, and all together against plain search.

use plyscope_core::bits::Wide;
use plyscope_core::conformance::random_line;
use plyscope_core::{Game, Misere, Monitor, Player};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::connections::{Connections, EdgeStatus};
use super::geometry::{Geometry, Stones, with};
use super::pairing::Pairings;
use super::*;
use plyscope_solvers::proof_number::{Finding, Prover};
use plyscope_solvers::testing::assert_matches_minimax;
use plyscope_solvers::{Solver, plain_engine};

const SIZES: [(usize, usize); 8] = [(1, 5), (5, 2), (3, 4), (4, 4), (5, 4), (5, 5), (6, 6), (8, 8)];

/// Memoised minimax on the rules alone, with play going on until the board is full.
struct Reference {
    geometry: Geometry<u64>,
    misere: bool,
    seen: FxHashMap<(Stones<u64>, usize), usize>,
}

impl Reference {
    fn winner(&mut self, stones: Stones<u64>, mover: usize) -> usize {
        if let Some(side) = (0..2).find(|&side| self.geometry.connects(stones, side)) {
            return side ^ usize::from(self.misere);
        }
        if let Some(&winner) = self.seen.get(&(stones, mover)) {
            return winner;
        }
        let mut moves = self.geometry.empty(stones).cells();
        let wins =
            moves.any(|cell| self.winner(with(stones, mover, 1 << cell), mover ^ 1) == mover);
        self.seen.insert((stones, mover), mover ^ usize::from(!wins));
        mover ^ usize::from(!wins)
    }

    /// Whether `side` wins with every empty cell outside `carrier` given to the opponent.
    fn wins_within(
        &mut self,
        stones: Stones<u64>,
        mover: usize,
        side: usize,
        carrier: u64,
    ) -> bool {
        self.winner(with(stones, side ^ 1, self.geometry.empty(stones) & !carrier), mover) == side
    }
}

/// Calls `check` on `count` unfinished positions of each size, with up to `empties` empty cells.
fn for_random_positions(
    count: usize,
    empties: usize,
    misere: bool,
    mut check: impl FnMut(&Hex<u64>, &mut Reference, Stones<u64>),
) {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    for (rows, columns) in SIZES {
        let game = Hex::new(rows, columns).unwrap();
        let mut reference =
            Reference { geometry: Geometry::new(game.board()), misere, seen: FxHashMap::default() };
        let mut checked = 0;
        while checked < count {
            let mut stones = [0, 0];
            let wanted = empties.min(rows * columns - 1) - random.random_range(0..3);
            // Stones that would end the game change colour, so that close positions are common.
            for _ in 0..4 * rows * columns {
                let (cell, side) =
                    (1 << random.random_range(0..rows * columns), random.random_range(0..2));
                let empty = reference.geometry.empty(stones);
                let open =
                    |&side: &usize| !reference.geometry.connects(with(stones, side, cell), side);
                if empty & cell != 0
                    && empty.count() > wanted
                    && let Some(side) = [side, side ^ 1].into_iter().find(open)
                {
                    stones = with(stones, side, cell);
                }
            }
            if reference.geometry.empty(stones).count() <= empties {
                reference.seen.clear();
                check(&game, &mut reference, stones);
                checked += 1;
            }
        }
    }
}

fn position(game: &Hex<u64>, stones: Stones<u64>, mover: usize) -> Position<u64> {
    let owner = |cell| (0..2).find(|&side| stones[side].has(cell)).map(|side| Player(side as u8));
    game.parse_position(&game.board().grid().position_text(owner, Player(mover as u8))).unwrap()
}

/// Whether no way of filling the other empty cells lets `cell` decide the game.
fn is_dead(geometry: &Geometry<u64>, stones: Stones<u64>, cell: usize) -> bool {
    let others = geometry.empty(stones) ^ 1 << cell;
    let mut subsets =
        std::iter::successors(Some(others), |&set| (set != 0).then(|| (set - 1) & others));
    subsets.all(|set| {
        let first = with(stones, 0, set);
        geometry.connects(first, 0) == geometry.connects(with(first, 0, 1 << cell), 0)
    })
}

#[test]
fn vulnerable_are_dead_once_their_killer_is_played() {
    let mut kills = 0;
    for_random_positions(60, 9, false, |_, Reference { geometry, .. }, stones| {
        for side in 0..2 {
            for (way, vulnerable) in geometry.vulnerable(stones, side).into_iter().enumerate() {
                for cell in vulnerable.cells() {
                    let killer = geometry.facing(1 << cell, (way + 3) % 6);
                    assert!(is_dead(geometry, with(stones, side, killer), cell), "{stones:?}");
                    kills += 1;
                }
            }
        }
    });
    assert!(kills > 1000);
}

#[test]
fn filling_keeps_the_winner_and_in_misere_play_passes_an_odd_turn() {
    for misere in [false, true] {
        for_random_positions(100, 10, misere, |_, reference, stones| {
            let geometry = reference.geometry.clone();
            let fillin = [0, 1].map(|side| with(stones, side, geometry.fillin(stones, side).all()));
            for filled in fillin
                .into_iter()
                .chain([false, true].map(|recolour| geometry.fill(stones, recolour).stones))
            {
                let passed =
                    usize::from(misere) & (geometry.empty(stones) ^ geometry.empty(filled)).count();
                for mover in 0..2 {
                    assert_eq!(
                        reference.winner(stones, mover),
                        reference.winner(filled, mover ^ passed)
                    );
                }
            }
        });
    }
}

#[test]
fn virtual_connections_hold_within_their_carriers() {
    let mut kinds = [0; 3];
    for_random_positions(100, 12, false, |game, reference, stones| {
        let mut connections = Connections::new(game.board().grid().cells(), usize::MAX);
        for (side, mover) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            match connections.search(&reference.geometry, stones, side, side == mover, None) {
                EdgeStatus::Won((carrier, None)) => {
                    assert!(reference.wins_within(stones, side ^ 1, side, carrier), "{stones:?}");
                    kinds[0] += 1;
                }
                EdgeStatus::Won((carrier, Some(key))) => {
                    assert!(reference.wins_within(
                        with(stones, side, 1 << key),
                        side ^ 1,
                        side,
                        carrier
                    ));
                    kinds[1] += 1;
                }
                EdgeStatus::Open { must_play, support } => {
                    for cell in (reference.geometry.empty(stones) & !must_play).cells() {
                        assert!(reference.wins_within(
                            with(stones, side ^ 1, 1 << cell),
                            side,
                            side,
                            support
                        ));
                        kinds[2] += 1;
                    }
                }
            }
        }
    });
    assert!(kinds.iter().all(|&count| count > 100), "{kinds:?}");
}

#[test]
fn one_cell_of_each_pair_connects() {
    for (rows, columns) in [(1, 2), (2, 3), (3, 5), (4, 3), (4, 5), (6, 5)] {
        let game = Hex::<u64>::new(rows, columns).unwrap();
        let (geometry, pairings) =
            (Geometry::new(game.board()), Pairings::<u64>::new(game.board().grid()));
        let carriers: Vec<_> = pairings.connections([0, 0]).collect();
        assert_eq!(carriers.len(), rows.abs_diff(columns));
        for (board, &(carrier, key)) in carriers.iter().enumerate() {
            assert_eq!(key, None);
            let answer = |cell: usize| {
                let stones = with([0, 0], pairings.side ^ 1, 1 << cell);
                pairings.connections(stones).nth(board).unwrap().1.unwrap()
            };
            let pairs: Vec<_> = carrier
                .cells()
                .map(|cell| [cell, answer(cell)])
                .filter(|pair| pair[0] < pair[1])
                .collect();
            for choices in 0..1_usize << pairs.len() {
                let held = u64::from_cells(
                    pairs.iter().enumerate().map(|(at, pair)| pair[choices >> at & 1]),
                );
                assert!(geometry.connects(with([0, 0], pairings.side, held), pairings.side));
            }
        }
    }
}

/// Solves a node by the prover's own steps, and checks every verdict and carrier on the way.
fn checked_proof(
    prover: &Normal<u64, Portable>,
    memory: &mut normal::Memory<u64>,
    reference: &mut Reference,
    node: &normal::Node<u64>,
) -> (bool, u64) {
    let (won, carrier) = match prover.examine(memory, node) {
        Finding::Won(carrier, _) => (true, carrier),
        Finding::Lost(carrier) => (false, carrier),
        Finding::Open(mut plan, _) => loop {
            // The worst move first, for the most refutations.
            let Some(play) = prover.moves(&plan).last() else {
                break (false, prover.loss(node, &plan));
            };
            let child = prover.play(node, play);
            match checked_proof(prover, memory, reference, &child) {
                (true, proof) => prover.refute(&mut plan, play, &child, proof),
                (false, proof) => break (true, prover.win(memory, node, play, &child, proof)),
            }
        },
    };
    let (stones, mover) = (node.filled.stones, node.mover);
    assert!(
        reference.wins_within(stones, mover, mover ^ usize::from(!won), carrier),
        "{stones:?} {mover}"
    );
    (won, carrier)
}

#[test]
fn pruning_keeps_every_verdict_and_carrier() {
    // Without virtual connections, small positions take many steps of pruning to settle.
    for (rounds, light_nodes) in [(0, 0), (1, 3), (usize::MAX, 0), (usize::MAX, u64::MAX)] {
        for_random_positions(24, 12, false, |game, reference, stones| {
            let prover = Normal::new(game, Portable).with_effort(rounds, light_nodes);
            // One memory for a position and its neighbours, so that lemmas get used.
            let mut memory = prover.new_memory();
            let nudge = |cell: usize| with(stones, cell % 2, 1 << cell);
            let nudged: Vec<_> =
                reference.geometry.empty(stones).cells().take(3).map(nudge).collect();
            for stones in nudged.into_iter().chain([stones]) {
                if (0..2).any(|side| reference.geometry.connects(stones, side)) {
                    continue;
                }
                for mover in 0..2 {
                    let root = prover.enter(&position(game, stones, mover), 1);
                    let (won, _) = checked_proof(&prover, &mut memory, reference, &root);
                    assert_eq!(won, reference.winner(stones, mover) == mover);
                }
            }
        });
    }
}

#[test]
fn misere_knowledge_keeps_every_value() {
    for_random_positions(150, 11, true, |game, reference, stones| {
        let engine = engine(game, true, &Resources::new(0)).unwrap();
        for mover in 0..2 {
            let value =
                engine.test(&position(game, stones, mover), 1, &Monitor::default()).unwrap();
            assert_eq!(value > 0, reference.winner(stones, mover) == mover, "{stones:?} {mover}");
        }
    });
}

fn assert_both_kinds_match_minimax<B: Bits>(game: &Hex<B>, seeds: u64, plies_left: usize) {
    let resources = Resources::new(1 << 20);
    assert_matches_minimax(game, || engine(game, false, &resources).unwrap(), 0..seeds, plies_left);
    assert_matches_minimax(
        &Misere(game.clone()),
        || engine(game, true, &resources).unwrap(),
        0..seeds,
        plies_left,
    );
}

#[test]
fn opening_rules_and_wide_sets_match_minimax() {
    for (rows, columns) in [(1, 1), (2, 2), (3, 3), (2, 3), (4, 2), (1, 3)] {
        let plain = Hex::<u64>::new(rows, columns).unwrap();
        let barred = plain.clone().without_centre();
        let both = plain.clone().without_centre().and_then(Hex::with_swap);
        for game in [barred, both, plain.clone().with_swap(), Ok(plain)].into_iter().flatten() {
            assert_both_kinds_match_minimax(&game, 1, 99);
        }
    }
    assert_both_kinds_match_minimax(&Hex::<Wide>::new(3, 3).unwrap(), 6, 5);
}

#[test]
fn openings_equal_those_of_the_plain_alpha_beta() {
    fn values<G: Game>(
        game: &G,
        engine: Box<dyn Engine<G::Position>>,
    ) -> plyscope_solvers::Analysis {
        Solver::with_engine(game, engine)
            .unwrap()
            .analyze(&game.start(), &Monitor::default())
            .unwrap()
    }
    let resources = Resources::new(1 << 24);
    for (rows, columns) in [(3, 4), (4, 3), (2, 6)] {
        let game = Hex::<u64>::new(rows, columns).unwrap();
        let misere = Misere(game.clone());
        assert_eq!(
            values(&game, engine(&game, false, &resources).unwrap()),
            values(&game, plain_engine(&game, &resources).unwrap())
        );
        assert_eq!(
            values(&misere, engine(&game, true, &resources).unwrap()),
            values(&misere, plain_engine(&misere, &resources).unwrap())
        );
    }
}

#[test]
fn neither_table_nor_threads_nor_instruction_set_changes_an_answer() {
    let game = Hex::<u64>::new(6, 6).unwrap();
    let solve = |engine: HexEngine<u64>, threads, position: &Position<u64>| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let solver = Solver::with_engine(&game, engine).unwrap();
        pool.install(|| solver.solve(position, &Monitor::default())).unwrap()
    };
    for seed in 0..10 {
        let position = *random_line(&game, seed, 2 + seed as usize % 2).last();
        let unscouted = |bytes| {
            Box::new(
                ProofNumber::new(Normal::new(&game, Portable), bytes).unwrap().with_scout_budget(0),
            )
        };
        let usual = solve(engine(&game, false, &Resources::default()).unwrap(), 1, &position);
        assert_eq!(
            usual,
            solve(plain_hex(&game, false, &Resources::new(0), Portable).unwrap(), 3, &position)
        );
        let shared = solve(unscouted(0), 3, &position);
        assert_eq!(shared, solve(unscouted(1 << 24), 1, &position));
        assert_eq!(shared.bounds, usual.bounds);
    }
}

#[test]
fn ordering_the_root_can_be_stopped() {
    let (game, stopped) = (Hex::<u64>::new(8, 8).unwrap(), Monitor::default());
    let engine = engine(&game, false, &Resources::new(1 << 20)).unwrap();
    stopped.stop();
    let order = engine.candidates(&game.start(), 1, &stopped);
    assert!(matches!(order, Err(plyscope_core::Error::Stopped)));
}
