//! Runs a script on terms in place of a position, down every branch, to find its [`Flow`].

use std::cell::RefCell;

use super::expression::{Evaluator, Value, Variables};
use super::flow::{Flow, Leaf};
use super::progress::{Passage, Progress, Sowing, Vertex};
use super::state::{EXTRA_TURN, SLOTS, State};
use super::terms::{BOARD, Id, NONE, Op, ROOT, Sort, Term};
use crate::fault::{Checked, Fault, refuse};
use crate::read::syntax::{Action, Block, Expression, LAST, Statement, assigned};
use crate::read::{Declared, STORE};

/// Limits on the branches of both players' moves together, and on the length of any one.
pub(crate) const MAX_BRANCHES: usize = 4000;
const MAX_STATEMENTS: usize = 100;

/// One way through a script, so far.
#[derive(Clone)]
struct Path<'a> {
    state: State,
    variables: Variables<'a>,
    scope: Id,
    again: bool,
    progress: Progress,
    statements: usize,
}

/// What follows a block.
type Rest<'r, 'a> = &'r dyn Fn(&mut Runner<'a>, Path<'a>) -> Checked<Flow>;

pub(super) struct Runner<'a> {
    pub(super) evaluator: Evaluator<'a>,
    /// How each way through a move or a round bears on the measures of progress.
    pub(super) passages: Vec<Passage>,
    pub(super) sowings: Vec<Sowing>,
    /// Whether a move may bring in seeds, or take them from a store.
    pub(super) makes_seeds: bool,
    is_setup: bool,
    rounds: usize,
}

impl<'a> Runner<'a> {
    pub(super) fn new(evaluator: Evaluator<'a>) -> Self {
        Self {
            evaluator,
            passages: Vec::new(),
            sowings: Vec::new(),
            makes_seeds: false,
            is_setup: false,
            rounds: 0,
        }
    }

    fn path(&self, state: State) -> Path<'a> {
        let progress = Progress::new(Vertex::Turn(self.evaluator.player), &state);
        Path { state, variables: Vec::new(), scope: ROOT, again: false, progress, statements: 0 }
    }

    /// The position that a set-up makes of `state`.
    pub(super) fn set_up(&mut self, script: &'a Block, state: State) -> Checked<[Id; SLOTS]> {
        self.is_setup = true;
        let done = |_: &mut Self, path: Path<'a>| {
            Ok(Flow::Done(Leaf { slots: path.state.slots, again: false, rule: 0 }))
        };
        let flow = self.block(script, self.path(state), &done)?;
        (self.is_setup, self.makes_seeds) = (false, false);
        self.sowings.clear();
        match flow {
            Flow::Done(leaf) => Ok(leaf.slots),
            _ => refuse!("the set-up gives no position"),
        }
    }

    /// The flow of the move with this index, for the evaluator's player.
    pub(super) fn rule(&mut self, rule: usize, state: &State) -> Checked<Flow> {
        let named = &self.evaluator.parsed.moves[rule];
        let before = self.passages.len();
        let done = |runner: &mut Self, path: Path<'a>| {
            let mover = runner.evaluator.player;
            runner.arrive(
                &path,
                Vertex::Turn(if path.again { mover } else { runner.evaluator.next_player() }),
                &[],
            )?;
            Ok(Flow::Done(Leaf { slots: path.state.slots, again: path.again, rule }))
        };
        let flow = self.block(&named.body, self.path(state.clone()), &done);
        let flow = flow.map_err(|fault| fault.at(&named.at))?;
        if Passage::may_repeat_for_ever(&self.passages[before..]) {
            let message = "`repeat` might go on for ever: every round must be sure to remove a \
                piece, fill a cell, advance, count one way, or add a cell to a named set. \
                A `require` of the cells that it removes may show that";
            return Err(Fault::limit(message).at(&named.at));
        }
        Ok(flow)
    }

    fn arrive(&mut self, path: &Path<'a>, to: Vertex, carried: &[(Id, Id)]) -> Checked<()> {
        if self.passages.len() >= MAX_BRANCHES {
            return Err(Fault::limit(format!(
                "the moves are past the limit of {MAX_BRANCHES} branches"
            )));
        }
        let passage = path.progress.arrive(&mut self.evaluator, &path.state, to, carried);
        self.passages.push(passage);
        Ok(())
    }

    fn block(
        &mut self,
        block: &'a [Statement],
        mut path: Path<'a>,
        rest: Rest<'_, 'a>,
    ) -> Checked<Flow> {
        for (index, statement) in block.iter().enumerate() {
            path.statements += 1;
            let placed = |fault: Fault| fault.at(&statement.at);
            if path.statements > MAX_STATEMENTS {
                return Err(placed(Fault::limit(format!(
                    "past the limit of {MAX_STATEMENTS} statements in one move"
                ))));
            }
            self.evaluator.spend(10).map_err(placed)?;
            if !self.effect(&statement.action, &mut path).map_err(placed)? {
                let after = |runner: &mut Self, path| runner.block(&block[index + 1..], path, rest);
                return self.branch(&statement.action, path, &after).map_err(placed);
            }
        }
        rest(self, path)
    }

    fn value(&mut self, expression: &'a Expression, path: &Path<'a>) -> Checked<Value> {
        self.evaluator.value(expression, &path.state, &path.variables)
    }

    fn truth(&mut self, expression: &'a Expression, path: &Path<'a>) -> Checked<Id> {
        self.value(expression, path).and_then(|value| self.evaluator.truth(value))
    }

    /// Carries out a statement that always goes on in just one way, or else returns false.
    fn effect(&mut self, action: &'a Action, path: &mut Path<'a>) -> Checked<bool> {
        let mut set = |expression| self.value(expression, path)?.set();
        match action {
            Action::Put(piece, cells) => {
                let (cells, contents) = (set(cells)?, self.contents(piece)?);
                path.progress.put(&mut self.evaluator, &path.state, cells, contents);
                path.state.fill(&mut self.evaluator.terms, cells, contents);
            }
            Action::Remove(cells) => {
                let cells = set(cells)?;
                path.progress.remove(&mut self.evaluator.terms, &path.state, cells);
                path.state.fill(&mut self.evaluator.terms, cells, 0);
            }
            Action::Flip(cells) => {
                let cells = set(cells)?;
                path.progress.flip();
                self.evaluator.flip(&mut path.state, cells)?;
            }
            Action::Move(from, to) => {
                let (from, to) = (set(from)?, set(to)?);
                if !self.evaluator.terms.is_single(from) || !self.evaluator.terms.is_single(to) {
                    refuse!("`move` takes one cell to one cell; `pick` each first");
                }
                path.progress.carry(&mut self.evaluator, &path.state, from, to);
                path.state.carry(&mut self.evaluator.terms, from, to);
            }
            Action::Push(cells, way) => {
                let (cells, way) = (set(cells)?, self.value(way, path)?.directions()?);
                if way.len() != 1 {
                    refuse!("`push` takes one direction; `pick` it first");
                }
                path.progress.push();
                path.state.push(&mut self.evaluator.terms, cells, &way);
            }
            Action::Gather(cells, to) => {
                let (cells, to) = (set(cells)?, set(to)?);
                path.progress.gather(&mut self.evaluator, &path.state, cells, to)?;
                self.evaluator.gather_seeds(&mut path.state, cells, to)?;
            }
            Action::Assign(name, value) if !name.contains('.') => {
                let value = self.value(value, path)?;
                self.bind(name, value, path)?;
            }
            Action::Again if !self.is_setup => path.again = true,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Carries out an effect that is not always possible, and gives the truth that it is.
    fn attempt(&mut self, action: &'a Action, path: &mut Path<'a>) -> Checked<Id> {
        match action {
            Action::Turn(cells, turns) => {
                let (cells, turns) = (self.value(cells, path)?.set()?, self.value(turns, path)?);
                let turns = self.evaluator.fixed_number(turns)?;
                path.progress.flip();
                self.evaluator.turn(&mut path.state, cells, turns)
            }
            Action::Add(cells, seeds) => {
                let (cells, seeds) = (self.value(cells, path)?.set()?, self.value(seeds, path)?);
                let seeds = self.evaluator.number(seeds)?;
                self.makes_seeds |= self.evaluator.terms.range(seeds).1 > 0;
                path.progress.add(&mut self.evaluator.terms, cells, seeds);
                self.evaluator.add_seeds(&mut path.state, cells, seeds)
            }
            Action::Sow(arguments) => {
                let [from, way, over] = &**arguments;
                let (from, over) = (self.value(from, path)?.set()?, self.value(over, path)?.set()?);
                let ways = self.value(way, path)?.directions()?;
                self.evaluator.seeds(&path.state)?;
                let (Some(way), 1, true) =
                    (ways.first(), ways.len(), self.evaluator.terms.is_single(from))
                else {
                    refuse!("`sow` takes one cell and one direction; `pick` each first")
                };
                if from != NONE && self.evaluator.is_in_stores(from) {
                    refuse!("a store cannot be sown; `add` to the pits, and lower my.store");
                }
                let routes = self.evaluator.routes(from, way, over)?;
                let last = self.evaluator.sow(&mut path.state, from, &routes)?;
                self.sowings.push(Sowing { player: self.evaluator.player, from, routes });
                path.progress.sow();
                self.bind(LAST, Value::Set(last), path)?;
                Ok(self.evaluator.terms.any(last))
            }
            _ => unreachable!("`branch` passes on no other"),
        }
    }

    /// The planes that a piece is in, a bit each.
    fn contents(&self, piece: &str) -> Checked<usize> {
        let (owner, kind) = piece.split_once('.').unzip();
        let side = |owner| self.evaluator.stone_of(owner);
        match (owner, self.evaluator.parsed.names.get(kind.unwrap_or(piece))) {
            _ if self.evaluator.parsed.names.has_pits => refuse!("pits hold only seeds; use `add`"),
            (Some(owner), Some(Declared::Owned(kind))) => Ok(kind << 2 | side(owner)?),
            (None, Some(Declared::Neutral(kind))) => Ok(kind << 2 | 3),
            (None, Some(Declared::Owned(_))) => {
                refuse!("say whose piece: my.{piece} or their.{piece}")
            }
            _ if self.evaluator.names_pieces(piece) => side(piece),
            _ => refuse!(
                "`{piece}` is no piece: put mine, theirs, first, second, my.KIND or a neutral kind"
            ),
        }
    }

    fn bind(&mut self, name: &'a str, value: Value, path: &mut Path<'a>) -> Checked<()> {
        let names = &self.evaluator.parsed.names;
        match names.get(name) {
            Some(Declared::Mark(index)) => {
                path.state.slots[names.piece_planes() + index] = value.set()?
            }
            Some(Declared::Counter(_)) => refuse!("say whose counter: my.{name} or their.{name}"),
            _ => {
                names.check_unused(name)?;
                path.variables.retain(|(known, _)| *known != name);
                path.variables.push((name, value));
            }
        }
        Ok(())
    }

    /// Goes on where `test` holds.
    fn given(&mut self, test: Id, mut path: Path<'a>, rest: Rest<'_, 'a>) -> Checked<Flow> {
        if test == NONE {
            return Ok(Flow::DEAD);
        }
        path.progress.learn(&self.evaluator.terms, test);
        Ok(Flow::require(test, rest(self, path)?))
    }

    fn branch(
        &mut self,
        action: &'a Action,
        mut path: Path<'a>,
        rest: Rest<'_, 'a>,
    ) -> Checked<Flow> {
        match action {
            Action::Require(condition) => match self.truth(condition, &path)? {
                NONE if self.is_setup => {
                    refuse!("this size and these parameters do not meet what the set-up requires")
                }
                test => self.given(test, path, rest),
            },
            Action::If(condition, then, otherwise) => {
                let test = self.truth(condition, &path)?;
                let fails = self.evaluator.terms.not(test);
                let then =
                    self.given(test, path.clone(), &|runner, path| runner.block(then, path, rest))?;
                let otherwise =
                    self.given(fails, path, &|runner, path| runner.block(otherwise, path, rest))?;
                Ok(Flow::fork(vec![then, otherwise]))
            }
            Action::Assign(name, value) => {
                let value =
                    self.value(value, &path).and_then(|value| self.evaluator.number(value))?;
                let (owner, counter) = name.split_once('.').unwrap_or_default();
                let Some(Declared::Counter(index)) = self.evaluator.parsed.names.get(counter)
                else {
                    refuse!("`{counter}` is not in [counters]")
                };
                path.state.slots[self.evaluator.counter_of(index, owner)?] = value;
                let mut fits = self.evaluator.terms.fits_counter(value);
                if self.evaluator.parsed.names.has_pits && index == STORE.1 {
                    let nothing = self.evaluator.terms.number(0);
                    let has_room = self.evaluator.has_room(&path.state, nothing);
                    fits = self.evaluator.terms.and(fits, has_room);
                    self.makes_seeds = true;
                }
                match fits {
                    NONE if self.is_setup => refuse!("a counter holds 0 to {}", u8::MAX),
                    fits => self.given(fits, path, rest),
                }
            }
            Action::Turn(..) | Action::Add(..) | Action::Sow(_) => {
                match self.attempt(action, &mut path)? {
                    NONE if self.is_setup => {
                        refuse!("the set-up cannot do this; there are 0 to 255 seeds in all")
                    }
                    can => self.given(can, path, rest),
                }
            }
            _ if self.is_setup => refuse!("a set-up makes no choice and takes no turn"),
            Action::Pick(name, among) => self.pick(name, among, path, rest),
            Action::Either(blocks) => {
                let branches = blocks.iter().map(|block| self.block(block, path.clone(), rest));
                Ok(Flow::fork(branches.collect::<Checked<_>>()?))
            }
            Action::Try(wanted, otherwise) => {
                let wanted = self.block(wanted, path.clone(), rest)?;
                Ok(Flow::first(vec![wanted, self.block(otherwise, path, rest)?]))
            }
            Action::Repeat { body, freely } => self.repeat(body, *freely, &path, rest),
            _ => unreachable!("`effect` carries out the rest"),
        }
    }

    fn pick(
        &mut self,
        name: &'a str,
        among: &'a Expression,
        mut path: Path<'a>,
        rest: Rest<'_, 'a>,
    ) -> Checked<Flow> {
        match self.value(among, &path)? {
            Value::Set(NONE) => Ok(Flow::DEAD),
            Value::Set(among) => {
                let pick = self.evaluator.terms.intern(Term::Pick { outer: path.scope, among });
                path.scope = pick;
                path.progress.learn(&self.evaluator.terms, pick);
                self.bind(name, Value::Set(pick), &mut path)?;
                Ok(Flow::pick(pick, rest(self, path)?))
            }
            Value::Range(low, high) => self.pick_number(name, [low, high], &path, rest),
            list => {
                let mut branches = Vec::new();
                for member in self.evaluator.members(list)? {
                    let mut path = path.clone();
                    self.bind(name, member, &mut path)?;
                    branches.push(rest(self, path)?);
                }
                Ok(Flow::fork(branches))
            }
        }
    }

    /// The ends may change in play. Each number that they allow has a branch, and most lie behind
    /// one test of the upper end.
    fn pick_number(
        &mut self,
        name: &'a str,
        [low, high]: [Id; 2],
        path: &Path<'a>,
        rest: Rest<'_, 'a>,
    ) -> Checked<Flow> {
        let terms = &mut self.evaluator.terms;
        let widest =
            Value::Range(terms.number(terms.range(low).0), terms.number(terms.range(high).1));
        let mut branches = Vec::new();
        for member in self.evaluator.members(widest)? {
            let (number, mut path) = (self.evaluator.number(member.clone())?, path.clone());
            let terms = &mut self.evaluator.terms;
            let outside =
                [(number, low), (high, number)].map(|(a, b)| terms.binary(Op::Less, a, b));
            let [from_low, to_high] = outside.map(|is_outside| terms.not(is_outside));
            let inside = terms.and(from_low, to_high);
            self.bind(name, member, &mut path)?;
            branches.push((to_high, self.given(inside, path, rest)?));
        }
        let mut higher = Flow::DEAD;
        while !branches.is_empty() {
            let (tests, mut flows): (Vec<_>, Vec<_>) =
                branches.drain(branches.len() * 2 / 3..).unzip();
            flows.push(higher);
            higher = Flow::require(tests[0], Flow::fork(flows));
        }
        Ok(higher)
    }

    fn repeat(
        &mut self,
        body: &'a Block,
        freely: bool,
        entry: &Path<'a>,
        rest: Rest<'_, 'a>,
    ) -> Checked<Flow> {
        let mut changing = Vec::new();
        assigned(body, &mut changing);
        let round = self.evaluator.terms.intern(Term::Round { outer: entry.scope });
        // Variables are taken to stay single cells, until a round shows that one does not.
        let grown = RefCell::new(Vec::new());
        loop {
            let (passages, known_grown) = (self.passages.len(), grown.borrow().len());
            self.rounds += 1;
            let vertex = Vertex::Round(self.rounds);
            let head = self.head(round, vertex, entry, &changing, &grown.borrow())?;
            let enter = |runner: &mut Self, path: &Path<'a>| {
                let inputs = runner.inputs(&head, path, &mut grown.borrow_mut())?;
                runner.arrive(path, vertex, &inputs).map(|()| inputs)
            };
            let after_round = |runner: &mut Self, path: Path<'a>| {
                let more = Flow::Repeat { round, inputs: enter(runner, &path)? };
                let ways = vec![more, rest(runner, path)?];
                Ok(if freely { Flow::fork(ways) } else { Flow::first(ways) })
            };
            let inputs = enter(self, entry)?;
            let body = self.block(body, head.clone(), &after_round)?.into();
            if grown.borrow().len() == known_grown {
                return Ok(Flow::Enter { round, inputs, body });
            }
            self.passages.truncate(passages);
        }
    }

    /// The path at the start of any round, where all that a round may change is unknown.
    fn head(
        &mut self,
        round: Id,
        vertex: Vertex,
        entry: &Path<'a>,
        changing: &[&str],
        grown: &[&str],
    ) -> Checked<Path<'a>> {
        let terms = &mut self.evaluator.terms;
        let mut state = State::unknown(terms, &self.evaluator.parsed.names, round);
        state.slots[EXTRA_TURN] = entry.state.slots[EXTRA_TURN];
        let mut head =
            Path { progress: Progress::new(vertex, &state), state, scope: round, ..entry.clone() };
        for (index, (name, value)) in (SLOTS..).zip(&mut head.variables) {
            if changing.contains(name) {
                let (id, sort) = match value {
                    Value::Set(id) if terms.is_single(*id) && !grown.contains(name) => {
                        (id, Sort::Cell)
                    }
                    Value::Set(id) | Value::Truth(id) => (id, Sort::Within(BOARD)),
                    Value::Number(id) => (id, Sort::Number),
                    other => refuse!(
                        "`{name}` is {}, which `repeat` cannot change; use a new name inside it",
                        other.kind()
                    ),
                };
                *id = terms.intern(Term::Input { scope: round, index, sort });
            }
        }
        Ok(head)
    }

    /// Each input of the round that `head` begins, with its value on `path`.
    fn inputs(
        &self,
        head: &Path<'a>,
        path: &Path<'a>,
        grown: &mut Vec<&'a str>,
    ) -> Checked<Vec<(Id, Id)>> {
        let terms = &self.evaluator.terms;
        let mut inputs: Vec<(Id, Id)> =
            head.state.slots.into_iter().zip(path.state.slots).collect();
        for (name, input) in &head.variables {
            let value = path
                .variables
                .iter()
                .find(|(known, _)| known == name)
                .map_or(input, |found| &found.1);
            match (input, value) {
                (Value::Set(input), Value::Set(value))
                | (Value::Truth(input), Value::Truth(value))
                | (Value::Number(input), Value::Number(value)) => {
                    if terms.is_single(*input) && !terms.is_single(*value) && !grown.contains(name)
                    {
                        grown.push(name);
                    }
                    inputs.push((*input, *value));
                }
                _ if input.kind() == value.kind() => {}
                _ => refuse!(
                    "`{name}` is {} before `repeat`, and {} after",
                    input.kind(),
                    value.kind()
                ),
            }
        }
        inputs.retain(|&(input, _)| terms.scope(input) == head.scope);
        Ok(inputs)
    }
}
