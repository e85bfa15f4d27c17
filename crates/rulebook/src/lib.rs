//! Games from rules files. `docs/rules.md` describes the language.
//!
//! A file is parsed (`read`), run on terms in place of a position to find what it means on one board
//! (`model`), and compiled to native code on bitboards (`program`). Its symmetries, whether
//! a position can recur and what the solver knows (`knowledge`) are all derived from the model.
//!
//! ```
//! use plyscope_core::Game;
//! use plyscope_rulebook::{AnyWidth, Rules, Settings};
//!
//! let settings = Settings { size: Some("4x5".into()), ..Settings::default() };
//! let rules = Rules::built_in("connect-four").unwrap();
//! let AnyWidth::Narrow(game) = rules.compile(&settings)? else { unreachable!() };
//! assert_eq!(game.legal_moves(&game.start()).len(), 5);
//! # Ok::<(), plyscope_core::Error>(())
//! ```

mod board;
mod fault;
mod game;
mod knowledge;
mod model;
mod program;
mod ranked;
mod read;
mod regions;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use plyscope_core::bits::{Bits, Wide};
use plyscope_core::{Error, Result};

use game::key::Widths;
pub use game::{Position, Rulebook};
pub use knowledge::{Stones, lines_engine};
use model::Model;
pub use program::Word;
use read::{Outline, Parsed, Tiling};
pub use regions::Sums;

macro_rules! built_in {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../games/", $name, ".toml")))),*]
    };
}

/// The name and the text of each rules file that is built in.
pub const BUILT_IN: [(&str, &str); 12] = built_in![
    "connect-four",
    "breakthrough",
    "clobber",
    "domineering",
    "cram",
    "nogo",
    "y",
    "amazons",
    "three-mens-morris",
    "mu-torere",
    "oware",
    "kalah-rules"
];

/// The greatest size of a rules file, which is hundreds of times that of any built-in one.
pub const MAX_FILE_BYTES: u64 = 1 << 18;

/// The option that lets either player make either side's moves.
const IMPARTIAL: &str = "impartial";

/// A rules file with all that it inherits, ready to be compiled for a size and parameters.
#[derive(Clone, Debug)]
pub struct Rules {
    name: String,
    parsed: Arc<Parsed>,
}

/// What a spec says of a game from a file.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Such as `5x6`, in place of the file's size.
    pub size: Option<String>,
    /// Names with their values as typed. A name alone turns on one that is true or false, or the
    /// option `impartial`.
    pub parameters: Vec<(String, Option<String>)>,
    /// Whether every score is negated.
    pub misere: bool,
}

/// A game on the narrowest bitboards that its board fits.
#[derive(Clone, Debug)]
pub enum AnyWidth {
    /// Up to 64 cells. Seeds take more room, and may need a wider one.
    Narrow(Rulebook<u64>),
    /// Up to 128.
    Medium(Rulebook<u128>),
    /// Up to 384.
    Wide(Rulebook<Wide>),
}

impl Rules {
    /// Parses the text of the file at `path`. `read` fetches each file that it inherits.
    pub fn new(path: &Path, text: &str, read: &dyn Fn(&Path) -> Result<String>) -> Result<Self> {
        Ok(Self { name: path.display().to_string(), parsed: read::load(path, text, read)?.into() })
    }

    /// One of [`BUILT_IN`].
    pub fn built_in(name: &str) -> Option<Self> {
        let (name, text) = BUILT_IN.iter().find(|game| game.0 == name)?;
        Self::new(Path::new(name), text, &|_| Ok(String::new())).ok()
    }

    /// The file's sentence about the game.
    pub fn summary(&self) -> &str {
        &self.parsed.sheet.summary
    }

    /// How the size is written, such as `ROWSxCOLUMNS`.
    pub fn size_syntax(&self) -> &'static str {
        match (self.parsed.sheet.tiling, self.parsed.sheet.outline.unwrap_or_default()) {
            (Some(Tiling::Pits), _) => "PITSxSEEDS",
            (Some(Tiling::Cubes), _) => "ROWSxCOLUMNSxLAYERS",
            (_, Outline::Rectangle) => "ROWSxCOLUMNS",
            _ => "SIDE",
        }
    }

    /// What a spec may set, each as it would be written with its default: `6x7`, `k=4`.
    pub fn options(&self) -> Vec<String> {
        let size = self.parsed.sheet.size.iter().map(|size| size.text.clone());
        let parameters = self.parsed.names.parameters.iter();
        size.chain(parameters.map(|parameter| written(parameter, parameter.1))).collect()
    }

    /// Compiles the rules. An error names the file, the line and the key.
    pub fn compile(&self, settings: &Settings) -> Result<AnyWidth> {
        // A file's parameter of that name hides the option.
        let is_option = |key: &str| {
            key == IMPARTIAL && self.parsed.names.parameters.iter().all(|known| known.0 != key)
        };
        let (impartial, parameters): (Vec<_>, Vec<_>) =
            settings.parameters.iter().partition(|item| is_option(&item.0));
        if impartial.iter().any(|item| item.1.is_some()) {
            return Err(Error::invalid("`impartial` is written alone, with no value"));
        }
        let is_impartial = !impartial.is_empty();
        let values = self.values(&parameters)?;
        let model = Model::new(&self.parsed, settings.size.as_deref(), &values, is_impartial);
        let model = model.map_err(|fault| fault.at(&self.parsed.file))?;
        let parameters = self.parsed.names.parameters.iter().zip(values);
        let items: Vec<String> = (model.board.size.clone().into_iter())
            .chain(parameters.map(|(parameter, value)| written(parameter, value)))
            .chain(is_impartial.then(|| IMPARTIAL.into()))
            .chain(settings.misere.then(|| "misere".into()))
            .collect();
        let name =
            format!("{}{}{}", self.name, if items.is_empty() { "" } else { ":" }, items.join(","));
        Ok(if Widths::fit(&model, u64::CAPACITY) {
            AnyWidth::Narrow(Rulebook::new(name, model, settings.misere)?)
        } else if Widths::fit(&model, u128::CAPACITY) {
            AnyWidth::Medium(Rulebook::new(name, model, settings.misere)?)
        } else {
            AnyWidth::Wide(Rulebook::new(name, model, settings.misere)?)
        })
    }

    fn values(&self, given: &[&(String, Option<String>)]) -> Result<Vec<i32>> {
        let parameters = &self.parsed.names.parameters;
        let mut values: Vec<i32> = parameters.iter().map(|parameter| parameter.1).collect();
        for (key, typed) in given {
            let Some(index) = parameters.iter().position(|known| known.0 == key.replace('-', "_"))
            else {
                let valid =
                    [self.options(), vec![IMPARTIAL.into(), "misere".into(), "swap".into()]]
                        .concat()
                        .join(", ");
                return Err(Error::invalid(format!(
                    "{} has no option `{key}`; its options are {valid}",
                    self.name
                )));
            };
            let typed = typed.as_deref().unwrap_or("true").trim().to_lowercase();
            let (value, wanted) = match parameters[index] {
                (.., true) => (typed.parse::<bool>().ok().map(i32::from), "true or false"),
                _ => (typed.parse().ok(), "a whole number"),
            };
            let example = written(&parameters[index], parameters[index].1);
            values[index] = value.ok_or_else(|| {
                Error::invalid(format!("`{key}` needs {wanted}, as in {example}"))
            })?;
        }
        Ok(values)
    }
}

/// A parameter as an item of a spec.
fn written((name, _, is_flag): &(String, i32, bool), value: i32) -> String {
    if *is_flag { format!("{name}={}", value != 0) } else { format!("{name}={value}") }
}
