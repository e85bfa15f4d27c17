//! Büchi games: who can force play either to leave a graph well, or to meet a goal again and again.

use std::collections::BTreeSet;

use plyscope_core::loopy::Acquittal;
use plyscope_core::{Monitor, Result, Score};

use super::check_at;
use super::components::Components;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Goal {
    /// A move that acquits the player, or a way out that does not lose.
    Acquittal,
    /// A position whose repetition scores so much for the player, or a way out that does.
    AtLeast(Score),
}

/// A node. Its scores are for the player to move.
pub(super) struct Place {
    /// Where its passages end. They begin where those of the node before it do.
    end: usize,
    /// The best of the moves that leave the graph.
    exit: Option<Score>,
    repetition: Score,
}

/// A move that stays in the graph.
pub(super) struct Passage {
    pub target: u32,
    pub keeps_turn: bool,
    pub acquits: Acquittal,
}

#[derive(Default)]
pub(super) struct Arena {
    places: Vec<Place>,
    pub passages: Vec<Passage>,
    /// Every score of a place, for either player.
    pub scores: BTreeSet<Score>,
    /// The nodes in sets that lead to one another, each set after all that it leads to.
    components: Components,
}

impl Arena {
    /// Adds the next node, with the passages that were pushed since the last.
    pub fn close_place(&mut self, exit: Option<Score>, repetition: Score) {
        self.places.push(Place { end: self.passages.len(), exit, repetition });
        self.scores.extend(exit.into_iter().chain([repetition]).flat_map(|score| [score, -score]));
    }

    /// Ends the graph, once it has every node.
    pub fn close(&mut self, monitor: &Monitor) -> Result<()> {
        let onward = |node| self.passages_of(node).iter().map(|passage| passage.target as usize);
        self.components = Components::of(self.places.len(), onward, monitor)?;
        Ok(())
    }

    fn passages_of(&self, node: usize) -> &[Passage] {
        let start = node.checked_sub(1).map_or(0, |before| self.places[before].end);
        &self.passages[start..self.places[node].end]
    }

    /// The greatest set from which a player can force a goal that leads back into the set. At one of
    /// the `last_chances`, which are in order, a score that meets the goal is enough.
    ///
    /// A member is twice a node, plus 1 for the player who is not to move there.
    pub fn winners(
        &self,
        goal: Goal,
        last_chances: &[usize],
        monitor: &Monitor,
    ) -> Result<Vec<[bool; 2]>> {
        let mut kept = vec![[true; 2]; self.places.len()];
        let (mut forcing, mut undecided, mut steps) = (kept.clone(), Vec::new(), 0);
        let has_won = |member: usize| {
            last_chances.binary_search(&(member / 2)).is_ok()
                && self.scores_enough(goal, member / 2, member % 2 == 1)
        };
        for nodes in self.components.iter() {
            loop {
                let members = nodes.iter().flat_map(|&node| [2 * node, 2 * node + 1]);
                undecided.clear();
                undecided.extend(members.filter(|&member| {
                    kept.as_flattened()[member as usize] && !has_won(member as usize)
                }));
                undecided
                    .iter()
                    .for_each(|&member| forcing.as_flattened_mut()[member as usize] = false);
                loop {
                    let mut left = 0;
                    for index in 0..undecided.len() {
                        steps += 1;
                        check_at(steps, monitor)?;
                        let member = undecided[index];
                        if self.forces(goal, member as usize, &kept, &forcing) {
                            forcing.as_flattened_mut()[member as usize] = true;
                        } else {
                            undecided[left] = member;
                            left += 1;
                        }
                    }
                    if left == undecided.len() {
                        break;
                    }
                    undecided.truncate(left);
                }
                if undecided.is_empty() {
                    break;
                }
                undecided
                    .iter()
                    .for_each(|&member| kept.as_flattened_mut()[member as usize] = false);
            }
        }
        Ok(kept)
    }

    fn scores_enough(&self, goal: Goal, node: usize, waits: bool) -> bool {
        let score = self.places[node].repetition;
        matches!(goal, Goal::AtLeast(least) if least <= if waits { -score } else { score })
    }

    fn forces(&self, goal: Goal, member: usize, kept: &[[bool; 2]], forcing: &[[bool; 2]]) -> bool {
        let (node, waits) = (member / 2, member % 2 == 1);
        let exit = self.places[node].exit;
        let is_met = self.scores_enough(goal, node, waits);
        let serves = |passage: &Passage| {
            let Acquittal { mover, opponent } = passage.acquits;
            let acquits = goal == Goal::Acquittal && if waits { opponent } else { mover };
            let onward = if is_met || acquits { kept } else { forcing };
            onward[passage.target as usize][usize::from(waits == passage.keeps_turn)]
        };
        let least = if let Goal::AtLeast(least) = goal { least } else { 0 };
        let mut passages = self.passages_of(node).iter();
        match waits {
            true => exit.is_none_or(|score| -score >= least) && passages.all(serves),
            false => exit.is_some_and(|score| score >= least) || passages.any(serves),
        }
    }
}
