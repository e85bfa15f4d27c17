use plyscope_core::{Game, Misere, Monitor, Move, Player, Result, Score};
use plyscope_rules::hex::Hex;
use plyscope_rules::kalah::{Kalah, Rule};
use plyscope_rules::mnk::Mnk;
use plyscope_rules::othello::{Empties, Othello};
use plyscope_rules::voronoi::{Edge, Graph, Voronoi};

use crate::{Claim, Proof, prove};

fn reaching<G: Game>(game: &G, position: &G::Position, goal: Score) -> Option<Move> {
    let reaches = |position: &G::Position, goal| match game.score(position) {
        Some(score) => score >= goal,
        None => reaching(game, position, goal).is_some(),
    };
    game.legal_moves(position).into_iter().find(|&legal| {
        let child = game.play(position, legal);
        let same_mover = game.to_move(&child) == game.to_move(position);
        if same_mover { reaches(&child, goal) } else { !reaches(&child, 1 - goal) }
    })
}

fn write<G: Game>(game: &G, claim: &Claim) -> Result<String> {
    prove(
        game,
        claim,
        |position, goal| Ok(reaching(game, position, goal)),
        1 << 30,
        &Monitor::default(),
    )
}

fn proof_of<G: Game>(game: &G, value: Score) -> String {
    write(game, &Claim::new(game.name(), value)).unwrap()
}

fn check<G: Game>(game: &G, text: &str) -> Result<usize> {
    Proof::parse(text)?.check(game, None, &Monitor::default())
}

fn rejection<G: Game>(game: &G, text: &str) -> String {
    check(game, text).unwrap_err().to_string()
}

/// Of the values in `values`, exactly one can be proven, and its proof holds for no other.
fn only_value<G: Game>(game: &G, values: std::ops::RangeInclusive<Score>) -> Score {
    let proven = |value| Some((value, write(game, &Claim::new(game.name(), value)).ok()?));
    let proofs: Vec<_> = values.clone().filter_map(proven).collect();
    let [(value, text)] = &proofs[..] else { panic!("{} values were proven", proofs.len()) };
    for other in values.chain([Score::MIN, Score::MAX]) {
        let changed = text.replace(&format!("value {value}\n"), &format!("value {other}\n"));
        assert_eq!(check(game, &changed).is_ok(), other == *value, "{} as {other}", game.name());
    }
    *value
}

#[test]
fn the_value_is_proven_and_no_other_claim_holds() {
    let tic_tac_toe = Mnk::<u64>::new(3, 3, 3).unwrap();
    let hex = Hex::<u64>::new(3, 3).unwrap().without_centre().unwrap();
    let othello = Othello::new(4, 4, Empties::Ignored).unwrap();
    assert_eq!(only_value(&tic_tac_toe, -2..=2), 0);
    assert_eq!(only_value(&Misere(tic_tac_toe), -2..=2), 0);
    assert_eq!(only_value(&hex, -2..=2), 1);
    assert_eq!(only_value(&Misere(hex), -2..=2), -1);
    assert_eq!(only_value(&othello, -10..=-6), -8);
    assert_eq!(only_value(&Misere(othello), 1..=5), 3);
    only_value(&Kalah::new(3, 2, Rule::CaptureEmpty).unwrap(), -12..=12);
    only_value(&Kalah::new(2, 2, Rule::Simple).unwrap(), -8..=8);
}

#[test]
fn no_line_can_be_left_out_and_no_end_cut_off() {
    let game = Hex::<u64>::new(3, 3).unwrap().without_centre().unwrap();
    let text = proof_of(&game, 1);
    let lines: Vec<&str> = text.lines().collect();
    for left_out in 0..lines.len() {
        let rest = [&lines[..left_out], &lines[left_out + 1..]].concat();
        assert!(check(&game, &rest.join("\n")).is_err(), "without {}", lines[left_out]);
    }
    for length in 0..text.trim_end().len() {
        assert!(check(&game, &text[..length]).is_err());
    }
}

#[test]
fn a_rejection_names_its_cause() {
    let game = Mnk::<u64>::new(1, 3, 2).unwrap();
    let text = proof_of(&game, 1);
    assert!(text.ends_with("value 1\nat-least\n0 b1 a1 c1\n1 c1 a1\nat-most\nend\n"), "{text}");
    for (from, to, cause) in [
        ("1 c1 a1\n", "", "after b1, the reply `c1` is missing"),
        ("1 c1 a1", "1 c1", "after b1 c1, the move for X is missing"),
        ("1 c1 a1", "1 c1 b1", "line 6: move 2 of the list: `b1` is illegal"),
        ("1 c1 a1", "7 c1 a1", "line 6: this keeps 7 plies"),
        ("1 c1 a1", "1", "line 6: the branch has no move"),
        ("0 b1 a1 c1\n1 c1 a1", "0 a1 b1 c1", "after a1 b1 c1, X scores 0, but the claim needs 1"),
        ("value 1", "value 0", "at-most 0: at the start, the reply `a1` is missing"),
        ("value 1", "value 1\nvalue 0", "line 4: `value` is given twice"),
        ("value 1", "inputs 12ab\nvalue 1", "other input files"),
        ("end\n", "", "cut off"),
        ("end\n", "end\n0 a1", "line 9: there is text after"),
        ("proof 1", "proof 4", "version `4`"),
    ] {
        let message = rejection(&game, &text.replace(from, to));
        assert!(message.contains(cause), "{message}");
    }
    let retyped = format!("# checked by hand\n{}", text.to_uppercase().replace('\n', " \r\n\n"));
    assert_eq!(check(&game, &retyped).unwrap(), 4);
}

#[test]
fn a_claim_may_start_anywhere_and_moves_may_have_any_name() {
    let names = ["New York", "a,b", "say \"hi\"", "#1", "end"].map(String::from).to_vec();
    let edges = (0..4).map(|from| Edge { from, to: from + 1, length: 1 }).collect();
    let game = Voronoi::new(Graph::named("graph=towns.csv", names, edges).unwrap(), 2).unwrap();
    only_value(&game, -5..=5);

    let game = Mnk::<u64>::new(3, 3, 3).unwrap();
    for (moves, value) in [("a2", 1), ("a2 b1 b2 c1", -1)] {
        let mut claim = Claim::new(game.name(), value);
        (claim.position, claim.moves) = (Some("X-------- O".into()), Some(moves.into()));
        let text = write(&game, &claim).unwrap();
        assert_eq!(Proof::parse(&text).unwrap().claim(), &claim);
        assert!(check(&game, &text).is_ok());
        assert!(check(&game, &text.replace("X-------- O", "-------X- O")).is_err());
    }
}

#[test]
fn a_proof_keeps_within_its_memory() {
    let game = Mnk::<u64>::new(3, 3, 3).unwrap();
    let within = |memory| {
        let solver = |position: &_, goal| Ok(reaching(&game, position, goal));
        prove(&game, &Claim::new(game.name(), 0), solver, memory, &Monitor::default())
    };
    assert!(within(2000).unwrap_err().to_string().contains("MiB of memory"));
    assert_eq!(within(100_000).unwrap(), proof_of(&game, 0));
}

/// The players move a token between two cells. The first may instead take it from cell 1, and win.
#[derive(Clone)]
struct Shuttle {
    start: u8,
}

impl Game for Shuttle {
    /// Twice the cell, plus the player to move; 5 once it is taken.
    type Position = u8;

    fn name(&self) -> String {
        "shuttle".into()
    }

    fn start(&self) -> u8 {
        self.start
    }

    fn to_move(&self, position: &u8) -> Player {
        Player(position % 2)
    }

    fn moves(&self, position: &u8, visit: impl FnMut(Move)) {
        (0..[1, 1, 2, 1, 0, 0][usize::from(*position)]).map(Move).for_each(visit);
    }

    fn play(&self, position: &u8, legal: Move) -> u8 {
        if legal == Move(0) { position ^ 3 } else { 5 }
    }

    fn score(&self, position: &u8) -> Option<Score> {
        (*position == 5).then_some(-1)
    }

    fn move_name(&self, _: &u8, legal: Move) -> String {
        ["push", "take"][legal.0 as usize].into()
    }
}

#[test]
fn a_cycle_proves_a_draw_where_that_is_allowed_and_never_a_win() {
    let holds = |start, value, [at_least, at_most]: [&str; 2], endless_draws| {
        let text = format!(
            "plyscope-proof 1\ngame shuttle\nvalue {value}\nat-least\n{at_least}\nat-most\n{at_most}\nend"
        );
        let proof = Proof::parse(&text).unwrap();
        let proof = if endless_draws { proof.with_endless_draws() } else { proof };
        proof.check(&Shuttle { start }, None, &Monitor::default()).is_ok()
    };
    assert!(holds(0, 0, ["0 push", "0 push push"], true));
    assert!(!holds(0, 0, ["0 push", "0 push push"], false));
    assert!(!holds(0, 0, ["0 push", "0 push"], true));
    assert!(!holds(0, 1, ["0 push push", ""], true));
    assert!(!holds(2, 0, ["0 push", "0 push push"], true));
    // The writer passes over the move back, though its result has been seen.
    let (game, claim) = (Shuttle { start: 1 }, Claim::new("shuttle".into(), -1));
    let text = prove(&game, &claim, |_, _| Ok(Some(Move(1))), 1 << 20, &Monitor::default());
    assert!(check(&game, &text.unwrap()).is_ok());
}
