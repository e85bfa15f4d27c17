//! Properties in every combination, near misses included, against minimax.

use std::collections::BTreeMap;

use plyscope_core::{Game, Monitor, Random};
use plyscope_solvers::{Resources, Solver, minimax};

use super::forms::Dice;
use super::properties::{assert_knowledge_is_sound, near_end, seeds};
use super::{any_width, compile, narrow, open};
use crate::knowledge::{General, Tuning};
use crate::{Rulebook, Word};
use plyscope_solvers::alpha_beta::AlphaBeta;

/// What `check` says of the search.
pub(super) fn search<B: Word>(game: &Rulebook<B>) -> String {
    game.properties_found().remove(0)
}

/// Checks each of the files from several positions, and counts the files by what `check` says.
fn assert_sound(files: impl Iterator<Item = (u64, String)>) -> impl Fn(&str) -> usize {
    let mut found = BTreeMap::<String, usize>::new();
    for (seed, text) in files {
        any_width!(compile(&text, seed % 3 == 0).expect(&text), |game| {
            for plies_left in [5, 9].into_iter().filter(|_| !game.can_recur()) {
                let root = near_end(&game, seed + plies_left as u64, plies_left);
                assert_knowledge_is_sound(&game, &root, &format!("seed {seed}: {text}"));
            }
            game.findings().into_iter().for_each(|line| *found.entry(line).or_default() += 1);
        });
    }
    move |words| found.iter().filter(|(line, _)| line.contains(words)).map(|(_, count)| count).sum()
}

impl Dice {
    /// A few cells, which may lie far into a wide word.
    fn small_board(&mut self) -> String {
        let size = self.one_of(&["3x3", "3x4", "4x3", "4x4", "2x6", "4x4", "8x8", "9x9", "12x12"]);
        let grid = self.one_of(&["squares", "squares", "hexagons"]);
        let hole = self.one_of(&["none", "none", "cell(rows - 1, columns)", "cell(rows, 2)"]);
        let block = self.one_of(&["", "", "", "put(block, cell(rows, columns))"]);
        let stock = match block {
            "" => self.one_of(&["", "", "", "[marks]\nlast = 'none'", "[counters]\nidle = 3"]),
            _ => "[pieces]\nblock = '@'",
        };
        format!(
            "format = 1\n[board]\ngrid = '{grid}'\nsize = '{size}'\nsetup = '{block}'\n\
             cells = 'cells(row > rows - 4 and column > columns - 4) - {hole}'\n{stock}\n"
        )
    }

    fn placing(&mut self) -> String {
        let cells = self.one_of(&[
            "empty",
            "empty",
            "empty",
            "empty - cell(rows, columns)",
            "empty - step(empty, up)",
            "empty - step(empty, up)",
            "empty - step(empty, left)",
            "empty - step(empty, up) - cell(rows - 1, columns - 1)",
            "empty - step(empty, by_side(up, left))",
        ]);
        let turn = self.one_of(&["", "", "", "[turn]\nforced-pass = true\n"]);
        format!("{turn}[moves]\nplace = 'pick x in {cells}; put(mine, x)'\n")
    }

    fn line_endings(&mut self) -> String {
        let mut endings =
            format!("no-move = '{}'\n", self.one_of(&["draw", "draw", "win", "lose"]));
        for index in 0..self.among(1..=3) {
            let result = self.one_of(&["win", "win", "win", "lose", "lose"]);
            let result = if self.among(0..=15) == 0 { "draw" } else { result };
            let test = self.one_of(&[
                "line(mine, 3)",
                "line(mine, 3)",
                "line(mine, 4)",
                "line(mine, 3, orthogonal)",
                "line(mine, by_side(3, 4))",
                "line(mine, 3) and player == 1",
                "line(mine - row(rows), 2, horizontal)",
                "line(mine | cell(rows, columns), 3)",
                "line(mine, 4) or line(mine, 2, vertical) & column(columns)",
                "mine & step(mine, down) & step(mine, right)",
                "mine & row(rows) and line(mine, 3)",
                "line(theirs, 4)",
                "not empty",
                "count(mine) > 6",
            ]);
            endings += &format!("e{index} = '{result} if {test}'\n");
        }
        format!("[end]\n{endings}")
    }
}

#[test]
fn placement_and_lines_agree_with_minimax() {
    let found = assert_sound(seeds(150).map(|seed| {
        let mut dice = Dice(Random::new(seed));
        (seed, dice.small_board() + &dice.placing() + &dice.line_endings())
    }));
    for words in ["lines placed", "lines in stacks", "immediate", "may lose", "holds whenever"] {
        assert!(found(words) >= 10, "{words}: {}", found(words));
    }
    assert!(found("a move sooner") > 0 && found("the same score") > 0);
}

impl Dice {
    fn goal_endings(&mut self) -> String {
        let mut endings = format!("no-move = '{}'\n", self.one_of(&["draw", "lose", "win"]));
        for index in 0..self.among(1..=2) {
            let test = self.one_of(&[
                "connects(mine, edge(by_side(up, left)), edge(by_side(down, right)))",
                "connects(mine, edge(by_side(up, left)), edge(by_side(down, right)))",
                "connects(mine, edge(by_side(up, left)), edge(by_side(down, right)))",
                "connects(mine, edge(up), edge(down))",
                "connects(mine, edge(up), edge(down)) and player == 1",
                "connects(mine, edge(up), edge(left), row(rows) | column(columns))",
                "flood(edge(up), mine, orthogonal) & edge(down)",
                "flood(edge(left), mine, right | down) & edge(right)",
                "not flood(edge(up), ~mine) & edge(down)",
                "line(mine, 4)",
                "connects(theirs, edge(up), edge(down))",
                "flood(edge(up), mine) & edge(down) - step(mine, left)",
                "flood(edge(up), occupied) & edge(down) & mine",
            ]);
            endings += &format!("e{index} = 'win if {test}'\n");
        }
        format!("[end]\n{endings}")
    }

    /// Moves that may or may not depend on the owners, with scores that may or may not be banked.
    fn scoring(&mut self) -> String {
        let effect = self.one_of(&[
            "put(mine, x)",
            "put(wall, x); c = empty - step(empty, orthogonal); put(mine, c); if c { again }",
            "put(wall, x); c = empty & row(rows) - step(empty, down); put(theirs, c)",
            "put(mine, x); pick y in step(x, orthogonal) & empty; put(theirs, y)",
            "put(mine, x | step(x, right) & empty); if not extra_turn { again }",
            "put(wall, x); put(mine, step(x, down) & empty); require count(mine) < 4",
            "put(mine, x); last = x",
            "put(mine, x - last); put(wall, x & last); last = step(x, left)",
            "put(wall, x); my.points += count(step(x, adjacent) & empty)",
            "c = x | step(x, right) & empty; put(wall, c); my.points += count(c & row(rows))",
            "c = x | step(x, up) & empty; put(mine, c); their.points += count(c); if c - x { again }",
            "put(wall, x); my.points += count(x & row(rows)); require my.points < 3",
            "put(mine, x | step(x, right))",
            "put(mine, x); flip(step(x, up))",
            "put(mine, x); require not step(x, up) & theirs",
        ]);
        let score = self.one_of(&[
            "count(mine) - count(theirs)",
            "count(mine) - count(theirs)",
            "2 * (count(theirs) - count(mine)) + by_side(1, 0)",
            "count(mine) - count(theirs) + my.points - their.points",
            "my.points - their.points",
            "my.points - their.points",
            "my.points",
            "sign(count(mine) - count(theirs))",
            "count(mine)",
            "count(mine & row(rows)) - count(theirs)",
            "0 - 1",
        ]);
        let end = self.one_of(&[
            "",
            "",
            "score count(mine) - count(theirs) if line(occupied, 4)",
            "win if line(occupied, 4)",
            "win if count(mine) > 4",
        ]);
        let size = self.one_of(&["3x3", "3x4", "2x5", "9x9"]);
        format!(
            "format = 1\n[board]\ngrid = 'squares'\nsize = '{size}'\n\
             cells = 'cells(row > rows - 3 and column > columns - 4)'\n[pieces]\nwall = '@'\n\
             [marks]\nlast = 'none'\n[counters]\npoints = 0\n\
             [moves]\nplay = 'pick x in empty; {effect}'\n[end]\nno-move = 'score {score}'\nearly = '{end}'"
        )
    }
}

#[test]
fn proof_zones_agree_with_minimax() {
    let found = assert_sound(seeds(60).map(|seed| {
        let mut dice = Dice(Random::new(seed));
        let moves = "[moves]\nplace = 'pick x in empty; put(mine, x)'\n";
        let moves = if seed % 8 == 0 { dice.placing() } else { moves.into() };
        (seed, dice.small_board() + &moves + &dice.goal_endings())
    }));
    assert!(found("proof zones") >= 15 && found("may be undone") > 0, "{}", found("proof zones"));
}

/// These boards are too large for minimax, and large enough for long pairings.
#[test]
fn proof_zones_agree_with_the_general_search() {
    let monitor = Monitor::default();
    for spec in ["hex 4x4", "hex 5x5", "y 6", "hex 3x6"] {
        let game = narrow(open(spec));
        let zones =
            Solver::with_engine(&game, game.engine(&Resources::new(1 << 22)).unwrap()).unwrap();
        let general = AlphaBeta::new(General::new(&game, Tuning::FIRST), 1 << 24).unwrap();
        let general = Solver::with_engine(&game, Box::new(general)).unwrap();
        for seed in seeds(10) {
            let plies = game.legal_moves(&game.start()).len() - 13;
            let position = game.playout(&game.start(), plies, &mut Random::new(seed)).0;
            let moves = |solver: &Solver<_>| solver.analyze(&position, &monitor).unwrap();
            assert_eq!(moves(&zones), moves(&general), "{:?}", game.position_text(&position));
        }
    }
}

#[test]
fn the_score_of_an_ending_that_never_counts_is_no_value() {
    let text = "format = 1\ninherits = 'hex.toml'\n[board]\nsize = '3x3'\n[end]\n\
        chain = 'win if connects(mine, edge(up), edge(down))'\n\
        late = 'score 5 if connects(mine, edge(up), edge(down)) and mine & a1'";
    let game = narrow(compile(text, false).unwrap());
    assert!(search(&game).contains("zones"));
    assert_knowledge_is_sound(&game, &near_end(&game, 0, 6), text);
}

#[test]
fn reduced_keys_agree_with_minimax() {
    let found = assert_sound(seeds(200).map(|seed| (seed, Dice(Random::new(seed)).scoring())));
    for words in ["the score so far", "how many each has", "depends on them", "points: yes"] {
        assert!(found(words) >= 5, "{words}: {}", found(words));
    }
}

#[test]
fn points_near_their_limit_still_stop_moves() {
    let text = "format = 1\n[board]\ngrid = 'squares'\nsize = '2x3'\nsetup = 'put(seed, board)'\n\
        [pieces]\nseed = '*'\n[counters]\npoints = 0\n[moves]\n\
        take = 'pick x in seed; c = x | step(x, right) & seed; remove(c); my.points += count(c)'\n\
        [end]\nno-move = 'score my.points - their.points'";
    let game = narrow(compile(text, false).unwrap());
    assert!(game.findings().iter().any(|line| line.ends_with("points: yes")));
    let engine = || game.engine(&Resources::new(1 << 20)).unwrap();
    let solver = Solver::with_engine(&game, engine()).unwrap();
    for points in ["0/0", "254/250", "252/253", "250/254", "255/0"] {
        let root = game.parse_position(&format!("****** X points={points}")).unwrap();
        assert_eq!(solver.value(&root, &Monitor::default()).unwrap(), minimax(&game, &root));
    }
}

/// Hands and limits that last just long enough, and that just do not.
#[test]
fn clocks_agree_with_minimax() {
    let found = assert_sound(seeds(120).map(|seed| {
        let mut dice = Dice(Random::new(seed));
        let (setup, play, end) = match dice.among(0..=5) {
            0 => (
                "",
                "pick x in empty; pick y in step(x, down | right) & empty; put(mine, x | y)",
                "",
            ),
            1 => (
                "put(first, row(1)); put(second, row(3))",
                "pick w in mine; pick x in step(w, forward | forward_diagonal) - mine; move(w, x)",
                "win if mine & edge(forward)",
            ),
            2 | 3 => {
                ("", "pick x in empty - step(empty, up); put(mine, x)", "win if line(mine, 3)")
            }
            _ => ("", "pick x in empty; put(mine, x)", "lose if line(mine, 3)"),
        };
        let tick = dice.one_of(&[
            "my.hand -= 1",
            "my.hand -= 1",
            "their.hand -= 1",
            "my.hand += 1",
            "if my.hand > 0 { my.hand -= 1 } else { remove(theirs & x); require x & none }",
            "if x & a1 { my.hand -= 2 }",
            "",
        ]);
        let hand = dice.one_of(&["2", "4", "5", "by_side(5, 4)", "by_side(4, 5)", "60", "60"]);
        let limit = dice.one_of(&[
            "",
            "",
            "draw if my.hand == 0",
            "lose if their.hand + my.hand == 0",
            "win if count(mine) > 4",
            "win if count(mine) > 5",
            "lose if count(empty) < 1",
        ]);
        let no_move =
            dice.one_of(if end.contains("line") { &["draw", "draw", "win"] } else { &["lose"] });
        let pass = dice.one_of(&["", "", "require my.hand == 0; my.passes -= 1"]);
        let text = format!(
            "format = 1\n[board]\ngrid = 'squares'\nsize = '3x3'\nsetup = '{setup}'\n\
             [counters]\nhand = '{hand}'\npasses = 1\n\
             [moves]\nplay = '{play}; {tick}'\nwait = '{pass}'\n\
             [end]\ngoal = '{end}'\nlimit = '{limit}'\nno-move = '{no_move}'"
        );
        (seed, text)
    }));
    for words in ["on a counter", "fills up first", "lines in stacks", "races to", "laying tiles"] {
        assert!(found(words) > 0, "{words}");
    }
}

#[test]
fn a_typed_position_whose_hand_runs_out_has_its_true_value() {
    let text = "format = 1\ninherits = 'mnk.toml'\n[counters]\nhand = 5\n\
        [moves]\nplace = 'my.hand -= 1; pick x in empty; put(mine, x)'";
    let game = narrow(compile(text, false).unwrap());
    assert!(search(&game).contains("lines"));
    let waiting =
        format!("{text}\nwait = 'require my.hand == 0; their.hand -= 1'\n[end]\nno-move = 'lose'");
    let waiting = narrow(compile(&waiting.replace("hand = 5", "hand = 6"), false).unwrap());
    assert!(search(&waiting).contains("lines"));
    let root = waiting.parse_position("XOXXOOOX- X hand=2/0").unwrap();
    assert_knowledge_is_sound(&waiting, &root, "a move that a full board lets in");
    for hands in ["4/3", "1/3", "2/1", "3/0"] {
        let root = game.parse_position(&format!("XO------- X hand={hands}")).unwrap();
        assert_knowledge_is_sound(&game, &root, hands);
    }
}

/// Tall stacks beside short ones take more bits than their board.
#[test]
fn stacks_agree_with_minimax_on_wide_words() {
    let found = assert_sound(seeds(12).map(|seed| {
        let size = ["12x6", "24x6"][seed as usize % 2];
        let board =
            format!("size = '{size}'\ncells = 'cells(row > rows - 2 or column == 1 and row > 1)'");
        (
            seed,
            format!("format = 1\ninherits = 'connect-four'\n[parameters]\nk = 3\n[board]\n{board}"),
        )
    }));
    assert!(found("lines in stacks") >= 12);
}

#[test]
fn a_rule_that_changes_no_value_costs_no_node() {
    let nodes = |base: &str, size: &str, ending: &str| {
        let text =
            format!("format = 1\ninherits = '{base}'\n[board]\nsize = '{size}'\n[end]\n{ending}");
        let (game, monitor) = (narrow(compile(&text, false).unwrap()), Monitor::default());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let engine = game.engine(&Resources::new(1 << 20)).unwrap();
        let solver = Solver::with_engine(&game, engine).unwrap();
        pool.install(|| solver.value(&game.start(), &monitor)).unwrap();
        monitor.nodes()
    };
    for (base, size, ending) in [
        ("connect-four", "4x5", "longer = 'win if line(mine, 5)'"),
        ("connect-four", "4x5", "late = 'lose if line(theirs, 4)'"),
        ("connect-four", "4x5", "full = 'draw if not empty'"),
        ("connect-four", "4x5", "many = 'win if count(mine) > 10'"),
        (
            "connect-four",
            "4x5",
            "[counters]\nhand = 10\n[moves]\ndrop = 'my.hand -= 1; pick x in empty - step(empty, up); put(mine, x)'",
        ),
        (
            "hex.toml",
            "4x4",
            "late = 'lose if connects(theirs, edge(by_side(left, up)), edge(by_side(right, down)))'",
        ),
        (
            "breakthrough",
            "5x3",
            "[counters]\nmade = 0\n[moves]\nadvance = 'pick a in mine; pick b in step(a, forward) & empty | step(a, forward_diagonal) - mine; move(a, b); my.made += 1'",
        ),
        ("breakthrough", "5x3", "wipe-out = 'win if not theirs'"),
        ("domineering", "5x5", "full = 'win if count(empty) < 2'"),
    ] {
        assert_eq!(nodes(base, size, ending), nodes(base, size, ""), "{ending}");
    }
}

#[test]
fn a_property_that_fails_names_the_rule() {
    let findings = |change: &str| {
        let text = format!("format = 1\ninherits = 'mnk.toml'\n{change}");
        narrow(compile(&text, false).unwrap()).findings().join("\n")
    };
    let taking =
        findings("[moves]\ntake = 'pick x in theirs & a1; pick y in empty; put(mine, x | y)'");
    assert!(taking.contains("one stone: no, as `take`"), "{taking}");
    let counting = findings("[end]\nmany = 'win if groups(mine) > 2'");
    assert!(counting.contains("fixed cells: no, as `many`"), "{counting}");
}

/// The first player has 2,970 moves, of which only the very last ones win.
#[test]
fn a_node_with_very_many_moves_is_searched_in_parts() {
    let text = "format = 1\n[board]\ngrid = 'squares'\nsize = '5x11'\n[moves]\n\
        open = 'require not occupied; pick a in empty; pick b in empty - a; put(mine, a | b)'\n\
        reply = 'require count(occupied) == 2 and theirs - (j5 | k5); pick c in empty; put(mine, c)'";
    let game = narrow(compile(text, false).unwrap());
    let engine = game.engine(&Resources::new(1 << 20)).unwrap();
    let solver = Solver::with_engine(&game, engine).unwrap();
    let solution = solver.solve(&game.start(), &Monitor::default()).unwrap();
    assert_eq!(solution.bounds.value(), Some(1));
    let name = game.move_name(&game.start(), solution.best_move.unwrap());
    assert!(["j5-k5", "k5-j5"].contains(&name.as_str()), "{name}");
}
