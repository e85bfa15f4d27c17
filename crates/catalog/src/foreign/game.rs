//! The graph of answers as a [`Game`]. A move's code is its place among the position's moves.

use std::sync::Arc;

use plyscope_core::view::View;
use plyscope_core::{Error, Game, Loopy, Move, Player, Result, Score, Solvable};

use super::graph::Graph;
use super::{Position, Rules, fail};

/// A game of foreign [`Rules`].
pub struct Foreign<R: Rules>(pub(super) Arc<Graph<R>>);

impl<R: Rules> Clone for Foreign<R> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<R: Rules> Game for Foreign<R> {
    type Position = Position<R>;

    fn name(&self) -> String {
        self.0.description.name.clone()
    }

    fn players(&self) -> usize {
        self.0.description.players
    }

    fn max_score(&self) -> Score {
        self.0.description.max_score
    }

    fn start(&self) -> Position<R> {
        self.0.start()
    }

    fn to_move(&self, position: &Position<R>) -> Player {
        position.0.mover
    }

    fn moves(&self, position: &Position<R>, visit: impl FnMut(Move)) {
        (0..self.0.edges(&position.0).len() as u32).map(Move).for_each(visit);
    }

    fn play(&self, position: &Position<R>, legal: Move) -> Position<R> {
        self.0.play(&position.0, legal.0)
    }

    fn score(&self, position: &Position<R>) -> Option<Score> {
        self.payoff(position, position.0.mover)
    }

    fn payoff(&self, position: &Position<R>, player: Player) -> Option<Score> {
        Some(position.0.payoffs.as_ref()?[player.index()])
    }

    fn standing(&self, position: &Position<R>) -> Option<Score> {
        self.0.standing(&position.0)
    }

    fn move_name(&self, position: &Position<R>, legal: Move) -> String {
        self.0.names(&position.0)[legal.0 as usize].clone()
    }

    fn view(&self, position: &Position<R>) -> View {
        let mut view = View::text(String::new());
        view.notes = self.0.rules.show(position.state()).lines().map(String::from).collect();
        view
    }

    /// `start`, and the code of each move that leads from there, as in `start.3.0`.
    fn position_text(&self, position: &Position<R>) -> Option<String> {
        let steps = std::iter::successors(position.0.path.as_ref(), |step| step.before.as_ref());
        let mut words: Vec<String> = steps.map(|step| step.index.to_string()).collect();
        words.push("start".into());
        words.reverse();
        Some(words.join("."))
    }

    fn parse_position(&self, text: &str) -> Result<Position<R>> {
        let mut words = text.trim().split('.');
        let start = (words.next() == Some("start")).then(|| self.start());
        let step = |position: Position<R>, word: &str| {
            let index = word.parse::<u32>().ok()?;
            let is_legal = (index as usize) < self.0.edges(&position.0).len();
            is_legal.then(|| self.0.play(&position.0, index))
        };
        start.and_then(|start| words.try_fold(start, step)).ok_or_else(|| {
            let name = self.name();
            Error::invalid(format!("`{text}` is no position of {name}; give the moves to it"))
        })
    }
}

impl<R: Rules> Solvable for Foreign<R> {
    type Key = [u64; 1];

    fn key(&self, position: &Position<R>) -> Option<[u64; 1]> {
        Some([position.0.number])
    }
}

impl<R: Rules> Loopy for Foreign<R> {
    fn pack(&self, position: &Position<R>, key: &mut Vec<u64>) {
        if self.0.has_forgotten() {
            let (name, most) = (self.name(), self.0.description.max_positions);
            fail(Error::limit(format!(
                "{name} has more than its max_positions, {most}. If they hold something that does not \
                 bear on play, such as a count of plies, leave it out of their key"
            )));
        }
        key.push(position.0.number);
    }
}
