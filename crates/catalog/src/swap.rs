//! The swap rule on any game. It wraps the [`AnyGame`], so nothing is compiled again for each game.

use std::sync::Arc;

use plyscope_core::{Line, Result, Swap, SwapPosition};
use plyscope_play::{Agent, Cursor, Decision, Players, Strategy, Turn};
use plyscope_solvers::swap_engine;
use rand::RngExt;

use crate::{AnyGame, AnyPosition};

impl AnyGame {
    /// [`Swap`] of the game, with its solver and its players.
    pub fn with_swap(&self) -> Result<Self> {
        let (game, inner) = (Swap::new(self.clone())?, self.clone());
        let swapped = if self.is_solvable() {
            // The swapped game counts the game's own tables, so the game inside must not again.
            let inner = inner.changed(|abilities| abilities.prepared_bytes = 0);
            Self::with_engine(game.clone(), move |root, resources, monitor| {
                swap_engine(inner.solver(&root.inner, resources, monitor)?)
            })
        } else {
            Self::new(game.clone())
        };
        let swapped = match &self.abilities.retrograde {
            Some(own) => swapped.with_retrograde(Swap::new(own.game.clone())?),
            None => swapped,
        };
        let swapped =
            swapped.changed(|abilities| abilities.prepared_bytes = self.abilities.prepared_bytes);
        Ok(swapped.with_players(players(game)).with_provenance(self.provenance().clone()))
    }
}

/// The game's players. One that knows the game's own positions is shown the position inside.
fn players(game: Swap<AnyGame>) -> Players {
    let own = game.inner().own_players().clone();
    let (mut players, counted) = (own.clone(), game.clone());
    players.count_moves = own.count_moves.clone().map(|count| {
        Arc::new(move |line: &dyn Cursor| {
            let swaps = u64::from(counted.swap_move(position(line)).is_some());
            let (paths, safe) = count(&*inner_line(&counted, line));
            (paths + swaps, safe + swaps)
        }) as _
    });
    players.with(move |strategy| {
        Some(match strategy {
            Strategy::Material(_) => own.agent(strategy).map(|agent| inside(game.clone(), agent)),
            _ => Players::default().agent(strategy),
        })
    })
}

/// It swaps when behind by the running score, and tosses a coin when level.
fn inside(game: Swap<AnyGame>, mut agent: Box<dyn Agent>) -> Box<dyn Agent> {
    Box::new(move |turn: Turn<'_>| {
        let swap = game.swap_move(position(turn.line));
        let mut wants_to = || match turn.line.standing().unwrap_or(0) {
            0 => turn.random.random(),
            standing => standing < 0,
        };
        if swap.is_some() && wants_to() {
            return Ok(Decision { chosen: swap, ..Decision::default() });
        }
        // The swap is the last of the legal moves.
        let moves = &turn.moves[..turn.moves.len() - usize::from(swap.is_some())];
        let line = &mut *inner_line(&game, turn.line);
        agent.choose(Turn { line, moves, random: turn.random, monitor: turn.monitor })
    })
}

fn position(line: &dyn Cursor) -> &SwapPosition<AnyPosition> {
    line.position().downcast_ref().expect("a game's players play only that game")
}

fn inner_line(game: &Swap<AnyGame>, line: &dyn Cursor) -> Box<dyn Cursor> {
    game.inner().cursor(&Line::new(position(line).inner.clone()))
}

#[cfg(test)]
mod tests {
    use plyscope_core::{Game, Monitor, conformance, minimax};
    use plyscope_play::Settings;
    use plyscope_solvers::Resources;

    use super::*;
    use crate::open;

    #[test]
    fn each_games_own_engine_gives_the_value_of_minimax() {
        let (resources, monitor) = (Resources::new(1 << 20), Monitor::default());
        for spec in [
            "mnk:2x3,k=2,swap",
            "kalah:3x1,misere,swap",
            "voronoi:2x3,rounds=2,swap",
            "hex:2x3,swap",
            "hex:3x2,misere,swap",
        ] {
            let game = open(spec).unwrap();
            conformance::check(&game, 5).unwrap();
            assert_eq!(open(&game.name()).unwrap().name(), game.name());
            let solver = game.solver(&game.start(), &resources, &monitor).unwrap();
            let value = solver.value(&game.start(), &monitor).unwrap();
            assert_eq!(value, minimax(&game, &game.start()), "{spec}");
        }
    }

    #[test]
    fn square_hex_keeps_its_mirror_and_three_players_are_refused() {
        let game = open("hex:2x2,swap").unwrap();
        let line = plyscope_core::play_moves(&game, game.start(), "b1 swap").unwrap();
        assert_eq!(game.position_text(line.last()).unwrap(), "--O- X");
        assert!(
            open("voronoi:3x3,players=3,swap").unwrap_err().to_string().contains("two players")
        );
    }

    #[test]
    fn the_shogi_player_plays_on_after_a_swap() {
        let mut settings = Settings::new(Strategy::Depth(1), 1);
        settings.max_plies = 4;
        let [plain, swapped] = ["heian", "heian:swap"].map(|spec| {
            open(spec)
                .unwrap()
                .self_play(&settings)
                .unwrap()
                .play(0..12, &Monitor::default())
                .unwrap()
        });
        assert_eq!(plain.run().player, swapped.run().player);
        let swaps = swapped.summary().rules.into_iter().find(|rule| rule.name == "swap");
        assert!((1..12).contains(&swaps.unwrap().count));
    }
}
