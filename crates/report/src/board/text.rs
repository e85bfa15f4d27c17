//! Boards as text.

use plyscope_core::view::{Lane, Layout, Place, Side, Token, View};
use plyscope_core::{Game, Player};
use unicode_width::UnicodeWidthStr;

/// Graphs with more vertices are summed up, not listed.
const LISTED_VERTICES: usize = 60;

/// The board for a terminal, with a line on whose turn it is.
pub fn board_text<G: Game>(game: &G, position: &G::Position) -> String {
    let view = game.view(position);
    let side = view.side_name(game.to_move(position));
    let state = match game.score(position) {
        Some(_) => format!("The game is over ({}), with {side} to move.", game.ending(position)),
        None => format!("{side} to move."),
    };
    format!("{}\n{state}\n", draw(&view))
}

fn draw(view: &View) -> String {
    let mut lines = match &view.layout {
        Layout::Squares { rows, columns } => grid(view, rows, columns, false),
        Layout::Hexagons { rows, columns } => grid(view, rows, columns, true),
        Layout::Pits => pits(&view.places),
        Layout::Graph { .. } => graph(view),
        _ => Vec::new(),
    };
    for (side, player) in view.sides.iter().zip((0..).map(Player)) {
        lines.extend(side.goal.iter().map(|goal| format!("{} {goal}.", view.side_name(player))));
    }
    lines.extend(hands(view));
    lines.extend(view.notes.iter().cloned());
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

/// A line for each player who holds pieces off the board.
pub(crate) fn hands(view: &View) -> Vec<String> {
    let held = |(piece, count): &(Place, u32)| match count {
        1 => mark(piece),
        _ => format!("{count}{}", mark(piece)),
    };
    let sides = view.sides.iter().zip((0..).map(Player)).filter(|(side, _)| !side.hand.is_empty());
    let line = |(side, player): (&Side, Player)| {
        let pieces: Vec<String> = side.hand.iter().map(held).collect();
        format!("{} holds {}", view.side_name(player), pieces.join(" "))
    };
    sides.map(line).collect()
}

/// A stone is a capital, and territory the same letter in lower case.
fn mark(place: &Place) -> String {
    let territory = place.territory.map(|player| player.symbol().to_ascii_lowercase());
    let symbol = match place.token {
        Token::Neutral => '*',
        Token::Blocked => '#',
        Token::Wall(Lane::Row) if place.owner.is_none() => '-',
        Token::Wall(Lane::Column) if place.owner.is_none() => '|',
        Token::Missing => ' ',
        _ => place.owner.map(Player::symbol).or(territory).unwrap_or('.'),
    };
    place.label.clone().unwrap_or_else(|| symbol.into())
}

fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> usize {
    texts.into_iter().map(|text| text.width()).max().unwrap_or(0)
}

fn right_aligned(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width())) + text
}

fn row<'a>(cells: impl IntoIterator<Item = &'a String>, width: usize) -> String {
    cells.into_iter().map(|cell| right_aligned(cell, width + 1)).collect()
}

fn grid(view: &View, rows: &[String], columns: &[String], slanted: bool) -> Vec<String> {
    let marks: Vec<String> = view.places.iter().map(mark).collect();
    let (width, margin) = (widest(marks.iter().chain(columns)), widest(rows));
    let mut lines = vec![" ".repeat(margin) + &row(columns, width)];
    for (index, (label, cells)) in rows.iter().zip(marks.chunks(columns.len().max(1))).enumerate() {
        let indent = if slanted { (index + 1) * width.div_ceil(2) } else { 0 };
        lines.push(right_aligned(label, margin + indent) + &row(cells, width));
    }
    lines
}

/// Seeds go anticlockwise: along the bottom row to the right, and back along the top.
fn pits(places: &[Place]) -> Vec<String> {
    let marks: Vec<String> = places.iter().map(mark).collect();
    let (first, second) = marks.split_at(marks.len() / 2);
    let (Some((first_store, first)), Some((second_store, second))) =
        (first.split_last(), second.split_last())
    else {
        return Vec::new();
    };
    let numbers: Vec<String> = (1..=first.len()).map(|pit| format!("({pit})")).collect();
    let width = widest(marks.iter().chain(&numbers));
    let side = |label: &str, store: &str, cells: String| format!("{label:1} {store:>5} {cells}");
    vec![
        side("", "", row(numbers.iter().rev(), width)),
        side("O", &format!("[{second_store}]"), row(second.iter().rev(), width)),
        side("X", "", row(first, width)) + &format!("  [{first_store}]"),
        side("", "", row(&numbers, width)),
    ]
}

fn graph(view: &View) -> Vec<String> {
    let places = &view.places;
    let names = |keep: &dyn Fn(&Place) -> bool| {
        let name = |place: &Place| match &place.label {
            Some(label) => format!("{} ({label})", place.name),
            None => place.name.clone(),
        };
        let names: Vec<String> = places.iter().filter(|place| keep(place)).map(name).collect();
        if names.len() > LISTED_VERTICES {
            format!("{} vertices", names.len())
        } else {
            names.join(", ")
        }
    };
    let mut lines = vec![format!("A graph of {} vertices.", places.len())];
    for player in (0..Player::SYMBOLS.len()).map(|index| Player(index as u8)) {
        let name = view.side_name(player);
        let held = names(&|place| place.owner == Some(player));
        let nearest = names(&|place| place.owner.is_none() && place.territory == Some(player));
        match (held.is_empty(), nearest.is_empty()) {
            (true, _) => {}
            (false, true) => lines.push(format!("{name} is on {held}.")),
            (false, false) => lines.push(format!("{name} is on {held}, and nearest to {nearest}.")),
        }
    }
    let neutral = names(&|place| matches!(place.token, Token::Neutral | Token::Blocked));
    lines.extend((!neutral.is_empty()).then(|| format!("Neutral: {neutral}.")));
    lines
}
