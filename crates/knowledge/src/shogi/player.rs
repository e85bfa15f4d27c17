//! Sasaki's player, as the shogi family's meaning of [`Strategy::Depth`].

use std::sync::Arc;

use plyscope_core::{Error, Game, Player, Result, Score};
use plyscope_play::{
    Agent, Cursor, Decision, Material, PieceValues, Players, Search, Strategy, Turn,
};
use plyscope_shogi::{PLAYER_CHOICES, Position, Searcher, Settings, Shogi};
use rand::Rng;

/// The players of a variant, in normal or in misère play.
pub fn players(game: &Shogi, misere: bool) -> Players {
    let (played, counted) = (game.clone(), game.clone());
    let mut players = Players::default().with(move |strategy| match strategy {
        Strategy::Material(material) => Some(agent(&played, material, misere)),
        _ => None,
    });
    players.usual = Strategy::Guarded(Box::new(Strategy::Depth(1)));
    players.opponent = Strategy::Guarded(Box::new(Strategy::Depth(3)));
    players.in_detail = |strategy| match *strategy {
        Strategy::Depth(depth) => Strategy::Material(Material::new(depth)),
        _ => strategy.clone(),
    };
    players.count_moves = Some(Arc::new(move |line| {
        let counts = counted.move_counts(position(line));
        (counts.paths.into(), counts.safe.into())
    }));
    let of_rules = game.choices().iter().map(|(topic, text)| format!("Rules, {topic}: {text}"));
    let of_player = PLAYER_CHOICES.iter().map(|(topic, text)| format!("Player, {topic}: {text}"));
    players.open_choices = of_rules.chain(of_player.filter(|_| !misere)).collect();
    players
}

fn agent(game: &Shogi, material: &Material, misere: bool) -> Result<Box<dyn Agent>> {
    let settings = settings(game, material)?;
    let values = settings.values.clone();
    let mut searcher = Searcher::new(game, settings)?;
    if misere {
        // Here a capture or a mate only hurts its maker, so quiescence and the mate search would
        // find nothing, and the plain search is the same player.
        let game = game.clone();
        let evaluate = move |line: &dyn Cursor| {
            let worth = |side: Player| -> Score {
                let counts = game.material(position(line), side);
                counts.iter().zip(&values).map(|(count, value)| count * value).sum()
            };
            worth(line.to_move().opponent()) - worth(line.to_move())
        };
        return Ok(Box::new(Search::with_evaluation(material.depth, evaluate)));
    }
    Ok(Box::new(move |turn: Turn<'_>| {
        let choice = searcher.choose(position(turn.line), turn.random.next_u64(), turn.monitor)?;
        let (chosen, nodes) = choice.map(|choice| (choice.best, choice.nodes)).unzip();
        Ok(Decision { chosen, nodes: nodes.unwrap_or(0), ..Decision::default() })
    }))
}

fn position(line: &dyn Cursor) -> &Position {
    line.position().downcast_ref().expect("a variant's players play only that variant")
}

pub(super) fn settings(game: &Shogi, material: &Material) -> Result<Settings> {
    let mut settings = Settings::new(game, material.depth);
    (settings.quiescence, settings.mate_plies) = (material.quiescence, material.mate_plies);
    settings.recaptures = material.recaptures;
    if let Some(values) = &material.values {
        settings.values = by_kind(game, values)?;
    }
    Ok(settings)
}

/// Royals keep the variant's own high value, so values learnt without the prince rule serve with it.
fn by_kind(game: &Shogi, values: &PieceValues) -> Result<Vec<i32>> {
    let (name, kinds) = (game.name(), game.kinds());
    if let Some(piece) = values.pieces().find(|&piece| kinds.iter().all(|k| k.symbol != piece)) {
        return Err(Error::invalid(format!(
            "the values name `{piece}`, which {name} does not have"
        )));
    }
    let value = |kind: &plyscope_shogi::Kind| {
        kind.royal.then_some(kind.value).or(values.get(&kind.symbol)).ok_or_else(|| {
            Error::invalid(format!(
                "the values lack `{}`, the {} of {name}",
                kind.symbol, kind.name
            ))
        })
    };
    kinds.iter().map(value).collect()
}

#[cfg(test)]
mod tests {
    use plyscope_core::{Misere, Monitor};
    use plyscope_play::cursor;

    use super::*;

    fn flat_values(game: &Shogi) -> PieceValues {
        let common = game.kinds().iter().filter(|kind| !kind.royal);
        common.map(|kind| (kind.symbol.clone(), 300)).collect()
    }

    #[test]
    fn values_learnt_without_the_prince_rule_serve_with_the_royals_raised() {
        let [without, with] = [4, 8].map(|set| Shogi::chu_rule_set(set).unwrap());
        let prince = with.kinds().iter().position(|kind| kind.symbol == "+E").unwrap();
        assert_eq!(by_kind(&without, &flat_values(&without)).unwrap()[prince], 300);
        assert!(by_kind(&with, &flat_values(&without)).unwrap()[prince] >= 10_000);
    }

    #[test]
    fn values_of_another_variant_are_refused_by_piece() {
        let (heian, modern) = (Shogi::heian(false, false), Shogi::modern());
        let refusal = |game, values| by_kind(game, &flat_values(values)).unwrap_err().to_string();
        assert!(refusal(&modern, &heian).contains("lack `B`"));
        assert!(refusal(&heian, &modern).contains("name `+B`"));
    }

    #[test]
    fn the_player_takes_a_free_piece_and_in_misere_leaves_it() {
        let game = Shogi::heian(false, false);
        let start = game.parse_position("4k4/9/9/9/4g4/4P4/9/9/4K4 b - 1").unwrap();
        for (misere, seed) in
            [false, true].into_iter().flat_map(|misere| (0..8).map(move |seed| (misere, seed)))
        {
            let mut line = match misere {
                true => cursor(&Misere(game.clone()), start.clone(), &[]),
                false => cursor(&game, start.clone(), &[]),
            };
            let (players, monitor) = (players(&game, misere), Monitor::default());
            let chosen = players.choose_move(&mut *line, &Strategy::Depth(1), seed, &monitor);
            assert_eq!(line.move_name(chosen.unwrap()) == "5f5e", !misere);
        }
    }
}
