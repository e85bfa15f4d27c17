//! Boards with the values of their regions, and the thermograph of their sum.

use plyscope_core::Game;
use plyscope_core::grid::column_name;
use plyscope_report::{Board, Colour, Figure, Panel, Plot, Series};
use plyscope_sums::{Dyadic, Thermograph};

use super::SumValue;

/// A longer form would crowd the board out.
const LONGEST_FORM: usize = 90;

pub(super) fn draw(found: &SumValue, thermograph: &Thermograph) -> Figure {
    let boards = (0..found.terms.len()).map(|term| Panel::from(board(found, term)));
    Figure::grid(2, boards.chain([plot(thermograph).into()]))
}

fn for_readers(text: &str) -> String {
    text.replace("+-", "±").replace('-', "−").replace('^', "↑").replace('v', "↓").replace(',', ", ")
}

/// A region has a colour and a letter, and its value stands in the key.
fn board(found: &SumValue, term: usize) -> Board {
    let (game, position) = &found.terms[term];
    let view = game.view(position);
    let mut board = Board::new(view.clone()).title(game.name());
    for (index, region) in
        found.regions.iter().enumerate().filter(|(_, region)| region.term == term)
    {
        let (letter, colour) =
            (column_name(index).to_uppercase(), Colour::series(index).mix(Colour::WHITE, 0.6));
        for &place in &region.places {
            board = board.mark(place, colour, &letter);
        }
        let form = region.canonical_form.as_deref().filter(|form| form.len() <= LONGEST_FORM);
        let value =
            form.map_or(" has a long form".into(), |form| format!(" = {}", for_readers(form)));
        board = board.key(&format!("{letter}{value}"), colour);
    }
    board
}

/// As the field draws it, values grow to the left.
fn plot(Thermograph { temperature, mean, walls }: &Thermograph) -> Plot {
    let point = |&(temperature, value): &(Dyadic, Dyadic)| (value.to_f64(), temperature.to_f64());
    let [(left, _), (right, _)] = walls.each_ref().map(|wall| point(&wall[0]));
    let foot = temperature.to_f64().max(0.0);
    let (top, margin) = (foot + (foot / 3.0).max(0.5), ((left - right) / 8.0).max(0.4));
    let title = for_readers(&format!("Temperature {temperature},mean {mean}"));
    let mut plot = Plot::new("Value", "Temperature")
        .title(title)
        .x_range(left + margin, right - margin)
        .y_range(0.0, top);
    for (name, wall) in ["Left wall", "Right wall"].into_iter().zip(walls) {
        plot = plot.series(Series::line(name, wall.iter().map(point)));
    }
    plot.series(Series::line("Mast", [foot, top].map(|height| (mean.to_f64(), height))))
}
