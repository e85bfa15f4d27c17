//! The guard over files that the user did not name.
//!
//! Beside each such file, `.plyscope/NAME` notes the run that wrote it and a digest of its bytes. A
//! file without a note, or changed since, is somebody's own and is never replaced.

use std::path::{Path, PathBuf};

use plyscope_core::{Error, Result};
use serde::Deserialize;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_128;

use crate::document::{decode, read_document, replace_document};
use crate::write::{check_file, folder_of, write};

const NOTES: &str = ".plyscope";
const KIND: &str = "output";

/// Who may have written the file that an [`Output`] replaces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Owner {
    /// Anybody: the user named the file.
    Anybody,
    /// Only the run that this text identifies.
    Run(String),
    /// That run, whose stored work is of a release that left no notes. A file without one is
    /// replaced, and a copy of it is kept beside the notes, as it may have been edited.
    Unnoted(String),
}

/// A file that may be written.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    owner: Owner,
}

#[derive(Deserialize)]
struct Note {
    run: String,
    /// Before and after the last write, as a kill may have come between the note and the file.
    digests: [Option<String>; 2],
}

impl Output {
    /// Checks, before long work, that the file can be written and would replace nothing that it
    /// must not.
    pub fn claim(path: impl Into<PathBuf>, owner: Owner) -> Result<Self> {
        let output = Self::unclaimed(path, owner);
        check_file(&output.path)?;
        let found = output.check()?;
        if found.is_some() && !output.note().exists() {
            let copy = output.note().with_added_extension("old");
            write(&copy, crate::read_bytes(&output.path, u64::MAX)?)?;
            output.take_note(found, None)?;
        }
        Ok(output)
    }

    /// A file that the run may have written before, and does not write this time.
    pub fn unclaimed(path: impl Into<PathBuf>, owner: Owner) -> Self {
        Self { path: path.into(), owner }
    }

    /// Removes the file if the run wrote it. False if a file that Plyscope wrote has to stay, as
    /// it has been edited or is another run's.
    pub fn remove(&self) -> Result<bool> {
        if !self.path.is_file() || !self.note().is_file() {
            return Ok(true);
        }
        if self.check().is_err() {
            return Ok(false);
        }
        for file in [self.path.clone(), self.note()] {
            std::fs::remove_file(&file).map_err(|cause| Error::io("remove", file, cause))?;
        }
        Ok(true)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes it, unless something else has taken its place meanwhile.
    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        let bytes = bytes.as_ref();
        self.take_note(self.check()?, Some(checksum(bytes)))?;
        write(&self.path, bytes)
    }

    fn take_note(&self, before: Option<String>, after: Option<String>) -> Result<()> {
        let (Owner::Run(run) | Owner::Unnoted(run)) = &self.owner else { return Ok(()) };
        let note = json!({"run": run, "digests": [before, after]});
        replace_document(&self.note(), KIND, &note, &mut std::iter::empty())
    }

    /// The digest of the file that would be replaced.
    fn check(&self) -> Result<Option<String>> {
        let (Owner::Run(run) | Owner::Unnoted(run), true) = (&self.owner, self.path.is_file())
        else {
            return Ok(None);
        };
        let found = Some(checksum(&crate::read_bytes(&self.path, u64::MAX)?));
        let note = read_document(&self.note(), KIND)?.as_ref().map(decode::<Note>).transpose()?;
        let cause = match note {
            None if matches!(self.owner, Owner::Unnoted(_)) => return Ok(found),
            None => "is not known to be Plyscope's",
            Some(note) if !note.digests.contains(&found) => "has changed since Plyscope wrote it",
            Some(note) if note.run != *run => "holds the results of another run",
            Some(_) => return Ok(found),
        };
        let path = self.path.display();
        Err(Error::invalid(format!("{path} {cause}; move it away, or name another output")))
    }

    fn note(&self) -> PathBuf {
        folder_of(&self.path).join(NOTES).join(self.path.file_name().unwrap_or_default())
    }
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:032x}", xxh3_128(bytes))
}
