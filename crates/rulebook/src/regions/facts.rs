//! Turns cases into rewrites of facts, by choosing what the facts are.
//!
//! Mostly a fact is that a cell holds one of some contents. But where a move also looks at cells
//! that it leaves alone, as when a stone bars its neighbours, stones would tie regions together for
//! good. A fact is then that a cell is still open to some move, and the stones are forgotten.

use std::collections::{BTreeMap, BTreeSet};

use plyscope_core::local::{Fact, PLANES, Rewrite};

use super::cases::Case;
use super::partial::{Contents, Literal};

/// For each plane and cell, the literals that must all hold for that fact.
pub(super) type Meanings = Vec<BTreeMap<usize, Vec<Literal>>>;

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Keeps,
    Deletes,
    Adds,
    Varies,
}

/// The rules as rewrites.
pub(super) struct Translation {
    pub(super) meanings: Meanings,
    pub(super) moves: [Vec<Rewrite>; 2],
    pub(super) forgets_stones: bool,
}

impl Case {
    fn possible(&self, cell: usize, all: Contents) -> impl Iterator<Item = usize> + Clone + use<> {
        let known = self.literals.iter().find(|literal| literal.cell == cell);
        let contents = known.map_or(all, |literal| literal.contents);
        (0..Contents::BITS as usize).filter(move |content| contents >> content & 1 == 1)
    }

    fn effect(&self, Literal { cell, contents }: Literal, all: Contents) -> Effect {
        let Some(change) = self.changes.get(&cell) else { return Effect::Keeps };
        let holds = |content: usize| contents >> content & 1 == 1;
        let truths =
            self.possible(cell, all).map(|content| (holds(content), holds(change[content].into())));
        if truths.clone().all(|(before, after)| before == after) {
            Effect::Keeps
        } else if truths.clone().all(|(_, after)| !after) {
            Effect::Deletes
        } else if truths.clone().all(|(_, after)| after) {
            Effect::Adds
        } else {
            Effect::Varies
        }
    }

    /// The cells of the literals that it makes false, each with what it puts there.
    fn used_up(&self, all: Contents) -> impl Iterator<Item = (usize, u8)> {
        let used = self
            .literals
            .iter()
            .filter(move |&&literal| self.effect(literal, all) == Effect::Deletes);
        used.map(|literal| {
            (literal.cell, self.changes[&literal.cell][literal.contents.trailing_zeros() as usize])
        })
    }
}

fn fact(plane: usize, cell: usize) -> Fact {
    Fact { cell: cell as u16, plane: plane as u8 }
}

/// `all` is every content, and `cells` the board.
pub(super) fn translate(
    cases: &[Vec<Case>; 2],
    all: Contents,
    cells: &[usize],
) -> Result<Translation, String> {
    let only_looks =
        cases.iter().flatten().any(|case| case.used_up(all).count() < case.literals.len());
    match only_looks.then(|| by_openings(cases, all)).flatten() {
        Some(translation) => Ok(translation),
        None => by_contents(cases, all, cells),
    }
}

fn by_contents(
    cases: &[Vec<Case>; 2],
    all: Contents,
    cells: &[usize],
) -> Result<Translation, String> {
    let literals = cases.iter().flatten().flat_map(|case| &case.literals);
    let planes = Vec::from_iter(BTreeSet::from_iter(literals.map(|literal| literal.contents)));
    if planes.len() > PLANES {
        return Err(format!("the moves ask more than {PLANES} different things of cells"));
    }
    let read = planes.iter().fold(0, |read, contents| read | contents);
    let clears = |case: &Case| {
        let mut changes = case.changes.iter();
        changes.any(|(&cell, change)| {
            case.possible(cell, all).any(|content| read >> change[content] & 1 == 0)
        })
    };
    if !cases.iter().flatten().any(clears) {
        return Err("no move puts a cell out of play".into());
    }
    let meaning = |&contents: &Contents| {
        cells.iter().map(|&cell| (cell, vec![Literal { cell, contents }])).collect()
    };
    let meanings: Meanings = planes.iter().map(meaning).collect();
    let needs = |case: &Case| {
        let plane =
            |literal: &Literal| planes.partition_point(|&contents| contents < literal.contents);
        case.literals.iter().map(|literal| fact(plane(literal), literal.cell)).collect()
    };
    let moves =
        rewrites(cases, &meanings, all, &needs).ok_or("a move can bring a cell back into play")?;
    Ok(Translation { meanings, moves, forgets_stones: false })
}

/// A fact is what all the moves have in common that put one content on one cell.
fn by_openings(cases: &[Vec<Case>; 2], all: Contents) -> Option<Translation> {
    let mut common = BTreeMap::<u8, BTreeMap<usize, Vec<Literal>>>::new();
    for case in cases.iter().flatten() {
        for (cell, content) in case.used_up(all) {
            let literals = common
                .entry(content)
                .or_default()
                .entry(cell)
                .or_insert_with(|| case.literals.clone());
            literals.retain(|literal| case.literals.contains(literal));
            literals.sort_unstable();
        }
    }
    let meanings = Vec::from_iter(BTreeSet::from_iter(common.values().cloned()));
    let plane_of = |meaning| meanings.iter().position(|other| other == meaning).unwrap_or(0);
    let planes: BTreeMap<u8, usize> =
        common.iter().map(|(&content, meaning)| (content, plane_of(meaning))).collect();
    let is_covered = |case: &Case| {
        let is_meant = |literal| {
            case.used_up(all).any(|(cell, content)| common[&content][&cell].contains(literal))
        };
        case.literals.iter().all(is_meant)
    };
    if meanings.len() > PLANES || !cases.iter().flatten().all(is_covered) {
        return None;
    }
    let needs = |case: &Case| {
        case.used_up(all).map(|(cell, content)| fact(planes[&content], cell)).collect()
    };
    let moves = rewrites(cases, &meanings, all, &needs)?;
    let only_deletes = moves.iter().flatten().all(|rewrite| rewrite.adds.is_empty());
    only_deletes.then_some(Translation { meanings, moves, forgets_stones: true })
}

/// `None` unless each move does a fixed thing to each fact, and adds facts only where it needs one.
fn rewrites(
    cases: &[Vec<Case>; 2],
    meanings: &Meanings,
    all: Contents,
    needs: &dyn Fn(&Case) -> Vec<Fact>,
) -> Option<[Vec<Rewrite>; 2]> {
    let mut readers = BTreeMap::<usize, Vec<(Fact, &[Literal])>>::new();
    for (plane, meaning) in meanings.iter().enumerate() {
        for (&cell, literals) in meaning {
            for literal in literals {
                readers.entry(literal.cell).or_default().push((fact(plane, cell), literals));
            }
        }
    }
    let rewrite = |case: &Case| {
        let mut rewrite = Rewrite { needs: needs(case), ..Rewrite::default() };
        let touched = case.changes.keys().filter_map(|cell| readers.get(cell)).flatten();
        for (fact, literals) in BTreeMap::from_iter(touched.copied()) {
            let mut effects = literals.iter().map(|&literal| case.effect(literal, all));
            let is_in_play = rewrite.needs.iter().any(|need| need.cell == fact.cell);
            if effects.clone().any(|effect| effect == Effect::Deletes) {
                rewrite.deletes.push(fact);
            } else if is_in_play && effects.clone().all(|effect| effect == Effect::Adds) {
                rewrite.adds.push(fact);
            } else if effects.any(|effect| effect != Effect::Keeps) {
                return None;
            }
        }
        (!rewrite.needs.is_empty()).then_some(rewrite)
    };
    let [left, right] = cases.each_ref().map(|cases| {
        let moves: Option<BTreeSet<Rewrite>> = cases.iter().map(rewrite).collect();
        moves.map(Vec::from_iter)
    });
    Some([left?, right?])
}

/// Whether play ends however the players take turns, as it must in a sum. Moves that lower a
/// measure which none raises are struck out until none is left. A measure is the number of facts of
/// a plane, or the sum of their distances from one edge.
pub(super) fn always_ends(moves: &[Vec<Rewrite>; 2], rows: usize, columns: usize) -> bool {
    let mut left: Vec<&Rewrite> = moves.iter().flatten().collect();
    loop {
        let before = left.len();
        for (plane, measure) in
            (0..PLANES).flat_map(|plane| (0..5).map(move |measure| (plane, measure)))
        {
            let weight = |fact: &Fact| {
                let (row, column) =
                    (usize::from(fact.cell) / columns, usize::from(fact.cell) % columns);
                let weights = [1, row + 1, rows - row, column + 1, columns - column];
                if usize::from(fact.plane) == plane { weights[measure] } else { 0 }
            };
            let change = |rewrite: &Rewrite| {
                let lost = rewrite.needs.iter().filter(|fact| rewrite.deletes.contains(fact));
                rewrite.adds.iter().map(weight).sum::<usize>().cmp(&lost.map(weight).sum())
            };
            if left.iter().all(|rewrite| change(rewrite).is_le()) {
                left.retain(|rewrite| change(rewrite).is_eq());
            }
        }
        if left.is_empty() || left.len() == before {
            return left.is_empty();
        }
    }
}
