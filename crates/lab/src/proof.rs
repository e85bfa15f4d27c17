//! Writing and checking proofs.

use std::path::Path;

use plyscope_catalog::{AnyGame, AnyPosition, Mate};
use plyscope_core::{Error, Game, Line, Result, Score};
use plyscope_proof::{Claim, ENDLESS_DRAWS, MAX_BYTES, Proof};
use plyscope_solvers::Solver;
use plyscope_store::{Output, Owner};
use serde::Serialize;

use crate::request::Verify;
use crate::target::{claim, shown};
use crate::{Lab, Setup, Solve, Start, Valuation};

/// A value and its proof. The value is worth having even if the proof is not to be had.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Proved {
    /// The value.
    #[serde(flatten)]
    pub valuation: Valuation,
    /// The proof, if it was written.
    pub proof: Option<ProofFile>,
    /// Why it was not.
    #[serde(skip)]
    pub failure: Option<Error>,
}

/// A proof that has passed the checker.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ProofFile {
    /// Where it is.
    pub file: String,
    /// The positions of its two strategies, or its claims if it is by sums.
    pub positions: usize,
    /// Its size.
    pub bytes: usize,
}

/// What a proof that holds has shown.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verified {
    /// Always true: a proof that fails is an error.
    pub verified: bool,
    /// The game's name.
    pub game: String,
    /// A digest of the files that the game was read from.
    pub inputs: Option<String>,
    /// The position, if the game has a notation.
    pub position: Option<String>,
    /// The letter of the player to move.
    pub to_move: char,
    /// The value for that player.
    pub value: Score,
    /// What the proof assumes, which the game's rules bear out.
    pub assumes: Option<&'static str>,
    /// The positions checked.
    pub positions: usize,
    /// The game and the position themselves.
    #[serde(skip)]
    pub root: (AnyGame, AnyPosition),
}

impl Lab {
    /// Solves a position and writes a proof of its value. The file may replace only a proof.
    pub fn prove(&self, request: &Solve, file: &Path) -> Result<Proved> {
        let start = self.start(&request.setup)?;
        if !start.game.can_repeat() {
            start.game.require_solver()?;
        }
        let output = claim(file, Owner::Anybody, [&start.game])?;
        check_replaceable(file)?;
        let mut lab = self.within(request.timeout);
        // The other half is for the proof.
        lab.resources.memory /= 2;
        let mut solver = None;
        let valuation = lab.valuate_as(
            &Solve { timeout: None, ..request.clone() },
            &start,
            false,
            &mut solver,
        )?;
        let setup = request.setup.in_notation(&start);
        let (proof, failure) = match lab.write_proof(&start, &setup, &valuation, solver, &output) {
            Ok(proof) => (Some(proof), None),
            Err(cause) => (None, Some(Error::limit(format!("no proof was written: {cause}")))),
        };
        Ok(Proved { valuation, proof, failure })
    }

    /// Checks a proof by the rules alone: those of the request's game, or else of the game that it names. One
    /// that does not hold gives [`Error::Invalid`].
    pub fn verify(&self, Verify { file, game }: &Verify) -> Result<Verified> {
        let game = game.as_ref().map(|game| self.game(game)).transpose()?;
        // Room for a second byte at the end of each line.
        let text = plyscope_store::read_text(file, 2 * MAX_BYTES as u64)?;
        let check = || {
            let proof = Proof::parse(&text)?;
            let game = game.map_or_else(|| self.open(&proof.claim().game), Ok)?;
            let (inputs, line) = (game.provenance().inputs_digest(), proof.claim().line(&game)?);
            let (value, root) = (proof.claim().value, line.last().clone());
            Ok(Verified {
                verified: true,
                assumes: (needs_endless_draws(&game, &line, value) && game.assumption().is_none())
                    .then_some(ENDLESS_DRAWS),
                positions: game.check_proof(proof, &self.monitor)?,
                game: game.name(),
                inputs,
                position: game.position_text(&root),
                to_move: game.to_move(&root).symbol(),
                value,
                root: (game, root),
            })
        };
        check().map_err(|error| match error {
            Error::Invalid(_) => error.at(format_args!("{} is rejected", file.display())),
            Error::Io { .. } => Error::limit(format!(
                "{error}; the proof's game needs that file, and --game can say where it is"
            )),
            _ => error.at(file.display()),
        })
    }

    fn write_proof(
        &self,
        Start { game, line }: &Start,
        setup: &Setup,
        valuation: &Valuation,
        solver: Option<Solver<AnyGame>>,
        output: &Output,
    ) -> Result<ProofFile> {
        let monitor = &self.monitor;
        let value = valuation.value()?;
        let (is_content, doubt) = (needs_endless_draws(game, line, value), game.assumption());
        let refusal = || {
            Error::invalid(format!(
                "the value may rest on a repetition, and in a proof {}",
                doubt.unwrap_or_default()
            ))
        };
        if is_content && value == 0 && doubt.is_some() {
            return Err(refusal());
        }
        let by_table =
            valuation.best_play.as_ref().filter(|play| game.can_repeat() && !play.by_mate);
        let onward = by_table.map(|_| game.onward(line, &self.resources, monitor));
        let mut onward = onward.transpose()?;
        let one_line = |typed: &Option<String>| Some(typed.as_ref()?.replace(['\n', '\r'], " "));
        let mut claim = Claim::new(game.name(), value);
        claim.assumes_endless_draws = is_content && doubt.is_none();
        claim.inputs = game.provenance().inputs_digest();
        (claim.position, claim.moves) = (one_line(&setup.position), one_line(&setup.moves));
        self.stage("finding the strategies");
        let choose = move |position: &AnyPosition, goal| match (&solver, &mut onward) {
            (Some(solver), _) => solver.move_reaching(position, goal, monitor),
            (None, Some(onward)) => onward.best_move(position),
            (None, None) => match game.find_mate(position, &self.resources, monitor)? {
                Some(Mate::Found { line, .. }) => Ok(line.first().copied()),
                _ => Err(Error::Stopped),
            },
        };
        let checked =
            game.prove(&claim, Box::new(choose), self.resources.memory, monitor).and_then(|text| {
                self.stage("checking the proof");
                Ok((game.check_proof(Proof::parse(&text)?, monitor)?, text))
            });
        let may_circle = is_content || by_table.is_some_and(|play| play.distance.is_none());
        let (positions, text) = match checked {
            Err(Error::Invalid(_)) if may_circle && doubt.is_some() => return Err(refusal()),
            checked => checked?,
        };
        check_replaceable(output.path())?;
        output.write(&text)?;
        Ok(ProofFile { file: shown(output.path()), positions, bytes: text.len() })
    }
}

/// Whether either strategy may be content with a draw, and so with going round in circles.
fn needs_endless_draws(game: &AnyGame, line: &Line<AnyPosition>, value: Score) -> bool {
    game.can_repeat() && line.score(game).is_none() && value.abs() < game.max_score()
}

/// `--proof FILE` is easily taken for an input, so naming a file does not give it up.
fn check_replaceable(file: &Path) -> Result<()> {
    // One that was cut short is still a proof.
    let is_proof = |text: &str| {
        let first =
            text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
        first.map_or(text.trim().is_empty(), |line| line.starts_with("plyscope-proof "))
    };
    if file.is_file()
        && !plyscope_store::read_text(file, 2 * MAX_BYTES as u64).is_ok_and(|text| is_proof(&text))
    {
        let file = file.display();
        return Err(Error::invalid(format!(
            "{file} is not a proof, and would be replaced by one; name another file"
        )));
    }
    Ok(())
}
