//! A position as a figure, with the values of its moves.

use std::collections::{BTreeMap, HashSet};

use plyscope_catalog::{AnyGame, AnyPosition};
use plyscope_core::view::{Layout, Place, Token};
use plyscope_core::{Error, Game, Line, Result, Score};
use plyscope_report::{Board, Colour, Figure, Format};
use plyscope_solvers::Bounds;
use serde::Serialize;
use serde_json::json;

use crate::target::{claim_as, shown};
use crate::{Chance, Draw, Lab, MoveValue, Proven, Start, Valuation};

/// How many names a note under the board lists.
const LISTED_MOVES: usize = 40;

/// A drawn position.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Drawn {
    /// The game's name.
    pub game: String,
    /// Where the figure was written.
    pub file: Option<String>,
    /// The moves of best play, if they were asked for.
    pub played: Vec<String>,
    /// Whether the game is over.
    pub finished: bool,
    /// The value of the position, as far as it is shown.
    #[serde(flatten)]
    pub proven: Proven,
    /// The values shown.
    pub moves: Vec<MoveValue>,
    /// Whose turn it is and what that is worth, or how the game has ended.
    #[serde(skip)]
    pub caption: String,
    /// The figure.
    #[serde(skip)]
    pub figure: Figure,
}

impl Lab {
    /// Draws a position. What was solved for it is kept in the cache folder for the next drawing.
    pub fn draw(&self, request: &Draw) -> Result<Drawn> {
        request.style.check()?;
        let (setup, mut start) =
            (&request.solve.setup, self.start(request.solve.without_distance()?)?);
        let (game, mut line) = (&start.game.clone(), Line::new(start.line.last().clone()));
        let out = claim_as(Format::of, &request.out, "draw", [game])?;
        let lab = self.within(request.solve.timeout);
        let task = |name: &str| json!([name, setup.position, setup.moves]);
        if request.play_out {
            for name in lab.cached(game, task("best line"), || lab.best_line(&start))? {
                let legal = game.parse_move(line.last(), &name)?;
                [&mut line, &mut start.line].into_iter().for_each(|line| line.push(game, legal));
            }
        }
        let is_valued = request.values && game.has_values() && start.line.score(game).is_none();
        let mut valuation = Valuation::unsolved(&start, is_valued);
        if request.estimating.estimate {
            if !request.values || request.play_out {
                return Err(Error::invalid(
                    "estimates go with values, and not with the end of best play",
                ));
            }
            valuation = lab.estimated(&start, &request.estimating, false)?;
        } else if is_valued && game.can_repeat() {
            match lab.valuate(&start, true, &mut None) {
                // Most shogi variants are too large for values, and are drawn without.
                Err(Error::Limit(_)) => valuation.moves = None,
                found => valuation = found?,
            }
        } else if is_valued {
            valuation.value_moves(&lab.move_bounds(&start, task("moves"))?);
        }
        // Running out of time leaves bounds to draw, but Ctrl-C must not replace an earlier figure.
        if self.monitor.is_interrupted() {
            return Err(Error::Stopped);
        }

        let (played, caption) = (line.names(game), caption(&valuation));
        let board = Board::new(game.view(line.last())).title(game.name()).sides(game.players());
        let board = with_numbers(with_values(board, &valuation), game, &line);
        let numbered =
            played.iter().zip(1..).map(|(name, number)| format!("{number}.\u{a0}{name}"));
        let best_play = format!("Best play: {}.", listed(&numbered.collect::<Vec<_>>()));
        let board = if played.is_empty() { board } else { board.note(best_play) };
        let figure = Figure::from(board.note(&caption));
        self.check_labels(&request.style, |style| Ok(figure.styled(style)?.to_json()))?;
        let figure = figure.styled(&request.style)?;
        out.iter().try_for_each(|out| self.save_figure(&figure, out))?;
        let (file, moves) = (out.map(|out| shown(out.path())), valuation.moves.unwrap_or_default());
        let Valuation { finished, proven, .. } = valuation;
        Ok(Drawn { game: game.name(), file, played, finished, proven, moves, caption, figure })
    }

    pub(crate) fn best_line(&self, start: &Start) -> Result<Vec<String>> {
        let (game, mut now, mut names, mut solver) = (&start.game, start.clone(), Vec::new(), None);
        // A drawn game that never ends is played until a position comes again.
        let mut seen = HashSet::new();
        while now.line.score(game).is_none() && seen.insert(now.line.last().clone()) {
            let found = self.valuate(&now, false, &mut solver)?;
            if let Some(max_n) = found.max_n {
                return Ok(max_n.line);
            }
            let best = found.value().and(found.best_move.ok_or(Error::Stopped))?;
            now.line.push(game, game.parse_move(now.line.last(), &best)?);
            names.push(best);
        }
        Ok(names)
    }

    /// Only exact values are kept in the cache.
    fn move_bounds(&self, start: &Start, task: serde_json::Value) -> Result<Vec<Bounds>> {
        let mut proven = Vec::new();
        let exact: Result<Vec<Score>> = self.cached(&start.game, task, || {
            let moves = self.valuate(start, true, &mut None)?.moves.unwrap_or_default();
            proven = moves.iter().map(|own| own.proven.bounds()).collect();
            moves.iter().map(|own| own.proven.value.ok_or(Error::Stopped)).collect()
        });
        match exact {
            Err(Error::Stopped) => Ok(proven),
            exact => Ok(exact?.into_iter().map(Bounds::exact).collect()),
        }
    }
}

/// Numbers the stones that the moves of `line` have left on the board.
pub(crate) fn with_numbers(mut board: Board, game: &AnyGame, line: &Line<AnyPosition>) -> Board {
    let end = game.view(line.last());
    for ((position, &legal), number) in line.positions().iter().zip(line.moves()).zip(1..) {
        let is_stone = |&place: &usize| {
            let Place { owner, token, .. } = end.places[place];
            (owner.is_some() || token == Token::Neutral) && end.layout != Layout::Pits
        };
        let view = game.move_view(position, legal);
        let laid = if view.is_unordered {
            view.places
        } else {
            game.move_place(position, legal).into_iter().collect()
        };
        for place in laid.into_iter().filter(is_stone) {
            // Among territories a stone keeps its letter, as colour alone might not tell.
            let letter = end.places[place].territory.map(|player| player.symbol().to_string());
            board = board.label(place, format!("{}{number}", letter.unwrap_or_default()));
        }
    }
    board
}

/// Puts on each place the best value of the moves that start there, and the other moves in a note.
/// A place whose moves are not all solved shows the best estimate, unless one of them is proven to win.
pub(crate) fn with_values(mut board: Board, valuation: &Valuation) -> Board {
    let (game, position) = &valuation.root;
    let moves = valuation.moves.as_deref().unwrap_or_default();
    let (mut by_place, mut placeless) = (BTreeMap::new(), Vec::new());
    let mut best = valuation.proven.value;
    let mut chances: BTreeMap<usize, f64> = BTreeMap::new();
    for MoveValue { name, legal, proven, estimate, .. } in moves {
        let (view, own) = (game.move_view(position, *legal), proven.bounds());
        for &place in view.places.iter().take(if view.is_unordered { usize::MAX } else { 1 }) {
            by_place.entry(place).and_modify(|all| *all = own.or_better(*all)).or_insert(own);
            if let Some(estimate) = estimate {
                let best = chances.entry(place).or_default();
                *best = best.max(estimate.chance);
            }
        }
        if view.places.is_empty() {
            let worth = estimate.map_or_else(|| signed(own), |estimate| format!("≈{estimate}"));
            placeless.push(format!("{name}: {worth}"));
        }
        if best.take_if(|best| own.value() == Some(*best)).is_some() && view.places.len() > 1 {
            board = if view.is_unordered { board } else { board.arrow(&view.places) };
            board = board.note(format!("A best move is {name}."));
        }
    }
    let mut exact = Vec::new();
    for (place, own) in by_place {
        let text = if own == Bounds::within(game.max_score()) { "?".into() } else { signed(own) };
        match (own.value(), chances.get(&place).filter(|_| own.lower <= 0)) {
            (Some(value), _) => exact.push((place, value)),
            (None, Some(&chance)) => {
                let shade = Colour::sequential(chance);
                board = board.mark(place, shade, format!("≈{:.0}", 100.0 * chance));
            }
            (None, None) => {
                board = board.mark(place, Colour::WHITE, text).key("unsolved", Colour::WHITE)
            }
        }
    }
    if let Some(method) = valuation.estimated_as() {
        let estimates = moves.iter().filter_map(|entry| entry.estimate);
        let reach =
            |found: Chance| (found.chance - found.interval.0).max(found.interval.1 - found.chance);
        let reach = (100.0 * estimates.map(reach).fold(0.0, f64::max)).ceil();
        board = board.note(format!(
            "≈ marks an estimate, not a value: {method}, in percent, with 95% intervals within ±{reach}."
        ));
    }
    // While a move is unsolved, the best of the others may not be the best.
    let is_settled = moves.iter().all(|own| own.proven.value.is_some());
    board = if is_settled { board.values(exact) } else { board.some_values(exact) };
    if game.players() > 2 {
        board = board.without_key();
    }
    if placeless.is_empty() { board } else { board.note(listed(&placeless)) }
}

fn caption(valuation: &Valuation) -> String {
    let (game, position) = &valuation.root;
    let (mover, view) = (game.to_move(position), game.view(position));
    let side = view.side_name(mover);
    let score = valuation.proven.value.filter(|_| valuation.finished);
    match (score, valuation.moves.as_ref().map(|_| valuation.proven.bounds())) {
        (Some(_), _) if game.players() > 2 => "The game is over.".into(),
        (Some(0), _) => "The game is drawn.".into(),
        (Some(score), _) => {
            let winner = view.side_name(if score > 0 { mover } else { mover.opponent() });
            let margin =
                if game.max_score() > 1 { format!(" by {}", score.abs()) } else { String::new() };
            format!("{winner} has won{margin}.")
        }
        (None, Some(bounds)) if bounds.value().is_none() => match &valuation.reason {
            Some(reason) => {
                format!("{side} to move, with the bounds {}: {reason}.", signed(bounds))
            }
            None if valuation.estimated_by.is_some() => {
                format!("{side} to move, with the proven bounds {}.", signed(bounds))
            }
            None => format!("{side} to move. Stopped early, with the bounds {}.", signed(bounds)),
        },
        (None, Some(value)) => {
            let distance = valuation.best_play.as_ref().and_then(|play| play.distance);
            let length = distance.map(|plies| format!(" at distance {plies}")).unwrap_or_default();
            format!("{side} to move, with the value {}{length}.", signed(value))
        }
        (None, None) => format!("{} to move.", side),
    }
}

fn signed(bounds: Bounds) -> String {
    bounds.to_string().replace('-', "−")
}

fn listed(names: &[String]) -> String {
    let list = names[..names.len().min(LISTED_MOVES)].join(", ");
    match names.len().saturating_sub(LISTED_MOVES) {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}
