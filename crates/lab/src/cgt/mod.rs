//! Outcome classes, nim-values and canonical forms.

mod figure;

use std::time::Instant;

use plyscope_catalog::{AnyGame, AnyPosition};
use plyscope_core::{Error, Game, Result};
use plyscope_report::{Figure, Format};
use plyscope_solvers::Resources;
use plyscope_sums::{Form, Forms, Notation, Outcome, Side, Thermograph};
use serde::{Deserialize, Serialize};

use crate::Lab;
use crate::request::{Cgt, Quantity};
use crate::target::{claim_as, shown};

/// What is known of a combinatorial game. Numbers and forms are text, such as `-3/4` and `{1|*}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameValue {
    /// `L` or `R` if Left or Right wins whoever begins, and `N` or `P` if the next or the previous
    /// player does.
    pub outcome: String,
    /// The size of the nim-heap that it equals, if it equals one.
    pub nim_value: Option<u32>,
    /// As CGSuite reads it. A form that is too long to write has none.
    pub canonical_form: Option<String>,
    /// The same for LaTeX.
    pub latex: Option<String>,
    /// How urgent it is to move. A number with denominator d has -1/d.
    pub temperature: Option<String>,
    /// What each of many copies is worth.
    pub mean: Option<String>,
    /// The number that best play first reaches if Left begins.
    pub left_stop: Option<String>,
    /// The same if Right does.
    pub right_stop: Option<String>,
    /// How many ups it is worth, if it is all-small.
    pub atomic_weight: Option<String>,
}

/// One independent part of a position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RegionValue {
    /// Which position of the sum it is in, from 0.
    pub term: usize,
    /// The names of its cells.
    pub cells: Vec<String>,
    /// Its value, unless that is too long to write.
    pub canonical_form: Option<String>,
    #[serde(skip)]
    places: Vec<usize>,
}

/// The value of a position, or of a sum.
#[derive(Default, Serialize)]
#[non_exhaustive]
pub struct SumValue {
    /// The games' names, joined by ` + `.
    pub game: String,
    /// What was found.
    #[serde(flatten)]
    pub value: GameValue,
    /// The regions in which somebody can move, if the form was asked for.
    pub regions: Vec<RegionValue>,
    /// The positions searched.
    pub nodes: u64,
    /// How long it took.
    pub seconds: f64,
    /// Where the figure was written.
    pub file: Option<String>,
    /// The positions.
    #[serde(skip)]
    pub terms: Vec<(AnyGame, AnyPosition)>,
    #[serde(skip)]
    thermograph: Option<Thermograph>,
}

impl SumValue {
    fn new(terms: Vec<(AnyGame, AnyPosition)>) -> Self {
        let game = terms.iter().map(|(game, _)| game.name()).collect::<Vec<_>>().join(" + ");
        Self { game, terms, ..Self::default() }
    }

    /// Each board with the values of its regions, and the thermograph. It needs the form.
    pub fn figure(&self) -> Option<Figure> {
        Some(figure::draw(self, self.thermograph.as_ref()?))
    }

    fn take_form(&mut self, forms: &mut Forms, form: Form) -> Result<()> {
        let (thermograph, weight) = (forms.thermograph(form)?, forms.atomic_weight(form)?);
        self.value = GameValue {
            outcome: forms.outcome(form).letter().into(),
            nim_value: forms.as_nimber(form),
            canonical_form: forms.text(form, Notation::Plain).ok(),
            latex: forms.text(form, Notation::Latex).ok(),
            temperature: Some(thermograph.temperature.to_string()),
            mean: Some(thermograph.mean.to_string()),
            left_stop: Some(forms.stop(form, Side::Left).to_string()),
            right_stop: Some(forms.stop(form, Side::Right).to_string()),
            atomic_weight: weight.and_then(|weight| forms.text(weight, Notation::Plain).ok()),
        };
        self.thermograph = Some(thermograph);
        Ok(())
    }
}

impl Lab {
    /// Values a position, or a sum of positions, of games that a player without a move loses.
    pub fn cgt(&self, request: &Cgt) -> Result<SumValue> {
        request.style.check()?;
        let mut terms = Vec::new();
        for setup in [&request.setup].into_iter().chain(&request.plus) {
            let start = self.start(setup)?;
            start.game.require_theory_of_sums()?;
            terms.push((start.game, start.line.last().clone()));
        }
        if request.out.is_some() && request.ask != Quantity::Form {
            return Err(Error::invalid("a figure needs the canonical form; ask for `form`"));
        }
        let out = claim_as(Format::of, &request.out, "cgt", terms.iter().map(|(game, _)| game))?;
        let (lab, started, mut found) = (self.within(None), Instant::now(), SumValue::new(terms));
        match (request.ask, &found.terms[..]) {
            (Quantity::Outcome, [(game, position)]) => {
                let outcome = game.outcome_class(position, &lab.resources, &lab.monitor)?;
                found.value.outcome = outcome.letter().into();
            }
            (Quantity::NimValue, terms) => {
                let mut sum = 0;
                for (game, position) in terms {
                    sum ^= game.nim_value(position, &lab.resources, &lab.monitor)?;
                }
                found.value.outcome = Outcome::new([sum != 0; 2]).letter().into();
                found.value.nim_value = Some(sum);
            }
            _ => lab.find_form(&mut found, request.max_size)?,
        }
        if let Some((out, figure)) = out.and_then(|out| Some((out, found.figure()?))) {
            self.save_figure(&figure.styled(&request.style)?, &out)?;
            found.file = Some(shown(out.path()));
        }
        Ok(SumValue {
            nodes: lab.monitor.nodes(),
            seconds: started.elapsed().as_secs_f64(),
            ..found
        })
    }

    fn find_form(&self, found: &mut SumValue, max_size: usize) -> Result<()> {
        let resources = Resources::new(self.resources.memory / 2);
        let (forms, mut sum) =
            (&mut Forms::new(resources.memory).with_max_size(max_size), Form::ZERO);
        let advised = |error| match error {
            Error::Limit(cause) => Error::limit(format!(
                "{cause}; the outcome or the nim-value of one position takes far less, or allow a greater size or more memory"
            )),
            other => other,
        };
        for (term, (game, position)) in found.terms.iter().enumerate() {
            let view = game.view(position);
            for (places, form) in
                game.regions(position, forms, &resources, &self.monitor).map_err(advised)?
            {
                sum = forms.add(sum, form).map_err(advised)?;
                let cells = places.iter().map(|&place| view.places[place].name.clone()).collect();
                let canonical_form = forms.text(form, Notation::Plain).ok();
                found.regions.push(RegionValue { term, cells, canonical_form, places });
            }
        }
        if let Err(too_long) = forms.text(sum, Notation::Plain) {
            self.warn(&too_long.to_string());
        }
        found.take_form(forms, sum).map_err(advised)
    }

    /// Values a game that is written out, such as `{2|-1/2} + ^*`.
    pub fn evaluate(&self, text: &str) -> Result<SumValue> {
        let forms = &mut Forms::new(self.resources.memory).with_max_size(Cgt::default().max_size);
        forms.heed(&self.monitor);
        let (form, mut found) = (forms.parse(text)?, SumValue::default());
        found.game = forms.text(form, Notation::Plain)?;
        found.take_form(forms, form).map(|()| found)
    }
}
