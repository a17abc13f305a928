//! Real servers for tests, on free loopback ports. None outlives the process that started it.

#[cfg(unix)]
mod opensearch;
#[cfg(unix)]
mod pgbouncer;
#[cfg(unix)]
mod postgres;
mod process;
mod redis;
pub(crate) mod support;

use std::path::PathBuf;

#[cfg(unix)]
pub use self::opensearch::OpenSearchServer;
#[cfg(unix)]
pub use self::pgbouncer::PgBouncer;
#[cfg(unix)]
pub use self::postgres::{PostgresServer, PostgresSetup};
pub use self::redis::{RedisRelease, RedisServer, RedisSetup};

/// The TypeScript compiler, beside the search engines' official clients. If it is missing, the test
/// is skipped.
pub fn search_clients_compiler() -> Option<PathBuf> {
    support::installed("search-clients/node_modules/typescript/bin/tsc", "install-opensearch")
}

/// A Python that has AG2. If there is none, the test is skipped as it is for a missing server.
pub fn ag2_python() -> Option<PathBuf> {
    support::installed("ag2/bin/python", "install-ag2")
}
