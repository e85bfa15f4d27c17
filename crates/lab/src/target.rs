//! Where a request's file goes.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use plyscope_catalog::AnyGame;
use plyscope_core::Result;
use plyscope_report::{Figure, Format, Style};
use plyscope_store::{Output, Owner};
use serde::{Deserialize, Serialize};

use crate::Lab;

/// A file to write.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Target {
    /// A default name, which replaces only what the same kind of request wrote.
    Default(PathBuf),
    /// The user named it, so it may replace any file but one that the game is read from.
    #[serde(untagged)]
    Named(PathBuf),
}

impl From<OsString> for Target {
    fn from(named: OsString) -> Self {
        Self::Named(named.into())
    }
}

impl Target {
    /// Where it is.
    pub fn path(&self) -> &Path {
        let (Self::Named(path) | Self::Default(path)) = self;
        path
    }

    /// Checks before the work that `run`, on these games, may write it.
    pub(crate) fn claim<'a>(
        &self,
        run: &str,
        games: impl IntoIterator<Item = &'a AnyGame>,
    ) -> Result<Output> {
        let owner = match self {
            Self::Named(_) => Owner::Anybody,
            Self::Default(_) => Owner::Run(run.into()),
        };
        claim(self.path(), owner, games)
    }
}

/// Claims `out`, if there is one, unless `format` refuses its name.
pub(crate) fn claim_as<'a, T>(
    format: fn(&Path) -> Result<T>,
    out: &Option<Target>,
    run: &str,
    games: impl IntoIterator<Item = &'a AnyGame>,
) -> Result<Option<Output>> {
    out.as_ref().map(|out| format(out.path()).and_then(|_| out.claim(run, games))).transpose()
}

pub(crate) fn claim<'a>(
    path: &Path,
    owner: Owner,
    games: impl IntoIterator<Item = &'a AnyGame>,
) -> Result<Output> {
    games.into_iter().try_for_each(|game| game.provenance().check_output(path))?;
    Output::claim(path, owner)
}

/// A path as answers give it.
pub(crate) fn shown(path: &Path) -> String {
    path.to_string_lossy().into()
}

impl Lab {
    /// Warns of each label that changes nothing in what `write` makes with the style.
    pub(crate) fn check_labels(
        &self,
        style: &Style,
        write: impl FnOnce(&Style) -> Result<String>,
    ) -> Result<()> {
        style.unused_labels(write)?.iter().for_each(|warning| self.warn(warning));
        Ok(())
    }

    /// Writes a figure in the format that the file's name gives.
    pub(crate) fn save_figure(&self, figure: &Figure, output: &Output) -> Result<()> {
        let format = Format::of(output.path())?;
        figure.warnings(format).iter().for_each(|warning| self.warn(warning));
        output.write(figure.encode(format)?)
    }
}
