//! The plain interpreter that compiled rules are tested against. It walks the syntax, a cell at a
//! time, and shares only the parser and the board's geometry with the compiler.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use plyscope_core::bits::{Bits, Wide};

use crate::board::{Board, Direction, Directions};
use crate::read::syntax::{Action, Expression, Form, Statement};
use crate::read::{Declared, PRELUDE, Parsed};

type Cells = BTreeSet<usize>;

const NOBODY: usize = 4;
const LETTERS: [char; 4] = ['X', 'O', 'Y', 'Z'];

#[derive(Clone, Debug, PartialEq)]
enum Value {
    Cells(Cells),
    Number(i32),
    Ways(Directions),
    Range(i32, i32),
}
use Value::{Number, Ways};

impl Value {
    fn cells(&self) -> Cells {
        let Self::Cells(cells) = self else { panic!("{self:?} is no set") };
        cells.clone()
    }

    fn number(&self) -> i32 {
        let Number(number) = self else { panic!("{self:?} is no number") };
        *number
    }

    fn ways(&self) -> Directions {
        let Ways(ways) = self else { panic!("{self:?} is no direction") };
        ways.clone()
    }

    fn holds(&self) -> bool {
        *self != Number(0) && *self != set([])
    }

    fn members(&self) -> Vec<Self> {
        match self {
            Self::Cells(cells) => cells.iter().map(|&cell| set([cell])).collect(),
            Ways(ways) => ways.iter().map(|way| Ways([way.clone()].into())).collect(),
            Self::Range(low, high) => (*low..=*high).map(Number).collect(),
            Number(_) => panic!("a number has no members"),
        }
    }
}

fn set(cells: impl IntoIterator<Item = usize>) -> Value {
    Value::Cells(cells.into_iter().collect())
}

/// A position, and in the course of a move its variables and picks.
#[derive(Clone, Debug, Default)]
pub(super) struct State {
    /// The owner, who may be [`NOBODY`], and the kind.
    pieces: BTreeMap<usize, (usize, usize)>,
    counters: [[i32; 4]; 4],
    /// On a board of pits, as the mover sees them.
    seeds: BTreeMap<usize, i32>,
    marks: [Cells; 3],
    mover: usize,
    extra_turn: bool,
    again: bool,
    variables: BTreeMap<String, Value>,
    pub(super) picks: Vec<usize>,
}

type Rest<'a> = &'a dyn Fn(State) -> Vec<State>;

pub(super) struct Reference<'a> {
    pub(super) parsed: &'a Parsed,
    pub(super) board: &'a Board,
}

impl Reference<'_> {
    pub(super) fn start(&self) -> State {
        let (names, mut state) = (&self.parsed.names, State::default());
        for mover in 0..names.players {
            for (index, (_, first)) in names.counters.iter().enumerate() {
                state.counters[mover][index] =
                    self.value(first, &State { mover, ..State::default() }).number();
            }
        }
        for (index, (_, first)) in names.marks.iter().enumerate() {
            state.marks[index] = self.value(first, &State::default()).cells();
        }
        let each = self.parsed.seeds.as_ref().map(|seeds| self.value(seeds, &state).number());
        let cells =
            self.board.cells.cells().filter(|cell| self.board.stores().all(|at| at != *cell));
        state.seeds =
            cells.map(|cell| (cell, each.unwrap_or(self.board.seeds_in_pits.into()))).collect();
        State {
            variables: BTreeMap::new(),
            ..self.run(&self.parsed.setup, state, &|state| vec![state]).remove(0)
        }
    }

    /// The same position with the player so many seats on to move.
    fn passed(&self, state: &State, seats: usize) -> State {
        let names = &self.parsed.names;
        let mut next = State { mover: (state.mover + seats) % names.players, ..state.clone() };
        if names.has_pits && seats == 1 {
            let cells = self.board.names.len();
            next.seeds =
                state.seeds.iter().map(|(cell, &n)| ((cell + cells / 2) % cells, n)).collect();
        }
        State { extra_turn: state.extra_turn && seats == 0, ..next }
    }

    fn as_last_mover_sees(&self, state: &State) -> State {
        self.passed(state, if state.extra_turn { 0 } else { self.parsed.names.players - 1 })
    }

    /// The positions after each legal move, or else each player's score.
    pub(super) fn turn(&self, state: &State) -> Result<Vec<State>, Vec<i32>> {
        let (state, players) =
            (State { picks: Vec::new(), ..state.clone() }, self.parsed.names.players);
        let scores = |score: &Expression, meant: &State| {
            let of = |mover| match self.value(score, meant).number() {
                own if mover == meant.mover => own,
                own if players == 2 || matches!(score.form, Form::Number(_)) => -own,
                _ => self.value(score, &State { mover, ..meant.clone() }).number(),
            };
            Err((0..players).map(of).collect())
        };
        let last = self.as_last_mover_sees(&state);
        if let Some(end) =
            self.parsed.ends.iter().find(|end| self.value(&end.body.0, &last).holds())
        {
            return scores(&end.body.1, &last);
        }
        let can_move = |seats| !self.moves(&self.passed(&state, seats)).is_empty();
        match self.moves(&state) {
            moves if !moves.is_empty() => Ok(self.least(&state, moves)),
            _ if self.parsed.sheet.forced_pass == Some(true) && (1..players).any(can_move) => {
                Ok(vec![self.passed(&state, 1)])
            }
            _ => scores(&self.parsed.no_move, &state),
        }
    }

    fn least(&self, state: &State, mut moves: Vec<State>) -> Vec<State> {
        let Some(least) = &self.parsed.least else { return moves };
        let left = |next: &State| self.value(least, &self.as_last_mover_sees(next)).number();
        let (lowest, mut seen) = (moves.iter().map(left).min().unwrap(), BTreeSet::new());
        let merges = lowest != self.value(least, state).number();
        moves.retain(|next| left(next) == lowest && (seen.insert(self.text(next)) || !merges));
        moves
    }

    fn moves(&self, state: &State) -> Vec<State> {
        let finish = |state: State| {
            let next = self.passed(&state, (!state.again).into());
            vec![State {
                extra_turn: state.again,
                again: false,
                variables: BTreeMap::new(),
                ..next
            }]
        };
        let of = |rule: usize| self.run(&self.parsed.moves[rule].body, state.clone(), &finish);
        let compulsory =
            self.parsed.compulsory.iter().map(|&rule| of(rule)).find(|moves| !moves.is_empty());
        compulsory.unwrap_or_else(|| (0..self.parsed.moves.len()).flat_map(of).collect())
    }

    pub(super) fn text(&self, state: &State) -> String {
        let names = &self.parsed.names;
        let symbol = |cell| match state.pieces.get(&cell) {
            None => '-',
            Some(&(NOBODY, kind)) => names.neutral[kind].symbol,
            Some(&(owner, _)) if names.owned.is_empty() => LETTERS[owner],
            Some(&(0, kind)) => names.owned[kind].symbol,
            Some(&(_, kind)) => names.owned[kind].symbol.to_ascii_lowercase(),
        };
        let mut text: String =
            self.board.cells.cells().map(symbol).chain([' ', LETTERS[state.mover]]).collect();
        let listed =
            |numbers: Vec<i32>, by| Vec::from_iter(numbers.iter().map(i32::to_string)).join(by);
        let seeds = Vec::from_iter(state.seeds.values().copied());
        if names.has_pits {
            let sides = seeds.chunks(seeds.len() / 2).zip([state.mover, 1 - state.mover]);
            let sides =
                sides.map(|(pits, seat)| listed([pits, &state.counters[seat][..1]].concat(), ","));
            text = Vec::from_iter(sides).join("/") + ["", " O"][state.mover];
        } else if names.has_seeds {
            text += &format!(" seeds={}", listed(seeds, ","));
        }
        for (index, (name, _)) in names.counters.iter().enumerate().skip(names.has_pits.into()) {
            let counts = (0..names.players).map(|seat| state.counters[seat][index]);
            text += &format!(" {name}={}", listed(counts.collect(), "/"));
        }
        for ((name, _), cells) in names.marks.iter().zip(&state.marks) {
            let cells: Vec<&str> = cells.iter().map(|&cell| &*self.board.names[cell]).collect();
            text +=
                &format!(" {name}={}", if cells.is_empty() { "-".into() } else { cells.join("+") });
        }
        text + if state.extra_turn { " extra_turn=1" } else { "" }
    }

    fn run(&self, block: &[Statement], mut state: State, rest: Rest<'_>) -> Vec<State> {
        let Some((statement, later)) = block.split_first() else { return rest(state) };
        let rest = &|state| self.run(later, state, rest);
        let value = |expression| self.value(expression, &state);
        match &statement.action {
            Action::Pick(name, among) => {
                let picked = |member: Value| {
                    let mut state = state.clone();
                    if let Value::Cells(cell) = &member {
                        state.picks.extend(cell);
                    }
                    self.assign(name, member, state).map_or(Vec::new(), rest)
                };
                return value(among).members().into_iter().flat_map(picked).collect();
            }
            Action::Assign(name, new) => {
                return self.assign(name, value(new), state).map_or(Vec::new(), rest);
            }
            Action::Require(test) if value(test).holds() => {}
            Action::Require(_) => return Vec::new(),
            Action::If(test, then, otherwise) => {
                return self.run(if value(test).holds() { then } else { otherwise }, state, rest);
            }
            Action::Either(blocks) => {
                return blocks
                    .iter()
                    .flat_map(|block| self.run(block, state.clone(), rest))
                    .collect();
            }
            Action::Try(wanted, otherwise) => {
                let moves = self.run(wanted, state.clone(), rest);
                return if moves.is_empty() { self.run(otherwise, state, rest) } else { moves };
            }
            Action::Repeat { body, freely } => return self.repeat(body, *freely, state, rest),
            Action::Again => state.again = true,
            Action::Put(name, cells) => {
                let (owner, kind) = name.split_once('.').unwrap_or((name, name));
                let piece = match self.parsed.names.get(kind) {
                    Some(Declared::Neutral(kind)) => (NOBODY, kind),
                    Some(Declared::Owned(kind)) => (self.side(owner, &state), kind),
                    _ => (self.side(owner, &state), 0),
                };
                let cells = value(cells).cells();
                state.pieces.extend(cells.into_iter().map(|cell| (cell, piece)));
            }
            Action::Remove(cells) => {
                let cells = value(cells).cells();
                state.pieces.retain(|cell, _| !cells.contains(cell));
            }
            Action::Flip(cells) => {
                for cell in value(cells).cells() {
                    if let Some((owner @ ..NOBODY, _)) = state.pieces.get_mut(&cell) {
                        *owner =
                            if self.parsed.names.players == 2 { 1 - *owner } else { state.mover };
                    }
                }
            }
            Action::Move(from, to) => {
                let (from, to) = (value(from).cells(), value(to).cells());
                let piece = from.first().and_then(|cell| state.pieces.remove(cell));
                state.pieces.retain(|cell, _| !to.contains(cell));
                state.pieces.extend(to.into_iter().zip(piece));
            }
            Action::Push(cells, way) => {
                let (cells, way) = (value(cells).cells(), value(way).ways().pop_first().unwrap());
                carry(&mut state, &cells, &|cell| way.next(cell));
            }
            Action::Turn(cells, times) => {
                let (cells, times) = (value(cells).cells(), value(times).number());
                let image = |cell| self.turned(&cells, cell, times);
                if cells.iter().any(|&cell| image(cell).is_none()) {
                    return Vec::new();
                }
                carry(&mut state, &cells, &image);
            }
            Action::Add(cells, seeds) => {
                let (cells, seeds) = (value(cells).cells(), value(seeds).number());
                if cells.iter().any(|cell| state.seeds.get(cell).unwrap_or(&0) + seeds < 0) {
                    return Vec::new();
                }
                cells.into_iter().for_each(|cell| self.drop_seeds(&mut state, cell, seeds));
            }
            Action::Gather(cells, to) => {
                let (cells, to) = (value(cells).cells(), value(to).cells());
                let seeds =
                    cells.iter().filter_map(|cell| state.seeds.get_mut(cell).map(take)).sum();
                to.into_iter().for_each(|cell| self.drop_seeds(&mut state, cell, seeds));
            }
            Action::Sow(arguments) => {
                let [from, way, over] = arguments.each_ref().map(value);
                let Some(last) = self.sow(&mut state, &from.cells(), &way.ways(), &over.cells())
                else {
                    return Vec::new();
                };
                state = self.assign("last", set([last]), state).unwrap();
            }
        }
        if self.has_room(&state) { rest(state) } else { Vec::new() }
    }

    fn has_room(&self, state: &State) -> bool {
        let stores = state.counters.iter().map(|own| own[0]).filter(|_| self.parsed.names.has_pits);
        state.seeds.values().copied().chain(stores).sum::<i32>() < 256
    }

    fn drop_seeds(&self, state: &mut State, cell: usize, seeds: i32) {
        match self.board.stores().position(|store| store == cell) {
            Some(side) => state.counters[side ^ state.mover][0] += seeds,
            None => *state.seeds.entry(cell).or_default() += seeds,
        }
    }

    fn sow(
        &self,
        state: &mut State,
        from: &Cells,
        way: &Directions,
        over: &Cells,
    ) -> Option<usize> {
        let (mut at, way) = (*from.first()?, way.first()?);
        let seeds = state.seeds.get_mut(&at).map(take).filter(|&seeds| seeds > 0)?;
        for _ in 0..seeds {
            at = way.beyond(at).find(|cell| over.contains(cell))?;
            self.drop_seeds(state, at, 1);
        }
        Some(at)
    }

    /// Where a cell goes as `part` turns about the mean of its cells.
    fn turned(&self, part: &Cells, cell: usize, times: i32) -> Option<usize> {
        let size = part.len() as i32;
        let sum =
            part.iter().map(|&cell| self.point(cell)).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        let offset = |cell| (size * self.point(cell).0 - sum.0, size * self.point(cell).1 - sum.1);
        part.iter().copied().find(|&to| offset(to) == self.board.turned(offset(cell), times))
    }

    fn side(&self, owner: &str, state: &State) -> usize {
        let players = self.parsed.names.players;
        let seat = ["first", "second", "third", "fourth"].iter().position(|&seat| seat == owner);
        seat.unwrap_or(match owner {
            "my" | "mine" => state.mover,
            "previous" => (state.mover + players - 1) % players,
            _ => (state.mover + 1) % players,
        })
    }

    fn repeat(&self, body: &[Statement], freely: bool, state: State, rest: Rest<'_>) -> Vec<State> {
        self.run(body, state, &|state| {
            let mut moves = self.repeat(body, freely, state.clone(), rest);
            if freely || moves.is_empty() {
                moves.extend(rest(state));
            }
            moves
        })
    }

    fn assign(&self, name: &str, value: Value, mut state: State) -> Option<State> {
        let (owner, member) = name.split_once('.').unwrap_or((name, name));
        match self.parsed.names.get(member) {
            Some(Declared::Counter(index)) => {
                state.counters[self.side(owner, &state)][index] =
                    u8::try_from(value.number()).ok()?.into();
            }
            Some(Declared::Mark(index)) => state.marks[index] = value.cells(),
            _ => _ = state.variables.insert(name.into(), value),
        }
        self.has_room(&state).then_some(state)
    }

    fn value(&self, expression: &Expression, state: &State) -> Value {
        self.evaluate(expression, state, &state.variables)
    }

    fn evaluate(
        &self,
        expression: &Expression,
        state: &State,
        variables: &BTreeMap<String, Value>,
    ) -> Value {
        let value = |expression| self.evaluate(expression, state, variables);
        let with = |expression, bound: Vec<(&str, Value)>| {
            let mut variables = variables.clone();
            variables.extend(bound.into_iter().map(|(name, value)| (name.into(), value)));
            self.evaluate(expression, state, &variables)
        };
        let call = |name: &str, values: Vec<Value>| {
            let key = (name.to_owned(), values.len());
            let own = self.parsed.definitions.get(&key).filter(|_| expression.at.is_some());
            match own.or(PRELUDE.get(&key)) {
                Some(found) => self.evaluate(
                    &found.body,
                    state,
                    &found.parameters.iter().cloned().zip(values).collect(),
                ),
                None if values.is_empty() && !["union", "common", "sum"].contains(&name) => {
                    self.named(name, state)
                }
                None if name == "seeds" => {
                    Number(values[0].cells().iter().filter_map(|cell| state.seeds.get(cell)).sum())
                }
                None if name == "holding" => self
                    .all_where(|cell| *state.seeds.get(&cell).unwrap_or(&0) >= values[0].number()),
                None => self.primitive(name, &values),
            }
        };
        match &expression.form {
            Form::Number(number) => Number(*number),
            Form::Name(name) => {
                variables.get(name).cloned().unwrap_or_else(|| call(name, Vec::new()))
            }
            Form::Call(name, arguments) if name == "cells" => self.all_where(|cell| {
                let (row, column) = self.point(cell);
                with(&arguments[0].value, vec![("row", Number(row)), ("column", Number(column))])
                    .holds()
            }),
            Form::Call(name, arguments) => {
                let values = arguments.iter().flat_map(|argument| match &argument.each {
                    None => vec![value(&argument.value)],
                    Some((name, list)) => value(list)
                        .members()
                        .into_iter()
                        .map(|member| with(&argument.value, vec![(name, member)]))
                        .collect(),
                });
                call(name, values.collect())
            }
            Form::Prefix(sign, operand) => match (*sign, value(operand)) {
                ("not", operand) => Number((!operand.holds()).into()),
                (_, Value::Cells(cells)) => self.all_where(|cell| !cells.contains(&cell)),
                (_, Ways(ways)) => Ways(ways.iter().map(Direction::reversed).collect()),
                (_, operand) => Number(operand.number().saturating_neg()),
            },
            Form::Chain(first, rest) => rest
                .iter()
                .fold(value(first), |left, (sign, right)| infix(sign, left, value(right))),
            Form::If(parts) => value(&parts[if value(&parts[0]).holds() { 1 } else { 2 }]),
        }
    }

    fn point(&self, cell: usize) -> (i32, i32) {
        self.board.points.as_ref().unwrap()[cell]
    }

    fn all_where(&self, holds: impl Fn(usize) -> bool) -> Value {
        set(self.board.cells.cells().filter(|&cell| holds(cell)))
    }

    fn named(&self, name: &str, state: &State) -> Value {
        let pieces = |wanted: &dyn Fn(usize, usize) -> bool| {
            self.all_where(|cell| {
                state.pieces.get(&cell).is_some_and(|piece| wanted(piece.0, piece.1))
            })
        };
        let (owner, member) = name.split_once('.').unzip();
        let owner = owner.map(|owner| self.side(owner, state));
        match (self.parsed.names.get(member.unwrap_or(name)), name) {
            (Some(Declared::Parameter(index)), _) => Number(self.parsed.names.parameters[index].1),
            (Some(Declared::Counter(index)), _) => Number(state.counters[owner.unwrap()][index]),
            (Some(Declared::Mark(index)), _) => set(state.marks[index].clone()),
            (Some(Declared::Neutral(wanted)), _) => {
                pieces(&|side, kind| (side, kind) == (NOBODY, wanted))
            }
            (Some(Declared::Owned(wanted)), _) => pieces(&|side, kind| {
                side != NOBODY && (side, kind) == (owner.unwrap_or(side), wanted)
            }),
            (_, "theirs") => pieces(&|owner, _| owner != state.mover && owner != NOBODY),
            (_, "my_pits") => set(self.board.side_of_pits(0).cells()),
            (_, "their_pits") => set(self.board.side_of_pits(1).cells()),
            (_, "pits") => set(state.seeds.keys().copied()),
            (_, "around") => Ways([self.board.around()].into()),
            (_, "across") => Ways([self.board.across()].into()),
            (_, "mine" | "first" | "second" | "third" | "fourth" | "next" | "previous") => {
                pieces(&|owner, _| owner == self.side(name, state))
            }
            (_, "empty") => self.all_where(|cell| !state.pieces.contains_key(&cell)),
            (_, "board") => self.all_where(|_| true),
            (_, "adjacent") => Ways(self.board.adjacent.clone()),
            (_, "rows") => Number(self.board.sheet().rows as i32),
            (_, "columns") => Number(self.board.grid.columns as i32),
            (_, "player") => Number(state.mover as i32 + 1),
            (_, "extra_turn") => Number(state.extra_turn.into()),
            _ => set([self.board.cell(name).unwrap()]),
        }
    }

    fn primitive(&self, name: &str, values: &[Value]) -> Value {
        let tally =
            |cell, sets: &[Value]| sets.iter().filter(|set| set.cells().contains(&cell)).count();
        // What `walk` finds from each cell of `from` in each direction.
        let each = |from: &Value, ways: &Value, walk: &dyn Fn(usize, &Direction) -> Vec<usize>| {
            let ways = ways.ways();
            set(from
                .cells()
                .into_iter()
                .flat_map(|cell| ways.iter().flat_map(move |way| walk(cell, way))))
        };
        match (name, values) {
            ("step", [from, ways]) => {
                each(from, ways, &|cell, way| way.next(cell).into_iter().collect())
            }
            ("step", [from, ways, Number(count)]) => each(from, ways, &|cell, way| {
                let end = (0..*count).try_fold(cell, |at, _| way.next(at));
                end.filter(|_| (0..=384).contains(count)).into_iter().collect()
            }),
            ("ray", [from, ways, Value::Cells(through)]) => each(from, ways, &|cell, way| {
                let clear = way.beyond(cell).take_while(|cell| through.contains(cell)).count();
                way.beyond(cell).take(clear + 1).collect()
            }),
            ("line", [own, Number(1), _]) => own.clone(),
            ("line", [own @ Value::Cells(cells), Number(length), ways]) => {
                each(own, ways, &|cell, way| {
                    let run: Cells =
                        way.beyond(cell).take(*length as usize - 1).chain([cell]).collect();
                    if run.len() == *length as usize && run.is_subset(cells) {
                        run.into_iter().collect()
                    } else {
                        Vec::new()
                    }
                })
            }
            ("shape", [Value::Cells(cells), shape]) => {
                let copies = self.board.copies(Wide::from_cells(shape.cells())).unwrap();
                set(copies
                    .into_iter()
                    .filter(|copy| copy.cells().all(|cell| cells.contains(&cell)))
                    .flat_map(Bits::cells))
            }
            ("flood", [seeds, within, ways]) => {
                set(flood(&seeds.cells(), &within.cells(), &ways.ways()))
            }
            ("groups" | "largest", [Value::Cells(cells), Ways(ways)]) => {
                let ways = ways.iter().flat_map(|way| [way.clone(), way.reversed()]).collect();
                let groups: BTreeSet<Cells> =
                    cells.iter().map(|&cell| flood(&[cell].into(), cells, &ways)).collect();
                let largest = groups.iter().map(Cells::len).max().unwrap_or(0);
                Number(if name == "groups" { groups.len() } else { largest } as i32)
            }
            ("count", [cells]) => Number(cells.cells().len() as i32),
            ("dir", [Number(down), Number(right), deeper @ ..]) => Ways(
                self.board
                    .directions(*down, *right, deeper.first().map_or(0, Value::number))
                    .unwrap(),
            ),
            ("ring", sets) => {
                let cells = Vec::from_iter(sets.iter().flat_map(Value::cells));
                let pair = |at: usize| (cells[at], cells[(at + 1) % cells.len()]);
                Ways([Direction::new((0..cells.len()).map(pair))].into())
            }
            ("row", [Number(row)]) => self.all_where(|cell| self.point(cell).0 == *row),
            ("column", [Number(column)]) => self.all_where(|cell| self.point(cell).1 == *column),
            ("cell", [Number(row), Number(column)]) => {
                self.all_where(|cell| self.point(cell) == (*row, *column))
            }
            ("union", sets) => self.all_where(|cell| tally(cell, sets) > 0),
            ("common", sets) => self.all_where(|cell| tally(cell, sets) == sets.len()),
            ("at_least", [Number(wanted), sets @ ..]) => {
                self.all_where(|cell| tally(cell, sets) as i32 >= *wanted)
            }
            ("sum", numbers) => {
                Number(numbers.iter().map(Value::number).fold(0, i32::saturating_add))
            }
            _ => panic!("no function {name}"),
        }
    }
}

fn carry(state: &mut State, cells: &Cells, to: &dyn Fn(usize) -> Option<usize>) {
    let lifted: Vec<_> = state.pieces.extract_if(.., |cell, _| cells.contains(cell)).collect();
    state.pieces.extend(lifted.into_iter().filter_map(|(cell, piece)| Some((to(cell)?, piece))));
}

fn flood(seeds: &Cells, within: &Cells, ways: &Directions) -> Cells {
    let (mut reached, mut open) = (Cells::new(), Vec::from_iter(seeds.clone()));
    while let Some(cell) = open.pop() {
        if within.contains(&cell) && reached.insert(cell) {
            open.extend(ways.iter().filter_map(|way| way.next(cell)));
        }
    }
    reached
}

fn infix(sign: &str, left: Value, right: Value) -> Value {
    fn combine<T: Ord + Clone>(sign: &str, a: &BTreeSet<T>, b: &BTreeSet<T>) -> BTreeSet<T> {
        match sign {
            "|" => a | b,
            "&" => a & b,
            "^" => a ^ b,
            _ => a - b,
        }
    }
    match (sign, left, right) {
        ("and", a, b) => Number((a.holds() && b.holds()).into()),
        ("or", a, b) => Number((a.holds() || b.holds()).into()),
        ("==" | "!=", a, b) => Number(((a == b) == (sign == "==")).into()),
        ("..", a, b) => Value::Range(a.number(), b.number()),
        (_, Value::Cells(a), b) => set(combine(sign, &a, &b.cells())),
        (_, Ways(a), b) => Ways(combine(sign, &a, &b.ways())),
        (_, a, b) => {
            let (a, b) = (a.number(), b.number());
            Number(match sign {
                "<" => (a < b).into(),
                ">" => (a > b).into(),
                "<=" => (a <= b).into(),
                ">=" => (a >= b).into(),
                "+" => a.saturating_add(b),
                "-" => a.saturating_sub(b),
                "*" => a.saturating_mul(b),
                "/" => a.checked_div_euclid(b).unwrap_or(0),
                _ => a.checked_rem_euclid(b).unwrap_or(0),
            })
        }
    }
}
