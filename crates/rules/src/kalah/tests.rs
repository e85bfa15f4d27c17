use plyscope_core::conformance::{check, random_line};

use super::*;

const RULES: [Rule; 3] = [Rule::CaptureEmpty, Rule::CaptureNonempty, Rule::Simple];
const SIZES: [(usize, usize); 8] =
    [(1, 1), (1, 127), (2, 9), (3, 3), (6, 4), (8, 15), (12, 10), (15, 8)];

/// The rules as a person plays them, one seed at a time. Returns the sides for the next mover.
fn sow_by_hand(rule: Rule, sides: [Vec<u8>; 2], pit: usize) -> [Vec<u8>; 2] {
    let store = sides[0].len() - 1;
    let mut ring = sides.concat();
    let mut at = pit;
    for _ in 0..std::mem::take(&mut ring[pit]) {
        at = (at + 1) % (2 * store + 1);
        ring[at] += 1;
    }
    let kalah = rule != Rule::Simple;
    let opposite = 2 * store - at;
    if kalah && at < store && ring[at] == 1 && (ring[opposite] > 0 || rule == Rule::CaptureEmpty) {
        ring[store] += std::mem::take(&mut ring[at]) + std::mem::take(&mut ring[opposite]);
    }
    let mut sides = [ring[..=store].to_vec(), ring[store + 1..].to_vec()];
    if kalah && sides.iter().any(|side| side[..store].iter().all(|&seeds| seeds == 0)) {
        for side in &mut sides {
            side[store] = side.iter_mut().map(std::mem::take).sum();
        }
    }
    sides.rotate_left(usize::from(!(kalah && at == store)));
    sides
}

#[test]
fn packed_sowing_equals_sowing_by_hand() {
    for (rule, (pits, seeds)) in RULES.into_iter().flat_map(|rule| SIZES.map(|size| (rule, size))) {
        let game = Kalah::new(pits, seeds, rule).unwrap();
        check(&game, 2).unwrap();
        for line in (0..10).map(|seed| random_line(&game, seed, 300)) {
            for position in line.positions() {
                for legal in game.legal_moves(position).into_iter().filter(|&legal| legal != PASS) {
                    let expected = sow_by_hand(rule, game.sides(position), legal.0 as usize);
                    assert_eq!(game.sides(&game.play(position, legal)), expected);
                }
            }
        }
    }
}

#[test]
fn the_capture_rules_have_their_known_move_counts() {
    for (rule, count) in [(Rule::CaptureEmpty, 113_959), (Rule::CaptureNonempty, 114_430)] {
        let game = Kalah::new(6, 4, rule).unwrap();
        assert_eq!(game.count_sequences(&game.start(), 7), count);
    }
}

#[test]
fn one_pit_can_hold_every_seed() {
    let game = Kalah::new(2, 1, Rule::Simple).unwrap();
    let position = game.parse_position("0,0,0 / 255 0;0").unwrap();
    assert_eq!(game.legal_moves(&position), [PASS]);
    let sown = game.play(&game.play(&position, PASS), Move(0));
    assert_eq!(game.position_text(&sown).unwrap(), "51,51,0/51,51,51");
}

#[test]
fn a_kalah_position_with_an_empty_side_is_finished() {
    let game = Kalah::new(2, 1, Rule::CaptureEmpty).unwrap();
    assert_eq!(game.score(&game.parse_position("0,0,3/1,4,2").unwrap()), Some(-4));
}

#[test]
fn wrong_sizes_and_positions_name_their_cause() {
    for (pits, seeds, cause) in
        [(0, 4, "at least 1"), (99, 99, "15 pits"), (2, 64, "255 seeds"), (6, usize::MAX, "255")]
    {
        let error = Kalah::new(pits, seeds, Rule::Simple).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let game = Kalah::new(2, 1, Rule::CaptureEmpty).unwrap();
    for (text, cause) in [
        ("1,1,0,1,1,0", "4,4,0/4,4,0"),
        ("1,1/1,1,0", "the mover's side: the pits and the store are 3 numbers, but this has 2"),
        ("1,1,0/1,-1,0", "the other side: `-1`"),
        ("200,1,0/1,1,53", "256 seeds"),
    ] {
        let error = game.parse_position(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_row_is_capped_pit_by_pit() {
    for (seeds, most) in (0..=255).flat_map(|seeds| [0, 1, 15, 127].map(|most| (seeds, most))) {
        let capped = u64::from_pits([0, seeds, 255]).capped(u64::from_pits([3, most, 2]));
        assert_eq!(capped, u64::from_pits([0, seeds.min(most), 2]));
    }
}
