//! A strong solution as arrays, to train on.

use std::collections::{HashMap, HashSet};

use plyscope_catalog::{AnyGame, AnyPosition};
use plyscope_core::view::{Layout, Place, Token, View};
use plyscope_core::{Error, Event, Game, Line, Monitor, Player, Random, Result, Score};
use serde::Serialize;

use crate::request::{Enumerate, Sample};
use crate::sample::MAX_BARREN_GAMES;
use crate::{Lab, Start, until_stopped};

/// What a listed position costs beside its own bytes.
const POSITION_OVERHEAD: usize = 64;

/// The value of a position, and its distance to the end.
type Solved = Box<dyn FnMut(&AnyPosition) -> Result<(Score, u32)>>;

/// Every position that play can reach, with its value and its best moves. A position is a row of
/// each array, the nearest to the first position first, and a matrix is laid out row after row.
/// Its JSON has the names alone.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Dataset {
    /// The positions.
    #[serde(skip)]
    pub positions: Vec<AnyPosition>,
    /// Whether a sample was stopped before it had all its positions.
    pub stopped: bool,
    /// Their text, if the game has a notation.
    pub texts: Vec<Option<String>>,
    /// The names of the places, and then of the kinds of piece in hand.
    pub columns: Vec<String>,
    /// What a place can hold: nothing, each player's plain stone, and then whatever else occurs.
    pub pieces: Vec<String>,
    /// For each column, an index into `pieces`, or the count in a pit or a hand.
    #[serde(skip)]
    pub boards: Vec<i32>,
    /// The player to move, counted from 0.
    #[serde(skip)]
    pub to_move: Vec<u8>,
    /// The value for that player.
    #[serde(skip)]
    pub values: Vec<Score>,
    /// The plies to the end under best play. In a game that can repeat, a draw has 0. A sample
    /// has none.
    #[serde(skip)]
    pub distances: Vec<u32>,
    /// The name of every move that occurs.
    pub moves: Vec<String>,
    /// For each of `moves`, whether it is legal.
    #[serde(skip)]
    pub legal: Vec<bool>,
    /// For each of `moves`, whether it keeps the value.
    #[serde(skip)]
    pub best: Vec<bool>,
}

/// Numbers names in the order of their first use.
#[derive(Default)]
struct Names(Vec<String>, HashMap<String, usize>);

impl Names {
    fn number(&mut self, name: String) -> usize {
        *self.1.entry(name).or_insert_with_key(|name| {
            self.0.push(name.clone());
            self.0.len() - 1
        })
    }
}

impl Lab {
    /// Solves every position that can follow the request's.
    pub fn dataset(&self, request: &Enumerate) -> Result<Dataset> {
        let (start, max_positions) = (self.start(&request.setup)?, request.max_positions);
        let game = &start.game;
        start.without_history()?;
        if !game.can_repeat() {
            game.require_solver()?;
        }
        self.stage("solving every position");
        let positions = self.reachable(&start, max_positions)?;
        let (mut outcome, mut distances) = (self.solve_all(&start, max_positions)?, Vec::new());
        let data = self.arrays(game, positions, &self.monitor, |position| {
            let ((value, distance), mover) = (outcome(position)?, game.to_move(position));
            distances.push(distance);
            let is_best = |legal| {
                let next = game.play(position, legal);
                Ok(outcome(&next)?.0 == if game.to_move(&next) == mover { value } else { -value })
            };
            Ok((value, game.legal_moves(position).into_iter().map(is_best).collect::<Result<_>>()?))
        })?;
        Ok(Dataset { distances, ..data })
    }

    /// Solves different positions from sensible play. A small game may have fewer than are asked for.
    pub fn sample(&self, request: &Sample) -> Result<Dataset> {
        let start = self.start(&request.setup)?;
        let (game, root) = (&start.game, start.without_history()?);
        if !game.has_values() {
            game.require_solver()?;
        }
        let most = self.most_listed(game, root);
        if !(1..=most).contains(&request.positions) {
            return Err(Error::limit(format!(
                "a sample has 1 to {most} positions, in this memory"
            )));
        }
        self.stage("solving a sample");
        let (mut positions, mut labels) = (Vec::new(), HashMap::new());
        let (mut random, mut solver, mut barren) = (Random::new(request.seed), None, 0);
        let stopped = until_stopped(|| {
            while positions.len() < request.positions && barren < MAX_BARREN_GAMES {
                let position = self.sampled_position(&start, request.from_ply, &mut random)?;
                barren = if labels.contains_key(&position) { barren + 1 } else { 0 };
                if barren == 0 {
                    let at = Start { game: game.clone(), line: Line::new(position.clone()) };
                    let found = self.valuate(&at, true, &mut solver)?;
                    let best = found.losses()?.into_iter().map(|(_, loss)| loss == 0).collect();
                    labels.insert(position.clone(), (found.value()?, best));
                    positions.push(position);
                    self.monitor
                        .report(Event::Progress(positions.len() as u64, request.positions as u64));
                }
            }
            Ok(())
        })?;
        if positions.is_empty() {
            return Err(Error::Stopped);
        }
        let label = |position: &AnyPosition| Ok(labels.remove(position).unwrap_or_default());
        Ok(Dataset { stopped, ..self.arrays(game, positions, &Monitor::default(), label)? })
    }

    /// `label` gives a position's value, and for each legal move whether it keeps that.
    fn arrays(
        &self,
        game: &AnyGame,
        positions: Vec<AnyPosition>,
        monitor: &Monitor,
        mut label: impl FnMut(&AnyPosition) -> Result<(Score, Vec<bool>)>,
    ) -> Result<Dataset> {
        self.stage("filling the arrays");
        let mut data = Dataset::default();
        let [mut hands, mut pieces, mut moves] = <[Names; 3]>::default();
        let seats = (0..game.players() as u8).map(|seat| Player(seat).symbol().to_string());
        [String::new()].into_iter().chain(seats).for_each(|name| _ = pieces.number(name));
        let places =
            Vec::from_iter(game.view(&positions[0]).places.into_iter().map(|place| place.name));
        // Their widths are known only at the end.
        let (mut boards, mut choices) = (Vec::new(), Vec::new());
        for (row, position) in positions.iter().enumerate() {
            if row.is_multiple_of(1024) {
                monitor.check()?;
                monitor.report(Event::Progress(row as u64, positions.len() as u64));
            }
            let (value, best) = label(position)?;
            let names =
                game.legal_moves(position).into_iter().map(|legal| game.move_name(position, legal));
            choices.push(Vec::from_iter(names.map(|name| moves.number(name)).zip(best)));
            boards.push(board(&game.view(position), &mut pieces, &mut hands));
            data.texts.push(game.position_text(position));
            data.to_move.push(game.to_move(position).0);
            data.values.push(value);
            let row_bytes = 4 * (places.len() + hands.0.len()) + 2 * moves.0.len();
            if positions.len() * row_bytes > self.resources.memory {
                let count = positions.len();
                return Err(Error::limit(format!(
                    "the arrays of {count} positions need more memory"
                )));
            }
        }

        data.columns = [places, hands.0].concat();
        for (mut board, own) in boards.into_iter().zip(choices) {
            board.resize(data.columns.len(), 0);
            data.boards.append(&mut board);
            let first = data.legal.len();
            data.legal.resize(first + moves.0.len(), false);
            data.best.resize(first + moves.0.len(), false);
            for (column, is_best) in own {
                (data.legal[first + column], data.best[first + column]) = (true, is_best);
            }
        }
        Ok(Dataset { positions, pieces: pieces.0, moves: moves.0, ..data })
    }

    /// Values all that further play can reach, whether or not the game repeats.
    pub(crate) fn solve_all(&self, Start { game, line }: &Start, most: usize) -> Result<Solved> {
        if game.can_repeat() {
            let mut onward = game.onward(line, &self.resources, &self.monitor)?;
            return Ok(Box::new(move |at| match onward.proven(at)? {
                (bounds, None, None) if bounds.lower != 0 => Err(Error::invalid(
                    "some positions are won only by a repetition, and so have no distance",
                )),
                (bounds, distance, None) => Ok((bounds.lower, distance.unwrap_or(0))),
                (.., Some(reason)) => {
                    Err(Error::invalid(format!("some positions have no proven value, as {reason}")))
                }
            }));
        }
        let all = game.solve_strongly(line.last(), most, &self.monitor)?;
        let missing = || Error::contradiction("a position that play reaches has no value");
        Ok(Box::new(move |at| {
            all.outcome(at).map(|found| (found.value, found.distance)).ok_or_else(missing)
        }))
    }

    /// The rest of the memory is for their values, and for what is made of them.
    fn most_listed(&self, game: &AnyGame, position: &AnyPosition) -> usize {
        self.resources.memory / 4 / (game.heap_bytes(position) + POSITION_OVERHEAD)
    }

    /// The positions that further play can reach, the nearest first, or [`Error::Limit`] if there
    /// are more than `most`.
    pub(crate) fn reachable(&self, start: &Start, most: usize) -> Result<Vec<AnyPosition>> {
        let (game, root) = (&start.game, start.line.last());
        if start.line.score(game).is_some() {
            return Ok(vec![root.clone()]);
        }
        let last_chances = game.last_chances(&start.line);
        let most = most.min(self.most_listed(game, root));
        let (mut seen, mut all, mut done) = (HashSet::from([root.clone()]), vec![root.clone()], 0);
        while let Some(position) = all.get(done).cloned() {
            self.monitor.check()?;
            let is_ended = done > 0 && last_chances.contains(&position);
            let moves = game.legal_moves(&position).into_iter().filter(|_| !is_ended);
            let nexts = moves.map(|legal| game.play(&position, legal));
            all.extend(nexts.filter(|next| seen.insert(next.clone())));
            if all.len() > most {
                return Err(Error::limit(format!(
                    "{} has more than {most} positions from here; start from a later position, or \
                     allow more positions or memory",
                    game.name()
                )));
            }
            done += 1;
        }
        Ok(all)
    }
}

fn board(view: &View, pieces: &mut Names, hands: &mut Names) -> Vec<i32> {
    let code = |place: &Place| match view.layout {
        Layout::Pits => place.label.as_ref().and_then(|seeds| seeds.parse().ok()).unwrap_or(0),
        _ => pieces.number(piece_name(place)) as i32,
    };
    let mut board: Vec<i32> = view.places.iter().map(code).collect();
    for (seat, side) in (0..).zip(&view.sides) {
        for (piece, count) in &side.hand {
            let owned = piece.label.iter().map(|label| format!(" {label}")).collect::<String>();
            let name = format!("{}{owned} in hand", Player(seat).symbol());
            let column = view.places.len() + hands.number(name);
            board.resize(board.len().max(column + 1), 0);
            board[column] += *count as i32;
        }
    }
    board
}

fn piece_name(place: &Place) -> String {
    let kind = match place.token {
        Token::Neutral => Some("neutral".into()),
        Token::Blocked => Some("blocked".into()),
        _ => place.owner.map(|owner| owner.symbol().to_string()),
    };
    kind.into_iter().chain(place.label.clone()).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Setup, Solve};

    fn dataset(setup: &Setup, max_positions: usize) -> Result<Dataset> {
        Lab::default().dataset(&Enumerate { setup: setup.clone(), max_positions })
    }

    #[test]
    fn rows_agree_with_the_solver() {
        let lab = Lab::default();
        for spec in ["hex:2x3", "kalah:2x2"] {
            let setup = Setup::new(lab.open(spec).unwrap());
            let data = dataset(&setup, 1000).unwrap();
            for (row, best) in data.best.chunks(data.moves.len()).enumerate() {
                let position = data.texts[row].clone();
                let found = lab.analyze(&Solve::new(Setup { position, ..setup.clone() })).unwrap();
                assert_eq!(found.proven.value, Some(data.values[row]));
                let moves = found.moves.unwrap();
                let is_best =
                    |name| moves.iter().any(|own| own.name == name && own.proven == found.proven);
                assert_eq!(data.moves.iter().cloned().map(is_best).collect::<Vec<_>>(), best);
            }
            assert!(matches!(dataset(&setup, data.values.len() - 1), Err(Error::Limit(_))));
        }
    }

    #[test]
    fn boards_hold_stones_and_seeds() {
        let lab = Lab::default();
        let first = |spec, moves| {
            let data = dataset(&Setup::new(lab.open(spec).unwrap()).after(moves), 1000).unwrap();
            data.boards[..data.columns.len()].to_vec()
        };
        assert_eq!(first("hex:2x2", "a1 b2"), [1, 0, 0, 2]);
        assert_eq!(first("kalah:2x2", "1"), [0, 3, 1, 2, 2, 0]);
    }
}
