//! Refuses rules that sample games show to grow out of bounds.

use plyscope_core::{Error, Game, Random, Result};

use super::Rulebook;
use crate::program::Word;

const GAMES: u64 = 2;
const PLIES: usize = 600;
/// The sample stops after listing about this many moves, so that opening a game stays quick.
const MOVES: usize = 300_000;

impl<B: Word> Rulebook<B> {
    pub(super) fn check_limits(&self) -> Result<()> {
        let names = &self.0.model.parsed.names;
        if self.0.counters == 0 && !self.0.program.may_pass_limits() {
            return Ok(());
        }
        let mut listed = 0;
        for seed in 0..GAMES {
            let (mut position, mut random) = (self.start(), Random::new(seed));
            for ply in 0..PLIES {
                if self.0.program.check_limits(&position, "").is_err() {
                    let text = self.position_text(&position).unwrap_or_default();
                    let name = format!("`{text}`, at ply {} of a sample game,", ply + 1);
                    return self.0.program.check_limits(&position, &name);
                }
                let moves = self.legal_moves(&position);
                listed += moves.len();
                if moves.is_empty() || listed > MOVES {
                    break;
                }
                let before = position;
                position = self.play(&position, moves[random.below(moves.len())]);
                for (index, (name, _)) in
                    names.counters.iter().enumerate().skip(names.has_pits.into())
                {
                    let most = |position: &super::Position<B>| {
                        let bytes =
                            (0..names.players).map(|holder| names.counter_byte(index, holder));
                        bytes.fold(0, |most, byte| position.counters.as_flattened()[byte].max(most))
                    };
                    if most(&position) == u8::MAX && most(&before) < u8::MAX {
                        return Err(Error::limit(format!(
                            "in a sample game the counter `{name}` grows to its limit of 255; end the game sooner"
                        )));
                    }
                }
            }
        }
        Ok(())
    }
}
