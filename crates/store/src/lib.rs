//! All that Plyscope keeps on disk: atomic writes, the guard over outputs, and the one [`Store`]
//! of finished work.

pub mod cache;
mod document;
pub mod older;
mod outputs;
mod provenance;
mod read;
mod store;
#[cfg(test)]
mod tests;
mod write;

pub use document::{claim_document, decode, digest, encode, read_document, replace_document};
pub use outputs::{Output, Owner};
pub use provenance::{Inputs, Provenance, Revision};
pub use read::{read_bytes, read_text};
pub use store::Store;
pub use write::{check_file, check_folder, remove_drafts, write, write_with};
