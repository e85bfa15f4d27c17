use plyscope_core::bits::{Bits, Wide};
use plyscope_core::local::{Fact, Moves, Rewrite};

use super::images::Images;
use super::values::Values;
use super::*;

/// A row of pins, of which a move takes one of these runs.
fn kayles(pins: u16, runs: impl Iterator<Item = std::ops::Range<u16>>) -> Description {
    let take = |run: std::ops::Range<u16>| {
        let needs: Vec<Fact> = run.map(|cell| Fact { cell, plane: 0 }).collect();
        Rewrite { deletes: needs.clone(), needs, adds: Vec::new() }
    };
    let moves: Vec<Rewrite> = runs.map(take).collect();
    let moves = Moves::Rewrites([moves.clone(), moves]);
    Description { rows: 1, columns: pins.into(), moves, symmetries: Vec::new() }
}

fn check(value: i32, claims: &str) -> Result<usize> {
    let runs = (0..3).map(|pin| pin..pin + 1).chain((0..2).map(|pin| pin..pin + 2));
    let text = format!("plyscope-proof 3\ngame kayles\nvalue {value}\nby-sums\n{claims}\nend\n");
    let root = [Wide::from_cells(0..3), Wide::EMPTY, Wide::EMPTY, Wide::EMPTY];
    Proof::parse(&text)?.check_claims(&kayles(3, runs), &root, Player::FIRST, &Monitor::default())
}

#[test]
fn a_proof_by_hand_holds_and_each_fault_in_it_is_named() {
    assert_eq!(check(1, "X wins 1 + 0\n1 = *1\nX wins 111 + 0").unwrap(), 3);
    for (value, claims, fault) in [
        (1, "X wins 111 + 0", "line 5: no move is shown to win"),
        (1, "1 = 0", "line 5: a move is not shown to lose"),
        (1, "X wins 1 + 0\n1 = *2", "line 6: a move is not shown to lose"),
        (1, "X wins 1 + 0\n1 = *1", "no claim says who wins"),
        (-1, "X wins 1 + 0\n1 = *1\nX wins 111 + 0", "-1 is wrong"),
        (1, "g1 = {0|}\n1 = g1", "another value"),
        (1, "g1 = {0|}\nX wins 1 + g1\nO wins 1 + g1", "line 7"),
        (1, "1111 = 0", "no region of this board"),
        (1, "1 = g7", "no game of a line above"),
        (1, "1 = *99999", "larger than"),
        (1, "Y wins 1 + 0", "is no claim"),
    ] {
        let refusal = check(value, claims).unwrap_err().to_string();
        assert!(refusal.contains(fault), "{claims}: {refusal}");
    }
}

#[test]
fn a_region_is_moved_only_by_a_map_that_keeps_the_moves() {
    let singles = || (0..4).map(|pin| pin..pin + 1);
    let everywhere = kayles(4, singles().chain((0..3).map(|pin| pin..pin + 2)));
    assert_eq!(Images::new(&everywhere).least(&[0, 0, 1, 1]).0, [1, 1]);
    // Only the first two pins fall together.
    let at_one_end = kayles(4, singles().chain(std::iter::once(0..2)));
    assert_eq!(Images::new(&at_one_end).least(&[0, 0, 1, 1]).0, [0, 0, 1, 1]);
}

#[test]
fn the_arithmetic_has_the_known_identities() {
    let values = &mut Values::new(&Monitor::default());
    let mut game =
        |left: &[Value], right: &[Value]| values.game([left.into(), right.into()]).unwrap();
    let zero = Value::ZERO;
    let [one, star] = [game(&[zero], &[]), game(&[zero], &[zero])];
    let [half, up] = [game(&[zero], &[one]), game(&[zero], &[star])];
    let (up_star, reversible) = (game(&[zero, star], &[zero]), game(&[star], &[star]));
    let double_up_star = game(&[zero], &[up]);
    assert_eq!(reversible, zero);
    assert_eq!(values.add(half, half).unwrap(), one);
    assert_eq!(values.add(up, star).unwrap(), up_star);
    assert_eq!(values.add(up, up_star).unwrap(), double_up_star);
    let wins = [Player::FIRST, Player::SECOND].map(|it| values.wins_moving_first(up, it).unwrap());
    assert_eq!(wins, [true, false]);
}
