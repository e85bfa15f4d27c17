//! The swap rule (or pie rule) as one wrapper over any game of two players.

use crate::loopy::{Acquittal, Bitboards, Ranking};
use crate::view::{MoveView, View};
use crate::{Error, Game, Loopy, Monitor, Move, Player, Random, Result, Score, Solvable};

/// The wrapped game, in which the second player may answer the first player's whole first turn by
/// the move `swap`. The board stays as it is and the two change sides, so the player who opened
/// moves next. Players keep their numbers: the first is always the one who opened.
#[derive(Clone, Debug)]
pub struct Swap<G>(G);

/// A position of the wrapped game, and how far the swap rule has got.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SwapPosition<P> {
    /// The position of the wrapped game.
    pub inner: P,
    /// Whether sides may be, or have been, changed.
    pub stage: SwapStage,
}

/// How far the swap rule has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SwapStage {
    /// The first turn is not over. It may have several moves, as in Kalah.
    Opening,
    /// The player to move may swap, unless the game is over.
    Offered,
    /// The players kept their sides.
    Kept,
    /// The players changed sides.
    Swapped,
}

/// What follows the wrapped game's text of a position, where that does not imply the stage.
const STAGE_WORDS: [(SwapStage, &str); 4] = [
    (SwapStage::Opening, "opening"),
    (SwapStage::Offered, "may-swap"),
    (SwapStage::Kept, "kept"),
    (SwapStage::Swapped, "swapped"),
];

impl<P> SwapPosition<P> {
    /// Whether the rest of the game is the wrapped one, with the same value for the player to move.
    pub fn is_settled(&self) -> bool {
        matches!(self.stage, SwapStage::Kept | SwapStage::Swapped)
    }

    /// The side that a player has in the wrapped game, or the player who has a side.
    pub fn side(&self, player: Player) -> Player {
        if self.stage == SwapStage::Swapped { player.opponent() } else { player }
    }
}

impl<G: Game> Swap<G> {
    /// Adds the rule to `game`, which must have two players.
    pub fn new(game: G) -> Result<Self> {
        match game.players() {
            2 => Ok(Self(game)),
            players => Err(Error::invalid(format!("swap is for two players, not {players}"))),
        }
    }

    /// The game without the rule.
    pub fn inner(&self) -> &G {
        &self.0
    }

    /// The move that swaps, if it is legal. Its code is the greatest that no other move has.
    pub fn swap_move(&self, position: &SwapPosition<G::Position>) -> Option<Move> {
        let may_swap = position.stage == SwapStage::Offered && self.score(position).is_none();
        let taken = may_swap.then(|| self.0.legal_moves(&position.inner))?;
        (0..=u32::MAX).rev().map(Move).find(|code| !taken.contains(code))
    }

    /// `legal` as a move of the wrapped game, unless it swaps.
    fn inner_move(&self, position: &SwapPosition<G::Position>, legal: Move) -> Option<Move> {
        (self.swap_move(position) != Some(legal)).then_some(legal)
    }

    fn implied_stage(&self, inner: &G::Position) -> SwapStage {
        if *inner == self.0.start() { SwapStage::Opening } else { SwapStage::Kept }
    }
}

impl<G: Game> Game for Swap<G> {
    type Position = SwapPosition<G::Position>;

    fn name(&self) -> String {
        crate::notation::with_option(self.0.name(), "swap")
    }

    fn start(&self) -> Self::Position {
        SwapPosition { inner: self.0.start(), stage: SwapStage::Opening }
    }

    fn to_move(&self, position: &Self::Position) -> Player {
        position.side(self.0.to_move(&position.inner))
    }

    fn moves(&self, position: &Self::Position, mut visit: impl FnMut(Move)) {
        self.0.moves(&position.inner, &mut visit);
        self.swap_move(position).into_iter().for_each(visit);
    }

    fn play(&self, position: &Self::Position, legal: Move) -> Self::Position {
        let Some(legal) = self.inner_move(position, legal) else {
            return SwapPosition { inner: position.inner.clone(), stage: SwapStage::Swapped };
        };
        let inner = self.0.play(&position.inner, legal);
        let stage = match position.stage {
            SwapStage::Opening if self.0.to_move(&inner) != self.to_move(position) => {
                SwapStage::Offered
            }
            SwapStage::Offered => SwapStage::Kept,
            stage => stage,
        };
        SwapPosition { inner, stage }
    }

    fn score(&self, position: &Self::Position) -> Option<Score> {
        self.0.score(&position.inner)
    }

    fn move_name(&self, position: &Self::Position, legal: Move) -> String {
        let name = |legal| self.0.move_name(&position.inner, legal);
        self.inner_move(position, legal).map(name).unwrap_or_else(|| {
            // A user's graph may have a vertex of that name.
            let mut names = self.0.legal_moves(&position.inner).into_iter().map(name);
            let is_taken = names.any(|name| name.eq_ignore_ascii_case("swap"));
            if is_taken { "swap-sides" } else { "swap" }.into()
        })
    }

    fn max_score(&self) -> Score {
        self.0.max_score()
    }

    fn parse_move(&self, position: &Self::Position, text: &str) -> Result<Move> {
        let is_named =
            |&swap: &Move| self.move_name(position, swap).eq_ignore_ascii_case(text.trim());
        let swap = self.swap_move(position).filter(is_named);
        swap.map_or_else(|| self.0.parse_move(&position.inner, text), Ok)
    }

    fn position_text(&self, position: &Self::Position) -> Option<String> {
        let text = self.0.position_text(&position.inner)?;
        if position.stage == self.implied_stage(&position.inner) {
            return Some(text);
        }
        let (_, word) = STAGE_WORDS.iter().find(|(stage, _)| *stage == position.stage)?;
        Some(format!("{text} {word}"))
    }

    fn parse_position(&self, text: &str) -> Result<Self::Position> {
        let (rest, last) = text.trim_end().rsplit_once(char::is_whitespace).unwrap_or_default();
        let named = STAGE_WORDS.iter().find(|(_, word)| word.eq_ignore_ascii_case(last));
        let inner = self.0.parse_position(if named.is_some() { rest } else { text })?;
        let stage = named.map_or_else(|| self.implied_stage(&inner), |&(stage, _)| stage);
        Ok(SwapPosition { inner, stage })
    }

    fn view(&self, position: &Self::Position) -> View {
        let mut view = self.0.view(&position.inner);
        view.is_swapped = position.stage == SwapStage::Swapped;
        if view.is_swapped {
            let [first, second] = [Player::FIRST, Player::SECOND].map(|side| view.side_name(side));
            view.notes.push(format!(
                "Swapped: player {first} now plays the side shown as {second}, and player {second} \
                 the side shown as {first}"
            ));
        }
        view
    }

    fn move_place(&self, position: &Self::Position, legal: Move) -> Option<usize> {
        self.0.move_place(&position.inner, self.inner_move(position, legal)?)
    }

    fn move_view(&self, position: &Self::Position, legal: Move) -> MoveView {
        match self.inner_move(position, legal) {
            Some(legal) => self.0.move_view(&position.inner, legal),
            None => MoveView { remark: Some("changes sides".into()), ..MoveView::default() },
        }
    }

    fn canonical(&self, position: &Self::Position) -> Self::Position {
        SwapPosition { inner: self.0.canonical(&position.inner), stage: position.stage }
    }

    fn standing(&self, position: &Self::Position) -> Option<Score> {
        self.0.standing(&position.inner)
    }

    fn surplus(&self, position: &Self::Position) -> Option<Score> {
        self.0.surplus(&position.inner)
    }

    fn features(&self, position: &Self::Position, mut visit: impl FnMut(u32)) {
        self.0.features(&position.inner, &mut visit);
        if !position.is_settled() {
            visit(8000 + u32::from(position.stage == SwapStage::Offered));
        }
    }

    fn tally_names(&self) -> Vec<&'static str> {
        [self.0.tally_names(), vec!["swap"]].concat()
    }

    fn ending(&self, position: &Self::Position) -> &'static str {
        self.0.ending(&position.inner)
    }

    fn rules_applied(
        &self,
        position: &Self::Position,
        legal: Move,
        mut visit: impl FnMut(&'static str),
    ) {
        match self.inner_move(position, legal) {
            Some(legal) => self.0.rules_applied(&position.inner, legal, visit),
            None => visit("swap"),
        }
    }

    /// The wrapped game judges its own history, in which the swap is no move.
    fn adjudicate(&self, positions: &[Self::Position], moves: &[Move]) -> Option<Score> {
        let played = positions.iter().zip(moves);
        let (mut inner, moves): (Vec<_>, Vec<_>) = played
            .filter_map(|(from, &legal)| Some((from.inner.clone(), self.inner_move(from, legal)?)))
            .unzip();
        inner.push(positions.last()?.inner.clone());
        self.0.adjudicate(&inner, &moves)
    }

    fn repetition_key(&self, position: &Self::Position) -> Option<u64> {
        self.0.repetition_key(&position.inner)
    }

    fn prepare(&self, monitor: &Monitor) -> Result<()> {
        self.0.prepare(monitor)
    }

    fn heap_bytes(&self, position: &Self::Position) -> usize {
        self.0.heap_bytes(&position.inner)
    }

    fn perft_moves(&self, position: &Self::Position, mut visit: impl FnMut(Move)) {
        self.0.perft_moves(&position.inner, &mut visit);
        self.swap_move(position).into_iter().for_each(visit);
    }

    fn count_sequences(&self, position: &Self::Position, depth: u32) -> u64 {
        if depth == 0 || position.is_settled() {
            return self.0.count_sequences(&position.inner, depth);
        }
        let mut moves = Vec::new();
        self.perft_moves(position, |legal| moves.push(legal));
        moves
            .into_iter()
            .map(|legal| self.count_sequences(&self.play(position, legal), depth - 1))
            .sum()
    }

    fn playout(
        &self,
        position: &Self::Position,
        limit: usize,
        random: &mut Random,
    ) -> (Self::Position, usize) {
        let (position, opening) =
            random.play_until(self, position, limit, SwapPosition::is_settled);
        if !position.is_settled() {
            return (position, opening);
        }
        let (inner, plies) = self.0.playout(&position.inner, limit - opening, random);
        (SwapPosition { inner, ..position }, opening + plies)
    }
}

impl<G: Solvable> Solvable for Swap<G> {
    type Key = G::Key;

    fn key(&self, position: &Self::Position) -> Option<G::Key> {
        self.0.key(&position.inner).filter(|_| position.is_settled())
    }
}

impl<G: Loopy> Loopy for Swap<G> {
    fn pack(&self, position: &Self::Position, key: &mut Vec<u64>) {
        key.push(if position.is_settled() { 0 } else { 1 + position.stage as u64 });
        self.0.pack(&position.inner, key);
    }

    fn assumption(&self) -> Option<&'static str> {
        self.0.assumption()
    }

    fn acquits(&self, position: &Self::Position, legal: Move) -> Acquittal {
        // No cycle passes through a position that is not settled.
        match position.is_settled() {
            true => self.0.acquits(&position.inner, legal),
            false => Acquittal::default(),
        }
    }

    fn repetition_score(&self, position: &Self::Position) -> Option<Score> {
        self.0.repetition_score(&position.inner)
    }

    fn bitboards(&self) -> Option<Bitboards<Self::Position>> {
        let inner = self.0.bitboards()?;
        Some(inner.through(|position| position.is_settled().then_some(&position.inner)))
    }

    fn wins_at_once(&self, position: &Self::Position) -> bool {
        self.0.wins_at_once(&position.inner)
    }

    fn ranking(&self, root: &Self::Position) -> Option<Ranking<Self::Position>> {
        let inner = self.0.ranking(&root.inner)?;
        Some(inner.through(|position| position.is_settled().then_some(&position.inner)))
    }
}
