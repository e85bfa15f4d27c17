//! What the rules mean on one board: terms over a position, and the flow of each player's moves.
//!
//! Both the programs that play and the knowledge that the solver uses are derived from this.

pub(crate) mod drawing;
mod expression;
pub(crate) mod flow;
mod functions;
pub(crate) mod logic;
mod progress;
mod script;
mod seats;
pub(crate) mod seeds;
pub(crate) mod state;
pub(crate) mod substitution;
pub(crate) mod symmetry;
pub(crate) mod terms;
mod turning;

use std::sync::Arc;

use plyscope_core::bits::Bits;
use plyscope_core::{Player, Score};

use self::drawing::Drawing;
use self::expression::{Evaluator, Value};
use self::flow::Flow;
use self::progress::Passage;
use self::script::Runner;
use self::state::{SLOTS, State, counter_slot};
use self::symmetry::Map;
use self::terms::{BOARD, Id, NONE, Op, ROOT, Term, Terms};
use crate::board::Board;
use crate::fault::{Checked, Fault, refuse};
use crate::read::syntax::Expression;
use crate::read::{PLANES, Parsed, STORE};

const MAX_SCORE: Score = 1_000_000;

/// The rules as one player sees them.
#[derive(Debug)]
pub(crate) struct Side {
    pub(crate) moves: Flow,
    /// Tested in order after this player's move.
    pub(crate) endings: Vec<Ending>,
    /// This player's score when it has no move.
    pub(crate) no_move: Id,
    /// The same when it is to move in a position that has recurred.
    pub(crate) repetition: Id,
    /// A number that only its legal moves leave least, or [`NONE`].
    pub(crate) least: Id,
    /// Its lead so far, or [`NONE`].
    pub(crate) running_score: Id,
}

impl Side {
    /// Each term is kept once, so the same rules have the same terms.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let endings =
            |side: &Self| Vec::from_iter(side.endings.iter().map(|end| [end.test, end.score]));
        let numbers = |side: &Self| [side.no_move, side.repetition, side.least];
        self.moves == other.moves
            && endings(self) == endings(other)
            && numbers(self) == numbers(other)
    }
}

#[derive(Debug)]
pub(crate) struct Ending {
    pub(crate) test: Id,
    pub(crate) score: Id,
    /// The condition if it is a set, such as a winning line, or else [`NONE`].
    pub(crate) cells: Id,
}

#[derive(Debug)]
pub(crate) struct Model {
    pub(crate) parsed: Arc<Parsed>,
    pub(crate) board: Board,
    pub(crate) terms: Terms,
    /// The inputs that the terms read a position from.
    pub(crate) position: State,
    /// Fixed terms, as the first player sees them.
    pub(crate) start: [Id; SLOTS],
    /// One for each player.
    pub(crate) sides: Vec<Side>,
    /// Whether a move may bring in seeds, or take them from a store.
    pub(crate) makes_seeds: bool,
    pub(crate) drawing: Drawing,
    pub(crate) forced_pass: bool,
    pub(crate) max_score: Score,
    pub(crate) can_recur: bool,
    /// Play never leaves fewer pieces, and the proof that no position recurs rests on that.
    pub(crate) least_pieces: usize,
    pub(crate) symmetries: Vec<Map>,
}

impl Model {
    pub(crate) fn new(
        parsed: &Arc<Parsed>,
        size: Option<&str>,
        parameters: &[i32],
        is_impartial: bool,
    ) -> Checked<Self> {
        let board = board(parsed, size, parameters)?;
        let names = &parsed.names;
        if names.has_seeds && board.names.len() > seeds::MAX_CELLS {
            let (cells, most) = (board.names.len(), seeds::MAX_CELLS);
            let message =
                format!("a board with seeds is past the limit of {most} cells: it has {cells}");
            return Err(Fault::limit(message)
                .at(parsed.seeds.as_ref().map_or(&parsed.file, |seeds| &seeds.at)));
        }
        if is_impartial && (names.has_pits || names.players > 2) {
            refuse!("`impartial` is for two players who have pieces");
        }
        let mut runner = Runner::new(Evaluator::new(parsed, &board, parameters));
        let blank = before_setup(&mut runner.evaluator)?;
        let drawing = Drawing::new(&mut runner.evaluator, &blank)?;
        let start = runner.set_up(&parsed.setup, blank)?;
        let position = State::unknown(&mut runner.evaluator.terms, &parsed.names, ROOT);
        let player = |seat: usize| Player((seat % names.players) as u8);
        let sides =
            (0..names.players).map(|seat| side(&mut runner, player(seat), &position, is_impartial));
        let sides = sides.collect::<Checked<Vec<_>>>()?;
        let Runner { mut evaluator, mut passages, sowings, makes_seeds, .. } = runner;
        let forced_pass = parsed.sheet.forced_pass.unwrap_or_default();
        if forced_pass {
            let pass = |seat| Passage::forced_pass(player(seat), player(seat + 1));
            passages.extend((0..names.players).map(pass));
        }
        Passage::judge_sowings(&mut passages, &sowings, &board, &evaluator.terms, &sides);
        let finite = Passage::prove_finite(&passages, &mut evaluator, &position, &start);
        let mut terms = evaluator.terms;
        let scores = sides.iter().flat_map(|side| {
            side.endings.iter().map(|end| end.score).chain([side.no_move, side.repetition])
        });
        let max_score = scores
            .map(|score| terms.range(score))
            .fold(1, |most, (low, high)| most.max(high).max(-low));
        let symmetries = match names.has_seeds {
            true => Vec::new(),
            false => symmetry::symmetries(&board, &mut terms, &sides),
        };
        Ok(Self {
            parsed: parsed.clone(),
            board,
            terms,
            position,
            start,
            sides,
            makes_seeds,
            drawing,
            forced_pass,
            max_score,
            can_recur: finite.is_none(),
            least_pieces: finite.unwrap_or(0),
            symmetries,
        })
    }

    /// The first two players' rules.
    pub(crate) fn pair(&self) -> [&Side; 2] {
        [&self.sides[0], &self.sides[1]]
    }

    /// Says what the rules have that no property of placing and moving pieces covers.
    pub(crate) fn check_is_of_pieces(&self) -> Result<(), String> {
        Err(match &self.parsed.names {
            names if names.players > 2 => "there are more than two players",
            names if names.has_seeds => "the cells hold seeds",
            _ if self.parsed.least.is_some() => "`least` compares the moves with each other",
            _ => return Ok(()),
        }
        .into())
    }

    /// Whether a term is the pieces of the player to move, or else of the other.
    pub(crate) fn is_stones(&self, id: Id, theirs: bool) -> bool {
        let [player, other] =
            [theirs, !theirs].map(|plane| self.position.slots[usize::from(plane)]);
        match self.parsed.names.neutral.is_empty() {
            true => id == player,
            false => *self.terms.term(id) == Term::Apply(Op::Without, [player, other, NONE]),
        }
    }
}

fn board(parsed: &Parsed, size: Option<&str>, parameters: &[i32]) -> Checked<Board> {
    let whole = Board::new(&parsed.sheet, size)?;
    let Some(cells) = &parsed.cells else { return Ok(whole) };
    let mut evaluator = Evaluator::new(parsed, &whole, parameters);
    let blank = State::blank(&mut evaluator.terms, &parsed.names);
    let kept = evaluator.value(cells, &blank, &Vec::new())?;
    match evaluator.fixed_set(kept).map_err(|fault| fault.at(&cells.at))? {
        kept if kept.any() => Ok(whole.only(kept)),
        _ => Err(Fault::new("this leaves the board no cell").at(&cells.at)),
    }
}

/// An empty board with the first values of the counters and marks.
fn before_setup(evaluator: &mut Evaluator<'_>) -> Checked<State> {
    let names = &evaluator.parsed.names;
    let blank = State::blank(&mut evaluator.terms, names);
    let mut state = blank.clone();
    for seat in (0..names.players).rev() {
        evaluator.player = Player(seat as u8);
        for (index, (_, first)) in names.counters.iter().enumerate() {
            let value = evaluator.value(first, &blank, &Vec::new())?;
            let value = evaluator.fixed_number(value).map_err(|fault| fault.at(&first.at))?;
            if u8::try_from(value).is_err() {
                return Err(
                    Fault::limit(format!("a counter holds 0 to 255, not {value}")).at(&first.at)
                );
            }
            state.slots[PLANES + names.counter_byte(index, seat)] = evaluator.terms.number(value);
        }
    }
    for (plane, (_, first)) in (names.piece_planes()..).zip(&names.marks) {
        let cells = evaluator.value(first, &blank, &Vec::new())?.set();
        state.slots[plane] = cells.map_err(|fault| fault.at(&first.at))?;
    }
    if names.has_pits {
        let pits = evaluator.board.side_of_pits(0) | evaluator.board.side_of_pits(1);
        let (pits, seeds) = (
            evaluator.terms.set(pits),
            evaluator.terms.number(evaluator.board.seeds_in_pits.into()),
        );
        evaluator.add_seeds(&mut state, pits, seeds)?;
    } else if let Some(each) = &evaluator.parsed.seeds {
        let seeds = evaluator.value(each, &blank, &Vec::new())?;
        let seeds = evaluator.number(seeds).map_err(|fault| fault.at(&each.at))?;
        if evaluator.add_seeds(&mut state, BOARD, seeds)? != BOARD {
            return Err(Fault::limit("a board has 0 to 255 seeds in all").at(&each.at));
        }
    }
    Ok(state)
}

fn moves(runner: &mut Runner<'_>, position: &State) -> Checked<Flow> {
    let parsed = runner.evaluator.parsed;
    let free = (0..parsed.moves.len()).filter(|rule| !parsed.compulsory.contains(rule));
    let free = free.map(|rule| runner.rule(rule, position)).collect::<Checked<_>>()?;
    let ranks = parsed.compulsory.iter().map(|&rule| runner.rule(rule, position));
    Ok(Flow::first(ranks.chain([Ok(Flow::fork(free))]).collect::<Checked<_>>()?))
}

fn side<'a>(
    runner: &mut Runner<'a>,
    player: Player,
    position: &State,
    is_impartial: bool,
) -> Checked<Side> {
    let parsed = runner.evaluator.parsed;
    runner.evaluator.player = player;
    let mut moves = moves(runner, position)?;
    if is_impartial {
        runner.evaluator.stands_in = true;
        let borrowed = self::moves(runner, position)?;
        runner.evaluator.stands_in = false;
        if borrowed != moves {
            moves = Flow::fork(vec![moves, borrowed]);
        }
    }
    let evaluator = &mut runner.evaluator;
    let mut endings = Vec::new();
    for named in &parsed.ends {
        let condition = evaluator.value(&named.body.0, position, &Vec::new())?;
        let cells = if let Value::Set(cells) = condition { cells } else { NONE };
        let test = evaluator.truth(condition).map_err(|fault| fault.at(&named.at))?;
        endings.push(Ending { test, cells, score: score(evaluator, &named.body.1, position)? });
    }
    let no_move = score(evaluator, &parsed.no_move, position)?;
    let repetition = score(evaluator, &parsed.repetition.1, position)?;
    let mut optional = |number: &'a Option<Expression>| {
        number.as_ref().map_or(Ok(NONE), |number| score(evaluator, number, position))
    };
    let (least, mut running_score) = (optional(&parsed.least)?, optional(&parsed.running_score)?);
    if parsed.names.has_pits && running_score == NONE {
        let [mine, theirs] =
            [false, true].map(|theirs| position.slots[counter_slot(STORE.1, theirs)]);
        running_score = evaluator.terms.binary(Op::Subtract, mine, theirs);
    }
    Ok(Side { moves, endings, no_move, repetition, least, running_score })
}

fn score<'a>(
    evaluator: &mut Evaluator<'a>,
    score: &'a Expression,
    position: &State,
) -> Checked<Id> {
    let value = evaluator.value(score, position, &Vec::new())?;
    let id = evaluator.number(value).map_err(|fault| fault.at(&score.at))?;
    let (low, high) = evaluator.terms.range(id);
    if low < -MAX_SCORE || high > MAX_SCORE {
        return Err(
            Fault::limit(format!("this score could pass the limit of {MAX_SCORE}")).at(&score.at)
        );
    }
    Ok(id)
}
