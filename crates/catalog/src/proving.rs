//! Writing and checking the proofs of an [`AnyGame`], by strategies or by sums.

use plyscope_core::local::Facts;
use plyscope_core::{Error, Game, Monitor, Move, Player, Result, Score, stack};
use plyscope_proof::{Claim, Oracle, Proof};
use plyscope_sums::{Form, Regions, Side, Solver};

use crate::{AnyGame, AnyPosition};

/// A game that falls apart gets strategies, which take less on trust, only if they fit in this.
const SMALL_PROOF_BYTES: usize = 2 << 20;

/// Gives a move that reaches a score, if there is one.
type Chooser<'a> = dyn FnMut(&AnyPosition, Score) -> Result<Option<Move>> + 'a;

impl AnyGame {
    /// The text of a proof, which takes at most `memory` beside the solver that `choose` asks. That
    /// is dropped before a proof by sums, whose own solver takes as much again.
    pub fn prove(
        &self,
        claim: &Claim,
        choose: Box<Chooser<'_>>,
        memory: usize,
        monitor: &Monitor,
    ) -> Result<String> {
        let falls_apart = self.abilities.theory.as_ref().is_some_and(|it| it.local().is_some());
        let room = if falls_apart { memory.min(SMALL_PROOF_BYTES) } else { memory };
        match plyscope_proof::prove(self, claim, choose, room, monitor) {
            Err(limit @ Error::Limit(_)) => {
                self.prove_by_sums(claim, memory, monitor)?.ok_or(limit)
            }
            written => written,
        }
    }

    /// `None` if the game is not known to fall apart.
    fn prove_by_sums(
        &self,
        claim: &Claim,
        memory: usize,
        monitor: &Monitor,
    ) -> Result<Option<String>> {
        let theory = self.abilities.theory.as_deref();
        let Some((theory, (local, regions))) = theory.and_then(|it| Some((it, it.local()?))) else {
            return Ok(None);
        };
        let position = claim.root(self)?;
        let root = (&theory.local_facts(&position), self.to_move(&position));
        stack::with_room(&|| {
            let solver = regions.solver(memory)?;
            let oracle = &mut BySums { regions, solver, games: vec![Form::ZERO], monitor };
            plyscope_proof::prove_by_sums(claim, local, root, oracle, memory, monitor).map(Some)
        })
    }

    /// Checks a proof by the rules alone, and gives the number of its positions or claims.
    pub fn check_proof(&self, mut proof: Proof<'_>, monitor: &Monitor) -> Result<usize> {
        if self.can_repeat() && self.assumption().is_none() {
            proof = proof.with_endless_draws();
        }
        // The check is by the rules themselves, so the digest of an earlier release will do.
        let older = self.provenance().texts_digest();
        let older = older.filter(|older| proof.claim().inputs.as_ref() == Some(older));
        let inputs = older.or(self.provenance().inputs_digest());
        if let Some(theory) = self.abilities.theory.as_deref().filter(|_| proof.is_by_sums())
            && let Some((local, _)) = theory.local()
        {
            let facts = |position: &AnyPosition| theory.local_facts(position);
            return proof.check_sums(self, inputs.as_deref(), local, &facts, monitor);
        }
        proof.check(self, inputs.as_deref(), monitor)
    }
}

struct BySums<'a> {
    regions: &'a Regions,
    solver: Solver,
    games: Vec<Form>,
    monitor: &'a Monitor,
}

impl Oracle for BySums<'_> {
    fn game(&mut self, options: [Vec<usize>; 2]) -> Result<usize> {
        let [left, right] =
            options.map(|it| Vec::from_iter(it.iter().map(|&game| self.games[game])));
        self.games.push(self.solver.game(&left, &right)?);
        Ok(self.games.len() - 1)
    }

    fn wins(&self, position: &Facts, game: usize, mover: Player) -> Result<bool> {
        self.solver.wins(position, self.games[game], Side::BOTH[mover.index()], self.monitor)
    }

    fn promise(&self, before: &Facts, after: &Facts, mover: Player) -> i32 {
        self.regions.promise(before, after, Side::BOTH[mover.index()])
    }
}

#[cfg(test)]
mod tests {
    use plyscope_core::conformance::random_line;
    use plyscope_solvers::Resources;

    use super::*;

    /// A proof by sums, however small, of the position after some random plies.
    fn prove(spec: &str, seed: u64, plies: usize) -> (AnyGame, String) {
        let (game, monitor) = (crate::open(spec).unwrap(), &Monitor::default());
        let position = random_line(&game, seed, plies).last().clone();
        let solver = game.solver(&position, &Resources::new(1 << 24), monitor).unwrap();
        let mut claim = Claim::new(game.name(), solver.value(&position, monitor).unwrap());
        (claim.position, claim.inputs) =
            (game.position_text(&position), game.provenance().inputs_digest());
        let text = game.prove_by_sums(&claim, 1 << 28, monitor).unwrap().unwrap();
        (game, text)
    }

    fn check(game: &AnyGame, text: &str) -> Result<usize> {
        game.check_proof(Proof::parse(text)?, &Monitor::default())
    }

    #[test]
    fn proofs_by_sums_hold_in_every_kind_of_game_that_splits() {
        let col = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/rules/col.toml:3x4");
        let built_in = ["cram:4x5", "domineering:4x5", "clobber:3x4", "clobber:2x5,impartial"];
        let others = ["nogo:1x10", "nogo:3x3", "nogo:2x4,impartial", "amazons:4x4", col];
        for (spec, seed) in built_in.iter().chain(&others).flat_map(|spec| [(spec, 0), (spec, 1)]) {
            let plies = if spec.starts_with("amazons") { 6 } else { seed as usize };
            let (game, text) = prove(spec, seed, plies);
            assert!(check(&game, &text).unwrap() > 0, "{spec}");
        }
    }

    #[test]
    fn no_line_of_a_proof_can_be_turned_round() {
        for spec in ["cram:3x5", "domineering:5x5", "nogo:1x12"] {
            let (game, text) = prove(spec, 0, 0);
            let lines: Vec<&str> = text.lines().collect();
            let pairs = [("wins", "loses"), ("loses", "wins"), ("= *1", "= *2"), ("= 0", "= *1")];
            let pairs = [&pairs[..], &[("value 1", "value -1"), ("value -1", "value 1")]].concat();
            let turned = lines.iter().enumerate().filter_map(|(index, line)| {
                let (old, new) = pairs.iter().find(|pair| line.contains(pair.0))?;
                Some((index, line.replace(old, new)))
            });
            let turned = Vec::from_iter(turned);
            assert!(turned.len() > 5, "{spec}");
            for (index, line) in turned.iter().step_by(turned.len().div_ceil(25)) {
                let mut changed = lines.clone();
                changed[*index] = line;
                assert!(check(&game, &changed.join("\n")).is_err(), "{spec}: {line}");
            }
        }
    }

    #[test]
    fn a_proof_by_sums_is_of_no_use_in_misere() {
        let refusal = check(&crate::open("cram:3x4,misere").unwrap(), &prove("cram:3x4", 0, 0).1);
        assert!(refusal.unwrap_err().to_string().contains("not known to fall apart"));
    }
}
