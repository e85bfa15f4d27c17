//! The commit that the build came from, for the manifest of `reproduce-tables`. Only the binaries and
//! the Python extension use this crate, so that a new commit rebuilds nothing else.

/// The commit's hash, with `-dirty` after it if the source differs. `None` outside a git checkout.
pub const COMMIT: Option<&str> = option_env!("PLYSCOPE_COMMIT");
