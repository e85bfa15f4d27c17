//! Properties in every combination, near misses included, against minimax.

use std::collections::BTreeMap;

use plyscope_core::{Game, Monitor, Random};
use plyscope_solvers::{Resources, Solver};

use super::forms::Dice;
use super::properties::{assert_knowledge_is_sound, near_end, seeds};
use super::{any_width, compile, narrow};
use crate::{Rulebook, Word};

/// What `check` says of the search.
pub(super) fn search<B: Word>(game: &Rulebook<B>) -> String {
    game.properties_found().pop().unwrap()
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
fn an_ending_that_changes_no_value_costs_no_node() {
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
