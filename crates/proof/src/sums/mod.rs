//! Proofs by sums, for games whose moves are [local](plyscope_core::local).
//!
//! A proof is a list of claims, each about one region or one sum, and each resting on the moves and
//! on the claims above it. The checker finds regions (`rules`), their images (`images`) and the
//! arithmetic of games (`values`) in plain ways of its own, and takes none of them from a search.
//! `ledger` checks the claims, `text` reads and writes them, and `write` finds them.

mod images;
mod ledger;
mod rules;
#[cfg(test)]
mod tests;
mod text;
mod values;
mod write;

use std::collections::BTreeSet;

use plyscope_core::conformance::random_line_from;
use plyscope_core::local::{Description, Facts};
use plyscope_core::{Error, Event, Game, Monitor, Player, Result, stack};

use self::ledger::{Ledger, Sum};
use self::rules::{Region, Rules};
use self::values::Value;
pub use self::write::{Oracle, prove_by_sums};
use crate::Proof;

/// The random games along which the local moves are compared with the game's own.
const COMPARED_GAMES: u64 = 20;

impl Proof<'_> {
    /// Checks a proof [by sums](Self::is_by_sums), and returns the number of its claims. `local` is the
    /// game's moves written out, and `facts` says what is true of a position.
    ///
    /// # Errors
    /// [`Error::Invalid`] says why the proof does not hold.
    pub fn check_sums<G: Game>(
        &self,
        game: &G,
        inputs: Option<&str>,
        local: &Description,
        facts: &(dyn Fn(&G::Position) -> Facts + Sync),
        monitor: &Monitor,
    ) -> Result<usize> {
        self.check_inputs(inputs)?;
        let (root, rules) = (self.claim().root(game)?, Rules::new(local)?);
        for seed in 0..COMPARED_GAMES {
            monitor.check()?;
            for position in random_line_from(game, root.clone(), seed, usize::MAX).positions() {
                let after = |legal| facts(&game.play(position, legal));
                let own: Vec<Facts> = game.legal_moves(position).into_iter().map(after).collect();
                compare_moves(&rules, &facts(position), game.to_move(position), &own)?;
            }
        }
        self.check_claims(local, &facts(&root), game.to_move(&root), monitor)
    }

    fn check_claims(
        &self,
        local: &Description,
        root: &Facts,
        mover: Player,
        monitor: &Monitor,
    ) -> Result<usize> {
        let (lines, value) = (self.sums.as_deref().unwrap_or_default(), self.claim().value);
        stack::with_room(&|| {
            let (mut ledger, mut reader) = (Ledger::new(local, monitor)?, text::Reader::new(local));
            for (index, &(number, line)) in lines.iter().enumerate() {
                if index % 256 == 0 {
                    monitor.check()?;
                    monitor.report(Event::Progress(index as u64, lines.len() as u64));
                }
                let read = reader.read(line, &mut ledger.values);
                match read.and_then(|claim| claim.map_or(Ok(()), |claim| ledger.enter(claim))) {
                    Err(fault @ Error::Invalid(_)) => {
                        return Err(fault.at(format_args!("line {number}")));
                    }
                    other => other?,
                }
            }
            let regions = ledger.parts(&ledger.rules.region(root));
            match ledger.wins(&Sum { regions, rest: Value::ZERO }, mover)? {
                Some(wins) if value == if wins { 1 } else { -1 } => Ok(lines.len()),
                Some(_) => Err(Error::invalid(format!("the claims show that {value} is wrong"))),
                None => Err(Error::invalid("no claim says who wins the position itself")),
            }
        })
    }
}

/// Whether the local moves lead to the same facts as the game's `own`.
fn compare_moves(rules: &Rules, before: &Facts, mover: Player, own: &[Facts]) -> Result<()> {
    let own: BTreeSet<Region> = own.iter().map(|facts| rules.region(facts)).collect();
    // A finished game need not have any facts.
    let as_own = |region: Region| match own.contains(&region) || rules.has_moves(&region) {
        true => region,
        false => Region::new(),
    };
    if own == rules.options(&rules.region(before), mover).into_iter().map(as_own).collect() {
        return Ok(());
    }
    Err(Error::invalid("the moves as they are written out are not those of the game"))
}
