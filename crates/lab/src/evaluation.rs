//! Learning an evaluation of any game, for the default player.

use plyscope_catalog::AnyGame;
use plyscope_core::{Error, Game, Line, Result};
use plyscope_play::{EFFORT, Evaluation, Settings, Strategy, Training, check_count};
use serde::Serialize;

use crate::target::shown;
use crate::{Lab, Learn, Target, until_stopped};

const GAMES: u64 = 100_000;
/// The match is between quick players, so that it takes less time than the learning.
const MATCH_EFFORT: u32 = EFFORT / 5;

/// What was learnt.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EvaluationLearnt {
    /// The game's name.
    pub game: String,
    /// Where the evaluation was written.
    pub file: Option<String>,
    /// The games that it was learnt from.
    pub games: u64,
    /// Whether the work was stopped short of the games asked for, or of the match.
    pub stopped: bool,
    /// The player of the match, who has the evaluation in one seat.
    pub match_player: String,
    /// The length of the match.
    pub match_games: u64,
    /// The evaluation's share of its wins.
    pub match_score: Option<f64>,
    /// The 95% interval of that.
    pub match_score_interval: Option<(f64, f64)>,
    /// The evaluation.
    #[serde(skip)]
    pub evaluation: Evaluation,
}

impl Lab {
    /// Learns an evaluation from self-play. A stop writes what was learnt by then.
    pub(crate) fn learn_evaluation(
        &self,
        game: &AnyGame,
        request: &Learn,
    ) -> Result<EvaluationLearnt> {
        let usual = Learn::default();
        if (request.runs, request.depth, request.recaptures, &request.figure)
            != (usual.runs, usual.depth, false, &None)
        {
            return Err(Error::invalid(
                "runs, depth, recaptures and the figure are for the piece values of the shogi family",
            ));
        }
        check_count(&(0..request.match_games.max(1)))?;
        let (games, lambda) = (request.games.unwrap_or(GAMES), request.lambda);
        let training = Training { games, lambda: lambda as f32, seed: request.seed };
        let out = request.out.as_ref().map(|out| match out {
            Target::Default(_) => Target::Default("evaluation.json".into()),
            named => named.clone(),
        });
        let run = format!("learn {} {training:?}", game.name());
        let out = out.map(|out| out.claim(&run, [game])).transpose()?;

        game.prepare(&self.monitor)?;
        self.stage("learning");
        let evaluation = training.run(&*game.cursor(&Line::new(game.start())), &self.monitor)?;
        out.iter().try_for_each(|out| out.write(evaluation.to_text()))?;
        let mut learnt = EvaluationLearnt {
            game: game.name(),
            file: out.map(|out| shown(out.path())),
            games: evaluation.games(),
            stopped: false,
            match_player: Strategy::Effort(MATCH_EFFORT).to_string(),
            match_games: 0,
            match_score: None,
            match_score_interval: None,
            evaluation,
        };
        let is_cut_short = until_stopped(|| self.try_out(game, request, &mut learnt))?;
        Ok(EvaluationLearnt { stopped: is_cut_short || learnt.games < games, ..learnt })
    }

    fn try_out(
        &self,
        game: &AnyGame,
        request: &Learn,
        learnt: &mut EvaluationLearnt,
    ) -> Result<()> {
        if request.match_games == 0 {
            return Ok(());
        }
        self.stage("with the evaluation against without");
        let mut settings = Settings::new(Strategy::Effort(MATCH_EFFORT), request.seed);
        settings.challenger = Some(Strategy::Learnt(MATCH_EFFORT, learnt.evaluation.clone()));
        let summary =
            game.self_play(&settings)?.play(0..request.match_games, &self.monitor)?.summary();
        let share = summary.challenger_gain.map(|gain| gain.shifted(1.0 / game.players() as f64));
        learnt.match_games = summary.games;
        learnt.match_score = share.map(|share| share.value);
        learnt.match_score_interval = share.and_then(|share| share.interval);
        Ok(())
    }
}
