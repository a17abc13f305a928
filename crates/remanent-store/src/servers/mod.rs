//! Real servers for tests, on free loopback ports. None outlives the process that started it.

#[cfg(unix)]
mod postgres;
mod redis;

#[cfg(unix)]
pub use self::postgres::{PostgresServer, PostgresSetup};
pub use self::redis::{RedisRelease, RedisServer, RedisSetup};
