//! The cache folder: answers that are kept, and listing and clearing all that it holds.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use plyscope_catalog::AnyGame;
use plyscope_core::{Error, Monitor, Result};
use plyscope_store::{Store, encode, remove_drafts};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::target::shown;
use crate::{Lab, METHOD};

const ANSWERS: &str = "answers";
const TABLEBASES: &str = "tablebases";

/// What the cache folder holds, or held before it was cleared.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cached {
    /// Where it is.
    pub folder: Option<String>,
    /// Whether the entries have been removed.
    pub cleared: bool,
    /// Their size in all.
    pub bytes: u64,
    /// The largest first.
    pub entries: Vec<CacheEntry>,
}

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

impl Lab {
    /// Lists what Plyscope has stored in the cache folder. Other files there are passed over.
    pub fn list_cache(&self) -> Result<Cached> {
        let (folder, mut entries) = (self.resources.cache_dir.as_deref(), Vec::new());
        let mut add = |contents: String, path: &Path, files: Vec<PathBuf>| {
            let bytes = files.iter().flat_map(fs::metadata).map(|facts| facts.len()).sum();
            let entry = CacheEntry { contents, path: shown(path), bytes, files };
            entries.extend(Some(entry).filter(|entry| !entry.files.is_empty()));
        };
        if let Some(folder) = folder {
            let answers = folder.join(ANSWERS);
            add(
                "answers".into(),
                &answers,
                inside(&answers).filter(|path| is_digest(path)).collect(),
            );
            for path in inside(&folder.join(TABLEBASES)).filter(|path| is_digest(path)) {
                match plyscope_store::read_text(&path.join("game.txt"), 1 << 20) {
                    Ok(game) => add(format!("tablebases of {}", game.trim()), &path, files(&path)),
                    Err(_) => add("a tablebase".into(), &path, files(&path)),
                }
            }
            for path in inside(folder).filter(|path| is_kalah_database(path)) {
                add("a Kalah endgame database".into(), &path, files(&path));
            }
        }
        entries.sort_by(|a, b| (b.bytes, &a.path).cmp(&(a.bytes, &b.path)));
        let bytes = entries.iter().map(|entry| entry.bytes).sum();
        Ok(Cached { folder: folder.map(shown), cleared: false, bytes, entries })
    }

    /// Removes what [`list_cache`](Self::list_cache) lists.
    pub fn clear_cache(&self) -> Result<Cached> {
        let cached = self.list_cache()?;
        for entry in &cached.entries {
            for file in &entry.files {
                self.monitor.check()?;
                fs::remove_file(file).map_err(|cause| Error::io("remove", file, cause))?;
            }
            // Only an empty folder goes.
            let _ = fs::remove_dir(&entry.path);
        }
        Ok(Cached { cleared: true, ..cached })
    }

    /// Removes the drafts that killed runs left in the cache folder, once in a process.
    pub(crate) fn sweep_cache(&self) {
        static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
        let Some(folder) = &self.resources.cache_dir else { return };
        // A forked process may inherit the lock held, and must not wait for it.
        if SWEPT.try_lock().is_ok_and(|mut swept| swept.insert(folder.clone())) {
            let tables = folder.join(TABLEBASES);
            let places = [folder.clone(), folder.join(ANSWERS), tables.clone()];
            places.into_iter().chain(inside(&tables)).for_each(|place| remove_drafts(&place));
        }
    }

    /// What `compute` gives, from the cache folder if `task` has been done on this game before.
    pub(crate) fn cached<T: Serialize + DeserializeOwned>(
        &self,
        game: &AnyGame,
        task: Value,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let Some(folder) = &self.resources.cache_dir else { return compute() };
        let store = Store::in_folder(&folder.join(ANSWERS), "answer", &question(game, task)?);
        // A cache that cannot be read or written costs only time.
        if let Ok(Some(known)) = store.last(&Monitor::default()) {
            return Ok(known);
        }
        let answer = compute()?;
        let _ = store.write(encode(&answer)?);
        Ok(answer)
    }
}

/// All that decides the answer to `task` on `game`.
pub(crate) fn question(game: &AnyGame, task: Value) -> Result<Value> {
    let method = [METHOD + u32::from(game.can_repeat()), plyscope_play::METHOD];
    Ok(json!({"game": game.digest()?, "method": method, "task": task}))
}

fn inside(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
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
