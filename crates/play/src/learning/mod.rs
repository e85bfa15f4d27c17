//! An evaluation of any game's positions, learnt from self-play, and its file.

mod network;
#[cfg(test)]
mod tests;
mod training;

use std::path::Path;
use std::sync::Arc;

use plyscope_core::{Error, Player, Result, Score};
use serde::{Deserialize, Serialize};
use serde_json::json;

pub(crate) use self::network::Accumulator;
use self::network::{HIDDEN, INPUTS, Layer, Network, Row};
pub use self::training::{Stretch, Training};
use crate::Cursor;
use crate::agents::SEATS;

const FORMAT: &str = "plyscope-evaluation";
const VERSION: u32 = 2;
const MAX_BYTES: u64 = 32 << 20;
/// The first of the features that say who is to move. Those of the running score lie below it.
const MOVERS: usize = INPUTS - SEATS;
/// A greater lead in the running score looks like this one.
const MOST_LEAD: Score = 32;

/// What a position is worth in one game, as self-play has taught it. Clones share the weights.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Evaluation {
    game: String,
    games: u64,
    network: Arc<Network>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    format: String,
    version: u32,
    game: String,
    games: u64,
    outputs: Vec<Vec<f32>>,
    inputs: Vec<(usize, Vec<f32>)>,
}

impl From<Evaluation> for Stored {
    fn from(Evaluation { game, games, network }: Evaluation) -> Self {
        let met = network.inputs.iter().enumerate().filter(|(_, row)| **row != Row::ZERO);
        Self {
            format: FORMAT.into(),
            version: VERSION,
            game,
            games,
            outputs: network.outputs.iter().map(|row| row.0.to_vec()).collect(),
            inputs: met.map(|(feature, row)| (feature, row.0.to_vec())).collect(),
        }
    }
}

impl TryFrom<Stored> for Evaluation {
    type Error = String;

    fn try_from(stored: Stored) -> std::result::Result<Self, String> {
        let layer = |mut weights: Vec<f32>| {
            if stored.version == 1 {
                weights.extend([0.0; HIDDEN / 2]);
            }
            let layer = Layer::try_from(weights).ok();
            (layer.filter(|layer| layer.iter().all(|weight| weight.abs() < 1e6)))
                .map(Row)
                .ok_or_else(|| format!("a row must be {HIDDEN} weights, each under a million"))
        };
        let mut inputs = vec![Row::ZERO; INPUTS];
        for (feature, row) in stored.inputs {
            *inputs.get_mut(feature).ok_or("a feature's number is too great")? = layer(row)?;
        }
        if stored.version == 1 {
            // It had one feature for all movers, the last, with those of the running score below it.
            let (any_mover, scores) = (inputs[INPUTS - 1], 2 * MOST_LEAD as usize + 1);
            inputs.copy_within(INPUTS - 1 - scores..INPUTS - 1, MOVERS - scores);
            inputs[MOVERS..].fill(any_mover);
        }
        let outputs =
            stored.outputs.into_iter().map(layer).collect::<std::result::Result<_, _>>()?;
        Ok(Self {
            game: stored.game,
            games: stored.games,
            network: Network { inputs, outputs }.into(),
        })
    }
}

impl std::fmt::Debug for Evaluation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Evaluation({}, {} games)", self.game, self.games)
    }
}

impl Evaluation {
    /// Reads what [`to_text`](Self::to_text) wrote.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&plyscope_store::read_text(path, MAX_BYTES)?)
            .map_err(|error| error.at(path.display()))
    }

    fn parse(text: &str) -> Result<Self> {
        let json: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
        if json["format"] != FORMAT {
            return Err(Error::invalid("this is not an evaluation, as `plyscope learn` writes"));
        } else if !(1..=VERSION).any(|version| json["version"] == version) {
            let version = &json["version"];
            return Err(Error::invalid(format!(
                "this release reads up to version {VERSION}, not {version}"
            )));
        }
        serde_json::from_value(json).map_err(|cause| Error::invalid(cause.to_string()))
    }

    /// The text of its file.
    pub fn to_text(&self) -> String {
        serde_json::to_string(self).expect("every key is a number or text") + "\n"
    }

    /// How many games it was learnt from.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Hexadecimal digits that tell it from others.
    pub(crate) fn digest(&self) -> String {
        plyscope_store::digest(&json!(self))[..16].into()
    }

    /// Refuses a game other than its own.
    pub(crate) fn check_game(&self, line: &dyn Cursor) -> Result<()> {
        let (name, outputs) = (line.game_name(), Network::outputs_for(line.players()));
        if name != self.game || outputs != self.network.outputs.len() {
            return Err(Error::invalid(format!("the evaluation is for {}, not {name}", self.game)));
        }
        Ok(())
    }

    /// The player's likely share of the win, in a position that is not final.
    pub(crate) fn share(
        &self,
        line: &dyn Cursor,
        player: Player,
        accumulator: &mut Accumulator,
    ) -> f32 {
        share(&self.network, line, player, accumulator)
    }
}

/// Appends the game's own features, one for the running score, and one for the player to move.
fn features_of(line: &dyn Cursor, features: &mut Vec<u32>) {
    line.features(features);
    let below = |lead: Score| (MOST_LEAD + 1 + lead.clamp(-MOST_LEAD, MOST_LEAD)) as usize;
    features.extend(line.standing().map(|lead| (MOVERS - below(lead)) as u32));
    features.push((MOVERS + line.to_move().index()) as u32);
}

fn share(
    network: &Network,
    line: &dyn Cursor,
    player: Player,
    accumulator: &mut Accumulator,
) -> f32 {
    accumulator.features.clear();
    features_of(line, &mut accumulator.features);
    let players = line.players();
    network.share(accumulator, (player.index() + players - line.to_move().index()) % players)
}
