//! The files of version 1, which were no [documents](crate::read_document) and left no notes on their
//! outputs. What they hold is given as JSON, for its own crate to interpret.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use plyscope_core::{Error, Result};
use serde_json::Value;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::digest;

const MAX_CELL_BYTES: u64 = 64 << 20;

/// The outcome of the study's cell that asked `question`, if `folder` has it whole.
pub fn first_cell(folder: &Path, question: &Value) -> Option<Value> {
    cell_outcome(&folder.join(format!("{}.json", digest(question))))
}

/// Whether `folder` holds such cells.
pub fn has_first_cells(folder: &Path) -> bool {
    crate::cache::inside(folder).any(|file| cell_outcome(&file).is_some())
}

/// The file is `{"question", "outcome", "checksum"}`, named by the question's digest.
fn cell_outcome(path: &Path) -> Option<Value> {
    let bytes = crate::read_bytes(path, MAX_CELL_BYTES).ok()?;
    let mut kept: Value = serde_json::from_slice(&bytes).ok()?;
    let is_whole = kept["checksum"] == digest(&kept["outcome"])
        && *path.file_stem()? == *digest(&kept["question"]);
    is_whole.then(|| kept["outcome"].take())
}

/// The run that a checkpoint of self-play states, if it is of version 1.
pub fn first_checkpoint_run(path: &Path) -> Option<Value> {
    let line = BufReader::new(File::open(path).ok()?).lines().next()?.ok()?;
    let mut header: Value = line.parse().ok()?;
    let is_first = header["format"] == "plyscope-selfplay" && header["version"] == 1;
    is_first.then(|| header["run"].take())
}

/// Whether this is a checkpoint of version 1.
pub fn is_first_checkpoint(path: &Path) -> bool {
    first_checkpoint_run(path).is_some()
}

/// The run of such a checkpoint, and the records of its whole games. Its lines are:
///
/// ```text
/// {"format":"plyscope-selfplay","version":1,"run":{...}}
/// CHECKSUM {one game's record}
/// ```
pub fn first_checkpoint(path: &Path) -> Result<(Value, Vec<Value>)> {
    let bytes = crate::read_bytes(path, u64::MAX)?;
    let run = first_checkpoint_run(path)
        .ok_or_else(|| Error::invalid("this is not a checkpoint of self-play"))?;
    let key = xxh3_64(format!("{:016x}", xxh3_64(run.to_string().as_bytes())).as_bytes());
    let game = |line: &[u8]| {
        let (checksum, text) = str::from_utf8(line).ok()?.trim_end().split_once(' ')?;
        let is_whole =
            u64::from_str_radix(checksum, 16) == Ok(xxh3_64_with_seed(text.as_bytes(), key));
        is_whole.then(|| text.parse().ok())?
    };
    Ok((run, bytes.split(|&byte| byte == b'\n').skip(1).filter_map(game).collect()))
}
