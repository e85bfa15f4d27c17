//! From data to an axis: its range, its ticks and their labels.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};
use plotters::coord::types::RangedCoordf64;
use serde::{Deserialize, Serialize};

/// What the caller asked of an axis.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Axis {
    pub name: String,
    pub is_log: bool,
    pub range: Option<(f64, f64)>,
    /// Names for the positions 0, 1, 2 and so on.
    pub categories: Vec<String>,
}

/// An axis fitted to its data. The ends are logarithms on a logarithmic axis.
#[derive(Clone)]
pub(super) struct Scale {
    low: f64,
    high: f64,
    is_log: bool,
    pub ticks: Vec<(f64, String)>,
}

impl Ranged for Scale {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        start + (f64::from(end - start) * self.share(*value)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let ticks = self.ticks.iter().filter(|_| !hint.weight().allow_light_points());
        ticks.map(|tick| tick.0).collect()
    }

    fn range(&self) -> Range<f64> {
        let end = |end: f64| if self.is_log { 10f64.powf(end) } else { end };
        end(self.low)..end(self.high)
    }
}

impl Axis {
    /// A scale that holds `values`, and starts exactly at zero if bars stand on it.
    pub fn fit(&self, values: &[f64], most_ticks: usize, has_bars: bool) -> Scale {
        if !self.categories.is_empty() {
            let ticks = self.categories.iter().enumerate();
            let ticks = ticks.map(|(index, name)| (index as f64, name.clone())).collect();
            return Scale {
                low: -0.5,
                high: self.categories.len() as f64 - 0.5,
                is_log: false,
                ticks,
            };
        }
        let along = |value: f64| if self.is_log { value.log10() } else { value };
        let asked = self.range.map(|(low, high)| (along(low), along(high)));
        let runs_back = asked.is_some_and(|(first, last)| first > last);
        let asked =
            asked.map(|(first, last)| if runs_back { (last, first) } else { (first, last) });
        let asked = asked.filter(|(low, high)| low < high && (high - low).is_finite());
        let (low, high) = asked.unwrap_or_else(|| {
            let shown = values.iter().map(|&value| along(value)).filter(|value| value.is_finite());
            padded(shown.collect(), has_bars && !self.is_log)
        });
        let is_whole = values.iter().all(|value| !value.is_finite() || value.fract() == 0.0);
        let ticks = match self.is_log {
            true => log_ticks(low, high, most_ticks),
            false => linear_ticks(low, high, most_ticks, is_whole && asked.is_none()),
        };
        let scale = Scale { low, high, is_log: self.is_log, ticks };
        if runs_back { scale.reversed() } else { scale }
    }
}

impl Scale {
    /// How far along the axis `value` lies, from 0 to 1. What lies beyond is put at the end.
    pub fn share(&self, value: f64) -> f64 {
        let along = if self.is_log { value.max(0.0).log10() } else { value };
        ((along - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// The same scale from the other end, as rows run downwards.
    pub fn reversed(self) -> Self {
        Self { low: self.high, high: self.low, ..self }
    }

    /// Keeps every second, fifth or tenth tick and so on, if there are more than `most`.
    pub fn thin(&mut self, most: f64) {
        let count = self.ticks.len() as f64;
        let strides = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)));
        let stride = strides.into_iter().find(|&stride| count / stride as f64 <= most.max(1.0));
        let stride = stride.unwrap_or(1);
        self.ticks = self.ticks.drain(..).skip(stride - 1).step_by(stride).collect();
    }

    pub fn label(&self, value: f64) -> &str {
        self.ticks.iter().find(|tick| tick.0 == value).map_or("", |tick| &tick.1)
    }

    pub fn labels(&self) -> impl Iterator<Item = &String> {
        self.ticks.iter().map(|tick| &tick.1)
    }

    pub fn can_show(&self, value: f64) -> bool {
        let along = if self.is_log { value.log10() } else { value };
        (self.low.min(self.high)..=self.low.max(self.high)).contains(&along)
    }
}

fn padded(mut values: Vec<f64>, from_zero: bool) -> (f64, f64) {
    values.extend((from_zero || values.is_empty()).then_some(0.0));
    let low = values.iter().copied().fold(f64::INFINITY, f64::min);
    let high = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let size = low.abs().max(high.abs());
    let padding =
        if high - low > 1e-9 * size { 0.06 * (high - low) } else { (0.1 * size).max(1.0) };
    (if from_zero && low == 0.0 { low } else { low - padding }, high + padding)
}

fn linear_ticks(low: f64, high: f64, most: usize, only_whole: bool) -> Vec<(f64, String)> {
    let mut ticks = RangedCoordf64::from(low..high).key_points(most);
    if only_whole {
        ticks.retain(|tick| (tick - tick.round()).abs() < 1e-9);
    }
    let step = if let [first, second, ..] = ticks[..] { second - first } else { 1.0 };
    let decimals = (-step.log10() - 1e-6).ceil().max(0.0) as usize;
    let label = |tick: f64| match tick.abs() >= 1e6 && step >= 1e5 {
        true => {
            let power = tick.abs().log10().floor();
            let digits = (tick / 10f64.powf(power) * 100.0).round() / 100.0;
            format!("{}×{}", number(digits), power_of_ten(power as i32))
        }
        false => crate::Cell::fixed(tick, decimals).to_string().replace('-', "−"),
    };
    ticks.into_iter().map(|tick| (tick, label(tick))).collect()
}

fn log_ticks(low: f64, high: f64, most: usize) -> Vec<(f64, String)> {
    let powers = low.floor() as i32..=high.ceil() as i32;
    let is_plain = low > -4.0 && high < 5.0;
    let digits: &[i32] = if high - low < 2.2 { &[1, 2, 5] } else { &[1] };
    let stride = ((high - low) / most as f64).ceil().max(1.0) as i32;
    let mut ticks = Vec::new();
    for power in powers.filter(|power| power % stride == 0) {
        for &digit in digits {
            let tick = f64::from(digit) * 10f64.powi(power);
            let label = match digit {
                _ if is_plain => format!("{tick:.*}", (-power).max(0) as usize),
                1 => power_of_ten(power),
                _ => format!("{digit}×{}", power_of_ten(power)),
            };
            if (low..=high).contains(&tick.log10()) {
                ticks.push((tick, label));
            }
        }
    }
    if ticks.len() < 2 {
        linear_ticks(10f64.powf(low), 10f64.powf(high), most, false)
    } else {
        ticks
    }
}

fn power_of_ten(power: i32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |letter: char| letter.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    format!("10{}", power.to_string().chars().map(raise).collect::<String>())
}

/// A number to at most three decimals, with a true minus sign.
pub(super) fn number(value: f64) -> String {
    let text = crate::Cell::fixed(value, 3).to_string();
    text.trim_end_matches('0').trim_end_matches('.').replace('-', "−")
}
