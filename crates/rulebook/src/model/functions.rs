//! The functions of the language that the prelude cannot define.

use std::sync::Arc;

use plyscope_core::bits::{Bits, Wide};

use super::expression::{Evaluator, Value, Variables};
use super::seeds::Seeding;
use super::state::State;
use super::terms::{BOARD, Id, NONE, Op};
use crate::board::{Direction, Directions};
use crate::fault::{Checked, Fault, refuse};
use crate::read::syntax::Argument;
use crate::read::{PRELUDE, Tiling};

/// How each is written, for messages.
const PRIMITIVES: [&str; 28] = [
    "adjacent",
    "rows",
    "columns",
    "step(CELLS, DIRECTIONS)",
    "step(CELLS, DIRECTIONS, N)",
    "ray(CELLS, DIRECTIONS, THROUGH)",
    "flood(SEEDS, WITHIN, DIRECTIONS)",
    "line(CELLS, K, DIRECTIONS)",
    "shape(CELLS, SHAPE)",
    "count(CELLS)",
    "groups(CELLS, DIRECTIONS)",
    "largest(CELLS, DIRECTIONS)",
    "row(N)",
    "column(N)",
    "cell(ROW, COLUMN)",
    "cells(CONDITION)",
    "dir(DOWN, RIGHT)",
    "dir(DOWN, RIGHT, LAYERS)",
    "layers",
    "layer(N)",
    "ring(CELL, ...)",
    "seeds(CELLS)",
    "holding(N)",
    "union(SET, ...)",
    "common(SET, ...)",
    "at_least(N, SET, ...)",
    "sum(NUMBER, ...)",
    "extra_turn",
];

/// What the compiler is charged for an operation that tabulates the whole board.
const TABLE_WORK: usize = 50;

impl<'a> Evaluator<'a> {
    pub(super) fn call(
        &mut self,
        name: &str,
        arguments: &'a [Argument],
        in_prelude: bool,
        state: &State,
        variables: &Variables<'a>,
    ) -> Checked<Value> {
        let defined = self.definition(name, arguments.len(), in_prelude).is_some();
        if let ("cells", [Argument { value: condition, each: None }], false) =
            (name, arguments, defined)
        {
            let mut cells = Wide::EMPTY;
            for cell in self.board.cells.cells() {
                let (row, column) = self.board.points()?[cell];
                let mut inner = variables.clone();
                inner.push(("row", Value::Number(self.terms.number(row))));
                inner.push(("column", Value::Number(self.terms.number(column))));
                if self.board.tiling == Tiling::Cubes {
                    let layer = self.terms.number(self.board.layer(cell) as i32 + 1);
                    inner.push(("layer", Value::Number(layer)));
                }
                let holds = self.value(condition, state, &inner)?;
                match self.truth(holds)? {
                    BOARD => cells = cells | Wide::bit(cell),
                    NONE => {}
                    _ => refuse!("the condition of `cells` must not change in play"),
                }
            }
            return Ok(Value::Set(self.terms.set(cells)));
        }
        let mut values = Vec::new();
        for Argument { value, each } in arguments {
            let Some((name, list)) = each else {
                values.push(self.value(value, state, variables)?);
                continue;
            };
            let list = self.value(list, state, variables)?;
            for member in self.members(list)? {
                let mut inner = variables.clone();
                inner.push((name, member));
                values.push(self.value(value, state, &inner)?);
            }
        }
        if let Some(definition) = self.definition(name, values.len(), in_prelude) {
            if name == "by_side" && definition.body.at.is_none() && values.len() != self.players() {
                refuse!("`by_side` needs a value for each player, and `forward` is for two");
            }
            let bound = definition.parameters.iter().map(String::as_str).zip(values).collect();
            return self.value(&definition.body, state, &bound);
        }
        match (name, &values[..]) {
            ("seeds", [cells]) => Ok(Value::Number(self.count_seeds(state, cells.clone().set()?)?)),
            ("holding", [least]) => {
                let (seeds, least) = (self.seeds(state)?, self.number(least.clone())?);
                Ok(Value::Set(self.terms.seeding(Seeding::Holding, seeds, NONE, least)))
            }
            _ => (self.primitive(name, &values)?)
                .ok_or_else(|| self.unknown(name, values.len(), variables)),
        }
    }

    /// Each direction, number or cell of a list that is fixed.
    pub(super) fn members(&mut self, list: Value) -> Checked<Vec<Value>> {
        Ok(match list {
            Value::Directions(ways) => {
                ways.into_iter().map(|way| Value::Directions([way].into())).collect()
            }
            Value::Range(low, high) => {
                let low = self.fixed_number(Value::Number(low))?;
                let high = self.fixed_number(Value::Number(high))?;
                self.spend((i64::from(high) - i64::from(low)).clamp(0, 1 << 30) as usize)?;
                (low..=high).map(|number| Value::Number(self.terms.number(number))).collect()
            }
            Value::Set(_) => {
                let cells = self.fixed_set(list)?.cells();
                cells.map(|cell| Value::Set(self.terms.set(Wide::bit(cell)))).collect()
            }
            other => {
                refuse!("expected cells, directions or a range such as 1..3, not {}", other.kind())
            }
        })
    }

    fn primitive(&mut self, name: &str, values: &[Value]) -> Checked<Option<Value>> {
        let set = |index: usize| values[index].clone().set();
        let ways = |index: usize| values[index].clone().directions().map(Arc::new);
        if !["union", "common", "sum", "count", "at_least"].contains(&name) {
            self.spend(TABLE_WORK)?;
        }
        let (op, a, b) = match (name, values) {
            ("step", [_, _]) => (Op::Step(ways(1)?), set(0)?, NONE),
            ("ray", [_, _, _]) => (Op::Ray(ways(1)?), set(0)?, set(2)?),
            ("flood", [_, _, _]) => (Op::Flood(ways(2)?), set(0)?, set(1)?),
            ("line", [_, length, _]) => {
                let length @ 1.. = self.fixed_number(length.clone())? else {
                    refuse!("a line has at least one cell")
                };
                (Op::Match(self.board.lines(length as usize, &*ways(2)?).into()), set(0)?, NONE)
            }
            ("shape", [_, shape]) => (
                Op::Match(self.board.copies(self.fixed_set(shape.clone())?)?.into()),
                set(0)?,
                NONE,
            ),
            ("count", [_]) => (Op::Count, set(0)?, NONE),
            ("groups" | "largest", [_, _]) => {
                // A group is the same from whichever cell it is entered.
                let both = Arc::new(
                    ways(1)?.iter().flat_map(|way| [way.clone(), way.reversed()]).collect(),
                );
                (if name == "groups" { Op::Groups(both) } else { Op::Largest(both) }, set(0)?, NONE)
            }
            _ => return self.compound(name, values),
        };
        let is_number = matches!(op, Op::Count | Op::Groups(_) | Op::Largest(_));
        let id = self.terms.binary(op, a, b);
        Ok(Some(if is_number { Value::Number(id) } else { Value::Set(id) }))
    }

    /// The functions that are no single operation.
    fn compound(&mut self, name: &str, values: &[Value]) -> Checked<Option<Value>> {
        let mut fixed = |value: &Value| self.fixed_number(value.clone());
        Ok(Some(match (name, values) {
            ("dir", [down, right, deeper @ ..]) if deeper.len() < 2 => {
                let (down, right) = (fixed(down)?, fixed(right)?);
                let deeper = deeper.first().map_or(Ok(0), fixed)?;
                Value::Directions(self.board.directions(down, right, deeper)?)
            }
            ("layer", [layer]) => {
                let layer = fixed(layer)?;
                let cells = self.board.cells.cells();
                let cells = cells.filter(|&cell| self.board.layer(cell) as i32 + 1 == layer);
                Value::Set(self.terms.set(Wide::from_cells(cells)))
            }
            ("ring", _) => {
                let mut cells = Vec::new();
                for value in values {
                    cells.extend(self.fixed_set(value.clone())?.cells());
                }
                if cells.len() < 2 || Wide::from_cells(cells.clone()).count() < cells.len() {
                    refuse!("a ring names two cells or more, and each once");
                }
                let onward = cells.iter().copied().zip(cells.iter().copied().cycle().skip(1));
                Value::Directions([Direction::new(onward)].into())
            }
            ("row", [row]) => fixed(row).and_then(|row| self.located(Some(row), None))?,
            ("column", [column]) => {
                fixed(column).and_then(|column| self.located(None, Some(column)))?
            }
            ("cell", [row, column]) => {
                let (row, column) = (fixed(row)?, fixed(column)?);
                self.located(Some(row), Some(column))?
            }
            ("step", [from, ways, count]) => {
                let count = self.number(count.clone())?;
                Value::Set(self.steps(from.clone().set()?, ways.clone().directions()?, count)?)
            }
            ("union" | "common" | "sum", _) => {
                let (sign, nothing) = match name {
                    "union" => ("|", Value::Set(NONE)),
                    "common" => ("&", Value::Set(BOARD)),
                    _ => ("+", Value::Number(self.terms.number(0))),
                };
                values
                    .iter()
                    .try_fold(nothing, |all, value| self.infix(sign, all, value.clone()))?
            }
            ("at_least", [wanted, sets @ ..]) => {
                let wanted = (fixed(wanted)?.max(0) as usize).min(sets.len() + 1);
                // `reached[n]` is the cells that lie in `n` of the sets so far.
                let mut reached = vec![NONE; wanted + 1];
                reached[0] = BOARD;
                for set in sets {
                    self.spend(wanted)?;
                    for n in (1..=wanted).rev() {
                        let raised = self.terms.and(reached[n - 1], set.clone().set()?);
                        reached[n] = self.terms.or(reached[n], raised);
                    }
                }
                Value::Set(reached[wanted])
            }
            _ => return Ok(None),
        }))
    }

    fn located(&mut self, row: Option<i32>, column: Option<i32>) -> Checked<Value> {
        let points = self.board.points()?;
        let there = |&cell: &usize| {
            points[cell] == (row.unwrap_or(points[cell].0), column.unwrap_or(points[cell].1))
        };
        Ok(Value::Set(self.terms.set(Wide::from_cells(self.board.cells.cells().filter(there)))))
    }

    fn steps(&mut self, from: Id, ways: Directions, count: Id) -> Checked<Id> {
        let mut reached = NONE;
        for way in ways {
            let way = Arc::new(Directions::from([way]));
            let end = match self.terms.fixed_number(count) {
                Some(count @ 0..=4) => (0..count)
                    .fold(from, |at, _| self.terms.binary(Op::Step(way.clone()), at, NONE)),
                _ => self.terms.binary(Op::Steps(way), from, count),
            };
            reached = self.terms.or(reached, end);
            self.spend(1)?;
        }
        Ok(reached)
    }

    /// The fault of a name that has no meaning with so many arguments.
    pub(super) fn unknown(&self, name: &str, arity: usize, variables: &Variables<'a>) -> Fault {
        let defined = self.parsed.definitions.iter().chain(PRELUDE.iter());
        let mut known: Vec<String> = defined
            .map(|((name, arity), definition)| match arity {
                0 => name.clone(),
                _ => format!("{name}({})", definition.parameters.join(", ").to_uppercase()),
            })
            .chain(PRIMITIVES.into_iter().chain(self.parsed.names.all()).map(Into::into))
            .chain(variables.iter().map(|(name, _)| (*name).into()))
            .collect();
        known.sort();
        let distance = |form: &String| edits(name, form.split('(').next().unwrap_or_default());
        let same: Vec<&str> =
            known.iter().filter(|form| distance(form) == 0).map(String::as_str).collect();
        let is_cell = arity == 0 && name.ends_with(|last: char| last.is_ascii_digit());
        let near = known
            .iter()
            .min_by_key(|form| distance(form))
            .filter(|form| 3 * distance(form) <= name.len() + 2);
        Fault::new(match near {
            _ if !same.is_empty() => format!("`{name}` is written {}", same.join(" or ")),
            _ if is_cell => format!("`{name}` is neither a name nor a cell of this board"),
            Some(near) => format!("`{name}` is unknown; the nearest name is {near}"),
            None => format!("`{name}` is unknown"),
        })
    }
}

/// The Levenshtein distance, of words cut to a length that keeps it cheap.
fn edits(one: &str, other: &str) -> usize {
    let other: Vec<char> = other.chars().take(64).collect();
    let mut row: Vec<usize> = (0..=other.len()).collect();
    for letter in one.chars().take(64) {
        let mut diagonal = row[0];
        row[0] += 1;
        for (index, &against) in other.iter().enumerate() {
            let best =
                (diagonal + usize::from(letter != against)).min(row[index].min(row[index + 1]) + 1);
            diagonal = std::mem::replace(&mut row[index + 1], best);
        }
    }
    row[other.len()]
}
