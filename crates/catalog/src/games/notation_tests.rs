use plyscope_core::Game;
use plyscope_core::conformance::random_line;
use plyscope_formats::positions::setup;

use crate::open;

#[test]
fn every_position_reads_back_from_its_text() {
    let examples = super::built_in().map(|family| family.example);
    for spec in examples.chain(["kalah:3x3,swap", "kalah:3x3,misere", "hex:3x3,swap"]) {
        let game = open(spec).unwrap();
        for position in (0..2).flat_map(|seed| random_line(&game, seed, 12).positions().to_vec()) {
            let text = game.position_text(&position).unwrap();
            let read = setup(&game, Some(&text), None).unwrap();
            assert!(*read.last() == position, "{spec}: {text}");
        }
    }
}

#[test]
fn other_marks_may_stand_between_the_cells_of_a_move() {
    for (spec, plain, marked) in [
        (
            "breakthrough:5x3",
            "b2-b3 b4-a3 a1-b2 a5-b4 b3-a4",
            "1. b2-b3 b4-a3 2. a1-b2 a5-b4 3.B3XA4",
        ),
        ("amazons:4x4", "b1-b3-c3", "b1-b3/c3"),
        ("amazons:4x4", "b1-b3-c3", "b1-b3xc3"),
    ] {
        let game = open(spec).unwrap();
        let [plain, marked] = [plain, marked].map(|moves| setup(&game, None, Some(moves)).unwrap());
        assert_eq!(plain.moves(), marked.moves());
    }
}
