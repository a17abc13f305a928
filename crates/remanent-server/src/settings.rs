//! The server's address, concurrency limits and timeouts.

use std::num::NonZeroUsize;

use serde::Deserialize;

/// The `[server]` table of `remanent.toml`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// A host and a port. Default: `127.0.0.1:7432`.
    pub listen: String,
    /// The maximum number of open connections. Further ones wait to be accepted. Default: 1,024.
    pub connections: NonZeroUsize,
    /// The maximum number of concurrent reads. Default: four for each core, and at least 16.
    pub reads: NonZeroUsize,
    /// The maximum number of concurrent writes, which share disk syncs. Default: 128.
    pub writes: NonZeroUsize,
    /// The maximum number of concurrent slow calls, such as chats and erasures. Default: 64.
    pub slow_calls: NonZeroUsize,
    /// The maximum number of concurrent imports and exports. Default: 8.
    pub transfers: NonZeroUsize,
    /// The maximum number of open file watches. Default: 256.
    pub watchers: NonZeroUsize,
    /// The queue length for each kind of request. Further ones are rejected. Default: 512.
    pub waiting: usize,
    /// The memory budget for all request and response bodies. Default: 512 MiB.
    pub body_bytes: NonZeroUsize,
    /// The timeout for a client that stalls while sending or receiving. Default: 30.
    pub patience_seconds: NonZeroUsize,
    /// How long a shutdown waits for requests in flight. Default: 30.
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
