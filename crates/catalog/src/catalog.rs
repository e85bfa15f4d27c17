//! The families of games that specs can name.

use plyscope_core::{Error, Result};
use plyscope_store::{Inputs, Provenance};

use crate::spec::{SIZE, Spec};
use crate::{AnyGame, games};

/// The games that specs can name. By default they are the built-in ones.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    added: Vec<Family>,
}

/// A name that a spec can begin with.
#[derive(Clone, Copy, Debug)]
pub struct Family {
    /// The name, in lower case with hyphens.
    pub name: &'static str,
    /// The game, its value and its limits, in a sentence or two.
    pub summary: &'static str,
    /// A spec that opens.
    pub example: &'static str,
    /// What may follow the name, besides what every game takes.
    pub own_options: &'static [GameOption],
    /// Makes the game, and ends in [`Spec::solvable`] or one of its like.
    pub open: fn(&Spec) -> Result<AnyGame>,
}

/// Something that may follow a family's name.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GameOption {
    /// How it is written: a size in capitals (`ROWSxCOLUMNS`), `flag` or `key=VALUE`.
    pub syntax: &'static str,
    /// What it does.
    pub help: &'static str,
}

/// An option of a [`Family`].
pub const fn option(syntax: &'static str, help: &'static str) -> GameOption {
    GameOption { syntax, help }
}

const MISERE: GameOption = option("misere", "every score is negated");
const SWAP: GameOption =
    option("swap", "O may answer the first turn with `swap`, and the players change sides");

impl GameOption {
    /// The key of the spec's item, and whether it has a value.
    fn form(&self) -> (&'static str, bool) {
        match self.syntax.split_once('=') {
            Some((key, _)) => (key, true),
            None if self.syntax.starts_with(char::is_uppercase) => (SIZE, true),
            None => (self.syntax, false),
        }
    }
}

impl Family {
    /// What may follow the name.
    pub fn options(&self) -> impl Iterator<Item = GameOption> {
        let own = self.own_options.iter().copied();
        let has_swap = own.clone().any(|option| option.syntax == SWAP.syntax);
        own.chain([MISERE]).chain((!has_swap).then_some(SWAP))
    }

    pub(crate) fn check_options(&self, spec: &Spec) -> Result<()> {
        for item in &spec.items {
            let has_value = item.value.as_ref().is_some_and(|value| !value.is_empty());
            match self.options().find(|option| option.form().0 == item.key) {
                Some(option) if option.form().1 == has_value => {}
                Some(option) => {
                    return Err(Error::invalid(format!(
                        "`{}` is written {}",
                        item.key, option.syntax
                    )));
                }
                None => {
                    let valid: Vec<&str> = self.options().map(|option| option.syntax).collect();
                    let (name, key, valid) = (self.name, &item.key, valid.join(", "));
                    return Err(Error::invalid(format!(
                        "{name} has no option `{key}`; its options are {valid}"
                    )));
                }
            }
        }
        Ok(())
    }
}

impl Catalog {
    /// Adds a family, which hides any other of its name.
    #[must_use]
    pub fn with(mut self, family: Family) -> Self {
        self.added.retain(|earlier| earlier.name != family.name);
        self.added.push(family);
        self
    }

    /// Every family, the added ones first.
    pub fn families(&self) -> impl Iterator<Item = &Family> {
        let built_in = games::built_in().filter(|family| !self.is_added(family.name));
        self.added.iter().chain(built_in.map(|family| family as &Family))
    }

    /// Opens the game that `spec` names. An unknown name or option gets the list of valid ones.
    pub fn open(&self, spec: &str) -> Result<AnyGame> {
        self.open_from(spec, None)
    }

    /// As [`open`](Self::open), with these files in place of the disk.
    pub fn open_with_inputs(&self, spec: &str, inputs: &Inputs) -> Result<AnyGame> {
        self.open_from(spec, Some(inputs))
    }

    fn is_added(&self, name: &str) -> bool {
        self.added.iter().any(|family| family.name == name)
    }

    fn family_of(&self, spec: &Spec) -> Result<&Family> {
        if spec.is_file {
            return Ok(&games::rulebook::FILE);
        }
        let family = self.families().find(|family| family.name == spec.name).ok_or_else(|| {
            let names: Vec<&str> = self.families().map(|family| family.name).collect();
            Error::invalid(format!(
                "unknown game; the games are {}, or FILE.toml",
                names.join(", ")
            ))
        })?;
        family.check_options(spec).map(|()| family)
    }

    fn open_from(&self, text: &str, kept: Option<&Inputs>) -> Result<AnyGame> {
        let attempt = || {
            let mut spec = Spec::parse(text)?;
            spec.kept = kept.cloned();
            let family = self.family_of(&spec)?;
            let mut game = (family.open)(&spec)?;
            if spec.flag("swap") && !spec.opening.borrow().took_swap {
                game = game.with_swap()?;
            }
            if spec.is_file {
                spec.set_chain();
            }
            let (is_misere, opening) = (spec.flag("misere"), spec.opening.into_inner());
            if is_misere && !opening.took_misere {
                return Err(Error::invalid("this game's family does not apply `misere`"));
            }
            let first = (!self.is_added(family.name)).then_some(1);
            let needs_roles = opening.order.len() > 1 && !opening.texts_tell_roles;
            let provenance = Provenance {
                inputs: opening.inputs,
                roles: if needs_roles { opening.order } else { Vec::new() },
                revision: opening.revision.or(first),
                instance: None,
            };
            Ok(game.with_provenance(provenance).changed(|abilities| {
                (abilities.spec, abilities.notes) = (Some(text.into()), opening.notes);
            }))
        };
        attempt().map_err(|error| error.at(format!("`{}`", text.trim())))
    }
}

/// Opens the built-in game that `spec` names.
pub fn open(spec: &str) -> Result<AnyGame> {
    Catalog::default().open(spec)
}

#[cfg(test)]
mod tests {
    use plyscope_core::{Game, conformance};

    use super::*;

    #[test]
    fn every_family_conforms_and_reopens_by_its_name() {
        for family in games::built_in() {
            let separator = if family.example.contains(':') { ',' } else { ':' };
            for spec in [family.example.into(), format!("{}{separator}misere", family.example)] {
                let game = open(&spec).unwrap();
                conformance::check(&game, 3).unwrap();
                assert_eq!(open(&game.name()).unwrap().name(), game.name());
            }
        }
    }
}
