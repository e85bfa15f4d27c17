//! The family as a [`Game`].

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use plyscope_core::view::{MoveView, View};
use plyscope_core::{Error, Game, Move, Player, Result, Score};

use crate::board::{Action, Position, Side};
use crate::movegen::each;
use crate::variant::{Definition, Variant};
use crate::{Kind, MoveCounts, Rules};

/// A game of the shogi family. Positions are written in SFEN, and moves in USI.
///
/// ```
/// use plyscope_core::Game;
/// use plyscope_shogi::Shogi;
///
/// let chu = Shogi::chu();
/// assert_eq!(chu.count_sequences(&chu.start(), 2), 1296);
/// ```
#[derive(Clone)]
pub struct Shogi(pub(crate) Arc<Variant>);

impl Shogi {
    /// Chu Shogi as lishogi plays it.
    pub fn chu() -> Self {
        Self::built_in("chu")
    }

    /// Chu Shogi under one of Sasaki's rule sets, 1 to 8.
    pub fn chu_rule_set(number: u32) -> Result<Self> {
        if !(1..=8).contains(&number) {
            return Err(Error::invalid(format!("the rule sets are 1 to 8, not {number}")));
        }
        Ok(Self::built_in(&format!("chu:rules={number}")))
    }

    /// Modern shogi.
    pub fn modern() -> Self {
        Self::built_in("shogi")
    }

    /// Heian shogi on 9 x 9 squares, with or without the rook and bishop, and drops.
    pub fn heian(big_pieces: bool, drops: bool) -> Self {
        Self::built_in(match (big_pieces, drops) {
            (false, false) => "heian",
            (true, false) => "heian:big-pieces",
            (false, true) => "heian:drops",
            (true, true) => "heian:big-pieces,drops",
        })
    }

    /// The variant in a TOML file. `read` gives the text of that file and of those that it
    /// inherits from, whose paths it states from its own folder.
    pub fn from_file(path: &Path, mut read: impl FnMut(&Path) -> Result<String>) -> Result<Self> {
        let mut definition = Definition::from_file(path, &mut read)?;
        let quote = if path.to_string_lossy().contains(',') { "\"" } else { "" };
        definition.spec = format!("shogi:variant={quote}{}{quote}", path.display());
        Self::compile(definition).map_err(|error| error.at(path.display()))
    }

    /// The built-in variant with this game spec, such as `heian:drops`.
    pub fn named(spec: &str) -> Result<Self> {
        Definition::built_in(spec).and_then(Self::compile)
    }

    pub(crate) fn built_in(spec: &str) -> Self {
        Self::named(spec).expect("built-in variants are tested")
    }

    fn compile(definition: Definition) -> Result<Self> {
        Ok(Self(Arc::new(Variant::compile(definition)?)))
    }

    /// The switches for the special rules.
    pub fn rules(&self) -> Rules {
        self.0.rules
    }

    /// The same board, pieces and name under other rules. [`choices`](Self::choices) then names
    /// each switch that was changed.
    pub fn with_rules(&self, rules: Rules) -> Result<Self> {
        Self::compile(self.0.definition.with_rules(rules)?)
    }

    /// What was chosen where the variant's sources are silent: a topic and a sentence for each.
    pub fn choices(&self) -> &[(String, String)] {
        &self.0.choices
    }

    /// The kinds of piece: the unpromoted by letter, then the promoted. Lists of values and of
    /// material follow this order.
    pub fn kinds(&self) -> &[Kind] {
        &self.0.kinds
    }

    /// The fixed value of each kind.
    pub fn default_values(&self) -> Vec<i32> {
        self.kinds().iter().map(|kind| kind.value).collect()
    }

    /// How many of each kind `player` has, on the board and in hand.
    pub fn material(&self, position: &Position, player: Player) -> Vec<i32> {
        self.0.material(position, if player == Player::FIRST { Side::Sente } else { Side::Gote })
    }

    /// Whether a player loses who repeats a position by attacking with every move.
    pub fn forbids_perpetual_attack(&self) -> bool {
        self.0.rules.repetition == crate::rules::Repetition::AttackerLoses
    }

    /// The number of moves, by each convention.
    pub fn move_counts(&self, position: &Position) -> MoveCounts {
        self.0.move_counts(position)
    }
}

impl Variant {
    fn visit_moves(&self, position: &Position, mut visit: impl FnMut(Move)) {
        let _ = self.visit_legal(position, &mut each(|action| visit(action.public())));
    }
}

impl fmt::Debug for Shogi {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Shogi").field(&self.0.definition.spec).finish()
    }
}

impl Game for Shogi {
    type Position = Position;

    fn name(&self) -> String {
        self.0.definition.spec.clone()
    }

    fn start(&self) -> Position {
        self.0.start.clone()
    }

    fn to_move(&self, position: &Position) -> Player {
        position.side.player()
    }

    fn moves(&self, position: &Position, visit: impl FnMut(Move)) {
        if self.0.ending_by_material(position).is_none() {
            self.0.visit_moves(position, visit);
        }
    }

    fn play(&self, position: &Position, legal: Move) -> Position {
        position.after(&self.0, Action(legal.0))
    }

    fn score(&self, position: &Position) -> Option<Score> {
        self.0.ending(position).map(|(score, _)| score)
    }

    fn move_name(&self, _position: &Position, legal: Move) -> String {
        self.0.action_name(Action(legal.0))
    }

    fn parse_move(&self, position: &Position, text: &str) -> Result<Move> {
        let text = text.trim();
        if self.score(position).is_some() {
            return Err(Error::invalid(format!("`{text}` is played after the game is over")));
        }
        let found = self.0.find_action(position, text);
        found.map(Action::public).ok_or_else(|| self.0.refusal(position, text))
    }

    fn position_text(&self, position: &Position) -> Option<String> {
        Some(self.0.write_sfen(position))
    }

    fn parse_position(&self, text: &str) -> Result<Position> {
        if text.trim().eq_ignore_ascii_case("startpos") {
            return Ok(self.start());
        }
        self.0.read_sfen(text, None).map_err(|error| error.at("SFEN"))
    }

    fn view(&self, position: &Position) -> View {
        self.0.view(position)
    }

    fn move_place(&self, _position: &Position, legal: Move) -> Option<usize> {
        Some(self.0.place(Action(legal.0).to()))
    }

    fn move_view(&self, position: &Position, legal: Move) -> MoveView {
        self.0.move_view(position, Action(legal.0))
    }

    fn standing(&self, position: &Position) -> Option<Score> {
        Some(self.0.balance(position, |kind| self.0.kinds[kind].value))
    }

    fn ending(&self, position: &Position) -> &'static str {
        // Only its history can end a game whose position does not.
        self.0.ending(position).map_or("repetition", |(_, reason)| reason)
    }

    fn rules_applied(&self, position: &Position, legal: Move, mut visit: impl FnMut(&'static str)) {
        self.0.rules_applied(position, Action(legal.0), &mut visit);
    }

    fn adjudicate(&self, positions: &[Position], moves: &[Move]) -> Option<Score> {
        self.0.repetition(positions, moves)
    }

    fn repetition_key(&self, position: &Position) -> Option<u64> {
        position.repetition_key()
    }

    fn perft_moves(&self, position: &Position, visit: impl FnMut(Move)) {
        if !self.0.has_made_try(position, position.side.other()) {
            self.0.visit_moves(position, visit);
        }
    }

    fn count_sequences(&self, position: &Position, depth: u32) -> u64 {
        self.0.count_sequences(position, depth)
    }
}
