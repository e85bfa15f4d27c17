//! Canonical forms and nim-values of positions. Where no split is proved, a position is one region.

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::{Error, Game, Monitor, Result, stack};
use plyscope_solvers::Resources;
use plyscope_sums::{Form, Forms};
use rustc_hash::FxHashMap;

use super::{Sums, check_normal_play};
use crate::program::Word;
use crate::{Position, Rulebook};

impl<B: Word> Sums<B> {
    /// Says why the theory of sums does not cover the game, if it does not.
    pub fn require_theory(&self) -> Result<()> {
        check_normal_play(&self.game.0.model, self.game.0.sign).map_err(|reason| {
            Error::invalid(format!(
                "the theory of sums does not cover {}, as {reason}",
                self.game.name()
            ))
        })
    }

    /// The position with `X` to move, and with `O`.
    pub fn with_each_mover(&self, position: &Position<B>) -> [Position<B>; 2] {
        let upright = Position { extra_turn: false, ..Self::upright(position) };
        [upright, upright.turned()]
    }

    /// The regions that a position is the sum of, as their places and their canonical forms. `X` is Left.
    pub fn regions(
        &self,
        position: &Position<B>,
        forms: &mut Forms,
        resources: &Resources,
        monitor: &Monitor,
    ) -> Result<Vec<(Vec<usize>, Form)>> {
        self.require_theory()?;
        let places =
            |cells: Wide| cells.cells().map(|cell| self.game.drawn_at(position, cell)).collect();
        let walled = self.split().is_err().then(|| self.split_within_walls(position)).flatten();
        let Some(split) = self.split().ok().or(walled.as_ref()) else {
            let form = self.whole(position, forms, monitor)?.0;
            return Ok(vec![(places(self.game.0.model.board.cells), form)]);
        };
        let parts = split.regions.split(&self.facts(split, position));
        let cells = parts
            .iter()
            .map(|planes| places(planes.iter().fold(Wide::EMPTY, |all, &plane| all | plane)));
        if !split.regions.is_impartial() {
            return Ok(cells.zip(split.regions.forms(&parts, forms, monitor)?).collect());
        }
        let solver = split.regions.solver(resources.memory)?;
        let heap = |(cells, part)| Ok((cells, forms.nimber(solver.nim_value(part, monitor)?)?));
        cells.zip(&parts).map(heap).collect()
    }

    /// The nim-value of a position in which both players have the same moves, now and later.
    pub fn nim_value(
        &self,
        position: &Position<B>,
        resources: &Resources,
        monitor: &Monitor,
    ) -> Result<u32> {
        self.require_theory()?;
        let value = match self.split() {
            Ok(split) if !split.regions.is_impartial() => None,
            Ok(split) => Some(
                split
                    .regions
                    .solver(resources.memory)?
                    .nim_value(&self.facts(split, position), monitor)?,
            ),
            Err(_) => {
                let forms = &mut Forms::new(resources.memory);
                let (form, is_impartial) = self.whole(position, forms, monitor)?;
                forms.as_nimber(form).filter(|_| is_impartial)
            }
        };
        value.ok_or_else(|| {
            Error::invalid(format!(
                "{} has no nim-values, as the players have different moves; ask for the form, or add the option `impartial`",
                self.game.name()
            ))
        })
    }

    /// The form by plain recursion, and whether the players always had options of the same values.
    pub(crate) fn whole(
        &self,
        position: &Position<B>,
        forms: &mut Forms,
        monitor: &Monitor,
    ) -> Result<(Form, bool)> {
        forms.heed(monitor);
        let mut walk = Whole {
            game: &self.game,
            forms,
            monitor,
            known: FxHashMap::default(),
            is_impartial: true,
        };
        Ok((walk.form(self.with_each_mover(position)[0])?, walk.is_impartial))
    }
}

struct Whole<'a, B> {
    game: &'a Rulebook<B>,
    forms: &'a mut Forms,
    monitor: &'a Monitor,
    /// A position that is being valued has no form yet.
    known: FxHashMap<Position<B>, Option<Form>>,
    is_impartial: bool,
}

impl<B: Word> Whole<'_, B> {
    fn form(&mut self, position: Position<B>) -> Result<Form> {
        if let Some(known) = self.known.get(&position) {
            let cause = "as a position recurs if one player moves several times running";
            return known.ok_or_else(|| {
                Error::invalid(format!(
                    "the theory of sums does not cover {}, {cause}",
                    self.game.name()
                ))
            });
        }
        stack::check()?;
        self.monitor.add_nodes(1);
        self.forms.charge(3 * size_of::<(Position<B>, Option<Form>)>())?;
        self.known.insert(position, None);
        let mut options = [Vec::new(), Vec::new()];
        for (options, mover) in options.iter_mut().zip([position, position.turned()]) {
            for legal in self.game.legal_moves(&mover) {
                options.push(self.form(Sums::upright(&self.game.play(&mover, legal)))?);
            }
            options.sort_unstable();
            options.dedup();
        }
        self.is_impartial &= options[0] == options[1];
        let form = self.forms.game(&options[0], &options[1])?;
        self.known.insert(position, Some(form));
        Ok(form)
    }
}
