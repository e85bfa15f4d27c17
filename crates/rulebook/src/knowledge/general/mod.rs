//! The search that fits any rules. It sees ends from the move before, keeps in its keys only what
//! the `reduction` shows to matter, and learns its `order` of moves as it goes, or where seeds
//! are stored goes by their `outlook`. Near the end it is `quick`.

mod fitted;
mod key;
mod order;
mod outlook;
mod points;
mod quick;
mod reduction;

use std::num::NonZeroU32;
use std::ops::Range;

use plyscope_core::bits::Bits;
use plyscope_core::cpu::{Avx2, accelerated};
use plyscope_core::{Game, Monitor, Move, Score};
use plyscope_solvers::Bounds;
use plyscope_solvers::alpha_beta::{Child, Knowledge};

pub(super) use self::fitted::FITTED;
use self::key::Packer;
pub(crate) use self::order::Tuning;
use self::order::{Order, Sight, Weights};
pub(crate) use self::outlook::Outlook;
use self::outlook::Step;
use self::points::{Points, Source};
use self::quick::Quick;
pub(super) use self::reduction::{Owners, Reduction};
use crate::model::state::counter_slot;
use crate::program::Word;
use crate::read::STORE;
use crate::{Position, Rulebook};

/// With no idea of a node's size, splitting is kept to this many plies from the root.
const SPLIT_PLIES: u16 = 10;
/// A node with more moves than this is a choice among [`PARTS`] parts of them. That bounds the
/// memory of a line, and the work between two looks at the clock.
const MAX_CHILDREN: usize = 1024;
const PARTS: usize = 256;
const KILLERS: usize = 64;

pub(crate) struct General<B> {
    game: Rulebook<B>,
    packer: Packer,
    order: Order,
    /// What a piece of the mover's lead adds to a position's value and not to its node's.
    worth: Score,
    /// The cells that may yet add to the lead if they are empty, and the most that a score differs
    /// from the lead.
    prospect: Option<(B, Score)>,
    points: Option<Points>,
    /// Whether the board has pits, and the rules read its stores.
    has_stores: bool,
    cells: usize,
    cpu: Option<Avx2>,
}

#[derive(Clone)]
pub(crate) struct Node<B> {
    position: Position<B>,
    /// Which of the position's moves the node has, by their places, unless it has all.
    part: Option<(u32, NonZeroU32)>,
    /// The moves of the player to move and of the other, once the node has been ranked.
    mobility: Option<[u16; 2]>,
    ply: u16,
}

/// What one thread has learnt.
pub(crate) struct Memory<B> {
    steps: Vec<Step<B>>,
    weights: Weights,
    quick: Quick,
    /// For each ply, the move that last settled a node.
    killers: [Move; KILLERS],
}

#[inline(always)]
fn sight<B>(child: &Child<Node<B>>, threshold: Score, mobility: [u16; 2]) -> Sight<'_, B> {
    let position = &child.node.position;
    Sight { position, play: child.play, threshold: child.threshold(threshold), mobility }
}

impl<B: Word> General<B> {
    pub(crate) fn new(game: &Rulebook<B>, tuning: Tuning) -> Self {
        let (model, sign) = (&game.0.model, game.0.sign);
        let stuck = match model.terms.fixed_number(model.sides[0].no_move) {
            _ if model.forced_pass => -1,
            Some(score) => score.signum() * sign,
            None => 0,
        };
        let reduction = &game.properties().reduction;
        let bank = if let Ok(Owners::Banked(bank)) = &reduction.owners { Some(bank) } else { None };
        Self {
            game: game.clone(),
            packer: Packer::new(reduction, &game.0.widths.planes, model.parsed.names.has_pits),
            order: Order::new(model, &game.0.widths.planes, stuck, tuning),
            worth: bank.map_or(0, |bank| sign * bank.worth),
            prospect: bank
                .and_then(|bank| bank.prospect.filter(|_| reduction.points().is_none()))
                .map(|(cells, rest)| (B::narrowed(cells), rest)),
            points: reduction.points(),
            has_stores: model.parsed.names.has_pits
                && reduction.is_read[counter_slot(STORE.1, false)],
            cells: model.board.cells.count(),
            cpu: Avx2::detect(),
        }
    }

    /// The points of the player to move that its node leaves out.
    #[inline(always)]
    fn banked(&self, position: &Position<B>) -> Score {
        let [mine, theirs, ..] = position.planes;
        let mut banked = 0;
        if self.worth != 0 {
            banked += self.worth * (mine.count() as Score - theirs.count() as Score);
        }
        if let Some(Points { counter, worth, .. }) = self.points {
            let [mine, theirs] = position.counters.map(|side| Score::from(side[counter]));
            banked += self.game.0.sign * worth * (mine - theirs);
        }
        banked
    }

    fn outlook(&self) -> &Outlook {
        let worth = self.points.map(|points| points.worth);
        self.game.0.outlook.get_or_init(|| Outlook::learn(&self.game, worth))
    }

    /// Whether a banked counter might yet reach its limit, and so bear on the moves.
    #[inline(always)]
    fn nears_limit(&self, position: &Position<B>) -> bool {
        self.points.is_some_and(|Points { counter, source, .. }| {
            let pieces = (position.planes[0] | position.planes[1]).count();
            let to_come = match source {
                Source::Filling => self.cells - pieces,
                Source::Emptying => pieces,
                Source::Pits { .. } => 0,
            };
            let most = position.counters[0][counter].max(position.counters[1][counter]);
            usize::from(most) + to_come > u8::MAX.into()
        })
    }

    /// The moves of the player to move, and of the other if it matters who runs out of them.
    #[inline(always)]
    fn mobility(&self, position: &Position<B>) -> [u16; 2] {
        let count =
            |position| self.game.0.program.count_moves(position).min(u16::MAX.into()) as u16;
        [count(position), if self.order.minds_mobility() { count(&position.turned()) } else { 0 }]
    }

    /// As [`Knowledge::children`], for a node with too many moves.
    #[cold]
    fn parts(
        &self,
        node: &Node<B>,
        places: Range<usize>,
        threshold: Score,
        out: &mut Vec<Child<Node<B>>>,
    ) -> Score {
        let (game, position) = (&self.game, &node.position);
        let moves = game.legal_moves(position);
        for &legal in moves.iter().filter(|_| node.part.is_none()) {
            let next = game.play(position, legal);
            if let Some(score) = next.ending().and_then(|_| game.score(&next)) {
                let score = if next.extra_turn { score } else { -score };
                if score >= threshold {
                    return score - self.banked(position);
                }
            }
        }
        let bound = |part: usize| (places.start + places.len() * part / PARTS) as u32;
        out.extend((0..PARTS).map(|index| {
            let part = NonZeroU32::new(bound(index + 1)).map(|end| (bound(index), end));
            let mut child = Child::new(Node { part, ..*node }, moves[bound(index) as usize]);
            child.keeps_turn = true;
            child
        }));
        -Bounds::INFINITY
    }
}

impl<B: Word> Knowledge for General<B> {
    type Position = Position<B>;
    type Node = Node<B>;
    type Key = B::Pair;
    type Memory = Memory<B>;

    fn enter(&self, position: &Position<B>) -> (Node<B>, Score) {
        (Node { position: *position, part: None, mobility: None, ply: 0 }, self.banked(position))
    }

    fn new_memory(&self) -> Memory<B> {
        let quick = Quick::new(self.cells);
        Memory {
            steps: Vec::new(),
            weights: self.order.new_weights(),
            quick,
            killers: [Move(0); KILLERS],
        }
    }

    #[inline(never)]
    fn key(&self, node: &Node<B>) -> Option<B::Pair> {
        (node.part.is_none() && !self.nears_limit(&node.position))
            .then(|| self.packer.key(&self.game, &node.position))?
    }

    #[inline(always)]
    fn bounds(&self, node: &Node<B>, _: Score) -> Bounds {
        let [mine, theirs, ..] = node.position.planes;
        match self.prospect {
            Some((cells, rest)) => Bounds::within(
                self.worth.abs() * (cells & !(mine | theirs)).count() as Score + rest,
            ),
            None if let Some(Points { source: Source::Pits { each, rest }, .. }) = self.points => {
                let [mine, theirs] = node.position.seeds_in_pits().map(Score::from);
                Bounds::within(each * (mine + theirs) + rest)
            }
            None => Bounds::within(self.game.max_score()).plus(-self.banked(&node.position)),
        }
    }

    /// No child is a position that an ending holds in.
    #[inline(never)]
    fn children(&self, node: &Node<B>, threshold: Score, out: &mut Vec<Child<Node<B>>>) -> Score {
        let (position, sign, first) = (&node.position, self.game.0.sign, out.len());
        let banked = self.banked(position);
        self.game.0.program.run(|machine| {
            let total = machine.generate(position).count();
            if total == 0 {
                return sign * machine.final_score(position) - banked;
            }
            let places =
                node.part.map_or(0..total, |(start, end)| start as usize..end.get() as usize);
            if places.len() > MAX_CHILDREN {
                return self.parts(node, places, threshold + banked, out);
            }
            let blank =
                Node { ply: node.ply.saturating_add(1), part: None, mobility: None, ..*node };
            let mut place = 0;
            machine.visit(|legal| {
                if places.contains(&place) {
                    out.push(Child::new(blank.clone(), legal));
                }
                place += 1;
            });
            let (mut kept, mut best) = (first, -Bounds::INFINITY);
            for at in first..out.len() {
                let (legal, next) = (out[at].play, machine.play(position, out[at].play));
                let turn = if next.extra_turn { 1 } else { -1 };
                if next.ending().is_none() {
                    let child = &mut out[kept];
                    (child.node.position, child.play) = (next, legal);
                    child.keeps_turn = next.extra_turn;
                    child.gain = turn * self.banked(&next) - banked;
                    kept += 1;
                    continue;
                }
                best = best.max(turn * sign * machine.final_score(&next) - banked);
                if best >= threshold {
                    kept = first;
                    break;
                }
            }
            out.truncate(kept);
            best
        })
    }

    #[inline(never)]
    fn finish(
        &self,
        memory: &mut Memory<B>,
        node: &Node<B>,
        threshold: Score,
        nodes: &mut u64,
    ) -> Option<Score> {
        // Lines of sowings are too long for a bare search.
        let moves = node.mobility.filter(|_| !self.game.0.model.parsed.names.has_pits)?[0].into();
        let (position, banked) = (&node.position, self.banked(&node.position));
        Some(memory.quick.test(&self.game, position, moves, threshold + banked, nodes)? - banked)
    }

    #[inline(never)]
    fn rank(
        &self,
        memory: &mut Memory<B>,
        node: &Node<B>,
        threshold: Score,
        children: &mut [Child<Node<B>>],
        nodes: &mut u64,
    ) {
        if self.has_stores && children[0].node.part.is_none() {
            let test = (&node.position, threshold);
            let next = children.iter().map(|child| &child.node.position);
            self.outlook().judge(&self.game, test, next, &mut memory.steps, nodes);
            return memory.steps.iter().for_each(|step| children[step.place].rank = step.rank());
        }
        accelerated(
            self.cpu,
            #[inline(always)]
            || {
                for child in children.iter_mut().filter(|child| child.node.part.is_none()) {
                    let mobility = self.mobility(&child.node.position);
                    child.node.mobility = Some(mobility);
                    let is_killer =
                        memory.killers[usize::from(child.node.ply) % KILLERS] == child.play;
                    child.rank = self.order.rank(
                        &memory.weights,
                        &sight(child, threshold, mobility),
                        is_killer,
                    );
                }
            },
        );
    }

    #[inline(never)]
    fn learn(
        &self,
        memory: &mut Memory<B>,
        child: &Child<Node<B>>,
        threshold: Score,
        reached: bool,
        nodes: u64,
    ) {
        let Some(mobility) = child.node.mobility else { return };
        if reached {
            memory.killers[usize::from(child.node.ply) % KILLERS] = child.play;
        }
        let (sight, weights) = (sight(child, threshold, mobility), &mut memory.weights);
        accelerated(
            self.cpu,
            #[inline(always)]
            || self.order.learn(weights, &sight, reached == child.keeps_turn, nodes),
        );
    }

    fn guess(&self, node: &Node<B>, _: &Monitor) -> Score {
        if self.has_stores { self.outlook().guess(&self.game, &node.position) } else { 0 }
    }

    fn is_worth_splitting(&self, node: &Node<B>) -> bool {
        node.ply < SPLIT_PLIES
    }
}
