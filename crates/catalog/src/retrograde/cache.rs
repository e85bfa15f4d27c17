//! One game's tablebases in the cache folder. Trouble with the files costs only time, so it is a
//! warning.
//!
//! ```text
//!  tablebases/RULES/game.txt   the game's name
//!  tablebases/RULES/TABLE.tb   RULES is a digest of the rules, and TABLE of them and the root
//!  tablebases/RULES/*.layer    the finished layers of tables in layers
//!  tablebases/TABLE.tb         where release 0.1 kept it
//! ```

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use plyscope_core::{Event, Game, Monitor, Result};
use plyscope_solvers::retrograde::{Shelf, Tablebase};
use plyscope_store::digest;
use serde_json::json;

use super::AnyTablebase;
use crate::any_loopy::AnyLoopy;
use crate::{AnyGame, AnyPosition};

/// A smaller table is built again sooner than it would repay a file, unless it is the start's.
const LEAST_STORED_BYTES: usize = 1 << 20;

pub(super) struct Cache {
    game: AnyLoopy,
    rules: String,
    /// That of every game's tablebases.
    parent: PathBuf,
}

impl Cache {
    pub(super) fn new(any: &AnyGame, game: &AnyLoopy, cache_dir: &Path) -> Result<Self> {
        Ok(Self { game: game.clone(), rules: any.digest()?, parent: cache_dir.join("tablebases") })
    }

    /// The name of the file of a table of `root`.
    fn name(&self, root: &AnyPosition, ranked: bool) -> Option<String> {
        Some(digest(&json!([self.rules, Tablebase::scope(&self.game, root, ranked)?])) + ".tb")
    }

    /// The game's stored tables, the smallest first.
    fn tables(&self) -> Vec<PathBuf> {
        let paths = fs::read_dir(self.folder()).into_iter().flatten().flatten();
        let mut paths: Vec<_> = paths.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "tb"));
        paths.sort_by_cached_key(|path| {
            (fs::metadata(path).map_or(0, |file| file.len()), path.clone())
        });
        paths
    }

    /// Any stored table that holds `root` and fits in the memory.
    pub(super) fn load(
        &self,
        root: &AnyPosition,
        memory: usize,
        monitor: &Monitor,
    ) -> Option<AnyTablebase> {
        let ranked = self.name(root, true);
        let loose = [ranked.clone(), self.name(root, false), self.name(&self.game.start(), false)];
        let mut loose: Vec<_> = loose.iter().flatten().map(|name| self.parent.join(name)).collect();
        loose.dedup();
        let read = |path: &Path| -> io::Result<_> {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_wanted = Some(&*name) == ranked.as_deref()
                || Tablebase::is_listed_in(&self.game, root, File::open(path)?)?;
            let mut file = File::open(path)?;
            let length = file.metadata()?.len();
            if !is_wanted || length > memory as u64 {
                return Ok(None);
            }
            monitor.report(Event::Stage("reading the tablebase"));
            let identity = name.trim_end_matches(".tb");
            Tablebase::read(&self.game, root, &mut file, length, identity, monitor).map(Some)
        };
        let paths = self.tables().into_iter().chain(loose).take_while(|_| !monitor.is_stopped());
        let mut tables = paths.filter_map(|path| {
            read(&path).unwrap_or_else(|error| {
                let is_absent =
                    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
                if !is_absent && !monitor.is_stopped() {
                    let path = path.display();
                    monitor.report(Event::Warning(&format!("{path} is not used: {error}")));
                }
                None
            })
        });
        tables.find(|table| table.covers(root))
    }

    /// Stores a new table if it is worth a file, in place of those that it makes needless.
    pub(super) fn save(&self, table: &AnyTablebase, root: &AnyPosition, monitor: &Monitor) {
        let is_large = table.bytes() >= LEAST_STORED_BYTES;
        let Some(name) = self.name(root, table.is_ranked()) else { return };
        if table.is_layered() || !is_large && !table.covers(&self.game.start()) {
            return;
        }
        monitor.report(Event::Stage("storing the tablebase"));
        let identity = name.trim_end_matches(".tb");
        let path = self.folder().join(&name);
        if let Err(error) = self.write(&path, &|file| table.write(file, identity, monitor)) {
            let cause = monitor.check().err().unwrap_or(error);
            return monitor.report(Event::Warning(&format!("the tablebase is not kept: {cause}")));
        }
        if is_large {
            monitor.report(Event::Note(&format!(
                "Stored a tablebase of {} MiB as {}.",
                table.bytes().div_ceil(1 << 20),
                path.display()
            )));
        }
        for older in self.tables().into_iter().filter(|older| *older != path) {
            if File::open(&older).and_then(|file| table.supersedes(file)).unwrap_or(false) {
                // One that stays costs only room.
                let _ = fs::remove_file(older);
            }
        }
    }
}

impl Shelf for Cache {
    fn rules(&self) -> &str {
        &self.rules
    }

    fn folder(&self) -> PathBuf {
        self.parent.join(&self.rules)
    }

    fn write(&self, path: &Path, fill: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let label = self.folder().join("game.txt");
        if !label.exists() {
            plyscope_store::write(&label, self.game.name() + "\n")?;
        }
        plyscope_store::write_with(path, fill)
    }
}
