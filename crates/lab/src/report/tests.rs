use std::time::Duration;

use plyscope_core::Monitor;

use super::*;

fn report(specs: &[&str], solve_time: Duration) -> Reported {
    let request = Report {
        effort: 64,
        plays: 60,
        opening_games: 30,
        solve_time,
        ..Report::new(specs.into())
    };
    Lab::default().report(&request).unwrap()
}

fn says(reported: &Reported, words: &str) -> bool {
    reported.findings.iter().any(|finding| finding.contains(words))
}

#[test]
fn estimates_agree_with_the_exact_values_and_are_never_values() {
    let [exact, estimated] =
        [600, 0].map(|seconds| report(&["hex:3x3"], Duration::from_secs(seconds)));
    assert!(says(&exact, "Exact: the first player wins") && says(&exact, "5 win, 4 lose"));
    assert!(!says(&estimated, "Exact") && says(&estimated, "the first player is favoured"));
    let [exact, estimated] = [&exact, &estimated].map(|reported| &reported.games[0].start);
    assert_eq!(estimated.proven.value, None);
    for (solved, guessed) in exact.moves.iter().flatten().zip(estimated.moves.iter().flatten()) {
        assert_eq!((solved.estimate, guessed.proven.value), (None, None));
        assert_eq!(guessed.estimate.unwrap().chance > 0.5, solved.proven.value == Some(1));
    }
}

#[test]
fn it_says_what_a_change_did() {
    let reported = report(&["hex:3x3", "hex:3x3,swap"], Duration::from_secs(600));
    assert!(says(&reported, "goes from 1 to -1") && says(&reported, "first seat's wins from"));
}

#[test]
fn it_says_when_the_players_miss_a_proven_result() {
    let request = Report { effort: 1, plays: 20, ..Report::new(vec!["cram:4x5"]) };
    let request = Report { solve_time: Duration::from_secs(600), ..request };
    let reported = Lab::default().report(&request).unwrap();
    assert!(
        reported.games[0].players_too_weak
            && says(&reported, "do not show the result that is proven")
    );
}

#[test]
fn three_players_and_games_that_repeat_are_reported() {
    let reported =
        report(&["voronoi:path=5,players=3", "three-mens-morris"], Duration::from_secs(600));
    assert_eq!(reported.games[0].ladder[3].seats.len(), 3);
    assert_eq!(reported.games[1].start.proven.value, Some(1));
    assert!(reported.document.html(false).contains("<svg"));
}

#[test]
fn the_estimate_of_the_number_of_games_is_near_the_count() {
    let game = Lab::default().open("tic-tac-toe").unwrap();
    let log = size::log10_games(&game, 1, &Monitor::default()).unwrap().unwrap();
    assert!((log - 255_168_f64.log10()).abs() < 0.03, "{log}");
}

#[test]
fn drama_counts_only_the_plies_behind_and_a_lapse_undoes_a_decision() {
    let chances = [0.5, 0.25, 0.9375, 0.375, 0.9375, 1.0].map(|first| vec![first, 1.0 - first]);
    assert_eq!(course::tension(&chances, 0), (0.375, 2.0 / 6.0));
    assert_eq!(ladder::elo(10.0 / 11.0, 2, 100).round(), 400.0);
    assert!(ladder::elo(1.0 / 3.0, 3, 100).abs() < 1e-9);
}
