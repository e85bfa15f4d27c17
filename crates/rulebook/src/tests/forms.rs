//! The searches that need no program, and rules that only nearly allow them, against minimax.

use std::ops::RangeInclusive;

use plyscope_core::{Game, Random};

use super::composed::search;
use super::properties::{assert_knowledge_is_sound, near_end, seeds};
use super::{assert_matches_reference, compile, narrow, open};

/// A built-in game, its sizes, changes that keep its form, and changes that break it.
type Family = (
    &'static str,
    &'static str,
    [&'static str; 3],
    &'static [&'static str],
    &'static [&'static str],
);

const FAMILIES: [Family; 4] = [
    (
        "mnk.toml",
        "freely",
        ["3x3", "3x4", "2x6"],
        &[
            "",
            "[end]\nline = 'win if line(mine, by_side(3, 2))'",
            "[end]\ncorner = 'win if mine & a1'",
            "[end]\nshort = 'lose if line(mine, 2, vertical)'",
            "[end]\nline = 'lose if line(mine, 3)'",
            "[end]\nno-move = 'lose'",
            "[end]\nline = 'win if shape(mine, a1 | b1 | a2)'",
        ],
        &[
            "[moves]\nplace = 'pick x in empty - by_side(b2, none); put(mine, x)'",
            "[moves]\nplace = 'pick x in empty; put(mine, x); flip(step(x, right))'",
            "[moves]\nplace = 'pick x in empty; put(mine, x); if x & a1 { again }'",
        ],
    ),
    (
        "connect-four",
        "stacks",
        ["4x4", "5x4", "3x6"],
        &[
            "",
            "[moves]\ndrop = 'pick x in empty - step(empty, down); put(mine, x)'",
            "[end]\ncorner = 'lose if mine & a1'",
            "[end]\nline = 'lose if line(mine, 3)'",
            "[end]\nline = 'win if line(mine, 3, orthogonal)'",
            "[end]\nno-move = 'lose'",
            "[parameters]\nk = 3",
            "[parameters]\nk = 5",
            "[moves]\ndrop = 'pick x in empty; require not step(x, down) & empty; put(mine, x)'",
        ],
        &[
            "[end]\nline = 'win if line(theirs, 3)'",
            "[moves]\ndrop = 'pick x in empty - step(empty, up); put(theirs, x)'",
        ],
    ),
    (
        "domineering",
        "tiles",
        ["5x5", "4x6", "3x7"],
        &[
            "",
            "[end]\nno-move = 'win'",
            "[moves]\nlay = 'pick a in empty; pick b in step(a, by_side(down, down_right)) & empty; put(mine, a | b)'",
            "[moves]\nlay = 'pick a in empty; pick b in step(a, by_side(dir(0, 2), right)) & empty; put(mine, a | b)'",
            "[moves]\nlay = 'pick a in empty; pick b in step(a, right) & empty - by_side(b2, c1); put(mine, a | b)'",
            "[moves]\nlay = 'pick a in empty; pick d in down | right; pick b in step(a, d) & empty; pick c in step(b, d) & empty; put(mine, a | b | c)'",
        ],
        &[
            "[end]\nno-move = 'draw'",
            "[end]\ncorner = 'win if mine & a1'",
            "[moves]\nlay = 'pick a in empty; pick b in step(a, right) - mine; put(mine, a | b)'",
            "[moves]\nlay = 'pick a in empty; pick b in step(a, right) & empty; put(mine, a)'",
        ],
    ),
    (
        "breakthrough",
        "races",
        ["5x2", "5x3", "4x4"],
        &[
            "",
            "[moves]\nadvance = 'pick a in mine; pick b in step(a, forward) & empty | step(a, forward_diagonal) & theirs; move(a, b)'",
            "[moves]\nadvance = 'pick a in mine; pick b in step(a, dir(by_side(2, -2), 1) | forward) - mine; move(a, b)'",
            "[end]\nfar-row = 'win if mine & edge(forward) & column(1)'",
            "[end]\nwipe-out = 'win if not theirs'",
            "[end]\nwipe-out = 'win if count(theirs) == 0'",
            "[end]\ntwo = 'lose if count(mine & edge(forward)) > 1'",
        ],
        &[
            "[end]\nno-move = 'draw'",
            "[end]\nfar-row = 'win if theirs & edge(backward)'",
            "[moves]\nadvance = 'pick a in mine; pick b in step(a, forward | forward_diagonal); move(a, b)'",
            "[turn]\nforced-pass = true",
            "[end]\nfar-row = ''",
            "[end]\nwipe-out = 'lose if not theirs'",
            "[end]\nwipe-out = 'win if count(theirs) < 2'",
        ],
    ),
];

#[test]
fn a_form_is_taken_only_where_it_holds_and_then_agrees_with_minimax() {
    for (base, form, sizes, keeping, breaking) in FAMILIES {
        for (index, change) in keeping.iter().chain(breaking).enumerate() {
            for (seed, size) in seeds(3).zip(sizes.iter().cycle()) {
                let text =
                    format!("format = 1\ninherits = '{base}'\n[board]\nsize = '{size}'\n{change}");
                for misere in [false, true] {
                    let game = narrow(compile(&text, misere).unwrap());
                    let has_form = index < keeping.len();
                    assert_eq!(search(&game).contains(form), has_form, "{text}");
                    if has_form {
                        assert_knowledge_is_sound(&game, &near_end(&game, seed, 9), &text);
                        assert_matches_reference(&game, seed, 30, &text);
                    }
                }
            }
        }
    }
}

/// Draws the parts of a file.
pub(super) struct Dice(pub(super) Random);

impl Dice {
    pub(super) fn among(&mut self, choices: RangeInclusive<i32>) -> i32 {
        *choices.start() + self.0.below(choices.count()) as i32
    }

    pub(super) fn one_of(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.0.below(choices.len())]
    }

    /// Up to two ways that lead forward, for each side its own.
    fn ways(&mut self) -> String {
        let [first, second] = [1, -1].map(|sign| {
            let mut way = || {
                let far = 1 + self.among(0..=3) / 3;
                format!("dir({}, {})", sign * far, self.among(-1..=1))
            };
            format!("{} | {}", way(), way())
        });
        format!("by_side({first}, {second})")
    }

    fn board(&mut self) -> String {
        let (rows, columns) = (self.among(4..=6), self.among(3..=5));
        let grid = self.one_of(&["squares", "squares", "hexagons"]);
        let cells = self.one_of(&["board", "board", "~c2", "~(b3 | c1)"]);
        format!("[board]\ngrid = '{grid}'\nsize = '{rows}x{columns}'\ncells = '{cells}'\n")
    }

    fn lines(&mut self) -> String {
        let goal = self.one_of(&[
            "line(mine, 3)",
            "line(mine, 4)",
            "line(mine, 3, orthogonal)",
            "shape(mine, a1 | a2 | b2)",
            "shape(mine, a1 | b1 | a2 | b2)",
        ]);
        format!("inherits = 'mnk.toml'\n{}[end]\nline = 'win if {goal}'", self.board())
    }

    /// The last size fills a word.
    fn stacks(&mut self) -> String {
        let size = match self.among(0..=7) {
            0 => self.one_of(&["2x9", "9x1", "6x7", "7x8"]).into(),
            _ => format!("{}x{}", self.among(3..=6), self.among(4..=6)),
        };
        let k = self.among(3..=4 + i32::from(size.contains(['5', '6'])));
        format!("inherits = 'connect-four'\n[board]\nsize = '{size}'\n[parameters]\nk = {k}")
    }

    fn tiles(&mut self) -> String {
        let ways = ["down", "right", "down", "right", "down_left", "dir(0, 2)", "down | right"];
        let (first, second) = (self.one_of(&ways), self.one_of(&ways));
        let third = self.one_of(&["", "", "", "pick c in step(b, down) & empty; put(theirs, c)"]);
        format!(
            "{}[end]\nno-move = '{}'\n[moves]\nlay = 'pick a in empty; \
             pick b in step(a, by_side({first}, {second})) & empty; put(mine, a | b); {third}'",
            self.board(),
            self.one_of(&["lose", "lose", "lose", "win"]),
        )
    }

    fn races(&mut self) -> String {
        format!(
            "{}setup = 'put(first, row(1) | a2); put(second, row(rows) | cell(rows - 1, 1))'\n\
             [end]\ngoal = 'win if mine & {}'\n[moves]\ngo = 'pick a in mine; pick b in \
             step(a, {}) & empty | step(a, {}) & theirs | step(a, {}) - mine; move(a, b)'",
            self.board(),
            self.one_of(&["edge(forward)", "edge(forward) - column(1)", "by_side(row(4), b1)"]),
            self.ways(),
            self.ways(),
            self.ways(),
        )
    }
}

#[test]
fn random_rules_of_each_form_agree_with_minimax() {
    let writers: [fn(&mut Dice) -> String; 4] =
        [Dice::lines, Dice::stacks, Dice::tiles, Dice::races];
    for ((_, form, ..), write) in FAMILIES.into_iter().zip(writers) {
        let (mut formed, mut foreseen) = (0, 0);
        for seed in seeds(100) {
            let text = format!("format = 1\n{}", write(&mut Dice(Random::new(seed))));
            let game = narrow(compile(&text, seed % 4 == 0).expect(&text));
            formed += usize::from(search(&game).contains(form));
            assert_matches_reference(&game, seed, 8, &text);
            for plies_left in [4, 7, 12] {
                let root = near_end(&game, seed + plies_left as u64, plies_left);
                foreseen += assert_knowledge_is_sound(&game, &root, &text);
            }
        }
        // A race's knowledge lies in the moves that it leaves out, and not in bounds.
        assert!(
            formed >= 90 && (foreseen > 1000 || form == "races"),
            "{form}: {formed}, {foreseen}"
        );
    }
}

/// Stones may float, and either player may have won already, in an extra turn or not.
#[test]
fn typed_positions_that_play_cannot_reach_have_their_true_values() {
    for (spec, marks) in [
        ("mnk 3x3", "XO-"),
        ("connect-four 3x3 k=3", "XO--"),
        ("connect-four 2x5 k=3", "XO--"),
        ("breakthrough 4x2", "XO---"),
        ("domineering 4x4", "XO------"),
    ] {
        let game = narrow(open(spec));
        let (cells, mut random) = (game.view(&game.start()).places.len(), Random::new(1));
        for _ in seeds(200) {
            let text: String = (0..cells)
                .map(|_| char::from(marks.as_bytes()[random.below(marks.len())]))
                .collect();
            let turn = ["X", "O", "X extra_turn=1", "O extra_turn=1"][random.below(4)];
            assert_knowledge_is_sound(&game, &game.parse_position(&(text + turn)).unwrap(), spec);
        }
    }
}

#[test]
fn a_long_playout_ends_where_single_moves_do() {
    for spec in ["connect-four", "breakthrough", "othello"] {
        let game = narrow(open(spec));
        for seed in 0..20 {
            let (mut position, mut plies, mut random) = (game.start(), 0, Random::new(seed));
            while let (next, 1) = game.playout(&position, 1, &mut random) {
                (position, plies) = (next, plies + 1);
            }
            assert!(game.score(&position).is_some());
            assert_eq!(
                game.playout(&game.start(), 1000, &mut Random::new(seed)),
                (position, plies)
            );
        }
    }
}
