//! A designer's report: what is exact within a stated time, and estimates of the rest.

mod change;
mod course;
mod ladder;
mod names;
mod openings;
mod pages;
mod size;
#[cfg(test)]
mod tests;

use std::path::Path;

use plyscope_catalog::AnyGame;
use plyscope_core::{Error, Game, Line, Player, Result};
use plyscope_play::{Strategy, check_count};
use plyscope_report::{Block, Colour, Document, Series};
use plyscope_store::{Owner, digest};
use serde::Serialize;
use serde_json::json;

pub use self::course::{Course, RuleUse};
pub use self::ladder::Rung;
pub use self::size::Size;
use crate::request::{Estimating, Report};
use crate::target::{claim, shown};
use crate::{Lab, Start, Valuation, until_stopped};

const PAGE: &str = "index.html";

/// A report on one or more games.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reported {
    /// Where the page was written.
    pub file: Option<String>,
    /// Whether the work was stopped, so that parts are missing and no file is written.
    pub stopped: bool,
    /// The seed of self-play.
    pub seed: u64,
    /// What was found of each game.
    pub games: Vec<GameReport>,
    /// The page's answers, a sentence or two each.
    pub findings: Vec<String>,
    /// The page.
    #[serde(skip)]
    pub document: Document,
}

/// What was found of one game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameReport {
    /// The game's name.
    pub game: String,
    /// The start, with the exact value or else the estimate of each opening.
    pub start: Valuation,
    /// The players, from the weakest.
    pub ladder: Vec<Rung>,
    /// How the strongest player's games went.
    pub course: Option<Course>,
    /// How large the game is.
    pub size: Option<Size>,
    /// Whether something shows that the players are too weak to say who wins under best play.
    pub players_too_weak: bool,
}

impl GameReport {
    fn rules(&self) -> &AnyGame {
        &self.start.root.0
    }

    /// What the page calls a seat. After a swap, a letter would name a side and no longer a player.
    fn seat(&self, seat: usize) -> String {
        let (game, start) = &self.start.root;
        match (game.players(), seat) {
            (2, 0) => "the first player".into(),
            (2, _) => "the second player".into(),
            _ => format!("player {}", game.view(start).side_name(Player(seat as u8))),
        }
    }

    /// A seat's line in a plot. Among more than two, it has the colour of the seat's pieces.
    fn line(&self, seat: usize, points: impl IntoIterator<Item = (f64, f64)>) -> Series {
        let line = Series::line(sentence(self.seat(seat)), points);
        if self.rules().players() > 2 {
            line.colour(Colour::player(Player(seat as u8)))
        } else {
            line
        }
    }
}

impl Lab {
    /// Studies each game, and writes a page with its figures and tables beside it.
    pub fn report(&self, request: &Report) -> Result<Reported> {
        let games: Vec<AnyGame> =
            request.games.iter().map(|game| self.game(game)).collect::<Result<_>>()?;
        let first =
            games.first().ok_or_else(|| Error::invalid("a report needs at least one game"))?;
        [request.plays, request.opening_games]
            .into_iter()
            .try_for_each(|count| check_count(&(0..count)))?;
        first.own_players().agent(&Strategy::Effort(request.effort))?;
        let owner = Owner::Run(digest(&json!(games.iter().map(Game::name).collect::<Vec<_>>())));
        let claim = |folder: &Path, name: &str| claim(&folder.join(name), owner.clone(), &games);
        let page = request.out.as_ref().map(|folder| claim(folder, PAGE)).transpose()?;

        let mut reports = Vec::new();
        let stopped = until_stopped(|| {
            games.iter().try_for_each(|game| self.study_game(game, request, &mut reports))
        })?;
        for report in &mut reports {
            report.players_too_weak = !ladder::doubts(report).is_empty();
        }
        if stopped && reports.iter().all(|report| report.ladder.is_empty()) {
            return Err(Error::Stopped);
        }
        let document = pages::document(&reports, request);
        let answer = |block: &Block| match block {
            Block::Finding(text) | Block::Caution(text) => Some(text.clone()),
            _ => None,
        };
        let findings = document.blocks.iter().filter_map(answer).collect();
        let page = page.filter(|_| !stopped);
        let file = page.as_ref().map(|page| shown(page.path()));
        let reported =
            Reported { file, stopped, seed: request.seed, games: reports, findings, document };

        if let Some((page, folder)) = page.zip(request.out.as_ref()) {
            // Every file is claimed before any is written, so that a refusal leaves one whole report.
            let mut files = vec![(
                claim(folder, "report.json")?,
                format!("{:#}\n", json!(reported)).into_bytes(),
            )];
            for block in &reported.document.blocks {
                match block {
                    Block::Table(stem, table) => {
                        for ending in Document::TABLE_FILES {
                            let file = claim(folder, &format!("{stem}.{ending}"))?;
                            let text = table.encode(file.path())?;
                            files.push((file, text.into()));
                        }
                    }
                    Block::Figure(stem, figure) => {
                        for ending in Document::FIGURE_FILES {
                            let file = claim(folder, &format!("{stem}.{ending}"))?;
                            let format = plyscope_report::Format::of(file.path())?;
                            files.push((file, figure.encode(format)?));
                        }
                    }
                    _ => {}
                }
            }
            files.iter().try_for_each(|(file, bytes)| file.write(bytes))?;
            page.write(reported.document.html(true))?;
        }
        Ok(reported)
    }

    /// Adds the game's report to `reports`, and fills it in part by part.
    fn study_game(
        &self,
        game: &AnyGame,
        request: &Report,
        reports: &mut Vec<GameReport>,
    ) -> Result<()> {
        let start = Start { game: game.clone(), line: Line::new(game.start()) };
        let solved = self.solved_within(&start, request.solve_time, false)?;
        let report = reports.push_mut(GameReport {
            game: game.name(),
            start: solved,
            ladder: Vec::new(),
            course: None,
            size: None,
            players_too_weak: false,
        });
        let best_games = self.climb(game, request, &mut report.ladder)?;
        report.course = Some(self.course(game, request, &best_games)?);
        report.size = Some(self.size(game, request)?);
        let player = Some(Strategy::Effort(request.effort));
        let how = Estimating {
            player,
            games: request.opening_games,
            learn: request.learn,
            seed: request.seed,
            ..Estimating::default()
        };
        self.add_estimates(&start, &mut report.start, &openings::affordable(how, &start))
    }
}

/// `text` with a capital first.
fn sentence(text: String) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Names with commas, and the number of the rest past the first 30.
fn listed(names: &[impl AsRef<str>]) -> String {
    let list: Vec<&str> = names.iter().take(30).map(AsRef::as_ref).collect();
    match names.len() - list.len() {
        0 => list.join(", "),
        more => format!("{} and {more} more", list.join(", ")),
    }
}
