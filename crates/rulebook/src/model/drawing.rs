//! The cells that a file's `[draw]` names.

use plyscope_core::bits::{Bits, Wide};

use super::expression::Evaluator;
use super::state::State;
use crate::fault::{Checked, refuse};
use crate::read::Tiling;
use crate::read::syntax::Expression;

#[derive(Debug)]
pub(crate) struct Drawing {
    pub(crate) on_points: bool,
    pub(crate) walls: Wide,
    pub(crate) marked: Wide,
    pub(crate) regions: Vec<Wide>,
}

impl Drawing {
    pub(super) fn new<'a>(evaluator: &mut Evaluator<'a>, blank: &State) -> Checked<Self> {
        let (parsed, tiling) = (evaluator.parsed, evaluator.board.tiling);
        let mut cells = |cells: &'a Expression| {
            let value = evaluator.value(cells, blank, &Vec::new())?;
            evaluator.fixed_set(value).map_err(|fault| fault.at(&cells.at))
        };
        let drawing = Self {
            on_points: parsed.sheet.on_points.unwrap_or_default(),
            walls: parsed.walls.as_ref().map_or(Ok(Wide::EMPTY), &mut cells)?,
            marked: parsed.marked.as_ref().map_or(Ok(Wide::EMPTY), &mut cells)?,
            regions: parsed.regions.iter().map(cells).collect::<Checked<_>>()?,
        };
        if drawing.walls.any() && tiling != Tiling::Squares {
            refuse!("`walls` in [draw] needs a grid of squares");
        }
        if matches!(tiling, Tiling::Pits | Tiling::Graph)
            && (drawing.on_points || !drawing.regions.is_empty())
        {
            refuse!("`points` and `regions` in [draw] need a grid");
        }
        Ok(drawing)
    }
}
