//! The envelope of all stored work. A document is one line of JSON:
//!
//! ```text
//! {"format": "plyscope-KIND", "version": 3, "checksum": the digest of the body, "body": ...}
//! ```

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use plyscope_core::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::write::{create, write_with};

const VERSION: u32 = 3;
const MAX_LINE_BYTES: u64 = 1 << 30;

#[derive(Deserialize)]
struct Envelope {
    format: String,
    version: u32,
    checksum: String,
    body: Value,
}

/// What one line of a file turned out to be.
pub(crate) enum Line {
    Whole(Value),
    OfAnotherKind,
    Damaged,
}

/// The XXH3-128 of a value's compact JSON, in 32 hexadecimal digits.
pub fn digest(value: &Value) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(value.to_string().as_bytes()))
}

/// A value in the form that is stored.
pub fn encode(value: &impl Serialize) -> Result<Value> {
    serde_json::to_value(value)
        .map_err(|cause| Error::invalid(format!("cannot store this: {cause}")))
}

/// The reverse of [`encode`].
pub fn decode<T: DeserializeOwned>(value: &Value) -> Result<T> {
    T::deserialize(value)
        .map_err(|cause| Error::invalid(format!("something unknown is stored here: {cause}")))
}

/// The body of the document that opens a file, or `None` if no whole one of this kind does.
pub fn read_document(path: &Path, kind: &str) -> Result<Option<Value>> {
    let first = lines(path, kind)?.next().transpose()?;
    Ok(if let Some(Line::Whole(body)) = first { Some(body) } else { None })
}

/// Starts the file with this document unless the file exists, and then reads it. Of several runs
/// that claim one file at once, only one gets its own body back.
pub fn claim_document(path: &Path, kind: &str, body: &Value) -> Result<Option<Value>> {
    create(path, line(kind, body).as_bytes())?;
    read_document(path, kind)
}

/// Replaces the file by this document and `rest`, which are lines from [`Store::line`](crate::Store::line).
pub fn replace_document(
    path: &Path,
    kind: &str,
    body: &Value,
    rest: &mut dyn Iterator<Item = String>,
) -> Result<()> {
    let mut all = [line(kind, body)].into_iter().chain(rest);
    write_with(path, |file| all.try_for_each(|line| file.write_all(line.as_bytes())))
}

pub(crate) fn line(kind: &str, body: &Value) -> String {
    let (format, checksum) = (json!(format!("plyscope-{kind}")), digest(body));
    format!(r#"{{"format":{format},"version":{VERSION},"checksum":"{checksum}","body":{body}}}"#)
        + "\n"
}

/// The lines of a file that are not blank. A missing file has none.
pub(crate) fn lines(path: &Path, kind: &str) -> Result<impl Iterator<Item = Result<Line>>> {
    let failed = move |source| Error::io("read", path, source);
    let mut reader = match File::open(path) {
        Err(source) if source.kind() == ErrorKind::NotFound => None,
        opened => Some(BufReader::new(opened.map_err(failed)?)),
    };
    let mut text = Vec::new();
    Ok(std::iter::from_fn(move || {
        text.clear();
        while text.trim_ascii().is_empty() {
            match reader.as_mut()?.take(MAX_LINE_BYTES).read_until(b'\n', &mut text) {
                Ok(0) => return None,
                Ok(_) => {}
                Err(source) => return Some(Err(failed(source))),
            }
        }
        Some(parse(&text, kind).map_err(|error| error.at(path.display())))
    }))
}

fn parse(text: &[u8], kind: &str) -> Result<Line> {
    let Ok(Envelope { format, version, checksum, body }) = serde_json::from_slice(text) else {
        return Ok(Line::Damaged);
    };
    if version > VERSION {
        return Err(Error::invalid(format!(
            "it has format version {version}, and this release reads up to {VERSION}"
        )));
    }
    Ok(match format.strip_prefix("plyscope-") {
        _ if checksum != digest(&body) => Line::Damaged,
        Some(own) if own == kind => Line::Whole(body),
        _ => Line::OfAnotherKind,
    })
}
