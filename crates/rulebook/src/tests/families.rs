//! Seeds, more than two players, the longest capture, turns and cubes.

use plyscope_core::conformance::random_line;
use plyscope_core::{Game, Line, Monitor, Random};
use plyscope_rules::kalah::{Kalah, Rule};
use plyscope_solvers::{Resources, Solver, minimax};

use super::{any_width, assert_matches_reference, compile, narrow, open};
use crate::{Rulebook, Word};

#[test]
fn kalah_from_its_file_agrees_move_for_move_with_the_one_in_rust() {
    let rules = [
        (Rule::CaptureEmpty, ""),
        (Rule::CaptureNonempty, " lone=false"),
        (Rule::Simple, " extra=false capture=false sweep=false"),
    ];
    for (rule, parameters) in rules {
        for (pits, seeds) in [(1, 5), (3, 20), (6, 4), (7, 3), (9, 2), (15, 8)] {
            let native = Kalah::new(pits, seeds, rule).unwrap();
            any_width!(open(&format!("kalah-rules {pits}x{seeds}{parameters}")), |file| {
                (0..3).for_each(|seed| assert_same_sowings(&file, &native, seed));
            });
        }
    }
}

fn assert_same_sowings<B: Word>(file: &Rulebook<B>, native: &Kalah, seed: u64) {
    let (line, mut position) = (random_line(native, seed, 3000), file.start());
    for (known, &played) in line.positions().iter().zip(line.moves()) {
        let text = file.position_text(&position).unwrap().replace(" extra_turn=1", "");
        assert_eq!(Some(text), native.position_text(known));
        assert_eq!(file.view(&position).places, native.view(known).places);
        let names = file.legal_moves(&position).into_iter().map(|at| file.move_name(&position, at));
        let mut names = Vec::from_iter(names);
        names.sort_by_key(|name| name.parse::<u8>().ok());
        assert_eq!(
            names,
            Vec::from_iter(native.legal_moves(known).iter().map(|&at| native.move_name(known, at)))
        );
        position = file
            .play(&position, file.parse_move(&position, &native.move_name(known, played)).unwrap());
    }
    let first = plyscope_core::Player::FIRST;
    assert_eq!(file.payoff(&position, first), native.payoff(line.last(), first));
}

fn assert_solves_as_minimax<B: Word>(game: &Rulebook<B>, case: &str) {
    let (resources, monitor) = (Resources::new(4 << 20), Monitor::default());
    let solver = Solver::with_engine(game, game.engine(&resources).unwrap()).unwrap();
    for seed in 0..4 {
        for position in random_line(game, seed, 100).positions().iter().rev().take(10) {
            let found = solver.value(position, &monitor).unwrap();
            assert_eq!(
                found,
                minimax(game, position),
                "{case}: {:?}",
                game.position_text(position)
            );
        }
    }
}

#[test]
fn games_of_seeds_have_the_values_of_minimax() {
    let mut specs =
        vec!["dakon 2x3".to_owned(), "dakon 3x1 misere".into(), "nim a=1 b=2 c=3 d=2".into()];
    for choice in 0..16 {
        let [extra, capture, sweep, misere] = [1, 2, 4, 8].map(|bit| choice & bit != 0);
        let misere = if misere { " misere" } else { "" };
        specs
            .push(format!("kalah-rules 3x2 extra={extra} capture={capture} sweep={sweep}{misere}"));
    }
    for spec in specs {
        assert_solves_as_minimax(&narrow(open(&spec)), &spec);
    }
    for end in [
        "no-move = 'score 3 * (my.store - their.store) - 5 * seeds(their_pits) + count(holding(2))'",
        "no-move = 'score my.store'",
        "no-move = 'score their.store - my.store'\nrich = 'win if my.store > 4'",
    ] {
        let text = format!(
            "format = 1\n[board]\ngrid = 'pits'\nsize = '3x2'\n[moves]\n\
            sow = 'pick from in my_pits; sow(from, around, board)'\n[end]\n{end}"
        );
        assert_solves_as_minimax(&narrow(compile(&text, false).unwrap()), end);
    }
}

#[test]
fn a_solve_that_looks_ahead_has_the_value_of_the_search_without_knowledge() {
    let (resources, monitor) = (Resources::new(16 << 20), Monitor::default());
    for (size, rule, parameters) in
        [((3, 4), Rule::CaptureEmpty, ""), ((4, 3), Rule::CaptureNonempty, " lone=false")]
    {
        let native = Kalah::new(size.0, size.1, rule).unwrap();
        let plain = Solver::new(&native, &resources).unwrap().value(&native.start(), &monitor);
        let game = narrow(open(&format!("kalah-rules {}x{}{parameters}", size.0, size.1)));
        let solver = Solver::with_engine(&game, game.engine(&resources).unwrap()).unwrap();
        assert_eq!(solver.value(&game.start(), &monitor).unwrap(), plain.unwrap());
    }
}

#[test]
fn the_longest_capture_is_solved_as_minimax_solves_it() {
    let text = "format = 1\ninherits = 'breakthrough'\n[board]\nsize = '4x3'\n[turn]\nleast = 'count(theirs)'";
    assert_solves_as_minimax(&narrow(compile(text, false).unwrap()), text);
}

#[test]
fn odd_rules_play_as_the_interpreter_does() {
    let files = [
        // Seeds made, taken from a store, and sown either way on rows of more than a word.
        "[board]\ngrid = 'pits'\nsize = '10x11'\n[counters]\nturns = 90\n[moves]\n\
         a = 'my.turns -= 1; pick x in pits; pick d in adjacent; sow(x, d, ~x); add(last, seeds(q1) - 9)'\n\
         b = 'my.turns -= 1; my.store -= 1; pick x in holding(my.store); add(x | their_store, 2); again'\n\
         c = 'my.turns -= 1; pick x in holding(130); gather(x, p2)'\n\
         d = 'my.turns -= 1; gather(their_pits, p1)'",
        // Stacks with owners and a mark, sown along open lines and round a ring.
        "[board]\ngrid = 'squares'\nsize = '4x5'\nseeds = 2\ncells = '~c2'\n[marks]\nlast = 'none'\n[moves]\n\
         a = 'pick x in ~last; pick d in orthogonal; sow(x, d, board); put(mine, last)'\n\
         b = 'sow(a1, ring(row(1), e2, b2), board); gather(theirs, none)'",
        // Parts that overlap, and that the edge cuts.
        "[board]\ngrid = 'squares'\nsize = '4x5'\n[pieces]\np = 'p'\nq = 'q'\n[moves]\n\
         a = 'pick x in empty; either { put(my.p, x) } or { put(my.q, x) }; pick n in 1..3; \
         turn(x | step(x, right | down | down_right), n)'",
        "[board]\ngrid = 'hexagons'\nsize = '4x4'\n[moves]\n\
         a = 'pick x in empty; put(mine, x); maybe { pick h in mine; turn(step(h, adjacent), -1) }'",
        // Three and four players, with counters, passes, extra turns and neutral pieces.
        "players = 3\n[board]\ngrid = 'squares'\nsize = '3x4'\n[counters]\nhand = 'player + 2'\nn = 0\n\
         [pieces]\nrock = '@'\n[moves]\n\
         a = 'my.hand -= 1; pick x in empty; put(mine, x); flip(step(x, by_side(up, down, left)))'\n\
         b = 'pick x in previous; put(rock, x); next.n += 1; if my.n { again }'\n\
         [turn]\nforced-pass = true\n[end]\nx = 'lose if third.n > 3'\nno-move = 'score my.n + count(mine)'",
        "players = 4\n[board]\ngrid = 'cubes'\nsize = '2x3x3'\nsetup = 'put(fourth, a1b)'\n[moves]\n\
         a = 'pick x in empty; put(mine, x)'\nb = 'pick x in mine; pick y in step(x, orthogonal) & theirs; move(x, y)'\n\
         [end]\nx = 'win if line(mine, 3) or shape(mine, a1a | a1b | b1b)'",
    ];
    for text in files {
        for seed in 0..6 {
            any_width!(compile(&format!("format = 1\n{text}"), seed % 2 == 1).unwrap(), |game| {
                assert_matches_reference(&game, seed, 40, text);
            });
        }
    }
    for spec in
        ["rolit 4x4", "dakon 4x9", "oware 3x9", "kalah-rules 31x4", "international-draughts"]
    {
        any_width!(open(spec), |game| (0..4)
            .for_each(|seed| assert_matches_reference(&game, seed, 80, spec)));
    }
}

#[test]
fn a_turn_is_clockwise() {
    let game = narrow(open("pentago"));
    let next = game.play(&game.start(), game.parse_move(&game.start(), "a1-b2:1").unwrap());
    assert!(game.position_text(&next).unwrap().starts_with("--X---"));
}

#[test]
fn two_ways_round_to_one_capture_are_one_move() {
    any_width!(open("international-draughts 6x6"), |game| {
        let position = game.parse_position("---M-- --m-m- ------ --m-m- ------ ------ X").unwrap();
        assert_eq!(game.legal_moves(&position).len(), 1);
    });
}

#[test]
fn oware_ends_at_the_first_repetition_with_each_row_its_owners() {
    let game = narrow(open("oware 3x1"));
    let mut line = Line::new(game.parse_position("0,0,1,3/0,0,1,1").unwrap());
    assert_eq!(game.score(line.last()), None);
    let mut random = Random::new(0);
    while line.score(&game).is_none() {
        let moves = game.legal_moves(line.last());
        line.push(&game, moves[random.below(moves.len())]);
    }
    assert_eq!((line.moves().len(), line.score(&game)), (6, Some(1)));
}
