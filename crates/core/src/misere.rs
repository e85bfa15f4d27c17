//! Misère play as one wrapper over any game.

use crate::view::{MoveView, View};
use crate::{Game, Monitor, Move, Player, Random, Result, Score, Solvable};

/// The same moves as the wrapped game, with every score negated.
#[derive(Clone, Debug)]
pub struct Misere<G>(pub G);

impl<G: Game> Game for Misere<G> {
    type Position = G::Position;

    fn name(&self) -> String {
        crate::notation::with_option(self.0.name(), "misere")
    }

    #[inline]
    fn score(&self, position: &G::Position) -> Option<Score> {
        self.0.score(position).map(|score| -score)
    }

    fn payoff(&self, position: &G::Position, player: Player) -> Option<Score> {
        self.0.payoff(position, player).map(|score| -score)
    }

    #[inline]
    fn standing(&self, position: &G::Position) -> Option<Score> {
        self.0.standing(position).map(|score| -score)
    }

    #[inline]
    fn surplus(&self, position: &G::Position) -> Option<Score> {
        self.0.surplus(position).map(|score| -score)
    }

    fn adjudicate(&self, positions: &[G::Position], moves: &[Move]) -> Option<Score> {
        self.0.adjudicate(positions, moves).map(|score| -score)
    }

    fn repetition_key(&self, position: &G::Position) -> Option<u64> {
        self.0.repetition_key(position)
    }

    #[inline]
    fn features(&self, position: &G::Position, visit: impl FnMut(u32)) {
        self.0.features(position, visit);
    }

    fn tally_names(&self) -> Vec<&'static str> {
        self.0.tally_names()
    }

    fn start(&self) -> G::Position {
        self.0.start()
    }

    #[inline]
    fn to_move(&self, position: &G::Position) -> Player {
        self.0.to_move(position)
    }

    #[inline]
    fn moves(&self, position: &G::Position, visit: impl FnMut(Move)) {
        self.0.moves(position, visit);
    }

    #[inline]
    fn play(&self, position: &G::Position, legal: Move) -> G::Position {
        self.0.play(position, legal)
    }

    fn move_name(&self, position: &G::Position, legal: Move) -> String {
        self.0.move_name(position, legal)
    }

    fn max_score(&self) -> Score {
        self.0.max_score()
    }

    fn players(&self) -> usize {
        self.0.players()
    }

    fn parse_move(&self, position: &G::Position, text: &str) -> Result<Move> {
        self.0.parse_move(position, text)
    }

    fn position_text(&self, position: &G::Position) -> Option<String> {
        self.0.position_text(position)
    }

    fn parse_position(&self, text: &str) -> Result<G::Position> {
        self.0.parse_position(text)
    }

    fn view(&self, position: &G::Position) -> View {
        let mut view = self.0.view(position);
        for goal in view.sides.iter_mut().filter_map(|side| side.goal.as_mut()) {
            goal.push_str(" to lose");
        }
        view
    }

    fn move_place(&self, position: &G::Position, legal: Move) -> Option<usize> {
        self.0.move_place(position, legal)
    }

    fn move_view(&self, position: &G::Position, legal: Move) -> MoveView {
        self.0.move_view(position, legal)
    }

    #[inline]
    fn canonical(&self, position: &G::Position) -> G::Position {
        self.0.canonical(position)
    }

    fn ending(&self, position: &G::Position) -> &'static str {
        self.0.ending(position)
    }

    fn rules_applied(&self, position: &G::Position, legal: Move, visit: impl FnMut(&'static str)) {
        self.0.rules_applied(position, legal, visit);
    }

    fn prepare(&self, monitor: &Monitor) -> Result<()> {
        self.0.prepare(monitor)
    }

    fn heap_bytes(&self, position: &G::Position) -> usize {
        self.0.heap_bytes(position)
    }

    fn perft_moves(&self, position: &G::Position, visit: impl FnMut(Move)) {
        self.0.perft_moves(position, visit);
    }

    fn count_sequences(&self, position: &G::Position, depth: u32) -> u64 {
        self.0.count_sequences(position, depth)
    }

    #[inline]
    fn playout(
        &self,
        from: &G::Position,
        limit: usize,
        random: &mut Random,
    ) -> (G::Position, usize) {
        self.0.playout(from, limit, random)
    }

    fn play_by_index(
        &self,
        position: &G::Position,
        choose: impl FnMut(usize) -> usize,
    ) -> Option<G::Position> {
        self.0.play_by_index(position, choose)
    }
}

impl<G: Solvable> Solvable for Misere<G> {
    type Key = G::Key;

    #[inline]
    fn key(&self, position: &G::Position) -> Option<G::Key> {
        self.0.key(position)
    }
}
