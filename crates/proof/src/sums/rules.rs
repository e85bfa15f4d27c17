//! The moves in a region, and the regions that it falls into.

use plyscope_core::bits::Bits;
use plyscope_core::local::{Description, Fact, Facts, Moves, PLANES, Rewrite};
use plyscope_core::{Error, Player, Result};

/// For each cell up to the last that has a fact, a bit for each plane.
pub(super) type Region = Vec<u8>;

/// In a game of liberties, the bit of an empty cell. The first player's stone has the next.
const EMPTY: u8 = 1;

pub(super) struct Rules {
    pub(super) cells: usize,
    pub(super) is_impartial: bool,
    kind: Kind,
}

enum Kind {
    /// Each player's moves, by the cell of their first need.
    Rewrites {
        by_cell: [Vec<Vec<Rewrite>>; 2],
        only_deletes: bool,
    },
    Liberties {
        neighbours: Vec<Vec<usize>>,
    },
}

fn at(region: &[u8], cell: impl Into<usize>) -> u8 {
    region.get(cell.into()).copied().unwrap_or(0)
}

fn holds(region: &[u8], fact: &Fact) -> bool {
    at(region, fact.cell) >> fact.plane & 1 == 1
}

pub(super) fn trimmed(mut region: Region) -> Region {
    region.truncate(region.iter().rposition(|&facts| facts != 0).map_or(0, |last| last + 1));
    region
}

impl Rules {
    pub(super) fn new(local: &Description) -> Result<Self> {
        let cells = local.rows * local.columns;
        let (kind, is_impartial) = match &local.moves {
            Moves::Rewrites(moves) => {
                let mut by_cell = [vec![Vec::new(); cells], vec![Vec::new(); cells]];
                for (by_cell, moves) in by_cell.iter_mut().zip(moves) {
                    for rewrite @ Rewrite { needs, adds, .. } in moves {
                        // So a cell without facts is out of play for good, on which `split` rests.
                        let is_needed = |add: &Fact| needs.iter().any(|need| need.cell == add.cell);
                        if needs.is_empty() || !adds.iter().all(is_needed) {
                            return Err(Error::invalid("a move brings a cell back into play"));
                        }
                        by_cell[usize::from(needs[0].cell)].push(rewrite.clone());
                    }
                }
                let only_deletes = moves.iter().flatten().all(|rewrite| rewrite.adds.is_empty());
                let is_impartial = by_cell[0] == by_cell[1];
                (Kind::Rewrites { by_cell, only_deletes }, is_impartial)
            }
            Moves::Liberties { neighbours: pairs, is_impartial } => {
                let mut neighbours = vec![Vec::new(); cells];
                for [one, other] in pairs.iter().map(|pair| pair.map(usize::from)) {
                    neighbours[one].push(other);
                    neighbours[other].push(one);
                }
                (Kind::Liberties { neighbours }, *is_impartial)
            }
        };
        Ok(Self { cells, is_impartial, kind })
    }

    /// A whole position.
    pub(super) fn region(&self, facts: &Facts) -> Region {
        let of = |cell| (0..PLANES).map(|plane| u8::from(facts[plane].has(cell)) << plane).sum();
        trimmed((0..self.cells).map(of).collect())
    }

    pub(super) fn has_moves(&self, region: &[u8]) -> bool {
        [Player::FIRST, Player::SECOND].iter().any(|&side| !self.options(region, side).is_empty())
    }

    /// What each of a player's moves leaves.
    pub(super) fn options(&self, region: &[u8], mover: Player) -> Vec<Region> {
        let mut options = Vec::new();
        for cell in (0..region.len()).filter(|&cell| region[cell] != 0) {
            match &self.kind {
                Kind::Rewrites { by_cell, .. } => {
                    let moves = by_cell[mover.index()][cell].iter();
                    let legal = moves.filter(|it| it.needs.iter().all(|need| holds(region, need)));
                    options.extend(legal.map(|rewrite| rewritten(region, rewrite)));
                }
                Kind::Liberties { neighbours } if region[cell] == EMPTY => {
                    for colour in (0..2).filter(|&it| it == mover.index() || self.is_impartial) {
                        let mut after = region.to_vec();
                        after[cell] = EMPTY << (1 + colour);
                        options.extend(all_breathe(&after, neighbours).then_some(after));
                    }
                }
                Kind::Liberties { .. } => {}
            }
        }
        options
    }

    /// Parts of which no move, now or later, has to do with two. What no move needs is left out.
    pub(super) fn split(&self, region: &[u8]) -> Vec<Region> {
        let mut links = Links((0..region.len()).collect());
        let mut kept = region.to_vec();
        let cells = || (0..region.len()).filter(|&cell| region[cell] != 0);
        match &self.kind {
            Kind::Rewrites { by_cell, only_deletes } => {
                // The facts that are true, or may yet be, within some part of the region.
                let may_hold = |part: &[u8], fact: &Fact| match only_deletes {
                    true => holds(part, fact),
                    false => at(part, fact.cell) != 0,
                };
                let sides = &by_cell[usize::from(self.is_impartial)..];
                let possible: Vec<&Rewrite> = (sides.iter())
                    .flat_map(|by_cell| cells().flat_map(|cell| &by_cell[cell]))
                    .filter(|rewrite| rewrite.needs.iter().all(|need| may_hold(region, need)))
                    .collect();
                kept.fill(0);
                for need in possible.iter().flat_map(|rewrite| &rewrite.needs) {
                    let cell = usize::from(need.cell);
                    kept[cell] |= if *only_deletes { 1 << need.plane } else { region[cell] };
                }
                for Rewrite { needs, deletes, .. } in possible {
                    for fact in needs.iter().chain(deletes).filter(|fact| may_hold(&kept, fact)) {
                        links.join(needs[0].cell.into(), fact.cell.into());
                    }
                }
            }
            // Only stones of different colours do not bear on each other.
            Kind::Liberties { neighbours } => {
                for cell in cells() {
                    for &other in neighbours[cell].iter().filter(|&&other| at(region, other) != 0) {
                        let pair = [region[cell], region[other]];
                        if pair[0] == pair[1] || pair.contains(&EMPTY) {
                            links.join(cell, other);
                        }
                    }
                }
            }
        }
        let mut parts: Vec<(usize, Region)> = Vec::new();
        for cell in cells().filter(|&cell| kept[cell] != 0) {
            let root = links.root(cell);
            let index = parts.iter().position(|part| part.0 == root).unwrap_or_else(|| {
                parts.push((root, Vec::with_capacity(region.len())));
                parts.len() - 1
            });
            parts[index].1.resize(cell, 0);
            parts[index].1.push(kept[cell]);
        }
        parts.into_iter().map(|part| part.1).collect()
    }

    /// Whether a region that a proof gives is one that play could lead to, as far as `split` needs.
    pub(super) fn admits(&self, region: &[u8]) -> bool {
        let Kind::Liberties { neighbours } = &self.kind else { return true };
        region.iter().all(|facts| [0, 1, 2, 4].contains(facts)) && all_breathe(region, neighbours)
    }
}

fn rewritten(region: &[u8], rewrite: &Rewrite) -> Region {
    let mut after = region.to_vec();
    for fact in rewrite.deletes.iter().filter(|fact| holds(region, fact)) {
        after[usize::from(fact.cell)] &= !(1 << fact.plane);
    }
    for fact in &rewrite.adds {
        after[usize::from(fact.cell)] |= 1 << fact.plane;
    }
    trimmed(after)
}

/// Whether every group of stones has an empty neighbour.
fn all_breathe(region: &[u8], neighbours: &[Vec<usize>]) -> bool {
    let mut unreached = region.to_vec();
    let mut front: Vec<usize> = (0..region.len()).filter(|&cell| region[cell] == EMPTY).collect();
    while let Some(cell) = front.pop() {
        unreached[cell] = 0;
        let is_fed = |other: &&usize| {
            at(&unreached, **other) > EMPTY && [EMPTY, region[**other]].contains(&region[cell])
        };
        front.extend(neighbours[cell].iter().filter(is_fed));
    }
    unreached.iter().all(|&facts| facts == 0)
}

/// Disjoint sets of cells.
struct Links(Vec<usize>);

impl Links {
    fn root(&mut self, mut cell: usize) -> usize {
        while self.0[cell] != cell {
            self.0[cell] = self.0[self.0[cell]];
            cell = self.0[cell];
        }
        cell
    }

    fn join(&mut self, one: usize, other: usize) {
        let [one, other] = [one, other].map(|cell| self.root(cell));
        self.0[one.max(other)] = one.min(other);
    }
}
