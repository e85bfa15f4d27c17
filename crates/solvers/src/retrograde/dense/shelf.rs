//! Keeps finished layers on disk, and as many in memory as fit.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use plyscope_core::loopy::Value;
use plyscope_core::{Error, Event, Monitor, Result};
use xxhash_rust::xxh3::xxh3_128;

use super::Layers;
use super::packed::Packed;

/// Where one game's layers are stored.
pub trait Shelf: Send + Sync {
    /// Text that differs whenever the rules do.
    fn rules(&self) -> &str;

    /// The folder of the files, which need not exist yet.
    fn folder(&self) -> PathBuf;

    /// Makes a file in that folder, either whole or not at all.
    fn write(&self, path: &Path, fill: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Result<()>;
}

impl Layers {
    fn path(&self, number: usize) -> Option<PathBuf> {
        let (shelf, layer) = (self.shelf.as_ref()?, &self.entries[number].layer);
        let parts =
            [shelf.rules().as_bytes(), &self.description, &layer.signature.bytes(), &layer.order];
        let digest = xxh3_128(&parts.concat());
        Some(shelf.folder().join(format!("{digest:032x}.layer")))
    }

    /// All of a stored layer but its entries.
    pub(super) fn open_stored(&self, number: usize, monitor: &Monitor) -> Option<Packed> {
        let path = self.path(number)?;
        let opened = Packed::open(&path, self.entries[number].layer.size, self.coding);
        opened.inspect_err(|error| warn(&path, error, monitor)).ok()
    }

    /// Stores a finished layer, unless the folder has failed before.
    pub(super) fn store(&mut self, number: usize, monitor: &Monitor) -> Result<()> {
        let (Some(shelf), Some(path), Some(values), false) =
            (&self.shelf, self.path(number), &self.entries[number].values, self.is_shelf_full)
        else {
            return Ok(());
        };
        match shelf.write(&path, &|file| values.write(file, &path, self.coding, monitor)) {
            Ok(()) => self.entries[number].is_stored = true,
            Err(error) => {
                monitor.check()?;
                monitor.report(Event::Warning(&format!("the tablebase is not kept: {error}")));
                self.is_shelf_full = true;
            }
        }
        Ok(())
    }

    /// Brings finished layers into memory. False if a file has failed, whose layer is then unfinished.
    pub(super) fn load(&mut self, numbers: &[usize], monitor: &Monitor) -> Result<bool> {
        for &number in numbers {
            let Some(path) = self.path(number) else { continue };
            let entry = &mut self.entries[number];
            let Some(values) = entry.values.as_mut().filter(|values| values.entries.is_none())
            else {
                continue;
            };
            if let Err(error) = values.load(&path, self.coding, monitor) {
                monitor.check()?;
                warn(&path, &error, monitor);
                (entry.values, entry.is_stored) = (None, false);
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Leaves room for the layers `kept` and for `bytes` more, by dropping stored layers from memory.
    pub(super) fn make_room(&mut self, kept: &[usize], bytes: usize) -> Result<()> {
        let absent = kept.iter().filter_map(|&number| self.entries[number].values.as_ref());
        let absent: usize =
            absent.filter(|values| values.entries.is_none()).map(Packed::bytes).sum();
        let mut needed = self.bytes() + absent + bytes;
        // Layers were found from the root down, so the last are the least likely to be wanted.
        for (number, entry) in self.entries.iter_mut().enumerate().rev() {
            if needed <= self.memory {
                break;
            }
            if let Some(values) = &mut entry.values
                && entry.is_stored
                && !kept.contains(&number)
                && values.entries.take().is_some()
            {
                needed -= values.bytes();
            }
        }
        if needed <= self.memory { Ok(()) } else { Err(self.refusal(needed)) }
    }

    /// A position's value, from memory or else from its file.
    pub(super) fn value_at(&self, number: usize, index: usize) -> Result<Value> {
        let values = self.entries[number].values.as_ref().expect("a table's layers are finished");
        if let Some(reader) = values.reader() {
            return Ok(self.coding.value(reader.get(index)));
        }
        let path = self.path(number).unwrap_or_default();
        values.fetch(index, &path, self.coding).map_err(|error| match error.kind() {
            ErrorKind::InvalidData => Error::invalid(format!(
                "{} is damaged, as {error}; delete it, and it will be built again",
                path.display()
            )),
            _ => Error::io("read", &path, error),
        })
    }
}

fn warn(path: &Path, error: &io::Error, monitor: &Monitor) {
    if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) {
        monitor.report(Event::Warning(&format!("{} is not used: {error}", path.display())));
    }
}
