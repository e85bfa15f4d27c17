//! Players and self-play, run on the game inside an [`AnyGame`].

use std::sync::Arc;

use plyscope_core::{Error, Game, Line, Monitor, Move, Result, Score};
use plyscope_play::{
    Agent, Cursor, Decision, Endgame, Players, SelfPlay, Settings, Strategy, Turn,
};
use plyscope_solvers::{Distances, Resources, Solver};
use rand::seq::SliceRandom;

use crate::{AnyGame, AnyPosition, FirstMove};

/// The positions that the perfect player may search for a shortest win, where its engine cannot.
const DISTANCE_BUDGET: u64 = 20_000;
/// Those positions take no more than this.
const DISTANCE_BYTES: usize = 16 << 20;
/// The tables with which the default player solves the ends of all its games.
const ENDGAME_BYTES: usize = 16 << 20;

impl AnyGame {
    /// The game's own players. [`Strategy::Perfect`] is not among them.
    pub fn own_players(&self) -> &Players {
        &self.abilities.players
    }

    /// The game's own players with its solver for the ends of games and, if one of `wanted` is, the perfect one for play from `root`.
    pub fn players_for<'a>(
        &self,
        wanted: impl IntoIterator<Item = &'a Strategy>,
        root: &AnyPosition,
        resources: &Resources,
        monitor: &Monitor,
    ) -> Result<Players> {
        let mut players = self.own_players().clone();
        players.endgame = self.is_solvable().then(|| Arc::new(self.clone()) as _);
        if !wanted.into_iter().any(|strategy| *strategy == Strategy::Perfect) {
            return Ok(players);
        }
        let needs_max_n = self.players() > 2 && self.has_values();
        // The other half is for distances.
        let mut half = resources.clone();
        half.memory /= if self.can_repeat() { 1 } else { 2 };
        let solver = (!needs_max_n).then(|| self.solver(root, &half, monitor)).transpose()?;
        let (game, resources) = (self.clone(), resources.clone());
        let perfect = Perfect { game, solver: solver.map(Arc::new), resources };
        Ok(players.with(move |strategy| {
            (*strategy == Strategy::Perfect).then(|| Ok(Box::new(perfect.clone()) as _))
        }))
    }

    /// Sets up self-play. In the shogi family, [`Strategy::Depth`] is Sasaki's player.
    pub fn self_play(&self, settings: &Settings) -> Result<SelfPlay> {
        self.self_play_within(settings, &Resources::default(), &Monitor::default())
    }

    /// As [`self_play`](Self::self_play), with these resources for a perfect player.
    pub fn self_play_within(
        &self,
        settings: &Settings,
        resources: &Resources,
        monitor: &Monitor,
    ) -> Result<SelfPlay> {
        self.prepare_within(resources, monitor)?;
        let start = settings
            .positions
            .first()
            .map_or(Ok(self.start()), |text| self.parse_position(text))?;
        let root = plyscope_core::play_moves(self, start, &settings.opening)?;
        let wanted = [&settings.player].into_iter().chain(&settings.challenger);
        let players = self.players_for(wanted, root.last(), resources, monitor)?;
        SelfPlay::with_players(
            self,
            settings,
            players,
            &|line| self.cursor(line),
            self.provenance(),
        )
    }

    /// The move that `strategy` makes at the end of `line`, with ties broken by `seed`.
    pub fn choose_move(
        &self,
        line: &Line<AnyPosition>,
        strategy: &Strategy,
        seed: u64,
        monitor: &Monitor,
    ) -> Result<Move> {
        let players = self.players_for([strategy], line.last(), &Resources::default(), monitor)?;
        players.choose_move(&mut *self.cursor(line), strategy, seed, monitor)
    }

    /// The same line, as players see it.
    pub fn cursor(&self, line: &Line<AnyPosition>) -> Box<dyn Cursor> {
        self.rules.cursor(&line.positions()[0], line.moves())
    }

    /// The last position of a line from [`cursor`](Self::cursor).
    pub fn position_of(&self, line: &dyn Cursor) -> AnyPosition {
        self.rules.position_of(line)
    }
}

impl Endgame for AnyGame {
    fn reaches(
        &self,
        line: &dyn Cursor,
        legal: Option<Move>,
        goal: Score,
        monitor: &Monitor,
    ) -> Result<bool> {
        let (position, monitor) =
            (&self.position_of(line), &monitor.uncounted().with_listener(|_| {}));
        // Threads may each make one, as a thread that waited could be the one that is making it.
        let solver = match self.abilities.endgame.get() {
            Some(solver) => solver,
            None => {
                let engine = self.engine()?(position, &Resources::new(ENDGAME_BYTES), monitor)?;
                // With the abilities, the solver would keep itself alive.
                let rules = Self { abilities: Arc::default(), ..self.clone() };
                let solver = Solver::with_engine(&rules, engine)?;
                self.abilities.endgame.get_or_init(|| solver)
            }
        };
        match legal {
            Some(legal) => solver.reaches(position, legal, goal, monitor),
            None => solver.at_least(position, goal, monitor),
        }
    }
}

/// Draws fairly among the shortest wins, the longest losses or the draws. All its games share one solver.
#[derive(Clone)]
struct Perfect {
    game: AnyGame,
    /// Three or more players have none.
    solver: Option<Arc<Solver<AnyGame>>>,
    resources: Resources,
}

impl Agent for Perfect {
    fn choose(&mut self, Turn { line, moves, random, monitor }: Turn<'_>) -> Result<Decision> {
        let (game, position) = (&self.game, self.game.position_of(line));
        let mut moves = moves.to_vec();
        moves.shuffle(random);
        // A search's nodes vary with the threads and the earlier games, so they stay off the record.
        let choice = |legal| Ok(Decision { chosen: Some(legal), ..Decision::default() });
        let Some(solver) = &self.solver else {
            let found = game.max_n(&position, &self.resources, monitor)?;
            let is_best = |legal: &Move| {
                found
                    .moves
                    .iter()
                    .any(|(own, ends)| own == legal && ends.chosen == found.outcomes.chosen)
            };
            return choice(moves.into_iter().find(is_best).unwrap_or(found.line[0]));
        };
        if game.can_repeat() {
            let mut start = line.fork();
            start.rewind(0);
            let mut history = Line::new(game.position_of(&*start));
            line.played().iter().for_each(|&legal| history.push(game, legal));
            let mut best = game.onward(&history, &self.resources, monitor)?.first_moves()?;
            let worth = |found: &FirstMove| (found.bounds, found.distance);
            best.truncate(best.partition_point(|found| worth(found) == worth(&best[0])));
            moves.retain(|&legal| best.iter().any(|found| found.legal == legal));
            return choice(moves[0]);
        }
        let mut search =
            Distances::new(solver, DISTANCE_BYTES, monitor).with_budget(DISTANCE_BUDGET);
        let value = search.value(&position)?;
        if value != 0 {
            let distance = search.distance(&position, value);
            match distance.and_then(|plies| search.best_move(&position, (value, plies), &moves)) {
                Err(Error::Limit(_)) => {}
                best => return choice(best?),
            }
        }
        for legal in moves {
            if solver.reaches(&position, legal, value, monitor)? {
                return choice(legal);
            }
        }
        Err(Error::invalid(format!("no move of {} reaches its position's value", game.name())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(spec: &str, settings: &Settings, games: u64) -> plyscope_play::Batch {
        let run = crate::open(spec).unwrap().self_play(settings).unwrap();
        run.play(0..games, &Monitor::default()).unwrap()
    }

    #[test]
    fn perfect_players_always_reach_the_value_by_many_lines() {
        let mut settings = Settings::new(Strategy::Perfect, 1);
        settings.keep_moves = true;
        for (spec, value) in [("tic-tac-toe", 0), ("kalah:3x2", 4), ("voronoi:path=3,players=3", 0)]
        {
            let batch = play(spec, &settings, 12);
            assert!(batch.records().iter().all(|game| game.scores[0] == value), "{spec}");
        }
        let batch = play("tic-tac-toe", &settings, 2);
        assert_ne!(batch.records()[0].moves, batch.records()[1].moves);
    }

    #[test]
    fn the_perfect_player_takes_a_shortest_win() {
        for (spec, opening, plies) in [
            ("tic-tac-toe", "a1 b1 a2 c1", 1),
            ("hex:3x3", "", 5),
            ("connect-four:4x4,k=3", "2 2 3 3", 1),
        ] {
            let mut settings = Settings::new(Strategy::Perfect, 1);
            settings.opening = opening.into();
            assert!(
                play(spec, &settings, 8).records().iter().all(|game| game.plies == plies),
                "{spec}"
            );
        }
    }

    #[test]
    fn the_default_player_plays_the_end_perfectly_on_any_number_of_threads() {
        let (game, monitor) = (crate::open("othello:6x6").unwrap(), &Monitor::default());
        let solver = game.solver(&game.start(), &Resources::new(1 << 20), monitor).unwrap();
        for seed in 0..20 {
            let line = plyscope_core::conformance::random_line(&game, seed, 23);
            let value = solver.value(line.last(), monitor).unwrap().signum();
            let chosen = game.choose_move(&line, &Strategy::Effort(15), seed, monitor).unwrap();
            assert!(value < 0 || solver.reaches(line.last(), chosen, value, monitor).unwrap());
        }
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                play("kalah:4x3", &Settings::new(Strategy::Effort(20), 1), 8).into_records()
            })
        };
        assert_eq!(on(1), on(3));
    }

    #[test]
    fn misere_keeps_the_shogi_player_and_its_counts() {
        let mut settings = Settings::new(Strategy::Depth(1), 1);
        settings.max_plies = 4;
        let [normal, misere] = ["heian", "heian:misere"].map(|spec| play(spec, &settings, 1));
        assert_eq!(normal.run().player, misere.run().player);
        assert!(misere.records()[0].safe_choices.is_some());
    }

    #[test]
    fn a_mated_player_of_chu_loses_without_moving() {
        let mut settings = Settings::new(Strategy::Depth(0), 1);
        settings.positions.push("k11/11R/12/12/12/12/12/12/12/12/12/5R5K b - 1".into());
        let batch = play("chu:rules=8", &settings, 1);
        let record = &batch.records()[0];
        assert_eq!((record.plies, record.winner(), &*record.ending), (1, Some(0), "checkmate"));
    }
}
