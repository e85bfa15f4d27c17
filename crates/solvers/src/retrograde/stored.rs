//! A listed or ranked table as one file.

use std::io::{self, ErrorKind, Read, Seek, Write};

use plyscope_core::{Loopy, Monitor};

use super::format::{self, StoredKeys};
use super::keys::{Keys, Packer};
use super::{Index, Tablebase};

impl<G: Loopy> Tablebase<G> {
    /// Text that, with the rules, decides what the table of `root` holds. Roots that share a
    /// ranking share it if the table is `ranked`; there is then none for a root without a ranking.
    pub fn scope(game: &G, root: &G::Position, ranked: bool) -> Option<String> {
        match ranked {
            true => game.ranking(root).map(|ranking| ranking.graph.name()),
            false => Some(format!("{:02x?}", Packer::default().key(game, root, 8))),
        }
    }

    /// Writes the table, unless it [is in layers](Self::is_layered). `identity` must stand for the
    /// rules and the [`scope`](Self::scope).
    pub fn write(&self, file: &mut dyn Write, identity: &str, monitor: &Monitor) -> io::Result<()> {
        match &self.index {
            Index::Listed(keys, values) => format::write(file, identity, values, keys, monitor),
            Index::Ranked(_, values) => {
                format::write(file, identity, values, &Keys::default(), monitor)
            }
            Index::Layered(..) => Err(io::Error::new(
                ErrorKind::Unsupported,
                "a table in layers is stored as it is built",
            )),
        }
    }

    /// Reads the `length` bytes that [`write`](Self::write) wrote for `root` under `identity`.
    pub fn read(
        game: &G,
        root: &G::Position,
        file: &mut dyn Read,
        length: u64,
        identity: &str,
        monitor: &Monitor,
    ) -> io::Result<Self> {
        let (values, keys) = format::read(file, length, identity, monitor)?;
        if keys.width > 0 {
            return Ok(Self::new(game, Index::Listed(keys, values)));
        }
        match game.ranking(root) {
            Some(ranking) => Ok(Self::new(game, Index::Ranked(ranking, values))),
            None => format::refuse("it is ranked, and the game is not"),
        }
    }

    /// Whether a stored listing seems to hold `position`, from a few of its bytes.
    pub fn is_listed_in(
        game: &G,
        position: &G::Position,
        file: impl Read + Seek,
    ) -> io::Result<bool> {
        let mut stored = StoredKeys::open(file)?;
        let mut packer = Packer::default();
        stored.holds(packer.key(game, position, stored.width))
    }

    /// Whether this listing seems to hold all that a stored one does, as it holds that one's root.
    pub fn supersedes(&self, file: impl Read + Seek) -> io::Result<bool> {
        let Index::Listed(keys, _) = &self.index else { return Ok(false) };
        let mut root = StoredKeys::open(file)?.key(0)?;
        if root.is_empty() || root.len() > keys.width {
            return Ok(false);
        }
        root.resize(keys.width, 0);
        Ok(keys.find(&root).is_some())
    }
}
