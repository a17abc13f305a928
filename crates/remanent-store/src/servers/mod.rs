//! Real servers for tests, on free loopback ports. None outlives the process that started it.

mod redis;

pub use self::redis::{RedisRelease, RedisServer, RedisSetup};
