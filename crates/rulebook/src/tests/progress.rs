//! The proof that no position recurs, where it follows the pieces cell by cell.

use std::collections::HashMap;

use plyscope_core::{Game, Random};

use super::properties::seeds;
use super::{compile, narrow, read};
use crate::{Position, Rulebook};

fn changed(name: &str, from: &str, to: &str) -> Rulebook<u64> {
    let text = read(name.as_ref()).unwrap();
    assert!(text.contains(from));
    narrow(compile(&text.replace(from, to), false).unwrap())
}

#[test]
fn quarto_and_pentago_do_not_repeat_and_their_near_misses_may() {
    assert!(!changed("pentago.toml", "", "").can_recur());
    assert!(changed("pentago.toml", "turn(quadrant(hub), 1)", "remove(hub)").can_recur());
    assert!(changed("pentago.toml", "to in empty", "to in board").can_recur());
    let quarto = changed("quarto.toml", "", "");
    assert!(!quarto.can_recur());
    assert!(changed("quarto.toml", "gift in occupied - table", "gift in occupied").can_recur());
    assert!(changed("quarto.toml", "draw if not table & empty", "").can_recur());
    assert!(changed("quarto.toml", "win if quarto", "").can_recur());
    assert!(changed("quarto.toml", "put(first.p, f1); ", "").can_recur());
    // With the pool empty and the board not full, the players would pass for ever.
    let refusal = quarto.parse_position(&format!("{} X", "-".repeat(33))).unwrap_err();
    assert!(refusal.to_string().contains("at least 16"), "{refusal}");
}

/// A file whose moves hand pieces on, turn them about, add and take them.
fn compose(seed: u64) -> String {
    let mut random = Random::new(seed);
    let mut choose = |choices: &[&'static str]| choices[random.below(choices.len())];
    let parts = ["row(1)", "row(2)", "a1", "c2", "column(2)", "a1 | b1", "board"];
    let mut statement = || {
        let [a, b, c] = [(); 3].map(|()| choose(&parts));
        let who = choose(&["mine", "occupied", "theirs"]);
        let kept = choose(&[
            "put(theirs, t)",
            "put(theirs, t)",
            "put(mine, t)",
            "put(theirs, t | a1)",
            "",
        ]);
        let text = choose(&[
            "pick x in WHO & (A); pick y in empty & (B); move(x, y)",
            "pick x in WHO & (A); pick y in empty - (A); move(x, y)",
            "if occupied - (A) { pick x in occupied - (A); pick y in empty & (A); move(x, y) }",
            "if occupied & (A) { pick x in WHO & (A); pick y in (B); move(x, y) }",
            "pick x in empty & (C); put(mine, x)",
            "pick x in WHO; remove(x)",
            "m = turn(mine); t = turn(theirs); remove(column(1) | column(2)); put(mine, m); KEPT",
            "push(occupied & (A), right)",
        ]);
        let named = [("WHO", who), ("KEPT", kept), ("A", a), ("B", b), ("C", c)];
        named.into_iter().fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
    };
    let [one, two, three] = [(); 3].map(|()| statement());
    let more = choose(&["", "", "", "; if mine & c1 { again }"]);
    let other = if choose(&["", "", "other"]).is_empty() { "" } else { &three };
    let end =
        choose(&["", "draw if not row(1) & empty", "win if line(mine, 3)", "lose if not theirs"]);
    let turn = choose(&["", "", "forced-pass = true"]);
    format!(
        "format = 1\n[board]\ngrid = 'squares'\nsize = '2x3'\n\
         setup = 'put(first, a2 | b2); put(second, c2)'\n[define]\n\"turn(S)\" = \
         'step(S & a1, right) | step(S & b1, down) | step(S & b2, left) | step(S & a2, up)'\n\
         [moves]\none = '{one}; {two}{more}'\ntwo = '{other}'\n[turn]\n{turn}\n[end]\nend = '{end}'"
    )
}

/// `is_done` holds each position that was entered, and whether it was left.
fn recurs(
    game: &Rulebook<u64>,
    position: Position<u64>,
    is_done: &mut HashMap<Position<u64>, bool>,
) -> bool {
    if let Some(&done) = is_done.get(&position) {
        return !done;
    }
    is_done.insert(position, false);
    let mut moves = game.legal_moves(&position).into_iter();
    let found = moves.any(|legal| recurs(game, game.play(&position, legal), is_done));
    is_done.insert(position, true);
    found
}

#[test]
fn no_position_that_can_be_written_recurs_in_a_game_proved_finite() {
    let mut proved = 0;
    for text in seeds(250).map(compose) {
        let game = narrow(compile(&text, false).expect(&text));
        if game.can_recur() {
            continue;
        }
        proved += 1;
        let mut is_done = HashMap::new();
        for number in 0..2 * 3_usize.pow(6) {
            let cells: String =
                (0..6).map(|cell| ['-', 'X', 'O'][number / 2 / 3_usize.pow(cell) % 3]).collect();
            if let Ok(position) =
                game.parse_position(&format!("{cells} {}", ["X", "O"][number % 2]))
            {
                assert!(!recurs(&game, position, &mut is_done), "{text}\nfrom {cells}");
            }
        }
    }
    assert!(proved > 60, "{proved}");
}
