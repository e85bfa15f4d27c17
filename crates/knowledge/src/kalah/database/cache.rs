//! The database on disk: one file for each variant, of which a run maps as many layers as it wants.
//!
//! ```text
//! byte 0        8         9      10     11       12      16                    272
//!      | magic  | version | pits | rule | misère | seeds | 32 checksums of 8   | entries ...
//! ```
//!
//! Checksum `n` is the XXH3 of layer `n`, seeded with the XXH3 of the first 16 bytes. Numbers are
//! little-endian.
#![allow(unsafe_code)] // Mapping a file needs it.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use memmap2::MmapOptions;
use plyscope_core::{Event, Monitor, Result};
use plyscope_rules::kalah::Rule;
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Database, MAX_SEEDS, packing};
use crate::kalah::Variant;
use crate::kalah::index::Index;

const MAGIC: &[u8; 8] = b"PLYKALAH";
/// Rises whenever the layout, the numbering or the meaning of an entry changes.
const VERSION: u8 = 1;
const LABEL_BYTES: usize = 16;
pub(super) const HEADER_BYTES: usize = LABEL_BYTES + 8 * (MAX_SEEDS + 1);

fn rule_code(rule: Rule) -> (u8, &'static str) {
    match rule {
        Rule::CaptureEmpty => (0, "capture-empty"),
        Rule::CaptureNonempty => (1, "capture-nonempty"),
        _ => (2, "simple"),
    }
}

pub(super) fn file_name(variant: Variant) -> String {
    let misere = if variant.misere { "-misere" } else { "" };
    format!("kalah-{}-pits-{}{misere}.db", variant.pits, rule_code(variant.rule).1)
}

fn label(variant: Variant, seeds: usize) -> Vec<u8> {
    let fields = [VERSION, variant.pits as u8, rule_code(variant.rule).0, variant.misere.into()];
    [&MAGIC[..], &fields, &(seeds as u32).to_le_bytes()].concat()
}

fn checksums(label: &[u8], index: &Index, database: &Database) -> Vec<u8> {
    let start = |layer| packing::bytes(index.block(0, layer) as usize);
    let layers =
        (0..=database.seeds).into_par_iter().map(|n| &database.packed[start(n)..start(n + 1)]);
    layers.flat_map_iter(|layer| xxh3_64_with_seed(layer, xxh3_64(label)).to_le_bytes()).collect()
}

/// Waits for the sole right to build the database at `path`, which lasts until the result is
/// dropped or its process ends. `None` where no lock can be had, as in a read-only folder.
pub(super) fn lock(path: &Path, monitor: &Monitor) -> Result<Option<File>> {
    let opened = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| {
        File::options().write(true).create(true).truncate(false).open(path.with_extension("lock"))
    });
    let Ok(file) = opened else { return Ok(None) };
    let mut has_waited = false;
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        if !std::mem::replace(&mut has_waited, true) {
            monitor.report(Event::Stage("waiting for another solve to build the endgame database"));
        }
        monitor.check()?;
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(Some(file))
}

/// Writes the database on a thread of its own, and then gives up the `lock`.
pub(super) fn start_saving(
    path: PathBuf,
    lock: Option<File>,
    variant: Variant,
    index: &Index,
    database: &Database,
    monitor: &Monitor,
) -> JoinHandle<()> {
    let mut header = label(variant, database.seeds);
    header.extend(checksums(&header, index, database));
    header.resize(HEADER_BYTES, 0);
    let packed = Arc::clone(&database.packed);
    let monitor = monitor.clone();
    std::thread::spawn(move || {
        let written = plyscope_store::write_with(&path, |file| {
            file.write_all(&header)?;
            file.write_all(&packed)
        });
        drop(lock);
        let size = packed.len().div_ceil(1 << 20);
        match written {
            Ok(()) => monitor.report(Event::Note(&format!(
                "Stored an endgame database of {size} MiB as {}.",
                path.display()
            ))),
            Err(error) => monitor
                .report(Event::Warning(&format!("the endgame database is not kept: {error}"))),
        }
    })
}

/// The layers up to `seeds`, checked; `None` if there is no file or it has fewer.
pub(super) fn load(
    path: &Path,
    variant: Variant,
    index: &Index,
    seeds: usize,
) -> io::Result<Option<Database>> {
    let refuse = |cause| Err(io::Error::new(ErrorKind::InvalidData, cause));
    if !path.is_file() {
        return Ok(None);
    }
    let file = File::open(path)?;
    let mut header = Vec::new();
    (&file).take(HEADER_BYTES as u64).read_to_end(&mut header)?;
    if header.len() < HEADER_BYTES || !header.starts_with(MAGIC) {
        return refuse("it is not an endgame database");
    }
    if header[MAGIC.len()] != VERSION {
        return refuse("it is of another version");
    }
    let (found, sums) = header.split_at(LABEL_BYTES);
    let mut sizes = 0..=MAX_SEEDS.min(index.max_seeds());
    let Some(held) = sizes.find(|&held| found == label(variant, held)) else {
        return refuse("it is for another game");
    };
    if file.metadata()?.len() != (HEADER_BYTES + Database::bytes(index, held)) as u64 {
        return refuse("it has the wrong length");
    }
    if held < seeds {
        return Ok(None);
    }
    let mut options = MmapOptions::new();
    options.offset(HEADER_BYTES as u64).len(Database::bytes(index, seeds));
    // SAFETY: the bytes must not change while they are mapped. The file is in our own cache, and we
    // only ever replace it by a rename, which leaves the mapped one as it is.
    let packed = unsafe { options.map(&file) }?;
    // Where the file system has them, huge pages serve a file too. Checking it reads it all in.
    #[cfg(target_os = "linux")]
    let _ = packed.advise(memmap2::Advice::HugePage);
    let database = Database::new(packed, seeds);
    if !sums.starts_with(&checksums(found, index, &database)) {
        return refuse("its checksum is wrong");
    }
    Ok(Some(database))
}
