use plyscope_core::conformance::random_line;
use plyscope_core::{Game, Misere, Monitor, Move, Player, Score, minimax, play_moves};
use plyscope_rules::hex::Hex;
use plyscope_rules::mnk::Mnk;

use crate::testing::{Pickings, tic_tac_toe};
use crate::{Players, SelfPlay, Settings, Strategy, cursor};

/// Players count down by 1, 2 or 3 in turn, and whoever reaches 0 wins.
#[derive(Clone)]
struct Countdown(u8);

impl Game for Countdown {
    /// The count and the mover.
    type Position = (u32, u8);

    fn name(&self) -> String {
        "countdown".into()
    }

    fn players(&self) -> usize {
        self.0.into()
    }

    fn start(&self) -> (u32, u8) {
        (20, 0)
    }

    fn to_move(&self, position: &(u32, u8)) -> Player {
        Player(position.1)
    }

    fn moves(&self, position: &(u32, u8), visit: impl FnMut(Move)) {
        (1..=position.0.min(3)).map(Move).for_each(visit);
    }

    fn play(&self, &(count, mover): &(u32, u8), legal: Move) -> (u32, u8) {
        (count - legal.0, (mover + 1) % self.0)
    }

    fn score(&self, position: &(u32, u8)) -> Option<Score> {
        self.payoff(position, Player(position.1))
    }

    fn payoff(&self, &(count, mover): &(u32, u8), player: Player) -> Option<Score> {
        (count == 0).then_some(if (player.0 + 1) % self.0 == mover { 1 } else { -1 })
    }

    fn move_name(&self, _: &(u32, u8), legal: Move) -> String {
        legal.0.to_string()
    }
}

fn choose<G: Game>(game: &G, position: &G::Position, player: &Strategy, seed: u64) -> Move {
    let line = &mut *cursor(game, position.clone(), &[]);
    Players::default().choose_move(line, player, seed, &Monitor::default()).unwrap()
}

/// Checks the last positions of random games, and counts those with a win to take and a loss to stop.
fn sees_one_move_ahead<G: Game>(game: &G, player: &Strategy) -> [u32; 2] {
    let wins =
        |at: &G::Position, legal| game.payoff(&game.play(at, legal), game.to_move(at)) > Some(0);
    let loses = |at: &G::Position, legal| {
        let next = game.play(at, legal);
        game.payoff(&next, game.to_move(at)).is_some_and(|score| score < 0)
            || game.legal_moves(&next).into_iter().any(|reply| wins(&next, reply))
    };
    let mut counts = [0; 2];
    for seed in 0..30 {
        for at in random_line(game, seed, 100).positions().iter().rev().skip(1).take(3) {
            let (moves, chosen) = (game.legal_moves(at), choose(game, at, player, seed));
            if moves.iter().any(|&legal| wins(at, legal)) {
                assert!(wins(at, chosen), "{player} passes over a win in {at:?}");
                counts[0] += 1;
            } else if moves.iter().any(|&legal| !loses(at, legal)) {
                assert!(!loses(at, chosen), "{player} allows a loss in {at:?}");
                counts[1] += u32::from(moves.iter().any(|&legal| loses(at, legal)));
            }
        }
    }
    counts
}

#[test]
fn the_least_effort_takes_a_win_and_stops_a_loss() {
    let five = Mnk::<u64>::new(7, 7, 5).unwrap();
    for player in [Strategy::Effort(1), Strategy::Guarded(Box::new(Strategy::Random))] {
        assert!(sees_one_move_ahead(&five, &player).iter().all(|&count| count > 5));
        assert!(sees_one_move_ahead(&Misere(five.clone()), &player)[1] > 5);
        for players in [2, 3, 8] {
            assert!(
                sees_one_move_ahead(&Countdown(players), &player).iter().all(|&count| count > 5)
            );
        }
    }
}

#[test]
fn it_keeps_the_value_where_its_tree_holds_the_game() {
    fn check<G: Game>(game: &G, plies: usize) {
        for seed in 0..25 {
            let line = random_line(game, seed, plies);
            let (at, mover) = (line.last(), game.to_move(line.last()));
            if game.score(at).is_none() {
                let next = game.play(at, choose(game, at, &Strategy::Effort(2000), seed));
                let sign = if game.to_move(&next) == mover { 1 } else { -1 };
                assert_eq!(sign * minimax(game, &next).signum(), minimax(game, at).signum());
            }
        }
    }
    check(&tic_tac_toe(), 2);
    check(&Misere(tic_tac_toe()), 3);
    check(&Pickings(2), 4);
    check(&Countdown(2), 4);
}

#[test]
fn it_wins_with_an_open_four() {
    let game = Mnk::<u128>::new(11, 11, 5).unwrap();
    let line = play_moves(&game, game.start(), "d6 a1 e6 a11 f6 k1 g6 k11").unwrap();
    let chosen = choose(&game, line.last(), &Players::default().usual, 1);
    assert!(["c6", "h6"].contains(&&*game.move_name(line.last(), chosen)));
}

#[test]
fn it_beats_plain_tree_search_of_twice_the_playouts() {
    let mut settings = Settings::new(Strategy::Playouts(240), 1);
    settings.challenger = Some(Strategy::Effort(20));
    let run = SelfPlay::new(&Hex::<u64>::new(6, 6).unwrap(), &settings).unwrap();
    let summary = run.play(0..30, &Monitor::default()).unwrap().summary();
    assert!(summary.challenger_gain.unwrap().interval.unwrap().0 > 0.0);
}

#[test]
fn every_player_heeds_its_monitor() {
    let (game, monitor) = (Mnk::<u64>::new(8, 8, 8).unwrap(), Monitor::default());
    monitor.stop();
    for name in ["effort=1000000", "playouts=100000000", "depth=64", "guarded:random"] {
        let line = &mut *cursor(&game, game.start(), &[]);
        let chosen = Players::default().choose_move(line, &name.parse().unwrap(), 1, &monitor);
        assert!(matches!(chosen, Err(plyscope_core::Error::Stopped)), "{name}");
    }
}
