//! What decides a game's rules, besides its name.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::OnceLock;

use plyscope_core::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;
use xxhash_rust::xxh3::xxh3_128;

/// The text of each file that opening a game has read, by the path that it was read from.
pub type Inputs = BTreeMap<String, String>;

/// The files and the code that a game's rules come from.
#[derive(Clone, Debug, Default)]
pub struct Provenance {
    /// The files.
    pub inputs: Inputs,
    /// The files' paths in the order of their roles, which is the order of reading. It is empty where
    /// the texts alone tell the roles, as no exchange of them would open.
    pub roles: Vec<String>,
    /// The revision that the code states. Without one, any change of the program is a new one.
    pub revision: Option<u32>,
    /// Stands in for the revision of code that is no part of the program, such as a script's.
    pub instance: Option<Revision>,
}

/// Tells one revision of a game's code from another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision(String);

impl Revision {
    /// That of all work which was stored without one.
    pub fn first() -> Self {
        Self("1".into())
    }

    /// One that equals no other, for code that may have changed at any time.
    pub fn unique() -> Self {
        // A forked process has its parent's random keys.
        let now = (std::time::SystemTime::now(), std::process::id());
        Self(format!("{:016x}", RandomState::new().hash_one(now)))
    }
}

fn hash(text: &str) -> [u8; 16] {
    xxh3_128(text.as_bytes()).to_le_bytes()
}

impl Provenance {
    /// That of rules whose stored work must serve no others.
    pub fn unique() -> Self {
        Self { instance: Some(Revision::unique()), ..Self::default() }
    }

    /// A digest of the files' texts and their roles, wherever they lie.
    pub fn inputs_digest(&self) -> Option<String> {
        if self.roles.is_empty() {
            return self.texts_digest();
        }
        let each = self.roles.iter().map(|path| self.inputs.get(path).map(|text| hash(text)));
        Some(crate::digest(&json!({"roles": each.collect::<Vec<_>>()})))
    }

    /// A digest of the texts without their roles, by which release 0.1.0 knew every game. Only work
    /// that is checked against the rules again may be accepted by it.
    pub fn texts_digest(&self) -> Option<String> {
        let mut each: Vec<[u8; 16]> = self.inputs.values().map(|text| hash(text)).collect();
        each.sort_unstable();
        (!each.is_empty()).then(|| format!("{:032x}", xxh3_128(each.as_flattened())))
    }

    /// The stated revision, or else a digest of the running program.
    pub fn revision(&self) -> Result<Revision> {
        static PROGRAM: OnceLock<Revision> = OnceLock::new();
        if let Some(instance) = &self.instance {
            return Ok(instance.clone());
        }
        match (self.revision, PROGRAM.get()) {
            (Some(stated), _) => Ok(Revision(stated.to_string())),
            (None, Some(known)) => Ok(known.clone()),
            (None, None) => {
                let bytes = std::env::current_exe().and_then(std::fs::read);
                let bytes =
                    bytes.map_err(|cause| Error::io("read", "this program's file", cause))?;
                Ok(PROGRAM.get_or_init(|| Revision(format!("{:032x}", xxh3_128(&bytes)))).clone())
            }
        }
    }

    /// Refuses to write over one of the files.
    pub fn check_output(&self, out: &Path) -> Result<()> {
        let Ok(existing) = out.canonicalize() else { return Ok(()) };
        let is_same =
            |input: &String| Path::new(input).canonicalize().is_ok_and(|path| path == existing);
        if self.inputs.keys().any(is_same) {
            let out = out.display();
            return Err(Error::invalid(format!("the game is read from {out}; write elsewhere")));
        }
        Ok(())
    }
}
