//! The suite that every game passes: seeded random play, checked against the contract.

use std::collections::HashSet;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use crate::minimax::Minimax;
use crate::view::Layout;
use crate::{Error, Game, Line, Monitor, Move, Player, Random, Result, Solvable};

/// Games that can go on for ever are left after this many plies.
const MAX_PLIES: usize = 400;
/// Keys are checked from the end of a game, so a game that is longer than this has none checked.
const MAX_SOLVED_PLIES: usize = 1 << 16;
/// The moves that minimax may play for each game whose keys are checked.
const MOVES_PER_GAME: u64 = 1500;

/// Plays `games` seeded random games, and checks every position against the promises of [`Game`].
/// The error says which promise is broken, and after which moves. [`check_keys`] does the same for
/// the promise of [`Solvable`].
pub fn check<G: Game>(game: &G, games: u64) -> Result<()> {
    (0..games).try_for_each(|seed| check_game(game, seed, &Monitor::default()))
}

/// One game of [`check`], which `monitor` can stop.
pub fn check_game<G: Game>(game: &G, seed: u64, monitor: &Monitor) -> Result<()> {
    let (mut line, mut random) = (Line::new(game.start()), ChaCha8Rng::seed_from_u64(seed));
    loop {
        monitor.check()?;
        let moves = game.legal_moves(line.last());
        let played = moves.choose(&mut random).filter(|_| line.moves().len() < MAX_PLIES);
        check_position(game, line.last(), played.copied()).map_err(|error| {
            error.at(format!("{} after [{}]", game.name(), line.names(game).join(" ")))
        })?;
        let Some(&played) = played else { break };
        line.push(game, played);
    }
    check_playout(game, seed).map_err(|error| error.at(game.name()))
}

/// Solves the ends of `games` seeded random games by plain minimax, and checks that all the
/// positions met have equal values where they have equal keys. It is a sample, so a key that
/// confuses only rare positions needs many games.
pub fn check_keys<G: Solvable>(game: &G, games: u64) -> Result<()> {
    if game.players() != 2 {
        return Ok(());
    }
    let mut minimax = Minimax::new(game, 0);
    for seed in 0..games {
        let line = random_line(game, seed, MAX_SOLVED_PLIES);
        if game.score(line.last()).is_none() {
            break;
        }
        minimax.budget = MOVES_PER_GAME;
        for position in line.positions().iter().rev() {
            if minimax.value(position).is_none() {
                break;
            }
        }
    }
    let mut by_key = FxHashMap::default();
    for (position, &value) in &minimax.values {
        require(value.abs() <= game.max_score(), "scores are within max_score")
            .map_err(|error| error.at(game.name()))?;
        let Some(key) = game.key(position) else { continue };
        if let Some((other, own)) = by_key.insert(key, (position, value))
            && own != value
        {
            let text = |of| game.position_text(of).unwrap_or_else(|| format!("{of:?}"));
            return Err(Error::invalid(format!(
                "{}: broken promise: equal keys mean equal values, but {key:?} is the key of {}, \
                 whose value is {own}, and of {}, whose value is {value}",
                game.name(),
                text(other),
                text(position)
            )));
        }
    }
    Ok(())
}

/// Up to `plies` uniformly random moves from the start. The same seed gives the same line.
pub fn random_line<G: Game>(game: &G, seed: u64, plies: usize) -> Line<G::Position> {
    random_line_from(game, game.start(), seed, plies)
}

/// As [`random_line`], from any position.
pub fn random_line_from<G: Game>(
    game: &G,
    start: G::Position,
    seed: u64,
    plies: usize,
) -> Line<G::Position> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut line = Line::new(start);
    for _ in 0..plies {
        let Some(&chosen) = game.legal_moves(line.last()).choose(&mut random) else { break };
        line.push(game, chosen);
    }
    line
}

fn require(holds: bool, promise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(format!("broken promise: {promise}"))) }
}

fn check_position<G: Game>(game: &G, position: &G::Position, played: Option<Move>) -> Result<()> {
    let moves = game.legal_moves(position);
    require(game.to_move(position).index() < game.players(), "the mover is one of the players")?;
    require(moves == game.legal_moves(position), "moves come in a fixed order")?;
    let over = game.score(position).is_some();
    require(moves.is_empty() == over, "there is a score exactly when there is no move")?;
    let mut followed = 0;
    game.perft_moves(position, |_| followed += 1);
    require(game.count_sequences(position, 1) == followed, "bulk counts equal plain ones")?;
    if let Some(played) = played {
        let parsed = game.parse_move(position, &game.move_name(position, played))?;
        require(parsed == played, "a move's name reads back as the move")?;
    }
    check_scores(game, position)?;
    check_notation(game, position)?;
    check_symmetry(game, position)?;
    check_view(game, position, &moves)
}

fn check_playout<G: Game>(game: &G, seed: u64) -> Result<()> {
    let (end, plies) = game.playout(&game.start(), MAX_PLIES, &mut Random::new(seed));
    let is_whole = plies == MAX_PLIES || plies < MAX_PLIES && game.score(&end).is_some();
    require(is_whole, "a playout goes on to the end of the game, or to its limit")?;
    check_position(game, &end, None)
}

fn check_scores<G: Game>(game: &G, position: &G::Position) -> Result<()> {
    let Some(score) = game.score(position) else { return Ok(()) };
    let payoff = |player: usize| game.payoff(position, Player(player as u8));
    require(payoff(game.to_move(position).index()) == Some(score), "the score is the mover's")?;
    let in_range = |player: usize| payoff(player).is_some_and(|own| own.abs() <= game.max_score());
    require((0..game.players()).all(in_range), "scores are within max_score")?;
    let zero_sum = payoff(0) == payoff(1).map(|other| -other);
    require(game.players() != 2 || zero_sum, "two players' scores sum to zero")
}

fn move_names<G: Game>(game: &G, position: &G::Position) -> HashSet<String> {
    game.legal_moves(position).into_iter().map(|legal| game.move_name(position, legal)).collect()
}

fn check_notation<G: Game>(game: &G, position: &G::Position) -> Result<()> {
    let names = move_names(game, position);
    require(names.len() == game.legal_moves(position).len(), "moves have distinct names")?;
    let Some(text) = game.position_text(position) else { return Ok(()) };
    let read = game.parse_position(&text)?;
    let same = game.position_text(&read) == Some(text)
        && move_names(game, &read) == names
        && game.score(&read) == game.score(position);
    require(same, "a position's text reads back as the position")
}

fn check_symmetry<G: Game>(game: &G, position: &G::Position) -> Result<()> {
    let image = game.canonical(position);
    require(game.canonical(&image) == image, "a canonical position is its own representative")?;
    let same = game.score(&image) == game.score(position)
        && game.legal_moves(&image).len() == game.legal_moves(position).len();
    require(same, "a canonical position has the same score and as many moves")
}

fn check_view<G: Game>(game: &G, position: &G::Position, moves: &[Move]) -> Result<()> {
    let view = game.view(position);
    let places = view.places.len();
    let fits = match &view.layout {
        Layout::Text => places == 0,
        Layout::Squares { rows, columns } | Layout::Hexagons { rows, columns } => {
            places == rows.len() * columns.len()
        }
        Layout::Pits => places >= 4 && places.is_multiple_of(2),
        Layout::Graph { edges, points } => {
            edges.iter().all(|&(from, to)| from.max(to) < places)
                && (points.is_empty() || points.len() == places)
        }
    };
    require(fits, "a view has the places that its layout needs")?;
    let of_move = |&legal: &Move| {
        game.move_view(position, legal).places.into_iter().chain(game.move_place(position, legal))
    };
    let mut shown = moves.iter().flat_map(of_move).chain(view.winning_line);
    require(shown.all(|place| place < places), "moves and lines are shown on the view's places")
}
