//! Learning the piece values of a shogi variant.

use plyscope_catalog::AnyGame;
use plyscope_core::{Game, Result};
use plyscope_knowledge::shogi::{Learning, Learnt, LearntPiece};
use plyscope_play::{Material, Settings, Strategy, check_count};
use plyscope_report::{Figure, Format, Plot, Series, Table, row};
use serde::Serialize;
use serde_json::json;

use crate::target::{claim_as, shown};
use crate::{Answer, Lab, Learn, Target};

const GAMES: u64 = 500;

/// What was learnt.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ValuesLearnt {
    /// The game's name.
    pub game: String,
    /// Where the values were written.
    pub file: Option<String>,
    /// Every piece that is not royal.
    pub pieces: Vec<PieceWorth>,
    /// The length of the match against the fixed values.
    pub match_games: u64,
    /// The learnt values' share of its wins.
    pub match_score: Option<f64>,
    /// The 95% interval of that.
    pub match_score_interval: Option<(f64, f64)>,
    /// The course of learning.
    #[serde(skip)]
    pub learnt: Learnt,
}

/// What one piece is worth.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PieceWorth {
    /// Its letters in SFEN.
    pub piece: String,
    /// Its name.
    pub name: String,
    /// The mean of the runs.
    pub value: i32,
    /// What each run ended with.
    pub runs: Vec<i32>,
    /// Its fixed value.
    pub fixed: i32,
}

impl Lab {
    /// Learns from self-play alone: what the pieces are worth in the shogi family, and an evaluation
    /// of any other game.
    pub fn learn(&self, request: &Learn) -> Result<Answer> {
        let game = self.game(&request.game)?;
        if game.require_learner().is_ok() {
            return self.learn_values(&game, request).map(Answer::Learnt);
        }
        self.learn_evaluation(&game, request).map(Answer::Evaluation)
    }

    fn learn_values(&self, game: &AnyGame, request: &Learn) -> Result<ValuesLearnt> {
        let match_games = request.match_games;
        let learning = &mut Learning::new(request.games.unwrap_or(GAMES), request.seed);
        (learning.runs, learning.lambda) = (request.runs, request.lambda);
        (learning.depth, learning.recaptures) = (request.depth, request.recaptures);
        check_count(&(0..match_games.max(1)))?;
        request.style.check()?;
        let command = learning.command(&game.name());
        let out = request.out.as_ref().map(|out| out.claim(&command, [game])).transpose()?;
        let curves = request.figure.clone().map(Target::Named);
        let curves = claim_as(Format::of, &curves, &command, [game])?;
        self.stage("learning");
        let task = json!({"learn": command, "fit": Learning::METHOD});
        let learnt: Learnt = self.cached(game, task, || game.learn(learning, &self.monitor))?;
        out.iter().try_for_each(|out| out.write(learnt.values().to_text(&command)))?;
        curves
            .iter()
            .try_for_each(|out| self.save_figure(&figure(&learnt).styled(&request.style)?, out))?;

        self.check_labels(&request.style, |style| {
            Ok(table(&learnt).styled(style)?.text() + &figure(&learnt).styled(style)?.to_json())
        })?;

        self.stage("learnt against fixed values");
        let mut fixed = Material::new(learning.depth);
        fixed.recaptures = learning.recaptures;
        let mut settings = Settings::new(Strategy::Material(fixed.clone()), learning.seed);
        fixed.values = Some(learnt.values());
        settings.challenger = Some(Strategy::Material(fixed));
        let task = json!({"learn": command, "fit": Learning::METHOD, "match": match_games});
        let share: Option<(f64, Option<(f64, f64)>)> = self.cached(game, task, || {
            let contest = game.self_play(&settings)?;
            let played = (match_games > 0).then(|| contest.play(0..match_games, &self.monitor));
            let gain = played.transpose()?.and_then(|batch| batch.summary().challenger_gain);
            Ok(gain.map(|gain| gain.shifted(0.5)).map(|share| (share.value, share.interval)))
        })?;
        let worth = |piece: &LearntPiece| PieceWorth {
            piece: piece.id.clone(),
            name: piece.name.clone(),
            value: piece.value(),
            runs: piece.finals().map(|value| value.round() as i32).collect(),
            fixed: piece.fixed,
        };
        Ok(ValuesLearnt {
            game: game.name(),
            file: out.map(|out| shown(out.path())),
            pieces: learnt.pieces.iter().map(worth).collect(),
            match_games,
            match_score: share.map(|share| share.0),
            match_score_interval: share.and_then(|share| share.1),
            learnt,
        })
    }
}

impl ValuesLearnt {
    /// A row a piece.
    pub fn table(&self) -> Table {
        table(&self.learnt)
    }

    /// The learning curves.
    pub fn figure(&self) -> Figure {
        figure(&self.learnt)
    }
}

fn table(learnt: &Learnt) -> Table {
    let mut table = Table::new(["piece", "name", "learnt", "least", "greatest", "fixed"]);
    for piece in &learnt.pieces {
        let (least, greatest) = piece.range();
        table.push(row![&piece.id, &piece.name, piece.value(), least, greatest, piece.fixed]);
    }
    table
}

fn figure(learnt: &Learnt) -> Figure {
    let panel = |(slides, title): (bool, &str)| {
        let lines =
            learnt.curves(slides).into_iter().map(|(name, curve)| Series::line(name, curve));
        lines.fold(Plot::new("Games", "Value").title(title), Plot::series)
    };
    Figure::grid(2, [(false, "Short-range pieces"), (true, "Sliding pieces")].map(panel))
}
