//! Values after a line of play, in games that repetition can end.
//!
//! A tablebase knows no history. A shortest win repeats no position, so the history matters only
//! through the *last chances*: positions that have occurred so often that one more time ends the
//! game. The winner's strategy is searched again with those as draws. The table's values are then
//! optimistic estimates, and the search is AO*: it follows the best strategy that they allow, until
//! that strategy rests only on positions that are too near the end to lead to a last chance.

use std::cmp::Reverse;
use std::sync::Arc;

use plyscope_core::loopy::Value;
use plyscope_core::{Bounds, Error, Game, Line, Monitor, Move, Player, Random, Result};
use plyscope_solvers::Resources;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{AnyGame, AnyPosition, AnyTablebase};

/// What a node of the search takes beside its position's own bytes, with its moves.
const NODE_BYTES: usize = 400;
/// The search for one value gives up after looking at this many moves, which takes some seconds.
const MAX_STEPS: u64 = 200_000_000;
/// The random lines, and their plies, in which a first repetition is looked for.
const PROBES: (usize, usize) = (32, 200);

/// The rules that a tablebase leaves out.
const DOUBT: &str = "a scored repetition or perpetual check";

/// The values of the positions that can follow a line.
pub struct Onward {
    game: AnyGame,
    line: Line<AnyPosition>,
    table: Arc<AnyTablebase>,
    last_chances: FxHashSet<AnyPosition>,
    /// What each position that has been searched is worth to the table's winner.
    solved: FxHashMap<AnyPosition, Value>,
    memory: usize,
    monitor: Monitor,
}

/// What is proven of a move, for the player who makes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FirstMove {
    /// The move.
    pub legal: Move,
    /// Its value.
    pub bounds: Bounds,
    /// If it wins or loses: the plies to the end, this one included.
    pub distance: Option<u32>,
    /// Why the bounds are no value.
    pub reason: Option<String>,
}

struct Node {
    position: AnyPosition,
    /// To the winner, for whom every loss counts as a draw.
    worth: Value,
    is_exact: bool,
    children: Vec<usize>,
}

/// The search for one position's value.
struct Search<'a> {
    onward: &'a Onward,
    winner: Player,
    /// Best play raises the worth with every ply, so from here on it meets no last chance.
    safe: Value,
    nodes: Vec<Node>,
    numbers: FxHashMap<AnyPosition, usize>,
    steps: u64,
}

impl AnyGame {
    /// The positions of `line` whose next occurrence would end the game.
    pub fn last_chances(&self, line: &Line<AnyPosition>) -> FxHashSet<AnyPosition> {
        let (positions, moves) = (line.positions(), line.moves());
        if moves.is_empty() || !self.can_repeat() {
            return FxHashSet::default();
        }
        let mut plies: FxHashMap<&AnyPosition, Vec<usize>> = FxHashMap::default();
        positions.iter().zip(0..).for_each(|(at, ply)| plies.entry(at).or_default().push(ply));
        let is_second_the_last = self.ends_at_first_repetition(line.last());
        // The rules are asked about a line that goes round the position's latest cycle once more.
        let ends_again = |plies: &[usize]| match *plies {
            [.., from, to] => {
                let positions = [&positions[..=to], &positions[from + 1..=to]].concat();
                self.adjudicate(&positions, &[&moves[..to], &moves[from..to]].concat()).is_some()
            }
            _ => is_second_the_last,
        };
        plies.into_iter().filter(|(_, plies)| ends_again(plies)).map(|(at, _)| at.clone()).collect()
    }

    fn ends_at_first_repetition(&self, root: &AnyPosition) -> bool {
        let mut random = Random::new(0);
        for _ in 0..PROBES.0 {
            let (mut line, mut seen) = (Line::new(root.clone()), FxHashSet::default());
            while seen.len() < PROBES.1 && self.score(line.last()).is_none() {
                if !seen.insert(line.last().clone()) {
                    return line.score(self).is_some();
                }
                let moves = self.legal_moves(line.last());
                line.push(self, moves[random.below(moves.len())]);
            }
        }
        // Random play met no cycle, so the rules are asked about a move that would change nothing.
        let idle = self.legal_moves(root).first().copied().unwrap_or_default();
        self.adjudicate(&[root.clone(), root.clone()], &[idle]).is_some()
    }

    /// The values after `line`, from the [tablebase](Self::tablebase) of its last position.
    pub fn onward(
        &self,
        line: &Line<AnyPosition>,
        resources: &Resources,
        monitor: &Monitor,
    ) -> Result<Onward> {
        Ok(Onward {
            game: self.clone(),
            line: line.clone(),
            table: self.tablebase(line.last(), resources, monitor)?,
            last_chances: self.last_chances(line),
            solved: FxHashMap::default(),
            memory: resources.memory,
            monitor: monitor.clone(),
        })
    }
}

impl Onward {
    /// Every legal move at the end of the line, the best first. Equal moves keep the game's order.
    pub fn first_moves(&mut self) -> Result<Vec<FirstMove>> {
        let (game, mut moves) = (self.game.clone(), Vec::new());
        // A slow way to win may lead back to the start, which is a repetition too.
        if self.line.moves().is_empty() && game.ends_at_first_repetition(self.line.last()) {
            self.last_chances.insert(self.line.last().clone());
        }
        for legal in game.legal_moves(self.line.last()) {
            let mover = game.to_move(self.line.last());
            self.line.push(&game, legal);
            let (next, score) = (self.line.last().clone(), self.line.score(&game));
            self.line.undo();
            let (bounds, plies, reason) = match score {
                Some(score) => (Bounds::exact(score), Some(0), None),
                None => self.proven(&next)?,
            };
            let bounds = if game.to_move(&next) == mover { bounds } else { bounds.negated() };
            let distance = plies.filter(|_| bounds.lower != 0).map(|plies| plies + 1);
            moves.push(FirstMove { legal, bounds, distance, reason });
        }
        moves.sort_by_key(|found| {
            Reverse((
                Value::new(found.bounds.lower, found.distance.unwrap_or(u32::MAX)),
                found.bounds.upper,
            ))
        });
        Ok(moves)
    }

    /// The bounds and the distance of a position that further play reaches, and why they fall short.
    pub fn proven(
        &mut self,
        position: &AnyPosition,
    ) -> Result<(Bounds, Option<u32>, Option<String>)> {
        let (most, is_doubted) = (self.game.max_score(), self.game.assumption().is_some());
        let (value, reason) = match self.value(position) {
            Ok(value) if !is_doubted || value.score.abs() == most => {
                return Ok((Bounds::exact(value.score), value.distance(), None));
            }
            Ok(value) if self.line.moves().is_empty() => {
                (value, format!("{DOUBT} may decide the game"))
            }
            Ok(value) => (value, format!("{DOUBT} may decide the line that has begun")),
            Err(Error::Limit(reason)) => (Value::DRAW, reason),
            Err(error) => return Err(error),
        };
        let bounds = if is_doubted {
            let last_chances = Vec::from_iter(self.last_chances.iter().cloned());
            let proven = self.table.proven(position, &last_chances, self.memory, &self.monitor)?;
            proven.and(Bounds::of_a_win(value.score, most))
        } else {
            let score = self.table.value(position)?.score;
            Bounds { lower: score.min(0), upper: score.max(0) }
        };
        let distance = value.distance().filter(|_| bounds.value() == Some(value.score));
        Ok((bounds, distance, bounds.value().is_none().then_some(reason)))
    }

    /// The shortest win, the longest loss or a draw, in a position that further play reaches.
    pub fn best_move(&mut self, position: &AnyPosition) -> Result<Option<Move>> {
        let (game, mut best) = (self.game.clone(), None);
        for legal in game.legal_moves(position) {
            let next = game.play(position, legal);
            let backed_up =
                |value: Value| value.backed_up(game.to_move(&next) == game.to_move(position));
            let value = match self.value(&next) {
                // A move that cannot be judged is taken only if no other is better than a draw.
                Err(Error::Limit(_)) => backed_up(self.table.value(&next)?).min(Value::DRAW),
                value => backed_up(value?),
            };
            best = best.filter(|&(best, _)| best >= value).or(Some((value, legal)));
        }
        Ok(best.map(|(_, legal)| legal))
    }

    /// Best play from the end of the line to the end of the game, after a move that wins or loses.
    pub fn line(&mut self, first: &FirstMove) -> Result<Line<AnyPosition>> {
        let mut line = Line::new(self.line.last().clone());
        line.push(&self.game, first.legal);
        for _ in 1..first.distance.unwrap_or(0) {
            let Some(best) = self.best_move(line.last())? else { break };
            line.push(&self.game, best);
        }
        Ok(line)
    }

    /// The value if every repetition is a draw, or [`Error::Limit`] if its search is too large.
    fn value(&mut self, position: &AnyPosition) -> Result<Value> {
        let (optimistic, mover) = (self.table.value(position)?, self.game.to_move(position));
        if self.last_chances.is_empty() || optimistic.score == 0 {
            return Ok(optimistic);
        }
        let winner = if optimistic.score > 0 { mover } else { mover.opponent() };
        let solved = Search::new(self, winner).solve(position)?;
        self.solved.extend(solved);
        let worth = self.solved[position];
        Ok(Value::new(worth.score * optimistic.score.signum(), worth.distance().unwrap_or(0)))
    }

    fn table_worth(&self, position: &AnyPosition, winner: Player) -> Result<Value> {
        let value = self.table.value(position)?;
        let score = if self.game.to_move(position) == winner { value.score } else { -value.score };
        Ok(Value::new(score.max(0), value.distance().unwrap_or(0)))
    }
}

impl<'a> Search<'a> {
    fn new(onward: &'a Onward, winner: Player) -> Self {
        // A position that the table lacks cannot follow.
        let worths = onward.last_chances.iter().flat_map(|at| onward.table_worth(at, winner));
        let safe = worths.max().unwrap_or(Value::DRAW);
        Self { onward, winner, safe, nodes: Vec::new(), numbers: FxHashMap::default(), steps: 0 }
    }

    /// The worth of `root`, and of the other positions that its search has settled.
    fn solve(mut self, root: &AnyPosition) -> Result<Vec<(AnyPosition, Value)>> {
        self.number(root.clone())?;
        loop {
            let (strategy, has_grown) = self.follow_best_strategy()?;
            if has_grown {
                self.back_up()?;
                continue;
            }
            // An optimistic draw is a draw, unless the table has it for the other player's win.
            let is_settled = |(number, node): &(usize, Node)| {
                node.worth != Value::DRAW && strategy.contains(number)
                    || node.worth == Value::DRAW && (*number == 0 || !node.children.is_empty())
            };
            let settled = self.nodes.into_iter().enumerate().filter(is_settled);
            return Ok(settled.map(|(_, node)| (node.position, node.worth)).collect());
        }
    }

    fn number(&mut self, position: AnyPosition) -> Result<usize> {
        if let Some(&number) = self.numbers.get(&position) {
            return Ok(number);
        }
        let Onward { game, solved, memory, .. } = self.onward;
        self.spend(100)?;
        if (self.nodes.len() + solved.len()) * (NODE_BYTES + 2 * game.heap_bytes(&position))
            > memory / 8
        {
            return Err(too_large());
        }
        let optimistic = self.onward.table_worth(&position, self.winner)?;
        let known = match optimistic == Value::DRAW || self.onward.last_chances.contains(&position)
        {
            true => Some(Value::DRAW),
            false => solved.get(&position).copied(),
        };
        let is_exact =
            known.is_some() || optimistic >= self.safe || game.score(&position).is_some();
        self.numbers.insert(position.clone(), self.nodes.len());
        let worth = known.unwrap_or(optimistic);
        self.nodes.push(Node { position, worth, is_exact, children: Vec::new() });
        Ok(self.nodes.len() - 1)
    }

    /// The nodes that the winner's best moves and all replies lead to, and whether any was new.
    fn follow_best_strategy(&mut self) -> Result<(FxHashSet<usize>, bool)> {
        let (game, mut has_grown) = (&self.onward.game, false);
        let (mut reached, mut due) = (FxHashSet::from_iter([0]), vec![0]);
        while let Some(number) = due.pop() {
            let Node { position, worth, is_exact, children } = &self.nodes[number];
            if *is_exact || *worth == Value::DRAW {
                continue;
            }
            let is_winners = game.to_move(position) == self.winner;
            if children.is_empty() {
                let moves = game.legal_moves(position).into_iter();
                let nexts: Vec<_> = moves.map(|legal| game.play(position, legal)).collect();
                let children = nexts.into_iter().map(|next| self.number(next));
                (self.nodes[number].children, has_grown) = (children.collect::<Result<_>>()?, true);
            }
            let children = self.nodes[number].children.iter().copied();
            let best = children.clone().max_by_key(|&child| self.nodes[child].worth);
            let followed = children.filter(|&child| !is_winners || Some(child) == best);
            due.extend(followed.filter(|&child| reached.insert(child)));
        }
        Ok((reached, has_grown))
    }

    /// The least fixed point, in which going round in circles wins nothing.
    fn back_up(&mut self) -> Result<()> {
        let inner = |node: &&mut Node| !node.children.is_empty();
        self.nodes.iter_mut().filter(inner).for_each(|node| node.worth = Value::DRAW);
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for number in (0..self.nodes.len()).rev() {
                let Node { position, worth, children, .. } = &self.nodes[number];
                let worths = children.iter().map(|&child| self.nodes[child].worth.backed_up(true));
                let is_winners = self.onward.game.to_move(position) == self.winner;
                let new = if is_winners { worths.max() } else { worths.min() }.unwrap_or(*worth);
                has_changed |= new != *worth;
                self.steps += children.len() as u64;
                self.nodes[number].worth = new;
            }
            self.spend(self.nodes.len() as u64)?;
        }
        Ok(())
    }

    fn spend(&mut self, steps: u64) -> Result<()> {
        self.steps += steps;
        if self.steps > MAX_STEPS { Err(too_large()) } else { self.onward.monitor.check() }
    }
}

fn too_large() -> Error {
    Error::limit(
        "the moves so far have repeated positions that the win may need, and the search for a way \
         round them is too large",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Random play that likes to go back to where it has been.
    fn shuffling(game: &AnyGame, random: &mut Random) -> Line<AnyPosition> {
        let mut line = Line::new(game.start());
        for _ in 0..6 + random.below(18) {
            let mut moves = game.legal_moves(line.last());
            let goes_back =
                |&legal: &Move| line.positions().contains(&game.play(line.last(), legal));
            if moves.iter().any(goes_back) && random.below(8) > 0 {
                moves.retain(goes_back);
            }
            line.push(game, moves[random.below(moves.len())]);
            if line.score(game).is_some() {
                line.undo();
            }
        }
        line
    }

    /// Plain minimax on whole lines, in which all that is undecided after `plies` is a draw.
    fn within(game: &AnyGame, line: &mut Line<AnyPosition>, plies: u32) -> Value {
        if let Some(score) = line.score(game).or((plies == 0).then_some(0)) {
            return Value::new(score, 0);
        }
        let moves = game.legal_moves(line.last());
        let after = |legal| {
            line.push(game, legal);
            let value = within(game, line, plies - 1).backed_up(false);
            line.undo();
            value
        };
        moves.into_iter().map(after).max().unwrap()
    }

    #[test]
    fn bounds_after_a_line_hold_where_a_repetition_is_scored() {
        let (monitor, resources, mut exact) = (Monitor::default(), Resources::default(), 0);
        let margin = "format = 1\ninherits = 'oware'\n[end]\nmajority = ''\n\
            no-move = 'score lead'\nrepetition = 'score lead'";
        let files = [("margin.toml".into(), margin.into())].into();
        for spec in ["oware:2x1", "oware:2x2", "margin.toml:2x2", "margin.toml:2x1,misere"] {
            let game = crate::Catalog::default().open_with_inputs(spec, &files).unwrap();
            for seed in 0..20 {
                let mut line = shuffling(&game, &mut Random::new(seed));
                let mut onward = game.onward(&line, &resources, &monitor).unwrap();
                for FirstMove { legal, bounds, .. } in onward.first_moves().unwrap() {
                    line.push(&game, legal);
                    let value = -within(&game, &mut line, u32::MAX).score;
                    assert!((bounds.lower..=bounds.upper).contains(&value), "{spec} {seed}");
                    exact += usize::from(bounds.value().is_some());
                    line.undo();
                }
            }
        }
        assert!(exact > 40, "only {exact} values");
    }

    #[test]
    fn values_after_a_line_are_those_of_minimax_on_whole_lines() {
        let (monitor, resources, mut changed) = (Monitor::default(), Resources::default(), 0);
        let files =
            [("shuffle.toml".into(), include_str!("../../../tests/faults/shuffle.toml").into())];
        for (spec, plies) in
            [("shuffle.toml", 12), ("three-mens-morris", 4), ("shuffle.toml:misere", 12)]
        {
            let game =
                crate::Catalog::default().open_with_inputs(spec, &files.clone().into()).unwrap();
            game.tablebase(&game.start(), &resources, &monitor).unwrap();
            let mut random = Random::new(1);
            for _ in 0..60 {
                let mut line = shuffling(&game, &mut random);
                let mut onward = game.onward(&line, &resources, &monitor).unwrap();
                for found in onward.first_moves().unwrap() {
                    line.push(&game, found.legal);
                    let expected = within(&game, &mut line, plies).backed_up(false);
                    let value =
                        Value::new(found.bounds.value().unwrap(), found.distance.unwrap_or(0));
                    changed += usize::from(
                        onward.table.value(line.last()).unwrap().backed_up(false) != value,
                    );
                    line.undo();
                    let is_near = found.distance.is_some_and(|distance| distance <= plies + 1);
                    assert_eq!(
                        if is_near { value } else { Value::DRAW },
                        expected,
                        "{:?}",
                        line.names(&game)
                    );
                    assert_eq!(
                        onward.line(&found).unwrap().moves().len() as u32,
                        found.distance.unwrap_or(1)
                    );
                }
            }
        }
        assert!(changed > 20, "the history changed only {changed} values");
    }
}
