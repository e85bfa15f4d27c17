//! The order of a node's moves, and the numbers that the search starts from, by the network.

use plyscope_core::bits::Bits;
use plyscope_solvers::proof_number::{Guess, Numbers};

use super::graph::Graph;
use super::network::{Network, Output, Pass};
use crate::rough::{exp, ln};

/// How many of a plan's moves are ranked. The rest follow in the order of their cells.
const RANKED: usize = 16;
/// Logarithms are kept in a byte, in this many parts of 1.
const PARTS: f32 = 12.0;

/// How the network's outputs become numbers. [`tune`](super::tune) fits it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// A proof number is the size of the proof to the power `size`, over its chance to the power
    /// `doubt`. So is a disproof number.
    pub(super) size: f32,
    pub(super) doubt: f32,
    /// A move that is `n` times less likely to win than the best looks dearer by `n` to the power
    /// `untried` until it is examined, and by `n` to the power `handicap` for good.
    pub(super) untried: f32,
    pub(super) handicap: f32,
    /// The log of how much dearer every move looks until it is examined.
    pub(super) reluctance: f32,
    /// [`Prover::slack`](plyscope_solvers::proof_number::Prover::slack).
    pub(super) slack: f32,
}

#[derive(Clone, Copy, Default)]
struct Ranked {
    cell: u16,
    /// The log of how much less likely it is to win than the best move.
    gap: u8,
    /// Minus the log of its share in the proof of a loss.
    share: u8,
}

#[derive(Clone, Copy)]
pub(super) struct Ranking {
    /// The node's own.
    pub(super) numbers: Numbers,
    ranked: [Ranked; RANKED],
    /// What stands for each of the other moves.
    rest: Ranked,
}

/// A move with its outputs [`Output::Wins`] and [`Output::Resists`].
#[derive(Clone, Copy)]
pub(super) struct Scored {
    pub(super) cell: usize,
    wins: f32,
    resists: f32,
}

/// Makes `moves` the open moves of a graph that the network has been run on, the best first.
#[inline(always)]
pub(super) fn score(network: &Network, graph: &Graph, pass: &Pass, moves: &mut Vec<Scored>) {
    moves.clear();
    moves.extend(graph.open.iter().map(|&place| Scored {
        cell: graph.cells[place],
        wins: network.read(Output::Wins, &pass.states[place]),
        resists: network.read(Output::Resists, &pass.states[place]),
    }));
    moves.sort_by(|one, other| other.wins.total_cmp(&one.wins));
}

impl Ranking {
    /// For a single move, without the network. Its numbers are so small that the move is played at once.
    pub(super) const FORCED: Self = {
        let blank = Ranked { cell: 0, gap: 0, share: 0 };
        Self {
            numbers: Numbers { proof: 0.5, disproof: 0.5 },
            ranked: [blank; RANKED],
            rest: blank,
        }
    };

    #[inline(always)]
    pub(super) fn new(network: &Network, pass: &Pass, moves: &[Scored], tuning: &Tuning) -> Self {
        let log_odds = network.read(Output::LogOdds, &pass.mean);
        let number = |size, log_odds: f32| {
            let log = tuning.size * network.read(size, &pass.mean);
            exp((log + tuning.doubt * ln(1.0 + exp(-log_odds))).clamp(0.0, 30.0))
        };
        let numbers = Numbers {
            proof: number(Output::SizeOfWin, log_odds),
            disproof: number(Output::SizeOfLoss, -log_odds),
        };
        let most = moves.iter().fold(f32::MIN, |most, scored| most.max(scored.resists));
        let weight = |moves: &[Scored]| moves.iter().map(|it| exp(it.resists - most)).sum::<f32>();
        let total = weight(moves);
        let pack = |alike: &[Scored]| Ranked {
            cell: alike[0].cell as u16,
            gap: (PARTS * (moves[0].wins - alike[0].wins)) as u8,
            share: (PARTS * ln(total * alike.len() as f32 / weight(alike))) as u8,
        };
        let mut ranked = [Ranked::default(); RANKED];
        ranked.iter_mut().zip(moves.chunks(1)).for_each(|(place, one)| *place = pack(one));
        let rest = if moves.len() > RANKED { pack(&moves[RANKED..]) } else { Ranked::default() };
        Self { numbers, ranked, rest }
    }

    /// A spare place holds cell 0, but comes after every open move has been given.
    fn in_order<B: Bits>(&self, mut open: B) -> impl Iterator<Item = Ranked> {
        let mut ranked = self.ranked.iter().copied();
        std::iter::from_fn(move || {
            let other = || Some(Ranked { cell: open.cells().next()? as u16, ..self.rest });
            let next = ranked.find(|next| open.has(next.cell.into())).or_else(other)?;
            open = open ^ B::bit(next.cell.into());
            Some(next)
        })
    }

    /// The cells of `open`, the best first.
    pub(super) fn cells<B: Bits>(&self, open: B) -> impl Iterator<Item = u32> {
        self.in_order(open).map(|ranked| ranked.cell.into())
    }

    /// What each of those is taken for.
    pub(super) fn guesses<B: Bits>(&self, open: B, tuning: Tuning) -> impl Iterator<Item = Guess> {
        self.in_order(open).map(move |Ranked { gap, share, .. }| {
            let (gap, share) = (f32::from(gap) / PARTS, f32::from(share) / PARTS);
            let numbers = Numbers {
                proof: self.numbers.disproof * exp(-share),
                disproof: self.numbers.proof * exp(tuning.untried * gap + tuning.reluctance),
            };
            Guess { numbers, handicap: exp(tuning.handicap * gap) }
        })
    }
}
