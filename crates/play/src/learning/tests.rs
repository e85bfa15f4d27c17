use plyscope_core::{Game, Monitor, minimax, play_moves};
use plyscope_rules::hex::Hex;

use super::*;
use crate::testing::{Pickings, tic_tac_toe};
use crate::{SelfPlay, Settings, Strategy, cursor};

fn learn<G: Game>(game: &G, games: u64) -> Evaluation {
    let training = Training { games, lambda: 0.7, seed: 1 };
    training.run(&*cursor(game, game.start(), &[]), &Monitor::default()).unwrap()
}

#[test]
fn it_learns_which_openings_win() {
    let game = Hex::<u64>::new(3, 3).unwrap();
    let evaluation = learn(&game, 12_000);
    for opening in game.legal_moves(&game.start()) {
        let line = cursor(&game, game.start(), &[opening]);
        let share = evaluation.share(&*line, Player::FIRST, &mut Accumulator::default());
        let wins = minimax(&game, &game.play(&game.start(), opening)) < 0;
        assert_eq!(share > 0.5, wins, "{opening:?} has {share}");
    }
}

#[test]
fn threads_change_nothing_and_the_file_reads_back() {
    let on = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| learn(&Pickings(3), 40))
    };
    let evaluation = on(1);
    assert_eq!(evaluation, on(3));
    let text = evaluation.to_text();
    assert_eq!(Evaluation::parse(&text).unwrap(), evaluation);
    for (old, new, cause) in [
        ("\"version\":2", "\"version\":3", "version 2, not 3"),
        ("\"outputs\":[[", "\"outputs\":[[1,", "128 weights"),
        ("\"inputs\":[[", "\"inputs\":[[9000", "too great"),
        ("{", "", "not an evaluation"),
    ] {
        let refusal = Evaluation::parse(&text.replace(old, new)).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn version_1_keeps_its_bias_and_its_running_score() {
    let row = |weight: f32| vec![weight; 64];
    let old = json!({"format": FORMAT, "version": 1, "game": "", "games": 1, "outputs": [row(1.0)],
        "inputs": [[5, row(2.0)], [8126, row(3.0)], [8190, row(4.0)], [8191, row(5.0)]]});
    let network = Evaluation::parse(&old.to_string()).unwrap().network;
    let weights = [5, MOVERS - 65, MOVERS - 1, MOVERS, INPUTS - 1].map(|at| network.inputs[at].0);
    assert_eq!(weights.map(|row| row[63]), [2.0, 3.0, 4.0, 5.0, 5.0]);
    assert_eq!(weights.map(|row| row[64]), [0.0; 5]);
}

#[test]
fn a_player_takes_only_its_own_games_evaluation() {
    let (game, monitor) = (tic_tac_toe(), Monitor::default());
    let settings = Settings::new(Strategy::Learnt(50, learn(&game, 50)), 1);
    let line = play_moves(&game, game.start(), "a1").unwrap();
    let line = &mut *cursor(&game, game.start(), line.moves());
    let reply = crate::Players::default().choose_move(line, &settings.player, 1, &monitor);
    assert!(reply.is_ok());
    let run = SelfPlay::new(&Pickings(2), &settings).and_then(|run| run.play(0..1, &monitor));
    assert!(run.unwrap_err().to_string().contains("is for mnk:3x3,k=3, not pickings"));
}

#[test]
fn the_sums_of_a_sibling_are_those_made_afresh() {
    let game = Hex::<u64>::new(5, 5).unwrap();
    let (evaluation, kept) = (learn(&game, 200), &mut Accumulator::default());
    for seed in 0..20 {
        let played = plyscope_core::conformance::random_line(&game, seed, seed as usize / 3);
        for legal in game.legal_moves(played.last()) {
            let line = cursor(&game, *played.last(), &[legal]);
            let afresh = evaluation.share(&*line, Player::FIRST, &mut Accumulator::default());
            assert!((evaluation.share(&*line, Player::FIRST, kept) - afresh).abs() < 1e-4);
        }
    }
}
