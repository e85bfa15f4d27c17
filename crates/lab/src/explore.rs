//! The page on which to click through a small game.

use plyscope_core::{Error, Game, Result, Score};
use plyscope_report::explorer_page;
use serde::Serialize;

use crate::target::shown;
use crate::{Explore, Lab};

/// A page holds each place of each position, so a large board leaves room for fewer positions.
const PLACES_A_POSITION: usize = 100;
const MAX_POSITIONS: usize = 2_000_000;

/// A page that stands alone.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explorer {
    /// The game's name.
    pub game: String,
    /// Where it was written.
    pub file: Option<String>,
    /// Its size.
    pub bytes: usize,
    /// The positions in it.
    pub positions: usize,
    /// The value of the first, for the player to move.
    pub value: Score,
    /// The plies from there to the end under best play.
    pub distance: u32,
    /// Its HTML.
    #[serde(skip)]
    pub page: String,
}

impl Lab {
    /// Solves every position that play can reach, and puts them in one page.
    pub fn explore(&self, request: &Explore) -> Result<Explorer> {
        let start = self.start(&request.setup)?;
        let (game, line, monitor) = (&start.game, &start.line, &self.monitor);
        let (name, root) = (game.name(), line.last());
        if !(1..=MAX_POSITIONS).contains(&request.max_positions) {
            return Err(Error::limit(format!("a page holds 1 to {MAX_POSITIONS} positions")));
        }
        if !game.is_solvable() && !game.can_repeat() {
            return Err(Error::invalid(format!(
                "the explorer needs a two-player game that can be solved, and {name} is not one; \
                 `plyscope draw` draws any game"
            )));
        }
        let out = request.out.as_ref().map(|out| out.claim("explore", [game])).transpose()?;

        self.stage("solving every position");
        let places = game.view(root).places.len().max(PLACES_A_POSITION);
        let most = (request.max_positions.saturating_mul(PLACES_A_POSITION) / places).max(1);
        let too_many = |error| match error {
            Error::Limit(_) => Error::limit(format!(
                "{name} has more than {most} positions from here, which is too many for one page; \
                 start from a later position with --moves or --position, or raise --max-positions or --memory"
            )),
            other => other,
        };
        let positions = self.reachable(&start, most).map_err(too_many)?.len();
        let (mut outcome, last_chances) = (self.solve_all(&start, most)?, game.last_chances(line));
        let (value, distance) = match line.score(game) {
            Some(score) => (score, 0),
            None if last_chances.contains(root) => {
                let found = self.valuate(&start, false, &mut None)?;
                let distance = found.best_play.as_ref().and_then(|play| play.distance);
                (found.value()?, distance.unwrap_or(0))
            }
            None => outcome(root)?,
        };

        self.stage("writing the page");
        let page = explorer_page(
            game,
            line,
            (value, distance),
            outcome,
            |at| last_chances.contains(at),
            monitor,
        )?;
        out.iter().try_for_each(|out| out.write(&page))?;
        Ok(Explorer {
            game: name,
            file: out.map(|out| shown(out.path())),
            bytes: page.len(),
            positions,
            value,
            distance,
            page,
        })
    }
}
