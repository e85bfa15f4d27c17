//! Writing by atomic rename, so that an interrupted run leaves the old files whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use plyscope_core::{Error, Result};
use tempfile::NamedTempFile;

const DRAFT: &str = ".draft-";
const DRAFT_LETTERS: usize = 6;
/// A chain of links longer than this is taken for a loop, as the system does.
const MAX_LINKS: usize = 40;
/// An empty draft this young may be one whose writer has yet to lock it.
const FRESH: Duration = Duration::from_secs(60);

/// Writes `bytes` to `path`, making its folder if need be. A link is written through, and a file
/// that is replaced keeps its permissions.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |file| file.write_all(bytes.as_ref()))
}

/// As [`write()`], for contents that `fill` streams.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || -> io::Result<()> {
        // A rename would take the place of a device or a pipe.
        if path.exists() && !path.is_file() {
            return fill(&mut File::create(path)?);
        }
        let target = target(path)?;
        filled_draft(&target, fill)?.persist(target)?;
        Ok(())
    };
    attempt().map_err(|source| Error::io("write", path, source))
}

/// As [`write()`], but leaves a file that is there, even one that another process has just made.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || -> io::Result<()> {
        let target = target(path)?;
        match filled_draft(&target, |file| file.write_all(bytes))?.persist_noclobber(target) {
            Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
            _ => Ok(()),
        }
    };
    if path.exists() {
        Ok(())
    } else {
        attempt().map_err(|source| Error::io("write", path, source))
    }
}

/// Makes `folder` and checks that it takes files, so that long work can fail before it starts.
/// Drafts that killed runs left there are removed.
pub fn check_folder(folder: &Path) -> Result<()> {
    draft_in(folder).map_err(|source| Error::io("write to the folder", folder, source))?;
    remove_drafts(folder);
    Ok(())
}

/// Removes the drafts that killed runs left in `folder`.
pub fn remove_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_abandoned_draft(&entry.path()) == Some(true) {
            // One that stays costs only room.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// As [`check_folder`], for the file `path` that long work will write.
pub fn check_file(path: &Path) -> Result<()> {
    let failed = |source| Error::io("write", path, source);
    match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(failed(ErrorKind::IsADirectory.into())),
        Ok(old) if !old.is_file() => Ok(()),
        _ => check_folder(folder_of(&target(path).map_err(failed)?)),
    }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file at the end of any links. It need not exist yet.
fn target(path: &Path) -> io::Result<PathBuf> {
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&target) {
            Ok(next) => target = folder_of(&target).join(next),
            Err(_) => return Ok(target),
        }
    }
    Err(io::Error::other("its links form a loop"))
}

fn filled_draft(
    target: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let mut draft = draft_in(folder_of(target))?;
    if let Ok(old) = fs::metadata(target) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    let mut buffered = BufWriter::new(draft.as_file_mut());
    fill(&mut buffered)?;
    buffered.into_inner()?.sync_all()?;
    Ok(draft)
}

fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder)?;
    // `File::create_new` gives the usual permissions, where a temporary file's would be private.
    let draft = tempfile::Builder::new()
        .prefix(DRAFT)
        .rand_bytes(DRAFT_LETTERS)
        .make_in(folder, |path| File::create_new(path))?;
    // The lock shows that the writer lives. Where there are no locks, no draft is ever removed.
    let _ = draft.as_file().lock();
    Ok(draft)
}

fn is_abandoned_draft(path: &Path) -> Option<bool> {
    let letters = path.file_name()?.to_str()?.strip_prefix(DRAFT)?;
    if letters.len() != DRAFT_LETTERS || !letters.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return None;
    }
    let facts = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?;
    let is_fresh = facts.len() == 0 && facts.modified().ok()?.elapsed().ok()? < FRESH;
    Some(!is_fresh && File::open(path).ok()?.try_lock().is_ok())
}
