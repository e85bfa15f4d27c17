//! Any [`Loopy`] game behind one type, so that retrograde analysis is compiled once.

use std::sync::Arc;

use plyscope_core::loopy::{Acquittal, Bitboards, Ranking};
use plyscope_core::{Game, Loopy, Monitor, Move, Player, Random, Result, Score};

use crate::{AnyGame, AnyPosition};

trait ErasedLoopy: Send + Sync {
    fn pack(&self, position: &AnyPosition, key: &mut Vec<u64>);
    fn assumption(&self) -> Option<&'static str>;
    fn acquits(&self, position: &AnyPosition, legal: Move) -> Acquittal;
    fn repetition_score(&self, position: &AnyPosition) -> Option<Score>;
    fn wins_at_once(&self, position: &AnyPosition) -> bool;
    fn bitboards(&self) -> Option<Bitboards<AnyPosition>>;
    fn ranking(&self, root: &AnyPosition) -> Option<Ranking<AnyPosition>>;
}

impl<G: Loopy> ErasedLoopy for G {
    fn pack(&self, position: &AnyPosition, key: &mut Vec<u64>) {
        Loopy::pack(self, &self.canonical(position.get()), key);
    }

    fn assumption(&self) -> Option<&'static str> {
        Loopy::assumption(self)
    }

    fn acquits(&self, position: &AnyPosition, legal: Move) -> Acquittal {
        Loopy::acquits(self, position.get(), legal)
    }

    fn repetition_score(&self, position: &AnyPosition) -> Option<Score> {
        Loopy::repetition_score(self, position.get())
    }

    fn bitboards(&self) -> Option<Bitboards<AnyPosition>> {
        Some(Loopy::bitboards(self)?.through(AnyPosition::downcast))
    }

    fn wins_at_once(&self, position: &AnyPosition) -> bool {
        Loopy::wins_at_once(self, position.get())
    }

    fn ranking(&self, root: &AnyPosition) -> Option<Ranking<AnyPosition>> {
        Some(Loopy::ranking(self, root.get())?.through(AnyPosition::downcast))
    }
}

/// As much of an [`AnyGame`] as the analysis needs. Its keys fold the symmetries themselves, which
/// saves boxing each canonical position.
#[derive(Clone)]
pub struct AnyLoopy {
    game: AnyGame,
    loopy: Arc<dyn ErasedLoopy>,
}

impl AnyLoopy {
    /// `game` must be the one inside `any`.
    pub(crate) fn new(any: AnyGame, game: impl Loopy) -> Self {
        Self { game: any, loopy: Arc::new(game) }
    }
}

impl Loopy for AnyLoopy {
    fn pack(&self, position: &AnyPosition, key: &mut Vec<u64>) {
        self.loopy.pack(position, key);
    }

    fn assumption(&self) -> Option<&'static str> {
        self.loopy.assumption()
    }

    fn acquits(&self, position: &AnyPosition, legal: Move) -> Acquittal {
        self.loopy.acquits(position, legal)
    }

    fn repetition_score(&self, position: &AnyPosition) -> Option<Score> {
        self.loopy.repetition_score(position)
    }

    fn bitboards(&self) -> Option<Bitboards<AnyPosition>> {
        self.loopy.bitboards()
    }

    fn wins_at_once(&self, position: &AnyPosition) -> bool {
        self.loopy.wins_at_once(position)
    }

    fn ranking(&self, root: &AnyPosition) -> Option<Ranking<AnyPosition>> {
        self.loopy.ranking(root)
    }
}

impl Game for AnyLoopy {
    type Position = AnyPosition;

    fn name(&self) -> String {
        self.game.name()
    }

    fn start(&self) -> AnyPosition {
        self.game.start()
    }

    fn to_move(&self, position: &AnyPosition) -> Player {
        self.game.to_move(position)
    }

    fn moves(&self, position: &AnyPosition, visit: impl FnMut(Move)) {
        self.game.moves(position, visit);
    }

    fn play(&self, position: &AnyPosition, legal: Move) -> AnyPosition {
        self.game.play(position, legal)
    }

    fn score(&self, position: &AnyPosition) -> Option<Score> {
        self.game.score(position)
    }

    fn move_name(&self, position: &AnyPosition, legal: Move) -> String {
        self.game.move_name(position, legal)
    }

    fn max_score(&self) -> Score {
        self.game.max_score()
    }

    fn players(&self) -> usize {
        self.game.players()
    }

    fn prepare(&self, monitor: &Monitor) -> Result<()> {
        self.game.prepare(monitor)
    }

    fn heap_bytes(&self, position: &AnyPosition) -> usize {
        self.game.heap_bytes(position)
    }

    fn playout(
        &self,
        from: &AnyPosition,
        limit: usize,
        random: &mut Random,
    ) -> (AnyPosition, usize) {
        self.game.playout(from, limit, random)
    }
}
