//! What the cache folder holds: listing it, clearing it, and sweeping up after killed runs.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use plyscope_core::{Error, Monitor, Result};
use serde::Serialize;

/// The folder of kept answers.
pub const ANSWERS: &str = "answers";
const TABLEBASES: &str = "tablebases";

/// A database, the tablebases of one game, or all the answers.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CacheEntry {
    /// What it is.
    pub contents: String,
    /// Its file or folder.
    pub path: String,
    /// Its size.
    pub bytes: u64,
    #[serde(skip)]
    files: Vec<PathBuf>,
}

impl CacheEntry {
    /// Removes its files.
    pub fn remove(&self, monitor: &Monitor) -> Result<()> {
        for file in &self.files {
            monitor.check()?;
            fs::remove_file(file).map_err(|cause| Error::io("remove", file, cause))?;
        }
        // Only an empty folder goes.
        let _ = fs::remove_dir(&self.path);
        Ok(())
    }
}

/// What Plyscope has stored in `folder`, the largest first. Other files there are passed over.
pub fn entries(folder: &Path) -> Vec<CacheEntry> {
    let mut entries = Vec::new();
    let mut add = |contents: String, path: &Path, files: Vec<PathBuf>| {
        let bytes = files.iter().flat_map(fs::metadata).map(|facts| facts.len()).sum();
        let entry = CacheEntry { contents, path: path.display().to_string(), bytes, files };
        entries.extend(Some(entry).filter(|entry| !entry.files.is_empty()));
    };
    let answers = folder.join(ANSWERS);
    add("answers".into(), &answers, inside(&answers).filter(|path| is_digest(path)).collect());
    for path in inside(&folder.join(TABLEBASES)).filter(|path| is_digest(path)) {
        match crate::read_text(&path.join("game.txt"), 1 << 20) {
            Ok(game) => add(format!("tablebases of {}", game.trim()), &path, files(&path)),
            Err(_) => add("a tablebase".into(), &path, files(&path)),
        }
    }
    for path in inside(folder).filter(|path| is_kalah_database(path)) {
        add("a Kalah endgame database".into(), &path, files(&path));
    }
    entries.sort_by(|a, b| (b.bytes, &a.path).cmp(&(a.bytes, &b.path)));
    entries
}

/// Removes the drafts that killed runs left in `folder`, once in a process.
pub fn sweep(folder: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    // A forked process may inherit the lock held, and must not wait for it.
    if SWEPT.try_lock().is_ok_and(|mut swept| swept.insert(folder.into())) {
        let tables = folder.join(TABLEBASES);
        let places = [folder.into(), folder.join(ANSWERS), tables.clone()];
        places.into_iter().chain(inside(&tables)).for_each(|place| crate::remove_drafts(&place));
    }
}

pub(crate) fn inside(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The file, or those of the folder. A link to a folder is not followed.
fn files(path: &Path) -> Vec<PathBuf> {
    let is_folder = path.symlink_metadata().is_ok_and(|facts| facts.is_dir());
    if is_folder {
        inside(path).flat_map(|inner| files(&inner)).collect()
    } else {
        vec![path.into()]
    }
}

fn is_digest(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().as_encoded_bytes();
    stem.len() == 32 && stem.iter().all(u8::is_ascii_hexdigit)
}

fn is_kalah_database(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("kalah-") && name.contains("-pits-") && name.ends_with(".db")
}
