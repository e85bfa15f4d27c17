//! The explorer: one HTML page that holds a whole solved game.

mod map;
mod scene;

use std::collections::HashMap;
use std::hash::Hash;

use plyscope_core::view::Layout;
use plyscope_core::{Error, Event, Game, Line, Monitor, Result, Score};
use serde_json::json;

use crate::board::text::hands;

/// Browsers cannot hold a text of much more than twice this.
const LARGEST_PAGE: usize = 200 << 20;
const MOST_REPETITIONS: usize = 10;
/// A place's look is written as the character this far after its number.
const FIRST_LOOK: u32 = 'a' as u32;

/// Numbers things in the order in which they are first seen.
struct Numbering<T> {
    numbers: HashMap<T, usize>,
    items: Vec<T>,
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    fn new() -> Self {
        Self { numbers: HashMap::new(), items: Vec::new() }
    }

    fn number(&mut self, item: T) -> usize {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}

/// A page that needs no other file and no network, on which the two-player `game` can be played on
/// from the end of `opening` with every move's value in view.
///
/// `solved` gives the value, for the player to move, and the distance to the end of every position
/// that play can reach. A draw that never ends has the distance 0. `first` is the same for the
/// end of `opening`. Coming to a position that `is_last_chance` ends the game by repetition.
pub fn explorer_page<G: Game>(
    game: &G,
    opening: &Line<G::Position>,
    first: (Score, u32),
    mut solved: impl FnMut(&G::Position) -> Result<(Score, u32)>,
    is_last_chance: impl Fn(&G::Position) -> bool,
    monitor: &Monitor,
) -> Result<String> {
    let root = opening.last();
    let (mut positions, mut moves) = (Numbering::new(), Numbering::new());
    let (mut looks, mut notes) = (Numbering::new(), Numbering::new());
    // Each position goes with whether repetition ends the game there.
    positions.number((root.clone(), opening.score(game) != game.score(root)));
    let (mut rows, mut done, mut largest) = (String::new(), 0, 0);
    while let Some((position, is_ended)) = positions.items.get(done).cloned() {
        if done % 1024 == 0 {
            monitor.check()?;
            monitor.report(Event::Progress(done as u64, positions.items.len() as u64));
        }
        let (value, distance) = if done == 0 { first } else { solved(&position)? };
        largest = largest.max(value.unsigned_abs());
        let mut view = game.view(&position);
        if view.is_swapped {
            // That note says who has which side, as the page's heading does.
            view.notes.pop();
        }
        let is_over = is_ended || game.score(&position).is_some();
        let ending = is_over.then(|| game.ending(&position)).filter(|&ending| ending != "finished");
        let lines = [hands(&view), view.notes].concat();
        let note = notes.number((lines, view.winning_line, view.is_swapped, ending));
        let board = view.places.into_iter().map(|mut place| {
            (place.name, place.weight) = Default::default();
            let look = looks.number(place);
            char::from_u32(FIRST_LOOK + look as u32)
        });
        let board: String = board.collect::<Option<_>>().ok_or_else(too_large)?;
        let mut children = Vec::new();
        for legal in if is_ended { Vec::new() } else { game.legal_moves(&position) } {
            let name = game.move_name(&position, legal);
            children.push(moves.number((name, game.move_view(&position, legal))));
            let next = game.play(&position, legal);
            let is_ended = is_last_chance(&next);
            children.push(positions.number((next, is_ended)));
        }
        let row = (game.to_move(&position), value, distance, board, note, children);
        rows += if done == 0 { "" } else { "," };
        rows += &embedded(&row);
        if rows.len() > LARGEST_PAGE {
            return Err(too_large());
        }
        done += 1;
    }

    let view = game.view(root);
    let start = &opening.positions()[0];
    let played = opening.positions().iter().zip(opening.moves());
    let played = played.map(|(at, &legal)| (game.move_name(at, legal), game.move_view(at, legal)));
    let earlier = opening.positions().iter().rev().skip(1);
    let earlier = earlier.filter_map(|at| positions.numbers.get(&(at.clone(), false)));
    let facts = json!({
        "game": game.name(),
        "summary": view.summary,
        "repetitions": repetitions(game, root),
        "earlier": earlier.collect::<Vec<_>>(),
        "start": (*start != game.start()).then(|| game.position_text(start)),
        "opening": played.collect::<Vec<_>>(),
        "maxScore": game.max_score(),
        "hasPits": view.layout == Layout::Pits,
        "levels": scene::levels(&view, largest),
        "lanes": scene::lanes(&view),
        "cast": scene::cast(&view, &looks.items),
        "names": view.places.iter().map(|place| &place.name).collect::<Vec<_>>(),
        "firstLook": FIRST_LOOK,
        "notes": notes.items,
        "moves": moves.items,
    });
    let title = html_escape::encode_text(&game.name()).into_owned();
    // Each part is put in once, so that a game's text cannot be mistaken for a slot.
    Ok(format!(
        concat!(include_str!("../head.html"), include_str!("page.html")),
        scripts = "'unsafe-inline'",
        title = title,
        heading = title.replace(',', ",<wbr>"),
        version = env!("CARGO_PKG_VERSION"),
        style = include_str!("page.css"),
        facts = embedded(&facts),
        positions = rows,
        script =
            concat!(include_str!("board.js"), include_str!("words.js"), include_str!("page.js")),
    ))
}

/// How often a position must stand for repetition to end the game, if it does. The rules are asked
/// about a made-up history, which goes to and fro between `root` and the position after a move.
fn repetitions<G: Game>(game: &G, root: &G::Position) -> Option<usize> {
    game.repetition_key(root)?;
    let (there, next, back) = game.legal_moves(root).into_iter().find_map(|legal| {
        let next = game.play(root, legal);
        let reply = *game.legal_moves(&next).first()?;
        Some((legal, next, reply))
    })?;
    let (mut positions, mut moves) = (vec![root.clone()], Vec::new());
    (2..=MOST_REPETITIONS).find(|_| {
        positions.extend([next.clone(), root.clone()]);
        moves.extend([there, back]);
        game.adjudicate(&positions, &moves).is_some()
    })
}

/// JSON that cannot end the element that holds it.
fn embedded(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("every key is text").replace('<', r"\u003c")
}

fn too_large() -> Error {
    let limit = LARGEST_PAGE >> 20;
    Error::limit(format!(
        "the page would be past the limit of {limit} MiB; start from a later position"
    ))
}
