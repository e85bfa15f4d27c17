//! Several games side by side, by exact measures and by self-play.

mod output;

use plyscope_catalog::AnyGame;
use plyscope_catalog::measuring::ExactMeasures;
use plyscope_core::{Error, Game, Line, Result, Score};
use plyscope_play::{Strategy, Summary};
use plyscope_report::{Format, Table};
use plyscope_store::digest;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::request::Enumerate;
use crate::target::{claim_as, shown};
use crate::{Compare, Lab, Play, Reading, Setup, Start, until_stopped};

/// What [`Lab::compare`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The player.
    pub player: String,
    /// The stronger player.
    pub stronger: String,
    /// The seed.
    pub seed: u64,
    /// Whether it was stopped. Only the games that were finished are here then, and no file is written.
    pub stopped: bool,
    /// Where the table was written.
    pub table: Option<String>,
    /// Where the figure was written.
    pub figure: Option<String>,
    /// What was measured of each game.
    #[serde(serialize_with = "output::as_objects")]
    pub games: Vec<Findings>,
}

/// All that was measured of one game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Findings {
    /// Its name.
    pub game: String,
    /// The games of self-play.
    pub plays: u64,
    /// The first player's score under best play.
    pub value: Option<Score>,
    /// The numbers of reachable positions, and of the game tree's leaves and nodes. They are text,
    /// as a tree may be past any integer type.
    pub sizes: Option<[String; 3]>,
    /// The measures of optimal lines and of self-play, and their differences from the first game.
    pub readings: Vec<Reading>,
}

impl Compare {
    fn players(&self, games: &[AnyGame]) -> (Strategy, Strategy) {
        let usual = |game: &AnyGame| game.own_players().usual.clone();
        let shared =
            games.first().map(usual).filter(|first| games.iter().all(|game| usual(game) == *first));
        let player =
            self.player.clone().or(shared).unwrap_or(plyscope_play::Players::default().usual);
        let stronger = self.stronger.clone().unwrap_or_else(|| player.stronger());
        (player, stronger)
    }
}

impl Findings {
    /// The measure of this name.
    pub fn reading(&self, name: &str) -> Option<&Reading> {
        self.readings.iter().find(|reading| reading.name == name)
    }

    fn add_differences(&mut self, first: &Self) {
        let difference = |own: &Reading| {
            let mut difference = own.minus(first.reading(&own.name)?);
            // A range over optimal lines is no uncertainty.
            difference.interval = difference.interval.filter(|_| output::is_sampled(&own.name));
            Some(difference)
        };
        let differences: Vec<Reading> = self.readings.iter().filter_map(difference).collect();
        self.readings.extend(differences);
    }
}

impl Lab {
    /// Measures each game. The measures are kept in the cache folder, so that the same comparison
    /// in another form computes nothing.
    pub fn compare(&self, request: &Compare) -> Result<Comparison> {
        let games = request.games.iter().map(|game| self.game(game));
        let games = &games.collect::<Result<Vec<_>>>()?;
        let (player, stronger) = request.players(games);
        if games.is_empty() {
            return Err(Error::invalid("a comparison needs at least one game"));
        }
        let style = &request.style;
        style.check().and_then(|()| output::chosen(style))?;
        let run = digest(&json!(games.iter().map(Game::name).collect::<Vec<_>>()));
        let table = claim_as(Table::check_name, &request.table, &run, games)?;
        let figure = claim_as(Format::of, &request.figure, &run, games)?;
        for (game, strategy) in games.iter().flat_map(|game| [(game, &player), (game, &stronger)]) {
            if *strategy != Strategy::Perfect || !game.has_values() {
                game.own_players().agent(strategy).map_err(|error| error.at(game.name()))?;
            }
        }

        let Compare { plays, seed, max_plies, max_positions, timeout, .. } = *request;
        let limits = json!([max_positions, timeout, self.resources.memory]);
        let task = json!({"compare": [plays, seed, max_plies], "by": [player, stronger], "limits": limits});
        let mut findings: Vec<Findings> = Vec::new();
        let stopped = until_stopped(|| {
            for game in games {
                let measure = || self.findings(request, game, [&player, &stronger]);
                let mut found = self.cached(game, task.clone(), measure)?;
                findings.first().inspect(|first| found.add_differences(first));
                findings.push(found);
            }
            Ok(())
        })?;
        if findings.is_empty() {
            return Err(Error::Stopped);
        }
        let (table, figure) = if stopped { (None, None) } else { (table, figure) };
        let comparison = Comparison {
            player: player.to_string(),
            stronger: stronger.to_string(),
            seed,
            stopped,
            table: table.as_ref().map(|out| shown(out.path())),
            figure: figure.as_ref().map(|out| shown(out.path())),
            games: findings,
        };
        self.check_labels(style, |style| {
            let tables = [comparison.by_game(style)?, comparison.by_measure(style)?];
            Ok(tables.map(|table| table.text()).concat() + &comparison.draw(style)?.to_json())
        })?;
        if let Some(out) = table {
            let is_csv = out.path().extension().is_some_and(|end| end.eq_ignore_ascii_case("csv"));
            let table =
                if is_csv { comparison.by_game(style) } else { comparison.by_measure(style) };
            out.write(table?.encode(out.path())?)?;
        }
        figure.iter().try_for_each(|out| self.save_figure(&comparison.draw(style)?, out))?;
        Ok(comparison)
    }

    /// The value, the number of positions, and P, sigma and the length over all optimal lines.
    pub fn exact_measures(&self, request: &Enumerate) -> Result<Vec<Reading>> {
        let (start, memory) = (self.start(&request.setup)?, self.resources.memory);
        start.game.require_solver()?;
        let root = start.without_history()?;
        let exact =
            start.game.exact_measures(root, request.max_positions, memory, &self.monitor)?;
        let too_many = || Error::limit("its positions are past max-positions or --memory");
        let exact = exact.ok_or_else(too_many)?;
        let whole = [("value", exact.value.into()), ("positions", exact.positions as f64)];
        let whole = whole.map(|(name, value)| Reading { name: name.into(), value, interval: None });
        Ok([whole.into(), Reading::of_optimal_lines(&exact)].concat())
    }

    fn findings(&self, request: &Compare, game: &AnyGame, by: [&Strategy; 2]) -> Result<Findings> {
        let (name, start, [player, stronger]) = (game.name(), game.start(), by);
        let play = |games: u64, challenger: Option<Strategy>| -> Result<Summary> {
            let (player, usual) = (Some(player.clone()), Play::new(Setup::new(game.clone())));
            let Compare { seed, max_plies, .. } = *request;
            let played =
                self.self_play(&Play { games, player, challenger, seed, max_plies, ..usual })?;
            if played.stopped { Err(Error::Stopped) } else { Ok(played.summary) }
        };
        let own = play(request.plays, None)?;
        // The stronger player takes each seat equally often.
        let uneven =
            play(request.plays.next_multiple_of(game.players() as u64), Some(stronger.clone()))?;
        let shape = own.shape_with_draws;
        let sampled = [
            ("B", shape.map(|shape| shape.branching)),
            ("D", shape.map(|shape| shape.length)),
            ("refinement", shape.map(|shape| shape.refinement)),
            ("first_player_advantage", own.first_player_advantage),
            ("draw_rate", own.draws),
            ("lead_changes", own.lead_changes),
            ("stronger_gain", uneven.challenger_gain),
        ];

        self.stage(&format!("{name}: exact measures"));
        let exact = game.exact_measures(
            &start,
            request.max_positions,
            self.resources.memory,
            &self.monitor,
        )?;
        let mut value = exact.map(|exact| exact.value);
        if value.is_none() && game.has_values() {
            let start = Start { game: game.clone(), line: Line::new(start) };
            value = match self.within(Some(request.timeout)).valuate(&start, false, &mut None) {
                Err(Error::Limit(_)) => None,
                solved => solved?.proven.value,
            };
            self.monitor.check()?;
        }
        let mut readings = exact.as_ref().map(Reading::of_optimal_lines).unwrap_or_default();
        readings.extend(sampled.into_iter().filter_map(Reading::sampled));
        let sizes = exact.map(|ExactMeasures { positions, tree, .. }| {
            [positions.to_string(), tree.games.to_string(), tree.nodes.to_string()]
        });
        Ok(Findings { game: name, plays: own.games, value, sizes, readings })
    }
}
