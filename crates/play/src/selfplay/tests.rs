use std::fs;

use plyscope_core::play_moves;

use super::*;
use crate::testing::{Pickings, tic_tac_toe};

fn settings(player: Strategy) -> Settings {
    Settings { keep_moves: true, ..Settings::new(player, 7) }
}

fn play<G: Game>(game: &G, settings: &Settings, games: Range<u64>) -> Batch {
    SelfPlay::new(game, settings).unwrap().play(games, &Monitor::default()).unwrap()
}

/// Under random play: the first player's chance of a win, the expected length, and the expected
/// sum of the numbers of legal moves.
fn expectations<G: Game>(game: &G, position: &G::Position) -> [f64; 3] {
    let moves = game.legal_moves(position);
    let count = moves.len() as f64;
    if let Some(score) = game.payoff(position, plyscope_core::Player::FIRST) {
        return [f64::from(score > 0), 0.0, 0.0];
    }
    moves.into_iter().fold([0.0, 1.0, count], |sums, legal| {
        let child = expectations(game, &game.play(position, legal));
        std::array::from_fn(|index| sums[index] + child[index] / count)
    })
}

#[test]
fn intervals_cover_the_exact_expectations_95_times_in_100() {
    let game = tic_tac_toe();
    let [wins, length, choices] = expectations(&game, &game.start());
    let exact = [wins, length, choices / length, (choices / length).sqrt() / length];
    let run = SelfPlay::new(&game, &Settings::new(Strategy::Random, 3)).unwrap();
    let mut covered = [0; 4];
    for sample in 0..400 {
        let games = sample * 150..(sample + 1) * 150;
        let summary = run.play(games, &Monitor::default()).unwrap().summary();
        let shape = summary.shape_with_draws.unwrap();
        let estimates = [summary.wins[0], shape.length, shape.branching, shape.refinement];
        for (index, estimate) in estimates.iter().enumerate() {
            let (low, high) = estimate.interval.unwrap();
            covered[index] += u32::from((low..=high).contains(&exact[index]));
        }
    }
    assert!(covered.iter().all(|count| (366..=393).contains(count)), "{covered:?}");
}

#[test]
fn records_replay_to_their_scores() {
    let game = Pickings(3);
    let batch = play(&game, &settings(Strategy::Playouts(20)), 0..20);
    for record in batch.records() {
        let line = play_moves(&game, game.start(), &record.moves.join(" ")).unwrap();
        assert_eq!(game.payoff(line.last(), plyscope_core::Player(2)), Some(record.scores[2]));
        assert_eq!((record.plies, record.choices, record.times("extra turn")), (12, 23, 3));
    }
    assert_eq!(batch.summary().rules[0].count, 60);
    assert_eq!(batch.rows().count(), 21);
}

#[test]
fn lead_changes_follow_the_running_score() {
    // Nine coins from the left make the purses 21:20.
    let mut settings = settings(Strategy::Depth(1));
    settings.opening = "left ".repeat(9);
    let record = &play(&Pickings(2), &settings, 0..1).records()[0].clone();
    // Greedy play from 21:20 takes 2, 5 and 1: 21:22, 26:22, 26:23.
    assert_eq!((record.plies, record.lead_changes, record.winner()), (3, Some(2), Some(0)));
}

#[test]
fn threads_and_shards_change_nothing() {
    let (game, settings) = (Pickings(3), settings(Strategy::Playouts(10)));
    let on = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| play(&game, &settings, 0..40))
    };
    assert_eq!(on(1), on(3));
    let merged = play(&game, &settings, 15..40).merge(play(&game, &settings, 0..20)).unwrap();
    assert_eq!(merged, on(1));
    let other = play(&game, &Settings { seed: 8, ..settings.clone() }, 40..41);
    assert!(merged.merge(other).unwrap_err().to_string().contains("`seed` is 8, not 7"));
}

#[test]
fn a_checkpoint_cut_anywhere_resumes_to_the_same_games() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    let run = SelfPlay::new(&Pickings(2), &settings(Strategy::Depth(2))).unwrap();
    let whole = run.resume(0..6, &path, &Monitor::default()).unwrap();
    let bytes = fs::read(&path).unwrap();
    let header = bytes.iter().position(|&byte| byte == b'\n').unwrap();
    for cut in (header..bytes.len()).step_by(37) {
        fs::write(&path, &bytes[..cut]).unwrap();
        assert_eq!(run.resume(0..6, &path, &Monitor::default()).unwrap(), whole);
        let idle = Monitor::default();
        assert_eq!(run.resume(0..6, &path, &idle).unwrap(), whole);
        assert_eq!(idle.nodes(), 0, "a finished game was played again");
    }
    let damaged = String::from_utf8(bytes).unwrap().replace("\"plies\":12", "\"plies\":13");
    fs::write(&path, damaged).unwrap();
    assert_eq!(run.resume(0..6, &path, &Monitor::default()).unwrap(), whole);
}

#[test]
fn a_checkpoint_of_another_run_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    let resume = |settings: Settings| {
        SelfPlay::new(&Pickings(2), &settings)?.resume(0..2, &path, &Monitor::default())
    };
    let refusal = |settings: Settings| resume(settings).unwrap_err().to_string();
    resume(settings(Strategy::Random)).unwrap();
    let text = fs::read_to_string(&path).unwrap();
    assert!(refusal(settings(Strategy::Depth(1))).contains("`player`"));
    let opened = Settings { opening: "left".into(), ..settings(Strategy::Random) };
    assert!(refusal(opened).contains("starting position"));
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
    fs::write(&path, text.replace("\"version\":", "\"version\":9")).unwrap();
    assert!(refusal(settings(Strategy::Random)).contains("version 9"));
    fs::write(&path, "my notes").unwrap();
    assert!(refusal(settings(Strategy::Random)).contains("not a checkpoint"));
}

#[test]
fn a_stronger_challenger_gains_from_every_seat() {
    for challenger in [Strategy::Depth(3), Strategy::Playouts(200)] {
        let settings = Settings { challenger: Some(challenger), ..settings(Strategy::Random) };
        for players in [2, 3] {
            let summary = play(&Pickings(players), &settings, 0..120).summary();
            assert!(summary.challenger_gain.unwrap().interval.unwrap().0 > 0.1);
        }
    }
}

#[test]
fn games_that_are_cut_off_are_draws_and_have_no_shape() {
    let settings = Settings { max_plies: 4, ..settings(Strategy::Random) };
    let summary = play(&tic_tac_toe(), &settings, 0..5).summary();
    assert_eq!((summary.decided, summary.cut_off, summary.shape_with_draws), (0, 5, None));
    assert_eq!((&*summary.endings[0].name, summary.draws.unwrap().value), ("ply limit", 1.0));
}

#[test]
fn random_games_are_the_same_by_the_fast_path() {
    fn check<G: Game>(game: &G, max_plies: u32) {
        let fast = Settings { max_plies, ..Settings::new(Strategy::Random, 5) };
        let plain = play(game, &Settings { keep_moves: true, ..fast.clone() }, 0..50);
        let plain = plain.into_records().into_iter().map(|game| Record { moves: vec![], ..game });
        assert_eq!(play(game, &fast, 0..50).into_records(), plain.collect::<Vec<_>>());
    }
    let hex = plyscope_rules::hex::Hex::<u64>::new(5, 5).unwrap();
    check(&tic_tac_toe(), 7);
    check(&plyscope_core::Misere(hex.clone()), 100);
    check(&hex.with_swap().unwrap(), 100);
}

#[test]
fn a_stop_gives_the_games_before_the_first_unfinished_one() {
    let run = SelfPlay::new(&Pickings(2), &settings(Strategy::Random)).unwrap();
    let stopping = || {
        let monitor = Monitor::default();
        monitor.clone().with_listener(move |event| {
            if let Event::Progress(40.., _) = event {
                monitor.stop();
            }
        })
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let batch = pool.install(|| run.play_until_stopped(0..500, &stopping())).unwrap();
    assert_eq!(batch, run.play(0..40, &Monitor::default()).unwrap());
    assert!(matches!(run.play(0..500, &stopping()), Err(Error::Stopped)));
}

#[test]
fn a_run_of_the_former_default_player_goes_on_with_it() {
    let (folder, players) = (tempfile::tempdir().unwrap(), Players::default());
    let path = folder.path().join("checkpoint");
    assert_eq!(players.of_checkpoint(&path), players.usual);
    let run = SelfPlay::new(&Pickings(2), &settings(Strategy::Playouts(200))).unwrap();
    run.resume(0..1, &path, &Monitor::default()).unwrap();
    assert_eq!(players.of_checkpoint(&path), Strategy::Playouts(200));
}

/// A walk round a ring, in a game that counts how often its history is judged.
#[derive(Clone, Default)]
struct Walk(std::sync::Arc<AtomicU64>);

impl Game for Walk {
    type Position = u32;

    fn name(&self) -> String {
        "walk".into()
    }

    fn start(&self) -> u32 {
        0
    }

    fn to_move(&self, step: &u32) -> plyscope_core::Player {
        plyscope_core::Player((step % 2) as u8)
    }

    fn moves(&self, _: &u32, mut visit: impl FnMut(plyscope_core::Move)) {
        visit(plyscope_core::Move(0));
    }

    fn play(&self, step: &u32, _: plyscope_core::Move) -> u32 {
        (step + 1) % 500
    }

    fn score(&self, _: &u32) -> Option<i32> {
        None
    }

    fn move_name(&self, _: &u32, _: plyscope_core::Move) -> String {
        "on".into()
    }

    fn adjudicate(&self, steps: &[u32], _: &[plyscope_core::Move]) -> Option<i32> {
        self.0.fetch_add(1, Relaxed);
        steps[..steps.len() - 1].contains(steps.last()?).then_some(0)
    }

    fn repetition_key(&self, step: &u32) -> Option<u64> {
        Some((*step).into())
    }
}

#[test]
fn history_is_judged_only_where_a_position_recurs() {
    let game = Walk::default();
    let run = SelfPlay::new(&game, &settings(Strategy::Random)).unwrap();
    game.0.store(0, Relaxed);
    let record = run.play(0..1, &Monitor::default()).unwrap().into_records().remove(0);
    assert_eq!((record.plies, &*record.scores, game.0.swap(0, Relaxed)), (500, &[0, 0][..], 1));
    let line = play_moves(&game, 0, &record.moves.join(" ")).unwrap();
    assert_eq!(line.score(&game), Some(0));
    assert!(game.0.load(Relaxed) <= 2);
}
