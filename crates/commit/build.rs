//! Asks git for the commit.

use std::process::Command;

/// What the results depend on, from the workspace's root.
const SOURCES: [&str; 3] = ["crates", "experiments", "Cargo.lock"];

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").arg("--no-optional-locks").args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn watch(path: &str) {
    if let Ok(path) = std::fs::canonicalize(path) {
        println!("cargo::rerun-if-changed={}", path.display());
    }
}

/// `None` for a copy of the source that git does not track.
fn commit() -> Option<String> {
    git(&["ls-files", "--error-unmatch", "build.rs"])?;
    std::env::set_current_dir("../..").ok()?;
    SOURCES.into_iter().for_each(watch);
    let log = git(&["rev-parse", "--git-path", "logs/HEAD"])?;
    watch(&log);
    let changes = git(&[&["status", "--porcelain", "--"][..], &SOURCES].concat())?;
    Some(git(&["rev-parse", "HEAD"])? + if changes.is_empty() { "" } else { "-dirty" })
}

fn main() {
    if let Some(commit) = commit() {
        println!("cargo::rustc-env=PLYSCOPE_COMMIT={commit}");
    }
}
