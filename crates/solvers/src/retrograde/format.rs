//! A tablebase as a file. Numbers are little-endian.
//!
//! ```text
//! byte 0        8         16         24          32                 64
//!      | magic  | version | checksum | key bytes | 4 lengths, bytes | values | indices | keys | slots
//! ```
//!
//! A value is a score and a distance of 4 bytes each. The other sections are those of [`Values`]
//! and [`Keys`]; a ranked game has no keys or slots. The checksum is the XXH3 of the table's
//! identity and then of all from byte 24 on, so it also fails on a table of other rules.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};

use plyscope_core::Monitor;
use plyscope_core::loopy::Value;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::keys::Keys;
use super::values::Values;

const MAGIC: u64 = u64::from_le_bytes(*b"PLYRETRO");
/// Rises whenever the layout or the meaning of a value changes.
const VERSION: u64 = 1;
const HEADER_BYTES: u64 = 64;
/// The bytes that are read, written or summed between two looks at the monitor.
const CHUNK: usize = 1 << 22;

/// An error of [`io`]'s kind if the work should stop.
pub(super) fn check(monitor: &Monitor) -> io::Result<()> {
    monitor.check().map_err(io::Error::other)
}

pub(super) fn refuse<T>(cause: &str) -> io::Result<T> {
    Err(io::Error::new(ErrorKind::InvalidData, cause))
}

pub(super) fn encode_value(value: Value) -> [u8; 8] {
    (u64::from(value.distance().unwrap_or(0)) << 32 | u64::from(value.score as u32)).to_le_bytes()
}

pub(super) fn decode_value(bytes: &[u8; 8]) -> Value {
    let word = u64::from_le_bytes(*bytes);
    Value::new(word as i32, (word >> 32) as u32)
}

fn checksum(
    identity: &str,
    sizes: &[u64],
    sections: [&[u8]; 4],
    monitor: &Monitor,
) -> io::Result<u64> {
    let mut hasher = Xxh3::new();
    hasher.update(identity.as_bytes());
    sizes.iter().for_each(|size| hasher.update(&size.to_le_bytes()));
    for chunk in sections.into_iter().flat_map(|section| section.chunks(CHUNK)) {
        check(monitor)?;
        hasher.update(chunk);
    }
    Ok(hasher.digest())
}

pub(super) fn write(
    file: &mut dyn Write,
    identity: &str,
    values: &Values,
    keys: &Keys,
    monitor: &Monitor,
) -> io::Result<()> {
    let distinct: Vec<u8> = values.distinct.iter().copied().flat_map(encode_value).collect();
    let sections = [&distinct[..], &values.indices, &keys.bytes, &keys.slots];
    let lengths = sections.map(|section| section.len() as u64);
    let sizes = [&[keys.width as u64], &lengths[..]].concat();
    for word in
        [MAGIC, VERSION, checksum(identity, &sizes, sections, monitor)?].iter().chain(&sizes)
    {
        file.write_all(&word.to_le_bytes())?;
    }
    let mut chunks = sections.into_iter().flat_map(|section| section.chunks(CHUNK));
    chunks.try_for_each(|chunk| check(monitor).and_then(|()| file.write_all(chunk)))
}

/// The checksum and the sizes of a file of `length` bytes.
fn read_header(file: &mut dyn Read, length: u64) -> io::Result<(u64, [u64; 5])> {
    let mut header = [[0; 8]; 8];
    if length >= HEADER_BYTES {
        file.read_exact(header.as_flattened_mut())?;
    }
    let [magic, version, sum, sizes @ ..] = header.map(u64::from_le_bytes);
    if magic != MAGIC {
        return refuse("it is not a tablebase");
    }
    if version != VERSION {
        return refuse("it is of another version");
    }
    if sizes[1..].iter().copied().try_fold(HEADER_BYTES, u64::checked_add) != Some(length) {
        return refuse("it has the wrong length");
    }
    Ok((sum, sizes))
}

/// The keys of a stored listing, which are looked at where they lie. No checksum is tested, so what
/// they tell only says which file is worth reading.
pub(super) struct StoredKeys<F> {
    file: F,
    /// The bytes of a key, or 0 if the table is ranked.
    pub width: usize,
    /// Where the keys begin, and the slots.
    keys: u64,
    slots: u64,
    slot_count: u64,
}

impl<F: Read + Seek> StoredKeys<F> {
    pub fn open(mut file: F) -> io::Result<Self> {
        let length = file.seek(SeekFrom::End(0))?;
        file.rewind()?;
        let (_, [width, values, indices, keys, slots]) = read_header(&mut file, length)?;
        if width > keys {
            return refuse("it has the wrong length");
        }
        let start = HEADER_BYTES + values + indices;
        Ok(Self {
            file,
            width: width as usize,
            keys: start,
            slots: start + keys,
            slot_count: slots / 4,
        })
    }

    /// The key with this number. The root's is 0.
    pub fn key(&mut self, number: u32) -> io::Result<Vec<u8>> {
        let mut key = vec![0; self.width];
        let offset = u64::from(number).saturating_mul(self.width as u64);
        self.file.seek(SeekFrom::Start(self.keys.saturating_add(offset)))?;
        self.file.read_exact(&mut key).map(|()| key)
    }

    pub fn holds(&mut self, key: &[u8]) -> io::Result<bool> {
        let mut entry = [0; 4];
        // Half the slots are free, so only a damaged file has so long a run.
        for step in 0..self.slot_count.min(1000) {
            let slot = xxh3_64(key).wrapping_add(step) % self.slot_count;
            self.file.seek(SeekFrom::Start(self.slots + 4 * slot))?;
            self.file.read_exact(&mut entry)?;
            let Some(number) = u32::from_le_bytes(entry).checked_sub(1) else { break };
            if self.key(number)? == key {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Reads a file of `length` bytes.
pub(super) fn read(
    file: &mut dyn Read,
    length: u64,
    identity: &str,
    monitor: &Monitor,
) -> io::Result<(Values, Keys)> {
    let (sum, sizes @ [width, lengths @ ..]) = read_header(file, length)?;
    let mut sections = lengths.map(|length| vec![0; length as usize]);
    for chunk in sections.iter_mut().flat_map(|section| section.chunks_mut(CHUNK)) {
        check(monitor)?;
        file.read_exact(chunk)?;
    }
    if sum != checksum(identity, &sizes, sections.each_ref().map(|section| &section[..]), monitor)?
    {
        return refuse("its checksum is wrong");
    }
    let [distinct, indices, bytes, slots] = sections;
    let distinct = distinct.as_chunks().0.iter().map(decode_value).collect();
    Ok((Values { distinct, indices }, Keys { width: width as usize, bytes, slots }))
}
