//! Sums against minimax and against plain canonical forms, on rules that split or almost do.

use std::collections::HashMap;
use std::path::Path;

use plyscope_core::conformance::random_line;
use plyscope_core::{Game, Monitor, Random};
use plyscope_solvers::{Resources, Solver};
use plyscope_sums::{Form, Forms};

use super::Sums;
use crate::{AnyWidth, Position, Rulebook, Rules, Settings, Word};

fn compile(rules: &Rules, size: Option<&str>, options: &[&str]) -> AnyWidth {
    let parameters = options.iter().filter(|&&key| key != "misere").map(|&key| (key.into(), None));
    let settings = Settings {
        size: size.map(Into::into),
        parameters: parameters.collect(),
        misere: options.contains(&"misere"),
    };
    rules.compile(&settings).unwrap()
}

fn narrow(game: AnyWidth) -> Rulebook<u64> {
    let AnyWidth::Narrow(game) = game else { panic!("more than 64 cells") };
    game
}

fn built_in(name: &str, size: &str, options: &[&str]) -> AnyWidth {
    compile(&Rules::built_in(name).unwrap(), Some(size), options)
}

fn file(board: &str, moves: &str) -> (String, Rules) {
    let text = format!(
        "format = 1\nsummary = \"A test.\"\n[board]\n{board}\n[pieces]\nwall = \"@\"\n[moves]\n{moves}\n"
    );
    let text =
        if text.matches("wall").count() == 1 { text.replace("wall = \"@\"", "") } else { text };
    let rules = Rules::new(Path::new("game.toml"), &text, &|_| unreachable!()).expect(&text);
    (text, rules)
}

/// Rules of several kinds, some with a clause that reaches across the board.
fn composed(seed: u64) -> (String, Rulebook<u64>) {
    let random = &mut Random::new(seed);
    let mut one_of = |choices: &[&str]| choices[random.below(choices.len())].to_owned();
    let board = one_of(&[
        "grid = 'squares'\nsize = '3x4'",
        "grid = 'squares'\nsize = '5x3'",
        "grid = 'squares'\nsize = '2x6'",
        "grid = 'squares'\nsize = '1x11'",
        "grid = 'squares'\nsize = '3x5'\ncells = 'board - b2 - e1'",
        "grid = 'hexagons'\nsize = '3x4'",
        "grid = 'hexagons'\nsize = '4'\nshape = 'triangle'",
        "grid = 'graph'\nlines = ['a1 b1 c1 d1 d2 d3 c3 b3 a3 a2 a1', 'b1 b2 b3']",
    ]);
    let [near, far] = [(); 2].map(|()| {
        one_of(&[
            "orthogonal",
            "orthogonal",
            "adjacent",
            "horizontal",
            "by_side(down, right)",
            "by_side(right, left)",
            "right | down",
        ])
    });
    let (piece, seen) =
        (one_of(&["mine", "mine", "theirs", "wall"]), one_of(&["mine", "theirs", "occupied"]));
    let full = "setup = 'put(first, cells((row + column) % 2 == 0)); put(second, empty)'";
    let few = "setup = 'put(first, a1); put(second, c1)'";
    let smothered =
        |stones: &str| format!("({stones} - flood(step(empty, {near}), {stones}, {near}))");
    let (setup, body) = match one_of(&["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"]).as_str() {
        "0" => {
            ("", format!("pick x in empty; pick y in step(x, {near}) & empty; put({piece}, x | y)"))
        }
        "1" => (
            "",
            format!(
                "pick x in empty; put({piece}, x); maybe {{ pick y in step(x, {near}) & empty; pick z in step(y, {far}) & empty; put(wall, y | z) }}"
            ),
        ),
        "2" => ("", format!("pick x in empty - step({seen}, {near}); put({piece}, x)")),
        "3" => {
            ("", format!("pick x in empty; put({piece}, x); put(wall, step(x, {near}) & empty)"))
        }
        "4" => (full, format!("pick x in mine; pick y in step(x, {near}) & {seen}; move(x, y)")),
        "5" => (
            few,
            format!(
                "pick x in mine; pick y in step(x, {near}) & empty; move(x, y); pick z in slide(y, {far}); put(wall, z)"
            ),
        ),
        "6" => (
            "",
            format!(
                "pick x in empty; pick y in step(x, {near}) & empty; require not (step(x | y, {far}) & {seen}); put({piece}, x | y)"
            ),
        ),
        "7" => (
            full,
            format!(
                "pick x in mine; require count(step(x, {near}) & {seen}) < 2; remove(x | step(x, {far}))"
            ),
        ),
        "8" => {
            ("", format!("pick x in empty; require not (ray(x, {near}) & {seen}); put({piece}, x)"))
        }
        _ => (
            "",
            format!(
                "pick x in empty; put(mine, x); require not ({} | {})",
                smothered("mine"),
                smothered(&one_of(&["theirs", "theirs", "mine"]))
            ),
        ),
    };
    let clause = one_of(&[
        "",
        "",
        "",
        "",
        "",
        "",
        "",
        "; require a1 & empty",
        "; require not (x & b1)",
        "; require count(occupied) < 7",
        "; put(wall, c1 & empty)",
        "; remove(a1 & theirs)",
    ]);
    let (text, rules) = file(&format!("{board}\n{setup}"), &format!("play = '{body}{clause}'"));
    let options: &[&str] = if seed.is_multiple_of(4) { &["impartial"] } else { &[] };
    (format!("{text}{options:?}"), narrow(compile(&rules, None, options)))
}

fn wins<B: Word>(
    game: &Rulebook<B>,
    position: &Position<B>,
    known: &mut HashMap<Position<B>, bool>,
) -> bool {
    if let Some(&wins) = known.get(position) {
        return wins;
    }
    let mut moves = game.legal_moves(position).into_iter();
    let result = moves.any(|legal| !wins(game, &game.play(position, legal), known));
    known.insert(*position, result);
    result
}

/// The last positions of a random game have minimax's winners, and the later of them the plain forms.
fn assert_sums_are_right<B: Word>(game: &Rulebook<B>, seed: u64, plies: [usize; 2], case: &str) {
    let (sums, monitor, resources) = (Sums::new(game), Monitor::default(), Resources::new(1 << 20));
    let split = sums.split().unwrap();
    let solver = Solver::with_engine(game, sums.engine_by(split, &resources).unwrap()).unwrap();
    let (mut known, mut forms) = (HashMap::new(), Forms::new(1 << 28));
    for (left, position) in
        random_line(game, seed, 999).positions().iter().rev().take(plies[0]).enumerate()
    {
        let at = format!("{case}\nat {:?}", game.position_text(position));
        for position in sums.with_each_mover(position) {
            let value = solver.solve(&position, &monitor).expect(&at).bounds.value();
            assert_eq!(value, Some(if wins(game, &position, &mut known) { 1 } else { -1 }), "{at}");
        }
        if left < plies[1] {
            let (whole, _) = sums.whole(position, &mut forms, &monitor).unwrap();
            let regions = sums.regions(position, &mut forms, &resources, &monitor).unwrap();
            let sum =
                regions.iter().fold(Form::ZERO, |sum, region| forms.add(sum, region.1).unwrap());
            assert_eq!(sum, whole, "{at}");
            if split.regions.is_impartial() {
                assert_eq!(
                    sums.nim_value(position, &resources, &monitor).ok(),
                    forms.as_nimber(whole),
                    "{at}"
                );
            }
        }
    }
}

#[test]
fn sums_agree_with_minimax_on_composed_rules() {
    let seeds = std::env::var("RULES_SEEDS").map_or(150, |count| count.parse().unwrap());
    let mut split = 0;
    rayon::scope(|_| {
        for seed in 0..seeds {
            let (text, game) = composed(seed);
            if Sums::new(&game).split().is_ok() {
                split += 1;
                assert_sums_are_right(&game, seed, [9, 4], &text);
            }
        }
    });
    assert!((seeds / 2..seeds * 19 / 20).contains(&split), "{split} split");
}

#[test]
fn the_built_in_games_split_at_every_width() {
    for (name, size, options) in [
        ("clobber", "3x5", &[][..]),
        ("clobber", "2x6", &["impartial"]),
        ("clobber", "1x60", &[]),
        ("nogo", "1x13", &[]),
        ("nogo", "3x4", &[]),
        ("nogo", "1x10", &["impartial"]),
        ("nogo", "3x3", &["impartial"]),
        ("cram", "4x5", &[]),
        ("cram", "9x9", &[]),
        ("domineering", "3x7", &[]),
        ("domineering", "2x70", &[]),
        ("amazons", "4x4", &[]),
    ] {
        let plies =
            if size.len() > 3 || name == "amazons" || size == "9x9" { [5, 3] } else { [12, 5] };
        for seed in 0..2 {
            match built_in(name, size, options) {
                AnyWidth::Narrow(game) => assert_sums_are_right(&game, seed, plies, name),
                AnyWidth::Medium(game) => assert_sums_are_right(&game, seed, plies, name),
                AnyWidth::Wide(game) => assert_sums_are_right(&game, seed, plies, name),
            }
        }
    }
}

#[test]
fn long_searches_agree_with_the_general_one() {
    let (monitor, resources) = (Monitor::default(), Resources::new(1 << 24));
    for (name, size) in [
        ("clobber", "3x6"),
        ("nogo", "2x7"),
        ("nogo", "1x17"),
        ("domineering", "3x10"),
        ("cram", "3x9"),
    ] {
        let game = narrow(built_in(name, size, &[]));
        let engines = [Sums::new(&game).engine(&resources), game.engine(&resources)];
        let [by_sums, general] =
            engines.map(|engine| Solver::with_engine(&game, engine.unwrap()).unwrap());
        let position = random_line(&game, 1, 1).positions()[1];
        assert_eq!(
            by_sums.analyze(&position, &monitor).unwrap(),
            general.analyze(&position, &monitor).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn misere_play_is_never_split() {
    let game = narrow(built_in("cram", "1x4", &["misere"]));
    let sums = Sums::new(&game);
    assert!(sums.findings()[0].contains("no, as equal games cannot be exchanged in misère play"));
    assert!(sums.require_theory().is_err());
    // Whoever lays the last domino loses.
    let solver =
        Solver::with_engine(&game, sums.engine(&Resources::new(1 << 20)).unwrap()).unwrap();
    assert_eq!(solver.value(&game.start(), &Monitor::default()).unwrap(), 1);
    assert_eq!(
        solver.value(&game.parse_position("--** X").unwrap(), &Monitor::default()).unwrap(),
        -1
    );
}

#[test]
fn a_player_who_could_move_for_ever_is_seen() {
    let moves = "play = 'if player == 1 { pick x in empty; put(wall, x) } else { pick x in mine; pick y in step(x, horizontal) & empty; move(x, y) }'";
    let game = narrow(compile(
        &file("grid = 'squares'\nsize = '1x4'\nsetup = 'put(second, a1)'", moves).1,
        None,
        &[],
    ));
    let sums = Sums::new(&game);
    assert!(!game.can_recur() && sums.findings()[0].contains("for ever"));
    let refusal = sums
        .regions(&game.start(), &mut Forms::new(1 << 20), &Resources::new(0), &Monitor::default())
        .unwrap_err();
    assert!(refusal.to_string().contains("recurs"));
}

#[test]
fn impartial_play_has_the_moves_of_both_sides() {
    let [plain, impartial] =
        [&[][..], &["impartial"]].map(|options| narrow(built_in("clobber", "3x3", options)));
    assert_eq!(impartial.name(), "clobber:3x3,impartial");
    let results = |game: &Rulebook<u64>, position: &Position<u64>| {
        let text = |legal| game.position_text(&game.play(position, legal)).unwrap()[..9].to_owned();
        game.legal_moves(position).into_iter().map(text).collect::<std::collections::BTreeSet<_>>()
    };
    for position in random_line(&impartial, 1, 9).positions() {
        assert_eq!(
            results(&impartial, position),
            &results(&plain, position) | &results(&plain, &position.turned())
        );
    }
}
