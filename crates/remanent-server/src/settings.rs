//! How much a server takes on.

use std::num::NonZeroUsize;

use serde::Deserialize;

/// The `[server]` table of `remanent.toml`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// A host and a port. Default: `127.0.0.1:7432`.
    pub listen: String,
    /// Open connections, past which new ones wait to be accepted. Default: 1,024.
    pub connections: NonZeroUsize,
    /// Reads that run at once. Default: four for each core, and at least 16.
    pub reads: NonZeroUsize,
    /// Writes that run at once. They share syncs, so many are cheap. Default: 128.
    pub writes: NonZeroUsize,
    /// Calls that may take long, such as chats and erasures, that run at once. Default: 64.
    pub slow_calls: NonZeroUsize,
    /// Imports and exports that run at once. Default: 8.
    pub transfers: NonZeroUsize,
    /// Open watches of files. Default: 256.
    pub watchers: NonZeroUsize,
    /// Requests of each kind that may wait for their turn, past which they are refused. Default: 512.
    pub waiting: usize,
    /// The memory that the bodies of requests and replies may take together. Default: 512 MiB.
    pub body_bytes: NonZeroUsize,
    /// How long a client may stay silent or lag in mid-request, or not read its reply. Default: 30.
    pub patience_seconds: NonZeroUsize,
    /// How long a shutdown waits for the requests in hand. Default: 30.
    pub shutdown_seconds: u64,
}

impl Default for Settings {
    fn default() -> Self {
        let count = |count| NonZeroUsize::new(count).unwrap_or(NonZeroUsize::MIN);
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Self {
            listen: "127.0.0.1:7432".into(),
            connections: count(1024),
            reads: count(cores.max(4) * 4),
            writes: count(128),
            slow_calls: count(64),
            transfers: count(8),
            watchers: count(256),
            waiting: 512,
            body_bytes: count(512 << 20),
            patience_seconds: count(30),
            shutdown_seconds: 30,
        }
    }
}
