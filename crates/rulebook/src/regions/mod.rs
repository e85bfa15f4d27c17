//! Proves from a model that its positions are sums of independent regions.
//!
//! `cases` writes each move out, with the help of `partial`, and `facts` turns those into the
//! rewrites from which [`plyscope_sums`] derives regions and their keys. `liberties` is for moves
//! that depend on whole groups. `engine` solves by the result, and `values` finds canonical forms.

mod cases;
mod engine;
mod facts;
mod liberties;
mod partial;
#[cfg(test)]
mod tests;
mod values;

use std::sync::{Arc, OnceLock};

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::local::{Description, Facts, Moves, Rewrite};
use plyscope_core::{Game, Player};
use plyscope_sums::Regions;

use self::facts::Meanings;
use self::partial::{Contents, Literal};
use crate::model::Model;
use crate::model::symmetry::candidates;
use crate::program::Word;
use crate::read::Tiling;
use crate::{Position, Rulebook};

/// Moves that reach further than this, in rows or columns, seldom let a board fall apart.
const MAX_REACH: usize = 3;

/// A game from a rules file, as the theory of sums sees it.
#[derive(Clone, Debug)]
pub struct Sums<B> {
    game: Rulebook<B>,
    /// Proved when it is first needed. The error is the reason why there is none.
    split: Arc<OnceLock<Result<Split, String>>>,
}

#[derive(Debug)]
struct Split {
    description: Description,
    regions: Regions,
    meanings: Meanings,
    /// Whether a search by sums can be expected to beat the other searches.
    pays: bool,
}

/// Says why the game is not one that the player without a move loses, with turns that alternate.
fn check_normal_play(model: &Model, sign: i32) -> Result<(), String> {
    let loses = model.sides.iter().all(|side| model.terms.fixed_number(side.no_move) == Some(-1));
    let leaves = model.sides.iter().flat_map(|side| side.moves.leaves());
    Err(if model.sides.len() > 2 {
        "there are more than two players".into()
    } else if sign < 0 {
        "equal games cannot be exchanged in misère play".into()
    } else if let Some(ending) = model.parsed.ends.first() {
        format!("`{}` can end the game while moves are left", ending.name)
    } else if !loses || model.forced_pass {
        "a player without a move does not simply lose".into()
    } else if let Some(leaf) = leaves.into_iter().find(|leaf| leaf.again) {
        format!("a player can move again after `{}`", model.parsed.moves[leaf.rule].name)
    } else if model.can_recur {
        "its positions may recur".into()
    } else {
        return Ok(());
    })
}

impl Split {
    /// It holds for the positions in which the `walls` stand.
    fn find(model: &Model, sign: i32, walls: &[Literal]) -> Result<Self, String> {
        check_normal_play(model, sign)?;
        model.check_is_of_pieces()?;
        let (names, board) = (&model.parsed.names, &model.board);
        if !names.counters.is_empty() || !names.marks.is_empty() {
            return Err("counters and marks belong to the whole board".into());
        }
        let is_graph = matches!(board.tiling, Tiling::Graph | Tiling::Cubes);
        let (rows, columns) =
            if is_graph { (1, board.names.len()) } else { (board.grid.rows, board.grid.columns) };
        let cells: Vec<usize> = board
            .cells
            .cells()
            .filter(|&cell| walls.iter().all(|wall| wall.cell != cell))
            .collect();
        let (moves, meanings, pays) = if let Some(moves) = liberties::find(model) {
            let meaning = |contents| {
                cells.iter().map(|&cell| (cell, vec![Literal { cell, contents }])).collect()
            };
            (moves, [1, 2, 4].map(meaning).into(), true)
        } else {
            let cases = [
                cases::of_player(model, Player::FIRST, walls)?,
                cases::of_player(model, Player::SECOND, walls)?,
            ];
            let all = Contents::MAX
                >> (Contents::BITS as usize - partial::contents(model, Player::FIRST).len());
            let found = facts::translate(&cases, all, &cells)?;
            if !facts::always_ends(&found.moves, rows, columns) {
                return Err("one player might go on moving for ever".into());
            }
            let is_near = |rewrite: &Rewrite| {
                let place = |cell: u16| (usize::from(cell) / columns, usize::from(cell) % columns);
                let (row, column) = place(rewrite.needs[0].cell);
                let mut places =
                    rewrite.needs.iter().chain(&rewrite.deletes).map(|fact| place(fact.cell));
                places.all(|other| other.0.abs_diff(row).max(other.1.abs_diff(column)) <= MAX_REACH)
            };
            let pays = found.forgets_stones
                || is_graph
                || rows.min(columns) == 1
                || found.moves.iter().flatten().all(is_near);
            (Moves::Rewrites(found.moves), found.meanings, pays)
        };
        let description = Description { rows, columns, moves, symmetries: candidates(board) };
        let regions = Regions::new(&description).ok_or("a position is too large for a key")?;
        Ok(Self { description, regions, meanings, pays })
    }
}

impl<B: Word> Sums<B> {
    /// Nothing is proved until it is needed.
    pub fn new(game: &Rulebook<B>) -> Self {
        Self { game: game.clone(), split: Arc::default() }
    }

    fn split(&self) -> Result<&Split, &String> {
        self.split.get_or_init(|| Split::find(&self.game.0.model, self.game.0.sign, &[])).as_ref()
    }

    /// The moves written out and the regions that follow from them, if a split is proved.
    pub fn local(&self) -> Option<(&Description, &Regions)> {
        self.split().ok().map(|split| (&split.description, &split.regions))
    }

    /// What is true of a position, in the terms of [`local`](Self::local).
    pub fn local_facts(&self, position: &Position<B>) -> Facts {
        self.split().map(|split| self.facts(split, position)).unwrap_or_default()
    }

    /// What was proved, a sentence each.
    pub fn findings(&self) -> Vec<String> {
        let claim = "A position is a sum of independent regions";
        let split = match self.split() {
            Ok(split) => split,
            Err(reason) => return vec![format!("{claim}: no, as {reason}")],
        };
        let kind = if split.regions.is_impartial() { "impartial" } else { "partisan" };
        let search = if self.searched().is_some() {
            "a search by sums takes the place of the other"
        } else {
            "the other search is faster"
        };
        vec![format!("{claim}: yes. The game is {kind}, and {search}")]
    }

    /// A split for one position, in which neutral pieces may leave few enough moves to write out.
    fn split_within_walls(&self, position: &Position<B>) -> Option<Split> {
        let model = &self.game.0.model;
        let contents = partial::contents(model, Player::FIRST);
        let wall = |cell| {
            let planes = position.contents(cell, self.game.0.planes);
            let index = contents.iter().position(|&other| other == planes && planes & 3 == 3)?;
            Some(Literal { cell, contents: Contents::checked_shl(1, index as u32)? })
        };
        let walls: Vec<Literal> = model.board.cells.cells().filter_map(wall).collect();
        (!walls.is_empty()).then(|| Split::find(model, self.game.0.sign, &walls).ok())?
    }

    /// A position as the first player sees it.
    fn upright(position: &Position<B>) -> Position<B> {
        if position.to_move == Player::FIRST { *position } else { position.turned() }
    }

    fn facts(&self, split: &Split, position: &Position<B>) -> Facts {
        let (model, position) = (&self.game.0.model, Self::upright(position));
        let mut facts = Facts::default();
        // This covers a typed position with a group that has no liberty, which bars every move.
        if [position, position.turned()].iter().all(|position| self.game.score(position).is_some())
        {
            return facts;
        }
        let contents = partial::contents(model, Player::FIRST);
        let content = |cell| {
            contents
                .iter()
                .position(|&planes| planes == position.contents(cell, self.game.0.planes))
        };
        let held: Vec<Contents> = (0..model.board.names.len())
            .map(|cell| content(cell).map_or(0, |index| 1 << index))
            .collect();
        for (plane, meaning) in facts.iter_mut().zip(&split.meanings) {
            let holds = |literal: &Literal| literal.contents & held[literal.cell] != 0;
            let found = meaning.iter().filter(|(_, literals)| literals.iter().all(holds));
            *plane = Wide::from_cells(found.map(|(&cell, _)| cell));
        }
        facts
    }
}
