//! Tests of whole games: against the plain interpreter, minimax, the built-in games and known counts.

mod composed;
mod composer;
mod families;
mod faults;
mod fitting;
mod forms;
mod games;
mod native;
mod progress;
mod properties;
mod ranked;
mod reference;

use std::path::Path;

use plyscope_core::{Error, Game, Player, Random, Result};

use self::reference::Reference;
use crate::{AnyWidth, Rulebook, Rules, Settings, Word};

/// Evaluates `$work` with `$game` bound to the game inside an [`AnyWidth`].
macro_rules! any_width {
    ($any:expr, |$game:ident| $work:expr) => {
        match $any {
            $crate::AnyWidth::Narrow($game) => $work,
            $crate::AnyWidth::Medium($game) => $work,
            $crate::AnyWidth::Wide($game) => $work,
        }
    };
}
use any_width;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/rules");

fn read(path: &Path) -> Result<String> {
    std::fs::read_to_string(Path::new(EXAMPLES).join(path))
        .map_err(|error| Error::io("read", path, error))
}

/// A built-in game or an example, as `NAME SIZE KEY=VALUE misere`.
fn open(spec: &str) -> AnyWidth {
    let mut words = spec.split(' ');
    let name = words.next().unwrap();
    let path = Path::new(name).with_extension("toml");
    let rules = Rules::built_in(name)
        .unwrap_or_else(|| Rules::new(&path, &read(&path).unwrap(), &read).unwrap());
    let mut settings = Settings::default();
    for word in words {
        match word.split_once('=') {
            Some((key, value)) => settings.parameters.push((key.into(), Some(value.into()))),
            None if word == "misere" => settings.misere = true,
            None => settings.size = Some(word.into()),
        }
    }
    rules.compile(&settings).unwrap()
}

fn compile(text: &str, misere: bool) -> Result<AnyWidth> {
    Rules::new(Path::new("game.toml"), text, &read)?
        .compile(&Settings { misere, ..Settings::default() })
}

fn narrow(game: AnyWidth) -> Rulebook<u64> {
    let AnyWidth::Narrow(game) = game else { panic!("more than 64 cells") };
    game
}

/// Along a random game, every move's cells and result and the final score are the reference's.
fn assert_matches_reference<B: Word>(game: &Rulebook<B>, seed: u64, plies: usize, case: &str) {
    let model = &game.0.model;
    let reference = Reference { parsed: &model.parsed, board: &model.board };
    let (mut position, mut state, mut random) =
        (game.start(), reference.start(), Random::new(seed));
    for _ in 0..plies {
        let text = reference.text(&state);
        assert_eq!(game.position_text(&position).unwrap(), text, "{case}");
        assert_eq!(game.parse_position(&text).unwrap(), position, "{case}");
        let turn = reference.turn(&state);
        assert_eq!(
            Option::from_iter(
                (0..game.players()).map(|at| game.payoff(&position, Player(at as u8)))
            ),
            turn.as_ref().err().map(|all| Vec::from_iter(all.iter().map(|own| own * game.0.sign))),
            "{case}\nat {text}"
        );
        let states = turn.unwrap_or_default();
        // Which of the ways to one result is kept is not laid down.
        let shown =
            |places: Vec<usize>| if model.parsed.least.is_some() { Vec::new() } else { places };
        let drawn_at = |&cell: &usize| game.drawn_at(&position, cell);
        let mut expected: Vec<_> = states
            .iter()
            .map(|next| (shown(next.picks.iter().map(drawn_at).collect()), reference.text(next)))
            .zip(&states)
            .collect();
        let describe = |legal| {
            let next = game.play(&position, legal);
            (
                (
                    shown(game.move_view(&position, legal).places),
                    game.position_text(&next).unwrap(),
                ),
                next,
            )
        };
        assert_eq!(game.count_sequences(&position, 1), states.len() as u64, "{case}\nat {text}");
        let mut found: Vec<_> = game.legal_moves(&position).into_iter().map(describe).collect();
        expected.sort_by(|a, b| a.0.cmp(&b.0));
        found.sort();
        assert_eq!(
            Vec::from_iter(found.iter().map(|f| &f.0)),
            Vec::from_iter(expected.iter().map(|e| &e.0)),
            "{case}\nat {text}"
        );
        if found.is_empty() {
            return;
        }
        let drawn = game.playout(&position, 1, &mut random).0;
        let chosen = found
            .iter()
            .position(|(_, next)| *next == drawn)
            .expect("a playout plays a legal move");
        (position, state) = (drawn, expected[chosen].1.clone());
    }
}
