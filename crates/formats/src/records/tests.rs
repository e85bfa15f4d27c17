use plyscope_core::conformance::random_line;
use plyscope_core::grid::Grid;
use plyscope_core::view::View;
use plyscope_core::{Move, Player, Score};
use plyscope_rules::hex::Hex;
use plyscope_rules::kalah::{Kalah, Rule};
use plyscope_rules::othello::{Empties, Othello};

use super::*;
use crate::positions;

fn othello() -> Othello {
    Othello::new(4, 4, Empties::default()).unwrap()
}

fn hex() -> Hex<u64> {
    Hex::new(3, 3).unwrap()
}

fn saved(bytes: impl AsRef<[u8]>) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

/// Each entry's line, and its position or error.
fn positions(game: &impl Game, bytes: impl AsRef<[u8]>) -> Vec<String> {
    let entries = positions::read(game, saved(bytes).path()).unwrap();
    let show = |index| {
        let text =
            entries.replay(index).map(|entry| game.position_text(entry.play.last()).unwrap());
        format!("{}: {}", entries.line(index), text.unwrap_or_else(|error| error.to_string()))
    };
    (0..entries.count()).map(show).collect()
}

/// Each record's moves and stated result, or its error.
fn games(game: &impl Game, text: &str) -> Vec<String> {
    let records = Records::open(game, game.start(), saved(text).path()).unwrap();
    let show = |index| match records.replay(index) {
        Ok(Record { play, stated }) => {
            let played = play.positions().iter().zip(play.moves());
            let names = played.map(|(from, &legal)| game.move_name(from, legal) + " ");
            format!("{}{stated:?}", names.collect::<String>())
        }
        Err(error) => error.to_string(),
    };
    (0..records.count()).map(show).collect()
}

fn assert_each_has(read: &[String], expected: &[&str]) {
    let fits = read.iter().zip(expected).all(|(read, part)| read.contains(part));
    assert!(fits && read.len() == expected.len(), "{read:#?}");
}

#[test]
fn files_and_options_take_one_position_in_every_spelling() {
    let (game, expected) = (othello(), "-X---XX--XO----- O");
    for text in [
        expected,
        " -x---xx--xo----- o; A1:+2; C1:-4; % a comment",
        "-*---**--*O-----;O;;",
        "-b---bb--bw----- w",
        "\".X../.XX./.XO./....\",\"O\",,",
        "-----OX--XO----- X;b1",
        "-----O*--*O-----,*,B1",
        "position startpos moves b1",
        "position\tstartpos\u{a0}moves,b1",
        "b1",
        "1. B1 # the opening",
        "1.b1 resign",
    ] {
        assert_eq!(positions(&game, text), [format!("1: {expected}")]);
        for (position, moves) in [(Some(text), None), (None, Some(text))] {
            let play = positions::setup(&game, position, moves).unwrap();
            assert_eq!(game.position_text(play.last()).unwrap(), expected);
        }
    }
    let kalah = Kalah::new(2, 2, Rule::default()).unwrap();
    let text = "2,0,1/3,2,0\n\"2;0;1 / 3;2;0\";\n2,0,1/3,2,0;1\n2,0,1/3,2,0 moves 1";
    let after = positions::setup(&kalah, Some("2,0,1/3,2,0"), Some("1")).unwrap();
    let after = kalah.position_text(after.last()).unwrap();
    assert_each_has(&positions(&kalah, text), &["2,0,1/3,2,0", "2,0,1/3,2,0", &after, &after]);
}

#[test]
fn a_transcript_may_write_its_passes_or_not() {
    let (game, mut passes) = (othello(), 0);
    for line in (0..20).map(|seed| random_line(&game, seed, 99)) {
        let played = line.positions().iter().zip(line.moves());
        let names: Vec<String> = played.map(|(from, &legal)| game.move_name(from, legal)).collect();
        passes += names.iter().filter(|name| *name == "pass").count();
        let joined =
            ["pass", "PA", "ps", "--", ""].map(|pass| names.concat().replace("pass", pass));
        for text in joined.into_iter().chain([names.join(", ").to_uppercase()]) {
            assert_eq!(positions::setup(&game, None, Some(&text)).unwrap().moves(), line.moves());
        }
    }
    assert!(passes > 0);
}

#[test]
fn a_bad_line_is_named_with_its_cause() {
    let text = b"My openings\n\n;;\n% none\nb1a1a1\n-X---XX--XO---- O\nb1pa\nb1\xe9\n1.\nb1 # \xe9\nb1,#REF!\n\
                 -X---XX--XO----- O;b1\n2. b1 a1\n-X---XX--XO----- O;a1:jump";
    let expected = [
        "1: neither a position",
        "5: move 3 of the list: `a1` is illegal",
        "6: a position on a 4x4 board is 16 cells",
        "7: move 2 of the list: `pa` is illegal",
        "8: this is not UTF-8",
        "there is no move",
        "10: -X---XX--XO----- O",
        "11: move 2 of the list: `#REF!` is illegal",
        "12: move 1 of the list: `b1` is illegal",
        "13: the moves are not numbered from 1",
        "14: move",
    ];
    assert_each_has(&positions(&othello(), text), &expected);
}

#[test]
fn pgn_gives_main_lines_and_results() {
    let text = "[Event \"a\"]\n[Result \"9-7\"]\n\n1. B1 {a (\nnote} C1!? $2 (1... A1 (A3))\n2.D2 ; b4\n9-7\n\n\
                [Event \"b\"]\n[Event \"c\"]\n1. B1 1/2-1/2\n[Event \"d\"]\n1. B1 { open\n\
                [FEN \"-X---XX--XO----- O\"]\n1... A1 *";
    let expected = ["b1 c1 d2 Some(Decided)", "None", "b1 Some(Drawn)", "not closed", "a1 None"];
    assert_each_has(&games(&othello(), text), &expected);
}

#[test]
fn the_main_line_of_sgf_gives_a_position() {
    for (nodes, expected) in [
        (";B[b1];W[A3]C[a (\\] ;B[c1\\]];B[resign]", "-X----O-- X"),
        (";B[ba](;W[a3](;B[c3])(;B[a1]))(;W[a2])", "-X----O-X O"),
        (";AB[a2][b3]AW[a1]PL[W];AE[b3]", "O--X----- O"),
        (";B[b1];W[swap-sides];W[a1]", "OX------- X"),
        ("AP[HexGui:0.10.GIT];B[b1];W[swap-pieces];W[a1]", "OX------- X"),
        ("AP[HexGui:0.9.GIT];B[b1];W[swap-pieces];B[a1]", "X--O----- O"),
        (";B[b1];W[SWAP];B[a1]", "X--O----- O"),
        (";B[b1];W[swap-pieces]", "---O----- X"),
        ("AP[HexGui:0.10.GIT];B[b1];W[swap-pieces]", "---O----- X"),
        ("AP[HexGui:0.9.GIT];B[b1];W[swap-pieces]", "-X------- O"),
        ("AP[HexGui:1.0.];B[b1];W[swap-pieces]", "-X------- O"),
        (";B[b1];W[pass]", "-X------- X"),
    ] {
        let text = format!("(;FF[4]GM[11]SZ[3]{nodes})");
        assert_eq!(positions(&hex(), text), [format!("1: {expected}")], "{nodes}");
    }
    let wide = Hex::<u64>::new(2, 3).unwrap();
    assert_eq!(positions(&wide, b"(;GM[11]PB[Zo\xeb]SZ[3:2];B[c2])"), ["1: -----X O"]);
    let golem = "(;FF[4]EV[hex.ch.1]SZ[3]SO[https://www.littlegolem.net];W[ba];B[swap];W[aa])";
    assert_eq!(positions(&hex(), golem), ["1: X--O----- O"]);
    assert_eq!(positions(&othello(), "(;GM[2]SZ[4];B[ba])"), ["1: -X---XX--XO----- O"]);
}

#[test]
fn a_game_in_sgf_swaps_as_the_rules_do() {
    let text = "(;GM[11]SZ[3]RE[W+];B[b1];W[swap-pieces];B[c2])(;GM[11]SZ[3];B[b1];W[swap-sides];W[b3];B[resign])\
                (;GM[11]SZ[3];B[b1];B[b2])(;GM[11]SZ[3];B[b1];AE[b1])";
    let faults = ["move 2: `b2` is played out of turn", "in the middle of the game"];
    for (game, moves) in
        [(hex().with_swap().unwrap(), "b1 swap c2 Some(Decided)"), (hex(), "b1 b3 Some(Decided)")]
    {
        assert_each_has(&games(&game, text), &[moves, moves, faults[0], faults[1]]);
    }
}

#[test]
fn a_bad_game_is_named_and_the_others_are_read() {
    let deep = format!("(;GM[11]SZ[3]{})", ";".repeat(50_000));
    let cases = [
        ("My games", "1: `My games` stands outside every game"),
        ("(;GM[1]SZ[3];B[aa])", "not a game of Hex"),
        ("(;GM[11]SZ[5])", "board of 5x5, not 3x3"),
        ("(;GM[11]SZ[3];B[a1];W[a1])", "4: move 2: `a1` holds a stone"),
        ("(;GM[11]SZ[3];B[d1])", "`d1` is not a cell"),
        ("(;GM[11]SZ[3];B a1;W[b2])", "in capitals"),
        ("(;GM[11]SZ[3];b[a1])", "in capitals"),
        ("(;GM[11]SZ[3];B;W[b2])", "no value"),
        ("(;GM[11]SZ[3];PL[red])", "PL[red] is not valid"),
        ("(;GM[11]SZ[3];B[a1];W[swap-sides])", "swap has been used"),
        ("(;GM[11]SZ[3];B[a1];W[swap-sides];B[b1])", "both before and after"),
        (&deep, "limit"),
        ("(;GM[11]SZ[3];B[a1])", "13: X-------- O"),
        ("(;GM[11]SZ[3];B[a1", "cut off"),
    ];
    let read = positions(&hex().with_swap().unwrap(), cases.map(|(text, _)| text).join("\n"));
    assert_each_has(&read, &cases.map(|(_, cause)| cause));
}

#[test]
fn formats_that_are_not_read_are_named() {
    let refusal = |file: &Path| positions::read(&othello(), file).err().unwrap().to_string();
    assert!(refusal(Path::new("WTH_2024.wtb")).contains("WTHOR"));
    for (text, format) in [
        ("手合割：平手\n", "KIF"),
        ("V2.2\nPI\n+\n+7776FU", "CSA"),
        ("(;GM[Othello]PC[GGS];)", "GGF"),
        ("\x14\x18\0\0", "binary"),
    ] {
        assert!(refusal(saved(text).path()).contains(format), "{format}");
    }
}

/// Three columns that never fill. A position is the columns played.
#[derive(Clone)]
struct Columns;

impl Game for Columns {
    type Position = String;

    fn name(&self) -> String {
        "columns".into()
    }

    fn start(&self) -> String {
        String::new()
    }

    fn to_move(&self, played: &String) -> Player {
        Player(played.len() as u8 % 2)
    }

    fn moves(&self, _: &String, visit: impl FnMut(Move)) {
        (1..=3).map(Move).for_each(visit);
    }

    fn play(&self, played: &String, legal: Move) -> String {
        format!("{played}{}", legal.0)
    }

    fn score(&self, _: &String) -> Option<Score> {
        None
    }

    fn move_name(&self, _: &String, legal: Move) -> String {
        legal.0.to_string()
    }

    fn view(&self, _: &String) -> View {
        View::squares(Grid { rows: 1, columns: 3 }, |_| None)
    }
}

#[test]
fn columns_may_be_run_together_and_a_score_after_them_is_no_move() {
    for (text, expected) in [
        (
            "223\n2 2 3\n3 1\n243",
            &["2 2 3 None", "2 2 3 None", "3 1 None", "move 2 of the list: `4`"][..],
        ),
        ("323 -2\n3 2\n\"12\",0\n1\t+1", &["3 2 3 None", "3 None", "1 2 None", "1 None"]),
        ("3 2\n1 -1", &["3 None", "1 None"]),
        ("3 2\n1 0", &["3 2 None", "`0` is illegal"]),
        ("223 1\n3 2\n1 2 3", &["2 2 3 None", "`2` could be a move or a score", "1 2 3 None"]),
        ("22 31", &["`22` is illegal"]),
    ] {
        let read = games(&Columns, text);
        assert_each_has(&read, expected);
        assert!(
            read.iter()
                .zip(expected)
                .all(|(read, whole)| read == whole || !whole.ends_with("None"))
        );
    }
    let plies = |position, moves| {
        positions::setup(&Columns, position, moves).map(|play| play.moves().len()).ok()
    };
    assert_eq!([plies(Some("223 1"), None), plies(None, Some("223 -1"))], [Some(3); 2]);
    assert_eq!([plies(None, Some("3 1")), plies(None, Some("223 1"))], [Some(2), None]);
}

#[test]
fn last_words_give_a_result_and_no_points_give_none() {
    for (ending, expected) in [
        ("2. resign 0-1", "Some(Decided)"),
        ("2.resign *", "Some(Decided)"),
        ("draw 0.5-0.5", "Some(Drawn)"),
        ("8-8", "Some(Drawn)"),
        ("0-0", "b1 c1 None"),
        ("00-00", "b1 c1 None"),
        ("resign 1/2-1/2", "both decided and drawn"),
        ("resign d2", "`resign` is illegal"),
    ] {
        for tags in ["", "[Result \"0-0\"]\n"] {
            assert_each_has(&games(&othello(), &format!("{tags}1. b1 c1 {ending}")), &[expected]);
        }
    }
}

#[test]
fn tags_may_share_a_line_with_each_other_and_with_moves() {
    let text = r#"[SetUp "1"] [FEN "-X---XX--XO----- O" ][Result "1-0"]

1... a1 *
[Event "The [\"big\"] one"] [Site "C:\"] 1. b1 1/2-1/2
[Event "Ann "the" Bold"]
1. b1 c1"#;
    assert_eq!(games(&othello(), text), ["a1 Some(Decided)", "b1 Some(Drawn)", "b1 c1 None"]);
}
