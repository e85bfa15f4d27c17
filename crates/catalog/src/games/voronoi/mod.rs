//! Specs of the Voronoi game.

mod files;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use plyscope_core::Result;
use plyscope_knowledge::voronoi;
use plyscope_rules::voronoi::{Goal, Voronoi};

use super::{Family, option};
use crate::AnyGame;
use crate::spec::Spec;

pub(super) const FAMILIES: &[Family] = &[Family {
    name: "voronoi",
    summary: "Each vertex of a graph goes to the player with the nearest stone. Value: the \
              difference in vertices. Up to 16,384 vertices.",
    example: "voronoi:5x5,rounds=2",
    own_options: &[
        option("ROWSxCOLUMNS", "a grid"),
        option("path=N", "in place of a grid, N vertices in a line"),
        option("cycle=N", "in place of a grid, N vertices in a ring"),
        option("tree=ARITYxDEPTH", "in place of a grid, a complete tree"),
        option(
            "graph=FILE",
            "in place of a grid, a table of edges or places, GraphML, graph6, sparse6 or DIMACS",
        ),
        option("weights=FILE", "a list of each vertex and what it is worth (default 1)"),
        option("vertices=FILE", "a list of each vertex and its coordinates"),
        option("from=COLUMN", "the column of one end of each edge, by its heading or number"),
        option("to=COLUMN", "the column of the other end"),
        option("length=COLUMN", "the column of the edges' lengths, or none"),
        option(
            "vertex=COLUMN",
            "the column of the vertices' names, or none to number places by their rows",
        ),
        option("weight=COLUMN", "the column of the vertices' weights, or none"),
        option("latitude=COLUMN", "the column of the latitudes, in degrees"),
        option("longitude=COLUMN", "the column of the longitudes"),
        option("x=COLUMN", "the column that says how far east a vertex lies"),
        option("y=COLUMN", "the column that says how far north"),
        option("header=LINE", "the line of the headings in the graph's table, or none"),
        option("coordinates=plane|degrees", "what the columns x and y measure"),
        option("rounds=N", "stones for each player (default 1)"),
        option("players=N", "2 (the default) to 8"),
        option(
            "goal=lead|territory",
            "three or more players play for the lead over the best rival (the default), or for their own territory",
        ),
    ],
    open,
}];

fn open(spec: &Spec) -> Result<AnyGame> {
    let rounds = spec.number("rounds")?.unwrap_or(1);
    let players = spec.number("players")?.unwrap_or(2);
    let goal = spec.choice("goal", &[("lead", Goal::Lead), ("territory", Goal::Territory)])?;
    let graph = files::graph(spec)?;
    let game = Voronoi::with_players(graph, rounds, players, goal)?;
    let (normal, misere) = (game.clone(), spec.flag("misere"));
    let game = spec.with_engine(game, |request| {
        voronoi::engine(request.game, request.misere, request.resources)
    });
    Ok(game.changed(|abilities| {
        abilities.prepared_bytes = normal.distance_bytes();
        abilities.max_n = Some(Arc::new(move |position, resources, monitor| {
            voronoi::max_n(&normal, misere, position.get(), resources, monitor)
        }));
    }))
}
