//! The syntax of game specs: `NAME[:ITEM,ITEM,...]`, in any letter case, with spaces allowed.

use std::cell::RefCell;
use std::path::Path;

use plyscope_core::{Error, Result};
use plyscope_store::Inputs;

/// A spec taken apart. What its items mean is for the game's [`Family`](crate::Family) to say.
#[derive(Debug)]
pub struct Spec {
    /// A file's name is as typed.
    pub(crate) name: String,
    pub(crate) is_file: bool,
    pub(crate) items: Vec<Item>,
    /// Files to read in place of the disk.
    pub(crate) kept: Option<Inputs>,
    pub(crate) opening: RefCell<Opening>,
}

/// What a family has done and said while it opened a spec.
#[derive(Debug, Default)]
pub(crate) struct Opening {
    pub(crate) inputs: Inputs,
    /// The paths of `inputs`, in the order of reading.
    pub(crate) order: Vec<String>,
    /// Whether it is known that no exchange of the files' texts would open.
    pub(crate) texts_tell_roles: bool,
    pub(crate) notes: Vec<String>,
    pub(crate) revision: Option<u32>,
    pub(crate) took_misere: bool,
    pub(crate) took_swap: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Item {
    /// In lower case and without spaces. A size, such as `5x5`, has the key [`SIZE`].
    pub(crate) key: String,
    /// As typed, as it may be a file's name.
    pub(crate) value: Option<String>,
}

pub(crate) const SIZE: &str = "size";

impl Spec {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let file = split_file(text.trim());
        let (name, list) = file.or(text.split_once(':')).unwrap_or((text, ""));
        // Double quotes keep a comma in a file's name.
        let mut quoted = false;
        let typed = list.split(|letter| {
            quoted ^= letter == '"';
            letter == ',' && !quoted
        });
        let mut items: Vec<Item> = Vec::new();
        for item in typed.map(str::trim).filter(|item| !item.is_empty()).map(Item::parse) {
            if items.iter().any(|earlier| earlier.key == item.key) {
                return Err(Error::invalid(format!("`{}` is given twice", item.key)));
            }
            items.push(item);
        }
        let name = if file.is_some() { name.into() } else { normalise(name) };
        Ok(Self { name, is_file: file.is_some(), items, kept: None, opening: RefCell::default() })
    }

    /// Reads a file that the spec names, or that such a file names in turn.
    pub fn read_text(&self, path: &Path, max_bytes: u64) -> Result<String> {
        let name = path.display().to_string();
        let text = match &self.kept {
            None => plyscope_store::read_text(path, max_bytes)?,
            Some(kept) => kept.get(&name).cloned().ok_or_else(|| {
                Error::invalid(format!("{name} is not among the files kept with the game"))
            })?,
        };
        let mut opening = self.opening.borrow_mut();
        if opening.inputs.insert(name.clone(), text.clone()).is_none() {
            opening.order.push(name);
        }
        Ok(text)
    }

    /// Notes that the files that were read are a chain of inheritance. Of two, only the heir names a file.
    pub(crate) fn set_chain(&self) {
        let mut opening = self.opening.borrow_mut();
        opening.texts_tell_roles = opening.order.len() == 2;
    }

    /// Tells the user how a file was read.
    pub fn note(&self, sentence: impl Into<String>) {
        self.opening.borrow_mut().notes.push(sentence.into());
    }

    /// States the revision of the rules' code. Stored work serves for as long as it stays the same.
    pub fn set_revision(&self, revision: u32) {
        self.opening.borrow_mut().revision = Some(revision);
    }

    pub(crate) fn take_misere(&self) -> bool {
        self.opening.borrow_mut().took_misere = true;
        self.flag("misere")
    }

    /// Whether `swap` is given, for a family that applies it in a way of its own.
    pub(crate) fn take_swap(&self) -> bool {
        self.opening.borrow_mut().took_swap = true;
        self.flag("swap")
    }

    /// Whether an option without a value, such as `misere`, is given.
    pub fn flag(&self, key: &str) -> bool {
        self.items.iter().any(|item| item.key == key)
    }

    /// An option's value as typed.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.items.iter().find(|item| item.key == key)?.value.as_deref()
    }

    /// An option's value as a whole number.
    pub fn number(&self, key: &str) -> Result<Option<usize>> {
        self.text(key).map(|text| whole_number(key, text)).transpose()
    }

    /// An option's value of the form `AxB`.
    pub fn pair(&self, key: &str) -> Result<Option<(usize, usize)>> {
        let Some(text) = self.text(key) else { return Ok(None) };
        let (first, second) = text.split_once(['x', 'X', '×']).ok_or_else(|| {
            Error::invalid(format!("{key} is `{text}`, not two numbers such as 3x4"))
        })?;
        Ok(Some((whole_number(key, first)?, whole_number(key, second)?)))
    }

    /// The size, which must be given.
    pub fn size(&self) -> Result<(usize, usize)> {
        let name = &self.name;
        self.pair(SIZE)?
            .ok_or_else(|| Error::invalid(format!("a size is needed, as in {name}:4x4")))
    }

    /// An option's value among `choices`, the first of which is the default.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<T> {
        let typed = self.text(key).map_or(choices[0].0.into(), normalise);
        let chosen = choices.iter().find(|(name, _)| *name == typed);
        chosen.map(|&(_, value)| value).ok_or_else(|| {
            let valid: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
            Error::invalid(format!(
                "{key} is `{typed}`, but the valid values are {}",
                valid.join(", ")
            ))
        })
    }
}

impl Item {
    fn parse(text: &str) -> Self {
        let (key, value) = match text.split_once('=') {
            Some((key, value)) => (key, Some(value.trim().trim_matches('"').into())),
            None if text.starts_with(|first: char| first.is_ascii_digit() || first == '-') => {
                (SIZE, Some(text.into()))
            }
            None => (text, None),
        };
        let key = match normalise(key).as_str() {
            "misère" => "misere".into(),
            "no-center" => "no-centre".into(),
            key => key.into(),
        };
        Self { key, value }
    }
}

/// The file that a spec begins with, and the items after it. A colon may follow a drive's letter.
fn split_file(text: &str) -> Option<(&str, &str)> {
    let colon = text.match_indices(':').map(|(at, _)| at).find(|&at| at > 1);
    let (file, list) = colon.map_or((text, ""), |at| (text[..at].trim_end(), &text[at + 1..]));
    file.to_lowercase().ends_with(".toml").then_some((file, list))
}

/// Lower case, with the words joined by hyphens.
fn normalise(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || "-_".contains(letter));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").to_lowercase()
}

fn whole_number(key: &str, text: &str) -> Result<usize> {
    let text = text.trim();
    // Numbers past u32 are past every game's limits, and refusing them here spares each an overflow.
    text.parse::<u32>().map(|number| number as usize).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => {
            Error::limit(format!("{key} has {text}, which is too large"))
        }
        _ => Error::invalid(format!("{key} has `{text}` where a whole number is needed")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_spaces_matter_only_in_values() {
        let spec = Spec::parse(" Simple Kalah : 3 × 4 , MISÈRE, Graph = \"C:\\My Maps\\a,b.csv\",")
            .unwrap();
        assert_eq!(spec.name, "simple-kalah");
        assert_eq!(spec.size().unwrap(), (3, 4));
        assert!(spec.flag("misere"));
        assert_eq!(spec.text("graph"), Some("C:\\My Maps\\a,b.csv"));
    }
}
