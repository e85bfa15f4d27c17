//! The cache folder: answers that are kept, and listing and clearing all that it holds.

use plyscope_catalog::AnyGame;
use plyscope_core::{Monitor, Result};
pub use plyscope_store::cache::CacheEntry;
use plyscope_store::cache::{self, ANSWERS};
use plyscope_store::{Store, encode};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::target::shown;
use crate::{Lab, METHOD};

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

impl Lab {
    /// Lists what Plyscope has stored in the cache folder, and with `clear` removes it. Other files
    /// there are passed over.
    pub fn cache(&self, clear: bool) -> Result<Cached> {
        let folder = self.resources.cache_dir.as_deref();
        let entries = folder.map(cache::entries).unwrap_or_default();
        if clear {
            entries.iter().try_for_each(|entry| entry.remove(&self.monitor))?;
        }
        let bytes = entries.iter().map(|entry| entry.bytes).sum();
        Ok(Cached { folder: folder.map(shown), cleared: clear, bytes, entries })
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
