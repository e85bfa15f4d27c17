//! The values of a finished layer, in as few bits as they need, and its file. Numbers are
//! little-endian.
//!
//! ```text
//! byte 0       8         16         24        32       40           48
//!      | magic | version | checksum | indices | values | successors | each value | each successor | blocks
//! ```
//!
//! A value is a score and a distance of 4 bytes each, and a successor is the [`Signature`] of a
//! layer that a move leads to. The checksum is the XXH3 of the file's name and then of all from byte
//! 24 to the blocks. A block is up to 512 words of the entries, and their XXH3 with the checksum plus
//! the block's number as its seed. So one entry can be read and trusted without the rest.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use plyscope_core::Monitor;
use plyscope_core::loopy::Value;
use plyscope_core::table::Pages;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::code::{Code, Coding};
use super::signature::Signature;
use crate::retrograde::format::{check, decode_value, encode_value, refuse};

const MAGIC: u64 = u64::from_le_bytes(*b"PLYLAYER");
/// Rises whenever the layout, the numbering or the meaning of a value changes.
const VERSION: u64 = 1;
const HEADER_BYTES: usize = 48;
const BLOCK_WORDS: usize = 512;
/// No file has more values or successors.
const MAX_LISTED: u64 = 1 << 16;

/// Each index has an entry of 1, 2, 4, 8 or 16 bits, from the lowest bits of a word up. It says
/// which of the values is the position's.
pub(super) struct Packed {
    size: usize,
    /// The values that occur, in rising order.
    codes: Vec<Code>,
    /// The logarithm of the bits of an entry.
    width: u32,
    /// The layers that its moves lead to, in rising order.
    pub successors: Vec<Signature>,
    /// `None` while they are only on disk.
    pub entries: Option<Pages>,
}

/// A [`Packed`] layer that is in memory.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    words: &'a [AtomicU64],
    codes: &'a [Code],
    width: u32,
}

impl Reader<'_> {
    #[inline(always)]
    pub fn get(&self, index: usize) -> Code {
        self.codes[entry(self.words[index << self.width >> 6].load(Relaxed), index, self.width)]
    }
}

#[inline(always)]
fn entry(word: u64, index: usize, width: u32) -> usize {
    (word >> ((index << width) % 64) & !(!0 << (1 << width))) as usize
}

impl Packed {
    /// One without entries.
    pub fn new(size: usize, codes: Vec<Code>, successors: Vec<Signature>) -> Self {
        let bits = codes.len().max(2).next_power_of_two().ilog2();
        Self { size, codes, width: bits.next_power_of_two().ilog2(), successors, entries: None }
    }

    pub fn bits(&self) -> usize {
        1 << self.width
    }

    pub fn words(&self) -> usize {
        (self.size << self.width).div_ceil(64)
    }

    /// The memory that its entries take when they are there.
    pub fn bytes(&self) -> usize {
        8 * self.words()
    }

    pub fn reader(&self) -> Option<Reader<'_>> {
        Some(Reader {
            words: self.entries.as_ref()?.words(),
            codes: &self.codes,
            width: self.width,
        })
    }

    /// All that stands before the blocks, and its checksum.
    fn head(&self, path: &Path, coding: Coding) -> (Vec<u8>, u64) {
        let counts = [self.size, self.codes.len(), self.successors.len()];
        let body: Vec<u8> = (counts.into_iter().flat_map(|count| (count as u64).to_le_bytes()))
            .chain(self.codes.iter().flat_map(|&code| encode_value(coding.value(code))))
            .chain(self.successors.iter().flat_map(Signature::bytes))
            .collect();
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        let sum = xxh3_64(&[name, &body].concat());
        ([[MAGIC, VERSION, sum].map(u64::to_le_bytes).as_flattened(), &body].concat(), sum)
    }

    pub fn write(
        &self,
        file: &mut dyn Write,
        path: &Path,
        coding: Coding,
        monitor: &Monitor,
    ) -> io::Result<()> {
        let (head, sum) = self.head(path, coding);
        file.write_all(&head)?;
        let words = self.entries.as_ref().map_or(&[][..], Pages::words);
        let mut bytes = Vec::new();
        for (number, block) in (0..).zip(words.chunks(BLOCK_WORDS)) {
            check(monitor)?;
            bytes.clear();
            bytes.extend(block.iter().flat_map(|word| word.load(Relaxed).to_le_bytes()));
            bytes.extend(xxh3_64_with_seed(&bytes, sum.wrapping_add(number)).to_le_bytes());
            file.write_all(&bytes)?;
        }
        Ok(())
    }

    /// Reads all but the entries, of which there must be `size`.
    pub fn open(path: &Path, size: usize, coding: Coding) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let length = file.metadata()?.len();
        let mut header = [[0; 8]; HEADER_BYTES / 8];
        if length >= HEADER_BYTES as u64 {
            file.read_exact(header.as_flattened_mut())?;
        }
        let [magic, version, sum, indices, values, successors] = header.map(u64::from_le_bytes);
        if magic != MAGIC {
            return refuse("it is not a layer of a tablebase");
        }
        if version != VERSION {
            return refuse("it is of another version");
        }
        if indices != size as u64 || values.max(successors) > MAX_LISTED {
            return refuse("it has the wrong length");
        }
        let mut values = vec![[0; 8]; values as usize];
        let mut successors = vec![[0; Signature::BYTES]; successors as usize];
        file.read_exact(values.as_flattened_mut())?;
        file.read_exact(successors.as_flattened_mut())?;
        let codes = values.iter().map(|value| coding.code(decode_value(value)).ok()).collect();
        let Some(codes) = codes else { return refuse("its checksum is wrong") };
        let packed = Self::new(size, codes, successors.iter().map(Signature::from_bytes).collect());
        let (head, expected) = packed.head(path, coding);
        if sum != expected {
            return refuse("its checksum is wrong");
        }
        let words = packed.words() + packed.words().div_ceil(BLOCK_WORDS);
        if length != (head.len() + 8 * words) as u64 {
            return refuse("it has the wrong length");
        }
        Ok(packed)
    }

    /// Reads the entries into memory.
    pub fn load(&mut self, path: &Path, coding: Coding, monitor: &Monitor) -> io::Result<()> {
        let (head, sum) = self.head(path, coding);
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        file.seek(SeekFrom::Start(head.len() as u64))?;
        let pages = Pages::new(self.words()).map_err(io::Error::other)?;
        for (number, words) in pages.words().chunks(BLOCK_WORDS).enumerate() {
            check(monitor)?;
            let block = self.read_block(&mut file, number, sum)?;
            words
                .iter()
                .zip(block)
                .for_each(|(word, read)| word.store(u64::from_le_bytes(read), Relaxed));
        }
        self.entries = Some(pages);
        Ok(())
    }

    /// Reads one value from the file.
    pub fn fetch(&self, index: usize, path: &Path, coding: Coding) -> io::Result<Value> {
        let (head, sum) = self.head(path, coding);
        let word = index << self.width >> 6;
        let number = word / BLOCK_WORDS;
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start((head.len() + 8 * number * (BLOCK_WORDS + 1)) as u64))?;
        let word = u64::from_le_bytes(self.read_block(&mut file, number, sum)?[word % BLOCK_WORDS]);
        Ok(coding.value(self.codes[entry(word, index, self.width)]))
    }

    fn read_block(&self, file: &mut dyn Read, number: usize, sum: u64) -> io::Result<Vec<[u8; 8]>> {
        let mut block = vec![[0; 8]; BLOCK_WORDS.min(self.words() - number * BLOCK_WORDS) + 1];
        file.read_exact(block.as_flattened_mut())?;
        let stated = block.pop().map(u64::from_le_bytes);
        match stated
            == Some(xxh3_64_with_seed(block.as_flattened(), sum.wrapping_add(number as u64)))
        {
            true => Ok(block),
            false => refuse("its checksum is wrong"),
        }
    }
}
