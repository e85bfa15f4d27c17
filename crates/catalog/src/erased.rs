//! [`Game`] and [`Engine`] with the position's type taken out, so that they can be trait objects.

use std::any::Any;

use plyscope_core::view::{MoveView, View};
use plyscope_core::{Game, Monitor, Move, Player, Random, Result, Score};
use plyscope_play::Cursor;
use plyscope_solvers::{Bounds, Engine};

use crate::{AnyGame, AnyPosition};

pub(crate) struct ErasedGame<G>(pub(crate) G);

/// Each method of [`Game`] is listed once, with what it does on the `game` inside. From the list
/// come the trait object's methods, and those by which [`AnyGame`] calls them.
macro_rules! erase {
    (
        $game:ident: $inner:ident;
        $(fn $name:ident($($argument:ident: $kind:ty),*) -> $result:ty = $body:expr;)*
        $(visit $visitor:ident($($extra:ident: $extra_kind:ty),*) -> $item:ty;)*
    ) => {
        pub(crate) trait Rules: Typed + Send + Sync {
            $(fn $name(&self, $($argument: $kind),*) -> $result;)*
            $(fn $visitor(&self, at: &AnyPosition, $($extra: $extra_kind,)* visit: &mut dyn FnMut($item));)*
        }

        impl<$inner: Game> Rules for ErasedGame<$inner> {
            $(fn $name(&self, $($argument: $kind),*) -> $result {
                let $game = &self.0;
                $body
            })*
            $(fn $visitor(&self, at: &AnyPosition, $($extra: $extra_kind,)* visit: &mut dyn FnMut($item)) {
                self.0.$visitor(at.get(), $($extra,)* visit);
            })*
        }

        impl Game for AnyGame {
            type Position = AnyPosition;

            $(fn $name(&self, $($argument: $kind),*) -> $result {
                self.rules.$name($($argument),*)
            })*
            $(fn $visitor(&self, at: &AnyPosition, $($extra: $extra_kind,)* mut visit: impl FnMut($item)) {
                self.rules.$visitor(at, $($extra,)* &mut visit);
            })*
        }
    };
}

erase! {
    game: G;
    fn name() -> String = game.name();
    fn start() -> AnyPosition = AnyPosition::new(game.start());
    fn max_score() -> Score = game.max_score();
    fn players() -> usize = game.players();
    fn prepare(monitor: &Monitor) -> Result<()> = game.prepare(monitor);
    fn to_move(at: &AnyPosition) -> Player = game.to_move(at.get());
    fn play(at: &AnyPosition, legal: Move) -> AnyPosition = AnyPosition::new(game.play(at.get(), legal));
    fn score(at: &AnyPosition) -> Option<Score> = game.score(at.get());
    fn payoff(at: &AnyPosition, player: Player) -> Option<Score> = game.payoff(at.get(), player);
    fn standing(at: &AnyPosition) -> Option<Score> = game.standing(at.get());
    fn surplus(at: &AnyPosition) -> Option<Score> = game.surplus(at.get());
    fn ending(at: &AnyPosition) -> &'static str = game.ending(at.get());
    fn repetition_key(at: &AnyPosition) -> Option<u64> = game.repetition_key(at.get());
    fn tally_names() -> Vec<&'static str> = game.tally_names();
    fn canonical(at: &AnyPosition) -> AnyPosition = AnyPosition::new(game.canonical(at.get()));
    fn move_name(at: &AnyPosition, legal: Move) -> String = game.move_name(at.get(), legal);
    fn parse_move(at: &AnyPosition, text: &str) -> Result<Move> = game.parse_move(at.get(), text);
    fn position_text(at: &AnyPosition) -> Option<String> = game.position_text(at.get());
    fn parse_position(text: &str) -> Result<AnyPosition> = game.parse_position(text).map(AnyPosition::new);
    fn view(at: &AnyPosition) -> View = game.view(at.get());
    fn move_place(at: &AnyPosition, legal: Move) -> Option<usize> = game.move_place(at.get(), legal);
    fn move_view(at: &AnyPosition, legal: Move) -> MoveView = game.move_view(at.get(), legal);
    fn count_sequences(at: &AnyPosition, depth: u32) -> u64 = game.count_sequences(at.get(), depth);
    fn heap_bytes(at: &AnyPosition) -> usize = {
        // An `Arc` has two counters, and the allocator its own header.
        size_of::<(G::Position, [usize; 4])>() + game.heap_bytes(at.get())
    };
    fn adjudicate(positions: &[AnyPosition], moves: &[Move]) -> Option<Score> = {
        let own: Vec<_> = positions.iter().map(|at| at.get::<G::Position>().clone()).collect();
        game.adjudicate(&own, moves)
    };
    fn playout(from: &AnyPosition, limit: usize, random: &mut Random) -> (AnyPosition, usize) = {
        let (end, plies) = game.playout(from.get(), limit, random);
        (AnyPosition::new(end), plies)
    };
    visit moves() -> Move;
    visit features() -> u32;
    visit perft_moves() -> Move;
    visit rules_applied(legal: Move) -> &'static str;
}

/// What else needs the game's own type.
pub(crate) trait Typed {
    fn cursor(&self, start: &AnyPosition, moves: &[Move]) -> Box<dyn Cursor>;
    fn position_of(&self, line: &dyn Cursor) -> AnyPosition;
}

impl<G: Game> Typed for ErasedGame<G> {
    fn cursor(&self, start: &AnyPosition, moves: &[Move]) -> Box<dyn Cursor> {
        plyscope_play::cursor(&self.0, start.get::<G::Position>().clone(), moves)
    }

    fn position_of(&self, line: &dyn Cursor) -> AnyPosition {
        let position = line.position().downcast_ref::<G::Position>();
        AnyPosition::new(position.expect("a line is used only with the game that made it").clone())
    }
}

pub(crate) struct ErasedEngine<P>(pub(crate) Box<dyn Engine<P>>);

impl<P: Any> Engine<AnyPosition> for ErasedEngine<P> {
    fn test(&self, position: &AnyPosition, threshold: Score, monitor: &Monitor) -> Result<Score> {
        self.0.test(position.get(), threshold, monitor)
    }

    fn known(&self, position: &AnyPosition) -> Bounds {
        self.0.known(position.get())
    }

    fn value(&self, position: &AnyPosition, monitor: &Monitor) -> Option<Score> {
        self.0.value(position.get(), monitor)
    }

    fn guess(&self, position: &AnyPosition, monitor: &Monitor) -> Score {
        self.0.guess(position.get(), monitor)
    }

    fn candidates(
        &self,
        position: &AnyPosition,
        value: Score,
        monitor: &Monitor,
    ) -> Result<Vec<Move>> {
        self.0.candidates(position.get(), value, monitor)
    }

    fn wins_within(
        &self,
        position: &AnyPosition,
        mover_wins: bool,
        plies: u32,
        monitor: &Monitor,
    ) -> Option<Result<bool>> {
        self.0.wins_within(position.get(), mover_wins, plies, monitor)
    }
}
