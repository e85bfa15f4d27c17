//! Turns an expression into a term, for one player on one board.

use plyscope_core::Player;
use plyscope_core::bits::{Bits, Wide};

use super::state::{EXTRA_TURN, State};
use super::terms::{BOARD, Id, NONE, Op, Terms};
use crate::board::{Board, Directions};
use crate::fault::{Checked, Fault, refuse};
use crate::read::syntax::{Expression, Form};
use crate::read::{Declared, Definition, PRELUDE, Parsed};

/// Limits on a file once its definitions, directions and branches are written out.
const MAX_WORK: usize = 1_000_000;
const MAX_TERMS: usize = 100_000;
const MAX_HEIGHT: usize = 1000;
const MAX_DEPTH: usize = 120;

#[derive(Clone, Debug)]
pub(super) enum Value {
    Set(Id),
    Truth(Id),
    Number(Id),
    Directions(Directions),
    /// Both ends belong to it.
    Range(Id, Id),
}

impl Value {
    pub(super) fn kind(&self) -> &'static str {
        match self {
            Self::Set(_) => "a set of cells",
            Self::Truth(_) => "a condition",
            Self::Number(_) => "a number",
            Self::Directions(_) => "a set of directions",
            Self::Range(..) => "a range",
        }
    }

    pub(super) fn set(self) -> Checked<Id> {
        match self {
            Self::Set(id) => Ok(id),
            other => refuse!("expected a set of cells, not {}", other.kind()),
        }
    }

    pub(super) fn directions(self) -> Checked<Directions> {
        match self {
            Self::Directions(ways) => Ok(ways),
            other => refuse!("expected directions, not {}", other.kind()),
        }
    }
}

/// Local names. A later one hides an earlier.
pub(super) type Variables<'a> = Vec<(&'a str, Value)>;

pub(super) struct Evaluator<'a> {
    pub(super) parsed: &'a Parsed,
    pub(super) board: &'a Board,
    pub(super) parameters: &'a [i32],
    pub(super) terms: Terms,
    /// Whose `mine` is.
    pub(super) player: Player,
    /// Whether the player is making a move of the other's, so that `mine` is theirs.
    pub(super) stands_in: bool,
    work: usize,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(parsed: &'a Parsed, board: &'a Board, parameters: &'a [i32]) -> Self {
        let terms = Terms::new(board.cells);
        Self {
            parsed,
            board,
            parameters,
            terms,
            player: Player::FIRST,
            stands_in: false,
            work: 0,
            depth: 0,
        }
    }

    /// Counts steps of the compiler's, and refuses a file that has grown too large.
    pub(super) fn spend(&mut self, work: usize) -> Checked<()> {
        self.work += work;
        if self.work > MAX_WORK
            || self.terms.len() > MAX_TERMS
            || self.terms.greatest_height > MAX_HEIGHT
        {
            return Err(Fault::limit(format!(
                "written out, the rules are past the limit of {MAX_TERMS} operations, \
                 {MAX_HEIGHT} in a chain, or {MAX_WORK} steps to compile"
            )));
        }
        Ok(())
    }

    pub(super) fn value(
        &mut self,
        expression: &'a Expression,
        state: &State,
        variables: &Variables<'a>,
    ) -> Checked<Value> {
        self.depth += 1;
        let value = if self.depth > MAX_DEPTH {
            Err(Fault::limit(format!("a definition uses itself, or nests past {MAX_DEPTH} levels")))
        } else {
            self.spend(1).and_then(|()| self.evaluate(expression, state, variables))
        };
        self.depth -= 1;
        value.map_err(|fault| fault.at(&expression.at))
    }

    fn evaluate(
        &mut self,
        expression: &'a Expression,
        state: &State,
        variables: &Variables<'a>,
    ) -> Checked<Value> {
        let in_prelude = expression.at.is_none();
        match &expression.form {
            Form::Number(number) => Ok(Value::Number(self.terms.number(*number))),
            Form::Name(name) => match variables.iter().rfind(|(known, _)| known == name) {
                Some((_, value)) => Ok(value.clone()),
                None => self.named(name, in_prelude, state, variables),
            },
            Form::Call(name, arguments) => self.call(name, arguments, in_prelude, state, variables),
            Form::Prefix(sign, operand) => {
                let operand = self.value(operand, state, variables)?;
                self.prefix(sign, operand)
            }
            Form::Chain(first, rest) => {
                let mut left = self.value(first, state, variables)?;
                for (sign, right) in rest {
                    let value = self.value(right, state, variables)?;
                    left = self.infix(sign, left, value).map_err(|fault| fault.at(&right.at))?;
                }
                Ok(left)
            }
            Form::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let condition = self.value(condition, state, variables)?;
                match self.truth(condition)? {
                    BOARD => self.value(then, state, variables),
                    NONE => self.value(otherwise, state, variables),
                    test => {
                        let then = self.value(then, state, variables)?;
                        let otherwise = self.value(otherwise, state, variables)?;
                        self.choice(test, then, otherwise)
                    }
                }
            }
        }
    }

    /// A definition of the file's, unless the prelude is asking, or else of the prelude's.
    pub(super) fn definition(
        &self,
        name: &str,
        arity: usize,
        in_prelude: bool,
    ) -> Option<&'a Definition> {
        let key = (name.to_owned(), arity);
        self.parsed.definitions.get(&key).filter(|_| !in_prelude).or_else(|| PRELUDE.get(&key))
    }

    fn named(
        &mut self,
        name: &str,
        in_prelude: bool,
        state: &State,
        variables: &Variables<'a>,
    ) -> Checked<Value> {
        let names = &self.parsed.names;
        if let Some((owner, member)) = name.split_once('.') {
            self.holder(owner)?;
            return Ok(match names.get(member) {
                Some(Declared::Counter(index)) => {
                    Value::Number(state.slots[self.counter_of(index, owner)?])
                }
                Some(Declared::Owned(kind)) => {
                    let own = self.pieces_of(state, owner)?;
                    Value::Set(state.of_kind(&mut self.terms, own, kind))
                }
                _ => {
                    refuse!("`{member}` is neither in [counters] nor a player's piece in [pieces]")
                }
            });
        }
        let terms = &mut self.terms;
        let [a, b, ..] = state.slots;
        match names.get(name).filter(|_| !in_prelude) {
            Some(Declared::Parameter(index)) => {
                return Ok(Value::Number(terms.number(self.parameters[index])));
            }
            Some(Declared::Mark(index)) => {
                return Ok(Value::Set(state.slots[names.piece_planes() + index]));
            }
            Some(Declared::Owned(kind)) => {
                let owned = terms.binary(Op::Xor, a, b);
                return Ok(Value::Set(state.of_kind(terms, owned, kind)));
            }
            Some(Declared::Neutral(kind)) => {
                let neutral = terms.and(a, b);
                return Ok(Value::Set(state.of_kind(terms, neutral, kind)));
            }
            Some(Declared::Counter(_)) => refuse!("say whose counter: my.{name} or their.{name}"),
            None => {}
        }
        // A graph's cell may be called `left`, or a definition `d1`.
        let own = !in_prelude && self.parsed.definitions.contains_key(&(name.into(), 0));
        if let Some(cell) = self.board.cell(name).filter(|_| !own && !in_prelude) {
            return Ok(Value::Set(terms.set(Wide::bit(cell))));
        }
        if let Some(definition) = self.definition(name, 0, in_prelude) {
            return self.value(&definition.body, state, &Vec::new());
        }
        Ok(match name {
            _ if self.names_pieces(name) => Value::Set(self.pieces_of(state, name)?),
            "empty" => Value::Set(state.empty(&mut self.terms)),
            "board" => Value::Set(BOARD),
            "adjacent" => Value::Directions(self.board.adjacent.clone()),
            "rows" => Value::Number(self.terms.number(self.board.sheet().rows as i32)),
            "layers" => Value::Number(self.terms.number(self.board.layers as i32)),
            "columns" => Value::Number(self.terms.number(self.board.grid.columns as i32)),
            "player" => Value::Number(
                self.terms.number((self.player.index() as i32 ^ i32::from(self.stands_in)) + 1),
            ),
            "extra_turn" => Value::Truth(self.truth(Value::Number(state.slots[EXTRA_TURN]))?),
            "my_pits" | "their_pits" if names.has_pits => {
                Value::Set(self.terms.set(self.board.side_of_pits((name != "my_pits").into())))
            }
            "pits" if names.has_pits => {
                Value::Set(self.terms.set(self.board.side_of_pits(0) | self.board.side_of_pits(1)))
            }
            "around" if names.has_pits => Value::Directions([self.board.around()].into()),
            "across" if names.has_pits => Value::Directions([self.board.across()].into()),
            _ => return Err(self.unknown(name, 0, variables)),
        })
    }

    pub(super) fn truth(&mut self, value: Value) -> Checked<Id> {
        match value {
            Value::Truth(id) => Ok(id),
            Value::Set(id) => Ok(self.terms.any(id)),
            Value::Number(id) => {
                let zero = self.terms.number(0);
                let is_zero = self.terms.binary(Op::Equal, id, zero);
                Ok(self.terms.not(is_zero))
            }
            other => refuse!("expected a condition, not {}", other.kind()),
        }
    }

    pub(super) fn number(&mut self, value: Value) -> Checked<Id> {
        match value {
            Value::Number(id) => Ok(id),
            Value::Truth(id) => {
                let operands = [id, self.terms.number(1), self.terms.number(0)];
                Ok(self.terms.apply(Op::Choose, operands))
            }
            Value::Set(_) => refuse!("expected a number, not a set of cells; count(CELLS) is one"),
            other => refuse!("expected a number, not {}", other.kind()),
        }
    }

    pub(super) fn fixed_number(&mut self, value: Value) -> Checked<i32> {
        let id = self.number(value)?;
        self.terms.fixed_number(id).ok_or_else(|| Fault::new("this number must not change in play"))
    }

    pub(super) fn fixed_set(&self, value: Value) -> Checked<Wide> {
        let fixed = self.terms.fixed_set(value.set()?);
        fixed.ok_or_else(|| Fault::new("this set of cells must not change in play"))
    }

    fn prefix(&mut self, sign: &str, operand: Value) -> Checked<Value> {
        Ok(match (sign, operand) {
            ("not", operand) => {
                let truth = self.truth(operand)?;
                Value::Truth(self.terms.not(truth))
            }
            ("~", operand) => Value::Set(self.terms.not(operand.set()?)),
            (_, Value::Directions(ways)) => {
                Value::Directions(ways.iter().map(|way| way.reversed()).collect())
            }
            (_, operand) => {
                let zero = Value::Number(self.terms.number(0));
                self.infix("-", zero, operand)?
            }
        })
    }

    pub(super) fn infix(&mut self, sign: &str, left: Value, right: Value) -> Checked<Value> {
        use Value::{Directions, Number, Range, Set, Truth};
        Ok(match (sign, left, right) {
            ("and" | "or", left, right) => {
                let (a, b) = (self.truth(left)?, self.truth(right)?);
                Truth(if sign == "and" { self.terms.and(a, b) } else { self.terms.or(a, b) })
            }
            ("|", Set(a), Set(b)) => Set(self.terms.or(a, b)),
            ("&", Set(a), Set(b)) => Set(self.terms.and(a, b)),
            ("-", Set(a), Set(b)) => Set(self.terms.without(a, b)),
            ("^", Set(a), Set(b)) => Set(self.terms.binary(Op::Xor, a, b)),
            ("|", Directions(a), Directions(b)) => Directions(&a | &b),
            ("&", Directions(a), Directions(b)) => Directions(&a & &b),
            ("-", Directions(a), Directions(b)) => Directions(&a - &b),
            ("|" | "&" | "^", left, right) => refuse!(
                "`{sign}` cannot join {} and {}; conditions are joined by `and` and `or`",
                left.kind(),
                right.kind()
            ),
            ("+", Set(_), Set(_)) => refuse!("sets of cells are joined by `|`"),
            ("..", left, right) => Range(self.number(left)?, self.number(right)?),
            ("!=" | "<=" | ">=", left, right) => {
                let opposite = match sign {
                    "!=" => "==",
                    "<=" => ">",
                    _ => "<",
                };
                let holds = self.infix(opposite, left, right)?;
                self.prefix("not", holds)?
            }
            ("==", Set(a), Set(b)) => {
                let differing = Set(self.terms.binary(Op::Xor, a, b));
                self.prefix("not", differing)?
            }
            ("==", Directions(a), Directions(b)) => Truth(if a == b { BOARD } else { NONE }),
            (_, left, right) => {
                let (a, b) = (self.number(left)?, self.number(right)?);
                match sign {
                    "==" => Truth(self.terms.binary(Op::Equal, a, b)),
                    "<" => Truth(self.terms.binary(Op::Less, a, b)),
                    ">" => Truth(self.terms.binary(Op::Less, b, a)),
                    "+" => Number(self.terms.binary(Op::Add, a, b)),
                    "-" => Number(self.terms.binary(Op::Subtract, a, b)),
                    "*" => Number(self.terms.binary(Op::Multiply, a, b)),
                    "/" => Number(self.terms.binary(Op::Divide, a, b)),
                    _ => Number(self.terms.binary(Op::Remainder, a, b)),
                }
            }
        })
    }

    fn choice(&mut self, test: Id, then: Value, otherwise: Value) -> Checked<Value> {
        let mut mix = |a, b| {
            let (a, b) = (self.terms.and(a, test), self.terms.without(b, test));
            self.terms.or(a, b)
        };
        Ok(match (then, otherwise) {
            (Value::Set(a), Value::Set(b)) => Value::Set(mix(a, b)),
            (Value::Truth(a), Value::Truth(b)) => Value::Truth(mix(a, b)),
            (Value::Number(a), Value::Number(b)) => {
                Value::Number(self.terms.apply(Op::Choose, [test, a, b]))
            }
            (Value::Directions(_), Value::Directions(_)) => {
                refuse!("directions cannot be chosen in play by `then`; use an `if` statement")
            }
            (a, b) => refuse!("`then` gives {}, and `else` {}", a.kind(), b.kind()),
        })
    }
}
