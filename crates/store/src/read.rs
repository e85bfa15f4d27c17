//! Reading a file within a limit of size.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use plyscope_core::{Error, Result};

/// Reads a whole file, and refuses one of more than `max_bytes` without reading the rest.
pub fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let failed = |source| Error::io("read", path, source);
    let file = File::open(path).map_err(failed)?;
    let mut bytes = Vec::new();
    // The stated length refuses at once; `take` covers pipes, which state none.
    let stated = file.metadata().map_err(failed)?.len();
    if stated <= max_bytes {
        file.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes).map_err(failed)?;
    }
    if stated.max(bytes.len() as u64) > max_bytes {
        let limit = exact_size(max_bytes);
        return Err(Error::limit(format!("{} is past the limit of {limit}", path.display())));
    }
    Ok(bytes)
}

/// A size in the largest unit of which it is a whole number.
fn exact_size(bytes: u64) -> String {
    let power = (bytes.trailing_zeros() / 10).min(3);
    format!("{} {}", bytes >> (10 * power), ["bytes", "KiB", "MiB", "GiB"][power as usize])
}

/// Reads a text file: UTF-8, or what its byte-order mark says. Every line ends in `\n` afterwards.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String> {
    let bytes = read_bytes(path, max_bytes)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if malformed {
        let line = 1 + text.lines().take_while(|line| !line.contains('\u{fffd}')).count();
        let place = format!("{}, line {line}", path.display());
        return Err(Error::invalid("this is not UTF-8 text; save the file as UTF-8").at(place));
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_refusal_names_the_very_limit() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(3 << 20).unwrap();
        for (limit, name) in [(256 << 10, "256 KiB"), (2 << 20, "2 MiB"), (1500, "1500 bytes")] {
            let refusal = super::read_bytes(file.path(), limit).unwrap_err().to_string();
            assert!(refusal.ends_with(&format!("limit of {name}")), "{refusal}");
        }
    }
}
