//! The order of sowings: by the seeds that each is expected to gain in the rest of the game.
//!
//! What the mover will gain is a sum of weights for the seeds of each pit, and of each two that are
//! neighbours or face each other. A few games of self-play teach them by TD(λ), so they fit whatever
//! rules the file has. Where a test is dear, a short alpha-beta over that estimate decides.
//!
//! The constants were set by hand, on six boards of four kinds of Kalah.

use plyscope_core::{Game, Random, Score};

use crate::program::{Machine, Word};
use crate::read::STORE;
use crate::{Position, Rulebook};

/// A fuller pit looks like one with a seed less than this.
const COUNTS: usize = 16;
/// Self-play tries this many moves for the cube of the seeds, and at most `MOST_TRIED`.
const TRIED_A_CUBE: f32 = 2.5;
const MOST_TRIED: f32 = 1e6;
const RATE: f32 = 0.2;
const LAMBDA: f32 = 0.5;
/// One move of self-play in so many is random.
const MOVES_A_RANDOM_ONE: usize = 4;

/// A test looks ahead if its target is further than this from all or none of the seeds. The positions
/// that it may expand double with every `SEEDS_A_DOUBLING` more, up to `MOST_DOUBLINGS`.
const LOOK_FROM: Score = 14;
const SEEDS_A_DOUBLING: Score = 3;
const MOST_DOUBLINGS: Score = 12;
/// In seeds: a move so far behind the best is not looked at, and no move is if the best is so far
/// from the target.
const BEHIND: f32 = 3.0;
const HOPELESS: f32 = 4.0;
/// What a move's rank gains for each seed that it stores, as that shortens the game; by another turn;
/// and for each move listed before it, as a pit near the store disturbs least.
const STORING: f32 = 0.4;
const MOVING_AGAIN: f32 = 0.5;
const LATER: f32 = 0.1;

/// The weights of one pit of the mover's and the pit that faces it, by their seeds:
///
/// ```text
/// | mine | theirs | mine by theirs | mine by its neighbour | theirs by its neighbour |
/// ```
type Column = [f32; 2 * COUNTS + 3 * COUNTS * COUNTS];
const FEATURES: usize = 5;

#[derive(Debug)]
pub(crate) struct Outlook {
    columns: Vec<Column>,
    /// What a seed of the mover's lead adds to a score, where the stores are banked.
    worth: Option<Score>,
    /// -1 if the players want fewer seeds, and otherwise 1.
    direction: Score,
}

/// A move, with its gain and its hope in seeds for the player who makes it.
#[derive(Clone, Copy)]
pub(super) struct Step<B> {
    next: Position<B>,
    gain: f32,
    /// The gain with all that is expected to follow.
    hope: f32,
    /// Its place among its siblings.
    pub(super) place: usize,
}

impl<B> Step<B> {
    /// The move's hope, if the player to move next is to gain so much.
    #[inline(always)]
    fn hope_with(&self, later: f32) -> f32 {
        self.gain + if self.next.extra_turn { later } else { -later }
    }

    #[inline(always)]
    pub(super) fn rank(&self) -> i32 {
        let again = if self.next.extra_turn { MOVING_AGAIN } else { 0.0 };
        (256.0 * (self.hope + STORING * self.gain + again + LATER * self.place as f32)) as i32
    }
}

/// One look ahead, with the steps of every position on its line.
struct Look<'a, 'b, B> {
    outlook: &'a Outlook,
    sign: Score,
    machine: &'a mut Machine<'b, B>,
    steps: &'a mut Vec<Step<B>>,
    /// The positions that it has expanded, and the most that it may.
    expanded: u64,
    limit: u64,
}

impl Outlook {
    /// Learns from games that begin at the start. `worth` is for normal play.
    pub(super) fn learn<B: Word>(game: &Rulebook<B>, worth: Option<Score>) -> Self {
        let (start, sign) = (game.start(), game.0.sign);
        let worth = worth.filter(|&worth| worth != 0).map(|worth| sign * worth);
        let columns = vec![[0.0; _]; game.0.model.board.grid.columns - 1];
        let mut outlook = Self { columns, worth, direction: worth.map_or(sign, Score::signum) };
        let seeds = seeds(&start) as f32;
        let all = (TRIED_A_CUBE * seeds * seeds * seeds).min(MOST_TRIED);
        let (mut random, mut tried, mut line) = (Random::new(0), 0.0, Vec::new());
        while tried < all {
            tried += 1.0;
            let mut later = game.0.program.run(|machine| {
                let (mut at, steps) = (start, &mut Vec::new());
                // A position past a limit is an error only if the search meets it.
                while tried < all && machine.is_within_limits(&at) {
                    steps.clear();
                    outlook.expand(machine, sign, &at, steps);
                    tried += steps.len() as f32;
                    let Some(&best) = steps.iter().max_by(|a, b| a.hope.total_cmp(&b.hope)) else {
                        return outlook.settled(machine, sign, &at);
                    };
                    let is_random = random.below(MOVES_A_RANDOM_ONE) == 0;
                    line.push((at, best, is_random));
                    at = if is_random { steps[random.below(steps.len())].next } else { best.next };
                }
                outlook.estimate(&at)
            });
            let rate = RATE * (1.0 - 0.9 * tried / all).max(0.1);
            for (position, best, is_random) in line.drain(..).rev() {
                let followed = if is_random { best.hope } else { best.hope_with(later) };
                later = best.hope + LAMBDA * (followed - best.hope);
                outlook.nudge(&position, rate * (later - outlook.estimate(&position)));
            }
        }
        outlook
    }

    /// What the player to move is expected to gain.
    #[inline(always)]
    fn estimate<B: Word>(&self, position: &Position<B>) -> f32 {
        let (mut sum, mut neighbours) = (0.0, [0; 2]);
        for (pit, column) in self.columns.iter().enumerate() {
            let [a, b, c, d, e] = self.features(position, pit, &mut neighbours);
            sum += (column[a] + column[b]) + (column[c] + column[d] + column[e]);
        }
        sum
    }

    fn nudge<B: Word>(&mut self, position: &Position<B>, change: f32) {
        let (share, mut neighbours) = (change / (self.columns.len() * FEATURES) as f32, [0; 2]);
        for pit in 0..self.columns.len() {
            for feature in self.features(position, pit, &mut neighbours) {
                self.columns[pit][feature] += share;
            }
        }
    }

    /// The places in a pit's [`Column`]. `neighbours` carries the counts from one pit to the next.
    #[inline(always)]
    fn features<B: Word>(
        &self,
        position: &Position<B>,
        pit: usize,
        neighbours: &mut [usize; 2],
    ) -> [usize; FEATURES] {
        let count = |side: usize, pit| usize::from(position.planes[side].byte(pit)).min(COUNTS - 1);
        let (mine, theirs) = (count(0, pit), count(1, self.columns.len() - 1 - pit));
        let [my_last, their_last] = std::mem::replace(neighbours, [mine, theirs]);
        let pair =
            |table: usize, one: usize, other: usize| (2 + table * COUNTS + one) * COUNTS + other;
        [
            mine,
            COUNTS + theirs,
            pair(0, mine, theirs),
            pair(1, mine, my_last),
            pair(2, theirs, their_last),
        ]
    }

    #[inline(always)]
    fn lead<B>(&self, position: &Position<B>) -> Score {
        let [mine, theirs] = position.counters.map(|side| Score::from(side[STORE.1]));
        self.direction * (mine - theirs)
    }

    /// What the end of the game adds to the lead. Unless the score tells, each is taken to keep the
    /// seeds of their own pits.
    fn settled<B: Word>(&self, machine: &Machine<'_, B>, sign: Score, end: &Position<B>) -> f32 {
        let [mine, theirs] = end.seeds_in_pits().map(Score::from);
        self.worth.map_or(self.direction * (mine - theirs), |worth| {
            sign * machine.final_score(end) / worth.abs() - self.lead(end)
        }) as f32
    }

    #[inline(always)]
    fn step<B: Word>(&self, from: &Position<B>, next: Position<B>, place: usize) -> Step<B> {
        let lead = if next.extra_turn { self.lead(&next) } else { -self.lead(&next) };
        let mut step = Step { next, gain: (lead - self.lead(from)) as f32, hope: 0.0, place };
        step.hope = step.hope_with(self.estimate(&next));
        step
    }

    fn expand<B: Word>(
        &self,
        machine: &mut Machine<'_, B>,
        sign: Score,
        position: &Position<B>,
        steps: &mut Vec<Step<B>>,
    ) {
        machine.generate(position).visit_children(position, |machine, next| {
            let mut step = self.step(position, next, 0);
            if next.ending().is_some() {
                step.hope = step.hope_with(self.settled(machine, sign, &next));
            }
            steps.push(step);
        });
    }

    /// What the player to move is expected to add to the banked score.
    pub(super) fn guess<B: Word>(&self, game: &Rulebook<B>, position: &Position<B>) -> Score {
        let (Some(worth), steps) = (self.worth, &mut Vec::new()) else { return 0 };
        game.0.program.run(|machine| self.expand(machine, game.0.sign, position, steps));
        self.look_ahead(game, seeds(position), f32::MIN, steps);
        steps.iter().map(|step| step.hope.round() as Score).max().unwrap_or(0) * worth.abs()
    }

    /// Makes `steps` those from `position` to its `children`, in a test that leaves out what is
    /// banked. Adds the positions that it expands to `nodes`.
    #[inline(always)]
    pub(super) fn judge<'a, B: Word>(
        &self,
        game: &Rulebook<B>,
        (position, threshold): (&Position<B>, Score),
        children: impl Iterator<Item = &'a Position<B>>,
        steps: &mut Vec<Step<B>>,
        nodes: &mut u64,
    ) {
        steps.clear();
        steps.extend(children.zip(0..).map(|(&next, place)| self.step(position, next, place)));
        let target = self.worth.map_or(-self.lead(position), |worth| threshold / worth.abs());
        *nodes += self.look_ahead(game, seeds(position) - target.abs(), target as f32, steps);
    }

    /// Improves the hopes of `steps` if the target leaves enough `room`, and gives its cost in nodes.
    #[inline(always)]
    fn look_ahead<B: Word>(
        &self,
        game: &Rulebook<B>,
        room: Score,
        target: f32,
        steps: &mut Vec<Step<B>>,
    ) -> u64 {
        if room <= LOOK_FROM {
            return 0;
        }
        let budget = 1 << ((room - LOOK_FROM) / SEEDS_A_DOUBLING).min(MOST_DOUBLINGS);
        game.0.program.run(|machine| {
            let (sign, limit) = (game.0.sign, 4 * budget + 16);
            let mut look = Look { outlook: self, sign, machine, steps, expanded: 0, limit };
            look.deepen(target, budget);
            look.expanded
        })
    }
}

impl<B: Word> Look<'_, '_, B> {
    fn sort(&mut self, first: usize) {
        self.steps[first..].sort_by(|a, b| b.hope.total_cmp(&a.hope));
    }

    /// Improves the hopes of the steps a ply at a time, while the choice is open and matters.
    #[inline(never)]
    fn deepen(&mut self, target: f32, budget: u64) {
        for plies in 1..=budget.min(MOST_DOUBLINGS as u64 * 2) {
            self.sort(0);
            let [best, second, ..] = self.steps[..] else { return };
            if self.expanded >= budget
                || second.hope < best.hope - BEHIND
                || best.hope < target - HOPELESS
            {
                return;
            }
            let mut most = f32::MIN;
            for at in 0..self.steps.len() {
                if self.steps[at].hope < most - BEHIND {
                    break;
                }
                self.steps[at].hope = self.hope(self.steps[at], plies, [most - 1.0, f32::MAX]);
                most = most.max(self.steps[at].hope);
            }
        }
    }

    /// The step's hope by an alpha-beta of so many plies more.
    fn hope(&mut self, step: Step<B>, plies: u64, [alpha, beta]: [f32; 2]) -> f32 {
        if plies == 0
            || self.expanded >= self.limit
            || step.next.ending().is_some()
            || !self.machine.is_within_limits(&step.next)
        {
            return step.hope;
        }
        self.expanded += 1;
        let first = self.steps.len();
        self.outlook.expand(self.machine, self.sign, &step.next, self.steps);
        if self.steps.len() == first {
            return step.hope_with(self.outlook.settled(self.machine, self.sign, &step.next));
        }
        if plies > 1 {
            self.sort(first);
        }
        let [alpha, beta] = match step.next.extra_turn {
            true => [alpha - step.gain, beta - step.gain],
            false => [step.gain - beta, step.gain - alpha],
        };
        let mut best = f32::MIN;
        for at in first..self.steps.len() {
            let next = self.steps[at];
            if plies > 1 && (best >= beta || next.hope < self.steps[first].hope - BEHIND) {
                break;
            }
            best = best.max(self.hope(next, plies - 1, [alpha.max(best), beta]));
        }
        self.steps.truncate(first);
        step.hope_with(best)
    }
}

#[inline(always)]
fn seeds<B: Word>(position: &Position<B>) -> Score {
    position.seeds_in_pits().map(Score::from).iter().sum()
}
