//! Who owns each vertex, as data.

use plyscope_core::{Error, Game, Player, Result};
use plyscope_report::{Table, row};
use serde::Serialize;

use crate::target::{claim_as, shown};
use crate::{Lab, Owners};

/// The territories of a position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Territories {
    /// The game's name.
    pub game: String,
    /// Where the table was written.
    pub file: Option<String>,
    /// The moves of best play, if they were asked for.
    pub played: Vec<String>,
    /// Every vertex, in the order of a position's marks.
    pub vertices: Vec<OwnedVertex>,
}

/// One vertex.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct OwnedVertex {
    /// Its name.
    pub vertex: String,
    /// Whose territory it is, if anybody's.
    pub owner: Option<char>,
    /// Whose stone is on it.
    pub stone: Option<char>,
    /// What it is worth.
    pub weight: u64,
}

impl Territories {
    /// A row a vertex.
    pub fn table(&self) -> Table {
        let mut table = Table::new(["vertex", "owner", "stone", "weight"]);
        for own in &self.vertices {
            table.push(row![&own.vertex, own.owner, own.stone, own.weight]);
        }
        table
    }
}

impl Lab {
    /// Lists the owner of each vertex, in a game that has territories.
    pub fn owners(&self, request: &Owners) -> Result<Territories> {
        let start = self.start(request.solve.without_distance()?)?;
        let (game, line) = (&start.game, &start.line);
        let out = claim_as(Table::check_name, &request.out, "owners", [game])?;
        let (lab, mut position) = (self.within(request.solve.timeout), line.last().clone());
        let played = if request.play_out { lab.best_line(&start)? } else { Vec::new() };
        for name in &played {
            position = game.play(&position, game.parse_move(&position, name)?);
        }
        let places = game.view(&position).places;
        if places.iter().all(|place| place.territory.is_none()) {
            return Err(Error::invalid(
                "nobody has any territory here; in a game that has territories, give moves or ask for best play",
            ));
        }
        let vertices = places.into_iter().map(|place| OwnedVertex {
            owner: place.territory.map(Player::symbol),
            stone: place.owner.map(Player::symbol),
            weight: place.weight.unwrap_or(1),
            vertex: place.name,
        });
        let file = out.as_ref().map(|out| shown(out.path()));
        let found = Territories { game: game.name(), file, played, vertices: vertices.collect() };
        if let Some(out) = out {
            out.write(found.table().encode(out.path())?)?;
        }
        Ok(found)
    }
}
