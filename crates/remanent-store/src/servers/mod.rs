//! Real servers for tests, on free loopback ports. None outlives the process that started it.

#[cfg(unix)]
mod postgres;
mod redis;
mod support;

use std::path::PathBuf;

#[cfg(unix)]
pub use self::postgres::{PostgresServer, PostgresSetup};
pub use self::redis::{RedisRelease, RedisServer, RedisSetup};

/// A Python that has AG2. If there is none, the test is skipped as it is for a missing server.
pub fn ag2_python() -> Option<PathBuf> {
    support::installed("ag2/bin/python", "install-ag2")
}
