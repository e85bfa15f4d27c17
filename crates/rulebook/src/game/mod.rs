//! Compiled rules as a [`Game`].

pub(crate) mod key;
mod limits;
mod moves;
mod notation;
mod position;
mod seeds;
mod symmetries;
mod view;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use plyscope_core::bits::Bits;
use plyscope_core::cpu::{Avx2, accelerated};
use plyscope_core::loopy::Bitboards;
use plyscope_core::view::{MoveView, View};
use plyscope_core::{Game, Loopy, Move, Player, Random, Result, Score, Solvable};

use self::key::Widths;
pub use self::position::Position;
use self::symmetries::Symmetries;
use crate::fault::Fault;
use crate::knowledge::{Outlook, Properties};
use crate::model::Model;
use crate::model::state::SEEDS;
use crate::model::terms::Term;
use crate::program::{PASS, Program, Word};
use crate::read::{MAX_COUNTERS, Notation, PLANES};

/// A game from a rules file, on bitboards of type `B`.
///
/// It is [`Solvable`] in earnest only if no position [can recur](Self::can_recur).
#[derive(Clone, Debug)]
pub struct Rulebook<B>(pub(crate) Arc<Compiled<B>>);

#[derive(Debug)]
pub(crate) struct Compiled<B> {
    name: String,
    pub(crate) model: Model,
    pub(crate) program: Program<B>,
    /// -1 in misère play, and otherwise 1.
    pub(crate) sign: Score,
    /// Proved when they are first needed.
    pub(crate) properties: OnceLock<Properties>,
    /// Learnt when it is first needed.
    pub(crate) outlook: OnceLock<Outlook>,
    start: Position<B>,
    symmetries: Symmetries<B>,
    pub(crate) planes: usize,
    pub(crate) counters: usize,
    pub(crate) widths: Widths,
    pub(crate) has_only_stones: bool,
    names_may_clash: bool,
    rule_names: Vec<&'static str>,
    ending_names: Vec<&'static str>,
}

/// [`Game`] names its tallies by static text, so each distinct name is kept for good.
fn kept(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(name).copied().unwrap_or_else(|| String::from(name).leak());
    names.insert(name);
    name
}

impl<B: Word> Rulebook<B> {
    pub(crate) fn new(name: String, model: Model, misere: bool) -> Result<Self> {
        let (parsed, terms) = (&model.parsed, &model.terms);
        let widths = Widths::new(&model, B::CAPACITY);
        if !widths.hold(&model, B::CAPACITY) {
            return Err(Fault::limit(
                "so many kinds and marks leave room for seeds on only 48 cells",
            )
            .at(&parsed.file)
            .into());
        }
        let program = Program::compile(&name, &model);
        let counter = |half: usize, index: usize| {
            terms.fixed_number(model.start[PLANES + half * MAX_COUNTERS + index]).unwrap_or(0) as u8
        };
        let mut start = Position {
            planes: std::array::from_fn(|plane| {
                B::narrowed(terms.fixed_set(model.start[plane]).unwrap_or_default())
            }),
            counters: [0, 1].map(|half| std::array::from_fn(|index| counter(half, index))),
            ..Position::default()
        };
        if let Term::Seeds(seeds) = terms.term(model.start[SEEDS]) {
            start.fill(&model, &Vec::from_iter(model.board.cells.cells().map(|cell| seeds[cell])));
        }
        let mut loops = false;
        for side in &model.sides {
            side.moves
                .visit(&mut |flow| loops |= matches!(flow, crate::model::flow::Flow::Enter { .. }));
        }
        let game = Self(Arc::new(Compiled {
            name,
            properties: OnceLock::new(),
            outlook: OnceLock::new(),
            sign: if misere { -1 } else { 1 },
            start: program.judged(start),
            symmetries: Symmetries::new(&model.symmetries),
            planes: parsed.names.planes(),
            counters: parsed.names.counters.len(),
            widths,
            has_only_stones: parsed.names.planes() == 2 && parsed.names.neutral.is_empty(),
            names_may_clash: loops
                || parsed.sheet.notation.unwrap_or_default() != Notation::Cell
                || model.sides.iter().any(|side| side.moves.leaves().len() > 1),
            rule_names: parsed.moves.iter().map(|rule| kept(&rule.name)).collect(),
            ending_names: parsed.ends.iter().map(|end| kept(&end.name)).collect(),
            program,
            model,
        }));
        game.check_limits().map_err(|error| Fault::from(error).at(&game.0.model.parsed.file))?;
        Ok(game)
    }

    /// False if the rules prove that no position can recur.
    pub fn can_recur(&self) -> bool {
        self.0.model.can_recur
    }

    /// How many symmetries were found in the rules, the identity included.
    pub(crate) fn symmetries(&self) -> usize {
        self.0.symmetries.count()
    }

    /// What was derived from the rules, a sentence each.
    pub fn findings(&self) -> Vec<String> {
        let cells = self.0.model.board.cells.count();
        let mut findings = vec![
            format!("Cells: {cells}, on bitboards of {} bits", B::CAPACITY),
            format!("Symmetries found, with the identity: {}", self.symmetries()),
        ];
        match (self.can_recur(), self.players()) {
            (true, 2) => {
                findings.push("Positions may recur, so it is solved by retrograde analysis".into())
            }
            (false, 2) => findings.extend(self.properties_found()),
            (true, _) => findings.push("Positions may recur, so max-n cannot solve it".into()),
            (false, _) => findings.push("No position recurs, so it is solved by max-n".into()),
        }
        findings
    }
}

impl<B: Word> Game for Rulebook<B> {
    type Position = Position<B>;

    fn name(&self) -> String {
        self.0.name.clone()
    }

    fn start(&self) -> Position<B> {
        self.0.start
    }

    #[inline]
    fn to_move(&self, position: &Position<B>) -> Player {
        position.to_move
    }

    #[inline]
    fn moves(&self, position: &Position<B>, visit: impl FnMut(Move)) {
        self.0.program.run(|machine| machine.generate(position).visit(visit));
    }

    fn play(&self, position: &Position<B>, legal: Move) -> Position<B> {
        self.0.program.play(position, legal)
    }

    fn score(&self, position: &Position<B>) -> Option<Score> {
        Some(self.0.sign * self.0.program.score(position)?)
    }

    fn move_name(&self, position: &Position<B>, legal: Move) -> String {
        self.name_of(position, legal)
    }

    fn max_score(&self) -> Score {
        self.0.model.max_score
    }

    fn players(&self) -> usize {
        self.0.program.players()
    }

    fn payoff(&self, position: &Position<B>, player: Player) -> Option<Score> {
        let score = self.score(position)?;
        Some(match self.players() {
            _ if player == position.to_move => score,
            2 => -score,
            _ => self.0.sign * self.0.program.share(position, player),
        })
    }

    fn position_text(&self, position: &Position<B>) -> Option<String> {
        Some(self.text_of(position))
    }

    fn parse_position(&self, text: &str) -> Result<Position<B>> {
        self.read_position(text)
    }

    fn view(&self, position: &Position<B>) -> View {
        self.draw(position)
    }

    fn move_place(&self, position: &Position<B>, legal: Move) -> Option<usize> {
        self.place_of(position, legal)
    }

    fn move_view(&self, position: &Position<B>, legal: Move) -> MoveView {
        self.draw_move(position, legal)
    }

    #[inline]
    fn canonical(&self, position: &Position<B>) -> Position<B> {
        let mut least = *position;
        self.0.symmetries.minimise(&mut least.planes, self.0.planes);
        least
    }

    /// The file's, or else in a game that is scored by counting, what the mover would score if it had no move.
    fn standing(&self, position: &Position<B>) -> Option<Score> {
        let model = &self.0.model;
        let varies =
            model.terms.fixed_number(model.sides[0].no_move).is_none() && model.max_score > 1;
        let running = self.0.program.running_score(position);
        Some(
            self.0.sign
                * running.or_else(|| varies.then(|| self.0.program.final_score(position)))?,
        )
    }

    /// Without a running score it is the pieces. One of a later kind, such as a king, counts for more.
    fn surplus(&self, position: &Position<B>) -> Option<Score> {
        self.standing(position).or_else(|| {
            if self.players() > 2 {
                let owners = (position.planes[0] ^ position.planes[1]).cells();
                let owners =
                    owners.map(|cell| self.piece(position, cell).0 == Some(position.to_move));
                let worth = |is_own| if is_own { self.players() as Score - 1 } else { -1 };
                return Some(self.0.sign * owners.map(worth).sum::<Score>());
            }
            let kinds = &position.planes[2..self.0.model.parsed.names.piece_planes()];
            let later = kinds.iter().fold(B::EMPTY, |all, &plane| all | plane);
            let [mine, theirs] = [0, 1].map(|side| {
                let pieces = position.planes[side];
                (2 * pieces.count() + (pieces & later).count()) as Score
            });
            Some(self.0.sign * (mine - theirs))
        })
    }

    /// For each side to move, 384 numbers for each plane, 27 for each cell's seeds, and then 32 for
    /// each counter.
    fn features(&self, position: &Position<B>, mut visit: impl FnMut(u32)) {
        let first = 4000 * u32::from(position.to_move.0);
        let model = &self.0.model;
        let names = &model.parsed.names;
        if names.has_seeds {
            let seeds = |cell| u32::from(position.seeds(model, cell).min(26));
            model
                .board
                .cells
                .cells()
                .for_each(|cell| visit(first + 1920 + 27 * cell as u32 + seeds(cell)));
        }
        for (plane, cells) in
            (0..).zip(&position.planes[..if names.has_pits { 0 } else { self.0.planes }])
        {
            cells.for_each_cell(|cell| visit(first + 384 * plane + cell as u32));
        }
        let counts = position.counters.iter().flat_map(|counts| &counts[..self.0.counters]);
        (0..).zip(counts).for_each(|(index, &count)| {
            visit(first + 3700 + 32 * index + u32::from(count.min(31)))
        });
        visit(first + 3998 + u32::from(position.extra_turn));
    }

    fn tally_names(&self) -> Vec<&'static str> {
        let rules = self.0.rule_names.iter().filter(|_| self.0.rule_names.len() > 1);
        rules.chain(&self.0.ending_names).copied().collect()
    }

    fn ending(&self, position: &Position<B>) -> &'static str {
        match position.ending() {
            Some(index) => self.0.ending_names[index],
            None if self.can_recur() && self.score(position).is_none() => "repetition",
            None => "no move",
        }
    }

    fn rules_applied(&self, _: &Position<B>, legal: Move, mut visit: impl FnMut(&'static str)) {
        if legal == PASS || self.0.rule_names.len() > 1 {
            visit(self.rule_name(legal));
        }
    }

    /// Unless the file says otherwise, a position that stands for the third time is a draw.
    fn adjudicate(&self, positions: &[Position<B>], _: &[Move]) -> Option<Score> {
        let last = positions.last().filter(|_| self.can_recur())?;
        let times = positions.iter().filter(|&position| position == last).count();
        (times >= self.0.model.parsed.repetition.0)
            .then(|| self.0.sign * self.0.program.repetition_score(last))
    }

    fn repetition_key(&self, position: &Position<B>) -> Option<u64> {
        self.can_recur().then_some(position).and_then(plyscope_core::repetition_key)
    }

    fn count_sequences(&self, position: &Position<B>, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => self.0.program.count_moves(position) as u64,
            _ => self.0.program.run(|machine| {
                let mut count = 0;
                self.moves(position, |legal| {
                    let next = machine.play(position, legal);
                    count += match depth {
                        2 => machine.count_moves(&next) as u64,
                        _ => self.count_sequences(&next, depth - 1),
                    };
                });
                count
            }),
        }
    }

    fn playout(
        &self,
        position: &Position<B>,
        limit: usize,
        random: &mut Random,
    ) -> (Position<B>, usize) {
        if let Some(played) = self.formed_playout(position, limit, random) {
            return played;
        }
        self.0.program.run(|machine| {
            accelerated(
                Avx2::detect(),
                #[inline(always)]
                || machine.playout(position, limit, random),
            )
        })
    }
}

impl<B: Word> Solvable for Rulebook<B> {
    type Key = B::Pair;

    #[inline]
    fn key(&self, position: &Position<B>) -> Option<B::Pair> {
        let mut key = B::blank_key();
        self.write(&self.canonical(position), B::key_words(&mut key)).then_some(key)
    }
}

impl<B: Word> Loopy for Rulebook<B> {
    fn pack(&self, position: &Position<B>, key: &mut Vec<u64>) {
        let start = key.len();
        key.resize(start + self.dense_bits().div_ceil(64), 0);
        self.write(position, &mut key[start..]);
    }

    fn assumption(&self) -> Option<&'static str> {
        let model = &self.0.model;
        let draws =
            model.sides.iter().all(|side| model.terms.fixed_number(side.repetition) == Some(0));
        (!draws).then_some("a repetition is taken for a draw, though the rules score it")
    }

    fn repetition_score(&self, position: &Position<B>) -> Option<Score> {
        self.assumption().map(|_| self.0.sign * self.0.program.repetition_score(position))
    }

    fn bitboards(&self) -> Option<Bitboards<Position<B>>> {
        self.ranked()
    }
}
