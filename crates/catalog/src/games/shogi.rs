//! Specs of the shogi family.

use std::path::Path;
use std::sync::Arc;

use plyscope_core::Result;
use plyscope_knowledge::shogi;
use plyscope_shogi::{MAX_MATE_PLIES, Shogi};

use super::{Family, option};
use crate::AnyGame;
use crate::spec::Spec;

/// Hundreds of times the size of the largest built-in variant's file.
pub(super) const MAX_FILE_BYTES: u64 = 1 << 20;
/// A few seconds of searching for a mate.
const MATE_NODES: u64 = 5_000_000;

pub(super) const FAMILIES: &[Family] = &[
    Family {
        name: "chu",
        summary: "Chu Shogi, by lishogi's rules unless a rule set is named.",
        example: "chu:rules=3",
        own_options: &[option("rules=N", "one of Sasaki's rule sets, 1 to 8")],
        open: open_chu,
    },
    Family {
        name: "shogi",
        summary: "Modern shogi, or any variant of the family on up to 12x12 squares.",
        example: "shogi",
        own_options: &[option("variant=FILE", "a variant's TOML file")],
        open: open_shogi,
    },
    Family {
        name: "heian",
        summary: "Heian shogi on 9x9 squares.",
        example: "heian:big-pieces,drops",
        own_options: &[
            option("big-pieces", "add the rook and the bishop"),
            option("drops", "captured pieces may be dropped"),
        ],
        open: |spec| {
            Ok(with_abilities(spec, Shogi::heian(spec.flag("big-pieces"), spec.flag("drops"))))
        },
    },
    Family {
        name: "dobutsu",
        summary: "Dobutsu shogi on 4x3 squares. Take the lion, or bring yours safely to the far rank.",
        example: "dobutsu",
        own_options: &[],
        open: |spec| Ok(with_abilities(spec, Shogi::named(&spec.name)?)),
    },
];

fn open_chu(spec: &Spec) -> Result<AnyGame> {
    let game = match spec.number("rules")? {
        Some(number) => Shogi::chu_rule_set(u32::try_from(number).unwrap_or(u32::MAX))?,
        None => Shogi::chu(),
    };
    Ok(with_abilities(spec, game))
}

fn open_shogi(spec: &Spec) -> Result<AnyGame> {
    match spec.text("variant") {
        Some(file) => open_variant(spec, Path::new(file)),
        None => Ok(with_abilities(spec, Shogi::modern())),
    }
}

pub(super) fn open_variant(spec: &Spec, file: &Path) -> Result<AnyGame> {
    let game = Shogi::from_file(file, |path| spec.read_text(path, MAX_FILE_BYTES))?;
    spec.set_chain();
    Ok(with_abilities(spec, game))
}

fn with_abilities(spec: &Spec, game: Shogi) -> AnyGame {
    if game.rules().try_rule {
        // Earlier revisions played on where the side to move had made its try.
        spec.set_revision(3);
    } else if game.forbids_perpetual_attack() {
        // Revision 1 took a capture that the rules ban for an attack.
        spec.set_revision(2);
    }
    let misere = spec.flag("misere");
    spec.loopy(game.clone()).with_players(shogi::players(&game, misere)).changed(|abilities| {
        if !misere {
            let searched = game.clone();
            abilities.mate = Some(Arc::new(move |position, resources, monitor| {
                let nodes = if monitor.has_time_limit() { u64::MAX } else { MATE_NODES };
                searched.find_mate(position.get(), MAX_MATE_PLIES, nodes, resources.memory, monitor)
            }));
            abilities.learner =
                Some(Arc::new(move |how, monitor| shogi::learn(&game, how, monitor)));
        }
    })
}
