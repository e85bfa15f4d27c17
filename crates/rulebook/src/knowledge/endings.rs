//! Leaves out the endings that change no value: those that another implies, those that only say
//! what `no-move` would, and those that can never come first.

use plyscope_core::Score;
use plyscope_core::bits::Wide;

use super::Proved;
use super::clock::{Reading, Unreached};
use super::covers::{covers, imply};
use super::ground::{Ground, GroundMove};
use crate::model::Model;
use crate::model::substitution::Substitution;
use crate::model::terms::{Id, NONE, Terms};

#[derive(Clone, Debug)]
pub(super) struct Needed {
    pub(super) name: String,
    pub(super) test: Id,
    /// The score of the player who moved, in misère too, if it is fixed.
    pub(super) score: Option<Score>,
    /// The test as sets of cells, of which that player must hold one.
    pub(super) sets: Option<Vec<Wide>>,
}

#[derive(Debug)]
pub(super) struct Endings {
    /// For each player, in their order.
    pub(super) needed: [Vec<Needed>; 2],
    /// Each player's score when it has no move, in misère too, if that is fixed.
    pub(super) no_move: [Option<Score>; 2],
    /// The name of each ending that no player needs, and why.
    pub(super) left_out: Vec<(String, String)>,
}

impl Endings {
    /// What it leaves out changes no value from a position where no needed ending holds for either
    /// player, and that the ground's clock lasts from. If stones are only `placed`, that has the
    /// clock and the plies at the start.
    pub(super) fn find(
        ground: &mut Ground<'_>,
        terms: &mut Terms,
        moves: Option<&[Vec<GroundMove>; 2]>,
        placed: Option<(Reading, usize)>,
        sign: Score,
    ) -> Self {
        let model = ground.model;
        let fixed = |score| model.terms.fixed_number(score).map(|score| sign * score);
        let needed = model.pair().map(|side| {
            let endings = side.endings.iter().zip(&model.parsed.ends);
            let needed = endings.map(|(ending, named)| Needed {
                name: named.name.clone(),
                test: ending.test,
                score: fixed(ending.score),
                sets: covers(model, ending.test, false),
            });
            needed.collect()
        });
        let no_move = model.pair().map(|side| fixed(side.no_move));
        let mut endings = Self { needed, no_move, left_out: Vec::new() };
        endings.leave_out(|endings, side, at| endings.implied(ground, terms, side, at));
        if let Some((reading, plies)) = placed {
            endings
                .leave_out(|endings, side, at| endings.unreached(ground, reading, plies, side, at));
        }
        if let Some(moves) = moves {
            endings.leave_out(|endings, side, at| endings.as_no_move(ground, moves, side, at));
            if moves.iter().flatten().all(|found| found.changed == found.owned | found.emptied) {
                endings.leave_out(|endings, side, at| endings.never_first(ground, side, at));
            }
        }
        if placed.is_some() {
            endings.leave_out(|endings, side, at| endings.mirrored(model, terms, side, at));
        }
        let Self { needed, left_out, .. } = &mut endings;
        left_out.retain(|(name, _)| needed.iter().flatten().all(|ending| ending.name != *name));
        left_out.sort();
        left_out.dedup_by(|a, b| a.0 == b.0);
        endings
    }

    /// Each player's score when it has no move, if those are from -1 to 1.
    pub(super) fn plain_no_move(&self) -> Proved<[Score; 2]> {
        match self.no_move {
            [Some(first @ -1..=1), Some(second @ -1..=1)] => Ok([first, second]),
            _ => Err("`no-move` is no plain win, draw or loss".into()),
        }
    }

    fn leave_out(&mut self, mut reason: impl FnMut(&Self, usize, usize) -> Option<String>) {
        for side in 0..2 {
            for at in (0..self.needed[side].len()).rev() {
                if let Some(reason) = reason(self, side, at) {
                    self.left_out.push((self.needed[side].remove(at).name, reason));
                }
            }
        }
    }

    /// How many endings there are up to the first after `at` that may score otherwise.
    fn alike_until(&self, side: usize, at: usize) -> usize {
        let (endings, score) = (&self.needed[side], self.needed[side][at].score);
        let is_alike = |later: &&Needed| score.is_some() && later.score == score;
        at + 1 + endings[at + 1..].iter().take_while(is_alike).count()
    }

    fn implied(
        &self,
        ground: &mut Ground<'_>,
        terms: &mut Terms,
        side: usize,
        at: usize,
    ) -> Option<String> {
        let ending = &self.needed[side][at];
        if ending.test == NONE || ending.sets.as_ref().is_some_and(Vec::is_empty) {
            return Some("it never holds".into());
        }
        let others = (0..self.alike_until(side, at)).filter(|&other| other != at);
        let other = others.map(|other| &self.needed[side][other]).find(|other| {
            match ending.sets.as_ref().zip(other.sets.as_ref()) {
                Some((sets, others)) => imply(sets, others),
                None => {
                    terms.is_within(ending.test, other.test)
                        || ground.implies(ending.test, other.test)
                }
            }
        })?;
        Some(format!("`{}` holds whenever it does", other.name))
    }

    /// Whether the ending and all after it score what the next player's `no-move` does.
    fn scores_as_no_move(&self, side: usize, at: usize) -> bool {
        let scores = self.needed[side][at].score.zip(self.no_move[1 - side]);
        scores.is_some_and(|(score, no_move)| score == -no_move)
            && self.alike_until(side, at) == self.needed[side].len()
    }

    fn unreached(
        &self,
        ground: &mut Ground<'_>,
        reading: Reading,
        plies: usize,
        side: usize,
        at: usize,
    ) -> Option<String> {
        let test = self.needed[side][at].test;
        reading.holds(ground.model, test)?;
        let mut clock = ground.clock.clone();
        clock.unreached[side]
            .push(Unreached { test, may_come_last: self.scores_as_no_move(side, at) });
        clock.lasts(ground.model, reading, plies).then(|| {
            ground.clock = clock;
            "the board fills up first".into()
        })
    }

    /// As [`never_first`](Self::never_first), for any test of the other player's stones, which a
    /// placement leaves as they are.
    fn mirrored(&self, model: &Model, terms: &mut Terms, side: usize, at: usize) -> Option<String> {
        let test = self.needed[side][at].test;
        let [mine, theirs] = [false, true].map(|theirs| model.position.pieces(terms, theirs));
        let others = model.position.slots.into_iter().filter(|&slot| slot != theirs);
        let mut reads_others = false;
        terms.visit(&[test], |id| {
            reads_others |= id != NONE && others.clone().any(|slot| slot == id);
        });
        (!reads_others).then_some(())?;
        let image = Substitution::new([(theirs, mine)]).image(terms, test);
        let sooner =
            self.needed[1 - side].iter().find(|other| terms.is_within(image, other.test))?;
        Some(format!("`{}` has ended the game a move sooner", sooner.name))
    }

    fn as_no_move(
        &self,
        ground: &mut Ground<'_>,
        moves: &[Vec<GroundMove>; 2],
        side: usize,
        at: usize,
    ) -> Option<String> {
        let is_same = self.scores_as_no_move(side, at)
            && !ground.model.forced_pass
            && ground.leaves_no_move(self.needed[side][at].test, &moves[1 - side]);
        is_same.then(|| "`no-move` then gives the same score".into())
    }

    /// No move gives the other player a piece, so what that one holds it held after its own move.
    fn never_first(&self, ground: &Ground<'_>, side: usize, at: usize) -> Option<String> {
        let sets = covers(ground.model, self.needed[side][at].test, true)?;
        let is_sooner = |other: &&Needed| {
            let is_real = |others: &&Vec<Wide>| !others.contains(&Wide::default());
            other.sets.as_ref().filter(is_real).is_some_and(|others| imply(&sets, others))
        };
        let sooner = self.needed[1 - side].iter().find(is_sooner)?;
        Some(format!("`{}` has ended the game a move sooner", sooner.name))
    }
}
