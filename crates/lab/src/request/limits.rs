//! Threads, memory and time, as every front end takes them.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use plyscope_core::{Error, Monitor, Result};
use plyscope_solvers::Resources;

use super::Request;
use crate::Lab;

/// Searches recurse once a ply, and a thread that waits runs other work on top of its own.
const STACK_BYTES: usize = 64 << 20;

/// What a question may use. No finished answer depends on it.
#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Threads to use (by default every core)
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The most memory for tables and databases, such as 512M or 16G (by default 2G, or 1G for each
    /// shard of a new job)
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_memory)]
    pub memory: Option<usize>,
    /// Stop after this long, such as 90s or 2h, and report what is known
    #[arg(long, global = true, value_name = "TIME", value_parser = parse_duration)]
    pub timeout: Option<Duration>,
    /// Where databases and finished answers are kept (by default plyscope in the user's cache folder)
    #[arg(long, global = true, value_name = "DIR")]
    pub cache_dir: Option<PathBuf>,
}

impl Limits {
    /// `lab` within these limits, with its clock started. A file of positions gets the time for each.
    pub fn apply(&self, lab: &Lab, request: Option<&mut Request>) -> Lab {
        let (mut timeout, mut memory) = (self.timeout, 2 << 30);
        match request {
            Some(Request::SolvePositions(each, _)) => each.timeout = timeout.take(),
            Some(Request::Job(_)) => memory = 1 << 30,
            _ => {}
        }
        let cache_dir = self.cache_dir.clone().or_else(usual_cache_dir);
        let resources = Resources::new(self.memory.unwrap_or(memory)).with_cache_dir(cache_dir);
        Lab { resources, ..lab.within(timeout) }
    }

    /// The threads.
    pub fn pool(&self) -> Result<rayon::ThreadPool> {
        thread_pool(self.threads.map_or(0, usize::from))
    }
}

/// A time is stored as users write it.
pub(super) mod time {
    use std::time::Duration;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(crate) fn serialize<T, S>(time: &T, serializer: S) -> Result<S::Ok, S::Error>
    where
        T: Copy + Into<Option<Duration>>,
        S: Serializer,
    {
        let text = (*time).into().map(|time| humantime::format_duration(time).to_string());
        text.serialize(serializer)
    }

    pub(crate) fn deserialize<'de, T, D>(deserializer: D) -> Result<T, D::Error>
    where
        T: Default + From<Duration>,
        D: Deserializer<'de>,
    {
        let Some(text) = Option::<String>::deserialize(deserializer)? else {
            return Ok(T::default());
        };
        super::parse_duration(&text).map(T::from).map_err(D::Error::custom)
    }
}

/// The status of a process that Ctrl-C has stopped.
pub const INTERRUPTED: u8 = 130;

/// For a command: Ctrl-C stops `monitor`, and a second one ends the process.
pub fn stop_on_ctrl_c(monitor: &Monitor) {
    let monitor = monitor.clone();
    // Without a handler Ctrl-C still ends the process, so a failure here loses little.
    let _ = ctrlc::set_handler(move || {
        if monitor.is_interrupted() {
            std::process::exit(INTERRUPTED.into());
        }
        monitor.stop();
    });
}

/// A pool of `threads`, or of one a core if that is 0.
pub fn thread_pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    pool.map_err(|cause| Error::limit(format!("cannot start the threads: {cause}")))
}

/// `plyscope` in the user's cache folder.
pub fn usual_cache_dir() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("plyscope"))
}

/// A size with a unit, such as `512M`.
pub fn parse_memory(text: &str) -> Result<usize> {
    match parse_size::Config::new().with_binary().parse_size(text).map(usize::try_from) {
        Ok(Ok(bytes)) if bytes >= 64 << 10 => Ok(bytes),
        _ => Err(Error::invalid("give at least 64K, with a unit, such as 512M or 16G")),
    }
}

/// A number of seconds, or a time with units such as `1h 30m`.
pub fn parse_duration(text: &str) -> Result<Duration> {
    let parsed = match text.trim().parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&text.to_lowercase()).ok(),
    };
    parsed.ok_or_else(|| Error::invalid("give seconds, or a time such as 90s, 10m or 2h"))
}
