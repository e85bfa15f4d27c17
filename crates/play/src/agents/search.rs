//! Alpha-beta to a fixed depth, on the game's running score.
//!
//! Values are the searcher's throughout, so turns need not alternate. With more than two players
//! the search is paranoid: all the others play to lower the searcher's score.

use plyscope_core::{Monitor, Move, Player, Result, Score};
use rand::seq::{IndexedRandom, SliceRandom};

use super::{Agent, Decision, NODES_BETWEEN_CHECKS, Turn};
use crate::Cursor;
use crate::strategy::MAX_DEPTH;

/// A won game is worth more than any running score.
const WON: i64 = 1 << 48;
/// One point of score outweighs any difference in the time taken to get it.
const POINT: i64 = MAX_DEPTH as i64 + 1;

/// The mover's running score.
type Evaluation = Box<dyn Fn(&dyn Cursor) -> Score>;

/// The player of a fixed look-ahead. At 0 it moves at random.
pub struct Search {
    depth: u32,
    evaluate: Evaluation,
    searcher: Player,
    /// The moves of every position on the path, end to end.
    stack: Vec<Move>,
    nodes: u64,
}

impl Search {
    pub(super) fn new(depth: u32) -> Self {
        Self::with_evaluation(depth, |line| line.standing().unwrap_or(0))
    }

    /// A search that takes the mover's running score from `evaluate`.
    pub fn with_evaluation(depth: u32, evaluate: impl Fn(&dyn Cursor) -> Score + 'static) -> Self {
        let evaluate = Box::new(evaluate);
        Self { depth, evaluate, searcher: Player::FIRST, stack: Vec::new(), nodes: 0 }
    }

    /// The value of the move if it lies between `alpha` and `beta`, or else the nearer of them.
    fn value(
        &mut self,
        line: &mut dyn Cursor,
        legal: Move,
        depth: u32,
        (mut alpha, mut beta): (i64, i64),
        monitor: &Monitor,
    ) -> Result<i64> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_BETWEEN_CHECKS) {
            monitor.check()?;
        }
        let ply = line.ply();
        line.push(legal);
        if let Some(value) = self.static_value(line, depth) {
            line.rewind(ply);
            return Ok(value.clamp(alpha, beta));
        }
        let (raising, first) = (line.to_move() == self.searcher, self.stack.len());
        line.moves(&mut self.stack);
        for index in first..self.stack.len() {
            let value = self.value(line, self.stack[index], depth - 1, (alpha, beta), monitor)?;
            *(if raising { &mut alpha } else { &mut beta }) = value;
            if alpha == beta {
                break;
            }
        }
        self.stack.truncate(first);
        line.rewind(ply);
        Ok(if raising { alpha } else { beta })
    }

    /// The value of a position that is final, or at the horizon. It may leave moves on the line.
    fn static_value(&self, line: &mut dyn Cursor, depth: u32) -> Option<i64> {
        self.final_value(line, depth).or_else(|| (depth == 0).then(|| self.horizon_value(line)))
    }

    /// Among equal scores, a quick win and a slow loss are best.
    fn final_value(&self, line: &dyn Cursor, depth: u32) -> Option<i64> {
        let own = line.payoff(self.searcher)?;
        let others = (0..line.players() as u8).map(Player).filter(|&other| other != self.searcher);
        let rival = others.filter_map(|other| line.payoff(other)).max().unwrap_or(0);
        Some(own.cmp(&rival) as i64 * (WON + i64::from(depth)) + i64::from(own) * POINT)
    }

    fn horizon_value(&self, line: &mut dyn Cursor) -> i64 {
        // The contract gives only the mover's running score, so among three or more the others
        // make their first legal move, as a stand-in for a pass, until the searcher's turn comes.
        for _ in 0..=MAX_DEPTH {
            let is_own_turn = line.to_move() == self.searcher;
            if is_own_turn || line.players() == 2 {
                return i64::from((self.evaluate)(line)) * if is_own_turn { POINT } else { -POINT };
            }
            let mut moves = Vec::new();
            line.moves(&mut moves);
            line.push(moves[0]);
            if let Some(value) = self.final_value(line, 0) {
                return value;
            }
        }
        0
    }
}

impl Agent for Search {
    fn choose(&mut self, Turn { line, moves, random, monitor }: Turn<'_>) -> Result<Decision> {
        if self.depth == 0 {
            return Ok(Decision { chosen: moves.choose(random).copied(), ..Decision::default() });
        }
        // The first best move of a shuffled list is a fair draw among the best.
        let mut moves = moves.to_vec();
        moves.shuffle(random);
        (self.searcher, self.nodes) = (line.to_move(), 0);
        let (mut best, mut chosen) = (i64::MIN, None);
        for legal in moves {
            let value = self.value(line, legal, self.depth - 1, (best, i64::MAX), monitor)?;
            if value > best {
                (best, chosen) = (value, Some(legal));
            }
        }
        Ok(Decision { chosen, nodes: self.nodes, ..Decision::default() })
    }
}

#[cfg(test)]
mod tests {
    use plyscope_core::Game;
    use plyscope_core::conformance::random_line;

    use super::*;
    use crate::testing::{Pickings, tic_tac_toe};
    use crate::{Players, Strategy, cursor};

    fn minimax(search: &Search, line: &dyn Cursor, depth: u32) -> i64 {
        search.static_value(&mut *line.fork(), depth).unwrap_or_else(|| {
            let mut moves = Vec::new();
            line.moves(&mut moves);
            let values = moves.into_iter().map(|legal| {
                let mut child = line.fork();
                child.push(legal);
                minimax(search, &*child, depth - 1)
            });
            if line.to_move() == search.searcher { values.max() } else { values.min() }.unwrap()
        })
    }

    fn agrees_with_minimax<G: Game>(game: &G) {
        for seed in 0..60 {
            let (line, depth) = (random_line(game, seed, seed as usize % 4), 1 + seed as u32 % 5);
            let mut line = cursor(game, game.start(), line.moves());
            let search = Search { searcher: line.to_move(), ..Search::new(depth) };
            let (best, player) = (minimax(&search, &*line, depth), Strategy::Depth(depth));
            let chosen =
                Players::default().choose_move(&mut *line, &player, seed, &Monitor::default());
            line.push(chosen.unwrap());
            assert_eq!(minimax(&search, &*line, depth - 1), best);
        }
    }

    #[test]
    fn pruning_keeps_a_best_move() {
        agrees_with_minimax(&tic_tac_toe());
        agrees_with_minimax(&Pickings(2));
        agrees_with_minimax(&Pickings(3));
    }
}
